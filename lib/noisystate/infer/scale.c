/* Counts and intensities have noise that grows with the value: their logarithms have not. */
#include "infer/fit.h"

#include "graded/survey.h"

#include <math.h>

#define SKEWED 0.5         /* the genes' mean skewness, from which logarithms are tried */
#define WIDE_VARIATION 0.4 /* or their mean deviation over their mean */
#define CLEAR_GAIN 0.05    /* in log-likelihood for each value */

/* Genes that are on in half of the samples or more have little skew, whatever their noise. */
static bool
may_need_logs(const struct ns_problem *problem, const struct ns_survey *survey)
{
    double skewness = 0, variation = 0, genes = (double)problem->varying_genes;

    for (size_t g = 0; g < problem->genes; g++) {
        if (problem->calls[g] != NS_CALL_MADE)
            continue;
        skewness += problem->moments[g].skewness / genes;
        variation += problem->moments[g].deviation / problem->moments[g].mean / genes;
    }
    return skewness > SKEWED ||
           (survey != NULL && !survey->has_floor && variation > WIDE_VARIATION &&
            (skewness > 0 || !survey->may_be_logs));
}

/* Nothing, unless there are zeros: then the least positive value, which for counts is 1. */
static double
find_shift(const ns_data *data)
{
    double least = INFINITY;
    bool has_zero = false;

    for (size_t i = 0; i < data->samples * data->genes.count; i++) {
        has_zero |= data->values[i] == 0;
        least = data->values[i] > 0 && data->values[i] < least ? data->values[i] : least;
    }
    return has_zero ? least : 0;
}

/* Of the values as they were given, when each gene has two levels on the problem's scale. */
static ns_status
find_likelihood(ns_context *ctx, const struct ns_problem *problem, const ns_options *options,
                double *likelihood)
{
    struct ns_fit fit;
    ns_status status =
        ns_fit_init(ctx, problem, options, (struct ns_model){.levels = NS_LEVELS_PER_GENE}, &fit);

    if (status == NS_OK)
        status = ns_fit_mixture(ctx, options, &fit);
    *likelihood = fit.likelihood;
    for (size_t g = 0; g < problem->genes; g++) {
        const struct ns_moments *moments = &problem->moments[g];
        double stretch = problem->log_scale ? moments->mean * M_LN2 + log(M_LN2) : 0;
        if (problem->calls[g] == NS_CALL_MADE)
            *likelihood -= moments->count * (log(moments->deviation) + stretch);
    }
    ns_fit_clear(&fit);
    return status;
}

ns_status
ns_choose_scale(ns_context *ctx, struct ns_problem *problem, const struct ns_survey *survey,
                const ns_options *options)
{
    double plain, logarithmic;

    if (problem->has_negatives || !may_need_logs(problem, survey))
        return NS_OK;
    BASE_TRY(find_likelihood(ctx, problem, options, &plain));
    problem->log_scale = true;
    problem->log_shift = find_shift(problem->data);
    BASE_TRY(ns_problem_standardise(ctx, problem));
    BASE_TRY(find_likelihood(ctx, problem, options, &logarithmic));
    if (logarithmic > plain + CLEAR_GAIN * problem->pooled.count)
        return NS_OK;
    problem->log_scale = false;
    return ns_problem_standardise(ctx, problem);
}
