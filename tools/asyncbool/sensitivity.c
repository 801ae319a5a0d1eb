#include "commands.h"
#include "report.h"

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings =
        HEADINGS(FIELD("attractor", "Attractor"), FIELD("probability", "Its probability P"),
                 TITLE("sensitivities", "Weights, the most influential first"),
                 TITLE("classes", "Priority classes", .style = IF_ANY), COLUMN("class", "Class"),
                 COLUMN("sensitivity", "w dP/dw", .style = BEYOND_BOUND),
                 COLUMN("up", "Up alone", .style = BEYOND_BOUND),
                 COLUMN("down", "Down alone", .style = BEYOND_BOUND));
    struct model model;
    ab_result *result;

    CLI_TRY(model_open(call, &model));
    return report_result(
        call,
        ab_ask_sensitivity(call->ctx, model.network, model.options, call->operands[1], &result),
        &result, headings);
}

const struct cli_command command_sensitivity = {
    .name = "sensitivity",
    .operands = "MODEL ATTRACTOR",
    .summary = "Rank the weights by how much they change an attractor's probability",
    .description =
        "For each weight w, give w dP/dw: raising the weight by 1% changes the attractor's "
        "probability P by about a hundredth of that.\n\nName the attractor by its pattern, by "
        "values that it keeps (A=1,B=0), or by one of its states.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_chain,
                           &option_graph_engine, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"Whose speed matters most for death?", "apoptosis.bnet TNF=0,C3a=1"}),
    .run = run,
};
