/*
 * The states of a start: all of them in turn, or one at random. In a state, variable v is bit
 * v % 64 of word v / 64.
 */
#ifndef NETWORK_DRAW_H
#define NETWORK_DRAW_H

#include "network/start.h"

/* One choice: a group's row, or else the level of a species. */
struct ab_start_choice {
    const struct ab_start_group *group; /* NULL for a species outside the groups */
    double *cumulative;                 /* for a choice of row: the sums of its probabilities */
    struct ab_span span;                /* for a choice of level */
    uint32_t column;                    /* of the span in the group's rows */
    uint64_t odds; /* for a choice of row that only sets the variable `span.first`: 2^64 times its
                      chance of 1 */
};

/* A start as a series of choices. Each group's row comes before the levels that it leaves open. */
struct ab_start_states {
    size_t state_words, count;
    struct ab_start_choice *choices;
    uint64_t *constant; /* the variables that are on in every state */
    uint64_t *uniform;  /* the Boolean variables outside the groups: the last choices */
    size_t uniform_count;
    uint64_t *drawn; /* the variables of all the choices */
    double size;     /* the number of states, where rows that overlap count theirs again */
};

static inline size_t
ab_state_words(const ab_network *network)
{
    return ((size_t)network->variable_count + 63) / 64 + (network->variable_count == 0);
}

static inline bool
ab_state_bit(const uint64_t *state, size_t variable)
{
    return state[variable / 64] >> variable % 64 & 1;
}

static inline void
ab_state_flip(uint64_t *state, size_t variable)
{
    state[variable / 64] ^= (uint64_t)1 << variable % 64;
}

/* The start must come from ab_start_resolve(), and outlive this. */
ab_status ab_start_states_init(ab_context *ctx, const ab_network *network, const ab_start *start,
                               struct ab_start_states *starts);
void ab_start_states_clear(struct ab_start_states *starts);

void ab_start_states_draw(const struct ab_start_states *starts, uint64_t *random, uint64_t *state);

/* The probability that a drawn state agrees with `state` on the variables of `mask`. */
double ab_start_states_chance(const struct ab_start_states *starts, const uint64_t *state,
                              const uint64_t *mask);

typedef ab_status (*ab_state_task)(ab_context *ctx, void *job, const uint64_t *state,
                                   double probability);

/* A state that lies in several rows comes once for each, with that row's share. */
ab_status ab_start_states_each(ab_context *ctx, const struct ab_start_states *starts,
                               ab_state_task task, void *job);

#endif
