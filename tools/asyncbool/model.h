/* The model that a command works on. What these functions return lasts until the command ends. */
#ifndef ASYNCBOOL_MODEL_H
#define ASYNCBOOL_MODEL_H

#include "common/cli.h"

#include <asyncbool/asyncbool.h>

CLI_OWNER(ab_bytes)
CLI_OWNER(ab_dag)
CLI_OWNER(ab_graph)
CLI_OWNER(ab_network)
CLI_OWNER(ab_options)
CLI_OWNER(ab_start)
CLI_OWNER(ab_weights)

extern const struct cli_option option_fix, option_rule, option_parameter, option_priority,
    option_format, option_config, option_start, option_within;

/* The options that model_load() reads, without and with the order of flips. */
#define RULE_OPTIONS &option_fix, &option_rule, &option_format, &option_config, &option_parameter
#define MODEL_OPTIONS RULE_OPTIONS, &option_priority

extern const struct cli_option option_phenotype, option_group, option_limit;

/* How readily variables flip, and --chain. */
extern const struct cli_option option_weight, option_weight_file, option_chain;
#define WEIGHT_OPTIONS &option_weight, &option_weight_file

/* How to answer, and the size of a sample. */
extern const struct cli_option option_engine, option_tolerance, option_seed, option_effort;
#define ENGINE_OPTIONS &option_engine, &option_tolerance, &option_seed, &option_effort

/* Which states count, for a question about all components. */
extern const struct cli_option option_only_from, option_graph_engine;
#define SCOPE_OPTIONS &option_only_from, &option_graph_engine

extern const struct cli_option option_branch_probabilities;

/* Reads the file that the first operand names, and changes it as the options say. */
ab_status model_load(struct cli_call *call, ab_network **network);

/* Writes a model to a file or, for "-", to standard output, where the default is .bnet. */
ab_status model_save(struct cli_call *call, const ab_network *network, const char *path,
                     ab_format format);

/* All the values of a repeatable option. */
const char **model_values(struct cli_call *call, const struct cli_option *option, size_t *count);

/* An option that names a format; AB_FORMAT_AUTO without it. */
ab_status model_format(struct cli_call *call, const struct cli_option *option, ab_format *format);

enum {
    SCREENFUL = 40,             /* rows */
    LISTED_FOR_PROGRAMS = 10000 /* rows, where all could be too many */
};

/* The most rows to list: --limit, or else a screenful for people and all for programs. */
uint64_t model_limit(const struct cli_call *call);
bool model_has_limit(const struct cli_call *call);

struct times {
    double *values;
    size_t count;
};

/* Reads a component's number; AB_NO_COMPONENT without the option. */
ab_status model_component(struct cli_call *call, const struct cli_option *option,
                          uint32_t *component);

/* Reads an option such as "--at 0.5,1,2" into times that were {0}. */
ab_status model_times(struct cli_call *call, const struct cli_option *option, struct times *times);

/* A model, and whichever of the library's options were given. */
struct model {
    ab_network *network;
    ab_options *options;
    ab_start *start;   /* NULL unless one was given */
    bool follows_file; /* whether that leaves some variables to the file's start */
};

/* Notes that the file's start values are in use, if they are. */
ab_status model_open(struct cli_call *call, struct model *model);

/* The same for a question about the long run, which notes if the file's own runs end sooner. */
ab_status model_open_long_run(struct cli_call *call, struct model *model);

/* The same without a note, for a question that takes all states unless --start is given. */
ab_status model_open_whole(struct cli_call *call, struct model *model);

/* For a result with a row for each state: notes that the file's start did not narrow them. */
void model_note_all_states(struct cli_call *call, const struct model *model,
                           const ab_result *result);

#endif
