/* Turning a counter-example into a clause, from only those values that it depends on. */
#ifndef CONTROL_EXPLAIN_H
#define CONTROL_EXPLAIN_H

#include "control/constants.h"

struct ab_explainer {
    struct ab_constants *constants;
    struct ab_clause clause; /* to fill */
    bool *marks;             /* for each gate */
    uint32_t *marked, marked_count;
    bool *needed; /* for each variable's gate: whether the clause relies on its present value */
};

/* Close it even after a failure. */
ab_status ab_explainer_open(ab_context *ctx, struct ab_constants *constants,
                            struct ab_explainer *e);
void ab_explainer_close(struct ab_explainer *e);

void ab_explainer_begin(struct ab_explainer *e, struct ab_clause clause);

/* The constants make a trap space, in which a literal holds. */
void ab_explain_trap(struct ab_explainer *e, ab_literal literal);

/*
 * The constants are in conflict. Those before `trap_count` must make a trap space, or be the given
 * ones. It undoes the others.
 */
void ab_explain_conflict(struct ab_explainer *e, uint32_t trap_count);

/* A literal has its value in a state, which says of each literal whether it is true. */
void ab_explain_value(struct ab_explainer *e, const bool *state, ab_literal literal);

/* For a counter-example of which nothing is known: all that the holds leave free may matter. */
void ab_explain_by_upstream(struct ab_explainer *e);

#endif
