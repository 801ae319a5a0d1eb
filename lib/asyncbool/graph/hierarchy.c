/* The DAG's edges, and what follows from them: levels, roots, and who reaches whom. */
#include "base/memory.h"
#include "graph/csr.h"
#include "graph/dag.h"

#include <string.h>

typedef void edge_visitor(void *data, uint32_t from, uint32_t to);

/* Visits every transition between two components, by source in topological or reverse order. */
BASE_INLINE ab_status
each_crossing(ab_context *ctx, const ab_dag *dag, bool reverse, edge_visitor *visit, void *data)
{
    uint32_t states = (uint32_t)dag->graph->state_count;
    struct ab_numbering numbering;
    ab_status status = AB_OK;

    BASE_TRY(ab_dag_number(ctx, dag, &numbering));
    base_stage(ctx, "following transitions", states);
    for (uint32_t i = 0; i < states && status == AB_OK; i++) {
        uint32_t node = dag->order[reverse ? states - 1 - i : i] & AB_NODE_MASK;
        uint32_t from = numbering.component[node];
        for (struct ab_edge edge = ab_edges(dag->graph, node); ab_next_edge(&edge);)
            if (numbering.component[edge.target] != from)
                visit(data, from, numbering.component[edge.target]);
        status = base_poll_loop(ctx, i);
    }
    ab_numbering_clear(&numbering);
    return status;
}

static inline void
raise_level(void *data, uint32_t from, uint32_t to)
{
    uint32_t *levels = data;

    levels[to] = BASE_MAX(levels[to], levels[from] + 1);
}

ab_status
ab_dag_levels(ab_context *ctx, const ab_dag *dag, uint32_t *levels)
{
    BASE_REQUIRE(ctx, dag != NULL && levels != NULL);
    for (uint32_t component = 0; component < dag->component_count; component++)
        levels[component] = 1;
    return each_crossing(ctx, dag, false, raise_level, levels);
}

static inline void
clear_target(void *data, uint32_t from, uint32_t to)
{
    (void)from;
    ((uint8_t *)data)[to] = 0;
}

ab_status
ab_dag_roots(ab_context *ctx, const ab_dag *dag, uint8_t *flags)
{
    BASE_REQUIRE(ctx, dag != NULL && flags != NULL);
    memset(flags, 1, dag->component_count);
    return each_crossing(ctx, dag, false, clear_target, flags);
}

static ab_status
flag_one(ab_context *ctx, const ab_dag *dag, uint32_t component, uint8_t *flags)
{
    BASE_TRY(ab_check_component(ctx, dag, component));
    memset(flags, 0, dag->component_count);
    flags[component] = 1;
    return AB_OK;
}

static inline void
spread_back(void *data, uint32_t from, uint32_t to)
{
    ((uint8_t *)data)[from] |= ((uint8_t *)data)[to];
}

ab_status
ab_dag_attraction_set(ab_context *ctx, const ab_dag *dag, uint32_t component, uint8_t *flags)
{
    BASE_REQUIRE(ctx, dag != NULL && flags != NULL);
    BASE_TRY(flag_one(ctx, dag, component, flags));
    return each_crossing(ctx, dag, true, spread_back, flags);
}

static inline void
spread_on(void *data, uint32_t from, uint32_t to)
{
    spread_back(data, to, from);
}

ab_status
ab_dag_reachability_set(ab_context *ctx, const ab_dag *dag, uint32_t component, uint8_t *flags)
{
    BASE_REQUIRE(ctx, dag != NULL && flags != NULL);
    BASE_TRY(flag_one(ctx, dag, component, flags));
    return each_crossing(ctx, dag, false, spread_on, flags);
}

struct edge_list {
    uint32_t *last_source; /* of each component, plus 1: it tells a repeated edge */
    uint64_t count;
    ab_csr *csr; /* NULL while counting */
};

static inline void
add_edge(void *data, uint32_t from, uint32_t to)
{
    struct edge_list *list = data;

    if (list->last_source[to] == from + 1)
        return;
    list->last_source[to] = from + 1;
    if (list->csr != NULL) {
        list->csr->columns[list->count] = to;
        list->csr->offsets[from + 1]++;
    }
    list->count++;
}

static ab_status
list_edges(ab_context *ctx, const ab_dag *dag, struct edge_list *list)
{
    uint32_t count = dag->component_count;

    BASE_TRY(each_crossing(ctx, dag, false, add_edge, list));
    BASE_TRY(ab_csr_new(ctx, count, count, list->count, &list->csr));
    memset(list->last_source, 0, count * sizeof *list->last_source);
    list->count = 0;
    BASE_TRY(each_crossing(ctx, dag, false, add_edge, list));

    int64_t *offsets = list->csr->offsets;
    for (uint32_t row = 0; row < count; row++) {
        ab_sort_columns(list->csr->columns + offsets[row], (size_t)offsets[row + 1]);
        offsets[row + 1] += offsets[row];
        BASE_TRY(base_poll_loop(ctx, row));
    }
    return AB_OK;
}

ab_status
ab_dag_edges(ab_context *ctx, const ab_dag *dag, ab_csr **out)
{
    BASE_ENTER(ctx, out, dag != NULL);
    struct edge_list list = {.last_source = BASE_NEW(ctx, uint32_t, dag->component_count)};
    if (list.last_source == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = list_edges(ctx, dag, &list);
    base_free(list.last_source);
    return ab_csr_finish(status, list.csr, out);
}
