/* The disjoint trap spaces that are still to be searched for attractors, as a stack. */
#ifndef SYMBOLIC_PENDING_H
#define SYMBOLIC_PENDING_H

#include "symbolic/schedule.h"

/* Start from zeros, a context, a network and a resolved start or NULL. */
struct ab_pending {
    ab_context *ctx;
    const ab_network *network;
    const ab_start *start;
    char *patterns; /* side by side; for base_free() */
    size_t width, count, capacity;
};

/* Begins with one trap space: `within` or, for NULL, all that the start's inputs allow. */
ab_status ab_pending_begin(struct ab_pending *p, const char *within);

static inline char *
ab_pending_top(const struct ab_pending *p)
{
    return p->patterns + (p->count - 1) * p->width;
}

/* Replaces the top trap space by its halves, the easier on top, if it has a free input. */
ab_status ab_pending_split(struct ab_pending *p);

/*
 * Replaces the top trap space by the enclosures of a variable's module, if it finds any that help.
 * It then flags in `deciding` the variables that tell them apart.
 */
ab_status ab_pending_narrow(struct ab_pending *p, uint32_t variable, struct ab_schedule *schedule,
                            bool *deciding, bool *narrowed);

#endif
