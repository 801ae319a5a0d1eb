/* An analysis, by the engine that the planner chooses. */
#include "analysis/analysis.h"

#include "base/memory.h"

ab_status
ab_findings_begin(ab_context *ctx, struct ab_request *request)
{
    size_t count = request->phenotypes.count;

    ab_findings_free(request->findings);
    struct ab_findings *result = request->findings = BASE_NEW(ctx, struct ab_findings, 1);
    if (result == NULL)
        return AB_ERR_NO_MEMORY;
    for (int figure = 0; figure < AB_FIGURE_COUNT; figure++)
        result->figures[figure] = NAN;
    result->phenotypes = BASE_NEW(ctx, struct ab_estimate, count);
    if (result->phenotypes == NULL)
        return AB_ERR_NO_MEMORY;
    while (result->phenotype_count < count)
        result->phenotypes[result->phenotype_count++] = (struct ab_estimate){NAN, NAN, NAN};
    return AB_OK;
}

static ab_status
from_graph(ab_context *ctx, struct ab_request *request, const ab_graph *graph, void *job)
{
    (void)job;
    BASE_TRY(ab_findings_begin(ctx, request));
    return ab_analyze_graph(ctx, request, graph);
}

static ab_status
by_sample(ab_context *ctx, struct ab_request *request, void *job)
{
    (void)job;
    BASE_TRY(ab_findings_begin(ctx, request));
    return ab_analyze_by_sample(ctx, request);
}

ab_status
ab_analyze_request(ab_context *ctx, struct ab_request *request)
{
    static const struct ab_solver solvers[] = {
        [AB_GOAL_PROBABILITIES] = {AB_NEED_ATTRACTORS, from_graph, by_sample, NULL},
        [AB_GOAL_COMPONENTS] = {AB_NEED_ALL, from_graph, NULL, AB_NEAREST_TO_GRAPH},
        [AB_GOAL_PHENOTYPES] = {AB_NEED_PHENOTYPES, from_graph, by_sample, NULL}};
    ab_status status = ab_plan_run(ctx, request, &solvers[request->options.goal], NULL);

    if (status == AB_ERR_TIME_LIMIT)
        base_set_error(ctx, "%s; allow more time, or fix some variables", ctx->error);
    return status;
}
