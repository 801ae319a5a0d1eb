/*
 * A counter-example is a trap space in reach of the start. Either the phenotype has the wrong value
 * throughout, or to assume that it always holds in an attractor there leads to a conflict.
 */
#include "control/quick.h"

#include "base/memory.h"
#include "base/random.h"
#include "control/cases.h"

/* A proof by cases gets about the time that decision diagrams would take. */
enum {
    CASE_STEPS_PER_PAIR = 200, /* of variables */
    MOST_CASE_STEPS = 1 << 21
};

/* How hard to look for a counter-example. */
struct persistence {
    unsigned tries;
    int64_t steps;
};

/* Before decision diagrams are tried, and once those have shown that there is one. */
static const struct persistence at_first = {2, 1 << 18}, when_refuted = {32, 1 << 21};

ab_status
ab_quick_tests_open(ab_context *ctx, const struct ab_screen_setup *setup, struct ab_menu *menu,
                    struct ab_quick_tests *quick)
{
    *quick = (struct ab_quick_tests){
        .recurrence = {.ctx = ctx, .network = setup->network, .constants = &quick->constants},
        .oscillating = setup->options->oscillating};
    BASE_TRY(ab_control_cone_make(ctx, setup, menu, &quick->cone));
    BASE_TRY(ab_constants_open(ctx, &quick->cone, &quick->constants));
    BASE_TRY(ab_explainer_open(ctx, &quick->constants, &quick->explainer));
    BASE_TRY(ab_control_path_open(ctx, setup, &quick->constants, &quick->path));
    quick->choices = BASE_NEW(ctx, ab_literal, 2 * (uint64_t)quick->cone.count);
    return quick->choices != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_quick_tests_close(struct ab_quick_tests *quick)
{
    base_free(quick->choices);
    ab_recurrence_clear(&quick->recurrence);
    ab_control_path_close(&quick->path);
    ab_explainer_close(&quick->explainer);
    ab_constants_close(&quick->constants);
    ab_control_cone_clear(&quick->cone);
}

/* Whether no attractor has the literal throughout. If so, the conflict is left to be explained. */
static bool
cannot_last(struct ab_constants *c, ab_literal literal)
{
    uint32_t before = c->count;

    if (!ab_constants_assume(c, literal) || !ab_constants_probe_all(c))
        return true;
    ab_constants_undo(c, before);
    return false;
}

static bool
find_trap(struct ab_quick_tests *quick, ab_literal literal, const bool *state)
{
    if (!ab_constants_sustain(&quick->constants, literal, state))
        return false;
    ab_explain_trap(&quick->explainer, literal);
    return true;
}

/* Lists the values that contradict one trap space in which the phenotype holds, if it finds any. */
static uint32_t
list_contrary_values(struct ab_quick_tests *quick)
{
    struct ab_constants *c = &quick->constants;
    uint32_t before = c->count, count = 0;

    ab_constants_sustain(c, quick->cone.phenotype, NULL);
    for (uint32_t i = before; i < c->count; i++)
        if (ab_literal_gate(c->trail[i]) <= quick->cone.count)
            quick->choices[count++] = ab_not(c->trail[i]);
    ab_constants_undo(c, before);
    return count;
}

static uint32_t
list_free_values(struct ab_quick_tests *quick)
{
    uint32_t count = 0;

    for (ab_literal literal = 2; literal < 2 * (quick->cone.count + 1); literal++)
        if (!ab_is_constant(&quick->constants, literal))
            quick->choices[count++] = literal;
    return count;
}

/* Narrows the trap space to one of the choices, or to all it can, unless the phenotype follows. */
static bool
narrow(struct ab_quick_tests *quick, uint32_t count, bool all, const bool *state)
{
    struct ab_constants *c = &quick->constants;
    uint32_t at_entry = c->count;

    for (; count > 0 && (all || c->count == at_entry) && c->steps_left > 0; count--) {
        ab_literal *choice = &quick->choices[base_random_below(&quick->random, count)];
        uint32_t before = c->count;

        if (!ab_is_constant(c, *choice) && ab_constants_sustain(c, *choice, state) &&
            c->known[quick->cone.phenotype])
            ab_constants_undo(c, before);
        *choice = quick->choices[count - 1];
    }
    return c->count > at_entry;
}

/* Looks for a trap space in whose attractors the phenotype fails at least at times. */
static bool
find_unsteady_trap(struct ab_quick_tests *quick, const bool *state)
{
    struct ab_constants *c = &quick->constants;

    if (!ab_constants_sustain(c, AB_TRUE, state))
        return false;
    for (uint32_t count; (count = list_contrary_values(quick)) > 0;)
        if (!narrow(quick, count, false, state))
            return false;
    uint32_t trap_count = c->count;
    while (!cannot_last(c, quick->cone.phenotype)) {
        if (!narrow(quick, list_free_values(quick), true, state))
            return ab_recurrence_prove(&quick->recurrence, &quick->explainer);
        trap_count = c->count;
    }
    ab_explain_conflict(&quick->explainer, trap_count);
    return true;
}

/* Without a state, only the search for an unsteady trap space differs from one try to the next. */
static bool
find_around(struct ab_quick_tests *quick, const bool *state, bool first)
{
    ab_literal phenotype = quick->cone.phenotype;

    if ((state != NULL || first) && (find_trap(quick, ab_not(phenotype), state) ||
                                     (quick->oscillating && find_trap(quick, phenotype, state))))
        return true;
    return !quick->oscillating && find_unsteady_trap(quick, state);
}

/* A free start needs no path, but one leads to trap spaces that the search alone may miss. */
static bool
find_counter_example(struct ab_quick_tests *quick, struct persistence persistence)
{
    struct ab_constants *c = &quick->constants;
    uint32_t before = c->count;

    c->steps_left = persistence.steps;
    for (unsigned turn = 0; turn < persistence.tries && c->steps_left > 0; turn++) {
        bool walks = !quick->cone.starts_free || turn % 2 == 1;

        if (walks)
            ab_control_path_walk(&quick->path, &quick->random);
        if (find_around(quick, walks ? quick->path.state : NULL, turn == 0)) {
            if (!quick->cone.starts_free)
                ab_control_path_explain(&quick->path, &quick->explainer);
            return true;
        }
        ab_constants_undo(c, before);
    }
    return false;
}

/* What holds in all attractors needs no path. */
static bool
refute_everywhere(struct ab_quick_tests *quick)
{
    struct ab_constants *c = &quick->constants;
    ab_literal phenotype = quick->cone.phenotype;

    if (quick->oscillating && !ab_is_constant(c, phenotype))
        return false;
    if (!cannot_last(c, phenotype ^ c->known[phenotype]))
        return false;
    ab_explain_conflict(&quick->explainer, c->given_count);
    return true;
}

static bool
is_proved(struct ab_quick_tests *quick)
{
    struct ab_constants *c = &quick->constants;
    uint32_t before = c->count;
    bool proved = true;

    if (!quick->oscillating)
        return c->known[quick->cone.phenotype];
    for (unsigned negated = 0; negated < 2 && proved; negated++) {
        proved = cannot_last(c, quick->cone.phenotype ^ negated);
        ab_constants_undo(c, before);
    }
    return proved;
}

static bool
is_proved_by_cases(struct ab_quick_tests *quick)
{
    int64_t pairs = (int64_t)quick->cone.count * quick->cone.count;

    quick->constants.steps_left = BASE_MIN(CASE_STEPS_PER_PAIR * pairs, MOST_CASE_STEPS);
    return !quick->oscillating && ab_prove_by_cases(&quick->constants, quick->cone.phenotype);
}

static void
begin(struct ab_quick_tests *quick, const uint32_t *holds, unsigned count, struct ab_clause clause)
{
    ab_constants_hold(&quick->constants, holds, count);
    ab_explainer_begin(&quick->explainer, clause);
    quick->constants.steps_left = at_first.steps;
}

enum ab_answer
ab_quick_tests_run(struct ab_quick_tests *quick, const uint32_t *holds, unsigned count,
                   struct ab_clause clause)
{
    begin(quick, holds, count, clause);
    if (is_proved(quick))
        return AB_ANSWER_YES;
    if (!quick->cone.starts_free && refute_everywhere(quick))
        return AB_ANSWER_NO;
    if (find_counter_example(quick, at_first))
        return AB_ANSWER_NO;
    return is_proved_by_cases(quick) ? AB_ANSWER_YES : AB_ANSWER_OPEN;
}

bool
ab_quick_tests_explain(struct ab_quick_tests *quick, const uint32_t *holds, unsigned count,
                       struct ab_clause clause)
{
    begin(quick, holds, count, clause);
    if (find_counter_example(quick, when_refuted))
        return true;
    if (quick->cone.starts_free)
        ab_explain_by_upstream(&quick->explainer);
    return quick->cone.starts_free;
}
