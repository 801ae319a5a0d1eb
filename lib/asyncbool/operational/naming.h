/*
 * Which attractor a pattern names: the one with that very pattern, or else the one that lies inside
 * it, or else, if the pattern is a state, the one that holds it. A tie is an error.
 */
#ifndef OPERATIONAL_NAMING_H
#define OPERATIONAL_NAMING_H

#include "base/context.h"

#include <asyncbool/attractors.h>

enum ab_fit {
    AB_FIT_NONE,
    AB_FIT_SOME_STATE,
    AB_FIT_ALL_STATES,
    AB_FIT_SAME_PATTERN
};

/* Start from {text, wanted}, and offer each attractor. */
struct ab_naming {
    const char *text;   /* as the user gave it */
    const char *wanted; /* its pattern */
    enum ab_fit best;
    size_t ties;
};

/* Whether an attractor may also be named by holding `wanted`. */
bool ab_naming_wants_state(const struct ab_naming *naming);

/* True if this attractor fits better than all before it. */
bool ab_naming_offer(struct ab_naming *naming, const char *pattern, bool holds_state);

/* Fails unless exactly one fits best. If several do, `state` is in one of them. */
ab_status ab_naming_check(ab_context *ctx, const struct ab_naming *naming, const char *state);

/* Searches for the attractors, and gives a cursor at the named one. Free it even after a failure.
 */
ab_status ab_find_named_attractor(ab_context *ctx, const ab_network *network, const char *which,
                                  ab_cursor **cursor);

#endif
