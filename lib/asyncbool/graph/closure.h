/*
 * The strongly connected component of one node, found with bitmaps of a block: 512 nodes an
 * instruction and in streaming order, where a search takes each alone and misses the cache.
 */
#ifndef GRAPH_CLOSURE_H
#define GRAPH_CLOSURE_H

#include "base/memory.h"
#include "graph/program.h"
#include "graph/sweep.h"

/* The bitmaps number nodes as the registers of graph/program.h do. Start from {0}. */
struct ab_closure {
    uint32_t *reached; /* from the node, within its slab */
    uint32_t *members; /* those of them that lead back to it */
    bool *touched;     /* of each batch: whether it has a node in `reached` */
    bool *pending;     /* of each batch: whether it is still to be visited */
};

static inline void
ab_closure_clear(struct ab_closure *closure)
{
    base_free(closure->reached);
    base_free(closure->members);
    base_free(closure->touched);
    base_free(closure->pending);
}

static inline bool
ab_bitmap_has(const uint32_t *bitmap, uint32_t node)
{
    return bitmap[node / AB_BATCH * AB_REGISTER_WORDS + node % AB_REGISTER_WORDS] >>
               node / AB_REGISTER_WORDS % 32 &
           1;
}

/*
 * The block must have at least AB_BATCH nodes. Gives up, with `found` false, where paths are so
 * long that a search is faster. Clear the closure in any case.
 */
typedef ab_status ab_closure_fn(ab_context *ctx, const struct ab_block *block, uint32_t node,
                                struct ab_closure *closure, bool *found);
BASE_SIMD_DECLARE(ab_closure_fn, ab_find_closure);

#endif
