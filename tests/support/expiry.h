/* A time limit that passes at a chosen poll, so that a test does not race the clock. */
#ifndef TESTS_SUPPORT_EXPIRY_H
#define TESTS_SUPPORT_EXPIRY_H

#include "base/context.h"

#include <string.h>

/* From some poll of a stage on, any time limit that is in force has passed. */
struct expiry {
    ab_context *ctx;
    const char *stage; /* NULL for any */
    int polls;
};

static inline int
expire(void *argument, const char *stage, double fraction)
{
    struct expiry *expiry = argument;
    bool counts = expiry->stage == NULL || strcmp(stage, expiry->stage) == 0;

    (void)fraction;
    if (counts && --expiry->polls <= 0 && expiry->ctx->deadline > 0)
        ab_context_set_time_limit(expiry->ctx, 1e-300);
    return 0;
}

static inline ab_context *
expiring_context(struct expiry *expiry)
{
    ab_context *ctx = expiry->ctx = ab_context_new();

    ctx->progress_interval = 0;
    ab_context_set_threads(ctx, 1);
    ab_context_set_time_limit(ctx, 1e6);
    ab_context_set_progress(ctx, expire, expiry);
    return ctx;
}

#endif
