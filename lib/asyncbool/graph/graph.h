/*
 * The transition graph as the rest of the library sees it. Share one with base_retain().
 *
 * It is filled in one of two ways: all the states of a network, with a flip mask for each; or a
 * list of states of any length, with their edges. Code that keeps to the functions below works
 * on both. They take node numbers, which differ from public state indices (graph/layout.h).
 */
#ifndef GRAPH_GRAPH_H
#define GRAPH_GRAPH_H

#include "graph/layout.h"

#include <asyncbool/graph.h>

#define AB_NODE_MASK ((1U << AB_NODE_BITS) - 1)

/* The flip mask of a node that is no state. */
#define AB_HOLE (1U << 31)

struct ab_graph {
    ab_network *network;
    uint32_t node_count;
    uint64_t state_count, transition_count;

    /* All the states. */
    uint32_t *flips; /* NULL for a list */
    struct ab_layout layout;
    uint32_t *node_bit; /* of each variable; 0 if it is fixed */
    uint32_t to_index[4][256], to_node[4][256];

    /* A list, in which node numbers are the public indices. */
    size_t state_words;
    uint64_t *states;     /* `state_words` for each node; variable v is bit v % 64 of word v / 64 */
    uint64_t *first_edge; /* one more entry than there are nodes */
    uint32_t *edge_target, *edge_variable;
    uint64_t *slots; /* finds a state's node, as in network/state_set.h */
    unsigned slot_bits;
};

static inline bool
ab_graph_is_list(const ab_graph *graph)
{
    return graph->flips == NULL;
}

static inline bool
ab_graph_has_node(const ab_graph *graph, uint32_t node)
{
    return ab_layout_admits(&graph->layout, node);
}

static inline uint32_t
ab_permute_bits(const uint32_t table[4][256], uint32_t word)
{
    return table[0][word & 255] | table[1][word >> 8 & 255] | table[2][word >> 16 & 255] |
           table[3][word >> 24];
}

static inline uint32_t
ab_graph_index(const ab_graph *graph, uint32_t node)
{
    return ab_graph_is_list(graph) ? node : ab_permute_bits(graph->to_index, node);
}

static inline uint32_t
ab_graph_node(const ab_graph *graph, uint32_t index)
{
    return ab_graph_is_list(graph) ? index : ab_permute_bits(graph->to_node, index);
}

static inline bool
ab_graph_value(const ab_graph *graph, uint32_t node, uint32_t variable)
{
    if (ab_graph_is_list(graph))
        return graph->states[node * graph->state_words + variable / 64] >> variable % 64 & 1;
    return (node & graph->node_bit[variable]) != 0 ||
           graph->network->variables[variable].fixed == 1;
}

/* Every edge joins an even node and an odd one. */
static inline bool
ab_graph_parity(const ab_graph *graph, uint32_t node)
{
    uint64_t word = ab_graph_is_list(graph) ? 0 : node;

    for (size_t i = 0; i < graph->state_words; i++)
        word ^= graph->states[node * graph->state_words + i];
    return __builtin_parityll(word);
}

static inline uint32_t
ab_graph_degree(const ab_graph *graph, uint32_t node)
{
    if (ab_graph_is_list(graph))
        return (uint32_t)(graph->first_edge[node + 1] - graph->first_edge[node]);
    return (uint32_t)__builtin_popcount(graph->flips[node] & ~AB_HOLE);
}

/*
 * A walk over the edges that leave one node:
 *
 *     for (struct ab_edge edge = ab_edges(graph, node); ab_next_edge(&edge);)
 *         ... edge.target, ab_edge_variable(graph, &edge) ...
 */
struct ab_edge {
    uint32_t source, target;
    uint32_t left;           /* the flips, or the number of list entries, still to come */
    const uint32_t *targets; /* NULL unless the graph is a list */
};

BASE_INLINE struct ab_edge
ab_edges(const ab_graph *graph, uint32_t node)
{
    if (ab_graph_is_list(graph))
        return (struct ab_edge){.source = node,
                                .left = ab_graph_degree(graph, node),
                                .targets = graph->edge_target + graph->first_edge[node]};
    return (struct ab_edge){.source = node, .left = graph->flips[node] & ~AB_HOLE};
}

BASE_INLINE bool
ab_next_edge(struct ab_edge *edge)
{
    if (edge->left == 0)
        return false;
    if (edge->targets != NULL) {
        edge->target = edge->targets[--edge->left];
    } else {
        edge->target = edge->source ^ (edge->left & -edge->left);
        edge->left &= edge->left - 1;
    }
    return true;
}

/* The variable that the edge flips. */
BASE_INLINE uint32_t
ab_edge_variable(const ab_graph *graph, const struct ab_edge *edge)
{
    if (edge->targets != NULL)
        return graph->edge_variable[edge->targets - graph->edge_target + edge->left];
    return graph->layout.variable[__builtin_ctz(edge->source ^ edge->target)];
}

/* The bits that are not the same in all of some nodes, or entries of a DAG's order. */
static inline uint32_t
ab_varying_bits(const uint32_t *nodes, size_t count)
{
    uint32_t varying = 0;

    for (size_t i = 1; i < count; i++)
        varying |= nodes[i] ^ nodes[0];
    return varying & AB_NODE_MASK;
}

/* Writes the pattern, terminated, that encloses some nodes. Bits above AB_NODE_MASK are ignored. */
void ab_graph_pattern(const ab_graph *graph, const uint32_t *nodes, size_t count, char *pattern);

/*
 * Evaluates up to 32 literals in every node: bit i of values[node] is literals[i]. `logic` is
 * the network's, or an extension of it.
 */
ab_status ab_graph_evaluate(ab_context *ctx, const ab_graph *graph, const struct ab_logic *logic,
                            const ab_literal *literals, unsigned count, uint32_t *values);

#endif
