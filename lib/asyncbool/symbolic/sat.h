/*
 * A small satisfiability solver with clause learning. Every decision gives a variable the same
 * value, so no other model gives that value to more of the variables that it may decide.
 *
 * A literal is twice its variable, plus 1 if it is negated. Failure is sticky: check `status`.
 */
#ifndef SYMBOLIC_SAT_H
#define SYMBOLIC_SAT_H

#include "base/context.h"

enum ab_sat_outcome {
    AB_SAT_UNFINISHED,
    AB_SAT_MODEL,
    AB_SAT_NO_MODEL
};

/* Start from {.ctx = ctx}. One solver serves many formulas, so that small ones allocate nothing. */
struct ab_sat {
    ab_context *ctx;
    ab_status status;
    uint64_t steps; /* the clauses visited so far */

    uint32_t variable_count, decided_count, capacity;
    bool preferred, refuted;
    struct ab_sat_variable *variables;
    int8_t *truth;     /* for each literal: 1, -1, or 0 if it has no value */
    uint32_t *watches; /* for each literal: the first clause that watches it, or 0 */
    uint32_t *words;   /* the clauses */
    size_t word_count, word_capacity;

    uint32_t *trail, trail_count, propagated, level;
    uint32_t *learnt, *involved; /* of one conflict: its clause, and the variables that led to it */

    /* The queue of decisions: its front, and a variable before which all have values. */
    uint32_t front, next_decision;
    uint64_t clock, conflicts, restart_at, restarts, forget_at, forgettings;
};

/* Begins a formula. Only the first `decided_count` variables are decided, the last of them first.
 */
void ab_sat_reset(struct ab_sat *sat, uint32_t variable_count, uint32_t decided_count,
                  bool preferred);
void ab_sat_clear(struct ab_sat *sat);

/* Before solving: adds a clause, in which no variable repeats. */
void ab_sat_add(struct ab_sat *sat, const uint32_t *literals, uint32_t count);

/* Works for about so many steps. In a model, a variable that is never decided may lack a value. */
enum ab_sat_outcome ab_sat_solve(struct ab_sat *sat, uint64_t steps);

/* After a model: adds a clause that is false in it. The literals are reordered. */
void ab_sat_exclude(struct ab_sat *sat, uint32_t *literals, uint32_t count);

/* Takes back all decisions. A clause may then be added again, if none of its literals has a value.
 */
void ab_sat_rewind(struct ab_sat *sat);

static inline bool
ab_sat_holds(const struct ab_sat *sat, uint32_t literal)
{
    return sat->truth[literal] > 0;
}

#endif
