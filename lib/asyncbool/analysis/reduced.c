#include "analysis/reduced.h"

#include "analysis/reduced_steps.h"
#include "base/memory.h"

/*
 * Planning may fail, so it gets only these shares of what the search and a sample cost: the first
 * while the answer may still be exact, and the second once some leaf has to be sampled.
 */
#define EXACT_PLANNING_SHARE 1.0
#define SAMPLED_PLANNING_SHARE (1.0 / 3)

/* The share of that which is left where planning is likely to fail, and each search is dear. */
#define BRIEF_PLANNING_SHARE 0.15
#define DEAR_SEARCH 1e6

/* The search weighs less in that, for it is priced more truly than a sample. */
#define SEARCH_WEIGHT 0.5

/* A plan may make the answer exact or many times cheaper, so it is worth this many samples. */
#define SAMPLES_PER_PLAN 2.5

/* Each node of a plan that may still be exact earns it so many more nanoseconds, up to the second.
 */
#define NODE_ALLOWANCE 300e3
#define MOST_ALLOWANCE 300e6

/* Where each trajectory meets another attractor, its row takes so many nanoseconds. */
#define ROW_COST 1000.0

/* A sample of listed attractors skips the inputs that decide, but never shrinks below this share.
 */
#define LEAST_SAMPLE_SHARE 0.25

/* Under a time limit that keeps results, the rest of the time is held back for a sample. */
#define REDUCTION_TIME_SHARE 0.7

/* A trajectory takes about one flip for each variable. */
static double
sample_cost(const struct ab_sampled_analysis *s, double size)
{
    double trajectory = s->simulator.step_cost * ab_free_variable_count(s->request->network);

    return BASE_MIN(size * trajectory, ab_budget(AB_BUDGET_SAMPLE, s->terms.sample_effort));
}

/* What a plan would spare. */
static double
whole_sample_cost(const struct ab_sampled_analysis *s)
{
    double cost = SAMPLES_PER_PLAN * sample_cost(s, s->terms.size), undecided = 0;

    if (!s->all_listed)
        return cost + (s->phenotypes_only ? 0 : ROW_COST * s->terms.size);
    for (uint32_t i = 0; i < s->strata.inputs.count; i++)
        undecided += s->strata.strata[i].attractors > 1 ? s->strata.strata[i].probability : 0;
    return cost * BASE_MAX(undecided, LEAST_SAMPLE_SHARE);
}

static ab_status
decompose(ab_context *ctx, struct ab_reduced_analysis *r)
{
    const struct ab_sampled_analysis *s = &r->sampled;
    double whole = SEARCH_WEIGHT * s->cost + whole_sample_cost(s);
    double usual = SEARCH_WEIGHT * s->cost +
                   SAMPLES_PER_PLAN * sample_cost(s, ab_trajectories_for(AB_DEFAULT_TOLERANCE));
    struct ab_decomposition_terms terms = {
        .states = r->terms.states,
        .exact_budget =
            BASE_MAX(r->terms.planning, r->request->options.effort * EXACT_PLANNING_SHARE * usual),
        .sampled_budget = r->terms.exact_only ? 0 : SAMPLED_PLANNING_SHARE * whole};

    if (s->attractors->status != AB_OK)
        return AB_ERR_TOO_LARGE;
    if (!r->terms.exact_only)
        terms.sampled_budget = BASE_MAX(terms.sampled_budget, r->terms.planning);
    terms.exact_budget =
        BASE_MIN(BASE_MAX(terms.exact_budget, terms.sampled_budget), r->terms.search);
    if (r->request->leaf_cache == NULL) {
        terms.node_allowance = NODE_ALLOWANCE;
        terms.most_allowance = BASE_MIN(MOST_ALLOWANCE * r->request->options.effort,
                                        r->terms.search - terms.exact_budget);
    }
    r->planning = terms.exact_budget;
    if (r->request->plans_briefly && s->cost > DEAR_SEARCH) {
        terms.exact_budget *= BRIEF_PLANNING_SHARE;
        terms.sampled_budget = BASE_MIN(terms.sampled_budget, terms.exact_budget);
    }
    ab_status status = ab_decompose(ctx, r->request, s->attractors, terms, &r->decomposition);
    r->request->findings->plan_given_up = status == AB_ERR_TOO_LARGE;
    return status;
}

/* All that may still find the method unsuited. It leaves the tally as it was. */
static ab_status
solve(ab_context *ctx, struct ab_reduced_analysis *r)
{
    struct ab_decomposition *d = &r->decomposition;
    struct ab_findings *result = r->request->findings;
    bool known = true;

    if (r->sampled.all_listed)
        BASE_TRY(ab_reduced_find_listed_shares(ctx, r, &known));
    /* The ancestors alone have then been tried already. */
    if (!known && ab_plan_keeps_ancestors(r->request))
        return AB_ERR_TOO_LARGE;
    BASE_TRY(decompose(ctx, r));
    if (!r->sampled.all_listed)
        BASE_TRY(ab_reduced_find_unlisted_shares(ctx, r, &known));
    r->by_ancestors = !known;
    result->exact = true;
    result->method = d->node_count > 0 ? "reduced" : "symbolic";
    if (r->by_ancestors)
        BASE_TRY(ab_phenotypes_from_ancestors(ctx, r->request, r->terms.exact_only));
    BASE_TRY(
        ab_decomposition_solve(ctx, d, d->states > r->terms.states ? &r->sampled.terms : NULL));
    result->figures[AB_FIGURE_ERROR_BOUND] = fmax(result->figures[AB_FIGURE_ERROR_BOUND], d->error);
    if (r->sampled.all_listed && (result->phenotype_count > 0 || r->request->grouping != NULL ||
                                  r->sampled.tally.cubes.count > AB_MOST_UNGROUPED))
        BASE_TRY(ab_reduced_weigh_attractors(ctx, r));
    BASE_TRY(ab_reduced_find_phenotypes(ctx, r));
    if (r->request->grouping != NULL && !r->sampled.phenotypes_only)
        return ab_reduced_sum_groups(ctx, r, AB_BUDGET_GROUPS);
    return AB_OK;
}

static struct ab_estimate
estimate_row(void *job, const uint64_t *cube)
{
    struct ab_estimate estimate;

    ab_decomposition_attractor(job, cube, &estimate);
    return estimate;
}

static ab_status
describe_sample(ab_context *ctx, const struct ab_reduced_analysis *r)
{
    const struct ab_decomposition *d = &r->decomposition;
    struct ab_findings *result = r->request->findings;

    result->method = "sampling";
    result->exact = false;
    result->figures[AB_FIGURE_TRAJECTORIES] = d->trajectories;
    result->figures[AB_FIGURE_UNFINISHED] = d->unfinished;
    if (d->error <= r->sampled.terms.tolerance)
        return AB_OK;
    if (result->status == AB_OK)
        result->status = AB_ERR_TOO_LARGE;
    return base_warn(ctx,
                     "the sample has %.0f trajectories, of which %.0f are unfinished, so a "
                     "probability may be off by %.2g; raise the effort",
                     d->trajectories, d->unfinished, d->error);
}

static ab_status
describe(ab_context *ctx, struct ab_reduced_analysis *r)
{
    struct ab_sampled_analysis *s = &r->sampled;
    struct ab_findings *result = r->request->findings;

    if (!ab_reduced_is_solved(r))
        BASE_TRY(describe_sample(ctx, r));
    if (s->phenotypes_only) {
        for (ab_figure figure = AB_FIGURE_TRAJECTORIES; figure <= AB_FIGURE_UNFINISHED; figure++)
            result->figures[figure] = fmax(result->figures[figure], 0);
        return AB_OK;
    }
    if (!s->rows_only && r->request->grouping == NULL &&
        result->figures[AB_FIGURE_ATTRACTORS] > AB_MOST_UNGROUPED)
        BASE_TRY(ab_keep_at_limit(ctx, r->request, ab_reduced_group_unasked(ctx, r)));
    s->cost += r->decomposition.cost;
    return ab_sampled_analysis_complete(ctx, s, estimate_row, &r->decomposition);
}

/* Takes back what an attempt that failed has written. */
static void
withdraw(struct ab_findings *result, ab_status status)
{
    result->status = status;
    result->figures[AB_FIGURE_ERROR_BOUND] = NAN;
}

static ab_status
run(ab_context *ctx, struct ab_reduced_analysis *r)
{
    struct ab_sampled_analysis *s = &r->sampled;
    bool keeps = r->request->options.at_limit == AB_AT_LIMIT_KEEP;

    BASE_TRY(ab_sampled_analysis_search(ctx, s));
    BASE_TRY(ab_sampled_analysis_list(ctx, s));
    if (s->determined)
        return ab_sampled_analysis_sample(ctx, s);
    if (r->terms.lists_all && !s->all_listed)
        return AB_ERR_TOO_LARGE;

    ab_status searched = r->request->findings->status;
    struct ab_deadline outer = ab_deadline_share(ctx, keeps ? REDUCTION_TIME_SHARE : 1);
    ab_status status = solve(ctx, r);
    ab_deadline_restore(ctx, outer);
    if (status == AB_OK)
        return describe(ctx, r);
    if (r->terms.exact_only || !(ab_too_costly(status) || (keeps && status == AB_ERR_TIME_LIMIT)))
        return status;
    withdraw(r->request->findings, searched);
    ab_decomposition_clear(&r->decomposition);
    return ab_sampled_analysis_sample(ctx, s);
}

static struct ab_reduced_analysis
prepare(struct ab_request *request, struct ab_reduction_terms terms)
{
    return (struct ab_reduced_analysis){
        .sampled = {.request = request,
                    .phenotypes_only = request->options.goal == AB_GOAL_PHENOTYPES,
                    .frugal = true,
                    .exact_only = terms.exact_only,
                    .lists_all = terms.lists_all,
                    .search_limit = terms.search},
        .request = request,
        .terms = terms};
}

static void
clear(struct ab_reduced_analysis *r)
{
    base_free(r->probabilities);
    base_free(r->group_sums);
    ab_decomposition_clear(&r->decomposition);
    ab_sampled_analysis_clear(&r->sampled);
}

ab_status
ab_analyze_reduced(ab_context *ctx, struct ab_request *request, struct ab_reduction_terms terms)
{
    struct ab_reduced_analysis r = prepare(request, terms);
    ab_status status = run(ctx, &r);

    clear(&r);
    return status;
}

static ab_status
determine(ab_context *ctx, struct ab_reduced_analysis *r, struct ab_sampled_analysis *s)
{
    BASE_TRY(decompose(ctx, r));
    BASE_TRY(ab_shares_find(ctx, s->request, &s->tally, &s->shares));
    if (s->shares.unknown > 0)
        return AB_ERR_TOO_LARGE;
    BASE_TRY(ab_decomposition_solve(ctx, &r->decomposition, NULL));
    BASE_TRY(ab_reduced_weigh_attractors(ctx, r));
    for (uint32_t e = 0; e < s->tally.cubes.count; e++) {
        s->strata.of[e] = e;
        s->strata.strata[e] =
            (struct ab_stratum){.probability = r->probabilities[e].value, .attractors = 1};
    }
    s->determined = true;
    s->solved_error = r->decomposition.error;
    return AB_OK;
}

ab_status
ab_determine_by_reduction(ab_context *ctx, struct ab_sampled_analysis *s)
{
    /* It borrows the analysis, which it only reads. */
    struct ab_reduced_analysis r = {.sampled = *s,
                                    .request = s->request,
                                    .terms =
                                        ab_plan_reduction_last(s->request, AB_NEED_ATTRACTORS)};

    if (!s->all_listed || s->strata.inputs.count == s->tally.cubes.count || r.terms.states == 0)
        return AB_OK;
    r.terms.exact_only = true;
    struct ab_trial trial = ab_trial_begin(ctx, &s->request->options, REDUCTION_TIME_SHARE);
    ab_status status = ab_trial_end(ctx, trial, determine(ctx, &r, s), NULL);
    base_free(r.probabilities);
    ab_decomposition_clear(&r.decomposition);
    return ab_too_costly(status) ? AB_OK : status;
}

static ab_status
solve_for_groups(ab_context *ctx, struct ab_reduced_analysis *r)
{
    BASE_TRY(ab_sampled_analysis_search(ctx, &r->sampled));
    BASE_TRY(decompose(ctx, r));
    BASE_TRY(ab_decomposition_solve(ctx, &r->decomposition, NULL));
    return ab_reduced_sum_groups(ctx, r, AB_BUDGET_GROUPS);
}

ab_status
ab_sum_groups_exactly(ab_context *ctx, struct ab_request *request)
{
    struct ab_reduction_terms terms = ab_plan_reduction_last(request, AB_NEED_ATTRACTORS);

    terms.exact_only = true;
    struct ab_reduced_analysis r = prepare(request, terms);
    ab_status status = solve_for_groups(ctx, &r);
    clear(&r);
    return status;
}

ab_status
ab_reduction_is_exact(ab_context *ctx, struct ab_request *request, struct ab_reduction_terms terms,
                      bool *exact)
{
    terms.exact_only = true;
    terms.search = BASE_MIN(terms.search, ab_budget(AB_BUDGET_FORECAST, request->options.effort));
    struct ab_reduced_analysis r = prepare(request, terms);
    ab_status status = ab_findings_begin(ctx, request);

    if (status == AB_OK)
        status = ab_sampled_analysis_search(ctx, &r.sampled);
    if (status == AB_OK)
        status = decompose(ctx, &r);
    clear(&r);
    ab_findings_free(request->findings);
    request->findings = NULL;
    *exact = status == AB_OK;
    return status == AB_ERR_TOO_LARGE ? AB_OK : status;
}
