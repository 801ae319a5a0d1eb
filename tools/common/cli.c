/* One run of a program, from its arguments to its exit status. */
#include "common/arguments.h"
#include "common/output.h"
#include "common/process.h"

#include <err.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2
};

struct cli_owned {
    void *object;
    void (*release)(void *);
    struct cli_owned *next;
};

void
cli_own(struct cli_call *call, void *object, void (*release)(void *))
{
    struct cli_owned *owned = cli_need(malloc(sizeof *owned));

    *owned = (struct cli_owned){object, release, call->owned};
    call->owned = owned;
}

void *
cli_alloc(struct cli_call *call, size_t count, size_t size)
{
    void *block = cli_need(calloc(count > 0 ? count : 1, size));

    cli_own(call, block, free);
    return block;
}

static void
release_owned(struct cli_call *call)
{
    while (call->owned != NULL) {
        struct cli_owned *owned = call->owned;
        call->owned = owned->next;
        owned->release(owned->object);
        free(owned);
    }
}

cli_status
cli_fail(struct cli_call *call, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(call->message, sizeof call->message, format, args);
    va_end(args);
    return CLI_STATUS(ERR_ARGUMENT);
}

cli_status
cli_misuse(struct cli_call *call, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(call->message, sizeof call->message, format, args);
    va_end(args);
    call->misused = true;
    return CLI_STATUS(ERR_ARGUMENT);
}

cli_status
cli_blame(struct cli_call *call, const struct cli_option *option, cli_status status)
{
    if (status != CLI_STATUS(OK))
        cli_fail(call, "--%s: %s", option->name, CLI_PUBLIC(context_error)(call->ctx));
    return status;
}

/* Messages quote the user's files, which must not be able to drive the terminal. */
static void
complain(const char *prefix, const char *message)
{
    char *copy = cli_need(strdup(message));

    for (char *at = copy; *at != '\0'; at++)
        if (out_is_control(*at) && *at != '\n' && *at != '\t')
            *at = '?';
    cli_clear_progress();
    warnx("%s%s", prefix, copy);
    free(copy);
}

void
cli_note(struct cli_call *call, const char *format, ...)
{
    char note[sizeof call->message];
    va_list args;

    va_start(args, format);
    vsnprintf(note, sizeof note, format, args);
    va_end(args);
    if (!cli_has(call, &cli_quiet))
        complain("", note);
}

static void
open_context(struct cli_call *call)
{
    cli_context *ctx = call->ctx = cli_need(CLI_PUBLIC(context_new)());
    uint64_t threads = cli_count(call, &cli_threads, 0);

    if (threads > 0)
        CLI_PUBLIC(context_set_threads)(ctx, threads < UINT_MAX ? (unsigned)threads : UINT_MAX);
    if (cli_has(call, &cli_memory))
        CLI_PUBLIC(context_set_memory_limit)(ctx, cli_count(call, &cli_memory, 0));
    if (cli_has(call, &cli_vector_bits))
        CLI_PUBLIC(context_set_vector_bits)(ctx, 128U << cli_count(call, &cli_vector_bits, 0));
    CLI_PUBLIC(context_set_time_limit)(ctx, cli_number(call, &cli_time_limit, 0));
    CLI_PUBLIC(context_set_file_guard)(ctx, cli_guard_file, call);
    cli_watch(ctx, !cli_has(call, &cli_quiet));
}

static cli_status
run_command(struct cli_call *call)
{
    enum out_format format = cli_has(call, &cli_json)  ? OUT_JSON
                             : cli_has(call, &cli_csv) ? OUT_CSV
                                                       : OUT_PLAIN;

    open_context(call);
    call->out = out_new(format, cli_text(call, &cli_table));
    cli_status status = call->command->run(call);
    const char *tables = out_finish(call->out, status == CLI_STATUS(OK));
    if (tables != NULL && status != CLI_STATUS(OK))
        warnx("the result so far has no table '%s', only: %s", cli_text(call, &cli_table), tables);
    else if (tables != NULL)
        status = cli_misuse(call, "there is no table '%s'; choose from: %s",
                            cli_text(call, &cli_table), tables);
    out_free(call->out);
    for (size_t i = 0; i < CLI_PUBLIC(context_warning_count)(call->ctx); i++)
        complain("warning: ", CLI_PUBLIC(context_warning)(call->ctx, i));
    return status;
}

static bool
asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static cli_status
dispatch(struct cli_call *call, int argc, char **argv)
{
    if (argc < 2)
        return cli_misuse(call, "a command is missing, such as '%s'",
                          call->program->commands[0]->name);
    bool help = asks_for_help(argv[1]);
    if (strcmp(argv[1], "--version") == 0) {
        printf("%s %s\n", call->program->name, CLI_PUBLIC(version)());
        return CLI_STATUS(OK);
    }
    if (strcmp(argv[1], "--manual") == 0) {
        cli_print_manual(call->program);
        return CLI_STATUS(OK);
    }
    if (strcmp(argv[1], "--completion") == 0)
        return cli_print_completion(call, argc == 3 ? argv[2] : "");
    if (help && argc == 2) {
        cli_print_program_help(call->program);
        return CLI_STATUS(OK);
    }
    CLI_TRY(cli_find_command(call, argv[help ? 2 : 1]));
    if (!help)
        CLI_TRY(cli_parse(call, argc - 1, argv + 1));
    if (!help && !cli_has(call, &cli_help))
        return run_command(call);
    cli_print_command_help(call->program, call->command);
    return CLI_STATUS(OK);
}

int
cli_main(const struct cli_program *program, int argc, char **argv)
{
    struct cli_call call = {.program = program};
    cli_status status = dispatch(&call, argc, argv);

    cli_clear_progress();
    if (status != CLI_STATUS(OK) && !cli_interrupted())
        complain("", call.message[0] != '\0' ? call.message : CLI_PUBLIC(context_error)(call.ctx));
    if (call.misused)
        fprintf(stderr, "Try '%s %s%s--help'.\n", program->name,
                call.command != NULL ? call.command->name : "", call.command != NULL ? " " : "");
    cli_close_output();
    release_owned(&call);
    CLI_PUBLIC(context_free)(call.ctx);
    cli_honour_interrupt();
    return status == CLI_STATUS(OK) ? EXIT_SUCCESS : call.misused ? EXIT_USAGE : EXIT_FAILURE;
}
