/* Where in a sheet the names, the fields and the samples are. */
#ifndef NS_INPUT_LAYOUT_H
#define NS_INPUT_LAYOUT_H

#include "input/data.h"

/* Fields are columns and samples are rows of the sheet, or the reverse if `genes_in_rows`. */
struct ns_layout {
    const struct base_sheet *sheet;
    bool genes_in_rows;
    size_t names;        /* the row or column with the fields' names */
    bool names_are_last; /* that column follows the values */
    size_t *fields, *samples;
    size_t field_count, sample_count;
    bool starts_with_header; /* the first field holds the samples' names, whatever its own */
    bool holds_cycles;       /* the values came from a column of qPCR cycles */
    size_t first_gene; /* in a table that was widened, the column after the labels; or else 0 */
};

/* Free `fields` and `samples` afterwards, after a failure too. */
ns_status ns_layout_find(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
                         struct ns_layout *layout);

/* Where the genes' names are, for a table without a structure: the row, or the first one's cell. */
ns_status ns_layout_guess(ns_context *ctx, const struct base_sheet *sheet, bool *genes_in_rows,
                          size_t *row, size_t *column);

/* Turns a table with a row for each value into one with a column for each gene; leaves others. */
ns_status ns_layout_widen(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
                          struct ns_layout *layout);

/* Whether a header stands above the genes' names, the samples' names, or facts about genes. */
bool ns_heads_genes(const char *header);
bool ns_heads_samples(const char *header);
bool ns_describes_genes(const char *header);

#endif
