/* Graphs that are lists of states. */
#ifndef GRAPH_REACHED_H
#define GRAPH_REACHED_H

#include "graph/graph.h"
#include "network/state_set.h"

/* A list's states as a table, to look nodes up in. */
static inline struct ab_state_set
ab_list_state_set(const ab_graph *graph)
{
    return (struct ab_state_set){
        graph->state_words, graph->node_count, graph->states, 0, graph->slots, graph->slot_bits, 0};
}

/* ab_graph_explore(), but AB_ERR_TOO_LARGE once the states and edges together pass `most`. */
ab_status ab_graph_explore_within(ab_context *ctx, const ab_network *network, const ab_start *start,
                                  double most, ab_graph **out);

/* The least bytes that a list takes. */
double ab_list_memory(const ab_network *network, double states, double edges);

/* Fails with AB_ERR_TOO_LARGE, for a start that reaches at least so many states. */
ab_status ab_too_many_in_reach(ab_context *ctx, double states, bool one_state);

/* How to reach fewer states, from a start that has one state already or more. */
const char *ab_reach_advice(bool one_state);

/* ab_graph_evaluate() for a list. */
ab_status ab_list_evaluate(ab_context *ctx, const ab_graph *graph, const struct ab_logic *logic,
                           const ab_literal *literals, unsigned count, uint32_t *values);

/* Writes each node's probability under a resolved start. Fails if it has states outside the list.
 */
ab_status ab_list_spread(ab_context *ctx, const ab_graph *graph, const ab_start *start,
                         double *values);

#endif
