#include "base/context.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"

#include <string.h>
#include <time.h>

void
base_set_error(base_context *ctx, const char *format, ...)
{
    char message[BASE_MESSAGE_SIZE]; /* an argument may be the previous message */
    va_list args;

    va_start(args, format);
    base_vformat(ctx, message, sizeof message, format, args);
    va_end(args);
    memcpy(ctx->error, message, strlen(message) + 1);
}

void
base_prefix_error(base_context *ctx, const char *format, ...)
{
    char prefix[BASE_MESSAGE_SIZE];
    va_list args;

    va_start(args, format);
    base_vformat(ctx, prefix, sizeof prefix, format, args);
    va_end(args);
    base_set_error(ctx, "%s%s", prefix, ctx->error);
}

base_status
base_warn(base_context *ctx, const char *format, ...)
{
    char message[BASE_MESSAGE_SIZE];
    va_list args;

    if (ctx->team != NULL)
        return BASE_OK;
    va_start(args, format);
    base_vformat(ctx, message, sizeof message, format, args);
    va_end(args);

    BASE_TRY(BASE_RESERVE(ctx, ctx->warnings, ctx->warning_capacity, ctx->warning_count + 1));
    char *copy = base_copy_text(ctx, message, strlen(message));
    if (copy == NULL)
        return BASE_STATUS(ERR_NO_MEMORY);
    ctx->warnings[ctx->warning_count++] = copy;
    return BASE_OK;
}

void
base_stage(base_context *ctx, const char *stage, uint64_t total)
{
    ctx->stage = stage;
    ctx->stage_total = total;
    ctx->stage_done = 0;
}

double
base_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double
stage_fraction(const base_context *ctx)
{
    if (ctx->stage_total == 0)
        return -1;
    double fraction = (double)ctx->stage_done / (double)ctx->stage_total;
    return BASE_MIN(fraction, 1.0);
}

base_status
base_poll(base_context *ctx, uint64_t done)
{
    if (ctx->team != NULL)
        return base_team_poll(ctx, done);
    ctx->stage_done += done;
    if (ctx->progress == NULL && ctx->deadline == 0)
        return BASE_OK;

    double now = base_now();
    if (ctx->deadline > 0 && now > ctx->deadline)
        return base_fail(ctx, BASE_STATUS(ERR_TIME_LIMIT), "the time limit passed while %s",
                         ctx->stage);
    if (ctx->progress == NULL || now < ctx->next_progress)
        return BASE_OK;
    if (ctx->progress(ctx->progress_user, ctx->stage, stage_fraction(ctx)) != 0)
        return base_fail(ctx, BASE_STATUS(ERR_CANCELLED), "cancelled");
    ctx->next_progress = now + ctx->progress_interval;
    return BASE_OK;
}
