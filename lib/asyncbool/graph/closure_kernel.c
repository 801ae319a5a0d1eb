#include "graph/closure.h"

#include "base/memory.h"
#include "graph/planes.h"
#include "graph/vectors.h"

#include <string.h>

enum {
    VISITS_PER_POLL = 256,
    LANES = AB_WORD_LANES,
    VECTORS = AB_REGISTER_VECTORS,
    MOST_SWEEPS = 200
};

struct growth {
    const struct ab_block *block;
    ab_words *set;
    const ab_words *within;  /* going backward: the nodes that may join */
    bool *pending, *touched; /* of each batch */
    uint32_t batches;
    ab_words planes[VECTORS][32]; /* of one batch: for each bit, the nodes that flip it */
};

/* Turning masks into planes anew costs less than reading stored planes back from memory. */
static void
load_planes(struct growth *growth, uint32_t batch)
{
    const struct ab_block *block = growth->block;

    for (uint32_t v = 0; v < VECTORS; v++) {
        for (uint32_t b = 0; b < 32; b++) {
            uint32_t node = batch * AB_BATCH + b * AB_REGISTER_WORDS + v * LANES;
            growth->planes[v][b] = *(const ab_words *)(block->flips + node) &
                                   ~block->leaving[node >> block->fibre_bits];
        }
        ab_transpose(growth->planes[v]);
    }
}

/* One round over the flips within a batch. Returns whether the set grew. */
BASE_INLINE bool
grow_within(const struct growth *growth, ab_words *set, const ab_words *within, bool forward)
{
    ab_words grown = {0}, moving[VECTORS];

#pragma GCC unroll 16
    for (uint32_t bit = 0; bit < AB_BATCH_BITS; bit++) {
        for (uint32_t v = 0; v < VECTORS; v++)
            moving[v] = set[v] & (growth->planes[v][bit] | (forward ? 0 : ~0U));
        for (uint32_t v = 0; v < VECTORS; v++) {
            ab_words joining = ab_across(moving, v, (bit + AB_WORD_BITS) % AB_BATCH_BITS);
            if (!forward)
                joining &= growth->planes[v][bit] & within[v];
            grown |= joining & ~set[v];
            set[v] |= joining;
        }
    }
    return ab_any_bit((ab_long_words)grown);
}

static void
grow_forward(struct growth *growth, uint32_t batch)
{
    ab_words set[VECTORS];

    memcpy(set, growth->set + (size_t)batch * VECTORS, sizeof set);
    load_planes(growth, batch);
    while (grow_within(growth, set, NULL, true))
        continue;
    memcpy(growth->set + (size_t)batch * VECTORS, set, sizeof set);
    growth->touched[batch] = true;

    for (uint32_t step = 1, bit = AB_BATCH_BITS; step < growth->batches; step *= 2, bit++) {
        ab_words *other = growth->set + (size_t)(batch ^ step) * VECTORS, grown = {0};
        for (uint32_t v = 0; v < VECTORS; v++) {
            grown |= set[v] & growth->planes[v][bit] & ~other[v];
            other[v] |= set[v] & growth->planes[v][bit];
        }
        growth->pending[batch ^ step] |= ab_any_bit((ab_long_words)grown);
    }
}

static void
grow_backward(struct growth *growth, uint32_t batch, bool first)
{
    ab_words *stored = growth->set + (size_t)batch * VECTORS, set[VECTORS], missing = {0};
    const ab_words *within = growth->within + (size_t)batch * VECTORS;

    for (uint32_t v = 0; v < VECTORS; v++)
        missing |= within[v] & ~(set[v] = stored[v]);
    if (ab_any_bit((ab_long_words)missing)) {
        load_planes(growth, batch);
        for (uint32_t step = 1, bit = AB_BATCH_BITS; step < growth->batches; step *= 2, bit++)
            for (uint32_t v = 0; v < VECTORS; v++)
                set[v] |= growth->set[(size_t)(batch ^ step) * VECTORS + v] &
                          growth->planes[v][bit] & within[v];
        while (grow_within(growth, set, within, false))
            continue;
    }
    ab_words grown = {0};
    for (uint32_t v = 0; v < VECTORS; v++)
        grown |= set[v] ^ stored[v];
    if (!first && !ab_any_bit((ab_long_words)grown))
        return;
    memcpy(stored, set, sizeof set);
    for (uint32_t step = 1; step < growth->batches; step *= 2)
        growth->pending[batch ^ step] = growth->touched[batch ^ step];
}

static ab_status
grow(ab_context *ctx, struct growth *growth, uint32_t node, bool *settled)
{
    uint32_t visits = 0;

    ((uint32_t *)growth->set)[node / AB_BATCH * AB_REGISTER_WORDS + node % AB_REGISTER_WORDS] =
        1U << node / AB_REGISTER_WORDS % 32;
    growth->pending[node / AB_BATCH] = true;
    *settled = false;
    for (uint32_t sweep = 0; sweep < MOST_SWEEPS && !*settled; sweep++) {
        *settled = true;
        for (uint32_t i = 0; i < growth->batches; i++) {
            uint32_t batch = ab_swept(growth->batches, sweep, i);
            if (!growth->pending[batch])
                continue;
            growth->pending[batch] = *settled = false;
            if (growth->within == NULL)
                grow_forward(growth, batch);
            else
                grow_backward(growth, batch, visits == 0);
            BASE_TRY(++visits % VISITS_PER_POLL == 0 ? base_poll(ctx, 0) : AB_OK);
        }
    }
    return AB_OK;
}

ab_status
BASE_SIMD_NAME(ab_find_closure)(ab_context *ctx, const struct ab_block *block, uint32_t node,
                                struct ab_closure *closure, bool *found)
{
    size_t words = block->node_count / 32, batches = block->node_count / AB_BATCH;

    closure->reached = BASE_NEW(ctx, uint32_t, words);
    closure->members = BASE_NEW(ctx, uint32_t, words);
    closure->touched = BASE_NEW(ctx, bool, batches);
    closure->pending = BASE_NEW(ctx, bool, batches);
    if (closure->reached == NULL || closure->members == NULL || closure->touched == NULL ||
        closure->pending == NULL)
        return AB_ERR_NO_MEMORY;

    struct growth growth = {.block = block,
                            .set = (ab_words *)closure->reached,
                            .pending = closure->pending,
                            .touched = closure->touched,
                            .batches = (uint32_t)batches};
    BASE_TRY(grow(ctx, &growth, node, found));
    growth.within = growth.set;
    growth.set = (ab_words *)closure->members;
    return *found ? grow(ctx, &growth, node, found) : AB_OK;
}
