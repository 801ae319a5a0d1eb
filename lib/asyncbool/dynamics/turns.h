/*
 * The turns of a cyclic attractor. One flip is the marker, and a turn lasts from each time that it
 * happens to the next. Flips are numbered as in sampling/walker.h.
 */
#ifndef DYNAMICS_TURNS_H
#define DYNAMICS_TURNS_H

#include "plan/request.h"
#include "sampling/walker.h"

/* A mean, and its 95% half-width. */
struct ab_mean {
    double value, error;
};

/* A flip within a turn. If it happens more than once there, its place is that of the first. */
struct ab_event {
    uint32_t flip;
    struct ab_mean share; /* of the turns that have it */
    struct ab_mean count, step, time;
    struct ab_mean in_order; /* the share of turns with both in which it follows the one before */
};

struct ab_turns {
    uint64_t count;
    bool cut_short; /* by the budget */
    struct ab_mean steps, time;
    size_t event_count;
    struct ab_event *events; /* those that happened, in their usual order; for base_free() */
};

/* The attractor has this pattern and this state. A marker of AB_NO_FLIP is chosen. */
ab_status ab_turns_sample(ab_context *ctx, const struct ab_request *request, const char *pattern,
                          const char *state, uint32_t marker, struct ab_turns *turns);

#endif
