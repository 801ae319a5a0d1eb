/*
 * Suppose that an attractor has a violation. If one value of a variable leads on to a trap space,
 * the attractor either lies inside that or never has the value, so the variable is constant. Each
 * such case must end in a conflict, or with the phenotype always true.
 */
#include "control/cases.h"

/* What follows if some state of the attractor has a value. */
enum outcome {
    NOTHING,
    TRAPPED,
    IMPOSSIBLE
};

static bool
is_closed(const struct ab_constants *c, ab_literal phenotype)
{
    return c->failed || c->known[phenotype];
}

static enum outcome
try_value(struct ab_constants *c, ab_literal literal, ab_literal phenotype)
{
    uint32_t before = c->count;
    bool possible = ab_constants_probe(c, literal), trapped = true;

    for (uint32_t i = before; i < c->count && possible && trapped; i++) {
        uint32_t g = ab_literal_gate(c->trail[i]);
        trapped = g > c->cone->count || c->known[c->cone->variables[g].rule ^ (c->trail[i] & 1)];
    }
    possible &= !(trapped && c->known[phenotype]);
    ab_constants_undo(c, before);
    return !possible ? IMPOSSIBLE : trapped ? TRAPPED : NOTHING;
}

/*
 * Rules out the values that it can. Returns false if there were none, and then gives in `split` a
 * value that is constant or never taken, or AB_FALSE.
 */
static bool
narrow(struct ab_constants *c, ab_literal phenotype, ab_literal *split)
{
    uint32_t before = c->count, count = ab_constants_list_open(c, phenotype);

    *split = AB_FALSE;
    for (uint32_t i = 0; i < 2 * count && !is_closed(c, phenotype) && c->steps_left > 0; i++) {
        ab_literal literal = 2 * c->open[i / 2] + i % 2;

        if (c->open[i / 2] > c->cone->count || ab_is_constant(c, literal))
            continue;
        enum outcome outcome = try_value(c, literal, phenotype);
        if (outcome == IMPOSSIBLE)
            ab_constants_assume(c, ab_not(literal));
        else if (outcome == TRAPPED && *split == AB_FALSE)
            *split = literal;
    }
    return c->count > before;
}

bool
ab_prove_by_cases(struct ab_constants *c, ab_literal phenotype)
{
    uint32_t before = c->count, depth = 0;
    ab_literal split;

    while (c->steps_left > 0 && !(is_closed(c, phenotype) && depth == 0)) {
        if (is_closed(c, phenotype)) {
            depth--;
            ab_constants_undo(c, c->branches[depth].count);
            ab_constants_assume(c, c->branches[depth].other);
        } else if (!narrow(c, phenotype, &split)) {
            if (split == AB_FALSE)
                break;
            c->branches[depth++] =
                (struct ab_branch_point){.count = c->count, .other = ab_not(split)};
            ab_constants_assume(c, split);
        }
    }
    bool proved = is_closed(c, phenotype) && depth == 0;
    ab_constants_undo(c, before);
    return proved;
}
