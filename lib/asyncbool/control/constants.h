/*
 * The gates that keep one value throughout an attractor, given some holds and assumptions.
 *
 * A variable that is not held is constant there exactly if its rule is, so values pass through the
 * rules both ways. A conflict proves that no attractor fits the assumptions.
 */
#ifndef CONTROL_CONSTANTS_H
#define CONTROL_CONSTANTS_H

#include "control/cone.h"

/* Why a gate has its value. */
struct ab_cause {
    uint32_t gates[2]; /* whose values it follows from, or 0 */
    ab_literal escape; /* the value at which a hold would undo this step, or AB_FALSE */
    bool probed;       /* instead, ab_constants_probe() ruled out the other value */
};

/* Where a search has taken the first of two ways. */
struct ab_branch_point {
    uint32_t count, position; /* of the trail, and of the gate in it that needed a reason */
    ab_literal other;         /* what to assume next, or AB_FALSE */
};

struct ab_constants {
    const struct ab_control_cone *cone;
    uint32_t *holds; /* for each variable's gate: 1 more than its hold, or 0 */
    bool *known;     /* for each literal: whether it is always true */
    struct ab_cause *causes;
    ab_literal *trail; /* the known literals, in their order */
    uint32_t count, propagated;
    uint32_t given_count; /* those before this need no reason: holds, and the order of levels */

    bool probing, failed;
    struct ab_cause conflict; /* of the opposite value, for the next */
    uint32_t conflict_gate;

    int64_t steps_left; /* searches give up once these are spent */
    struct ab_branch_point *branches;
    uint32_t *open;
    bool *is_open;
};

/* Close it even after a failure. */
ab_status ab_constants_open(ab_context *ctx, const struct ab_control_cone *cone,
                            struct ab_constants *c);
void ab_constants_close(struct ab_constants *c);

static inline bool
ab_is_constant(const struct ab_constants *c, ab_literal literal)
{
    return c->known[literal] || c->known[ab_not(literal)];
}

/* Starts again, with what these holds force on every attractor. */
void ab_constants_hold(struct ab_constants *c, const uint32_t *holds, unsigned count);

/* Adds a literal and all that follows. False after a conflict, until it is undone. */
bool ab_constants_assume(struct ab_constants *c, ab_literal literal);

/*
 * The same for a variable's value in one state of the attractor. While it waits, others can flip to
 * the values of their rules. If that leads to a conflict, no state of the attractor has the value.
 */
bool ab_constants_probe(struct ab_constants *c, ab_literal literal);

/* Adds what probes show. False after a conflict. */
bool ab_constants_probe_all(struct ab_constants *c);

/* Goes back to an earlier `count`. */
void ab_constants_undo(struct ab_constants *c, uint32_t count);

/*
 * Assumes values until they make a trap space in which the literal always holds. If a short search
 * finds none, nothing changes.
 *
 * `state` is NULL, or says of each literal whether it is true in a state that must lie inside.
 */
bool ab_constants_sustain(struct ab_constants *c, ab_literal literal, const bool *state);

/*
 * Puts in `open` the gates that are not constant and still bear on a literal, or on a constant that
 * lacks its reason; the nearest first. Returns how many.
 */
uint32_t ab_constants_list_open(struct ab_constants *c, ab_literal literal);

#endif
