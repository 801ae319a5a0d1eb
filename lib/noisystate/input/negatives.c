/*
 * Negative values in a table that is otherwise of amounts: a code for a missing value, or what
 * subtracting a background left. One of them would make the whole table pass for log-ratios.
 */
#include "input/data.h"

#include <math.h>

/* Shares of the values. */
#define MANY_ZEROS 0.05  /* from which 0 is how the table says "not detected" */
#define MANY_CODES 0.1   /* from which, without zeros, a code may say that instead */
#define FEW_STRAYS 0.02  /* among intensities */
#define STRAY_ZEROS 0.1  /* of the zeros: so many at most have strayed below them */
#define STRAY_DEPTH 0.01 /* of the largest intensity */
#define FLOOR_DEPTH 0.1  /* the same among many zeros: deeper ones are falls in log-ratios */
#define CODE_DEPTH 10.0  /* times any other magnitude, as -999 is among log-ratios */

#define PLAIN_CODE (-9.0) /* from here down, a whole number is no state or logarithm */
#define LARGEST_STATE 2.0
#define ROUNDING 0.006

enum {
    LEAST_VALUES = 20
};

struct tally {
    double values, zeros, negatives;
    double lowest, next_lowest, highest_negative, least_positive, largest;
    bool has_fractions[2]; /* among the other values, and among the negative ones */
    size_t first;          /* negative cell */
};

static void
add_value(struct tally *tally, size_t cell, double value)
{
    tally->values++;
    tally->zeros += value == 0;
    tally->has_fractions[value < 0] = tally->has_fractions[value < 0] || value != floor(value);
    if (value < 0) {
        tally->first = tally->negatives++ == 0 ? cell : tally->first;
        if (value != tally->lowest)
            tally->next_lowest = BASE_MIN(tally->next_lowest, BASE_MAX(tally->lowest, value));
        tally->lowest = BASE_MIN(tally->lowest, value);
        tally->highest_negative = BASE_MAX(tally->highest_negative, value);
    } else if (value > 0) {
        tally->least_positive = BASE_MIN(tally->least_positive, value);
        tally->largest = BASE_MAX(tally->largest, value);
    }
}

/* As in log2(count + 0.5), where a count of 0 gives -1 and a count of 1 gives 0.585. */
static bool
is_log_of_pseudocount(const struct tally *tally)
{
    return fabs(tally->least_positive - log2(1 + exp2(tally->lowest))) < ROUNDING ||
           fabs(tally->least_positive - log10(1 + pow(10, tally->lowest))) < ROUNDING / 10;
}

/* Such as -1, 0 and 1. */
static bool
has_only_states(const struct tally *tally)
{
    return tally->least_positive == tally->largest
               ? tally->zeros == 0 || tally->lowest == -tally->largest
               : !tally->has_fractions[0] && tally->largest <= LARGEST_STATE &&
                     tally->lowest > PLAIN_CODE;
}

static bool
has_one_code(const struct tally *tally)
{
    return tally->lowest == tally->highest_negative && !tally->has_fractions[1] &&
           (tally->lowest <= PLAIN_CODE || tally->zeros > 0 || !is_log_of_pseudocount(tally));
}

static bool
has_strays(const struct tally *tally)
{
    if (tally->zeros > MANY_ZEROS * tally->values)
        return tally->negatives <= STRAY_ZEROS * tally->zeros &&
               (!tally->has_fractions[1] || -tally->lowest < FLOOR_DEPTH * tally->largest);
    return tally->largest > NS_LARGEST_LOG && tally->negatives <= FEW_STRAYS * tally->values &&
           (!tally->has_fractions[1] || -tally->lowest < STRAY_DEPTH * tally->largest);
}

static bool
has_distant_code(const struct tally *tally)
{
    return tally->lowest <= PLAIN_CODE && tally->lowest == floor(tally->lowest) &&
           tally->next_lowest < 0 &&
           -tally->lowest > CODE_DEPTH * fmax(tally->largest, -tally->next_lowest);
}

static ns_status
drop_code(ns_context *ctx, ns_data *data, double code)
{
    size_t count = 0;

    for (size_t i = 0; i < data->samples * data->genes.count; i++) {
        if (data->values[i] == code) {
            data->values[i] = NAN;
            count++;
        }
    }
    return base_warn(ctx,
                     "%g lies far below all other values, and was taken for missing: %zu in all",
                     code, count);
}

/* Codes take one or two values. Whole numbers of more are what subtracting a background left. */
static bool
holds_codes(const struct tally *tally)
{
    return !tally->has_fractions[1] && (tally->lowest == tally->highest_negative ||
                                        tally->next_lowest == tally->highest_negative);
}

static ns_status
replace_negatives(ns_context *ctx, ns_data *data, const struct tally *tally)
{
    size_t genes = data->genes.count, sample = tally->first / genes + 1;
    const char *gene = data->genes.names[tally->first % genes];
    double example = data->values[tally->first];
    bool are_codes = holds_codes(tally);

    if (tally->negatives > MANY_CODES * tally->values && tally->zeros <= MANY_ZEROS * tally->values)
        return base_fail(ctx, NS_ERR_SYNTAX,
                         "%.60s is %g in sample %zu, and so are all %.0f negative values; write NA "
                         "if that stands for a missing value, or 0 if for no expression",
                         gene, example, sample, tally->negatives);
    for (size_t i = 0; i < data->samples * genes; i++)
        if (data->values[i] < 0)
            data->values[i] = are_codes ? NAN : 0;
    return base_warn(ctx,
                     "%.60s is %g in sample %zu, but the table holds amounts, so its negative "
                     "values were taken for %s: %.0f in all",
                     gene, example, sample, are_codes ? "missing" : "0", tally->negatives);
}

static bool
has_negatives(const ns_data *data)
{
    for (size_t i = 0; i < data->samples * data->genes.count; i++)
        if (data->values[i] < 0)
            return true;
    return false;
}

ns_status
ns_data_review_negatives(ns_context *ctx, ns_data *data)
{
    struct tally tally = {.highest_negative = -INFINITY, .least_positive = INFINITY};

    if (!has_negatives(data))
        return NS_OK;
    for (size_t i = 0; i < data->samples * data->genes.count; i++) {
        if (!isnan(data->values[i]))
            add_value(&tally, i, data->values[i]);
        BASE_TRY(base_poll_loop(ctx, i));
    }
    if (tally.values >= LEAST_VALUES && has_distant_code(&tally))
        return drop_code(ctx, data, tally.lowest);
    if (tally.values < LEAST_VALUES || tally.largest == 0 || has_only_states(&tally) ||
        !(has_one_code(&tally) || has_strays(&tally)))
        return NS_OK;
    return replace_negatives(ctx, data, &tally);
}
