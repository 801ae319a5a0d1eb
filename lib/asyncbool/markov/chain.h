/* The inside of a chain: a DAG, and the rate of every flip. Share one with base_retain(). */
#ifndef MARKOV_CHAIN_H
#define MARKOV_CHAIN_H

#include "graph/dag.h"

#include <asyncbool/chain.h>

/* What every result promises. */
#define AB_TOLERANCE 1e-9

struct ab_flip_rate {
    double factor[2];  /* by the value that the variable leaves */
    uint16_t *case_of; /* by node, if the rate depends on the state: which case multiplies it */
};

struct ab_chain {
    ab_dag *dag;
    struct ab_flip_rate *rates; /* of each variable */
    bool *instant;              /* by node, if there are any such: a flip happens at once */
    bool unit;                  /* all rates are 1 */
    uint32_t max_degree;        /* no node has more edges, in or out */
    uint32_t dense_limit;       /* the largest component that is solved by elimination at once */
    double rounding;            /* bounds the relative error that a pass adds outside iteration */

    /*
     * For a graph of all states, the rates again by bit and by the value left, and their sums for
     * each byte of a flip mask. Both are 0 for the bits in `varying`, whose rates depend on the
     * state.
     */
    uint32_t varying;
    double bit_rates[32][2], byte_rates[2][4][256];

    /* A component chain has these, and borrows the rest from the state chain, its origin. */
    struct ab_lumping *lumping;
    ab_chain *origin;
};

/* Whether a pass over a block may iterate, and so leave a residual. */
static inline bool
ab_chain_iterates(const ab_chain *chain, uint32_t block)
{
    return chain->dag->cyclic[block] && chain->dag->largest_component > chain->dense_limit;
}

/* Whether a node is left in no time. In discrete time none is, as every flip takes a tick. */
static inline bool
ab_chain_is_instant(const ab_chain *chain, uint32_t node)
{
    return chain->instant != NULL && chain->instant[node];
}

static inline double
ab_chain_tick(const ab_chain *chain)
{
    return chain->dag->graph->network->tick;
}

/* ab_dag_build(), and then ab_chain_new(). */
ab_status ab_chain_of_graph(ab_context *ctx, const ab_graph *graph, const ab_weights *weights,
                            ab_chain **out);

/* ab_chain_new(), and then ab_chain_lump() for the component chain. */
ab_status ab_chain_of_kind(ab_context *ctx, const ab_dag *dag, const ab_weights *weights,
                           ab_chain_kind kind, ab_chain **out);

/* ab_chain_absorb() for a chain of states, whose iterations aim at a residual of `tolerance`. */
ab_status ab_chain_absorb_within(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                                 double tolerance, double *probabilities, double *expected_steps,
                                 double *error_bound);

/* Fails with AB_ERR_NUMERIC unless the bound is within AB_TOLERANCE. */
ab_status ab_check_bound(ab_context *ctx, double bound);

/* The rate at which a variable flips in a node (of the graph, not of a block) that enables it. */
static inline double
ab_chain_rate(const ab_chain *chain, uint32_t node, uint32_t variable)
{
    const ab_graph *graph = chain->dag->graph;
    const struct ab_flip_rate *rate = &chain->rates[variable];
    bool value = ab_graph_value(graph, node, variable);
    struct ab_rate cases = graph->network->variables[variable].rates[value];

    if (cases.count <= 1)
        return rate->factor[value];
    return rate->factor[value] * graph->network->rate_cases[cases.first + rate->case_of[node]].rate;
}

/* The rate of an edge whose nodes count from `base`, the start of a block. */
BASE_INLINE double
ab_edge_rate(const ab_chain *chain, uint32_t base, const struct ab_edge *edge)
{
    uint32_t bit = edge->source ^ edge->target;

    if (edge->targets == NULL && (bit & chain->varying) == 0)
        return chain->bit_rates[__builtin_ctz(bit)][(edge->source & bit) != 0];
    return ab_chain_rate(chain, base + edge->source, ab_edge_variable(chain->dag->graph, edge));
}

BASE_INLINE double
ab_sum_byte_rates(const double table[4][256], uint32_t flips)
{
    return (table[0][flips & 255] + table[1][flips >> 8 & 255]) +
           (table[2][flips >> 16 & 255] + table[3][flips >> 24]);
}

/* The total rate of leaving a node. */
BASE_INLINE double
ab_chain_outflow(const ab_chain *chain, uint32_t node)
{
    const ab_graph *graph = chain->dag->graph;
    double outflow = 0;

    if (chain->unit)
        return ab_graph_degree(graph, node);
    struct ab_edge edge = ab_edges(graph, node);
    if (!ab_graph_is_list(graph)) {
        outflow = ab_sum_byte_rates(chain->byte_rates[0], edge.left & ~node) +
                  ab_sum_byte_rates(chain->byte_rates[1], edge.left & node);
        edge.left &= chain->varying;
    }
    while (ab_next_edge(&edge))
        outflow += ab_chain_rate(chain, node, ab_edge_variable(graph, &edge));
    return outflow;
}

#endif
