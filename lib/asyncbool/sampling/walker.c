#include "sampling/walker.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "network/weights.h"

#include <string.h>

/* Items that a worker takes at a time, and flips between polls. */
enum {
    HANDFUL = 64,
    POLL_STEPS = 1 << 13
};

static ab_status
set_factors(ab_context *ctx, struct ab_fleet *fleet)
{
    const ab_network *network = fleet->process.network;
    bool unit = true;

    BASE_TRY(ab_weights_check(ctx, fleet->process.weights, network));
    fleet->factors = BASE_NEW(ctx, double, 2 * (uint64_t)network->variable_count);
    if (fleet->factors == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < 2 * network->variable_count; i++) {
        struct ab_rate rate = network->variables[i / 2].rates[i % 2];
        if (network->variables[i / 2].fixed >= 0)
            continue;
        fleet->factors[i] = ab_weight(fleet->process.weights, i / 2, i % 2) *
                            (rate.count == 1 ? network->rate_cases[rate.first].rate : 1);
        fleet->has_cases |= rate.count > 1;
        unit &= fleet->factors[i] == 1;
    }
    if (unit && !fleet->has_cases) {
        base_free(fleet->factors);
        fleet->factors = NULL;
    }
    return AB_OK;
}

static ab_status
list_literals(ab_context *ctx, struct ab_fleet *fleet)
{
    const struct ab_process *process = &fleet->process;
    const ab_network *network = process->network;
    size_t cases = fleet->has_cases ? network->rate_case_count : 0;

    fleet->literal_count = (uint32_t)(64 * fleet->words + process->observed_count + cases);
    fleet->literals = BASE_NEW(ctx, ab_literal, fleet->literal_count);
    if (fleet->literals == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < network->variable_count; v++)
        fleet->literals[v] = network->variables[v].rule;
    ab_literal *next = fleet->literals + 64 * fleet->words;
    for (uint32_t i = 0; i < process->observed_count; i++)
        *next++ = process->observed[i];
    for (size_t i = 0; i < cases; i++)
        *next++ = network->rate_cases[i].when;
    return AB_OK;
}

ab_status
ab_fleet_init(ab_context *ctx, const struct ab_process *process, struct ab_fleet *fleet)
{
    *fleet = (struct ab_fleet){.process = *process, .words = ab_state_words(process->network)};
    BASE_TRY(set_factors(ctx, fleet));
    BASE_TRY(list_literals(ctx, fleet));
    fleet->round_cost = 500 * (double)fleet->words + 4 * (double)process->logic->count;
    fleet->step_cost = 3 + 2.5 * (double)fleet->words + fleet->round_cost / AB_BATCH;
    if (fleet->factors != NULL)
        fleet->step_cost += 8 + process->network->variable_count / 8.0;
    fleet->walkers = BASE_NEW(ctx, struct ab_walker *, ctx->threads);
    if (fleet->walkers == NULL)
        return AB_ERR_NO_MEMORY;
    fleet->size = ctx->threads;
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
    base_free(walker);
}

void
ab_fleet_clear(struct ab_fleet *fleet)
{
    for (unsigned i = 0; i < fleet->size; i++)
        free_walker(fleet->walkers[i]);
    base_free((void *)fleet->walkers);
    base_free(fleet->factors);
    base_free(fleet->literals);
    *fleet = (struct ab_fleet){0};
}

static ab_status
add_walker(ab_context *ctx, struct ab_fleet *fleet, unsigned number)
{
    const ab_network *network = fleet->process.network;
    struct ab_walker *walker = BASE_NEW(ctx, struct ab_walker, 1);
    ab_status status = AB_ERR_NO_MEMORY;

    if (walker == NULL)
        return status;
    walker->fleet = fleet;
    walker->number = number;
    for (uint32_t lane = 0; lane < AB_BATCH; lane++)
        walker->lanes[lane].slot = lane;
    walker->states = BASE_NEW(ctx, uint64_t, fleet->words * AB_BATCH);
    walker->sums = BASE_NEW(ctx, double, network->variable_count);
    walker->enabled = BASE_NEW(ctx, uint32_t, network->variable_count);
    if (walker->states != NULL && walker->sums != NULL && walker->enabled != NULL)
        status = ab_batch_init(ctx, network, fleet->process.logic, fleet->literals,
                               fleet->literal_count, &walker->batch);
    if (status == AB_OK)
        fleet->walkers[number] = walker;
    else
        free_walker(walker);
    return status;
}

struct sailing {
    struct ab_fleet *fleet;
    const struct ab_voyage *voyage;
    uint32_t most_lanes; /* so that a few long trajectories are shared among the workers */
    _Atomic uint64_t next_item;
};

/* The items that one worker has taken, and not yet boarded. */
struct queue {
    uint64_t next, end;
};

static bool
board(struct sailing *sailing, struct queue *queue, struct ab_walker *walker, uint32_t lane)
{
    const struct ab_voyage *voyage = sailing->voyage;

    if (queue->next == queue->end && queue->end < voyage->item_count) {
        queue->next = atomic_fetch_add(&sailing->next_item, HANDFUL);
        queue->end = queue->next + HANDFUL;
    }
    if (queue->next >= voyage->item_count)
        return false;
    walker->lanes[lane] =
        (struct ab_lane){.slot = walker->lanes[lane].slot, .item = (uint32_t)queue->next++};
    voyage->board(voyage->job, walker, lane);
    return true;
}

/* Moves the last lane in use into this one. */
static void
close_lane(struct ab_walker *walker, uint32_t lane)
{
    uint32_t last = --walker->count, slot = walker->lanes[lane].slot;

    memmove(ab_walker_state(walker, lane), ab_walker_state(walker, last),
            walker->batch.state_words * sizeof(uint64_t));
    walker->random[lane] = walker->random[last];
    walker->lanes[lane] = walker->lanes[last];
    walker->lanes[last].slot = slot;
}

/* In discrete time the rates choose the flip, but every wait is one tick. */
static void
wait_one_tick(struct ab_walker *walker, double tick)
{
    for (uint32_t lane = 0; lane < walker->count; lane++)
        walker->outflow[lane] = walker->flipped[lane] != AB_STILL ? 1 / tick : 0;
}

static ab_status
sail(ab_context *ctx, void *argument, size_t number, unsigned worker)
{
    struct sailing *sailing = argument;
    ab_walker_step_fn *step = BASE_SIMD_PICK(ctx, ab_walker_step);
    struct queue queue = {0, 0};
    uint64_t steps = 0, landed = 0;

    (void)worker;
    if (sailing->fleet->walkers[number] == NULL)
        BASE_TRY(add_walker(ctx, sailing->fleet, (unsigned)number));
    struct ab_walker *walker = sailing->fleet->walkers[number];
    for (walker->count = 0;
         walker->count < sailing->most_lanes && board(sailing, &queue, walker, walker->count);)
        walker->count++;

    while (walker->count > 0) {
        step(walker);
        if (sailing->fleet->process.network->tick > 0)
            wait_one_tick(walker, sailing->fleet->process.network->tick);
        walker->done_count = 0;
        sailing->voyage->watch(sailing->voyage->job, walker);
        steps += BASE_MAX(walker->count, AB_BATCH / 4);
        landed += walker->done_count;
        for (uint32_t i = walker->done_count; i-- > 0;)
            if (!board(sailing, &queue, walker, walker->done[i]))
                close_lane(walker, walker->done[i]);
        if (steps >= POLL_STEPS / walker->batch.state_words) {
            BASE_TRY(base_poll(ctx, landed));
            steps = landed = 0;
        }
    }
    return AB_OK;
}

unsigned
ab_voyage_workers(const ab_context *ctx, const struct ab_fleet *fleet,
                  const struct ab_voyage *voyage)
{
    return base_workers(ctx, voyage->item_count / HANDFUL, voyage->steps * fleet->step_cost);
}

ab_status
ab_fleet_sail(ab_context *ctx, struct ab_fleet *fleet, const struct ab_voyage *voyage)
{
    unsigned workers = ab_voyage_workers(ctx, fleet, voyage);
    struct sailing sailing = {fleet, voyage, BASE_MIN(voyage->item_count / workers + 1, AB_BATCH),
                              0};

    return base_parallel(ctx, workers, workers, sail, &sailing);
}
