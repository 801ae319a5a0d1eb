/*
 * Runs are spread over the attractors in proportion to their hits. Each forgets its first state
 * for a random number of flips, which keeps it out of step with any period, and then weighs each
 * state by its mean waiting time.
 *
 * An average varies less than the 0 or 1 that a sample's interval allows for. The difference pays
 * for having fewer runs than hits.
 */
#include "sampling/dwell.h"

#include "base/memory.h"
#include "sampling/interval.h"

#include <string.h>

enum {
    FLIPS_PER_VARIABLE = 64, /* that a run averages over, for each one that oscillates */
    LEAST_RUNS = 64,
    PILOT_RUNS = 1024,
    MOST_RUNS = 1 << 20
};

struct dweller {
    const struct ab_dwelling *dwelling;
    struct ab_fleet fleet;
    size_t columns;
    double hits, length;
    uint32_t run_count;
    uint32_t *endings; /* of each run */
    double *shares;    /* a row for each run */
};

static bool
needs_runs(const struct dweller *d, uint32_t ending)
{
    const struct ab_ending *endings = d->dwelling->census->endings;

    for (size_t i = 0; i < d->columns; i++)
        if (isnan(d->dwelling->known[ending * d->columns + i]))
            return endings[ending].hits > 0 && !ab_ending_is_trap(&endings[ending]);
    return false;
}

/* Widens `range` to hold the rates of one flip. */
static void
cover_rates(const struct ab_fleet *fleet, uint32_t flip, double range[2])
{
    const ab_network *network = fleet->process.network;
    struct ab_rate cases = network->variables[flip / 2].rates[flip % 2];

    for (uint32_t i = 0; i < BASE_MAX(cases.count, 1); i++) {
        double rate = fleet->factors != NULL ? fleet->factors[flip] : 1;
        if (cases.count > 0 && ab_case_is_instant(network, cases.first + i))
            continue; /* it never competes with the others */
        rate *= cases.count > 1 ? network->rate_cases[cases.first + i].rate : 1;
        range[0] = BASE_MIN(range[0], rate);
        range[1] = BASE_MAX(range[1], rate);
    }
}

/* The slowest variable of any attractor should flip many times in a run. */
static void
measure(struct dweller *d)
{
    const struct ab_census *census = d->dwelling->census;

    for (uint32_t e = 0; e < census->cubes.count; e++) {
        double range[2] = {INFINITY, 0}, oscillating = 0;
        if (!needs_runs(d, e))
            continue;
        for (uint32_t v = 0; v < d->fleet.process.network->variable_count; v++) {
            if (!ab_state_bit(ab_state_set_state(&census->cubes, e) + census->words, v))
                continue;
            cover_rates(&d->fleet, 2 * v, range);
            cover_rates(&d->fleet, 2 * v + 1, range);
            oscillating++;
        }
        d->hits += (double)census->endings[e].hits;
        d->length = BASE_MAX(d->length,
                             FLIPS_PER_VARIABLE * (oscillating + 8) * fmax(range[1] / range[0], 1));
    }
    d->length = ceil(d->length);
}

static void
board(void *argument, struct ab_walker *walker, uint32_t index)
{
    const struct dweller *d = argument;
    const struct ab_census *census = d->dwelling->census;
    struct ab_lane *lane = &walker->lanes[index];

    walker->random[index] = ab_stream(~d->dwelling->seed, lane->item);
    lane->due = (uint32_t)(d->length * (0.25 + base_random_unit(&walker->random[index]) / 2));
    memcpy(ab_walker_state(walker, index), census->members + d->endings[lane->item] * census->words,
           census->words * sizeof(uint64_t));
}

static void
watch(void *argument, struct ab_walker *walker)
{
    const struct dweller *d = argument;
    uint64_t length = (uint64_t)d->length;

    for (uint32_t index = 0; index < walker->count; index++) {
        struct ab_lane *lane = &walker->lanes[index];
        if (++lane->steps <= lane->due)
            continue;
        double *shares = d->shares + lane->item * d->columns, wait = 1 / walker->outflow[index];
        lane->time += wait;
        for (size_t i = 0; i < d->columns; i++)
            shares[i] += wait * ab_state_bit(ab_walker_observed(walker, index), i);
        if (lane->steps < lane->due + length)
            continue;
        for (size_t i = 0; i < d->columns; i++)
            shares[i] /= lane->time;
        ab_walker_land(walker, index);
    }
}

static ab_status
take_runs(ab_context *ctx, struct dweller *d, uint32_t count)
{
    const struct ab_census *census = d->dwelling->census;
    double hits = 0;

    base_free(d->endings);
    base_free(d->shares);
    d->run_count = count;
    d->endings = BASE_NEW(ctx, uint32_t, count);
    d->shares = BASE_NEW(ctx, double, count * d->columns);
    if (d->endings == NULL || d->shares == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t e = 0, run = 0; e < census->cubes.count; e++) {
        hits += needs_runs(d, e) ? (double)census->endings[e].hits : 0;
        while (run < count && (run + 0.5) / count * d->hits < hits)
            d->endings[run++] = e;
    }
    base_stage(ctx, "averaging over attractors", count);
    return ab_fleet_sail(ctx, &d->fleet,
                         &(struct ab_voyage){count, count * d->length, d, board, watch});
}

/* Returns how many runs would add nothing to any error. */
static double
summarise(const struct dweller *d, struct ab_dwelt *results)
{
    double enough = 0, runs = d->run_count;

    for (size_t i = 0; i < d->columns; i++) {
        double sum = 0, squares = 0;
        for (uint32_t run = 0; run < d->run_count; run++) {
            double share = isnan(d->dwelling->known[d->endings[run] * d->columns + i])
                               ? d->shares[run * d->columns + i]
                               : 0;
            sum += share;
            squares += share * share;
        }
        double spread = squares - sum * sum / runs, slack = sum - squares;
        double needed = spread < slack ? d->hits * spread / slack : spread > 0 ? d->hits : 0;
        results[i].sum = d->hits * sum / runs;
        results[i].error = needed <= runs ? 0 : d->hits * ab_mean_error(sum, squares, runs);
        enough = BASE_MAX(enough, needed);
    }
    return enough;
}

static ab_status
dwell(ab_context *ctx, struct dweller *d, struct ab_dwelt *results)
{
    measure(d);
    for (size_t i = 0; i < d->columns; i++)
        results[i] = (struct ab_dwelt){d->hits > 0 ? NAN : 0, 0};
    if (d->hits == 0)
        return AB_OK;
    double cost = 1.5 * d->length * (d->fleet.step_cost + 1 + (double)d->columns);
    double most = BASE_MIN(d->dwelling->budget / cost, MOST_RUNS);
    if (most < LEAST_RUNS || d->length > UINT32_MAX)
        return AB_OK;

    BASE_TRY(take_runs(ctx, d, (uint32_t)BASE_MIN(most, BASE_MIN(d->hits, PILOT_RUNS))));
    double enough = summarise(d, results);
    if (enough <= d->run_count || most < 2 * d->run_count)
        return AB_OK;
    BASE_TRY(take_runs(ctx, d, (uint32_t)BASE_MIN(most, BASE_MIN(d->hits, 1.5 * enough))));
    summarise(d, results);
    return AB_OK;
}

ab_status
ab_dwell(ab_context *ctx, const struct ab_dwelling *dwelling, struct ab_dwelt *results)
{
    struct dweller d = {.dwelling = dwelling, .columns = dwelling->process->observed_count};
    ab_status status = ab_fleet_init(ctx, dwelling->process, &d.fleet);

    if (status == AB_OK)
        status = dwell(ctx, &d, results);
    ab_fleet_clear(&d.fleet);
    base_free(d.endings);
    base_free(d.shares);
    return status;
}
