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

/* How a fit's states run through the samples. */
struct ns_course {
    bool has_trend;   /* what it leaves unexplained is shared within groups, or lasts */
    double switching; /* the mean change in the probability of a state, from step to step */
    double noise;     /* the genes' mean, over the gap between their levels */
};

ns_status ns_design_find_course(ns_context *ctx, const struct ns_design *design,
                                const struct ns_fit *fit, struct ns_course *course);

#endif
