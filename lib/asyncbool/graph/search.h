/* The search for the strongly connected components of one slab. */
#ifndef GRAPH_SEARCH_H
#define GRAPH_SEARCH_H

#include "base/simd.h"
#include "graph/sweep.h"

#include <stdalign.h>

/* Added to the heights that a search leaves. */
#define AB_FINISHED (1U << AB_NODE_BITS)

enum {
    AB_PRECEDENT_BITS = 10
};

struct ab_frame {
    uint32_t node;
    uint32_t unseen; /* flips; in a list, the number of edges up to the last unseen one */
    int32_t height;
    uint32_t oldest;
};

struct ab_tally {
    uint32_t components, largest, highest;
    bool cyclic; /* as in ab_dag */
};

/* A fibre already searched, known by the values of its upper regulators. */
struct ab_precedent {
    uint32_t key;
    const uint32_t *order;
};

/* One worker's scratch space, and what it has found. Start from {0}. */
struct ab_search {
    alignas(64) struct ab_frame *frames;
    size_t frame_capacity;
    uint32_t *seeds;
    size_t seed_capacity;
    uint32_t unpolled;
    struct ab_tally tally;
    struct ab_precedent precedents[1 << AB_PRECEDENT_BITS];
};

/*
 * Fills the slab's `order`, and its nodes' `words`: AB_FINISHED plus the height, the number of
 * components on a longest path. The slabs that it leads to must have been searched.
 */
typedef ab_status ab_search_fn(ab_context *ctx, struct ab_search *search,
                               const struct ab_slab *slab, uint32_t *words);
BASE_SIMD_DECLARE(ab_search_fn, ab_search_slab);

/*
 * The search itself. With `seeds`, the slab is one fibre, and they hold the greatest word that each
 * of its nodes reaches outside it.
 */
typedef ab_status ab_tarjan_fn(ab_context *ctx, struct ab_search *search,
                               const struct ab_slab *slab, const uint32_t *seeds, uint32_t *words);
BASE_SIMD_DECLARE(ab_tarjan_fn, ab_tarjan);

BASE_INLINE void
ab_count_component(struct ab_tally *tally, uint32_t size, uint32_t word)
{
    tally->components++;
    tally->highest = BASE_MAX(tally->highest, word);
    if (size > 1) {
        tally->largest = BASE_MAX(tally->largest, size);
        tally->cyclic |= word != AB_FINISHED + 1;
    }
}

#endif
