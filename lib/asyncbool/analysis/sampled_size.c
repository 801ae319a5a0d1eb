/* How many trajectories an analysis takes. */
#include "analysis/sampled_steps.h"
#include "sampling/stages.h"

/* Shares of a sample's budget: where only the flips are unknown, and where the search was given up.
 */
#define STEPS_ONLY_SHARE 0.125
#define UNSEARCHED_SHARE 0.375

/* A brief sample of the flips may always have so many trajectories, and so many nanoseconds. */
#define BRIEF_SAMPLE 1024.0
#define BRIEF_BUDGET 30e6

/* Beyond that it is sized for this share of what the answer cost, which is often overrated. */
#define BRIEF_SHARE 0.025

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

    BASE_TRY(ab_strata_find(ctx, &s->start, &s->tally, &s->strata));
    ab_strata_pool(&s->strata, &s->tally, listing, s->terms.tolerance);
    return AB_OK;
}

/* The strata bound all that is reported but the phenotypes. */
static bool
stops_early(const struct ab_sampled_analysis *s)
{
    if (!s->frugal || s->only_steps || s->determined ||
        AB_FIRST_STAGE_SHARE * s->terms.size < AB_LEAST_STAGE)
        return false;
    return s->phenotypes_only ? s->attractors->status == AB_OK
                              : s->all_listed && s->request->phenotypes.count == 0;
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
        double more = (double)s->tally.trajectories * (AB_GROWTH_MARGIN * excess * excess - 1);

        job.seed = ab_next_seed(job.seed);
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

/* The most that any row, sum of rows or group may be off by. */
static double
stratified_error(const struct ab_sampled_analysis *s)
{
    double error = ab_strata_largest_error(&s->strata, &s->tally);

    if (ab_sampled_has_groups(s, s->tally.cubes.count))
        error = BASE_MAX(error, ab_evidence_error(ab_strata_undecided(&s->strata)));
    return error;
}

static ab_status
measure_error(ab_context *ctx, struct ab_sampled_analysis *s, double *error)
{
    if (s->phenotypes_only)
        return ab_outcomes_error(ctx, s->request, &s->tally, &s->shares, error);
    BASE_TRY(stratify(ctx, s));
    *error = stratified_error(s);
    return AB_OK;
}

/* Takes as much of the job's sample as the tolerance needs. */
static ab_status
sample_in_stages(ab_context *ctx, struct ab_sampled_analysis *s, struct ab_sample_job *job)
{
    struct ab_stages stages = ab_first_stage((double)job->size, job->seed);
    struct ab_sample_job stage = *job;
    double excess;

    do {
        stage.seed = job->seed = stages.seed;
        stage.size = (uint64_t)(stages.size - stages.taken);
        stage.budget = job->budget * ab_stage_budget_share(&stages);
        BASE_TRY(ab_sample_take(ctx, &stage, &s->tally));
        double error;
        BASE_TRY(measure_error(ctx, s, &error));
        excess = error / s->terms.tolerance;
    } while (ab_next_stage(&stages, excess));
    s->stopped_early = excess <= 1;
    return AB_OK;
}

/* The step at which a trajectory entered its attractor can cost more than finding that. */
static ab_status
limit_timing(ab_context *ctx, struct ab_sampled_analysis *s)
{
    if (s->keeps_paths || s->only_steps || s->determined || !(s->frugal || s->without_steps))
        return AB_OK;
    s->tally.most_timed =
        BASE_MAX(s->without_steps ? 0 : AB_FIRST_STAGE_SHARE * s->terms.size, BRIEF_SAMPLE);
    return s->all_listed ? ab_strata_share_decisions(ctx, &s->strata, &s->tally) : AB_OK;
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
    BASE_TRY(limit_timing(ctx, s));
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
    if (brief || s->frugal)
        steps.count = s->terms.size;
    return ab_tail_find_longest(ctx, &job, steps, s->keeps_paths, &s->longest);
}

ab_status
ab_sampled_take(ab_context *ctx, struct ab_sampled_analysis *s)
{
    ab_status status = run_trajectories(ctx, s);

    BASE_TRY(s->tally.trajectories > 0 ? ab_keep_at_limit(ctx, s->request, status) : status);
    /* What remains is too little to lose the sample for. */
    if (s->request->options.at_limit == AB_AT_LIMIT_KEEP)
        ab_deadline_lift(ctx);
    return status == AB_OK || s->phenotypes_only || s->only_steps ? AB_OK : stratify(ctx, s);
}
