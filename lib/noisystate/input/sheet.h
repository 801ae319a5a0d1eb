/* What the cells and rows of a sheet mean in a table of expression values or of edges. */
#ifndef NS_INPUT_SHEET_H
#define NS_INPUT_SHEET_H

#include "base/sheet.h"
#include "input/cell.h"

/* A file by identity rather than by name; all zero for none. */
struct ns_source {
    uint64_t device, inode;
};

struct ns_source ns_source_of(const char *path);

enum ns_cell_kind ns_sheet_read(const ns_context *ctx, const struct base_sheet *sheet, size_t row,
                                size_t column, double *value);

/* Whether a path, which may be NULL, ends in one of `tokens`, with or without .gz after it. */
bool ns_has_extension(const char *path, const char *tokens);

enum ns_cell_kind ns_sheet_kind(const ns_context *ctx, const struct base_sheet *sheet, size_t row,
                                size_t column);

bool ns_sheet_is_comment(const struct base_sheet *sheet, size_t row);

#endif
