#include "control/recurrence.h"

#include "base/memory.h"
#include "plan/plan.h"

#include <string.h>

enum {
    RULE_STEPS = 1 << 20,

    /* A premise stays if the proof without it takes so many times the steps, and more. */
    GROWTH = 4,
    SPARE_STEPS = 4000
};

/* A premise is that a variable's literal holds in the trap space, or that it can flip to it. */
static inline uint32_t
value_premise(ab_literal literal)
{
    return 2 * literal;
}

static inline uint32_t
flip_premise(ab_literal literal)
{
    return 2 * literal + 1;
}

void
ab_recurrence_clear(struct ab_recurrence *r)
{
    ab_encoding_clear(&r->encoding);
    ab_dd_close(&r->dd);
    base_free(r->gates);
    base_free(r->arrivals);
    base_free(r->flips);
    base_free(r->in_use);
    base_free(r->premises);
    *r = (struct ab_recurrence){.status = r->status, .given_up = true};
}

static ab_status
lay_out(struct ab_recurrence *r)
{
    char *pattern = BASE_NEW(r->ctx, char, r->network->variable_count);
    const struct ab_control_cone *cone = r->constants->cone;

    if (pattern == NULL)
        return AB_ERR_NO_MEMORY;
    ab_subspace_whole(r->network, pattern);
    ab_status status = ab_encoding_make(r->ctx, r->network, NULL, pattern,
                                        (struct ab_ordering){.tries = 1}, &r->encoding);
    base_free(pattern);
    BASE_TRY(status);
    ab_dd_open(r->ctx, 2 * r->encoding.count, &r->dd);
    r->gates = AB_DD_NEW(&r->dd, uint32_t, r->encoding.count);
    r->arrivals = AB_DD_NEW(&r->dd, ab_set, 2 * ((uint64_t)cone->count + 1));
    r->flips = AB_DD_NEW(&r->dd, struct ab_dd_flip, cone->count);
    r->in_use = AB_DD_NEW(&r->dd, bool, 4 * ((uint64_t)cone->count + 1));
    r->premises = AB_DD_NEW(&r->dd, uint32_t, 3 * (uint64_t)cone->count);
    return r->dd.status;
}

/* `variables` has room for each variable, and `rules` for one more. */
static void
make_diagrams(struct ab_recurrence *r, ab_set *variables, ab_set *rules)
{
    const struct ab_control_cone *cone = r->constants->cone;
    struct ab_dd *dd = &r->dd;

    dd->budget = RULE_STEPS;
    r->admissible = AB_DD_TRUE;
    rules[0] = cone->phenotype;
    for (uint32_t g = 1; g <= cone->count; g++) {
        r->gates[r->encoding.positions[cone->variables[g].number]] = g;
        variables[g - 1] = ab_encoding_variable(dd, &r->encoding, cone->variables[g].number);
        rules[g] = cone->variables[g].rule;
        if (cone->variables[g].threshold > 1)
            r->admissible =
                ab_dd_minus(dd, r->admissible, ab_dd_minus(dd, variables[g - 1], variables[g - 2]));
    }
    if (ab_dd_from_logic(dd, &cone->circuit.logic, variables, rules, cone->count + 1, rules) !=
        AB_OK)
        return;
    r->violations = ab_dd_not(rules[0]);
    for (ab_literal literal = 2; literal < 2 * (cone->count + 1); literal++) {
        uint32_t g = ab_literal_gate(literal), off = ab_literal_negated(literal);
        ab_set rule = ab_dd_cofactor(dd, rules[g], ab_dd_top_var(dd->nodes, variables[g - 1]), off);
        r->arrivals[literal] = ab_dd_and(dd, variables[g - 1] ^ off, rule ^ off);
    }
    r->mark = ab_dd_mark(dd);
}

static ab_status
prepare(struct ab_recurrence *r)
{
    uint64_t count = r->constants->cone->count;

    BASE_TRY(lay_out(r));
    ab_set *variables = AB_DD_NEW(&r->dd, ab_set, count);
    ab_set *rules = AB_DD_NEW(&r->dd, ab_set, count + 1);
    if (ab_dd_ok(&r->dd))
        make_diagrams(r, variables, rules);
    base_free(variables);
    base_free(rules);
    return r->dd.status;
}

static ab_set
make_subspace(struct ab_recurrence *r)
{
    ab_set subspace = AB_DD_TRUE;

    for (uint32_t position = r->encoding.count; position-- > 0;) {
        ab_literal on = 2 * r->gates[position];
        subspace = ab_dd_branch(&r->dd, ab_value_var(position),
                                r->in_use[value_premise(on)] ? AB_DD_FALSE : subspace,
                                r->in_use[value_premise(on + 1)] ? AB_DD_FALSE : subspace);
    }
    return subspace;
}

/* Whether the premises in use suffice, as far as so many steps show. */
static bool
suffices(struct ab_recurrence *r, uint64_t steps)
{
    struct ab_dd *dd = &r->dd;
    uint64_t before = dd->steps;
    size_t count = 0;

    ab_dd_resume(dd, before + steps);
    ab_dd_collect(dd, r->mark, NULL, 0);
    ab_set subspace = make_subspace(r);
    for (uint32_t position = 0; position < r->encoding.count; position++) {
        ab_literal on = 2 * r->gates[position], off = on + 1;

        if (r->in_use[value_premise(on)] || r->in_use[value_premise(off)])
            continue;
        ab_set guard = ab_dd_or(dd, r->in_use[flip_premise(on)] ? r->arrivals[on] : AB_DD_FALSE,
                                r->in_use[flip_premise(off)] ? r->arrivals[off] : AB_DD_FALSE);
        if (guard != AB_DD_FALSE)
            r->flips[count++] = (struct ab_dd_flip){ab_value_var(position), guard};
    }
    ab_set leading = ab_dd_closure(dd, ab_dd_and(dd, subspace, r->violations), r->flips, count);
    ab_set others = ab_dd_and(dd, r->admissible, ab_dd_minus(dd, subspace, leading));
    r->constants->steps_left -= (int64_t)(dd->steps - before) + r->encoding.count;
    return others == AB_DD_FALSE && ab_dd_ok(dd);
}

/* In the order in which to do without them: values before their causes, and then distant flips. */
static uint32_t
list_premises(struct ab_recurrence *r)
{
    const struct ab_constants *c = r->constants;
    uint32_t count = 0;

    for (uint32_t i = c->count; i-- > 1;)
        if (ab_literal_gate(c->trail[i]) <= c->cone->count)
            r->premises[count++] = value_premise(c->trail[i]);
    for (ab_literal literal = 2 * (c->cone->count + 1); literal-- > 2;)
        if (c->holds[ab_literal_gate(literal)] == 0 || c->known[literal])
            r->premises[count++] = flip_premise(literal);
    return count;
}

static void
use(struct ab_recurrence *r, uint32_t first, uint32_t count, bool in_use)
{
    for (uint32_t i = first; i < first + count; i++)
        r->in_use[r->premises[i]] = in_use;
}

/* Most premises are not needed, so they go in runs that double until one fails. */
static void
drop_premises(struct ab_recurrence *r, uint32_t count, uint64_t steps)
{
    for (uint32_t first = 0, run = 1; first < count && r->constants->steps_left > 0;) {
        run = BASE_MIN(run, count - first);
        use(r, first, run, false);
        bool dropped = suffices(r, steps);
        use(r, first, run, !dropped);
        first += dropped || run == 1 ? run : 0;
        run = dropped ? 2 * run : 1;
    }
}

static void
explain(const struct ab_recurrence *r, struct ab_explainer *e)
{
    const struct ab_control_cone *cone = r->constants->cone;

    for (ab_literal literal = 2; literal < 2 * (cone->count + 1); literal++) {
        if (r->in_use[value_premise(literal)])
            ab_explain_trap(e, literal);
        else if (r->in_use[flip_premise(literal)] && !r->in_use[value_premise(ab_not(literal))])
            ab_holds_add_giving(cone, e->clause.escapes, ab_not(literal));
    }
}

static bool
prove(struct ab_recurrence *r, struct ab_explainer *e)
{
    uint32_t count = list_premises(r);
    uint64_t before = r->dd.steps;

    use(r, 0, count, true);
    bool proved = suffices(r, (uint64_t)r->constants->steps_left);
    if (proved) {
        drop_premises(r, count, GROWTH * (r->dd.steps - before) + SPARE_STEPS);
        explain(r, e);
    }
    use(r, 0, count, false);
    ab_dd_resume(&r->dd, 0);
    return proved;
}

bool
ab_recurrence_prove(struct ab_recurrence *r, struct ab_explainer *e)
{
    if (r->given_up || r->constants->steps_left <= 0)
        return false;
    ab_status status = r->gates == NULL ? prepare(r) : AB_OK;
    bool proved = status == AB_OK && prove(r, e);

    status = status == AB_OK ? r->dd.status : status;
    r->status = ab_too_costly(status) ? AB_OK : status;
    if (status != AB_OK)
        ab_recurrence_clear(r);
    return proved;
}
