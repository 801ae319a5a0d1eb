/* What the samples' labels and order say of them. Arrays are by place in the data's order. */
#ifndef NS_INFER_DESIGN_H
#define NS_INFER_DESIGN_H

#include "infer/fit.h"

struct ns_design {
    ns_relation relation;

    /* Samples that should be alike: replicates of one time, or neighbours on one branch. */
    uint32_t *groups;
    size_t group_count;

    double *intervals; /* to the next sample, in units of their geometric mean; NULL if even */
};

/* Clear the design after a failure too. */
ns_status ns_design_init(ns_context *ctx, const struct ns_problem *problem,
                         struct ns_design *design);
void ns_design_clear(struct ns_design *design);

/* Whether what a fit leaves unexplained is shared within groups, or lasts from step to step. */
ns_status ns_design_find_trend(ns_context *ctx, const struct ns_design *design,
                               const struct ns_fit *fit, bool *has_trend);

#endif
