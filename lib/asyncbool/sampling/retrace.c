#include "sampling/retrace.h"

#include <string.h>

static void
begin(void *argument, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct ab_retracing *job = argument;
    size_t item = walker->lanes[lane].item, words = job->simulator->words;

    walker->random[lane] = job->paths[item].random;
    walker->lanes[lane].steps = job->paths[item].steps;
    ab_walker_set_alarm(walker, lane, BASE_MAX(job->paths[item].steps, 1));
    if (job->starts != NULL)
        memcpy(state, job->starts + item * words, words * sizeof *state);
    else
        ab_start_states_draw(job->start, &walker->random[lane], state);
}

/* A lane's `steps` are those of its path. One without any takes a step that does not count. */
static void
after_step(void *argument, struct ab_walker *walker)
{
    const struct ab_retracing *job = argument;
    size_t flips = 2 * (size_t)job->simulator->process.network->variable_count;

    for (uint32_t i = 0; job->scores != NULL && i < walker->count; i++)
        if (walker->lanes[i].steps > 0)
            ab_walker_score(walker, i, job->scores + walker->lanes[i].item * flips);
    if (job->times != NULL)
        ab_walker_wait_on_average(walker);
    ab_walker_list_due(walker);
    for (uint32_t i = 0; i < walker->due_count; i++) {
        uint32_t index = walker->due[i];
        const struct ab_lane *lane = &walker->lanes[index];
        if (ab_walker_steps(walker, index) < lane->steps) {
            ab_walker_set_alarm(walker, index, lane->steps - ab_walker_steps(walker, index));
            continue;
        }
        if (job->times != NULL)
            job->times[lane->item] = lane->steps > 0 ? walker->times[index] : 0;
        ab_walker_finish(walker, index);
    }
}

ab_status
ab_retrace(ab_context *ctx, const struct ab_retracing *job)
{
    struct ab_retracing shared = *job;
    struct ab_simulation simulation = {job->count, 0, &shared, begin, after_step};

    for (uint32_t i = 0; i < job->count; i++)
        simulation.steps += (double)job->paths[i].steps;
    return ab_simulate(ctx, job->simulator, &simulation);
}
