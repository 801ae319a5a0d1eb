/*
 * Coupled draws where all rates are 1 and a byte can name a variable. The stream is then a count of
 * bytes, each of which proposes a variable, and a vector tries 64 of them at once.
 */
#include "sampling/coupled.h"

#include "graph/vectors.h"

#ifdef __AVX512BW__
#include <immintrin.h>
#endif

enum {
    WORDS = AB_BYTE_VARIABLES / 32,
    BLOCK = 64 /* lanes whose enabled flips are gathered together */
};

/* Moves the stream past the first proposal that is enabled, and returns that. */
#ifdef __AVX512BW__
BASE_INLINE uint32_t
draw(const uint32_t *enabled, uint8_t mask, uint64_t *stream)
{
    const ab_long_words steps = (ab_long_words){0, 1, 2, 3, 4, 5, 6, 7} * BASE_RANDOM_STEP;
    const __m512i bits = _mm512_set1_epi64((long long)0x8040201008040201U);
    __m512i low = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)enabled));
    __m512i high = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)enabled + 1));

    for (uint64_t first = *stream / 8 * 8, skipped = *stream % 8;; first += 64, skipped = 0) {
        ab_long_words words = first / 8 * BASE_RANDOM_STEP + steps;
        BASE_MIX(words);
        __m512i proposals = (__m512i)words & _mm512_set1_epi8((char)mask);
        __m512i place = _mm512_srli_epi16(proposals, 3) & _mm512_set1_epi8(15);
        __m512i bytes = _mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(low, place),
                                                 _mm512_movepi8_mask(proposals), high, place);
        __m512i bit = _mm512_shuffle_epi8(bits, proposals & _mm512_set1_epi8(7));
        uint64_t hits = _mm512_test_epi8_mask(bytes, bit) >> skipped << skipped;
        if (hits != 0) {
            unsigned at = (unsigned)__builtin_ctzll(hits);
            *stream = first + at + 1;
            return ((const uint8_t *)&proposals)[at];
        }
    }
}
#else
BASE_INLINE uint32_t
draw(const uint32_t *enabled, uint8_t mask, uint64_t *stream)
{
    for (uint64_t first = *stream / 8 * 8, at = *stream % 8;; first += 8, at = 0) {
        uint64_t word = first / 8 * BASE_RANDOM_STEP;
        BASE_MIX(word);
        for (; at < 8; at++) {
            uint32_t v = word >> 8 * at & mask;
            if (enabled[v / 32] >> v % 32 & 1) {
                *stream = first + at + 1;
                return v;
            }
        }
    }
}
#endif

void
BASE_SIMD_NAME(ab_draw_coupled_bytes)(struct ab_walker *walker)
{
    uint32_t n = walker->simulator->process.network->variable_count;
    uint32_t enabled[BLOCK][WORDS] = {{0}};
    uint8_t mask = 1;

    while (mask + 1U < n)
        mask = (uint8_t)(2 * mask + 1);
    for (uint32_t first = 0; first < walker->count; first += BLOCK) {
        uint32_t counts[BLOCK] = {0};
        for (size_t w = 0; w < walker->simulator->channel_words; w++) {
            for (uint32_t i = 0; i < BLOCK; i++) {
                enabled[i][w] = walker->values[w * AB_WORD_STRIDE + first + i];
                counts[i] += (uint32_t)__builtin_popcount(enabled[i][w]);
            }
        }
        for (uint32_t i = 0, lane = first; i < BLOCK && lane < walker->count; i++, lane++) {
            walker->outflow[lane] = counts[i];
            if (counts[i] == 0)
                walker->flips[lane] = AB_NO_FLIP;
            else
                ab_walker_flip(walker, lane, draw(enabled[i], mask, &walker->random[lane]));
        }
    }
}
