/* The region that a question names: from a graph, or else from decision diagrams. */
#include "base/memory.h"
#include "operational/region.h"
#include "plan/plan.h"
#include "reduce/reduce.h"

#include <asyncbool/questions.h>

#define NEAREST                                                                                    \
    "`operational` explains what some states reach, or an attractor if no start is given"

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

static ab_status
explain_in_dag(ab_context *ctx, const ab_dag *dag, const char *name, uint32_t component,
               size_t limit, ab_operational **out)
{
    size_t attractor;

    if (name == NULL)
        return ab_operational_from_component(ctx, dag, component, limit, out);
    BASE_TRY(ab_dag_lookup_attractor(ctx, dag, name, &attractor));
    return ab_operational_from_attractor(ctx, dag, attractor, limit, out);
}

ab_status
ab_operational_find(ab_context *ctx, const ab_network *network, const ab_options *options,
                    const char *states, const char *attractor, uint32_t component,
                    ab_operational **out)
{
    ab_options given = options != NULL ? *options : (ab_options){0};
    size_t limit = (size_t)BASE_MIN(given.row_limit, SIZE_MAX);
    ab_dag *dag;

    BASE_ENTER(ctx, out, network != NULL);
    if ((states != NULL) + (attractor != NULL) + (component != AB_NO_COMPONENT) != 1)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "name a region by one of states, an attractor and a component");
    if (states != NULL && given.start != NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "a region's states are its start, so it takes no other");
    if (states != NULL)
        return ab_operational_from_states(ctx, network, states, limit, out);
    if (attractor != NULL && !ab_plan_limits_states(&given))
        return ab_operational_from_named_attractor(ctx, network, attractor, limit, out);
    BASE_TRY(ab_plan_dag(ctx, network, &given, AB_NEED_ALL, NEAREST, &dag));
    ab_status status = explain_in_dag(ctx, dag, attractor, component, limit, out);
    ab_dag_free(dag);
    return status;
}
