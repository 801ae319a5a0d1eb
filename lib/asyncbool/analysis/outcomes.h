/* The long-run probability of each phenotype: its share of time in each attractor, weighted. */
#ifndef ANALYSIS_OUTCOMES_H
#define ANALYSIS_OUTCOMES_H

#include "analysis/shares.h"
#include "analysis/strata.h"

/* From a chain, and each of its attractors' probabilities. */
ab_status ab_outcomes_of_chain(ab_context *ctx, const struct ab_request *request,
                               const ab_chain *chain, const double *probabilities);

/* From shares that are all known, where each stratum has one attractor. */
void ab_outcomes_of_strata(const struct ab_request *request, const struct ab_strata *strata,
                           const struct ab_shares *shares);

/*
 * The most that a sample would leave any phenotype off by. It solves and runs nothing, so it is
 * infinite where a share is neither in `known` nor settled by a pattern.
 */
ab_status ab_outcomes_error(ab_context *ctx, const struct ab_request *request,
                            const struct ab_tally *tally, const struct ab_shares *known,
                            double *error);

/* From a sample. `all_listed` says that the tally has every attractor. */
ab_status ab_outcomes_of_sample(ab_context *ctx, const struct ab_request *request,
                                const struct ab_tally *tally, struct ab_shares *shares,
                                bool all_listed, double budget);

#endif
