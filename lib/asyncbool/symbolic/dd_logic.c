/* From a network's gates to diagrams. */
#include "base/memory.h"
#include "symbolic/dd.h"

static ab_set
literal_set(const ab_set *sets, ab_literal literal)
{
    return sets[ab_literal_gate(literal)] ^ ab_literal_negated(literal);
}

/* Lets a gate's diagram be collected after its last use. */
static ab_set
use(ab_set *sets, uint32_t *uses, ab_literal literal)
{
    ab_set set = literal_set(sets, literal);

    if (--uses[ab_literal_gate(literal)] == 0)
        sets[ab_literal_gate(literal)] = AB_DD_FALSE;
    return set;
}

ab_status
ab_dd_from_logic(struct ab_dd *dd, const struct ab_logic *logic, const ab_set *variables,
                 const ab_literal *literals, size_t count, ab_set *out)
{
    uint32_t mark = ab_dd_mark(dd), end = 1;

    for (size_t i = 0; i < count; i++)
        end = BASE_MAX(end, ab_literal_gate(literals[i]) + 1);
    ab_set *sets = AB_DD_NEW(dd, ab_set, end);
    uint32_t *uses = AB_DD_NEW(dd, uint32_t, end);
    if (sets == NULL || uses == NULL) {
        base_free(sets);
        return dd->status;
    }

    for (size_t i = 0; i < count; i++)
        uses[ab_literal_gate(literals[i])]++;
    for (uint32_t g = end; g-- > 1;) {
        if (uses[g] > 0 && ab_has_operands(&logic->gates[g])) {
            uses[ab_literal_gate(logic->gates[g].left)]++;
            uses[ab_literal_gate(logic->gates[g].right)]++;
        }
    }
    for (uint32_t g = 1; g < end && ab_dd_ok(dd); g++) {
        const struct ab_gate *gate = &logic->gates[g];
        if (uses[g] > 0 && gate->kind == AB_GATE_VARIABLE) {
            sets[g] = variables[gate->left];
        } else if (uses[g] > 0 && ab_has_operands(gate)) {
            ab_set left = use(sets, uses, gate->left), right = use(sets, uses, gate->right);
            sets[g] = gate->kind == AB_GATE_AND ? ab_dd_and(dd, left, right)
                                                : ab_dd_equal(dd, left, ab_dd_not(right));
            ab_dd_collect(dd, mark, sets, g + 1);
        }
    }
    for (size_t i = 0; i < count; i++)
        out[i] = literal_set(sets, literals[i]);
    base_free(sets);
    base_free(uses);
    return dd->status;
}
