#include "subspace/ternary.h"

#include "base/memory.h"

/* Each round evaluates all the gates, so a long chain is not followed to its end. */
enum {
    ENCLOSING_ROUNDS = 64,  /* then all that is neither fixed nor an input is freed */
    PERCOLATING_ROUNDS = 24 /* then the trap space stays wider than it need be */
};

static const struct ab_ternary zero = {{UINT64_MAX, 0}};

static ab_status
allocate(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
         struct ab_ternary_logic *t)
{
    *t = (struct ab_ternary_logic){.network = network, .logic = logic};
    t->variables = BASE_NEW(ctx, struct ab_ternary, network->variable_count);
    t->gates = BASE_NEW(ctx, struct ab_ternary, logic->count + 1);
    if (t->variables == NULL || t->gates == NULL)
        return AB_ERR_NO_MEMORY;
    t->gates[0] = zero;
    return AB_OK;
}

ab_status
ab_ternary_open_rules(ab_context *ctx, const ab_network *network, struct ab_ternary_logic *t)
{
    return allocate(ctx, network, &network->logic, t);
}

ab_status
ab_ternary_open(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
                const ab_literal *roots, size_t count, struct ab_ternary_logic *t)
{
    BASE_TRY(allocate(ctx, network, logic, t));
    return ab_cone_find(ctx, logic, roots, count, &t->cone);
}

void
ab_ternary_close(struct ab_ternary_logic *t)
{
    ab_cone_clear(&t->cone);
    base_free(t->variables);
    base_free(t->gates);
}

void
ab_ternary_read_pattern(struct ab_ternary_logic *t, const char *pattern)
{
    for (uint32_t v = 0; v < t->network->variable_count; v++)
        t->variables[v] =
            (struct ab_ternary){{-(uint64_t)(pattern[v] != '1'), -(uint64_t)(pattern[v] != '0')}};
}

void
ab_ternary_write_pattern(const struct ab_ternary_logic *t, char *pattern)
{
    for (uint32_t v = 0; v < t->network->variable_count; v++)
        pattern[v] = "01*"[ab_ternary_verdict(t->variables[v], 0)];
}

BASE_INLINE void
evaluate_gate(struct ab_ternary_logic *t, size_t number)
{
    const struct ab_gate *gate = &t->logic->gates[number];
    struct ab_ternary *result = &t->gates[number];
    if (gate->kind == AB_GATE_VARIABLE)
        *result = t->variables[gate->left];
    if (!ab_has_operands(gate))
        return;
    struct ab_ternary a = ab_ternary_value(t, gate->left), b = ab_ternary_value(t, gate->right);
    if (gate->kind == AB_GATE_AND)
        *result = (struct ab_ternary){{a.may[0] | b.may[0], a.may[1] & b.may[1]}};
    else
        *result = (struct ab_ternary){{(a.may[0] & b.may[0]) | (a.may[1] & b.may[1]),
                                       (a.may[0] & b.may[1]) | (a.may[1] & b.may[0])}};
}

void
ab_ternary_evaluate(struct ab_ternary_logic *t)
{
    for (size_t i = 0; i < t->cone.count; i++)
        evaluate_gate(t, t->cone.gates[i]);
    for (size_t gate = 1; t->cone.gates == NULL && gate < t->logic->count; gate++)
        evaluate_gate(t, gate);
}

/* Frees each species that may flip or, with `all`, that is no input. True if any was not free. */
static bool
widen(struct ab_ternary_logic *t, bool all)
{
    const ab_network *network = t->network;
    uint64_t changed = 0;
    for (uint32_t number = 0; number < network->species_names.count; number++) {
        uint32_t first = network->species[number].first;
        uint32_t end = first + network->species[number].max_level;
        uint64_t moves = 0;
        for (uint32_t v = first; v < end; v++) {
            struct ab_ternary rule = ab_ternary_value(t, network->variables[v].rule);
            struct ab_ternary now = t->variables[v];
            moves |= (rule.may[0] & now.may[1]) | (rule.may[1] & now.may[0]);
            if (all && ab_network_can_change(network, v))
                moves = UINT64_MAX;
        }
        for (uint32_t v = first; v < end; v++) {
            changed |= moves & ~(t->variables[v].may[0] & t->variables[v].may[1]);
            t->variables[v].may[0] |= moves;
            t->variables[v].may[1] |= moves;
        }
    }
    return changed != 0;
}

ab_status
ab_ternary_enclose(ab_context *ctx, struct ab_ternary_logic *t)
{
    for (unsigned round = 0;; round++) {
        ab_ternary_evaluate(t);
        if (!widen(t, round == ENCLOSING_ROUNDS))
            return AB_OK;
        BASE_TRY(base_poll(ctx, 0));
    }
}

/* Gives each free variable whose rule is constant that value. True if there was any. */
static bool
narrow(struct ab_ternary_logic *t)
{
    uint64_t changed = 0;
    for (uint32_t v = 0; v < t->network->variable_count; v++) {
        struct ab_ternary rule = ab_ternary_value(t, t->network->variables[v].rule);
        uint64_t *may = t->variables[v].may, both = may[0] & may[1];
        changed |= both & ~(rule.may[0] & rule.may[1]);
        may[0] &= ~both | rule.may[0];
        may[1] &= ~both | rule.may[1];
    }
    return changed != 0;
}

ab_status
ab_ternary_percolate(ab_context *ctx, struct ab_ternary_logic *t)
{
    for (unsigned round = 0; round < PERCOLATING_ROUNDS; round++) {
        BASE_TRY(base_poll(ctx, 0));
        ab_ternary_evaluate(t);
        if (!narrow(t))
            break;
    }
    return AB_OK;
}
