/*
 * A component whose states lie close together needs no matrix.
 *
 * With its varying bits packed, the lowest AB_NEAR_BITS tell the cells of a patch apart. Each
 * patch that has a member gets a tile of rows in either half. A cell's half is its parity, and its
 * offset in the tile drops packed bit 0. Across that bit or a far one, a cell's neighbour has the
 * same offset in a tile of the other half; across a near bit j > 0, the offset differs in bit j
 * - 1.
 */
#ifndef MARKOV_TILING_H
#define MARKOV_TILING_H

#include "markov/component.h"
#include "markov/tile.h"

enum {
    AB_NEAR_BITS = AB_TILE_BITS + 1
};

#define AB_NO_PATCH UINT32_MAX

/* The edges between a tile and one of another patch. */
struct ab_far_link {
    uint64_t offsets;
    uint32_t patch;
    uint8_t bit, value; /* packed, and its value in the tile that has the link */
};

/* A tile's edges within the component: those out of it going backward, and into it going forward.
 */
struct ab_links {
    uint64_t members, near[AB_NEAR_BITS];
    uint64_t low_on; /* the offsets where packed bit 0 is on */
    uint32_t far_count;
    struct ab_far_link far[];
};

struct ab_tiling {
    uint32_t patches, varying;
    unsigned bits;
    uint8_t node_bit[AB_NODE_BITS]; /* of each packed bit */
    uint32_t *patch_at, *far_bits;  /* from the packed far bits to a patch's number, and back */
    double rates[AB_NODE_BITS][2];  /* by packed bit, and its value in the row that gets the sum */
    char *links;                    /* for the even tiles, and then the odd ones */
    size_t links_bytes;
};

BASE_INLINE struct ab_links *
ab_tile_links(const struct ab_tiling *tiling, size_t tile)
{
    return (struct ab_links *)(tiling->links + tile * tiling->links_bytes);
}

/* How the offset changes across a packed bit. */
BASE_INLINE unsigned
ab_offset_flip(unsigned bit)
{
    return bit < AB_NEAR_BITS ? 1U << bit >> 1 : 0;
}

/* The offsets of a tile where a near bit is on. */
BASE_INLINE uint64_t
ab_near_on(const struct ab_links *links, unsigned bit)
{
    return bit == 0 ? links->low_on : ab_offsets_with(bit - 1);
}

/* If a large component is best tiled, sets its `tiling`, `rows` and `odd_start`. */
ab_status ab_choose_tiling(ab_context *ctx, struct ab_component *component, const uint32_t *entries,
                           uint32_t size);

/* Fills `nodes`. */
ab_status ab_assign_tiles(ab_context *ctx, struct ab_component *component, const uint32_t *entries,
                          uint32_t size);

/* Lists a row's links, as rows, in the component's `targets` and `rates`; returns how many. */
uint32_t ab_list_links(const struct ab_component *component, uint32_t row);

typedef ab_status ab_tiles_fn(ab_context *ctx, struct ab_component *component);

/* Builds the links, and completes `known` and `outflow`. */
BASE_SIMD_DECLARE(ab_tiles_fn, ab_link_tiles);

/* Adds what flows out of the solved component to the pass's values. */
BASE_SIMD_DECLARE(ab_tiles_fn, ab_push_from_tiles);

#endif
