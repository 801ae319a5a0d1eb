/* The state of an analysis from a decomposition, and the sums that it takes. */
#ifndef ANALYSIS_REDUCED_STEPS_H
#define ANALYSIS_REDUCED_STEPS_H

#include "analysis/sampled.h"
#include "decompose/decomposition.h"

struct ab_reduced_analysis {
    struct ab_sampled_analysis sampled;
    struct ab_request *request;
    struct ab_reduction_terms terms;
    struct ab_decomposition decomposition;
    double planning;   /* the nanoseconds that it was allowed */
    bool by_ancestors; /* the attractors here do not give the phenotypes' shares */

    /* For each endpoint of the tally, if that lists all the attractors. */
    struct ab_attractor_sum *probabilities;
    struct ab_attractor_sum *group_sums;
    size_t group_capacity;
};

static inline bool
ab_reduced_is_solved(const struct ab_reduced_analysis *r)
{
    return r->decomposition.trajectories == 0;
}

/* Before any leaf is solved: whether each attractor's share of each phenotype is known. */
ab_status ab_reduced_find_listed_shares(ab_context *ctx, struct ab_reduced_analysis *r,
                                        bool *known);
ab_status ab_reduced_find_unlisted_shares(ab_context *ctx, struct ab_reduced_analysis *r,
                                          bool *known);

/* Once the leaves are solved. Where all attractors are listed, weigh them before the other sums. */
ab_status ab_reduced_weigh_attractors(ab_context *ctx, struct ab_reduced_analysis *r);
ab_status ab_reduced_find_phenotypes(ab_context *ctx, struct ab_reduced_analysis *r);
ab_status ab_reduced_sum_groups(ab_context *ctx, struct ab_reduced_analysis *r,
                                enum ab_budget budget);

/* Groups that were not asked for are left out, with a warning, where they would cost much. */
ab_status ab_reduced_group_unasked(ab_context *ctx, struct ab_reduced_analysis *r);

#endif
