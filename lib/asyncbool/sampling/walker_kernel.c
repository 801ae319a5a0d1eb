#include "sampling/walker.h"

#ifdef __BMI2__
#include <immintrin.h>
#endif

/* The position of the set bit that has `rank` others below it. */
static inline uint32_t
select_bit(uint64_t word, uint32_t rank)
{
#ifdef __BMI2__
    word = _pdep_u64((uint64_t)1 << rank, word);
#else
    for (; rank > 0; rank--)
        word &= word - 1;
#endif
    return (uint32_t)__builtin_ctzll(word);
}

BASE_INLINE uint32_t
draw_evenly(struct ab_walker *walker, uint32_t lane, const uint64_t *state, const uint64_t *rules,
            size_t words)
{
    uint32_t total = 0, before = 0, skipped = 0;
    size_t chosen = 0;

    for (size_t w = 0; w < words; w++)
        total += (uint32_t)__builtin_popcountll(state[w] ^ rules[w]);
    walker->outflow[lane] = total;
    if (total == 0)
        return AB_NO_FLIP;
    uint32_t rank = base_random_below(&walker->random[lane], total);
    for (size_t w = 0; w + 1 < words; w++) {
        before += (uint32_t)__builtin_popcountll(state[w] ^ rules[w]);
        chosen += before <= rank;
        skipped = before <= rank ? before : skipped;
    }
    return (uint32_t)(64 * chosen) + select_bit(state[chosen] ^ rules[chosen], rank - skipped);
}

BASE_INLINE uint32_t
draw_by_rate(struct ab_walker *walker, uint32_t lane, const uint64_t *state, const uint64_t *rules,
             size_t words)
{
    const struct ab_simulator *simulator = walker->simulator;
    double *sums = walker->sums, total = 0;
    uint32_t *enabled = walker->enabled, count = 0, chosen = 0;

    for (size_t w = 0; w < words; w++) {
        for (uint64_t left = state[w] ^ rules[w]; left != 0; left &= left - 1) {
            uint32_t v = (uint32_t)(64 * w) + (uint32_t)__builtin_ctzll(left);
            bool value = state[w] >> v % 64 & 1;
            double rate = simulator->factors[2 * v + value];
            total += simulator->has_cases ? rate * ab_case_rate(simulator, rules + words, v, value)
                                          : rate;
            sums[count] = total;
            enabled[count++] = v;
        }
    }
    walker->outflow[lane] = total;
    if (count == 0)
        return AB_NO_FLIP;
    double point = base_random_unit(&walker->random[lane]) * total;
    for (uint32_t i = 0; i + 1 < count; i++)
        chosen += sums[i] <= point;
    return enabled[chosen];
}

BASE_INLINE void
step_lanes(struct ab_walker *walker, size_t words, bool even)
{
    const uint64_t *rules = walker->batch.results;
    uint64_t *state = walker->states;
    size_t stride = walker->batch.result_words;

    for (uint32_t lane = 0, count = walker->count; lane < count; lane++) {
        uint32_t v = even ? draw_evenly(walker, lane, state, rules, words)
                          : draw_by_rate(walker, lane, state, rules, words);
        walker->flipped[lane] = v;
        if (v != AB_NO_FLIP)
            ab_state_flip(state, v);
        state += words;
        rules += stride;
    }
}

void
BASE_SIMD_NAME(ab_walker_step)(struct ab_walker *walker)
{
    size_t words = walker->batch.state_words;

    ab_batch_evaluate(&walker->batch, walker->states, walker->count);
    if (walker->simulator->factors != NULL)
        step_lanes(walker, words, false);
    else if (words == 1)
        step_lanes(walker, 1, true);
    else if (words == 2)
        step_lanes(walker, 2, true);
    else
        step_lanes(walker, words, true);
}
