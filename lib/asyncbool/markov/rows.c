#include "markov/rows.h"

#include "base/parallel.h"

#include <string.h>

/* Threads that take long runs seldom fault in the same huge page, or share lines of the cache. */
enum {
    MOST_PIECES_A_RUN = 32,
    RUNS_A_WORKER = 8
};

struct loop {
    ab_rows_task *task;
    void *job;
    uint32_t rows, run_rows;
};

static ab_status
run_pieces(ab_context *ctx, void *argument, size_t run, unsigned worker)
{
    const struct loop *loop = argument;
    uint32_t first = (uint32_t)run * loop->run_rows,
             end = BASE_MIN(first + loop->run_rows, loop->rows);

    (void)worker;
    for (; first < end; first += AB_PIECE_ROWS)
        loop->task(ctx, loop->job, first, BASE_MIN(first + AB_PIECE_ROWS, end));
    return base_poll(ctx, 0);
}

ab_status
ab_each_rows(ab_context *ctx, uint32_t rows, double nanoseconds, ab_rows_task *task, void *job)
{
    if (rows <= AB_PIECE_ROWS / 8) {
        task(ctx, job, 0, rows);
        return AB_OK;
    }
    uint32_t pieces = (rows - 1) / AB_PIECE_ROWS + 1;
    unsigned workers = base_workers(ctx, pieces, nanoseconds * rows);
    uint32_t run = BASE_MIN(pieces / (workers * RUNS_A_WORKER) + 1, MOST_PIECES_A_RUN);
    struct loop loop = {task, job, rows, run * AB_PIECE_ROWS};

    return base_parallel(ctx, workers, (pieces - 1) / run + 1, run_pieces, &loop);
}

struct copy {
    double *to;
    const double *from;
};

static void
copy_piece(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct copy *copy = job;

    (void)ctx;
    if (copy->from != NULL)
        memcpy(copy->to + first, copy->from + first, (end - first) * sizeof(double));
    else
        memset(copy->to + first, 0, (end - first) * sizeof(double));
}

ab_status
ab_copy_rows(ab_context *ctx, double *to, const double *from, uint32_t rows)
{
    return ab_each_rows(ctx, rows, 0.5, copy_piece, &(struct copy){to, from});
}
