/* Phenotypes need only the variables upstream of them. */
#include "analysis/reduced.h"
#include "base/memory.h"
#include "reduce/reduce.h"

#include <string.h>

ab_status
ab_keep_ancestors(ab_context *ctx, const struct ab_request *request, ab_network **out)
{
    const ab_network *network = request->network;
    const struct ab_phenotypes *phenotypes = &request->phenotypes;
    bool *upstream = BASE_NEW(ctx, bool, network->variable_count);

    if (upstream == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = ab_upstream_find(ctx, network, &phenotypes->circuit.logic,
                                        phenotypes->literals, phenotypes->count, upstream);
    bool fewer = false;
    for (uint32_t v = 0; v < network->variable_count; v++)
        fewer |= !upstream[v] && network->variables[v].fixed < 0;
    if (status == AB_OK)
        status = fewer ? ab_reduce_to_upstream(ctx, network, upstream, out) : AB_ERR_TOO_LARGE;
    base_free(upstream);
    return status;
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
