/* An analysis without a graph: from a decomposition where that pays, and else from a sample. */
#ifndef ANALYSIS_REDUCED_H
#define ANALYSIS_REDUCED_H

#include "analysis/analysis.h"

/* Fills the findings. If it must be exact and cannot, it fails with AB_ERR_TOO_LARGE. */
ab_status ab_analyze_reduced(ab_context *ctx, struct ab_request *request,
                             struct ab_reduction_terms terms);

/*
 * Between the listing and the sample of an analysis without steps: makes it determined, with a
 * stratum for each attractor, if a decomposition gives their probabilities and all shares are
 * known.
 */
struct ab_sampled_analysis;
ab_status ab_determine_by_reduction(ab_context *ctx, struct ab_sampled_analysis *s);

/* Whether ab_analyze_reduced() would be exact, as far as a short search shows. It solves nothing.
 */
ab_status ab_reduction_is_exact(ab_context *ctx, struct ab_request *request,
                                struct ab_reduction_terms terms, bool *exact);

/* Fixes the variables that are upstream of no phenotype. AB_ERR_TOO_LARGE if there are none. */
ab_status ab_keep_ancestors(ab_context *ctx, const struct ab_request *request, ab_network **out);

/*
 * Finds the phenotypes from the variables upstream of them alone, and adds what that leaves open to
 * the findings' bound and status. Fails with AB_ERR_TOO_LARGE if there are no other variables, or
 * if it must be exact and cannot.
 */
ab_status ab_phenotypes_from_ancestors(ab_context *ctx, const struct ab_request *request,
                                       bool exact_only);

/* The same for the groups that were asked for, which it replaces only by exact ones. */
ab_status ab_groups_from_ancestors(ab_context *ctx, const struct ab_request *request);

/* Fills the findings' groups alone. Fails with AB_ERR_TOO_LARGE unless they are exact. */
ab_status ab_sum_groups_exactly(ab_context *ctx, struct ab_request *request);

#endif
