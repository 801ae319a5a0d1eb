/* Trajectories, counted at given times. */
#ifndef SAMPLING_TIME_COURSE_H
#define SAMPLING_TIME_COURSE_H

#include "plan/request.h"

struct ab_sampled_course {
    const double *times; /* in any order */
    size_t time_count;
    enum ab_budget budget;

    /* What sampling fills in. */
    double *shares; /* a row for each time: of each variable, and then of each phenotype */
    struct ab_sample_terms terms;
    uint32_t size; /* the trajectories that the budget allowed */
};

ab_status ab_sample_course(ab_context *ctx, const struct ab_request *request,
                           struct ab_sampled_course *course);

#endif
