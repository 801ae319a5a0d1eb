/* Lists the states that a start reaches, and counts them first if they are many. */
#include "base/memory.h"
#include "base/text.h"
#include "graph/dag.h"
#include "graph/reached.h"
#include "plan/budget.h"
#include "symbolic/graph.h"

#include <math.h>
#include <string.h>

/* The states and edges that a pattern reaches, or as many as could be counted. */
struct extent {
    const char *pattern;
    double states, edges;
    bool one_state; /* is all that the start has */
};

static ab_status
add_count(struct ab_symbolic_graph *graph, ab_set set, double *sum)
{
    struct ab_number number = {0};
    ab_status status = ab_symbolic_graph_count(graph, set, &number);

    if (status == AB_OK)
        *sum += ab_number_value(&number);
    ab_number_clear(&number);
    return status;
}

static ab_status
count_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    struct extent *extent = data;
    struct ab_dd *dd = &graph->dd;
    ab_set states = ab_dd_closure(dd, ab_symbolic_graph_pattern(graph, extent->pattern),
                                  graph->flips, graph->encoding.count);

    extent->states = extent->edges = 0;
    BASE_TRY(add_count(graph, states, &extent->states));
    for (uint32_t position = 0; position < graph->encoding.count && extent->states <= AB_NODE_MASK;
         position++)
        BASE_TRY(
            add_count(graph, ab_dd_and(dd, states, graph->flips[position].guard), &extent->edges));
    return AB_OK;
}

/* Where the closure is too costly, a few rounds of flips often pass the limit already. */
static ab_status
count_in_rounds(struct ab_symbolic_graph *graph, void *data)
{
    struct extent *extent = data;
    struct ab_dd *dd = &graph->dd;
    ab_set states = ab_symbolic_graph_pattern(graph, extent->pattern), before = AB_DD_FALSE;

    while (states != before && extent->states <= AB_NODE_MASK) {
        double count = 0;

        before = states;
        for (uint32_t position = graph->encoding.count; position-- > 0;)
            states = ab_dd_or(dd, states, ab_dd_move(dd, states, graph->flips[position]));
        BASE_TRY(add_count(graph, states, &count));
        extent->states = BASE_MAX(extent->states, count);
    }
    return AB_OK;
}

/* Counts what a part of the start reaches, which is a lower bound for all of it. */
static ab_status
measure(ab_context *ctx, const ab_network *network, const ab_start *start, struct extent *extent)
{
    size_t size = (size_t)network->variable_count + 1;
    char *pattern = BASE_NEW(ctx, char, size), *trap_space = BASE_NEW(ctx, char, size);
    ab_start *resolved = NULL;
    ab_status status = pattern != NULL && trap_space != NULL
                           ? ab_start_resolve(ctx, network, start, &resolved)
                           : AB_ERR_NO_MEMORY;

    base_stage(ctx, "counting the states in reach", 0);
    extent->pattern = pattern;
    if (status == AB_OK)
        status = ab_subspace_within_start(ctx, network, resolved, pattern, &extent->one_state);
    if (status == AB_OK)
        status = ab_subspace_enclose(ctx, network, memcpy(trap_space, pattern, size));
    if (status == AB_OK)
        status = ab_symbolic_graph_run(ctx, network, trap_space,
                                       ab_budget_diagram_steps(AB_BUDGET_COUNTING, 1),
                                       count_in_graph, extent);
    if (status == AB_ERR_TOO_LARGE)
        status = ab_symbolic_graph_run(ctx, network, trap_space,
                                       ab_budget_diagram_steps(AB_BUDGET_COUNTING, 1),
                                       count_in_rounds, extent);
    ab_start_free(resolved);
    base_free(pattern);
    base_free(trap_space);
    return status == AB_ERR_TOO_LARGE ? AB_OK : status;
}

ab_status
ab_graph_explore(ab_context *ctx, const ab_network *network, const ab_start *start, ab_graph **out)
{
    struct extent extent = {0};
    char job[80];

    BASE_ENTER(ctx, out, network != NULL);
    ab_status status = ab_graph_explore_within(ctx, network, start,
                                               ab_budget_states(AB_BUDGET_UNCOUNTED_LIST, 1), out);
    if (status != AB_ERR_TOO_LARGE)
        return status;
    BASE_TRY(measure(ctx, network, start, &extent));
    if (extent.states > AB_NODE_MASK)
        return ab_too_many_in_reach(ctx, extent.states, extent.one_state);
    base_format(ctx, job, sizeof job, "listing the %.3g or more states in reach", extent.states);
    BASE_TRY(base_check_memory(ctx, ab_list_memory(network, extent.states, extent.edges), job,
                               ab_reach_advice(extent.one_state)));
    return ab_graph_explore_within(ctx, network, start, INFINITY, out);
}
