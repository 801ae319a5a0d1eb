/* A structure bound to data, and laid out for the kernels. */
#ifndef NS_INFER_PROBLEM_H
#define NS_INFER_PROBLEM_H

#include "infer/lanes.h"
#include "input/wiring.h"

#include <noisystate/result.h>

/*
 * The ordered samples are cut into runs of `steps`. Each lane of a vector walks along one run,
 * and each group of lanes is one thread's work. A run ends with a copy of the next run's first
 * cell, its seam, so that runs share nothing during a sweep. The cut depends on the problem alone.
 *
 * A gene's cells are `stride` vectors: step i of a group is at `group * (steps + 1) + i`.
 */
struct ns_grid {
    size_t groups, lanes, steps, stride;
    size_t lag;     /* from the regulators' step to the target's: 1, or 0 for steady states */
    ns_lanes *live; /* 1 in the cells where a transition starts, else 0 */
    size_t *cells;  /* of each sample, counted in doubles */
};

/* The cell of a step of a run, counted in doubles. */
static inline size_t
ns_grid_cell(const struct ns_grid *grid, size_t run, size_t step)
{
    return (run / grid->lanes * (grid->steps + 1) + step) * NS_LANES + run % grid->lanes;
}

struct ns_moments {
    double count, mean, deviation, skewness, kurtosis;
};

struct ns_problem {
    const ns_data *data;
    ns_data normalised; /* if `data` points here: the data, but for values of its own */
    size_t genes, transitions;
    struct ns_wiring wiring;
    struct ns_regulators *regulators; /* by the data's gene numbers */
    size_t most_regulators, table_rows;
    struct ns_grid grid;
    size_t *seams; /* for each run but the last: the cells of its seam and of the original */
    size_t seam_count;

    bool log_scale; /* all below is of log2(value + log_shift) */
    double log_shift;
    ns_lanes *scores; /* the values at mean 0 and variance 1 for each gene; NaN in empty cells */
    struct ns_moments *moments;
    uint8_t *calls;           /* NS_CALL_MADE for the genes that vary */
    struct ns_moments pooled; /* the count, mean and deviation of all their values */
    size_t varying_genes;
    bool has_negatives, has_positives;
};

/* `sequential` lays all samples out as one run. Clear the problem after a failure too. */
ns_status ns_problem_init(ns_context *ctx, const ns_structure *structure, const ns_data *data,
                          bool steady, bool sequential, struct ns_problem *problem);
void ns_problem_clear(struct ns_problem *problem);

/* Fills in the scores and all after them again, after a change of scale. */
ns_status ns_problem_standardise(ns_context *ctx, struct ns_problem *problem);

/* Fills in `regulators`, `most_regulators` and `table_rows`. */
ns_status ns_problem_bind(ns_context *ctx, const ns_structure *structure, bool steady,
                          struct ns_problem *problem);

/* A zeroed array with a cell for each gene and place of the grid. */
ns_lanes *ns_problem_new_cells(ns_context *ctx, const struct ns_problem *problem);

/* Copies such an array to the layout of the data's values. */
ns_status ns_problem_gather(ns_context *ctx, const struct ns_problem *problem,
                            const ns_lanes *cells, double *values);

/* Refreshes the seams of one gene's cells. */
void ns_problem_copy_seams(const struct ns_problem *problem, ns_lanes *cells);

typedef void ns_gene_task(const void *job, size_t gene);

/* Runs a task for each gene, in threads if that pays at about `nanoseconds` a sample. */
ns_status ns_each_gene(ns_context *ctx, const struct ns_problem *problem, double nanoseconds,
                       ns_gene_task *task, const void *job);

#endif
