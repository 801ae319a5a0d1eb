/* The long-run probability of each phenotype: its share of time in each attractor, weighted. */
#ifndef ANALYSIS_OUTCOMES_H
#define ANALYSIS_OUTCOMES_H

#include "analysis/analysis.h"
#include "analysis/strata.h"

/* From a chain, and each of its attractors' probabilities. */
ab_status ab_outcomes_of_chain(ab_context *ctx, const struct ab_request *request,
                               const ab_chain *chain, const double *probabilities);

/* The phenotypes' shares in a census. Start from {0}, and clear it even after a failure. */
struct ab_shares {
    double *values; /* a row for each ending, with NaN where a share is not known */
    uint64_t unknown;
    double error;
    bool *upstream;      /* a row for each phenotype: the variables that can affect it */
    ab_network *network; /* with those fixed that affect none */
    bool unmixed;        /* runs stood in for some share, and were not shown to have mixed */
};

/*
 * Finds those that an ending's pattern settles, and solves small attractors: all of them or, if
 * the census has a sample, those that it met. Replaces what the shares held.
 */
ab_status ab_shares_find(ab_context *ctx, const struct ab_request *request,
                         const struct ab_census *census, struct ab_shares *shares);
void ab_shares_clear(struct ab_shares *shares);

/* From complete shares, where each stratum has one attractor. */
void ab_outcomes_of_strata(const struct ab_request *request, const struct ab_strata *strata,
                           const struct ab_shares *shares);

/* From a sample. `whole` says that the census has every attractor. */
ab_status ab_outcomes_of_sample(ab_context *ctx, const struct ab_request *request,
                                const struct ab_census *census, struct ab_shares *shares,
                                bool whole, double budget);

#endif
