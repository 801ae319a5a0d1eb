/* What callers may ask of a DAG. */
#include "graph/dag.h"

#include "base/memory.h"
#include "graph/csr.h"

#include <string.h>

const ab_graph *
ab_dag_graph(const ab_dag *dag)
{
    return dag->graph;
}

uint64_t
ab_dag_component_count(const ab_dag *dag)
{
    return dag->component_count;
}

uint64_t
ab_dag_largest_component(const ab_dag *dag)
{
    return dag->largest_component;
}

uint64_t
ab_dag_level_count(const ab_dag *dag)
{
    return dag->level_count;
}

size_t
ab_dag_attractor_count(const ab_dag *dag)
{
    return dag->attractor_count;
}

uint64_t
ab_dag_attractor_size(const ab_dag *dag, size_t attractor)
{
    return attractor < dag->attractor_count ? dag->attractors[attractor].count : 0;
}

static ab_status
check_number(ab_context *ctx, const char *what, size_t number, size_t count)
{
    if (number < count)
        return AB_OK;
    return base_fail(ctx, AB_ERR_ARGUMENT, "there is no %s %zu: they count from 0 to %zu", what,
                     number, count - 1);
}

ab_status
ab_check_attractor(ab_context *ctx, const ab_dag *dag, size_t attractor)
{
    return check_number(ctx, "attractor", attractor, dag->attractor_count);
}

ab_status
ab_check_component(ab_context *ctx, const ab_dag *dag, uint32_t component)
{
    return check_number(ctx, "component", component, dag->component_count);
}

ab_status
ab_dag_attractor_pattern(ab_context *ctx, const ab_dag *dag, size_t attractor, char *pattern)
{
    BASE_REQUIRE(ctx, dag != NULL && pattern != NULL);
    BASE_TRY(ab_check_attractor(ctx, dag, attractor));
    struct ab_range span = dag->attractors[attractor];
    ab_graph_pattern(dag->graph, dag->order + span.first, span.count, pattern);
    return AB_OK;
}

ab_status
ab_dag_attractors(ab_context *ctx, const ab_dag *dag, char *patterns, uint64_t *sizes)
{
    BASE_REQUIRE(ctx, dag != NULL && patterns != NULL && sizes != NULL);
    size_t width = ab_network_variable_count(ab_graph_network(dag->graph)) + 1;

    base_stage(ctx, "listing attractors", dag->attractor_count);
    for (size_t i = 0; i < dag->attractor_count; i++) {
        BASE_TRY(ab_dag_attractor_pattern(ctx, dag, i, patterns + i * width));
        sizes[i] = ab_dag_attractor_size(dag, i);
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

ab_status
ab_dag_attractor_components(ab_context *ctx, const ab_dag *dag, uint32_t *components)
{
    uint32_t component = 0;

    BASE_REQUIRE(ctx, dag != NULL && components != NULL);
    base_stage(ctx, "numbering components", dag->graph->state_count);
    for (uint32_t at = 0; at < dag->graph->state_count; at++) {
        if ((dag->order[at] & ~AB_NODE_MASK) == AB_TERMINAL)
            *components++ = component;
        component += !(dag->order[at] & AB_CONTINUES);
        BASE_TRY(base_poll_loop(ctx, at));
    }
    return AB_OK;
}

static ab_status
fill_numbering(ab_context *ctx, const ab_dag *dag, struct ab_numbering *numbering)
{
    const ab_graph *graph = dag->graph;
    uint32_t count = 0;

    if (graph->state_count < graph->node_count)
        memset(numbering->component, 0xFF, graph->node_count * sizeof(uint32_t));
    base_stage(ctx, "numbering components", graph->state_count);
    for (uint32_t at = 0; at < graph->state_count; at++) {
        count += !(dag->order[at] & AB_CONTINUES);
        numbering->component[dag->order[at] & AB_NODE_MASK] = count - 1;
        numbering->first[count] = at + 1;
        BASE_TRY(base_poll_loop(ctx, at));
    }
    return AB_OK;
}

ab_status
ab_dag_number(ab_context *ctx, const ab_dag *dag, struct ab_numbering *numbering)
{
    ab_status status = AB_ERR_NO_MEMORY;

    numbering->component = BASE_NEW(ctx, uint32_t, dag->graph->node_count);
    numbering->first = BASE_NEW(ctx, uint32_t, dag->component_count + 1);
    if (numbering->component != NULL && numbering->first != NULL)
        status = fill_numbering(ctx, dag, numbering);
    if (status != AB_OK)
        ab_numbering_clear(numbering);
    return status;
}

void
ab_numbering_clear(struct ab_numbering *numbering)
{
    base_free(numbering->component);
    base_free(numbering->first);
    *numbering = (struct ab_numbering){0};
}

ab_status
ab_dag_state_components(ab_context *ctx, const ab_dag *dag, uint32_t *components)
{
    struct ab_numbering numbering;
    ab_status status = AB_OK;

    BASE_REQUIRE(ctx, dag != NULL && components != NULL);
    BASE_TRY(ab_dag_number(ctx, dag, &numbering));
    for (uint32_t index = 0; index < dag->graph->node_count && status == AB_OK; index++) {
        components[index] = numbering.component[ab_graph_node(dag->graph, index)];
        status = base_poll_loop(ctx, index);
    }
    ab_numbering_clear(&numbering);
    return status;
}

/* Going through the states by index leaves every row sorted. Uses the numbering up. */
static ab_status
list_members(ab_context *ctx, const ab_dag *dag, struct ab_numbering *numbering, ab_csr *csr)
{
    for (uint32_t component = 0; component <= dag->component_count; component++)
        csr->offsets[component] = numbering->first[component];
    base_stage(ctx, "listing members", dag->graph->node_count);
    for (uint32_t index = 0; index < dag->graph->node_count; index++) {
        uint32_t component = numbering->component[ab_graph_node(dag->graph, index)];
        if (component != AB_NO_COMPONENT)
            csr->columns[numbering->first[component]++] = index;
        BASE_TRY(base_poll_loop(ctx, index));
    }
    return AB_OK;
}

ab_status
ab_dag_members(ab_context *ctx, const ab_dag *dag, ab_csr **out)
{
    struct ab_numbering numbering;
    ab_csr *csr;

    BASE_ENTER(ctx, out, dag != NULL);
    BASE_TRY(ab_csr_new(ctx, dag->component_count, dag->graph->node_count, dag->graph->state_count,
                        &csr));
    ab_status status = ab_dag_number(ctx, dag, &numbering);
    if (status == AB_OK)
        status = list_members(ctx, dag, &numbering, csr);
    ab_numbering_clear(&numbering);
    return ab_csr_finish(status, csr, out);
}
