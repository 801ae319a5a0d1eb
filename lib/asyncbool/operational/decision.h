/* The inside of a decision. */
#ifndef OPERATIONAL_DECISION_H
#define OPERATIONAL_DECISION_H

#include <asyncbool/decision.h>
#include <asyncbool/start.h>

struct ab_decision_point {
    uint32_t component;
    ab_operational *operational;
};

struct ab_decision {
    ab_network *network;
    const char *method;
    char *patterns[2];
    uint32_t level;
    size_t count, listed, capacity;
    struct ab_decision_point *points;
};

/* For a network of any size. The start is resolved, or NULL; it leaves out other inputs' values. */
ab_status ab_decision_among_traps(ab_context *ctx, const ab_network *network, const ab_start *start,
                                  const char *const names[2], size_t limit, ab_decision **out);

#endif
