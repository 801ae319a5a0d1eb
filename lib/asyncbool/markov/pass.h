/*
 * The block solver: one pass over a block's components in topological order or against it.
 *
 * With r(x,y) the rates and d(x) their sum out of x, a pass turns the values b of the states
 * outside attractors into the solution v of
 *
 *     forward     d(x) v(x) = b(x) + sum over p of r(p,x) v(p)
 *     backward    d(x) v(x) = b(x) + per_step d(x) + sum over s of r(x,s) v(s)
 *
 * Forward from a start, v is the time spent in each state and d v the number of visits; a state
 * of an attractor is left holding the probability of entering there. Backward, the states of
 * attractors keep their values. Neither b nor per_step may be negative, and v is not.
 */
#ifndef MARKOV_PASS_H
#define MARKOV_PASS_H

#include "base/simd.h"
#include "graph/sweep.h"
#include "markov/chain.h"
#include "markov/sum.h"

#include <stdalign.h>

/* Scratch space that grows to the largest component. */
struct ab_scratch {
    void *data;
    uint64_t bytes;
};

enum ab_scratch_use {
    /* The arrays of these names in a component, and in its tiling. */
    AB_SCRATCH_RATES,
    AB_SCRATCH_TARGETS,
    AB_SCRATCH_KNOWN,
    AB_SCRATCH_OUTFLOW,
    AB_SCRATCH_SOLUTION,
    AB_SCRATCH_NODES,
    AB_SCRATCH_TILING,
    AB_SCRATCH_PATCH_AT,
    AB_SCRATCH_FAR_BITS,

    /*
     * Each of these is one block, which the stages of a solve lay out in turn. The peak of memory
     * is then that of the largest stage, and not their sum.
     */
    AB_SCRATCH_MATRIX, /* the slices, or the tiles' links */
    AB_SCRATCH_WORK,   /* a dense matrix, slices to transpose, or the iteration's vectors */

    AB_SCRATCH_COUNT
};

/* One worker's state. */
struct ab_solver {
    alignas(64) struct ab_scratch scratch[AB_SCRATCH_COUNT];
    struct ab_scratch visits; /* an ab_sum for each slab of the block, to add in a fixed order */
    uint64_t rows;            /* that a component's arrays have room for */
    double residual;
    uint32_t unpolled;
};

/* One solver for each of the context's threads, to share among one call's passes on one chain. */
struct ab_solver *ab_solvers_new(ab_context *ctx);
void ab_solvers_free(ab_context *ctx, struct ab_solver *solvers);

/* At least `bytes`, of any content; NULL without memory. */
void *ab_scratch_take(ab_context *ctx, struct ab_scratch *scratch, uint64_t bytes);

struct ab_pass {
    const ab_chain *chain;
    struct ab_solver *solvers;
    enum ab_direction direction;
    double *values; /* for the block's nodes, from a multiple of 64 bytes if there are 16 or more */
    double per_step;

    /*
     * Forward, the residuals of the equations sum to at most this times the visits, which bounds
     * the summed error of the probabilities. Backward, each is at most this times d(x), so that
     * the error of v(x) is at most this times the expected steps from x. Both come on top of the
     * chain's `rounding`.
     */
    double tolerance;

    /*
     * Forward, if positive: no state's b is less. Each residual is then kept within `tolerance`
     * times this, which bounds the relative error of every value and of the visits.
     */
    double least;

    /* Results. */
    double residual; /* what `tolerance` could have been */
    double visits;   /* forward: the expected number of flips */
};

/* Whether the tolerance is for the sum of the residuals, or for each. */
static inline bool
ab_sums_residuals(const struct ab_pass *pass)
{
    return pass->direction == AB_FORWARD && pass->least == 0;
}

/* What the tolerance is relative to, in a component with this much flow. */
static inline double
ab_residual_scale(const struct ab_pass *pass, double flow)
{
    return pass->direction == AB_BACKWARD ? 1 : pass->least > 0 ? pass->least : flow;
}

/* Fails with AB_ERR_NUMERIC if the tolerance is out of reach. */
ab_status ab_solve_block(ab_context *ctx, struct ab_pass *pass, const struct ab_block *block);

/* Bounds the expected steps from any of the block's states, by a rough pass over `pass->values`. */
ab_status ab_bound_longest(ab_context *ctx, struct ab_pass *pass, const struct ab_block *block,
                           double *longest);

typedef ab_status ab_substitute_fn(ab_context *ctx, const struct ab_pass *pass,
                                   const struct ab_slab *slab, struct ab_solver *solver,
                                   struct ab_sum *visits);
BASE_SIMD_DECLARE(ab_substitute_fn, ab_substitute_slab);

/* The rate of an edge from ab_inner_edges(). */
BASE_INLINE double
ab_inner_rate(const ab_chain *chain, const struct ab_block *block, const struct ab_edge *edge)
{
    return ab_edge_rate(chain, block->base, edge);
}

#endif
