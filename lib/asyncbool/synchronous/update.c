#include "synchronous/update.h"

#include "base/memory.h"
#include "subspace/subspace.h"
#include "symbolic/digraph.h"
#include "symbolic/tighten.h"

#include <string.h>

/* The network's rules, as a core is worked out of them. */
struct reduction {
    const ab_network *network;
    struct ab_circuit circuit; /* gate 1 + v reads variable v */
    ab_literal *rules, *images;
    struct ab_digraph graph; /* of the gates, in which a variable reads its rule */
    struct ab_components components;
    bool *marks; /* for each gate */
};

static ab_status
begin(ab_context *ctx, const ab_network *network, struct ab_update *update)
{
    uint32_t count = network->variable_count;

    *update = (struct ab_update){.network = network,
                                 .words = ab_state_words(network),
                                 .variables = BASE_NEW(ctx, uint32_t, count),
                                 .rules = BASE_NEW(ctx, ab_literal, count),
                                 .constants = BASE_NEW(ctx, uint64_t, ab_state_words(network)),
                                 .idle_inputs = BASE_NEW(ctx, uint32_t, count)};
    if (!update->variables || !update->rules || !update->constants || !update->idle_inputs)
        return AB_ERR_NO_MEMORY;
    return ab_circuit_init(ctx, &update->circuit, NULL);
}

/* Returns the variable's literal. */
static ab_literal
add_variable(struct ab_update *update, uint32_t variable, ab_literal rule)
{
    update->variables[update->count] = variable;
    update->rules[update->count++] = rule;
    return ab_read_variable(&update->circuit, variable);
}

static ab_status
finish(const struct ab_logic *logic, const ab_literal *images, struct ab_update *update)
{
    BASE_TRY(update->circuit.status);
    BASE_TRY(ab_circuit_import(&update->circuit, logic, images, update->rules, update->count));
    update->values = BASE_NEW(update->circuit.ctx, uint8_t, update->circuit.logic.count);
    return update->values != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_update_of_network(ab_context *ctx, const ab_network *network, struct ab_update *update)
{
    BASE_TRY(begin(ctx, network, update));
    ab_literal *images = BASE_NEW(ctx, ab_literal, network->variable_count);
    if (images == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < network->variable_count; v++)
        if (network->variables[v].fixed < 0)
            images[v] = add_variable(update, v, network->variables[v].rule);
    ab_status status = finish(&network->logic, images, update);
    base_free(images);
    return status;
}

/* A multi-level variable counts as constant only as a whole. */
static ab_status
put_in_constants(ab_context *ctx, struct reduction *r, char *pattern, uint64_t *constants)
{
    const ab_network *network = r->network;

    ab_subspace_whole(network, pattern);
    BASE_TRY(ab_subspace_percolate(ctx, network, pattern));
    for (size_t s = 0; s < network->species_names.count; s++)
        if (memchr(pattern + network->species[s].first, '*', network->species[s].max_level) != NULL)
            memset(pattern + network->species[s].first, '*', network->species[s].max_level);
    BASE_TRY(ab_circuit_init(ctx, &r->circuit, NULL));
    for (uint32_t v = 0; v < network->variable_count; v++) {
        ab_literal own = ab_read_variable(&r->circuit, v);

        r->images[v] = pattern[v] == '*' ? own : pattern[v] == '1' ? AB_TRUE : AB_FALSE;
        r->rules[v] = pattern[v] == '*' ? network->variables[v].rule : r->images[v];
        if (pattern[v] == '1')
            ab_state_flip(constants, v);
    }
    BASE_TRY(r->circuit.status);
    BASE_TRY(ab_circuit_import(&r->circuit, &network->logic, r->images, r->rules,
                               network->variable_count));
    return ab_circuit_tighten(&r->circuit, r->rules, network->variable_count);
}

static bool
is_variable(const struct reduction *r, uint32_t g)
{
    return g >= 1 && g <= r->network->variable_count;
}

static bool
is_input(const struct reduction *r, uint32_t g)
{
    return is_variable(r, g) && r->rules[g - 1] == 2 * g;
}

static bool
has_levels(const struct reduction *r, uint32_t g)
{
    return is_variable(r, g) && r->network->variables[g - 1].threshold > 0 &&
           r->images[g - 1] > AB_TRUE;
}

static ab_status
link_gates(ab_context *ctx, struct reduction *r)
{
    uint32_t gates = (uint32_t)r->circuit.logic.count, edges = 0;

    r->graph = (struct ab_digraph){gates, BASE_NEW(ctx, uint32_t, (uint64_t)gates + 1),
                                   BASE_NEW(ctx, uint32_t, 2 * (uint64_t)gates), NULL};
    r->marks = BASE_NEW(ctx, bool, gates);
    if (r->graph.first == NULL || r->graph.sources == NULL || r->marks == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t g = 1; g < gates; g++) {
        const struct ab_gate *gate = &r->circuit.logic.gates[g];

        if (ab_has_operands(gate)) {
            r->graph.sources[edges++] = ab_literal_gate(gate->left);
            r->graph.sources[edges++] = ab_literal_gate(gate->right);
        } else if (!is_input(r, g)) {
            r->graph.sources[edges++] = ab_literal_gate(r->rules[g - 1]);
        }
        r->graph.first[g + 1] = edges;
    }
    BASE_TRY(ab_components_new(ctx, gates, &r->components));
    ab_components_find(&r->graph, NULL, &r->components);
    return AB_OK;
}

/* Marks the gates that are on a loop or upstream of one, and the variables with levels. */
static void
mark_upstream_of_loops(struct reduction *r, uint32_t *stack)
{
    const struct ab_digraph *graph = &r->graph;
    uint32_t depth = 0;

    for (uint32_t g = 0; g < graph->count; g++) {
        r->marks[g] = has_levels(r, g);
        for (uint32_t e = graph->first[g]; e < graph->first[g + 1]; e++)
            r->marks[g] |= r->components.of[graph->sources[e]] == r->components.of[g];
        if (r->marks[g])
            stack[depth++] = g;
    }
    while (depth > 0) {
        uint32_t g = stack[--depth];
        for (uint32_t e = graph->first[g]; e < graph->first[g + 1]; e++) {
            if (!r->marks[graph->sources[e]])
                stack[depth++] = graph->sources[e];
            r->marks[graph->sources[e]] = true;
        }
    }
}

#define UNSETTLED UINT32_MAX

/* What a gate that only inputs lead to comes to in every cycle, or else UNSETTLED. */
static ab_literal
settle(struct reduction *r, const ab_literal *settled, uint32_t g)
{
    struct ab_gate gate = r->circuit.logic.gates[g];

    if (g == 0 || is_input(r, g))
        return 2 * g;
    for (uint32_t e = r->graph.first[g]; e < r->graph.first[g + 1]; e++)
        if (settled[r->graph.sources[e]] == UNSETTLED || has_levels(r, g))
            return UNSETTLED;
    if (is_variable(r, g))
        return ab_literal_image(settled, r->rules[g - 1]);
    return (gate.kind == AB_GATE_AND ? ab_and : ab_xor)(
        &r->circuit, ab_literal_image(settled, gate.left), ab_literal_image(settled, gate.right));
}

/* `settled` has room for each gate. */
static ab_status
keep_core(struct reduction *r, ab_literal *settled, struct ab_update *update)
{
    uint32_t count = r->network->variable_count;

    mark_upstream_of_loops(r, settled);
    memset(settled, 0xFF, r->graph.count * sizeof *settled);
    for (uint32_t i = 0; i < r->graph.count; i++)
        settled[r->components.finished[i]] = settle(r, settled, r->components.finished[i]);
    BASE_TRY(r->circuit.status);
    for (uint32_t v = 0, g = 1; v < count; v++, g++) {
        bool kept = r->marks[g] && (settled[g] == UNSETTLED || is_input(r, g));

        r->images[v] = kept ? add_variable(update, v, r->rules[v]) : AB_FALSE;
        if (!kept && is_input(r, g))
            update->idle_inputs[update->idle_count++] = v;
        r->rules[v] = r->marks[g] && !kept ? settled[g] : 2 * g;
    }
    /* That turns the settled variables into functions of the inputs, and keeps the others. */
    BASE_TRY(update->circuit.status);
    BASE_TRY(ab_circuit_import(&update->circuit, &r->circuit.logic, r->images, r->rules, count));
    return finish(&r->circuit.logic, r->rules, update);
}

static ab_status
reduce(ab_context *ctx, struct reduction *r, char *pattern, struct ab_update *update)
{
    BASE_TRY(put_in_constants(ctx, r, pattern, update->constants));
    BASE_TRY(link_gates(ctx, r));
    ab_literal *settled = BASE_NEW(ctx, ab_literal, r->graph.count);
    ab_status status = settled != NULL ? keep_core(r, settled, update) : AB_ERR_NO_MEMORY;
    base_free(settled);
    return status;
}

ab_status
ab_update_of_core(ab_context *ctx, const ab_network *network, struct ab_update *update)
{
    BASE_TRY(begin(ctx, network, update));
    struct reduction r = {.network = network,
                          .rules = BASE_NEW(ctx, ab_literal, network->variable_count),
                          .images = BASE_NEW(ctx, ab_literal, network->variable_count)};
    char *pattern = BASE_NEW(ctx, char, network->variable_count);
    ab_status status = r.rules != NULL && r.images != NULL && pattern != NULL
                           ? reduce(ctx, &r, pattern, update)
                           : AB_ERR_NO_MEMORY;

    ab_circuit_clear(&r.circuit);
    ab_digraph_clear(&r.graph);
    ab_components_clear(&r.components);
    base_free(r.rules);
    base_free(r.images);
    base_free(r.marks);
    base_free(pattern);
    return status;
}

void
ab_update_clear(struct ab_update *update)
{
    ab_circuit_clear(&update->circuit);
    base_free(update->variables);
    base_free(update->rules);
    base_free(update->values);
    base_free(update->constants);
    base_free(update->idle_inputs);
}

static inline unsigned
value_of(const uint8_t *values, ab_literal literal)
{
    return values[ab_literal_gate(literal)] ^ (literal & 1);
}

void
ab_update_step(const struct ab_update *update, const uint64_t *state, uint64_t *next)
{
    const struct ab_gate *gates = update->circuit.logic.gates;
    const uint32_t *variables = update->variables;
    uint32_t count = update->count;
    uint8_t *values = update->values;

    for (uint32_t i = 0; i < count; i++)
        values[1 + i] = ab_state_bit(state, variables[i]);
    for (size_t g = 1 + count, end = update->circuit.logic.count; g < end; g++) {
        unsigned left = value_of(values, gates[g].left), right = value_of(values, gates[g].right);
        values[g] = (uint8_t)(gates[g].kind == AB_GATE_AND ? left & right : left ^ right);
    }
    memset(next, 0, update->words * sizeof *next);
    for (uint32_t i = 0; i < count; i++)
        next[variables[i] / 64] |= (uint64_t)value_of(values, update->rules[i])
                                   << variables[i] % 64;
}
