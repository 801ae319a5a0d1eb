/*
 * Each word of the stream proposes a variable, which flips if it is enabled and a uniform number
 * lies below its share of the fastest rate. A refusal changes nothing, so after too many of them
 * the flip may as well be drawn among the enabled ones.
 */
#include "sampling/coupled.h"

#include "base/memory.h"
#include "sampling/incremental.h"

enum {
    PROPOSALS_PER_VARIABLE = 32
};

/* What the proposals add to a flip, in nanoseconds. */
#define COUPLING_COST 20.0

ab_status
ab_simulator_couple(ab_context *ctx, struct ab_simulator *simulator)
{
    const struct ab_channels *channels = &simulator->channels;
    uint32_t n = simulator->process.network->variable_count;

    simulator->first_channel = BASE_NEW(ctx, uint32_t, (uint64_t)n + 1);
    if (simulator->first_channel == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t c = 0; c < channels->count; c++) {
        simulator->first_channel[channels->list[c].variable + 1]++;
        simulator->fastest_rate = BASE_MAX(simulator->fastest_rate, channels->list[c].rate);
    }
    for (uint32_t v = 0; v < n; v++)
        simulator->first_channel[v + 1] += simulator->first_channel[v];
    if (channels->even && n <= AB_BYTE_VARIABLES)
        simulator->draw_coupled = BASE_SIMD_PICK(ctx, ab_draw_coupled_bytes);
    if (simulator->readers != NULL) {
        simulator->round_cost = simulator->batch_cost;
        simulator->step_cost = simulator->batch_cost / AB_INCREMENTAL_LANES;
    }
    simulator->step_cost += COUPLING_COST;
    return AB_OK;
}

/* Sums the enabled rates until they pass `point`, and writes the channel that came last. */
static double
sum_rates(const struct ab_walker *walker, uint32_t lane, double point, size_t *channel)
{
    const struct ab_simulator *simulator = walker->simulator;
    double sum = 0;

    for (size_t w = 0; w < simulator->channel_words; w++)
        for (uint32_t left = walker->values[w * AB_WORD_STRIDE + lane]; left != 0 && sum <= point;
             left &= left - 1) {
            *channel = 32 * w + (size_t)__builtin_ctz(left);
            sum += simulator->channels.list[*channel].rate;
        }
    return sum;
}

static uint32_t
proposed(const struct ab_simulator *simulator, uint64_t word)
{
    return (uint32_t)((word >> 32) * simulator->process.network->variable_count >> 32);
}

static uint32_t
draw_evenly(struct ab_walker *walker, uint32_t lane)
{
    uint64_t random = walker->random[lane];
    uint32_t v;

    do
        v = proposed(walker->simulator, base_random(&random));
    while (!ab_lane_bit(walker->values, lane, v));
    walker->random[lane] = random;
    return v;
}

static uint32_t
draw_by_rate(struct ab_walker *walker, uint32_t lane)
{
    const struct ab_simulator *simulator = walker->simulator;
    const struct ab_channel *channels = simulator->channels.list;
    size_t most = PROPOSALS_PER_VARIABLE * (size_t)simulator->process.network->variable_count, c;

    for (size_t i = 0; i < most; i++) {
        uint64_t word = base_random(&walker->random[lane]);
        uint32_t v = proposed(simulator, word);
        for (c = simulator->first_channel[v]; c < simulator->first_channel[v + 1]; c++)
            if (ab_lane_bit(walker->values, lane, c) &&
                base_random_unit(&word) * simulator->fastest_rate < channels[c].rate)
                return v;
    }
    c = 0;
    sum_rates(walker, lane, base_random_unit(&walker->random[lane]) * walker->outflow[lane], &c);
    return channels[c].variable;
}

void
ab_step_coupled(struct ab_walker *walker)
{
    bool even = walker->simulator->channels.even;

    walker->kernel->evaluate(walker);
    if (walker->simulator->draw_coupled != NULL) {
        walker->simulator->draw_coupled(walker);
        return;
    }
    for (uint32_t lane = 0; lane < walker->count; lane++) {
        size_t last;
        walker->outflow[lane] = sum_rates(walker, lane, DBL_MAX, &last);
        if (walker->outflow[lane] == 0)
            walker->flips[lane] = AB_NO_FLIP;
        else
            ab_walker_flip(walker, lane,
                           even ? draw_evenly(walker, lane) : draw_by_rate(walker, lane));
    }
}
