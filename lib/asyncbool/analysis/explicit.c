/* An analysis from a transition graph. */
#include "analysis/outcomes.h"
#include "base/memory.h"
#include "markov/chain.h"

#include <math.h>

static ab_status
list_attractors(ab_context *ctx, const ab_dag *dag, struct ab_findings *analysis)
{
    size_t variables = dag->graph->network->variable_count;

    BASE_TRY(ab_findings_make_rows(ctx, analysis, dag->attractor_count, variables));
    for (size_t a = 0; a < dag->attractor_count; a++) {
        BASE_TRY(ab_dag_attractor_pattern(ctx, dag, a, analysis->patterns + a * (variables + 1)));
        analysis->listed[a].counts[AB_ATTRACTOR_STATES] = dag->attractors[a].count;
        BASE_TRY(base_poll_loop(ctx, a));
    }
    return AB_OK;
}

static ab_status
find_probabilities(ab_context *ctx, const struct ab_request *request, const ab_dag *dag)
{
    struct ab_findings *analysis = request->findings;
    double *probabilities = BASE_NEW(ctx, double, dag->attractor_count), steps, bound;
    ab_chain *chain = NULL;
    ab_status status = probabilities != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status =
            ab_chain_of_kind(ctx, dag, request->options.weights, request->options.chain, &chain);
    if (status == AB_OK)
        status = ab_chain_absorb(ctx, chain, request->start, probabilities, &steps, &bound);
    if (status == AB_OK && request->options.tolerance != 0 && bound > request->options.tolerance)
        status = base_warn(ctx,
                           "the error bound is %.2g, which misses the tolerance of %g; an "
                           "enumeration aims at 1e-9",
                           bound, request->options.tolerance);
    if (status == AB_OK) {
        analysis->figures[AB_FIGURE_EXPECTED_STEPS] = steps;
        analysis->figures[AB_FIGURE_ERROR_BOUND] = bound;
        analysis->figures[AB_FIGURE_STEPS_ERROR] = bound * BASE_MAX(steps, 1);
        analysis->figures[AB_FIGURE_STEPS_LOWER] =
            BASE_MAX(steps - analysis->figures[AB_FIGURE_STEPS_ERROR], 0);
        for (size_t a = 0; a < analysis->listed_count; a++)
            analysis->listed[a].probability = ab_estimate_within(probabilities[a], bound);
        status = ab_group_rows(ctx, request, NULL);
    }
    if (status == AB_OK)
        status = ab_outcomes_of_chain(ctx, request, chain, probabilities);
    ab_chain_free(chain);
    base_free(probabilities);
    return status;
}

static ab_status
find_basins(ab_context *ctx, const ab_dag *dag, struct ab_findings *analysis)
{
    size_t count = dag->attractor_count;
    uint64_t *weak = BASE_NEW(ctx, uint64_t, count), *strong = BASE_NEW(ctx, uint64_t, count);
    ab_status status =
        weak != NULL && strong != NULL ? ab_dag_basins(ctx, dag, weak, strong) : AB_ERR_NO_MEMORY;

    for (size_t a = 0; a < count && status == AB_OK; a++) {
        analysis->listed[a].counts[AB_ATTRACTOR_WEAK_BASIN] = (double)weak[a];
        analysis->listed[a].counts[AB_ATTRACTOR_STRONG_BASIN] = (double)strong[a];
    }
    base_free(weak);
    base_free(strong);
    return status;
}

static ab_status
describe(ab_context *ctx, const struct ab_request *request, const ab_dag *dag)
{
    struct ab_findings *analysis = request->findings;

    analysis->method = ab_graph_method(dag->graph);
    analysis->exact = true;
    analysis->figures[AB_FIGURE_STATES] = (double)dag->graph->state_count;
    analysis->figures[AB_FIGURE_TRANSITIONS] = (double)dag->graph->transition_count;
    analysis->figures[AB_FIGURE_COMPONENTS] = dag->component_count;
    analysis->figures[AB_FIGURE_LARGEST_COMPONENT] = dag->largest_component;
    analysis->figures[AB_FIGURE_LEVELS] = dag->level_count;
    analysis->figures[AB_FIGURE_ATTRACTORS] = (double)dag->attractor_count;
    if (request->options.goal == AB_GOAL_COMPONENTS)
        return AB_OK;
    if (request->options.goal == AB_GOAL_PHENOTYPES)
        return find_probabilities(ctx, request, dag);

    BASE_TRY(list_attractors(ctx, dag, analysis));
    ab_status status = find_probabilities(ctx, request, dag);
    /* A basin also has states that the start does not reach. */
    if (status == AB_OK && !ab_graph_is_list(dag->graph) && !request->one_of_many)
        status = find_basins(ctx, dag, analysis);
    return ab_keep_at_limit(ctx, request, status);
}

ab_status
ab_analyze_graph(ab_context *ctx, const struct ab_request *request, const ab_graph *graph)
{
    ab_dag *dag;

    BASE_TRY(ab_dag_build(ctx, graph, &dag));
    ab_status status = describe(ctx, request, dag);
    ab_dag_free(dag);
    return status;
}
