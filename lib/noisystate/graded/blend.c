#include "graded/blend.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "graded/forecast.h"

#include <math.h>
#include <string.h>

#define PERSISTENCE 0.9       /* of a grade, over a typical interval */
#define MOST_PERSISTENCE 0.99 /* however close two times are */
#define RIDGE 1.0             /* the precision of the weights about the profiles alone */
#define ENSEMBLE_WORK 3e5     /* values times pairs of runs, beyond which there is one pair */
#define SELDOM 0.05           /* the share of zeros among a gene's samples that are on */
#define SETTLED_GAIN 0.05

enum {
    FITTED_VALUES = 1 << 15,
    FITTED_GENES = 64,
    NEWTON_STEPS = 12,
    REFINEMENTS = 5,
    FORECAST_ROUND = 2, /* by which the states are good enough to forecast from */
    COLUMNS = NS_LANES  /* genes that are written together: a cache line of each sample */
};

_Static_assert(NS_TERMS <= NS_LANES, "the slopes of all terms are one vector");

/* What one worker needs for a gene. */
struct workspace {
    struct ns_terms terms;
    double *columns;
};

static ns_status
workspace_init(ns_context *ctx, const struct ns_blend *blend, struct workspace *space)
{
    uint64_t samples = blend->grades->bins->samples;
    struct ns_terms *terms = &space->terms;

    terms->terms = BASE_NEW(ctx, ns_lanes, samples * blend->term_count);
    terms->priors = BASE_NEW(ctx, ns_lanes, samples);
    terms->expected = BASE_NEW(ctx, ns_lanes, samples);
    terms->group_counts = BASE_NEW(ctx, ns_lanes, blend->design->group_count);
    space->columns = BASE_NEW(ctx, double, samples *COLUMNS);
    bool has_all =
        terms->terms && terms->priors && terms->expected && terms->group_counts && space->columns;
    return has_all ? NS_OK : NS_ERR_NO_MEMORY;
}

static void
workspace_clear(const struct workspace *space)
{
    base_free(space->terms.terms);
    base_free(space->terms.priors);
    base_free(space->terms.expected);
    base_free(space->terms.group_counts);
    base_free(space->columns);
}

/* Lists at most FITTED_VALUES of the values, spread over the data, as ns_find_slopes_fn wants. */
static ns_status
pick_values(ns_context *ctx, const struct ns_blend *blend, const struct ns_terms *terms,
            ns_lanes *values, size_t *count)
{
    const struct ns_bins *bins = blend->grades->bins;
    size_t varying = bins->problem->varying_genes, width = blend->term_count, seen = 0;
    size_t genes = BASE_MIN(varying, BASE_MAX(FITTED_GENES, FITTED_VALUES / bins->samples));
    size_t gene_stride = (varying + genes - 1) / genes;
    size_t stride = (bins->samples + FITTED_VALUES / genes - 1) / (FITTED_VALUES / genes);

    for (size_t g = 0; g < bins->genes; g++) {
        const uint8_t *codes = bins->codes + g * bins->samples;
        if (bins->problem->calls[g] != NS_CALL_MADE || seen++ % gene_stride != 0)
            continue;
        BASE_SIMD_PICK(ctx, ns_find_terms)(blend, g, terms);
        for (size_t i = seen % stride; i < bins->samples; i += stride) {
            ns_lanes *value = values + (*count)++ * (width + 1);
            memcpy(value, terms->terms + i * width, width * sizeof *value);
            value[width] = blend->grades->likelihoods[bins->starts[g] + codes[i]];
        }
        BASE_TRY(base_poll(ctx, 0));
    }
    return NS_OK;
}

/* The step of Berndt, Hall, Hall and Hausman: Newton's, with the slopes' products as curvature. */
static ns_lanes
find_step(struct ns_blend_slopes slopes, size_t terms)
{
    for (size_t i = 0; i < terms; i++)
        slopes.products[i][i] += RIDGE;
    for (size_t i = 0; i < terms; i++) {
        for (size_t j = 0; j < terms; j++) {
            double factor = j == i ? 0 : slopes.products[j][i] / slopes.products[i][i];
            slopes.products[j] -= factor * slopes.products[i];
            slopes.gradient[j] -= factor * slopes.gradient[i];
        }
    }
    for (size_t i = 0; i < terms; i++)
        slopes.gradient[i] /= slopes.products[i][i];
    return slopes.gradient;
}

static ns_status
climb(ns_context *ctx, struct ns_blend *blend, const ns_lanes *values, size_t count)
{
    const ns_lanes start = {1}; /* the profiles alone */
    ns_lanes best = start, step = {0};
    double best_likelihood = -INFINITY;

    for (unsigned i = 0; i < NEWTON_STEPS; i++) {
        ns_lanes weights = best + step, offsets = weights - start;
        struct ns_blend_slopes slopes;
        memcpy(blend->weights, &weights, sizeof blend->weights);
        BASE_SIMD_PICK(ctx, ns_find_slopes)(blend, values, count, &slopes);
        double gain = slopes.likelihood - RIDGE / 2 * ns_sum(offsets * offsets) - best_likelihood;
        if (fabs(gain) < SETTLED_GAIN)
            break;
        if (gain > 0) {
            best = weights;
            best_likelihood = slopes.likelihood - RIDGE / 2 * ns_sum(offsets * offsets);
            slopes.gradient -= RIDGE * offsets;
            step = find_step(slopes, blend->term_count);
        } else {
            step /= 3;
        }
        BASE_TRY(base_poll(ctx, 0));
    }
    memcpy(blend->weights, &best, sizeof blend->weights);
    return NS_OK;
}

static ns_status
fit_weights(ns_context *ctx, struct ns_blend *blend)
{
    const struct ns_bins *bins = blend->grades->bins;
    uint64_t most = BASE_MIN(FITTED_VALUES, (uint64_t)bins->genes * bins->samples);
    ns_lanes *values = BASE_NEW(ctx, ns_lanes, most * (blend->term_count + 1));
    struct workspace space = {0};
    size_t count = 0;
    ns_status status = values != NULL ? workspace_init(ctx, blend, &space) : NS_ERR_NO_MEMORY;

    if (status == NS_OK)
        status = pick_values(ctx, blend, &space.terms, values, &count);
    if (status == NS_OK)
        status = climb(ctx, blend, values, count);
    workspace_clear(&space);
    base_free(values);
    return status;
}

static ns_status
find_persistence(ns_context *ctx, struct ns_blend *blend)
{
    const ns_data *data = blend->grades->bins->problem->data;
    const double *intervals = blend->design->intervals;

    blend->persistence = BASE_NEW(ctx, double, data->samples);
    if (blend->persistence == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t i = 0; i < data->samples; i++)
        if (data->continues[i])
            blend->persistence[i] =
                MOST_PERSISTENCE * pow(PERSISTENCE, intervals != NULL ? intervals[i] : 1);
    return NS_OK;
}

/* The blend tells noise from expression better than the profiles alone, so the levels gain by it.
 */
static ns_status
refine_levels(ns_context *ctx, struct ns_blend *blend)
{
    double *likelihoods = BASE_NEW(ctx, double, blend->grades->bins->genes);
    ns_status status =
        likelihoods != NULL ? ns_blend_predict(ctx, blend, likelihoods, NULL) : NS_ERR_NO_MEMORY;

    base_free(likelihoods);
    BASE_TRY(status);
    ns_grades_update(blend->grades);
    BASE_TRY(ns_grades_weigh(ctx, blend->grades));
    return fit_weights(ctx, blend);
}

/* Adds the forecasts, from the states that the blend gives so far. */
static ns_status
add_forecasts(ns_context *ctx, struct ns_blend *blend)
{
    const struct ns_bins *bins = blend->grades->bins;
    uint64_t values = (uint64_t)bins->genes * bins->samples;
    double *likelihoods = BASE_NEW(ctx, double, bins->genes), *on = BASE_NEW(ctx, double, values);
    ns_status status = NS_ERR_NO_MEMORY;

    blend->forecasts = BASE_NEW(ctx, float, values);
    if (likelihoods != NULL && on != NULL && blend->forecasts != NULL)
        status = ns_blend_predict(ctx, blend, likelihoods, on);
    if (status == NS_OK)
        status = ns_forecast(ctx, blend->grades, blend->design, on, blend->forecasts);
    base_free(likelihoods);
    base_free(on);
    BASE_TRY(status);
    blend->term_count = NS_TERMS;
    return fit_weights(ctx, blend);
}

ns_status
ns_blend_fit(ns_context *ctx, struct ns_grades *grades, const struct ns_design *design,
             const struct ns_fit *rules, struct ns_blend *blend)
{
    double values = (double)grades->bins->genes * (double)grades->bins->samples;
    size_t size = 2 * (size_t)fmax(1, fmin(ENSEMBLE_WORK / values, NS_MOST_ENSEMBLE / 2.0));

    *blend = (struct ns_blend){.grades = grades, .design = design, .rules = rules};
    blend->term_count = design->relation == NS_RELATION_CONSECUTIVE ? NS_TERM_SERIES + 1
                        : rules != NULL                             ? NS_TERM_RULES + 1
                        : design->group_count > 1                   ? NS_TERM_GROUP + 1
                                                                    : NS_TERM_GROUP;
    BASE_TRY(find_persistence(ctx, blend));
    while (blend->ensemble_size < size) {
        struct ns_profiles *profiles = &blend->ensemble[blend->ensemble_size++];
        BASE_TRY(
            ns_profiles_fit(ctx, grades, design, (unsigned)blend->ensemble_size - 1, profiles));
        BASE_TRY(ns_profiles_extend(ctx, grades, design, profiles));
    }
    BASE_TRY(fit_weights(ctx, blend));
    for (unsigned round = 0; round < REFINEMENTS && values <= FITTED_VALUES; round++) {
        if (blend->term_count > NS_TERM_SERIES && round == FORECAST_ROUND)
            BASE_TRY(add_forecasts(ctx, blend));
        BASE_TRY(refine_levels(ctx, blend));
    }
    return NS_OK;
}

void
ns_blend_clear(struct ns_blend *blend)
{
    for (size_t e = 0; e < blend->ensemble_size; e++)
        ns_profiles_clear(&blend->ensemble[e]);
    base_free(blend->persistence);
    base_free(blend->forecasts);
}

struct prediction {
    const struct ns_blend *blend;
    struct workspace *spaces;
    double *likelihoods, *on;
};

/* In a gene that is seldom missed, other genes are not reason enough to call a zero on. */
static void
respect_zeros(const struct ns_bins *bins, size_t gene, double *on)
{
    const struct ns_bin *bin = ns_gene_bins(bins, gene);
    const uint8_t *codes = bins->codes + gene * bins->samples;
    double all = 0, missed = 0;

    for (size_t i = 0; i < bins->samples; i++) {
        double seen = codes[i] != NS_MISSING_BIN ? on[i] : 0;
        all += seen;
        missed += bin[codes[i]].mean == 0 ? seen : 0;
    }
    for (size_t i = 0; i < bins->samples && missed < SELDOM * all; i++)
        if (on[i] > 0.5 && codes[i] != NS_MISSING_BIN && bin[codes[i]].mean == 0)
            on[i] = 0.5;
}

static double
predict_gene(ns_context *ctx, const struct ns_blend *blend, size_t gene,
             const struct ns_terms *terms, double *on)
{
    const struct ns_grades *grades = blend->grades;
    ns_lanes calls[NS_MOST_BINS], weights[NS_MOST_BINS];

    memset(weights, 0, ns_bin_count(grades->bins, gene) * sizeof *weights);
    BASE_SIMD_PICK(ctx, ns_find_terms)(blend, gene, terms);
    BASE_SIMD_PICK(ctx, ns_call_bins)(grades, gene, calls);
    double likelihood =
        BASE_SIMD_PICK(ctx, ns_combine)(blend, gene, terms->terms, calls, weights, on);
    BASE_SIMD_PICK(ctx, ns_sum_bins)(grades, gene, weights);
    if (grades->bins->survey->measurement != NS_MEASUREMENT_CONTINUOUS)
        respect_zeros(grades->bins, gene, on);
    return likelihood;
}

static ns_status
predict_columns(ns_context *ctx, void *job, size_t item, unsigned worker)
{
    const struct prediction *prediction = job;
    const struct workspace *space = &prediction->spaces[worker];
    const struct ns_bins *bins = prediction->blend->grades->bins;
    size_t first = item * COLUMNS, count = BASE_MIN(COLUMNS, bins->genes - first);

    for (size_t g = first; g < first + count; g++) {
        if (bins->problem->calls[g] == NS_CALL_MADE)
            prediction->likelihoods[g] = predict_gene(ctx, prediction->blend, g, &space->terms,
                                                      space->columns + (g - first) * bins->samples);
        BASE_TRY(base_poll(ctx, 1));
    }
    for (size_t i = 0; i < bins->samples && prediction->on != NULL; i++) {
        double *row = prediction->on + (size_t)bins->problem->data->order[i] * bins->genes + first;
        for (size_t j = 0; j < count; j++)
            row[j] = BASE_MIN(space->columns[j * bins->samples + i], 1);
    }
    return NS_OK;
}

ns_status
ns_blend_predict(ns_context *ctx, const struct ns_blend *blend, double *likelihoods, double *on)
{
    const struct ns_bins *bins = blend->grades->bins;
    size_t items = (bins->genes + COLUMNS - 1) / COLUMNS;
    unsigned workers = base_workers(ctx, items, 40.0 * (double)bins->genes * (double)bins->samples);
    struct prediction prediction = {blend, BASE_NEW(ctx, struct workspace, workers), likelihoods,
                                    on};
    ns_status status = NS_OK;

    if (prediction.spaces == NULL)
        return NS_ERR_NO_MEMORY;
    base_stage(ctx, "calling the states", bins->genes);
    for (unsigned w = 0; w < workers && status == NS_OK; w++)
        status = workspace_init(ctx, blend, &prediction.spaces[w]);
    if (status == NS_OK)
        status = base_parallel(ctx, workers, items, predict_columns, &prediction);
    for (unsigned w = 0; w < workers; w++)
        workspace_clear(&prediction.spaces[w]);
    base_free(prediction.spaces);
    return status;
}
