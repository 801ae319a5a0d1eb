/*
 * How the long-run probability of a phenotype depends on the weights. A row of slopes has w d/dw
 * for each flip's weight w, at twice the variable plus the value that it leaves.
 */
#ifndef DYNAMICS_SLOPES_H
#define DYNAMICS_SLOPES_H

#include "markov/chain.h"

/* Of the first phenotype's share of time in each attractor. */
struct ab_share_slopes {
    double *rows; /* 0 beforehand */
    double error; /* of any one */
};

/* ab_chain_activities(), with those too unless `slopes` is NULL. */
ab_status ab_chain_shares(ab_context *ctx, const ab_chain *chain, const char *const *phenotypes,
                          size_t phenotype_count, double *activities, double *error_bound,
                          struct ab_share_slopes *slopes);

/*
 * Writes, for each node of a cyclic attractor, a number in proportion to its share of the time
 * there. The bound is on the share of any set of nodes.
 */
ab_status ab_chain_occupancy(ab_context *ctx, const ab_chain *chain, double *times,
                             double *error_bound);

/*
 * ab_chain_sensitivities() for the mean of an outcome, which has a value from 0 to 1 in each
 * attractor, within `outcome_error`.
 */
ab_status ab_chain_outcome_slopes(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                                  const double *outcomes, double outcome_error, double *slopes,
                                  double *error_bounds);

#endif
