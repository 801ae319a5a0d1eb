/* The share of time for which literals hold in attractors that are too large to solve. */
#ifndef SAMPLING_TIME_AVERAGE_H
#define SAMPLING_TIME_AVERAGE_H

#include "sampling/tally.h"
#include "sampling/walker.h"

/* What runs that have mixed show of one literal in one attractor. Without any, `error` is 0. */
struct ab_run_share {
    float value, error;
};

struct ab_time_average_job {
    /* Its network may fix, at 0, variables that are upstream of no observed literal. */
    const struct ab_process *process;
    const bool *upstream; /* a row for each observed literal, with a flag for each variable */
    const struct ab_tally *tally;
    /* For each endpoint and observed literal: the share, or NaN. Attractors with a NaN are run. */
    const double *known;
    uint64_t seed;
    double budget;             /* as in sampling/sample.h */
    struct ab_run_share *each; /* NULL, or laid out like `known` */
};

/* For one literal, over the trajectories whose attractors have a NaN for it. */
struct ab_time_average {
    double sum;       /* of their shares */
    double error;     /* of the sum, to add in squares to that of a hit or miss for each */
    double unvisited; /* the most that attractors without a run may change the sum by */
    double length;    /* of a stretch of the runs, in flips */
    bool mixed;       /* if not, the sum is only a guess, and may be anything */

    /* Unless all has mixed: the part that has, of which `error` and `unvisited` then speak. */
    double mixed_hits, mixed_sum;
};

ab_status ab_average_over_time(ab_context *ctx, const struct ab_time_average_job *job,
                               struct ab_time_average *results);

#endif
