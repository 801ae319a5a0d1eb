/* The public context functions: ab_context_* in one library, ns_context_* in the other. */
#include "base/context.h"
#include "base/machine.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    MAX_THREADS = 1024
};

const char *
BASE_PUBLIC(version)(void)
{
    return BASE_VERSION;
}

base_context *
BASE_PUBLIC(context_new)(void)
{
    base_context *ctx = calloc(1, sizeof *ctx);

    if (ctx == NULL)
        return NULL;
    ctx->account = base_account_new();
    ctx->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (ctx->account == NULL || ctx->c_locale == (locale_t)0) {
        BASE_PUBLIC(context_free)(ctx);
        return NULL;
    }
    ctx->stage = "working";
    ctx->progress_interval = 0.05;
    BASE_PUBLIC(context_set_memory_limit)(ctx, 0);
    BASE_PUBLIC(context_set_threads)(ctx, 0);
    BASE_PUBLIC(context_set_vector_bits)(ctx, 0);
    return ctx;
}

void
BASE_PUBLIC(context_free)(base_context *ctx)
{
    if (ctx == NULL)
        return;
    BASE_PUBLIC(context_clear_warnings)(ctx);
    base_free(ctx->warnings);
    base_account_release(ctx->account);
    if (ctx->c_locale != (locale_t)0)
        freelocale(ctx->c_locale);
    free(ctx);
}

const char *
BASE_PUBLIC(context_error)(const base_context *ctx)
{
    return ctx != NULL ? ctx->error : "there is no context";
}

size_t
BASE_PUBLIC(context_warning_count)(const base_context *ctx)
{
    return ctx->warning_count;
}

const char *
BASE_PUBLIC(context_warning)(const base_context *ctx, size_t index)
{
    return index < ctx->warning_count ? ctx->warnings[index] : NULL;
}

void
BASE_PUBLIC(context_clear_warnings)(base_context *ctx)
{
    while (ctx->warning_count > 0)
        base_free(ctx->warnings[--ctx->warning_count]);
}

void
BASE_PUBLIC(context_set_memory_limit)(base_context *ctx, uint64_t bytes)
{
    uint64_t limit = bytes > 0 ? bytes : base_machine_memory() / 10 * 9;

    /* On a 32-bit system, no more than this can be addressed safely. */
    ctx->account->limit = BASE_MIN(limit, SIZE_MAX / 2);
}

uint64_t
BASE_PUBLIC(context_memory_limit)(const base_context *ctx)
{
    return ctx->account->limit;
}

void
BASE_PUBLIC(context_set_threads)(base_context *ctx, unsigned threads)
{
    ctx->threads = threads > 0 ? BASE_MIN(threads, MAX_THREADS) : base_machine_cpus();
}

unsigned
BASE_PUBLIC(context_threads)(const base_context *ctx)
{
    return ctx->threads;
}

void
BASE_PUBLIC(context_set_vector_bits)(base_context *ctx, unsigned bits)
{
    ctx->vector_bits = base_machine_vector_bits();
    while (bits > 0 && ctx->vector_bits > bits && ctx->vector_bits > 128)
        ctx->vector_bits /= 2;
}

unsigned
BASE_PUBLIC(context_vector_bits)(const base_context *ctx)
{
    return ctx->vector_bits;
}

void
BASE_PUBLIC(context_set_time_limit)(base_context *ctx, double seconds)
{
    ctx->deadline = seconds > 0 ? base_now() + seconds : 0;
}

void
BASE_PUBLIC(context_set_progress)(base_context *ctx, base_progress_fn progress, void *user)
{
    ctx->progress = progress;
    ctx->progress_user = user;
    ctx->next_progress = 0;
}

void
BASE_PUBLIC(context_set_file_guard)(base_context *ctx, base_file_guard_fn guard, void *user)
{
    ctx->file_guard = guard;
    ctx->file_guard_user = user;
}
