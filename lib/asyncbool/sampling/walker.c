#include "sampling/walker.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "network/weights.h"
#include "sampling/incremental.h"

#include <math.h>
#include <string.h>

/* Items that a worker takes at a time, and flips between polls. */
enum {
    ITEMS_PER_CLAIM = 64,
    POLL_STEPS = 1 << 13
};

/* The model of the work, in nanoseconds. A round is one step of all a walker's lanes. */
#define ROUND_COST_PER_WORD 500.0
#define ROUND_COST_PER_GATE 4.0
#define FLIP_COST 3.0
#define FLIP_COST_PER_WORD 2.5
#define RATES_COST 8.0
#define RATES_COST_PER_VARIABLE 0.125

/* A round with fewer lanes takes about as long as one with this many. */
#define FEW_LANES (AB_BATCH / 4)

static ab_status
set_factors(ab_context *ctx, struct ab_simulator *simulator)
{
    const ab_network *network = simulator->process.network;
    bool unit = true;

    BASE_TRY(ab_weights_check(ctx, simulator->process.weights, network));
    simulator->factors = BASE_NEW(ctx, double, 2 * (uint64_t)network->variable_count);
    if (simulator->factors == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < 2 * network->variable_count; i++) {
        struct ab_rate rate = network->variables[i / 2].rates[i % 2];
        if (network->variables[i / 2].fixed >= 0)
            continue;
        simulator->factors[i] = ab_weight(simulator->process.weights, i / 2, i % 2) *
                                (rate.count == 1 ? network->rate_cases[rate.first].rate : 1);
        simulator->has_cases |= rate.count > 1;
        unit &= simulator->factors[i] == 1;
    }
    if (unit && !simulator->has_cases) {
        base_free(simulator->factors);
        simulator->factors = NULL;
    }
    return AB_OK;
}

static ab_status
list_literals(ab_context *ctx, struct ab_simulator *simulator)
{
    const struct ab_process *process = &simulator->process;
    const ab_network *network = process->network;
    size_t cases = simulator->has_cases ? network->rate_case_count : 0;

    simulator->literal_count = (uint32_t)(64 * simulator->words + process->observed_count + cases);
    simulator->literals = BASE_NEW(ctx, ab_literal, simulator->literal_count);
    if (simulator->literals == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < network->variable_count; v++)
        simulator->literals[v] = network->variables[v].rule;
    ab_literal *next = simulator->literals + 64 * simulator->words;
    for (uint32_t i = 0; i < process->observed_count; i++)
        *next++ = process->observed[i];
    for (size_t i = 0; i < cases; i++)
        *next++ = network->rate_cases[i].when;
    return AB_OK;
}

ab_status
ab_simulator_init(ab_context *ctx, const struct ab_process *process, struct ab_simulator *simulator)
{
    *simulator =
        (struct ab_simulator){.process = *process, .words = ab_state_words(process->network)};
    BASE_TRY(set_factors(ctx, simulator));
    BASE_TRY(list_literals(ctx, simulator));
    simulator->round_cost = ROUND_COST_PER_WORD * (double)simulator->words +
                            ROUND_COST_PER_GATE * (double)process->logic->count;
    simulator->step_cost = FLIP_COST + FLIP_COST_PER_WORD * (double)simulator->words +
                           simulator->round_cost / AB_BATCH;
    if (simulator->factors != NULL)
        simulator->step_cost +=
            RATES_COST + RATES_COST_PER_VARIABLE * process->network->variable_count;
    BASE_TRY(ab_readers_find(ctx, simulator));
    simulator->walkers = BASE_NEW(ctx, struct ab_walker *, ctx->threads);
    if (simulator->walkers == NULL)
        return AB_ERR_NO_MEMORY;
    simulator->size = ctx->threads;
    return AB_OK;
}

static void
free_walker(struct ab_walker *walker)
{
    if (walker == NULL)
        return;
    ab_batch_clear(&walker->batch);
    base_free(walker->states);
    base_free(walker->sums);
    base_free(walker->enabled);
    base_free(walker->trees);
    base_free(walker->gate_values);
    base_free(walker);
}

void
ab_simulator_clear(struct ab_simulator *simulator)
{
    for (unsigned i = 0; i < simulator->size; i++)
        free_walker(simulator->walkers[i]);
    base_free((void *)simulator->walkers);
    base_free(simulator->factors);
    base_free(simulator->literals);
    ab_readers_free(simulator->readers);
    *simulator = (struct ab_simulator){0};
}

static ab_status
add_walker(ab_context *ctx, struct ab_simulator *simulator, unsigned number)
{
    const ab_network *network = simulator->process.network;
    struct ab_walker *walker = BASE_NEW(ctx, struct ab_walker, 1);
    ab_status status = AB_ERR_NO_MEMORY;

    if (walker == NULL)
        return status;
    walker->simulator = simulator;
    walker->number = number;
    for (uint32_t lane = 0; lane < AB_BATCH; lane++)
        walker->lanes[lane].slot = lane;
    walker->states = BASE_NEW(ctx, uint64_t, simulator->words * AB_BATCH);
    walker->sums = BASE_NEW(ctx, double, network->variable_count);
    walker->enabled = BASE_NEW(ctx, uint32_t, network->variable_count);
    const struct ab_readers *readers = simulator->readers;
    if (readers != NULL) {
        walker->trees = BASE_NEW(ctx, double, 2 * (uint64_t)readers->leaves * AB_INCREMENTAL_LANES);
        walker->gate_values = BASE_NEW(ctx, uint8_t, readers->longest);
    }
    if ((readers == NULL || (walker->trees != NULL && walker->gate_values != NULL)) &&
        walker->states != NULL && walker->sums != NULL && walker->enabled != NULL)
        status = ab_batch_init(ctx, network, simulator->process.logic, simulator->literals,
                               simulator->literal_count, &walker->batch);
    if (status == AB_OK)
        simulator->walkers[number] = walker;
    else
        free_walker(walker);
    return status;
}

struct shared_run {
    struct ab_simulator *simulator;
    const struct ab_simulation *simulation;
    uint32_t most_lanes; /* so that a few long trajectories are shared among the workers */
    _Atomic uint64_t next_item;
};

/* The items that one worker has taken, and not yet begun. */
struct queue {
    uint64_t next, end;
};

static bool
begin(struct shared_run *shared, struct queue *queue, struct ab_walker *walker, uint32_t lane)
{
    const struct ab_simulation *simulation = shared->simulation;

    if (queue->next == queue->end && queue->end < simulation->item_count) {
        queue->next = atomic_fetch_add(&shared->next_item, ITEMS_PER_CLAIM);
        queue->end = queue->next + ITEMS_PER_CLAIM;
    }
    if (queue->next >= simulation->item_count)
        return false;
    walker->lanes[lane] =
        (struct ab_lane){.slot = walker->lanes[lane].slot, .item = (uint32_t)queue->next++};
    walker->flipped[lane] = AB_NEW_STATE;
    simulation->begin(simulation->job, walker, lane);
    return true;
}

/* Moves the last lane in use into this one. */
static void
close_lane(struct ab_walker *walker, uint32_t lane)
{
    uint32_t last = --walker->count, slot = walker->lanes[lane].slot;

    memmove(ab_walker_state(walker, lane), ab_walker_state(walker, last),
            walker->batch.state_words * sizeof(uint64_t));
    if (walker->trees != NULL) {
        size_t words = walker->batch.result_words;
        memmove(walker->batch.results + lane * words, walker->batch.results + last * words,
                words * sizeof(uint64_t));
        walker->flipped[lane] = walker->flipped[last];
    }
    walker->random[lane] = walker->random[last];
    walker->lanes[lane] = walker->lanes[last];
    walker->lanes[last].slot = slot;
}

/* In discrete time the rates choose the flip, but every wait is one tick. */
static void
wait_one_tick(struct ab_walker *walker, double tick)
{
    for (uint32_t lane = 0; lane < walker->count; lane++) {
        walker->rates[lane] = walker->outflow[lane];
        walker->outflow[lane] = walker->flipped[lane] != AB_NO_FLIP ? 1 / tick : 0;
    }
}

static ab_status
run_walker(ab_context *ctx, void *argument, size_t number, unsigned worker)
{
    struct shared_run *shared = argument;
    bool incremental = shared->simulator->readers != NULL;
    ab_walker_step_fn *step =
        incremental ? ab_step_incrementally : BASE_SIMD_PICK(ctx, ab_walker_step);
    struct queue queue = {0, 0};
    uint64_t steps = 0, finished = 0;

    (void)worker;
    if (shared->simulator->walkers[number] == NULL)
        BASE_TRY(add_walker(ctx, shared->simulator, (unsigned)number));
    struct ab_walker *walker = shared->simulator->walkers[number];
    for (walker->count = 0;
         walker->count < shared->most_lanes && begin(shared, &queue, walker, walker->count);)
        walker->count++;

    while (walker->count > 0) {
        step(walker);
        if (shared->simulator->process.network->tick > 0)
            wait_one_tick(walker, shared->simulator->process.network->tick);
        walker->done_count = 0;
        shared->simulation->after_step(shared->simulation->job, walker);
        steps += BASE_MAX(walker->count, incremental ? 0 : FEW_LANES);
        finished += walker->done_count;
        for (uint32_t i = walker->done_count; i-- > 0;)
            if (!begin(shared, &queue, walker, walker->done[i]))
                close_lane(walker, walker->done[i]);
        if (steps >= POLL_STEPS / (incremental ? 1 : walker->batch.state_words)) {
            BASE_TRY(base_poll(ctx, finished));
            steps = finished = 0;
        }
    }
    return AB_OK;
}

unsigned
ab_simulation_workers(const ab_context *ctx, const struct ab_simulator *simulator,
                      const struct ab_simulation *simulation)
{
    return base_workers(ctx, simulation->item_count / ITEMS_PER_CLAIM,
                        simulation->steps * simulator->step_cost);
}

ab_status
ab_simulate(ab_context *ctx, struct ab_simulator *simulator, const struct ab_simulation *simulation)
{
    unsigned workers = ab_simulation_workers(ctx, simulator, simulation);
    uint32_t lanes = simulator->readers != NULL ? AB_INCREMENTAL_LANES : AB_BATCH;
    struct shared_run shared = {simulator, simulation,
                                BASE_MIN(simulation->item_count / workers + 1, lanes), 0};

    return base_parallel(ctx, workers, workers, run_walker, &shared);
}

/* A loop of its own lets the logarithms overlap. At a fixed point the wait is infinite. */
static void
wait_for_flips(struct ab_walker *walker)
{
    for (uint32_t i = 0, count = walker->count; i < count; i++)
        walker->lanes[i].time -=
            log(((double)(base_random(&walker->random[i]) >> 12) + 0.5) * 0x1p-52) /
            walker->outflow[i];
}

static void
wait_for_ticks(struct ab_walker *walker, const ab_network *network)
{
    for (uint32_t i = 0; i < walker->count; i++)
        walker->lanes[i].time = walker->flipped[i] != AB_NO_FLIP
                                    ? ab_tick_time(network, (double)walker->lanes[i].steps + 1)
                                    : INFINITY;
}

void
ab_walker_wait(struct ab_walker *walker)
{
    const ab_network *network = walker->simulator->process.network;

    if (network->tick > 0)
        wait_for_ticks(walker, network);
    else
        wait_for_flips(walker);
}

void
ab_walker_add_chances(const struct ab_walker *walker, uint32_t lane, double scale, double *row)
{
    const struct ab_simulator *simulator = walker->simulator;
    const uint64_t *state = ab_walker_state(walker, lane);
    const uint64_t *rules = walker->batch.results + lane * walker->batch.result_words;
    uint32_t flipped = walker->flipped[lane];

    scale /= simulator->process.network->tick > 0 ? walker->rates[lane] : walker->outflow[lane];
    for (size_t w = 0; w < simulator->words; w++) {
        uint64_t before = state[w] ^ (uint64_t)(flipped / 64 == w) << flipped % 64;
        for (uint64_t left = before ^ rules[w]; left != 0; left &= left - 1) {
            uint32_t v = (uint32_t)(64 * w) + (uint32_t)__builtin_ctzll(left);
            bool value = before >> v % 64 & 1;
            row[2 * v + value] +=
                scale * ab_flip_rate(simulator, rules + simulator->words, v, value);
        }
    }
}
