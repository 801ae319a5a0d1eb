/*
 * The strong basins of all attractors at once, on bitmaps of all the states.
 *
 * Each binary digit of an attractor's number has two bitmaps: the nodes that reach an attractor
 * whose digit is 0, and those that reach one whose digit is 1. A node that is in both of a pair
 * reaches several attractors. It is undecided, and is then put in every bitmap.
 */
#ifndef GRAPH_FATES_H
#define GRAPH_FATES_H

#include "base/memory.h"
#include "graph/planes.h"

/* Start from {0}, and clear it even after a failure. */
struct ab_fates {
    unsigned digits;
    struct ab_plane *bitmaps; /* for each batch and digit, the pair */
    uint32_t *listens;        /* for each batch: the bits across which it may still gain a fate */
    bool *pending;            /* and whether it is still to be visited */
};

/*
 * `members` has a node of each of at least two attractors. It takes the nanoseconds that it uses
 * from `budget`, and fails with AB_ERR_TOO_LARGE if they run out.
 */
typedef ab_status ab_fates_fn(ab_context *ctx, struct ab_planes *planes, const uint32_t *members,
                              uint32_t count, double *budget, struct ab_fates *fates);
BASE_SIMD_DECLARE(ab_fates_fn, ab_find_fates);

static inline void
ab_fates_clear(struct ab_fates *fates)
{
    base_free(fates->bitmaps);
    base_free(fates->listens);
    base_free(fates->pending);
}

static inline struct ab_plane *
ab_batch_fates(const struct ab_fates *fates, uint32_t batch)
{
    return fates->bitmaps + (size_t)batch * 2 * fates->digits;
}

/* Of 64 consecutive nodes. */
static inline uint64_t
ab_undecided(const struct ab_plane *fates, size_t word)
{
    return ab_plane_word(&fates[0], word) & ab_plane_word(&fates[1], word);
}

/* Takes out of `nodes`, which are decided, all that share the fate of the first. Returns that. */
static inline uint32_t
ab_take_fate(const struct ab_plane *fates, unsigned digits, size_t word, uint64_t *nodes)
{
    uint64_t first = *nodes & -*nodes, alike = *nodes;
    uint32_t fate = 0;

    for (unsigned digit = 0; digit < digits; digit++) {
        uint64_t ones = ab_plane_word(&fates[2 * digit + 1], word);
        fate |= (uint32_t)((ones & first) != 0) << digit;
        alike &= ones & first ? ones : ~ones;
    }
    *nodes ^= alike;
    return fate;
}

#endif
