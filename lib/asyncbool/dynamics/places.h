/*
 * What both chains have in common. A place is a node of the state chain, or a component of the
 * component chain; each block of the graph has a run of them, which no edge leaves.
 */
#ifndef DYNAMICS_PLACES_H
#define DYNAMICS_PLACES_H

#include "markov/lumping.h"
#include "markov/pass.h"

/* The chain on one block. Values are for its places, counted from the first. */
struct ab_subchain {
    const ab_chain *chain;
    struct ab_block block;
    struct ab_range places, attractors;
    struct ab_solver *solvers;
};

static inline uint32_t
ab_place_count(const ab_chain *chain)
{
    return (uint32_t)ab_chain_size(chain);
}

static inline uint32_t
ab_place_of(const ab_chain *chain, uint32_t node)
{
    return chain->lumping != NULL ? chain->lumping->numbering.component[node] : node;
}

/* The number by which a caller knows a place. */
static inline uint32_t
ab_place_index(const ab_chain *chain, uint32_t place)
{
    return chain->lumping != NULL ? place : ab_graph_index(chain->dag->graph, place);
}

/* Whether a place is left in no time. */
bool ab_place_is_instant(const ab_chain *chain, uint32_t place);

/* How fast a clock runs in a place, per unit of the time in which the rates are given. */
static inline double
ab_place_pace(const ab_chain *chain, uint32_t place, ab_clock clock)
{
    double step = clock == AB_CLOCK_TIME ? ab_chain_tick(chain) : 1;

    if (step == 0)
        return chain->instant == NULL || !ab_place_is_instant(chain, place);
    if (chain->lumping != NULL)
        return step * (chain->lumping->outflow[place] + chain->lumping->staying[place]);
    return step * ab_chain_outflow(chain, place);
}

/* Bounds the relative error that a solve adds outside iteration. */
static inline double
ab_places_rounding(const ab_chain *chain)
{
    return chain->lumping != NULL ? chain->lumping->rounding : chain->rounding;
}

/* Writes every place's probability into zeroed values. The start may be NULL. */
ab_status ab_places_spread(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                           double *values);

/* Writes the values in the caller's order, with NaN for an index that is no state. */
ab_status ab_places_publish(ab_context *ctx, const ab_chain *chain, const double *values,
                            double *out);

/* The greatest of some values, or 0. */
double ab_greatest(const double *values, size_t count);

typedef ab_status ab_subchain_task(ab_context *ctx, void *job, const struct ab_subchain *subchain);

/* Runs the task on every block, side by side. */
ab_status ab_each_subchain(ab_context *ctx, const ab_chain *chain, ab_subchain_task *task,
                           void *job);

/* Runs it on the block of one attractor, which a caller named. */
ab_status ab_attractor_subchain(ab_context *ctx, const ab_chain *chain, size_t attractor,
                                ab_subchain_task *task, void *job);

/* Sets the places of one of the subchain's attractors to a value, or sums them. */
void ab_subchain_mark(const struct ab_subchain *subchain, size_t attractor, double value,
                      double *values);
double ab_subchain_sum(const struct ab_subchain *subchain, size_t attractor, const double *values);

/* Whether any value is not 0. */
bool ab_subchain_has_mass(const struct ab_subchain *subchain, const double *values);

/* Sets the places of all its attractors to 0. */
void ab_subchain_clear_attractors(const struct ab_subchain *subchain, double *values);

/*
 * The solves of markov/pass.h, with `error` apart from ab_places_rounding().
 *
 * Backward, no value errs by more than `error` times the expected steps from its place. Forward,
 * the solution is exact for a right-hand side that is off by `error` in all.
 */
ab_status ab_subchain_solve(ab_context *ctx, const struct ab_subchain *subchain,
                            enum ab_direction direction, double tolerance, double *values,
                            double *error);

/*
 * Bounds the expected steps from any place, which turns the errors above into those of results.
 * Gives 1 where no solve has such an error.
 */
ab_status ab_subchain_longest(ab_context *ctx, const struct ab_subchain *subchain, double *longest);

/* Writes each place's probability of an attractor, within `tolerance` apart from rounding. */
ab_status ab_subchain_reach(ab_context *ctx, const struct ab_subchain *subchain, size_t attractor,
                            double tolerance, double longest, double *values, double *error);

#endif
