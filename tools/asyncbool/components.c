#include "commands.h"
#include "report.h"

/* The figures of an analysis that this goal does not compute. */
static const struct heading headings[] = {
    FIELD("expected_steps", NULL, .style = HIDDEN),
    FIELD("expected_steps_error", NULL, .style = HIDDEN),
    FIELD("expected_steps_lower", NULL, .style = HIDDEN),
    FIELD("chain", NULL, .style = HIDDEN),
    FIELD("trajectories", NULL, .style = HIDDEN),
    FIELD("unfinished", NULL, .style = HIDDEN),
    FIELD("error_bound", NULL, .style = HIDDEN),
    {0},
};

static ab_status
run(struct cli_call *call)
{
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_whole(call, &model));
    ab_options_set_goal(model.options, AB_GOAL_COMPONENTS);
    CLI_TRY(ab_ask_analysis(call->ctx, model.network, model.options, &result));
    own_ab_result(call, result);
    CLI_TRY(report_summary(call, result, headings));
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
