#include "graph/fates.h"

#include "graph/vectors.h"

#include <string.h>

enum {
    VISITS_PER_POLL = 256
};

/* The nanoseconds of growing one bitmap of a batch, and of passing over a batch. */
#define BITMAP_COST 150.0
#define PASSING_COST 0.5

/* One round over the flips within a batch. Returns whether the set grew. */
BASE_INLINE bool
grow_within(const struct ab_planes *planes, ab_words *set)
{
    ab_words grown = {0};

#pragma GCC unroll 16
    for (uint32_t bit = 0; bit < AB_BATCH_BITS; bit++) {
        for (uint32_t v = 0; v < AB_REGISTER_VECTORS; v++) {
            ab_words joining =
                ab_across(set, v, bit) & ((const ab_words *)planes->flips[bit].words)[v];
            grown |= joining & ~set[v];
            set[v] |= joining;
        }
    }
    return ab_any_bit((ab_long_words)grown);
}

/* Returns whether the bitmap grew. */
static bool
grow_bitmap(const struct ab_planes *planes, const struct ab_fates *fates, uint32_t batch,
            unsigned number, bool seeded)
{
    ab_words *stored = (ab_words *)ab_batch_fates(fates, batch)[number].words;
    ab_words set[AB_REGISTER_VECTORS], grown = {0};

    memcpy(set, stored, sizeof set);
    for (uint32_t far = planes->used & -AB_BATCH; far != 0; far &= far - 1) {
        unsigned bit = (unsigned)__builtin_ctz(far);
        const struct ab_plane *other = &ab_batch_fates(fates, ab_batch_across(batch, bit))[number];
        for (uint32_t v = 0; v < AB_REGISTER_VECTORS; v++)
            set[v] |= ((const ab_words *)other->words)[v] &
                      ((const ab_words *)planes->flips[bit].words)[v];
    }
    for (uint32_t v = 0; v < AB_REGISTER_VECTORS; v++)
        grown |= set[v] ^ stored[v];
    if (!seeded && !ab_any_bit((ab_long_words)grown))
        return false;
    while (grow_within(planes, set))
        continue;
    memcpy(stored, set, sizeof set);
    return true;
}

/* Puts the undecided nodes in every bitmap. Returns whether all nodes are. */
static bool
fill_undecided(const struct ab_fates *fates, uint32_t batch)
{
    struct ab_plane *bitmaps = ab_batch_fates(fates, batch);
    ab_words others = {0};

    for (uint32_t v = 0; v < AB_REGISTER_VECTORS; v++) {
        ab_words undecided = {0};
        for (unsigned i = 0; i < 2 * fates->digits; i += 2)
            undecided |= ((ab_words *)bitmaps[i].words)[v] & ((ab_words *)bitmaps[i + 1].words)[v];
        for (unsigned i = 0; i < 2 * fates->digits; i++)
            ((ab_words *)bitmaps[i].words)[v] |= undecided;
        others |= ~undecided;
    }
    return !ab_any_bit((ab_long_words)others);
}

static void
visit(struct ab_planes *planes, struct ab_fates *fates, uint32_t batch, bool seeded)
{
    bool grown = false;

    BASE_SIMD_NAME(ab_planes_load)(planes, batch);
    for (unsigned number = 0; number < 2 * fates->digits; number++)
        grown |= grow_bitmap(planes, fates, batch, number, seeded);
    fates->listens[batch] = grown && fill_undecided(fates, batch) ? 0 : planes->used;
    fates->pending[batch] = false;
    for (unsigned bit = AB_BATCH_BITS; bit < planes->layout.bits && grown; bit++) {
        uint32_t other = ab_batch_across(batch, bit);
        fates->pending[other] |= fates->listens[other] >> bit & 1;
    }
}

static ab_status
spread(ab_context *ctx, struct ab_planes *planes, double *budget, struct ab_fates *fates)
{
    double cost = planes->load_cost + 2 * BITMAP_COST * fates->digits;

    for (uint32_t sweep = 0, visits = 1; visits > 0; sweep++) {
        visits = 0;
        for (uint32_t turn = 0; turn < planes->batch_count; turn++) {
            uint32_t batch = ab_swept(planes->batch_count, sweep, turn);
            if (!fates->pending[batch])
                continue;
            visit(planes, fates, batch, false);
            BASE_TRY(++visits % VISITS_PER_POLL == 1 ? base_poll(ctx, 0) : AB_OK);
        }
        *budget -= cost * visits + PASSING_COST * planes->batch_count;
        if (*budget < 0)
            return AB_ERR_TOO_LARGE;
    }
    return AB_OK;
}

ab_status
BASE_SIMD_NAME(ab_find_fates)(ab_context *ctx, struct ab_planes *planes, const uint32_t *members,
                              uint32_t count, double *budget, struct ab_fates *fates)
{
    fates->digits = 32 - (unsigned)__builtin_clz(count - 1);
    fates->bitmaps =
        BASE_NEW(ctx, struct ab_plane, (uint64_t)planes->batch_count * 2 * fates->digits);
    fates->listens = BASE_NEW(ctx, uint32_t, planes->batch_count);
    fates->pending = BASE_NEW(ctx, bool, planes->batch_count);
    if (fates->bitmaps == NULL || fates->listens == NULL || fates->pending == NULL)
        return AB_ERR_NO_MEMORY;
    memset(fates->listens, 0xFF, planes->batch_count * sizeof *fates->listens);

    for (uint32_t a = 0; a < count; a++) {
        uint32_t batch = members[a] / AB_BATCH, node = members[a] % AB_BATCH;
        for (unsigned digit = 0; digit < fates->digits; digit++)
            ab_batch_fates(fates, batch)[2 * digit + (a >> digit & 1)].words[node / 32] |=
                1U << node % 32;
        visit(planes, fates, batch, true);
        BASE_TRY(a % VISITS_PER_POLL == 0 ? base_poll(ctx, 0) : AB_OK);
    }
    return spread(ctx, planes, budget, fates);
}
