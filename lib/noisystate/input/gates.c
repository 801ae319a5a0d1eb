/* CellNOpt's SIF files join the inputs of an AND in a node of its own, which is no gene. */
#include "input/structure.h"

#include "base/memory.h"

#include <string.h>

struct gate {
    size_t first, inputs; /* among the edges, which are sorted by target */
    bool has_output;
};

static bool
is_gate(const ns_structure *structure, const struct gate *gates, uint32_t node)
{
    const char *name = structure->genes.names[node];
    size_t length = strlen(name);

    return length > 3 && ns_cell_is_word(name, " and ") &&
           strspn(name + 3, "0123456789") == length - 3 && gates[node].inputs > 1 &&
           gates[node].has_output;
}

static ns_status
copy_without_gates(ns_context *ctx, const ns_structure *from, const struct gate *gates,
                   ns_structure *to)
{
    char *const *names = from->genes.names;

    for (uint32_t g = 0; g < from->genes.count; g++)
        if (!is_gate(from, gates, g))
            BASE_TRY(ns_structure_add(ctx, to, names[g], NULL, 0));
    for (size_t i = 0; i < from->edge_count; i++) {
        struct ns_edge edge = from->edges[i];
        bool from_gate = is_gate(from, gates, edge.regulator);
        if (is_gate(from, gates, edge.target) && from_gate)
            return base_fail(ctx, NS_ERR_UNSUPPORTED,
                             "the gate %s feeds the gate %s; join their inputs in one gate",
                             names[edge.regulator], names[edge.target]);
        if (is_gate(from, gates, edge.target))
            continue;
        if (!from_gate)
            BASE_TRY(
                ns_structure_add(ctx, to, names[edge.regulator], names[edge.target], edge.sign));
        for (size_t j = 0; from_gate && j < gates[edge.regulator].inputs; j++) {
            struct ns_edge input = from->edges[gates[edge.regulator].first + j];
            BASE_TRY(ns_structure_add(ctx, to, names[input.regulator], names[edge.target],
                                      input.sign * edge.sign));
        }
    }
    return NS_OK;
}

ns_status
ns_structure_open_gates(ns_context *ctx, ns_structure *structure)
{
    BASE_TRY(
        ns_edges_merge(ctx, structure->genes.count, &structure->edges, &structure->edge_count));
    struct gate *gates = BASE_NEW(ctx, struct gate, structure->genes.count);
    ns_structure *opened = BASE_NEW(ctx, ns_structure, 1);
    ns_status status = gates != NULL && opened != NULL ? NS_OK : NS_ERR_NO_MEMORY;

    for (size_t i = structure->edge_count; status == NS_OK && i-- > 0;) {
        gates[structure->edges[i].target].first = i;
        gates[structure->edges[i].target].inputs++;
        gates[structure->edges[i].regulator].has_output = true;
    }
    if (status == NS_OK)
        status = copy_without_gates(ctx, structure, gates, opened);
    if (status == NS_OK) {
        ns_structure given = *structure;
        *structure = *opened;
        *opened = given;
    }
    ns_structure_free(opened);
    base_free(gates);
    return status;
}
