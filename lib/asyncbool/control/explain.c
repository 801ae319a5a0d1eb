#include "control/explain.h"

#include "base/memory.h"

#include <string.h>

ab_status
ab_explainer_open(ab_context *ctx, struct ab_constants *constants, struct ab_explainer *e)
{
    const struct ab_control_cone *cone = constants->cone;

    *e = (struct ab_explainer){.constants = constants,
                               .marks = BASE_NEW(ctx, bool, cone->circuit.logic.count),
                               .marked = BASE_NEW(ctx, uint32_t, cone->circuit.logic.count),
                               .needed = BASE_NEW(ctx, bool, (uint64_t)cone->count + 1)};
    return e->marks != NULL && e->marked != NULL && e->needed != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_explainer_close(struct ab_explainer *e)
{
    base_free(e->marks);
    base_free(e->marked);
    base_free(e->needed);
}

void
ab_explainer_begin(struct ab_explainer *e, struct ab_clause clause)
{
    e->clause = clause;
    memset(e->needed, 0, ((size_t)e->constants->cone->count + 1) * sizeof *e->needed);
}

static inline void
mark(struct ab_explainer *e, ab_literal literal)
{
    uint32_t g = ab_literal_gate(literal);

    if (g != 0 && !e->marks[g]) {
        e->marks[g] = true;
        e->marked[e->marked_count++] = g;
    }
}

/* Which of a false conjunction's operands to blame: at best, one that is needed anyway. */
static ab_literal
choose_operand(const struct ab_explainer *e, const bool *is_true, const struct ab_gate *gate)
{
    ab_literal left = ab_not(gate->left), right = ab_not(gate->right);
    const float *costs = e->constants->cone->costs;

    /* That levels are in order needs no reason. */
    if (!is_true[left] || !is_true[right])
        return is_true[left] ? left : is_true[right] ? right : AB_TRUE;
    if (e->marks[ab_literal_gate(left)] || e->marks[ab_literal_gate(right)])
        return e->marks[ab_literal_gate(left)] ? left : right;
    return costs[right] < costs[left] ? right : left;
}

/* Relies on a variable's value. False if its hold is the reason for that. */
static bool
rely_on(struct ab_explainer *e, const bool *is_true, uint32_t g)
{
    const struct ab_control_cone *cone = e->constants->cone;
    uint32_t hold = e->constants->holds[g];

    /* An input keeps its value without the hold, and a free start gives it any. */
    if (hold != 0 && !(cone->starts_free && cone->variables[g].rule == 2 * g)) {
        ab_holds_add(e->clause.required, hold - 1);
        return false;
    }
    ab_holds_add_giving(cone, e->clause.escapes, 2 * g + is_true[2 * (size_t)g]);
    e->needed[g] = true;
    return true;
}

/* Explains the marked gates by their operands and, in a trap space, variables by their rules. */
static void
explain_marked(struct ab_explainer *e, const bool *is_true, bool by_rules)
{
    const struct ab_control_cone *cone = e->constants->cone;

    for (uint32_t i = 0; i < e->marked_count; i++) {
        uint32_t g = e->marked[i];
        const struct ab_gate *gate = &cone->circuit.logic.gates[g];

        if (gate->kind == AB_GATE_VARIABLE) {
            if (rely_on(e, is_true, g) && by_rules)
                mark(e, cone->variables[g].rule);
        } else if (gate->kind == AB_GATE_AND && !is_true[2 * (size_t)g]) {
            mark(e, choose_operand(e, is_true, gate));
        } else {
            mark(e, gate->left);
            mark(e, gate->right);
        }
    }
    while (e->marked_count > 0)
        e->marks[e->marked[--e->marked_count]] = false;
}

void
ab_explain_trap(struct ab_explainer *e, ab_literal literal)
{
    mark(e, literal);
    explain_marked(e, e->constants->known, true);
}

void
ab_explain_value(struct ab_explainer *e, const bool *state, ab_literal literal)
{
    mark(e, literal);
    explain_marked(e, state, false);
}

static void
follow_cause(struct ab_explainer *e, const struct ab_cause *cause)
{
    e->marks[cause->gates[0]] = e->marks[cause->gates[1]] = true;
    if (cause->escape != AB_FALSE)
        ab_holds_add_giving(e->constants->cone, e->clause.escapes, cause->escape);
}

static void
follow_conflict(struct ab_explainer *e)
{
    e->marks[e->constants->conflict_gate] = true;
    follow_cause(e, &e->constants->conflict);
}

/* Replaces the marks of the later constants by those of their causes, and explains the rest. */
static void
explain_constants(struct ab_explainer *e, uint32_t trap_count)
{
    struct ab_constants *c = e->constants;

    while (c->count > trap_count) {
        ab_literal literal = c->trail[c->count - 1];
        uint32_t g = ab_literal_gate(literal);
        bool marked = e->marks[g];

        ab_constants_undo(c, c->count - 1);
        e->marks[g] = false;
        if (marked && c->causes[g].probed) {
            /* Running the probe again is cheaper than keeping the steps of all. */
            ab_constants_probe(c, ab_not(literal));
            follow_conflict(e);
        } else if (marked) {
            follow_cause(e, &c->causes[g]);
        }
    }
    ab_constants_undo(c, trap_count);
    e->marks[0] = false;
    for (uint32_t i = 0; i < trap_count; i++)
        if (e->marks[ab_literal_gate(c->trail[i])])
            e->marked[e->marked_count++] = ab_literal_gate(c->trail[i]);
    explain_marked(e, c->known, true);
}

void
ab_explain_conflict(struct ab_explainer *e, uint32_t trap_count)
{
    follow_conflict(e);
    explain_constants(e, trap_count);
}

void
ab_explain_by_upstream(struct ab_explainer *e)
{
    struct ab_constants *c = e->constants;
    const struct ab_control_cone *cone = c->cone;
    uint32_t count = ab_constants_list_open(c, cone->phenotype), operands[2];

    e->marks[ab_literal_gate(cone->phenotype)] = ab_is_constant(c, cone->phenotype);
    for (uint32_t i = 0; i < count; i++) {
        for (unsigned k = ab_control_operands(cone, c->open[i], operands); k-- > 0;)
            e->marks[operands[k]] = ab_is_constant(c, 2 * operands[k]);
        for (unsigned negated = 0; negated < 2 && c->open[i] <= cone->count; negated++)
            ab_holds_add_giving(cone, e->clause.escapes, 2 * c->open[i] + negated);
    }
    explain_constants(e, c->given_count);
}
