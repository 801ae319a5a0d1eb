/*
 * A score has a mean of 0 whatever the inputs are. So the outcome may be taken relative to any
 * baseline that the trajectory's own flips do not affect, and the mean of the other trajectories
 * with its inputs removes most of the variance.
 */
#include "sampling/likelihood.h"

#include "base/memory.h"
#include "network/weights.h"
#include "sampling/share_runs.h"

#include <string.h>

enum {
    LEAST_STRATUM = 32, /* trajectories, for a baseline of its own */
    SCORES_AT_ONCE = 1 << 20,
    LEAST_ROWS = 64,
    LEAST_RUNS = 128,
    TRAJECTORIES_PER_RUN = 16
};

/* A step of a run costs about this many plain ones. */
#define SCORED_STEP_COST 4.0

/* Of the terms of one slope. */
struct terms {
    struct ab_moments moments; /* its `largest` is that of any score or term, in size */
    double doubt;
};

struct estimator {
    const struct ab_likelihood_job *job;
    const ab_network *network;
    const ab_weights *weights;
    size_t flips, count;
    struct ab_moments *strata, all; /* of the outcomes */
    struct terms *terms;

    /* The paths that are retraced together. */
    uint32_t most_rows;
    struct ab_path *paths;
    double *scores;
    double *score, *slope; /* scratch space, for each slope */
};

size_t
ab_slope_count(const ab_network *network, const ab_weights *weights)
{
    return 3 * (size_t)network->variable_count + (weights != NULL ? weights->classes.count : 0);
}

void
ab_sum_flips(const ab_network *network, const ab_weights *weights, double *values)
{
    size_t n = network->variable_count;

    for (size_t v = 0; v < n; v++)
        values[2 * n + v] = values[2 * v] + values[2 * v + 1];
    if (weights == NULL || weights->classes.count == 0)
        return;
    memset(values + 3 * n, 0, weights->classes.count * sizeof *values);
    for (size_t flip = 0; flip < 2 * n; flip++)
        if (weights->flips[flip].class_number != BASE_NO_NAME)
            values[3 * n + weights->flips[flip].class_number] += values[flip];
}

/* `flips` may be NULL, for zeros. */
static void
expand(const struct estimator *e, const double *flips, double *values)
{
    if (flips == NULL) {
        memset(values, 0, e->count * sizeof *values);
        return;
    }
    memcpy(values, flips, e->flips * sizeof *values);
    ab_sum_flips(e->network, e->weights, values);
}

static void
add_terms(struct estimator *e, const double *scores, double gain, double doubt,
          const double *slopes)
{
    expand(e, scores, e->score);
    expand(e, slopes, e->slope);
    for (size_t k = 0; k < e->count; k++) {
        struct terms *terms = &e->terms[k];
        double term = gain * e->score[k] + e->slope[k], size = fabs(e->score[k]);
        terms->moments.sum += term;
        terms->moments.squares += term * term;
        terms->moments.largest = BASE_MAX(terms->moments.largest, size + fabs(e->slope[k]));
        terms->doubt += doubt * size;
    }
}

/* The outcome less its baseline. */
static double
gain_of(const struct estimator *e, const struct ab_outcome *outcome)
{
    struct ab_moments others = e->strata[outcome->stratum];

    if (others.count < LEAST_STRATUM)
        others = e->all;
    return outcome->decided
               ? 0
               : outcome->value - (others.sum - outcome->value) / BASE_MAX(others.count - 1, 1);
}

/* Scores the next paths that add anything, or that need runs, from `*next` on; at most `most`. */
static ab_status
score_paths(ab_context *ctx, struct estimator *e, bool for_runs, uint32_t most, size_t *next,
            uint32_t *count)
{
    const struct ab_likelihood_job *job = e->job;

    for (*count = 0; *next < job->tally->path_count && *count < most; ++*next) {
        struct ab_path path = job->tally->paths[*next];
        const struct ab_outcome *outcome = &job->outcomes[path.endpoint];
        bool scored =
            !outcome->decided && (for_runs || outcome->doubt > 0 || gain_of(e, outcome) != 0);
        path.steps *= scored;
        if (for_runs ? outcome->by_runs : scored || outcome->slopes != NULL)
            e->paths[(*count)++] = path;
    }
    memset(e->scores, 0, *count * e->flips * sizeof *e->scores);
    return ab_retrace(ctx, &(struct ab_retracing){job->simulator, job->start, NULL, e->paths,
                                                  *count, NULL, e->scores});
}

/*
 * Writes the mean terms of `size` trajectories, and clears them. An event that the sample missed
 * has a score of up to about the logarithm of how rare it is, if it takes that many lucky flips.
 */
static void
take_means(struct estimator *e, double size, struct ab_slope *slopes)
{
    for (size_t k = 0; k < e->count; k++) {
        struct ab_moments moments = e->terms[k].moments;
        moments.count = size;
        slopes[k] = (struct ab_slope){moments.sum / size,
                                      ab_mean_error(moments, BASE_MAX(moments.largest, log(size))) +
                                          e->terms[k].doubt / size};
        e->terms[k] = (struct terms){0};
    }
}

static ab_status
score_sample(ab_context *ctx, struct estimator *e, struct ab_slope *slopes)
{
    const struct ab_tally *tally = e->job->tally;
    uint32_t count;

    base_stage(ctx, "finding sensitivities", tally->path_count);
    for (size_t next = 0; next < tally->path_count;) {
        BASE_TRY(score_paths(ctx, e, false, e->most_rows, &next, &count));
        for (uint32_t i = 0; i < count; i++) {
            const struct ab_outcome *outcome = &e->job->outcomes[e->paths[i].endpoint];
            add_terms(e, e->scores + i * e->flips, gain_of(e, outcome), outcome->doubt,
                      outcome->slopes);
        }
    }
    take_means(e, (double)tally->path_count, slopes);
    return AB_OK;
}

/* Continues the first `total` paths that need it. `starts` is that of the runs. */
static ab_status
continue_paths(ab_context *ctx, struct estimator *e, struct ab_share_runs runs, uint64_t *starts,
               uint32_t total)
{
    const struct ab_tally *tally = e->job->tally;
    const ab_network *network = runs.simulator->process.network;

    base_stage(ctx, "finding sensitivities within attractors", 2 * (uint64_t)total);
    for (size_t next = 0; total > 0; total -= runs.count) {
        BASE_TRY(score_paths(ctx, e, true, BASE_MIN(total, e->most_rows), &next, &runs.count));
        for (uint32_t i = 0; i < runs.count; i++) {
            uint64_t *start = starts + i * tally->words;
            memcpy(start, tally->members + e->paths[i].endpoint * tally->words,
                   tally->words * sizeof *start);
            for (uint32_t v = 0; v < network->variable_count; v++)
                if (network->variables[v].fixed == 0 && ab_state_bit(start, v))
                    ab_state_flip(start, v);
        }
        runs.seed = base_mix(runs.seed + 1);
        BASE_TRY(ab_take_share_runs(ctx, &runs));
        for (uint32_t i = 0; i < runs.count; i++)
            add_terms(e, e->scores + i * e->flips,
                      runs.shares[i] - e->job->outcomes[e->paths[i].endpoint].value, 0,
                      runs.slopes + i * e->flips);
    }
    return AB_OK;
}

static ab_status
take_runs(ab_context *ctx, struct estimator *e, struct ab_simulator *simulator, double hits,
          struct ab_slope *corrections)
{
    const struct ab_likelihood_job *job = e->job;
    double cost =
        SCORED_STEP_COST * simulator->step_cost * AB_SHARE_RUN_STRETCHES * job->run_length;
    double wanted = BASE_MIN(job->run_budget / cost, hits / TRAJECTORIES_PER_RUN);
    uint32_t total = (uint32_t)BASE_MIN(BASE_MAX(wanted, LEAST_RUNS), hits);
    uint64_t *starts = BASE_NEW(ctx, uint64_t, (uint64_t)e->most_rows * simulator->words);
    struct ab_share_runs runs = {simulator,
                                 starts,
                                 0,
                                 (uint64_t)job->run_length,
                                 job->seed,
                                 BASE_NEW(ctx, double, e->most_rows),
                                 BASE_NEW(ctx, double, (uint64_t)e->most_rows * e->flips)};
    ab_status status = starts != NULL && runs.shares != NULL && runs.slopes != NULL
                           ? continue_paths(ctx, e, runs, starts, total)
                           : AB_ERR_NO_MEMORY;

    take_means(e, BASE_MAX(total, 2), corrections);
    base_free(starts);
    base_free(runs.shares);
    base_free(runs.slopes);
    return status;
}

/* Adds what runs show for the `hits` trajectories that need them. */
static ab_status
correct_by_runs(ab_context *ctx, struct estimator *e, double hits, struct ab_slope *slopes)
{
    struct ab_estimate share = ab_estimate_share(hits, 0, e->all.count);
    struct ab_slope *corrections = BASE_NEW(ctx, struct ab_slope, e->count);
    struct ab_simulator simulator = {0};
    ab_status status = corrections != NULL ? ab_simulator_init(ctx, e->job->run_process, &simulator)
                                           : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = take_runs(ctx, e, &simulator, hits, corrections);
    for (size_t k = 0; k < e->count && status == AB_OK; k++) {
        double error = hypot(share.value * corrections[k].error,
                             ab_estimate_error(share) * corrections[k].value);
        slopes[k].value += share.value * corrections[k].value;
        slopes[k].error += error;
    }
    ab_simulator_clear(&simulator);
    base_free(corrections);
    return status;
}

/* Inputs and fixed variables never flip, so their slopes are exactly 0. */
static void
clear_idle(const struct estimator *e, struct ab_slope *slopes)
{
    for (size_t flip = 0; flip < e->flips; flip++)
        e->score[flip] = e->network->variables[flip / 2].fixed < 0 &&
                         !ab_network_is_input(e->network, (uint32_t)(flip / 2));
    ab_sum_flips(e->network, e->weights, e->score);
    for (size_t k = 0; k < e->count; k++)
        if (e->score[k] == 0)
            slopes[k] = (struct ab_slope){0, 0};
}

static ab_status
estimate(ab_context *ctx, struct estimator *e, struct ab_slope *slopes)
{
    const struct ab_tally *tally = e->job->tally;
    double by_runs = 0;

    for (size_t i = 0; i < tally->path_count; i++) {
        const struct ab_outcome *outcome = &e->job->outcomes[tally->paths[i].endpoint];
        ab_moments_add(&e->strata[outcome->stratum], outcome->value);
        ab_moments_add(&e->all, outcome->value);
        by_runs += outcome->by_runs;
    }
    BASE_TRY(score_sample(ctx, e, slopes));
    struct ab_deadline outer = ab_resume_deadline(ctx, e->job->request);
    ab_status status = by_runs > 0 ? correct_by_runs(ctx, e, by_runs, slopes) : AB_OK;
    ab_deadline_restore(ctx, outer);
    clear_idle(e, slopes);
    return status;
}

ab_status
ab_estimate_slopes(ab_context *ctx, const struct ab_likelihood_job *job, struct ab_slope *slopes)
{
    const struct ab_process *process = &job->simulator->process;
    size_t flips = 2 * (size_t)process->network->variable_count;
    size_t count = ab_slope_count(process->network, process->weights);
    uint32_t rows = (uint32_t)BASE_MIN(BASE_MAX(SCORES_AT_ONCE / (flips + 1), LEAST_ROWS),
                                       job->tally->path_count);
    struct estimator e = {job,
                          process->network,
                          process->weights,
                          flips,
                          count,
                          .strata = BASE_NEW(ctx, struct ab_moments, job->stratum_count),
                          .terms = BASE_NEW(ctx, struct terms, count),
                          .most_rows = rows,
                          .paths = BASE_NEW(ctx, struct ab_path, rows),
                          .scores = BASE_NEW(ctx, double, (uint64_t)rows *flips),
                          .score = BASE_NEW(ctx, double, count),
                          .slope = BASE_NEW(ctx, double, count)};
    ab_status status = AB_ERR_NO_MEMORY;

    if (e.strata && e.terms && e.paths && e.scores && e.score && e.slope)
        status = estimate(ctx, &e, slopes);
    base_free(e.strata);
    base_free(e.terms);
    base_free(e.paths);
    base_free(e.scores);
    base_free(e.score);
    base_free(e.slope);
    return status;
}
