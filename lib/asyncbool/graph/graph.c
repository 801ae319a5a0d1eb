/* What callers may ask of a graph, however it was filled. */
#include "graph/graph.h"

#include "base/memory.h"
#include "graph/csr.h"

#include <inttypes.h>
#include <string.h>

void
ab_graph_free(ab_graph *graph)
{
    if (!base_release(graph))
        return;
    ab_network_free(graph->network);
    base_free(graph->flips);
    base_free(graph->node_bit);
    base_free(graph->states);
    base_free(graph->slots);
    base_free(graph->first_edge);
    base_free(graph->edge_target);
    base_free(graph->edge_variable);
    base_free(graph);
}

const ab_network *
ab_graph_network(const ab_graph *graph)
{
    return graph->network;
}

uint64_t
ab_graph_index_count(const ab_graph *graph)
{
    return graph->node_count;
}

uint64_t
ab_graph_state_count(const ab_graph *graph)
{
    return graph->state_count;
}

uint64_t
ab_graph_transition_count(const ab_graph *graph)
{
    return graph->transition_count;
}

static void
write_listed_pattern(const ab_graph *graph, const uint32_t *nodes, size_t count,
                     char *restrict pattern)
{
    size_t words = graph->state_words, variables = graph->network->variable_count;

    for (size_t w = 0; w < words; w++) {
        uint64_t first = graph->states[(nodes[0] & AB_NODE_MASK) * words + w], varying = 0;
        for (size_t i = 1; i < count; i++)
            varying |= graph->states[(nodes[i] & AB_NODE_MASK) * words + w] ^ first;
        for (size_t v = 64 * w; v < BASE_MIN(64 * (w + 1), variables); v++)
            pattern[v] = "01**"[(first >> v % 64 & 1) + 2 * (varying >> v % 64 & 1)];
    }
}

/* A fixed variable has no bit. */
static void
write_whole_pattern(const ab_graph *graph, const uint32_t *nodes, size_t count,
                    char *restrict pattern)
{
    const uint32_t *bits = graph->node_bit;
    uint32_t first = nodes[0], varying = ab_varying_bits(nodes, count);
    size_t variables = graph->network->variable_count;

    for (size_t v = 0; v < variables; v++)
        pattern[v] = (char)(varying & bits[v] ? '*' : '0' + ((first & bits[v]) != 0));
    for (size_t v = 0; graph->layout.bits < variables && v < variables; v++)
        if (graph->network->variables[v].fixed == 1)
            pattern[v] = '1';
}

void
ab_graph_pattern(const ab_graph *graph, const uint32_t *nodes, size_t count, char *pattern)
{
    (ab_graph_is_list(graph) ? write_listed_pattern : write_whole_pattern)(graph, nodes, count,
                                                                           pattern);
    pattern[graph->network->variable_count] = '\0';
}

ab_status
ab_graph_state(ab_context *ctx, const ab_graph *graph, uint64_t index, char *pattern)
{
    BASE_REQUIRE(ctx, graph != NULL && pattern != NULL);
    uint32_t node = ab_graph_node(graph, (uint32_t)index);
    if (index >= graph->node_count || !ab_graph_has_node(graph, node))
        return base_fail(ctx, AB_ERR_ARGUMENT, "no state has the index %" PRIu64, index);
    ab_graph_pattern(graph, &node, 1, pattern);
    return AB_OK;
}

static bool
node_matches(const ab_graph *graph, uint32_t node, const char *pattern)
{
    for (uint32_t v = 0; v < graph->network->variable_count; v++)
        if (ab_graph_value(graph, node, v) != (pattern[v] == '1'))
            return false;
    return ab_graph_has_node(graph, node);
}

ab_status
ab_graph_lookup(ab_context *ctx, const ab_graph *graph, const char *pattern, uint64_t *index)
{
    BASE_ENTER(ctx, index, graph != NULL && pattern != NULL);
    uint32_t variables = graph->network->variable_count, node = 0;
    if (strspn(pattern, "01") != variables || pattern[variables] != '\0')
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "'%.80s' is not a state: it needs a 0 or 1 for each of the %u variables",
                         pattern, variables);

    if (ab_graph_is_list(graph))
        while (node + 1 < graph->node_count && !node_matches(graph, node, pattern))
            node++;
    else
        for (uint32_t v = 0; v < variables; v++)
            node |= pattern[v] == '1' ? graph->node_bit[v] : 0;
    if (!node_matches(graph, node, pattern))
        return base_fail(ctx, AB_ERR_ARGUMENT, "the state '%.80s' is not in the graph", pattern);
    *index = ab_graph_index(graph, node);
    return AB_OK;
}

ab_status
ab_graph_flip_masks(ab_context *ctx, const ab_graph *graph, uint32_t *masks)
{
    BASE_REQUIRE(ctx, graph != NULL && masks != NULL);
    if (ab_graph_is_list(graph))
        return base_fail(ctx, AB_ERR_ARGUMENT, "only the graph of all states has flip masks");
    base_stage(ctx, "listing flips", graph->node_count);
    for (uint32_t index = 0; index < graph->node_count; index++) {
        masks[index] = ab_graph_index(graph, graph->flips[ab_graph_node(graph, index)]);
        BASE_TRY(base_poll_loop(ctx, index));
    }
    return AB_OK;
}

static ab_status
list_edges(ab_context *ctx, const ab_graph *graph, ab_csr *csr)
{
    int64_t *next = csr->columns;

    base_stage(ctx, "listing transitions", graph->node_count);
    for (uint32_t index = 0; index < graph->node_count; index++) {
        int64_t *row = next;
        for (struct ab_edge edge = ab_edges(graph, ab_graph_node(graph, index));
             ab_next_edge(&edge);)
            *next++ = ab_graph_index(graph, edge.target);
        ab_sort_columns(row, (size_t)(next - row));
        csr->offsets[index + 1] = next - csr->columns;
        BASE_TRY(base_poll_loop(ctx, index));
    }
    return AB_OK;
}

ab_status
ab_graph_edges(ab_context *ctx, const ab_graph *graph, ab_csr **out)
{
    ab_csr *csr;

    BASE_ENTER(ctx, out, graph != NULL);
    BASE_TRY(ab_csr_new(ctx, graph->node_count, graph->node_count, graph->transition_count, &csr));
    return ab_csr_finish(list_edges(ctx, graph, csr), csr, out);
}
