#include "infer/problem.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>

enum {
    GENE_BLOCK = 32,
    SHORTEST_RUN = 4, /* times half the groups: seams cost more as runs shorten */
    MOST_GROUPS = 64,
    GROUP_WORK = 1 << 17 /* table rows times samples that repay a thread */
};

struct gene_blocks {
    size_t genes;
    ns_gene_task *task;
    const void *job;
};

static ns_status
run_block(ns_context *ctx, void *argument, size_t block, unsigned worker)
{
    const struct gene_blocks *blocks = argument;

    (void)worker;
    for (size_t g = block * GENE_BLOCK; g < BASE_MIN(blocks->genes, (block + 1) * GENE_BLOCK); g++)
        blocks->task(blocks->job, g);
    return base_poll(ctx, 0);
}

ns_status
ns_each_gene(ns_context *ctx, const struct ns_problem *problem, double nanoseconds,
             ns_gene_task *task, const void *job)
{
    struct gene_blocks blocks = {problem->genes, task, job};
    size_t count = (problem->genes + GENE_BLOCK - 1) / GENE_BLOCK;
    double cost = nanoseconds * (double)problem->genes * (double)problem->data->samples;

    return base_parallel(ctx, base_workers(ctx, count, cost), count, run_block, &blocks);
}

ns_lanes *
ns_problem_new_cells(ns_context *ctx, const struct ns_problem *problem)
{
    return BASE_NEW(ctx, ns_lanes, (uint64_t)problem->genes * problem->grid.stride);
}

void
ns_problem_copy_seams(const struct ns_problem *problem, ns_lanes *cells)
{
    double *cell = (double *)cells;

    for (size_t i = 0; i < problem->seam_count; i++)
        cell[problem->seams[2 * i]] = cell[problem->seams[2 * i + 1]];
}

struct gathering {
    const struct ns_problem *problem;
    const ns_lanes *cells;
    double *values;
};

static void
gather_gene(const void *job, size_t gene)
{
    const struct gathering *gathering = job;
    const struct ns_problem *problem = gathering->problem;
    const double *cells = (const double *)(gathering->cells + gene * problem->grid.stride);

    for (size_t s = 0; s < problem->data->samples; s++)
        gathering->values[s * problem->genes + gene] = cells[problem->grid.cells[s]];
}

ns_status
ns_problem_gather(ns_context *ctx, const struct ns_problem *problem, const ns_lanes *cells,
                  double *values)
{
    return ns_each_gene(ctx, problem, 2, gather_gene, &(struct gathering){problem, cells, values});
}

static ns_status
count_transitions(ns_context *ctx, struct ns_problem *problem, bool steady)
{
    const ns_data *data = problem->data;

    problem->transitions = steady ? data->samples : data->samples - data->series_count;
    if (!steady && data->disorder != NULL)
        return base_fail(ctx, NS_ERR_ARGUMENT,
                         "%s (or, if the samples are steady states, choose the steady mode)",
                         data->disorder);
    if (problem->transitions == 0)
        return base_fail(ctx, NS_ERR_ARGUMENT,
                         "no series has two samples; if the samples are steady states, choose the "
                         "steady mode");
    return NS_OK;
}

static void
cut_runs(struct ns_problem *problem, bool sequential)
{
    struct ns_grid *grid = &problem->grid;
    size_t samples = problem->data->samples;
    double work = (double)problem->table_rows * (double)samples;

    grid->lanes = sequential ? 1 : NS_LANES;
    grid->groups = 1;
    while (!sequential && grid->groups < MOST_GROUPS &&
           work >= 2.0 * GROUP_WORK * (double)grid->groups &&
           samples >= grid->groups * grid->groups * NS_LANES * SHORTEST_RUN)
        grid->groups *= 2;
    size_t runs = grid->groups * grid->lanes;
    grid->steps = (samples + runs - 1) / runs;
    /* An odd stride spreads the genes over the cache's sets. */
    grid->stride = grid->groups * (grid->steps + 1) | 1;
    problem->seam_count = (samples - 1) / grid->steps;
}

static ns_status
lay_out(ns_context *ctx, struct ns_problem *problem, bool steady, bool sequential)
{
    const ns_data *data = problem->data;
    struct ns_grid *grid = &problem->grid;

    cut_runs(problem, sequential);
    grid->lag = !steady;
    grid->live = BASE_NEW(ctx, ns_lanes, grid->stride);
    grid->cells = BASE_NEW(ctx, size_t, data->samples);
    problem->seams = BASE_NEW(ctx, size_t, 2 * problem->seam_count);
    if (grid->live == NULL || grid->cells == NULL || problem->seams == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t i = 0; i < data->samples; i++) {
        size_t cell = ns_grid_cell(grid, i / grid->steps, i % grid->steps);
        grid->cells[data->order[i]] = cell;
        ((double *)grid->live)[cell] = steady || data->continues[i];
    }
    for (size_t run = 0; run < problem->seam_count; run++) {
        problem->seams[2 * run] = ns_grid_cell(grid, run, grid->steps);
        problem->seams[2 * run + 1] = ns_grid_cell(grid, run + 1, 0);
    }
    return NS_OK;
}

static ns_call
find_mean(const double *cells, size_t count, struct ns_moments *moments)
{
    double first = NAN, sum = 0;
    size_t observed = 0;
    bool varies = false;

    for (size_t i = 0; i < count; i++) {
        if (isnan(cells[i]))
            continue;
        first = observed++ == 0 ? cells[i] : first;
        sum += cells[i] - first;
        varies |= fabs(cells[i] - first) > 1 / NS_MAX_VALUE;
    }
    moments->count = (double)observed;
    moments->mean = observed > 0 ? first + sum / moments->count : 0;
    return observed == 0 ? NS_CALL_NO_VALUES : varies ? NS_CALL_MADE : NS_CALL_FLAT;
}

static void
standardise_gene(const void *job, size_t gene)
{
    const struct ns_problem *problem = job;
    struct ns_moments *moments = &problem->moments[gene];
    double *cells = (double *)(problem->scores + gene * problem->grid.stride);
    size_t count = problem->grid.stride * NS_LANES;
    double squares = 0, cubes = 0, fourths = 0;

    for (size_t i = 0; i < count; i++)
        cells[i] = NAN;
    for (size_t s = 0; s < problem->data->samples; s++)
        cells[problem->grid.cells[s]] = problem->data->values[s * problem->genes + gene];
    for (size_t i = 0; i < count && problem->log_scale; i++)
        cells[i] = log2(cells[i] + problem->log_shift);
    *moments = (struct ns_moments){0};
    problem->calls[gene] = (uint8_t)find_mean(cells, count, moments);
    for (size_t i = 0; i < count; i++) {
        cells[i] -= moments->mean;
        double offset = isnan(cells[i]) ? 0 : cells[i], square = offset * offset;
        squares += square;
        cubes += square * offset;
        fourths += square * square;
    }
    if (problem->calls[gene] != NS_CALL_MADE)
        return;
    double variance = squares / moments->count, scale = 1 / sqrt(variance);
    moments->deviation = sqrt(variance);
    moments->skewness = cubes / moments->count / variance * scale;
    moments->kurtosis = fourths / moments->count / (variance * variance);
    for (size_t i = 0; i < count; i++)
        cells[i] *= scale;
}

static void
pool_moments(struct ns_problem *problem)
{
    struct ns_moments *pooled = &problem->pooled;
    bool negative = false, positive = false;
    double squares = 0;

    *pooled = (struct ns_moments){0};
    problem->varying_genes = 0;
    for (size_t g = 0; g < problem->genes; g++) {
        const struct ns_moments *own = &problem->moments[g];
        if (problem->calls[g] != NS_CALL_MADE)
            continue;
        double shift = own->mean - pooled->mean, total = pooled->count + own->count;
        squares +=
            own->count * (own->deviation * own->deviation + shift * shift * pooled->count / total);
        pooled->mean += shift * own->count / total;
        pooled->count = total;
        problem->varying_genes++;
    }
    pooled->deviation = pooled->count > 0 ? sqrt(squares / pooled->count) : 1;
    for (size_t i = 0; i < problem->data->samples * problem->genes && !(negative && positive);
         i++) {
        negative |= problem->data->values[i] < 0;
        positive |= problem->data->values[i] > 0;
    }
    problem->has_negatives = negative;
    problem->has_positives = positive;
}

ns_status
ns_problem_standardise(ns_context *ctx, struct ns_problem *problem)
{
    BASE_TRY(ns_each_gene(ctx, problem, 5, standardise_gene, problem));
    pool_moments(problem);
    return NS_OK;
}

ns_status
ns_problem_init(ns_context *ctx, const ns_structure *structure, const ns_data *data, bool steady,
                bool sequential, struct ns_problem *problem)
{
    *problem = (struct ns_problem){.data = data, .genes = data->genes.count};
    base_stage(ctx, "preparing", 0);
    BASE_TRY(ns_problem_bind(ctx, structure, steady, problem));
    BASE_TRY(count_transitions(ctx, problem, steady));
    BASE_TRY(lay_out(ctx, problem, steady, sequential));
    problem->scores = ns_problem_new_cells(ctx, problem);
    problem->moments = BASE_NEW(ctx, struct ns_moments, problem->genes);
    problem->calls = BASE_NEW(ctx, uint8_t, problem->genes);
    if (problem->scores == NULL || problem->moments == NULL || problem->calls == NULL)
        return NS_ERR_NO_MEMORY;
    return ns_problem_standardise(ctx, problem);
}

void
ns_problem_clear(struct ns_problem *problem)
{
    ns_wiring_clear(&problem->wiring);
    base_free(problem->normalised.values);
    base_free(problem->regulators);
    base_free(problem->grid.live);
    base_free(problem->grid.cells);
    base_free(problem->seams);
    base_free(problem->scores);
    base_free(problem->moments);
    base_free(problem->calls);
}
