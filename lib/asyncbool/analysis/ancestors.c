/* Phenotypes and groups need only the variables upstream of them. */
#include "analysis/reduced.h"
#include "base/memory.h"
#include "reduce/reduce.h"

#include <string.h>

static ab_status
keep_ancestors(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
               const ab_literal *literals, size_t count, ab_network **out)
{
    bool *upstream = BASE_NEW(ctx, bool, network->variable_count);

    if (upstream == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = ab_upstream_find(ctx, network, logic, literals, count, upstream);
    bool fewer = false;
    for (uint32_t v = 0; v < network->variable_count; v++)
        fewer |= !upstream[v] && network->variables[v].fixed < 0;
    if (status == AB_OK)
        status = fewer ? ab_reduce_to_upstream(ctx, network, upstream, out) : AB_ERR_TOO_LARGE;
    base_free(upstream);
    return status;
}

ab_status
ab_keep_ancestors(ab_context *ctx, const struct ab_request *request, ab_network **out)
{
    const struct ab_phenotypes *phenotypes = &request->phenotypes;

    return keep_ancestors(ctx, request->network, &phenotypes->circuit.logic, phenotypes->literals,
                          phenotypes->count, out);
}

static void
adopt(struct ab_findings *findings, const struct ab_findings *upstream)
{
    double *figures = findings->figures;

    memcpy(findings->phenotypes, upstream->phenotypes,
           findings->phenotype_count * sizeof *findings->phenotypes);
    figures[AB_FIGURE_ERROR_BOUND] =
        fmax(figures[AB_FIGURE_ERROR_BOUND], upstream->figures[AB_FIGURE_ERROR_BOUND]);
    if (findings->status == AB_OK)
        findings->status = upstream->status;
    if (findings->method != NULL && (upstream->exact || !findings->exact))
        return;
    findings->method = upstream->method;
    findings->exact = upstream->exact;
    figures[AB_FIGURE_TRAJECTORIES] = upstream->figures[AB_FIGURE_TRAJECTORIES];
    figures[AB_FIGURE_UNFINISHED] = upstream->figures[AB_FIGURE_UNFINISHED];
}

ab_status
ab_phenotypes_from_ancestors(ab_context *ctx, const struct ab_request *request, bool exact_only)
{
    ab_options options = request->options;
    struct ab_request upstream;
    ab_network *network;

    options.goal = AB_GOAL_PHENOTYPES;
    options.start = request->start;
    options.grouping = NULL;
    BASE_TRY(ab_keep_ancestors(ctx, request, &network));
    ab_status status = ab_request_open(ctx, network, &options, &upstream);
    upstream.exact_only = exact_only;
    upstream.leaf_cache = request->leaf_cache;
    if (status == AB_OK)
        status = ab_analyze_request(ctx, &upstream);
    if (status == AB_OK)
        adopt(request->findings, upstream.findings);
    ab_findings_free(upstream.findings);
    ab_request_close(ctx, &upstream);
    ab_network_free(network);
    return status;
}

static ab_status
keep_ancestors_of_groups(ab_context *ctx, const struct ab_request *request, ab_network **out)
{
    struct ab_circuit circuit;
    ab_literal *variables = NULL;
    uint32_t count;
    ab_status status = ab_circuit_init(ctx, &circuit, &request->network->logic);

    if (status == AB_OK)
        status = ab_grouping_read(request, &circuit, &variables, &count);
    if (status == AB_OK)
        status = keep_ancestors(ctx, request->network, &circuit.logic, variables, count, out);
    ab_circuit_clear(&circuit);
    base_free(variables);
    return status;
}

static void
swap_groups(struct ab_findings *a, struct ab_findings *b)
{
    struct ab_findings was = *a;

    a->group_patterns = b->group_patterns;
    a->groups = b->groups;
    a->group_capacity = b->group_capacity;
    b->group_patterns = was.group_patterns;
    b->groups = was.groups;
    b->group_capacity = was.group_capacity;
}

ab_status
ab_groups_from_ancestors(ab_context *ctx, const struct ab_request *request)
{
    ab_options options = request->options;
    struct ab_request upstream;
    ab_network *network;

    options.start = request->start;
    options.phenotype_count = 0;
    BASE_TRY(keep_ancestors_of_groups(ctx, request, &network));
    ab_status status = ab_request_open(ctx, network, &options, &upstream);
    if (status == AB_OK)
        status = ab_findings_begin(ctx, &upstream);
    if (status == AB_OK)
        status = ab_sum_groups_exactly(ctx, &upstream);
    if (status == AB_OK)
        swap_groups(request->findings, upstream.findings);
    ab_findings_free(upstream.findings);
    ab_request_close(ctx, &upstream);
    ab_network_free(network);
    return status;
}
