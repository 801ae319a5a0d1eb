/* An analysis from the symbolic engine's attractors and a sample of trajectories. */
#include "analysis/sampled.h"

#include "base/memory.h"
#include "subspace/cubes.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

/* Shares of a sample's budget: where only the flips are unknown, and where the search was given up.
 */
#define STEPS_ONLY_SHARE 0.125
#define UNSEARCHED_SHARE 0.375

/* A brief sample of the flips may always have so many trajectories, and so many nanoseconds. */
#define BRIEF_SAMPLE 1024.0
#define BRIEF_BUDGET 30e6

/* Beyond that it is sized for this share of what the answer cost, which is often overrated. */
#define BRIEF_SHARE 0.025

/* A sample that may stop early begins with this share of its size. */
#define FIRST_SHARE 0.125

/* A stage gets at least this share of the budget, for a few long trajectories cost as much as many.
 */
#define LEAST_STAGE_BUDGET 0.25

/* A sample that its rows' sums need to be larger grows this much further, to be sure. */
#define GROWTH_MARGIN 1.05

/* The bytes of a listed attractor: this many, and two for each variable. */
#define ROW_BYTES 400.0
#define MOST_ROWS 0x1p30

/* Basins are counted only where that adds little to a sample: see ab_cursor_find_basins(). */
#define BASIN_EFFORT 0.005

enum {
    WITH_BASINS = 64,
    ALWAYS_LISTED = 1 << 17,
    BRIEFLY_LISTED = 1 << 12 /* where only phenotypes are wanted */
};

static ab_status
multiply_levels(ab_context *ctx, const ab_network *network, struct ab_count *count)
{
    struct ab_number product = {0};
    ab_status status = ab_number_set(ctx, &product, 1);
    mp_limb_t pending = 1;

    for (size_t s = 0; s < network->species_names.count && status == AB_OK; s++) {
        if (network->variables[network->species[s].first].fixed < 0)
            pending *= network->species[s].max_level + 1;
        if (pending > GMP_NUMB_MAX / (AB_MAX_LEVEL + 1) || s + 1 == network->species_names.count) {
            status = ab_number_scale(ctx, &product, pending);
            pending = 1;
        }
    }
    if (status == AB_OK)
        status = ab_count_take(ctx, count, &product);
    ab_number_clear(&product);
    return status;
}

ab_status
ab_count_states(ab_context *ctx, const ab_network *network, char *digits, size_t size)
{
    struct ab_count count = {0};

    BASE_REQUIRE(ctx, network != NULL && digits != NULL);
    ab_status status = multiply_levels(ctx, network, &count);
    size_t length = ab_count_digits(&count, digits, size);
    ab_count_clear(&count);
    if (status == AB_OK && length >= size)
        return base_fail(ctx, AB_ERR_ARGUMENT, "the count of states needs %zu bytes, not %zu",
                         length + 1, size);
    return status;
}

static ab_status
count_states(ab_context *ctx, const ab_network *network, struct ab_findings *result)
{
    struct ab_count count = {0};
    ab_status status = multiply_levels(ctx, network, &count);

    if (status == AB_OK)
        status = ab_findings_set_count(ctx, result, AB_FIGURE_STATES, count.value, count.digits);
    ab_count_clear(&count);
    return status;
}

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

    s->all_listed = (count <= (double)most || s->lists_all) && count <= MOST_ROWS &&
                    count * row_bytes <= (double)base_memory_left(ctx) / 2;
    if (!s->all_listed)
        return AB_OK;
    BASE_TRY(ab_tally_list(ctx, &s->tally, s->attractors));
    BASE_TRY(ab_strata_find(ctx, request->network, &s->start, &s->tally, &s->strata));
    if (s->strata.inputs.count < s->tally.cubes.count ||
        ab_plan_insists_on_sample(&request->options))
        return AB_OK;
    BASE_TRY(ab_shares_find(ctx, request, &s->tally, &s->shares));
    s->determined = s->shares.unknown == 0;
    return AB_OK;
}

/* Whether the search shows that the inputs leave no choice of attractor. */
static bool
inputs_decide(const ab_attractors *attractors)
{
    const struct ab_part *part = attractors->parts;

    if (attractors->status != AB_OK || attractors->part_count != 1)
        return false;
    for (uint32_t m = 0; m < part->encoding.module_count; m++) {
        const struct ab_encoding *encoding = &part->encoding;
        for (uint32_t i = encoding->first_member[m]; i < encoding->first_member[m + 1]; i++)
            if (!part->modules[m].determined &&
                !ab_network_is_input(attractors->network,
                                     encoding->variables[encoding->members[i]]))
                return false;
    }
    return true;
}

static ab_status
stratify(ab_context *ctx, struct ab_sampled_analysis *s)
{
    enum ab_listing_kind listing = s->all_listed                  ? AB_LISTED_ALL
                                   : inputs_decide(s->attractors) ? AB_LISTED_MET_ALONE
                                                                  : AB_LISTED_MET;

    BASE_TRY(ab_strata_find(ctx, s->request->network, &s->start, &s->tally, &s->strata));
    ab_strata_pool(&s->strata, &s->tally, listing, s->terms.tolerance);
    return AB_OK;
}

/* Whether the strata bound all that is reported, which they do not for groups or phenotypes. */
static bool
stops_early(const struct ab_sampled_analysis *s)
{
    const struct ab_request *request = s->request;

    return s->frugal && s->all_listed && !s->only_steps && !s->determined && !s->phenotypes_only &&
           request->phenotypes.count == 0 && request->grouping == NULL &&
           request->findings->figures[AB_FIGURE_ATTRACTORS] <= AB_MOST_UNGROUPED &&
           FIRST_SHARE * s->terms.size >= BRIEF_SAMPLE;
}

/* Sums over attractors that were met only a few times each can take more trajectories. */
static ab_status
grow_for_sums(ab_context *ctx, struct ab_sampled_analysis *s, struct ab_sample_job job)
{
    BASE_TRY(stratify(ctx, s));
    if (s->tally.trajectories < job.size || s->attractors->status != AB_OK)
        return AB_OK;
    while (s->tally.unfinished == 0 && s->strata.error > s->terms.tolerance) {
        double excess = s->strata.error / s->terms.tolerance;
        double more = (double)s->tally.trajectories * (GROWTH_MARGIN * excess * excess - 1);

        job.seed = base_mix(job.seed + 1);
        job.size = (uint64_t)ceil(more);
        BASE_TRY(ab_sample_take(ctx, &job, &s->tally));
        BASE_TRY(stratify(ctx, s));
    }
    return AB_OK;
}

/* A trajectory takes about one flip for each variable. */
static void
shorten(const struct ab_sampled_analysis *s, struct ab_sample_job *job)
{
    double trajectory = s->simulator.step_cost * (ab_free_variable_count(s->request->network) + 1);
    double size = BASE_MAX(BRIEF_SHARE * s->cost / trajectory, BRIEF_SAMPLE);

    /* Where only the attractors that it meets are listed, it also serves a wish for rows. */
    if (!s->all_listed)
        size = BASE_MAX(size, (double)s->request->options.limit);
    job->size = (uint64_t)BASE_MIN(size, s->terms.size);
    job->budget = BASE_MIN(job->budget, BASE_MAX(s->cost, BRIEF_BUDGET * s->terms.effort));
}

/* The most that any row, or sum of rows, may be off by. */
static double
stratified_error(const struct ab_sampled_analysis *s)
{
    double error = s->strata.error;

    for (uint32_t e = 0; e < s->tally.cubes.count; e++)
        if (ab_sampled_analysis_lists(s, e))
            error =
                BASE_MAX(error, ab_estimate_error(ab_strata_estimate(&s->strata, &s->tally, e)));
    return error;
}

/* Takes as much of the job's sample as the tolerance needs, each stage with its share of the
 * budget. */
static ab_status
sample_in_stages(ab_context *ctx, struct ab_sampled_analysis *s, struct ab_sample_job *job)
{
    struct ab_sample_job stage = *job;
    double whole = (double)job->size, taken = 0;

    for (double size = ceil(FIRST_SHARE * whole); taken < whole;) {
        stage.size = (uint64_t)(size - taken);
        stage.budget = job->budget * BASE_MAX((size - taken) / whole, LEAST_STAGE_BUDGET);
        BASE_TRY(ab_sample_take(ctx, &stage, &s->tally));
        BASE_TRY(stratify(ctx, s));
        double excess = stratified_error(s) / s->terms.tolerance;
        s->stopped_early = excess <= 1;
        if (s->stopped_early)
            break;
        taken = size;
        size = BASE_MIN(ceil(size * GROWTH_MARGIN * excess * excess), whole);
        stage.seed = base_mix(stage.seed + 1);
    }
    job->seed = stage.seed;
    return AB_OK;
}

static ab_status
run_trajectories(ab_context *ctx, struct ab_sampled_analysis *s)
{
    double share = s->determined                    ? STEPS_ONLY_SHARE
                   : s->attractors->status != AB_OK ? UNSEARCHED_SHARE
                                                    : 1;
    struct ab_sample_job job = {
        .simulator = &s->simulator,
        .start = &s->start,
        .attractors = s->attractors,
        .seed = s->request->options.seed,
        .size = s->terms.size,
        .budget = ab_budget(AB_BUDGET_SAMPLE, s->terms.sample_effort) * share,
        .search_budget =
            ab_budget_diagram_steps(AB_BUDGET_ATTRACTOR_SEARCH, s->terms.sample_effort)};
    bool brief = s->only_steps || (s->frugal && s->determined);

    if (brief)
        shorten(s, &job);
    BASE_TRY(stops_early(s) ? sample_in_stages(ctx, s, &job)
                            : ab_sample_take(ctx, &job, &s->tally));
    if (s->phenotypes_only)
        return AB_OK;
    if (!s->only_steps && !s->stopped_early)
        BASE_TRY(grow_for_sums(ctx, s, job));
    if (s->tally.unfinished > 0 || s->without_steps)
        return AB_OK;
    job.budget = ab_budget(AB_BUDGET_LONGEST_RUNS, s->terms.effort);
    if (brief)
        shorten(s, &job);
    /* A sample that was cut short has missed more, so it gets as many probes as a whole one. */
    struct ab_moments steps = s->tally.steps;
    if (brief || s->stopped_early)
        steps.count = s->terms.size;
    return ab_tail_find_longest(ctx, &job, steps, s->keeps_paths, &s->longest);
}

static ab_status
take_sample(ab_context *ctx, struct ab_sampled_analysis *s)
{
    ab_status status = run_trajectories(ctx, s);

    BASE_TRY(s->tally.trajectories > 0 ? ab_keep_at_limit(ctx, s->request, status) : status);
    /* What remains is too little to lose the sample for. */
    if (s->request->options.at_limit == AB_AT_LIMIT_KEEP)
        ab_deadline_lift(ctx);
    return status == AB_OK || s->phenotypes_only || s->only_steps ? AB_OK : stratify(ctx, s);
}

static void
describe_steps(const struct ab_sampled_analysis *s)
{
    const struct ab_tally *tally = &s->tally;
    double *figures = s->request->findings->figures;

    if (tally->trajectories == 0)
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
    result->method = s->determined ? "symbolic" : "sampling";
    result->exact = s->determined;
    if (s->stopped_early) {
        figures[AB_FIGURE_ERROR_BOUND] = s->strata.error;
        return;
    }
    figures[AB_FIGURE_ERROR_BOUND] =
        s->determined
            ? DBL_EPSILON * (double)(s->start.count + 1 + s->strata.inputs.count)
            : ab_sample_error(s->phenotypes_only ? 0 : figures[AB_FIGURE_UNFINISHED], size);
}

static ab_status
find_outcomes(ab_context *ctx, struct ab_sampled_analysis *s)
{
    if (s->determined) {
        ab_outcomes_of_strata(s->request, &s->strata, &s->shares);
        return AB_OK;
    }
    BASE_TRY(ab_shares_find(ctx, s->request, &s->tally, &s->shares));
    if (s->keeps_runs)
        BASE_TRY(ab_shares_keep_runs(ctx, s->request, &s->tally, &s->shares));
    return ab_outcomes_of_sample(ctx, s->request, &s->tally, &s->shares, s->all_listed,
                                 ab_budget(AB_BUDGET_TIME_AVERAGES, s->terms.sample_effort));
}

/* Writes the rows, and each one's hits. Without `estimate`, the strata give the probabilities. */
static ab_status
fill_rows(ab_context *ctx, const struct ab_sampled_analysis *s, ab_attractor_estimator estimate,
          void *job, double *hits)
{
    const struct ab_tally *tally = &s->tally;
    struct ab_findings *result = s->request->findings;
    size_t n = s->request->network->variable_count, count = 0;
    double *bound = &result->figures[AB_FIGURE_ERROR_BOUND];

    BASE_TRY(ab_findings_make_rows(ctx, result, tally->cubes.count, n));
    for (uint32_t e = 0; e < tally->cubes.count; e++) {
        const struct ab_endpoint *endpoint = &tally->endpoints[e];
        const uint64_t *cube = ab_state_set_state(&tally->cubes, e);
        if (!ab_sampled_analysis_lists(s, e))
            continue;
        struct ab_listed *row = &result->listed[count];
        ab_cube_write(cube, tally->words, n, result->patterns + count * (n + 1));
        BASE_TRY(
            ab_listed_set_count(ctx, row, AB_ATTRACTOR_STATES, endpoint->size, endpoint->digits));
        if (estimate != NULL) {
            row->probability = estimate(job, cube);
        } else {
            row->probability = ab_strata_ranked_estimate(&s->strata, tally, e);
            *bound = BASE_MAX(*bound, ab_estimate_error(row->probability));
            hits[count] = (double)endpoint->hits;
        }
        count++;
        BASE_TRY(base_poll_loop(ctx, e));
    }
    result->listed_count = count;
    return AB_OK;
}

/* Row i is endpoint i. Stops at the first attractor whose basins are too costly. */
static ab_status
count_basins(ab_context *ctx, const struct ab_sampled_analysis *s, ab_cursor *cursor)
{
    struct ab_findings *result = s->request->findings;
    double effort = BASIN_EFFORT * s->terms.effort / (double)result->listed_count;

    for (size_t i = 0; i < result->listed_count; i++) {
        ab_cursor_seek(cursor, s->tally.members + i * s->tally.words);
        BASE_TRY(ab_cursor_describe(ctx, cursor));
        BASE_TRY(ab_cursor_find_basins(ctx, cursor, effort));
        if (isnan(ab_cursor_basin(cursor, AB_BASIN_STRONG)))
            return AB_OK;
        for (ab_basin basin = AB_BASIN_WEAK; basin <= AB_BASIN_STRONG; basin++)
            BASE_TRY(ab_listed_set_count(
                ctx, &result->listed[i],
                basin == AB_BASIN_WEAK ? AB_ATTRACTOR_WEAK_BASIN : AB_ATTRACTOR_STRONG_BASIN,
                cursor->basins[basin].value, cursor->basins[basin].digits));
    }
    return AB_OK;
}

static ab_status
add_basins(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    ab_cursor *cursor;

    if (!s->all_listed || s->request->findings->status == AB_ERR_TIME_LIMIT ||
        (double)s->request->findings->listed_count > WITH_BASINS * s->request->options.effort)
        return AB_OK;
    BASE_TRY(ab_cursor_new(ctx, s->attractors, &cursor));
    ab_status status = count_basins(ctx, s, cursor);
    ab_cursor_free(cursor);
    return status;
}

static ab_status
list_rows(ab_context *ctx, struct ab_sampled_analysis *s)
{
    struct ab_request *request = s->request;
    struct ab_findings *result = request->findings;
    double *hits = BASE_NEW(ctx, double, s->tally.cubes.count);
    double *bound = &result->figures[AB_FIGURE_ERROR_BOUND];

    *bound = BASE_MAX(*bound, s->strata.error);
    ab_status status = hits != NULL ? fill_rows(ctx, s, NULL, NULL, hits) : AB_ERR_NO_MEMORY;
    if (status == AB_OK && !s->rows_only && request->grouping == NULL &&
        (result->listed_count > AB_MOST_UNGROUPED ||
         result->figures[AB_FIGURE_ATTRACTORS] > AB_MOST_UNGROUPED))
        status = ab_grouping_choose(ctx, request);
    if (status == AB_OK && !s->rows_only)
        status = ab_group_rows(ctx, request, s->determined ? NULL : hits);
    base_free(hits);
    return status == AB_OK && !s->rows_only ? add_basins(ctx, s) : status;
}

static ab_status
warn_of_unknown_steps(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    const struct ab_findings *result = s->request->findings;

    if (s->tally.unfinished == 0)
        return AB_OK;
    return base_warn(ctx,
                     "%sthe expected flips are unknown: %" PRIu64 " of %" PRIu64
                     " trajectories had not reached an attractor; %s",
                     result->exact ? "the probabilities are exact, but " : "", s->tally.unfinished,
                     s->tally.trajectories, ab_shortfall_advice(result->status));
}

static ab_status
warn_of_shortfall(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    struct ab_findings *result = s->request->findings;
    double bound = result->figures[AB_FIGURE_ERROR_BOUND];
    const char *advice = ab_shortfall_advice(result->status);

    if (s->determined)
        return warn_of_unknown_steps(ctx, s);
    if (bound <= s->terms.tolerance && (s->phenotypes_only || s->tally.unfinished == 0))
        return AB_OK;
    if (result->status == AB_OK)
        result->status = AB_ERR_TOO_LARGE;
    if ((s->shares.unmixed || s->shares.noisy) && s->tally.unfinished == 0)
        return base_warn(ctx,
                         "an attractor changes too slowly for runs to show the shares of "
                         "time in it, so a probability may be off by %.2g; %s",
                         bound, advice);
    return base_warn(
        ctx,
        "the sample has %" PRIu64 " trajectories, of which %" PRIu64
        " are unfinished, so a probability may be off by %.2g%s; %s",
        s->tally.trajectories, s->tally.unfinished, bound,
        s->tally.unfinished > 0 && !s->without_steps ? " and the expected flips are unknown" : "",
        advice);
}

static ab_status
warn_of_long_runs(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    const struct ab_findings *result = s->request->findings;

    if (s->without_steps || s->tally.unfinished > 0 || isfinite(s->longest.steps) ||
        (result->status != AB_OK && result->status != AB_ERR_TOO_LARGE))
        return AB_OK;
    return base_warn(ctx,
                     "the expected flips are at least %.3g, but may be far more: trajectories from "
                     "some rare states met no known attractor in far more flips than any in the "
                     "sample took; fix some inputs",
                     result->figures[AB_FIGURE_STEPS_LOWER]);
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
    s->without_steps |= s->phenotypes_only;
    BASE_TRY(ab_options_sample(ctx, &options, network, &s->terms));
    BASE_TRY(count_states(ctx, network, request->findings));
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
        BASE_TRY(take_sample(ctx, s));
    describe_sample(s);
    BASE_TRY(find_outcomes(ctx, s));
    if (!s->phenotypes_only)
        BASE_TRY(list_rows(ctx, s));
    BASE_TRY(warn_of_shortfall(ctx, s));
    return warn_of_long_runs(ctx, s);
}

ab_status
ab_sampled_analysis_complete(ab_context *ctx, struct ab_sampled_analysis *s,
                             ab_attractor_estimator estimate, void *job)
{
    struct ab_findings *result = s->request->findings;

    s->only_steps = true;
    BASE_TRY(take_sample(ctx, s));
    describe_steps(s);
    if (result->exact) {
        result->figures[AB_FIGURE_TRAJECTORIES] = (double)s->tally.trajectories;
        result->figures[AB_FIGURE_UNFINISHED] = (double)s->tally.unfinished;
    }
    BASE_TRY(fill_rows(ctx, s, estimate, job, NULL));
    BASE_TRY(add_basins(ctx, s));
    BASE_TRY(warn_of_unknown_steps(ctx, s));
    return warn_of_long_runs(ctx, s);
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
