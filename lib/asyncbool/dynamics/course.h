/* The inside of a time course, for the methods that fill it. */
#ifndef DYNAMICS_COURSE_H
#define DYNAMICS_COURSE_H

#include "markov/chain.h"
#include "network/phenotypes.h"

#include <asyncbool/course.h>

/* What was asked, checked. */
struct ab_course_job {
    const ab_network *network;
    const ab_weights *weights;       /* may be NULL */
    ab_start *start;                 /* resolved */
    struct ab_phenotypes phenotypes; /* borrowed */
    const double *times;             /* in any order */
    double tolerance;
    double most_ticks; /* for AB_ERR_TOO_LARGE, if the course has not settled by then; 0 for any */
};

/* A method gets the counts and zeroed values, and sets the rest. */
struct ab_course_values {
    const char *method;
    double error_bound;
    uint32_t trajectories;
    size_t row_count, column_count;
    double *values;
    double *distributions; /* NULL, or zeroed rows for the exact probability of each node */
};

/* That of an exact course, given that of the options. */
static inline double
ab_course_tolerance(double asked)
{
    return asked != 0 ? asked : 1e-6;
}

/* The exact method, on a state chain whose graph holds all that the start reaches. */
ab_status ab_uniformise(ab_context *ctx, const ab_chain *chain, const struct ab_course_job *job,
                        struct ab_course_values *course);

#endif
