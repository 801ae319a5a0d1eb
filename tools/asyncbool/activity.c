#include "commands.h"
#include "report.h"

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings = HEADINGS(
        TITLE("attractors", "Share of time on, in each attractor"),
        TITLE("overall", "In the long run, over all attractors"),
        TITLE("overall_lower", "The same, at least"), TITLE("overall_upper", "The same, at most"));
    struct model model;
    ab_result *result;

    CLI_TRY(model_open(call, &model));
    return report_result(call, ab_ask_activity(call->ctx, model.network, model.options, &result),
                         &result, headings);
}

const struct cli_command command_activity = {
    .name = "activity",
    .operands = "MODEL",
    .summary = "Find for what share of time each variable is on in each attractor",
    .description =
        "Give the share of time for which each variable is on, and each "
        "phenotype holds, in each attractor that the start reaches and over all of them.\n\nWhere "
        "the states are too many, the answer comes from a sample, with 95% intervals.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_phenotype,
                           ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"How active is NF-kB while it oscillates?", "apoptosis.bnet --fix TNF=1"},
                     {"How often is it free of its inhibitor?",
                      "apoptosis.bnet --phenotype 'free=NFkB & !IkB'"}),
    .run = run,
};
