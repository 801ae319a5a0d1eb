/*
 * Many trajectories side by side. The rules are evaluated bit-sliced for all of them at once, and
 * each then draws its flip from a random stream of its own. So a trajectory is the same whichever
 * lane, thread or vector width runs it.
 */
#ifndef SAMPLING_WALKER_H
#define SAMPLING_WALKER_H

#include "base/random.h"
#include "graph/batch.h"
#include "network/draw.h"

#include <asyncbool/weights.h>
#include <stdalign.h>

/* In place of a flipped variable, at a fixed point. */
#define AB_NO_FLIP UINT32_MAX

/* What drawing a waiting time adds to a flip, in nanoseconds. */
#define AB_CLOCK_COST 7.0

/* What is simulated, and the literals to evaluate on the way. */
struct ab_process {
    const ab_network *network;
    const ab_weights *weights;    /* or NULL */
    const struct ab_logic *logic; /* the network's, or an extension of it */
    const ab_literal *observed;
    uint32_t observed_count;
};

/* For the use of a simulation. Only `slot` and `item` are set beforehand; the rest starts at 0. */
struct ab_lane {
    uint32_t slot; /* below AB_BATCH, and unlike that of the walker's other lanes */
    uint32_t item, mark, due;
    uint64_t steps;
    double time;
};

struct ab_walker;
typedef void ab_walker_step_fn(struct ab_walker *walker);
BASE_SIMD_DECLARE(ab_walker_step_fn, ab_walker_step);

/* One worker's lanes, of which the first `count` are in use. */
struct ab_walker {
    alignas(64) const struct ab_simulator *simulator;
    unsigned number;
    struct ab_batch batch; /* the rules, in whole words; the observed literals; the rates' cases */
    uint32_t count, done_count;
    uint64_t *states;
    double *sums; /* scratch space for each variable, like `enabled` */
    uint32_t *enabled;
    double *trees;        /* with readers: one for each slot */
    uint8_t *gate_values; /* and scratch space for a formula */
    uint64_t random[AB_BATCH];
    struct ab_lane lanes[AB_BATCH];
    uint32_t done[AB_BATCH];

    /* Of the last step. */
    uint32_t flipped[AB_BATCH];
    double outflow[AB_BATCH]; /* 1 over the mean wait in the state before it; 0 at a fixed point */
    double rates[AB_BATCH];   /* in discrete time, the sum of the enabled rates */
};

/* A process, made ready to simulate, and a walker for each thread. */
struct ab_simulator {
    struct ab_process process;
    size_t words;
    double *factors; /* of each variable's rate, by the value that it leaves; NULL if all are 1 */
    bool has_cases;  /* some rate depends on the state */
    uint32_t literal_count;
    ab_literal *literals;
    /* About the nanoseconds of a flip, and of a walker's step apart from its flips, anywhere. */
    double step_cost, round_cost;
    struct ab_readers *readers; /* NULL unless steps are incremental (sampling/incremental.h) */
    double batch_cost;          /* if they are: of evaluating all lanes anew */
    unsigned size;
    struct ab_walker **walkers; /* made when first needed */
};

/* Clear it even after a failure. */
ab_status ab_simulator_init(ab_context *ctx, const struct ab_process *process,
                            struct ab_simulator *simulator);
void ab_simulator_clear(struct ab_simulator *simulator);

/* A job for a simulator: one trajectory for each item. */
struct ab_simulation {
    uint32_t item_count;
    double steps; /* a guess of the flips in all */
    void *job;
    /* Sets a lane's state and random stream. */
    void (*begin)(void *job, struct ab_walker *walker, uint32_t lane);
    /* Looks at each lane after a step, and finishes those that are done in ascending order. */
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

static inline uint64_t *
ab_walker_state(const struct ab_walker *walker, uint32_t lane)
{
    return walker->states + lane * walker->batch.state_words;
}

/* The bits of the observed literals, in the state before the last step. */
static inline const uint64_t *
ab_walker_observed(const struct ab_walker *walker, uint32_t lane)
{
    return walker->batch.results + lane * walker->batch.result_words + walker->batch.state_words;
}

/* What the first case that holds multiplies a flip's rate by. */
static inline double
ab_case_rate(const struct ab_simulator *simulator, const uint64_t *observed, uint32_t variable,
             bool value)
{
    const ab_network *network = simulator->process.network;
    struct ab_rate rate = network->variables[variable].rates[value];

    if (rate.count <= 1)
        return 1;
    while (!ab_state_bit(observed, (size_t)simulator->process.observed_count + rate.first))
        rate.first++;
    return network->rate_cases[rate.first].rate;
}

/* The rate of an enabled flip, given a state's observed literals. */
static inline double
ab_flip_rate(const struct ab_simulator *simulator, const uint64_t *observed, uint32_t variable,
             bool value)
{
    double rate = simulator->factors != NULL ? simulator->factors[2 * variable + value] : 1;

    return simulator->has_cases ? rate * ab_case_rate(simulator, observed, variable, value) : rate;
}

/* Adds `scale` times its chance at the last step to each flip, in a row like that of `factors`. */
void ab_walker_add_chances(const struct ab_walker *walker, uint32_t lane, double scale,
                           double *row);

/* Adds w d/dw of the logarithm of the last step's probability, for each flip's weight w. */
static inline void
ab_walker_score(const struct ab_walker *walker, uint32_t lane, double *row)
{
    uint32_t v = walker->flipped[lane];

    row[2 * v + !ab_state_bit(ab_walker_state(walker, lane), v)]++;
    ab_walker_add_chances(walker, lane, -1, row);
}

/* Moves each lane's `time` on to its last flip, given its `steps` before; or to infinity. */
void ab_walker_wait(struct ab_walker *walker);

/* The random stream of one trajectory of a seed. */
static inline uint64_t
ab_stream(uint64_t seed, uint64_t trajectory)
{
    return base_mix(base_mix(base_random(&seed)) + trajectory);
}

#endif
