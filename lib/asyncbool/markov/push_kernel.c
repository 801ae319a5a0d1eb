/* One visit to a batch: passes over its tiles, and then the flips that leave it. */
#include "markov/push.h"

#include "graph/vectors.h"
#include "markov/lanes.h"

enum {
    PASSES = 2,     /* over the tiles */
    ROUNDS = 2,     /* of flips within a tile, in each pass */
    DEGREE_BITS = 5 /* enough for AB_NODE_BITS */
};

/* What a visit derives from the batch's flips and fates. */
struct visit {
    struct ab_plane undecided, decided;
    /* The nodes that a flip within their tile leads to, by its bit. */
    struct ab_plane entered[AB_TILE_BITS];
    struct ab_plane degree[DEGREE_BITS]; /* the binary digits of each node's count of flips */
    struct ab_pusher *pusher;
    double *values;
    uint32_t first_node;
};

/* Sums go by slices, which are the same at every width. */
union slice {
    ab_doubles vectors[AB_SLICE / AB_DOUBLES];
    ab_lanes lanes;
};

BASE_INLINE ab_words *
vectors_of(const struct ab_plane *plane)
{
    return (ab_words *)plane->words;
}

BASE_INLINE ab_doubles *
tile_at(double *values, size_t tile)
{
    return (ab_doubles *)(values + tile * AB_TILE);
}

/* ab_add_picked() for one tile of a plane. A mask is loaded faster than it is cut from a word. */
BASE_INLINE ab_doubles
add_marked(ab_doubles sum, ab_doubles term, const struct ab_plane *plane, size_t tile, unsigned j)
{
#ifdef __AVX512F__
    return ab_add_picked(sum, term, ((const uint8_t *)plane->words)[tile * AB_TILE_VECTORS + j], 0);
#else
    return ab_add_picked(sum, term, ab_plane_word(plane, tile), j);
#endif
}

BASE_INLINE void
add_to_slice(union slice *sum, const ab_doubles *terms, const struct ab_plane *plane, size_t tile)
{
    AB_EACH_VECTOR
    {
        ab_doubles *vector = &sum->vectors[j % (AB_SLICE / AB_DOUBLES)];
        *vector = add_marked(*vector, terms[j], plane, tile, j);
    }
}

BASE_INLINE void
add_flow(ab_doubles *to, const ab_doubles *times, double rate, const struct ab_plane *plane,
         size_t tile)
{
    ab_doubles sums[AB_TILE_VECTORS];

    AB_EACH_VECTOR
    {
        sums[j] = add_marked(to[j], rate * times[j], plane, tile, j);
    }
    AB_EACH_VECTOR
    {
        to[j] = sums[j];
    }
}

BASE_INLINE double
rate_across(const struct visit *visit, size_t tile, unsigned bit, bool unit)
{
    return unit ? 1 : visit->pusher->rates[bit][(visit->first_node + tile * AB_TILE) >> bit & 1];
}

BASE_INLINE void
load_flips(struct visit *visit, bool unit)
{
    struct ab_planes *planes = &visit->pusher->planes;

    BASE_SIMD_NAME(ab_planes_load)(planes, visit->first_node / AB_BATCH);
    for (uint32_t v = 0; v < AB_REGISTER_VECTORS; v++) {
        ab_words digits[DEGREE_BITS] = {0};
#pragma GCC unroll 6
        for (unsigned bit = 0; bit < AB_TILE_BITS; bit++)
            vectors_of(&visit->entered[bit])[v] =
                ab_across(vectors_of(&planes->flips[bit]), v, bit);
        for (unsigned bit = 0; bit < planes->layout.bits && unit; bit++) {
            ab_words carry = vectors_of(&planes->flips[bit])[v];
#pragma GCC unroll 5
            for (unsigned i = 0; i < DEGREE_BITS; i++) {
                digits[i] ^= carry;
                carry &= ~digits[i];
            }
        }
        for (unsigned i = 0; i < DEGREE_BITS; i++)
            vectors_of(&visit->degree[i])[v] = digits[i];
    }
}

/* A decided node gets a wait of 0, so that nothing leaves it. */
BASE_INLINE void
find_waits(const struct visit *visit, size_t tile, bool unit)
{
    struct ab_pusher *pusher = visit->pusher;
    ab_doubles outflow[AB_TILE_VECTORS] = {0}, ones[AB_TILE_VECTORS];

    AB_EACH_VECTOR
    {
        ones[j] = (ab_doubles){0} + 1;
    }
    add_flow(outflow, ones, 1, &visit->decided, tile);
    for (unsigned i = 0; i < DEGREE_BITS && unit; i++)
        add_flow(outflow, ones, 1U << i, &visit->degree[i], tile);
    for (unsigned bit = 0; bit < AB_TILE_BITS && !unit; bit++)
        add_flow(outflow, tile_at(pusher->tile_rates[bit], 0), 1, &pusher->planes.flips[bit], tile);
    for (unsigned bit = AB_TILE_BITS; bit < pusher->planes.layout.bits && !unit; bit++)
        add_flow(outflow, ones, rate_across(visit, tile, bit, false), &pusher->planes.flips[bit],
                 tile);
    AB_EACH_VECTOR
    {
        tile_at(pusher->waits, tile)[j] =
            add_marked((ab_doubles){0}, 1 / outflow[j], &visit->undecided, tile, j);
        tile_at(pusher->times, tile)[j] = (ab_doubles){0};
    }
}

/* Lets each undecided node of a tile take a flip, and delivers those that stay in the tile. */
BASE_INLINE void
flip_within(const struct visit *visit, size_t tile, ab_doubles *values, ab_doubles *times,
            bool unit)
{
    ab_doubles spent[AB_TILE_VECTORS], flows[AB_TILE_VECTORS];

    AB_EACH_VECTOR
    {
        spent[j] = values[j] * tile_at(visit->pusher->waits, tile)[j];
        times[j] += spent[j];
        values[j] = add_marked((ab_doubles){0}, values[j], &visit->decided, tile, j);
    }
#pragma GCC unroll 6
    for (unsigned bit = 0; bit < AB_TILE_BITS; bit++) {
        AB_EACH_VECTOR
        {
            flows[j] = spent[j];
            if (!unit)
                flows[j] *= tile_at(visit->pusher->tile_rates[bit], 0)[j];
        }
        AB_EACH_VECTOR
        {
            values[j] = add_marked(values[j], ab_flip_tile(flows, j, 1U << bit),
                                   &visit->entered[bit], tile, j);
        }
    }
}

/* Delivers the flips that stay in the batch. */
BASE_INLINE void
push_tile(const struct visit *visit, size_t tile, bool unit)
{
    ab_doubles values[AB_TILE_VECTORS], times[AB_TILE_VECTORS] = {0};

    AB_EACH_VECTOR
    {
        values[j] = tile_at(visit->values, tile)[j];
    }
#pragma GCC unroll 1
    for (int round = 0; round < ROUNDS; round++)
        flip_within(visit, tile, values, times, unit);
    AB_EACH_VECTOR
    {
        tile_at(visit->values, tile)[j] = values[j];
        tile_at(visit->pusher->times, tile)[j] += times[j];
    }
    for (unsigned bit = AB_TILE_BITS; bit < AB_BATCH_BITS; bit++)
        add_flow(tile_at(visit->values, tile ^ 1U << (bit - AB_TILE_BITS)), times,
                 rate_across(visit, tile, bit, unit), &visit->pusher->planes.flips[bit], tile);
}

BASE_INLINE void
push_across(const struct visit *visit, uint32_t tiles, unsigned bit, bool unit)
{
    struct ab_pusher *pusher = visit->pusher;
    const struct ab_plane *flips = &pusher->planes.flips[bit];
    uint32_t other = ab_batch_across(visit->first_node / AB_BATCH, bit), used = 0;
    double rate = rate_across(visit, 0, bit, unit);
    double *values = pusher->places[other] != AB_SETTLED ? ab_batch_values(pusher, other) : NULL;
    union slice sum = {.lanes = {0}};

    for (uint32_t tile = 0; tile < AB_BATCH_TILES; tile++)
        used |= (uint32_t)(ab_plane_word(flips, tile) != 0) << tile;
    for (tiles &= used; tiles != 0; tiles &= tiles - 1) {
        size_t tile = (size_t)__builtin_ctz(tiles);
        union slice part = {.lanes = {0}};
        add_to_slice(&part, tile_at(pusher->times, tile), flips, tile);
        sum.lanes += part.lanes;
        if (values != NULL)
            add_flow(tile_at(values, tile), tile_at(pusher->times, tile), rate, flips, tile);
    }
    pusher->loads[other] += rate * ab_sum_lanes(sum.lanes);
}

BASE_INLINE ab_lanes
undecided_part(const struct visit *visit, size_t tile)
{
    union slice sum = {.lanes = {0}};

    add_to_slice(&sum, tile_at(visit->values, tile), &visit->undecided, tile);
    return sum.lanes;
}

BASE_INLINE uint32_t
push_batch(struct visit *visit, double least, bool unit)
{
    struct ab_pusher *pusher = visit->pusher;
    uint32_t pushed = 0;
    ab_lanes left = {0};

    for (uint32_t pass = 0; pass < PASSES; pass++) {
        for (uint32_t turn = 0; turn < AB_BATCH_TILES; turn++) {
            uint32_t tile = ab_swept(AB_BATCH_TILES, pass, turn);
            double load = ab_sum_lanes(undecided_part(visit, tile));
            if (load < least)
                continue;
            if (pushed == 0)
                load_flips(visit, unit);
            if ((pushed >> tile & 1) == 0)
                find_waits(visit, tile, unit);
            pushed |= 1U << tile;
            pusher->moved += load;
            push_tile(visit, tile, unit);
        }
    }
    for (uint32_t far = pusher->planes.used & -AB_BATCH; far != 0 && pushed != 0; far &= far - 1)
        push_across(visit, pushed, (unsigned)__builtin_ctz(far), unit);
    for (size_t tile = 0; tile < AB_BATCH_TILES; tile++)
        left += undecided_part(visit, tile);
    pusher->loads[visit->first_node / AB_BATCH] = ab_sum_lanes(left);
    return (uint32_t)__builtin_popcount(pushed);
}

uint32_t
BASE_SIMD_NAME(ab_push_batch)(struct ab_pusher *pusher, uint32_t batch, double least)
{
    const struct ab_plane *fates = ab_batch_fates(&pusher->fates, batch);
    struct visit visit;

    visit.pusher = pusher;
    visit.values = ab_batch_values(pusher, batch);
    visit.first_node = batch * AB_BATCH;
    for (uint32_t v = 0; v < AB_REGISTER_VECTORS; v++) {
        vectors_of(&visit.undecided)[v] = vectors_of(&fates[0])[v] & vectors_of(&fates[1])[v];
        vectors_of(&visit.decided)[v] = ~vectors_of(&visit.undecided)[v];
    }
    return pusher->unit ? push_batch(&visit, least, true) : push_batch(&visit, least, false);
}
