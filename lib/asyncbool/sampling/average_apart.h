/* Keeps one slow attractor from widening a literal's bounds over the others. */
#ifndef SAMPLING_AVERAGE_APART_H
#define SAMPLING_AVERAGE_APART_H

#include "sampling/time_average.h"

/*
 * After ab_average_over_time(), for the literals that did not mix: runs each frequent kind of
 * attractor alone, and the rest together, and enters the parts that do mix.
 */
ab_status ab_average_apart(ab_context *ctx, const struct ab_time_average_job *job,
                           struct ab_time_average *results);

#endif
