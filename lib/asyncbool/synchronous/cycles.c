#include "synchronous/cycles.h"

#include "base/memory.h"
#include "result/order.h"

#include <string.h>

void
ab_cycles_clear(struct ab_cycles *cycles)
{
    for (size_t i = 0; i < cycles->length_count; i++)
        ab_number_clear(&cycles->counts[i].count);
    base_free(cycles->cycles);
    base_free(cycles->states);
    base_free(cycles->counts);
    *cycles = (struct ab_cycles){.words = cycles->words};
}

ab_status
ab_cycles_add(ab_context *ctx, struct ab_cycles *cycles, const uint64_t *state, uint32_t length,
              double weight)
{
    if (cycles->count == UINT32_MAX)
        return base_fail(ctx, AB_ERR_NO_MEMORY, "there are over 4 billion cycles to keep");
    BASE_TRY(BASE_RESERVE(ctx, cycles->cycles, cycles->capacity, cycles->count + 1));
    BASE_TRY(BASE_RESERVE(ctx, cycles->states, cycles->state_capacity,
                          (uint64_t)(cycles->count + 1) * cycles->words));
    struct ab_cycle *cycle = &cycles->cycles[cycles->count];
    *cycle = (struct ab_cycle){length, (uint32_t)cycles->count++, weight};
    memcpy(ab_cycle_state(cycles, cycle), state, cycles->words * sizeof *state);
    return AB_OK;
}

ab_status
ab_cycles_add_length(ab_context *ctx, struct ab_cycles *cycles, uint32_t length)
{
    BASE_TRY(BASE_RESERVE(ctx, cycles->counts, cycles->length_capacity, cycles->length_count + 1));
    cycles->counts[cycles->length_count++] = (struct ab_cycle_count){.length = length};
    return AB_OK;
}

/* So that words compare as the patterns of their variables do. */
static uint64_t
reverse_bits(uint64_t word)
{
    word = (word >> 1 & 0x5555555555555555U) | (word & 0x5555555555555555U) << 1;
    word = (word >> 2 & 0x3333333333333333U) | (word & 0x3333333333333333U) << 2;
    word = (word >> 4 & 0x0F0F0F0F0F0F0F0FU) | (word & 0x0F0F0F0F0F0F0F0FU) << 4;
    return __builtin_bswap64(word);
}

/* By the first words of their states, from the last of those, and then by length. */
static ab_status
find_order(ab_context *ctx, const struct ab_cycles *cycles, size_t words, struct ab_order *order)
{
    BASE_TRY(ab_order_all(ctx, cycles->count, order));
    for (size_t key = words + 1; key-- > 0;) {
        for (size_t i = 0; i < order->count; i++) {
            const struct ab_cycle *cycle = &cycles->cycles[order->keys[i].row];

            order->keys[i].word =
                key > 0 ? reverse_bits(ab_cycle_state(cycles, cycle)[key - 1]) : cycle->length;
            BASE_TRY(base_poll_loop(ctx, i));
        }
        BASE_TRY(ab_order_by_words(ctx, order));
    }
    return AB_OK;
}

ab_status
ab_cycles_sort(ab_context *ctx, struct ab_cycles *cycles, bool by_state)
{
    struct ab_cycle *sorted = BASE_NEW(ctx, struct ab_cycle, cycles->count);
    struct ab_order order = {0};
    ab_status status = sorted != NULL
                           ? find_order(ctx, cycles, by_state ? cycles->words : 0, &order)
                           : AB_ERR_NO_MEMORY;

    for (size_t i = 0; i < cycles->count && status == AB_OK; i++)
        sorted[i] = cycles->cycles[order.keys[i].row];
    if (status == AB_OK && cycles->count > 0)
        memcpy(cycles->cycles, sorted, cycles->count * sizeof *sorted);
    ab_order_clear(&order);
    base_free(sorted);
    return status;
}

ab_status
ab_cycles_finish(ab_context *ctx, struct ab_cycles *cycles)
{
    if (cycles->count == 0 || cycles->length_count > 0)
        return AB_OK;
    BASE_TRY(ab_cycles_sort(ctx, cycles, false));
    for (size_t first = 0, end = 0; first < cycles->count; first = end) {
        while (end < cycles->count && cycles->cycles[end].length == cycles->cycles[first].length)
            end++;
        BASE_TRY(ab_cycles_add_length(ctx, cycles, cycles->cycles[first].length));
        BASE_TRY(ab_number_set(ctx, &cycles->counts[cycles->length_count - 1].count, end - first));
    }
    return AB_OK;
}
