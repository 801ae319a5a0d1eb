/*
 * The sets of holds that may still be minimal interventions, one size after another.
 *
 * All that is known is kept as clauses: a set that has all of a clause's `required` holds is of no
 * use, unless it also has one of its `escapes`. An intervention is a clause without escapes.
 */
#ifndef CONTROL_CANDIDATES_H
#define CONTROL_CANDIDATES_H

#include "screen/targets.h"

/* Two sets of holds, in which a menu's hold h is bit h % 64 of word h / 64. */
struct ab_clause {
    uint64_t *required, *escapes;
};

static inline void
ab_holds_add(uint64_t *set, size_t hold)
{
    set[hold / 64] |= (uint64_t)1 << hold % 64;
}

struct ab_candidates {
    ab_context *ctx;
    const struct ab_menu *menu; /* the holds of a species must be adjacent */
    size_t words;
    unsigned most;
    uint64_t *clauses;
    size_t clause_count, clause_capacity;

    unsigned size;
    uint32_t *holds; /* the present candidate */
    bool may_grow;   /* once the size is done: whether larger candidates may remain */

    struct ab_candidate_node *path; /* a node for each smaller part of the candidate */
    unsigned depth;
    uint64_t work; /* since the last poll */
};

/* For sizes up to `most`. Close it even after a failure. */
ab_status ab_candidates_open(ab_context *ctx, const struct ab_menu *menu, unsigned most,
                             struct ab_candidates *c);
void ab_candidates_close(struct ab_candidates *c);

/* Begins on a size from 1 on. Every smaller intervention must have its clause by now. */
ab_status ab_candidates_begin(struct ab_candidates *c, unsigned size);

/* Moves to another set of that size which no clause rules out. None comes twice. */
ab_status ab_candidates_next(struct ab_candidates *c, bool *found);

/* Gives an empty clause to fill. It counts only once it is kept, and until then nothing else may.
 */
ab_status ab_candidates_draft(struct ab_candidates *c, struct ab_clause *clause);
void ab_candidates_keep(struct ab_candidates *c);

#endif
