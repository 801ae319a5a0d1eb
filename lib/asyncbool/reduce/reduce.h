/*
 * Smaller networks that answer a question as the whole one does. Each reduction fixes variables
 * and keeps their numbers, so starts and weights suit the smaller network too.
 *
 *     Reduction                attractors    probabilities    time    flips
 *     ab_reduce_around         in reach      yes              yes     yes
 *     ab_reduce_to_upstream    projected     yes              yes     no
 *     ab_subspace_percolate    yes           no               no      no
 *
 * symbolic/candidates.c also eliminates variables from diagrams, which keeps only a state of each
 * attractor, and so never leaves the search for attractors.
 */
#ifndef REDUCE_REDUCE_H
#define REDUCE_REDUCE_H

#include "subspace/subspace.h"

/* Fixes the variables that no trajectory from a subspace can flip. */
ab_status ab_reduce_around(ab_context *ctx, const ab_network *network, const char *pattern,
                           ab_network **out);

/*
 * Flags the variables on which some literals depend, through rules or rates, however indirectly.
 * The array starts with none flagged, or all. `logic` extends the network's.
 */
ab_status ab_upstream_find(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
                           const ab_literal *literals, size_t count, bool *upstream);

/* Fixes all the others at 0. Those upstream run just as they would beside them. */
ab_status ab_reduce_to_upstream(ab_context *ctx, const ab_network *network, const bool *upstream,
                                ab_network **out);

#endif
