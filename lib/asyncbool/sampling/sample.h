/*
 * A sample of trajectories from a start, each run until it enters an attractor.
 *
 * Its budget is in nanoseconds by a fixed model of the work, not by the clock, so that a seed gives
 * the same result on any machine.
 */
#ifndef SAMPLING_SAMPLE_H
#define SAMPLING_SAMPLE_H

#include "sampling/absorption.h"

struct ab_sample_job {
    struct ab_simulator *simulator;
    const struct ab_start_states *start;
    const ab_attractors *attractors;
    uint64_t seed;
    uint64_t size; /* wanted; where trajectories are long, fewer give a better answer */
    double budget;
    double search_budget;   /* in steps of the diagrams, for attractors that are missing */
    const uint64_t *starts; /* NULL, or in place of `start` a state for each trajectory */
};

/* Adds the sample to the tally. At the time limit it fails, but has added what it had. */
ab_status ab_sample_take(ab_context *ctx, const struct ab_sample_job *job, struct ab_tally *tally);

#endif
