/*
 * The attractors' probabilities without a graph: the start's probability is pushed along the flips
 * until all but a tolerance of it lies in strong basins.
 *
 * Sweeps read memory in order, and pass over the batches of nodes that have emptied. So on a large
 * network this is several times faster than solving the chain, in half the memory or less, unless
 * some cycle is seldom left. Nothing is subtracted, and what has not arrived bounds the error.
 */
#ifndef MARKOV_PUSH_H
#define MARKOV_PUSH_H

#include "graph/fates.h"
#include "markov/tile.h"
#include "network/start.h"

#include <asyncbool/weights.h>

struct ab_push_job {
    const ab_network *network;
    const ab_weights *weights; /* or NULL */
    const ab_start *start;     /* resolved */
    const uint64_t *members;   /* a state of each attractor that the start can reach */
    uint32_t count;
    double tolerance;
    double budget; /* in nanoseconds; what is used is taken from it */
    double *probabilities;
    double error; /* receives a bound on that of any sum of them */
};

/* Whether the method takes the rates and the start. The free variables must fill a batch too. */
bool ab_push_suits(const ab_network *network, const ab_start *start);

/* Fails with AB_ERR_TOO_LARGE if the budget runs out. */
ab_status ab_push_to_attractors(ab_context *ctx, struct ab_push_job *job);

/* The rest is for the kernel. */

enum {
    AB_BATCH_TILES = AB_BATCH / AB_TILE
};

/* The place of a batch whose nodes all have one fate, so that only their sum is kept. */
#define AB_SETTLED UINT32_MAX

struct ab_pusher {
    struct ab_planes planes;
    /* For each node of the batch at work: its mean wait, and the time spent in it on this visit. */
    alignas(64) double waits[AB_BATCH];
    alignas(64) double times[AB_BATCH];
    alignas(64) double tile_rates[AB_TILE_BITS][AB_TILE]; /* across each bit, from each offset */

    struct ab_fates fates;
    bool unit;                     /* all rates are 1 */
    double rates[AB_NODE_BITS][2]; /* by bit, and the value that it leaves */
    uint32_t *places;              /* of each batch in `values` */
    double *values;                /* the probability that lies in each node */
    double *loads; /* of each batch: at least that in its undecided nodes; all, if it is settled */
    double moved;  /* the sum of what has been pushed, each time anew */
};

static inline double *
ab_batch_values(const struct ab_pusher *pusher, uint32_t batch)
{
    return pusher->values + (size_t)pusher->places[batch] * AB_BATCH;
}

/* Moves on what lies in those of a batch's tiles that hold at least so much. Returns how many. */
typedef uint32_t ab_push_batch_fn(struct ab_pusher *pusher, uint32_t batch, double least);
BASE_SIMD_DECLARE(ab_push_batch_fn, ab_push_batch);

#endif
