/* Rules that mean the same in every state of the model, in the form that other tools need. */
#include "formats/writer.h"

#include "base/memory.h"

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
