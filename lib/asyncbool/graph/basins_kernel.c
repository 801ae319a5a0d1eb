#include "graph/basins.h"

#include "graph/relax.h"

/* Sweeps are tried on slabs that fit the cache, for about as long as the walk would take. */
enum {
    SWEEP_BITS = 21,
    MOST_SWEEPS = 24
};

static bool
holds_batch_attractor(const struct ab_basin_batch *batch, const struct ab_slab *slab)
{
    size_t first = (size_t)(slab->order - batch->order);

    return batch->attractors[0].first < first + slab->state_count &&
           batch->attractors[batch->count - 1].first >= first;
}

/* With many attractors, most slabs can reach none of one batch. */
static bool
is_live(const struct ab_basin_batch *batch, const struct ab_slab *slab)
{
    const struct ab_block *block = slab->block;

    for (uint32_t i = 0; i < slab->fibre_count; i++) {
        uint32_t fibre = slab->fibres[i] & AB_NODE_MASK;
        for (uint32_t left = block->leaving[fibre]; left != 0; left &= left - 1)
            if (batch->live[fibre ^ (left & -left) >> block->fibre_bits])
                return true;
    }
    return holds_batch_attractor(batch, slab);
}

static void
gather_fates(const struct ab_basin_batch *batch, const struct ab_block *block, uint32_t first,
             size_t count)
{
    uint32_t *restrict fates = batch->fates + first;
    uint32_t leaving = block->leaving[first >> block->fibre_bits], common = 0;

    for (uint32_t left = leaving; left != 0; left &= left - 1) {
        uint32_t dead =
            batch->live[(first ^ (left & -left)) >> block->fibre_bits] ? 0 : left & -left;
        common |= dead != 0 ? AB_OTHER_FATE : 0;
        leaving ^= dead;
    }
    for (size_t i = 0; i < count; i++)
        fates[i] = common;
    for (; leaving != 0; leaving &= leaving - 1) {
        const uint32_t *other = batch->fates + (first ^ (leaving & -leaving));
        for (size_t i = 0; i < count; i++)
            fates[i] |= other[i];
    }
}

static uint32_t
own_fate(const struct ab_basin_batch *batch, const uint32_t *entry)
{
    uint32_t first = (uint32_t)(entry - batch->order), fate = 0;

    for (unsigned i = 0; i < batch->count; i++)
        fate |= (uint32_t)(batch->attractors[i].first == first) << i;
    return fate != 0 ? fate : AB_OTHER_FATE;
}

BASE_INLINE uint32_t
reached_from(const struct ab_block *block, const uint32_t *fates, uint32_t node, bool list)
{
    struct ab_edge edge = ab_inner_edges(block, node, list);
    uint32_t reached = fates[node];

    while (list && ab_next_edge(&edge))
        reached |= fates[edge.target];
    return list ? reached : ab_fold_successors(fates, node, edge.left, 0, false);
}

BASE_INLINE ab_status
spread_fates(ab_context *ctx, const struct ab_basin_batch *batch, const struct ab_slab *slab,
             struct ab_basin_counts *counts, bool list)
{
    const struct ab_block block = *slab->block;
    uint32_t *fates = batch->fates, turn = counts->unpolled;
    const struct ab_prospect prospect = ab_slab_prospect(slab, fates, sizeof *fates);

    for (const uint32_t *entry = slab->order + slab->state_count; entry > slab->order;) {
        const uint32_t *end = entry;
        uint32_t reached = 0;
        do {
            entry--;
            /* A large component soon reaches all that there is. */
            if (reached != batch->all_fates) {
                ab_look_ahead(&prospect, entry, AB_BACKWARD);
                reached |= reached_from(&block, fates, *entry & block.node_mask, list);
            }

            BASE_TRY(base_poll_loop(ctx, turn++));
        } while (*entry & AB_CONTINUES);

        if (*entry & AB_TERMINAL)
            reached = own_fate(batch, entry);
        fates[*entry & block.node_mask] = reached;
        while (--end > entry)
            fates[*end & block.node_mask] = reached;
    }
    counts->unpolled = turn;
    return AB_OK;
}

/* Returns false if the fates have not settled; those found so far are right all the same. */
static bool
sweep_fates(const struct ab_basin_batch *batch, const struct ab_slab *slab)
{
    uint32_t fate = 0;

    if (ab_order_flags(slab->order, slab->state_count) & AB_TERMINAL) {
        for (const uint32_t *entry = slab->order; entry < slab->order + slab->state_count;
             entry++) {
            if (*entry & AB_TERMINAL) {
                fate = *entry & AB_CONTINUES ? fate : own_fate(batch, entry);
                batch->fates[*entry & slab->block->node_mask] = fate;
            }
        }
    }
    for (unsigned turn = 0; turn < MOST_SWEEPS; turn++)
        if (!ab_relax_slab(slab, batch->fates, turn, false))
            return true;
    return false;
}

static void
count_fates(const uint32_t *fates, size_t count, struct ab_basin_counts *counts)
{
    uint32_t present = 0;

    for (size_t i = 0; i < count; i++)
        present |= fates[i];
    for (present &= ~AB_OTHER_FATE; present != 0; present &= present - 1) {
        uint32_t bit = present & -present, weak = 0, strong = 0;
        for (size_t i = 0; i < count; i++) {
            weak += (fates[i] & bit) != 0;
            strong += fates[i] == bit;
        }
        counts->weak[__builtin_ctz(bit)] += weak;
        counts->strong[__builtin_ctz(bit)] += strong;
    }
}

ab_status
BASE_SIMD_NAME(ab_count_basins)(ab_context *ctx, const struct ab_basin_batch *batch,
                                const struct ab_slab *slab, struct ab_basin_counts *counts)
{
    const struct ab_block *block = slab->block;
    bool live = is_live(batch, slab);

    for (uint32_t i = 0; i < slab->fibre_count; i++)
        batch->live[slab->fibres[i] & AB_NODE_MASK] = live;
    if (!live)
        return base_poll_loop(ctx, counts->unpolled++);

    for (struct ab_stretch at = {0}; ab_next_stretch(slab, &at);) {
        gather_fates(batch, block, at.first, at.count);
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    if (ab_fits_sweeps(slab, SWEEP_BITS) && sweep_fates(batch, slab))
        BASE_TRY(ab_poll_states(ctx, &counts->unpolled, slab->state_count));
    else
        BASE_TRY(block->flips == NULL ? spread_fates(ctx, batch, slab, counts, true)
                                      : spread_fates(ctx, batch, slab, counts, false));
    for (struct ab_stretch at = {0}; ab_next_stretch(slab, &at);) {
        count_fates(batch->fates + at.first, at.count, counts);
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    return AB_OK;
}
