/* Runs within attractors that show a literal's share of time, and how the weights change it. */
#ifndef SAMPLING_SHARE_RUNS_H
#define SAMPLING_SHARE_RUNS_H

#include "sampling/walker.h"

/* A run has this many stretches, in each of which it mixes. */
enum {
    AB_SHARE_RUN_STRETCHES = 3
};

struct ab_share_runs {
    struct ab_simulator *simulator; /* it observes the literal */
    const uint64_t *starts;         /* a state of each run's attractor */
    uint32_t count;
    uint64_t length; /* of a stretch, in flips */
    uint64_t seed;

    /* Results, each right on average. */
    double *shares;
    double *slopes; /* a row for each run, like the scores of sampling/retrace.h */
};

ab_status ab_take_share_runs(ab_context *ctx, const struct ab_share_runs *job);

#endif
