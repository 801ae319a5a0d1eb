/* Runs trajectories until they enter a known attractor or a fixed point, or are due to pause. */
#ifndef SAMPLING_ABSORPTION_H
#define SAMPLING_ABSORPTION_H

#include "sampling/tally.h"
#include "sampling/walker.h"

#include <string.h>

struct ab_trajectory {
    uint64_t random;
    uint64_t steps;    /* if it has settled, those that it took to enter the attractor */
    uint32_t endpoint; /* in the tally, once that has been told */
    bool settled;
};

/* Trajectories with consecutive numbers. */
struct ab_chunk {
    const struct ab_start_states *start;
    uint64_t seed, first;
    uint32_t count;
    struct ab_trajectory *trajectories;
    uint64_t *cubes; /* each one's state; once it has settled, as ab_tally_attractor() takes it */
    const uint64_t *starts; /* as in struct ab_sample_job */
    uint32_t timed;         /* the steps of later ones may include some within their attractor */
};

static inline bool
ab_may_be_cyclic(const ab_attractors *attractors)
{
    return memchr(attractors->may_oscillate, true, attractors->network->variable_count) != NULL;
}

/* Writes the first state of one of them, and its random stream from there on. */
void ab_chunk_start(const struct ab_chunk *chunk, size_t words, uint32_t number, uint64_t *random,
                    uint64_t *state);

/*
 * Runs the chosen trajectories until each has settled or taken `most_steps`, and enters the
 * attractors in the tally, unless that is NULL. One with no steps yet is drawn from the start. At
 * the time limit, those under way stay as they were. Without attractors, only fixed points settle.
 */
ab_status ab_run_to_attractors(ab_context *ctx, struct ab_simulator *simulator,
                               struct ab_chunk *chunk, const uint32_t *chosen, uint32_t count,
                               uint64_t most_steps, const ab_attractors *attractors,
                               struct ab_tally *tally);

#endif
