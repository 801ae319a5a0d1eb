#include "sampling/probes.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct ab_probe_target {
    double chance; /* in a random state, if the operands of each gate were independent */
    ab_literal literal;
};

static int
compare_targets(const void *left, const void *right)
{
    const struct ab_probe_target *a = left, *b = right;

    if (a->chance != b->chance)
        return a->chance > b->chance ? 1 : -1;
    return (a->literal > b->literal) - (a->literal < b->literal);
}

/* `chances` has one for each literal, since 1 less a chance near 1 would lose the rare ones. */
static void
list_targets(struct ab_probes *probes, const struct ab_cone *cone, double *chances)
{
    for (size_t i = 0; i < cone->count; i++) {
        const struct ab_gate *gate = &probes->process->logic->gates[cone->gates[i]];
        ab_literal on = 2 * cone->gates[i], off = ab_not(on);

        chances[on] = chances[off] = 0.5;
        if (gate->kind == AB_GATE_AND) {
            chances[on] = chances[gate->left] * chances[gate->right];
            chances[off] =
                chances[ab_not(gate->left)] + chances[gate->left] * chances[ab_not(gate->right)];
        }
        for (ab_literal literal = on; literal <= off; literal++)
            if (chances[literal] <= 0.5)
                probes->targets[probes->target_count++] =
                    (struct ab_probe_target){chances[literal], literal};
    }
    qsort(probes->targets, probes->target_count, sizeof *probes->targets, compare_targets);
}

static ab_status
find_gates(ab_context *ctx, const struct ab_process *process, struct ab_cone *cone)
{
    const ab_network *network = process->network;
    ab_literal *roots =
        BASE_NEW(ctx, ab_literal,
                 network->variable_count + network->rate_case_count + process->observed_count);
    size_t count = 0;

    if (roots == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < network->variable_count; v++)
        roots[count++] = network->variables[v].rule;
    for (size_t i = 0; i < network->rate_case_count; i++)
        roots[count++] = network->rate_cases[i].when;
    for (uint32_t i = 0; i < process->observed_count; i++)
        roots[count++] = process->observed[i];
    ab_status status = ab_cone_find(ctx, process->logic, roots, count, cone);
    base_free(roots);
    return status;
}

ab_status
ab_probes_init(ab_context *ctx, const struct ab_process *process, struct ab_probes *probes)
{
    uint64_t literals = 2 * (uint64_t)process->logic->count;
    size_t words = ab_state_words(process->network);
    double *chances = BASE_NEW(ctx, double, literals);
    struct ab_cone cone = {0};
    ab_status status = AB_ERR_NO_MEMORY;

    *probes = (struct ab_probes){.process = process,
                                 .words = words,
                                 .targets = BASE_NEW(ctx, struct ab_probe_target, literals),
                                 .wanted = BASE_NEW(ctx, uint8_t, process->logic->count),
                                 .stack = BASE_NEW(ctx, ab_literal, literals + 1),
                                 .rules = BASE_NEW(ctx, ab_literal, process->logic->count + 1),
                                 .decided = BASE_NEW(ctx, uint64_t, words)};
    if (chances != NULL && probes->targets != NULL && probes->wanted != NULL &&
        probes->stack != NULL && probes->rules != NULL && probes->decided != NULL)
        status = find_gates(ctx, process, &cone);
    if (status == AB_OK)
        list_targets(probes, &cone, chances);
    ab_cone_clear(&cone);
    base_free(chances);
    return status;
}

void
ab_probes_clear(struct ab_probes *probes)
{
    base_free(probes->targets);
    base_free(probes->wanted);
    base_free(probes->stack);
    base_free(probes->rules);
    base_free(probes->decided);
    *probes = (struct ab_probes){0};
}

/* Sets a variable that is still open, and the thresholds that its value implies. */
static void
decide(struct ab_probes *probes, uint32_t variable, bool value, uint64_t *state)
{
    const ab_network *network = probes->process->network;
    const struct ab_species *species = &network->species[network->species_of[variable]];
    uint32_t end = species->first + species->max_level;

    if (ab_state_bit(probes->decided, variable))
        return;
    /* The cube may have decided some thresholds, and left others open that they imply. */
    for (uint32_t v = species->first; v < end; v++)
        if (ab_state_bit(probes->decided, v) && ab_state_bit(state, v) == (v > variable))
            value = v > variable;
    for (uint32_t v = value ? species->first : variable; v < (value ? variable + 1 : end); v++) {
        probes->decided[v / 64] |= (uint64_t)1 << v % 64;
        if (ab_state_bit(state, v) != value)
            ab_state_flip(state, v);
    }
}

static bool
is_ruled_out(const struct ab_probes *probes, ab_literal literal, const uint64_t *state)
{
    const struct ab_gate *gate = &probes->process->logic->gates[ab_literal_gate(literal)];

    if (gate->kind == AB_GATE_VARIABLE && ab_state_bit(probes->decided, gate->left))
        return ab_state_bit(state, gate->left) == ab_literal_negated(literal);
    return probes->wanted[ab_literal_gate(literal)] == 1 + ab_literal_negated(literal);
}

/*
 * Works back from a literal to variables that make it hold. It never backtracks, so it may fail.
 * Appends to `rules` the literals that would keep those variables as they are.
 */
static void
satisfy(struct ab_probes *probes, ab_literal target, uint64_t *random, uint64_t *state,
        size_t *rule_count)
{
    const struct ab_process *process = probes->process;
    ab_literal *stack = probes->stack;
    size_t depth = 0;

    for (stack[depth++] = target; depth > 0;) {
        ab_literal literal = stack[--depth];
        const struct ab_gate *gate = &process->logic->gates[ab_literal_gate(literal)];
        bool value = !ab_literal_negated(literal), coin = base_random(random) & 1;

        if (probes->wanted[ab_literal_gate(literal)] != 0 || is_ruled_out(probes, literal, state))
            continue;
        probes->wanted[ab_literal_gate(literal)] = 1 + value;
        if (gate->kind == AB_GATE_VARIABLE) {
            decide(probes, gate->left, value, state);
            probes->rules[(*rule_count)++] = process->network->variables[gate->left].rule ^ !value;
        } else if (gate->kind == AB_GATE_XOR) {
            stack[depth++] = gate->left ^ coin;
            stack[depth++] = gate->right ^ coin ^ value;
        } else if (gate->kind == AB_GATE_AND && value) {
            stack[depth++] = gate->left;
            stack[depth++] = gate->right;
        } else if (gate->kind == AB_GATE_AND) {
            bool left = is_ruled_out(probes, ab_not(gate->right), state) ||
                        (coin && !is_ruled_out(probes, ab_not(gate->left), state));
            stack[depth++] = ab_not(left ? gate->left : gate->right);
        }
    }
}

/* Gives the open variables random values. */
static void
fill(struct ab_probes *probes, uint64_t *random, uint64_t *state)
{
    const ab_network *network = probes->process->network;
    bool has_levels = network->species_names.count < network->variable_count;

    for (uint32_t s = 0; has_levels && s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        uint32_t level = base_random_below(random, species->max_level + 1);
        for (uint32_t k = 0; k < species->max_level; k++)
            decide(probes, species->first + k, k < level, state);
    }
    for (size_t w = 0; w < probes->words; w++)
        state[w] |= base_random(random) & ~probes->decided[w];
}

void
ab_probes_draw(struct ab_probes *probes, const uint64_t *cube, uint64_t *random, uint64_t *state)
{
    double place = base_random_unit(random);
    /* Half the probes also satisfy the rules upstream, so that their condition lasts. */
    bool lasting = base_random(random) & 1;
    size_t rule_count = 0;

    memset(probes->wanted, 0, probes->process->logic->count);
    for (size_t w = 0; w < probes->words; w++) {
        probes->decided[w] = ~cube[probes->words + w];
        state[w] = cube[w] & probes->decided[w];
    }
    if (probes->target_count > 0)
        satisfy(probes,
                probes->targets[(size_t)(place * place * (double)probes->target_count)].literal,
                random, state, &rule_count);
    for (size_t i = 0; lasting && i < rule_count; i++)
        satisfy(probes, probes->rules[i], random, state, &rule_count);
    fill(probes, random, state);
}
