/* Following single states to their cycles. */
#ifndef SYNCHRONOUS_ORBITS_H
#define SYNCHRONOUS_ORBITS_H

#include "network/state_set.h"
#include "synchronous/cycles.h"

struct ab_orbits {
    ab_context *ctx;
    const struct ab_update *update;
    struct ab_cycles *cycles;
    double first_weight;       /* of a new cycle */
    struct ab_state_set known; /* the states of those cycles, each with its cycle's number */
    uint64_t *state, *earlier;
    uint64_t work; /* in gates */

    /* About the last state that was followed. */
    uint32_t cycle;
    uint64_t distance;
};

/* Close them even after a failure. */
ab_status ab_orbits_open(ab_context *ctx, const struct ab_update *update, struct ab_cycles *cycles,
                         struct ab_orbits *orbits);
void ab_orbits_close(struct ab_orbits *orbits);

/* Adds the state's cycle if it is new. */
ab_status ab_orbits_follow(struct ab_orbits *orbits, const uint64_t *state);

#endif
