/* A set of distinct rows of bits, numbered as they were added, each with a word of notes. */
#ifndef OPERATIONAL_ROWS_H
#define OPERATIONAL_ROWS_H

#include "network/draw.h"
#include "network/state_set.h"

#define AB_NO_ROW AB_NO_STATE

/* Start from ab_rows_empty(), and end by clearing the table. */
struct ab_rows {
    uint32_t width, words;     /* `words` hold a row of `width` bits */
    struct ab_state_set table; /* each row, and then its note */
};

static inline struct ab_rows
ab_rows_empty(uint32_t width)
{
    uint32_t words = width / 64 + 1;

    return (struct ab_rows){width, words, {.words = words, .spare_words = 1}};
}

/* The row's number, or AB_NO_ROW. */
static inline uint32_t
ab_rows_find(const struct ab_rows *rows, const uint64_t *row)
{
    return ab_state_set_find(&rows->table, row);
}

static inline uint64_t *
ab_row(const struct ab_rows *rows, uint32_t number)
{
    return ab_state_set_state(&rows->table, number);
}

static inline uint64_t *
ab_row_note(const struct ab_rows *rows, uint32_t number)
{
    return ab_row(rows, number) + rows->words;
}

/* The row's number, adding it with a note of 0 if it is new. */
static inline ab_status
ab_rows_add(ab_context *ctx, struct ab_rows *rows, const uint64_t *row, uint32_t *number)
{
    uint32_t next = rows->table.count;

    BASE_TRY(ab_state_set_add(ctx, &rows->table, row, number));
    if (*number == next)
        *ab_row_note(rows, next) = 0;
    return AB_OK;
}

/* Adds a row, and ORs `note` into its note. */
static inline ab_status
ab_rows_mark(ab_context *ctx, struct ab_rows *rows, const uint64_t *row, uint64_t note)
{
    uint32_t number;

    BASE_TRY(ab_rows_add(ctx, rows, row, &number));
    *ab_row_note(rows, number) |= note;
    return AB_OK;
}

static inline void
ab_put_bit(uint64_t *bits, size_t at, bool value)
{
    uint64_t bit = UINT64_C(1) << at % 64;

    bits[at / 64] = (bits[at / 64] & ~bit) | (value ? bit : 0);
}

#endif
