/*
 * A value's grade is predicted, without that value, from several sources. Each gives a term of the
 * log-probabilities, and the terms are weighted so as to predict the values best.
 */
#ifndef NS_GRADED_BLEND_H
#define NS_GRADED_BLEND_H

#include "graded/profiles.h"

enum ns_term {
    NS_TERM_PROFILES,
    NS_TERM_GENE,   /* the gene's overall shares, which the other sources would each count again */
    NS_TERM_HEIGHT, /* a leaning to the upper grades */
    NS_TERM_ENDS,   /* and to the outer ones */
    NS_TERM_GROUP,  /* the other samples of the group */
    NS_TERM_RULES,  /* belief propagation over the wiring */
    NS_TERM_SERIES, /* the gene's own earlier and later values */
    NS_TERM_FORECAST, /* from the course of other genes; see forecast.h */
    NS_TERMS
};

enum {
    NS_MOST_ENSEMBLE = 16
};

struct ns_blend {
    struct ns_grades *grades;
    const struct ns_design *design;
    const struct ns_fit *rules; /* or NULL */
    struct ns_profiles ensemble[NS_MOST_ENSEMBLE];
    size_t ensemble_size;
    size_t term_count; /* the first so many are in use */
    double weights[NS_TERMS];
    double *persistence; /* for each sample: the probability that a grade lasts to the next */
    float *forecasts;    /* with NS_TERM_FORECAST */
};

/* One gene's terms: `term_count` for each sample. */
struct ns_terms {
    ns_lanes *terms;
    ns_lanes *priors, *expected; /* scratch, for each sample */
    ns_lanes *group_counts;
};

typedef void ns_find_terms_fn(const struct ns_blend *blend, size_t gene,
                              const struct ns_terms *out);
BASE_SIMD_DECLARE(ns_find_terms_fn, ns_find_terms);

/* The log-likelihood of some values, its gradient by the weights, and the squares of that. */
struct ns_blend_slopes {
    ns_lanes gradient, products[NS_TERMS];
    double likelihood;
};

/* Each value is given as its terms, and then the likelihoods of its grades. */
typedef void ns_find_slopes_fn(const struct ns_blend *blend, const ns_lanes *values, size_t count,
                               struct ns_blend_slopes *slopes);
BASE_SIMD_DECLARE(ns_find_slopes_fn, ns_find_slopes);

/*
 * Returns the log-likelihood of a gene's values. Adds their grades to `weights`, by bin, and stores
 * their probabilities of being on, which `calls` gives by bin and grade, in `on`.
 */
typedef double ns_combine_fn(const struct ns_blend *blend, size_t gene, const ns_lanes *terms,
                             const ns_lanes *calls, ns_lanes *weights, double *on);
BASE_SIMD_DECLARE(ns_combine_fn, ns_combine);

/* Fits an ensemble of profiles, and the weights. Clear the blend after a failure too. */
ns_status ns_blend_fit(ns_context *ctx, struct ns_grades *grades, const struct ns_design *design,
                       const struct ns_fit *rules, struct ns_blend *blend);
void ns_blend_clear(struct ns_blend *blend);

/* Finds each gene's log-likelihood and sums. `on`, or NULL, is laid out as the data's values. */
ns_status ns_blend_predict(ns_context *ctx, const struct ns_blend *blend, double *likelihoods,
                           double *on);

#endif
