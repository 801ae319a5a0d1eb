/* A flip is entered once, at the first time that sees it; sums over time then give the counts. */
#include "sampling/time_course.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PILOT = 512,
    PILOT_STEPS_PER_INSTANT =
        32, /* of the flips that a pilot allows, one in so many may be in a row of instant ones */
    BUCKETS_PER_TIME = 8,
    MOST_BUCKETS = 1 << 24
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
    alignas(64) int32_t *changes; /* a row for each point */
    uint64_t *observed;           /* each slot's literals, as last entered */
    uint64_t steps;
};

struct counting {
    const struct ab_sampled_course *course;
    size_t variables, columns, observed_words;
    struct time_point *points; /* ascending, and then one at infinity */
    uint32_t *buckets; /* for equal stretches of time: the first point that can lie in each */
    double horizon, bucket_rate;
    uint32_t first; /* the number of item 0 */
    uint64_t most_steps;
    uint32_t most_instant; /* flips in a row that take no time */
    _Atomic enum overrun overrun;
    struct counter *counters;
};

static void
begin(void *argument, struct ab_walker *walker, uint32_t lane)
{
    const struct counting *job = argument;
    const struct counter *counter = &job->counters[walker->number];
    uint64_t *state = ab_walker_state(walker, lane);

    walker->random[lane] = ab_stream(job->course->seed, job->first + walker->lanes[lane].item);
    ab_start_states_draw(job->course->start, &walker->random[lane], state);
    for (size_t w = 0; w < walker->batch.state_words; w++)
        for (uint64_t left = state[w]; left != 0; left &= left - 1)
            counter->changes[64 * w + (size_t)__builtin_ctzll(left)]++;
    for (size_t w = 0; w < job->observed_words; w++)
        counter->observed[walker->lanes[lane].slot * job->observed_words + w] = 0;
}

static void
enter_observed(const struct counting *job, const struct counter *counter,
               const struct ab_lane *lane, const uint64_t *now)
{
    uint64_t *before = counter->observed + lane->slot * job->observed_words;
    int32_t *changes = counter->changes + lane->mark * job->columns + job->variables;

    for (size_t w = 0; w < job->observed_words; w++) {
        for (uint64_t left = before[w] ^ now[w]; left != 0; left &= left - 1) {
            size_t i = 64 * w + (size_t)__builtin_ctzll(left);
            if (job->variables + i < job->columns)
                changes[i] += 2 * ab_state_bit(now, i) - 1;
        }
        before[w] = now[w];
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
after_step(void *argument, struct ab_walker *walker)
{
    struct counting *job = argument;
    struct counter *counter = &job->counters[walker->number];
    const ab_network *network = walker->simulator->process.network;

    ab_walker_wait(walker);
    if (network->tick == 0 && ab_has_instant_rates(network))
        count_instant_flips(job, walker);
    double horizon = job->overrun ? -1 : job->horizon;
    counter->steps += walker->count;
    for (uint32_t i = 0, count = walker->count; i < count; i++) {
        struct ab_lane *lane = &walker->lanes[i];
        if (job->observed_words > 0)
            enter_observed(job, counter, lane, ab_walker_observed(walker, i));
        if (lane->time > horizon || ++lane->steps > job->most_steps) {
            if (lane->time <= horizon)
                job->overrun = TOO_MANY_FLIPS;
            ab_walker_finish(walker, i);
            continue;
        }
        uint32_t v = walker->flipped[i];
        uint32_t point = job->buckets[(uint32_t)(lane->time * job->bucket_rate)];
        point = BASE_MAX(point, lane->mark);
        point += job->points[point].time < lane->time;
        while (job->points[point].time < lane->time)
            point++;
        lane->mark = point;
        counter->changes[point * job->columns + v] +=
            2 * ab_state_bit(ab_walker_state(walker, i), v) - 1;
    }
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
    for (uint32_t bucket = 0, point = 0; bucket <= bucket_count; bucket++) {
        while (job->points[point].time * job->bucket_rate < bucket)
            point++;
        job->buckets[bucket] = point;
    }
    return AB_OK;
}

static ab_status
run_items(ab_context *ctx, struct counting *job, uint32_t count, double steps)
{
    struct ab_simulation simulation = {count, steps, job, begin, after_step};

    for (unsigned i = 0; i < ab_simulation_workers(ctx, job->course->simulator, &simulation); i++) {
        struct counter *counter = &job->counters[i];
        if (counter->changes != NULL)
            continue;
        counter->changes = base_alloc(ctx, job->course->time_count, job->columns * sizeof(int32_t));
        counter->observed = BASE_NEW(ctx, uint64_t, job->observed_words * AB_BATCH);
        if (counter->changes == NULL || counter->observed == NULL)
            return AB_ERR_NO_MEMORY;
    }
    base_stage(ctx, "sampling trajectories", count);
    BASE_TRY(ab_simulate(ctx, job->course->simulator, &simulation));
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
    double flips = course->budget / (course->simulator->step_cost + AB_CLOCK_COST);
    uint32_t pilot = BASE_MIN(course->size, PILOT);

    job->most_steps = (uint64_t)BASE_MIN(flips / PILOT, 0x1p62);
    job->most_instant =
        (uint32_t)BASE_MIN(job->most_steps / PILOT_STEPS_PER_INSTANT + job->variables, INT32_MAX);
    BASE_TRY(run_items(ctx, job, pilot, 0));
    double mean = (double)job->counters[0].steps / pilot;
    *size = (uint32_t)BASE_MIN(BASE_MAX(flips / mean, pilot), course->size);
    job->first = pilot;
    /* A trajectory too rare for the pilot may go on until it alone has used up the budget. */
    double alone = BASE_MIN(course->budget / course->simulator->round_cost, 0x1p62);
    job->most_steps = BASE_MAX(job->most_steps, (uint64_t)alone);
    return run_items(ctx, job, *size - pilot, mean * (*size - pilot));
}

static ab_status
sum_changes(ab_context *ctx, const struct counting *job, uint32_t size, double *shares)
{
    int32_t *counts = job->counters[0].changes;

    for (size_t at = 0; at < job->course->time_count * job->columns; at++) {
        for (unsigned i = 1; i < ctx->threads && job->counters[i].changes != NULL; i++)
            counts[at] += job->counters[i].changes[at];
        counts[at] += at >= job->columns ? counts[at - job->columns] : 0;
        shares[job->points[at / job->columns].row * job->columns + at % job->columns] =
            (double)counts[at] / size;
        BASE_TRY(base_poll_loop(ctx, at));
    }
    return AB_OK;
}

ab_status
ab_sample_course(ab_context *ctx, const struct ab_sampled_course *course, double *shares,
                 uint32_t *size)
{
    const struct ab_process *process = &course->simulator->process;
    struct counting job = {.course = course,
                           .variables = process->network->variable_count,
                           .columns =
                               (size_t)process->network->variable_count + process->observed_count,
                           .observed_words = ((size_t)process->observed_count + 63) / 64,
                           .counters = BASE_NEW(ctx, struct counter, ctx->threads)};

    if (job.counters == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = order_times(ctx, &job);
    if (status == AB_OK)
        status = run_all(ctx, &job, size);
    if (status == AB_OK)
        status = sum_changes(ctx, &job, *size, shares);
    for (unsigned i = 0; i < ctx->threads; i++) {
        base_free(job.counters[i].changes);
        base_free(job.counters[i].observed);
    }
    base_free(job.counters);
    base_free(job.points);
    base_free(job.buckets);
    return status;
}
