/*
 * Counting attractors with the search for trap spaces in front. That branches on the variables that
 * cannot oscillate, and leaves residuals: small networks in which any may. Each distinct residual
 * is searched once, however many values of the inputs lead to it.
 */
#ifndef SYMBOLIC_RESIDUALS_H
#define SYMBOLIC_RESIDUALS_H

#include "symbolic/attractors.h"

/* Start from zeros, a network and a resolved start or NULL. */
struct ab_residual_search {
    const ab_network *network;
    const ab_start *start;
    double spent; /* in steps of the diagrams */
    bool is_census, futile, finished;

    struct ab_traps *subspaces; /* once they are all found */
    double spent_on_subspaces, spent_on_solved;
    double overrun;           /* the steps that did not suffice for the next residual, or 0 */
    bool *needed;             /* for each of their sums */
    struct ab_number *totals; /* AB_TOTAL_COUNT for each sum */
    uint32_t *order;          /* the residuals to solve */
    size_t count, solved;

    ab_literal *images; /* for each node of the residuals' keeps */
    size_t *stamps, stamp;
    ab_set *stack;
    uint32_t *index_of; /* for each position */
};

/* Takes its turn beside a search that has used so many steps. A lack of memory makes it futile. */
ab_status ab_residuals_take_turn(ab_context *ctx, struct ab_residual_search *r, double rival_steps);

/* Once it has finished: gives `attractors` the totals and the subspaces. */
ab_status ab_residuals_finish(ab_context *ctx, struct ab_residual_search *r,
                              ab_attractors *attractors);
void ab_residuals_clear(struct ab_residual_search *r);

/*
 * The totals of symbolic/census.h, residual by residual, into counts that are {0}. The start is
 * resolved, or NULL. It fails with AB_ERR_TOO_LARGE if the steps run out.
 */
ab_status ab_residuals_take_census(ab_context *ctx, const ab_network *network,
                                   const ab_start *start, double steps,
                                   struct ab_count totals[AB_TOTAL_COUNT]);

#endif
