#include "subspace/subspace.h"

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
        for (size_t cell = 0; cell < (size_t)group->row_count * group->width; cell++) {
            char *value = &pattern[group->variables[cell % group->width]];
            bool agrees = cell < group->width || *value == group->rows[cell];
            *value = (char)(agrees ? group->rows[cell] : '*');
        }
    }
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
