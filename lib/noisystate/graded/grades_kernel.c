#include "graded/grades.h"

#include <math.h>

#define OUTLIERS 1e-4 /* the share of the values that lie anywhere in their gene's range */
#define PROBIT 1.7    /* the logistic function of this times z is close to the normal one of z */

BASE_INLINE void
store_bin(const struct ns_grades *grades, size_t at, ns_lanes logs, double constant)
{
    double peak = ns_largest(logs);

    grades->likelihoods[at] = ns_odds(logs - peak);
    grades->peaks[at] = peak + constant;
}

static void
weigh_values(const struct ns_grades *grades, size_t gene)
{
    const struct ns_gene_grades *own = &grades->genes[gene];
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    size_t count = ns_bin_count(grades->bins, gene), start = grades->bins->starts[gene];
    ns_lanes means = ns_grade_means(own), variances = ns_grade_variances(own);
    ns_lanes dropouts = ns_splat(own->dropouts[1]), precisions = 0.5 / variances;

    dropouts[0] = own->dropouts[0];
    ns_lanes heights =
        ns_log(1 - dropouts) - 0.5 * ns_log(2 * M_PI * variances) + ns_ruled_out(grades);
    double range = bin[count - 1].mean - bin[NS_ZERO_BIN + 1].mean + (own->high - own->low);
    double stray = log(OUTLIERS / range), middle = (own->low + own->high) / 2;

    store_bin(grades, start + NS_ZERO_BIN, ns_log(dropouts + NS_TINY) + ns_ruled_out(grades), 0);
    for (size_t b = NS_ZERO_BIN + 1; b < count; b++) {
        ns_lanes offsets = bin[b].mean - means;
        ns_lanes logs = heights - (offsets * offsets + bin[b].variance) * precisions;
        size_t nearer = bin[b].mean > middle ? NS_TOP : 0;
        bool is_outlier = ns_largest(logs) < stray;
        double at_nearer = is_outlier ? stray : logs[nearer];
        /* A wider grade must not claim the values beyond a narrower one. */
        if (bin[b].mean < own->low || bin[b].mean > own->high)
            logs = ns_least(logs, ns_splat(at_nearer));
        if (is_outlier)
            logs[nearer] = stray;
        grades->outliers[start + b] = is_outlier;
        store_bin(grades, start + b, logs, 0);
    }
}

/* The negative binomial distribution, less the factorial of the count, which no model changes. */
static void
weigh_counts(const struct ns_grades *grades, size_t gene)
{
    const struct ns_gene_grades *own = &grades->genes[gene];
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    size_t count = ns_bin_count(grades->bins, gene), start = grades->bins->starts[gene];
    ns_lanes rates = ns_grade_means(own), log_rates = ns_log(rates);
    double size = 1 / own->dispersion, log_size = log(size), base = ns_log_gamma(size);
    double last = 0, constant = 0;

    grades->likelihoods[start + NS_ZERO_BIN] = ns_splat(1);
    for (size_t b = NS_ZERO_BIN + 1; b < count; b++) {
        double value = bin[b].mean;
        if (value != last)
            constant = ns_log_gamma(size + value) - base - value * log_size;
        last = value;
        store_bin(grades, start + b,
                  value * log_rates + ns_ruled_out(grades) -
                      (value + size) * ns_log(1 + own->dispersion * bin[b].depth * rates),
                  constant);
    }
}

void
BASE_SIMD_NAME(ns_weigh_bins)(const struct ns_grades *grades, size_t gene)
{
    size_t start = grades->bins->starts[gene];

    grades->likelihoods[start + NS_MISSING_BIN] = grades->likelihoods[start + NS_ZERO_BIN] =
        ns_splat(1);
    if (grades->bins->problem->calls[gene] != NS_CALL_MADE)
        return;
    if (ns_is_counted(grades->bins->survey->measurement))
        weigh_counts(grades, gene);
    else
        weigh_values(grades, gene);
}

void
BASE_SIMD_NAME(ns_sum_bins)(const struct ns_grades *grades, size_t gene, const ns_lanes *weights)
{
    struct ns_gene_grades *own = &grades->genes[gene];
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    size_t count = ns_bin_count(grades->bins, gene), start = grades->bins->starts[gene];
    bool is_counted = ns_is_counted(grades->bins->survey->measurement);
    ns_lanes means = ns_grade_means(own);
    struct ns_grade_sums sums = {.all = {0}};

    for (size_t b = NS_ZERO_BIN; b < count; b++) {
        ns_lanes weight = own->shares * grades->likelihoods[start + b];
        if (weights != NULL && weights[b][0] + weights[b][NS_TOP] > 0)
            weight = weights[b];
        double value = bin[b].mean;
        weight *= bin[b].size / ns_sum(weight);
        sums.all += weight;
        if (b == NS_ZERO_BIN) {
            sums.zeros = weight;
        } else if (is_counted) {
            sums.weight += weight * bin[b].depth;
            sums.first += weight * value;
            sums.second += weight * (value * (value - 1) + bin[b].variance);
            sums.depth_squares += weight * (bin[b].depth * bin[b].depth);
        } else if (!grades->outliers[start + b]) {
            ns_lanes offsets = value - means;
            sums.weight += weight;
            sums.first += weight * offsets;
            sums.second += weight * (offsets * offsets + bin[b].variance);
        }
    }
    own->sums = sums;
}

/*
 * Where expression is graded, the narrower level shows the noise of the measurement, and the rest
 * of a grade's variance is in the expression itself. So a precise value speaks for itself.
 */
void
BASE_SIMD_NAME(ns_call_bins)(const struct ns_grades *grades, size_t gene, ns_lanes *on)
{
    const struct ns_gene_grades *own = &grades->genes[gene];
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    size_t count = ns_bin_count(grades->bins, gene);

    ns_lanes is_on =
        ns_keep(ns_top_mask((ns_bits)(ns_grades_boundary(grades, gene) - ns_grade_means(own))),
                ns_splat(1));
    for (size_t b = 0; b < count; b++)
        on[b] = is_on;
    if (!grades->model.is_graded || ns_is_counted(grades->bins->survey->measurement))
        return;
    double noise = fmin(own->variances[0], own->variances[1]), middle = (own->low + own->high) / 2;
    ns_lanes means = ns_grade_means(own), trust = 1 - noise / ns_grade_variances(own), slopes;
    for (size_t grade = 0; grade < NS_LANES; grade++)
        slopes[grade] = PROBIT / sqrt(fmax(trust[grade], 1e-6) * noise);
    for (size_t b = NS_ZERO_BIN + 1; b < count; b++)
        on[b] = ns_sigmoid(slopes * (means + trust * (bin[b].mean - means) - middle));
}
