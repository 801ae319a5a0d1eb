/* One cycle through the grids: sweep, pass the residual down, take the correction up, sweep. */
#include "markov/multigrid.h"

static inline void
push_time(const struct ab_grid *grid, uint32_t state, double time)
{
    grid->solution[state] += time;
    for (uint64_t at = grid->first[state]; at < grid->first[state + 1]; at++)
        grid->right[grid->targets[at]] += grid->rates[at] * time;
}

ab_status
ab_grid_push(ab_context *ctx, const struct ab_grid *grid, bool up)
{
    for (uint32_t i = 0; i < grid->count; i++) {
        uint32_t state = up ? i : grid->count - 1 - i;
        push_time(grid, state, grid->right[state] / grid->outflow[state]);
        grid->right[state] = 0;
        BASE_TRY(ab_poll_rows(ctx, i));
    }
    return AB_OK;
}

/* In differences, which keep their digits where the values are large and alike. */
static inline double
backward_residual(const struct ab_grid *grid, uint32_t state)
{
    double own = grid->solution[state], sum = grid->right[state] - grid->exit_rate[state] * own;

    for (uint64_t at = grid->first[state]; at < grid->first[state + 1]; at++)
        sum += grid->rates[at] * (grid->solution[grid->targets[at]] - own);
    return sum;
}

static ab_status
sweep(ab_context *ctx, const struct ab_grid *grid, bool forward, bool up)
{
    if (forward)
        return ab_grid_push(ctx, grid, up);
    for (uint32_t i = 0; i < grid->count; i++) {
        uint32_t state = up ? i : grid->count - 1 - i;
        grid->solution[state] += backward_residual(grid, state) / grid->outflow[state];
        BASE_TRY(ab_poll_rows(ctx, i));
    }
    return AB_OK;
}

static ab_status
pass_down(ab_context *ctx, const struct ab_grid *grid, bool forward)
{
    BASE_TRY(ab_copy_rows(ctx, grid->coarser->right, NULL, grid->coarser->count));
    for (uint32_t state = 0; state < grid->count; state++) {
        if (grid->group[state] != AB_NO_GROUP)
            grid->coarser->right[grid->group[state]] +=
                forward ? grid->right[state] : grid->share[state] * backward_residual(grid, state);
        BASE_TRY(ab_poll_rows(ctx, state));
    }
    return AB_OK;
}

static ab_status
take_up(ab_context *ctx, const struct ab_grid *grid, bool forward)
{
    for (uint32_t state = 0; state < grid->count; state++) {
        if (grid->group[state] == AB_NO_GROUP)
            continue;
        double change = grid->coarser->solution[grid->group[state]];
        if (forward) {
            push_time(grid, state, grid->share[state] * change);
            grid->right[state] -= grid->outflow[state] * (grid->share[state] * change);
        } else {
            grid->solution[state] += change;
        }
        BASE_TRY(ab_poll_rows(ctx, state));
    }
    return AB_OK;
}

ab_status
ab_multigrid_solve(ab_context *ctx, const struct ab_grid *finest, enum ab_direction direction)
{
    const struct ab_grid *grid = finest;
    bool forward = direction == AB_FORWARD;

    for (;; grid = grid->coarser) {
        BASE_TRY(ab_copy_rows(ctx, grid->solution, NULL, grid->count));
        BASE_TRY(sweep(ctx, grid, forward, true));
        if (grid->coarser == NULL)
            break;
        BASE_TRY(pass_down(ctx, grid, forward));
    }
    while ((grid = grid->finer) != NULL) {
        BASE_TRY(take_up(ctx, grid, forward));
        BASE_TRY(sweep(ctx, grid, forward, false));
    }
    return AB_OK;
}
