/* Reads REVEAL's table of states and their successors from a file. */
#include "base/memory.h"
#include "base/sheet.h"

#include <asyncbool/operational.h>

#include <string.h>
#include <strings.h>

enum {
    MADE_NAME_SIZE = 24 /* "x" and any number */
};

/* The cells of a row that are not empty. */
struct filled {
    size_t row, count;
    size_t first; /* the column of the first */
    size_t gap;   /* the first empty column between two of them, or 0 */
};

struct reader {
    ab_context *ctx;
    struct base_sheet sheet;
    struct filled header;
    size_t width; /* the values in a row; 0 before the first */

    struct base_text values; /* of the row at hand; a byte for each, as in the next two */
    struct base_text states, successors;
    size_t *lines, row_count;

    const char **names;
    char (*made_names)[MADE_NAME_SIZE];
};

/* Values hold none of these, so the commonest is the separator. Without any, spaces are. */
static char
commonest_separator(const char *text)
{
    size_t counts[256] = {0};
    unsigned char best = ',';

    for (; *text != '\0'; text++)
        counts[(unsigned char)*text]++;
    for (const char *each = ";\t|"; *each != '\0'; each++)
        best = counts[(unsigned char)*each] > counts[best] ? (unsigned char)*each : best;
    return (char)(counts[best] > 0 ? best : ' ');
}

/* 0 or 1 for a cell that spells one in words or as a decimal, and otherwise -1. */
static int
spelt_value(const ab_context *ctx, const char *cell)
{
    static const char *const words[] = {"false", "true", "off", "on", "0,0", "1,0"};
    char *end;

    for (size_t i = 0; i < BASE_LENGTH(words); i++)
        if (strcasecmp_l(cell, words[i], ctx->c_locale) == 0)
            return (int)(i % 2);
    double value = base_parse_number(ctx, cell, &end);
    return *end == '\0' && (value == 0 || value == 1) ? (int)value : -1;
}

/* Appends the 0s and 1s that a cell stands for. False if it is no value. */
static bool
read_cell(struct reader *reader, const char *cell)
{
    size_t length = strspn(cell, "01");

    if (cell[length] == '\0') {
        for (size_t i = 0; i < length; i++)
            base_append(&reader->values, &(char){(char)(cell[i] - '0')}, 1);
        return true;
    }
    int value = spelt_value(reader->ctx, cell);
    base_append(&reader->values, &(char){(char)(value == 1)}, 1);
    return value >= 0;
}

/* Fills `values`, and returns how many cells are values. `*wrong` is the first that is none. */
static size_t
read_cells(struct reader *reader, struct filled *filled, const char **wrong)
{
    size_t valid = 0;

    reader->values.length = 0;
    for (size_t column = 0; column < reader->sheet.rows[filled->row].width; column++) {
        const char *cell = base_sheet_text(&reader->sheet, filled->row, column);

        if (cell[0] == '\0')
            continue;
        if (filled->count == 0)
            filled->first = column;
        else if (filled->gap == 0 && column != filled->first + filled->count)
            filled->gap = filled->first + filled->count;
        filled->count++;
        if (read_cell(reader, cell))
            valid++;
        else if (*wrong == NULL)
            *wrong = cell;
    }
    return valid;
}

static ab_status
check_shape(const struct reader *reader, const struct filled *filled)
{
    const struct base_sheet *sheet = &reader->sheet;
    const char *first = base_sheet_text(sheet, filled->row, filled->first);
    size_t width = reader->values.length;

    if (filled->gap != 0 && filled->gap != reader->header.gap)
        return base_sheet_fail(reader->ctx, sheet, filled->row, "column %zu is empty",
                               filled->gap + 1);
    if (reader->width != 0 && width != reader->width)
        return base_sheet_fail(reader->ctx, sheet, filled->row,
                               "there are %zu values, but %zu in the rows above", width,
                               reader->width);
    if (width % 2 != 0 || (filled->count == 2 && 2 * strspn(first, "01") != width && width > 2))
        return base_sheet_fail(reader->ctx, sheet, filled->row,
                               "these %zu values are not a state and a successor of one length; "
                               "is a cell empty, or a leading 0 lost?",
                               width);
    return AB_OK;
}

/* Of the rows above the first values, prefers the last that has a cell for each of their columns.
 */
static void
pass_over_notes(struct reader *reader, const struct filled *values)
{
    const char *wrong = NULL;

    for (size_t row = reader->header.row; reader->header.count < values->count && row-- > 0;) {
        struct filled filled = {.row = row};
        read_cells(reader, &filled, &wrong);
        if (filled.count == values->count)
            reader->header = filled;
    }
    read_cells(reader, &(struct filled){.row = values->row}, &wrong);
}

/* Before the first row of values, a row of words is the header, or a title or note beside it. */
static ab_status
read_row(struct reader *reader, size_t row)
{
    struct filled filled = {.row = row};
    const char *wrong = NULL;
    size_t valid = read_cells(reader, &filled, &wrong);

    BASE_TRY(reader->values.status);
    if (reader->width == 0 && valid == 0) {
        reader->header = filled;
        return AB_OK;
    }
    if (wrong != NULL)
        return base_sheet_fail(reader->ctx, &reader->sheet, row, "'%.80s' is not 0 or 1", wrong);
    if (reader->width == 0)
        pass_over_notes(reader, &filled);
    BASE_TRY(reader->values.status);
    BASE_TRY(check_shape(reader, &filled));

    reader->width = reader->values.length;
    reader->lines[reader->row_count++] = reader->sheet.rows[row].line;
    base_append(&reader->states, reader->values.data, reader->width / 2);
    BASE_TRY(reader->states.status);
    base_append(&reader->successors, reader->values.data + reader->width / 2, reader->width / 2);
    return reader->successors.status;
}

/* strcasestr() would follow the host's locale. */
static bool
contains(const ab_context *ctx, const char *text, const char *part)
{
    size_t length = strlen(part);

    for (size_t left = strlen(text); left >= length; left--, text++)
        if (strncasecmp_l(text, part, length, ctx->c_locale) == 0)
            return true;
    return false;
}

/* How many letters two headings share, as A and next_A do, or A(t) and A(t+1). */
static size_t
likeness(const ab_context *ctx, const char *name, const char *heading)
{
    size_t length = 0;

    if (contains(ctx, heading, name))
        return strlen(name);
    if (contains(ctx, name, heading))
        return 0; /* the successors have come first */
    while (name[length] != '\0' && name[length] == heading[length])
        length++;
    return length;
}

/* Successors in another order than the states would silently give wrong rules. */
static ab_status
check_order(const struct reader *reader)
{
    size_t count = reader->width / 2;

    for (size_t v = 0; v < count; v++) {
        const char *heading = reader->names[count + v];
        size_t own = likeness(reader->ctx, reader->names[v], heading);
        bool best = own > 0;

        for (size_t other = 0; other < count && best; other++)
            best = likeness(reader->ctx, reader->names[other], heading) <= own;
        if (!best)
            return base_sheet_fail(reader->ctx, &reader->sheet, reader->header.row,
                                   "the column '%.80s' should be the successor of '%.80s'; "
                                   "give all the states' columns first, then their successors in "
                                   "the same order, such as A,B,A',B'",
                                   heading, reader->names[v]);
        BASE_TRY(base_poll(reader->ctx, 0));
    }
    return AB_OK;
}

static ab_status
name_variables(struct reader *reader)
{
    const struct filled *header = &reader->header;

    reader->names = BASE_NEW(reader->ctx, const char *, reader->width);
    if (reader->names == NULL)
        return AB_ERR_NO_MEMORY;
    if (header->count == reader->width) {
        for (size_t column = header->first, named = 0; named < header->count; column++) {
            reader->names[named] = base_sheet_text(&reader->sheet, header->row, column);
            named += reader->names[named][0] != '\0';
        }
        return check_order(reader);
    }
    /* Two headings may stand over whole states, and one is a title. */
    if (header->count > 2)
        return base_sheet_fail(reader->ctx, &reader->sheet, header->row,
                               "there are %zu headings, but a row has %zu values", header->count,
                               reader->width);
    reader->made_names = base_alloc(reader->ctx, reader->width / 2, sizeof *reader->made_names);
    if (reader->made_names == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t v = 0; v < reader->width / 2; v++) {
        base_format(reader->ctx, reader->made_names[v], MADE_NAME_SIZE, "x%zu", v + 1);
        reader->names[v] = reader->made_names[v];
    }
    return AB_OK;
}

static ab_status
read_table(struct reader *reader, const char *path)
{
    BASE_TRY(base_sheet_load_lines(reader->ctx, path, commonest_separator, &reader->sheet));
    reader->lines = BASE_NEW(reader->ctx, size_t, reader->sheet.row_count);
    if (reader->lines == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(reader->ctx, "reading the values", reader->sheet.row_count);
    for (size_t row = 0; row < reader->sheet.row_count; row++) {
        BASE_TRY(read_row(reader, row));
        BASE_TRY(base_poll(reader->ctx, 1));
    }
    if (reader->width == 0)
        return base_fail(reader->ctx, AB_ERR_SYNTAX, "%s has no rows of 0s and 1s", path);
    return name_variables(reader);
}

ab_status
ab_operational_from_file(ab_context *ctx, const char *path, size_t limit, ab_operational **out)
{
    BASE_ENTER(ctx, out, path != NULL);
    struct reader reader = {
        .ctx = ctx, .values.ctx = ctx, .states.ctx = ctx, .successors.ctx = ctx};
    ab_status status = read_table(&reader, path);

    if (status == AB_OK) {
        status = ab_operational_from_table(
            ctx, reader.names, reader.width / 2, (const uint8_t *)reader.states.data,
            (const uint8_t *)reader.successors.data, reader.row_count, reader.lines, limit, out);
        if (status != AB_OK)
            base_prefix_error(ctx, "%s: ", path);
    }
    base_sheet_clear(&reader.sheet);
    base_free(reader.values.data);
    base_free(reader.states.data);
    base_free(reader.successors.data);
    base_free(reader.lines);
    base_free((void *)reader.names);
    base_free(reader.made_names);
    return status;
}
