#include "sampling/retrace.h"

#include <string.h>

static void
begin(void *argument, struct ab_walker *walker, uint32_t lane)
{
    const struct ab_retracing *job = argument;
    size_t item = walker->lanes[lane].item, words = job->simulator->words;

    walker->random[lane] = job->paths[item].random;
    walker->lanes[lane].steps = job->paths[item].steps;
    if (job->starts != NULL)
        memcpy(ab_walker_state(walker, lane), job->starts + item * words, words * sizeof(uint64_t));
    else
        ab_start_states_draw(job->start, &walker->random[lane], ab_walker_state(walker, lane));
}

/* A lane's `steps` are those that it has left. */
static void
after_step(void *argument, struct ab_walker *walker)
{
    const struct ab_retracing *job = argument;
    const ab_network *network = job->simulator->process.network;
    size_t flips = 2 * (size_t)network->variable_count;

    for (uint32_t i = 0, count = walker->count; i < count; i++) {
        struct ab_lane *lane = &walker->lanes[i];
        if (lane->steps > 0) {
            if (job->scores != NULL)
                ab_walker_score(walker, i, job->scores + lane->item * flips);
            lane->time += 1 / walker->outflow[i];
            lane->steps--;
        }
        if (lane->steps > 0)
            continue;
        if (job->times != NULL)
            job->times[lane->item] = lane->time;
        ab_walker_finish(walker, i);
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
