/*
 * One way to write a result, as text for people, JSON or CSV. A result is a sequence of fields
 * and tables, and streams to standard output as it is made:
 *
 *     out_field(out, "states", "States");
 *     out_count(out, 4096);
 *     out_begin_table(out, "attractors", "Attractors", columns, 2);
 *     for (...) {
 *         out_text(out, pattern);         a value for each column; rows end by themselves
 *         out_number(out, probability);
 *     }
 *     out_end_table(out);
 *
 * CSV holds one table: the first, or the one that --table names. The fields are the table
 * "summary". Nothing here returns an error, because a failed write ends the process.
 */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include "common/library.h"

#include <stdbool.h>

enum out_format {
    OUT_PLAIN = 1,
    OUT_JSON = 2,
    OUT_CSV = 4
};

struct out_column {
    const char *key;     /* in JSON and CSV; NULL for a column that only people see */
    const char *heading; /* for people; NULL for a column that they do not see */
    unsigned hidden;     /* any further formats that leave it out */
};

struct out;

/* `table` is the one that CSV shows, or NULL for the first. */
struct out *out_new(enum out_format format, const char *table);
void out_free(struct out *out);

/*
 * Writes what is pending. A result that broke off inside a table stays visibly unfinished.
 * Returns NULL, or the tables' names if there was a result, and it had none of the name asked for.
 */
const char *out_finish(struct out *out, bool whole);

enum out_format out_format(const struct out *out);

/* Names the next value. As in a column, either name may be NULL; people see no null fields. */
void out_field(struct out *out, const char *key, const char *label);

/* As in a column, either name may be NULL. `columns` must last until the table ends. */
void out_begin_table(struct out *out, const char *key, const char *title,
                     const struct out_column *columns, size_t count);
void out_end_table(struct out *out);

/* After its beginning: so many columns name a row, so each panel of a wide table repeats them. */
void out_repeat_columns(struct out *out, size_t count);

/* False if this format drops the next value: a costly one can then be out_null(). */
bool out_wanted(const struct out *out);

/* Any text stays text: it is escaped for JSON, a terminal or a spreadsheet. NULL is null. */
void out_text(struct out *out, const char *text);
void out_count(struct out *out, uint64_t count);
void out_flag(struct out *out, bool flag);
void out_null(struct out *out);

/* For people alone: a sign or a range that is aligned as numbers are. */
void out_mark(struct out *out, const char *mark);

/* A count of any size. "" is null. In a table, people see six digits of a long one. */
void out_digits(struct out *out, const char *digits);

/* People see six digits, programs all. NaN and infinities are null. */
void out_number(struct out *out, double number);

/* One value made of several, four levels deep at most. Outside JSON, `separator` joins them. */
void out_begin_list(struct out *out, const char *separator);
void out_end_list(struct out *out);

/* For JSON alone: an object in place of a field's value. Each of its values follows a key. */
void out_begin_object(struct out *out);
void out_key(struct out *out, const char *key);
void out_end_object(struct out *out);

/* Words for people before the first value of the list that has just begun. */
void out_prefix(struct out *out, const char *text);

/* A sentence for people, outside any table. CSV sends it to standard error; JSON drops it. */
void out_remark(struct out *out, const char *format, ...) CLI_PRINTF(2, 3);

/* A whole document in a format of its own, in place of fields and tables. */
void out_document(struct out *out, const char *bytes, size_t length);

static inline bool
out_is_control(char byte)
{
    return (unsigned char)byte < ' ' || byte == 0x7F;
}

#endif
