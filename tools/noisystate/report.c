#include "commands.h"
#include "common/output.h"

#include <math.h>

enum {
    FIGURES = NS_GENE_OPEN_ROWS + 1,
    EDGE_FIGURES = NS_EDGE_SUPPORT + 1
};

/* People see three digits of an estimate. */
static void
put_figure(struct out *out, const ns_result *result, ns_gene_figure figure, size_t gene)
{
    double value = ns_result_gene_figures(result, figure)[gene];
    double noise = ns_result_gene_figures(result, NS_GENE_NOISE)[gene];

    if (out_format(out) == OUT_PLAIN) {
        double unit =
            figure > NS_GENE_NOISE || !(noise > 0) ? 1e-3 : pow(10, floor(log10(noise)) - 2);
        value = round(value / unit) * unit + 0.0;
    }
    out_number(out, value);
}

static void
put_rule(struct out *out, const ns_result *result, size_t gene)
{
    size_t count = ns_result_regulator_count(result, gene);
    const double *table = ns_result_table(result, gene);

    out_text(out, ns_result_rule(result, gene));
    out_begin_list(out, " ");
    for (size_t j = 0; j < count; j++)
        out_text(out, ns_data_gene(ns_result_data(result), ns_result_regulators(result, gene)[j]));
    out_end_list(out);
    if (table == NULL || !out_wanted(out)) {
        out_null(out);
        return;
    }
    out_begin_list(out, " ");
    for (size_t c = 0; c < (size_t)1 << count; c++)
        out_number(out, table[c]);
    out_end_list(out);
}

static void
report_genes(struct out *out, const ns_result *result)
{
    static const char *const headings[FIGURES] = {"Low", "High", NULL,         "Noise",    NULL,
                                                  "Fit", "Hold", "Confidence", "Open rows"};
    const ns_data *data = ns_result_data(result);
    bool has_rules = ns_result_method(result) == NS_METHOD_RULES;
    struct out_column columns[FIGURES + 5] = {{"gene", "Gene", 0}, {"call", "Call", 0}};

    for (ns_gene_figure figure = 0; figure < (int)FIGURES; figure++)
        columns[2 + figure] =
            (struct out_column){ns_gene_figure_name(figure),
                                has_rules || figure < NS_GENE_FIT ? headings[figure] : NULL, 0};
    columns[FIGURES + 2] = (struct out_column){"rule", has_rules ? "Rule" : NULL, 0};
    columns[FIGURES + 3] = (struct out_column){"regulators", NULL, 0};
    columns[FIGURES + 4] = (struct out_column){"table", NULL, OUT_CSV};

    out_begin_table(out, "genes", "Genes", columns, CLI_LENGTH(columns));
    for (size_t g = 0; g < ns_data_gene_count(data); g++) {
        out_text(out, ns_data_gene(data, g));
        out_text(out, ns_call_name(ns_result_calls(result)[g]));
        for (ns_gene_figure figure = 0; figure < (int)FIGURES; figure++)
            put_figure(out, result, figure, g);
        put_rule(out, result, g);
    }
    out_end_table(out);
}

static void
report_edges(struct out *out, const ns_result *result)
{
    const ns_data *data = ns_result_data(result);
    struct out_column columns[EDGE_FIGURES + 2] = {{"regulator", NULL, 0}, {"target", NULL, 0}};

    for (ns_edge_figure figure = 0; figure < (int)EDGE_FIGURES; figure++)
        columns[2 + figure].key = ns_edge_figure_name(figure);
    out_begin_table(out, "edges", NULL, columns, CLI_LENGTH(columns));
    for (size_t e = 0; e < ns_result_edge_count(result); e++) {
        out_text(out, ns_data_gene(data, ns_result_edge_regulators(result)[e]));
        out_text(out, ns_data_gene(data, ns_result_edge_targets(result)[e]));
        for (ns_edge_figure figure = 0; figure < (int)EDGE_FIGURES; figure++)
            out_number(out, ns_result_edge_figures(result, figure)[e]);
    }
    out_end_table(out);
}

/* The cells without a value, whose states rest on the model alone. */
static void
report_inferred(struct out *out, const ns_result *result)
{
    static const struct out_column columns[] = {
        {"sample", NULL, 0}, {"gene", NULL, 0}, {"state", NULL, 0}, {"probability", NULL, 0}};
    const ns_data *data = ns_result_data(result);
    const double *values = ns_data_values(data);
    size_t genes = ns_data_gene_count(data), cells = genes * ns_data_sample_count(data);

    out_begin_table(out, "inferred", NULL, columns, CLI_LENGTH(columns));
    for (size_t i = 0; i < cells; i++) {
        if (!isnan(values[i]))
            continue;
        out_count(out, i / genes + 1);
        out_text(out, ns_data_gene(data, i % genes));
        out_count(out, ns_result_states(result)[i]);
        out_number(out, ns_result_probabilities(result)[i]);
    }
    out_end_table(out);
}

static void
report_entropies(struct out *out, const ns_result *result)
{
    static const struct out_column columns[] = {{"step", "Step", 0}, {"entropy", "Entropy", 0}};

    out_begin_table(out, "entropies", "Descent", columns, CLI_LENGTH(columns));
    for (unsigned step = 0; step <= ns_result_steps(result); step++) {
        out_count(out, step);
        out_number(out, ns_result_entropies(result)[step]);
    }
    out_end_table(out);
}

void
report_result(struct cli_call *call, const ns_result *result, bool steady)
{
    const ns_data *data = ns_result_data(result);
    struct out *out = call->out;

    out_field(out, "samples", "Samples");
    out_count(out, ns_data_sample_count(data));
    out_field(out, "series", steady ? NULL : "Series");
    out_count(out, ns_data_series_count(data));
    out_field(out, "steady", steady ? "Steady states" : NULL);
    out_flag(out, steady);
    out_field(out, "method", "Method");
    out_text(out, ns_method_name(ns_result_method(result)));
    out_field(out, "levels", "Levels");
    out_text(out, ns_levels_name(ns_result_levels(result)));
    out_field(out, "scale", "Scale");
    out_text(out, ns_result_log_scale(result) ? "logarithmic" : "as given");
    out_field(out, "noise", "Noise");
    out_text(out, ns_result_noise(result));
    out_field(out, "measurement", "Measurement");
    out_text(out, ns_measurement_name(ns_result_measurement(result)));
    out_field(out, "relation", ns_result_method(result) == NS_METHOD_RULES ? "Relation" : NULL);
    out_text(out, ns_relation_name(ns_result_relation(result)));
    out_field(out, "shares_evidence", "Uses similar samples");
    out_flag(out, ns_result_shares_evidence(result));
    out_field(out, "uses_structure", "Uses the wiring");
    out_flag(out, ns_result_uses_structure(result));
    out_field(out, "steps", ns_result_uses_structure(result) ? "Steps" : NULL);
    out_count(out, ns_result_steps(result));
    out_field(out, "converged", ns_result_uses_structure(result) ? "Converged" : NULL);
    out_flag(out, ns_result_converged(result));
    report_genes(out, result);
    report_edges(out, result);
    if (ns_result_entropies(result) != NULL)
        report_entropies(out, result);
    report_inferred(out, result);
}

void
report_notes(struct cli_call *call, const ns_result *result)
{
    const ns_data *data = ns_result_data(result);
    const double *values = ns_data_values(data);
    size_t genes = ns_data_gene_count(data), missing = 0, first = 0;

    for (size_t i = genes * ns_data_sample_count(data); i-- > 0;) {
        missing += isnan(values[i]) != 0;
        first = isnan(values[i]) ? i : first;
    }
    if (missing > 0)
        cli_note(call,
                 "the states of missing values are inferred, not measured: %zu in all, "
                 "first %s in sample %zu (--json lists them)",
                 missing, ns_data_gene(data, first % genes), first / genes + 1);
}
