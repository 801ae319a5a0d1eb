/* Runs a method, and turns its fit into a result. */
#include "infer/entropy.h"
#include "output/result.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    NAMED_GENES = 8 /* in one warning */
};

struct job {
    const struct ns_problem *problem;
    const struct ns_fit *fit;
    ns_result *result;
    ns_reweigh_fn *reweigh;
    ns_sigmoids_fn *sigmoids;
    ns_lanes *cells; /* log-odds, which become probabilities */
};

static double *
figure(const ns_result *result, ns_gene_figure which, size_t gene)
{
    return &result->figures[which * result->data->genes.count + gene];
}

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
        *figure(job->result, state ? NS_GENE_HIGH : NS_GENE_LOW, gene) =
            moments->mean + moments->deviation * level;
        squares -= level * sums->score[state];
    }
    *figure(job->result, NS_GENE_NOISE, gene) =
        moments->deviation * sqrt(fmax(squares, 0) / moments->count);
}

static void
report_levels(const struct job *job, size_t gene)
{
    const struct ns_level *level = &job->fit->levels[gene];
    const ns_result *result = job->result;

    for (ns_gene_figure which = 0; which < NS_GENE_FIGURES; which++)
        *figure(result, which, gene) = NAN;
    *figure(result, NS_GENE_MISSING, gene) =
        (double)result->data->samples - job->problem->moments[gene].count;
    if (result->calls[gene] != NS_CALL_MADE)
        return;
    *figure(result, NS_GENE_LOW, gene) = level->low;
    *figure(result, NS_GENE_HIGH, gene) = level->high;
    *figure(result, NS_GENE_BOUNDARY, gene) = (level->low + level->high) / 2;
    *figure(result, NS_GENE_NOISE, gene) = sqrt(level->variance);
    if (result->levels == NS_LEVELS_PER_GENE)
        report_own_levels(job, gene);
    for (ns_gene_figure which = 0; which <= NS_GENE_BOUNDARY && result->log_scale; which++)
        *figure(result, which, gene) = exp2(*figure(result, which, gene)) - job->problem->log_shift;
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

static void
finish_gene(const void *argument, size_t gene)
{
    const struct job *job = argument;
    size_t stride = job->problem->grid.stride;
    ns_lanes *cells = job->cells + gene * stride;
    ns_method method = job->result->method;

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
    }
    job->sigmoids(cells, cells, stride);
}

/* The threshold compares the values themselves, so that rounding cannot move one across. */
static void
call_states(const ns_result *result)
{
    size_t genes = result->data->genes.count;

    for (size_t s = 0; s < result->data->samples; s++) {
        for (size_t g = 0, i = s * genes; g < genes; g++, i++) {
            if (result->method == NS_METHOD_THRESHOLD && result->calls[g] == NS_CALL_MADE)
                result->states[i] = result->data->values[i] > *figure(result, NS_GENE_BOUNDARY, g);
            else
                result->states[i] = result->probabilities[i] > 0.5;
        }
    }
}

static void
report_rule(const struct ns_fit *fit, const ns_result *result, size_t gene, const double *odds)
{
    double *table = result->tables + result->table_starts[gene], confidence = 1;
    size_t rows = (size_t)1 << result->regulators[gene].count, open = 0;
    bool is_learned = odds != NULL && result->calls[gene] == NS_CALL_MADE;

    for (size_t c = 0; c < rows; c++) {
        table[c] = is_learned ? 1 / (1 + exp(-odds[c])) : 0.5;
        open += ns_row_is_open(table[c]);
        confidence *= ns_row_is_open(table[c]) ? 1 : fmax(table[c], 1 - table[c]);
    }
    *figure(result, NS_GENE_OPEN_ROWS, gene) = (double)open;
    if (!is_learned)
        return;
    const struct ns_ways *ways = &fit->ways[gene];
    *figure(result, NS_GENE_FIT, gene) = ways->rule / (ways->rule + ways->coin);
    *figure(result, NS_GENE_HOLD, gene) = ways->hold;
    *figure(result, NS_GENE_CONFIDENCE, gene) = open < rows ? confidence : NAN;
}

static ns_status
report_rules(ns_context *ctx, const struct ns_fit *fit, ns_result *result)
{
    size_t genes = fit->problem->genes, vectors = 0;

    result->tables = BASE_NEW(ctx, double, fit->problem->table_rows);
    result->table_starts = BASE_NEW(ctx, size_t, genes + 1);
    if (result->tables == NULL || result->table_starts == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t g = 0; g < genes; g++) {
        result->table_starts[g + 1] =
            result->table_starts[g] + ((size_t)1 << result->regulators[g].count);
        report_rule(fit, result, g,
                    fit->tables != NULL ? (const double *)(fit->tables + vectors) : NULL);
        vectors += ns_table_vectors(result->regulators[g].count);
    }
    return ns_result_make_rules(ctx, result);
}

static ns_status
warn_of_call(ns_context *ctx, const ns_result *result, ns_call call, const char *reason)
{
    struct base_text names = {.ctx = ctx};
    size_t count = 0;

    for (size_t g = 0; g < result->data->genes.count; g++)
        if (result->calls[g] == call && count++ < NAMED_GENES)
            base_printf(&names, "%s%.60s", count > 1 ? ", " : "", result->data->genes.names[g]);
    if (count > NAMED_GENES)
        base_printf(&names, " and %zu more", count - NAMED_GENES);
    ns_status status = names.status;
    if (status == NS_OK && count > 0)
        status = base_warn(ctx, "%s cannot be called, and %s given one state throughout: %s",
                           names.data, count > 1 ? "are" : "is", reason);
    base_free(names.data);
    return status;
}

static ns_status
warn(ns_context *ctx, const ns_result *result, bool has_edges)
{
    BASE_TRY(warn_of_call(ctx, result, NS_CALL_NO_VALUES, "all values are missing"));
    BASE_TRY(warn_of_call(ctx, result, NS_CALL_FLAT, "no variation, so no threshold exists"));
    BASE_TRY(warn_of_call(ctx, result, NS_CALL_NO_SWITCH, "the values show noise, but no switch"));
    if (result->method == NS_METHOD_RULES && !result->uses_structure && has_edges)
        return base_warn(ctx, "the structure does not help to predict these data, so no rules were "
                              "learned and each value was called on its own");
    return NS_OK;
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
        BASE_TRY(ns_fit_find_idle(ctx, fit, options, result->calls));
    result->steps = fit->steps;
    result->converged = fit->converged;
    result->uses_structure = fit->priors != NULL;
    job->cells = fit->priors != NULL ? fit->priors : ns_problem_new_cells(ctx, fit->problem);
    fit->priors = NULL;
    return job->cells != NULL ? NS_OK : NS_ERR_NO_MEMORY;
}

static ns_status
solve(ns_context *ctx, const ns_options *options, struct ns_fit *fit, struct job *job)
{
    const struct ns_problem *problem = job->problem;
    size_t cells = problem->data->samples * problem->genes;
    ns_result *result = job->result;

    BASE_TRY(ns_fit_best(ctx, problem, options, fit));
    result->method = options->method;
    result->levels = fit->model.levels;
    result->log_scale = problem->log_scale;
    result->heavy_tails = fit->model.heavy;
    result->regulators =
        base_copy(ctx, problem->regulators, problem->genes, sizeof *problem->regulators);
    result->calls = base_copy(ctx, problem->calls, problem->genes, 1);
    result->figures = BASE_NEW(ctx, double, NS_GENE_FIGURES * problem->genes);
    result->states = BASE_NEW(ctx, uint8_t, cells);
    result->probabilities = BASE_NEW(ctx, double, cells);
    if (!(result->regulators && result->calls && result->figures && result->states &&
          result->probabilities))
        return NS_ERR_NO_MEMORY;

    BASE_TRY(find_odds(ctx, fit, options, job));
    BASE_TRY(ns_each_gene(ctx, problem, 2, finish_gene, job));
    BASE_TRY(ns_problem_gather(ctx, problem, job->cells, result->probabilities));
    call_states(result);
    if (options->method == NS_METHOD_RULES)
        BASE_TRY(report_rules(ctx, fit, result));
    return warn(ctx, result, problem->most_regulators > 0);
}

ns_status
ns_infer(ns_context *ctx, const ns_structure *structure, const ns_data *data,
         const ns_options *options, ns_result **out)
{
    const ns_options chosen = options != NULL ? *options : NS_DEFAULT_OPTIONS;
    struct ns_problem problem;
    struct ns_fit fit = {0};

    BASE_ENTER(ctx, out, data != NULL);
    BASE_TRY(ns_options_check(ctx, &chosen));
    ns_result *result = BASE_NEW(ctx, ns_result, 1);
    if (result == NULL)
        return NS_ERR_NO_MEMORY;
    result->data = base_retain(data);
    result->structure_source = ns_structure_or_none(structure)->source;

    /* A threshold needs no order of the samples. */
    bool unordered = chosen.steady || chosen.method == NS_METHOD_THRESHOLD;
    struct job job = {
        &problem, &fit, result, BASE_SIMD_PICK(ctx, ns_reweigh), BASE_SIMD_PICK(ctx, ns_sigmoids),
        NULL};
    ns_status status =
        ns_problem_init(ctx, structure, data, unordered, chosen.sequential, &problem);
    if (status == NS_OK && chosen.levels == NS_LEVELS_AUTO)
        status = ns_choose_scale(ctx, &problem, &chosen);
    if (status == NS_OK)
        status = solve(ctx, &chosen, &fit, &job);
    base_free(job.cells);
    ns_fit_clear(&fit);
    ns_problem_clear(&problem);
    if (status == NS_OK)
        *out = result;
    else
        ns_result_free(result);
    return status;
}
