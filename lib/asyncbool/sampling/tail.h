/*
 * A mean is only as sure as its tail. Trajectories too rare for a sample to have met can hold any
 * share of the mean, if they are long enough, and nothing in the sample shows it. So probes from
 * all over the trap space around the start look for where trajectories are longest.
 */
#ifndef SAMPLING_TAIL_H
#define SAMPLING_TAIL_H

#include "sampling/sample.h"

struct ab_duration {
    double steps, time;
};

/*
 * Writes the most flips that a probe or one of the sample's trajectories took to an attractor. That
 * is infinite if a probe took so many more than the sample's longest that it was given up. If
 * `timed`, it also writes the longest time that a probe took; otherwise that is infinite.
 */
ab_status ab_tail_find_longest(ab_context *ctx, const struct ab_sample_job *job,
                               struct ab_moments steps, bool timed, struct ab_duration *longest);

#endif
