/* A structure's edges among the genes that were measured, by the data's gene numbers. */
#ifndef NS_INPUT_WIRING_H
#define NS_INPUT_WIRING_H

#include "input/data.h"

struct ns_wiring {
    struct ns_edge *edges; /* by target */
    size_t *starts;        /* of each gene's edges, and then their number */
};

/* Warns of what it drops. Steady states have no edges to self. Clear after a failure too. */
ns_status ns_wiring_match(ns_context *ctx, const ns_structure *structure, const ns_data *data,
                          bool steady, struct ns_wiring *wiring);
void ns_wiring_clear(struct ns_wiring *wiring);

static inline size_t
ns_wiring_candidates(const struct ns_wiring *wiring, size_t gene)
{
    return wiring->starts[gene + 1] - wiring->starts[gene];
}

/* The number of an edge that the wiring has. */
static inline size_t
ns_wiring_find(const struct ns_wiring *wiring, size_t regulator, size_t target)
{
    size_t edge = wiring->starts[target];

    while (wiring->edges[edge].regulator != regulator)
        edge++;
    return edge;
}

#endif
