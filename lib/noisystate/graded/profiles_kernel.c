#include "graded/profiles.h"

#include <string.h>

/* How many samples the gene's overall shares count for, in all profiles together. */
#define PROFILES_PRIOR 24.0

enum {
    MOST_PROFILES = NS_MOST_PROFILE_VECTORS * NS_LANES,
    MOST_BIN_VECTORS = NS_MOST_PROFILE_VECTORS * NS_MOST_BINS
};

/* For each bin of a gene, its likelihood under each profile. */
static void
find_fits(const struct ns_grades *grades, const struct ns_profiles *profiles, size_t gene,
          ns_lanes *fits)
{
    const ns_lanes *likelihoods = grades->likelihoods + grades->bins->starts[gene];
    size_t vectors = profiles->vectors, count = ns_bin_count(grades->bins, gene);

    for (size_t v = 0; v < vectors; v++) {
        const ns_lanes *shares = profiles->shares + (gene * vectors + v) * NS_LANES;
        ns_lanes by_grade[NS_LANES];
        for (size_t k = 0; k < NS_LANES; k++)
            for (size_t grade = 0; grade < NS_LANES; grade++)
                by_grade[grade][k] = shares[k][grade];
        for (size_t b = 0; b < count; b++) {
            const double *likelihood = (const double *)&likelihoods[b];
            ns_lanes fit = {0};
#pragma GCC unroll 8
            for (size_t grade = 0; grade < NS_LANES; grade++)
                fit += by_grade[grade] * likelihood[grade];
            fits[b * vectors + v] = fit;
        }
    }
}

void
BASE_SIMD_NAME(ns_score_bins)(const struct ns_grades *grades, const struct ns_profiles *profiles,
                              size_t gene, ns_lanes *logs)
{
    logs += grades->bins->starts[gene] * profiles->vectors;
    find_fits(grades, profiles, gene, logs);
    for (size_t i = 0; i < ns_bin_count(grades->bins, gene) * profiles->vectors; i++)
        logs[i] = ns_log(logs[i]);
}

BASE_INLINE void
assign(const struct ns_bins *bins, const struct ns_profiles *profiles, const ns_lanes *logs,
       size_t first, size_t last, size_t vectors)
{
    ns_lanes *members = profiles->members;
    const uint32_t *places = profiles->places;

    for (size_t i = first; i < last; i++)
        for (size_t v = 0; v < vectors; v++)
            members[i * vectors + v] = ns_log(members[i * vectors + v]);
    for (size_t g = 0; g < bins->genes; g++) {
        const uint8_t *codes = bins->codes + g * bins->samples;
        const ns_lanes *own = logs + bins->starts[g] * vectors;
        for (size_t i = first; i < last; i++)
            for (size_t v = 0, code = codes[places[i]]; v < vectors; v++)
                members[i * vectors + v] += own[code * vectors + v];
    }
    for (size_t i = first; i < last; i++) {
        ns_lanes *member = members + i * vectors, total = {0};
        double peak = ns_largest(vectors > 1 ? -ns_least(-member[0], -member[1]) : member[0]);
        for (size_t v = 0; v < vectors; v++)
            total += member[v] = ns_odds(member[v] - peak);
        for (size_t v = 0; v < vectors; v++)
            member[v] *= 1 / ns_sum(total);
    }
}

void
BASE_SIMD_NAME(ns_assign)(const struct ns_bins *bins, const struct ns_profiles *profiles,
                          const ns_lanes *logs, size_t first, size_t last)
{
    if (profiles->vectors == 1)
        assign(bins, profiles, logs, first, last, 1);
    else
        assign(bins, profiles, logs, first, last, NS_MOST_PROFILE_VECTORS);
}

BASE_INLINE void
gather_members(const struct ns_bins *bins, const struct ns_profiles *profiles, size_t gene,
               ns_lanes *sums, size_t vectors)
{
    const uint8_t *codes = bins->codes + gene * bins->samples;
    const ns_lanes *members = profiles->members;
    const uint32_t *places = profiles->places;
    size_t assigned = profiles->assigned;

    memset(sums, 0, ns_bin_count(bins, gene) * vectors * sizeof *sums);
    for (size_t i = 0; i < assigned; i++)
        for (size_t v = 0, code = codes[places[i]]; v < vectors; v++)
            sums[code * vectors + v] += members[i * vectors + v];
}

/* How many samples of each profile have each grade of a gene, and with `weights` of each bin. */
static void
count_grades(const struct ns_grades *grades, const struct ns_profiles *profiles, size_t gene,
             const ns_lanes *fits, ns_lanes *counts, ns_lanes *weights)
{
    const ns_lanes *likelihoods = grades->likelihoods + grades->bins->starts[gene];
    size_t vectors = profiles->vectors, count = ns_bin_count(grades->bins, gene);
    ns_lanes sums[MOST_BIN_VECTORS];

    if (vectors == 1)
        gather_members(grades->bins, profiles, gene, sums, 1);
    else
        gather_members(grades->bins, profiles, gene, sums, NS_MOST_PROFILE_VECTORS);
    for (size_t i = 0; i < count * vectors; i++)
        sums[i] /= fits[i];
    if (weights != NULL)
        memset(weights, 0, count * sizeof *weights);
    for (size_t v = 0; v < vectors; v++) {
        const ns_lanes *shares = profiles->shares + (gene * vectors + v) * NS_LANES;
        ns_lanes totals[NS_LANES] = {{0}};
        for (size_t b = 0; b < count; b++) {
            const double *sum = (const double *)&sums[b * vectors + v];
#pragma GCC unroll 8
            for (size_t k = 0; k < NS_LANES; k++)
                totals[k] += likelihoods[b] * sum[k];
        }
        for (size_t k = 0; k < NS_LANES; k++)
            counts[v * NS_LANES + k] = totals[k] * shares[k];
        for (size_t b = 0; b < count && weights != NULL; b++) {
            const double *sum = (const double *)&sums[b * vectors + v];
            ns_lanes weight = {0};
#pragma GCC unroll 8
            for (size_t k = 0; k < NS_LANES; k++)
                weight += shares[k] * sum[k];
            weights[b] += weight * likelihoods[b];
        }
    }
    for (size_t k = 0; k < vectors * NS_LANES; k++)
        counts[k] += PROFILES_PRIOR / (double)(vectors * NS_LANES) * ns_grades_prior(grades, gene);
}

void
BASE_SIMD_NAME(ns_reshare)(const struct ns_grades *grades, const struct ns_profiles *profiles,
                           size_t gene, ns_lanes *weights)
{
    size_t count = profiles->vectors * NS_LANES;
    ns_lanes fits[MOST_BIN_VECTORS], counts[MOST_PROFILES];

    find_fits(grades, profiles, gene, fits);
    count_grades(grades, profiles, gene, fits, counts, weights);
    for (size_t k = 0; k < count; k++)
        profiles->shares[gene * count + k] = ns_normalised(counts[k]);
}

/* The log-likelihood of a gene's values by its shares alone, and `gain` more for each. */
static double
total_likelihood(const struct ns_grades *grades, size_t gene, double gain)
{
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    size_t start = grades->bins->starts[gene];
    double total = 0;

    for (size_t b = NS_ZERO_BIN; b < ns_bin_count(grades->bins, gene); b++)
        total += bin[b].size *
                 (gain + grades->peaks[start + b] +
                  log(ns_sum(grades->genes[gene].shares * grades->likelihoods[start + b])));
    return total;
}

/* The value is taken out of its sample's members, and the sample out of the profiles' counts. */
double
BASE_SIMD_NAME(ns_add_priors)(const struct ns_grades *grades, const struct ns_profiles *profiles,
                              size_t gene, ns_lanes *priors)
{
    const struct ns_bins *bins = grades->bins;
    const uint8_t *codes = bins->codes + gene * bins->samples;
    const ns_lanes *likelihoods = grades->likelihoods + bins->starts[gene];
    size_t vectors = profiles->vectors;
    const ns_lanes *shares = profiles->shares + gene * vectors * NS_LANES;
    ns_lanes fits[MOST_BIN_VECTORS], counts[MOST_PROFILES], sizes[NS_MOST_PROFILE_VECTORS];
    struct ns_product gains = {1, 0};
    double seen = 0;

    find_fits(grades, profiles, gene, fits);
    count_grades(grades, profiles, gene, fits, counts, NULL);
    for (size_t k = 0; k < vectors * NS_LANES; k++)
        ((double *)sizes)[k] = ns_sum(counts[k]);
    for (size_t i = profiles->first_predicted; i < profiles->assigned; i++) {
        size_t code = codes[profiles->places[i]];
        ns_lanes all = {0}, own = {0};
        for (size_t v = 0; v < vectors; v++) {
            ns_lanes member = profiles->members[i * vectors + v];
            ns_lanes without = member / fits[code * vectors + v];
            ns_lanes weight = without / (sizes[v] - member), own_weight = weight * without;
#pragma GCC unroll 8
            for (size_t k = 0; k < NS_LANES; k++) {
                all += counts[v * NS_LANES + k] * weight[k];
                own += shares[v * NS_LANES + k] * own_weight[k];
            }
        }
        ns_lanes prior = ns_normalised(ns_abs(all - own * likelihoods[code]));
        if (priors != NULL) {
            priors[profiles->places[i]] += prior;
        } else if (code != NS_MISSING_BIN) {
            ns_multiply(&gains, ns_sum(prior * likelihoods[code]) /
                                    ns_sum(grades->genes[gene].shares * likelihoods[code]));
            seen++;
        }
    }
    if (priors != NULL)
        return 0;
    return total_likelihood(grades, gene, (gains.logs + log(gains.factor)) / BASE_MAX(seen, 1));
}
