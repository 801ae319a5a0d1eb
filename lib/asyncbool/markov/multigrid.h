/*
 * A rough solver for a stiff component, by multilevel aggregation, to precondition the iteration.
 *
 * Fast flips can hold the process in a set of states for a million steps, which iteration would
 * have to take one by one. So states are grouped along their fastest edges, and the groups again,
 * until each such set is one state of some grid. A sweep there takes its whole stay at once.
 */
#ifndef MARKOV_MULTIGRID_H
#define MARKOV_MULTIGRID_H

#include "markov/component.h"

#define AB_NO_GROUP UINT32_MAX

/* A chain, as each state's edges out. The finest has the component's rows for states. */
struct ab_grid {
    uint32_t count;
    uint64_t *first;
    uint32_t *targets;
    double *rates;
    double *exit_rate, *outflow;

    struct ab_grid *finer, *coarser;
    uint32_t *group; /* a state of the coarser grid; AB_NO_GROUP for one that soon leaves */
    double *share;   /* of the time spent in its group */

    double *right, *solution;
};

/* Free the grids even if this fails. `settling` is the number of sweeps that find the shares. */
ab_status ab_multigrid_new(ab_context *ctx, const struct ab_component *component, unsigned settling,
                           struct ab_grid **finest);
void ab_multigrid_free(struct ab_grid *finest);

/* Sets the finest `solution` from its `right`, which it uses up. The map is linear. */
ab_status ab_multigrid_solve(ab_context *ctx, const struct ab_grid *finest,
                             enum ab_direction direction);

/* One Gauss-Seidel sweep forward, up or down the states, which leaves the residual in `right`. */
ab_status ab_grid_push(ab_context *ctx, const struct ab_grid *grid, bool up);

#endif
