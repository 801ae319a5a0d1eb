#include "cells.h"
#include "commands.h"
#include "report.h"

#include <math.h>

/* The one row of "overall" or of its bounds; NULL if there is no such table. */
static const double *
overall(const ab_result *result, const char *table, const char *column)
{
    const ab_table *found = ab_result_find(result, table);
    return found != NULL ? report_numbers(found, column) : NULL;
}

static void
write_share(struct out *out, const ab_result *result, const char *column, size_t entry)
{
    static const char *const tables[] = {"overall", "overall_lower", "overall_upper"};
    double scale = cells_scale(ab_result_number(result, "error_bound"));

    for (size_t i = 0; i < CLI_LENGTH(tables); i++) {
        const double *shares = overall(result, tables[i], column);
        out_number(out, shares != NULL ? round(shares[entry] * scale) / scale : NAN);
    }
}

/* People get a row for each phenotype, then for each output, and then for the other variables. */
static ab_status
write_overall(struct cli_call *call, const ab_result *result)
{
    const ab_network *network = ab_result_network(result);
    const ab_table *table = ab_result_find(result, "overall");
    size_t count = ab_network_variable_count(network),
           phenotypes = ab_table_find(table, "phenotypes");
    bool has_bounds = ab_result_find(result, "overall_lower") != NULL;
    const struct out_column columns[] = {{NULL, "Name", 0},
                                         {NULL, "Share", 0},
                                         {NULL, has_bounds ? "From" : NULL, 0},
                                         {NULL, has_bounds ? "To" : NULL, 0}};
    uint8_t *outputs = cli_alloc(call, count, 1);

    CLI_TRY(names_outputs(call, network, outputs));
    out_begin_table(call->out, NULL, "Share of time on, in the long run", columns,
                    CLI_LENGTH(columns));
    for (size_t i = 0; i < ab_table_width(table, phenotypes); i++) {
        out_text(call->out, ab_table_labels(table, phenotypes)[i]);
        write_share(call->out, result, "phenotypes", i);
    }
    for (int is_output = 1; is_output >= 0; is_output--) {
        for (size_t v = 0; v < count; v++) {
            if (outputs[v] == is_output) {
                names_variable(call->out, network, v);
                write_share(call->out, result, "variables", v);
            }
        }
    }
    out_end_table(call->out);
    return AB_OK;
}

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings =
        HEADINGS(TITLE("attractors", "Share of time on, in each attractor"),
                 COLUMN_OF("attractors", "variables", NULL, .style = FRACTIONS_ONLY));
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_long_run(call, &model));
    CLI_TRY(ab_ask_activity(call->ctx, model.network, model.options, &result));
    own_ab_result(call, result);
    CLI_TRY(write_overall(call, result));
    CLI_TRY(report_summary(call, result, headings));
    CLI_TRY(report_tables(call, result, headings));
    return report_limits(call, result);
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
