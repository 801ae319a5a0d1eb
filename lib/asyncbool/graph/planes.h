/*
 * All the states of a network, without a stored graph. The flips of one batch of nodes are worked
 * out when they are needed, as planes with a bit for each node.
 */
#ifndef GRAPH_PLANES_H
#define GRAPH_PLANES_H

#include "graph/layout.h"
#include "graph/program.h"

#include <stdalign.h>

/* Node k of a batch is bit k % 32 of word k / 32. */
struct ab_plane {
    alignas(64) uint32_t words[AB_REGISTER_WORDS];
};

struct ab_planes {
    struct ab_plane
        flips[AB_NODE_BITS]; /* of the batch last loaded: the nodes that flip each bit */
    uint32_t used;           /* the bits that some of them flip */

    const ab_network *network;
    struct ab_layout layout;
    uint32_t *node_bit; /* as in struct ab_graph */
    uint32_t batch_count;
    struct ab_program program;
    uint32_t *registers;
    double load_cost; /* in nanoseconds */
};

/* The network must have at least AB_BATCH nodes. Clear the planes even after a failure. */
ab_status ab_planes_init(ab_context *ctx, const ab_network *network, struct ab_planes *planes);
void ab_planes_clear(struct ab_planes *planes);

typedef void ab_planes_load_fn(struct ab_planes *planes, uint32_t batch);
BASE_SIMD_DECLARE(ab_planes_load_fn, ab_planes_load);

/* The bits of 64 consecutive nodes. */
static inline uint64_t
ab_plane_word(const struct ab_plane *plane, size_t word)
{
    return plane->words[2 * word] | (uint64_t)plane->words[2 * word + 1] << 32;
}

/* The batch across a node's bit, which is at least AB_BATCH_BITS. */
static inline uint32_t
ab_batch_across(uint32_t batch, unsigned bit)
{
    return batch ^ 1U << (bit - AB_BATCH_BITS);
}

/* Sweeps go up and down in turn, so that neither direction of flip lags. */
static inline uint32_t
ab_swept(uint32_t count, uint32_t sweep, uint32_t turn)
{
    return sweep % 2 == 0 ? turn : count - 1 - turn;
}

#endif
