/* A flip is entered once, at the first time that sees it; sums over time then give the counts. */
#include "sampling/time_course.h"

#include "base/memory.h"
#include "sampling/walker.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PILOT = 512,
    PILOT_STEPS_PER_INSTANT =
        32, /* of the flips that a pilot allows, one in so many may be in a row of instant ones */
    BUCKETS_PER_TIME = 64,
    MOST_BUCKETS = 1 << 20
};

/* Stands in for a last time of 0, as a divisor. */
#define LEAST_HORIZON 1e-290

/* Why a trajectory was given up, and all others with it. */
enum overrun {
    TOO_MANY_FLIPS = 1,
    NO_TIME_PASSES
};

struct time_point {
    double time;
    size_t row;
};

/* One walker's own. */
struct counter {
    alignas(64) int32_t *changes;      /* a row for each point, and a spare one */
    uint32_t *observed;                /* each slot's literals, as last entered */
    uint32_t (*starts)[UINT8_MAX + 1]; /* for each byte of a state: how often it began as what */
    uint64_t steps;
};

struct counting {
    const struct ab_sampled_course *course;
    struct ab_simulator simulator;
    struct ab_start_states start;
    uint64_t seed;
    size_t variables, columns, observed_words;
    struct time_point *points; /* ascending, and then one at infinity */
    /* For equal stretches of time: twice the first point from there on, plus 1 if it is inside. */
    uint32_t *buckets, last_bucket;
    double horizon, bucket_rate;
    uint32_t first; /* the number of item 0 */
    uint64_t most_steps;
    uint32_t most_instant; /* flips in a row that take no time */
    _Atomic enum overrun overrun;
    struct counter *counters;
};

static void
begin(void *argument, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct counting *job = argument;
    const struct counter *counter = &job->counters[walker->number];

    walker->random[lane] = ab_stream(job->seed, job->first + walker->lanes[lane].item);
    ab_walker_set_alarm(walker, lane, job->most_steps + 1);
    ab_start_states_draw(&job->start, &walker->random[lane], state);
    for (size_t byte = 0; 8 * byte < job->variables; byte++)
        counter->starts[byte][state[byte / 8] >> byte % 8 * 8 & UINT8_MAX]++;
    for (size_t w = 0; w < job->observed_words; w++)
        counter->observed[walker->slots[lane] * job->observed_words + w] = 0;
}

/* A lane's mark is the first point that sees its last flip. */
static void
enter_observed(const struct counting *job, const struct ab_walker *walker, uint32_t lane)
{
    const struct counter *counter = &job->counters[walker->number];
    uint32_t *before = counter->observed + walker->slots[lane] * job->observed_words;
    int32_t *changes = counter->changes + walker->marks[lane] * job->columns + job->variables;

    for (size_t w = 0; w < job->observed_words; w++) {
        uint32_t now = ab_walker_observed(walker, lane, w);
        for (uint32_t left = before[w] ^ now; left != 0; left &= left - 1)
            changes[32 * w + (size_t)__builtin_ctz(left)] +=
                2 * (int32_t)(now >> __builtin_ctz(left) & 1) - 1;
        before[w] = now;
    }
}

/* A lane's `due` counts its flips since the last wait that could add to the last time. */
static void
count_instant_flips(struct counting *job, struct ab_walker *walker)
{
    for (uint32_t i = 0; i < walker->count; i++) {
        struct ab_lane *lane = &walker->lanes[i];
        lane->due = walker->outflow[i] * job->horizon * DBL_EPSILON > 1 ? lane->due + 1 : 0;
        if (lane->due > job->most_instant)
            job->overrun = NO_TIME_PASSES;
    }
}

static void
limit_flips(struct counting *job, struct ab_walker *walker)
{
    ab_walker_list_due(walker);
    for (uint32_t i = 0; i < walker->due_count; i++) {
        uint32_t lane = walker->due[i];
        uint64_t steps = ab_walker_steps(walker, lane);
        if (steps <= job->most_steps)
            ab_walker_set_alarm(walker, lane, job->most_steps + 1 - steps);
        else if (walker->times[lane] <= job->horizon)
            job->overrun = TOO_MANY_FLIPS;
    }
}

/* A lane that is past the last point gets a flip in the spare row. */
static void
find_points(const struct counting *job, struct ab_walker *walker)
{
    const struct time_point *points = job->points;
    const uint32_t *buckets = job->buckets;
    double bucket_rate = job->bucket_rate, last = job->last_bucket;

    for (size_t i = 0, count = walker->count; i < count; i++) {
        double time = walker->times[i];
        uint32_t bucket = buckets[(int32_t)BASE_MIN(time * bucket_rate, last)], point = bucket / 2;
        if (__builtin_expect(bucket % 2, 0)) {
            if (time > job->horizon) {
                ab_walker_finish(walker, (uint32_t)i);
                point = (uint32_t)job->course->time_count;
                walker->flips[i] = 0;
            }
            for (point = BASE_MAX(point, walker->marks[i]); points[point].time < time;)
                point++;
        }
        walker->marks[i] = point;
    }
}

/* A loop of its own, whose counters are known early, so that their updates overlap. */
static void
enter_flips(const struct counting *job, struct ab_walker *walker)
{
    static const int32_t signs[] = {1, -1};
    int32_t *changes = job->counters[walker->number].changes;
    size_t columns = job->columns;

    find_points(job, walker);
    for (size_t i = 0, count = walker->count; i < count; i++)
        changes[walker->marks[i] * columns + walker->flips[i] / 2] += signs[walker->flips[i] % 2];
}

static void
after_step(void *argument, struct ab_walker *walker)
{
    struct counting *job = argument;
    const ab_network *network = walker->simulator->process.network;

    ab_walker_wait(walker);
    if (network->tick == 0 && ab_has_instant_rates(network))
        count_instant_flips(job, walker);
    limit_flips(job, walker);
    job->counters[walker->number].steps += walker->count;
    for (uint32_t i = 0; job->observed_words > 0 && i < walker->count; i++)
        enter_observed(job, walker, i);
    if (!job->overrun)
        enter_flips(job, walker);
    else
        for (uint32_t i = 0; i < walker->count; i++)
            ab_walker_finish(walker, i);
}

static int
compare_times(const void *left, const void *right)
{
    const struct time_point *a = left, *b = right;

    return (a->time > b->time) - (a->time < b->time);
}

static ab_status
order_times(ab_context *ctx, struct counting *job)
{
    size_t count = job->course->time_count;
    uint32_t bucket_count = (uint32_t)BASE_MIN(BUCKETS_PER_TIME * count, MOST_BUCKETS);

    job->points = BASE_NEW(ctx, struct time_point, count + 1);
    job->buckets = BASE_NEW(ctx, uint32_t, bucket_count + 1);
    if (job->points == NULL || job->buckets == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t i = 0; i <= count; i++)
        job->points[i] = (struct time_point){i < count ? job->course->times[i] : INFINITY, i};
    qsort(job->points, count, sizeof *job->points, compare_times);
    job->horizon = job->points[count - 1].time;
    job->bucket_rate = bucket_count / BASE_MAX(job->horizon, LEAST_HORIZON);
    job->last_bucket = (uint32_t)(job->horizon * job->bucket_rate);
    for (uint32_t bucket = 0, point = 0; bucket <= job->last_bucket; bucket++) {
        while (job->points[point].time * job->bucket_rate < bucket)
            point++;
        job->buckets[bucket] =
            2 * point + (job->points[point].time * job->bucket_rate < bucket + 1);
    }
    return AB_OK;
}

static ab_status
run_items(ab_context *ctx, struct counting *job, uint32_t count, double steps)
{
    struct ab_simulation simulation = {count, steps, job, begin, after_step};
    unsigned workers = ab_simulation_workers(ctx, &job->simulator, &simulation);

    for (unsigned i = 0; i < workers; i++) {
        struct counter *counter = &job->counters[i];
        if (counter->changes != NULL)
            continue;
        counter->changes =
            BASE_NEW(ctx, int32_t, (job->course->time_count + 1) * (uint64_t)job->columns + 1);
        counter->observed = BASE_NEW(ctx, uint32_t, job->observed_words * AB_BATCH);
        counter->starts = base_alloc(ctx, (job->variables + 7) / 8, sizeof *counter->starts);
        if (counter->changes == NULL || counter->observed == NULL || counter->starts == NULL)
            return AB_ERR_NO_MEMORY;
    }
    base_stage(ctx, "sampling trajectories", count);
    BASE_TRY(ab_simulate(ctx, &job->simulator, &simulation));
    if (job->overrun == NO_TIME_PASSES)
        return base_fail(
            ctx, AB_ERR_UNSUPPORTED,
            "flips that happen at once went on for over %.2g steps, so no time "
            "passes; give one of them an ordinary rate or, if they do end, raise the effort",
            (double)job->most_instant);
    if (job->overrun == TOO_MANY_FLIPS)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "a trajectory takes over %.2g flips to reach time %g; ask for less time, "
                         "or raise the effort",
                         (double)job->most_steps, job->horizon);
    return AB_OK;
}

/* A pilot, on one thread, says how many trajectories the budget allows. */
static ab_status
run_all(ab_context *ctx, struct counting *job, uint32_t *size)
{
    const struct ab_sampled_course *course = job->course;
    double budget = ab_budget(course->budget, course->terms.sample_effort);
    double flips = budget / (job->simulator.step_cost + AB_CLOCK_COST);
    uint32_t pilot = BASE_MIN(course->terms.size, PILOT);

    job->most_steps = (uint64_t)BASE_MIN(flips / PILOT, 0x1p62);
    job->most_instant =
        (uint32_t)BASE_MIN(job->most_steps / PILOT_STEPS_PER_INSTANT + job->variables, INT32_MAX);
    BASE_TRY(run_items(ctx, job, pilot, 0));
    double mean = (double)job->counters[0].steps / pilot;
    *size = (uint32_t)BASE_MIN(BASE_MAX(flips / mean, pilot), course->terms.size);
    job->first = pilot;
    /* A trajectory too rare for the pilot may go on until it alone has used up the budget. */
    double alone = BASE_MIN(budget / job->simulator.round_cost, 0x1p62);
    job->most_steps = BASE_MAX(job->most_steps, (uint64_t)alone);
    return run_items(ctx, job, *size - pilot, mean * (*size - pilot));
}

static void
enter_starts(const struct counting *job, const struct counter *counter)
{
    for (size_t v = 0; v < job->variables; v++)
        for (size_t byte = 0; byte <= UINT8_MAX; byte++)
            counter->changes[v] += (int32_t)(counter->starts[v / 8][byte] * (byte >> v % 8 & 1));
}

static ab_status
sum_changes(ab_context *ctx, const struct counting *job, uint32_t size, double *shares)
{
    int32_t *counts = job->counters[0].changes;
    unsigned used = 1;

    while (used < ctx->threads && job->counters[used].changes != NULL)
        used++;
    for (unsigned i = 0; i < used; i++)
        enter_starts(job, &job->counters[i]);
    for (size_t at = 0; at < job->course->time_count * job->columns; at++) {
        for (unsigned i = 1; i < used; i++)
            counts[at] += job->counters[i].changes[at];
        counts[at] += at >= job->columns ? counts[at - job->columns] : 0;
        shares[job->points[at / job->columns].row * job->columns + at % job->columns] =
            (double)counts[at] / size;
        BASE_TRY(base_poll_loop(ctx, at));
    }
    return AB_OK;
}

static ab_status
count_trajectories(ab_context *ctx, const struct ab_request *request, struct counting *job,
                   struct ab_sampled_course *course)
{
    const struct ab_phenotypes *phenotypes = &request->phenotypes;
    struct ab_process process = {request->network, request->options.weights,
                                 &phenotypes->circuit.logic, phenotypes->literals,
                                 (uint32_t)phenotypes->count};

    BASE_TRY(ab_options_sample(ctx, &request->options, request->network, &course->terms));
    BASE_TRY(ab_start_states_init(ctx, request->network, request->start, &job->start));
    BASE_TRY(ab_simulator_init(ctx, &process, &job->simulator));
    BASE_TRY(order_times(ctx, job));
    BASE_TRY(run_all(ctx, job, &course->size));
    return sum_changes(ctx, job, course->size, course->shares);
}

ab_status
ab_sample_course(ab_context *ctx, const struct ab_request *request,
                 struct ab_sampled_course *course)
{
    size_t variables = request->network->variable_count, observed = request->phenotypes.count;
    struct counting job = {.course = course,
                           .seed = request->options.seed,
                           .variables = variables,
                           .columns = variables + observed,
                           .observed_words = (observed + 31) / 32,
                           .counters = BASE_NEW(ctx, struct counter, ctx->threads)};

    if (job.counters == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = count_trajectories(ctx, request, &job, course);
    for (unsigned i = 0; i < ctx->threads; i++) {
        base_free(job.counters[i].changes);
        base_free(job.counters[i].observed);
        base_free(job.counters[i].starts);
    }
    base_free(job.counters);
    base_free(job.points);
    base_free(job.buckets);
    ab_simulator_clear(&job.simulator);
    ab_start_states_clear(&job.start);
    return status;
}
