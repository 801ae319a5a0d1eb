/* A region that is some nodes of a graph. */
#include "base/memory.h"
#include "base/text.h"
#include "graph/dag.h"
#include "operational/region.h"
#include "subspace/ternary.h"

#include <string.h>

enum {
    STATES_PER_POLL = 1024
};

struct reach {
    const ab_graph *graph;
    uint64_t *members; /* a bit for each node */
    size_t word_count;
    uint32_t state_count;
    uint32_t *stack;
    size_t stack_capacity;

    /* Under priorities the edges do not show a rule's value, so it is evaluated. Otherwise NULL. */
    const ab_network *given;
    ab_network view;
    struct ab_ternary_logic rule;

    char *pattern;
    uint64_t *row;
    uint64_t *folded; /* all 0 between uses */
};

static void
reach_clear(struct reach *reach)
{
    base_free(reach->members);
    base_free(reach->stack);
    ab_ternary_close(&reach->rule);
    base_free(reach->pattern);
    base_free(reach->row);
    base_free(reach->folded);
}

/* Clear it even if this fails. */
static ab_status
reach_init(ab_context *ctx, const ab_graph *graph, struct reach *reach)
{
    size_t words = graph->node_count / 64 + 1, variables = graph->network->variable_count;

    *reach = (struct reach){.graph = graph,
                            .members = BASE_NEW(ctx, uint64_t, words),
                            .word_count = words,
                            .pattern = BASE_NEW(ctx, char, variables + 1),
                            .row = BASE_NEW(ctx, uint64_t, variables / 64 + 1),
                            .folded = BASE_NEW(ctx, uint64_t, words)};
    base_stage(ctx, "following transitions", 0);
    return reach->members && reach->pattern && reach->row && reach->folded ? AB_OK
                                                                           : AB_ERR_NO_MEMORY;
}

/* Follows the edges of a member, and of all the new members that they lead to. */
static ab_status
spread_from(ab_context *ctx, struct reach *reach, uint32_t node)
{
    const ab_graph *graph = reach->graph;

    for (size_t depth = 0;; node = reach->stack[--depth]) {
        BASE_TRY(BASE_RESERVE(ctx, reach->stack, reach->stack_capacity,
                              depth + graph->network->variable_count + 1));
        for (struct ab_edge edge = ab_edges(graph, node); ab_next_edge(&edge);) {
            reach->stack[depth] = edge.target;
            depth += !ab_state_bit(reach->members, edge.target);
            reach->members[edge.target / 64] |= UINT64_C(1) << edge.target % 64;
        }
        BASE_TRY(base_poll_loop(ctx, reach->state_count++));
        if (depth == 0)
            return AB_OK;
    }
}

static uint32_t
lowest_node(size_t word, uint64_t bits)
{
    return (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(bits);
}

/* Encloses a few members at a time, together with the first. */
static ab_status
find_pattern(ab_context *ctx, const struct reach *reach)
{
    uint32_t variables = reach->graph->network->variable_count, nodes[1024], count = 0;
    char *part = BASE_NEW(ctx, char, variables + 1);
    ab_status status = part != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (size_t word = 0; word < reach->word_count && status == AB_OK; word++) {
        for (uint64_t left = reach->members[word]; left != 0; left &= left - 1)
            nodes[count++] = lowest_node(word, left);
        if (count + 64 <= BASE_LENGTH(nodes) && word + 1 < reach->word_count)
            continue;
        ab_graph_pattern(reach->graph, nodes, count, part);
        for (uint32_t v = 0; v < variables; v++)
            if (reach->pattern[v] != '*')
                reach->pattern[v] = part[v];
        count = 1;
        status = base_poll(ctx, 0);
    }
    base_free(part);
    return status;
}

static bool
value_by_edges(const ab_graph *graph, uint32_t node, uint32_t variable)
{
    bool value = ab_graph_value(graph, node, variable);

    for (struct ab_edge edge = ab_edges(graph, node); ab_next_edge(&edge);)
        value ^= ab_edge_variable(graph, &edge) == variable;
    return value;
}

static ab_status
open_rule(ab_context *ctx, struct reach *reach, uint32_t variable)
{
    const ab_network *given = reach->given;

    ab_ternary_close(&reach->rule);
    BASE_TRY(ab_ternary_open(ctx, given, &given->logic, &given->variables[variable].rule, 1,
                             &reach->rule));
    ab_ternary_read_pattern(&reach->rule, reach->pattern);
    return AB_OK;
}

static bool
value_by_rule(struct reach *reach, uint32_t variable, const uint32_t *regulators, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        bool on = ab_state_bit(reach->row, i);
        reach->rule.variables[regulators[i]] = (struct ab_ternary){{!on, on}};
    }
    ab_ternary_evaluate(&reach->rule);
    return ab_ternary_value(&reach->rule, reach->given->variables[variable].rule).may[1] & 1;
}

static ab_status
project_node(ab_context *ctx, struct reach *reach, uint32_t node, uint32_t variable,
             const uint32_t *regulators, struct ab_rows *rows)
{
    for (uint32_t i = 0; i < rows->width; i++)
        ab_put_bit(reach->row, i, ab_graph_value(reach->graph, node, regulators[i]));
    return ab_rows_mark(ctx, rows, reach->row,
                        reach->given != NULL
                            ? value_by_rule(reach, variable, regulators, rows->width)
                            : value_by_edges(reach->graph, node, variable));
}

/* The bits of a word number that can change a node's pattern on the regulators. */
static size_t
telling_bits(const ab_graph *graph, const uint32_t *regulators, uint32_t count)
{
    uint32_t bits = 0;

    if (ab_graph_is_list(graph))
        return SIZE_MAX;
    for (uint32_t i = 0; i < count; i++)
        bits |= graph->node_bit[regulators[i]];
    return bits / 64;
}

/* Words that agree on the regulators are folded together, and only their new bits looked at. */
static ab_status
project_reach(ab_context *ctx, void *data, uint32_t variable, const uint32_t *regulators,
              struct ab_rows *rows)
{
    struct reach *reach = data;
    size_t telling = telling_bits(reach->graph, regulators, rows->width), turn = 0;

    if (reach->given != NULL)
        BASE_TRY(open_rule(ctx, reach, variable));
    memset(reach->row, 0, rows->words * sizeof *reach->row);
    for (size_t word = 0; word < reach->word_count; word++) {
        uint64_t fresh = reach->members[word] & ~reach->folded[word & telling];
        for (uint64_t left = fresh; left != 0; left &= left - 1) {
            BASE_TRY(project_node(ctx, reach, lowest_node(word, left), variable, regulators, rows));
            if (rows->width == 0)
                return AB_OK;
            if (++turn % STATES_PER_POLL == 0)
                BASE_TRY(base_poll(ctx, 0));
        }
        if (fresh != 0)
            reach->folded[word & telling] |= fresh;
    }
    for (size_t word = 0; word < reach->word_count; word++)
        if (reach->members[word] != 0)
            reach->folded[word & telling] = 0;
    return AB_OK;
}

static ab_status
explain_reach(ab_context *ctx, const ab_network *network, struct reach *reach, const char *origin,
              size_t limit, ab_operational **out)
{
    char states[16];
    struct ab_region region = {network, false,         origin, reach->pattern,
                               states,  project_reach, reach};

    if (ab_has_priorities(network))
        reach->given = ab_network_as_given(network, &reach->view);
    base_format(ctx, states, sizeof states, "%u", reach->state_count);
    BASE_TRY(find_pattern(ctx, reach));
    return ab_region_explain(ctx, &region, limit, out);
}

ab_status
ab_explain_component(ab_context *ctx, const ab_dag *dag, const uint32_t *entry, size_t limit,
                     ab_operational **out)
{
    char *origin = BASE_NEW(ctx, char, dag->graph->network->variable_count + 1);
    struct reach reach;

    if (origin == NULL)
        return AB_ERR_NO_MEMORY;
    ab_graph_pattern(dag->graph, entry, ab_component_size(entry), origin);
    ab_status status = reach_init(ctx, dag->graph, &reach);
    if (status == AB_OK) {
        ab_put_bit(reach.members, *entry & AB_NODE_MASK, true);
        status = spread_from(ctx, &reach, *entry & AB_NODE_MASK);
    }
    if (status == AB_OK)
        status = explain_reach(ctx, dag->graph->network, &reach, origin, limit, out);
    reach_clear(&reach);
    base_free(origin);
    return status;
}

static bool
list_node_fits(const ab_graph *graph, uint32_t node, const char *pattern)
{
    for (uint32_t v = 0; pattern[v] != '\0'; v++)
        if (pattern[v] == '1' - ab_graph_value(graph, node, v))
            return false;
    return true;
}

static ab_status
spread_from_pattern(ab_context *ctx, struct reach *reach, const char *pattern)
{
    const ab_graph *graph = reach->graph;
    bool list = ab_graph_is_list(graph);
    uint32_t given = 0, on = 0;

    for (uint32_t v = 0; !list && pattern[v] != '\0'; v++) {
        given |= pattern[v] != '*' ? graph->node_bit[v] : 0;
        on |= pattern[v] == '1' ? graph->node_bit[v] : 0;
    }
    /* All the seeds are marked first, so that they are then walked in the order of memory. */
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t node = on, turn = 0; node < graph->node_count;
             node = (((node | given) + 1) & ~given) | on) {
            BASE_TRY(base_poll_loop(ctx, turn++));
            if (list ? !list_node_fits(graph, node, pattern) : !ab_graph_has_node(graph, node))
                continue;
            if (pass == 0)
                reach->members[node / 64] |= UINT64_C(1) << node % 64;
            else
                BASE_TRY(spread_from(ctx, reach, node));
        }
    return AB_OK;
}

ab_status
ab_explain_pattern(ab_context *ctx, const ab_network *network, const ab_graph *graph,
                   const char *pattern, size_t limit, ab_operational **out)
{
    struct reach reach;
    ab_status status = reach_init(ctx, graph, &reach);

    if (status == AB_OK)
        status = spread_from_pattern(ctx, &reach, pattern);
    if (status == AB_OK)
        status = explain_reach(ctx, network, &reach, pattern, limit, out);
    reach_clear(&reach);
    return status;
}

ab_status
ab_operational_from_component(ab_context *ctx, const ab_dag *dag, uint32_t component, size_t limit,
                              ab_operational **out)
{
    BASE_ENTER(ctx, out, dag != NULL);
    BASE_TRY(ab_check_component(ctx, dag, component));
    const uint32_t *entry = dag->order;
    for (uint32_t passed = 0; passed < component; passed++) {
        entry += ab_component_size(entry);
        BASE_TRY(base_poll_loop(ctx, passed));
    }
    return ab_explain_component(ctx, dag, entry, limit, out);
}

ab_status
ab_operational_from_attractor(ab_context *ctx, const ab_dag *dag, size_t attractor, size_t limit,
                              ab_operational **out)
{
    BASE_ENTER(ctx, out, dag != NULL);
    BASE_TRY(ab_check_attractor(ctx, dag, attractor));
    return ab_explain_component(ctx, dag, dag->order + dag->attractors[attractor].first, limit,
                                out);
}
