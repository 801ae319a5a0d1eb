/*
 * Asking whether a state lies in an attractor costs as much as a hundred flips, or many more. So
 * a trajectory asks only now and then, and keeps the flips since it was last known to be outside.
 * No flip leaves an attractor, so bisecting them finds the very step at which it entered.
 */
#include "sampling/absorption.h"

#include "base/memory.h"
#include "plan/budget.h"
#include "sampling/recognise.h"

#include <string.h>

/* The flips between two checks grow from the least to the most. */
enum {
    LEAST_GAP = 16,
    MOST_GAP = 128,
    LIMIT_PER_MEAN = 8 /* a guess of how far the limit on flips lies above their mean */
};

struct absorption {
    struct ab_chunk *chunk;
    const uint32_t *chosen;
    uint64_t most_steps;
    size_t words;
    const bool *may_oscillate;
    struct ab_attractor_check *checks; /* NULL if no known attractor is cyclic */
};

static uint64_t *
cube_of(const struct absorption *job, uint32_t item)
{
    return job->chunk->cubes + 2 * job->words * job->chosen[item];
}

void
ab_chunk_start(const struct ab_chunk *chunk, size_t words, uint32_t number, uint64_t *random,
               uint64_t *state)
{
    *random = ab_stream(chunk->seed, chunk->first + number);
    if (chunk->starts != NULL)
        memcpy(state, chunk->starts + (chunk->first + number) * words, words * sizeof *state);
    else
        ab_start_states_draw(chunk->start, random, state);
}

static void
set_alarm(const struct absorption *job, struct ab_walker *walker, uint32_t index, uint32_t gap)
{
    uint64_t steps = walker->lanes[index].steps + ab_walker_steps(walker, index);
    uint64_t left = job->most_steps - steps;

    ab_walker_set_alarm(walker, index, job->checks != NULL ? BASE_MIN(left, gap) : left);
}

/*
 * A lane's `steps` are those before it began, and `due` is its gap. Its mark is the round
 * after which it may have been in an attractor.
 */
static void
begin(void *argument, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct absorption *job = argument;
    const struct ab_chunk *chunk = job->chunk;
    uint32_t item = walker->lanes[lane].item, number = job->chosen[item];
    const struct ab_trajectory *trajectory = &chunk->trajectories[number];

    walker->lanes[lane].steps = trajectory->steps;
    walker->lanes[lane].due = LEAST_GAP;
    walker->marks[lane] = (uint32_t)walker->round;
    set_alarm(job, walker, lane, LEAST_GAP);
    if (trajectory->steps > 0) {
        walker->random[lane] = trajectory->random;
        memcpy(state, cube_of(job, item), job->words * sizeof *state);
    } else {
        ab_chunk_start(chunk, job->words, number, &walker->random[lane], state);
    }
}

static void
finish(const struct absorption *job, struct ab_walker *walker, uint32_t lane, uint64_t steps,
       bool settled)
{
    job->chunk->trajectories[job->chosen[walker->lanes[lane].item]] =
        (struct ab_trajectory){walker->random[lane], steps, AB_NO_STATE, settled};
    ab_walker_finish(walker, lane);
}

static void
finish_in_state(const struct absorption *job, struct ab_walker *walker, uint32_t lane,
                uint64_t steps, bool settled)
{
    uint64_t *cube = cube_of(job, walker->lanes[lane].item);

    ab_walker_read(walker, lane, cube);
    for (size_t w = 0; w < job->words; w++)
        cube[job->words + w] = 0;
    finish(job, walker, lane, steps, settled);
}

/* The variable that a lane flipped so many steps before its last. */
static uint32_t
flipped_before(const struct absorption *job, const struct ab_walker *walker, uint32_t lane,
               uint32_t steps)
{
    size_t row = (walker->round - steps) % MOST_GAP;

    return job->checks[walker->number].flips[row * AB_WORD_STRIDE + walker->slots[lane]] / 2;
}

/* How many of a lane's last flips may have been in an attractor. */
static uint32_t
count_recent(const struct absorption *job, const struct ab_walker *walker, uint32_t lane)
{
    uint32_t most = (uint32_t)walker->round - walker->marks[lane], count = 0;

    while (count < most && job->may_oscillate[flipped_before(job, walker, lane, count)])
        count++;
    return count;
}

/* How many of the flips came before the attractor that holds the state after them all. */
static uint32_t
find_entry(struct ab_recogniser *recogniser, const uint64_t *oscillating, const uint32_t *flips,
           uint32_t count, uint64_t *state)
{
    uint32_t low = count, high = count, at = count;

    while (low > 0 && ab_state_bit(oscillating, flips[low - 1]))
        low--;
    /* Most often the last flip of a constant variable was the one that entered. */
    for (uint32_t probe = low; low < high; probe = (low + high) / 2) {
        while (at > probe)
            ab_state_flip(state, flips[--at]);
        while (at < probe)
            ab_state_flip(state, flips[at++]);
        if (ab_recognised_holds(recogniser, state))
            high = probe;
        else
            low = probe + 1;
    }
    return low;
}

/* The flips that a lane has made in the attractor that it was found in, among its last `count`. */
static uint32_t
count_inside(const struct absorption *job, struct ab_walker *walker, uint32_t lane, uint32_t count)
{
    uint32_t flips[MOST_GAP];

    for (uint32_t i = 0; i < count; i++)
        flips[count - 1 - i] = flipped_before(job, walker, lane, i);
    return count - find_entry(job->checks[walker->number].recogniser,
                              cube_of(job, walker->lanes[lane].item) + job->words, flips, count,
                              walker->state);
}

/* Finishes a lane if it is in an attractor, which it entered in its `recent` flips. */
static bool
settle(const struct absorption *job, struct ab_walker *walker, uint32_t lane, uint64_t steps,
       uint32_t recent)
{
    uint32_t item = walker->lanes[lane].item;

    ab_walker_read(walker, lane, walker->state);
    const uint64_t *cube = ab_recognise(job->checks[walker->number].recogniser, walker->state);
    if (cube == NULL)
        return false;
    memcpy(cube_of(job, item), cube, 2 * job->words * sizeof *cube);
    if (job->chosen[item] < job->chunk->timed)
        steps -= count_inside(job, walker, lane, recent);
    finish(job, walker, lane, steps, true);
    return true;
}

static void
check_lane(const struct absorption *job, struct ab_walker *walker, uint32_t index, uint64_t steps)
{
    struct ab_lane *lane = &walker->lanes[index];
    uint32_t recent = job->checks != NULL ? count_recent(job, walker, index) : 0;

    if (job->checks != NULL && (recent == lane->due || steps >= job->most_steps)) {
        if (settle(job, walker, index, steps, recent))
            return;
        recent = 0;
        lane->due = BASE_MIN(2 * lane->due, MOST_GAP);
    }
    if (steps >= job->most_steps) {
        finish_in_state(job, walker, index, steps, false);
        return;
    }
    walker->marks[index] = (uint32_t)walker->round - recent;
    set_alarm(job, walker, index, lane->due - recent);
}

static void
after_step(void *argument, struct ab_walker *walker)
{
    const struct absorption *job = argument;

    if (job->checks != NULL) {
        uint32_t *flips =
            job->checks[walker->number].flips + walker->round % MOST_GAP * AB_WORD_STRIDE;
        for (uint32_t i = 0, count = walker->count; i < count; i++)
            flips[walker->slots[i]] = walker->flips[i];
    }
    ab_walker_list_due(walker);
    for (uint32_t i = 0; i < walker->due_count; i++) {
        uint32_t lane = walker->due[i];
        uint64_t steps = walker->lanes[lane].steps + ab_walker_steps(walker, lane);
        if (walker->flips[lane] == AB_NO_FLIP)
            finish_in_state(job, walker, lane, steps - 1, true);
        else
            check_lane(job, walker, lane, steps);
    }
}

static ab_status
open_check(ab_context *ctx, const ab_attractors *attractors, struct ab_attractor_check *check)
{
    if (check->flips == NULL)
        check->flips = BASE_NEW(ctx, uint32_t, (uint64_t)MOST_GAP * AB_WORD_STRIDE);
    if (check->flips == NULL)
        return AB_ERR_NO_MEMORY;
    if (check->recogniser != NULL &&
        ab_recogniser_cursor(check->recogniser)->attractors == attractors)
        return AB_OK;
    ab_recogniser_free(check->recogniser);
    return ab_recogniser_new(ctx, attractors, &check->recogniser);
}

static ab_status
enter_attractors(ab_context *ctx, const struct absorption *job, uint32_t count,
                 struct ab_tally *tally)
{
    ab_cursor *cursor = job->checks != NULL ? ab_recogniser_cursor(job->checks->recogniser) : NULL;

    for (uint32_t item = 0; item < count; item++) {
        struct ab_trajectory *trajectory = &job->chunk->trajectories[job->chosen[item]];
        if (trajectory->settled)
            BASE_TRY(
                ab_tally_attractor(ctx, tally, cube_of(job, item), cursor, &trajectory->endpoint));
    }
    return AB_OK;
}

ab_status
ab_run_to_attractors(ab_context *ctx, struct ab_simulator *simulator, struct ab_chunk *chunk,
                     const uint32_t *chosen, uint32_t count, uint64_t most_steps,
                     const ab_attractors *attractors, struct ab_tally *tally)
{
    struct absorption job = {chunk,
                             chosen,
                             most_steps,
                             simulator->words,
                             attractors != NULL ? attractors->may_oscillate : NULL,
                             NULL};
    struct ab_simulation simulation = {count, (double)count * (double)most_steps / LIMIT_PER_MEAN,
                                       &job, begin, after_step};
    unsigned workers = ab_simulation_workers(ctx, simulator, &simulation);

    if (attractors != NULL && ab_may_be_cyclic(attractors))
        job.checks = simulator->checks;
    for (unsigned i = 0; job.checks != NULL && i < workers; i++)
        BASE_TRY(open_check(ctx, attractors, &job.checks[i]));
    ab_status status = ab_simulate(ctx, simulator, &simulation);
    if (tally != NULL && (status == AB_OK || status == AB_ERR_TIME_LIMIT)) {
        /* A settled trajectory must have its endpoint, even past the time limit. */
        struct ab_deadline outer = ab_deadline_share(ctx, 1);
        ab_deadline_lift(ctx);
        ab_status entered = enter_attractors(ctx, &job, count, tally);
        ab_deadline_restore(ctx, outer);
        status = entered != AB_OK ? entered : status;
    }
    return status;
}
