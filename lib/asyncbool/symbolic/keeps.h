/*
 * A variable's keep at a value is the condition under which it stays at that value. A trap space is
 * a set of values that implies the keep of each. Only the diagrams of single rules are ever built.
 */
#ifndef SYMBOLIC_KEEPS_H
#define SYMBOLIC_KEEPS_H

#include "symbolic/encoding.h"

/* What a variable is in a subspace, if neither 0 nor 1. */
enum {
    AB_VALUE_FREE = 2,
    AB_VALUE_OPEN /* not yet known */
};

/*
 * The keeps of the variable at a position. With AB_NO_VERTEX there, it is a requirement: the trap
 * space must imply `at[1]`, and `at[0]` is its negation.
 */
struct ab_keep {
    uint32_t position;
    ab_set at[2];
};

static inline struct ab_keep
ab_requirement(ab_set condition)
{
    return (struct ab_keep){AB_NO_VERTEX, {ab_dd_not(condition), condition}};
}

/* Whether exactly one of the two holds in each state, as where a rule does not read itself. */
static inline bool
ab_keep_is_plain(const struct ab_keep *keep)
{
    return keep->at[0] == ab_dd_not(keep->at[1]);
}

/* A variable that a diagram reads. */
struct ab_reading {
    uint32_t position : 28;
    uint32_t influence : 2; /* as from ab_dd_influence() */
    uint32_t implied : 2;   /* the value that it has throughout the set, or AB_VALUE_FREE */
};

/* By ascending position. It lasts until the next one is asked for. */
struct ab_support {
    const struct ab_reading *first, *end;
};

struct ab_set_note {
    uint32_t first_reading, reading_count; /* none until its support is asked for */
    uint32_t stamp, image;                 /* what the traversal with that stamp made of it */
};

/* No diagram is collected once it is open. Every failure is recorded in `dd`. */
struct ab_keeps {
    struct ab_dd dd;
    uint32_t position_count;
    struct ab_keep *all; /* for each position, and then the requirements */
    uint32_t count;
    uint8_t *values; /* for each position */

    struct ab_set_note *notes; /* for each set */
    size_t note_capacity;
    uint32_t stamp;
    struct ab_reading *readings;
    size_t reading_count, reading_capacity;
    struct ab_var_summary *summaries; /* for each position */
    ab_set *stack;
};

/*
 * Fills keeps that have only their `dd`. A start, which may be NULL, requires its values of the
 * inputs. The thresholds of a multi-level variable keep each other in order, so that each trap
 * space gives it a range of levels.
 */
ab_status ab_keeps_make(struct ab_keeps *keeps, const ab_network *network, const ab_start *start,
                        const struct ab_encoding *encoding);

/* Frees all but `dd`. */
void ab_keeps_clear(struct ab_keeps *keeps);

/* Records a status, unless there is a failure already. False after any. */
static inline bool
ab_keeps_check(struct ab_keeps *keeps, ab_status status)
{
    if (status != AB_OK && ab_dd_ok(&keeps->dd))
        keeps->dd.status = status;
    return ab_dd_ok(&keeps->dd);
}

/* Counts work that is not on diagrams towards their budget. False after a failure. */
static inline bool
ab_keeps_spend(struct ab_keeps *keeps, uint64_t steps)
{
    keeps->dd.steps += steps;
    return keeps->dd.steps < keeps->dd.poll_at ? ab_dd_ok(&keeps->dd) : ab_dd_poll(&keeps->dd);
}

/* Takes a new stamp, and makes room for a note on every set so far. */
bool ab_keeps_begin_traversal(struct ab_keeps *keeps);

/* The ab_dd_influence() of the var on top of a node with these children. */
unsigned ab_keeps_top_influence(struct ab_keeps *keeps, ab_set low, ab_set high);

struct ab_support ab_keeps_find_support(struct ab_keeps *keeps, ab_set set);

static inline struct ab_support
ab_keeps_support(struct ab_keeps *keeps, ab_set set)
{
    if (set >= keeps->note_capacity || keeps->notes[set].reading_count == 0)
        return ab_keeps_find_support(keeps, set);
    const struct ab_reading *first = keeps->readings + keeps->notes[set].first_reading;
    return (struct ab_support){first, first + keeps->notes[set].reading_count};
}

/* 0 or 1 if a set has that value wherever the `values` 0 and 1 hold, and else AB_VALUE_FREE. */
unsigned ab_keeps_evaluate(struct ab_keeps *keeps, ab_set set);

/* Puts in the `values` that are known. The result holds for both values of a free variable. */
ab_set ab_keeps_restrict(struct ab_keeps *keeps, ab_set set);
void ab_keeps_restrict_both(struct ab_keeps *keeps, struct ab_keep *keep);

#endif
