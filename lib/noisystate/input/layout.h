/* Where in a sheet the names, the fields and the samples are. */
#ifndef NS_INPUT_LAYOUT_H
#define NS_INPUT_LAYOUT_H

#include "input/data.h"

/* Fields are columns and samples are rows of the sheet, or the reverse if `genes_in_rows`. */
struct ns_layout {
    const struct base_sheet *sheet;
    bool genes_in_rows;
    size_t names; /* the row or column with the fields' names */
    size_t *fields, *samples;
    size_t field_count, sample_count;
    bool starts_with_header; /* the first field holds the samples' names, whatever its own */
};

/* Free `fields` and `samples` afterwards, after a failure too. */
ns_status ns_layout_find(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
                         struct ns_layout *layout);

/* The role that a field's name gives it; NS_ROLE_GENE for any name that we do not know. */
enum ns_role ns_role_of(const ns_structure *structure, const char *name);

#endif
