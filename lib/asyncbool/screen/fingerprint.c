/* Saved screens hold these hashes, so a change here needs a new version of their format. */
#include "base/memory.h"
#include "network/start.h"
#include "network/weights.h"
#include "screen/setup.h"

#include <string.h>

static void
absorb(uint64_t *hash, uint64_t word)
{
    uint64_t mixed = (*hash + 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U ^ word;

    mixed = (mixed ^ mixed >> 31) * 0x94D049BB133111EBU;
    *hash = mixed ^ mixed >> 29;
}

static void
absorb_number(uint64_t *hash, double number)
{
    uint64_t bits;

    memcpy(&bits, &number, sizeof bits);
    absorb(hash, bits);
}

static void
absorb_bytes(uint64_t *hash, const char *bytes, size_t length)
{
    absorb(hash, length);
    for (size_t i = 0; i < length; i++)
        absorb(hash, (unsigned char)bytes[i]);
}

static uint64_t
literal_hash(const uint64_t *gates, ab_literal literal)
{
    return gates[ab_literal_gate(literal)] ^ (ab_literal_negated(literal) ? UINT64_MAX : 0);
}

/* By shape and not by number, which a copy of the network need not keep. */
static void
hash_gates(const struct ab_logic *logic, uint64_t *gates)
{
    for (size_t g = 0; g < logic->count; g++) {
        const struct ab_gate *gate = &logic->gates[g];
        gates[g] = 0;
        absorb(&gates[g], gate->kind);
        if (gate->kind == AB_GATE_VARIABLE) {
            absorb(&gates[g], gate->left);
        } else if (gate->kind != AB_GATE_FALSE) {
            uint64_t a = literal_hash(gates, gate->left), b = literal_hash(gates, gate->right);
            absorb(&gates[g], BASE_MIN(a, b));
            absorb(&gates[g], BASE_MAX(a, b));
        }
    }
}

static uint64_t
hash_model(const ab_network *network, const uint64_t *gates)
{
    uint64_t hash = 0;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        const struct ab_variable *variable = &network->variables[v];
        absorb_bytes(&hash, network->names.names[v], strlen(network->names.names[v]));
        absorb(&hash, variable->threshold);
        absorb(&hash, variable->fixed >= 0);
        absorb(&hash, literal_hash(gates, variable->rule));
        for (int value = 0; value < 2; value++) {
            struct ab_rate rate = variable->rates[value];
            absorb(&hash, rate.count + ((uint64_t)variable->classes[value] << 32));
            for (uint32_t i = rate.first; i < rate.first + rate.count; i++) {
                absorb(&hash, literal_hash(gates, network->rate_cases[i].when));
                absorb_number(&hash, network->rate_cases[i].rate);
            }
        }
    }
    if (network->tick > 0)
        absorb_number(&hash, network->tick);
    return hash;
}

/* The last bits of the probabilities do not count: they depend on the scale of the weights. */
static void
absorb_start(uint64_t *hash, const ab_start *start)
{
    for (size_t g = 0; g < start->group_count; g++) {
        const struct ab_start_group *group = &start->groups[g];
        absorb_bytes(hash, group->rows, (size_t)group->row_count * group->width);
        for (uint32_t i = 0; i < group->width; i++)
            absorb(hash, group->variables[i]);
        for (uint32_t r = 0; r < group->row_count; r++)
            absorb_number(hash, (float)group->probabilities[r]);
    }
}

static uint64_t
hash_options(const struct ab_screen_setup *setup, const uint64_t *gates)
{
    const ab_options *options = setup->options;
    uint64_t hash = 0;

    absorb(&hash, options->chain);
    absorb(&hash, options->engine);
    absorb(&hash, options->seed);
    absorb_number(&hash, options->tolerance);
    absorb_number(&hash, options->effort);
    for (size_t i = 0; i < setup->phenotypes.count; i++)
        absorb(&hash, literal_hash(gates, setup->phenotypes.literals[i]));
    for (uint32_t flip = 0; flip < 2 * setup->network->variable_count; flip++)
        absorb_number(&hash, ab_weight(options->weights, flip / 2, flip % 2));
    absorb_start(&hash, options->start);
    if (isfinite(setup->time))
        absorb_number(&hash, setup->time);
    return hash;
}

ab_status
ab_screen_setup_fingerprint(ab_context *ctx, const struct ab_screen_setup *setup,
                            struct ab_fingerprint *out)
{
    ab_network view;
    const ab_network *given = ab_network_as_given(setup->network, &view);
    const struct ab_logic *logic = &setup->phenotypes.circuit.logic;
    uint64_t *gates = BASE_NEW(ctx, uint64_t, BASE_MAX(logic->count, given->logic.count));

    if (gates == NULL)
        return AB_ERR_NO_MEMORY;
    hash_gates(&given->logic, gates);
    out->model = hash_model(given, gates);
    hash_gates(logic, gates);
    out->options = hash_options(setup, gates);
    base_free(gates);
    return AB_OK;
}
