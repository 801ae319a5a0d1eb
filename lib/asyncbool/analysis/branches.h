/* How likely a trajectory from the start is to enter each node of a succession diagram. */
#ifndef ANALYSIS_BRANCHES_H
#define ANALYSIS_BRANCHES_H

#include "plan/plan.h"
#include "sampling/interval.h"
#include "symbolic/succession.h"

/* Start from {0}, and clear it even after a failure. */
struct ab_node_shares {
    const char *method;
    double *entered;   /* for each node: its probability or, in a sample, its trajectories */
    double *undecided; /* in a sample: those of them that were stopped outside the leaves */
    uint64_t trajectories;
    double error_bound;
    struct ab_sample_terms terms;
    ab_status status; /* AB_OK, or the limit that cut the sample short */
};

/* Exactly where the planner finds that affordable. The diagram must be whole. */
ab_status ab_node_shares_find(ab_context *ctx, const struct ab_request *request,
                              const struct ab_succession *diagram, struct ab_node_shares *shares);
void ab_node_shares_clear(struct ab_node_shares *shares);

/* Of the trajectories that enter one node, the share that enter another inside it. */
struct ab_estimate ab_node_share(const struct ab_node_shares *shares, uint32_t outer,
                                 uint32_t inner);

#endif
