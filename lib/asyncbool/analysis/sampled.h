/* An analysis without a graph, for the questions that go on from its attractors and its sample. */
#ifndef ANALYSIS_SAMPLED_H
#define ANALYSIS_SAMPLED_H

#include "analysis/outcomes.h"
#include "sampling/tail.h"

/* Start from the request and the wishes, and clear it even after a failure. */
struct ab_sampled_analysis {
    struct ab_request *request;
    bool phenotypes_only;
    bool rows_only;     /* no groups or basins are wanted */
    bool without_steps; /* nor the expected flips */
    bool keeps_paths;   /* the tally is to have them */
    bool keeps_runs;    /* the shares are to have what runs show of each attractor */
    bool frugal;     /* the sample stops on its true half-width, and one for flips alone is brief */
    bool exact_only; /* a search that falls short is a failure, and the tolerance has no say */
    bool may_reduce; /* a decomposition may give the probabilities */
    bool lists_all;  /* as many attractors as fit in memory */
    double search_limit; /* in nanoseconds; 0 for none but the usual budget */

    double cost;         /* the nanoseconds that the answer has taken */
    double solved_error; /* of any sum of the probabilities, if a decomposition gave them */
    struct ab_sample_terms terms;
    ab_attractors *attractors;
    struct ab_start_states start;
    struct ab_simulator simulator;
    struct ab_tally tally;
    struct ab_strata strata;
    struct ab_shares shares;
    struct ab_duration longest; /* of any trajectory, or infinity if unknown */
    bool all_listed;            /* the tally has every attractor */
    bool determined;            /* and all probabilities are known, as a rule from the inputs */
    bool stopped_early;         /* the strata, or the phenotypes, met the tolerance */
    bool only_steps;            /* the sample is for the flips alone, and has no strata */
};

/* Fills the request's findings, which ab_findings_begin() has made. */
ab_status ab_sampled_analysis_run(ab_context *ctx, struct ab_sampled_analysis *s);
void ab_sampled_analysis_clear(struct ab_sampled_analysis *s);

/* The three steps of a run. */
ab_status ab_sampled_analysis_search(ab_context *ctx, struct ab_sampled_analysis *s);
ab_status ab_sampled_analysis_list(ab_context *ctx, struct ab_sampled_analysis *s);
ab_status ab_sampled_analysis_sample(ab_context *ctx, struct ab_sampled_analysis *s);

typedef struct ab_estimate (*ab_attractor_estimator)(void *job, const uint64_t *cube);

/*
 * In place of the last, where the findings have their method and the probabilities are known: adds
 * the expected flips, the rows and their basins.
 */
ab_status ab_sampled_analysis_complete(ab_context *ctx, struct ab_sampled_analysis *s,
                                       ab_attractor_estimator estimate, void *job);

/* Whether an endpoint of the tally is an attractor that gets a row. */
static inline bool
ab_sampled_analysis_lists(const struct ab_sampled_analysis *s, uint32_t endpoint)
{
    const struct ab_endpoint *found = &s->tally.endpoints[endpoint];

    return !ab_endpoint_is_trap(found) && (found->hits > 0 || s->all_listed);
}

#endif
