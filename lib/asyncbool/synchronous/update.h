/*
 * The synchronous update of some of a network's variables. In a state, the network's variable v is
 * bit v % 64 of word v / 64, and the variables outside the update are 0.
 */
#ifndef SYNCHRONOUS_UPDATE_H
#define SYNCHRONOUS_UPDATE_H

#include "network/draw.h"

struct ab_update {
    const ab_network *network;
    size_t words;
    uint32_t count;
    uint32_t *variables;       /* ascending, with all of a multi-level one's or none */
    struct ab_circuit circuit; /* gate 1 + i reads variable i of those */
    ab_literal *rules;
    uint8_t *values; /* for each gate, during a step */

    /* What a core leaves out, beside variables that only follow the others. */
    uint64_t *constants; /* the variables that are on in every cycle */
    uint32_t *idle_inputs, idle_count;
};

/* All the variables that are not fixed. Clear it even after a failure. */
ab_status ab_update_of_network(ab_context *ctx, const ab_network *network,
                               struct ab_update *update);

/*
 * Only the variables on a feedback loop or between two, and the inputs that those read. Each of its
 * cycles stands for one of the same length for each value of the idle inputs.
 */
ab_status ab_update_of_core(ab_context *ctx, const ab_network *network, struct ab_update *update);

void ab_update_clear(struct ab_update *update);

/* `next` may be `state`. */
void ab_update_step(const struct ab_update *update, const uint64_t *state, uint64_t *next);

/* The same in a loop, which polls by the `work` that it counts. */
static inline ab_status
ab_update_advance(ab_context *ctx, const struct ab_update *update, uint64_t *state, uint64_t *work)
{
    uint64_t before = *work;

    ab_update_step(update, state, state);
    *work += update->circuit.logic.count;
    return before / BASE_POLL_STRIDE != *work / BASE_POLL_STRIDE ? base_poll(ctx, 0) : AB_OK;
}

/* Whether variable i of the update may be on only if the one before it is. */
static inline bool
ab_update_is_upper(const struct ab_update *update, uint32_t i)
{
    return update->network->variables[update->variables[i]].threshold > 1;
}

#endif
