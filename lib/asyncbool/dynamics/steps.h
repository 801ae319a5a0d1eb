/* Some steps of either chain, on one block. */
#ifndef DYNAMICS_STEPS_H
#define DYNAMICS_STEPS_H

#include "dynamics/places.h"

/* Start from {subchain, direction}. It keeps what it builds, for further values. */
struct ab_stepper {
    const struct ab_subchain *subchain;
    enum ab_direction direction;
    struct ab_product *product;
    double *series;
};

/* Forward, moves probabilities on. Backward, replaces each value by the mean after the steps. */
ab_status ab_take_steps(ab_context *ctx, struct ab_stepper *stepper, uint64_t steps,
                        double *values);
void ab_stepper_clear(struct ab_stepper *stepper);

/* Bounds their relative error, and fails if that is past AB_TOLERANCE. */
ab_status ab_steps_bound(ab_context *ctx, const ab_chain *chain, uint64_t steps, double *bound);

/*
 * The component chain is triangular, so a component's values at many steps follow at once from
 * those of its neighbours. They make a vector, its series, and an edge costs a few instructions.
 */
enum {
    AB_SERIES = 32
};

/* Takes at most AB_SERIES steps. `series` has room for that many values of each place. */
typedef ab_status ab_series_fn(ab_context *ctx, const struct ab_stepper *stepper, unsigned steps,
                               double *values);
BASE_SIMD_DECLARE(ab_series_fn, ab_step_series);

#endif
