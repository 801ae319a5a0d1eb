#include "graded/survey.h"

#include "base/memory.h"
#include "infer/fit.h"

#include <float.h>
#include <math.h>

#define MANY_ZEROS 0.05        /* their share, from which they are an outcome of their own */
#define FLOOR_HEIGHT 0.05      /* of a gene's expressed level */
#define FLOOR_SHARE 0.15       /* of the values, that lie so low */
#define WIDE_SPREAD 0.3        /* the squared coefficient of variation of the expressed values */
#define MOST_SPARSE_COUNT 30.0 /* beyond such levels, sampling is not what limits counts */
#define SMALL_COUNT 3.0

/* Intensities were cut off at a detection limit if this share of them lie within reach of it. */
#define CROWDED_LIMIT 0.02
#define LIMIT_REACH 1.25
#define LEAST_LIMIT 4.0 /* lower ones are small counts, or rounding */

/* Two equal bands of a gene's expressed level, and by how much a tail fills the upper one more. */
#define LOWER_BAND 0.2
#define UPPER_BAND 0.45
#define BAND_REACH 0.05
#define TAIL_RATIO 2.0

/* By how much the octave under half way must outnumber an octave further down, for a valley. */
#define VALLEY_RATIO 8.0
#define WIDE_VALLEY_RATIO 3.3   /* the same where the expressed values spread widely, or are few */
#define EMPTY_VALLEY_RATIO 30.0 /* and with the half octave above */
#define LEAST_BELOW 0.1         /* the share of the values that lie under the valley */

enum {
    SURVEYED_SAMPLES = 4096,
    HALF_OCTAVES = 12, /* of a gene's expressed level, downwards */
    HALF_WAY = 2       /* the first of them that a cut half way calls off */
};

/* A gene's sums of powers. Weighted by the value itself, they ignore what is not expressed. */
struct powers {
    double first, second, third;
};

struct overview {
    double values, zeros, floor, largest;
    double least, near_least; /* the least positive value, and how many are close to it */
    double strays;            /* between the floor and the lower band */
    double lower_band, upper_band;
    double half_octaves[HALF_OCTAVES + 1]; /* the last has all lower values */
    double log_levels;
    double genes, wide_genes, abundant_genes;
    bool has_fractions, has_small_counts;
};

static void
add_height(const struct powers *own, double value, struct overview *overview)
{
    double height = own->second > 0 ? value * own->first / own->second : NAN;

    overview->near_least += value > 0 && value < LIMIT_REACH * overview->least;
    overview->floor += height < FLOOR_HEIGHT;
    overview->strays += height >= FLOOR_HEIGHT && height <= LOWER_BAND - BAND_REACH;
    overview->lower_band += fabs(height - LOWER_BAND) < BAND_REACH;
    overview->upper_band += fabs(height - UPPER_BAND) < BAND_REACH;
    if (height < 1)
        overview->half_octaves[height > 0
                                   ? BASE_MIN(-1 - ilogb(height * height + DBL_MIN), HALF_OCTAVES)
                                   : HALF_OCTAVES]++;
}

static bool
are_mostly_wide(const struct overview *overview)
{
    return 2 * overview->wide_genes > overview->genes;
}

/* As many values as an octave about this half octave has. */
static double
density_at(const struct overview *overview, size_t i)
{
    const double *counts = overview->half_octaves;

    return counts[i] + (counts[i - 1] + (i + 1 < HALF_OCTAVES ? counts[i + 1] : counts[i])) / 2;
}

/* The emptiest half octave that has a floor below it, or 0. */
static size_t
find_emptiest(const struct overview *overview)
{
    double below = overview->half_octaves[HALF_OCTAVES], least = INFINITY;
    size_t lowest = 0, highest = 0;

    for (size_t i = HALF_OCTAVES - 1; i > HALF_WAY; below += overview->half_octaves[i--]) {
        double density = density_at(overview, i);
        if (below <= LEAST_BELOW * overview->values || density > least)
            continue;
        lowest = density < least ? i : lowest;
        highest = i;
        least = density;
    }
    return (lowest + highest) / 2;
}

/*
 * Where the expressed values reach down to half of their level, and yet stay clear of the floor:
 * the height of the valley between. Genes in transit would fill it, and then this is 0.
 */
static double
find_valley(const struct overview *overview, size_t samples)
{
    const double *counts = overview->half_octaves;
    size_t i = find_emptiest(overview);
    double tail = counts[HALF_WAY] + counts[HALF_WAY + 1];

    if (i == 0)
        return 0;
    double ratio =
        are_mostly_wide(overview) || samples < NS_FEW_SAMPLES ? WIDE_VALLEY_RATIO : VALLEY_RATIO;
    bool is_valley = tail > ratio * (density_at(overview, i) + 0.5) ||
                     tail + counts[HALF_WAY - 1] > EMPTY_VALLEY_RATIO * (2 * counts[i] + 1);
    return is_valley ? exp2(-((double)i + 0.5) / 2) : 0;
}

/*
 * Genes in transit pass through both bands. Values in the upper one alone are the tail of noise
 * that grows with the level, and a cut half way would call them off. But logarithms would call
 * stray values on, unless these are the tail of a floor above zero.
 */
static bool
has_proportional_noise(const struct overview *overview)
{
    double strays = fmax(overview->strays - (overview->floor - overview->zeros), 0);

    return are_mostly_wide(overview) ||
           overview->upper_band > TAIL_RATIO * (overview->lower_band + strays);
}

/* Then a zero is only the lowest of a gene's values, and off may lie well above it. */
static bool
has_detection_limit(const struct overview *overview)
{
    return overview->zeros > 0 && overview->least >= LEAST_LIMIT &&
           overview->near_least > CROWDED_LIMIT * (overview->values - overview->zeros);
}

static ns_status
take_overview(ns_context *ctx, const struct ns_problem *problem, struct powers *powers,
              struct overview *overview)
{
    const ns_data *data = problem->data;
    size_t stride = (data->samples + SURVEYED_SAMPLES - 1) / SURVEYED_SAMPLES;

    for (size_t s = 0; s < data->samples; s += stride) {
        for (size_t g = 0; g < problem->genes; g++) {
            double value = data->values[s * problem->genes + g];
            if (problem->calls[g] != NS_CALL_MADE || isnan(value))
                continue;
            powers[g].first += value;
            powers[g].second += value * value;
            powers[g].third += value * value * value;
            overview->values++;
            overview->zeros += value == 0;
            overview->largest = BASE_MAX(overview->largest, value);
            overview->least = value > 0 ? BASE_MIN(overview->least, value) : overview->least;
            overview->has_fractions = overview->has_fractions || value != floor(value);
            overview->has_small_counts |= value == SMALL_COUNT;
        }
        BASE_TRY(ns_poll_samples(ctx, data, s / stride));
    }
    for (size_t s = 0; s < data->samples; s += stride)
        for (size_t g = 0; g < problem->genes; g++)
            add_height(&powers[g], data->values[s * problem->genes + g], overview);
    for (size_t g = 0; g < problem->genes; g++) {
        const struct powers *own = &powers[g];
        overview->genes += own->first > 0;
        overview->log_levels += own->second > 0 ? log(own->second / own->first) : 0;
        overview->wide_genes +=
            own->third * own->first > (1 + WIDE_SPREAD) * own->second * own->second;
        overview->abundant_genes += own->second > MOST_SPARSE_COUNT * own->first;
    }
    return NS_OK;
}

/* Each sample's total over what the genes that it has would give on average. */
static ns_status
find_depths(ns_context *ctx, const struct ns_problem *problem, struct ns_survey *survey)
{
    const ns_data *data = problem->data;

    survey->lacks_depths = problem->varying_genes < NS_DEPTH_GENES;
    for (size_t s = 0; s < data->samples; s++) {
        double total = 1, expected = 1;
        for (size_t g = 0; g < problem->genes && !survey->lacks_depths; g++) {
            double value = data->values[s * problem->genes + g];
            total += isnan(value) ? 0 : value;
            expected += isnan(value) ? 0 : problem->moments[g].mean;
        }
        survey->depths[s] = total / expected;
        BASE_TRY(ns_poll_samples(ctx, data, s));
    }
    return NS_OK;
}

static ns_status
find_measurement(ns_context *ctx, const struct ns_problem *problem, const struct overview *overview,
                 struct ns_survey *survey)
{
    bool is_normalised = false;

    survey->measurement = NS_MEASUREMENT_DROPOUT;
    survey->depths = BASE_NEW(ctx, double, problem->data->samples);
    if (survey->depths == NULL)
        return NS_ERR_NO_MEMORY;
    if (overview->has_fractions) {
        BASE_TRY(ns_recover_depths(ctx, problem->data, survey->depths, &survey->normalisation,
                                   &is_normalised));
        if (is_normalised)
            survey->measurement = NS_MEASUREMENT_NORMALISED_COUNTS;
    } else if (overview->largest <= 1) {
        survey->measurement = NS_MEASUREMENT_CONTINUOUS; /* states, called already */
    } else if (overview->has_small_counts && 2 * overview->abundant_genes < overview->genes) {
        survey->measurement = NS_MEASUREMENT_COUNTS;
        return find_depths(ctx, problem, survey);
    }
    return NS_OK;
}

ns_status
ns_survey_values(ns_context *ctx, const struct ns_problem *problem, struct ns_survey *survey)
{
    struct overview overview = {.least = INFINITY};

    *survey = (struct ns_survey){.measurement = NS_MEASUREMENT_CONTINUOUS};
    if (problem->has_negatives)
        return NS_OK;
    struct powers *powers = BASE_NEW(ctx, struct powers, problem->genes);
    ns_status status =
        powers != NULL ? take_overview(ctx, problem, powers, &overview) : NS_ERR_NO_MEMORY;
    base_free(powers);
    BASE_TRY(status);
    survey->may_be_logs = overview.largest <= NS_LARGEST_LOG;
    survey->is_censored = !survey->may_be_logs && has_detection_limit(&overview);
    if (survey->is_censored)
        return NS_OK;
    survey->needs_logs = !survey->may_be_logs && has_proportional_noise(&overview);
    survey->has_floor = overview.floor > FLOOR_SHARE * overview.values && !survey->needs_logs;
    double valley = survey->needs_logs ? 0 : find_valley(&overview, problem->data->samples);
    if (valley > 0) {
        /* With this shift, the valley lies half way between 0 and the typical level. */
        survey->needs_logs = true;
        survey->log_shift =
            valley * valley / (1 - 2 * valley) * exp(overview.log_levels / overview.genes);
    }
    if (overview.zeros <= MANY_ZEROS * overview.values)
        return NS_OK;
    return find_measurement(ctx, problem, &overview, survey);
}
