#include "graded/bins.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>

/* In standard deviations of a gene's values, without its outliers. */
#define CORE 3.0 /* within it bins are even; beyond it they widen */
#define OUTLYING 6.0
#define TAIL_BINS_PER_E 16.0

#define DEPTH_RANGE 2.0 /* in standard deviations of the depths' logarithms */

#define CENSORED_SPREAD 0.5 /* in doublings, of the intensities under a detection limit */

#define LEAST_SKEW 0.005 /* of a hump: the logarithm of its mean over its geometric mean */

enum {
    CORE_BINS = 48,  /* on each side of the mean */
    SIDE_BINS = 126, /* the same with the tail */
    DEPTH_CLASSES = 6,
    COUNT_CLASSES = 25,
    EXACT_COUNTS = 10,
    COLUMNS = NS_LANES /* genes that are read together: a cache line of each sample */
};

struct coding {
    struct ns_bins *bins;
    double *columns;        /* COLUMNS genes for each worker */
    uint8_t *depth_classes; /* by place */
};

static double
scaled(const struct ns_bins *bins, size_t sample, double value)
{
    const struct ns_survey *survey = bins->survey;

    if (survey->measurement == NS_MEASUREMENT_NORMALISED_COUNTS && value > 0)
        return fmin(round(ns_unlog(&survey->normalisation, value) * survey->depths[sample] /
                          survey->normalisation.typical_unit),
                    NS_MAX_VALUE);
    return bins->log_scale ? log2(value + bins->log_shift) - bins->log_origin : value;
}

double
ns_bins_unscale(const struct ns_bins *bins, double level)
{
    const struct ns_normalisation *how = &bins->survey->normalisation;

    if (bins->survey->measurement != NS_MEASUREMENT_NORMALISED_COUNTS)
        return bins->log_scale ? exp2(level + bins->log_origin) - bins->log_shift : level;
    level *= how->typical_unit;
    return how->log_base > 0 ? log1p(level) / how->log_base : level;
}

/* Replaces the mean and the deviation by those of the values within `reach` of the mean. */
static void
trim(const double *values, size_t count, double reach, double *mean, double *deviation)
{
    double kept = 0, sum = 0, squares = 0;

    for (size_t i = 0; i < count; i++) {
        double offset = values[i] - *mean;
        if (fabs(offset) <= reach) {
            kept++;
            sum += offset;
            squares += offset * offset;
        }
    }
    double variance = kept > 0 ? squares / kept - (sum / kept) * (sum / kept) : 0;
    if (variance > 1e-12 * *deviation * *deviation) {
        *mean += sum / kept;
        *deviation = sqrt(variance);
    }
}

static void
code_values(const struct ns_bins *bins, const double *values, uint8_t *codes)
{
    bool has_zero_bin = bins->survey->measurement == NS_MEASUREMENT_DROPOUT;
    double mean = NAN, deviation = 0;

    for (size_t i = 0; i < bins->samples && isnan(mean); i++)
        mean = values[i];
    trim(values, bins->samples, INFINITY, &mean, &deviation);
    trim(values, bins->samples, OUTLYING * deviation, &mean, &deviation);
    double scale = deviation > 0 ? 1 / (CORE * deviation) : 0;
    for (size_t i = 0; i < bins->samples; i++) {
        double offset = (values[i] - mean) * scale, far = fabs(offset);
        if (isnan(offset) || (has_zero_bin && values[i] == 0)) {
            codes[i] = isnan(offset) ? NS_MISSING_BIN : NS_ZERO_BIN;
            continue;
        }
        int step = (int)(far < 1 ? far * CORE_BINS
                                 : fmin(CORE_BINS + TAIL_BINS_PER_E * log(far), SIDE_BINS));
        codes[i] = (uint8_t)(NS_ZERO_BIN + 1 + SIDE_BINS + (offset < 0 ? -step : step + 1));
    }
}

static void
code_counts(const struct coding *coding, const double *values, uint8_t *codes)
{
    size_t samples = coding->bins->samples;
    double largest = COUNT_CLASSES;

    for (size_t i = 0; i < samples; i++)
        largest = values[i] > largest ? values[i] : largest;
    double scale = (COUNT_CLASSES - EXACT_COUNTS) / log(1.01 * largest / EXACT_COUNTS);
    for (size_t i = 0; i < samples; i++) {
        double class = values[i] >= EXACT_COUNTS
                           ? EXACT_COUNTS + scale * log(values[i] / EXACT_COUNTS)
                           : values[i];
        codes[i] = isnan(class) ? NS_MISSING_BIN
                                : (uint8_t)(NS_ZERO_BIN + 1 + (int)class * DEPTH_CLASSES +
                                            coding->depth_classes[i]);
    }
}

/* Describes the bins, and numbers them again without the empty ones. Returns how many remain. */
static size_t
describe_bins(const struct ns_bins *bins, const double *values, uint8_t *codes, struct ns_bin *out)
{
    const double *depths = ns_is_counted(bins->survey->measurement) ? bins->survey->depths : NULL;
    struct ns_bin sums[NS_MOST_BINS] = {{0}};
    double origins[NS_MOST_BINS] = {0};
    uint8_t numbers[NS_MOST_BINS] = {NS_MISSING_BIN, NS_ZERO_BIN};
    size_t count = NS_ZERO_BIN + 1;

    for (size_t i = 0; i < bins->samples; i++)
        origins[codes[i]] = values[i];
    for (size_t i = 0; i < bins->samples; i++) {
        struct ns_bin *sum = &sums[codes[i]];
        double offset = values[i] - origins[codes[i]];
        sum->size++;
        sum->mean += offset;
        sum->variance += offset * offset;
        sum->depth += depths != NULL ? depths[bins->problem->data->order[i]] : 1;
    }
    out[NS_MISSING_BIN] = (struct ns_bin){.size = sums[NS_MISSING_BIN].size};
    out[NS_ZERO_BIN] = (struct ns_bin){.size = sums[NS_ZERO_BIN].size};
    for (size_t code = count; code < NS_MOST_BINS; code++) {
        const struct ns_bin *sum = &sums[code];
        if (sum->size == 0)
            continue;
        double offset = sum->mean / sum->size;
        numbers[code] = (uint8_t)count;
        out[count++] = (struct ns_bin){sum->size, origins[code] + offset,
                                       fmax(sum->variance / sum->size - offset * offset, 0),
                                       sum->depth / sum->size};
    }
    /* As one exact value, the zeros would reward any model that puts a narrow level there. */
    if (bins->survey->is_censored && bins->log_scale && count > NS_ZERO_BIN + 1 &&
        out[NS_ZERO_BIN + 1].mean <= scaled(bins, 0, 0))
        out[NS_ZERO_BIN + 1].variance = CENSORED_SPREAD * CENSORED_SPREAD;
    for (size_t i = 0; i < bins->samples; i++)
        codes[i] = numbers[codes[i]];
    return count;
}

static ns_status
code_columns(ns_context *ctx, void *job, size_t item, unsigned worker)
{
    const struct coding *coding = job;
    struct ns_bins *bins = coding->bins;
    const ns_data *data = bins->problem->data;
    size_t first = item * COLUMNS, count = BASE_MIN(COLUMNS, bins->genes - first);
    double *columns = coding->columns + worker * (size_t)COLUMNS * bins->samples;

    for (size_t i = 0; i < bins->samples; i++) {
        const double *row = data->values + (size_t)data->order[i] * bins->genes + first;
        for (size_t j = 0; j < count; j++)
            columns[j * bins->samples + i] = bins->problem->calls[first + j] == NS_CALL_MADE
                                                 ? scaled(bins, data->order[i], row[j])
                                                 : NAN;
    }
    for (size_t g = first; g < first + count; g++) {
        const double *values = columns + (g - first) * bins->samples;
        uint8_t *codes = bins->codes + g * bins->samples;
        if (ns_is_counted(bins->survey->measurement))
            code_counts(coding, values, codes);
        else
            code_values(bins, values, codes);
        bins->starts[g + 1] = describe_bins(bins, values, codes, bins->all + g * bins->room);
    }
    return base_poll(ctx, 0);
}

static void
classify_depths(const struct coding *coding)
{
    const struct ns_bins *bins = coding->bins;
    double *logs = coding->columns, mean = 0, deviation = 0;

    for (size_t i = 0; i < bins->samples; i++)
        logs[i] = log(bins->survey->depths[bins->problem->data->order[i]]);
    trim(logs, bins->samples, INFINITY, &mean, &deviation);
    for (size_t i = 0; i < bins->samples && deviation > 0; i++) {
        double class = DEPTH_CLASSES * (1 + (logs[i] - mean) / (DEPTH_RANGE * deviation)) / 2;
        coding->depth_classes[i] = (uint8_t)fmin(fmax(class, 0), DEPTH_CLASSES - 1);
    }
}

ns_status
ns_bins_init(ns_context *ctx, const struct ns_problem *problem, const struct ns_survey *survey,
             struct ns_bins *bins)
{
    size_t genes = problem->genes, samples = problem->data->samples;
    size_t items = (genes + COLUMNS - 1) / COLUMNS;
    unsigned workers = base_workers(ctx, items, 10.0 * (double)genes * (double)samples);

    *bins = (struct ns_bins){.problem = problem,
                             .survey = survey,
                             .genes = genes,
                             .samples = samples,
                             .room = BASE_MIN(NS_MOST_BINS, samples + 2)};
    if (survey->measurement == NS_MEASUREMENT_CONTINUOUS) {
        bins->log_scale = problem->log_scale;
        bins->log_shift = problem->log_shift;
    } else if (survey->measurement == NS_MEASUREMENT_DROPOUT) {
        bins->log_scale = survey->needs_logs;
        bins->log_shift = survey->log_shift > 0 ? survey->log_shift : 1;
    }
    if (bins->log_scale && bins->log_shift > 0 && ns_starts_at_zero(survey))
        bins->log_origin = log2(bins->log_shift);
    bins->codes = BASE_NEW(ctx, uint8_t, (uint64_t)genes * samples);
    bins->all = BASE_NEW(ctx, struct ns_bin, (uint64_t)genes * bins->room);
    bins->starts = BASE_NEW(ctx, size_t, genes + 1);
    struct coding coding = {bins, BASE_NEW(ctx, double, (uint64_t)workers *COLUMNS *samples),
                            BASE_NEW(ctx, uint8_t, samples)};
    ns_status status = NS_ERR_NO_MEMORY;
    if (bins->codes && bins->all && bins->starts && coding.columns && coding.depth_classes) {
        if (ns_is_counted(survey->measurement))
            classify_depths(&coding);
        status = base_parallel(ctx, workers, items, code_columns, &coding);
    }
    for (size_t g = 0; g < genes && status == NS_OK; g++)
        bins->starts[g + 1] += bins->starts[g];
    base_free(coding.columns);
    base_free(coding.depth_classes);
    return status;
}

void
ns_bins_clear(struct ns_bins *bins)
{
    base_free(bins->codes);
    base_free(bins->all);
    base_free(bins->starts);
    *bins = (struct ns_bins){0};
}

double
ns_hump_likelihood(const struct ns_bins *bins, size_t gene)
{
    const struct ns_bin *bin = ns_gene_bins(bins, gene);
    const struct ns_moments *moments = &bins->problem->moments[gene];
    double best = -log(moments->deviation * sqrt(2 * M_PI * M_E)), logs = 0, squares = 0;

    /* Noise may take a hump that starts at 0 a little below it. */
    double origin =
        bin[NS_ZERO_BIN + 1].mean > 0 ? 0 : bin[NS_ZERO_BIN + 1].mean - moments->deviation / 4;
    double mean = moments->mean - origin;

    for (size_t b = NS_ZERO_BIN + 1; b < ns_bin_count(bins, gene) && !bins->log_scale; b++) {
        double relative = log((bin[b].mean - origin) / mean);
        logs += bin[b].size / moments->count * relative;
        squares += bin[b].size / moments->count * relative * relative;
    }
    if (logs < -LEAST_SKEW) {
        /* Minka's closed form of the gamma distribution's shape. */
        double shape = (3 + logs + sqrt((logs + 3) * (logs + 3) - 24 * logs)) / (-12 * logs);
        double gamma = shape * (log(shape) - 1) + (shape - 1) * logs - ns_log_gamma(shape);
        double lognormal = -logs - 0.5 * log(2 * M_PI * M_E * (squares - logs * logs));
        best = fmax(best, fmax(gamma, lognormal) - log(mean));
    }
    return moments->count * best;
}

double
ns_log_gamma(double x)
{
    /* Stirling's series, three steps up. lgamma() sets a global, which threads may not share. */
    double y = x + 3;

    return (y - 0.5) * log(y) - y + 0.5 * log(2 * M_PI) + 1 / (12 * y) - log(x * (x + 1) * (x + 2));
}
