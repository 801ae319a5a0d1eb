#include "graded/blend.h"

#include <math.h>
#include <string.h>

#define GROUP_PRIOR 2.0 /* how many samples the gene's overall shares count for in a group */
#define DRIFT 0.2       /* of a grade that lasts a step, in units of the gap between the levels */
#define MOST_RULE_ODDS 8.0
#define FORECAST_SLOPE 10.0 /* which puts the forecasts on the scale of the other terms */

/* For each bin, the logarithms of the grades' shares among the gene's other values. */
static void
expect_from_gene(const struct ns_grades *grades, size_t gene, ns_lanes *logs)
{
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    size_t count = ns_bin_count(grades->bins, gene);
    ns_lanes all = GROUP_PRIOR * grades->shares;

    for (size_t b = 0; b < count; b++) {
        logs[b] = ns_bin_grades(grades, gene, b);
        all += bin[b].size * logs[b];
    }
    for (size_t b = 0; b < count; b++)
        logs[b] = ns_log(ns_normalised(ns_abs(all - logs[b]) + NS_TINY));
}

/* The grades that the other samples of each one's group lead one to expect. */
static void
expect_from_groups(const struct ns_blend *blend, size_t gene, const struct ns_terms *out)
{
    const struct ns_bins *bins = blend->grades->bins;
    const uint8_t *codes = bins->codes + gene * bins->samples;
    const uint32_t *groups = blend->design->groups;
    ns_lanes prior = GROUP_PRIOR * ns_grades_prior(blend->grades, gene);

    for (size_t group = 0; group < blend->design->group_count; group++)
        out->group_counts[group] = prior;
    for (size_t i = 0; i < bins->samples; i++)
        out->group_counts[groups[i]] += out->expected[i] =
            ns_bin_grades(blend->grades, gene, codes[i]);
    for (size_t i = 0; i < bins->samples; i++)
        out->expected[i] =
            ns_normalised(ns_abs(out->group_counts[groups[i]] - out->expected[i]) + NS_TINY);
}

BASE_INLINE ns_lanes
drifted(const ns_lanes *drifts, ns_lanes grades)
{
    ns_lanes sum = {0};

#pragma GCC unroll 8
    for (size_t grade = 0; grade < NS_LANES; grade++)
        sum += drifts[grade] * grades[grade];
    return sum;
}

/* Filters a gene's series in one direction: how far its values so far shift what is expected. */
static void
follow_series(const struct ns_blend *blend, size_t gene, const struct ns_terms *out, bool forwards)
{
    const struct ns_bins *bins = blend->grades->bins;
    const uint8_t *codes = bins->codes + gene * bins->samples;
    const ns_lanes *likelihoods = blend->grades->likelihoods + bins->starts[gene];
    ns_lanes drifts[NS_LANES], shift = ns_splat(1);

    for (size_t grade = 0; grade < NS_LANES; grade++) {
        ns_lanes distances = (NS_HEIGHTS - (double)grade / NS_TOP) / DRIFT;
        drifts[grade] = ns_normalised(ns_odds(-distances * distances / 2));
    }
    for (size_t step = 0; step < bins->samples; step++) {
        size_t i = forwards ? step : bins->samples - 1 - step;
        double lasts = forwards ? blend->persistence[i] : i > 0 ? blend->persistence[i - 1] : 0;
        ns_lanes known = ns_normalised(out->expected[i] * likelihoods[codes[i]] * shift);
        out->terms[i * blend->term_count + NS_TERM_SERIES] += ns_log(shift);
        shift = (1 - lasts) + lasts * drifted(drifts, known) / drifted(drifts, out->expected[i]);
    }
}

static void
recall_rules(const struct ns_blend *blend, size_t gene, const struct ns_terms *out)
{
    const struct ns_problem *problem = blend->grades->bins->problem;

    for (size_t i = 0; i < problem->data->samples; i++) {
        size_t cell = problem->grid.cells[problem->data->order[i]];
        double odds = blend->rules != NULL ? ns_fit_prior(blend->rules, gene, cell) : 0;
        out->terms[i * blend->term_count + NS_TERM_RULES] =
            ns_clip(ns_splat(odds), MOST_RULE_ODDS) * (NS_HEIGHTS - 0.5);
    }
}

void
BASE_SIMD_NAME(ns_find_terms)(const struct ns_blend *blend, size_t gene, const struct ns_terms *out)
{
    size_t samples = blend->grades->bins->samples, count = blend->term_count;
    const uint8_t *codes = blend->grades->bins->codes + gene * samples;
    ns_lanes overall[NS_MOST_BINS], heights = NS_HEIGHTS - 0.5;

    expect_from_gene(blend->grades, gene, overall);
    memset(out->priors, 0, samples * sizeof *out->priors);
    for (size_t e = 0; e < blend->ensemble_size; e++)
        BASE_SIMD_NAME(ns_add_priors)(blend->grades, &blend->ensemble[e], gene, out->priors);
    if (count > NS_TERM_GROUP)
        expect_from_groups(blend, gene, out);
    for (size_t i = 0; i < samples; i++) {
        ns_lanes *terms = out->terms + i * count;
        terms[NS_TERM_PROFILES] =
            ns_log_ratio(out->priors[i] + NS_TINY, ns_splat(ns_sum(out->priors[i])));
        terms[NS_TERM_GENE] = overall[codes[i]];
        terms[NS_TERM_HEIGHT] = heights;
        terms[NS_TERM_ENDS] = 4 * heights * heights;
        if (count > NS_TERM_GROUP)
            terms[NS_TERM_GROUP] = ns_log(out->expected[i]);
        if (count > NS_TERM_SERIES)
            terms[NS_TERM_SERIES] = ns_splat(0);
        if (count > NS_TERM_FORECAST)
            terms[NS_TERM_FORECAST] =
                FORECAST_SLOPE * blend->forecasts[gene * samples + i] * heights;
    }
    if (count > NS_TERM_RULES)
        recall_rules(blend, gene, out);
    if (count > NS_TERM_SERIES) {
        follow_series(blend, gene, out, true);
        follow_series(blend, gene, out, false);
    }
}

/* Unnormalised. */
BASE_INLINE ns_lanes
blended(const struct ns_blend *blend, const ns_lanes *terms)
{
    ns_lanes logs = ns_ruled_out(blend->grades);

    for (size_t term = 0; term < blend->term_count; term++)
        logs += blend->weights[term] * terms[term];
    return ns_odds(logs - ns_largest(logs));
}

void
BASE_SIMD_NAME(ns_find_slopes)(const struct ns_blend *blend, const ns_lanes *values, size_t count,
                               struct ns_blend_slopes *slopes)
{
    size_t terms = blend->term_count;
    struct ns_product likelihood = {1, 0};

    *slopes = (struct ns_blend_slopes){.likelihood = 0};
    for (const ns_lanes *value = values; value < values + count * (terms + 1); value += terms + 1) {
        ns_lanes prior = ns_normalised(blended(blend, value)), joint = prior * value[terms];
        ns_lanes change = ns_normalised(joint) - prior, slope = {0};
        ns_multiply(&likelihood, ns_sum(joint));
        for (size_t term = 0; term < terms; term++)
            slope[term] = ns_sum(change * value[term]);
        slopes->gradient += slope;
        for (size_t term = 0; term < terms; term++)
            slopes->products[term] += slope * slope[term];
    }
    slopes->likelihood = likelihood.logs + log(likelihood.factor);
}

double
BASE_SIMD_NAME(ns_combine)(const struct ns_blend *blend, size_t gene, const ns_lanes *terms,
                           const ns_lanes *calls, ns_lanes *weights, double *on)
{
    const struct ns_bins *bins = blend->grades->bins;
    const uint8_t *codes = bins->codes + gene * bins->samples;
    const ns_lanes *likelihoods = blend->grades->likelihoods + bins->starts[gene];
    const double *peaks = blend->grades->peaks + bins->starts[gene];
    struct ns_product likelihood = {1, 0};

    for (size_t i = 0; i < bins->samples; i++) {
        ns_lanes prior = blended(blend, terms + i * blend->term_count);
        ns_lanes joint = prior * likelihoods[codes[i]];
        double total = ns_sum(joint);
        ns_multiply(&likelihood, total / ns_sum(prior));
        likelihood.logs += peaks[codes[i]];
        joint *= 1 / total;
        weights[codes[i]] += joint;
        on[i] = ns_sum(joint * calls[codes[i]]);
    }
    return likelihood.logs + log(likelihood.factor);
}
