/*
 * A lower bound on the flips to the goal, by landmark cuts (Helmert and Domshlak 2009).
 *
 * In the relaxed network a variable keeps its old value beside each new one, so whatever has held
 * still holds. A landmark is a set of flips of which even a relaxed path needs one. Disjoint
 * landmarks need a flip each. A flip is known here by the literal that it makes true.
 */
#ifndef REACH_LANDMARKS_H
#define REACH_LANDMARKS_H

#include "reach/problem.h"

/* In place of a number of flips. */
#define AB_NO_PATH UINT32_MAX

struct ab_landmarks {
    ab_literal *of; /* for each literal: a flip that names its landmark, or AB_FALSE */
    uint32_t count; /* AB_NO_PATH if not even a relaxed path exists */
};

struct ab_relaxation {
    const struct ab_reach_problem *problem;
    size_t literal_count;
    uint32_t *first_reader, *readers; /* of each gate; a variable's gate reads its rule */
    ab_literal *needs;                /* of each flip: the value of its rule; AB_FALSE if barred */

    /* The literals that can hold, as they are found. The first `true_count` hold already. */
    ab_literal *found;
    uint32_t *places; /* of each literal in that list, from 1; or 0 */
    uint32_t found_count, true_count, followed;

    /* The flips that can happen, likewise. */
    ab_literal *flips;
    uint32_t flip_count, enabled_count;

    /* The goal's zone: the literals from which it follows without a new landmark. */
    bool *in_zone;
    ab_literal *stack, *cut;
    uint32_t depth, cut_count;

    uint64_t steps; /* the work so far */
};

/* Close it even after a failure. */
ab_status ab_relaxation_open(ab_context *ctx, const struct ab_reach_problem *problem,
                             struct ab_relaxation *r);
void ab_relaxation_close(struct ab_relaxation *r);

/* Finds what holds, and which flips are enabled: in a state, or somewhere in a subspace. */
void ab_relaxation_set_state(struct ab_relaxation *r, const uint64_t *state);
void ab_relaxation_set_subspace(struct ab_relaxation *r, const char *pattern);

static inline bool
ab_relaxation_holds(const struct ab_relaxation *r, ab_literal literal)
{
    return r->places[literal] != 0 && r->places[literal] <= r->true_count;
}

/* Adds to landmarks of that state or subspace, which may be none, until no more are found. */
ab_status ab_landmarks_extend(ab_context *ctx, struct ab_relaxation *r,
                              struct ab_landmarks *landmarks);

/* Copies the landmarks that remain after a flip. */
void ab_landmarks_inherit(const struct ab_relaxation *r, const struct ab_landmarks *from,
                          ab_literal flip, struct ab_landmarks *to);

/* Where there is no relaxed path: narrows a pattern to the values that the variables can take. */
void ab_relaxation_narrow(const struct ab_relaxation *r, char *pattern);

#endif
