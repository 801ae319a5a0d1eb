/* The thresholds that a user sets for single genes. */
#include "infer/states.h"

#include <math.h>
#include <string.h>

static ns_status
find_gene(ns_context *ctx, const ns_data *data, const char *name, size_t *gene)
{
    uint32_t found = base_names_find(&data->genes, name, strlen(name));

    *gene = found;
    if (found != BASE_NO_NAME)
        return NS_OK;
    return base_fail(ctx, NS_ERR_ARGUMENT, "%.60s has a threshold, but is not in the data%s", name,
                     base_names_suggest(ctx, &data->genes, name, strlen(name)).text);
}

ns_status
ns_check_thresholds(ns_context *ctx, const ns_options *options, const ns_data *data)
{
    size_t gene;

    for (size_t i = 0; i < options->threshold_count; i++)
        BASE_TRY(find_gene(ctx, data, options->thresholds[i].gene, &gene));
    return NS_OK;
}

/* A missing value is on as often as the others are. */
static void
apply_threshold(const ns_result *result, size_t gene, double threshold)
{
    const ns_data *data = result->data;
    size_t genes = data->genes.count, cells = data->samples * genes;
    double counts[2] = {0}, sums[2] = {0};

    for (size_t i = gene; i < cells; i += genes) {
        if (!isnan(data->values[i])) {
            counts[data->values[i] > threshold]++;
            sums[data->values[i] > threshold] += data->values[i];
        }
    }
    double share = (counts[1] + 1) / (counts[0] + counts[1] + 2);
    for (size_t i = gene; i < cells; i += genes)
        result->probabilities[i] = isnan(data->values[i]) ? share : data->values[i] > threshold;
    result->calls[gene] = NS_CALL_MADE;
    *ns_figure(result, NS_GENE_LOW, gene) = counts[0] > 0 ? sums[0] / counts[0] : NAN;
    *ns_figure(result, NS_GENE_HIGH, gene) = counts[1] > 0 ? sums[1] / counts[1] : NAN;
    *ns_figure(result, NS_GENE_BOUNDARY, gene) = threshold;
    *ns_figure(result, NS_GENE_NOISE, gene) = NAN;
}

ns_status
ns_apply_thresholds(ns_context *ctx, const ns_options *options, ns_result *result)
{
    size_t gene;

    for (size_t i = 0; i < options->threshold_count; i++) {
        BASE_TRY(find_gene(ctx, result->data, options->thresholds[i].gene, &gene));
        if (result->calls[gene] != NS_CALL_NO_VALUES)
            apply_threshold(result, gene, options->thresholds[i].value);
        BASE_TRY(base_poll(ctx, 0));
    }
    return NS_OK;
}
