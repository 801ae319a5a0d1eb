/* The genes' truth tables, from belief propagation or else from the states that were called. */
#include "infer/states.h"

#include "base/memory.h"

#include <math.h>

/*
 * A row's outcomes are not independent trials of its rule: a gene lags behind its regulators, and a
 * short visit shows the row before. So a row is settled only by a clear majority.
 */
#define ROW_PRIOR 3.0     /* how many even outcomes each row starts with */
#define ROW_SHARPNESS 3.0 /* the power of a row's odds */

static double *
table_of(const ns_result *result, size_t gene, size_t *rows)
{
    *rows = (size_t)1 << result->regulators[gene].count;
    return result->tables + result->table_starts[gene];
}

static void
copy_table(const struct ns_fit *fit, const ns_result *result, size_t gene, const double *odds)
{
    const struct ns_ways *ways = &fit->ways[gene];
    size_t rows;
    double *table = table_of(result, gene, &rows);

    for (size_t c = 0; c < rows; c++)
        table[c] = 1 / (1 + exp(-odds[c]));
    *ns_figure(result, NS_GENE_FIT, gene) = ways->rule / (ways->rule + ways->coin);
    *ns_figure(result, NS_GENE_HOLD, gene) = ways->hold;
}

/* The likeliest row of a gene's table in a sample, and its probability. */
static size_t
find_row(const ns_result *result, size_t gene, size_t sample, double *sureness)
{
    const struct ns_regulators *regulators = &result->regulators[gene];
    const double *on = result->probabilities + sample * result->data->genes.count;
    size_t row = 0;

    *sureness = 1;
    for (size_t j = 0; j < regulators->count; j++) {
        double p = on[regulators->genes[j]];
        row |= (size_t)(p > 0.5) << j;
        *sureness *= BASE_MAX(p, 1 - p);
    }
    return row;
}

/* `counts` has room for how often each row gave off and on. */
static void
count_table(const ns_result *result, size_t gene, double (*counts)[2])
{
    const ns_data *data = result->data;
    size_t rows, lag = result->relation == NS_RELATION_CONSECUTIVE;
    double *table = table_of(result, gene, &rows), all = 0, against = 0;

    for (size_t c = 0; c < rows; c++)
        counts[c][0] = counts[c][1] = 0;
    for (size_t i = 0; i < data->samples; i++) {
        if (lag && !data->continues[i])
            continue;
        double sureness,
            on = result->probabilities[data->order[i + lag] * data->genes.count + gene];
        size_t row = find_row(result, gene, data->order[i], &sureness);
        counts[row][0] += sureness * (1 - on);
        counts[row][1] += sureness * on;
    }
    for (size_t c = 0; c < rows; c++) {
        table[c] =
            1 / (1 + pow((counts[c][0] + ROW_PRIOR) / (counts[c][1] + ROW_PRIOR), ROW_SHARPNESS));
        all += counts[c][0] + counts[c][1];
        against += BASE_MIN(counts[c][0], counts[c][1]);
    }
    *ns_figure(result, NS_GENE_FIT, gene) = 1 - 2 * against / all;
}

static void
summarise_table(const ns_result *result, size_t gene)
{
    size_t rows, open = 0;
    const double *table = table_of(result, gene, &rows);
    double confidence = 1;

    for (size_t c = 0; c < rows; c++) {
        open += ns_row_is_open(table[c]);
        confidence *= ns_row_is_open(table[c]) ? 1 : fmax(table[c], 1 - table[c]);
    }
    *ns_figure(result, NS_GENE_OPEN_ROWS, gene) = (double)open;
    *ns_figure(result, NS_GENE_CONFIDENCE, gene) = open < rows ? confidence : NAN;
}

static ns_status
fill_tables(ns_context *ctx, const struct ns_fit *fit, ns_result *result, double (*counts)[2])
{
    bool is_counted = result->learns_from_states && result->relation != NS_RELATION_UNRELATED;
    size_t vectors = 0, rows;

    for (size_t g = 0; g < result->data->genes.count; g++) {
        double *table = table_of(result, g, &rows);
        result->table_starts[g + 1] = result->table_starts[g] + rows;
        for (size_t c = 0; c < rows; c++)
            table[c] = 0.5;
        if (result->calls[g] == NS_CALL_MADE && is_counted) {
            count_table(result, g, counts);
            BASE_TRY(base_poll(ctx, 0));
        } else if (result->calls[g] == NS_CALL_MADE && fit->tables != NULL &&
                   !result->learns_from_states) {
            copy_table(fit, result, g, (const double *)(fit->tables + vectors));
        }
        summarise_table(result, g);
        vectors += ns_table_vectors(result->regulators[g].count);
    }
    return NS_OK;
}

ns_status
ns_find_tables(ns_context *ctx, const struct ns_problem *problem, const struct ns_fit *fit,
               ns_result *result)
{
    double(*counts)[2] = base_alloc(ctx, (uint64_t)1 << problem->most_regulators, sizeof *counts);
    ns_status status = NS_ERR_NO_MEMORY;

    result->tables = BASE_NEW(ctx, double, problem->table_rows);
    result->table_starts = BASE_NEW(ctx, size_t, problem->genes + 1);
    if (counts != NULL && result->tables != NULL && result->table_starts != NULL)
        status = fill_tables(ctx, fit, result, counts);
    base_free(counts);
    return status;
}
