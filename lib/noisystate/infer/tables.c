/* From the states that were called to the genes' rules. */
#include "infer/states.h"

#include "base/memory.h"

#include <math.h>

#define SURE_EDGE 0.9 /* the support from which an overruled sign is told */
#define PRECISE 0.25  /* noise over the gap, under which a value shows its degree of expression */

void
ns_apply_forcings(ns_result *result)
{
    const ns_data *data = result->data;

    for (size_t i = 0; i < data->forcing_count; i++) {
        struct ns_forcing forcing = data->forcings[i];
        size_t cell = forcing.sample * data->genes.count + forcing.gene;
        result->probabilities[cell] = result->states[cell] = forcing.is_on;
    }
}

static ns_status
warn_of_signs(ns_context *ctx, const ns_result *result)
{
    const double *given = ns_result_edge_figures(result, NS_EDGE_GIVEN_SIGN);
    const double *signs = ns_result_edge_figures(result, NS_EDGE_SIGN);
    const double *support = ns_result_edge_figures(result, NS_EDGE_SUPPORT);
    size_t count = 0, first = 0;

    for (size_t e = 0; e < result->learned.edge_count; e++)
        if (given[e] * signs[e] < 0 && support[e] >= SURE_EDGE && count++ == 0)
            first = e;
    if (count == 0)
        return NS_OK;
    return base_warn(ctx, "the data overrule signs of the wiring, %zu in all: %s %s %s", count,
                     result->data->genes.names[result->learned.edge_regulators[first]],
                     signs[first] > 0 ? "activates" : "inhibits",
                     result->data->genes.names[result->learned.edge_targets[first]]);
}

/* Belief propagation's figures allow for the doubt in each state, so they are used if they apply.
 */
static void
report_kinetics(const struct ns_problem *problem, const struct ns_fit *fit, size_t gene,
                ns_result *result)
{
    const struct ns_rule *rule = &result->learned.genes[gene];
    bool applies = fit->ways != NULL && result->uses_structure &&
                   result->data->forcing_count == 0 &&
                   ns_wiring_candidates(&problem->wiring, gene) <= NS_MAX_REGULATORS;
    const struct ns_ways *ways = applies ? &fit->ways[gene] : NULL;

    *ns_figure(result, NS_GENE_FIT, gene) =
        applies ? ways->rule / (ways->rule + ways->coin) : rule->fit;
    *ns_figure(result, NS_GENE_HOLD, gene) = applies ? ways->hold : rule->hold;
}

static enum ns_process
process_of(const ns_result *result)
{
    bool is_boolean = result->uses_structure && !result->shares_evidence;

    if (result->relation == NS_RELATION_CONSECUTIVE)
        return is_boolean ? NS_PROCESS_BOOLEAN_STEPS : NS_PROCESS_GRADUAL;
    if (result->relation == NS_RELATION_STEADY)
        return is_boolean ? NS_PROCESS_BOOLEAN_STEADY : NS_PROCESS_STEADY;
    return NS_PROCESS_CELLS;
}

/*
 * A gene at 0.6 of its full level is surely on, but makes only that much of its product. So where
 * values are precise, the rules see their heights in place of the probabilities.
 */
static void
add_heights(const ns_data *data, const ns_result *result, size_t gene, double *degrees)
{
    double low = *ns_figure(result, NS_GENE_LOW, gene);
    double gap = *ns_figure(result, NS_GENE_HIGH, gene) - low;
    double noise = *ns_figure(result, NS_GENE_NOISE, gene) / gap / PRECISE;
    double trust = 1 - noise * noise;

    for (size_t s = 0, i = gene; s < data->samples && trust > 0; s++, i += data->genes.count) {
        double height = BASE_MAX(0, BASE_MIN((data->values[i] - low) / gap, 1));
        if (!isnan(data->values[i]) && (height > 0.5) == (degrees[i] > 0.5))
            degrees[i] += trust * (height - degrees[i]);
    }
}

static ns_status
learn_rules(ns_context *ctx, const struct ns_problem *problem, ns_result *result)
{
    const ns_data *data = problem->data;
    enum ns_process process = process_of(result);
    double *degrees = NULL;

    if (process == NS_PROCESS_GRADUAL && !result->log_scale && problem->most_regulators > 0) {
        degrees =
            base_copy(ctx, result->probabilities, data->samples * problem->genes, sizeof *degrees);
        if (degrees == NULL)
            return NS_ERR_NO_MEMORY;
        for (size_t g = 0; g < problem->genes; g++)
            add_heights(data, result, g, degrees);
        for (size_t i = 0; i < data->forcing_count; i++)
            degrees[data->forcings[i].sample * problem->genes + data->forcings[i].gene] =
                data->forcings[i].is_on;
    }
    ns_status status = ns_rules_learn(ctx, data, &problem->wiring,
                                      degrees != NULL ? degrees : result->probabilities, process,
                                      &result->learned);
    base_free(degrees);
    return status;
}

ns_status
ns_find_tables(ns_context *ctx, const struct ns_problem *problem, const struct ns_fit *fit,
               ns_result *result)
{
    BASE_TRY(learn_rules(ctx, problem, result));
    for (size_t g = 0; g < result->data->genes.count; g++) {
        const struct ns_rule *rule = &result->learned.genes[g];
        result->regulators[g] = rule->regulators;
        if (result->calls[g] == NS_CALL_MADE)
            report_kinetics(problem, fit, g, result);
        *ns_figure(result, NS_GENE_CONFIDENCE, g) = rule->confidence;
        *ns_figure(result, NS_GENE_OPEN_ROWS, g) = (double)rule->open_rows;
    }
    return warn_of_signs(ctx, result);
}
