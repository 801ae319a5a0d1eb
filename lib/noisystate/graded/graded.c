#include "graded/graded.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Gains in log-likelihood for each value. */
#define OWN_LEVELS 0.02         /* to give each gene levels of its own */
#define AGREEING_LEVELS 0.15    /* the same where the high levels agree */
#define DIFFERING_LEVELS (-0.5) /* and where they differ */
#define TWO_GRADES 0.004        /* to rule out the grades in between, which noise can hide */

/* What a switch must gain over one hump: this, and SWITCHING times the root of the values' number.
 */
#define LEAST_SWITCHING 2.0
#define SWITCHING 0.8

#define NEARLY_ALWAYS 0.9
#define AGREEMENT 0.12 /* the standard deviation of the high levels' logarithms */
#define LEAST_DWELLERS 5.0

enum {
    LEAST_SHARERS = 4
};

static const struct ns_problem *
problem_of(const struct ns_graded *graded)
{
    return graded->bins.problem;
}

/* How many of a gene's samples dwell at its high level, beyond those that pass by. */
static double
dwellers(const struct ns_gene_grades *own)
{
    return fmax(
        own->sums.all[NS_TOP] - ns_sum(own->sums.all * NS_MIDDLE_GRADES) / 2 - LEAST_DWELLERS, 0);
}

/*
 * What levels for each gene must gain for each value. Likelihood alone is a poor guide where off is
 * near 0: it goes by the shape of the floor, while grades can stand in for a lower high level. So
 * the cost depends on whether the high levels that samples dwell at agree.
 */
static double
cost_of_own_levels(const struct ns_grades *grades)
{
    double total = 0, sum = 0, squares = 0;

    if (ns_is_counted(grades->bins->survey->measurement) ||
        !ns_starts_at_zero(grades->bins->survey))
        return OWN_LEVELS;
    for (size_t g = 0; g < grades->bins->genes; g++) {
        double weight = dwellers(&grades->genes[g]),
               level = weight > 0 ? log(grades->genes[g].high) : 0;
        total += weight;
        sum += weight * level;
        squares += weight * level * level;
    }
    if (total == 0)
        return OWN_LEVELS;
    double variance = squares / total - (sum / total) * (sum / total);
    return variance < AGREEMENT * AGREEMENT ? AGREEING_LEVELS
           : grades->model.is_graded        ? DIFFERING_LEVELS
                                            : 0;
}

static double
find_merit(const struct ns_grades *grades, const double *likelihoods)
{
    const struct ns_problem *problem = grades->bins->problem;
    double count = problem->pooled.count, genes = (double)problem->varying_genes, merit = 0;

    for (size_t g = 0; g < problem->genes; g++)
        merit += likelihoods[g];
    /* Unlike the profiles, the levels have seen the values that they predict. */
    merit -= grades->model.is_shared
                 ? genes
                 : genes * (1 + log(count / genes)) + cost_of_own_levels(grades) * count;
    return grades->model.is_graded ? merit : merit - TWO_GRADES * count;
}

/*
 * Adds a gene's counts and what is expected of them, discounted where its state is in doubt. Genes
 * that are usually on count most: in the others, a few counts more may be a change of grade.
 */
static void
add_counts(const struct ns_grades *grades, size_t gene, const ns_lanes *priors, double (*sums)[2])
{
    const struct ns_bin *bin = ns_gene_bins(grades->bins, gene);
    const uint8_t *codes = grades->bins->codes + gene * grades->bins->samples;
    ns_lanes rates = ns_grade_means(&grades->genes[gene]);
    double on = grades->genes[gene].shares[NS_TOP];

    for (size_t i = 0; i < grades->bins->samples; i++) {
        double mean = ns_sum(priors[i] * rates), square = ns_sum(priors[i] * rates * rates);
        double weight =
            codes[i] != NS_MISSING_BIN ? on * on * mean / (mean + square - mean * mean) : 0;
        sums[i][0] += weight * bin[codes[i]].mean;
        sums[i][1] += weight * mean;
    }
}

static ns_status
compare_counts(ns_context *ctx, const struct ns_grades *grades, const struct ns_profiles *profiles,
               double *depths)
{
    const struct ns_bins *bins = grades->bins;
    double(*sums)[2] = base_alloc(ctx, bins->samples, sizeof *sums), dispersion = 0;
    ns_lanes *priors = BASE_NEW(ctx, ns_lanes, bins->samples);
    ns_status status = sums != NULL && priors != NULL ? NS_OK : NS_ERR_NO_MEMORY;

    for (size_t g = 0; g < bins->genes && status == NS_OK; g++) {
        if (bins->problem->calls[g] != NS_CALL_MADE)
            continue;
        memset(priors, 0, bins->samples * sizeof *priors);
        BASE_SIMD_PICK(ctx, ns_add_priors)(grades, profiles, g, priors);
        add_counts(grades, g, priors, sums);
        dispersion += grades->genes[g].dispersion / (double)bins->problem->varying_genes;
        status = base_poll(ctx, 0);
    }
    for (size_t i = 0; i < bins->samples && status == NS_OK; i++)
        depths[bins->problem->data->order[i]] =
            (1 + dispersion * sums[i][0]) / (1 + dispersion * sums[i][1]);
    base_free(sums);
    base_free(priors);
    return status;
}

/*
 * Each sample's counts over those of similar samples, drawn towards 1 by as much as the counts'
 * dispersion allows depths to vary. Grades would take up the depth, so the genes have two levels.
 */
static ns_status
estimate_depths(ns_context *ctx, const struct ns_graded *graded, double *depths)
{
    struct ns_grades grades;
    struct ns_profiles profiles = {0};
    ns_status status = ns_grades_init(ctx, &graded->bins, (struct ns_grades_model){0}, &grades);

    if (status == NS_OK)
        status = ns_profiles_fit(ctx, &grades, graded->design, 0, &profiles);
    if (status == NS_OK)
        status = ns_profiles_extend(ctx, &grades, graded->design, &profiles);
    profiles.first_predicted = 0;
    if (status == NS_OK)
        status = compare_counts(ctx, &grades, &profiles, depths);
    ns_profiles_clear(&profiles);
    ns_grades_clear(&grades);
    return status;
}

ns_status
ns_graded_init(ns_context *ctx, const struct ns_problem *problem, const struct ns_survey *survey,
               const struct ns_design *design, struct ns_graded *graded)
{
    *graded = (struct ns_graded){.design = design, .merit = -INFINITY};
    base_stage(ctx, "comparing the samples", 0);
    BASE_TRY(ns_bins_init(ctx, problem, survey, &graded->bins));
    if (!survey->lacks_depths)
        return NS_OK;
    BASE_TRY(estimate_depths(ctx, graded, survey->depths));
    ns_bins_clear(&graded->bins);
    return ns_bins_init(ctx, problem, survey, &graded->bins);
}

void
ns_graded_clear(struct ns_graded *graded)
{
    ns_bins_clear(&graded->bins);
    ns_grades_clear(&graded->grades);
    base_free(graded->likelihoods);
}

ns_status
ns_graded_try(ns_context *ctx, struct ns_graded *graded, struct ns_grades_model model)
{
    model.is_shared &= problem_of(graded)->varying_genes >= LEAST_SHARERS &&
                       !ns_is_counted(graded->bins.survey->measurement);
    if (graded->tried[model.is_shared][model.is_graded])
        return NS_OK;
    graded->tried[model.is_shared][model.is_graded] = true;

    struct ns_grades grades = {.bins = NULL};
    struct ns_profiles profiles = {0};
    double *likelihoods = BASE_NEW(ctx, double, graded->bins.genes);
    ns_status status =
        likelihoods != NULL ? ns_grades_init(ctx, &graded->bins, model, &grades) : NS_ERR_NO_MEMORY;
    if (status == NS_OK)
        status = ns_profiles_fit(ctx, &grades, graded->design, 0, &profiles);
    if (status == NS_OK)
        status = ns_profiles_assess(ctx, &grades, graded->design, &profiles, likelihoods);
    ns_profiles_clear(&profiles);
    if (status == NS_OK &&
        (graded->likelihoods == NULL || find_merit(&grades, likelihoods) > graded->merit)) {
        ns_grades_clear(&graded->grades);
        base_free(graded->likelihoods);
        graded->grades = grades;
        graded->likelihoods = likelihoods;
        graded->merit = find_merit(&grades, likelihoods);
        return NS_OK;
    }
    ns_grades_clear(&grades);
    base_free(likelihoods);
    return status;
}

ns_status
ns_graded_try_all(ns_context *ctx, struct ns_graded *graded, ns_levels levels)
{
    for (int is_shared = levels == NS_LEVELS_SHARED; is_shared <= (levels != NS_LEVELS_PER_GENE);
         is_shared++)
        for (int is_graded = 0; is_graded < 2; is_graded++)
            BASE_TRY(ns_graded_try(ctx, graded, (struct ns_grades_model){is_shared, is_graded}));
    return NS_OK;
}

ns_status
ns_graded_predict(ns_context *ctx, struct ns_graded *graded, const struct ns_fit *rules,
                  double *probabilities)
{
    struct ns_blend blend;
    ns_status status = ns_blend_fit(ctx, &graded->grades, graded->design, rules, &blend);

    if (status == NS_OK)
        status = ns_blend_predict(ctx, &blend, graded->likelihoods, probabilities);
    ns_blend_clear(&blend);
    graded->merit = find_merit(&graded->grades, graded->likelihoods);
    return status;
}

bool
ns_is_one_hump(const struct ns_bins *bins, size_t gene, double likelihood)
{
    return likelihood - ns_hump_likelihood(bins, gene) <
           LEAST_SWITCHING + SWITCHING * sqrt(bins->problem->moments[gene].count);
}

/* Shared levels call even a constant gene, provided that the data as a whole have two. */
static bool
has_two_levels(const struct ns_graded *graded)
{
    const struct ns_problem *problem = problem_of(graded);
    double gain = 0;

    for (size_t g = 0; g < problem->genes; g++)
        if (problem->calls[g] == NS_CALL_MADE)
            gain +=
                graded->likelihoods[g] +
                problem->moments[g].count * log(problem->pooled.deviation * sqrt(2 * M_PI * M_E));
    return gain > LEAST_SWITCHING + (double)problem->varying_genes +
                      SWITCHING * sqrt(problem->pooled.count);
}

static bool
has_switch(const struct ns_graded *graded, size_t gene)
{
    double on = ns_sum(graded->grades.genes[gene].shares * NS_UPPER_GRADES);
    bool has_floor = graded->bins.survey->has_floor;

    /* Where off is no expression, a gene that stays clear of it is on. */
    if (has_floor && on > NEARLY_ALWAYS)
        return true;
    if (graded->grades.model.is_shared)
        return true;
    return !ns_is_one_hump(&graded->bins, gene, graded->likelihoods[gene]);
}

/* The probability that a gene without variation is on, by the rule of succession if it has a state.
 */
static double
flat_probability(const struct ns_graded *graded, size_t gene)
{
    const struct ns_survey *survey = graded->bins.survey;
    const struct ns_moments *moments = &problem_of(graded)->moments[gene];
    const struct ns_gene_grades *own = &graded->grades.genes[gene];
    double value = problem_of(graded)->data->values[gene], doubt = 1 / (moments->count + 2);

    for (size_t s = 1; isnan(value); s++)
        value = problem_of(graded)->data->values[s * graded->bins.genes + gene];
    if (graded->grades.model.is_shared)
        return value != 0 && value > ns_bins_unscale(&graded->bins, (own->low + own->high) / 2)
                   ? 1 - doubt
                   : doubt;
    if (survey->measurement != NS_MEASUREMENT_CONTINUOUS || survey->has_floor)
        return value > 0 ? 1 - doubt : doubt;
    return 0.5;
}

static void
report_levels(const struct ns_graded *graded, size_t gene, const ns_result *result)
{
    const struct ns_gene_grades *own = &graded->grades.genes[gene];
    const struct ns_bins *bins = &graded->bins;

    *ns_figure(result, NS_GENE_LOW, gene) = ns_bins_unscale(bins, own->low);
    *ns_figure(result, NS_GENE_HIGH, gene) = ns_bins_unscale(bins, own->high);
    *ns_figure(result, NS_GENE_BOUNDARY, gene) =
        ns_bins_unscale(bins, ns_grades_boundary(&graded->grades, gene));
    if (!ns_is_counted(bins->survey->measurement))
        *ns_figure(result, NS_GENE_NOISE, gene) =
            sqrt(ns_sum(own->shares * ns_grade_variances(own)));
}

void
ns_graded_report(const struct ns_graded *graded, ns_result *result)
{
    bool is_shared = graded->grades.model.is_shared;
    bool is_continuous = graded->bins.survey->measurement == NS_MEASUREMENT_CONTINUOUS;
    bool is_noise = is_shared && !has_two_levels(graded);

    result->measurement = graded->bins.survey->measurement;
    result->levels = is_shared ? NS_LEVELS_SHARED : NS_LEVELS_PER_GENE;
    result->log_scale = graded->bins.log_scale;
    result->shares_evidence = true;
    for (size_t g = 0; g < graded->bins.genes; g++) {
        if (result->calls[g] == NS_CALL_MADE && is_continuous &&
            (is_noise || !has_switch(graded, g)))
            result->calls[g] = NS_CALL_NO_SWITCH;
        if (result->calls[g] == NS_CALL_MADE) {
            report_levels(graded, g, result);
            continue;
        }
        double on = result->calls[g] == NS_CALL_FLAT ? flat_probability(graded, g) : 0.5;
        for (size_t s = 0; s < graded->bins.samples; s++)
            result->probabilities[s * graded->bins.genes + g] = on;
    }
}
