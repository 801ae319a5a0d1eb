#include "graded/profiles.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

#define GROUP_PRIOR 8.0 /* how many samples the whole data count for in a group's profiles */

enum {
    ROUNDS = 16,
    MANY_GENES = 100, /* from which samples settle in their profiles in half the rounds */
    REFIT_ROUNDS = 2,
    SAMPLES_PER_GENE = 40,
    FITTED_SAMPLES = 2048,
    MANY_SAMPLES = 512, /* from which there are twice as many profiles */
    SAMPLE_BLOCK = 1024,
    SEEDING_GENES = 512
};

struct fitting {
    struct ns_grades *grades;
    const struct ns_design *design;
    struct ns_profiles *profiles;
    bool refines;           /* the grades too */
    ns_lanes *logs;         /* see ns_score_bins_fn */
    ns_lanes *group_totals; /* the members of each group */
    ns_sum_bins_fn *sum;
    ns_score_bins_fn *score;
    ns_assign_fn *assign;
    ns_reshare_fn *reshare;
};

/* Splits the samples at random, by selection sampling, which keeps each part in order. */
static void
split_samples(size_t samples, unsigned run, struct ns_profiles *profiles)
{
    size_t left[] = {profiles->fitted, profiles->fitted, samples - 2 * profiles->fitted};
    size_t next[] = {profiles->fitted * (run % 2), profiles->fitted * (1 - run % 2),
                     2 * profiles->fitted};
    uint64_t seed = base_mix(run / 2);

    for (uint32_t i = 0; i < samples; i++) {
        size_t draw = base_random_below(&seed, (uint32_t)(samples - i));
        size_t part = (size_t)(draw >= left[0]) + (draw >= left[0] + left[1]);
        left[part]--;
        profiles->places[next[part]++] = i;
    }
}

/* Lowers each sample's distance from the nearest seed, for a new one, and returns their sum. */
static double
add_seed(const struct fitting *fitting, size_t seed, const double *heights, double *distances,
         double *fresh)
{
    const struct ns_bins *bins = fitting->grades->bins;
    const uint32_t *places = fitting->profiles->places;
    size_t fitted = fitting->profiles->fitted;
    double total = 0;

    memset(fresh, 0, fitted * sizeof *fresh);
    for (size_t g = 0; g < bins->genes; g += (bins->genes + SEEDING_GENES - 1) / SEEDING_GENES) {
        const uint8_t *codes = bins->codes + g * bins->samples;
        const double *height = heights + bins->starts[g];
        for (size_t i = 0; i < fitted; i++) {
            double offset = height[codes[places[i]]] - height[codes[seed]];
            fresh[i] += offset * offset;
        }
    }
    for (size_t i = 0; i < fitted; i++)
        total += distances[i] = BASE_MIN(distances[i], fresh[i]);
    return total;
}

/* Starts each profile from a sample, drawn by its distance from those before, as k-means++ does. */
static void
draw_seeds(const struct fitting *fitting, uint64_t seed, double *heights, double *distances,
           double *fresh)
{
    const struct ns_grades *grades = fitting->grades;
    const struct ns_bins *bins = grades->bins;
    const struct ns_profiles *profiles = fitting->profiles;
    size_t count = profiles->vectors * NS_LANES;
    size_t drawn = base_random_below(&seed, (uint32_t)profiles->fitted);

    for (size_t g = 0; g < bins->genes; g++)
        for (size_t b = 0; b < ns_bin_count(bins, g); b++)
            heights[bins->starts[g] + b] = ns_sum(ns_bin_grades(grades, g, b) * NS_HEIGHTS);
    for (size_t i = 0; i < profiles->fitted; i++)
        distances[i] = INFINITY;
    for (size_t k = 0; k < count; k++) {
        size_t place = profiles->places[drawn];
        for (size_t g = 0; g < bins->genes; g++) {
            ns_lanes own = ns_bin_grades(grades, g, bins->codes[g * bins->samples + place]);
            profiles->shares[g * count + k] = (own + grades->genes[g].shares) / 2;
        }
        double left = add_seed(fitting, place, heights, distances, fresh) * base_random_unit(&seed);
        for (drawn = 0; drawn + 1 < profiles->fitted && left >= distances[drawn]; drawn++)
            left -= distances[drawn];
    }
}

static ns_status
seed_profiles(ns_context *ctx, const struct fitting *fitting, uint64_t seed)
{
    const struct ns_bins *bins = fitting->grades->bins;
    double *heights = BASE_NEW(ctx, double, bins->starts[bins->genes]);
    double *distances = BASE_NEW(ctx, double, fitting->profiles->fitted);
    double *fresh = BASE_NEW(ctx, double, fitting->profiles->fitted);
    bool has_all = heights != NULL && distances != NULL && fresh != NULL;

    if (has_all)
        draw_seeds(fitting, seed, heights, distances, fresh);
    base_free(heights);
    base_free(distances);
    base_free(fresh);
    return has_all ? NS_OK : NS_ERR_NO_MEMORY;
}

/* Replaces each sample's members by what the others of its group lead one to expect. */
static void
expect_members(const struct fitting *fitting)
{
    const struct ns_profiles *profiles = fitting->profiles;
    const uint32_t *groups = fitting->design->groups;
    const uint32_t *places = profiles->places;
    size_t vectors = profiles->vectors;
    size_t group_count = fitting->design->group_count;
    ns_lanes *totals = fitting->group_totals, usual[NS_MOST_PROFILE_VECTORS];
    double size = 0;

    memset(totals, 0, group_count * vectors * sizeof *totals);
    for (size_t v = 0; v < vectors; v++) {
        for (size_t i = 0; i < profiles->assigned; i++)
            totals[groups[places[i]] * vectors + v] += profiles->members[i * vectors + v];
        usual[v] = ns_splat(1);
        for (size_t group = 0; group < group_count; group++)
            usual[v] += totals[group * vectors + v];
        size += ns_sum(usual[v]);
    }
    for (size_t v = 0; v < vectors; v++) {
        usual[v] *= GROUP_PRIOR / size;
        for (size_t i = 0; i < profiles->assigned; i++)
            profiles->members[i * vectors + v] = totals[groups[places[i]] * vectors + v] +
                                                 usual[v] - profiles->members[i * vectors + v];
    }
}

static void
score_gene(const void *job, size_t gene)
{
    const struct fitting *fitting = job;

    fitting->score(fitting->grades, fitting->profiles, gene, fitting->logs);
}

static ns_status
assign_block(ns_context *ctx, void *job, size_t block, unsigned worker)
{
    const struct fitting *fitting = job;

    (void)worker;
    fitting->assign(fitting->grades->bins, fitting->profiles, fitting->logs, block * SAMPLE_BLOCK,
                    BASE_MIN((block + 1) * SAMPLE_BLOCK, fitting->profiles->assigned));
    return base_poll(ctx, 0);
}

static void
reshare_gene(const void *job, size_t gene)
{
    const struct fitting *fitting = job;
    ns_lanes weights[NS_MOST_BINS];

    fitting->reshare(fitting->grades, fitting->profiles, gene, fitting->refines ? weights : NULL);
    if (fitting->refines)
        fitting->sum(fitting->grades, gene, weights);
}

static ns_status
assign_samples(ns_context *ctx, struct fitting *fitting)
{
    const struct ns_bins *bins = fitting->grades->bins;
    size_t samples = fitting->profiles->assigned;
    size_t blocks = (samples + SAMPLE_BLOCK - 1) / SAMPLE_BLOCK;

    BASE_TRY(ns_each_gene(ctx, bins->problem, ns_bin_cost(bins), score_gene, fitting));
    expect_members(fitting);
    return base_parallel(ctx, base_workers(ctx, blocks, (double)samples * (double)bins->genes),
                         blocks, assign_block, fitting);
}

static ns_status
run_rounds(ns_context *ctx, struct fitting *fitting, uint64_t seed)
{
    const struct ns_bins *bins = fitting->grades->bins;
    double cost = ns_bin_cost(bins) + (double)fitting->profiles->fitted / (double)bins->samples;

    BASE_TRY(seed_profiles(ctx, fitting, seed));
    for (unsigned round = 0; round < (bins->genes < MANY_GENES ? ROUNDS : ROUNDS / 2); round++) {
        BASE_TRY(assign_samples(ctx, fitting));
        BASE_TRY(ns_each_gene(ctx, bins->problem, cost, reshare_gene, fitting));
        if (fitting->refines) {
            ns_grades_update(fitting->grades);
            BASE_TRY(ns_grades_weigh(ctx, fitting->grades));
        }
    }
    return NS_OK;
}

static ns_status
start_fitting(ns_context *ctx, struct fitting *fitting)
{
    const struct ns_bins *bins = fitting->grades->bins;
    uint64_t vectors = fitting->profiles->vectors;

    fitting->sum = BASE_SIMD_PICK(ctx, ns_sum_bins);
    fitting->score = BASE_SIMD_PICK(ctx, ns_score_bins);
    fitting->assign = BASE_SIMD_PICK(ctx, ns_assign);
    fitting->reshare = BASE_SIMD_PICK(ctx, ns_reshare);
    fitting->logs = BASE_NEW(ctx, ns_lanes, vectors * bins->starts[bins->genes]);
    fitting->group_totals = BASE_NEW(ctx, ns_lanes, vectors * fitting->design->group_count);
    return fitting->logs != NULL && fitting->group_totals != NULL ? NS_OK : NS_ERR_NO_MEMORY;
}

ns_status
ns_profiles_fit(ns_context *ctx, struct ns_grades *grades, const struct ns_design *design,
                unsigned run, struct ns_profiles *profiles)
{
    const struct ns_bins *bins = grades->bins;
    struct fitting fitting = {
        .grades = grades, .design = design, .profiles = profiles, .refines = run < 2};
    uint64_t vectors = bins->samples < MANY_SAMPLES ? 1 : NS_MOST_PROFILE_VECTORS;
    size_t fitted = BASE_MIN(bins->samples / 2, FITTED_SAMPLES);

    *profiles =
        (struct ns_profiles){.vectors = (size_t)vectors,
                             .shares = BASE_NEW(ctx, ns_lanes, vectors * NS_LANES * bins->genes),
                             .members = BASE_NEW(ctx, ns_lanes, vectors * bins->samples),
                             .places = BASE_NEW(ctx, uint32_t, bins->samples),
                             .fitted = fitted,
                             .assigned = fitted,
                             .first_predicted = fitted};
    if (profiles->shares == NULL || profiles->members == NULL || profiles->places == NULL)
        return NS_ERR_NO_MEMORY;
    split_samples(bins->samples, run, profiles);
    ns_status status = start_fitting(ctx, &fitting);
    if (status == NS_OK)
        status = run_rounds(ctx, &fitting, run);
    base_free(fitting.logs);
    base_free(fitting.group_totals);
    return status;
}

/* Gives so many samples their members, and then fits the profiles to them for some rounds. */
static ns_status
assign_more(ns_context *ctx, struct fitting fitting, size_t samples, unsigned rounds)
{
    ns_status status = start_fitting(ctx, &fitting);

    fitting.profiles->assigned = samples;
    if (status == NS_OK)
        status = assign_samples(ctx, &fitting);
    for (unsigned round = 0; round < rounds && status == NS_OK; round++) {
        status = ns_each_gene(ctx, fitting.grades->bins->problem, 2, reshare_gene, &fitting);
        if (status == NS_OK)
            status = assign_samples(ctx, &fitting);
    }
    base_free(fitting.logs);
    base_free(fitting.group_totals);
    return status;
}

struct assessment {
    const struct ns_grades *grades;
    const struct ns_profiles *profiles;
    ns_add_priors_fn *predict;
    double *likelihoods;
};

static void
assess_gene(const void *job, size_t gene)
{
    const struct assessment *assessment = job;

    if (assessment->grades->bins->problem->calls[gene] == NS_CALL_MADE)
        assessment->likelihoods[gene] =
            assessment->predict(assessment->grades, assessment->profiles, gene, NULL);
}

ns_status
ns_profiles_assess(ns_context *ctx, struct ns_grades *grades, const struct ns_design *design,
                   struct ns_profiles *profiles, double *likelihoods)
{
    struct assessment assessment = {grades, profiles, BASE_SIMD_PICK(ctx, ns_add_priors),
                                    likelihoods};
    double cost = 10 * (double)profiles->fitted / (double)grades->bins->samples;

    BASE_TRY(assign_more(ctx,
                         (struct fitting){.grades = grades, .design = design, .profiles = profiles},
                         2 * profiles->fitted, 0));
    return ns_each_gene(ctx, grades->bins->problem, cost, assess_gene, &assessment);
}

ns_status
ns_profiles_extend(ns_context *ctx, struct ns_grades *grades, const struct ns_design *design,
                   struct ns_profiles *profiles)
{
    const struct ns_bins *bins = grades->bins;
    /* Among many samples of few genes, one sample cannot bend the profiles towards itself. */
    bool may_refit =
        bins->samples / bins->genes >= SAMPLES_PER_GENE && bins->samples / 2 <= FITTED_SAMPLES;

    return assign_more(ctx,
                       (struct fitting){.grades = grades, .design = design, .profiles = profiles},
                       bins->samples, may_refit ? REFIT_ROUNDS : 0);
}

void
ns_profiles_clear(struct ns_profiles *profiles)
{
    base_free(profiles->shares);
    base_free(profiles->members);
    base_free(profiles->places);
    *profiles = (struct ns_profiles){0};
}
