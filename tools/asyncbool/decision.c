#include "commands.h"
#include "explanation.h"

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings =
        HEADINGS(FIELD("between", "Between", .separators = {" versus "}), FIELD("level", "Level"),
                 TITLE("points", "Decision points", .style = WITH_ACTIVE),
                 COLUMN("reached_states", "States reached"),
                 TITLE("loops", "Feedback loops from there on"), COLUMN("decides", "Decides"));
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_whole(call, &model));
    ab_options_set_row_limit(model.options, explain_limit(call));
    CLI_TRY(report_result(call,
                          ab_ask_decision(call->ctx, model.network, model.options,
                                          call->operands[1], call->operands[2], &result),
                          &result, headings));
    if (ab_table_row_count(ab_result_find(result, "points")) == 0)
        out_remark(call->out, "No state can reach both attractors.");
    return AB_OK;
}

const struct cli_command command_decision = {
    .name = "decision",
    .operands = "MODEL ATTRACTOR ATTRACTOR",
    .summary = "Find where the choice between two attractors is made, and by which loop",
    .description =
        "Find the last components that can still reach both attractors: those at the highest "
        "level. For each, show the interactions at work from there on and the positive loops that "
        "decide.\n\nName an attractor by its pattern, by values that it keeps (A=1,B=0), or by one "
        "of its states. If the states are too many, the point is the last node of the succession "
        "diagram that holds both.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, SCOPE_OPTIONS, &option_within, &option_list_limit,
                           CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"What decides between survival and death?", "apoptosis.bnet TNF=0,C3a=0 TNF=0,C3a=1"}),
    .run = run,
};
