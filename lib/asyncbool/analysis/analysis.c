/* An analysis, by the engine that the planner chooses. */
#include "analysis/analysis.h"

#include "analysis/reduced.h"
#include "base/memory.h"

#include <string.h>

#define TIME_ADVICE "; allow more time, or fix some variables"

/* Under a time limit that keeps results, the rest of the time is held back for the plan. */
#define REDUCTION_TIME_SHARE 0.5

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

static enum ab_need
need_of(const struct ab_request *request)
{
    if (request->one_of_many)
        return AB_NEED_ONE_OF_MANY;
    return request->options.goal == AB_GOAL_PHENOTYPES ? AB_NEED_PHENOTYPES : AB_NEED_ATTRACTORS;
}

/* A tolerance that is too fine for a sample can still be met by an exact answer. */
static ab_status
reduce_or_sample(ab_context *ctx, struct ab_request *request, struct ab_reduction_terms terms)
{
    struct ab_sample_terms sample;

    terms.exact_only |=
        ab_options_sample(ctx, &request->options, request->network, &sample) != AB_OK;
    ab_status status = ab_analyze_reduced(ctx, request, terms);
    if (status == AB_ERR_TOO_LARGE)
        BASE_TRY(ab_options_sample(ctx, &request->options, request->network, &sample));
    return status;
}

/* An attempt to improve a finished result may fail without harm. */
static ab_status
unless_in_vain(const struct ab_request *request, ab_status status)
{
    bool keeps = request->options.at_limit == AB_AT_LIMIT_KEEP;

    return ab_too_costly(status) || (keeps && status == AB_ERR_TIME_LIMIT) ? AB_OK : status;
}

static ab_status
without_graph(ab_context *ctx, struct ab_request *request, void *job)
{
    struct ab_reduction_terms terms = ab_plan_reduction_last(request, need_of(request));

    (void)job;
    BASE_TRY(ab_findings_begin(ctx, request));
    if (terms.states == 0)
        return ab_analyze_by_sample(ctx, request);
    BASE_TRY(reduce_or_sample(ctx, request, terms));
    if (request->findings->exact || request->findings->status == AB_ERR_TIME_LIMIT ||
        request->options.goal == AB_GOAL_PHENOTYPES)
        return AB_OK;
    /* The phenotypes and the groups may be exact even so. */
    if (request->phenotypes.count > 0)
        BASE_TRY(unless_in_vain(request, ab_phenotypes_from_ancestors(ctx, request, true)));
    if (request->options.grouping != NULL)
        BASE_TRY(unless_in_vain(request, ab_groups_from_ancestors(ctx, request)));
    return AB_OK;
}

/* What may be much cheaper than the plan. A failure that is too costly leaves it to the plan. */
static ab_status
try_reductions(ab_context *ctx, struct ab_request *request)
{
    struct ab_reduction_terms terms;

    BASE_TRY(ab_plan_reduction_first(ctx, request, need_of(request), &terms));
    if (terms.states == 0)
        return AB_ERR_TOO_LARGE;
    struct ab_trial trial = ab_trial_begin(ctx, &request->options, REDUCTION_TIME_SHARE);
    ab_status status = ab_findings_begin(ctx, request);
    if (status == AB_OK)
        status = ab_analyze_reduced(ctx, request, terms);
    return ab_trial_end(ctx, trial, status, NULL);
}

static ab_status
give_up(ab_context *ctx, struct ab_request *request, void *job)
{
    (void)ctx;
    (void)request;
    (void)job;
    return AB_ERR_TOO_LARGE;
}

static ab_status
analyze(ab_context *ctx, struct ab_request *request)
{
    static const struct ab_solver components = {AB_NEED_ALL, from_graph, NULL, AB_NEAREST_TO_GRAPH};
    static const struct ab_solver few_states = {AB_NEED_FEW_STATES, from_graph, give_up, NULL};
    struct ab_solver solver = {need_of(request), from_graph, without_graph, NULL};

    if (request->options.goal == AB_GOAL_COMPONENTS)
        return ab_plan_run(ctx, request, &components, NULL);
    if (ab_plan_keeps_ancestors(request)) {
        BASE_TRY(ab_findings_begin(ctx, request));
        ab_status status = ab_phenotypes_from_ancestors(ctx, request, request->exact_only);
        if (status != AB_ERR_TOO_LARGE)
            return status;
    }
    ab_status status = ab_plan_tries_few_states(request)
                           ? ab_plan_run(ctx, request, &few_states, NULL)
                           : AB_ERR_TOO_LARGE;
    if (ab_too_costly(status))
        status = try_reductions(ctx, request);
    return ab_too_costly(status) ? ab_plan_run(ctx, request, &solver, NULL) : status;
}

ab_status
ab_analyze_request(ab_context *ctx, struct ab_request *request)
{
    ab_status status = analyze(ctx, request);

    if (status == AB_ERR_TIME_LIMIT && strstr(ctx->error, TIME_ADVICE) == NULL)
        base_set_error(ctx, "%s" TIME_ADVICE, ctx->error);
    return status;
}

ab_status
ab_analysis_forecast(ab_context *ctx, struct ab_request *request, ab_engine *engine, bool *reduced)
{
    struct ab_reduction_terms terms;

    BASE_TRY(ab_plan_first_steps(ctx, request, &terms, engine));
    *reduced = false;
    if (terms.states > 0)
        BASE_TRY(ab_reduction_is_exact(ctx, request, terms, reduced));
    if (*reduced)
        *engine = AB_ENGINE_SAMPLING;
    return AB_OK;
}

ab_status
ab_default_engine(ab_context *ctx, const ab_network *network, ab_engine *engine)
{
    struct ab_request request;
    bool reduced;

    BASE_ENTER(ctx, engine, network != NULL);
    ab_status status = ab_request_open(ctx, network, NULL, &request);
    if (status == AB_OK)
        status = ab_analysis_forecast(ctx, &request, engine, &reduced);
    ab_request_close(ctx, &request);
    return status;
}
