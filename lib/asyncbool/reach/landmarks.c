#include "reach/landmarks.h"

#include "base/memory.h"
#include "network/draw.h"

#include <string.h>

static const struct ab_gate *
gate_of(const struct ab_relaxation *r, ab_literal literal)
{
    return &r->problem->circuit.logic.gates[ab_literal_gate(literal)];
}

/* Writes the gates that one reads, and returns how many. */
static int
list_operands(const struct ab_relaxation *r, uint32_t number, uint32_t operands[2])
{
    const struct ab_gate *gate = gate_of(r, 2 * number);
    bool is_variable = gate->kind == AB_GATE_VARIABLE;

    operands[0] =
        ab_literal_gate(is_variable ? r->problem->network->variables[gate->left].rule : gate->left);
    operands[1] = ab_literal_gate(gate->right);
    return is_variable ? 1 : 2;
}

static void
list_readers(struct ab_relaxation *r)
{
    uint32_t gate_count = (uint32_t)(r->literal_count / 2), operands[2];

    for (uint32_t gate = 1; gate < gate_count; gate++)
        for (int i = list_operands(r, gate, operands); i-- > 0;)
            r->first_reader[operands[i]]++;
    for (uint32_t gate = 1; gate <= gate_count; gate++)
        r->first_reader[gate] += r->first_reader[gate - 1];
    for (uint32_t gate = gate_count; gate-- > 1;)
        for (int i = list_operands(r, gate, operands); i-- > 0;)
            r->readers[--r->first_reader[operands[i]]] = gate;
}

static void
add_to_zone(struct ab_relaxation *r, ab_literal literal)
{
    if (!r->in_zone[literal]) {
        r->in_zone[literal] = true;
        r->stack[r->depth++] = literal;
    }
}

/* A value that by itself meets the condition to avoid is one that no path takes. */
static void
list_needs(struct ab_relaxation *r)
{
    const struct ab_reach_problem *p = r->problem;

    for (uint32_t v = 0; v < p->network->variable_count; v++)
        for (ab_literal off = 0; off < 2 && p->subspace[v] == '*'; off++)
            r->needs[p->reads[v] ^ off] = p->network->variables[v].rule ^ off;
    for (add_to_zone(r, ab_not(p->avoided)); r->depth > 0;) {
        ab_literal kept = r->stack[--r->depth];
        const struct ab_gate *gate = gate_of(r, kept);

        r->needs[ab_not(kept)] = AB_FALSE;
        if (gate->kind == AB_GATE_AND && !ab_literal_negated(kept)) {
            add_to_zone(r, gate->left);
            add_to_zone(r, gate->right);
        }
    }
}

ab_status
ab_relaxation_open(ab_context *ctx, const struct ab_reach_problem *problem, struct ab_relaxation *r)
{
    size_t count = 2 * problem->circuit.logic.count;

    *r = (struct ab_relaxation){.problem = problem,
                                .literal_count = count,
                                .first_reader = BASE_NEW(ctx, uint32_t, count / 2 + 1),
                                .readers = BASE_NEW(ctx, uint32_t, count),
                                .needs = BASE_NEW(ctx, ab_literal, count),
                                .found = BASE_NEW(ctx, ab_literal, count),
                                .places = BASE_NEW(ctx, uint32_t, count),
                                .flips = BASE_NEW(ctx, ab_literal, count),
                                .in_zone = BASE_NEW(ctx, bool, count),
                                .stack = BASE_NEW(ctx, ab_literal, count),
                                .cut = BASE_NEW(ctx, ab_literal, count)};
    if (!r->first_reader || !r->readers || !r->needs || !r->found || !r->places || !r->flips ||
        !r->in_zone || !r->stack || !r->cut)
        return AB_ERR_NO_MEMORY;
    list_readers(r);
    list_needs(r);
    return AB_OK;
}

void
ab_relaxation_close(struct ab_relaxation *r)
{
    base_free(r->first_reader);
    base_free(r->readers);
    base_free(r->needs);
    base_free(r->found);
    base_free(r->places);
    base_free(r->flips);
    base_free(r->in_zone);
    base_free(r->stack);
    base_free(r->cut);
}

BASE_INLINE void
find(struct ab_relaxation *r, ab_literal literal)
{
    if (r->places[literal] == 0) {
        r->found[r->found_count++] = literal;
        r->places[literal] = r->found_count;
    }
}

/* Passes on, to a gate that reads it, that a literal can hold. `on` is that gate's own literal. */
BASE_INLINE void
follow(struct ab_relaxation *r, ab_literal literal, ab_literal on)
{
    const struct ab_gate *gate = gate_of(r, on);

    if (gate->kind == AB_GATE_AND) {
        if (literal == ab_not(gate->left) || literal == ab_not(gate->right))
            find(r, ab_not(on));
        else if (r->places[gate->left] != 0 && r->places[gate->right] != 0)
            find(r, on);
    } else if (gate->kind == AB_GATE_VARIABLE) {
        for (ab_literal flip = on; flip <= ab_not(on); flip++)
            if (r->needs[flip] == literal && r->places[flip] == 0)
                r->flips[r->flip_count++] = flip;
    } else {
        for (ab_literal signs = 0; signs < 4; signs++)
            if (r->places[gate->left ^ signs % 2] != 0 && r->places[gate->right ^ signs / 2] != 0)
                find(r, on ^ (signs % 2 == signs / 2));
    }
}

static void
propagate(struct ab_relaxation *r)
{
    while (r->followed < r->found_count) {
        ab_literal literal = r->found[r->followed++];
        const uint32_t *first = r->first_reader + ab_literal_gate(literal);

        for (uint32_t at = first[0]; at < first[1]; at++)
            follow(r, literal, 2 * r->readers[at]);
        r->steps += 1 + first[1] - first[0];
    }
}

static void
forget(struct ab_relaxation *r, uint32_t literals_kept, uint32_t flips_kept)
{
    while (r->found_count > literals_kept)
        r->places[r->found[--r->found_count]] = 0;
    r->followed = literals_kept;
    r->flip_count = flips_kept;
}

static void
evaluate(struct ab_relaxation *r)
{
    find(r, AB_TRUE);
    propagate(r);
    r->true_count = r->found_count;
    r->enabled_count = r->flip_count;
    r->steps += r->problem->network->variable_count;
}

void
ab_relaxation_set_state(struct ab_relaxation *r, const uint64_t *state)
{
    const struct ab_reach_problem *p = r->problem;

    forget(r, 0, 0);
    for (uint32_t v = 0; v < p->network->variable_count; v++)
        if (p->subspace[v] == '*')
            find(r, p->reads[v] ^ !ab_state_bit(state, v));
    evaluate(r);
}

void
ab_relaxation_set_subspace(struct ab_relaxation *r, const char *pattern)
{
    const struct ab_reach_problem *p = r->problem;

    forget(r, 0, 0);
    for (uint32_t v = 0; v < p->network->variable_count; v++)
        for (ab_literal off = 0; off < 2 && p->subspace[v] == '*'; off++)
            if (pattern[v] != "01"[off])
                find(r, p->reads[v] ^ off);
    evaluate(r);
}

/*
 * Finds all that can hold, in rounds of every possible flip. The flips of landmarks are paid for,
 * and take no round. Returns the round in which the goal holds.
 */
static uint32_t
count_rounds(struct ab_relaxation *r, const struct ab_landmarks *landmarks)
{
    uint32_t goal_round = AB_NO_PATH, checked = 0, taken = 0;

    forget(r, r->true_count, r->enabled_count);
    for (uint32_t round = 0;; round++) {
        for (; checked < r->flip_count; checked++) {
            if (landmarks->of[r->flips[checked]] != AB_FALSE) {
                find(r, r->flips[checked]);
                propagate(r);
            }
        }
        if (r->places[r->problem->goal] != 0)
            goal_round = BASE_MIN(goal_round, round);
        if (taken == r->flip_count || goal_round == 0)
            return goal_round;
        while (taken < r->flip_count)
            find(r, r->flips[taken++]);
        propagate(r);
    }
}

/* Where two literals give one of the zone, the later of them stands for both. */
static void
add_later(struct ab_relaxation *r, ab_literal left, ab_literal right)
{
    if (r->places[left] != 0 && r->places[right] != 0)
        add_to_zone(r, r->places[left] > r->places[right] ? left : right);
}

/* Widens the zone, and lists the unpaid flips that lead into it. */
static void
close_zone(struct ab_relaxation *r, const struct ab_landmarks *landmarks)
{
    for (r->cut_count = 0; r->depth > 0; r->steps += 2) {
        ab_literal literal = r->stack[--r->depth];
        const struct ab_gate *gate = gate_of(r, literal);
        bool negated = ab_literal_negated(literal);

        if (gate->kind == AB_GATE_XOR) {
            add_later(r, gate->left, gate->right ^ !negated);
            add_later(r, ab_not(gate->left), gate->right ^ negated);
        } else if (gate->kind == AB_GATE_AND && !negated) {
            add_later(r, gate->left, gate->right);
        } else if (gate->kind == AB_GATE_AND) {
            add_later(r, ab_not(gate->left), AB_TRUE);
            add_later(r, ab_not(gate->right), AB_TRUE);
        } else if (landmarks->of[literal] != AB_FALSE) {
            add_to_zone(r, r->needs[literal]);
        } else {
            r->cut[r->cut_count++] = literal;
        }
    }
}

/* The flips from outside the zone are a landmark. Once paid for, they extend it. */
static void
add_landmark(struct ab_relaxation *r, struct ab_landmarks *landmarks)
{
    uint32_t size = 0;

    close_zone(r, landmarks);
    for (uint32_t i = 0; i < r->cut_count; i++)
        if (!r->in_zone[r->needs[r->cut[i]]])
            r->cut[size++] = r->cut[i];
    for (uint32_t i = 0; i < size; i++) {
        landmarks->of[r->cut[i]] = r->cut[0];
        add_to_zone(r, r->needs[r->cut[i]]);
    }
    landmarks->count++;
}

/* Notes that a literal must come to hold before a flip first happens; `cut` has that flip. */
static void
require(struct ab_relaxation *r, ab_literal literal, ab_literal flip)
{
    if (ab_relaxation_holds(r, literal))
        return;
    r->cut[r->depth] = flip;
    add_to_zone(r, literal);
}

static bool
may_precede(const struct ab_relaxation *r, ab_literal literal, ab_literal flip)
{
    return r->places[literal] != 0 && literal != flip;
}

/* A flip that has no alternative is a landmark by itself. A cut might have spent it on a wider one.
 */
static void
add_necessary_flips(struct ab_relaxation *r, struct ab_landmarks *landmarks)
{
    for (require(r, r->problem->goal, AB_FALSE); r->depth > 0; r->steps += 2) {
        ab_literal literal = r->stack[--r->depth], flip = r->cut[r->depth];
        const struct ab_gate *gate = gate_of(r, literal);

        if (gate->kind == AB_GATE_VARIABLE) {
            landmarks->of[literal] = literal;
            landmarks->count++;
            require(r, r->needs[literal], literal);
        } else if (gate->kind == AB_GATE_AND && !ab_literal_negated(literal)) {
            require(r, gate->left, flip);
            require(r, gate->right, flip);
        } else if (gate->kind == AB_GATE_AND && !may_precede(r, ab_not(gate->left), flip)) {
            require(r, ab_not(gate->right), flip);
        } else if (gate->kind == AB_GATE_AND && !may_precede(r, ab_not(gate->right), flip)) {
            require(r, ab_not(gate->left), flip);
        }
    }
}

/* Each landmark takes the zone one round closer to what holds, so one pass gives one for each. */
ab_status
ab_landmarks_extend(ab_context *ctx, struct ab_relaxation *r, struct ab_landmarks *landmarks)
{
    bool first = true;

    for (uint32_t rounds; (rounds = count_rounds(r, landmarks)) > 0; first = false) {
        if (rounds == AB_NO_PATH) {
            landmarks->count = AB_NO_PATH;
            break;
        }
        memset(r->in_zone, 0, r->literal_count * sizeof *r->in_zone);
        r->depth = 0;
        if (first && landmarks->count == 0) {
            add_necessary_flips(r, landmarks);
            continue;
        }
        add_to_zone(r, r->problem->goal);
        while (rounds-- > 0)
            add_landmark(r, landmarks);
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

void
ab_landmarks_inherit(const struct ab_relaxation *r, const struct ab_landmarks *from,
                     ab_literal flip, struct ab_landmarks *to)
{
    ab_literal met = from->of[flip];

    for (size_t literal = 0; literal < r->literal_count; literal++)
        to->of[literal] = from->of[literal] != met ? from->of[literal] : AB_FALSE;
    to->count = from->count - (met != AB_FALSE);
}

void
ab_relaxation_narrow(const struct ab_relaxation *r, char *pattern)
{
    const struct ab_reach_problem *p = r->problem;

    for (uint32_t v = 0; v < p->network->variable_count; v++)
        for (ab_literal off = 0; off < 2 && p->subspace[v] == '*'; off++)
            if (r->places[p->reads[v] ^ off] == 0)
                pattern[v] = "01"[off];
}
