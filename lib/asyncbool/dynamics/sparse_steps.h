/* The distribution after some flips, from the states in play alone. It needs no graph. */
#ifndef DYNAMICS_SPARSE_STEPS_H
#define DYNAMICS_SPARSE_STEPS_H

#include "network/state_set.h"
#include "sampling/walker.h"

/* Start from {.states = {.words = ...}}. */
struct ab_weighted_states {
    struct ab_state_set states;
    double *weights;
    size_t capacity;
};

ab_status ab_weighted_states_add(ab_context *ctx, struct ab_weighted_states *set,
                                 const uint64_t *state, double weight);
void ab_weighted_states_clear(struct ab_weighted_states *set);

/*
 * Fills an empty set, and bounds its summed error. Fails with AB_ERR_TOO_LARGE once the states and
 * edges of all the steps pass `most`.
 */
ab_status ab_take_sparse_steps(ab_context *ctx, const struct ab_simulator *simulator,
                               const struct ab_start_states *start, uint64_t steps, double most,
                               struct ab_weighted_states *set, double *error_bound);

#endif
