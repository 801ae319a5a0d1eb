/* A factor that all genes of a sample have in common, such as the size of a library. */
#ifndef NS_INFER_FACTOR_H
#define NS_INFER_FACTOR_H

#include "graded/survey.h"

/*
 * If there is one, gives the problem data without it, and says so. The values must then be
 * surveyed again.
 */
ns_status ns_remove_factor(ns_context *ctx, struct ns_problem *problem,
                           const struct ns_survey *survey, bool *is_removed);

#endif
