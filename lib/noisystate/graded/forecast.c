#include "graded/forecast.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "rules/history.h"

#include <math.h>

#define LIFETIME 1.5    /* of a gene's product, in typical intervals */
#define FIRST_TRUST 0.5 /* in a series' first state, as a sign of the unknown ones before it */

/* The precisions of the coefficients, over that of a value. */
#define CONSTANT_RIDGE 0.5
#define CLOSE_RIDGE 0.5 /* of the regulators' past, and of the gene's own course */
#define OTHER_RIDGE 0.5 /* of the rest, for each partner */

enum feature {
    CONSTANT,
    OWN_PAST,
    OWN_FUTURE,
    PARTNERS_FIRST /* and then the past and the present of each partner */
};

enum {
    PARTNERS = 14,
    FEATURES = PARTNERS_FIRST + 2 * PARTNERS
};

struct job {
    const struct ns_grades *grades;
    const double *on;
    float *forecasts;
    struct ns_response *responses; /* of each step, to the next sample */
    double *features, *heights;    /* for each worker */
};

/* One gene's regression. */
struct regression {
    size_t width;
    double *features;                   /* `width` for each sample */
    double *heights;                    /* from the gene's own values; NaN for a missing one */
    double factors[FEATURES][FEATURES]; /* the normal equations, and then their Cholesky factor */
    double moments[FEATURES];           /* their right side, and then that over the factor */
};

/* The regulators, and then the genes that follow in the table. */
static size_t
choose_partners(const struct ns_problem *problem, size_t gene, uint32_t *partners,
                size_t *regulator_count)
{
    const struct ns_regulators *regulators = &problem->regulators[gene];
    size_t count = 0;

    for (size_t j = 0; j < regulators->count; j++)
        if (regulators->genes[j] != gene && problem->calls[regulators->genes[j]] == NS_CALL_MADE)
            partners[count++] = regulators->genes[j];
    *regulator_count = count;
    for (size_t step = 1; step < problem->genes && count < PARTNERS; step++) {
        uint32_t other = (uint32_t)((gene + step) % problem->genes);
        bool is_new = problem->calls[other] == NS_CALL_MADE;
        for (size_t j = 0; j < *regulator_count; j++)
            is_new &= partners[j] != other;
        if (is_new)
            partners[count++] = other;
    }
    return count;
}

/* Replaces a feature by its average over a lifetime before it, or after it. */
static void
average(const struct job *job, const struct regression *regression, size_t feature, bool is_past,
        bool with_present)
{
    const ns_data *data = job->grades->bins->problem->data;
    double mean = 0, last = 0;

    for (size_t step = 0; step < data->samples; step++) {
        size_t i = is_past ? step : data->samples - 1 - step, link = is_past ? i - 1 : i;
        double *cell = &regression->features[i * regression->width + feature], now = *cell;
        bool is_first = step == 0 || !data->continues[link];
        double before = is_first ? 0 : mean;
        mean = is_first ? FIRST_TRUST * now
                        : job->responses[link].activity * mean +
                              job->responses[link].before * last + job->responses[link].now * now;
        *cell = with_present ? mean : before;
        last = now;
    }
}

static void
add_own_features(const struct job *job, size_t gene, const struct regression *regression)
{
    const struct ns_bins *bins = job->grades->bins;
    const uint8_t *codes = bins->codes + gene * bins->samples;

    for (size_t i = 0; i < bins->samples; i++) {
        ns_lanes likelihoods = job->grades->likelihoods[bins->starts[gene] + codes[i]];
        double height = ns_sum(ns_normalised(likelihoods) * NS_HEIGHTS) - 0.5;
        double *features = regression->features + i * regression->width;
        bool is_seen = codes[i] != NS_MISSING_BIN;
        regression->heights[i] = is_seen ? height : NAN;
        features[CONSTANT] = 1;
        features[OWN_PAST] = features[OWN_FUTURE] = is_seen ? height : 0;
    }
    average(job, regression, OWN_PAST, true, false);
    average(job, regression, OWN_FUTURE, false, false);
}

static void
add_partner(const struct job *job, size_t partner, size_t feature,
            const struct regression *regression)
{
    const ns_data *data = job->grades->bins->problem->data;

    for (size_t i = 0; i < data->samples; i++) {
        double *cells = &regression->features[i * regression->width + feature];
        cells[0] = cells[1] = job->on[data->order[i] * data->genes.count + partner] - 0.5;
    }
    average(job, regression, feature, true, true);
}

static void
add_equations(struct regression *regression, size_t samples)
{
    for (size_t i = 0; i < samples; i++) {
        const double *features = regression->features + i * regression->width;
        for (size_t a = 0; a < regression->width && !isnan(regression->heights[i]); a++) {
            double feature = features[a];
            regression->moments[a] += feature * regression->heights[i];
            for (size_t b = a; b < regression->width; b++)
                regression->factors[a][b] += feature * features[b];
        }
    }
}

static void
factorise(struct regression *regression)
{
    for (size_t a = 0; a < regression->width; a++) {
        double *row = regression->factors[a], scale = 1 / sqrt(row[a]);
        for (size_t b = a; b < regression->width; b++)
            row[b] *= scale;
        for (size_t b = a + 1; b < regression->width; b++)
            for (size_t c = b; c < regression->width; c++)
                regression->factors[b][c] -= row[b] * row[c];
    }
}

/* Divides a vector by the factor's transpose. */
static void
whiten(const struct regression *regression, double *vector)
{
    for (size_t a = 0; a < regression->width; a++) {
        double element = vector[a] /= regression->factors[a][a];
        for (size_t b = a + 1; b < regression->width; b++)
            vector[b] -= element * regression->factors[a][b];
    }
}

/* A sample's leverage gives the forecast that the regression would make without it. */
static double
forecast_sample(const struct regression *regression, size_t sample)
{
    double *features = regression->features + sample * regression->width;
    double height = regression->heights[sample], fitted = 0, leverage = 0;

    whiten(regression, features);
    for (size_t a = 0; a < regression->width; a++) {
        fitted += features[a] * regression->moments[a];
        leverage += features[a] * features[a];
    }
    return isnan(height) ? fitted : (fitted - leverage * height) / (1 - leverage);
}

static ns_status
forecast_gene(ns_context *ctx, void *argument, size_t gene, unsigned worker)
{
    const struct job *job = argument;
    const struct ns_problem *problem = job->grades->bins->problem;
    size_t samples = problem->data->samples, regulators;
    uint32_t partners[PARTNERS];

    if (problem->calls[gene] != NS_CALL_MADE)
        return NS_OK;
    size_t count = choose_partners(problem, gene, partners, &regulators);
    struct regression regression = {.width = PARTNERS_FIRST + 2 * count,
                                    .features = job->features + worker * samples * FEATURES,
                                    .heights = job->heights + worker * samples};
    add_own_features(job, gene, &regression);
    for (size_t a = 0; a < regression.width; a++)
        regression.factors[a][a] = a == CONSTANT        ? CONSTANT_RIDGE
                                   : a < PARTNERS_FIRST ? CLOSE_RIDGE
                                                        : OTHER_RIDGE * (double)count;
    for (size_t j = 0, a = PARTNERS_FIRST; j < count; j++, a += 2) {
        add_partner(job, partners[j], a, &regression);
        if (j < regulators)
            regression.factors[a][a] = CLOSE_RIDGE;
    }
    add_equations(&regression, samples);
    factorise(&regression);
    whiten(&regression, regression.moments);
    for (size_t i = 0; i < samples; i++)
        job->forecasts[gene * samples + i] = (float)forecast_sample(&regression, i);
    return base_poll(ctx, 0);
}

ns_status
ns_forecast(ns_context *ctx, const struct ns_grades *grades, const struct ns_design *design,
            const double *on, float *forecasts)
{
    size_t genes = grades->bins->genes;
    uint64_t samples = grades->bins->samples;
    unsigned workers = base_workers(ctx, genes, 500.0 * (double)genes * (double)samples);
    struct job job = {grades,
                      on,
                      forecasts,
                      BASE_NEW(ctx, struct ns_response, samples),
                      BASE_NEW(ctx, double, workers *samples *FEATURES),
                      BASE_NEW(ctx, double, workers *samples)};
    ns_status status = NS_ERR_NO_MEMORY;

    if (job.responses && job.features && job.heights) {
        for (size_t i = 0; i < samples; i++)
            job.responses[i] = ns_response_after(
                (design->intervals != NULL ? design->intervals[i] : 1) / LIFETIME);
        status = base_parallel(ctx, workers, genes, forecast_gene, &job);
    }
    base_free(job.responses);
    base_free(job.features);
    base_free(job.heights);
    return status;
}
