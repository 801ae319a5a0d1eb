/* The attractors of a network whose variables are all updated at once. */
#ifndef SYNCHRONOUS_SEARCH_H
#define SYNCHRONOUS_SEARCH_H

#include "plan/options.h"
#include "synchronous/cycles.h"

struct ab_synchronous {
    struct ab_update whole, core;
    const struct ab_update *update; /* one of those, whose cycles these are */
    struct ab_cycles cycles;
    struct ab_list_size list_size;
    const char *method;
    bool has_fixed_points; /* all of them, though the search failed */
};

/*
 * With a resolved start, only the cycles that it reaches. After a failure, `cycles` has those found
 * so far, if there is an `update`. They are not yet finished. Clear it in any case.
 */
ab_status ab_synchronous_find(ab_context *ctx, const ab_network *network, const ab_options *options,
                              const ab_start *start, struct ab_synchronous *found);
void ab_synchronous_clear(struct ab_synchronous *found);

/*
 * Up to `most` of the finished cycles, as cycles of the whole network: the shorter first, each by
 * its least state, and then in the order of those.
 */
ab_status ab_synchronous_list(ab_context *ctx, const struct ab_synchronous *found, uint64_t most,
                              struct ab_cycles *list);

/* Writes a state of the whole update as a pattern, with its fixed variables. */
void ab_synchronous_write(const struct ab_update *whole, const uint64_t *state, char *pattern);

/* Counts the states that lead to a cycle of the whole update. AB_ERR_TOO_LARGE past the steps. */
ab_status ab_synchronous_basin(ab_context *ctx, const struct ab_update *whole,
                               const uint64_t *state, uint32_t length, double steps,
                               struct ab_number *count);

#endif
