/* Trajectories in continuous time, counted at given times. */
#ifndef SAMPLING_TIME_COURSE_H
#define SAMPLING_TIME_COURSE_H

#include "sampling/walker.h"

struct ab_sampled_course {
    struct ab_simulator *simulator;
    const struct ab_start_states *start;
    const double *times; /* in any order */
    size_t time_count;
    uint64_t seed;
    uint32_t size; /* wanted */
    double budget; /* as in sampling/sample.h */
};

/*
 * Writes a row for each time: the share of trajectories in which each variable is on, and then
 * each observed literal holds. `size` receives how many the budget allowed.
 */
ab_status ab_sample_course(ab_context *ctx, const struct ab_sampled_course *course, double *shares,
                           uint32_t *size);

#endif
