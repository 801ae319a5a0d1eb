#include "commands.h"
#include "explanation.h"

static ab_status
run(struct cli_call *call)
{
    struct model model;
    ab_operational *result;

    if (explain_region_count(call) == 0)
        return cli_misuse(call, "name a region with --from, --attractor or --component");
    CLI_TRY(model_open_whole(call, &model));
    CLI_TRY(explain_region(call, &model, &result));
    return explain_report(call, result);
}

const struct cli_command command_operational = {
    .name = "operational",
    .operands = "MODEL",
    .summary = "Find the interactions and feedback loops still at work in a region",
    .description =
        "Explain a behaviour. A region is all that some start can reach. For each variable, find "
        "the fewest regulators that decide its rule there; these make the operational graph, with "
        "its signed feedback loops, and a reduced network with the same transitions in the "
        "region.\n\nA regulator is necessary if the others cannot stand in for it.",
    .options = CLI_OPTIONS(REGION_OPTIONS, MODEL_OPTIONS, &option_reduced, &option_list_limit,
                           CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"What keeps the oscillation going?", "apoptosis.bnet --attractor TNF=1"},
                     {"What is at work from one state on?", "apoptosis.bnet --from 000001000100"},
                     {"Reduce the model to what matters without TNF",
                      "apoptosis.bnet --from TNF=0 -o reduced.bnet"}),
    .run = run,
};
