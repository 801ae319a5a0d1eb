/* From the states that were called to the genes' rules. */
#include "infer/states.h"

#include <math.h>

#define SURE_EDGE 0.9 /* the support from which an overruled sign is told */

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
    return base_warn(ctx, "the data overrule signs of the structure, %zu in all: %s %s %s", count,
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

ns_status
ns_find_tables(ns_context *ctx, const struct ns_problem *problem, const struct ns_fit *fit,
               ns_result *result)
{
    BASE_TRY(ns_rules_learn(ctx, result->data, &problem->wiring, result->probabilities,
                            process_of(result), &result->learned));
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
