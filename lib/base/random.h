/* SplitMix64: one word of state, so that each work item can have its own stream. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

#define BASE_RANDOM_STEP 0x9E3779B97F4A7C15U

/* Scrambles a word, or a vector of them, in place. */
#define BASE_MIX(word)                                                                             \
    ((word) = ((word) ^ (word) >> 30) * 0xBF58476D1CE4E5B9U,                                       \
     (word) = ((word) ^ (word) >> 27) * 0x94D049BB133111EBU, (word) ^= (word) >> 31)

/* Also a good hash. */
static inline uint64_t
base_mix(uint64_t word)
{
    BASE_MIX(word);
    return word;
}

static inline uint64_t
base_random(uint64_t *state)
{
    return base_mix(*state += BASE_RANDOM_STEP);
}

static inline uint32_t
base_random_below(uint64_t *state, uint32_t bound)
{
    return (uint32_t)((base_random(state) >> 32) * bound >> 32);
}

/* Uniform in [0, 1). */
static inline double
base_random_unit(uint64_t *state)
{
    return (double)(base_random(state) >> 11) * 0x1p-53;
}

#endif
