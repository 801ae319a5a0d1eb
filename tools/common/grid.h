/*
 * Aligned columns for people, no wider than a line. Long text wraps within its column, and columns
 * that still do not fit follow in further panels, each of which repeats the first ones.
 *
 * Rows wait, a few thousand at a time, until their widths are known, so a long table streams and
 * its columns only ever widen. Start from {0}.
 */
#ifndef COMMON_GRID_H
#define COMMON_GRID_H

#include "common/buffer.h"

struct grid {
    struct grid_column *columns;
    size_t column_count, next_column, line_width;
    size_t repeated_count; /* the columns that name a row: 1, unless it is raised */
    struct buffer cells;   /* each is terminated */
    bool has_headings, continues;
    size_t headings_length; /* they stay at the start of `cells` */
};

/* With `has_headings`, the first row has them. Without any other row, nothing is written. */
void grid_begin(struct grid *grid, size_t column_count, size_t line_width, bool has_headings);

/* A column with any cell that asks for it is aligned to the right. Full rows may go to `text`. */
void grid_add(struct grid *grid, const char *cell, size_t length, bool right, struct buffer *text);

/* Writes the waiting rows and releases the grid's memory. */
void grid_end(struct grid *grid, struct buffer *text);

/* A part of a text that has at most `width` characters, and ends with a word if it can. */
struct grid_line {
    const char *text;
    size_t length, width; /* in bytes and in characters */
};

/* Takes one from the start of `*rest`. */
struct grid_line grid_take_line(const char **rest, size_t width);

#endif
