/* Estimating the levels, the noise and the shares of the grades, by expectation and maximisation.
 */
#include "graded/grades.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* In units of the gap between the levels. */
#define LOW_SPREAD 0.03  /* of the genes' low levels, where they share a scale */
#define HIGH_SPREAD 0.17 /* the most by which graded expression varies when on */
#define MOST_FLOOR_NOISE 0.2
#define LEAST_NOISE 0.005

#define TWO_LEVEL_SEPARATION 0.5
#define GRADED_SEPARATION 2.6
#define FLEETING_SEPARATION 3.3
#define FLEETING 0.3 /* the high level's share of the samples that are above the low one */

/* Where off is no expression, the most that the low level is of the high one. */
#define MOST_LOW_VALUE 0.2
#define LEAST_HIGH_VALUE 0.2 /* of the genes' typical one */
#define MOST_LOW_RATE 0.05

#define LEAST_LOW_RATE 1e-5 /* likewise */
#define LEAST_HIGH_RATE 1.2 /* on is more than one molecule in a cell of typical depth */
#define CLEAR_RATE 2.0      /* molecules over the background, that show a gene to be expressed */
#define PLATEAU                                                                                    \
    0.6 /* the share of a gene's expressed samples, that shows it to have one high level */
#define OUTLYING_RATE 16.0 /* times the rate of all the lower counts */
#define OUTLYING_SHARE 0.02
#define LEAST_DISPERSION 0.01
#define MOST_DISPERSION 2.0
#define LEAST_END_SHARE 0.02
#define LEAST_MIDDLE_SHARE 0.002

/* How many values the other genes count for in a gene's estimates. */
#define SHARES_PRIOR 2.0
#define SHARED_NOISE_PRIOR 500.0
#define OWN_NOISE_PRIOR 2.0
#define LOW_DROPOUT_PRIOR 2000.0 /* high, or the dropouts of a gene that is on pass for off */
#define HIGH_DROPOUT_PRIOR 5.0
#define DISPERSION_PRIOR 200.0
#define HIGH_RATE_PRIOR 10.0 /* in counts */
#define LOW_RATE_PRIOR 10.0

enum {
    ROUNDS = 12,
    LEAST_SIDE = 2 /* values, of the split from which the levels start */
};

static const size_t ends[] = {0, NS_TOP};
static const double start_dropouts[] = {0.8, 0.1};

static double
clamp(double value, double least, double most)
{
    return BASE_MAX(least, BASE_MIN(value, most));
}

static bool
varies(const struct ns_grades *grades, size_t gene)
{
    return grades->bins->problem->calls[gene] == NS_CALL_MADE;
}

/* The normal equations of the weighted regression of values, less `origin`, on their grades. */
struct regression {
    double low_low, low_high, high_high, low_value, high_value;
};

static void
add_to_regression(const struct ns_gene_grades *own, double origin, struct regression *sums)
{
    /* A sliver of a value at each level keeps that level in place when no sample has it. */
    ns_lanes weights = own->sums.weight + (ns_lanes){1e-3, 0, 0, 0, 0, 0, 0, 1e-3};
    ns_lanes precisions = 1 / ns_grade_variances(own), up = NS_HEIGHTS, down = 1 - up;
    ns_lanes values = (own->sums.first + weights * (ns_grade_means(own) - origin)) * precisions;

    weights *= precisions;
    sums->low_low += ns_sum(weights * down * down);
    sums->low_high += ns_sum(weights * down * up);
    sums->high_high += ns_sum(weights * up * up);
    sums->low_value += ns_sum(values * down);
    sums->high_value += ns_sum(values * up);
}

/*
 * The least gap between the levels, in standard deviations of the noise. Through noise, a lesser
 * grade could pass for the high level; above all where samples only pass by, and do not dwell.
 */
static double
least_separation(const struct ns_grades *grades)
{
    if (!grades->model.is_graded)
        return TWO_LEVEL_SEPARATION;
    return grades->shares[NS_TOP] < FLEETING * (1 - grades->shares[0]) ? FLEETING_SEPARATION
                                                                       : GRADED_SEPARATION;
}

/* Sets the levels of `own`, whose low level is the regression's origin. */
static void
solve_levels(const struct ns_grades *grades, const struct regression *sums,
             struct ns_gene_grades *own)
{
    double noise = sqrt(fmin(own->variances[0], own->variances[1]));
    double least_gap = noise * least_separation(grades);
    double gap = (sums->high_value * (sums->low_low + sums->low_high) -
                  sums->low_value * (sums->high_high + sums->low_high)) /
                 (sums->low_low * sums->high_high - sums->low_high * sums->low_high);

    gap = fmax(gap, least_gap);
    own->low += (sums->low_value + sums->high_value - gap * (sums->low_high + sums->high_high)) /
                (sums->low_low + 2 * sums->low_high + sums->high_high);
    own->high = own->low + gap;
    if (ns_starts_at_zero(grades->bins->survey))
        own->low = clamp(own->low, 0, MOST_LOW_VALUE * own->high);
}

static void
update_noise(const struct ns_grades *grades, const double expected[2], double prior,
             struct ns_gene_grades *own)
{
    double gap = own->high - own->low, least = LEAST_NOISE * LEAST_NOISE * gap * gap;

    for (size_t state = 0; state < 2; state++)
        own->variances[state] = fmax((own->sums.second[ends[state]] + prior * expected[state]) /
                                         (own->sums.weight[ends[state]] + prior),
                                     least);
    /* A floor is narrow: a wide one would take up the values of a gene that is on. */
    if (ns_starts_at_zero(grades->bins->survey))
        own->variances[0] =
            fmin(own->variances[0], fmax(MOST_FLOOR_NOISE * MOST_FLOOR_NOISE * gap * gap, least));
    if (grades->model.is_graded && !grades->bins->log_scale)
        own->variances[1] = clamp(own->variances[1], own->variances[0],
                                  own->variances[0] + HIGH_SPREAD * HIGH_SPREAD * gap * gap);
}

static void
update_own_levels(const struct ns_grades *grades, double least_high, struct ns_gene_grades *own)
{
    struct regression sums = {0};
    double variance = ns_sum(own->sums.second) / (ns_sum(own->sums.weight) + NS_TINY);

    add_to_regression(own, own->low, &sums);
    solve_levels(grades, &sums, own);
    own->high = fmax(own->high, least_high);
    update_noise(grades, (double[]){variance, variance}, OWN_NOISE_PRIOR, own);
}

/* `all` has the sums of all genes, and gets their levels. */
static void
update_shared_levels(const struct ns_grades *grades, struct ns_gene_grades *all)
{
    double variance = ns_sum(all->sums.second) / (ns_sum(all->sums.weight) + NS_TINY);
    struct regression sums = {0};

    for (size_t g = 0; g < grades->bins->genes; g++)
        if (varies(grades, g))
            add_to_regression(&grades->genes[g], all->low, &sums);
    update_noise(grades, (double[]){variance, variance}, OWN_NOISE_PRIOR, all);
    solve_levels(grades, &sums, all);
    double spread = LOW_SPREAD * (all->high - all->low);
    for (size_t g = 0; g < grades->bins->genes; g++) {
        struct ns_gene_grades *own = &grades->genes[g];
        if (!varies(grades, g))
            continue;
        double excess = own->sums.first[0] + own->sums.weight[0] * (own->low - all->low);
        excess /= own->sums.weight[0] + own->variances[0] / (spread * spread);
        own->low = all->low + clamp(excess, -3 * spread, 3 * spread);
        own->high = all->high;
        update_noise(grades, all->variances, SHARED_NOISE_PRIOR, own);
    }
}

static void
update_dropouts(const struct ns_grade_sums *all, struct ns_gene_grades *own)
{
    const ns_lanes is_low = {1};

    for (size_t state = 0; state < 2; state++) {
        ns_lanes grade = ns_abs((double)state - is_low);
        double prior = state ? HIGH_DROPOUT_PRIOR : LOW_DROPOUT_PRIOR;
        double usual = (ns_sum(all->zeros * grade) + 0.1) / (ns_sum(all->all * grade) + 0.2);
        own->dropouts[state] = (ns_sum(own->sums.zeros * grade) + prior * usual) /
                               (ns_sum(own->sums.all * grade) + prior);
    }
    own->dropouts[1] = fmin(own->dropouts[1], own->dropouts[0]);
}

/* A grade's rate is a blend of the two levels, so each count is due to one or the other. */
struct rate_sums {
    double counts[2], depths[2];
};

static struct rate_sums
sum_rates(const struct ns_gene_grades *own)
{
    ns_lanes up = NS_HEIGHTS, high_share = own->high * up / ns_grade_means(own);

    return (struct rate_sums){
        {ns_sum(own->sums.first * (1 - high_share)), ns_sum(own->sums.first * high_share)},
        {ns_sum(own->sums.weight * (1 - up)), ns_sum(own->sums.weight * up)}};
}

/* The second factorial moment at the high level, over what Poisson's distribution gives. */
static double
top_moment(const struct ns_gene_grades *own, double *weight)
{
    const struct ns_grade_sums *sums = &own->sums;
    double rate = (sums->first[NS_TOP] + NS_TINY) / (sums->weight[NS_TOP] + NS_TINY);

    *weight = sums->all[NS_TOP] * fmin(rate, 1);
    return sums->second[NS_TOP] / (rate * rate * sums->depth_squares[NS_TOP] + NS_TINY);
}

static void
update_rates(const struct ns_grades *grades)
{
    double logs = 0, genes = 0, leaked = 0.1, exposure = 1, moments = 1, weights = 1, weight;

    for (size_t g = 0; g < grades->bins->genes; g++) {
        const struct ns_gene_grades *own = &grades->genes[g];
        if (!varies(grades, g))
            continue;
        struct rate_sums sums = sum_rates(own);
        logs += log(own->high);
        genes++;
        leaked += sums.counts[0];
        exposure += sums.depths[0] * own->high;
        moments += fmin(top_moment(own, &weight), 1 + MOST_DISPERSION) * weight;
        weights += weight;
    }
    double usual_high = exp(logs / genes), usual_leak = leaked / exposure;
    for (size_t g = 0; g < grades->bins->genes; g++) {
        struct ns_gene_grades *own = &grades->genes[g];
        if (!varies(grades, g))
            continue;
        struct rate_sums sums = sum_rates(own);
        double moment = top_moment(own, &weight);
        moment =
            (moment * weight + DISPERSION_PRIOR * moments / weights) / (weight + DISPERSION_PRIOR);
        own->dispersion = clamp(moment - 1, LEAST_DISPERSION, MOST_DISPERSION);
        own->high = fmax((sums.counts[1] + HIGH_RATE_PRIOR) /
                             (sums.depths[1] + HIGH_RATE_PRIOR / usual_high),
                         LEAST_HIGH_RATE);
        own->low = clamp((sums.counts[0] + LOW_RATE_PRIOR) /
                             (sums.depths[0] + LOW_RATE_PRIOR / (usual_leak * own->high)),
                         LEAST_LOW_RATE * own->high, MOST_LOW_RATE * own->high);
    }
}

static void
set_shares(struct ns_grades *grades, ns_lanes counts)
{
    ns_lanes least = LEAST_END_SHARE + (LEAST_MIDDLE_SHARE - LEAST_END_SHARE) * NS_MIDDLE_GRADES;
    ns_lanes shares = -ns_least(-ns_normalised(counts), -least);

    if (!grades->model.is_graded)
        shares = shares * (1 - NS_MIDDLE_GRADES) + NS_TINY;
    grades->shares = ns_normalised(shares);
}

/* Without it, a gene that never leaves the floor would be on wherever it is detected. */
static double
find_least_high(const struct ns_grades *grades)
{
    double sum = 0, weight = NS_TINY;

    if (grades->bins->survey->measurement != NS_MEASUREMENT_DROPOUT)
        return -INFINITY;
    for (size_t g = 0; g < grades->bins->genes; g++) {
        const struct ns_gene_grades *own = &grades->genes[g];
        sum += varies(grades, g) ? own->sums.weight[NS_TOP] * log(own->high) : 0;
        weight += own->sums.weight[NS_TOP];
    }
    return LEAST_HIGH_VALUE * exp(sum / weight);
}

void
ns_grades_update(struct ns_grades *grades)
{
    ns_measurement measurement = grades->bins->survey->measurement;
    struct ns_gene_grades all = {.low = 0};

    for (size_t g = 0; g < grades->bins->genes; g++) {
        const struct ns_gene_grades *own = &grades->genes[g];
        if (!varies(grades, g))
            continue;
        all.low = own->low;
        all.high = own->high;
        all.sums.all += own->sums.all;
        all.sums.zeros += own->sums.zeros;
        all.sums.weight += own->sums.weight;
        all.sums.second += own->sums.second;
    }
    set_shares(grades, all.sums.all);
    double least_high = find_least_high(grades);
    if (ns_is_counted(measurement))
        update_rates(grades);
    else if (grades->model.is_shared)
        update_shared_levels(grades, &all);
    for (size_t g = 0; g < grades->bins->genes; g++) {
        struct ns_gene_grades *own = &grades->genes[g];
        if (!varies(grades, g))
            continue;
        own->shares = ns_normalised(own->sums.all + SHARES_PRIOR * grades->shares);
        if (measurement == NS_MEASUREMENT_DROPOUT)
            update_dropouts(&all.sums, own);
        if (!ns_is_counted(measurement) && !grades->model.is_shared)
            update_own_levels(grades, least_high, own);
    }
}

double
ns_grades_boundary(const struct ns_grades *grades, size_t gene)
{
    const struct ns_gene_grades *own = &grades->genes[gene];
    double middle = (own->low + own->high) / 2;

    /* Counts may spread over many levels, and then half of the highest is far above a clear signal.
     */
    if (ns_is_counted(grades->bins->survey->measurement) &&
        own->shares[NS_TOP] < PLATEAU * (1 - own->shares[0]))
        return fmin(middle, own->low + CLEAR_RATE);
    return middle;
}

/* Starts a gene's levels from the split of its values that leaves the least variance. */
static void
start_levels(const struct ns_grades *grades, size_t gene)
{
    struct ns_gene_grades *own = &grades->genes[gene];
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    size_t count = ns_bin_count(grades->bins, gene);
    double origin = bin[count - 1].mean, size = 0, sum = 0, squares = 0;
    double lower_size = 0, lower_sum = 0, best = -1, explained = 0;

    for (size_t b = NS_ZERO_BIN; b < count; b++) {
        size += bin[b].size;
        sum += bin[b].size * (bin[b].mean - origin);
        squares +=
            bin[b].size * ((bin[b].mean - origin) * (bin[b].mean - origin) + bin[b].variance);
    }
    double variance = squares / size - (sum / size) * (sum / size);
    own->low = origin + sum / size - sqrt(variance);
    own->high = origin + sum / size + sqrt(variance);
    for (size_t b = NS_ZERO_BIN; b + 1 < count; b++) {
        lower_size += bin[b].size;
        lower_sum += bin[b].size * (bin[b].mean - origin);
        double upper_size = size - lower_size;
        if (lower_size == 0)
            continue;
        double low = lower_sum / lower_size, high = (sum - lower_sum) / upper_size;
        double between = lower_size * upper_size / (size * size) * (high - low) * (high - low);
        double merit = fmin(lower_size, upper_size) < LEAST_SIDE ? 0 : between;
        if (merit > best) {
            best = merit;
            explained = between;
            own->low = origin + low;
            own->high = origin + high;
        }
    }
    own->variances[0] = own->variances[1] = fmax(variance - explained, 0.01 * variance);
    if (ns_starts_at_zero(grades->bins->survey))
        own->low = fmin(own->low, MOST_LOW_VALUE / 2 * own->high);
}

/*
 * A count that is picked by its size is 1 above its rate on average, whatever the zeros. A few huge
 * counts are left out where the others show expression, or those would all pass for the background.
 */
static void
start_rates(const struct ns_grades *grades, size_t gene)
{
    struct ns_gene_grades *own = &grades->genes[gene];
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    double first = NS_TINY, second = 0, expressed = 0;
    double left = grades->bins->problem->moments[gene].count;

    for (size_t b = NS_ZERO_BIN + 1; b < ns_bin_count(grades->bins, gene); b++) {
        double rate = second / first;
        if (rate > CLEAR_RATE && bin[b].mean > OUTLYING_RATE * rate * fmax(bin[b].depth, 1) &&
            left <= fmax(OUTLYING_SHARE * expressed, 1))
            break;
        left -= bin[b].size;
        expressed += bin[b].mean > 0 ? bin[b].size : 0;
        first += bin[b].size * bin[b].mean;
        second += bin[b].size * bin[b].mean * (bin[b].mean - 1) / bin[b].depth;
    }
    own->high = fmax(second / first, LEAST_HIGH_RATE);
    own->low = 0.01 * own->high;
    own->dispersion = 0.1;
}

/* Shared levels start wide apart, since a gene that never switches has only one of them. */
static void
share_levels(const struct ns_grades *grades)
{
    double genes = 0, sums[2] = {0}, variance = 0, levels[2];
    double least = INFINITY, most = -INFINITY;

    for (size_t g = 0; g < grades->bins->genes; g++) {
        const struct ns_gene_grades *own = &grades->genes[g];
        if (!varies(grades, g))
            continue;
        genes++;
        sums[0] += own->low;
        sums[1] += own->high;
        variance += own->variances[0];
        least = fmin(least, own->low);
        most = fmax(most, own->high);
    }
    levels[0] = (sums[0] / genes + least) / 2;
    levels[1] = (sums[1] / genes + most) / 2;
    for (size_t g = 0; g < grades->bins->genes; g++) {
        struct ns_gene_grades *own = &grades->genes[g];
        own->low = levels[0];
        own->high = levels[1];
        own->variances[0] = own->variances[1] = variance / genes;
    }
}

struct round {
    const struct ns_grades *grades;
    ns_weigh_bins_fn *weigh;
    ns_sum_bins_fn *sum;
};

static void
run_round(const void *job, size_t gene)
{
    const struct round *round = job;

    round->weigh(round->grades, gene);
    if (round->sum != NULL)
        round->sum(round->grades, gene, NULL);
}

ns_status
ns_grades_weigh(ns_context *ctx, const struct ns_grades *grades)
{
    return ns_each_gene(ctx, grades->bins->problem, ns_bin_cost(grades->bins), run_round,
                        &(struct round){grades, BASE_SIMD_PICK(ctx, ns_weigh_bins), NULL});
}

ns_status
ns_grades_init(ns_context *ctx, const struct ns_bins *bins, struct ns_grades_model model,
               struct ns_grades *grades)
{
    size_t count = bins->starts[bins->genes];
    struct round round = {grades, BASE_SIMD_PICK(ctx, ns_weigh_bins),
                          BASE_SIMD_PICK(ctx, ns_sum_bins)};

    *grades = (struct ns_grades){.bins = bins,
                                 .model = model,
                                 .genes = BASE_NEW(ctx, struct ns_gene_grades, bins->genes),
                                 .likelihoods = BASE_NEW(ctx, ns_lanes, count),
                                 .peaks = BASE_NEW(ctx, double, count),
                                 .outliers = BASE_NEW(ctx, bool, count)};
    if (!(grades->genes && grades->likelihoods && grades->peaks && grades->outliers))
        return NS_ERR_NO_MEMORY;
    set_shares(grades, (ns_lanes){8, 1, 1, 1, 1, 1, 1, 8});
    for (size_t g = 0; g < bins->genes; g++) {
        grades->genes[g].shares = grades->shares;
        if (bins->survey->measurement == NS_MEASUREMENT_DROPOUT)
            memcpy(grades->genes[g].dropouts, start_dropouts, sizeof start_dropouts);
        if (varies(grades, g))
            (ns_is_counted(bins->survey->measurement) ? start_rates : start_levels)(grades, g);
    }
    if (model.is_shared)
        share_levels(grades);
    for (unsigned i = 0; i < ROUNDS; i++) {
        BASE_TRY(ns_each_gene(ctx, bins->problem, 2 * ns_bin_cost(bins), run_round, &round));
        ns_grades_update(grades);
    }
    return ns_grades_weigh(ctx, grades);
}

void
ns_grades_clear(struct ns_grades *grades)
{
    base_free(grades->genes);
    base_free(grades->likelihoods);
    base_free(grades->peaks);
    base_free(grades->outliers);
    *grades = (struct ns_grades){.bins = NULL};
}
