/* A measurement model fitted to a problem, with or without rules. */
#ifndef NS_INFER_FIT_H
#define NS_INFER_FIT_H

#include "infer/evidence.h"
#include "infer/options.h"

/* Fewer samples than this cannot tell one kind of model from another. */
#define NS_FEW_SAMPLES 32

struct ns_model {
    ns_levels levels;
    bool heavy;
    bool single; /* each gene has one level: the model to which switching is compared */
};

/* The shares of the three ways in which a gene takes its next state. */
struct ns_ways {
    double rule, hold, coin;
};

struct ns_fit {
    const struct ns_problem *problem;
    struct ns_model model;
    bool is_textbook;        /* the options ask for the plain algorithm, one sample at a time */
    struct ns_level *levels; /* of each gene, in the units of the data */
    struct ns_sums *sums;    /* of each gene, from the last tally */
    double likelihood;       /* of each value given all the others, summed */
    unsigned steps;
    bool converged;

    /* What is known of a cell without its value: the first with rules, the second without. */
    ns_lanes *priors;
    double *biases; /* of each gene */

    ns_lanes *tables; /* log-odds; see ns_table_vectors() */
    struct ns_ways *ways;
};

/* Tables follow one another, each in whole vectors. */
static inline size_t
ns_table_vectors(size_t regulators)
{
    return (((size_t)1 << regulators) + NS_LANES - 1) / NS_LANES;
}

/* The one state of a gene that always has this value. Levels of its own give it none, so 0. */
static inline bool
ns_flat_is_on(const struct ns_level *level, double value)
{
    return value != 0 && level->high > level->low && value > (level->low + level->high) / 2;
}

/* The log-odds of a cell without its value. */
static inline double
ns_fit_prior(const struct ns_fit *fit, size_t gene, size_t cell)
{
    return fit->priors != NULL
               ? ((const double *)(fit->priors + gene * fit->problem->grid.stride))[cell]
               : fit->biases[gene];
}

/* Starts from neutral levels. Clear the fit after a failure too. */
ns_status ns_fit_init(ns_context *ctx, const struct ns_problem *problem, const ns_options *options,
                      struct ns_model model, struct ns_fit *fit);
void ns_fit_clear(struct ns_fit *fit);

/* A gene's level in the units of its scores. The gene must vary. */
struct ns_level ns_fit_level(const struct ns_fit *fit, size_t gene);

/* Estimates the levels from the sums. */
void ns_fit_update_levels(struct ns_fit *fit);

/* Improves the levels for the fit's priors, and then finds the sums and the likelihood. */
ns_status ns_fit_refine(ns_context *ctx, struct ns_fit *fit, unsigned rounds);

/* The two ways of fitting: each value on its own, or with the rules that belief propagation learns.
 */
ns_status ns_fit_mixture(ns_context *ctx, const ns_options *options, struct ns_fit *fit);
ns_status ns_fit_rules(ns_context *ctx, const ns_options *options, struct ns_fit *fit);

struct ns_survey;

/* Puts the problem on a logarithmic scale if that suits its values much better. `survey` may be
 * NULL. */
ns_status ns_choose_scale(ns_context *ctx, struct ns_problem *problem,
                          const struct ns_survey *survey, const ns_options *options);

/* Fits the model that the options or the data choose. Clear the fit after a failure too. */
ns_status ns_fit_best(ns_context *ctx, const struct ns_problem *problem, const ns_options *options,
                      struct ns_fit *fit);

/* The log-likelihood of a gene's values, each given all the others, on the problem's scale. */
double ns_fit_likelihood(const struct ns_fit *fit, size_t gene);

/* Their sum, less a penalty for parameters. */
double ns_fit_merit(const struct ns_fit *fit);

/* Whether any gene is neither nearly always on nor nearly always off. */
bool ns_fit_has_switches(const struct ns_fit *fit);

/*
 * Marks the genes whose fit shows no switch as NS_CALL_NO_SWITCH. For the others, `doubts` gets the
 * probability that they have none either, where that is not 0.
 */
ns_status ns_fit_find_idle(ns_context *ctx, const struct ns_fit *fit, const ns_options *options,
                           uint8_t *calls, double *doubts);

#endif
