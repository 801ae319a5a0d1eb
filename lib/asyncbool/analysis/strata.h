/*
 * Inputs never flip, so the start gives the exact probability of each set of their values: a
 * stratum. A sample need only say how a stratum's probability divides among its attractors.
 */
#ifndef ANALYSIS_STRATA_H
#define ANALYSIS_STRATA_H

#include "network/draw.h"
#include "sampling/census.h"
#include "sampling/interval.h"

struct ab_stratum {
    double probability;
    double trajectories, unfinished;
    uint32_t attractors; /* in the census */
};

struct ab_strata {
    struct ab_state_set inputs;
    struct ab_stratum *strata;
    uint32_t *of; /* for each ending of the census */
};

/* Start from {0}. It replaces what the strata held; clear them even after a failure. */
ab_status ab_strata_find(ab_context *ctx, const ab_network *network, const struct ab_dice *dice,
                         const struct ab_census *census, struct ab_strata *strata);
void ab_strata_clear(struct ab_strata *strata);

/* An attractor's probability. `whole` says that the census has every attractor. */
struct ab_estimate ab_strata_estimate(const struct ab_strata *strata,
                                      const struct ab_census *census, uint32_t ending, bool whole);

#endif
