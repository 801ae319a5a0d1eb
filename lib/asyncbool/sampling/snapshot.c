#include "sampling/snapshot.h"

#include "plan/budget.h"

#include <math.h>
#include <string.h>

/* The trajectories come in rounds, so that a time limit keeps the short and the long alike. */
enum {
    PILOT = 256,
    GROWTH = 4
};

/* The flips that a pilot may still take for each trajectory, once the time limit has passed. */
#define LATE_FLIPS 4096

struct round {
    const struct ab_snapshot_job *job;
    uint64_t *states;
    uint32_t first; /* the number of item 0 */
    uint64_t most_steps;
    _Atomic uint64_t steps;
    _Atomic bool overrun;
};

static void
begin(void *argument, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct round *round = argument;

    walker->random[lane] = ab_stream(round->job->seed, round->first + walker->lanes[lane].item);
    ab_start_states_draw(round->job->start, &walker->random[lane], state);
}

static void
after_step(void *argument, struct ab_walker *walker)
{
    struct round *round = argument;
    const struct ab_snapshot_job *job = round->job;
    size_t words = job->simulator->words;

    if (isfinite(job->time))
        ab_walker_wait(walker);
    round->steps += walker->count;
    uint64_t most_steps = round->overrun ? 0 : round->most_steps;
    uint64_t last_step = BASE_MIN(job->steps, most_steps);
    for (uint32_t i = 0, count = walker->count; i < count; i++) {
        uint32_t flip = walker->flips[i];
        uint64_t steps = ab_walker_steps(walker, i);
        if (flip != AB_NO_FLIP && walker->times[i] <= job->time && steps <= last_step)
            continue;
        bool past = flip == AB_NO_FLIP || walker->times[i] > job->time || steps > job->steps;
        uint64_t *state = round->states + ((size_t)round->first + walker->lanes[i].item) * words;
        ab_walker_read(walker, i, state);
        if (flip != AB_NO_FLIP)
            ab_state_flip(state, flip / 2);
        if (!past)
            round->overrun = true;
        ab_walker_finish(walker, i);
    }
}

static ab_status
run_round(ab_context *ctx, struct round *round, uint32_t count, double mean_steps)
{
    struct ab_simulation simulation = {count, count * mean_steps, round, begin, after_step};

    base_stage(ctx, "sampling trajectories", count);
    BASE_TRY(ab_simulate(ctx, round->job->simulator, &simulation));
    if (round->overrun)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "a trajectory would take over %.2g flips; ask for an earlier moment, or "
                         "raise the effort",
                         (double)round->most_steps);
    return AB_OK;
}

/* A pilot that is short is worth having even past the time limit. */
static ab_status
run_late_pilot(ab_context *ctx, struct round *round, uint32_t count, uint32_t *size)
{
    struct ab_deadline outer = ab_deadline_share(ctx, 1);

    ab_deadline_lift(ctx);
    round->most_steps = LATE_FLIPS;
    ab_status status = run_round(ctx, round, count, 0);
    ab_deadline_restore(ctx, outer);
    if (status != AB_OK && status != AB_ERR_TOO_LARGE)
        return status;
    *size = status == AB_OK ? count : 0;
    return base_fail(ctx, AB_ERR_TIME_LIMIT, "the time limit passed while sampling trajectories");
}

ab_status
ab_sample_snapshot(ab_context *ctx, const struct ab_snapshot_job *job, uint64_t *states,
                   uint32_t *size)
{
    double flips =
        job->budget / (job->simulator->step_cost + (isfinite(job->time) ? AB_CLOCK_COST : 0));
    struct round round = {job, states, .most_steps = (uint64_t)BASE_MIN(flips / PILOT, 0x1p62)};
    uint32_t pilot = BASE_MIN(job->size, PILOT);

    *size = 0;
    ab_status status = run_round(ctx, &round, pilot, 0);
    BASE_TRY(status == AB_ERR_TIME_LIMIT ? run_late_pilot(ctx, &round, pilot, size) : status);
    double mean = (double)round.steps / pilot;
    uint32_t allowed = (uint32_t)BASE_MIN(BASE_MAX(flips / mean, pilot), job->size);
    for (*size = pilot; *size < allowed;) {
        uint32_t count = BASE_MIN(allowed - *size, GROWTH * *size);
        round.first = *size;
        BASE_TRY(run_round(ctx, &round, count, mean));
        *size += count;
    }
    return AB_OK;
}
