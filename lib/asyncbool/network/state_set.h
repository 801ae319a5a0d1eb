/* A set of states of any length, numbered in the order of their arrival. */
#ifndef NETWORK_STATE_SET_H
#define NETWORK_STATE_SET_H

#include "base/context.h"
#include "base/random.h"

#define AB_NO_STATE UINT32_MAX

/* Start from {.words = ...}. */
struct ab_state_set {
    size_t words;
    uint32_t count;
    uint64_t *states;
    size_t capacity;
    /* Open addressing: a hash's top half above the state's number plus 1, or 0. */
    uint64_t *slots;
    unsigned slot_bits;
    unsigned spare_words; /* after each state, for the table's owner */
};

/* A state's hash is the sum of these, so that a flip changes one term. */
static inline uint64_t
ab_hash_word(uint64_t word, size_t position)
{
    return base_mix(word + 0x9E3779B97F4A7C15U * (position + 1));
}

static inline uint64_t
ab_hash_state(const uint64_t *state, size_t words)
{
    uint64_t hash = 0;

    for (size_t w = 0; w < words; w++)
        hash += ab_hash_word(state[w], w);
    return hash;
}

static inline uint64_t *
ab_state_set_state(const struct ab_state_set *table, uint32_t number)
{
    return table->states + number * (table->words + table->spare_words);
}

static inline uint64_t *
ab_state_set_home(const struct ab_state_set *table, uint64_t hash)
{
    return table->slots + (hash >> (64 - table->slot_bits));
}

/* The slot that holds the state, or else the empty one where it belongs. */
static inline uint64_t *
ab_state_set_probe(const struct ab_state_set *table, const uint64_t *state, uint64_t hash)
{
    size_t mask = ((size_t)1 << table->slot_bits) - 1;

    for (size_t at = hash >> (64 - table->slot_bits);; at = (at + 1) & mask) {
        uint64_t slot = table->slots[at], difference = (slot ^ hash) >> 32;
        if (slot != 0 && difference == 0)
            for (size_t w = 0; w < table->words; w++)
                difference |= state[w] ^ ab_state_set_state(table, (uint32_t)slot - 1)[w];
        if (slot == 0 || difference == 0)
            return &table->slots[at];
    }
}

/* The state's number, or AB_NO_STATE. */
static inline uint32_t
ab_state_set_find_hashed(const struct ab_state_set *table, const uint64_t *state, uint64_t hash)
{
    return table->count == 0 ? AB_NO_STATE : (uint32_t)*ab_state_set_probe(table, state, hash) - 1;
}

static inline uint32_t
ab_state_set_find(const struct ab_state_set *table, const uint64_t *state)
{
    return ab_state_set_find_hashed(table, state, ab_hash_state(state, table->words));
}

/* Makes room for `more` calls of ab_state_set_put(). It may move the states. */
ab_status ab_state_set_reserve(ab_context *ctx, struct ab_state_set *table, size_t more);

/* The state's number, which is new if the count has grown. */
static inline uint32_t
ab_state_set_put(struct ab_state_set *table, const uint64_t *state, uint64_t hash)
{
    uint64_t *slot = ab_state_set_probe(table, state, hash);

    if (*slot == 0) {
        for (size_t w = 0; w < table->words; w++)
            ab_state_set_state(table, table->count)[w] = state[w];
        *slot = (hash >> 32 << 32) | ++table->count;
    }
    return (uint32_t)*slot - 1;
}

/* Reserves and puts. */
ab_status ab_state_set_add(ab_context *ctx, struct ab_state_set *table, const uint64_t *state,
                           uint32_t *number);

/* Removes all states, but keeps their memory. */
void ab_state_set_reset(struct ab_state_set *table);

void ab_state_set_clear(struct ab_state_set *table);

#endif
