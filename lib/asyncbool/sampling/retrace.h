/*
 * Runs trajectories again, to measure what only a second pass can: the first does not know that a
 * trajectory has entered a cyclic attractor until some flips later.
 */
#ifndef SAMPLING_RETRACE_H
#define SAMPLING_RETRACE_H

#include "sampling/tally.h"
#include "sampling/walker.h"

struct ab_retracing {
    struct ab_simulator *simulator;
    const struct ab_start_states *start;
    const uint64_t *starts; /* or, in place of that, a state for each path */
    const struct ab_path *paths;
    uint32_t count;

    /* Results for each path, which must be 0 beforehand. Either may be NULL. */
    double *times; /* the sum of its mean waits */
    /*
     * A row by twice the variable plus the value that it leaves: w d/dw of the logarithm of the
     * path's probability, for the weight w of that flip.
     */
    double *scores;
};

ab_status ab_retrace(ab_context *ctx, const struct ab_retracing *job);

#endif
