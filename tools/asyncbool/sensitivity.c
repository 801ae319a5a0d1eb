#include "commands.h"
#include "report.h"

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings =
        HEADINGS(FIELD("attractor", "Attractor"), FIELD("phenotype", "Phenotype"),
                 FIELD("probability", "Its probability P"),
                 TITLE("sensitivities", "Weights, the most influential first"),
                 TITLE("classes", "Classes of weights", .style = IF_ANY), COLUMN("class", "Class"),
                 COLUMN("sensitivity", "w dP/dw", .style = BEYOND_BOUND),
                 COLUMN("up", "Up alone", .style = BEYOND_BOUND),
                 COLUMN("down", "Down alone", .style = BEYOND_BOUND));
    struct model model;
    ab_result *result;

    if ((call->operands[1] != NULL) == cli_has(call, &option_phenotype))
        return cli_misuse(call, call->operands[1] == NULL
                                    ? "ATTRACTOR is missing; or give --phenotype"
                                    : "give an ATTRACTOR or --phenotype, not both");
    CLI_TRY(model_open(call, &model));
    return report_result(
        call,
        ab_ask_sensitivity(call->ctx, model.network, model.options, call->operands[1], &result),
        &result, headings);
}

const struct cli_command command_sensitivity = {
    .name = "sensitivity",
    .operands = "MODEL [ATTRACTOR]",
    .summary = "Rank the weights by how much they change the probability of an outcome",
    .description = "For each weight w, give w dP/dw: raising the weight by 1% changes the "
                   "probability P of an attractor, or of a phenotype in the long run, by about a "
                   "hundredth of that.\n\nName the attractor by its pattern, by "
                   "values that it keeps (A=1,B=0), or by one of its states. Where the states are "
                   "too many, all the answers come from one sample, with 95% intervals.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_phenotype,
                           &option_chain, ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"Whose speed matters most for death?", "apoptosis.bnet TNF=0,C3a=1"},
                     {"And for the activity of NF-kB?", "apoptosis.bnet --phenotype NFkBnuc"}),
    .run = run,
};
