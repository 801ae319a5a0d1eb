/* What solving a leaf and sampling one share. */
#ifndef DECOMPOSE_LEAVES_H
#define DECOMPOSE_LEAVES_H

#include "base/text.h"
#include "decompose/decomposition.h"
#include "sampling/sample.h"

/* A leaf that is pushed or sampled. Endpoint i of the tally is its outcome i. */
struct ab_searched_leaf {
    struct ab_subnetwork_node *node;
    ab_network *network;
    ab_start *start;
    struct ab_start_states states;
    ab_attractors *attractors;
    struct ab_tally tally;
};

/* Prepares a node's leaf, and gives its network. */
ab_status ab_leaf_open(ab_context *ctx, const struct ab_decomposition *d,
                       struct ab_subnetwork_node *node, ab_network **network);

/* Finds the outcomes of a leaf that has its network. Close the search even after a failure. */
ab_status ab_leaf_search(ab_context *ctx, struct ab_decomposition *d, double effort,
                         struct ab_searched_leaf *s);
void ab_leaf_close_search(struct ab_searched_leaf *s);

/* Adds to a cache's key. `number` is the tolerance of a solved leaf, or minus the weight of a
 * sampled one. */
void ab_leaf_describe(struct base_text *key, const ab_network *network, double number);

/* Their sizes depend on each other, so a cache has the samples together or not at all. */
ab_status ab_leaves_sample(ab_context *ctx, struct ab_decomposition *d,
                           const struct ab_sample_terms *terms, struct ab_searched_leaf *samples,
                           size_t count);

#endif
