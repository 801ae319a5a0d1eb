/* Rules that mean the same in every state of the model, in the form that other tools need. */
#include "formats/writer.h"

#include "base/memory.h"

enum {
    MAX_SPELLED_NAMES = 1 << 16, /* in a rule whose exclusive ors are spelled out */
    LONG_RULE = 1 << 12,         /* names */
    NAMES_PER_GATE = 32          /* of a long rule that is worth balancing */
};

/* Lets the writer's rules and targets be changed to literals of `circuit`. */
static ab_status
begin_edit(struct ab_writer *writer, struct ab_circuit *circuit)
{
    const ab_network *network = writer->network;

    BASE_TRY(ab_circuit_init(writer->ctx, circuit, &network->logic));
    if (network == &writer->edited)
        return AB_OK;

    struct ab_variable *variables =
        base_copy(writer->ctx, network->variables, network->variable_count, sizeof *variables);
    if (variables == NULL)
        return AB_ERR_NO_MEMORY;
    writer->edited = *network;
    writer->edited.variables = variables;
    writer->network = &writer->edited;
    return AB_OK;
}

static ab_status
end_edit(struct ab_writer *writer, struct ab_circuit *circuit, ab_status status)
{
    if (status == AB_OK)
        status = circuit->status;
    if (status == AB_OK) {
        base_free(writer->gates);
        writer->edited.logic = circuit->logic;
        writer->gates = circuit->logic.gates;
        circuit->logic.gates = NULL;
    }
    ab_circuit_clear(circuit);
    return status;
}

/* As in bioLQM, a level is on only above all lower ones, and stays on while the next one is. */
static void
guard_species(struct ab_circuit *circuit, struct ab_variable *parts,
              const struct ab_species *species)
{
    ab_literal lower = AB_TRUE;

    for (uint32_t k = 0; k < species->max_level; k++) {
        ab_literal self = ab_read_variable(circuit, species->first + k), wanted = parts[k].target;

        if (wanted != self && k + 1 < species->max_level) {
            ab_literal above = ab_read_variable(circuit, species->first + k + 1);
            wanted = ab_or(circuit, wanted, ab_and(circuit, self, above));
        }
        parts[k].rule = ab_and(circuit, wanted, lower);
        lower = ab_and(circuit, lower, self);
    }
}

ab_status
ab_rewrite_levels(struct ab_writer *writer)
{
    const ab_network *network = writer->network;
    struct ab_circuit circuit;

    if (network->variable_count == network->species_names.count)
        return AB_OK;
    ab_status status = begin_edit(writer, &circuit);
    for (size_t s = 0; status == AB_OK && s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        struct ab_variable *parts = writer->edited.variables + species->first;
        if (species->max_level > 1 && parts->fixed < 0)
            guard_species(&circuit, parts, species);
    }
    return end_edit(writer, &circuit, status);
}

static uint32_t
width_of(const ab_network *network, enum ab_wiring_view view, uint32_t variable)
{
    return view == AB_WIRING_SPECIES ? ab_network_max_level(network, variable) : 1;
}

/* Reads each regulator without an effect as 0. */
static ab_status
drop_idle(struct ab_circuit *circuit, ab_network *network, const ab_wiring *wiring,
          enum ab_wiring_view view, ab_literal *images)
{
    const struct ab_wire *wires = wiring->wires;

    for (size_t first = 0, end = 0; first < wiring->count; first = end) {
        uint32_t target = wires[first].target;
        bool any = false;

        for (; end < wiring->count && wires[end].target == target; end++) {
            uint32_t source = wires[end].source;
            bool idle = wires[end].effect == AB_SIGN_NONE;
            any |= idle;
            for (uint32_t v = source; v < source + width_of(network, view, source); v++)
                images[v] = idle ? AB_FALSE : ab_read_variable(circuit, v);
        }
        for (uint32_t v = target; any && v < target + width_of(network, view, target); v++) {
            struct ab_variable *variable = &network->variables[v];
            BASE_TRY(ab_circuit_import(
                circuit, &network->logic, images,
                view == AB_WIRING_SPECIES ? &variable->target : &variable->rule, 1));
        }
    }
    return AB_OK;
}

ab_status
ab_rewrite_without_idle(struct ab_writer *writer, enum ab_wiring_view view)
{
    struct ab_circuit circuit;
    bool any = false;

    BASE_TRY(ab_wiring_derive(writer->ctx, writer->network, view, &writer->wiring));
    for (size_t i = 0; i < writer->wiring->count; i++)
        any |= writer->wiring->wires[i].effect == AB_SIGN_NONE;
    if (!any)
        return AB_OK;

    ab_literal *images = BASE_NEW(writer->ctx, ab_literal, writer->network->variable_count);
    if (images == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = begin_edit(writer, &circuit);
    if (status == AB_OK)
        status = drop_idle(&circuit, &writer->edited, writer->wiring, view, images);
    base_free(images);
    return end_edit(writer, &circuit, status);
}

/* Extends `sizes` to all the gates. */
static ab_status
measure(struct ab_writer *writer, const struct ab_logic *logic)
{
    BASE_TRY(BASE_RESERVE(writer->ctx, writer->sizes, writer->size_capacity,
                          2 * (uint64_t)logic->count));
    double *sizes = writer->sizes;
    for (size_t i = writer->size_count; i < 2 * logic->count; i++) {
        const struct ab_gate *gate = &logic->gates[i / 2];
        if (ab_has_operands(gate))
            sizes[i] = (sizes[(gate->left & ~1U) + i % 2] + sizes[(gate->right & ~1U) + i % 2]) *
                       (gate->kind == AB_GATE_XOR && i % 2 ? 2 : 1);
        else
            sizes[i] = 1;
    }
    writer->size_count = 2 * logic->count;
    return AB_OK;
}

bool
ab_spells_xor(const struct ab_writer *writer, ab_literal literal)
{
    return writer->style->avoids_xor &&
           writer->sizes[literal | 1] <=
               BASE_MAX(MAX_SPELLED_NAMES, 4 * writer->sizes[literal & ~1U]);
}

/* In the form that the style prefers. */
static double
size_of(const struct ab_writer *writer, ab_literal literal)
{
    return writer->sizes[(literal & ~1U) + writer->style->avoids_xor];
}

static ab_status
shorten(struct ab_writer *writer, struct ab_circuit *circuit, struct ab_cone *cone,
        ab_literal *literal)
{
    ab_literal balanced = *literal;

    if (size_of(writer, *literal) <= LONG_RULE)
        return AB_OK;
    BASE_TRY(ab_cone_find(writer->ctx, &circuit->logic, literal, 1, cone));
    if (size_of(writer, *literal) <= (double)NAMES_PER_GATE * (double)cone->count)
        return AB_OK;
    BASE_TRY(ab_balance(circuit, writer->network->variable_count, cone, &balanced));
    BASE_TRY(measure(writer, &circuit->logic));

    /* A rule too long to spell out keeps its exclusive ors, unless that is longer still. */
    double allowed = BASE_MAX(MAX_SPELLED_NAMES, writer->sizes[*literal & ~1U]);
    if (size_of(writer, balanced) < BASE_MIN(size_of(writer, *literal), allowed))
        *literal = balanced;
    return AB_OK;
}

ab_status
ab_rewrite_long(struct ab_writer *writer)
{
    const ab_network *network = writer->network;
    struct ab_circuit circuit;
    struct ab_cone cone = {0};
    bool any = false;

    BASE_TRY(measure(writer, &network->logic));
    for (uint32_t v = 0; v < network->variable_count; v++)
        any |= size_of(writer, network->variables[v].rule) > LONG_RULE;
    if (!any)
        return AB_OK;

    ab_status status = begin_edit(writer, &circuit);
    for (uint32_t v = 0; status == AB_OK && v < network->variable_count; v++) {
        struct ab_variable *variable = &writer->edited.variables[v];
        bool same = variable->target == variable->rule;

        status = shorten(writer, &circuit, &cone, &variable->rule);
        if (same)
            variable->target = variable->rule;
        else if (status == AB_OK)
            status = shorten(writer, &circuit, &cone, &variable->target);
    }
    ab_cone_clear(&cone);
    return end_edit(writer, &circuit, status);
}
