/*
 * Inputs never flip, so the start gives the exact probability of each set of their values: a
 * stratum. A sample need only say how a stratum's probability divides among its attractors.
 *
 * Where strata have few trajectories each, their errors add up in a sum over many of them. Those
 * are then pooled: the sample divides their joint probability among all their attractors.
 */
#ifndef ANALYSIS_STRATA_H
#define ANALYSIS_STRATA_H

#include "network/draw.h"
#include "sampling/interval.h"
#include "sampling/tally.h"

struct ab_stratum {
    double probability;
    double trajectories, unfinished;
    double most_hits;    /* of any of its attractors */
    uint32_t attractors; /* in the tally */
};

/* What the tally has, beside the attractors that trajectories met. */
enum ab_listing_kind {
    AB_LISTED_ALL,
    AB_LISTED_MET,
    AB_LISTED_MET_ALONE /* the same, but each is known to be the only one of its stratum */
};

struct ab_strata {
    struct ab_state_set inputs;
    struct ab_stratum *strata;
    uint32_t *of; /* for each endpoint of the tally */

    /* Set by ab_strata_pool(). */
    enum ab_listing_kind listing;
    double pooled_below;    /* the probability of a stratum */
    struct ab_stratum pool; /* the sum of the pooled strata */
    double error;           /* the half-width for any sum of the attractors' probabilities */
};

/* Start from {0}. It replaces what the strata held; clear them even after a failure. */
ab_status ab_strata_find(ab_context *ctx, const struct ab_start_states *start,
                         const struct ab_tally *tally, struct ab_strata *strata);
void ab_strata_clear(struct ab_strata *strata);

/* Where the tally lists all attractors: tells it those that are alone in their strata, if it pays.
 */
ab_status ab_strata_share_decisions(ab_context *ctx, const struct ab_strata *strata,
                                    struct ab_tally *tally);

/* Pools as few strata as keep `error` within the tolerance, or else so that it is least. */
void ab_strata_pool(struct ab_strata *strata, const struct ab_tally *tally,
                    enum ab_listing_kind listing, double tolerance);

/* Whether an endpoint's inputs leave only one attractor, once the strata are pooled. */
bool ab_strata_decide(const struct ab_strata *strata, uint32_t endpoint);

/* The most that any attractor, or sum of them, may be off by, where the tally lists them all. */
double ab_strata_largest_error(const struct ab_strata *strata, const struct ab_tally *tally);

/* What the sample has of all the other strata together, with the most hits of any attractor. */
struct ab_evidence ab_strata_undecided(const struct ab_strata *strata);

/* An attractor's probability, once the strata are pooled. */
struct ab_estimate ab_strata_estimate(const struct ab_strata *strata, const struct ab_tally *tally,
                                      uint32_t endpoint);

/* The same for a row of a list that is sorted by probability. */
struct ab_estimate ab_strata_ranked_estimate(const struct ab_strata *strata,
                                             const struct ab_tally *tally, uint32_t endpoint);

#endif
