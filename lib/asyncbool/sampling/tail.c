#include "sampling/tail.h"

#include "base/memory.h"
#include "sampling/probes.h"
#include "sampling/retrace.h"
#include "subspace/cubes.h"

#include <string.h>

enum {
    LEAST_PROBES = 256,
    MOST_PROBES = 2048,
    TRAJECTORIES_PER_PROBE = 8,

    /* A probe may take this many times the flips of the longest trajectory, and this many more. */
    PATIENCE = 16,
    SPARE_FLIPS = 4096
};

struct prober {
    const struct ab_sample_job *job;
    struct ab_probes probes;
    struct ab_chunk chunk;
    uint64_t *space;             /* the trap space, as a cube */
    uint64_t *inputs, *narrowed; /* flags them; and scratch space for a cube */
    uint32_t *open;              /* the probes that have not reached an attractor */
    uint64_t *starts;            /* of each probe, like its path */
    struct ab_path *paths;
};

/* A start that lists states may allow each input a value, but not all of those together. */
static void
draw_probe(struct prober *p, uint64_t *random, uint64_t *state)
{
    size_t words = p->job->simulator->words;

    ab_probes_draw(&p->probes, p->space, random, state);
    if (ab_start_states_chance(p->job->start, state, p->inputs) > 0)
        return;
    ab_start_states_draw(p->job->start, random, p->narrowed);
    for (size_t w = 0; w < words; w++)
        p->narrowed[words + w] = p->space[words + w] & ~p->inputs[w];
    ab_probes_draw(&p->probes, p->narrowed, random, state);
}

static ab_status
place_probes(ab_context *ctx, struct prober *p)
{
    const struct ab_simulator *simulator = p->job->simulator;
    const ab_network *network = simulator->process.network;

    for (size_t w = 0; w < simulator->words; w++) {
        p->space[w] = p->job->start->constant[w];
        p->space[simulator->words + w] = p->job->start->drawn[w];
    }
    BASE_TRY(ab_cubes_close(ctx, network, p->space, 1));
    ab_flag_inputs(network, p->inputs);
    BASE_TRY(ab_probes_init(ctx, &simulator->process, &p->probes));
    for (uint32_t i = 0; i < p->chunk.count; i++) {
        /* The flip that led here counts, and keeps the state from being drawn from the start. */
        struct ab_trajectory *probe = &p->chunk.trajectories[i];
        *probe = (struct ab_trajectory){.random = ab_stream(~p->job->seed, i), .steps = 1};
        uint64_t *start = p->starts + simulator->words * i;
        draw_probe(p, &probe->random, start);
        memcpy(p->chunk.cubes + 2 * simulator->words * i, start, simulator->words * sizeof *start);
        p->paths[i].random = probe->random;
        p->open[i] = i;
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

/* Doubles the flips that the probes may take, while the budget lasts. */
static ab_status
run_probes(ab_context *ctx, struct prober *p, double sampled, double *longest)
{
    struct ab_simulator *simulator = p->job->simulator;
    double most = PATIENCE * sampled + SPARE_FLIPS, budget = p->job->budget;
    uint32_t count = p->chunk.count;

    *longest = sampled;
    for (uint64_t steps = (uint64_t)sampled + 2; count > 0; steps *= 2) {
        uint32_t left = 0;
        BASE_TRY(ab_run_to_attractors(ctx, simulator, &p->chunk, p->open, count, steps,
                                      p->job->attractors, NULL));
        for (uint32_t i = 0; i < count; i++) {
            const struct ab_trajectory *probe = &p->chunk.trajectories[p->open[i]];
            *longest = BASE_MAX(*longest, (double)probe->steps - 1);
            if (!probe->settled)
                p->open[left++] = p->open[i];
        }
        count = left;
        budget -= (simulator->round_cost + simulator->step_cost * count) * (double)steps;
        if (count > 0 && ((double)steps >= most || budget < 0)) {
            *longest = INFINITY;
            break;
        }
    }
    return AB_OK;
}

/* Once all the probes have reached an attractor. */
static ab_status
time_probes(ab_context *ctx, struct prober *p, double *longest)
{
    double *times = BASE_NEW(ctx, double, p->chunk.count);

    if (times == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < p->chunk.count; i++)
        p->paths[i].steps = p->chunk.trajectories[i].steps - 1;
    ab_status status =
        ab_retrace(ctx, &(struct ab_retracing){p->job->simulator, NULL, p->starts, p->paths,
                                               p->chunk.count, times, NULL});
    *longest = 0;
    for (uint32_t i = 0; i < p->chunk.count; i++)
        *longest = BASE_MAX(*longest, times[i]);
    base_free(times);
    return status;
}

ab_status
ab_tail_find_longest(ab_context *ctx, const struct ab_sample_job *job, struct ab_moments steps,
                     bool timed, struct ab_duration *longest)
{
    size_t cube_words = 2 * job->simulator->words;
    uint32_t count = (uint32_t)BASE_MIN(
        BASE_MAX(steps.count / TRAJECTORIES_PER_PROBE, LEAST_PROBES), MOST_PROBES);
    struct prober p = {.job = job,
                       .chunk = {.count = count,
                                 .timed = count,
                                 .trajectories = BASE_NEW(ctx, struct ab_trajectory, count),
                                 .cubes = BASE_NEW(ctx, uint64_t, count * cube_words)},
                       .space = BASE_NEW(ctx, uint64_t, cube_words),
                       .inputs = BASE_NEW(ctx, uint64_t, job->simulator->words),
                       .narrowed = BASE_NEW(ctx, uint64_t, cube_words),
                       .open = BASE_NEW(ctx, uint32_t, count),
                       .starts = BASE_NEW(ctx, uint64_t, count * job->simulator->words),
                       .paths = BASE_NEW(ctx, struct ab_path, count)};
    ab_status status = AB_ERR_NO_MEMORY;

    base_stage(ctx, "looking for long trajectories", count);
    if (p.chunk.trajectories != NULL && p.chunk.cubes != NULL && p.space != NULL &&
        p.inputs != NULL && p.narrowed != NULL && p.open != NULL && p.starts != NULL &&
        p.paths != NULL)
        status = place_probes(ctx, &p);
    if (status == AB_OK)
        status = run_probes(ctx, &p, steps.largest, &longest->steps);
    longest->time = INFINITY;
    if (status == AB_OK && timed && isfinite(longest->steps))
        status = time_probes(ctx, &p, &longest->time);
    if (status != AB_OK)
        *longest = (struct ab_duration){INFINITY, INFINITY};
    ab_probes_clear(&p.probes);
    base_free(p.chunk.trajectories);
    base_free(p.chunk.cubes);
    base_free(p.space);
    base_free(p.inputs);
    base_free(p.narrowed);
    base_free(p.open);
    base_free(p.starts);
    base_free(p.paths);
    return status;
}
