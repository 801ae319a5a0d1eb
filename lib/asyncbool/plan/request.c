#include "plan/request.h"

#include "base/memory.h"
#include "network/settings.h"
#include "network/start.h"
#include "network/weights.h"

#include <string.h>

#define GRACE_SECONDS 0.25

ab_status
ab_request_begin_grouping(ab_context *ctx, struct ab_request *request)
{
    request->grouping = BASE_NEW(ctx, char, (uint64_t)request->network->variable_count + 1);
    if (request->grouping == NULL)
        return AB_ERR_NO_MEMORY;
    memset(request->grouping, '-', request->network->variable_count);
    return AB_OK;
}

ab_status
ab_request_open(ab_context *ctx, const ab_network *network, const ab_options *options,
                struct ab_request *request)
{
    const ab_options *resolved = &request->options;

    *request = (struct ab_request){.network = network, .deadline = ab_deadline_share(ctx, 1)};
    BASE_TRY(ab_options_resolve(ctx, options, &request->options));
    BASE_TRY(ab_weights_check(ctx, resolved->weights, network));
    BASE_TRY(ab_start_resolve(ctx, network, resolved->start, &request->start));
    if (resolved->grouping != NULL) {
        BASE_TRY(ab_request_begin_grouping(ctx, request));
        BASE_TRY(ab_names_parse(ctx, network, resolved->grouping, request->grouping));
    }
    return ab_phenotypes_parse(ctx, network, resolved->phenotypes, resolved->phenotype_count,
                               &request->phenotypes);
}

void
ab_request_close(ab_context *ctx, struct ab_request *request)
{
    ab_deadline_restore(ctx, request->deadline);
    ab_start_free(request->start);
    base_free(request->grouping);
    ab_phenotypes_clear(&request->phenotypes);
}

ab_status
ab_keep_partial(ab_context *ctx, const ab_options *options, ab_status status, ab_status *partial)
{
    if ((status != AB_ERR_TIME_LIMIT && status != AB_ERR_NO_MEMORY) ||
        options->at_limit != AB_AT_LIMIT_KEEP)
        return status;
    *partial = status;
    if (status == AB_ERR_TIME_LIMIT)
        ab_deadline_lift(ctx);
    return base_warn(ctx, "%s", ctx->error);
}

struct ab_deadline
ab_resume_deadline(ab_context *ctx, const struct ab_request *request)
{
    struct ab_deadline outer = {ctx->deadline};

    if (outer.time == 0 && request->deadline.time > 0)
        ctx->deadline = BASE_MAX(request->deadline.time, base_now() + GRACE_SECONDS);
    return outer;
}
