/*
 * For kernels: a tile is 64 doubles, and a plane is a word with a bit for each of them. Where the
 * neighbours of a tile's nodes are again a tile, a product is vector additions under a plane.
 */
#ifndef MARKOV_TILE_H
#define MARKOV_TILE_H

#include "base/simd.h"
#include "graph/vectors.h"

#ifdef __AVX512F__
#include <immintrin.h>
#endif

enum {
    AB_TILE_BITS = 6,
    AB_TILE = 1 << AB_TILE_BITS,
    AB_DOUBLES = BASE_VECTOR_BYTES / sizeof(double),
    AB_TILE_VECTORS = AB_TILE / AB_DOUBLES
};

typedef double ab_doubles __attribute__((vector_size(BASE_VECTOR_BYTES), may_alias));

/* Unrolled, these loops over j and i keep a tile in registers. */
#define AB_EACH_VECTOR _Pragma("GCC unroll 32") for (unsigned j = 0; j < AB_TILE_VECTORS; j++)
#define AB_EACH_DOUBLE _Pragma("GCC unroll 8") for (unsigned i = 0; i < AB_DOUBLES; i++)

/* Adds the lanes of `term` that the plane picks for vector j of a tile. */
BASE_INLINE ab_doubles
ab_add_picked(ab_doubles sum, ab_doubles term, uint64_t plane, unsigned j)
{
#ifdef __AVX512F__
    return _mm512_mask_add_pd(sum, (__mmask8)(plane >> j * AB_DOUBLES), sum, term);
#else
    /* In halves, since the baseline cannot compare wider integers. */
    typedef int32_t halves __attribute__((vector_size(BASE_VECTOR_BYTES)));
    halves bits = {0};
    AB_EACH_DOUBLE
    {
        bits[2 * i] = bits[2 * i + 1] = (int32_t)(1U << (j * AB_DOUBLES + i) % 32);
    }
    halves picked = (bits & (int32_t)(plane >> j * AB_DOUBLES / 32 * 32)) == bits;
    return sum + (ab_doubles)((halves)term & picked);
#endif
}

/* Vector j of a tile whose offsets have changed by `flip`, which must fold to a constant. */
BASE_INLINE ab_doubles
ab_flip_tile(const ab_doubles *tile, unsigned j, unsigned flip)
{
    ab_doubles turned;

    AB_SWAP_LANES(turned, tile[j ^ flip / AB_DOUBLES], flip % AB_DOUBLES);
    return turned;
}

/* The offsets that have a bit, below AB_TILE_BITS. */
BASE_INLINE uint64_t
ab_offsets_with(unsigned bit)
{
    static const uint64_t planes[] = {0xAAAAAAAAAAAAAAAAU, 0xCCCCCCCCCCCCCCCCU,
                                      0xF0F0F0F0F0F0F0F0U, 0xFF00FF00FF00FF00U,
                                      0xFFFF0000FFFF0000U, 0xFFFFFFFF00000000U};

    return planes[bit];
}

/* Which of a tile of words have a bit. */
BASE_INLINE uint64_t
ab_plane_of(const uint32_t *words, unsigned bit)
{
    uint64_t plane = 0;

#ifdef __AVX512F__
#pragma GCC unroll 4
    for (unsigned i = 0; i < AB_TILE; i += 16)
        plane |= (uint64_t)_mm512_test_epi32_mask(_mm512_loadu_si512(words + i),
                                                  _mm512_set1_epi32((int)(1U << bit)))
                 << i;
#else
    uint32_t low = 0, high = 0;
    for (unsigned i = 0; i < AB_TILE / 2; i++) {
        low |= (words[i] >> bit & 1) << i;
        high |= (words[AB_TILE / 2 + i] >> bit & 1) << i;
    }
    plane = (uint64_t)high << 32 | low;
#endif
    return plane;
}

#endif
