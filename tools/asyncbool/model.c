#include "model.h"

#include "common/output.h"

#include <string.h>

const struct cli_option option_fix = {
    .name = "fix",
    .kind = CLI_TEXT,
    .value = "A=0,B=1",
    .help = "Hold variables at a value: a knock-out, an over-expression or a chosen input",
    .repeatable = true,
};

const struct cli_option option_format = {
    .name = "format",
    .kind = CLI_TEXT,
    .value = "NAME",
    .help = "Read the model as bnet, sbml, ginml, aeon, booleannet or maboss (default: by its "
            "extension, else its content)",
};

const struct cli_option option_config = {
    .name = "config",
    .kind = CLI_PATH,
    .value = "FILE",
    .help = "The .cfg file of a MaBoSS model; a later one overrides an earlier one (default: "
            "MODEL.cfg or MODEL.bnd.cfg)",
    .repeatable = true,
};

const struct cli_option option_start = {
    .name = "start",
    .kind = CLI_TEXT,
    .value = "A=1,B=0.3",
    .help = "Start with these probabilities of being on, or from a pattern such as 1*0* "
            "(default: the file's start, or every state alike)",
    .repeatable = true,
};

const struct cli_option option_weight = {
    .name = "weight",
    .kind = CLI_TEXT,
    .value = "A,B=5",
    .help = "Make variables flip this many times as readily; A/up=2 is one direction, and "
            "fast:A,B=5 a named class",
    .repeatable = true,
};

const struct cli_option option_weight_file = {
    .name = "weight-file",
    .kind = CLI_PATH,
    .value = "FILE",
    .help = "Read weights from a file, one entry a line; --weight overrides them",
};

const struct cli_option option_engine = {
    .name = "engine",
    .kind = CLI_CHOICE,
    .value = "auto|explicit|reached|sampling",
    .help = "Enumerate all states, or those that the start reaches, or sample trajectories "
            "(default: the first that is affordable)",
};

const struct cli_option option_tolerance = {
    .name = "tolerance",
    .kind = CLI_NUMBER,
    .value = "ERROR",
    .help = "Allow this error in each probability (default: 1e-6 or less if exact; for a sample, "
            "0.005 at 95% confidence)",
};

const struct cli_option option_seed = {
    .name = "seed",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Draw another sample (default: 0)",
};

const struct cli_option option_effort = {
    .name = "effort",
    .kind = CLI_NUMBER,
    .value = "FACTOR",
    .help = "Work this many times as long before settling for less (default: 1)",
};

const struct cli_option option_chain = {
    .name = "chain",
    .kind = CLI_CHOICE,
    .value = "states|components",
    .help = "Use the exact chain of states (the default), or Tournier and Chaves's approximation",
};

ab_status
model_format(struct cli_call *call, const struct cli_option *option, ab_format *format)
{
    const char *name = cli_text(call, option);

    *format = AB_FORMAT_AUTO;
    if (name != NULL && ab_format_lookup(call->ctx, name, format) != AB_OK)
        return cli_misuse(call, "--%s: %s", option->name, ab_context_error(call->ctx));
    return AB_OK;
}

static ab_status
read_file(struct cli_call *call, ab_network **network)
{
    const char **configs = cli_alloc(call, call->given_count + 1, sizeof *configs);
    size_t count = 0;
    ab_format format;

    while ((configs[count] = cli_nth(call, &option_config, count)) != NULL)
        count++;
    *network = NULL;
    CLI_TRY(model_format(call, &option_format, &format));
    if (count == 0)
        return ab_network_load(call->ctx, call->operands[0], format, network);
    if (format != AB_FORMAT_AUTO && format != AB_FORMAT_MABOSS)
        return cli_misuse(call, "--config is for MaBoSS models, not for %s",
                          ab_format_name(format));
    return ab_network_load_maboss_configs(call->ctx, call->operands[0], configs, count, network);
}

ab_status
model_load(struct cli_call *call, ab_network **network)
{
    const char *fixes = cli_joined(call, &option_fix);
    ab_network *whole;

    CLI_TRY(read_file(call, &whole));
    own_ab_network(call, whole);
    if (ab_network_time_tick(whole) > 0)
        cli_note(call, "time is discrete, as the model asks: every flip takes %g",
                 ab_network_time_tick(whole));
    *network = whole;
    if (fixes == NULL)
        return AB_OK;
    CLI_TRY(cli_blame(call, &option_fix, ab_network_fix(call->ctx, whole, fixes, network)));
    own_ab_network(call, *network);
    return AB_OK;
}

ab_status
model_save(struct cli_call *call, const ab_network *network, const char *path, ab_format format)
{
    ab_bytes *bytes;

    if (!cli_is_dash(path))
        return ab_network_save(call->ctx, network, path, format);
    CLI_TRY(ab_network_write(call->ctx, network, format != AB_FORMAT_AUTO ? format : AB_FORMAT_BNET,
                             &bytes));
    own_ab_bytes(call, bytes);
    if (format == AB_FORMAT_MABOSS)
        cli_note(call,
                 "this is the .bnd file alone; --to cfg prints its start values and settings");
    out_document(call->out, ab_bytes_data(bytes), ab_bytes_size(bytes));
    return AB_OK;
}

static bool
takes(const struct cli_command *command, const struct cli_option *option)
{
    for (const struct cli_option *const *next = command->options; *next != NULL; next++)
        if (*next == option)
            return true;
    return false;
}

ab_status
model_start(struct cli_call *call, const ab_network *network, ab_start **start)
{
    const char *text = cli_joined(call, &option_start);

    *start = NULL;
    if (ab_network_has_start(network) && takes(call->command, &option_start) &&
        (text == NULL || strchr(text, '=') != NULL))
        cli_note(call, "starting from the start values in the model's file%s",
                 text == NULL ? "; --start overrides them" : ", except as --start says");
    if (text == NULL)
        return AB_OK;
    CLI_TRY(cli_blame(call, &option_start, ab_start_parse(call->ctx, network, text, start)));
    own_ab_start(call, *start);
    return AB_OK;
}

ab_status
model_weights(struct cli_call *call, const ab_network *network, ab_weights **weights)
{
    const char *path = cli_text(call, &option_weight_file), *text;

    *weights = NULL;
    if (path == NULL && !cli_has(call, &option_weight))
        return AB_OK;
    CLI_TRY(ab_weights_new(call->ctx, network, weights));
    own_ab_weights(call, *weights);
    if (path != NULL)
        CLI_TRY(ab_weights_load(call->ctx, *weights, path));
    for (size_t i = 0; (text = cli_nth(call, &option_weight, i)) != NULL; i++)
        CLI_TRY(cli_blame(call, &option_weight, ab_weights_parse(call->ctx, *weights, text)));
    return AB_OK;
}

ab_status
model_dag(struct cli_call *call, const ab_network *network, ab_dag **dag)
{
    ab_graph *graph;

    CLI_TRY(ab_graph_build(call->ctx, network, &graph));
    own_ab_graph(call, graph);
    CLI_TRY(ab_dag_build(call->ctx, graph, dag));
    own_ab_dag(call, *dag);
    return AB_OK;
}

ab_status
model_options(struct cli_call *call, const ab_network *network, ab_options **out)
{
    ab_options *options;
    ab_start *start;
    ab_weights *weights;

    CLI_TRY(ab_options_new(call->ctx, &options));
    own_ab_options(call, options);
    CLI_TRY(model_start(call, network, &start));
    ab_options_set_start(options, start);
    CLI_TRY(model_weights(call, network, &weights));
    ab_options_set_weights(options, weights);
    ab_options_set_chain(options, (ab_chain_kind)cli_count(call, &option_chain, AB_CHAIN_STATES));
    ab_options_set_engine(options, (ab_engine)cli_count(call, &option_engine, AB_ENGINE_AUTO));
    ab_options_set_tolerance(options, cli_number(call, &option_tolerance, 0));
    ab_options_set_seed(options, cli_count(call, &option_seed, 0));
    ab_options_set_effort(options, cli_number(call, &option_effort, 0));
    *out = options;
    return AB_OK;
}
