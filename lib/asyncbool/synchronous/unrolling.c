/*
 * Every state of a cycle ends a path of any length, and few others end a long one. So the solver
 * lists the last states of all paths of some depth, and each is followed to its cycle. Where many
 * are on none, the depth grows (after Dubrova and Teslenko, 2011). The fixed points come first,
 * since they are cheap to find, and are what a partial result should have.
 */
#include "base/memory.h"
#include "synchronous/engines.h"

#include <string.h>

enum {
    FIRST_DEPTH = 8,
    STRAYS_PER_DEPTH = 3,
    STEPS_PER_POLL = 1 << 14,
    STEPS_PER_GATE = 8 /* what it costs to encode one */
};

/* In the solver, the first variable is false. */
#define SAT_FALSE 0

struct encoder {
    struct ab_unrolling *u;
    uint32_t *uses;     /* for each gate: 1 only if one conjunction reads it plainly */
    uint32_t *literals; /* for each gate: the solver's, unless that conjunction takes it in */
    ab_literal *stack;
    uint32_t size; /* of the clause */
    bool satisfied;
};

ab_status
ab_unrolling_open(ab_context *ctx, const struct ab_update *update, struct ab_cycles *cycles,
                  struct ab_unrolling *u)
{
    *u = (struct ab_unrolling){.last = BASE_NEW(ctx, ab_literal, update->network->variable_count),
                               .next_depth = 1,
                               .first_depth = FIRST_DEPTH,
                               .sat = {.ctx = ctx},
                               .last_in_sat = BASE_NEW(ctx, uint32_t, update->count),
                               .state = BASE_NEW(ctx, uint64_t, update->words)};
    if (u->last == NULL || u->last_in_sat == NULL || u->state == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_orbits_open(ctx, update, cycles, &u->orbits));
    BASE_TRY(ab_circuit_init(ctx, &u->circuit, NULL));
    for (uint32_t i = 0; i < update->count; i++)
        u->last[update->variables[i]] = ab_read_variable(&u->circuit, i);
    return u->circuit.status;
}

void
ab_unrolling_close(struct ab_unrolling *u)
{
    ab_orbits_close(&u->orbits);
    ab_circuit_clear(&u->circuit);
    ab_sat_clear(&u->sat);
    base_free(u->last);
    base_free(u->last_in_sat);
    base_free(u->clause);
    base_free(u->in_clause);
    base_free(u->state);
    *u = (struct ab_unrolling){0};
}

static ab_status
unroll(struct ab_unrolling *u)
{
    const struct ab_update *update = u->orbits.update;
    ab_literal *next = u->last_in_sat;

    for (; u->depth < u->next_depth; u->depth++) {
        memcpy(next, update->rules, update->count * sizeof *next);
        BASE_TRY(
            ab_circuit_import(&u->circuit, &update->circuit.logic, u->last, next, update->count));
        for (uint32_t i = 0; i < update->count; i++)
            u->last[update->variables[i]] = next[i];
    }
    return AB_OK;
}

/* The solver takes no literal twice, nor one that it knows to be false. */
static inline void
put(struct encoder *e, uint32_t literal)
{
    struct ab_unrolling *u = e->u;

    e->satisfied |= u->in_clause[literal ^ 1] || ab_sat_holds(&u->sat, literal);
    if (!u->in_clause[literal] && !ab_sat_holds(&u->sat, literal ^ 1)) {
        u->in_clause[literal] = 1;
        u->clause[e->size++] = literal;
    }
}

static void
end_clause(struct encoder *e)
{
    if (!e->satisfied)
        ab_sat_add(&e->u->sat, e->u->clause, e->size);
    while (e->size > 0)
        e->u->in_clause[e->u->clause[--e->size]] = 0;
    e->satisfied = false;
}

static void
add_three(struct encoder *e, uint32_t first, uint32_t second, uint32_t third)
{
    put(e, first);
    put(e, second);
    put(e, third);
    end_clause(e);
}

static bool
is_taken_in(const struct encoder *e, uint32_t g)
{
    return e->uses[g] == 1 && e->u->circuit.logic.gates[g].kind == AB_GATE_AND;
}

static void
encode_conjunction(struct encoder *e, uint32_t own, const struct ab_gate *gate)
{
    uint32_t count = 2;

    e->stack[0] = gate->left;
    e->stack[1] = gate->right;
    for (uint32_t i = 0; i < count; i++) {
        for (; is_taken_in(e, ab_literal_gate(e->stack[i])); e->stack[i] = gate->left) {
            gate = &e->u->circuit.logic.gates[ab_literal_gate(e->stack[i])];
            e->stack[count++] = gate->right;
        }
        add_three(e, own ^ 1, ab_literal_image(e->literals, e->stack[i]), SAT_FALSE);
    }
    put(e, own);
    for (uint32_t i = 0; i < count; i++)
        put(e, ab_literal_image(e->literals, e->stack[i]) ^ 1);
    end_clause(e);
}

static void
encode_gate(struct encoder *e, uint32_t g)
{
    const struct ab_gate *gate = &e->u->circuit.logic.gates[g];

    if (gate->kind == AB_GATE_AND)
        encode_conjunction(e, e->literals[g], gate);
    for (uint32_t signs = 0; signs < 4 && gate->kind == AB_GATE_XOR; signs++)
        add_three(e, ab_literal_image(e->literals, gate->left) ^ (signs & 1),
                  ab_literal_image(e->literals, gate->right) ^ (signs >> 1),
                  e->literals[g] ^ ((signs & 1) == signs >> 1));
}

/* Returns how many variables the solver needs. */
static uint32_t
number_gates(struct encoder *e)
{
    const struct ab_update *update = e->u->orbits.update;
    const struct ab_logic *logic = &e->u->circuit.logic;
    uint32_t count = 1;

    for (uint32_t i = 0; i < update->count; i++)
        e->uses[1 + i] = e->uses[ab_literal_gate(e->u->last[update->variables[i]])] = 2;
    for (size_t g = logic->count; g-- > 1 + update->count;) {
        const struct ab_gate *gate = &logic->gates[g];
        if (e->uses[g] == 0)
            continue;
        e->uses[ab_literal_gate(gate->left)] += 1 + (gate->kind != AB_GATE_AND || gate->left & 1);
        e->uses[ab_literal_gate(gate->right)] += 1 + (gate->kind != AB_GATE_AND || gate->right & 1);
    }
    for (uint32_t g = 1; g < logic->count; g++)
        if (e->uses[g] > 0 && !is_taken_in(e, g))
            e->literals[g] = 2 * count++;
    return count;
}

static ab_status
encode(struct encoder *e)
{
    struct ab_unrolling *u = e->u;
    const struct ab_update *update = u->orbits.update;
    uint32_t count = number_gates(e);

    base_free(u->clause);
    base_free(u->in_clause);
    u->clause = BASE_NEW(u->sat.ctx, uint32_t, 2 * (uint64_t)count);
    u->in_clause = BASE_NEW(u->sat.ctx, uint8_t, 2 * (uint64_t)count);
    if (u->clause == NULL || u->in_clause == NULL)
        return AB_ERR_NO_MEMORY;
    ab_sat_reset(&u->sat, count, count, false);
    BASE_TRY(u->sat.status);
    ab_sat_add(&u->sat, &(uint32_t){SAT_FALSE ^ 1}, 1);
    for (uint32_t g = 1; g < u->circuit.logic.count; g++) {
        if (e->literals[g] != SAT_FALSE)
            encode_gate(e, g);
        BASE_TRY(base_poll_loop(u->sat.ctx, g));
    }
    for (uint32_t i = 0; i < update->count; i++) {
        u->last_in_sat[i] = ab_literal_image(e->literals, u->last[update->variables[i]]);
        if (ab_update_is_upper(update, i))
            add_three(e, e->literals[1 + i] ^ 1, e->literals[i], SAT_FALSE);
        for (uint32_t sign = 0; sign < 2 && u->depth == 1; sign++)
            add_three(e, e->literals[1 + i] ^ sign, u->last_in_sat[i] ^ sign ^ 1, SAT_FALSE);
    }
    u->sat.steps += STEPS_PER_GATE * u->circuit.logic.count;
    u->excluded = u->strays = 0;
    return u->sat.status;
}

static ab_status
deepen(struct ab_unrolling *u)
{
    BASE_TRY(unroll(u));
    size_t gates = u->circuit.logic.count;
    struct encoder e = {.u = u,
                        .uses = BASE_NEW(u->sat.ctx, uint32_t, gates),
                        .literals = BASE_NEW(u->sat.ctx, uint32_t, gates),
                        .stack = BASE_NEW(u->sat.ctx, ab_literal, gates + 1)};
    ab_status status =
        e.uses != NULL && e.literals != NULL && e.stack != NULL ? encode(&e) : AB_ERR_NO_MEMORY;

    base_free(e.uses);
    base_free(e.literals);
    base_free(e.stack);
    return status;
}

static void
exclude(struct ab_unrolling *u, const uint64_t *state)
{
    const struct ab_update *update = u->orbits.update;
    struct encoder e = {.u = u};

    for (uint32_t i = 0; i < update->count; i++)
        put(&e, u->last_in_sat[i] ^ ab_state_bit(state, update->variables[i]));
    end_clause(&e);
    u->sat.steps += update->count;
}

static ab_status
take_model(struct ab_unrolling *u)
{
    const struct ab_update *update = u->orbits.update;

    memset(u->state, 0, update->words * sizeof *u->state);
    for (uint32_t i = 0; i < update->count; i++)
        if (ab_sat_holds(&u->sat, u->last_in_sat[i]))
            ab_state_flip(u->state, update->variables[i]);
    ab_sat_rewind(&u->sat);
    BASE_TRY(ab_orbits_follow(&u->orbits, u->state));
    if (u->orbits.distance == 0)
        return AB_OK;
    exclude(u, u->state);
    if (++u->strays > STRAYS_PER_DEPTH)
        u->next_depth = u->depth + BASE_MAX(u->depth / 2, u->orbits.distance);
    return AB_OK;
}

ab_status
ab_unrolling_run(struct ab_unrolling *u, uint64_t steps, bool *finished)
{
    *finished = false;
    for (uint64_t end = u->sat.steps + steps; u->sat.steps < end && !*finished;) {
        if (u->next_depth > u->depth)
            BASE_TRY(deepen(u));
        for (; u->excluded < u->orbits.known.count; u->excluded++) {
            exclude(u, ab_state_set_state(&u->orbits.known, u->excluded));
            BASE_TRY(base_poll_loop(u->sat.ctx, u->excluded));
        }
        enum ab_sat_outcome outcome = ab_sat_solve(&u->sat, STEPS_PER_POLL);
        BASE_TRY(u->sat.status);
        if (outcome == AB_SAT_NO_MODEL && u->depth == 1)
            u->next_depth = u->first_depth;
        else
            *finished = outcome == AB_SAT_NO_MODEL;
        BASE_TRY(outcome == AB_SAT_MODEL ? take_model(u) : AB_OK);
        BASE_TRY(base_poll(u->sat.ctx, 0));
    }
    return AB_OK;
}
