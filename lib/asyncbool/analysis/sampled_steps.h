/* The steps of analysis/sampled.h that have files of their own. */
#ifndef ANALYSIS_SAMPLED_STEPS_H
#define ANALYSIS_SAMPLED_STEPS_H

#include "analysis/sampled.h"

/* Takes as many trajectories as the wishes need, and then has the strata and the longest duration.
 */
ab_status ab_sampled_take(ab_context *ctx, struct ab_sampled_analysis *s);

/* The rows from the strata and, unless only rows are wanted, their groups and basins. */
ab_status ab_sampled_list_rows(ab_context *ctx, struct ab_sampled_analysis *s);

/* The rows from probabilities that are known otherwise, and their basins. */
ab_status ab_sampled_list_known_rows(ab_context *ctx, const struct ab_sampled_analysis *s,
                                     ab_attractor_estimator estimate, void *job);

/* Warns of what the sample leaves unknown, and marks a result that misses its tolerance. */
ab_status ab_sampled_warn(ab_context *ctx, const struct ab_sampled_analysis *s);

/* Whether the rows get groups, asked for or not, if there are so many of them. */
static inline bool
ab_sampled_has_groups(const struct ab_sampled_analysis *s, size_t rows)
{
    return !s->rows_only &&
           (s->request->grouping != NULL || rows > AB_MOST_UNGROUPED ||
            s->request->findings->figures[AB_FIGURE_ATTRACTORS] > AB_MOST_UNGROUPED);
}

#endif
