#include "dynamics/product.h"

#include <string.h>

typedef int64_t lanes __attribute__((vector_size(BASE_VECTOR_BYTES)));

BASE_INLINE ab_doubles *
tile_of(double *values, size_t tile)
{
    return (ab_doubles *)(values + tile * AB_TILE);
}

/* Adds halves together, which groups the terms alike at every width. Uses them up. */
BASE_INLINE double
fold(ab_doubles *terms)
{
#pragma GCC unroll 5
    for (unsigned half = AB_TILE_VECTORS / 2; half > 0; half /= 2)
#pragma GCC unroll 16
        for (unsigned j = 0; j < half; j++)
            terms[j] += terms[j + half];
    ab_doubles last = terms[0];
#pragma GCC unroll 3
    for (unsigned half = AB_DOUBLES / 2; half > 0; half /= 2) {
        ab_doubles other;
        AB_SWAP_LANES(other, last, half);
        last += other;
    }
    return last[0];
}

BASE_INLINE void
add_within_tile(const struct ab_product *product, size_t tile, unsigned bit, ab_doubles *sum)
{
    const ab_doubles *in = tile_of(product->now.values, tile);
    const ab_doubles *rates = product->varying[bit] != NULL
                                  ? tile_of(product->varying[bit], tile)
                                  : (const ab_doubles *)product->low_rates[bit];
    uint64_t plane = product->planes[tile * product->bits + bit];

    AB_EACH_VECTOR
    {
        sum[j] = ab_add_picked(sum[j], rates[j] * ab_flip_tile(in, j, 1U << bit), plane, j);
    }
}

BASE_INLINE void
add_other_tile(const struct ab_product *product, size_t tile, unsigned bit, ab_doubles *sum)
{
    size_t across = (size_t)1 << (bit - AB_TILE_BITS);
    const ab_doubles *in = tile_of(product->now.values, tile ^ across);
    uint64_t plane = product->planes[tile * product->bits + bit];
    double rate = product->rates[bit][(tile & across) != 0];

    if (product->varying[bit] != NULL) {
        AB_EACH_VECTOR
        {
            sum[j] =
                ab_add_picked(sum[j], tile_of(product->varying[bit], tile)[j] * in[j], plane, j);
        }
    } else if (plane == UINT64_MAX) {
        AB_EACH_VECTOR
        {
            sum[j] += rate * in[j];
        }
    } else {
        AB_EACH_VECTOR
        {
            sum[j] = ab_add_picked(sum[j], rate * in[j], plane, j);
        }
    }
}

/* False if the tile and all its neighbours are empty. */
BASE_INLINE bool
add_planes(const struct ab_product *product, size_t tile, ab_doubles *sum)
{
    const double *masses = product->now.masses;
    uint32_t used = product->used[tile];
    bool live = masses[tile] != 0;

#pragma GCC unroll 6
    for (unsigned bit = 0; bit < AB_TILE_BITS; bit++)
        if (live && (used >> bit & 1))
            add_within_tile(product, tile, bit, sum);
    for (uint32_t left = used >> AB_TILE_BITS; left != 0; left &= left - 1) {
        if (masses[tile ^ (left & -left)] != 0) {
            add_other_tile(product, tile, AB_TILE_BITS + (unsigned)__builtin_ctz(left), sum);
            live = true;
        }
    }
    return live;
}

BASE_INLINE bool
add_rows(const struct ab_product *product, size_t tile, ab_doubles *sum)
{
    const uint64_t *first = product->first + tile * AB_TILE;
    const double *in = product->now.values;
    double rows[AB_TILE];

    for (unsigned i = 0; i < AB_TILE; i++) {
        double row = 0;
        for (uint64_t at = first[i]; at < first[i + 1]; at++)
            row += product->entries[at] * in[product->columns[at]];
        rows[i] = row;
    }
    memcpy(sum, rows, sizeof rows);
    return true;
}

BASE_INLINE double
multiply_tile(const struct ab_product *product, size_t tile, double negligible, bool planes)
{
    const ab_doubles *in = tile_of(product->now.values, tile), *own = tile_of(product->own, tile);
    ab_doubles *out = tile_of(product->next.values, tile), sum[AB_TILE_VECTORS];
    double mass = 0;

    AB_EACH_VECTOR
    {
        sum[j] = (ab_doubles){0};
    }
    bool live = planes ? add_planes(product, tile, sum) : add_rows(product, tile, sum);
    if (live) {
        AB_EACH_VECTOR
        {
            if (product->scale != NULL)
                sum[j] *= tile_of(product->scale, tile)[j];
            out[j] = sum[j] += own[j] * in[j];
        }
        mass = fold(sum);
    }
    if (mass > negligible) {
        product->next.masses[tile] = mass;
        return 0;
    }
    if (live || product->next.masses[tile] != 0)
        memset(out, 0, sizeof sum);
    product->next.masses[tile] = 0;
    return mass;
}

static inline size_t
end_of_piece(const struct ab_product *product, uint32_t piece)
{
    return BASE_MIN((piece + 1) * AB_PIECE_TILES, product->tile_count);
}

double
BASE_SIMD_NAME(ab_multiply)(const struct ab_product *product, uint32_t piece, double negligible)
{
    size_t first = (size_t)piece * AB_PIECE_TILES, end = end_of_piece(product, piece);
    double dropped = 0;

    for (size_t tile = first; tile < end && product->planes != NULL; tile++)
        dropped += multiply_tile(product, tile, negligible, true);
    for (size_t tile = first; tile < end && product->planes == NULL; tile++)
        dropped += multiply_tile(product, tile, negligible, false);
    return dropped;
}

double
BASE_SIMD_NAME(ab_distance)(const struct ab_product *product, uint32_t piece)
{
    ab_doubles sum[AB_TILE_VECTORS] = {0};

    for (size_t tile = (size_t)piece * AB_PIECE_TILES; tile < end_of_piece(product, piece);
         tile++) {
        const ab_doubles *now = tile_of(product->now.values, tile);
        const ab_doubles *next = tile_of(product->next.values, tile);
        if (product->now.masses[tile] == 0 && product->next.masses[tile] == 0)
            continue;
        AB_EACH_VECTOR
        {
            sum[j] += (ab_doubles)((lanes)(now[j] - next[j]) & INT64_MAX);
        }
    }
    return fold(sum);
}

/* Sums, for each bit of an offset among 64, the terms that have it. Returns the sum of all. */
static double
sum_by_bit(double *terms, double *sums)
{
#pragma GCC unroll 6
    for (unsigned bit = AB_TILE_BITS; bit-- > 0;) {
        double sum = 0;
        for (unsigned i = 0; i < 1U << bit; i++) {
            sum += terms[i + (1U << bit)];
            terms[i] += terms[i + (1U << bit)];
        }
        sums[bit] = sum;
    }
    return terms[0];
}

static double
sum_set(struct ab_tiles tiles, size_t first, size_t end, const uint64_t *set, size_t stride)
{
    ab_doubles sum[AB_TILE_VECTORS] = {0};
    double whole = 0;

    for (size_t tile = first; tile < end; tile++) {
        uint64_t plane = set[tile * stride];
        if (plane == UINT64_MAX) {
            whole += tiles.masses[tile];
        } else if (plane != 0 && tiles.masses[tile] != 0) {
            AB_EACH_VECTOR
            {
                sum[j] = ab_add_picked(sum[j], tile_of(tiles.values, tile)[j], plane, j);
            }
        }
    }
    return whole + fold(sum);
}

void
BASE_SIMD_NAME(ab_observe)(const struct ab_product *product, struct ab_tiles tiles, uint32_t piece,
                           const uint64_t *sets, size_t count, double *sums)
{
    size_t first = (size_t)piece * AB_PIECE_TILES, end = end_of_piece(product, piece);
    double terms[AB_TILE] = {0};
    ab_doubles sum[AB_TILE_VECTORS] = {0};

    memcpy(terms, tiles.masses + first, (end - first) * sizeof *terms);
    sums[0] = sum_by_bit(terms, sums + 1 + AB_TILE_BITS);
    if (sums[0] == 0) {
        memset(sums, 0, (1 + AB_PIECE_BITS + count) * sizeof *sums);
        return;
    }
    for (size_t tile = first; tile < end; tile++) {
        if (tiles.masses[tile] == 0)
            continue;
        AB_EACH_VECTOR
        {
            sum[j] += tile_of(tiles.values, tile)[j];
        }
    }
    memcpy(terms, sum, sizeof terms);
    sum_by_bit(terms, sums + 1);
    for (size_t set = 0; set < count; set++)
        sums[1 + AB_PIECE_BITS + set] = sum_set(tiles, first, end, sets + set, count);
}

void
BASE_SIMD_NAME(ab_slice_tile)(const uint32_t *words, unsigned count, uint64_t *planes)
{
    for (unsigned bit = 0; bit < count; bit++)
        planes[bit] = ab_plane_of(words, bit);
}
