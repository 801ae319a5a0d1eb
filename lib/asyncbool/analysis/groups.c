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

/* `key` is room for a pattern. */
static ab_status
find_group_of(ab_context *ctx, const struct ab_request *request, const char *pattern, char *key,
              uint32_t *group)
{
    const char *grouping = request->grouping;
    size_t count = request->network->variable_count;

    for (size_t v = 0; v < count; v++) {
        char symbol = pattern[v];
        key[v] = (char)(grouping[v] == '-' ? '-' : symbol);
    }
    return ab_group_find(ctx, request, key, group);
}

/* Leaves each group's known probability in its `value`, and its hits in its `upper`. */
static ab_status
sum_rows(ab_context *ctx, const struct ab_request *request, const double *hits, char *key)
{
    struct ab_findings *result = request->findings;

    base_stage(ctx, "grouping attractors", result->listed_count);
    for (size_t i = 0; i < result->listed_count; i++) {
        uint32_t group;
        BASE_TRY(find_group_of(ctx, request, result->listed[i].pattern, key, &group));
        if (hits == NULL || isnan(hits[i]))
            result->groups[group].probability.value += result->listed[i].probability.value;
        else
            result->groups[group].probability.upper += hits[i];
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

static struct ab_estimate
estimate_group(const struct ab_findings *result, struct ab_evidence evidence)
{
    struct ab_estimate estimate =
        (double)result->listed_count == result->figures[AB_FIGURE_ATTRACTORS]
            ? ab_estimate_from(evidence)
            : ab_estimate_found_share(evidence.hits, evidence.open, evidence.trials);

    estimate.value = BASE_MIN(estimate.value, 1);
    estimate.upper = BASE_MIN(estimate.upper, 1);
    return ab_estimate_ranked(estimate, evidence, result->figures[AB_FIGURE_ERROR_BOUND]);
}

ab_status
ab_group_rows(ab_context *ctx, const struct ab_request *request, const struct ab_row_hits *sample)
{
    struct ab_findings *result = request->findings;

    if (request->grouping == NULL)
        return AB_OK;
    char *key = BASE_NEW(ctx, char, request->network->variable_count);
    ab_status status = key != NULL
                           ? sum_rows(ctx, request, sample != NULL ? sample->hits : NULL, key)
                           : AB_ERR_NO_MEMORY;
    base_free(key);
    if (status != AB_OK)
        base_names_clear(&result->group_patterns);
    for (size_t g = 0; g < result->group_patterns.count; g++) {
        struct ab_estimate *sum = &result->groups[g].probability;
        if (sample == NULL) {
            *sum = ab_estimate_within(sum->value, result->figures[AB_FIGURE_ERROR_BOUND]);
            continue;
        }
        struct ab_evidence evidence = sample->others;
        evidence.known = sum->value;
        evidence.hits = sum->upper;
        *sum = estimate_group(result, evidence);
    }
    return status;
}

/* Sums of the rows' own bounds, since the sample is gone. */
static ab_status
bound_groups(ab_context *ctx, const struct ab_request *request, char *key)
{
    struct ab_findings *result = request->findings;

    for (size_t i = 0; i < result->listed_count; i++) {
        struct ab_estimate row = result->listed[i].probability;
        uint32_t group;
        BASE_TRY(find_group_of(ctx, request, result->listed[i].pattern, key, &group));
        struct ab_estimate *sum = &result->groups[group].probability;
        *sum =
            (struct ab_estimate){fmin(sum->value + row.value, 1), fmin(sum->lower + row.lower, 1),
                                 fmin(sum->upper + row.upper, 1)};
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

ab_status
ab_group_by_outputs(ab_context *ctx, struct ab_request *request)
{
    const struct ab_findings *result = request->findings;
    uint32_t count = request->network->variable_count;

    if (request->grouping != NULL || result->phenotype_count > 0 || result->listed_count < 2 ||
        (double)result->listed_count != result->figures[AB_FIGURE_ATTRACTORS] ||
        isnan(result->listed[0].probability.value))
        return AB_OK;
    char *key = BASE_NEW(ctx, char, count);
    ab_status status =
        key != NULL ? ab_network_outputs(ctx, request->network, (uint8_t *)key) : AB_ERR_NO_MEMORY;
    if (status == AB_OK && memchr(key, true, count) != NULL) {
        status = ab_grouping_choose(ctx, request);
        if (status == AB_OK)
            status = bound_groups(ctx, request, key);
    }
    base_free(key);
    return status;
}
