/* Vectors of the width that a kernel is compiled for. */
#ifndef GRAPH_VECTORS_H
#define GRAPH_VECTORS_H

#include "graph/program.h"

#include <string.h>

typedef uint32_t ab_words __attribute__((vector_size(BASE_VECTOR_BYTES), may_alias));
typedef uint64_t ab_long_words __attribute__((vector_size(BASE_VECTOR_BYTES), may_alias));

enum {
    AB_WORD_BITS = 5,
    AB_WORD_LANES = BASE_VECTOR_BYTES / 4,
    AB_REGISTER_VECTORS = AB_REGISTER_WORDS / AB_WORD_LANES
};

#define AB_LANES(vector) (sizeof(vector) / sizeof(vector)[0])

/*
 * Sets `out` to the lanes across a flip within a vector; `bit` must fold to a constant. It goes
 * through an array, since writing one lane of a vector reads the others, which are not yet set.
 */
#define AB_SWAP_LANES(out, vector, bit)                                                            \
    do {                                                                                           \
        __typeof__((out)[0]) moved[AB_LANES(out)];                                                 \
        _Pragma("GCC unroll 16") for (size_t lane = 0; lane < AB_LANES(out); lane++) moved[lane] = \
            (vector)[lane ^ (bit)];                                                                \
        memcpy(&(out), moved, sizeof moved);                                                       \
    } while (0)

BASE_INLINE bool
ab_any_bit(ab_long_words bits)
{
    uint64_t any = 0;

    for (size_t lane = 0; lane < AB_LANES(bits); lane++)
        any |= bits[lane];
    return any != 0;
}

/* The positions in a word that have a bit, below AB_WORD_BITS. */
BASE_INLINE uint32_t
ab_positions_with(uint32_t bit)
{
    static const uint32_t stripes[] = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000};

    return stripes[bit];
}

/* Vector v of a register whose positions have changed in one bit, which must fold to a constant. */
BASE_INLINE ab_words
ab_across(const ab_words *set, uint32_t v, uint32_t bit)
{
    ab_words swapped;

    if (bit < AB_WORD_BITS) {
        uint32_t width = 1U << bit, mask = ~ab_positions_with(bit);
        return (set[v] & mask) << width | (set[v] >> width & mask);
    }
    uint32_t words = 1U << (bit - AB_WORD_BITS);
    if (words >= AB_WORD_LANES)
        return set[v ^ words / AB_WORD_LANES];
    AB_SWAP_LANES(swapped, set[v], words);
    return swapped;
}

BASE_INLINE void
ab_swap_blocks(ab_words *rows, int width, uint32_t low)
{
#pragma GCC unroll 32
    for (int i = 0; i < 32; i++) {
        if ((i & width) == 0) {
            ab_words differ = ((rows[i] >> width) ^ rows[i + width]) & low;
            rows[i + width] ^= differ;
            rows[i] ^= differ << width;
        }
    }
}

/* Transposes the 32 by 32 matrix of bits in each lane. */
BASE_INLINE void
ab_transpose(ab_words *rows)
{
    ab_swap_blocks(rows, 16, 0x0000FFFF);
    ab_swap_blocks(rows, 8, 0x00FF00FF);
    ab_swap_blocks(rows, 4, 0x0F0F0F0F);
    ab_swap_blocks(rows, 2, 0x33333333);
    ab_swap_blocks(rows, 1, 0x55555555);
}

#endif
