/* Diagrams of the transition graph and of its DAG. */
#include "base/memory.h"
#include "export/exporter.h"
#include "graph/dag.h"

/* A document takes about this much, and twice that while it grows. */
enum {
    BYTES_PER_NODE = 150,
    BYTES_PER_EDGE = 70
};

struct drawing {
    struct ab_exporter exporter;
    ab_context *ctx;
    const ab_dag *dag;
    uint32_t *levels;
    char *pattern;
};

static ab_status
check_size(ab_context *ctx, uint64_t nodes, uint64_t edges)
{
    return base_check_memory(ctx, BYTES_PER_NODE * (double)nodes + BYTES_PER_EDGE * (double)edges,
                             "the diagram", "allow it fewer nodes, to get a summary");
}

static enum ab_role
role_of(uint32_t entry)
{
    return entry & AB_TERMINAL ? AB_ROLE_ATTRACTOR : AB_ROLE_PLAIN;
}

static ab_status
draw_components(struct drawing *job)
{
    const ab_dag *dag = job->dag;
    const uint32_t *entry = dag->order;
    ab_csr *edges;

    BASE_TRY(ab_dag_edges(job->ctx, dag, &edges));
    const int64_t *offsets = ab_csr_offsets(edges), *targets = ab_csr_columns(edges);
    ab_status status =
        check_size(job->ctx, dag->component_count, (uint64_t)offsets[dag->component_count]);
    ab_exporter_caption(&job->exporter, "Components by level", dag->graph->network);
    base_stage(job->ctx, "drawing", 2 * (uint64_t)dag->component_count);
    for (uint32_t id = 0; id < dag->component_count && status == AB_OK; id++) {
        struct ab_exporter_node node = {.id = id,
                                        .role = role_of(*entry),
                                        .pattern = job->pattern,
                                        .states = ab_component_size(entry),
                                        .level = job->levels[id]};
        ab_graph_pattern(dag->graph, entry, node.states, job->pattern);
        ab_exporter_node(&job->exporter, &node);
        entry += node.states;
        status = base_poll(job->ctx, 1);
    }
    for (uint32_t id = 0; id < dag->component_count && status == AB_OK; id++) {
        for (int64_t at = offsets[id]; at < offsets[id + 1]; at++)
            ab_exporter_edge(&job->exporter, &(struct ab_exporter_edge){
                                                 .source = id, .target = (uint32_t)targets[at]});
        status = base_poll(job->ctx, 1);
    }
    if (status == AB_OK)
        ab_exporter_rows(&job->exporter, job->levels, dag->component_count, dag->level_count);
    ab_csr_free(edges);
    return status;
}

static ab_status
draw_transitions(struct drawing *job)
{
    const ab_graph *graph = job->dag->graph;
    const uint32_t *order = job->dag->order;

    BASE_TRY(check_size(job->ctx, graph->state_count, graph->transition_count));
    ab_exporter_caption(&job->exporter, "States and transitions", graph->network);
    base_stage(job->ctx, "drawing", 2 * graph->state_count);
    for (uint32_t at = 0, components = 0; at < graph->state_count; at++) {
        components += !(order[at] & AB_CONTINUES);
        ab_graph_pattern(graph, order + at, 1, job->pattern);
        ab_exporter_node(&job->exporter, &(struct ab_exporter_node){
                                             .id = ab_graph_index(graph, order[at] & AB_NODE_MASK),
                                             .role = role_of(order[at]),
                                             .pattern = job->pattern,
                                             .level = job->levels[components - 1]});
        BASE_TRY(base_poll(job->ctx, 1));
    }
    for (uint32_t at = 0; at < graph->state_count; at++) {
        for (struct ab_edge edge = ab_edges(graph, order[at] & AB_NODE_MASK); ab_next_edge(&edge);)
            ab_exporter_edge(
                &job->exporter,
                &(struct ab_exporter_edge){
                    .source = ab_graph_index(graph, edge.source),
                    .target = ab_graph_index(graph, edge.target),
                    .role = role_of(order[at]),
                    .variable = graph->network->names.names[ab_edge_variable(graph, &edge)]});
        BASE_TRY(base_poll(job->ctx, 1));
    }
    return AB_OK;
}

static ab_status
draw(ab_context *ctx, const ab_dag *dag, bool states, size_t max_nodes, ab_diagram_format format,
     ab_diagram **out)
{
    struct drawing job = {.ctx = ctx, .dag = dag};
    ab_status status = AB_ERR_NO_MEMORY;

    BASE_TRY(ab_exporter_begin(ctx, &job.exporter, format));
    if (max_nodes > 0 && (states ? dag->graph->state_count : dag->component_count) > max_nodes)
        return ab_exporter_finish(&job.exporter, ab_draw_summary(&job.exporter, dag, max_nodes),
                                  out);

    job.levels = BASE_NEW(ctx, uint32_t, dag->component_count);
    job.pattern = BASE_NEW(ctx, char, dag->graph->network->variable_count + 1);
    if (job.levels != NULL && job.pattern != NULL)
        status = ab_dag_levels(ctx, dag, job.levels);
    if (status == AB_OK)
        status = states ? draw_transitions(&job) : draw_components(&job);
    base_free(job.levels);
    base_free(job.pattern);
    return ab_exporter_finish(&job.exporter, status, out);
}

ab_status
ab_diagram_of_components(ab_context *ctx, const ab_dag *dag, size_t max_nodes,
                         ab_diagram_format format, ab_diagram **out)
{
    BASE_ENTER(ctx, out, dag != NULL);
    return draw(ctx, dag, false, max_nodes, format, out);
}

ab_status
ab_diagram_of_transitions(ab_context *ctx, const ab_dag *dag, size_t max_nodes,
                          ab_diagram_format format, ab_diagram **out)
{
    BASE_ENTER(ctx, out, dag != NULL);
    return draw(ctx, dag, true, max_nodes, format, out);
}
