/* The cycles of a synchronous update, as the engines give them. Start from {.words = ...}. */
#ifndef SYNCHRONOUS_CYCLES_H
#define SYNCHRONOUS_CYCLES_H

#include "symbolic/number.h"
#include "synchronous/update.h"

/* A fixed point is one of length 1. */
struct ab_cycle {
    uint32_t length;
    uint32_t state; /* the number of one of its states, in `states` */
    double weight;  /* its basin's states or, from a start, their probability; NaN if unknown */
};

struct ab_cycle_count {
    uint32_t length;
    struct ab_number count;
};

struct ab_cycles {
    size_t words;
    struct ab_cycle *cycles; /* all, unless `counts` has more */
    uint64_t *states;
    size_t count, capacity, state_capacity;

    struct ab_cycle_count *counts; /* by ascending length */
    size_t length_count, length_capacity;
};

/* How many cycles are to be listed at most, and how many could be. */
struct ab_list_size {
    double wanted, room;
};

/* Leaves it as at the start. */
void ab_cycles_clear(struct ab_cycles *cycles);

ab_status ab_cycles_add(ab_context *ctx, struct ab_cycles *cycles, const uint64_t *state,
                        uint32_t length, double weight);

/* Adds a count of 0, for a length above the others. */
ab_status ab_cycles_add_length(ab_context *ctx, struct ab_cycles *cycles, uint32_t length);

/* The shorter first, and perhaps those of one length by the patterns of their states. */
ab_status ab_cycles_sort(ab_context *ctx, struct ab_cycles *cycles, bool by_state);

/* Sorts and counts them by length, unless the engine has. */
ab_status ab_cycles_finish(ab_context *ctx, struct ab_cycles *cycles);

static inline uint64_t *
ab_cycle_state(const struct ab_cycles *cycles, const struct ab_cycle *cycle)
{
    return cycles->states + cycle->state * cycles->words;
}

#endif
