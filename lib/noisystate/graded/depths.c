/*
 * Counts that were divided by each cell's depth, and perhaps taken as logarithms, are still whole
 * multiples of one unit within each cell. Finding the units gives back the counts and the depths.
 */
#include "graded/survey.h"

#include <math.h>

#define TOLERANCE 0.004    /* relative: three decimals of a logarithm, with room to spare */
#define LARGEST_CHECKED 40 /* rounding hides whether a larger count is whole */
#define MOST_MISFITS 0.03  /* the share of the samples that may have no unit */
#define LEAST_DEPTH_SPREAD 0.01

enum {
    LARGEST_LEAST_COUNT = 16,
    TRIED_SAMPLES = 256,
    LEAST_WITNESSES = 10 /* samples with two different counts */
};

struct lattice {
    double unit; /* 0 if the sample has only zeros, NaN if it has no unit */
    size_t expressed;
    bool is_witness;
};

double
ns_unlog(const struct ns_normalisation *how, double value)
{
    return how->log_base > 0 && value != 0 ? expm1(value * how->log_base) : value;
}

static bool
is_unit(const struct ns_normalisation *how, const double *values, size_t genes, double unit)
{
    size_t checked = 0, unchecked = 0;

    for (size_t g = 0; g < genes; g++) {
        if (!(values[g] > 0))
            continue;
        double count = ns_unlog(how, values[g]) / unit;
        if (!(count <= LARGEST_CHECKED))
            unchecked++;
        else if (fabs(count - round(count)) <= TOLERANCE * count)
            checked++;
        else
            return false;
    }
    return checked > unchecked;
}

/* The largest unit of a sample. */
static struct lattice
find_lattice(const ns_data *data, const struct ns_normalisation *how, size_t sample)
{
    size_t genes = data->genes.count;
    const double *values = data->values + sample * genes;
    double least = INFINITY, most = 0;
    struct lattice lattice = {0};

    for (size_t g = 0; g < genes; g++) {
        if (values[g] > 0) {
            least = BASE_MIN(least, values[g]);
            most = BASE_MAX(most, values[g]);
            lattice.expressed++;
        }
    }
    if (lattice.expressed == 0)
        return lattice;
    lattice.is_witness = most > least;
    for (int count = 1; count <= LARGEST_LEAST_COUNT; count++) {
        lattice.unit = ns_unlog(how, least) / count;
        if (is_unit(how, values, genes, lattice.unit))
            return lattice;
    }
    lattice.unit = NAN;
    return lattice;
}

/* The mean and the variance of the logarithms of the units. */
struct spread {
    double mean, variance;
};

static bool
has_units(const ns_data *data, const struct ns_normalisation *how, struct spread *spread)
{
    size_t stride = (data->samples + TRIED_SAMPLES - 1) / TRIED_SAMPLES, witnesses = 0, misfits = 0;
    double sum = 0, squares = 0;

    for (size_t s = 0; s < data->samples && (double)misfits <= MOST_MISFITS * TRIED_SAMPLES;
         s += stride) {
        struct lattice lattice = find_lattice(data, how, s);
        misfits += isnan(lattice.unit) != 0;
        if (lattice.is_witness && lattice.unit > 0) {
            witnesses++;
            sum += log(lattice.unit);
            squares += log(lattice.unit) * log(lattice.unit);
        }
    }
    if (witnesses < LEAST_WITNESSES || (double)misfits > MOST_MISFITS * (double)witnesses)
        return false;
    spread->mean = sum / (double)witnesses;
    spread->variance = fmax(squares / (double)witnesses - spread->mean * spread->mean, 0);
    return true;
}

/* The counts 2, 4 and 2 look like 1, 2 and 1 at half the depth: the other cells' depths decide. */
static double
likeliest_unit(struct lattice lattice, struct spread spread)
{
    double best = exp(spread.mean), least_cost = INFINITY;

    for (int factor = 1; factor <= LARGEST_LEAST_COUNT && lattice.unit > 0; factor++) {
        double offset = log(lattice.unit / factor) - spread.mean;
        double cost = offset * offset / (2 * spread.variance + LEAST_DEPTH_SPREAD) +
                      (double)(lattice.expressed - 1) * log(factor);
        if (cost >= least_cost)
            break;
        least_cost = cost;
        best = lattice.unit / factor;
    }
    return best;
}

/* Values that were only rounded have one unit, or multiples of it, in all samples. */
static bool
is_rounded(const ns_data *data)
{
    size_t count = BASE_MIN(data->samples, TRIED_SAMPLES) * data->genes.count;

    for (size_t i = 0; i < count; i++)
        if (fabs(100 * data->values[i] - round(100 * data->values[i])) > 1e-4)
            return false;
    return true;
}

ns_status
ns_recover_depths(ns_context *ctx, const ns_data *data, double *depths,
                  struct ns_normalisation *how, bool *found)
{
    static const double log_bases[] = {1, M_LN2, M_LN10, 0};
    struct spread spread = {0};

    *found = false;
    for (size_t i = 0; i < BASE_LENGTH(log_bases) && !*found; i++) {
        how->log_base = log_bases[i];
        *found = (how->log_base > 0 || !is_rounded(data)) && has_units(data, how, &spread);
    }
    if (!*found)
        return NS_OK;
    how->typical_unit = exp(spread.mean);
    for (size_t s = 0; s < data->samples; s++) {
        depths[s] = how->typical_unit / likeliest_unit(find_lattice(data, how, s), spread);
        BASE_TRY(ns_poll_samples(ctx, data, s));
    }
    return NS_OK;
}
