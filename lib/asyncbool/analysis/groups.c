/* Probabilities summed over the attractors that agree on some variables. */
#include "analysis/analysis.h"
#include "base/memory.h"

#include <string.h>

ab_status
ab_grouping_choose(ab_context *ctx, struct ab_request *request)
{
    const ab_network *network = request->network;
    uint32_t count = network->variable_count;

    BASE_TRY(ab_request_begin_grouping(ctx, request));
    char *grouping = request->grouping;
    BASE_TRY(ab_network_outputs(ctx, network, (uint8_t *)grouping));
    bool any = memchr(grouping, true, count) != NULL;
    for (uint32_t v = 0; v < count; v++)
        grouping[v] = (any ? grouping[v] : ab_network_can_change(network, v)) ? '*' : '-';
    return AB_OK;
}

ab_status
ab_grouping_read(const struct ab_request *request, struct ab_circuit *circuit,
                 ab_literal **variables, uint32_t *count)
{
    *count = 0;
    *variables = BASE_NEW(circuit->ctx, ab_literal, request->network->variable_count);
    if (*variables == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < request->network->variable_count; v++)
        if (request->grouping[v] != '-')
            (*variables)[(*count)++] = ab_read_variable(circuit, v);
    return circuit->status;
}

ab_status
ab_group_find(ab_context *ctx, const struct ab_request *request, const char *pattern,
              uint32_t *group)
{
    struct ab_findings *result = request->findings;
    size_t count = result->group_patterns.count;

    BASE_TRY(BASE_RESERVE(ctx, result->groups, result->group_capacity, count + 1));
    BASE_TRY(base_names_add(ctx, &result->group_patterns, pattern, request->network->variable_count,
                            group));
    if (*group == count)
        result->groups[count] = (struct ab_listed){.pattern = result->group_patterns.names[count]};
    return AB_OK;
}

ab_status
ab_group_rows(ab_context *ctx, const struct ab_request *request, const double *hits)
{
    struct ab_findings *result = request->findings;
    size_t n = request->network->variable_count;

    if (request->grouping == NULL)
        return AB_OK;
    char *key = BASE_NEW(ctx, char, n);
    ab_status status = key != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    base_stage(ctx, "grouping attractors", result->listed_count);
    for (size_t i = 0; i < result->listed_count && status == AB_OK; i++) {
        for (size_t v = 0; v < n; v++)
            key[v] = (char)(request->grouping[v] == '-' ? '-' : result->listed[i].pattern[v]);
        uint32_t group;
        status = ab_group_find(ctx, request, key, &group);
        if (status != AB_OK)
            break;
        result->groups[group].probability.value +=
            hits != NULL ? hits[i] : result->listed[i].probability.value;
        status = base_poll_loop(ctx, i);
    }
    base_free(key);
    if (status != AB_OK)
        base_names_clear(&result->group_patterns);

    const double *figures = result->figures;
    for (size_t g = 0; g < result->group_patterns.count; g++) {
        struct ab_estimate *sum = &result->groups[g].probability;
        double open = figures[AB_FIGURE_UNFINISHED], size = figures[AB_FIGURE_TRAJECTORIES];
        double met = sum->value, error = figures[AB_FIGURE_ERROR_BOUND];
        if (hits == NULL) {
            *sum = ab_estimate_within(sum->value, error);
            continue;
        }
        *sum = (double)result->listed_count == figures[AB_FIGURE_ATTRACTORS]
                   ? ab_estimate_share(met, open, size)
                   : ab_estimate_found_share(met, open, size);
        *sum = ab_estimate_ranked(*sum, ab_top_lower_bound(met, size, 1), error);
    }
    return status;
}
