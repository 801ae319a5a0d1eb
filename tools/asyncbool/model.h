/* The model that a command works on. What these functions return lasts until the command ends. */
#ifndef ASYNCBOOL_MODEL_H
#define ASYNCBOOL_MODEL_H

#include "common/cli.h"

#include <asyncbool/asyncbool.h>

CLI_OWNER(ab_analysis)
CLI_OWNER(ab_bytes)
CLI_OWNER(ab_chain)
CLI_OWNER(ab_csr)
CLI_OWNER(ab_dag)
CLI_OWNER(ab_graph)
CLI_OWNER(ab_network)
CLI_OWNER(ab_options)
CLI_OWNER(ab_start)
CLI_OWNER(ab_weights)

extern const struct cli_option option_fix, option_format, option_config, option_start;

/* The options that model_load() reads. */
#define MODEL_OPTIONS &option_fix, &option_format, &option_config

/* The options that model_weights() reads, and --chain. */
extern const struct cli_option option_weight, option_weight_file, option_chain;
#define WEIGHT_OPTIONS &option_weight, &option_weight_file

/* The options that model_options() reads to choose an engine and size a sample. */
extern const struct cli_option option_engine, option_tolerance, option_seed, option_effort;
#define ENGINE_OPTIONS &option_engine, &option_tolerance, &option_seed, &option_effort

/* Reads the file that the first operand names, and fixes variables. */
ab_status model_load(struct cli_call *call, ab_network **network);

/* Writes a model to a file or, for "-", to standard output, where the default is .bnet. */
ab_status model_save(struct cli_call *call, const ab_network *network, const char *path,
                     ab_format format);

/* An option that names a format; AB_FORMAT_AUTO without it. */
ab_status model_format(struct cli_call *call, const struct cli_option *option, ab_format *format);

/* Reads --start; NULL without it. Notes that the file's start values are in use, if they are. */
ab_status model_start(struct cli_call *call, const ab_network *network, ab_start **start);

/* Reads --weight-file and then --weight; NULL without either. */
ab_status model_weights(struct cli_call *call, const ab_network *network, ab_weights **weights);

/* Builds the graph of all states, and its DAG. */
ab_status model_dag(struct cli_call *call, const ab_network *network, ab_dag **dag);

/* Reads whichever options of ab_analyze() were given. */
ab_status model_options(struct cli_call *call, const ab_network *network, ab_options **out);

#endif
