#include "symbolic/encoding.h"

#include "base/memory.h"

#include <string.h>

enum {
    VARIABLES_PER_POLL = 64
};

/* Builds the graph of the free variables, numbered for now in the network's order. */
struct wiring {
    ab_context *ctx;
    const ab_network *network;
    const struct ab_encoding *encoding;
    struct ab_digraph graph;
    size_t edge_count, edge_capacity;
    struct ab_ternary_logic rules;
    uint32_t *seen, *stack; /* for each gate */
    uint32_t *partner;      /* the next in a ring of variables that must share a module */
};

static ab_status
add_source(struct wiring *w, uint32_t variable)
{
    if (w->edge_count >= UINT32_MAX / 8)
        return base_fail(w->ctx, AB_ERR_NO_MEMORY, "the network has over 500 million interactions");
    BASE_TRY(BASE_RESERVE(w->ctx, w->graph.sources, w->edge_capacity, w->edge_count + 1));
    w->graph.sources[w->edge_count++] = w->encoding->positions[variable];
    return AB_OK;
}

static inline void
push_gate(struct wiring *w, ab_literal literal, uint32_t stamp, size_t *depth)
{
    uint32_t gate = ab_literal_gate(literal);

    if (ab_ternary_verdict(w->rules.gates[gate], 0) == AB_PERHAPS && w->seen[gate] != stamp) {
        w->seen[gate] = stamp;
        w->stack[(*depth)++] = gate;
    }
}

/* Adds the regulators that the constants have not silenced. */
static ab_status
add_regulators(struct wiring *w, uint32_t variable)
{
    size_t depth = 0;

    push_gate(w, w->network->variables[variable].rule, variable + 1, &depth);
    while (depth > 0) {
        const struct ab_gate *gate = &w->network->logic.gates[w->stack[--depth]];
        if (gate->kind == AB_GATE_VARIABLE) {
            BASE_TRY(add_source(w, gate->left));
        } else {
            push_gate(w, gate->right, variable + 1, &depth);
            push_gate(w, gate->left, variable + 1, &depth);
        }
    }
    return variable % VARIABLES_PER_POLL == VARIABLES_PER_POLL - 1 ? base_poll(w->ctx, 0) : AB_OK;
}

static void
link_inputs(struct wiring *w, const struct ab_start_group *group)
{
    uint32_t first = AB_NO_VERTEX;

    for (uint32_t i = 0; i < group->width; i++) {
        uint32_t v = group->variables[i];
        if (w->encoding->trap_space[v] != '*' || !ab_network_is_input(w->network, v))
            continue;
        if (first == AB_NO_VERTEX)
            first = v;
        w->partner[v] = w->partner[first];
        w->partner[first] = v;
    }
}

static ab_status
add_edges(struct wiring *w, const ab_start *start)
{
    const ab_network *network = w->network;
    const char *trap_space = w->encoding->trap_space;

    ab_ternary_read_pattern(&w->rules, trap_space);
    ab_ternary_evaluate(&w->rules);
    for (uint32_t v = 0; v < network->variable_count; v++)
        w->partner[v] = v;
    for (size_t g = 0; start != NULL && g < start->group_count; g++)
        link_inputs(w, &start->groups[g]);
    for (uint32_t position = 0; position < w->graph.count; position++) {
        uint32_t v = w->encoding->variables[position];

        BASE_TRY(add_regulators(w, v));
        if (w->partner[v] != v)
            BASE_TRY(add_source(w, w->partner[v]));
        if (network->variables[v].threshold > 1 && trap_space[v - 1] == '*')
            BASE_TRY(add_source(w, v - 1));
        if (v + 1 < network->variable_count && network->variables[v + 1].threshold > 1 &&
            trap_space[v + 1] == '*')
            BASE_TRY(add_source(w, v + 1));
        w->graph.first[position + 1] = (uint32_t)w->edge_count;
    }
    return AB_OK;
}

static ab_status
build_graph(ab_context *ctx, const ab_network *network, const ab_start *start,
            const struct ab_encoding *encoding, struct ab_digraph *graph)
{
    size_t gates = network->logic.count;
    struct wiring w = {
        .ctx = ctx, .network = network, .encoding = encoding, .graph.count = encoding->count};
    ab_status status = ab_ternary_open_rules(ctx, network, &w.rules);

    w.graph.first = BASE_NEW(ctx, uint32_t, (uint64_t)encoding->count + 1);
    w.seen = BASE_NEW(ctx, uint32_t, gates);
    w.stack = BASE_NEW(ctx, uint32_t, gates);
    w.partner = BASE_NEW(ctx, uint32_t, network->variable_count);
    if (w.graph.first == NULL || w.seen == NULL || w.stack == NULL || w.partner == NULL)
        status = AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        status = BASE_RESERVE(ctx, w.graph.sources, w.edge_capacity, 4 * (uint64_t)encoding->count);
    if (status == AB_OK)
        status = add_edges(&w, start);
    ab_ternary_close(&w.rules);
    base_free(w.seen);
    base_free(w.stack);
    base_free(w.partner);
    *graph = w.graph;
    return status;
}

/* Renumbers the free variables by their position in `components->finished`. */
static void
lay_out(struct ab_encoding *encoding, const struct ab_components *components)
{
    const uint32_t *order = components->finished;

    memcpy(encoding->members, encoding->variables, encoding->count * sizeof *encoding->members);
    encoding->module_count = components->count;
    for (uint32_t position = 0; position < encoding->count; position++) {
        encoding->variables[position] = encoding->members[order[position]];
        encoding->positions[encoding->variables[position]] = position;
        encoding->module_of[position] = components->of[order[position]];
        encoding->first_member[encoding->module_of[position]]++;
    }
    for (uint32_t m = 0; m < encoding->module_count; m++)
        encoding->first_member[m + 1] += encoding->first_member[m];
    for (uint32_t position = encoding->count; position-- > 0;)
        encoding->members[--encoding->first_member[encoding->module_of[position]]] = position;
}

static ab_status
allocate(ab_context *ctx, const char *trap_space, size_t n, struct ab_encoding *encoding)
{
    *encoding = (struct ab_encoding){.width = (uint32_t)n};
    encoding->trap_space = base_copy(ctx, trap_space, n, 1);
    encoding->variables = BASE_NEW(ctx, uint32_t, n);
    encoding->positions = BASE_NEW(ctx, uint32_t, n);
    encoding->module_of = BASE_NEW(ctx, uint32_t, n);
    encoding->members = BASE_NEW(ctx, uint32_t, n);
    encoding->first_member = BASE_NEW(ctx, uint32_t, n + 1);
    if (encoding->trap_space == NULL || encoding->variables == NULL ||
        encoding->positions == NULL || encoding->module_of == NULL || encoding->members == NULL ||
        encoding->first_member == NULL)
        return AB_ERR_NO_MEMORY;
    return AB_OK;
}

ab_status
ab_encoding_make(ab_context *ctx, const ab_network *network, const ab_start *start,
                 const char *trap_space, struct ab_ordering ordering, struct ab_encoding *encoding)
{
    size_t n = network->variable_count;
    struct ab_digraph graph = {0};
    struct ab_components components = {0};

    BASE_TRY(allocate(ctx, trap_space, network->variable_count, encoding));
    for (uint32_t v = 0; v < n; v++) {
        encoding->positions[v] = trap_space[v] == '*' ? encoding->count : AB_NO_VERTEX;
        if (trap_space[v] == '*')
            encoding->variables[encoding->count++] = v;
    }

    ab_status status = build_graph(ctx, network, start, encoding, &graph);
    if (status == AB_OK)
        status = ab_components_new(ctx, encoding->count, &components);
    if (status == AB_OK) {
        ab_components_find(&graph, NULL, &components);
        status = ab_digraph_order(ctx, &graph, ordering, components.finished);
    }
    if (status == AB_OK)
        lay_out(encoding, &components);
    ab_components_clear(&components);
    ab_digraph_clear(&graph);
    return status;
}

void
ab_encoding_clear(struct ab_encoding *encoding)
{
    base_free(encoding->trap_space);
    base_free(encoding->variables);
    base_free(encoding->positions);
    base_free(encoding->module_of);
    base_free(encoding->members);
    base_free(encoding->first_member);
    *encoding = (struct ab_encoding){0};
}

ab_set
ab_encoding_variable(struct ab_dd *dd, const struct ab_encoding *encoding, uint32_t variable)
{
    if (encoding->trap_space[variable] != '*')
        return encoding->trap_space[variable] == '1' ? AB_DD_TRUE : AB_DD_FALSE;
    return ab_dd_variable(dd, ab_value_var(encoding->positions[variable]));
}

ab_set
ab_encoding_var_set(struct ab_dd *dd, const struct ab_encoding *encoding, uint32_t module)
{
    ab_set var_set = AB_DD_TRUE;

    for (uint32_t i = encoding->first_member[module + 1]; i-- > encoding->first_member[module];)
        var_set = ab_dd_branch(dd, ab_value_var(encoding->members[i]), AB_DD_FALSE, var_set);
    return var_set;
}

ab_status
ab_encoding_literals(struct ab_dd *dd, const struct ab_encoding *encoding,
                     const struct ab_logic *logic, const ab_literal *literals, size_t count,
                     ab_set *out)
{
    ab_set *variables = AB_DD_NEW(dd, ab_set, encoding->width);
    if (variables == NULL)
        return dd->status;

    for (uint32_t v = 0; v < encoding->width; v++)
        variables[v] = ab_encoding_variable(dd, encoding, v);
    ab_status status = ab_dd_from_logic(dd, logic, variables, literals, count, out);
    base_free(variables);
    return status;
}

ab_status
ab_encoding_rules(struct ab_dd *dd, const ab_network *network, const struct ab_encoding *encoding,
                  ab_set *rules)
{
    for (uint32_t position = 0; position < encoding->count; position++)
        rules[position] = network->variables[encoding->variables[position]].rule;
    return ab_encoding_literals(dd, encoding, &network->logic, rules, encoding->count, rules);
}

ab_set
ab_encoding_admissible(struct ab_dd *dd, const ab_network *network,
                       const struct ab_encoding *encoding, uint32_t variable)
{
    ab_set admissible = AB_DD_TRUE;

    for (uint32_t v = variable; v <= variable + 1 && v < network->variable_count; v++) {
        if (network->variables[v].threshold > 1)
            admissible = ab_dd_minus(dd, admissible,
                                     ab_dd_minus(dd, ab_encoding_variable(dd, encoding, v),
                                                 ab_encoding_variable(dd, encoding, v - 1)));
    }
    return admissible;
}

ab_set
ab_encoding_rows(struct ab_dd *dd, const ab_network *network, const struct ab_encoding *encoding,
                 const struct ab_start_group *group, bool inputs_only)
{
    uint32_t mark = ab_dd_mark(dd);
    ab_set states = AB_DD_FALSE;
    bool limits = !inputs_only;

    for (uint32_t i = 0; i < group->width && !limits; i++)
        limits = ab_network_is_input(network, group->variables[i]);
    if (!limits)
        return AB_DD_TRUE;
    for (uint32_t r = 0; r < group->row_count && ab_dd_ok(dd); r++) {
        const char *row = group->rows + (size_t)r * group->width;
        ab_set fits = AB_DD_TRUE;

        for (uint32_t i = 0; i < group->width; i++) {
            uint32_t v = group->variables[i];
            if (row[i] != '*' && (!inputs_only || ab_network_is_input(network, v)))
                fits = ab_dd_and(dd, fits, ab_encoding_variable(dd, encoding, v) ^ (row[i] == '0'));
        }
        states = ab_dd_or(dd, states, fits);
        ab_dd_collect(dd, mark, &states, 1);
    }
    return states;
}

ab_set
ab_encoding_start(struct ab_dd *dd, const ab_network *network, const struct ab_encoding *encoding,
                  const ab_start *start)
{
    ab_set states = AB_DD_TRUE;

    for (uint32_t position = encoding->count; position-- > 0;)
        states =
            ab_dd_and(dd, states,
                      ab_encoding_admissible(dd, network, encoding, encoding->variables[position]));
    for (size_t g = 0; g < start->group_count; g++)
        states = ab_dd_and(dd, states,
                           ab_encoding_rows(dd, network, encoding, &start->groups[g], false));
    return states;
}
