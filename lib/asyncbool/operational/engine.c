/* The region that some states reach: from a graph, or else from decision diagrams. */
#include "base/memory.h"
#include "operational/region.h"
#include "plan/plan.h"
#include "reduce/reduce.h"

struct explanation {
    const ab_network *network;
    const char *pattern;
    size_t limit;
    ab_operational **out;
};

static ab_status
from_graph(ab_context *ctx, struct ab_request *request, const ab_graph *graph, void *job)
{
    const struct explanation *e = job;
    (void)request;
    return ab_explain_pattern(ctx, e->network, graph, e->pattern, e->limit, e->out);
}

static ab_status
from_diagrams(ab_context *ctx, struct ab_request *request, void *job)
{
    const struct explanation *e = job;
    (void)request;
    return ab_explain_symbolically(ctx, e->network, e->pattern, e->limit, e->out);
}

static ab_status
explain(ab_context *ctx, ab_start *start, struct explanation *e)
{
    static const struct ab_solver solver = {AB_NEED_REGION, from_graph, from_diagrams, NULL};
    struct ab_request request;
    ab_network *reduced;

    BASE_TRY(ab_reduce_around(ctx, e->network, e->pattern, &reduced));
    ab_status status = ab_request_open(ctx, reduced, &(ab_options){.start = start}, &request);
    if (status == AB_OK)
        status = ab_plan_run(ctx, &request, &solver, e);
    ab_request_close(ctx, &request);
    ab_network_free(reduced);
    return status;
}

ab_status
ab_operational_from_states(ab_context *ctx, const ab_network *network, const char *states,
                           size_t limit, ab_operational **out)
{
    ab_start *start;
    char *pattern;

    BASE_ENTER(ctx, out, network != NULL && states != NULL);
    BASE_TRY(ab_states_parse(ctx, network, states, &pattern));
    ab_status status =
        ab_start_from_patterns(ctx, network, (const char *const[]){pattern}, NULL, 1, &start);
    if (status == AB_OK)
        status = explain(ctx, start, &(struct explanation){network, pattern, limit, out});
    ab_start_free(start);
    base_free(pattern);
    return status;
}
