#include "markov/chain.h"

#include "base/memory.h"
#include "markov/lumping.h"
#include "markov/sum.h"
#include "network/weights.h"

/* Above this size, iteration is faster than elimination. */
enum {
    DENSE_LIMIT = 40
};

/* Finds the first case that holds in each node where the variable has this value. */
static ab_status
pick_cases(ab_context *ctx, ab_chain *chain, uint32_t variable, bool value, uint32_t *holds)
{
    const ab_graph *graph = chain->dag->graph;
    const ab_network *network = graph->network;
    struct ab_rate rate = network->variables[variable].rates[value];

    if (rate.count > UINT16_MAX)
        return base_fail(ctx, AB_ERR_TOO_LARGE, "a rate of %s has over %d cases",
                         network->names.names[variable], UINT16_MAX);
    for (uint32_t end = rate.count, first; end > 0; end = first) {
        ab_literal conditions[32];
        first = end - BASE_MIN(end, 32);
        for (uint32_t i = first; i < end; i++)
            conditions[i - first] = network->rate_cases[rate.first + i].when;
        BASE_TRY(ab_graph_evaluate(ctx, graph, &network->logic, conditions, end - first, holds));
        for (uint32_t node = 0; node < graph->node_count; node++) {
            if (holds[node] != 0 && ab_graph_value(graph, node, variable) == value)
                chain->rates[variable].case_of[node] =
                    (uint16_t)(first + (uint32_t)__builtin_ctz(holds[node]));
            BASE_TRY(base_poll_loop(ctx, node));
        }
    }
    return AB_OK;
}

static ab_status
set_rate(ab_context *ctx, ab_chain *chain, uint32_t variable, bool value, double weight)
{
    const ab_graph *graph = chain->dag->graph;
    struct ab_rate cases = graph->network->variables[variable].rates[value];
    struct ab_flip_rate *rate = &chain->rates[variable];

    rate->factor[value] =
        weight * (cases.count == 1 ? graph->network->rate_cases[cases.first].rate : 1);
    chain->unit &= rate->factor[value] == 1 && cases.count <= 1;
    if (cases.count <= 1)
        return AB_OK;

    if (rate->case_of == NULL)
        rate->case_of = BASE_NEW(ctx, uint16_t, graph->node_count);
    uint32_t *holds = BASE_NEW(ctx, uint32_t, graph->node_count);
    ab_status status = AB_ERR_NO_MEMORY;
    if (rate->case_of != NULL && holds != NULL)
        status = pick_cases(ctx, chain, variable, value, holds);
    base_free(holds);
    return status;
}

static ab_status
find_instant_nodes(ab_context *ctx, ab_chain *chain)
{
    const ab_graph *graph = chain->dag->graph;
    const ab_network *network = graph->network;

    if (network->instant == AB_FALSE || network->tick > 0)
        return AB_OK;
    chain->instant = BASE_NEW(ctx, bool, graph->node_count);
    uint32_t *holds = BASE_NEW(ctx, uint32_t, graph->node_count);
    ab_status status = AB_ERR_NO_MEMORY;
    if (chain->instant != NULL && holds != NULL)
        status = ab_graph_evaluate(ctx, graph, &network->logic, &network->instant, 1, holds);
    for (uint32_t node = 0; node < graph->node_count && status == AB_OK; node++) {
        chain->instant[node] = holds[node] != 0 && ab_graph_degree(graph, node) > 0;
        status = base_poll_loop(ctx, node);
    }
    base_free(holds);
    return status;
}

static void
tabulate_rates(ab_chain *chain)
{
    const struct ab_layout *layout = &chain->dag->graph->layout;

    for (unsigned bit = 0; bit < layout->bits; bit++) {
        const struct ab_flip_rate *rate = &chain->rates[layout->variable[bit]];
        chain->varying |= (uint32_t)(rate->case_of != NULL) << bit;
        for (int value = 0; value < 2; value++) {
            double *sums = chain->byte_rates[value][bit / 8];
            chain->bit_rates[bit][value] = rate->case_of == NULL ? rate->factor[value] : 0;
            for (unsigned half = 1U << bit % 8, lower = 0; lower < half; lower++)
                sums[half + lower] = sums[lower] + chain->bit_rates[bit][value];
        }
    }
}

static ab_status
find_max_degree(ab_context *ctx, const ab_graph *graph, uint32_t *most)
{
    *most = graph->layout.bits;
    if (!ab_graph_is_list(graph))
        return AB_OK;

    uint32_t *entering = BASE_NEW(ctx, uint32_t, graph->node_count);
    ab_status status = entering != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    for (uint32_t node = 0; node < graph->node_count && status == AB_OK; node++) {
        *most = BASE_MAX(*most, ab_graph_degree(graph, node));
        for (struct ab_edge edge = ab_edges(graph, node); ab_next_edge(&edge);) {
            entering[edge.target]++;
            *most = BASE_MAX(*most, entering[edge.target]);
        }
        status = base_poll_loop(ctx, node);
    }
    base_free(entering);
    return status;
}

/*
 * Substitution and elimination never subtract, so their errors are relative and add up along a
 * path: a few roundings for each edge of a single state, and fewer than m^3 for a component of m
 * (O'Cinneide 1993). Deep graphs therefore eliminate smaller components only.
 */
static void
budget_rounding(ab_chain *chain)
{
    double per_level = AB_ROUNDOFF * (chain->dag->level_count + 1.0), size = 1;

    while (size < BASE_MIN(DENSE_LIMIT, chain->dag->largest_component) &&
           per_level * (size + 1) * (size + 1) * (size + 1) < AB_TOLERANCE / 4)
        size++;
    chain->dense_limit = (uint32_t)size;
    chain->rounding = per_level * (size * size * size + 2 * chain->max_degree + 8);
}

static ab_status
fill(ab_context *ctx, ab_chain *chain, const ab_weights *weights)
{
    const ab_network *network = chain->dag->graph->network;

    chain->rates = BASE_NEW(ctx, struct ab_flip_rate, network->variable_count);
    if (chain->rates == NULL)
        return AB_ERR_NO_MEMORY;
    chain->unit = true;
    for (uint32_t v = 0; v < network->variable_count; v++)
        for (int value = 0; value < 2 && network->variables[v].fixed < 0; value++)
            BASE_TRY(set_rate(ctx, chain, v, value, ab_weight(weights, v, value)));
    BASE_TRY(find_instant_nodes(ctx, chain));
    BASE_TRY(find_max_degree(ctx, chain->dag->graph, &chain->max_degree));
    tabulate_rates(chain);
    budget_rounding(chain);
    return AB_OK;
}

ab_status
ab_chain_new(ab_context *ctx, const ab_dag *dag, const ab_weights *weights, ab_chain **out)
{
    BASE_ENTER(ctx, out, dag != NULL);
    BASE_TRY(ab_weights_check(ctx, weights, dag->graph->network));
    ab_chain *chain = BASE_NEW(ctx, ab_chain, 1);
    if (chain == NULL)
        return AB_ERR_NO_MEMORY;
    chain->dag = base_retain(dag);

    ab_status status = fill(ctx, chain, weights);
    if (status == AB_OK)
        *out = chain;
    else
        ab_chain_free(chain);
    return status;
}

ab_status
ab_chain_of_graph(ab_context *ctx, const ab_graph *graph, const ab_weights *weights, ab_chain **out)
{
    ab_dag *dag;

    *out = NULL;
    BASE_TRY(ab_dag_build(ctx, graph, &dag));
    ab_status status = ab_chain_new(ctx, dag, weights, out);
    ab_dag_free(dag);
    return status;
}

static void
free_state_chain(ab_chain *chain)
{
    for (uint32_t v = 0; chain->rates != NULL && v < chain->dag->graph->network->variable_count;
         v++)
        base_free(chain->rates[v].case_of);
    base_free(chain->rates);
    base_free(chain->instant);
    ab_dag_free(chain->dag);
    base_free(chain);
}

void
ab_chain_free(ab_chain *chain)
{
    if (!base_release(chain))
        return;
    ab_chain *origin = chain->origin;
    if (origin == NULL) {
        free_state_chain(chain);
        return;
    }
    ab_lumping_free(chain->lumping);
    base_free(chain);
    if (base_release(origin))
        free_state_chain(origin);
}

const ab_dag *
ab_chain_dag(const ab_chain *chain)
{
    return chain->dag;
}

uint64_t
ab_chain_size(const ab_chain *chain)
{
    return chain->lumping != NULL ? chain->lumping->count : chain->dag->graph->node_count;
}

ab_status
ab_check_bound(ab_context *ctx, double bound)
{
    if (bound <= AB_TOLERANCE)
        return AB_OK;
    return base_fail(ctx, AB_ERR_NUMERIC,
                     "the chain cannot be solved within the error bound of %g: its paths are too "
                     "long, or its weights too far apart",
                     AB_TOLERANCE);
}
