#include "graded/survey.h"

#include "base/memory.h"

#include <math.h>

#define MANY_ZEROS 0.05        /* their share, from which they are an outcome of their own */
#define FLOOR_HEIGHT 0.05      /* of a gene's expressed level */
#define FLOOR_SHARE 0.15       /* of the values, that lie so low */
#define WIDE_SPREAD 0.3        /* the squared coefficient of variation of the expressed values */
#define LARGEST_LOG 30.0       /* beyond it, values are not logarithms or scores already */
#define MOST_SPARSE_COUNT 30.0 /* beyond such levels, sampling is not what limits counts */
#define SMALL_COUNT 3.0

/* Two equal bands of a gene's expressed level, and by how much a tail fills the upper one more. */
#define LOWER_BAND 0.2
#define UPPER_BAND 0.45
#define BAND_REACH 0.05
#define TAIL_RATIO 2.0

enum {
    SURVEYED_SAMPLES = 4096,
    DEPTH_GENES = 50 /* with fewer, a sample's total tells its states rather than its depth */
};

/* A gene's sums of powers. Weighted by the value itself, they ignore what is not expressed. */
struct powers {
    double first, second, third;
};

struct overview {
    double values, zeros, floor, largest;
    double strays; /* between the floor and the lower band */
    double lower_band, upper_band;
    double genes, wide_genes, abundant_genes;
    bool has_fractions, has_small_counts;
};

static void
add_height(const struct powers *own, double value, struct overview *overview)
{
    double height = own->second > 0 ? value * own->first / own->second : NAN;

    overview->floor += height < FLOOR_HEIGHT;
    overview->strays += height >= FLOOR_HEIGHT && height <= LOWER_BAND - BAND_REACH;
    overview->lower_band += fabs(height - LOWER_BAND) < BAND_REACH;
    overview->upper_band += fabs(height - UPPER_BAND) < BAND_REACH;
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

    return 2 * overview->wide_genes > overview->genes ||
           overview->upper_band > TAIL_RATIO * (overview->lower_band + strays);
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

    survey->lacks_depths = problem->varying_genes < DEPTH_GENES;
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
    struct overview overview = {0};

    *survey = (struct ns_survey){.measurement = NS_MEASUREMENT_CONTINUOUS};
    if (problem->has_negatives)
        return NS_OK;
    struct powers *powers = BASE_NEW(ctx, struct powers, problem->genes);
    ns_status status =
        powers != NULL ? take_overview(ctx, problem, powers, &overview) : NS_ERR_NO_MEMORY;
    base_free(powers);
    BASE_TRY(status);
    survey->needs_logs = overview.largest > LARGEST_LOG && has_proportional_noise(&overview);
    survey->has_floor = overview.floor > FLOOR_SHARE * overview.values && !survey->needs_logs;
    if (overview.zeros <= MANY_ZEROS * overview.values)
        return NS_OK;
    return find_measurement(ctx, problem, &overview, survey);
}
