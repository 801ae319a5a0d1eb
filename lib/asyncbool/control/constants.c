#include "control/constants.h"

#include "base/memory.h"

#include <string.h>

enum {
    MOST_CONFLICTS = 64 /* in one search for a trap space */
};

ab_status
ab_constants_open(ab_context *ctx, const struct ab_control_cone *cone, struct ab_constants *c)
{
    uint64_t gates = cone->circuit.logic.count;

    *c = (struct ab_constants){.cone = cone,
                               .holds = BASE_NEW(ctx, uint32_t, (uint64_t)cone->count + 1),
                               .known = BASE_NEW(ctx, bool, 2 * gates),
                               .causes = BASE_NEW(ctx, struct ab_cause, gates),
                               .trail = BASE_NEW(ctx, ab_literal, gates),
                               .open = BASE_NEW(ctx, uint32_t, gates),
                               .is_open = BASE_NEW(ctx, bool, gates),
                               .branches = BASE_NEW(ctx, struct ab_branch_point, gates)};
    return c->holds && c->known && c->causes && c->trail && c->open && c->is_open && c->branches
               ? AB_OK
               : AB_ERR_NO_MEMORY;
}

void
ab_constants_close(struct ab_constants *c)
{
    base_free(c->holds);
    base_free(c->known);
    base_free(c->causes);
    base_free(c->trail);
    base_free(c->open);
    base_free(c->is_open);
    base_free(c->branches);
}

/* The literal or its negation, whichever is known. */
static inline ab_literal
as_known(const struct ab_constants *c, ab_literal literal)
{
    return literal ^ !c->known[literal];
}

static inline void
conclude(struct ab_constants *c, ab_literal literal, ab_literal first, ab_literal second,
         ab_literal escape)
{
    struct ab_cause cause = {{ab_literal_gate(first), ab_literal_gate(second)}, escape, false};

    if (c->known[literal] || c->failed)
        return;
    if (c->known[ab_not(literal)]) {
        c->failed = true;
        c->conflict = cause;
        c->conflict_gate = ab_literal_gate(literal);
        return;
    }
    c->known[literal] = true;
    c->causes[ab_literal_gate(literal)] = cause;
    c->trail[c->count++] = literal;
}

static inline void
give(struct ab_constants *c, ab_literal literal)
{
    conclude(c, literal, AB_FALSE, AB_FALSE, AB_FALSE);
}

static inline void
visit_variable(struct ab_constants *c, ab_literal own, ab_literal rule)
{
    if (c->probing && ab_is_constant(c, own))
        return;
    if (ab_is_constant(c, rule)) {
        own ^= !c->known[rule];
        conclude(c, own, rule, AB_FALSE, ab_not(own));
    } else if (ab_is_constant(c, own)) {
        conclude(c, rule ^ !c->known[own], own, AB_FALSE, as_known(c, own));
    }
}

static inline void
visit_and(struct ab_constants *c, ab_literal own, ab_literal left, ab_literal right)
{
    const bool *known = c->known;

    if (known[ab_not(left)] || known[ab_not(right)]) {
        conclude(c, ab_not(own), known[ab_not(left)] ? left : right, AB_FALSE, AB_FALSE);
    } else if (known[left] && known[right]) {
        conclude(c, own, left, right, AB_FALSE);
    } else if (known[own]) {
        conclude(c, left, own, AB_FALSE, AB_FALSE);
        conclude(c, right, own, AB_FALSE, AB_FALSE);
    } else if (known[ab_not(own)] && (known[left] || known[right])) {
        conclude(c, ab_not(known[left] ? right : left), own, known[left] ? left : right, AB_FALSE);
    }
}

static inline void
visit_xor(struct ab_constants *c, ab_literal own, ab_literal left, ab_literal right)
{
    ab_literal first = ab_is_constant(c, left) ? left : own;
    ab_literal second = ab_is_constant(c, right) ? right : own;

    if (first != second && ab_is_constant(c, first) && ab_is_constant(c, second))
        conclude(c, (own ^ left ^ right ^ first ^ second) ^ (c->known[first] == c->known[second]),
                 first, second, AB_FALSE);
}

static inline void
visit(struct ab_constants *c, uint32_t g)
{
    const struct ab_gate *gate = &c->cone->circuit.logic.gates[g];

    if (gate->kind == AB_GATE_AND)
        visit_and(c, 2 * g, gate->left, gate->right);
    else if (gate->kind == AB_GATE_XOR)
        visit_xor(c, 2 * g, gate->left, gate->right);
    else if (gate->kind == AB_GATE_VARIABLE && c->holds[g] == 0)
        visit_variable(c, 2 * g, c->cone->variables[g].rule);
}

static bool
propagate(struct ab_constants *c)
{
    const uint32_t *first = c->cone->first_reader, *readers = c->cone->readers;

    while (c->propagated < c->count && !c->failed) {
        uint32_t g = ab_literal_gate(c->trail[c->propagated++]);

        c->steps_left -= 1 + first[g + 1] - first[g];
        visit(c, g);
        for (uint32_t i = first[g]; i < first[g + 1]; i++)
            visit(c, readers[i]);
    }
    return !c->failed;
}

bool
ab_constants_assume(struct ab_constants *c, ab_literal literal)
{
    give(c, literal);
    return propagate(c);
}

bool
ab_constants_probe(struct ab_constants *c, ab_literal literal)
{
    c->probing = true;
    bool possible = ab_constants_assume(c, literal);
    c->probing = false;
    return possible;
}

bool
ab_constants_probe_all(struct ab_constants *c)
{
    uint32_t values = 2 * c->cone->count, idle = 0;

    for (uint32_t i = 0; idle < values && !c->failed && c->steps_left > 0; i = (i + 1) % values) {
        uint32_t before = c->count;
        bool possible = ab_is_constant(c, 2 + i) || ab_constants_probe(c, 2 + i);

        ab_constants_undo(c, before);
        c->steps_left--;
        idle = possible ? idle + 1 : 0;
        if (!possible) {
            give(c, ab_not(2 + i));
            c->causes[ab_literal_gate(2 + i)].probed = true;
            propagate(c);
        }
    }
    return !c->failed;
}

void
ab_constants_undo(struct ab_constants *c, uint32_t count)
{
    while (c->count > count)
        c->known[c->trail[--c->count]] = false;
    c->propagated = count;
    c->failed = false;
}

void
ab_constants_hold(struct ab_constants *c, const uint32_t *holds, unsigned count)
{
    const struct ab_control_cone *cone = c->cone;

    ab_constants_undo(c, 0);
    memset(c->holds, 0, ((size_t)cone->count + 1) * sizeof *c->holds);
    give(c, AB_TRUE);
    for (unsigned i = 0; i < count; i++) {
        uint32_t g = cone->hold_gates[holds[i]], level = cone->menu->holds[holds[i]].level;
        do {
            c->holds[g] = holds[i] + 1;
            give(c, 2 * g + (level < cone->variables[g].threshold));
        } while (++g <= cone->count && cone->variables[g].threshold > 1);
    }
    for (uint32_t g = 1; g <= cone->count; g++)
        give(c, ab_not(cone->variables[g].out_of_order));
    c->given_count = c->count;
    propagate(c);
}

/* The two ways to give a known gate its reason, the cheaper first. False if it has one. */
static bool
find_choices(const struct ab_constants *c, ab_literal literal, ab_literal choices[2])
{
    const struct ab_gate *gate = &c->cone->circuit.logic.gates[ab_literal_gate(literal)];

    if (!ab_has_operands(gate) || ab_is_constant(c, gate->left) || ab_is_constant(c, gate->right))
        return false;
    ab_literal first = ab_not(gate->left);
    ab_literal second = gate->kind == AB_GATE_AND ? ab_not(gate->right) : gate->left;
    bool swap = c->cone->costs[second] < c->cone->costs[first];
    choices[swap] = first;
    choices[!swap] = second;
    return true;
}

bool
ab_constants_sustain(struct ab_constants *c, ab_literal literal, const bool *state)
{
    uint32_t before = c->count, position = c->given_count, depth = 0, conflicts = 0;
    bool consistent = ab_constants_assume(c, literal);
    ab_literal choices[2];

    while (!consistent || position < c->count) {
        if (consistent) {
            ab_literal next = c->trail[position++];

            c->steps_left--;
            consistent = state == NULL || state[next];
            if (consistent && find_choices(c, next, choices)) {
                bool second = state != NULL && !state[choices[0]];
                c->branches[depth++] =
                    (struct ab_branch_point){c->count, position, second ? AB_FALSE : choices[1]};
                consistent = ab_constants_assume(c, choices[second]);
            }
            continue;
        }
        while (depth > 0 && c->branches[depth - 1].other == AB_FALSE)
            depth--;
        if (depth == 0 || ++conflicts > MOST_CONFLICTS || c->steps_left <= 0) {
            ab_constants_undo(c, before);
            return false;
        }
        struct ab_branch_point *point = &c->branches[depth - 1];
        ab_constants_undo(c, point->count);
        position = point->position;
        consistent = ab_constants_assume(c, point->other);
        point->other = AB_FALSE;
    }
    return true;
}

static inline uint32_t
add_open(struct ab_constants *c, ab_literal literal, uint32_t count)
{
    uint32_t g = ab_literal_gate(literal);

    if (!c->is_open[g] && !ab_is_constant(c, literal)) {
        c->is_open[g] = true;
        c->open[count++] = g;
    }
    return count;
}

uint32_t
ab_constants_list_open(struct ab_constants *c, ab_literal literal)
{
    uint32_t count = add_open(c, literal, 0), operands[2];
    ab_literal choices[2];

    for (uint32_t i = c->given_count; i < c->count; i++)
        if (find_choices(c, c->trail[i], choices))
            count = add_open(c, choices[1], add_open(c, choices[0], count));
    for (uint32_t i = 0; i < count; i++)
        for (unsigned k = ab_control_operands(c->cone, c->open[i], operands); k-- > 0;)
            count = add_open(c, 2 * operands[k], count);
    for (uint32_t i = 0; i < count; i++)
        c->is_open[c->open[i]] = false;
    c->steps_left -= count + c->count;
    return count;
}
