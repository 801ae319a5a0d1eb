/**
 * @file
 * Questions to a chain, beyond where it ends up.
 *
 * A *place* is a state index in the state chain, and a component in the component chain. Arrays
 * are the caller's. One that goes by place has ab_chain_size() entries, with NaN for an index that
 * is no state. A call that cannot show its bound fails with AB_ERR_NUMERIC.
 */
#ifndef ASYNCBOOL_DYNAMICS_H
#define ASYNCBOOL_DYNAMICS_H

#include <asyncbool/chain.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Find the probability of one attractor from every place.
 *
 * @param error_bound  Receives a bound, at most 1e-9, on the error of each.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_probabilities(ab_context *ctx, const ab_chain *chain,
                                                      size_t attractor, double *probabilities,
                                                      double *error_bound);

/**
 * Find the expected time until any attractor is entered, from every place.
 *
 * @param error_bound  Receives a bound, at most 1e-9, on the relative error of each.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_times(ab_context *ctx, const ab_chain *chain,
                                              ab_clock clock, double *times, double *error_bound);

/**
 * Find the expected time from a start until any attractor is entered. The error bound is as in
 * ab_chain_times().
 */
AB_API AB_MUST_CHECK ab_status ab_chain_mean_time(ab_context *ctx, const ab_chain *chain,
                                                  const ab_start *start, ab_clock clock,
                                                  double *time, double *error_bound);

/**
 * Find the expected time from every place, among the runs that end in one attractor. It is NaN
 * where none does.
 *
 * @param error_bounds  Receives a bound on the error of each. It grows as the attractor gets
 *                      rarer, and is infinite where the probability is below its own error.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_conditional_times(ab_context *ctx, const ab_chain *chain,
                                                          size_t attractor, ab_clock clock,
                                                          double *times, double *error_bounds);

/**
 * For each attractor, find the expected time from a start among the runs that end in it. The error
 * bounds are as in ab_chain_conditional_times().
 */
AB_API AB_MUST_CHECK ab_status ab_chain_arrival_times(ab_context *ctx, const ab_chain *chain,
                                                      const ab_start *start, ab_clock clock,
                                                      double *times, double *error_bounds);

/**
 * Find the probability of every place after some flips. A fixed point stays as it is.
 *
 * @param error_bound  Receives a bound, at most 1e-9, on the summed error.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_distribution(ab_context *ctx, const ab_chain *chain,
                                                     const ab_start *start, uint64_t steps,
                                                     double *probabilities, double *error_bound);

/**
 * Find how an attractor's probability P responds to every weight w.
 *
 * @param sensitivities  Receives w dP/dw, the change for each relative change of the weight, at
 *                       twice each variable plus the ab_flip. Those of a group of flips add up.
 * @param error_bounds   Receives a bound on the error of each.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_sensitivities(ab_context *ctx, const ab_chain *chain,
                                                      const ab_start *start, size_t attractor,
                                                      double *sensitivities, double *error_bounds);

/**
 * Find for what share of time each variable is on, and each phenotype holds, once the
 * state chain is in an attractor.
 *
 * @param phenotypes   Conditions such as "C3a & !IAP"; NULL if there are none.
 * @param activities   Receives a row for each attractor, with the variables and then the
 *                     phenotypes.
 * @param error_bound  Receives a bound, at most 1e-6, on the error of each.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_activities(ab_context *ctx, const ab_chain *chain,
                                                   const char *const *phenotypes,
                                                   size_t phenotype_count, double *activities,
                                                   double *error_bound);

/**
 * Make the matrix of one step's probabilities, with a row and a column for each place. A place
 * that cannot be left has a 1 on the diagonal, and an index that is no state has no entries.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_matrix(ab_context *ctx, const ab_chain *chain,
                                               ab_csr **out);

#ifdef __cplusplus
}
#endif

#endif
