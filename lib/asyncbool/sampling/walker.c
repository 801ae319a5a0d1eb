#include "sampling/walker.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "sampling/coupled.h"
#include "sampling/incremental.h"
#include "sampling/recognise.h"

#include <math.h>

/* Items that a worker takes at a time, and flips between polls. */
enum {
    ITEMS_PER_CLAIM = 64,
    POLL_STEPS = 1 << 15
};

#define MOST_VECTOR_LANES 16

/* The model of the work, in nanoseconds. A round is one step of all a walker's lanes. */
#define ROUND_COST_PER_WORD 150.0
#define ROUND_COST_PER_GATE 3.0
#define FLIP_COST 1.5
#define FLIP_COST_PER_WORD 0.5
#define RATES_COST 1.5
#define RATES_COST_PER_WORD 0.5

/* A round with fewer lanes takes about as long as one with this many. */
#define FEW_LANES (AB_BATCH / 4)

static ab_status
list_literals(ab_context *ctx, struct ab_simulator *simulator)
{
    const struct ab_process *process = &simulator->process;
    const struct ab_channels *channels = &simulator->channels;

    simulator->channel_words = BASE_MAX((channels->count + 31) / 32, 1);
    simulator->value_words = simulator->channel_words + ((size_t)process->observed_count + 31) / 32;
    simulator->literal_count = (uint32_t)(32 * simulator->value_words);
    simulator->literals = BASE_NEW(ctx, ab_literal, simulator->literal_count);
    if (simulator->literals == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t c = 0; c < channels->count; c++)
        simulator->literals[c] = channels->list[c].enabled;
    for (uint32_t i = 0; i < process->observed_count; i++)
        simulator->literals[32 * simulator->channel_words + i] = process->observed[i];
    return AB_OK;
}

static ab_status
compile(ab_context *ctx, struct ab_simulator *simulator)
{
    const ab_network *network = simulator->process.network;
    uint32_t *inputs = BASE_NEW(ctx, uint32_t, network->variable_count);

    if (inputs == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < network->variable_count; v++)
        inputs[v] = v;
    ab_status status = ab_program_compile(ctx, network, &simulator->channels.logic, inputs,
                                          network->variable_count, simulator->literals,
                                          simulator->literal_count, &simulator->program);
    base_free(inputs);
    return status;
}

/* A set's sum adds its last channel to the sum of the others, as a draw does. */
static ab_status
sum_groups(ab_context *ctx, struct ab_simulator *simulator)
{
    const struct ab_channels *channels = &simulator->channels;
    size_t sets = 1 << AB_GROUP_CHANNELS,
           groups = 32 * simulator->channel_words / AB_GROUP_CHANNELS;

    simulator->group_rates = base_alloc(ctx, groups, sizeof *simulator->group_rates);
    simulator->member_rates = base_alloc(ctx, groups / sets + 1, sizeof *simulator->member_rates);
    simulator->variables = BASE_NEW(ctx, uint32_t, channels->count + 1);
    if (!simulator->group_rates || !simulator->member_rates || !simulator->variables)
        return AB_ERR_NO_MEMORY;
    simulator->variables[0] = AB_NO_FLIP;
    for (size_t c = 0; c < channels->count; c++) {
        size_t group = c / AB_GROUP_CHANNELS;
        double *sums = simulator->group_rates[group];
        simulator->member_rates[group / sets][c % AB_GROUP_CHANNELS][group % sets] =
            channels->list[c].rate;
        simulator->variables[c + 1] = channels->list[c].variable;
        for (size_t bit = (size_t)1 << c % AB_GROUP_CHANNELS, set = 0; set < bit; set++)
            sums[bit + set] = sums[set] + channels->list[c].rate;
    }
    return AB_OK;
}

static void
price_steps(struct ab_simulator *simulator)
{
    double words = (double)(simulator->state_words + simulator->value_words) / 2;

    simulator->round_cost =
        ROUND_COST_PER_WORD * words + ROUND_COST_PER_GATE * (double)simulator->program.length;
    simulator->step_cost =
        FLIP_COST + FLIP_COST_PER_WORD * words + simulator->round_cost / AB_BATCH;
    if (!simulator->channels.even)
        simulator->step_cost += RATES_COST + RATES_COST_PER_WORD * (double)simulator->channel_words;
}

ab_status
ab_simulator_init(ab_context *ctx, const struct ab_process *process, struct ab_simulator *simulator)
{
    *simulator = (struct ab_simulator){
        .process = *process,
        .words = ab_state_words(process->network),
        .state_words = BASE_MAX(((size_t)process->network->variable_count + 31) / 32, 1)};
    BASE_TRY(ab_channels_find(ctx, process, &simulator->channels));
    BASE_TRY(list_literals(ctx, simulator));
    BASE_TRY(compile(ctx, simulator));
    if (!simulator->channels.even)
        BASE_TRY(sum_groups(ctx, simulator));
    price_steps(simulator);
    BASE_TRY(ab_readers_find(ctx, simulator));
    simulator->walkers = BASE_NEW(ctx, struct ab_walker *, ctx->threads);
    simulator->checks = BASE_NEW(ctx, struct ab_attractor_check, ctx->threads);
    if (simulator->walkers == NULL || simulator->checks == NULL)
        return AB_ERR_NO_MEMORY;
    simulator->size = ctx->threads;
    return AB_OK;
}

static void
free_walker(struct ab_walker *walker)
{
    if (walker == NULL)
        return;
    base_free(walker->states);
    base_free(walker->values);
    base_free(walker->registers);
    base_free(walker->state);
    base_free(walker->sums);
    base_free(walker->trees);
    base_free(walker->gate_values);
    base_free(walker);
}

void
ab_simulator_clear(struct ab_simulator *simulator)
{
    for (unsigned i = 0; i < simulator->size; i++) {
        free_walker(simulator->walkers[i]);
        ab_recogniser_free(simulator->checks[i].recogniser);
        base_free(simulator->checks[i].flips);
    }
    base_free(simulator->checks);
    base_free((void *)simulator->walkers);
    ab_channels_clear(&simulator->channels);
    base_free(simulator->literals);
    ab_program_clear(&simulator->program);
    base_free(simulator->group_rates);
    base_free(simulator->member_rates);
    base_free(simulator->variables);
    base_free(simulator->first_channel);
    ab_readers_free(simulator->readers);
    *simulator = (struct ab_simulator){0};
}

static bool
equip_walker(ab_context *ctx, const struct ab_simulator *simulator, struct ab_walker *walker)
{
    const struct ab_readers *readers = simulator->readers;

    walker->states = BASE_NEW(ctx, uint32_t, 2 * (uint64_t)simulator->words * AB_WORD_STRIDE);
    walker->values = BASE_NEW(ctx, uint32_t, (uint64_t)simulator->value_words * AB_WORD_STRIDE);
    walker->registers =
        BASE_NEW(ctx, uint32_t, (uint64_t)simulator->program.register_count * AB_REGISTER_WORDS);
    walker->state = BASE_NEW(ctx, uint64_t, simulator->words);
    walker->sums = base_alloc(ctx, 32 * simulator->channel_words / AB_GROUP_CHANNELS + 1,
                              MOST_VECTOR_LANES * sizeof(double));
    if (readers != NULL) {
        walker->trees = BASE_NEW(ctx, double, 2 * (uint64_t)readers->leaves * AB_INCREMENTAL_LANES);
        walker->gate_values = BASE_NEW(ctx, uint8_t, readers->longest);
    }
    return walker->states && walker->values && walker->registers && walker->state && walker->sums &&
           (readers == NULL || (walker->trees && walker->gate_values));
}

static ab_status
add_walker(ab_context *ctx, struct ab_simulator *simulator, unsigned number)
{
    struct ab_walker *walker = BASE_NEW(ctx, struct ab_walker, 1);

    if (walker == NULL || !equip_walker(ctx, simulator, walker)) {
        free_walker(walker);
        return AB_ERR_NO_MEMORY;
    }
    walker->simulator = simulator;
    walker->number = number;
    simulator->walkers[number] = walker;
    return AB_OK;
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
    walker->lanes[lane] = (struct ab_lane){.item = (uint32_t)queue->next++, .began = walker->round};
    walker->flips[lane] = AB_NEW_STATE;
    walker->times[lane] = 0;
    walker->marks[lane] = 0;
    ab_walker_set_alarm(walker, lane, UINT64_MAX);
    simulation->begin(simulation->job, walker, lane, walker->state);
    uint32_t *word = walker->states + lane;
    for (size_t w = 0; w < shared->simulator->words; w++, word += (size_t)2 * AB_WORD_STRIDE) {
        word[0] = (uint32_t)walker->state[w];
        word[AB_WORD_STRIDE] = (uint32_t)(walker->state[w] >> 32);
    }
    return true;
}

static void
move_words(uint32_t *words, size_t count, uint32_t to, uint32_t from)
{
    for (size_t w = 0; w < count; w++, words += AB_WORD_STRIDE)
        words[to] = words[from];
}

/* Moves the last lane in use into this one. */
static void
close_lane(struct ab_walker *walker, uint32_t lane)
{
    uint32_t last = --walker->count;

    move_words(walker->states, walker->simulator->state_words, lane, last);
    if (walker->trees != NULL)
        move_words(walker->values, walker->simulator->value_words, lane, last);
    walker->flips[lane] = walker->flips[last];
    walker->random[lane] = walker->random[last];
    walker->times[lane] = walker->times[last];
    walker->marks[lane] = walker->marks[last];
    walker->slots[lane] = walker->slots[last];
    walker->alarms[lane] = walker->alarms[last];
    walker->lanes[lane] = walker->lanes[last];
}

/* In discrete time the rates choose the flip, but every wait is one tick. */
static void
wait_one_tick(struct ab_walker *walker, double tick)
{
    for (uint32_t lane = 0; lane < walker->count; lane++) {
        walker->rates[lane] = walker->outflow[lane];
        walker->outflow[lane] = walker->flips[lane] != AB_NO_FLIP ? 1 / tick : 0;
    }
}

static void
take_step(struct ab_walker *walker)
{
    const struct ab_simulator *simulator = walker->simulator;

    if (simulator->first_channel != NULL)
        ab_step_coupled(walker);
    else if (simulator->readers != NULL)
        ab_step_incrementally(walker);
    else
        walker->kernel->step(walker);
    if (simulator->process.network->tick > 0)
        wait_one_tick(walker, simulator->process.network->tick);
    walker->round++;
}

static ab_status
run_walker(ab_context *ctx, void *argument, size_t number, unsigned worker)
{
    struct shared_run *shared = argument;
    bool incremental = shared->simulator->readers != NULL;
    struct queue queue = {0, 0};
    uint64_t steps = 0, finished = 0;

    (void)worker;
    if (shared->simulator->walkers[number] == NULL)
        BASE_TRY(add_walker(ctx, shared->simulator, (unsigned)number));
    struct ab_walker *walker = shared->simulator->walkers[number];
    walker->kernel = BASE_SIMD_PICK(ctx, ab_walker_kernel);
    for (uint32_t lane = 0; lane < shared->most_lanes; lane++)
        walker->slots[lane] = lane;
    for (walker->count = 0;
         walker->count < shared->most_lanes && begin(shared, &queue, walker, walker->count);)
        walker->count++;

    while (walker->count > 0) {
        take_step(walker);
        walker->done_count = 0;
        shared->simulation->after_step(shared->simulation->job, walker);
        steps += BASE_MAX(walker->count, incremental ? 0 : FEW_LANES);
        finished += walker->done_count;
        for (uint32_t i = walker->done_count; i-- > 0;)
            if (!begin(shared, &queue, walker, walker->done[i]))
                close_lane(walker, walker->done[i]);
        if (steps >= POLL_STEPS / (incremental ? 1 : shared->simulator->words)) {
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

void
ab_walker_wait(struct ab_walker *walker)
{
    const ab_network *network = walker->simulator->process.network;

    if (network->tick == 0)
        walker->kernel->wait(walker);
    for (uint32_t i = 0; network->tick > 0 && i < walker->count; i++)
        walker->times[i] = walker->flips[i] != AB_NO_FLIP
                               ? ab_tick_time(network, (double)ab_walker_steps(walker, i))
                               : INFINITY;
}

void
ab_walker_add_chances(const struct ab_walker *walker, uint32_t lane, double scale, double *row)
{
    const struct ab_simulator *simulator = walker->simulator;
    uint32_t flipped = walker->flips[lane] / 2;

    scale /= simulator->process.network->tick > 0 ? walker->rates[lane] : walker->outflow[lane];
    for (size_t w = 0; w < simulator->channel_words; w++) {
        for (uint32_t left = walker->values[w * AB_WORD_STRIDE + lane]; left != 0;
             left &= left - 1) {
            const struct ab_channel *channel =
                &simulator->channels.list[32 * w + (size_t)__builtin_ctz(left)];
            uint32_t v = channel->variable;
            row[2 * v + (ab_lane_bit(walker->states, lane, v) ^ (v == flipped))] +=
                scale * channel->rate;
        }
    }
}
