/*
 * Runs are spread over the attractors in proportion to their hits. Each has a burn-in of random
 * length, which keeps it out of step with any period, and then weighs each state by its mean
 * waiting time.
 *
 * A pilot comes first, of pairs of runs that begin at probes all over their attractor. It is
 * repeated with longer runs until the pairs agree on each literal and on every variable upstream.
 *
 * An average varies less than the 0 or 1 that a sample's interval allows for. The difference pays
 * for having fewer runs than hits.
 */
#include "sampling/dwell.h"

#include "base/memory.h"
#include "sampling/interval.h"
#include "sampling/mixing.h"
#include "sampling/probes.h"
#include "sampling/unusual.h"

#include <string.h>

enum {
    FLIPS_PER_VARIABLE = 32, /* in a stretch, for each one that oscillates */
    SPARE_VARIABLES = 8,     /* counted on top, so that no stretch is very short */
    LENGTHENING = 4,
    LONGEST_STRETCH = 1 << 28,
    LEAST_PAIRS = 32,
    FEW_PAIRS = 128, /* where the attractors have few hits */
    PILOT_PAIRS = 512,
    FAIR_PER_UNUSUAL = 4,
    MOST_RUNS = 1 << 20
};

/* The burn-in is longer than a stretch by up to this share. */
#define STAGGER 0.5

/* More runs are taken than the pilot asks for, by this factor, since its variance is an estimate.
 */
#define RUN_MARGIN 1.5

/* The share of a sample's half-width that attractors without a run may take up. */
#define UNVISITED_SHARE 0.75

struct dweller {
    const struct ab_dwelling *dwelling;
    struct ab_fleet fleet;
    struct ab_probes probes;
    size_t columns, variables;
    uint64_t *kept; /* flags the variables that the process does not fix at 0 */
    double hits, budget;
    double length; /* of a stretch, in flips */
    uint64_t seed;
    uint32_t unusual[AB_UNUSUAL_DRAWS], unusual_count; /* endings that get a further pair */

    /* The present runs come in groups that share an attractor: of two in a pilot, else of one. */
    uint32_t group_size, group_count;
    uint32_t fair_count; /* the first groups, which are spread in proportion to the hits */
    double unvisited;    /* the hits of the attractors that have no group */
    uint32_t *endings;   /* of each group */
    uint64_t *starts;    /* of each run */
    double *times; /* for each stretch of each run: that for which each literal held, and all */

    /* In a pilot, for each stretch of each run and each variable: the states that had it on. */
    int32_t *counts;
    uint32_t *burn_ins; /* of each run */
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

static bool
oscillates(const struct dweller *d, uint32_t ending, uint32_t variable)
{
    const struct ab_census *census = d->dwelling->census;

    return ab_state_bit(ab_state_set_state(&census->cubes, ending) + census->words, variable) &&
           ab_state_bit(d->kept, variable);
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

/* The slowest variable of any attractor should flip many times in a stretch. */
static void
measure(struct dweller *d)
{
    const struct ab_census *census = d->dwelling->census;

    for (uint32_t e = 0; e < census->cubes.count; e++) {
        double range[2] = {INFINITY, 0}, count = SPARE_VARIABLES;
        if (!needs_runs(d, e))
            continue;
        for (uint32_t v = 0; v < d->variables; v++) {
            if (!oscillates(d, e, v))
                continue;
            cover_rates(&d->fleet, 2 * v, range);
            cover_rates(&d->fleet, 2 * v + 1, range);
            count++;
        }
        d->hits += (double)census->endings[e].hits;
        d->length = BASE_MAX(d->length, FLIPS_PER_VARIABLE * count * fmax(range[1] / range[0], 1));
    }
    d->length = ceil(d->length);
}

static size_t
stretch_of(const struct ab_lane *lane)
{
    return (size_t)lane->item * AB_STRETCHES + lane->mark;
}

/* A lane's `mark` is its stretch, and `due` the flips that are left of it. */
static void
begin_stretch(const struct dweller *d, struct ab_walker *walker, uint32_t index, uint32_t flips)
{
    struct ab_lane *lane = &walker->lanes[index];
    const uint64_t *state = ab_walker_state(walker, index);

    lane->due = flips;
    for (size_t v = 0; d->counts != NULL && v < d->variables; v++)
        d->counts[stretch_of(lane) * d->variables + v] = ab_state_bit(state, v) * (int32_t)flips;
}

static void
board(void *argument, struct ab_walker *walker, uint32_t index)
{
    const struct dweller *d = argument;
    uint32_t run = walker->lanes[index].item;

    walker->random[index] = ab_stream(d->seed, run);
    d->burn_ins[run] =
        (uint32_t)(d->length * (1 + STAGGER * base_random_unit(&walker->random[index])));
    for (size_t w = 0; w < d->fleet.words; w++)
        ab_walker_state(walker, index)[w] = d->starts[run * d->fleet.words + w] & d->kept[w];
    begin_stretch(d, walker, index, d->burn_ins[run]);
}

static void
watch(void *argument, struct ab_walker *walker)
{
    const struct dweller *d = argument;
    size_t columns = d->columns;

    for (uint32_t index = 0, count = walker->count; index < count; index++) {
        struct ab_lane *lane = &walker->lanes[index];
        uint32_t v = walker->flipped[index];

        lane->due--;
        if (d->counts != NULL)
            d->counts[stretch_of(lane) * d->variables + v] +=
                (2 * ab_state_bit(ab_walker_state(walker, index), v) - 1) * (int32_t)lane->due;
        if (d->counts != NULL || lane->mark > 0) {
            double *times = d->times + stretch_of(lane) * (columns + 1);
            double wait = 1 / walker->outflow[index];
            for (size_t i = 0; i < columns; i++)
                times[i] += wait * ab_state_bit(ab_walker_observed(walker, index), i);
            times[columns] += wait;
        }
        if (lane->due > 0)
            continue;
        if (++lane->mark < AB_STRETCHES)
            begin_stretch(d, walker, index, (uint32_t)d->length);
        else
            ab_walker_land(walker, index);
    }
}

/*
 * Cuts the hits into equal parts, and writes the attractor of a random hit in each. Returns the
 * hits of the attractors that are left out.
 */
static double
draw_attractors(const struct dweller *d, uint32_t count, uint64_t *random, uint32_t *endings)
{
    const struct ab_census *census = d->dwelling->census;
    double hits = 0, left_out = 0, part = d->hits / count, next = part * base_random_unit(random);

    for (uint32_t e = 0, drawn = 0; e < census->cubes.count; e++) {
        if (!needs_runs(d, e))
            continue;
        uint32_t before = drawn;
        hits += (double)census->endings[e].hits;
        while (drawn < count && (next < hits || hits == d->hits)) {
            endings[drawn++] = e;
            next = part * (drawn + base_random_unit(random));
        }
        left_out += drawn == before ? (double)census->endings[e].hits : 0;
    }
    return left_out;
}

static ab_status
choose_unusual(ab_context *ctx, struct dweller *d)
{
    uint32_t *candidates = BASE_NEW(ctx, uint32_t, AB_CANDIDATES);
    uint64_t random = ~d->seed;
    ab_status status = AB_OK;

    if (candidates == NULL)
        return AB_ERR_NO_MEMORY;
    draw_attractors(d, AB_CANDIDATES, &random, candidates);
    if (candidates[0] != candidates[AB_CANDIDATES - 1])
        status = ab_draw_unusual(ctx, d->dwelling->process, d->dwelling->census, candidates,
                                 &random, d->unusual, &d->unusual_count);
    base_free(candidates);
    return status;
}

/* Moves the starts of a pilot from one member of each attractor to probes all over it. */
static ab_status
spread_starts(ab_context *ctx, struct dweller *d, uint64_t *random)
{
    const struct ab_census *census = d->dwelling->census;
    ab_cursor *cursor = NULL;
    ab_status status = AB_OK;

    for (uint32_t run = 0; run < 2 * d->group_count && status == AB_OK; run++) {
        uint32_t e = d->endings[run / 2];
        uint64_t *start = d->starts + run * census->words;
        if (cursor == NULL || cursor->attractors != census->endings[e].search) {
            ab_cursor_free(cursor);
            BASE_TRY(ab_cursor_new(ctx, census->endings[e].search, &cursor));
        }
        ab_cursor_seek(cursor, start);
        ab_probes_draw(&d->probes, ab_state_set_state(&census->cubes, e), random, start);
        ab_cursor_move_inside(cursor, start);
        status = base_poll(ctx, 0);
    }
    ab_cursor_free(cursor);
    return status;
}

static void
free_runs(struct dweller *d)
{
    base_free(d->endings);
    base_free(d->starts);
    base_free(d->times);
    base_free(d->counts);
    base_free(d->burn_ins);
}

static double
run_flips(const struct dweller *d)
{
    return (AB_STRETCHES + STAGGER / 2) * d->length;
}

static double
run_cost(const struct dweller *d)
{
    return run_flips(d) * (d->fleet.step_cost + 1 + (double)d->columns);
}

static ab_status
take_runs(ab_context *ctx, struct dweller *d, uint32_t fair_count, bool pilot)
{
    const struct ab_census *census = d->dwelling->census;
    uint32_t further = pilot ? BASE_MIN(d->unusual_count, fair_count / FAIR_PER_UNUSUAL) : 0;
    uint32_t group_count = fair_count + further, count = pilot ? 2 * group_count : group_count;
    uint64_t stretches = (uint64_t)count * AB_STRETCHES, random = d->seed;

    free_runs(d);
    d->group_size = pilot ? 2 : 1;
    d->group_count = group_count;
    d->fair_count = fair_count;
    d->endings = BASE_NEW(ctx, uint32_t, group_count);
    d->starts = BASE_NEW(ctx, uint64_t, (uint64_t)count * census->words);
    d->times = BASE_NEW(ctx, double, (d->columns + 1) * stretches);
    d->counts = pilot ? BASE_NEW(ctx, int32_t, d->variables * stretches) : NULL;
    d->burn_ins = BASE_NEW(ctx, uint32_t, count);
    if (d->endings == NULL || d->starts == NULL || d->times == NULL || d->burn_ins == NULL ||
        (pilot && d->counts == NULL))
        return AB_ERR_NO_MEMORY;

    base_stage(ctx, "averaging over attractors", count);
    d->unvisited = draw_attractors(d, fair_count, &random, d->endings);
    for (uint32_t i = 0; i < further; i++)
        d->endings[fair_count + i] = d->unusual[i * d->unusual_count / further];
    for (uint32_t run = 0; run < count; run++)
        memcpy(d->starts + run * census->words,
               census->members + d->endings[run / d->group_size] * census->words,
               census->words * sizeof *d->starts);
    if (pilot)
        BASE_TRY(spread_starts(ctx, d, &random));
    d->seed = base_random(&random);
    d->budget -= count * run_cost(d);
    return ab_fleet_sail(ctx, &d->fleet,
                         &(struct ab_voyage){count, count * run_flips(d), d, board, watch});
}

/* `means` has room for one in each stretch of the pilot. */
static bool
variable_has_mixed(const struct dweller *d, uint32_t variable, float *means)
{
    uint32_t group = 0;

    while (group < d->group_count && !oscillates(d, d->endings[group], variable))
        group++;
    if (group == d->group_count)
        return true;
    for (size_t s = 0; s < (size_t)2 * d->group_count * AB_STRETCHES; s++)
        means[s] = (float)(d->counts[s * d->variables + variable] /
                           (s % AB_STRETCHES == 0 ? d->burn_ins[s / AB_STRETCHES] : d->length));
    return ab_has_varied(means, d->group_count) && ab_has_mixed(means, d->group_count);
}

static bool
literal_has_mixed(const struct dweller *d, size_t column, float *means)
{
    for (size_t s = 0; s < (size_t)2 * d->group_count * AB_STRETCHES; s++) {
        const double *times = d->times + s * (d->columns + 1);
        means[s] = (float)(times[column] / times[d->columns]);
    }
    return ab_has_mixed(means, d->group_count);
}

static ab_status
judge_pilot(ab_context *ctx, const struct dweller *d, struct ab_dwelt *results)
{
    float *means = BASE_NEW(ctx, float, (uint64_t)2 * d->group_count * AB_STRETCHES);

    if (means == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < d->columns; i++)
        results[i].mixed = literal_has_mixed(d, i, means);
    for (uint32_t v = 0; v < d->variables; v++)
        if (!variable_has_mixed(d, v, means))
            for (size_t i = 0; i < d->columns; i++)
                results[i].mixed &= !d->dwelling->upstream[i * d->variables + v];
    base_free(means);
    return AB_OK;
}

/*
 * A run has a set number of flips, not a set time, so its share of time is biased by the inverse
 * of its length. The jackknife over its two stretches removes that.
 */
static double
run_share(const struct dweller *d, size_t run, size_t column)
{
    size_t all = d->columns;
    const double *first = d->times + (run * AB_STRETCHES + 1) * (all + 1),
                 *second = first + all + 1;

    return 2 * (first[column] + second[column]) / (first[all] + second[all]) -
           (first[column] / first[all] + second[column] / second[all]) / 2;
}

/* Returns how many groups would add nothing to the error. */
static double
summarise(const struct dweller *d, size_t column, struct ab_dwelt *result)
{
    struct ab_moments shares = {0};

    for (uint32_t group = 0; group < d->fair_count; group++) {
        bool open = isnan(d->dwelling->known[d->endings[group] * d->columns + column]);
        double sum = 0;
        for (uint32_t i = 0; open && i < d->group_size; i++)
            sum += run_share(d, group * d->group_size + i, column);
        ab_moments_add(&shares, sum / d->group_size);
    }
    double spread = ab_moments_spread(shares), slack = shares.sum - shares.squares;
    double enough = spread < slack ? d->hits * spread / slack : spread > 0 ? d->hits : 0;
    double half_width = sqrt((double)d->dwelling->census->trajectories); /* in hits, at most */

    result->sum = d->hits * BASE_MIN(BASE_MAX(shares.sum / shares.count, 0), 1);
    double error = d->hits * ab_mean_error(shares, shares.largest - shares.sum / shares.count);
    double allowed = AB_Z95 * AB_Z95 * d->hits * BASE_MAX(slack, 0) / shares.count;
    result->error = enough <= shares.count ? 0 : sqrt(BASE_MAX(error * error - allowed, 0));
    result->unvisited = BASE_MIN(d->unvisited, AB_UNSEEN_HITS * d->hits / shares.count);
    if (result->unvisited > half_width * UNVISITED_SHARE)
        enough = BASE_MAX(enough, AB_UNSEEN_HITS * d->hits / (half_width * UNVISITED_SHARE));
    return enough;
}

/* Returns how many groups the literals that have mixed ask for. */
static double
summarise_all(const struct dweller *d, struct ab_dwelt *results)
{
    double enough = 0;

    for (size_t i = 0; i < d->columns; i++) {
        double wanted = summarise(d, i, &results[i]);
        enough = results[i].mixed ? BASE_MAX(enough, wanted) : enough;
    }
    return enough;
}

/* How many pairs a pilot can have at the present length; 0 if too few. */
static uint32_t
pilot_pairs(const struct dweller *d)
{
    double wanted = BASE_MIN(BASE_MAX(d->hits / 2, FEW_PAIRS), PILOT_PAIRS);
    double most = d->budget / (2 * run_cost(d));

    return most < LEAST_PAIRS || d->length > LONGEST_STRETCH ? 0 : (uint32_t)BASE_MIN(most, wanted);
}

/* Takes the runs that the literals which have mixed still need. */
static ab_status
refine(ab_context *ctx, struct dweller *d, struct ab_dwelt *results)
{
    double enough = summarise_all(d, results);
    double most = BASE_MIN(d->budget / run_cost(d), MOST_RUNS);

    if (enough <= d->fair_count || most < 2 * d->fair_count)
        return AB_OK;
    BASE_TRY(
        take_runs(ctx, d, (uint32_t)BASE_MIN(most, BASE_MIN(d->hits, RUN_MARGIN * enough)), false));
    summarise_all(d, results);
    return AB_OK;
}

/* A literal keeps the result of the shortest runs that mixed it. `latest` is scratch space. */
static ab_status
lengthen_until_mixed(ab_context *ctx, struct dweller *d, struct ab_dwelt *latest,
                     struct ab_dwelt *results)
{
    for (size_t left = d->columns; left > 0 && pilot_pairs(d) > 0; d->length *= LENGTHENING) {
        BASE_TRY(take_runs(ctx, d, pilot_pairs(d), true));
        BASE_TRY(judge_pilot(ctx, d, latest));
        for (size_t i = 0; i < d->columns; i++)
            latest[i].mixed &= !results[i].mixed;
        BASE_TRY(refine(ctx, d, latest));
        left = 0;
        for (size_t i = 0; i < d->columns; i++) {
            results[i] = results[i].mixed ? results[i] : latest[i];
            left += !results[i].mixed;
        }
    }
    return AB_OK;
}

static ab_status
dwell(ab_context *ctx, struct dweller *d, struct ab_dwelt *latest, struct ab_dwelt *results)
{
    const struct ab_process *process = d->dwelling->process;

    for (uint32_t v = 0; v < d->variables; v++)
        if (process->network->variables[v].fixed != 0)
            ab_state_flip(d->kept, v);
    BASE_TRY(ab_fleet_init(ctx, process, &d->fleet));
    measure(d);
    for (size_t i = 0; i < d->columns; i++)
        results[i] = (struct ab_dwelt){.mixed = true};
    for (uint32_t e = 0; e < d->dwelling->census->cubes.count; e++)
        for (size_t i = 0; i < d->columns && needs_runs(d, e); i++)
            results[i].mixed &= !isnan(d->dwelling->known[e * d->columns + i]);
    if (d->hits == 0)
        return AB_OK;
    BASE_TRY(choose_unusual(ctx, d));
    BASE_TRY(ab_probes_init(ctx, process, &d->probes));
    return lengthen_until_mixed(ctx, d, latest, results);
}

ab_status
ab_dwell(ab_context *ctx, const struct ab_dwelling *dwelling, struct ab_dwelt *results)
{
    struct dweller d = {.dwelling = dwelling,
                        .columns = dwelling->process->observed_count,
                        .variables = dwelling->process->network->variable_count,
                        .kept = BASE_NEW(ctx, uint64_t, dwelling->census->words),
                        .budget = dwelling->budget,
                        .seed = ~dwelling->seed};
    struct ab_dwelt *latest = BASE_NEW(ctx, struct ab_dwelt, d.columns);
    ab_status status =
        d.kept != NULL && latest != NULL ? dwell(ctx, &d, latest, results) : AB_ERR_NO_MEMORY;

    ab_probes_clear(&d.probes);
    ab_fleet_clear(&d.fleet);
    free_runs(&d);
    base_free(d.kept);
    base_free(latest);
    return status;
}
