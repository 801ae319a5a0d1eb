/* Turns a fit of two levels into a result's probabilities and levels. */
#include "infer/entropy.h"
#include "infer/states.h"

#include "base/memory.h"

#include <math.h>

/*
 * A gene's own levels are only estimates, so its log-odds are shrunk as if by so many values more.
 * Among very few values, the genes that pass for switches are those whose noise happens to be low.
 */
#define LEVEL_DOUBT 10.0
#define NOISE_DOUBT 150.0 /* over their number */

/* The least doubt that a gene switches, times its values squared: 16 cannot make a call of 0.99. */
#define LEAST_DOUBT 5.5

struct job {
    const struct ns_problem *problem;
    const struct ns_fit *fit;
    ns_result *result;
    ns_reweigh_fn *reweigh;
    ns_sigmoids_fn *sigmoids;
    ns_lanes *cells; /* log-odds, which become probabilities */
    double *doubts;  /* from ns_fit_find_idle() */
};

/* A gene's own levels are reported without the prior that steadies them during the fit. */
static void
report_own_levels(const struct job *job, size_t gene)
{
    const struct ns_sums *sums = &job->fit->sums[gene];
    const struct ns_moments *moments = &job->problem->moments[gene];
    double squares = sums->squares;

    if (sums->weight[0] < 0.5 || sums->weight[1] < 0.5)
        return;
    for (int state = 0; state < 2; state++) {
        double level = sums->score[state] / sums->weight[state];
        *ns_figure(job->result, state ? NS_GENE_HIGH : NS_GENE_LOW, gene) =
            moments->mean + moments->deviation * level;
        squares -= level * sums->score[state];
    }
    *ns_figure(job->result, NS_GENE_NOISE, gene) =
        moments->deviation * sqrt(fmax(squares, 0) / moments->count);
}

static void
report_levels(const struct job *job, size_t gene)
{
    const struct ns_level *level = &job->fit->levels[gene];
    const ns_result *result = job->result;

    if (result->calls[gene] != NS_CALL_MADE)
        return;
    *ns_figure(result, NS_GENE_LOW, gene) = level->low;
    *ns_figure(result, NS_GENE_HIGH, gene) = level->high;
    *ns_figure(result, NS_GENE_BOUNDARY, gene) = (level->low + level->high) / 2;
    *ns_figure(result, NS_GENE_NOISE, gene) = sqrt(level->variance);
    if (result->levels == NS_LEVELS_PER_GENE)
        report_own_levels(job, gene);
    for (ns_gene_figure which = 0; which <= NS_GENE_BOUNDARY && result->log_scale; which++)
        *ns_figure(result, which, gene) =
            exp2(*ns_figure(result, which, gene)) - job->problem->log_shift;
}

/* A gene that cannot be called has even odds, unless common levels place its one value. */
static double
idle_odds(const struct job *job, size_t gene)
{
    const struct ns_level *level = &job->fit->levels[gene];
    double value = job->problem->moments[gene].mean;

    if (job->result->calls[gene] != NS_CALL_FLAT || level->high <= level->low)
        return 0;
    double odds =
        (level->high - level->low) * (value - (level->low + level->high) / 2) / level->variance;
    return ns_flat_is_on(level, value) ? odds : fmin(odds, 0);
}

static bool
has_doubtful_levels(const struct job *job)
{
    return job->result->method == NS_METHOD_RULES && !job->fit->is_textbook &&
           job->fit->model.levels == NS_LEVELS_PER_GENE;
}

/* The probability that a called gene has no switch after all, so that its states are unknown. */
static double
find_doubt(const struct job *job, size_t gene)
{
    double count = job->problem->moments[gene].count;
    ns_levels levels = job->fit->model.levels;

    if (job->result->method != NS_METHOD_RULES || job->fit->is_textbook ||
        job->result->calls[gene] != NS_CALL_MADE ||
        (levels != NS_LEVELS_SHARED && levels != NS_LEVELS_PER_GENE))
        return 0;
    return fmax(job->doubts[gene], LEAST_DOUBT / (count * count));
}

static void
finish_gene(const void *argument, size_t gene)
{
    const struct job *job = argument;
    size_t stride = job->problem->grid.stride;
    ns_lanes *cells = job->cells + gene * stride;
    ns_method method = job->result->method;
    double count = job->problem->moments[gene].count;

    report_levels(job, gene);
    if (job->result->calls[gene] != NS_CALL_MADE) {
        for (size_t i = 0; i < stride; i++)
            cells[i] = ns_splat(idle_odds(job, gene));
    } else if (method != NS_METHOD_ENTROPY) {
        struct ns_level level = ns_fit_level(job->fit, gene);
        if (method == NS_METHOD_RULES && !job->result->uses_structure)
            for (size_t i = 0; i < stride; i++)
                cells[i] = ns_splat(job->fit->biases[gene]);
        job->reweigh(cells, job->problem->scores + gene * stride, stride, NULL, &level);
        for (size_t i = 0; i < stride && has_doubtful_levels(job); i++)
            cells[i] *= count / (count + LEVEL_DOUBT + NOISE_DOUBT / count);
    }
    job->sigmoids(cells, cells, stride);
    double doubt = find_doubt(job, gene);
    for (size_t i = 0; i < stride && doubt > 0; i++)
        cells[i] += doubt * (0.5 - cells[i]);
}

/* Takes the log-odds to start from, which are the descent's or the rules' priors if there are any.
 */
static ns_status
find_odds(ns_context *ctx, struct ns_fit *fit, const ns_options *options, struct job *job)
{
    ns_result *result = job->result;

    if (options->method == NS_METHOD_ENTROPY) {
        struct ns_descent descent;
        ns_status status = ns_descend(ctx, fit, options, &descent);
        job->cells = descent.odds;
        result->entropies = descent.entropies;
        result->steps = descent.steps;
        result->converged = descent.converged;
        result->uses_structure = true;
        return status;
    }
    if (options->method == NS_METHOD_RULES && !options->sequential)
        BASE_TRY(ns_fit_find_idle(ctx, fit, options, result->calls, job->doubts));
    result->steps = fit->steps;
    result->converged = fit->converged;
    result->uses_structure = fit->priors != NULL;
    job->cells = fit->priors != NULL ? fit->priors : ns_problem_new_cells(ctx, fit->problem);
    fit->priors = NULL;
    return job->cells != NULL ? NS_OK : NS_ERR_NO_MEMORY;
}

ns_status
ns_report_fit(ns_context *ctx, struct ns_fit *fit, const ns_options *options, ns_result *result)
{
    const struct ns_problem *problem = fit->problem;
    struct job job = {problem,
                      fit,
                      result,
                      BASE_SIMD_PICK(ctx, ns_reweigh),
                      BASE_SIMD_PICK(ctx, ns_sigmoids),
                      NULL,
                      BASE_NEW(ctx, double, problem->genes)};

    result->levels = fit->model.levels;
    result->log_scale = problem->log_scale;
    result->heavy_tails = fit->model.heavy;
    ns_status status = job.doubts != NULL ? find_odds(ctx, fit, options, &job) : NS_ERR_NO_MEMORY;
    if (status == NS_OK)
        status = ns_each_gene(ctx, problem, 2, finish_gene, &job);
    if (status == NS_OK)
        status = ns_problem_gather(ctx, problem, job.cells, result->probabilities);
    base_free(job.cells);
    base_free(job.doubts);
    return status;
}
