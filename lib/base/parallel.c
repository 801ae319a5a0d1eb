#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

/* The check for races lowers this, so that small jobs use threads too. */
#ifndef NANOSECONDS_PER_WORKER
#define NANOSECONDS_PER_WORKER 2e5
#endif

struct base_team {
    base_context *caller;
    base_task task;
    void *job;
    size_t items;
    _Atomic size_t next_item;
    _Atomic int status; /* of the first failure */

    pthread_mutex_t lock; /* guards `running` */
    pthread_cond_t finished;
    unsigned running;
    const char *error;
};

struct worker {
    base_context ctx;
    pthread_t thread;
};

unsigned
base_workers(const base_context *ctx, size_t items, double nanoseconds)
{
    double worthwhile = BASE_MIN((double)items, nanoseconds / NANOSECONDS_PER_WORKER);

    return worthwhile < 2 ? 1 : (unsigned)BASE_MIN(worthwhile, ctx->threads);
}

/* Keeps the first failure. `error` must stay as it is until the join. */
static void
stop_team(struct base_team *team, base_status status, const char *error)
{
    int expected = BASE_OK;

    if (atomic_compare_exchange_strong(&team->status, &expected, (int)status))
        team->error = error;
}

base_status
base_team_poll(base_context *ctx, uint64_t done)
{
    struct base_team *team = ctx->team;

    if (done > 0)
        team->caller->stage_done += done;
    if (ctx->worker == 0 && team->status == BASE_OK) {
        base_status status = base_poll(team->caller, 0);
        if (status != BASE_OK)
            stop_team(team, status, team->caller->error);
    }
    /* Tasks never see another's failure as their own, which they might try to recover from. */
    return team->status == BASE_OK ? BASE_OK : BASE_STATUS(ERR_CANCELLED);
}

static void
take_items(base_context *ctx)
{
    struct base_team *team = ctx->team;

    while (team->status == BASE_OK) {
        size_t item = team->next_item++;
        if (item >= team->items)
            return;
        base_status status = team->task(ctx, team->job, item, ctx->worker);
        if (status != BASE_OK)
            stop_team(team, status, ctx->error);
    }
}

static void *
run_worker(void *argument)
{
    base_context *ctx = argument;

    take_items(ctx);
    pthread_mutex_lock(&ctx->team->lock);
    ctx->team->running--;
    pthread_cond_signal(&ctx->team->finished);
    pthread_mutex_unlock(&ctx->team->lock);
    return NULL;
}

/* Returns how many workers there are, the caller included. Signals stay with the host's threads. */
static unsigned
start_workers(struct base_team *team, struct worker *workers, unsigned count)
{
    sigset_t all, before;
    unsigned started = 1;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&team->lock);
    while (started < count &&
           pthread_create(&workers[started].thread, NULL, run_worker, &workers[started].ctx) == 0)
        started++;
    team->running = started - 1;
    pthread_mutex_unlock(&team->lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* Only the calling thread may report progress, so it keeps polling while the others finish. */
static void
await_workers(struct base_team *team, base_context *own)
{
    pthread_mutex_lock(&team->lock);
    while (team->running > 0) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += 20000000;
        until.tv_sec += until.tv_nsec / 1000000000;
        until.tv_nsec %= 1000000000;
        if (pthread_cond_timedwait(&team->finished, &team->lock, &until) != 0)
            base_team_poll(own, 0);
    }
    pthread_mutex_unlock(&team->lock);
}

base_status
base_parallel(base_context *ctx, unsigned workers, size_t items, base_task task, void *job)
{
    if (workers <= 1) {
        for (size_t item = 0; item < items; item++)
            BASE_TRY(task(ctx, job, item, 0));
        return BASE_OK;
    }

    struct base_team team = {.caller = ctx,
                             .task = task,
                             .job = job,
                             .items = items,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .finished = PTHREAD_COND_INITIALIZER};
    struct worker *all = BASE_NEW(ctx, struct worker, workers);
    if (all == NULL)
        return BASE_STATUS(ERR_NO_MEMORY);
    for (unsigned i = 0; i < workers; i++)
        all[i].ctx = (base_context){.account = ctx->account,
                                    .c_locale = ctx->c_locale,
                                    .threads = 1,
                                    .vector_bits = ctx->vector_bits,
                                    .stage = ctx->stage,
                                    .team = &team,
                                    .worker = i};

    unsigned started = start_workers(&team, all, workers);
    take_items(&all[0].ctx);
    await_workers(&team, &all[0].ctx);
    for (unsigned i = 1; i < started; i++)
        pthread_join(all[i].thread, NULL);

    if (team.status != BASE_OK)
        base_set_error(ctx, "%s", team.error);
    pthread_cond_destroy(&team.finished);
    pthread_mutex_destroy(&team.lock);
    base_free(all);
    return (base_status)team.status;
}
