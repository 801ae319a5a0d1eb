/* Putting diagrams in place of a diagram's vars. */
#ifndef SYNCHRONOUS_COMPOSE_H
#define SYNCHRONOUS_COMPOSE_H

#include "symbolic/dd.h"

/* Start from {0}. Used again, it costs only as much as the diagram's own nodes. */
struct ab_composer {
    struct ab_composed *nodes; /* for each of the diagrams */
    ab_set *stack;
    size_t capacity, stack_capacity;
    uint64_t stamp;
};

/* Vars 2p and 2p + 1 both become `replacements[p]`. */
ab_set ab_compose(struct ab_composer *c, struct ab_dd *dd, ab_set set, const ab_set *replacements);

void ab_composer_clear(struct ab_composer *c);

#endif
