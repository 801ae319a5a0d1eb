#include "commands.h"
#include "report.h"

static const struct cli_option option_components = {
    .name = "components",
    .help = "List the components too, with what is at work in each and what drops out there",
};

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings = HEADINGS(
        TITLE("by_component", "Components, from the last backwards", .rows_are = "components"),
        TITLE("interactions", "Where each interaction is at work"),
        COLUMN("components", "Components"), COLUMN("attractors", "Attractors"));
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_whole(call, &model));
    return report_result(call,
                         ab_ask_map(call->ctx, model.network, model.options,
                                    cli_has(call, &option_components), &result),
                         &result, headings);
}

const struct cli_command command_map = {
    .name = "map",
    .operands = "MODEL",
    .summary = "Find where along the way each interaction stops working",
    .description =
        "For every component at once, find the interactions that are necessary in the region that "
        "it reaches. Along a trajectory they only ever drop out. Interactions from inputs are left "
        "out, since no trajectory changes an input.\n\nIf the states are too many, the nodes of "
        "the succession diagram take the place of the components.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, SCOPE_OPTIONS, &option_within, &option_components,
                           &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"How long does each interaction stay at work?", "apoptosis.bnet"},
                             {"Every component's interactions, as a spreadsheet",
                              "apoptosis.bnet --components --csv > map.csv"}),
    .run = run,
};
