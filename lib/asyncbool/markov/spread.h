/* A start, written out over the nodes of a graph. */
#ifndef MARKOV_SPREAD_H
#define MARKOV_SPREAD_H

#include "graph/sweep.h"
#include "network/start.h"

/* Writes each of the block's nodes' probability. The start must come from ab_start_resolve(). */
ab_status ab_spread_start(ab_context *ctx, const struct ab_block *block, const ab_start *start,
                          double *values);

/* Consecutive nodes among all states: a power of two of them, from a multiple of that. */
struct ab_run {
    const struct ab_layout *layout;
    const uint32_t *node_bit; /* as in struct ab_graph */
    uint32_t base, count;
};

ab_status ab_spread_over_run(ab_context *ctx, const struct ab_run *run, const ab_start *start,
                             double *values);

/* Whether the start is uniform over the graph's states, so that it need not be written out. */
static inline bool
ab_start_is_flat(const ab_graph *graph, const ab_start *start)
{
    return start->group_count == 0 && !ab_graph_is_list(graph);
}

#endif
