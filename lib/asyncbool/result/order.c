#include "result/order.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

enum {
    KEY_COLUMNS = 32, /* of a pattern, with two bits each */
    KEY_BYTES = 8,
    FEW_KEYS = 48 /* for which insertion is faster than counting */
};

/* A size below this would lose digits as a float. */
#define LEAST_FLOAT 1e-30

void
ab_order_clear(struct ab_order *order)
{
    base_free(order->keys);
    *order = (struct ab_order){0};
}

ab_status
ab_order_all(ab_context *ctx, size_t count, struct ab_order *order)
{
    ab_order_clear(order);
    if ((order->keys = BASE_NEW(ctx, struct ab_sort_key, count)) == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(ctx, "sorting", 0);
    for (; order->count < count; order->count++) {
        order->keys[order->count].row = order->count;
        BASE_TRY(base_poll_loop(ctx, order->count));
    }
    return AB_OK;
}

ab_status
ab_order_nonzero(ab_context *ctx, const double *values, size_t count, struct ab_order *order)
{
    size_t nonzero = 0;
    for (size_t row = 0; row < count; row++) {
        nonzero += fabs(values[row]) > 0;
        BASE_TRY(base_poll_loop(ctx, row));
    }
    BASE_TRY(ab_order_all(ctx, nonzero, order));
    for (size_t row = 0, at = 0; at < nonzero; row++) {
        if (fabs(values[row]) > 0)
            order->keys[at++].row = row;
        BASE_TRY(base_poll_loop(ctx, row));
    }
    return AB_OK;
}

static void
sort_few(struct ab_sort_key *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct ab_sort_key key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1].word > key.word; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void
sort_by_byte(const struct ab_sort_key *from, size_t count, unsigned shift, struct ab_sort_key *to)
{
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(uint8_t)(from[i].word >> shift) + 1]++;
    for (size_t byte = 0; byte < UINT8_MAX; byte++)
        starts[byte + 1] += starts[byte];
    for (size_t i = 0; i < count; i++)
        to[starts[(uint8_t)(from[i].word >> shift)]++] = from[i];
}

/* A radix sort, which skips the bytes that all words share. */
ab_status
ab_order_by_words(ab_context *ctx, struct ab_order *order)
{
    uint64_t differing = 0;
    if (order->count <= FEW_KEYS) {
        sort_few(order->keys, order->count);
        return AB_OK;
    }
    struct ab_sort_key *spare = BASE_NEW(ctx, struct ab_sort_key, order->count);
    ab_status status = spare != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < order->count; i++)
        differing |= order->keys[i].word ^ order->keys[0].word;
    for (unsigned shift = 0; shift < 8 * KEY_BYTES && status == AB_OK; shift += 8) {
        struct ab_sort_key *from = order->keys;
        if ((uint8_t)(differing >> shift) == 0)
            continue;
        sort_by_byte(from, order->count, shift, spare);
        order->keys = spare;
        spare = from;
        status = base_poll(ctx, 0);
    }
    base_free(spare);
    return status;
}

ab_status
ab_order_by_size(ab_context *ctx, const double *values, size_t stride, struct ab_order *order)
{
    for (size_t i = 0; i < order->count; i++) {
        struct ab_sort_key *key = &order->keys[i];
        double size = fabs(values[key->row * (stride / sizeof *values)]);
        size = size > LEAST_FLOAT ? (float)size : size > 0 ? size : 0;
        memcpy(&key->word, &size, sizeof size);
        key->word = ~key->word;
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return ab_order_by_words(ctx, order);
}

/* Flags the columns in which any of the patterns differ. */
static ab_status
find_differences(ab_context *ctx, const char *patterns, size_t stride, const struct ab_order *order,
                 size_t width, char *differs)
{
    const char *first = patterns + order->keys[0].row * stride;
    for (size_t i = 1; i < order->count; i++) {
        const char *pattern = patterns + order->keys[i].row * stride;
        for (size_t v = 0; v < width; v++)
            differs[v] = (char)(differs[v] | (pattern[v] ^ first[v]));
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

/* Sorts by some columns, given from the last to the first. */
static ab_status
sort_by_columns(ab_context *ctx, const char *patterns, size_t stride, const size_t *columns,
                size_t count, struct ab_order *order)
{
    for (size_t i = 0; i < order->count; i++) {
        const char *pattern = patterns + order->keys[i].row * stride;
        uint64_t word = 0;
        /* These two bits keep the order of the characters, which is * - 0 1. */
        for (size_t k = count; k-- > 0;) {
            unsigned letter = (unsigned char)pattern[columns[k]];
            word = word << 2 | (letter >> 3 & 2) | (letter & 1);
        }
        order->keys[i].word = word;
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return ab_order_by_words(ctx, order);
}

ab_status
ab_order_by_pattern(ab_context *ctx, const char *patterns, size_t stride, struct ab_order *order)
{
    if (order->count < 2)
        return AB_OK;
    size_t columns[KEY_COLUMNS], left = strlen(patterns + order->keys[0].row * stride);
    char *differs = BASE_NEW(ctx, char, left);
    ab_status status = differs != NULL
                           ? find_differences(ctx, patterns, stride, order, left, differs)
                           : AB_ERR_NO_MEMORY;

    while (left > 0 && status == AB_OK) {
        size_t count = 0;
        while (left > 0 && count < KEY_COLUMNS)
            if (differs[--left] != 0)
                columns[count++] = left;
        status = sort_by_columns(ctx, patterns, stride, columns, count, order);
    }
    base_free(differs);
    return status;
}

static bool
precedes(struct ab_sort_key a, struct ab_sort_key b, const char *patterns, size_t stride)
{
    if (a.word != b.word)
        return a.word < b.word;
    int sign = strcmp(patterns + a.row * stride, patterns + b.row * stride);
    return sign != 0 ? sign < 0 : a.row < b.row;
}

static void
swap_keys(struct ab_sort_key *a, struct ab_sort_key *b)
{
    struct ab_sort_key key = *a;

    *a = *b;
    *b = key;
}

/* Hoare's selection, with pivots from a fixed stream. */
ab_status
ab_order_keep_first(ab_context *ctx, const char *patterns, size_t stride, size_t count,
                    struct ab_order *order)
{
    struct ab_sort_key *keys = order->keys;
    uint64_t random = 0;

    for (size_t low = 0, high = order->count; low < count && count < high;) {
        size_t before = low;
        swap_keys(&keys[low + (size_t)(base_random_unit(&random) * (double)(high - low))],
                  &keys[high - 1]);
        for (size_t i = low; i < high - 1; i++) {
            if (precedes(keys[i], keys[high - 1], patterns, stride))
                swap_keys(&keys[i], &keys[before++]);
            BASE_TRY(base_poll_loop(ctx, i));
        }
        swap_keys(&keys[before], &keys[high - 1]);
        *(before < count ? &low : &high) = before + (before < count);
    }
    order->count = BASE_MIN(count, order->count);
    for (size_t i = 0; i < order->count; i++)
        keys[i].word = keys[i].row;
    return ab_order_by_words(ctx, order);
}
