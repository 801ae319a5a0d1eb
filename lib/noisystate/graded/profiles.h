/*
 * Evidence shared between similar samples. Each sample has one of a few profiles, and a profile is
 * a distribution over the grades of each gene.
 */
#ifndef NS_GRADED_PROFILES_H
#define NS_GRADED_PROFILES_H

#include "graded/grades.h"
#include "infer/design.h"

enum {
    NS_MOST_PROFILE_VECTORS = 2
};

/*
 * Profiles shape themselves around the samples that they are fitted to, and would seem to predict
 * even noise in those. So they are fitted to at most half of the samples, and predict the others.
 */
struct ns_profiles {
    size_t vectors;    /* of NS_LANES profiles each */
    ns_lanes *shares;  /* gene by gene, a distribution for each profile */
    ns_lanes *members; /* as `places`: for each sample, the probability of each profile */

    uint32_t *places; /* of all samples: the fitted ones, as many more, and the rest */
    size_t fitted, assigned, first_predicted; /* only the first `assigned` have members */
};

/*
 * Runs 2n and 2n + 1 fit different samples, and the first two improve the grades on the way.
 * Clear the profiles after a failure too.
 */
ns_status ns_profiles_fit(ns_context *ctx, struct ns_grades *grades, const struct ns_design *design,
                          unsigned run, struct ns_profiles *profiles);

/* Finds how well the profiles predict each gene's values, as log-likelihoods. */
ns_status ns_profiles_assess(ns_context *ctx, struct ns_grades *grades,
                             const struct ns_design *design, struct ns_profiles *profiles,
                             double *likelihoods);

/* Gives all samples their members. */
ns_status ns_profiles_extend(ns_context *ctx, struct ns_grades *grades,
                             const struct ns_design *design, struct ns_profiles *profiles);
void ns_profiles_clear(struct ns_profiles *profiles);

/* Fills in a gene's part of `logs`: for each bin, its log-likelihood under each profile. */
typedef void ns_score_bins_fn(const struct ns_grades *grades, const struct ns_profiles *profiles,
                              size_t gene, ns_lanes *logs);
BASE_SIMD_DECLARE(ns_score_bins_fn, ns_score_bins);

/* Turns the members of the samples from `first` to `last` from prior weights into posterior ones.
 */
typedef void ns_assign_fn(const struct ns_bins *bins, const struct ns_profiles *profiles,
                          const ns_lanes *logs, size_t first, size_t last);
BASE_SIMD_DECLARE(ns_assign_fn, ns_assign);

/* Estimates a gene's shares in each profile. `weights`, or NULL, gets each bin's grades. */
typedef void ns_reshare_fn(const struct ns_grades *grades, const struct ns_profiles *profiles,
                           size_t gene, ns_lanes *weights);
BASE_SIMD_DECLARE(ns_reshare_fn, ns_reshare);

/*
 * Predicts a gene's grade in the samples from `first_predicted` on, each without its own value.
 * Adds the predictions to `priors`, or if that is NULL returns their log-likelihood, scaled to all
 * values.
 */
typedef double ns_add_priors_fn(const struct ns_grades *grades, const struct ns_profiles *profiles,
                                size_t gene, ns_lanes *priors);
BASE_SIMD_DECLARE(ns_add_priors_fn, ns_add_priors);

#endif
