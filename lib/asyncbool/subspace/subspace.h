/*
 * A subspace is the set of states that fit a pattern, and a trap space is one that no flip leaves.
 * The patterns here need no terminator. subspace/cubes.h does the same for many at once.
 */
#ifndef SUBSPACE_SUBSPACE_H
#define SUBSPACE_SUBSPACE_H

#include "network/start.h"
#include "subspace/ternary.h"

/* Writes the whole state space: '*' for each variable that is not fixed. */
void ab_subspace_whole(const ab_network *network, char *pattern);

/* Writes the smallest subspace that holds all the states of a resolved start. */
void ab_subspace_of_start(const ab_network *network, const ab_start *start, char *pattern);

/* Writes a subspace that lies within a resolved start, and says if that has one state only. */
ab_status ab_subspace_within_start(ab_context *ctx, const ab_network *network,
                                   const ab_start *start, char *pattern, bool *one_state);

/* Widens a subspace to a trap space around it, which leaves a multi-level variable whole. */
ab_status ab_subspace_enclose(ab_context *ctx, const ab_network *network, char *pattern);

/*
 * Narrows a trap space to the values that its constants force on every attractor in it. That keeps
 * the attractors, but neither their probabilities nor any time.
 */
ab_status ab_subspace_percolate(ab_context *ctx, const ab_network *network, char *pattern);

/* Whether a literal of `logic`, which extends the network's, holds in a subspace. */
ab_status ab_subspace_judge(ab_context *ctx, const ab_network *network,
                            const struct ab_logic *logic, ab_literal literal, const char *pattern,
                            enum ab_verdict *verdict);

/* Replaces each value by that of its rule. For a state, that gives the synchronous successor. */
ab_status ab_subspace_apply_rules(ab_context *ctx, const ab_network *network, char *pattern);

#endif
