/* States as people type them, and the synchronous successor of one. */
#include "base/memory.h"
#include "network/settings.h"
#include "operational/region.h"
#include "subspace/subspace.h"

#include <math.h>
#include <string.h>

static ab_status
read_states(ab_context *ctx, const ab_network *network, const char *text, char *pattern)
{
    double *values;

    if (ab_is_pattern_text(text))
        return ab_pattern_parse(ctx, network, text, pattern);
    BASE_TRY(ab_settings_parse(ctx, network, text, false, &values));
    for (uint32_t v = 0; v < network->variable_count; v++)
        pattern[v] = (char)(isnan(values[v]) ? '*' : values[v] != 0 ? '1' : '0');
    base_free(values);
    return AB_OK;
}

static ab_status
apply_fixes(ab_context *ctx, const ab_network *network, const char *text, char *pattern)
{
    for (uint32_t v = 0; v < network->variable_count; v++) {
        int fixed = ab_held_value(&network->variables[v]);
        if (fixed >= 0 && pattern[v] == '1' - fixed)
            return base_fail(ctx, AB_ERR_ARGUMENT,
                             "no state fits '%.200s', because %s is fixed at %d", text,
                             network->names.names[v], fixed);
        if (fixed >= 0)
            pattern[v] = (char)('0' + fixed);
    }
    return AB_OK;
}

ab_status
ab_states_parse(ab_context *ctx, const ab_network *network, const char *text, char **out)
{
    char *pattern = BASE_NEW(ctx, char, network->variable_count + 1);
    ab_status status =
        pattern != NULL ? read_states(ctx, network, text, pattern) : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = apply_fixes(ctx, network, text, pattern);
    *out = status == AB_OK ? pattern : NULL;
    if (status != AB_OK)
        base_free(pattern);
    return status;
}

static ab_status
step_all(ab_context *ctx, const ab_network *network, const char *state, char *successor)
{
    const char *open = strchr(state, '*');
    if (open != NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "a state needs a value for %s too",
                         ab_network_species_name(network, (size_t)(open - state)));
    memcpy(successor, state, (size_t)network->variable_count + 1);
    return ab_subspace_apply_rules(ctx, network, successor);
}

ab_status
ab_synchronous_successor(ab_context *ctx, const ab_network *network, const char *state,
                         char *successor)
{
    char *pattern;
    ab_network view;

    BASE_REQUIRE(ctx, network != NULL && state != NULL && successor != NULL);
    BASE_TRY(ab_states_parse(ctx, network, state, &pattern));
    ab_status status = step_all(ctx, ab_network_as_given(network, &view), pattern, successor);
    base_free(pattern);
    return status;
}
