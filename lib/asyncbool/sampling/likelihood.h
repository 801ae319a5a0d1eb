/*
 * The sensitivities of an outcome to all weights, from one sample. The derivative of its mean is
 * the mean of the outcome times the score of the trajectory (sampling/retrace.h).
 */
#ifndef SAMPLING_LIKELIHOOD_H
#define SAMPLING_LIKELIHOOD_H

#include "plan/request.h"
#include "sampling/retrace.h"

/* What a trajectory counts for, by its endpoint. */
struct ab_outcome {
    double value, doubt;  /* from 0 to 1, and how far it may be off */
    const double *slopes; /* of the value itself, by flip; or NULL */
    uint32_t stratum;     /* a number for the values of the inputs */
    bool decided;         /* those leave no other attractor */
    bool by_runs;         /* the value is a guess at a share of time, which runs are to correct */
};

struct ab_likelihood_job {
    struct ab_simulator *simulator;
    const struct ab_start_states *start;
    const struct ab_tally *tally; /* with its paths */
    const struct ab_outcome *outcomes;
    uint32_t stratum_count;

    /* For runs: the process that observes the literal, and the flips in which it mixes. */
    const struct ab_process *run_process;
    double run_length, run_budget;
    uint64_t seed;
    const struct ab_request *request; /* for its time limit */
};

struct ab_slope {
    double value, error;
};

/* There is a slope for each flip, then for each variable, and then for each class of weights. */
size_t ab_slope_count(const ab_network *network, const ab_weights *weights);

/* Fills in the others from those of the flips. */
void ab_sum_flips(const ab_network *network, const ab_weights *weights, double *values);

/* If the time limit stops the runs, it fails, but the slopes have all the rest. */
ab_status ab_estimate_slopes(ab_context *ctx, const struct ab_likelihood_job *job,
                             struct ab_slope *slopes);

#endif
