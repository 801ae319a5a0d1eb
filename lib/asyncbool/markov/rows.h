/* Loops over the rows of a component, which poll, and use threads where those repay. */
#ifndef MARKOV_ROWS_H
#define MARKOV_ROWS_H

#include "base/context.h"

/* Sums are taken piece by piece, the same pieces for any number of threads. */
enum {
    AB_PIECE_ROWS = 1 << 13
};

typedef void ab_rows_task(const ab_context *ctx, void *job, uint32_t first, uint32_t end);

/* Runs a task on each piece of the rows, which cost about `nanoseconds` each. */
ab_status ab_each_rows(ab_context *ctx, uint32_t rows, double nanoseconds, ab_rows_task *task,
                       void *job);

/* Copies, or clears if `from` is NULL. */
ab_status ab_copy_rows(ab_context *ctx, double *to, const double *from, uint32_t rows);

/* For a loop on one thread. Rows count as progress only once their component is solved. */
static inline ab_status
ab_poll_rows(ab_context *ctx, uint32_t row)
{
    return (row + 1) % BASE_POLL_STRIDE != 0 ? AB_OK : base_poll(ctx, 0);
}

#endif
