/* The rules upstream of a phenotype, as one circuit in which any holds can be tried. */
#ifndef CONTROL_CONE_H
#define CONTROL_CONE_H

#include "control/candidates.h"
#include "screen/setup.h"

struct ab_control_variable {
    uint32_t number; /* in the network */
    ab_literal rule; /* a constant for an input that the start gives one value */
    uint32_t threshold;
    uint32_t first_hold, hold_count; /* of its species, in the menu */
    ab_literal out_of_order;         /* where it is on without the threshold before it */
};

struct ab_control_cone {
    const struct ab_menu *menu;
    struct ab_circuit circuit; /* gates 1 to `count` are the variables */
    uint32_t count;
    struct ab_control_variable *variables; /* by gate */
    uint32_t *hold_gates;                  /* for each hold: the first gate of its species */
    ab_literal phenotype;

    /* The gates that read gate g, or have it as their rule, begin at readers[first_reader[g]]. */
    uint32_t *first_reader, *readers;

    float *costs;     /* for each literal: about how many values it takes to sustain it */
    bool starts_free; /* the start has every state that fits those constant inputs */
};

/*
 * Also drops from the menu the holds that are not upstream, and puts the nearest first. Clear the
 * cone even after a failure.
 */
ab_status ab_control_cone_make(ab_context *ctx, const struct ab_screen_setup *setup,
                               struct ab_menu *menu, struct ab_control_cone *cone);
void ab_control_cone_clear(struct ab_control_cone *cone);

/* The gates that a gate reads, or a variable's rule. Returns how many. */
static inline unsigned
ab_control_operands(const struct ab_control_cone *cone, uint32_t g, uint32_t operands[2])
{
    const struct ab_gate *gate = &cone->circuit.logic.gates[g];

    operands[0] = ab_literal_gate(g <= cone->count ? cone->variables[g].rule : gate->left);
    operands[1] = ab_literal_gate(gate->right);
    return g <= cone->count ? 1 : 2;
}

/* Adds to a set the holds that make a variable's literal true. */
static inline void
ab_holds_add_giving(const struct ab_control_cone *cone, uint64_t *set, ab_literal literal)
{
    const struct ab_control_variable *variable = &cone->variables[ab_literal_gate(literal)];

    for (uint32_t h = variable->first_hold; h < variable->first_hold + variable->hold_count; h++)
        if ((cone->menu->holds[h].level < variable->threshold) == ab_literal_negated(literal))
            ab_holds_add(set, h);
}

#endif
