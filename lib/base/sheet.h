/* Rows of cells from a file or a data frame, before anything is known of their meaning. */
#ifndef BASE_SHEET_H
#define BASE_SHEET_H

#include "base/text.h"

struct base_row {
    size_t first; /* in `cells` */
    size_t width;
    size_t indent; /* empty cells implied before the first */
    size_t line;
};

/* Start from {0}. Cells have no spaces around them, and a file's empty rows are left out. */
struct base_sheet {
    const char *path;             /* NULL for a frame, whose headers are row 0 */
    const double *const *numbers; /* a frame's columns of numbers */
    char separator;
    struct base_text text;
    uint32_t *cells; /* offsets in `text`; 0 for an empty cell */
    size_t cell_count, cell_capacity;
    struct base_row *rows;
    size_t row_count, row_capacity;
};

/*
 * A file is UTF-8, gzipped or not, with commas, semicolons, tabs or spaces between its cells.
 * The sheet borrows `path` or `numbers`. Clear it after a failure too.
 */
base_status base_sheet_load(base_context *ctx, const char *path, struct base_sheet *sheet);
base_status base_sheet_from_frame(base_context *ctx, size_t rows, size_t columns,
                                  const char *const *headers, const double *const *numbers,
                                  const char *const *const *texts, struct base_sheet *sheet);
void base_sheet_clear(struct base_sheet *sheet);

typedef char base_separator_fn(const char *text);

/*
 * base_sheet_load() for a file in which each line is a row, whatever quotes it leaves open, and a
 * line that begins with "# " is a comment. A cell may have any length, and keeps the spaces inside
 * its quotes. There may be no rows.
 */
base_status base_sheet_load_lines(base_context *ctx, const char *path,
                                  base_separator_fn *choose_separator, struct base_sheet *sheet);

/* "" past the end of the row, and for a frame's numbers. */
static inline const char *
base_sheet_text(const struct base_sheet *sheet, size_t row, size_t column)
{
    const struct base_row *cells = &sheet->rows[row];

    if (column < cells->indent || column >= cells->width)
        return "";
    return sheet->text.data + sheet->cells[cells->first + column - cells->indent];
}

/* The width of a row without the empty cells at its end. */
size_t base_sheet_filled(const struct base_sheet *sheet, size_t row);

/* Puts the row's place before the recorded message. */
void base_sheet_locate(base_context *ctx, const struct base_sheet *sheet, size_t row);

#define base_sheet_fail(ctx, sheet, row, ...)                                                      \
    (base_set_error(ctx, __VA_ARGS__), base_sheet_locate(ctx, sheet, row), BASE_STATUS(ERR_SYNTAX))

#endif
