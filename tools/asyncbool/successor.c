#include "commands.h"
#include "report.h"

static ab_status
run(struct cli_call *call)
{
    ab_network *network;
    ab_result *result;

    CLI_TRY(model_load(call, &network));
    CLI_TRY(report_result(call, ab_ask_successor(call->ctx, network, call->operands[1], &result),
                          &result, HEADINGS(FIELD("successor", "Successor"))));
    report_variables_with(call, result, "successor", '1', "Active in it");
    return AB_OK;
}

const struct cli_command command_successor = {
    .name = "successor",
    .operands = "MODEL STATE",
    .summary = "Apply all the rules to a state at once",
    .description = "Give the synchronous successor of a state, in which every variable has taken "
                   "its rule's value. Write the state as a digit for each variable, or as A=1,B=0.",
    .options = CLI_OPTIONS(RULE_OPTIONS, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Where does a resting cell tend when TNF arrives?", "apoptosis.bnet 100001010001"}),
    .run = run,
};
