#include "infer/design.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SIGNIFICANT 4.0  /* standard errors */
#define UNEVEN 1.5       /* the longest interval over the shortest */
#define LEAST_EXCESS 0.2 /* of the groups' mean residuals, in variance, over what chance gives */
#define LEAST_PERSISTENCE 0.1 /* the correlation of consecutive residuals */

enum {
    LEAST_REPLICATES = 3,
    LEAST_GROUP = 8,
    LONG_SERIES = 32,
    FARTHEST_STAND_IN = 16,
    TESTED_GENES = 128,
    TESTED_PAIRS = 4096,
    TESTED_REGULATORS = 6
};

static size_t
series_end(const ns_data *data, size_t place)
{
    while (data->continues[place])
        place++;
    return place + 1;
}

/* Makes a group of each time, if the times have replicates. */
static ns_status
group_by_time(ns_context *ctx, const ns_data *data, struct ns_design *design)
{
    double *times = base_copy(ctx, data->times, data->samples, sizeof *times);
    size_t count = 1;

    if (times == NULL)
        return NS_ERR_NO_MEMORY;
    qsort(times, data->samples, sizeof *times, ns_compare_numbers);
    for (size_t i = 1; i < data->samples; i++)
        if (times[i] != times[count - 1])
            times[count++] = times[i];
    if (count > 1 && count * LEAST_REPLICATES <= data->samples) {
        design->group_count = count;
        for (size_t i = 0; i < data->samples; i++) {
            const double *at =
                bsearch(&data->times[i], times, count, sizeof *times, ns_compare_numbers);
            design->groups[i] = at != NULL ? (uint32_t)(at - times) : 0;
        }
    }
    base_free(times);
    return NS_OK;
}

/* Cuts each series into about as many stretches as each stretch has samples. */
static void
group_by_stretch(const ns_data *data, bool is_ordered, struct ns_design *design)
{
    for (size_t start = 0, end; start < data->samples; start = end) {
        end = series_end(data, start);
        size_t length = end - start;
        size_t count =
            is_ordered ? BASE_MIN((size_t)sqrt((double)length), length / LEAST_GROUP) : 1;
        count = BASE_MAX(count, 1);
        for (size_t i = 0; i < length; i++)
            design->groups[start + i] =
                (uint32_t)(design->group_count + (uint64_t)i * count / length);
        design->group_count += count;
    }
}

static ns_status
find_intervals(ns_context *ctx, const ns_data *data, struct ns_design *design)
{
    double shortest = INFINITY, longest = 0, logs = 0;

    for (size_t i = 0; i < data->samples; i++) {
        if (!data->continues[i])
            continue;
        double interval = data->times[i + 1] - data->times[i];
        shortest = fmin(shortest, interval);
        longest = fmax(longest, interval);
        logs += log(interval);
    }
    if (!(shortest > 0 && isfinite(longest) && longest > UNEVEN * shortest))
        return NS_OK;
    design->intervals = BASE_NEW(ctx, double, data->samples);
    if (design->intervals == NULL)
        return NS_ERR_NO_MEMORY;
    double unit = exp(logs / (double)(data->samples - data->series_count));
    for (size_t i = 0; i < data->samples; i++)
        design->intervals[i] =
            data->continues[i] ? (data->times[i + 1] - data->times[i]) / unit : 1;
    return NS_OK;
}

/*
 * A sample, the one before it, and a stand-in for that. In a long series the stand-in is close by,
 * so that cells which merely lie along one trend, as in pseudotime, gain nothing from their order.
 */
struct pair {
    uint32_t sample, sources[2];
    double gain; /* how much better the true source predicts the sample than its stand-in */
};

static bool
has_long_series(const ns_data *data)
{
    return data->samples > LONG_SERIES * data->series_count;
}

static size_t
pick_stand_in(const ns_data *data, size_t place, size_t start, size_t end, uint64_t *seed)
{
    size_t reach = BASE_MIN(FARTHEST_STAND_IN, 2 + (end - start) / 16), first = 0,
           last = data->samples;

    if (has_long_series(data)) {
        first = place > start + reach ? place - reach : start;
        last = BASE_MIN(place + reach + 1, end);
    }
    /* Any but the sample and its two neighbours. */
    size_t gap = place - 1, gap_size = BASE_MIN(place + 2, last) - gap;
    if (last - first == gap_size)
        return gap;
    size_t other = first + base_random_below(seed, (uint32_t)(last - first - gap_size));
    return other < gap ? other : other + gap_size;
}

static size_t
list_pairs(const struct ns_problem *problem, struct pair *pairs)
{
    const ns_data *data = problem->data;
    size_t stride = (problem->transitions + TESTED_PAIRS - 1) / TESTED_PAIRS, seen = 0, count = 0;
    uint64_t seed = 0;

    for (size_t start = 0, end; start < data->samples; start = end) {
        end = series_end(data, start);
        for (size_t i = start + 1; i < end; i++)
            if (seen++ % stride == 0)
                pairs[count++] = (struct pair){
                    data->order[i],
                    {data->order[i - 1], data->order[pick_stand_in(data, i, start, end, &seed)]},
                    0};
    }
    return count;
}

static bool
is_high(const struct ns_problem *problem, size_t sample, size_t gene)
{
    return problem->data->values[sample * problem->genes + gene] > problem->moments[gene].mean;
}

/* Predicts a gene from some genes' values in the sources, by the mean of the other such pairs. */
static void
add_gains(const struct ns_problem *problem, size_t gene, const uint32_t *inputs, size_t input_count,
          struct pair *pairs, size_t count)
{
    uint8_t rows[TESTED_PAIRS], targets[TESTED_PAIRS];
    double mean = 0;

    for (size_t p = 0; p < count; p++)
        mean += targets[p] = is_high(problem, pairs[p].sample, gene);
    mean /= (double)count;
    for (size_t source = 0; source < 2; source++) {
        double sums[1 << TESTED_REGULATORS] = {0}, sizes[1 << TESTED_REGULATORS] = {0};
        for (size_t p = 0; p < count; p++) {
            rows[p] = 0;
            for (size_t j = 0; j < input_count; j++)
                rows[p] |= (uint8_t)(is_high(problem, pairs[p].sources[source], inputs[j]) << j);
            sums[rows[p]] += targets[p] - mean;
            sizes[rows[p]]++;
        }
        for (size_t p = 0; p < count; p++) {
            double own = targets[p] - mean;
            double agreement = own * (sums[rows[p]] - own) / (sizes[rows[p]] + 2);
            pairs[p].gain += source == 0 ? agreement : -agreement;
        }
    }
}

static ns_status
find_relation(ns_context *ctx, const struct ns_problem *problem, struct ns_design *design)
{
    struct pair *pairs = BASE_NEW(ctx, struct pair, BASE_MIN(problem->transitions, TESTED_PAIRS));
    size_t stride = (problem->genes + TESTED_GENES - 1) / TESTED_GENES;
    size_t tested = 0, untestable = 0;
    double sum = 0, squares = 0;

    if (pairs == NULL)
        return NS_ERR_NO_MEMORY;
    size_t count = list_pairs(problem, pairs);
    for (uint32_t g = 0; g < problem->genes; g += (uint32_t)stride) {
        const struct ns_regulators *regulators = &problem->regulators[g];
        tested++;
        untestable += regulators->count > TESTED_REGULATORS;
        add_gains(problem, g, &g, 1, pairs, count);
        if (regulators->count > 0)
            add_gains(problem, g, regulators->genes, BASE_MIN(regulators->count, TESTED_REGULATORS),
                      pairs, count);
    }
    for (size_t p = 0; p < count; p++) {
        sum += pairs[p].gain;
        squares += pairs[p].gain * pairs[p].gain;
    }
    base_free(pairs);
    double needed = problem->data->is_pseudotime && has_long_series(problem->data) ? 2 * SIGNIFICANT
                                                                                   : SIGNIFICANT;
    /* Too few steps, or too large tables, can show no relation: then the user's word stands. */
    bool is_related = count < NS_FEW_SAMPLES ||
                      (2 * untestable > tested && !problem->data->is_pseudotime) ||
                      sum > needed * sqrt(fmax(squares - sum * sum / (double)count, 0));
    design->relation = is_related ? NS_RELATION_CONSECUTIVE : NS_RELATION_UNRELATED;
    return NS_OK;
}

ns_status
ns_design_init(ns_context *ctx, const struct ns_problem *problem, struct ns_design *design)
{
    const ns_data *data = problem->data;
    /* Numbers above steady states only name them. */
    bool has_times = data->times != NULL && data->disorder == NULL &&
                     (problem->grid.lag > 0 || data->is_pseudotime);

    *design = (struct ns_design){.relation = NS_RELATION_STEADY,
                                 .groups = BASE_NEW(ctx, uint32_t, data->samples)};
    if (design->groups == NULL)
        return NS_ERR_NO_MEMORY;
    if (problem->grid.lag > 0)
        BASE_TRY(find_relation(ctx, problem, design));
    bool is_tracked = design->relation == NS_RELATION_CONSECUTIVE;
    if (data->times != NULL)
        BASE_TRY(group_by_time(ctx, data, design));
    if (design->group_count == 0)
        group_by_stretch(data, has_times || is_tracked, design);
    if (design->group_count * LEAST_REPLICATES > data->samples) {
        memset(design->groups, 0, data->samples * sizeof *design->groups);
        design->group_count = 1;
    }
    return has_times && is_tracked ? find_intervals(ctx, data, design) : NS_OK;
}

void
ns_design_clear(struct ns_design *design)
{
    base_free(design->groups);
    base_free(design->intervals);
}

struct trend {
    double excess, groups;    /* the groups' squared t statistics less 1, and their number */
    double products, squares; /* of residuals: with the next one, and with themselves */
    double steps, changes;    /* the latter of the probabilities of being on */
    double genes, noise;
};

/* `sums` has room for the sum and the sum of squares of each group. */
static void
add_residuals(const struct ns_design *design, const struct ns_fit *fit, size_t gene,
              double (*sums)[2], struct trend *trend)
{
    const struct ns_problem *problem = fit->problem;
    const ns_data *data = problem->data;
    const double *scores = (const double *)(problem->scores + gene * problem->grid.stride);
    struct ns_level level = ns_fit_level(fit, gene);
    double gap = level.high - level.low, last = 0, last_on = 0;

    trend->genes++;
    trend->noise += sqrt(level.variance) / gap;
    memset(sums, 0, design->group_count * sizeof *sums);
    for (size_t i = 0; i < data->samples; i++) {
        size_t cell = problem->grid.cells[data->order[i]];
        double above = scores[cell] - level.low;
        double odds = ns_fit_prior(fit, gene, cell) + gap * (above - gap / 2) / level.variance;
        double on = isnan(above) ? last_on : 1 / (1 + exp(-odds));
        double residual = isnan(above) ? 0 : above - gap * on;
        sums[design->groups[i]][0] += residual;
        sums[design->groups[i]][1] += residual * residual;
        trend->products += residual * last / level.variance;
        trend->squares += residual * residual / level.variance;
        trend->steps += last != 0;
        trend->changes += last != 0 ? fabs(on - last_on) : 0;
        last_on = on;
        last = data->continues[i] && design->relation == NS_RELATION_CONSECUTIVE ? residual : 0;
    }
    for (size_t group = 0; group < design->group_count && design->group_count > 1; group++) {
        if (sums[group][1] > 0) {
            trend->excess += sums[group][0] * sums[group][0] / sums[group][1] - 1;
            trend->groups++;
        }
    }
}

ns_status
ns_design_find_course(ns_context *ctx, const struct ns_design *design, const struct ns_fit *fit,
                      struct ns_course *course)
{
    const struct ns_problem *problem = fit->problem;
    double(*sums)[2] = base_alloc(ctx, design->group_count, sizeof *sums);
    size_t stride = (problem->genes + TESTED_GENES - 1) / TESTED_GENES;
    struct trend trend = {0};
    ns_status status = sums != NULL ? NS_OK : NS_ERR_NO_MEMORY;

    for (size_t g = 0; g < problem->genes && status == NS_OK; g += stride) {
        if (problem->calls[g] == NS_CALL_MADE)
            add_residuals(design, fit, g, sums, &trend);
        status = base_poll_loop(ctx, g);
    }
    base_free(sums);
    course->switching = trend.changes / (trend.steps + 1);
    course->noise = trend.noise / fmax(trend.genes, 1);
    course->has_trend =
        trend.excess > fmax(LEAST_EXCESS * trend.groups, SIGNIFICANT * sqrt(2 * trend.groups)) ||
        trend.products >
            trend.squares * fmax(LEAST_PERSISTENCE, SIGNIFICANT / sqrt(trend.steps + 1));
    return status;
}
