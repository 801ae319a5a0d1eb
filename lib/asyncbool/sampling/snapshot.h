/* Where a sample of trajectories is at one moment. */
#ifndef SAMPLING_SNAPSHOT_H
#define SAMPLING_SNAPSHOT_H

#include "sampling/walker.h"

struct ab_snapshot_job {
    struct ab_simulator *simulator;
    const struct ab_start_states *start;
    uint64_t steps; /* the moment: after so many flips, */
    double time;    /* or at this time, if it is finite and sooner */
    uint64_t seed;
    uint32_t size; /* wanted */
    double budget; /* as in sampling/sample.h */
};

/*
 * Writes a state for each trajectory that the budget allows, and their number to `size`. At the
 * time limit it fails, but `size` counts those that may be used.
 */
ab_status ab_sample_snapshot(ab_context *ctx, const struct ab_snapshot_job *job, uint64_t *states,
                             uint32_t *size);

#endif
