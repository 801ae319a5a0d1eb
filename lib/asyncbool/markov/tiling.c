/* Whether to tile a component, and where its states go. */
#include "markov/tiling.h"

/* Tiles beat a matrix up to this many rows for each state; fewer once they outgrow the cache. */
enum {
    MOST_ROWS_CACHED = 6,
    MOST_ROWS = 2,
    CACHED_STATES = 1 << 16
};

/* Packs the bits of a word that a mask selects, a byte at a time. */
struct packer {
    uint32_t mask, table[4][256];
};

static void
make_packer(struct packer *packer, uint32_t mask)
{
    uint32_t packed = 1;

    packer->mask = mask;
    for (unsigned byte = 0; byte < 4; byte++) {
        uint32_t *table = packer->table[byte], own = mask >> 8 * byte & 255;
        table[0] = 0;
        for (uint32_t bit = 1; bit <= own; bit *= 2) {
            uint32_t to = own & bit ? packed : 0;
            for (uint32_t rest = 0; rest < bit; rest++)
                table[bit + rest] = table[rest] | to;
            packed += to;
        }
    }
}

static inline uint32_t
pack(const struct packer *packer, uint32_t word)
{
    return ab_permute_bits(packer->table, word & packer->mask);
}

static ab_status
number_patches(ab_context *ctx, struct ab_tiling *tiling, uint32_t slots, const uint32_t *entries,
               uint32_t size)
{
    struct packer packer;

    make_packer(&packer, tiling->varying);
    memset(tiling->patch_at, 0, slots * sizeof *tiling->patch_at);
    for (uint32_t i = 0; i < size; i++) {
        tiling->patch_at[pack(&packer, entries[i]) >> AB_NEAR_BITS] = 1;
        BASE_TRY(ab_poll_rows(ctx, i));
    }
    for (uint32_t far = 0; far < slots; far++) {
        uint32_t used = tiling->patch_at[far];
        tiling->far_bits[tiling->patches] = far;
        tiling->patch_at[far] = used ? tiling->patches : AB_NO_PATCH;
        tiling->patches += used;
    }
    return AB_OK;
}

static void
describe_bits(struct ab_tiling *tiling, const struct ab_pass *pass)
{
    /* Going forward, an edge leaves the value that its target does not have. */
    bool turned = pass->direction == AB_FORWARD;

    for (uint32_t left = tiling->varying, bit = 0; left != 0; left &= left - 1, bit++) {
        tiling->node_bit[bit] = (uint8_t)__builtin_ctz(left);
        for (int value = 0; value < 2; value++)
            tiling->rates[bit][value] =
                pass->chain->bit_rates[tiling->node_bit[bit]][value ^ turned];
    }
}

ab_status
ab_choose_tiling(ab_context *ctx, struct ab_component *component, const uint32_t *entries,
                 uint32_t size)
{
    uint32_t varying = ab_varying_bits(entries, size);
    unsigned bits = (unsigned)__builtin_popcount(varying);
    uint32_t slots = 1U << (BASE_MAX(bits, AB_NEAR_BITS) - AB_NEAR_BITS);

    if (component->block->flips == NULL || slots > size ||
        (varying & component->pass->chain->varying) != 0)
        return AB_OK;
    struct ab_scratch *scratch = component->solver->scratch;
    struct ab_tiling *tiling = ab_scratch_take(ctx, &scratch[AB_SCRATCH_TILING], sizeof *tiling);
    if (tiling == NULL)
        return AB_ERR_NO_MEMORY;
    *tiling = (struct ab_tiling){.varying = varying, .bits = bits};
    tiling->patch_at =
        ab_scratch_take(ctx, &scratch[AB_SCRATCH_PATCH_AT], slots * sizeof(uint32_t));
    tiling->far_bits =
        ab_scratch_take(ctx, &scratch[AB_SCRATCH_FAR_BITS], slots * sizeof(uint32_t));
    if (tiling->patch_at == NULL || tiling->far_bits == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(number_patches(ctx, tiling, slots, entries, size));

    uint32_t rows = 2 * AB_TILE * tiling->patches;
    if (rows / (size <= CACHED_STATES ? MOST_ROWS_CACHED : MOST_ROWS) > size)
        return AB_OK;
    component->tiling = tiling;
    component->rows = rows;
    component->odd_start = rows / 2;
    describe_bits(tiling, component->pass);
    return AB_OK;
}

static void
clear_nodes(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    (void)ctx;
    memset((uint32_t *)job + first, 0xFF, (end - first) * sizeof(uint32_t));
}

struct assignment {
    const struct ab_component *component;
    const uint32_t *entries;
    struct packer packer;
};

static void
assign_entries(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct assignment *assignment = job;
    const struct ab_component *component = assignment->component;
    const uint32_t *patch_at = component->tiling->patch_at;
    uint32_t odd_start = component->odd_start, node_mask = component->block->node_mask;

    (void)ctx;
    for (uint32_t i = first; i < end; i++) {
        uint32_t cell = pack(&assignment->packer, assignment->entries[i]);
        uint32_t row = patch_at[cell >> AB_NEAR_BITS] * AB_TILE + cell / 2 % AB_TILE;
        component->nodes[row + (uint32_t)__builtin_parity(cell) * odd_start] =
            assignment->entries[i] & node_mask;
    }
}

ab_status
ab_assign_tiles(ab_context *ctx, struct ab_component *component, const uint32_t *entries,
                uint32_t size)
{
    struct assignment assignment;

    assignment.component = component;
    assignment.entries = entries;
    make_packer(&assignment.packer, component->tiling->varying);
    BASE_TRY(ab_each_rows(ctx, component->rows, 0.5, clear_nodes, component->nodes));
    return ab_each_rows(ctx, size, 3, assign_entries, &assignment);
}

uint32_t
ab_list_links(const struct ab_component *component, uint32_t row)
{
    const struct ab_tiling *tiling = component->tiling;
    const struct ab_links *links = ab_tile_links(tiling, row / AB_TILE);
    uint32_t other = row < component->odd_start ? component->odd_start : 0;
    uint32_t offset = row % AB_TILE, count = 0;

    for (unsigned bit = 0; bit < AB_NEAR_BITS; bit++) {
        component->targets[count] = other + (row % component->odd_start ^ ab_offset_flip(bit));
        component->rates[count] = tiling->rates[bit][ab_near_on(links, bit) >> offset & 1];
        count += links->near[bit] >> offset & 1;
    }
    for (const struct ab_far_link *far = links->far; far < links->far + links->far_count; far++) {
        component->targets[count] = other + far->patch * AB_TILE + offset;
        component->rates[count] = tiling->rates[far->bit][far->value];
        count += far->offsets >> offset & 1;
    }
    return count;
}
