/*
 * A proof, by decision diagrams, that every state of a trap space leads on to a violation. It keeps
 * as few of the trap space's values and of the flips as it can, since other holds may take those.
 */
#ifndef CONTROL_RECURRENCE_H
#define CONTROL_RECURRENCE_H

#include "control/explain.h"
#include "symbolic/encoding.h"

struct ab_recurrence {
    ab_context *ctx;
    const ab_network *network;
    struct ab_constants *constants; /* whose steps it spends */
    ab_status status;               /* of cancellation or the time limit */
    bool given_up;

    /* These are made when they are first needed. */
    struct ab_encoding encoding;
    struct ab_dd dd;
    uint32_t mark;
    uint32_t *gates;  /* for each position: its variable's, or 0 */
    ab_set *arrivals; /* for each variable's literal: the states that a flip to it leads to */
    ab_set violations, admissible;
    struct ab_dd_flip *flips;
    bool *in_use; /* for each premise */
    uint32_t *premises;
};

void ab_recurrence_clear(struct ab_recurrence *r);

/* The constants must make a trap space. If the proof succeeds, it is explained. */
bool ab_recurrence_prove(struct ab_recurrence *r, struct ab_explainer *e);

#endif
