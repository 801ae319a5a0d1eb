/* Interaction graphs: their strong components, negative loops and good linear orders. */
#ifndef SYMBOLIC_DIGRAPH_H
#define SYMBOLIC_DIGRAPH_H

#include "symbolic/dd.h"

#define AB_NO_VERTEX UINT32_MAX

/* The edges into vertex v come from sources[first[v]] up to sources[first[v + 1]]. */
struct ab_digraph {
    uint32_t count;
    uint32_t *first, *sources;
    uint8_t *signs; /* optional: each edge's ab_dd_influence() */
};

void ab_digraph_clear(struct ab_digraph *graph);

/* Tarjan's search, with room for a graph of a given size. */
struct ab_components {
    uint32_t count;
    uint32_t *of;       /* each vertex's component; a regulator's number is never higher */
    uint32_t *finished; /* the vertices, as the search left them */
    uint32_t *low, *next_edge, *path, *open;
};

/* Clear it even after a failure. */
ab_status ab_components_new(ab_context *ctx, uint32_t size, struct ab_components *components);
void ab_components_clear(struct ab_components *components);

/* Vertices flagged in `removed`, which may be NULL, get the component AB_NO_VERTEX. */
void ab_components_find(const struct ab_digraph *graph, const bool *removed,
                        struct ab_components *components);

/* Flags a minimal set of vertices that meets every negative loop, within the diagrams' budget. */
ab_status ab_digraph_cut_negative_loops(struct ab_dd *dd, const struct ab_digraph *graph,
                                        bool *cut);

/* How to look for an order of the variables. */
struct ab_ordering {
    unsigned tries; /* each after the first starts from a shuffle; 0 keeps the order */
    bool upward;    /* most regulators are to lie below their targets, not above */
    uint64_t seed;
};

/* Improves `order`, a list of the vertices, so that few interactions cross any point of it. */
ab_status ab_digraph_order(ab_context *ctx, const struct ab_digraph *graph,
                           struct ab_ordering ordering, uint32_t *order);

#endif
