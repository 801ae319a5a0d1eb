/**
 * @file
 * The fundamental matrix (I - Q)^-1 of a component chain, factorised once by UMFPACK.
 *
 * It has a row and a column for each component. Entry (c, d) is the expected number of steps
 * spent in d, from c. An attractor counts once, on arrival, so its column holds its probability
 * from each component. Arrays are the caller's, with an entry for each component. Each
 * `error_bound` receives a bound, at most 1e-9, on the relative error of every entry.
 */
#ifndef ASYNCBOOL_FUNDAMENTAL_H
#define ASYNCBOOL_FUNDAMENTAL_H

#include <asyncbool/chain.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_fundamental ab_fundamental;

/**
 * Factorise a component chain.
 *
 * @param chain  From ab_chain_lump(), with at most 20 million edges.
 */
AB_API AB_MUST_CHECK ab_status ab_fundamental_new(ab_context *ctx, const ab_chain *chain,
                                                  ab_fundamental **out);

/** Release a fundamental matrix. */
AB_API void ab_fundamental_free(ab_fundamental *fundamental);

/** Write a row: the expected steps spent in each component, starting from the given one. */
AB_API AB_MUST_CHECK ab_status ab_fundamental_row(ab_context *ctx,
                                                  const ab_fundamental *fundamental,
                                                  uint32_t component, double *values,
                                                  double *error_bound);

/**
 * Write a column: the expected steps spent in the given component, starting from each one. For an
 * attractor, that is the probability of reaching it.
 */
AB_API AB_MUST_CHECK ab_status ab_fundamental_column(ab_context *ctx,
                                                     const ab_fundamental *fundamental,
                                                     uint32_t component, double *values,
                                                     double *error_bound);

/**
 * The mean and the variance of the steps before an attractor is entered, from every component.
 * The error of a variance is relative to the mean square: itself plus the mean squared.
 */
AB_API AB_MUST_CHECK ab_status ab_fundamental_steps(ab_context *ctx,
                                                    const ab_fundamental *fundamental,
                                                    double *means, double *variances,
                                                    double *error_bound);

/** Write the whole matrix, row by row: n * n entries for n components. */
AB_API AB_MUST_CHECK ab_status ab_fundamental_dense(ab_context *ctx,
                                                    const ab_fundamental *fundamental,
                                                    double *values, double *error_bound);

#ifdef __cplusplus
}
#endif

#endif
