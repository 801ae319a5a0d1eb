/* Counts and intensities have noise that grows with the value: their logarithms have not. */
#include "infer/fit.h"

#include "graded/survey.h"

#include <math.h>

#define SKEWED 0.5         /* the genes' mean skewness, from which logarithms are tried */
#define WIDE_VARIATION 0.4 /* or their mean deviation over their mean */
#define CLEAR_GAIN 0.05    /* in log-likelihood for each value */

/* Of noise that is proportional to the value. */
#define LEAST_NOISE_RATIO 0.55 /* its variance at the high level over that at the low one */
#define MOST_NOISE 1.2         /* its standard deviation, in doublings */
#define NOISE_SPREAD 0.65      /* that of the logarithms of the genes' variances */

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

/* The variances of a gene's logarithms on either side of its boundary; false if one has none. */
static bool
find_variances(const struct ns_fit *fit, size_t gene, double *variances)
{
    const struct ns_problem *problem = fit->problem;
    double boundary = (fit->levels[gene].low + fit->levels[gene].high) / 2;
    double counts[2] = {0}, means[2] = {0}, squares[2] = {0};

    for (size_t s = 0; s < problem->data->samples; s++) {
        double value = log2(problem->data->values[s * problem->genes + gene] + problem->log_shift);
        if (isnan(value))
            continue;
        bool side = value > boundary;
        double offset = value - means[side];
        means[side] += offset / ++counts[side];
        squares[side] += offset * (value - means[side]);
    }
    if (!(squares[0] > 0 && squares[1] > 0))
        return false;
    for (size_t side = 0; side < 2; side++)
        variances[side] = squares[side] / (counts[side] - 1);
    return true;
}

/*
 * Logarithms also suit a floor of noise about 0, but would call on what strays from it. They make
 * such a floor wide, and wider than the high level. Noise that is proportional to the value is
 * alike at both levels and in all genes.
 */
static bool
has_even_noise(const struct ns_fit *fit)
{
    double genes = 0, low = 0, high = 0, sum = 0, squares = 0, variances[2];

    for (size_t g = 0; g < fit->problem->genes; g++) {
        if (fit->problem->calls[g] != NS_CALL_MADE || !find_variances(fit, g, variances))
            continue;
        double both = log(variances[0] + variances[1]);
        genes++;
        low += log(variances[0]);
        high += log(variances[1]);
        sum += both;
        squares += both * both;
    }
    return genes > 0 && high - low > genes * log(LEAST_NOISE_RATIO) &&
           high < 2 * genes * log(MOST_NOISE) &&
           squares - sum * sum / genes < genes * NOISE_SPREAD * NOISE_SPREAD;
}

/*
 * Of the values as they were given, when each gene has two levels on the problem's scale. With
 * `needs_even_noise` it is -INFINITY unless they have that.
 */
static ns_status
find_likelihood(ns_context *ctx, const struct ns_problem *problem, const ns_options *options,
                bool needs_even_noise, double *likelihood)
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
    if (status == NS_OK && needs_even_noise && !has_even_noise(&fit))
        *likelihood = -INFINITY;
    ns_fit_clear(&fit);
    return status;
}

ns_status
ns_choose_scale(ns_context *ctx, struct ns_problem *problem, const struct ns_survey *survey,
                const ns_options *options)
{
    bool has_floor =
        survey != NULL && survey->has_floor && survey->measurement == NS_MEASUREMENT_CONTINUOUS;
    double plain, logarithmic;

    if (problem->has_negatives || !may_need_logs(problem, survey))
        return NS_OK;
    BASE_TRY(find_likelihood(ctx, problem, options, false, &plain));
    problem->log_scale = true;
    problem->log_shift = find_shift(problem->data);
    BASE_TRY(ns_problem_standardise(ctx, problem));
    BASE_TRY(find_likelihood(ctx, problem, options, has_floor, &logarithmic));
    if (logarithmic > plain + CLEAR_GAIN * problem->pooled.count)
        return NS_OK;
    problem->log_scale = false;
    return ns_problem_standardise(ctx, problem);
}
