/*
 * A pilot finds out how long trajectories are, and from that the number of trajectories and of
 * steps that give the smallest error within the budget. What is then left goes to the unfinished
 * ones.
 *
 * If the search for all attractors did not finish, an unfinished one may be in one that is not
 * known. The trap space around it is far smaller than the network, and is searched on its own.
 */
#include "sampling/sample.h"

#include "base/memory.h"
#include "plan/budget.h"
#include "sampling/interval.h"
#include "subspace/cubes.h"

#include <string.h>

enum {
    PILOT = 512,
    CHUNK = 1 << 16,
    /* The pilot first allows this many flips, and this many more for each variable. */
    FIRST_FLIPS = 256,
    FIRST_FLIPS_PER_VARIABLE = 4
};

/* What checking for cyclic attractors adds to a flip. */
#define CHECK_COST 3.0

/* What preparing a trap space costs, in steps of the diagrams. */
#define TRAP_STEPS 5000

/* Shares of the budget for searches: that of one trap space, and that of the whole pilot. */
#define TRAP_SHARE 0.0625
#define PILOT_SEARCH_SHARE 0.5

/* Shares of the budget for flips: the most for the pilot's first round, and what it must leave. */
#define FIRST_ROUND_SHARE 0.25
#define LEFT_BY_PILOT (1.0 / 3)

/* The share of what is then left that the sample is sized for. The rest is for its longest runs. */
#define PLANNED_SHARE 0.8

/* A further round adds between these multiples of the flips that a trajectory was allowed. */
#define LEAST_EXTENSION 0.125
#define MOST_EXTENSION 3.0

/* Trajectories are left out only if that shrinks the error to this share of it. */
#define PREFIX_GAIN 0.75

struct sampler {
    const struct ab_sample_job *job;
    const ab_network *network;
    struct ab_tally *tally;
    struct ab_chunk chunk;
    size_t cube_words;
    uint32_t *chosen;
    double step_cost, budget, search_budget;
    struct ab_state_set too_hard; /* trap spaces whose search did not finish */
};

/* A sample's size, and the steps that each of its trajectories may take at first. */
struct plan {
    uint64_t size, steps;
};

/* Picks the unsettled trajectories among the first `among` that have taken fewer steps. */
static uint32_t
choose(struct sampler *s, uint32_t among, uint64_t steps)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < among; i++)
        if (!s->chunk.trajectories[i].settled && s->chunk.trajectories[i].steps < steps)
            s->chosen[count++] = i;
    return count;
}

static double
sum_steps(const struct sampler *s, const uint32_t *chosen, uint32_t count, double *most)
{
    double sum = 0;

    *most = 0;
    for (uint32_t i = 0; i < count; i++) {
        double steps = (double)s->chunk.trajectories[chosen[i]].steps;
        sum += steps;
        *most = BASE_MAX(*most, steps);
    }
    return sum;
}

static ab_status
settle(ab_context *ctx, struct sampler *s, const uint32_t *chosen, uint32_t count, uint64_t steps,
       const ab_attractors *attractors)
{
    double longest_before, longest, before = sum_steps(s, chosen, count, &longest_before);

    if (count == 0)
        return AB_OK;
    BASE_TRY(ab_run_to_attractors(ctx, s->job->simulator, &s->chunk, chosen, count, steps,
                                  attractors, s->tally));
    double flips = sum_steps(s, chosen, count, &longest) - before;
    s->tally->flips += flips;
    s->budget -= s->step_cost * flips + s->job->simulator->round_cost * (longest - longest_before);
    return AB_OK;
}

/* The trap space around each chosen trajectory, for base_free(). */
static ab_status
find_traps(ab_context *ctx, struct sampler *s, uint32_t count, uint64_t **out)
{
    uint64_t *traps = *out = BASE_NEW(ctx, uint64_t, count * s->cube_words);

    if (traps == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t random;
        if (s->chunk.trajectories[s->chosen[i]].steps == 0)
            ab_chunk_start(&s->chunk, s->cube_words / 2, s->chosen[i], &random,
                           traps + i * s->cube_words);
        else
            memcpy(traps + i * s->cube_words, s->chunk.cubes + s->chosen[i] * s->cube_words,
                   s->cube_words * sizeof *traps);
    }
    return ab_cubes_close(ctx, s->network, traps, count);
}

static ab_status
search_trap(ab_context *ctx, struct sampler *s, const uint64_t *trap, ab_attractors **out)
{
    char *pattern = BASE_NEW(ctx, char, (uint64_t)s->network->variable_count + 1);
    double allowed = BASE_MIN(s->search_budget, s->job->search_budget * TRAP_SHARE), left = allowed;
    ab_network *inside = NULL;

    if (pattern == NULL)
        return AB_ERR_NO_MEMORY;
    ab_cube_write(trap, s->cube_words / 2, s->network->variable_count, pattern);
    ab_status status = ab_network_fix_pattern(ctx, s->network, pattern, &inside);
    if (status == AB_OK)
        status = ab_attractors_search(ctx, inside, NULL, AB_AT_LIMIT_KEEP, &left, out);
    s->search_budget -= allowed - left + TRAP_STEPS;
    ab_network_free(inside);
    base_free(pattern);
    return status;
}

/* Runs trajectories again from their starts, since they may have entered an attractor long ago. */
static ab_status
retrace(ab_context *ctx, struct sampler *s, const uint64_t *trap, const uint32_t *chosen,
        uint32_t count, uint64_t steps)
{
    ab_attractors *attractors = NULL;
    uint32_t number;

    if (ab_state_set_find(&s->too_hard, trap) != AB_NO_STATE)
        return AB_OK;
    BASE_TRY(search_trap(ctx, s, trap, &attractors));
    ab_status status = AB_OK;
    if (attractors->status != AB_OK)
        status = ab_state_set_add(ctx, &s->too_hard, trap, &number);
    if (status == AB_OK && attractors->part_count > 0) {
        for (uint32_t i = 0; i < count; i++)
            s->chunk.trajectories[chosen[i]].steps = 0;
        status = settle(ctx, s, chosen, count, steps, attractors);
    }
    ab_attractors_free(attractors);
    return status;
}

static bool
may_search(const struct sampler *s)
{
    return s->search_budget > 0 && s->budget > 0;
}

/* Takes the trap spaces in the order of their first trajectories. */
static ab_status
retrace_by_trap(ab_context *ctx, struct sampler *s, const uint64_t *traps, uint32_t count,
                uint64_t steps)
{
    struct ab_state_set distinct = {.words = s->cube_words};
    uint32_t *trap_of = BASE_NEW(ctx, uint32_t, count), *inside = BASE_NEW(ctx, uint32_t, count);
    ab_status status = trap_of != NULL && inside != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t i = 0; i < count && status == AB_OK; i++)
        status = ab_state_set_add(ctx, &distinct, traps + i * s->cube_words, &trap_of[i]);
    for (uint32_t t = 0; t < distinct.count && may_search(s) && status == AB_OK; t++) {
        uint32_t found = 0;
        for (uint32_t i = t; i < count; i++)
            if (trap_of[i] == t)
                inside[found++] = s->chosen[i];
        status = retrace(ctx, s, ab_state_set_state(&distinct, t), inside, found, steps);
    }
    ab_state_set_clear(&distinct);
    base_free(trap_of);
    base_free(inside);
    return status;
}

/* Brings the first `among` trajectories to an attractor, or to this many steps. */
static ab_status
advance(ab_context *ctx, struct sampler *s, uint32_t among, uint64_t steps)
{
    uint32_t count = choose(s, among, steps);
    uint64_t *traps;

    base_stage(ctx, "sampling trajectories", count);
    BASE_TRY(settle(ctx, s, s->chosen, count, steps, s->job->attractors));
    if (s->job->attractors->status == AB_OK || !may_search(s))
        return AB_OK;
    count = choose(s, among, steps + 1);
    ab_status status = find_traps(ctx, s, count, &traps);
    if (status == AB_OK)
        status = retrace_by_trap(ctx, s, traps, count, steps);
    base_free(traps);
    return status;
}

/* Of one more step for some trajectories. */
static double
round_cost(const struct sampler *s, double count)
{
    return s->job->simulator->round_cost + s->step_cost * count;
}

static ab_status
run_pilot(ab_context *ctx, struct sampler *s, struct plan *plan)
{
    const struct ab_sample_job *job = s->job;
    uint32_t pilot = BASE_MIN(s->chunk.count, PILOT);
    double best = INFINITY, most_steps = job->budget * FIRST_ROUND_SHARE / round_cost(s, PILOT);
    double first_steps = FIRST_FLIPS + FIRST_FLIPS_PER_VARIABLE * s->network->variable_count;

    *plan = (struct plan){pilot, 0};
    for (uint64_t steps = (uint64_t)BASE_MIN(first_steps, most_steps + 1);; steps *= 2) {
        BASE_TRY(advance(ctx, s, pilot, steps));
        double open = choose(s, pilot, UINT64_MAX), flips = pilot;
        for (uint32_t i = 0; i < pilot; i++)
            flips += (double)s->chunk.trajectories[i].steps;
        double size =
            pilot + BASE_MAX(PLANNED_SHARE * s->budget, 0) / (s->step_cost * flips / pilot);
        size = BASE_MIN(size, (double)job->size);
        if (ab_sample_error(size * open / pilot, size) < best) {
            best = ab_sample_error(size * open / pilot, size);
            *plan = (struct plan){(uint64_t)size, steps};
        }
        double next = round_cost(s, open) * (double)steps;
        if (open <= 1 || ab_sample_error(0, size) >= best ||
            s->budget - next < job->budget * LEFT_BY_PILOT)
            return AB_OK;
    }
}

/* Spends the budget down to `reserve`. */
static ab_status
run_chunk(ab_context *ctx, struct sampler *s, uint64_t steps, double reserve)
{
    for (uint32_t before = UINT32_MAX;;) {
        BASE_TRY(advance(ctx, s, s->chunk.count, steps));
        uint32_t open = choose(s, s->chunk.count, UINT64_MAX);
        double more = (s->budget - reserve) / round_cost(s, open);
        bool lost = s->job->attractors->status != AB_OK && open == before;
        if (open == 0 || lost || more < LEAST_EXTENSION * (double)steps)
            return AB_OK;
        steps += (uint64_t)BASE_MIN(more + 1, MOST_EXTENSION * (double)steps);
        before = open;
    }
}

/* Where work was cut off, the trajectories before the cut are a better sample than all. */
static uint32_t
best_prefix(struct sampler *s)
{
    uint32_t best = s->chunk.count;
    double least = ab_sample_error(choose(s, best, UINT64_MAX), best) * PREFIX_GAIN;

    for (uint32_t size = best / 2; size >= PILOT / 2 && least > ab_sample_error(0, size);
         size /= 2) {
        double error = ab_sample_error(choose(s, size, UINT64_MAX), size);
        best = error < least ? size : best;
        least = BASE_MIN(least, error);
    }
    return best;
}

static ab_status
count_chunk(ab_context *ctx, struct sampler *s)
{
    struct ab_tally *tally = s->tally;
    uint32_t size = best_prefix(s), open = choose(s, size, UINT64_MAX);
    uint64_t *traps;
    ab_status status = find_traps(ctx, s, open, &traps);

    for (uint32_t i = 0; i < open && status == AB_OK; i++)
        status = ab_tally_trap(ctx, tally, traps + i * s->cube_words,
                               &s->chunk.trajectories[s->chosen[i]].endpoint);
    base_free(traps);
    BASE_TRY(status);
    if (tally->keeps_paths)
        BASE_TRY(BASE_RESERVE(ctx, tally->paths, tally->path_capacity, tally->path_count + size));
    for (uint32_t i = 0; i < size; i++) {
        const struct ab_trajectory *trajectory = &s->chunk.trajectories[i];
        tally->endpoints[trajectory->endpoint].hits++;
        if (i < s->chunk.timed)
            ab_moments_add(&tally->steps, (double)trajectory->steps);
        if (tally->keeps_paths)
            tally->paths[tally->path_count++] =
                (struct ab_path){ab_stream(s->chunk.seed, s->chunk.first + i), trajectory->steps,
                                 trajectory->endpoint};
    }
    tally->trajectories += size;
    tally->unfinished += open;
    return AB_OK;
}

static ab_status
count_at_limit(ab_context *ctx, struct sampler *s)
{
    struct ab_deadline outer = ab_deadline_share(ctx, 1);

    if (s->tally->trajectories > 0)
        return AB_ERR_TIME_LIMIT;
    ab_deadline_lift(ctx);
    ab_status status = count_chunk(ctx, s);
    ab_deadline_restore(ctx, outer);
    return status == AB_OK ? AB_ERR_TIME_LIMIT : status;
}

/* Says which of a chunk's trajectories are timed, and settles the others that inputs decide. */
static ab_status
open_chunk(ab_context *ctx, struct sampler *s)
{
    struct ab_chunk *chunk = &s->chunk;
    struct ab_tally *tally = s->tally;
    bool saves = tally->deciding.count > 0 || ab_may_be_cyclic(s->job->attractors) ||
                 s->job->attractors->status != AB_OK;

    chunk->timed =
        saves ? (uint32_t)fmin(fmax(tally->most_timed - tally->steps.count, 0), CHUNK) : CHUNK;
    for (uint32_t i = chunk->timed; tally->deciding.count > 0 && i < chunk->count; i++) {
        uint64_t random, *state = tally->spare_cube;
        ab_chunk_start(chunk, tally->words, i, &random, state);
        uint32_t found = ab_state_set_find(&tally->deciding, ab_tally_inputs(tally, state));
        if (found != AB_NO_STATE)
            chunk->trajectories[i] = (struct ab_trajectory){
                .endpoint = (uint32_t)ab_state_set_state(&tally->deciding, found)[tally->words],
                .settled = true};
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

static ab_status
run_chunks(ab_context *ctx, struct sampler *s)
{
    struct ab_chunk *chunk = &s->chunk;
    struct plan plan;

    s->search_budget = s->job->search_budget * PILOT_SEARCH_SHARE;
    BASE_TRY(open_chunk(ctx, s));
    BASE_TRY(run_pilot(ctx, s, &plan));
    s->search_budget += s->job->search_budget * (1 - PILOT_SEARCH_SHARE);
    for (; chunk->first < plan.size; chunk->first += chunk->count) {
        double left = (double)(plan.size - chunk->first);
        chunk->count = (uint32_t)BASE_MIN(left, CHUNK);
        if (chunk->first > 0) {
            memset(chunk->trajectories, 0, chunk->count * sizeof *chunk->trajectories);
            BASE_TRY(open_chunk(ctx, s));
        }
        BASE_TRY(run_chunk(ctx, s, plan.steps, s->budget * (1 - chunk->count / left)));
        BASE_TRY(count_chunk(ctx, s));
    }
    return AB_OK;
}

ab_status
ab_sample_take(ab_context *ctx, const struct ab_sample_job *job, struct ab_tally *tally)
{
    const ab_network *network = job->simulator->process.network;
    uint32_t count = (uint32_t)BASE_MIN(job->size, CHUNK);
    size_t cube_words = 2 * job->simulator->words;
    bool cyclic = ab_may_be_cyclic(job->attractors);
    struct sampler s = {.job = job,
                        .network = network,
                        .tally = tally,
                        .chunk = {job->start, job->seed, 0, count,
                                  BASE_NEW(ctx, struct ab_trajectory, count),
                                  BASE_NEW(ctx, uint64_t, count * cube_words), job->starts, 0},
                        .cube_words = cube_words,
                        .chosen = BASE_NEW(ctx, uint32_t, count),
                        .step_cost = job->simulator->step_cost + (cyclic ? CHECK_COST : 0),
                        .budget = job->budget,
                        .too_hard = {.words = cube_words}};
    ab_status status = AB_ERR_NO_MEMORY;

    if (s.chunk.trajectories != NULL && s.chunk.cubes != NULL && s.chosen != NULL)
        status = run_chunks(ctx, &s);
    if (status == AB_ERR_TIME_LIMIT)
        status = count_at_limit(ctx, &s);
    ab_state_set_clear(&s.too_hard);
    base_free(s.chunk.trajectories);
    base_free(s.chunk.cubes);
    base_free(s.chosen);
    return status;
}
