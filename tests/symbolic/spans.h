/* The trap spaces of a small network, by brute force. */
#ifndef TESTS_SYMBOLIC_SPANS_H
#define TESTS_SYMBOLIC_SPANS_H

#include "support/naive.h"

enum {
    MOST_VARIABLES = 8,
    MOST_SUBSPACES = 6561
};

/* The variables that are 0 in some state of a subspace, and those that are 1 in some. */
struct span {
    unsigned off, on;
};

static inline bool
holds(struct span outer, struct span inner)
{
    return (inner.off & ~outer.off) == 0 && (inner.on & ~outer.on) == 0;
}

static inline struct span
span_of_state(const struct naive_model *model, unsigned state)
{
    return (struct span){~state & (model->states - 1), state};
}

struct span span_of(const char *pattern);

/* Fills `all` with those inside `whole`, whose constants are held. Returns how many. */
size_t list_trap_spaces(const struct naive_model *model, struct span whole, struct span *all);

/* Whether trap space i of such a list is minimal, maximal, or a fixed point. */
bool is_of_kind(const struct span *all, size_t count, size_t i, struct span whole,
                ab_trap_kind kind);

#endif
