/*
 * Runs are spread over the attractors in proportion to their hits.
 *
 * A pilot comes first, of pairs of runs that begin at probes all over their attractor. It is
 * repeated with longer runs until the pairs agree on each literal and on every variable upstream.
 *
 * An average varies less than the 0 or 1 that a sample's interval allows for. The difference pays
 * for having fewer runs than hits.
 */
#include "sampling/time_average.h"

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
    MOST_RETRIED = 8,
    MOST_RUNS = 1 << 20
};

/* More runs are taken than the pilot asks for, by this factor, since its variance is an estimate.
 */
#define RUN_MARGIN 1.5

/* The share of a sample's half-width that attractors without a run may take up. */
#define UNVISITED_SHARE 0.75

struct averager {
    const struct ab_time_average_job *job;
    struct ab_runs runs;
    struct ab_probes probes;
    size_t columns, variables;
    double hits, budget;
    uint64_t seed;
    uint32_t unusual[AB_UNUSUAL_DRAWS], unusual_count; /* endpoints that get a further pair */

    /* Pairs that stayed apart. A longer pilot has fewer pairs, and must not pass by missing them.
     */
    uint32_t retried[MOST_RETRIED], retried_count; /* their endpoints */
    uint64_t *retried_starts;

    /* The present runs come in groups that share an attractor: of two in a pilot, else of one. */
    uint32_t group_size, group_count;
    uint32_t fair_count; /* the first groups, which are spread in proportion to the hits */
    double unvisited;    /* the hits of the attractors that have no group */
    uint32_t *endpoints; /* of each group */
};

static bool
needs_runs(const struct averager *a, uint32_t endpoint)
{
    const struct ab_endpoint *endpoints = a->job->tally->endpoints;

    for (size_t i = 0; i < a->columns; i++)
        if (isnan(a->job->known[endpoint * a->columns + i]))
            return endpoints[endpoint].hits > 0 && !ab_endpoint_is_trap(&endpoints[endpoint]);
    return false;
}

static bool
oscillates(const struct averager *a, uint32_t endpoint, uint32_t variable)
{
    const struct ab_tally *tally = a->job->tally;

    return ab_state_bit(ab_state_set_state(&tally->cubes, endpoint) + tally->words, variable) &&
           ab_state_bit(a->runs.kept, variable);
}

/* Widens `range` to hold the rates of one flip. */
static void
cover_rates(const struct ab_process *process, uint32_t flip, double range[2])
{
    const ab_network *network = process->network;
    struct ab_rate cases = network->variables[flip / 2].rates[flip % 2];

    for (uint32_t i = 0; i < BASE_MAX(cases.count, 1); i++) {
        if (cases.count > 0 && ab_case_is_instant(network, cases.first + i))
            continue; /* it never competes with the others */
        double rate = ab_case_rate(process, flip / 2, flip % 2, i);
        range[0] = BASE_MIN(range[0], rate);
        range[1] = BASE_MAX(range[1], rate);
    }
}

/* The slowest variable of any attractor should flip many times in a stretch. */
static void
measure(struct averager *a)
{
    const struct ab_tally *tally = a->job->tally;

    for (uint32_t e = 0; e < tally->cubes.count; e++) {
        double range[2] = {INFINITY, 0}, count = SPARE_VARIABLES;
        if (!needs_runs(a, e))
            continue;
        for (uint32_t v = 0; v < a->variables; v++) {
            if (!oscillates(a, e, v))
                continue;
            cover_rates(a->job->process, 2 * v, range);
            cover_rates(a->job->process, 2 * v + 1, range);
            count++;
        }
        a->hits += (double)tally->endpoints[e].hits;
        a->runs.length =
            BASE_MAX(a->runs.length, FLIPS_PER_VARIABLE * count * fmax(range[1] / range[0], 1));
    }
    a->runs.length = ceil(a->runs.length);
}

/*
 * Cuts the hits into equal parts, and writes the attractor of a random hit in each. Returns the
 * hits of the attractors that are left out.
 */
static double
draw_attractors(const struct averager *a, uint32_t count, uint64_t *random, uint32_t *endpoints)
{
    const struct ab_tally *tally = a->job->tally;
    double hits = 0, left_out = 0, part = a->hits / count, next = part * base_random_unit(random);

    for (uint32_t e = 0, drawn = 0; e < tally->cubes.count; e++) {
        if (!needs_runs(a, e))
            continue;
        uint32_t before = drawn;
        hits += (double)tally->endpoints[e].hits;
        while (drawn < count && (next < hits || hits == a->hits)) {
            endpoints[drawn++] = e;
            next = part * (drawn + base_random_unit(random));
        }
        left_out += drawn == before ? (double)tally->endpoints[e].hits : 0;
    }
    return left_out;
}

static ab_status
choose_unusual(ab_context *ctx, struct averager *a)
{
    uint32_t *candidates = BASE_NEW(ctx, uint32_t, AB_CANDIDATES);
    uint64_t random = ~a->seed;
    ab_status status = AB_OK;

    if (candidates == NULL)
        return AB_ERR_NO_MEMORY;
    draw_attractors(a, AB_CANDIDATES, &random, candidates);
    if (candidates[0] != candidates[AB_CANDIDATES - 1])
        status = ab_draw_unusual(ctx, a->job->process, a->job->tally, candidates, &random,
                                 a->unusual, &a->unusual_count);
    base_free(candidates);
    return status;
}

/* Moves the starts of a pilot from one member of each attractor to probes all over it. */
static ab_status
spread_starts(ab_context *ctx, struct averager *a, uint64_t *random)
{
    const struct ab_tally *tally = a->job->tally;
    ab_cursor *cursor = NULL;
    ab_status status = AB_OK;

    for (uint32_t run = 0; run < 2 * a->group_count && status == AB_OK; run++) {
        uint32_t e = a->endpoints[run / 2];
        uint64_t *start = a->runs.starts + run * tally->words;
        if (cursor == NULL || cursor->attractors != tally->endpoints[e].search) {
            ab_cursor_free(cursor);
            BASE_TRY(ab_cursor_new(ctx, tally->endpoints[e].search, &cursor));
        }
        ab_cursor_seek(cursor, start);
        ab_probes_draw(&a->probes, ab_state_set_state(&tally->cubes, e), random, start);
        ab_cursor_move_inside(cursor, start);
        status = base_poll(ctx, 0);
    }
    ab_cursor_free(cursor);
    return status;
}

static ab_status
take_runs(ab_context *ctx, struct averager *a, uint32_t fair_count, bool pilot)
{
    const struct ab_tally *tally = a->job->tally;
    uint32_t further = pilot ? BASE_MIN(a->unusual_count, fair_count / FAIR_PER_UNUSUAL) : 0;
    uint32_t retried = pilot ? a->retried_count : 0;
    uint32_t group_count = fair_count + further + retried,
             count = pilot ? 2 * group_count : group_count;
    uint64_t random = a->seed;

    base_free(a->endpoints);
    a->group_size = pilot ? 2 : 1;
    a->group_count = group_count;
    a->fair_count = fair_count;
    a->endpoints = BASE_NEW(ctx, uint32_t, group_count);
    if (a->endpoints == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_runs_make(ctx, &a->runs, count, pilot));

    base_stage(ctx, "averaging over attractors", count);
    a->unvisited = draw_attractors(a, fair_count, &random, a->endpoints);
    for (uint32_t i = 0; i < further; i++)
        a->endpoints[fair_count + i] = a->unusual[i * a->unusual_count / further];
    memcpy(a->endpoints + group_count - retried, a->retried, retried * sizeof *a->retried);
    for (uint32_t run = 0; run < count; run++)
        memcpy(a->runs.starts + run * tally->words,
               tally->members + a->endpoints[run / a->group_size] * tally->words,
               tally->words * sizeof *a->runs.starts);
    if (pilot)
        BASE_TRY(spread_starts(ctx, a, &random));
    memcpy(a->runs.starts + (count - 2 * retried) * tally->words, a->retried_starts,
           2 * tally->words * retried * sizeof *a->runs.starts);
    a->seed = base_random(&random);
    a->budget -= count * ab_run_cost(&a->runs);
    return ab_runs_take(ctx, &a->runs, a->seed);
}

/* `means` has room for one in each stretch of the pilot. */
static bool
variable_has_mixed(const struct averager *a, uint32_t variable, float *means)
{
    uint32_t group = 0;

    while (group < a->group_count && !oscillates(a, a->endpoints[group], variable))
        group++;
    if (group == a->group_count)
        return true;
    ab_runs_variable_means(&a->runs, variable, means);
    return ab_has_varied(means, a->group_count) && ab_has_mixed(means, a->group_count);
}

static void
mark_apart(const struct averager *a, const float *means, bool *apart)
{
    for (uint32_t pair = 0; pair < a->group_count; pair++)
        apart[pair] |= ab_stays_apart(means, pair);
}

/* From the end, so that those which were retried already come first. */
static void
keep_for_retry(struct averager *a, const bool *apart)
{
    size_t words = 2 * a->job->tally->words;

    a->retried_count = 0;
    for (uint32_t pair = a->group_count; pair-- > 0 && a->retried_count < MOST_RETRIED;) {
        if (!apart[pair])
            continue;
        memcpy(a->retried_starts + a->retried_count * words, a->runs.starts + pair * words,
               words * sizeof *a->runs.starts);
        a->retried[a->retried_count++] = a->endpoints[pair];
    }
}

static void
judge_means(struct averager *a, float *means, bool *apart, struct ab_time_average *results)
{
    for (size_t i = 0; i < a->columns; i++) {
        ab_runs_column_means(&a->runs, i, means);
        results[i].mixed = ab_has_mixed(means, a->group_count);
        if (!results[i].mixed)
            mark_apart(a, means, apart);
    }
    for (uint32_t v = 0; v < a->variables; v++) {
        if (variable_has_mixed(a, v, means))
            continue;
        mark_apart(a, means, apart);
        for (size_t i = 0; i < a->columns; i++)
            results[i].mixed &= !a->job->upstream[i * a->variables + v];
    }
    keep_for_retry(a, apart);
}

static ab_status
judge_pilot(ab_context *ctx, struct averager *a, struct ab_time_average *results)
{
    float *means = BASE_NEW(ctx, float, (uint64_t)2 * a->group_count * AB_STRETCHES);
    bool *apart = BASE_NEW(ctx, bool, a->group_count);
    ab_status status = means != NULL && apart != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        judge_means(a, means, apart, results);
    base_free(means);
    base_free(apart);
    return status;
}

static double
group_share(const struct averager *a, uint32_t group, size_t column)
{
    double sum = 0;

    for (uint32_t i = 0; i < a->group_size; i++)
        sum += ab_runs_share(&a->runs, group * a->group_size + i, column);
    return sum / a->group_size;
}

/* An attractor's groups are consecutive. It keeps what earlier runs showed, if that was more. */
static void
summarise_each(const struct averager *a, size_t column)
{
    for (uint32_t group = 0; group < a->fair_count;) {
        uint32_t e = a->endpoints[group];
        struct ab_run_share *kept = &a->job->each[e * a->columns + column];
        struct ab_moments shares = {0};
        for (; group < a->fair_count && a->endpoints[group] == e; group++)
            ab_moments_add(&shares, group_share(a, group, column));
        double mean = BASE_MIN(BASE_MAX(shares.sum / shares.count, 0), 1);
        double reach = BASE_MAX(mean, 1 - mean), error = fmin(ab_mean_error(shares, reach), reach);
        if (kept->error == 0 || error < kept->error)
            *kept = (struct ab_run_share){(float)mean, (float)error};
    }
}

/* Returns how many groups would add nothing to the error. */
static double
summarise(const struct averager *a, size_t column, struct ab_time_average *result)
{
    struct ab_moments shares = {0};

    for (uint32_t group = 0; group < a->fair_count; group++) {
        bool open = isnan(a->job->known[a->endpoints[group] * a->columns + column]);
        ab_moments_add(&shares, open ? group_share(a, group, column) : 0);
    }
    double spread = ab_moments_spread(shares), slack = shares.sum - shares.squares;
    double enough = spread < slack ? a->hits * spread / slack : spread > 0 ? a->hits : 0;
    double half_width = sqrt((double)a->job->tally->trajectories); /* in hits, at most */

    result->length = a->runs.length;
    result->sum = a->hits * BASE_MIN(BASE_MAX(shares.sum / shares.count, 0), 1);
    double error = a->hits * ab_mean_error(shares, shares.largest - shares.sum / shares.count);
    double allowed = AB_Z95 * AB_Z95 * a->hits * BASE_MAX(slack, 0) / shares.count;
    result->error = enough <= shares.count ? 0 : sqrt(BASE_MAX(error * error - allowed, 0));
    result->unvisited = BASE_MIN(a->unvisited, AB_UNSEEN_HITS * a->hits / shares.count);
    if (result->unvisited > half_width * UNVISITED_SHARE)
        enough = BASE_MAX(enough, AB_UNSEEN_HITS * a->hits / (half_width * UNVISITED_SHARE));
    return enough;
}

/* Returns how many groups the literals that have mixed ask for. */
static double
summarise_all(const struct averager *a, struct ab_time_average *results)
{
    double enough = 0;

    for (size_t i = 0; i < a->columns; i++) {
        double wanted = summarise(a, i, &results[i]);
        enough = results[i].mixed ? BASE_MAX(enough, wanted) : enough;
        if (results[i].mixed && a->job->each != NULL)
            summarise_each(a, i);
    }
    return enough;
}

/* How many pairs a pilot can have at the present length; 0 if too few. */
static uint32_t
pilot_pairs(const struct averager *a)
{
    double wanted = BASE_MIN(BASE_MAX(a->hits / 2, FEW_PAIRS), PILOT_PAIRS);
    double most = a->budget / (2 * ab_run_cost(&a->runs));

    return most < LEAST_PAIRS || a->runs.length > LONGEST_STRETCH
               ? 0
               : (uint32_t)BASE_MIN(most, wanted);
}

/* Takes the runs that the literals which have mixed still need. */
static ab_status
refine(ab_context *ctx, struct averager *a, struct ab_time_average *results)
{
    double enough = summarise_all(a, results);
    double most = BASE_MIN(a->budget / ab_run_cost(&a->runs), MOST_RUNS);

    if (enough <= a->fair_count || most < 2 * a->fair_count)
        return AB_OK;
    BASE_TRY(
        take_runs(ctx, a, (uint32_t)BASE_MIN(most, BASE_MIN(a->hits, RUN_MARGIN * enough)), false));
    summarise_all(a, results);
    return AB_OK;
}

/* A literal keeps the result of the shortest runs that mixed it. `latest` is scratch space. */
static ab_status
lengthen_until_mixed(ab_context *ctx, struct averager *a, struct ab_time_average *latest,
                     struct ab_time_average *results)
{
    for (size_t left = a->columns; left > 0 && pilot_pairs(a) > 0; a->runs.length *= LENGTHENING) {
        BASE_TRY(take_runs(ctx, a, pilot_pairs(a), true));
        BASE_TRY(judge_pilot(ctx, a, latest));
        for (size_t i = 0; i < a->columns; i++)
            latest[i].mixed &= !results[i].mixed;
        BASE_TRY(refine(ctx, a, latest));
        left = 0;
        for (size_t i = 0; i < a->columns; i++) {
            results[i] = results[i].mixed ? results[i] : latest[i];
            left += !results[i].mixed;
        }
    }
    return AB_OK;
}

static ab_status
average(ab_context *ctx, struct averager *a, struct ab_time_average *latest,
        struct ab_time_average *results)
{
    const struct ab_process *process = a->job->process;

    BASE_TRY(ab_runs_init(ctx, process, &a->runs));
    measure(a);
    for (size_t i = 0; i < a->columns; i++)
        results[i] = (struct ab_time_average){.mixed = true};
    for (uint32_t e = 0; e < a->job->tally->cubes.count; e++)
        for (size_t i = 0; i < a->columns && needs_runs(a, e); i++)
            results[i].mixed &= !isnan(a->job->known[e * a->columns + i]);
    if (a->hits == 0)
        return AB_OK;
    BASE_TRY(choose_unusual(ctx, a));
    BASE_TRY(ab_probes_init(ctx, process, &a->probes));
    return lengthen_until_mixed(ctx, a, latest, results);
}

ab_status
ab_average_over_time(ab_context *ctx, const struct ab_time_average_job *job,
                     struct ab_time_average *results)
{
    struct averager a = {.job = job,
                         .columns = job->process->observed_count,
                         .variables = job->process->network->variable_count,
                         .retried_starts =
                             BASE_NEW(ctx, uint64_t, job->tally->words * 2 * MOST_RETRIED),
                         .budget = job->budget,
                         .seed = ~job->seed};
    struct ab_time_average *latest = BASE_NEW(ctx, struct ab_time_average, a.columns);
    ab_status status = a.retried_starts != NULL && latest != NULL
                           ? average(ctx, &a, latest, results)
                           : AB_ERR_NO_MEMORY;

    ab_probes_clear(&a.probes);
    ab_runs_clear(&a.runs);
    base_free(a.endpoints);
    base_free(a.retried_starts);
    base_free(latest);
    return status;
}
