#include "commands.h"
#include "explanation.h"

static ab_status
run(struct cli_call *call)
{
    ab_operational *result;

    CLI_TRY(ab_operational_from_file(call->ctx, call->operands[0], explain_limit(call), &result));
    own_ab_operational(call, result);
    return explain_report(call, result);
}

const struct cli_command command_reveal = {
    .name = "reveal",
    .operands = "TABLE",
    .summary = "Infer regulators and rules from observed states and their successors",
    .description =
        "For each variable, find the fewest regulators that explain a table of states and their "
        "synchronous successors (the REVEAL algorithm), and a rule over them.\n\n"
        "TABLE is a CSV file of 0s and 1s: a column for each variable in the state, and then one "
        "for each in the successor, as in the header A,B,C,A',B',C'.",
    .options = CLI_OPTIONS(&option_reduced, &option_list_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"Which rules explain these observations?", "observations.csv"},
                             {"Save them as a model", "observations.csv -o inferred.bnet"}),
    .run = run,
};
