#include "commands.h"
#include "report.h"

static ab_status
run(struct cli_call *call)
{
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_whole(call, &model));
    ab_options_set_goal(model.options, AB_GOAL_COMPONENTS);
    CLI_TRY(report_result(call, ab_ask_analysis(call->ctx, model.network, model.options, &result),
                          &result, NULL));
    report_scope(call, result);
    return AB_OK;
}

const struct cli_command command_components = {
    .name = "components",
    .operands = "MODEL",
    .summary = "Count the transitions, strongly connected components and levels",
    .description = "Count the states and transitions of the network, its strongly connected "
                   "components, and the levels of the acyclic graph that those form. This needs "
                   "less time and memory than analyze, and gives no probabilities.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, SCOPE_OPTIONS, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"How large and how tangled is the state space?", "apoptosis.bnet"},
                             {"The same with TNF present", "apoptosis.bnet --fix TNF=1 --json"}),
    .run = run,
};
