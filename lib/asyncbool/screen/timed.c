#include "screen/timed.h"

#include "base/memory.h"
#include "dynamics/course.h"
#include "sampling/time_course.h"

#include <inttypes.h>

/* A tick of an exact course, in nanoseconds for each state. It costs no less than so many do. */
#define TICK_COST 2.0
#define FEW_STATES 64.0

struct moment {
    double time;
    double *values; /* as in a course: for each variable, and then for each phenotype */
};

static size_t
column_count(const struct ab_request *request)
{
    return request->network->variable_count + request->phenotypes.count;
}

static ab_status
follow_chain(ab_context *ctx, struct ab_request *request, const ab_chain *chain,
             const struct moment *moment)
{
    const ab_options *options = &request->options;
    double budget = AB_COST_OF_STATE * ab_plan_exact_states(options, AB_BUDGET_SAMPLE);
    struct ab_course_job job = {
        request->network, options->weights, request->start, request->phenotypes, &moment->time,
        /* A tolerance that is meant for samples must not blur the exact rows. */
        fmin(ab_course_tolerance(options->tolerance), ab_course_tolerance(0)),
        budget / TICK_COST / fmax(chain->dag->graph->node_count, FEW_STATES)};
    struct ab_course_values course = {
        .row_count = 1, .column_count = column_count(request), .values = moment->values};
    struct ab_findings *findings = request->findings;

    for (size_t i = 0; i < course.column_count; i++)
        course.values[i] = 0;
    ab_status status = ab_uniformise(ctx, chain, &job, &course);
    /* Rates too far apart to follow exactly are no harder to sample. */
    BASE_TRY(status == AB_ERR_NUMERIC && isfinite(budget) ? AB_ERR_TOO_LARGE : status);
    findings->exact = true;
    for (size_t i = 0; i < findings->phenotype_count; i++)
        findings->phenotypes[i] = ab_estimate_within(
            course.values[request->network->variable_count + i], course.error_bound);
    return AB_OK;
}

static ab_status
follow_graph(ab_context *ctx, struct ab_request *request, const ab_graph *graph, void *moment)
{
    ab_chain *chain;

    BASE_TRY(ab_chain_of_graph(ctx, graph, request->options.weights, &chain));
    ab_status status = follow_chain(ctx, request, chain, moment);
    ab_chain_free(chain);
    return status;
}

static ab_status
read_sample(ab_context *ctx, const struct ab_request *request, const double *shares, uint32_t size,
            double tolerance)
{
    struct ab_findings *findings = request->findings;
    double error = 0;

    findings->exact = false;
    findings->plan_given_up = true;
    findings->figures[AB_FIGURE_TRAJECTORIES] = size;
    findings->figures[AB_FIGURE_UNFINISHED] = 0;
    for (size_t i = 0; i < findings->phenotype_count; i++) {
        findings->phenotypes[i] = ab_estimate_share(round(shares[i] * size), 0, size);
        error = fmax(error, ab_estimate_error(findings->phenotypes[i]));
    }
    if (error <= tolerance)
        return AB_OK;
    findings->status = AB_ERR_TOO_LARGE;
    /* The first warning becomes the row's message. */
    ab_context_clear_warnings(ctx);
    return base_warn(
        ctx, "the trajectories are so long that only %" PRIu32 " were taken; raise the effort",
        size);
}

static ab_status
follow_sample(ab_context *ctx, struct ab_request *request, void *job)
{
    const struct moment *moment = job;
    struct ab_sampled_course course = {&moment->time, 1, AB_BUDGET_SAMPLE,
                                       .shares = moment->values};

    BASE_TRY(ab_sample_course(ctx, request, &course));
    return read_sample(ctx, request, moment->values + request->network->variable_count, course.size,
                       course.terms.tolerance);
}

ab_status
ab_analyze_at_time(ab_context *ctx, struct ab_request *request, double time)
{
    struct ab_solver solver = {request->plans_briefly ? AB_NEED_QUICK_CHAIN : AB_NEED_PHENOTYPES,
                               follow_graph, follow_sample, NULL};

    BASE_TRY(ab_findings_begin(ctx, request));
    struct moment moment = {time, BASE_NEW(ctx, double, column_count(request))};
    if (moment.values == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = ab_plan_run(ctx, request, &solver, &moment);
    base_free(moment.values);
    return status;
}
