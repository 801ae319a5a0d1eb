/* Calls states from graded expression: the choice of a measurement model, and its result. */
#ifndef NS_GRADED_GRADED_H
#define NS_GRADED_GRADED_H

#include "graded/blend.h"
#include "output/result.h"

struct ns_graded {
    /* The best model so far, and how well it predicts each gene's values from all the others. */
    struct ns_grades grades;
    double *likelihoods;
    double merit; /* their sum, less a penalty for parameters */

    const struct ns_design *design;
    struct ns_bins bins;
    bool tried[2][2]; /* by whether a model is shared, and graded */
};

/* Clear it after a failure too. */
ns_status ns_graded_init(ns_context *ctx, const struct ns_problem *problem,
                         const struct ns_survey *survey, const struct ns_design *design,
                         struct ns_graded *graded);
void ns_graded_clear(struct ns_graded *graded);

/* Fits a model with one set of profiles, and keeps it if it is the best so far. */
ns_status ns_graded_try(ns_context *ctx, struct ns_graded *graded, struct ns_grades_model model);

/* The same for every model that `levels` allows. */
ns_status ns_graded_try_all(ns_context *ctx, struct ns_graded *graded, ns_levels levels);

/* Predicts with the best model and all sources, of which `rules` may be NULL. Updates the merit. */
ns_status ns_graded_predict(ns_context *ctx, struct ns_graded *graded, const struct ns_fit *rules,
                            double *probabilities);

/* Completes a result that has those probabilities: the model, the calls and the levels. */
void ns_graded_report(const struct ns_graded *graded, ns_result *result);

/* Whether one hump explains a gene's values about as well as a model with this likelihood. */
bool ns_is_one_hump(const struct ns_bins *bins, size_t gene, double likelihood);

#endif
