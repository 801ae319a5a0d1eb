/* Fixing variables. */
#include "base/memory.h"
#include "network/changes.h"

#include <string.h>

static ab_status
fix_variables(ab_context *ctx, const ab_network *network, const char *pattern, ab_network *fixed)
{
    for (uint32_t v = 0; pattern != NULL && v < network->variable_count; v++) {
        struct ab_variable *variable = &fixed->variables[v];
        int value = pattern[v] == '1';

        if (variable->threshold > 1 && (pattern[v] == '*') != (pattern[v - 1] == '*'))
            return base_fail(ctx, AB_ERR_ARGUMENT, "fix %s at one level, such as %s=%u",
                             ab_network_species_name(network, v),
                             ab_network_species_name(network, v), variable->threshold - 1);
        if (pattern[v] == '*')
            continue;
        if (variable->fixed >= 0 && variable->fixed != value)
            return base_fail(ctx, AB_ERR_ARGUMENT, "%s is already fixed at another value",
                             ab_network_species_name(network, v));
        variable->fixed = value;
        variable->rule = variable->target = value ? AB_TRUE : AB_FALSE;
    }
    BASE_TRY(ab_network_adopt_logic(ctx, fixed, &network->logic, NULL));
    return ab_network_order_flips(ctx, fixed);
}

ab_status
ab_network_fix_pattern(ab_context *ctx, const ab_network *network, const char *pattern,
                       ab_network **out)
{
    ab_network view;

    network = ab_network_as_given(network, &view);
    ab_network *fixed = base_copy(ctx, network, 1, sizeof *network);
    ab_status status = AB_ERR_NO_MEMORY;

    *out = NULL;
    if (fixed == NULL)
        return status;
    fixed->origin = base_retain(network->origin != NULL ? network->origin : network);
    fixed->logic = (struct ab_logic){0};
    fixed->variables =
        base_copy(ctx, network->variables, network->variable_count, sizeof *network->variables);
    fixed->rate_cases =
        base_copy(ctx, network->rate_cases, network->rate_case_count, sizeof *network->rate_cases);
    if (fixed->variables != NULL && fixed->rate_cases != NULL)
        status = fix_variables(ctx, network, pattern, fixed);
    if (status == AB_OK)
        *out = fixed;
    else
        ab_network_free(fixed);
    return status;
}

static ab_status
apply(ab_context *ctx, const ab_network *network, const struct ab_changes *changes, char *pattern,
      ab_network **out)
{
    ab_network *edited = NULL;
    bool edits = false;

    BASE_TRY(ab_changes_check(ctx, network, changes));
    memset(pattern, '*', network->variable_count);
    for (size_t i = 0; i < changes->count; i++) {
        const struct ab_change *change = &changes->items[i];
        const struct ab_species *species = &network->species[change->species];

        edits |= !ab_change_fixes(changes, change);
        for (uint32_t k = 0; k < species->max_level && ab_change_fixes(changes, change); k++)
            pattern[species->first + k] = k < change->levels.low ? '1' : '0';
    }
    if (edits)
        BASE_TRY(ab_network_edit(ctx, network, changes, &edited));
    ab_status status = ab_network_fix_pattern(ctx, edits ? edited : network, pattern, out);
    ab_network_free(edited);
    return status;
}

ab_status
ab_network_fix(ab_context *ctx, const ab_network *network, const char *assignments,
               ab_network **out)
{
    struct ab_changes changes = {0};

    BASE_ENTER(ctx, out, network != NULL && assignments != NULL);
    char *pattern = BASE_NEW(ctx, char, network->variable_count);
    ab_status status =
        pattern != NULL ? ab_changes_parse(ctx, network, assignments, &changes) : AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        status = apply(ctx, network, &changes, pattern, out);
    ab_changes_clear(&changes);
    base_free(pattern);
    return status;
}
