/* The inside of a switch. */
#ifndef DYNAMICS_SWITCH_H
#define DYNAMICS_SWITCH_H

#include "graph/dag.h"

#include <asyncbool/response.h>

/* A state just after the switch, and which of the listed levels it came from. */
struct ab_landing {
    uint32_t node, row;
};

struct ab_switch {
    ab_dag *dag; /* of what follows */
    size_t level_count;
    uint32_t *levels, *state_counts;

    /* By block of that DAG, and then by row. `first` goes by ab_switch_slot(), with one more. */
    struct ab_landing *landings;
    uint32_t *first;
};

/* Writes the new values as a pattern, with '*' for the other variables and no terminator. */
ab_status ab_switch_parse(ab_context *ctx, const ab_network *network, const char *assignments,
                          char *pattern);

/*
 * A switch without levels. Every state has a landing, whose row is that state's own node. It fails
 * with AB_ERR_TOO_LARGE if a list of what follows would pass `most` states and edges.
 */
ab_status ab_switch_all_states(ab_context *ctx, const ab_dag *dag, const char *assignments,
                               bool hold, double most, ab_switch **out);

/* For such a switch: the attractors' probabilities, from that of each node before it. */
ab_status ab_switch_absorb(ab_context *ctx, const ab_switch *change, const ab_chain *chain,
                           const double *distribution, double *probabilities, double *error_bound);

/* A number for a node's block. Blocks that hold no state have one too. */
static inline uint32_t
ab_switch_slot(const ab_graph *graph, uint32_t node)
{
    return ab_graph_is_list(graph) ? 0 : node >> graph->layout.block_bits;
}

#endif
