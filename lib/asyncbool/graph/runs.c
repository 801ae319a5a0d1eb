#include "graph/runs.h"

#include "base/memory.h"
#include "symbolic/digraph.h"

/* The edges run against the flips, so that components are numbered from the last one reached. */
static ab_status
link_runs(ab_context *ctx, const uint32_t *flips, bool *absent, struct ab_digraph *graph)
{
    uint64_t edges = 0;

    for (uint32_t run = 0; run < graph->count; run++)
        edges += (uint64_t)__builtin_popcount(flips[run]);
    graph->first = BASE_NEW(ctx, uint32_t, (uint64_t)graph->count + 1);
    graph->sources = BASE_NEW(ctx, uint32_t, edges);
    if (graph->first == NULL || graph->sources == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t run = 0, next = 0; run < graph->count; run++) {
        absent[run] = flips[run] == AB_NO_RUN;
        for (uint32_t left = flips[run] & ~AB_NO_RUN; left != 0; left &= left - 1)
            graph->sources[next++] = run ^ (left & -left);
        graph->first[run + 1] = next;
        BASE_TRY((run + 1) % BASE_POLL_STRIDE == 0 ? base_poll(ctx, 0) : AB_OK);
    }
    return AB_OK;
}

/* By counting. */
static ab_status
sort_runs(ab_context *ctx, const struct ab_components *components, uint32_t count,
          struct ab_run_order *order)
{
    order->group_count = components->count;
    order->runs = BASE_NEW(ctx, uint32_t, count);
    order->first = BASE_NEW(ctx, uint32_t, (uint64_t)components->count + 2);
    if (order->runs == NULL || order->first == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t run = 0; run < count; run++)
        if (components->of[run] != AB_NO_VERTEX)
            order->first[components->of[run] + 2]++;
    for (uint32_t c = 0; c < components->count; c++)
        order->first[c + 2] += order->first[c + 1];
    for (uint32_t run = 0; run < count; run++)
        if (components->of[run] != AB_NO_VERTEX)
            order->runs[order->first[components->of[run] + 1]++] = run;
    return AB_OK;
}

ab_status
ab_order_runs(ab_context *ctx, const uint32_t *flips, uint32_t count, struct ab_run_order *order)
{
    struct ab_digraph graph = {.count = count};
    struct ab_components components;
    bool *absent = BASE_NEW(ctx, bool, count);
    ab_status status = ab_components_new(ctx, count, &components);

    if (status == AB_OK)
        status = absent != NULL ? link_runs(ctx, flips, absent, &graph) : AB_ERR_NO_MEMORY;
    if (status == AB_OK) {
        ab_components_find(&graph, absent, &components);
        status = sort_runs(ctx, &components, count, order);
    }
    ab_components_clear(&components);
    ab_digraph_clear(&graph);
    base_free(absent);
    return status;
}

void
ab_run_order_clear(struct ab_run_order *order)
{
    base_free(order->runs);
    base_free(order->first);
}
