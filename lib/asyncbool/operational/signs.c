/* The signs of a projection's columns, from the pairs of rows that differ in one column alone. */
#include "base/memory.h"
#include "operational/sufficient.h"

#include <string.h>

/* Compares a row with each of its neighbours. `row` is a copy, which comes back unchanged. */
static void
note_signs(const struct ab_rows *rows, uint64_t *row, ab_sign *signs)
{
    uint64_t hash = ab_hash_state(row, rows->words);

    for (uint32_t column = 0; column < rows->width; column++) {
        bool on = ab_state_bit(row, column), value = row[rows->words];
        ab_sign sign = on == value ? AB_SIGN_POSITIVE : AB_SIGN_NEGATIVE;
        if (signs[column] & sign)
            continue;
        uint64_t others = hash - ab_hash_word(row[column / 64], column / 64);
        ab_put_bit(row, column, !on);
        uint32_t other = ab_state_set_find_hashed(
            &rows->table, row, others + ab_hash_word(row[column / 64], column / 64));
        ab_put_bit(row, column, on);
        if (other != AB_NO_ROW && *ab_row_note(rows, other) != value)
            signs[column] |= sign;
    }
}

/* The same by a pass over all rows, which is faster where they are few beside the columns. */
static void
note_signs_of_few(const struct ab_rows *rows, const uint64_t *row, ab_sign *signs)
{
    for (uint32_t number = 0; number < rows->table.count; number++) {
        const uint64_t *other = ab_row(rows, number);
        uint32_t column = 0, differences = 0; /* counts more than one in a word as two */

        for (uint32_t i = 0; i < rows->words && differences < 2; i++) {
            uint64_t differing = row[i] ^ other[i];
            if (differing != 0) {
                column = 64 * i + (uint32_t)__builtin_ctzll(differing);
                differences += (differing & (differing - 1)) != 0 ? 2 : 1;
            }
        }
        if (differences == 1 && row[rows->words] != other[rows->words])
            signs[column] |=
                ab_state_bit(row, column) == row[rows->words] ? AB_SIGN_POSITIVE : AB_SIGN_NEGATIVE;
    }
}

ab_status
ab_find_signs(ab_context *ctx, const struct ab_rows *rows, ab_sign *signs)
{
    uint64_t *row = BASE_NEW(ctx, uint64_t, rows->words + 1), ones = 0;
    ab_status status = row != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    memset(signs, 0, rows->width * sizeof *signs);
    for (uint32_t number = 0; number < rows->table.count; number++)
        ones += *ab_row_note(rows, number);
    /* Each pair that matters has a row of the rarer value. */
    for (uint32_t number = 0; number < rows->table.count && status == AB_OK; number++) {
        if (*ab_row_note(rows, number) != (2 * ones < rows->table.count))
            continue;
        memcpy(row, ab_row(rows, number), (rows->words + 1) * sizeof *row);
        if (rows->table.count < 2 * (uint64_t)rows->width)
            note_signs_of_few(rows, row, signs);
        else
            note_signs(rows, row, signs);
        status = base_poll(ctx, 0);
    }
    base_free(row);
    return status;
}
