#include "commands.h"
#include "comparison.h"
#include "report.h"

static const struct cli_option option_interactions = {
    .name = "interactions",
    .help = "List the interactions at work in each node, and those that each branch ends",
};
static const struct cli_option option_rows = {
    .name = "limit",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "List the first N nodes, and the edges between them; 0 for all (default: a screenful, "
            "or 10000 with --json or --csv)",
};

/* These options would otherwise do nothing. */
static bool
wants_probabilities(const struct cli_call *call)
{
    static const struct cli_option *const options[] = {&option_branch_probabilities, WEIGHT_OPTIONS,
                                                       &option_engine, &option_tolerance,
                                                       &option_seed};
    bool wanted = false;

    for (size_t i = 0; i < CLI_LENGTH(options); i++)
        wanted |= cli_has(call, options[i]);
    return wanted;
}

static ab_status
run(struct cli_call *call)
{
    bool probabilities = wants_probabilities(call);
    struct model model;
    ab_result *result;

    CLI_TRY((probabilities ? model_open : model_open_whole)(call, &model));
    if (!cli_has(call, &option_rows) && out_format(call->out) != OUT_PLAIN)
        ab_options_set_row_limit(model.options, LISTED_FOR_PROGRAMS);
    else if (!cli_has(call, &option_rows) && names_replace_patterns(call->out, model.network))
        ab_options_set_row_limit(model.options, MOST_COMPARED);
    return report_result(call,
                         ab_ask_succession(call->ctx, model.network, model.options, probabilities,
                                           cli_has(call, &option_interactions), &result),
                         &result,
                         HEADINGS(TITLE("interactions", "Where each interaction is at work")));
}

const struct cli_command command_succession = {
    .name = "succession",
    .operands = "MODEL",
    .summary = "Find the choices that the network makes for good, one after another",
    .description =
        "A stable motif is a set of values that sustain each other. Once the network has one, it "
        "stays in a smaller trap space, where further motifs may form. The succession diagram has "
        "those trap spaces as its nodes, and the motifs on its edges. Its leaves are the minimal "
        "trap spaces.\n\nThe probability of a node is that of ever entering it. That of an edge is "
        "the share of the runs through its source that also enter its target. With --start, the "
        "diagram begins at a trap space around that start.",
    .options = CLI_OPTIONS(&option_branch_probabilities, &option_interactions, MODEL_OPTIONS,
                           &option_start, WEIGHT_OPTIONS, ENGINE_OPTIONS, &option_rows,
                           CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Which choices are there, and in which order?", "apoptosis.bnet"},
        {"How likely is each without TNF?", "apoptosis.bnet --fix TNF=0 --probabilities"},
        {"What is still at work after each?", "apoptosis.bnet --interactions"}),
    .run = run,
};
