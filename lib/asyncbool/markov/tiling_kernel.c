/* The edges of a tiled component: links between its tiles, and exits from them. */
#include "markov/tiling.h"

/* The offsets whose number has an odd count of bits. */
#define ODD_OFFSETS 0x6996966996696996U

/* The edges that leave a tile and stay in its slab. */
struct flips {
    uint64_t planes[AB_NODE_BITS]; /* by the bit of the node */
    uint32_t used;                 /* which planes are set */
};

BASE_INLINE uint64_t
plane_of_flips(const struct flips *flips, unsigned bit)
{
    return flips->used >> bit & 1 ? flips->planes[bit] : 0;
}

/* Returns the members. */
static uint64_t
read_flips(const struct ab_component *component, size_t tile, struct flips *flips)
{
    const uint32_t *nodes = component->nodes + tile * AB_TILE;
    uint64_t members = ~ab_plane_of(nodes, 31);
    uint32_t words[AB_TILE] = {0}, used = 0;

    for (uint64_t left = members; left != 0; left &= left - 1) {
        int offset = __builtin_ctzll(left);
        used |= words[offset] = ab_inner_edges(component->block, nodes[offset], false).left;
    }
    flips->used = used;
    for (; used != 0; used &= used - 1)
        flips->planes[__builtin_ctz(used)] = ab_plane_of(words, (unsigned)__builtin_ctz(used));
    return members;
}

/* Until the solution is sought, its array holds each tile's flips. */
BASE_INLINE struct flips *
stored_flips(const struct ab_component *component, size_t tile)
{
    return (struct flips *)(component->solution + tile * AB_TILE);
}

static void
read_tiles(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct ab_component *component = job;
    const struct ab_block *block = component->block;
    const struct ab_pass *pass = component->pass;
    double per_step = pass->direction == AB_BACKWARD ? pass->per_step : 0;

    (void)ctx;
    for (uint32_t start = first; start < end; start += AB_TILE) {
        size_t tile = start / AB_TILE;
        uint64_t members = read_flips(component, tile, stored_flips(component, tile));
        ab_tile_links(component->tiling, tile)->members = members;
        for (uint32_t row = start; row < start + AB_TILE; row++)
            component->outflow[row] = 1;
        for (; members != 0; members &= members - 1) {
            uint32_t row = start + (uint32_t)__builtin_ctzll(members), node = component->nodes[row];
            component->outflow[row] = pass->chain->unit
                                          ? __builtin_popcount(block->flips[node])
                                          : ab_chain_outflow(pass->chain, block->base + node);
            component->known[row] += per_step * component->outflow[row];
        }
    }
}

BASE_INLINE uint32_t
patch_of(const struct ab_tiling *tiling, size_t tile)
{
    return (uint32_t)(tile < tiling->patches ? tile : tile - tiling->patches);
}

BASE_INLINE uint32_t
patch_across(const struct ab_tiling *tiling, size_t tile, unsigned bit)
{
    uint32_t patch = patch_of(tiling, tile);

    return bit < AB_NEAR_BITS
               ? patch
               : tiling->patch_at[tiling->far_bits[patch] ^ 1U << (bit - AB_NEAR_BITS)];
}

/* A patch's tile in the half that `tile` is not in. */
BASE_INLINE size_t
opposite(const struct ab_tiling *tiling, size_t tile, uint32_t patch)
{
    return tile < tiling->patches ? patch + tiling->patches : patch;
}

/* A plane of the tile across a packed bit, by the offsets of this one. */
BASE_INLINE uint64_t
bring_across(uint64_t plane, unsigned bit)
{
    unsigned flip = ab_offset_flip(bit);
    uint64_t high = flip != 0 ? ab_offsets_with(bit - 1) : 0;

    return (plane & high) >> flip | (plane & ~high) << flip;
}

/* The offsets whose neighbour across a packed bit is a member. */
BASE_INLINE uint64_t
members_across(const struct ab_tiling *tiling, size_t tile, unsigned bit)
{
    uint32_t patch = patch_across(tiling, tile, bit);

    return patch == AB_NO_PATCH
               ? 0
               : bring_across(ab_tile_links(tiling, opposite(tiling, tile, patch))->members, bit);
}

BASE_INLINE uint64_t
linked_offsets(const struct ab_component *component, size_t tile, unsigned bit)
{
    const struct ab_tiling *tiling = component->tiling;
    uint32_t patch = patch_across(tiling, tile, bit);

    if (patch == AB_NO_PATCH)
        return 0;
    if (component->pass->direction == AB_BACKWARD)
        return plane_of_flips(stored_flips(component, tile), tiling->node_bit[bit]) &
               members_across(tiling, tile, bit);
    const struct flips *other = stored_flips(component, opposite(tiling, tile, patch));
    return bring_across(plane_of_flips(other, tiling->node_bit[bit]), bit) &
           ab_tile_links(tiling, tile)->members;
}

static void
link_tile(const struct ab_component *component, size_t tile)
{
    const struct ab_tiling *tiling = component->tiling;
    struct ab_links *links = ab_tile_links(tiling, tile);
    uint32_t far_bits = tiling->far_bits[patch_of(tiling, tile)], count = 0;

    links->low_on =
        __builtin_parity(far_bits) != (tile >= tiling->patches) ? ~ODD_OFFSETS : ODD_OFFSETS;
    for (unsigned bit = 0; bit < AB_NEAR_BITS; bit++)
        links->near[bit] = bit < tiling->bits ? linked_offsets(component, tile, bit) : 0;
    for (unsigned bit = AB_NEAR_BITS; bit < tiling->bits; bit++, far_bits >>= 1) {
        links->far[count] =
            (struct ab_far_link){linked_offsets(component, tile, bit),
                                 patch_across(tiling, tile, bit), (uint8_t)bit, far_bits & 1};
        count += links->far[count].offsets != 0;
    }
    links->far_count = count;
}

/* Follows the edges that leave the component: forward it adds to their targets, else to `known`. */
BASE_INLINE void
take_exits(const struct ab_component *component, size_t tile, const struct flips *flips,
           bool forward)
{
    const struct ab_tiling *tiling = component->tiling;
    const ab_chain *chain = component->pass->chain;
    double *values = component->pass->values;

    for (uint32_t used = flips->used; used != 0; used &= used - 1) {
        uint32_t flip = used & -used;
        uint64_t exits = flips->planes[__builtin_ctz(used)];
        if (flip & tiling->varying)
            exits &= ~members_across(tiling, tile,
                                     (unsigned)__builtin_popcount(tiling->varying & (flip - 1)));
        for (; exits != 0; exits &= exits - 1) {
            size_t row = tile * AB_TILE + (size_t)__builtin_ctzll(exits);
            struct ab_edge edge = {component->nodes[row], component->nodes[row] ^ flip, 0, NULL};
            double rate = chain->unit ? 1 : ab_inner_rate(chain, component->block, &edge);
            if (forward)
                values[edge.target] += rate * component->solution[row];
            else
                component->known[row] += rate * values[edge.target];
        }
    }
}

static void
link_tiles(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct ab_component *component = job;

    (void)ctx;
    for (size_t tile = first / AB_TILE; tile < end / AB_TILE; tile++) {
        link_tile(component, tile);
        if (component->pass->direction == AB_BACKWARD)
            take_exits(component, tile, stored_flips(component, tile), false);
    }
}

ab_status
BASE_SIMD_NAME(ab_link_tiles)(ab_context *ctx, struct ab_component *component)
{
    struct ab_tiling *tiling = component->tiling;

    tiling->links_bytes =
        sizeof(struct ab_links) +
        (BASE_MAX(tiling->bits, AB_NEAR_BITS) - AB_NEAR_BITS) * sizeof(struct ab_far_link);
    tiling->links = ab_scratch_take(ctx, &component->solver->scratch[AB_SCRATCH_MATRIX],
                                    2 * (uint64_t)tiling->patches * tiling->links_bytes);
    if (tiling->links == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_each_rows(ctx, component->rows, 3, read_tiles, component));
    return ab_each_rows(ctx, component->rows, 3, link_tiles, component);
}

ab_status
BASE_SIMD_NAME(ab_push_from_tiles)(ab_context *ctx, struct ab_component *component)
{
    for (uint32_t tile = 0; tile < component->rows / AB_TILE; tile++) {
        struct flips flips;
        read_flips(component, tile, &flips);
        take_exits(component, tile, &flips, true);
        BASE_TRY(ab_poll_rows(ctx, tile * AB_TILE + AB_TILE - 1));
    }
    return AB_OK;
}
