#include "operational/map.h"

static void
seed_stretch(const struct ab_map_batch *batch, const struct ab_block *block, uint32_t first,
             size_t count, ab_evidence *reach)
{
    const uint32_t *off = batch->own[AB_SENSITIVE_OFF] + block->base + first;
    const uint32_t *on = batch->own[AB_SENSITIVE_ON] + block->base + first;
    const uint32_t *flip = batch->own[AB_SENSITIVE_FLIP] + block->base + first;
    ab_evidence *restrict fibre = reach + first;

    for (size_t i = 0; i < count; i++)
        fibre[i] = (ab_evidence){off[i], on[i], flip[i], 0};
    for (uint32_t left = block->leaving[first >> block->fibre_bits]; left != 0; left &= left - 1) {
        const uint32_t *other = (const uint32_t *)(reach + (first ^ (left & -left)));
        for (size_t i = 0; i < 4 * count; i++)
            ((uint32_t *)fibre)[i] |= other[i];
    }
}

BASE_INLINE ab_evidence
reached_from(const struct ab_block *block, const ab_evidence *reach, uint32_t node, bool list)
{
    struct ab_edge edge = ab_inner_edges(block, node, list);
    ab_evidence reached = reach[node];

    while (list && ab_next_edge(&edge))
        reached |= reach[edge.target];
    AB_EACH_FLIP(bit, edge.left, reached |= reach[node ^ bit]);
    return reached;
}

BASE_INLINE ab_status
spread(ab_context *ctx, const struct ab_slab *slab, ab_evidence *reach, bool list)
{
    const struct ab_block block = *slab->block;
    const struct ab_prospect prospect = ab_slab_prospect(slab, reach, sizeof *reach);

    for (const uint32_t *entry = slab->order + slab->state_count; entry > slab->order;) {
        const uint32_t *end = entry;
        ab_evidence reached = {0};
        do {
            reached |= reached_from(&block, reach, *--entry & block.node_mask, list);
            ab_look_ahead(&prospect, entry, AB_BACKWARD);
            BASE_TRY(base_poll_loop(ctx, (uint64_t)(entry - block.order)));
        } while (*entry & AB_CONTINUES);
        while (end > entry)
            reach[*--end & block.node_mask] = reached;
    }
    return AB_OK;
}

ab_status
BASE_SIMD_NAME(ab_map_spread)(ab_context *ctx, const struct ab_map_batch *batch,
                              const struct ab_slab *slab, ab_evidence *reach)
{
    for (struct ab_stretch at = {0}; ab_next_stretch(slab, &at);) {
        seed_stretch(batch, slab->block, at.first, at.count, reach);
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    return slab->block->flips == NULL ? spread(ctx, slab, reach, true)
                                      : spread(ctx, slab, reach, false);
}
