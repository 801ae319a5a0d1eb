/* Searches a slab or, if a fibre with the same inner edges has been searched, replays that. */
#include "graph/search.h"

#include "base/memory.h"
#include "graph/relax.h"

/* In longer fibres, walking the order is faster than sweeping. */
enum {
    SWEEP_BITS = 12
};

static ab_status
gather_seeds(ab_context *ctx, const struct ab_slab *slab, const uint32_t *words,
             uint32_t *fibre_seeds)
{
    const struct ab_block *block = slab->block;

    for (struct ab_stretch at = {0}; ab_next_stretch(slab, &at);) {
        uint32_t *restrict seeds = fibre_seeds + (at.first & (block->fibre_nodes - 1));
        for (size_t i = 0; i < at.count; i++)
            seeds[i] = AB_FINISHED;
        for (uint32_t left = block->leaving[at.first >> block->fibre_bits]; left != 0;
             left &= left - 1) {
            const uint32_t *other = words + (at.first ^ (left & -left));
            for (size_t i = 0; i < at.count; i++)
                seeds[i] = BASE_MAX(seeds[i], other[i]);
        }
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    return AB_OK;
}

static ab_status
search_afresh(ab_context *ctx, struct ab_search *search, const struct ab_slab *slab,
              uint32_t *words)
{
    const struct ab_block *block = slab->block;
    bool seeded = slab->fibre_count == 1 && block->leaving[slab->fibres[0] & AB_NODE_MASK] != 0;

    if (seeded) {
        BASE_TRY(BASE_RESERVE(ctx, search->seeds, search->seed_capacity, block->fibre_nodes));
        BASE_TRY(gather_seeds(ctx, slab, words, search->seeds));
    }
    return BASE_SIMD_NAME(ab_tarjan)(ctx, search, slab, seeded ? search->seeds : NULL, words);
}

/* Takes the order of a fibre with the same inner edges, and works out the heights along it. */
static ab_status
replay(ab_context *ctx, struct ab_search *search, const struct ab_slab *slab, const uint32_t *model,
       uint32_t *words)
{
    const struct ab_block *block = slab->block;
    uint32_t first = ab_slab_fibre(slab, 0), inner = block->fibre_nodes - 1,
             turn = search->unpolled;
    uint32_t base = block->base | first, *order = slab->order;
    const uint32_t *flips = block->flips + first;
    struct ab_tally tally = search->tally;
    words += first;
    const struct ab_prospect prospect = {
        model, flips, slab->state_count, inner, (const char *)words, sizeof *words};
    for (size_t at = slab->state_count; at > 0;) {
        size_t end = at;
        uint32_t word = 0;
        do {
            uint32_t node = model[--at] & inner;
            ab_look_ahead(&prospect, model + at, AB_BACKWARD);
            word = ab_fold_successors(words, node, flips[node] & inner, word, true);
            BASE_TRY(base_poll_loop(ctx, turn++));
        } while (model[at] & AB_CONTINUES);

        uint32_t tag = base | (word == AB_FINISHED ? AB_TERMINAL : 0);
        ab_count_component(&tally, (uint32_t)(end - at), ++word);
        words[model[at] & inner] = word;
        order[at] = (model[at] & inner) | tag;
        while (--end > at) {
            words[model[end] & inner] = word;
            order[end] = (model[end] & inner) | tag | AB_CONTINUES;
        }
    }
    search->tally = tally;
    search->unpolled = turn;
    return AB_OK;
}

/* The same, where every component is a single state. */
static ab_status
replay_by_sweeps(ab_context *ctx, struct ab_search *search, const struct ab_slab *slab,
                 const uint32_t *model, uint32_t *words)
{
    const struct ab_block *block = slab->block;
    uint32_t first = ab_slab_fibre(slab, 0), inner = block->fibre_nodes - 1, highest = 0;
    uint32_t base = block->base | first, *restrict order = slab->order,
             *restrict own = words + first;
    const uint32_t *flips = block->flips + first;
    size_t states = slab->state_count;

    for (size_t node = 0; node <= inner; node++)
        own[node]++;
    for (unsigned turn = 0; ab_relax_slab(slab, words, turn, true);)
        turn++;
    for (size_t node = 0; node <= inner; node++) {
        uint32_t word = flips[node] == AB_HOLE ? 0 : ~0U;
        highest = BASE_MAX(highest, own[node] & word);
    }

    for (size_t at = 0; at < states; at++)
        order[at] = (model[at] & inner) | base;
    for (size_t at = 0; block->leaving[first >> block->fibre_bits] == 0 && at < states; at++)
        order[at] |= flips[model[at] & inner] == 0 ? AB_TERMINAL : 0;
    search->tally.components += slab->state_count;
    search->tally.highest = BASE_MAX(search->tally.highest, highest);
    return ab_poll_states(ctx, &search->unpolled, slab->state_count);
}

ab_status
BASE_SIMD_NAME(ab_search_slab)(ab_context *ctx, struct ab_search *search,
                               const struct ab_slab *slab, uint32_t *words)
{
    const struct ab_block *block = slab->block;

    if (slab->fibre_count > 1 || block->fibre_bits == AB_NODE_BITS)
        return search_afresh(ctx, search, slab, words);

    /* The order follows from the inner edges alone, so a replay gives what a search would. */
    uint32_t key = (block->base | ab_slab_fibre(slab, 0)) & block->graph->layout.upper_regulators;
    struct ab_precedent *precedent =
        &search->precedents[key * 0x9E3779B1U >> (32 - AB_PRECEDENT_BITS)];
    if (precedent->order != NULL && precedent->key == key) {
        BASE_TRY(gather_seeds(ctx, slab, words, words + ab_slab_fibre(slab, 0)));
        if (ab_fits_sweeps(slab, SWEEP_BITS) &&
            !(ab_order_flags(precedent->order, slab->state_count) & AB_CONTINUES))
            return replay_by_sweeps(ctx, search, slab, precedent->order, words);
        return replay(ctx, search, slab, precedent->order, words);
    }
    *precedent = (struct ab_precedent){key, slab->order};
    return search_afresh(ctx, search, slab, words);
}
