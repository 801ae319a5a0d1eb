/*
 * Samples that differ in library size or loading predict one another's values as cell types do.
 * But such a factor moves every gene, and all by as much. It is estimated as the mean of the genes'
 * logarithms, in which those that have little variation of their own count most.
 */
#include "infer/factor.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_STRENGTH 2.0      /* the factor's variance over that of the error in its estimate */
#define LEAST_OWN_VARIANCE 1e-4 /* of a gene's, so that no single gene becomes the factor */

/* A gene dissents if its slope on the factor is so far from 1, and so many standard errors more. */
#define SLOPE_TOLERANCE 0.5
#define SLOPE_ERRORS 2.0
#define MOST_DISSENT 0.1

/* A few genes may all switch together. Such a factor has two humps or a tail, or follows time. */
#define TWO_HUMPS 0.8 /* the share of the variance that the best split explains */
#define MOST_SKEWNESS 1.2
#define MOST_PERSISTENCE 0.5

/* So may a list of induced genes. But among many it must be plain, as a sample is easily deep. */
#define TWO_PLAIN_HUMPS 0.93
#define PLAIN_PERSISTENCE 0.65

enum {
    LEAST_GENES = 6,
    LEAST_SAMPLES = 4,
    LONGEST_LIST = 2000, /* of genes that may all respond alike */
    USED_GENES = 256,
    TESTED_SAMPLES = 512,
    ROUNDS = 5
};

struct reference {
    uint32_t gene;
    double mean, variance, weight;
    double count, with_factor, factor_squares; /* sums, with the factor as the others give it */
};

struct estimate {
    const ns_data *data;
    bool multiplies; /* else the values are logarithms already, and it adds */
    size_t count, stride;
    struct reference references[USED_GENES];
    double strength, dissent;
};

static double
value_at(const struct estimate *estimate, size_t sample, size_t gene)
{
    double value = estimate->data->values[sample * estimate->data->genes.count + gene];

    return !estimate->multiplies ? value : value > 0 ? log(value) : NAN;
}

/* A gene that is ever 0 does not show a factor. */
static bool
describe_gene(const struct estimate *estimate, uint32_t gene, struct reference *reference)
{
    const ns_data *data = estimate->data;
    double count = 0, mean = 0, squares = 0;

    for (size_t s = 0; s < data->samples; s += estimate->stride) {
        if (data->values[s * data->genes.count + gene] == 0)
            return false;
        double value = value_at(estimate, s, gene), offset = value - mean;
        if (!isnan(value)) {
            mean += offset / ++count;
            squares += offset * (value - mean);
        }
    }
    if (count < LEAST_SAMPLES || !(squares > 0))
        return false;
    *reference = (struct reference){
        .gene = gene, .mean = mean, .variance = squares / count, .weight = count / squares};
    return true;
}

static ns_status
choose_references(ns_context *ctx, const struct ns_problem *problem, struct estimate *estimate)
{
    size_t stride = (problem->genes + USED_GENES - 1) / USED_GENES;

    for (size_t first = 0; first < problem->genes; first += stride) {
        for (size_t g = first; g < BASE_MIN(first + stride, problem->genes); g++) {
            if (describe_gene(estimate, (uint32_t)g, &estimate->references[estimate->count])) {
                estimate->count++;
                break;
            }
        }
        BASE_TRY(base_poll(ctx, 0));
    }
    return NS_OK;
}

/* Fills in the references' offsets from their means. Returns their weighted sum, and the weight. */
static double
sum_offsets(const struct estimate *estimate, size_t sample, double *offsets, double *weight)
{
    double sum = 0;

    *weight = 0;
    for (size_t i = 0; i < estimate->count; i++) {
        const struct reference *reference = &estimate->references[i];
        offsets[i] = value_at(estimate, sample, reference->gene) - reference->mean;
        if (!isnan(offsets[i])) {
            sum += reference->weight * offsets[i];
            *weight += reference->weight;
        }
    }
    return sum;
}

static void
compare_with_others(struct estimate *estimate)
{
    double offsets[USED_GENES], weight;

    for (size_t i = 0; i < estimate->count; i++) {
        struct reference *reference = &estimate->references[i];
        reference->count = reference->with_factor = reference->factor_squares = 0;
    }
    for (size_t s = 0; s < estimate->data->samples; s += estimate->stride) {
        double sum = sum_offsets(estimate, s, offsets, &weight);
        for (size_t i = 0; i < estimate->count; i++) {
            struct reference *reference = &estimate->references[i];
            if (isnan(offsets[i]) || !(weight > reference->weight))
                continue;
            double factor = (sum - reference->weight * offsets[i]) / (weight - reference->weight);
            reference->count++;
            reference->with_factor += factor * offsets[i];
            reference->factor_squares += factor * factor;
        }
    }
}

/* Weighs each reference by what the factor leaves of its variance, and judges the factor. */
static void
reweigh_references(struct estimate *estimate)
{
    double shared = 0, total = 0, precision = 0, dissenters = 0;

    for (size_t i = 0; i < estimate->count; i++) {
        const struct reference *reference = &estimate->references[i];
        shared += reference->weight * reference->with_factor / fmax(reference->count, 1);
        total += reference->weight;
    }
    shared /= total;
    for (size_t i = 0; i < estimate->count; i++) {
        struct reference *reference = &estimate->references[i];
        double count = fmax(reference->count, 1), covariance = reference->with_factor / count;
        double own = fmax(reference->variance - 2 * covariance + reference->factor_squares / count,
                          LEAST_OWN_VARIANCE * reference->variance);
        /* Its covariance over the usual one is its slope. */
        double error = sqrt(own * reference->factor_squares) / count;
        dissenters += fabs(covariance - shared) > SLOPE_TOLERANCE * shared + SLOPE_ERRORS * error;
        precision += reference->weight = 1 / own;
    }
    estimate->strength = shared * precision;
    estimate->dissent = dissenters / (double)estimate->count;
}

/* Leaves a strength of 0 if there is no factor. */
static ns_status
estimate_factor(ns_context *ctx, const struct ns_problem *problem, bool multiplies,
                struct estimate *estimate)
{
    size_t stride = (problem->data->samples + TESTED_SAMPLES - 1) / TESTED_SAMPLES;

    *estimate =
        (struct estimate){.data = problem->data, .multiplies = multiplies, .stride = stride};
    BASE_TRY(choose_references(ctx, problem, estimate));
    for (unsigned round = 0; round < ROUNDS && estimate->count >= LEAST_GENES; round++) {
        compare_with_others(estimate);
        reweigh_references(estimate);
        if (estimate->strength < LEAST_STRENGTH / 2)
            break;
        BASE_TRY(base_poll(ctx, 0));
    }
    if (!(estimate->strength >= LEAST_STRENGTH) || estimate->dissent > MOST_DISSENT)
        estimate->strength = 0;
    return NS_OK;
}

/* The logarithm of each sample's factor, drawn towards 0 by the error in it. */
static ns_status
find_offsets(ns_context *ctx, const struct estimate *estimate, double *offsets)
{
    double own[USED_GENES], weight, trust = estimate->strength / (estimate->strength + 1);

    for (size_t s = 0; s < estimate->data->samples; s++) {
        double sum = sum_offsets(estimate, s, own, &weight);
        offsets[s] = weight > 0 ? trust * sum / weight : 0;
        BASE_TRY(ns_poll_samples(ctx, estimate->data, s));
    }
    return NS_OK;
}

/* The offsets have a mean of about 0. `sorted` is a copy of them. */
static bool
may_be_a_switch(const ns_data *data, const double *offsets, const double *sorted,
                bool has_few_genes)
{
    double count = (double)data->samples, squares = 0, cubes = 0, products = 0, steps = 0;
    double lower = 0, explained = 0;

    for (size_t i = 0; i < data->samples; i++) {
        double offset = offsets[data->order[i]], size = (double)i + 1;
        squares += offset * offset;
        cubes += offset * offset * offset;
        steps += data->continues[i];
        products += data->continues[i] ? offset * offsets[data->order[i + 1]] : 0;
        lower += sorted[i];
        if (size < count)
            explained = fmax(explained, lower * lower * count / (size * (count - size)));
    }
    if (!has_few_genes)
        return data->genes.count <= LONGEST_LIST &&
               (explained > TWO_PLAIN_HUMPS * squares ||
                products * count > PLAIN_PERSISTENCE * squares * steps);
    return explained > TWO_HUMPS * squares ||
           fabs(cubes) * sqrt(count / squares) > MOST_SKEWNESS * squares ||
           products * count > MOST_PERSISTENCE * squares * steps;
}

static ns_status
divide_values(ns_context *ctx, struct ns_problem *problem, bool multiplies, const double *offsets)
{
    const ns_data *data = problem->data;
    double *values = base_copy(ctx, data->values, data->samples * problem->genes, sizeof *values);

    if (values == NULL)
        return NS_ERR_NO_MEMORY;
    problem->normalised = *data;
    problem->normalised.values = values;
    problem->data = &problem->normalised;
    for (size_t s = 0; s < data->samples; s++, values += problem->genes) {
        double scale = multiplies ? exp(-offsets[s]) : 1, shift = multiplies ? 0 : offsets[s];
        for (size_t g = 0; g < problem->genes; g++)
            if (problem->calls[g] == NS_CALL_MADE && values[g] != 0)
                values[g] = BASE_MIN(NS_MAX_VALUE, values[g] * scale - shift);
        BASE_TRY(ns_poll_samples(ctx, data, s));
    }
    return ns_problem_standardise(ctx, problem);
}

static ns_status
apply_factor(ns_context *ctx, struct ns_problem *problem, const struct estimate *estimate,
             double *offsets, bool *is_removed)
{
    const ns_data *data = problem->data;

    BASE_TRY(find_offsets(ctx, estimate, offsets));
    double *sorted = base_copy(ctx, offsets, data->samples, sizeof *sorted);
    if (sorted == NULL)
        return NS_ERR_NO_MEMORY;
    qsort(sorted, data->samples, sizeof *sorted, ns_compare_numbers);
    double range = sorted[data->samples - 1] - sorted[0];
    *is_removed = !may_be_a_switch(data, offsets, sorted, estimate->count < NS_DEPTH_GENES);
    base_free(sorted);
    if (!*is_removed)
        return base_warn(ctx,
                         "all genes rise and fall together, which was taken for regulation; if "
                         "it is library size or loading, normalise the samples first");
    BASE_TRY(divide_values(ctx, problem, estimate->multiplies, offsets));
    return base_warn(ctx,
                     "samples differ in all genes alike, by %s of up to %.3g, as with library size "
                     "or loading; that was taken out, unless you choose the levels yourself",
                     estimate->multiplies ? "a factor" : "an offset",
                     estimate->multiplies ? exp(range) : range);
}

static ns_status
find_best(ns_context *ctx, const struct ns_problem *problem, const struct ns_survey *survey,
          struct estimate *estimates, const struct estimate **best)
{
    if (!problem->has_negatives)
        BASE_TRY(estimate_factor(ctx, problem, true, &estimates[0]));
    if (problem->has_negatives || (survey->may_be_logs && !survey->has_floor))
        BASE_TRY(estimate_factor(ctx, problem, false, &estimates[1]));
    *best = &estimates[estimates[1].strength > estimates[0].strength];
    return NS_OK;
}

ns_status
ns_remove_factor(ns_context *ctx, struct ns_problem *problem, const struct ns_survey *survey,
                 bool *is_removed)
{
    /* Counts have a depth in their model, and ratios have been normalised. */
    bool is_centred =
        problem->has_negatives && fabs(problem->pooled.mean) < problem->pooled.deviation;
    const struct estimate *best = NULL;

    *is_removed = false;
    if (ns_is_counted(survey->measurement) || is_centred || problem->varying_genes < LEAST_GENES)
        return NS_OK;
    struct estimate *estimates = BASE_NEW(ctx, struct estimate, 2);
    double *offsets = BASE_NEW(ctx, double, problem->data->samples);
    ns_status status = estimates != NULL && offsets != NULL
                           ? find_best(ctx, problem, survey, estimates, &best)
                           : NS_ERR_NO_MEMORY;
    if (status == NS_OK && best->strength > 0)
        status = apply_factor(ctx, problem, best, offsets, is_removed);
    base_free(estimates);
    base_free(offsets);
    return status;
}
