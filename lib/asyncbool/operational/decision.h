/* The inside of a decision. */
#ifndef OPERATIONAL_DECISION_H
#define OPERATIONAL_DECISION_H

#include <asyncbool/decision.h>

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

#endif
