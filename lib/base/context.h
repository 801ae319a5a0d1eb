/* Errors, warnings, progress and cancellation. */
#ifndef BASE_CONTEXT_H
#define BASE_CONTEXT_H

#include "base/library.h"

#include <locale.h>
#include <stdatomic.h>
#include <stdbool.h>

#ifdef __APPLE__
#include <stdlib.h>
#include <xlocale.h>
#define strerror_l(error, locale) strerror(error) /* macOS translates none */
#endif

enum {
    BASE_MESSAGE_SIZE = 1024
};

struct base_team;

struct BASE_PUBLIC(context) {
    struct base_account *account;
    locale_t c_locale;
    unsigned threads; /* the most that base_parallel() uses; never 0 */
    unsigned vector_bits;

    char error[BASE_MESSAGE_SIZE];
    char **warnings;
    size_t warning_count, warning_capacity;

    base_progress_fn progress;
    void *progress_user;
    double progress_interval, next_progress, deadline;
    const char *stage;
    uint64_t stage_total;
    _Atomic uint64_t stage_done;

    base_file_guard_fn file_guard;
    void *file_guard_user;

    /* Set in the private contexts that base_parallel() gives its workers. */
    struct base_team *team;
    unsigned worker;
};

void base_set_error(base_context *ctx, const char *format, ...) BASE_PRINTF(2, 3);

/* Records a message and yields `status`. A macro, so that analysers see which status. */
#define base_fail(ctx, status, ...) (base_set_error(ctx, __VA_ARGS__), (base_status)(status))

/* Puts text, such as a file name and line, before the recorded message. */
void base_prefix_error(base_context *ctx, const char *format, ...) BASE_PRINTF(2, 3);

/* Fails only for lack of memory. A worker's warnings are dropped: warn after the join. */
base_status base_warn(base_context *ctx, const char *format, ...) BASE_PRINTF(2, 3);

/*
 * Starts a public call: clears `*out` and checks that the context, `out` and the call's
 * other pointers (`given`) are there.
 */
#define BASE_ENTER(ctx, out, given)                                                                \
    do {                                                                                           \
        if ((out) != NULL)                                                                         \
            *(out) = 0;                                                                            \
        BASE_REQUIRE(ctx, (out) != NULL && (given));                                               \
    } while (0)

/* The same, for a call without an `out` handle. */
#define BASE_REQUIRE(ctx, given)                                                                   \
    do {                                                                                           \
        if ((ctx) == NULL)                                                                         \
            return BASE_STATUS(ERR_ARGUMENT);                                                      \
        if (!(given))                                                                              \
            return base_fail(ctx, BASE_STATUS(ERR_ARGUMENT), "%s: a required argument is NULL",    \
                             __func__);                                                            \
    } while (0)

/* Names the work that starts now (a static string) and its size, 0 if unknown. */
void base_stage(base_context *ctx, const char *stage, uint64_t total);

/*
 * Adds `done` to the stage and checks for cancellation and the time limit. It costs about
 * 30 ns; call it at least every 10 ms, and stop on any status but BASE_OK.
 */
base_status base_poll(base_context *ctx, uint64_t done);

enum {
    BASE_POLL_STRIDE = 1 << 14
};

/* For a loop of cheap turns, each one unit of the stage: polls once in BASE_POLL_STRIDE. */
static inline base_status
base_poll_loop(base_context *ctx, uint64_t turn)
{
    if (__builtin_expect((turn + 1) % BASE_POLL_STRIDE != 0, 1))
        return BASE_OK;
    return base_poll(ctx, BASE_POLL_STRIDE);
}

/* Seconds on a monotonic clock. */
double base_now(void);

#endif
