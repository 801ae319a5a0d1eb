/*
 * A program is a table of commands, and a command a table of options. Parsing, checking, --help
 * and suggestions all come from those tables. A command asks for an option by its address:
 *
 *     static const struct cli_option steps = {.name = "steps", .kind = CLI_COUNT, .value = "N",
 *                                             .help = "Stop after N steps"};
 *     uint64_t count = cli_count(call, &steps, 50);
 */
#ifndef COMMON_CLI_H
#define COMMON_CLI_H

#include "common/library.h"

#include <stdbool.h>

enum cli_kind {
    CLI_FLAG,
    CLI_TEXT,
    CLI_PATH,   /* a file to read */
    CLI_OUTPUT, /* a file to write, which no other argument names, or "-": see cli_is_dash() */
    CLI_CHOICE, /* one of the words of `value`, which is like "states|components" */
    CLI_COUNT,  /* a whole number from 0 */
    CLI_NUMBER, /* a finite number from 0 */
    CLI_SIZE    /* bytes, such as 512M or 1.5G */
};

struct cli_option {
    const char *name; /* without dashes */
    char letter;      /* the short form, or 0 */
    enum cli_kind kind;
    const char *value; /* what --help shows after the name */
    const char *help;
    bool repeatable, required;
};

struct cli_example {
    const char *purpose, *arguments; /* the arguments follow the command's name */
};

struct cli_call;

struct cli_command {
    const char *name;
    const char *operands; /* such as "MODEL [OUTPUT]"; all but an optional last are inputs */
    const char *summary, *description;
    const struct cli_option *const *options;
    const struct cli_example *examples;
    /* A failure prints the context's error, unless it came from cli_fail() or cli_misuse(). */
    cli_status (*run)(struct cli_call *call);
};

struct cli_program {
    const char *name, *summary;
    const struct cli_command *const *commands;
};

/* The lists in these tables end with an empty entry. */
#define CLI_OPTIONS(...) ((const struct cli_option *const[]){__VA_ARGS__, NULL})
#define CLI_EXAMPLES(...) ((const struct cli_example[]){__VA_ARGS__, {NULL, NULL}})
#define CLI_COMMANDS(...) ((const struct cli_command *const[]){__VA_ARGS__, NULL})

/* Every command has these: --threads, --memory, --time-limit, --vector-bits, --quiet, --help. */
extern const struct cli_option *const *const cli_common_options;
extern const struct cli_option cli_threads, cli_memory, cli_time_limit, cli_vector_bits, cli_quiet,
    cli_help;

/* For the options of a command that writes its result through output.h. */
extern const struct cli_option cli_json, cli_csv, cli_table;
#define CLI_OUTPUT_OPTIONS &cli_json, &cli_csv, &cli_table

struct cli_given {
    const struct cli_option *option;
    const char *text;
    double number;
    uint64_t count; /* a count, a size, or the position of a choice */
};

/* One run of a command. */
struct cli_call {
    const struct cli_program *program;
    const struct cli_command *command;
    cli_context *ctx;
    struct out *out;
    char **operands; /* ends with NULL */

    struct cli_given *given;
    size_t given_count, input_count; /* the inputs are the first operands */
    struct cli_owned *owned;
    struct cli_file *files; /* all that were named, read or written so far */
    char message[1024];
    bool misused;
};

/* Returns the exit status: 0 done, 1 bad input or failed, 2 bad usage. */
int cli_main(const struct cli_program *program, int argc, char **argv);

/* The values of options, already checked against their kind. */
bool cli_has(const struct cli_call *call, const struct cli_option *option);
const char *cli_text(const struct cli_call *call, const struct cli_option *option); /* or NULL */
double cli_number(const struct cli_call *call, const struct cli_option *option, double absent);

/* A count, a size, or a choice's position from 0. */
uint64_t cli_count(const struct cli_call *call, const struct cli_option *option, uint64_t absent);

/* A repeatable option's values in the order given, and NULL after the last. */
const char *cli_nth(const struct cli_call *call, const struct cli_option *option, size_t n);

/* All its values with commas between them, or NULL if there are none. */
const char *cli_joined(struct cli_call *call, const struct cli_option *option);

/* Record why the command fails, for exit status 1 and 2. Return their result. */
cli_status cli_fail(struct cli_call *call, const char *format, ...) CLI_PRINTF(2, 3);
cli_status cli_misuse(struct cli_call *call, const char *format, ...) CLI_PRINTF(2, 3);

/* Passes a library call's status on, putting the option's name before its error. */
cli_status cli_blame(struct cli_call *call, const struct cli_option *option, cli_status status);

/* A remark on standard error, which --quiet drops. The library's warnings are always shown. */
void cli_note(struct cli_call *call, const char *format, ...) CLI_PRINTF(2, 3);

/* Zeroed memory that lasts until the command ends. Without memory, the program fails here. */
void *cli_alloc(struct cli_call *call, size_t count, size_t size);

/* Has `release` called on `object` when the command ends. */
void cli_own(struct cli_call *call, void *object, void (*release)(void *));

/* CLI_OWNER(ab_dag) defines own_ab_dag(call, dag), which does that with ab_dag_free(). */
#define CLI_OWNER(type)                                                                            \
    static inline void release_##type(void *handle)                                                \
    {                                                                                              \
        type##_free(handle);                                                                       \
    }                                                                                              \
    static inline void own_##type(struct cli_call *call, struct type *handle)                      \
    {                                                                                              \
        cli_own(call, handle, release_##type);                                                     \
    }

/* Whether an output, which may be NULL, goes to standard output in place of the usual result. */
bool cli_is_dash(const char *path);

/* Checks and records an output that is not the value of a CLI_OUTPUT option. */
cli_status cli_check_output(struct cli_call *call, const char *path);

#endif
