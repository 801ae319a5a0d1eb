/*
 * Many trajectories side by side, one in each lane. The channels (sampling/channels.h) are
 * evaluated bit-sliced for all of them at once, and a vector of lanes then draws its flips. Each
 * lane has a random stream of its own, so a trajectory is the same whichever lane, thread or vector
 * width runs it.
 *
 * Coupled runs. The usual draw picks among the enabled flips, so two networks part ways as soon as
 * they differ in one. After ab_simulator_couple(), a lane instead reads its stream as a sequence of
 * variables, drawn among all of them, and flips the next that is enabled. That gives trajectories
 * of the same law. But two networks with the same variables, such as one and its ab_network_fix(),
 * then see the same start and the same sequence under one seed, and mostly end alike, which
 * screen/coupling.h uses. A flip costs as much more as
 * it passes over variables. Waiting times take from the same stream, and so undo the coupling.
 */
#ifndef SAMPLING_WALKER_H
#define SAMPLING_WALKER_H

#include "base/random.h"
#include "graph/program.h"
#include "network/draw.h"
#include "sampling/channels.h"

#include <stdalign.h>

/* A flip is twice its variable, plus the value that it leaves. A fixed point has this instead. */
#define AB_NO_FLIP UINT32_MAX

/* What drawing a waiting time and looking at it add to a flip, in nanoseconds. */
#define AB_CLOCK_COST 2.0

enum {
    /* Between two words of one lane. The excess keeps them in different sets of the cache. */
    AB_WORD_STRIDE = AB_BATCH + 16,
    AB_GROUP_CHANNELS = 4 /* whose enabled rates are summed by one look-up */
};

/* For the use of a simulation. Only `item` and `began` are set beforehand; the rest starts at 0. */
struct ab_lane {
    uint32_t item, due;
    uint64_t began; /* the walker's `round` at that time */
    uint64_t steps;
};

struct ab_walker;
typedef void ab_walker_fn(struct ab_walker *walker);

struct ab_walker_kernel {
    ab_walker_fn *evaluate, *step, *list_due, *wait, *wait_on_average;
};
BASE_SIMD_DECLARE(const struct ab_walker_kernel, ab_walker_kernel);

/* One worker's lanes, of which the first `count` are in use. */
struct ab_walker {
    /* Of the last step. */
    alignas(64) uint32_t flips[AB_BATCH];
    double outflow[AB_BATCH]; /* 1 over the mean wait in the state before it; 0 at a fixed point */
    double rates[AB_BATCH];   /* in discrete time, the sum of the enabled rates */

    uint64_t random[AB_BATCH];
    double times[AB_BATCH];    /* from 0 */
    uint32_t marks[AB_BATCH];  /* from 0, for the use of a simulation */
    uint32_t slots[AB_BATCH];  /* below AB_BATCH, all different, and kept for a whole trajectory */
    uint32_t alarms[AB_BATCH]; /* see ab_walker_set_alarm() */
    struct ab_lane lanes[AB_BATCH];
    uint32_t due[AB_WORD_STRIDE], done[AB_BATCH];
    uint32_t count, due_count, done_count;
    uint64_t round; /* the steps that the walker has taken */

    const struct ab_simulator *simulator;
    const struct ab_walker_kernel *kernel;
    unsigned number;

    /* Words of 32 bits, each for all lanes: the state; the channels and observed literals. */
    uint32_t *states, *values;
    uint32_t *registers;
    uint64_t *state;      /* scratch space for a state */
    double *sums;         /* and for some lanes' sums of rates, by group */
    double *trees;        /* with readers: one for each slot */
    uint8_t *gate_values; /* and scratch space for a formula */
};

/* What one walker needs to notice cyclic attractors. It is kept for the next simulation. */
struct ab_attractor_check {
    alignas(64) struct ab_recogniser *recogniser;
    uint32_t *flips; /* by slot, in a row for each of the last rounds */
};

/* A process, made ready to simulate, and a walker for each thread. */
struct ab_simulator {
    struct ab_process process;
    struct ab_channels channels;
    size_t words;                                   /* of 64 bits, in a state */
    size_t state_words, channel_words, value_words; /* of 32 bits, in a walker */
    uint32_t literal_count;
    ab_literal *literals; /* the channels, in whole words, and then the observed literals */
    struct ab_program program;

    /* Unless the channels are even: for each group, the sum of the rates of each set of them. */
    double (*group_rates)[1 << AB_GROUP_CHANNELS];
    double (*member_rates)[AB_GROUP_CHANNELS][1 << AB_GROUP_CHANNELS]; /* for as many groups each */
    uint32_t *variables;     /* AB_NO_FLIP, and then that of each channel */
    uint32_t *first_channel; /* NULL unless coupled: for each variable, and one more */
    double fastest_rate;
    ab_walker_fn *draw_coupled; /* NULL, or a faster way */

    /* About the nanoseconds of a flip, and of a walker's step apart from its flips, anywhere. */
    double step_cost, round_cost;
    struct ab_readers *readers; /* NULL unless steps are incremental (sampling/incremental.h) */
    double batch_cost;          /* if they are: of evaluating all lanes anew */
    unsigned size;
    struct ab_walker **walkers;        /* made when first needed */
    struct ab_attractor_check *checks; /* likewise, for each of them */
};

/* Clear it even after a failure. */
ab_status ab_simulator_init(ab_context *ctx, const struct ab_process *process,
                            struct ab_simulator *simulator);
void ab_simulator_clear(struct ab_simulator *simulator);

/* Before the first simulation: makes the runs coupled. */
ab_status ab_simulator_couple(ab_context *ctx, struct ab_simulator *simulator);

/* A job for a simulator: one trajectory for each item. */
struct ab_simulation {
    uint32_t item_count;
    double steps; /* a guess of the flips in all */
    void *job;
    /* Sets a lane's random stream, and writes its state. */
    void (*begin)(void *job, struct ab_walker *walker, uint32_t lane, uint64_t *state);
    /* Looks at the lanes after a step, and finishes those that are done in ascending order. */
    void (*after_step)(void *job, struct ab_walker *walker);
};

/* Walkers from 0 to this number, less one, take part. */
unsigned ab_simulation_workers(const ab_context *ctx, const struct ab_simulator *simulator,
                               const struct ab_simulation *simulation);

/* Items are begun in ascending order. A failure abandons those under way. */
ab_status ab_simulate(ab_context *ctx, struct ab_simulator *simulator,
                      const struct ab_simulation *simulation);

static inline void
ab_walker_finish(struct ab_walker *walker, uint32_t lane)
{
    walker->done[walker->done_count++] = lane;
}

/* The steps that a lane has taken, of which the last may have found a fixed point. */
static inline uint64_t
ab_walker_steps(const struct ab_walker *walker, uint32_t lane)
{
    return walker->round - walker->lanes[lane].began;
}

/* Makes a lane due after so many more steps, at least 1; or after 2^31, if that is sooner. */
static inline void
ab_walker_set_alarm(struct ab_walker *walker, uint32_t lane, uint64_t steps)
{
    walker->alarms[lane] = (uint32_t)(walker->round + BASE_MIN(steps, (uint64_t)1 << 31));
}

/* Lists in `due`, ascending, the lanes that are due or at a fixed point, so as to skip the rest. */
static inline void
ab_walker_list_due(struct ab_walker *walker)
{
    walker->kernel->list_due(walker);
}

/* One of a lane's bits in `states` or `values`. */
static inline bool
ab_lane_bit(const uint32_t *words, uint32_t lane, size_t bit)
{
    return words[bit / 32 * AB_WORD_STRIDE + lane] >> bit % 32 & 1;
}

static inline void
ab_walker_read(const struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const uint32_t *word = walker->states + lane;

    for (size_t w = 0; w < walker->simulator->words; w++, word += (size_t)2 * AB_WORD_STRIDE)
        state[w] = word[0] | (uint64_t)word[AB_WORD_STRIDE] << 32;
}

/* For a draw outside the kernel. */
static inline void
ab_walker_flip(struct ab_walker *walker, uint32_t lane, uint32_t variable)
{
    walker->flips[lane] = 2 * variable + ab_lane_bit(walker->states, lane, variable);
    walker->states[(size_t)variable / 32 * AB_WORD_STRIDE + lane] ^= 1U << variable % 32;
}

/* 32 of the observed literals, in the state before the last step; 0 past the last. */
static inline uint32_t
ab_walker_observed(const struct ab_walker *walker, uint32_t lane, size_t word)
{
    return walker->values[(walker->simulator->channel_words + word) * AB_WORD_STRIDE + lane];
}

/* Adds `scale` times its chance at the last step to each flip, in a row by flip. */
void ab_walker_add_chances(const struct ab_walker *walker, uint32_t lane, double scale,
                           double *row);

/* Adds w d/dw of the logarithm of the last step's probability, for each flip's weight w. */
static inline void
ab_walker_score(const struct ab_walker *walker, uint32_t lane, double *row)
{
    row[walker->flips[lane]]++;
    ab_walker_add_chances(walker, lane, -1, row);
}

/* Moves each lane's time on to its last flip, or to infinity. */
void ab_walker_wait(struct ab_walker *walker);

/* The same by the mean wait, which takes nothing from the stream. */
static inline void
ab_walker_wait_on_average(struct ab_walker *walker)
{
    walker->kernel->wait_on_average(walker);
}

/* The random stream of one trajectory of a seed. */
static inline uint64_t
ab_stream(uint64_t seed, uint64_t trajectory)
{
    return base_mix(base_mix(base_random(&seed)) + trajectory);
}

#endif
