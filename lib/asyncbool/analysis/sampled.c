/* An analysis from the symbolic engine's attractors and a sample of trajectories. */
#include "analysis/sampled.h"

#include "analysis/sampled_steps.h"
#include "base/memory.h"

#include <float.h>

/* Among all the variables one is often slow, and those get only one pass of runs, with this effort.
 */
#define ALL_VARIABLES_EFFORT 2.0

/* The bytes of a listed attractor: this many, and two for each variable. */
#define ROW_BYTES 400.0
#define MOST_ROWS 0x1p30

enum {
    ALWAYS_LISTED = 1 << 17,
    BRIEFLY_LISTED = 1 << 12 /* where only phenotypes are wanted */
};

/* The search gets half of any time that is left, so that a sample can follow. */
static ab_status
find_attractors(ab_context *ctx, struct ab_sampled_analysis *s)
{
    const struct ab_request *request = s->request;
    double allowed = ab_budget_diagram_steps(AB_BUDGET_ATTRACTOR_SEARCH, s->terms.effort);
    struct ab_deadline outer =
        ab_deadline_share(ctx, request->options.at_limit == AB_AT_LIMIT_KEEP ? 0.5 : 1);

    if (s->search_limit > 0)
        allowed = BASE_MIN(allowed, s->search_limit / AB_COST_OF_DIAGRAM_STEP);
    double left = allowed;
    ab_status status = (s->phenotypes_only || s->exact_only ? ab_attractors_search
                                                            : ab_attractors_search_with_traps)(
        ctx, request->network, request->start, AB_AT_LIMIT_KEEP, &left, &s->attractors);
    s->cost += (allowed - left) * AB_COST_OF_DIAGRAM_STEP;
    if (status == AB_OK && s->exact_only)
        status = s->attractors->status;
    else if (status == AB_OK && s->attractors->status != AB_ERR_TOO_LARGE)
        status = ab_keep_at_limit(ctx, request, s->attractors->status);
    ab_deadline_restore(ctx, outer);
    BASE_TRY(status);

    const struct ab_count *total = &s->attractors->totals[AB_TOTAL_ATTRACTORS];
    if (s->attractors->status == AB_OK)
        return ab_findings_set_count(ctx, request->findings, AB_FIGURE_ATTRACTORS, total->value,
                                     total->digits);
    if (!s->phenotypes_only)
        request->findings->unfinished_search = base_retain(s->attractors);
    if (s->attractors->status != AB_ERR_TOO_LARGE || s->phenotypes_only)
        return AB_OK;
    request->findings->status = AB_ERR_TOO_LARGE;
    return base_warn(ctx, "the search for all attractors was given up, so only those that "
                          "trajectories met are listed; fix some inputs, or raise the effort");
}

ab_status
ab_sampled_analysis_list(ab_context *ctx, struct ab_sampled_analysis *s)
{
    const struct ab_request *request = s->request;
    double count = request->findings->figures[AB_FIGURE_ATTRACTORS];
    double row_bytes = ROW_BYTES + 2.0 * request->network->variable_count;
    uint64_t most =
        s->phenotypes_only ? BRIEFLY_LISTED : BASE_MAX(request->options.limit, ALWAYS_LISTED);
    /* What is left for one analysis of many depends on the other threads. */
    bool fits = request->one_of_many || count * row_bytes <= (double)base_memory_left(ctx) / 2;

    s->all_listed = (count <= (double)most || s->lists_all) && count <= MOST_ROWS && fits;
    if (!s->all_listed)
        return AB_OK;
    BASE_TRY(ab_tally_list(ctx, &s->tally, s->attractors));
    BASE_TRY(ab_strata_find(ctx, &s->start, &s->tally, &s->strata));
    if (s->strata.inputs.count < s->tally.cubes.count ||
        ab_plan_insists_on_sample(&request->options))
        return AB_OK;
    BASE_TRY(ab_shares_find(ctx, request, &s->tally, &s->shares));
    s->determined = s->shares.unknown == 0;
    return AB_OK;
}

static void
describe_steps(const struct ab_sampled_analysis *s)
{
    const struct ab_tally *tally = &s->tally;
    double *figures = s->request->findings->figures;

    if (tally->steps.count == 0)
        return;
    struct ab_estimate steps = ab_estimate_mean(tally->steps, s->longest.steps);
    /* A trajectory may have entered an attractor that is not known, long before it stopped. */
    if (tally->unfinished == 0 || s->attractors->status == AB_OK)
        figures[AB_FIGURE_STEPS_LOWER] = steps.lower;
    if (isfinite(steps.upper)) {
        figures[AB_FIGURE_EXPECTED_STEPS] = steps.value;
        figures[AB_FIGURE_STEPS_ERROR] = steps.upper - steps.value;
    }
}

static void
describe_sample(const struct ab_sampled_analysis *s)
{
    struct ab_findings *result = s->request->findings;
    double *figures = result->figures, size = (double)s->tally.trajectories;

    figures[AB_FIGURE_TRAJECTORIES] = size;
    figures[AB_FIGURE_UNFINISHED] = (double)s->tally.unfinished;
    describe_steps(s);
    result->method = !s->determined ? "sampling" : s->solved_error > 0 ? "reduced" : "symbolic";
    result->exact = s->determined;
    if (s->stopped_early) {
        figures[AB_FIGURE_ERROR_BOUND] = s->strata.error;
        return;
    }
    figures[AB_FIGURE_ERROR_BOUND] =
        s->determined
            ? DBL_EPSILON * (double)(s->start.count + 1 + s->strata.inputs.count) + s->solved_error
            : ab_sample_error(s->phenotypes_only ? 0 : figures[AB_FIGURE_UNFINISHED], size);
}

static ab_status
find_outcomes(ab_context *ctx, struct ab_sampled_analysis *s)
{
    if (s->determined) {
        ab_outcomes_of_strata(s->request, &s->strata, &s->shares);
        return AB_OK;
    }
    if (!ab_shares_are_whole(&s->shares, &s->tally))
        BASE_TRY(ab_shares_find(ctx, s->request, &s->tally, &s->shares));
    if (s->keeps_runs)
        BASE_TRY(ab_shares_keep_runs(ctx, s->request, &s->tally, &s->shares));
    double effort = s->terms.sample_effort * (s->keeps_runs ? ALL_VARIABLES_EFFORT : 1);
    return ab_outcomes_of_sample(ctx, s->request, &s->tally, &s->shares, s->all_listed,
                                 ab_budget(AB_BUDGET_TIME_AVERAGES, effort));
}

ab_status
ab_sampled_analysis_search(ab_context *ctx, struct ab_sampled_analysis *s)
{
    const struct ab_request *request = s->request;
    const ab_network *network = request->network;
    struct ab_process process = {network, request->options.weights, &network->logic, NULL, 0};
    ab_options options = request->options;

    options.tolerance = s->exact_only ? 0 : options.tolerance;
    s->longest = (struct ab_duration){INFINITY, INFINITY};
    s->rows_only |= request->one_of_many;
    s->without_steps |= s->phenotypes_only || request->one_of_many;
    BASE_TRY(ab_options_sample(ctx, &options, network, &s->terms));
    BASE_TRY(ab_findings_count_states(ctx, network, request->findings));
    BASE_TRY(ab_start_states_init(ctx, network, request->start, &s->start));
    BASE_TRY(ab_tally_init(ctx, network, &s->tally));
    s->tally.keeps_paths = s->keeps_paths;
    BASE_TRY(ab_simulator_init(ctx, &process, &s->simulator));
    return find_attractors(ctx, s);
}

ab_status
ab_sampled_analysis_sample(ab_context *ctx, struct ab_sampled_analysis *s)
{
    if (!s->without_steps || !s->determined)
        BASE_TRY(ab_sampled_take(ctx, s));
    describe_sample(s);
    BASE_TRY(find_outcomes(ctx, s));
    if (!s->phenotypes_only)
        BASE_TRY(ab_sampled_list_rows(ctx, s));
    return ab_sampled_warn(ctx, s);
}

ab_status
ab_sampled_analysis_complete(ab_context *ctx, struct ab_sampled_analysis *s,
                             ab_attractor_estimator estimate, void *job)
{
    struct ab_findings *result = s->request->findings;

    s->only_steps = true;
    if (!s->without_steps || !s->all_listed)
        BASE_TRY(ab_sampled_take(ctx, s));
    describe_steps(s);
    if (result->exact) {
        result->figures[AB_FIGURE_TRAJECTORIES] = (double)s->tally.trajectories;
        result->figures[AB_FIGURE_UNFINISHED] = (double)s->tally.unfinished;
    }
    BASE_TRY(ab_sampled_list_known_rows(ctx, s, estimate, job));
    return ab_sampled_warn(ctx, s);
}

ab_status
ab_sampled_analysis_run(ab_context *ctx, struct ab_sampled_analysis *s)
{
    BASE_TRY(ab_sampled_analysis_search(ctx, s));
    BASE_TRY(ab_sampled_analysis_list(ctx, s));
    return ab_sampled_analysis_sample(ctx, s);
}

void
ab_sampled_analysis_clear(struct ab_sampled_analysis *s)
{
    ab_shares_clear(&s->shares);
    ab_strata_clear(&s->strata);
    ab_tally_clear(&s->tally);
    ab_simulator_clear(&s->simulator);
    ab_start_states_clear(&s->start);
    ab_attractors_free(s->attractors);
}

ab_status
ab_analyze_by_sample(ab_context *ctx, struct ab_request *request)
{
    struct ab_sampled_analysis s = {.request = request,
                                    .phenotypes_only = request->options.goal == AB_GOAL_PHENOTYPES};
    ab_status status = ab_sampled_analysis_run(ctx, &s);

    ab_sampled_analysis_clear(&s);
    return status;
}
