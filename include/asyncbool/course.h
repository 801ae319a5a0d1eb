/**
 * @file
 * Time courses: how likely each variable is to be on, and each phenotype to hold, as time passes.
 * Each enabled flip happens at its rate times its weight. In a model of discrete time, one of them
 * happens at each multiple of ab_network_time_tick().
 */
#ifndef ASYNCBOOL_COURSE_H
#define ASYNCBOOL_COURSE_H

#include <asyncbool/analysis.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_course ab_course;

/**
 * Follow a network from its start.
 *
 * @param options     The start, weights, phenotypes, engine, tolerance, seed and effort; NULL for
 *                    the defaults.
 * @param times       From 0 on, in any order.
 * @return AB_ERR_NUMERIC if the fastest flips are too many for the tolerance.
 */
AB_API AB_MUST_CHECK ab_status ab_course_run(ab_context *ctx, const ab_network *network,
                                             const ab_options *options, const double *times,
                                             size_t time_count, ab_course **out);

/** Release a time course. */
AB_API void ab_course_free(ab_course *course);

/** A word for how the result was found, such as "uniformisation" or "sampling". */
AB_API const char *ab_course_method(const ab_course *course);

/** The size of the sample; 0 for an exact result. */
AB_API uint64_t ab_course_trajectories(const ab_course *course);

/** A bound on the error of every value: for a sample, the greatest 95% half-width. */
AB_API double ab_course_error_bound(const ab_course *course);

/** The number of times. */
AB_API size_t ab_course_row_count(const ab_course *course);

/** The number of variables and phenotypes together. */
AB_API size_t ab_course_column_count(const ab_course *course);

/**
 * The probabilities, which live as long as the course: a row for each time, with the variables
 * and then the phenotypes.
 */
AB_API const double *ab_course_values(const ab_course *course);

#ifdef __cplusplus
}
#endif

#endif
