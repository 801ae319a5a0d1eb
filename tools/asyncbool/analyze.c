#include "commands.h"
#include "report.h"

#include <math.h>

static const struct heading headings[] = {
    FIELD("method", "Method"),
    TITLE("attractors", "Attractors, the most probable first",
          .style = WITH_ACTIVE | WITH_OSCILLATING | WITHOUT_ZEROS),
    COLUMN("weak_basin", "Weak basin", .style = IF_ANY),
    COLUMN("strong_basin", "Strong basin", .style = IF_ANY),
    TITLE("groups", "Groups of attractors, the most probable first",
          .style = WITH_ACTIVE | WITH_OSCILLATING | WITHOUT_ZEROS | LEADS),
    COLUMN_OF("groups", "pattern", NULL),
    COLUMN_OF("groups", "values", "Group", .style = NOT_IN_CSV | AS_GROUP),
    TITLE("phenotypes", "Phenotypes, in the long run", .style = LEADS),
    COLUMN_OF("phenotypes", "name", "Phenotype"),
    COLUMN_OF("phenotypes", "lower", NULL, .style = WHEN_EXACT),
    COLUMN_OF("phenotypes", "upper", NULL, .style = WHEN_EXACT),
    {0},
};

static ab_status
run(struct cli_call *call)
{
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_long_run(call, &model));
    ab_options_set_list_limit(model.options, cli_has(call, &option_limit) ? model_limit(call) : 0);
    ab_options_set_output_groups(model.options, out_format(call->out) == OUT_PLAIN);
    CLI_TRY(ab_ask_analysis(call->ctx, model.network, model.options, &result));
    own_ab_result(call, result);
    CLI_TRY(report_summary(call, result, headings));
    report_scope(call, result);
    CLI_TRY(report_tables(call, result, headings));
    if (isnan(ab_result_number(result, "attractor_count")))
        out_remark(
            call->out,
            "Those listed are among the attractors that trajectories met; there may be others.");
    return report_limits(call, result);
}

const struct cli_command command_analyze = {
    .name = "analyze",
    .operands = "MODEL",
    .summary = "Find the attractors, their basins and their probabilities",
    .description =
        "Find where the network can end up (its attractors), from how many states (their basins), "
        "how likely each end is, and how many flips it takes to get there.\n\n"
        "A pattern has a digit for each variable, in the order listed; * marks one that "
        "oscillates. The weak basin can reach the attractor; the strong basin can reach no "
        "other.\n\n"
        "The answer is exact up to 28 variables, and beyond if the parts that decide it are small, "
        "or the start reaches few states. "
        "Otherwise the attractors are still exact, and the probabilities come from a sample, with "
        "95% intervals.",
    .options =
        CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_chain, &option_phenotype,
                    &option_group, ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Where does the network end up, and how often?", "apoptosis.bnet"},
        {"Knock out IAP, with TNF absent", "apoptosis.bnet --fix IAP=0,TNF=0"},
        {"Start with C3a on in a tenth of the cells", "apoptosis.bnet --start C3a=0.1 --json"},
        {"Estimate by sampling, as for a large network",
         "apoptosis.bnet --engine sampling --group-by C3a"}),
    .run = run,
};
