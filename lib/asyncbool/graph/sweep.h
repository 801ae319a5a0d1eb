/*
 * Passes over a DAG in topological order or against it, cut up for the cache and for threads.
 *
 * Blocks (graph/layout.h) are independent, so each worker needs scratch space for one only.
 * Within a block, a component of the upper variables' own graph spans some fibres: a slab. Every
 * component of the whole graph lies in one slab, and slabs of one wave have no edges between
 * them. A pass brings in what other slabs contribute fibre by fibre, and then walks the slab's
 * inner edges. A list of states is one block, one slab and one fibre.
 *
 * Node numbers here count from the start of the block.
 */
#ifndef GRAPH_SWEEP_H
#define GRAPH_SWEEP_H

#include "graph/dag.h"

enum {
    AB_STRETCH_NODES = 1024,
    AB_NODES_PER_POLL = 1 << 18
};

/* In `fibre_order`, beside AB_CONTINUES for the same slab: the first fibre of a wave. */
#define AB_NEW_WAVE (1U << 30)

struct ab_block {
    const ab_graph *graph;
    uint32_t number, base, node_count, node_mask;
    const uint32_t *flips; /* NULL for a list */
    uint32_t *order;
    uint32_t state_count;

    unsigned fibre_bits;
    uint32_t fibre_nodes, fibre_states, fibre_count;
    uint32_t *fibre_order; /* slab by slab, in topological order */
    /* By fibre: the flips that lead out of its slab, and those that lead in from another. */
    uint32_t *leaving, *entering;

    /* Scratch space for slabs goes by worker, from this number on. */
    unsigned worker;
};

struct ab_slab {
    const struct ab_block *block;
    const uint32_t *fibres;
    uint32_t fibre_count;
    uint32_t *order;
    uint32_t state_count;
};

enum ab_direction {
    AB_FORWARD,
    AB_BACKWARD
};

typedef ab_status (*ab_block_task)(ab_context *ctx, void *job, const struct ab_block *block);

/* `worker` is below the thread count of the context that began the pass. */
typedef ab_status (*ab_slab_task)(ab_context *ctx, void *job, const struct ab_slab *slab,
                                  unsigned worker);

struct ab_block ab_dag_block(const ab_dag *dag, uint32_t number);

/* How many blocks are worked on at once. */
unsigned ab_block_workers(const ab_context *ctx, uint32_t block_count, uint32_t node_count);

ab_status ab_each_block(ab_context *ctx, const ab_dag *dag, ab_block_task task, void *job);
ab_status ab_each_slab(ab_context *ctx, const struct ab_block *block, enum ab_direction direction,
                       ab_slab_task task, void *job);

/* The first node of one of a slab's fibres. */
static inline uint32_t
ab_slab_fibre(const struct ab_slab *slab, uint32_t i)
{
    return (slab->fibres[i] & AB_NODE_MASK) << slab->block->fibre_bits;
}

/*
 * A slab's nodes in consecutive stretches, each within a fibre and short enough for the cache:
 *
 *     for (struct ab_stretch at = {0}; ab_next_stretch(slab, &at);)
 */
struct ab_stretch {
    uint32_t first;
    size_t count;
    uint32_t fibre, offset, done;
};

BASE_INLINE bool
ab_next_stretch(const struct ab_slab *slab, struct ab_stretch *at)
{
    if (at->offset == slab->block->fibre_nodes) {
        at->offset = 0;
        if (++at->fibre == slab->fibre_count)
            return false;
    }
    at->first = ab_slab_fibre(slab, at->fibre) + at->offset;
    at->count = BASE_MIN(slab->block->fibre_nodes - at->offset, AB_STRETCH_NODES);
    at->offset += (uint32_t)at->count;
    at->done += (uint32_t)at->count;
    return true;
}

BASE_INLINE ab_status
ab_poll_stretch(ab_context *ctx, const struct ab_stretch *at)
{
    return at->done % AB_NODES_PER_POLL != 0 ? AB_OK : base_poll(ctx, 0);
}

/* base_poll_loop() for `count` turns at once. */
static inline ab_status
ab_poll_states(ab_context *ctx, uint32_t *turn, uint32_t count)
{
    uint64_t done = *turn % BASE_POLL_STRIDE + (uint64_t)count;

    *turn += count;
    return done < BASE_POLL_STRIDE ? AB_OK : base_poll(ctx, done - done % BASE_POLL_STRIDE);
}

/*
 * Runs a statement for each `bit` of `flips`, which it uses up. Taking four at a time mispredicts
 * less, so up to four spare turns have a `bit` of 0. AB_TURN counts from 0 to 3 in each round.
 */
#define AB_EACH_FLIP(bit, flips, ...)                                                              \
    do {                                                                                           \
        _Pragma("GCC unroll 4") for (int AB_TURN = 0; AB_TURN < 4; AB_TURN++)                      \
        {                                                                                          \
            uint32_t bit = (flips) & -(flips);                                                     \
            (flips) &= (flips)-1;                                                                  \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while ((flips) != 0)

enum {
    AB_LOOKAHEAD = 12,         /* entries of the order */
    AB_CACHED_STATES = 1 << 19 /* in a larger slab, a walk along the order waits for memory */
};

/* What a walk along some entries of the order will read. `flips` is NULL for a list. */
struct ab_prospect {
    const uint32_t *entries, *flips;
    uint32_t count, node_mask;
    const char *values; /* for each node */
    size_t value_size;
};

/* Fetches flips far enough ahead that branches on them resolve early, and successors' values. */
BASE_INLINE void
ab_look_ahead(const struct ab_prospect *prospect, const uint32_t *entry,
              enum ab_direction direction)
{
    uint32_t step = direction == AB_FORWARD ? AB_LOOKAHEAD : -AB_LOOKAHEAD;
    uint32_t near = (uint32_t)(entry - prospect->entries) + step, far = near + step;

    if (prospect->flips == NULL || far >= prospect->count)
        return;
    __builtin_prefetch(&prospect->flips[prospect->entries[far] & prospect->node_mask]);
    if (prospect->count < AB_CACHED_STATES)
        return;
    uint32_t node = prospect->entries[near] & prospect->node_mask;
    uint32_t flips = prospect->flips[node] & prospect->node_mask & ~7U;
    __builtin_prefetch(prospect->values + node * prospect->value_size);
    AB_EACH_FLIP(bit, flips,
                 __builtin_prefetch(prospect->values + (node ^ bit) * prospect->value_size));
}

BASE_INLINE struct ab_prospect
ab_slab_prospect(const struct ab_slab *slab, const void *values, size_t value_size)
{
    return (struct ab_prospect){
        slab->order, slab->block->flips, slab->state_count, slab->block->node_mask,
        values,      value_size};
}

/* The greatest, or the union, of `folded`, a node's word and those across its flips. */
BASE_INLINE uint32_t
ab_fold_successors(const uint32_t *words, uint32_t node, uint32_t flips, uint32_t folded,
                   bool greatest)
{
    uint32_t word = words[node];

    folded = greatest ? BASE_MAX(folded, word) : folded | word;
    AB_EACH_FLIP(bit, flips, {
        word = words[node ^ bit];
        folded = greatest ? BASE_MAX(folded, word) : folded | word;
    });
    return folded;
}

/* The edges of a node that stay in its slab. Pass `list` as a constant for a specialised loop. */
BASE_INLINE struct ab_edge
ab_inner_edges(const struct ab_block *block, uint32_t node, bool list)
{
    if (list)
        return ab_edges(block->graph, node);
    return (struct ab_edge){
        .source = node, .left = block->flips[node] & ~block->leaving[node >> block->fibre_bits]};
}

#endif
