#include "reduce/reduce.h"

#include "base/memory.h"

#include <asyncbool/priority.h>

ab_status
ab_reduce_around(ab_context *ctx, const ab_network *network, const char *pattern, ab_network **out)
{
    char *trap = base_copy(ctx, pattern, network->variable_count, 1);
    ab_status status = trap != NULL ? ab_subspace_enclose(ctx, network, trap) : AB_ERR_NO_MEMORY;

    *out = NULL;
    if (status == AB_OK)
        status = ab_network_fix_pattern(ctx, network, trap, out);
    base_free(trap);
    return status;
}

/* A search upstream, through gates and the rules of the variables that they read. */
struct search {
    const ab_network *network;
    bool *seen;
    uint32_t *stack;
    size_t depth;
};

static void
visit(struct search *search, ab_literal literal)
{
    uint32_t gate = ab_literal_gate(literal);

    if (!search->seen[gate]) {
        search->seen[gate] = true;
        search->stack[search->depth++] = gate;
    }
}

static void
visit_species(struct search *search, uint32_t variable, bool *upstream)
{
    const ab_network *network = search->network;
    const struct ab_species *species = &network->species[network->species_of[variable]];

    for (uint32_t v = species->first; v < species->first + species->max_level; v++) {
        upstream[v] = true;
        visit(search, network->variables[v].rule);
        for (int value = 0; value < 2; value++) {
            struct ab_rate rate = network->variables[v].rates[value];
            for (uint32_t i = 0; i < rate.count; i++)
                visit(search, network->rate_cases[rate.first + i].when);
        }
    }
}

static bool
may_go_first(const ab_network *network, uint32_t variable)
{
    for (int value = 0; value < 2 && network->variables[variable].fixed < 0; value++) {
        if (ab_network_priority(network, variable, (ab_flip)value) > 0)
            return true;
        struct ab_rate rate = network->variables[variable].rates[value];
        for (uint32_t i = 0; i < rate.count; i++)
            if (ab_case_is_instant(network, rate.first + i))
                return true;
    }
    return false;
}

ab_status
ab_upstream_find(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
                 const ab_literal *literals, size_t count, bool *upstream)
{
    struct search search = {network, BASE_NEW(ctx, bool, logic->count),
                            BASE_NEW(ctx, uint32_t, logic->count), 0};
    bool ready = search.seen != NULL && search.stack != NULL;

    /* In discrete time, every flip takes a tick from the others. */
    for (uint32_t v = 0; network->tick > 0 && v < network->variable_count; v++)
        upstream[v] = true;
    /* A flip that goes first holds up the others, even where their rules no longer show it. */
    for (uint32_t v = 0; ready && v < network->variable_count; v++)
        if (!upstream[v] && may_go_first(network, v))
            visit_species(&search, v, upstream);
    for (size_t i = 0; ready && i < count; i++)
        visit(&search, literals[i]);
    while (search.depth > 0) {
        const struct ab_gate *gate = &logic->gates[search.stack[--search.depth]];
        if (ab_has_operands(gate)) {
            visit(&search, gate->left);
            visit(&search, gate->right);
        } else if (gate->kind == AB_GATE_VARIABLE && !upstream[gate->left]) {
            visit_species(&search, gate->left, upstream);
        }
    }
    base_free(search.seen);
    base_free(search.stack);
    return ready ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_reduce_to_upstream(ab_context *ctx, const ab_network *network, const bool *upstream,
                      ab_network **out)
{
    char *pattern = BASE_NEW(ctx, char, network->variable_count);

    *out = NULL;
    if (pattern == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t v = 0; v < network->variable_count; v++)
        pattern[v] = upstream[v] || network->variables[v].fixed >= 0 ? '*' : '0';
    ab_status status = ab_network_fix_pattern(ctx, network, pattern, out);
    base_free(pattern);
    return status;
}
