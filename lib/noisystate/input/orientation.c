/* Tells from its names alone whether a table has its genes in rows or in columns. */
#include "input/layout.h"

#include "input/moment.h"

#include <string.h>

enum {
    SAMPLED_NAMES = 200
};

/* The last row that is no comment. */
static size_t
find_bottom(const struct base_sheet *sheet)
{
    size_t row = sheet->row_count - 1;

    while (row > 0 && ns_sheet_is_comment(sheet, row))
        row--;
    return row;
}

static bool
has_text(const ns_context *ctx, const struct base_sheet *sheet, size_t row)
{
    for (size_t c = 0; c < sheet->rows[row].width; c++)
        if (ns_sheet_kind(ctx, sheet, row, c) == NS_CELL_TEXT)
            return true;
    return false;
}

/* The first row that fills the table's width, or the comment above it if it has only numbers. */
static size_t
find_header(const ns_context *ctx, const struct base_sheet *sheet)
{
    size_t bottom = find_bottom(sheet), width = base_sheet_filled(sheet, bottom), row = 0;

    if (sheet->path == NULL)
        return 0;
    while (row < bottom &&
           (ns_sheet_is_comment(sheet, row) || base_sheet_filled(sheet, row) + (width > 2) < width))
        row++;
    return row > 0 && ns_sheet_is_comment(sheet, row - 1) && !has_text(ctx, sheet, row) ? row - 1
                                                                                        : row;
}

static bool
has_barcode(const char *name)
{
    for (size_t bases; *name != '\0'; name += BASE_MAX(bases, 1))
        if ((bases = strspn(name, "ACGT")) >= NS_BARCODE_LENGTH)
            return true;
    return false;
}

/* 1 for a name that is typical of genes, -1 for one of samples, and else 0. */
static int
judge_name(const ns_context *ctx, const char *name)
{
    size_t length = strlen(name);
    struct ns_moment moment;
    bool has_number = ns_moment_find(ctx, name, length, &moment);

    if (has_number && ns_cell_is_word(name, " g gene ensg ensmusg fbgn wbgene atg cd rpl rps "))
        return 1;
    if (ns_cell_is_token(name, " actb gapdh b2m malat1 "))
        return 1;
    if (has_number && (moment.is_marked || moment.end - moment.start == length))
        return -1;
    return -(has_barcode(name) ||
             (has_number && (ns_cell_has_word(name, "rep") ||
                             ns_cell_is_word(name, " s c x v cell sample gsm srr err "))));
}

/* Positive if the names of a line are those of genes. Few genes have a typical name. */
static int
judge_line(const ns_context *ctx, const struct base_sheet *sheet, size_t header, bool is_column)
{
    size_t first = is_column ? header + 1 : 1, samples = 0, genes = 0, labels = 0;
    size_t end = is_column ? find_bottom(sheet) + 1 : sheet->rows[header].width;

    end = BASE_MIN(end, first + SAMPLED_NAMES);
    for (size_t i = first; i < end; i++) {
        size_t row = is_column ? i : header, column = is_column ? 0 : i;
        const char *name = base_sheet_text(sheet, row, column);
        enum ns_role role = ns_role_of(ns_structure_or_none(NULL), name);
        int verdict =
            ns_sheet_kind(ctx, sheet, row, column) >= NS_CELL_WHOLE ? -1 : judge_name(ctx, name);
        labels += strlen(name) > 3 &&
                  (role == NS_ROLE_SERIES || role == NS_ROLE_TIME || role == NS_ROLE_PSEUDOTIME);
        genes += verdict > 0;
        samples += verdict < 0;
    }
    if (labels > 0 && 2 * labels < end - first)
        return 1;
    return 2 * samples > end - first ? -1 : genes > 0;
}

/* The first column whose header and text show it to name genes; 0 if none does. */
static size_t
find_gene_column(const ns_context *ctx, const struct base_sheet *sheet, size_t header)
{
    for (size_t c = 0; c < sheet->rows[header].width; c++)
        if (ns_heads_genes(base_sheet_text(sheet, header, c)) &&
            ns_sheet_kind(ctx, sheet, find_bottom(sheet), c) == NS_CELL_TEXT)
            return c;
    return 0;
}

ns_status
ns_layout_guess(ns_context *ctx, const struct base_sheet *sheet, bool *genes_in_rows, size_t *row,
                size_t *column)
{
    size_t header = find_header(ctx, sheet);
    const char *corner = base_sheet_text(sheet, header, 0);
    int across = judge_line(ctx, sheet, header, false), down = judge_line(ctx, sheet, header, true);
    bool has_rows = header + 1 < sheet->row_count;

    if (!has_text(ctx, sheet, header) && has_rows && !has_text(ctx, sheet, header + 1))
        return base_sheet_fail(ctx, sheet, header, "the table has numbers, but no names of genes");
    *column = ns_heads_samples(corner) && !(down >= 0 && across < 0)
                  ? 0
                  : find_gene_column(ctx, sheet, header);
    if (*column > 0)
        *genes_in_rows = true;
    else if (ns_heads_genes(corner) || ns_heads_samples(corner))
        *genes_in_rows = ns_heads_genes(corner) ||
                         (down >= 0 && across < 0); /* "sample" may head the row instead */
    else if (across != down || !has_rows)
        *genes_in_rows = down > across;
    else if (ns_sheet_kind(ctx, sheet, header + 1, 0) != NS_CELL_TEXT)
        *genes_in_rows = false;
    else
        return base_sheet_fail(ctx, sheet, header,
                               "is %s a gene, or is %s? Without a wiring, head the first column "
                               "with \"gene\" if it names genes, or else with \"sample\"",
                               base_sheet_text(sheet, header + 1, 0),
                               base_sheet_text(sheet, header, 1));
    *genes_in_rows &= has_rows;
    *row = header + *genes_in_rows;
    /* Labels such as series and time come before the first gene. */
    while (*genes_in_rows && *row + 1 < sheet->row_count &&
           (ns_sheet_is_comment(sheet, *row) ||
            ns_role_of(ns_structure_or_none(NULL), base_sheet_text(sheet, *row, *column)) !=
                NS_ROLE_GENE))
        ++*row;
    return NS_OK;
}
