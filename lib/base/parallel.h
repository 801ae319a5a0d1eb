/* Threads that are created and joined within one call, so that a host may fork at any other time.
 */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include "base/context.h"

/*
 * Does one item. `ctx` is private to the worker and allows one thread; `worker` is below the
 * number of workers, for indexing scratch space.
 */
typedef base_status (*base_task)(base_context *ctx, void *job, size_t item, unsigned worker);

/*
 * How many workers to use for `items` that cost about `nanoseconds` in all: 1 for a job too
 * small to repay starting a thread.
 */
unsigned base_workers(const base_context *ctx, size_t items, double nanoseconds);

/*
 * Runs the task on every item, handed out in ascending order, and stops at the first failure.
 * With one worker it runs on `ctx` itself, so that a task can use the threads instead. If the
 * system refuses a thread, the others do its share.
 */
base_status base_parallel(base_context *ctx, unsigned workers, size_t items, base_task task,
                          void *job);

/* base_poll() on a worker's context. */
base_status base_team_poll(base_context *ctx, uint64_t done);

#endif
