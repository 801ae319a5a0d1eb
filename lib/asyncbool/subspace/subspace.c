#include "subspace/subspace.h"

#include "base/memory.h"
#include "network/draw.h"

void
ab_subspace_whole(const ab_network *network, char *pattern)
{
    for (uint32_t v = 0; v < network->variable_count; v++)
        pattern[v] = "*01"[network->variables[v].fixed + 1];
}

void
ab_subspace_of_start(const ab_network *network, const ab_start *start, char *pattern)
{
    ab_subspace_whole(network, pattern);
    for (size_t g = 0; g < start->group_count; g++) {
        const struct ab_start_group *group = &start->groups[g];
        for (uint32_t column = 0; column < group->width; column++)
            pattern[group->variables[column]] = ab_group_column(group, column);
    }
}

/* One drawn state, with the variables freed that are drawn alone and take both values. */
ab_status
ab_subspace_within_start(ab_context *ctx, const ab_network *network, const ab_start *start,
                         char *pattern, bool *one_state)
{
    struct ab_start_states starts;

    BASE_TRY(ab_start_states_init(ctx, network, start, &starts));
    *one_state = starts.size <= 1;
    uint64_t *state = BASE_NEW(ctx, uint64_t, starts.state_words), random = 0;
    ab_status status = state != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        ab_start_states_draw(&starts, &random, state);
    for (uint32_t v = 0; v < network->variable_count && status == AB_OK; v++)
        pattern[v] = "01*"[ab_state_bit(starts.uniform, v) ? 2 : ab_state_bit(state, v)];
    for (size_t g = 0; g < start->group_count; g++) {
        const struct ab_start_group *group = &start->groups[g];
        if (group->width == 1 && group->row_count > 1 && ab_group_column(group, 0) == '*')
            pattern[group->variables[0]] = '*';
    }
    base_free(state);
    ab_start_states_clear(&starts);
    return status;
}

static ab_status
change_pattern(ab_context *ctx, const ab_network *network, char *pattern,
               ab_status (*change)(ab_context *, struct ab_ternary_logic *))
{
    struct ab_ternary_logic t;
    ab_status status = ab_ternary_open_rules(ctx, network, &t);
    if (status == AB_OK) {
        ab_ternary_read_pattern(&t, pattern);
        status = change(ctx, &t);
        ab_ternary_write_pattern(&t, pattern);
    }
    ab_ternary_close(&t);
    return status;
}

ab_status
ab_subspace_enclose(ab_context *ctx, const ab_network *network, char *pattern)
{
    return change_pattern(ctx, network, pattern, ab_ternary_enclose);
}

ab_status
ab_subspace_percolate(ab_context *ctx, const ab_network *network, char *pattern)
{
    return change_pattern(ctx, network, pattern, ab_ternary_percolate);
}

static ab_status
apply_rules(ab_context *ctx, struct ab_ternary_logic *t)
{
    (void)ctx;
    ab_ternary_evaluate(t);
    for (uint32_t v = 0; v < t->network->variable_count; v++)
        t->variables[v] = ab_ternary_value(t, t->network->variables[v].rule);
    return AB_OK;
}

ab_status
ab_subspace_apply_rules(ab_context *ctx, const ab_network *network, char *pattern)
{
    return change_pattern(ctx, network, pattern, apply_rules);
}

ab_status
ab_subspace_judge(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
                  ab_literal literal, const char *pattern, enum ab_verdict *verdict)
{
    struct ab_ternary_logic t;
    ab_status status = ab_ternary_open(ctx, network, logic, &literal, 1, &t);
    if (status == AB_OK) {
        ab_ternary_read_pattern(&t, pattern);
        ab_ternary_evaluate(&t);
        *verdict = ab_ternary_verdict(ab_ternary_value(&t, literal), 0);
    }
    ab_ternary_close(&t);
    return status;
}
