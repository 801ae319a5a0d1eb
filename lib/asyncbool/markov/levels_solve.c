/* One cycle through the levels: sweep, pass the residual down, take the correction up, sweep. */
#include "markov/levels.h"

static inline void
push_time(const struct ab_level *level, uint32_t state, double time)
{
    level->solution[state] += time;
    for (uint64_t at = level->first[state]; at < level->first[state + 1]; at++)
        level->right[level->targets[at]] += level->rates[at] * time;
}

ab_status
ab_level_push(ab_context *ctx, const struct ab_level *level, bool up)
{
    for (uint32_t i = 0; i < level->count; i++) {
        uint32_t state = up ? i : level->count - 1 - i;
        push_time(level, state, level->right[state] / level->outflow[state]);
        level->right[state] = 0;
        BASE_TRY(ab_poll_rows(ctx, i));
    }
    return AB_OK;
}

/* In differences, which keep their digits where the values are large and alike. */
static inline double
backward_residual(const struct ab_level *level, uint32_t state)
{
    double own = level->solution[state], sum = level->right[state] - level->exit_rate[state] * own;

    for (uint64_t at = level->first[state]; at < level->first[state + 1]; at++)
        sum += level->rates[at] * (level->solution[level->targets[at]] - own);
    return sum;
}

static ab_status
sweep(ab_context *ctx, const struct ab_level *level, bool forward, bool up)
{
    if (forward)
        return ab_level_push(ctx, level, up);
    for (uint32_t i = 0; i < level->count; i++) {
        uint32_t state = up ? i : level->count - 1 - i;
        level->solution[state] += backward_residual(level, state) / level->outflow[state];
        BASE_TRY(ab_poll_rows(ctx, i));
    }
    return AB_OK;
}

static ab_status
pass_down(ab_context *ctx, const struct ab_level *level, bool forward)
{
    BASE_TRY(ab_copy_rows(ctx, level->coarser->right, NULL, level->coarser->count));
    for (uint32_t state = 0; state < level->count; state++) {
        if (level->group[state] != AB_NO_GROUP)
            level->coarser->right[level->group[state]] +=
                forward ? level->right[state]
                        : level->share[state] * backward_residual(level, state);
        BASE_TRY(ab_poll_rows(ctx, state));
    }
    return AB_OK;
}

static ab_status
take_up(ab_context *ctx, const struct ab_level *level, bool forward)
{
    for (uint32_t state = 0; state < level->count; state++) {
        if (level->group[state] == AB_NO_GROUP)
            continue;
        double change = level->coarser->solution[level->group[state]];
        if (forward) {
            push_time(level, state, level->share[state] * change);
            level->right[state] -= level->outflow[state] * (level->share[state] * change);
        } else {
            level->solution[state] += change;
        }
        BASE_TRY(ab_poll_rows(ctx, state));
    }
    return AB_OK;
}

ab_status
ab_levels_solve(ab_context *ctx, const struct ab_level *finest, enum ab_direction direction)
{
    const struct ab_level *level = finest;
    bool forward = direction == AB_FORWARD;

    for (;; level = level->coarser) {
        BASE_TRY(ab_copy_rows(ctx, level->solution, NULL, level->count));
        BASE_TRY(sweep(ctx, level, forward, true));
        if (level->coarser == NULL)
            break;
        BASE_TRY(pass_down(ctx, level, forward));
    }
    while ((level = level->finer) != NULL) {
        BASE_TRY(take_up(ctx, level, forward));
        BASE_TRY(sweep(ctx, level, forward, false));
    }
    return AB_OK;
}
