#include "network/state_set.h"

#include "base/memory.h"

#include <string.h>

/* A slot has enough of its hash to find its new home, and the slots move in order. */
static ab_status
move_slots(ab_context *ctx, const struct ab_state_set *from, const struct ab_state_set *to)
{
    size_t mask = ((size_t)1 << to->slot_bits) - 1;

    for (size_t i = 0; from->slots != NULL && i < (size_t)1 << from->slot_bits; i++) {
        size_t at = from->slots[i] >> (64 - to->slot_bits);
        while (from->slots[i] != 0 && to->slots[at] != 0)
            at = (at + 1) & mask;
        to->slots[at] |= from->slots[i];
        BASE_TRY((i + 1) % BASE_POLL_STRIDE == 0 ? base_poll(ctx, 0) : AB_OK);
    }
    return AB_OK;
}

ab_status
ab_state_set_reserve(ab_context *ctx, struct ab_state_set *table, size_t more)
{
    uint64_t needed = (uint64_t)table->count + more;

    if (needed >> 31 != 0)
        return base_fail(ctx, AB_ERR_TOO_LARGE, "a list cannot hold 2^31 states");
    BASE_TRY(BASE_RESERVE(ctx, table->states, table->capacity,
                          needed * (table->words + table->spare_words)));
    if (table->slots != NULL && 2 * needed <= (uint64_t)1 << table->slot_bits)
        return AB_OK;

    struct ab_state_set larger = *table;
    for (larger.slot_bits = 4; (uint64_t)1 << larger.slot_bits < 2 * needed;)
        larger.slot_bits++;
    larger.slots = BASE_NEW(ctx, uint64_t, (uint64_t)1 << larger.slot_bits);
    ab_status status = larger.slots != NULL ? move_slots(ctx, table, &larger) : AB_ERR_NO_MEMORY;
    base_free(status == AB_OK ? table->slots : larger.slots);
    if (status == AB_OK)
        *table = larger;
    return status;
}

ab_status
ab_state_set_add(ab_context *ctx, struct ab_state_set *table, const uint64_t *state,
                 uint32_t *number)
{
    BASE_TRY(ab_state_set_reserve(ctx, table, 1));
    *number = ab_state_set_put(table, state, ab_hash_state(state, table->words));
    return AB_OK;
}

void
ab_state_set_reset(struct ab_state_set *table)
{
    if (table->count > 0)
        memset(table->slots, 0, sizeof *table->slots << table->slot_bits);
    table->count = 0;
}

void
ab_state_set_clear(struct ab_state_set *table)
{
    base_free(table->states);
    base_free(table->slots);
    *table = (struct ab_state_set){.words = table->words, .spare_words = table->spare_words};
}
