/* The probability of ever reaching the goal. */
#ifndef REACH_PROBABILITY_H
#define REACH_PROBABILITY_H

#include "reach/problem.h"
#include "sampling/interval.h"

struct ab_reach_chance {
    const char *method; /* NULL until there is an estimate */
    struct ab_estimate estimate;
    double error_bound;
    struct ab_sample_terms terms;
    uint64_t trajectories, unfinished;
};

/* At the time limit it fails, but a sample leaves the estimate that it had. */
ab_status ab_reach_probability(ab_context *ctx, struct ab_reach_problem *problem,
                               struct ab_reach_chance *chance);

#endif
