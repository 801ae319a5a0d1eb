/* What a question is asked of, checked and resolved. */
#ifndef PLAN_REQUEST_H
#define PLAN_REQUEST_H

#include "network/phenotypes.h"
#include "plan/budget.h"

struct ab_request {
    const ab_network *network;
    ab_options options;
    ab_start *start; /* resolved */
    char *grouping;  /* a pattern: '-' for a variable outside it; NULL for none */
    struct ab_phenotypes phenotypes;
    struct ab_leaf_cache *leaf_cache; /* or NULL; for requests with the same options */
    bool exact_only;             /* an analysis fails with AB_ERR_TOO_LARGE where it would sample */
    bool plans_briefly;          /* the decomposition of a network like this one was given up */
    bool one_of_many;            /* only the attractors' probabilities are wanted, and soon */
    struct ab_deadline deadline; /* the caller's, which closing restores */
    struct ab_findings *findings; /* of an analysis, once there is one */
};

/* `options` may be NULL, and must outlive the request. Close it even after a failure. */
ab_status ab_request_open(ab_context *ctx, const ab_network *network, const ab_options *options,
                          struct ab_request *request);
void ab_request_close(ab_context *ctx, struct ab_request *request);

/* Gives the request a grouping that has no variable yet. */
ab_status ab_request_begin_grouping(ab_context *ctx, struct ab_request *request);

/*
 * If `status` is a limit at which the options keep a result, puts it in `partial`, warns with the
 * context's message, and lifts the time limit for what little remains. Otherwise returns it.
 */
ab_status ab_keep_partial(ab_context *ctx, const ab_options *options, ab_status status,
                          ab_status *partial);

/* What would make a partial result whole. */
static inline const char *
ab_shortfall_advice(ab_status partial)
{
    return partial == AB_ERR_TIME_LIMIT ? "allow more time" : "raise the effort";
}

/*
 * After the time limit was lifted to keep a result: brings it back for work that only narrows the
 * bounds, which gets a moment at least. Returns the deadline to restore.
 */
struct ab_deadline ab_resume_deadline(ab_context *ctx, const struct ab_request *request);

#endif
