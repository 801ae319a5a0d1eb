#include "commands.h"
#include "report.h"

static const struct cli_option option_steps = {
    .name = "steps",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "The number of flips",
    .required = true,
};

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings = HEADINGS(
        FIELD("steps", "Flips"),
        TITLE("places", "Where the network is, the most probable first", .style = WITH_ACTIVE));
    struct model model;
    ab_result *result;

    CLI_TRY(model_open(call, &model));
    return report_result(call,
                         ab_ask_distribution(call->ctx, model.network, model.options,
                                             cli_count(call, &option_steps, 0), &result),
                         &result, headings);
}

const struct cli_command command_distribution = {
    .name = "distribution",
    .operands = "MODEL",
    .summary = "Find where the network is after some flips",
    .description =
        "Give the probability of each state, or of each component, after a number of "
        "flips from the start. A fixed point stays as it is.\n\nThe answer is exact while few "
        "states are in play. Otherwise it lists the states that a sample met, with 95% intervals.",
    .options = CLI_OPTIONS(&option_steps, MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS,
                           &option_chain, ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"Five flips after a resting cell meets TNF",
                              "apoptosis.bnet --start 100001010001 --steps 5"}),
    .run = run,
};
