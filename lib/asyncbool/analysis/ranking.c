/* The order of a result's rows: the most probable first, and then by pattern. */
#include "analysis/analysis.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEY_COLUMNS = 32, /* of two bits each */
    KEY_BYTES = 8
};

struct key {
    uint64_t word;
    const struct ab_listed *row;
};

struct ranking {
    struct ab_listed *rows;
    size_t count;
    struct key *keys, *spare;
    size_t columns[KEY_COLUMNS], column_count; /* the first in which any patterns differ */
};

static ab_status
find_columns(ab_context *ctx, struct ranking *r)
{
    const char *first = r->rows[0].pattern;
    size_t width = strlen(first);
    char *differs = BASE_NEW(ctx, char, width);

    if (differs == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = AB_OK;
    for (size_t i = 1; i < r->count && status == AB_OK; i++) {
        const char *pattern = r->rows[i].pattern;
        for (size_t v = 0; v < width; v++)
            differs[v] = (char)(differs[v] | (pattern[v] ^ first[v]));
        status = base_poll_loop(ctx, i);
    }
    for (size_t v = 0; v < width && r->column_count < KEY_COLUMNS; v++)
        if (differs[v] != 0)
            r->columns[r->column_count++] = v;
    base_free(differs);
    return status;
}

/* Keeps the order of the characters, which is * - 0 1. */
static uint64_t
pattern_word(const struct ranking *r, const char *pattern)
{
    uint64_t word = 0;

    for (size_t i = 0; i < r->column_count; i++) {
        unsigned letter = (unsigned char)pattern[r->columns[i]];
        word = word << 2 | (letter >> 3 & 2) | (letter & 1);
    }
    return word;
}

/* Probabilities that differ by rounding alone count as equal, and unknown ones as 0. */
static uint64_t
probability_word(const struct ab_listed *row)
{
    double value = row->probability.value;
    uint64_t bits;

    value = value > 1e-30 ? (float)value : value > 0 ? value : 0;
    memcpy(&bits, &value, sizeof bits);
    return ~bits;
}

/* A stable radix sort, which skips the bytes that all words share. */
static ab_status
sort_keys(ab_context *ctx, struct ranking *r)
{
    uint64_t differing = 0;

    for (size_t i = 0; i < r->count; i++)
        differing |= r->keys[i].word ^ r->keys[0].word;
    for (unsigned shift = 0; shift < 8 * KEY_BYTES; shift += 8) {
        size_t starts[UINT8_MAX + 2] = {0};
        struct key *from = r->keys;

        if ((uint8_t)(differing >> shift) == 0)
            continue;
        for (size_t i = 0; i < r->count; i++)
            starts[(uint8_t)(from[i].word >> shift) + 1]++;
        for (size_t byte = 0; byte < UINT8_MAX; byte++)
            starts[byte + 1] += starts[byte];
        for (size_t i = 0; i < r->count; i++)
            r->spare[starts[(uint8_t)(from[i].word >> shift)]++] = from[i];
        r->keys = r->spare;
        r->spare = from;
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

static int
compare_patterns(const void *left, const void *right)
{
    const struct key *a = left, *b = right;
    int order = strcmp(a->row->pattern, b->row->pattern);

    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

/* Orders the rows whose patterns agree on the columns of the key. */
static ab_status
break_ties(ab_context *ctx, const struct ranking *r)
{
    for (size_t first = 0, end = 1; first < r->count; first = end++) {
        while (end < r->count && r->keys[end].word == r->keys[first].word)
            end++;
        if (end - first == 1)
            continue;
        qsort(r->keys + first, end - first, sizeof *r->keys, compare_patterns);
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

/* Follows each cycle of the permutation, so that the rows need no copy. */
static void
move_rows(const struct ranking *r)
{
    for (size_t first = 0; first < r->count; first++) {
        struct ab_listed held = r->rows[first];

        for (size_t at = first, from; r->keys[at].row != NULL; at = from) {
            from = (size_t)(r->keys[at].row - r->rows);
            r->rows[at] = from == first ? held : r->rows[from];
            r->keys[at].row = NULL;
        }
    }
}

static ab_status
rank(ab_context *ctx, struct ranking *r)
{
    base_stage(ctx, "sorting", 2 * (uint64_t)r->count);
    BASE_TRY(find_columns(ctx, r));
    for (size_t i = 0; i < r->count; i++) {
        r->keys[i] = (struct key){pattern_word(r, r->rows[i].pattern), &r->rows[i]};
        BASE_TRY(base_poll_loop(ctx, i));
    }
    BASE_TRY(sort_keys(ctx, r));
    BASE_TRY(break_ties(ctx, r));
    for (size_t i = 0; i < r->count; i++)
        r->keys[i].word = probability_word(r->keys[i].row);
    BASE_TRY(sort_keys(ctx, r));
    move_rows(r);
    return AB_OK;
}

ab_status
ab_rank_rows(ab_context *ctx, struct ab_listed *rows, size_t count)
{
    if (count < 2)
        return AB_OK;
    struct key *keys = BASE_NEW(ctx, struct key, 2 * (uint64_t)count);
    if (keys == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = rank(
        ctx, &(struct ranking){.rows = rows, .count = count, .keys = keys, .spare = keys + count});
    base_free(keys);
    return status;
}
