#include "input/layout.h"

#include "base/memory.h"

#include <string.h>

enum {
    HEADER_ROWS = 1000, /* how far down the names may be */
    NAME_COLUMNS = 16   /* and how far to the right */
};

/* The row or column with the most of the structure's genes. */
struct match {
    size_t count, row, column; /* with the first of them */
};

struct matcher {
    ns_context *ctx;
    const struct base_sheet *sheet;
    const ns_structure *structure;
    uint32_t *seen; /* for each folded name, the last line that had it */
    uint32_t lines;
};

static struct match
match_line(struct matcher *matcher, size_t line, bool is_column)
{
    const struct base_sheet *sheet = matcher->sheet;
    struct match match = {0};
    size_t length = is_column ? sheet->row_count : sheet->rows[line].width, numbers = 0;

    matcher->lines++;
    for (size_t i = 0; i < length; i++) {
        size_t row = is_column ? i : line, column = is_column ? line : i;
        uint32_t name =
            ns_structure_find_folded(matcher->structure, base_sheet_text(sheet, row, column));
        if (name == BASE_NO_NAME || (is_column && ns_sheet_is_comment(sheet, row)))
            continue;
        numbers += ns_sheet_kind(matcher->ctx, sheet, row, column) >= NS_CELL_WHOLE;
        if (matcher->seen[name] != matcher->lines && match.count++ == 0)
            match = (struct match){1, row, column};
        matcher->seen[name] = matcher->lines;
    }
    /* Where genes are numbered, values may look like them; real names do not repeat. */
    if (numbers > match.count + 1)
        match.count = 1;
    return match;
}

static ns_status
match_best(struct matcher *matcher, size_t lines, bool is_column, struct match *best)
{
    *best = (struct match){0};
    for (size_t line = 0; line < lines && best->count < matcher->structure->folded.count; line++) {
        struct match match = match_line(matcher, line, is_column);
        if (match.count > best->count)
            *best = match;
        BASE_TRY(base_poll(matcher->ctx, 0));
    }
    return NS_OK;
}

/* R's write.table() leaves out the header's cell above the row names. */
static void
indent_header(const ns_context *ctx, struct base_sheet *sheet, size_t header)
{
    struct base_row *row = &sheet->rows[header];

    if (header + 1 < sheet->row_count && base_sheet_filled(sheet, header + 1) == row->width + 1 &&
        (sheet->separator != ',' || ns_sheet_kind(ctx, sheet, header + 1, 0) == NS_CELL_TEXT)) {
        row->indent++;
        row->width++;
    }
}

/* NumPy's savetxt() writes the header as a comment. */
static void
uncomment_header(struct base_sheet *sheet, size_t header)
{
    struct base_row *row = &sheet->rows[header];
    const char *first = base_sheet_text(sheet, header, 0);

    if (!ns_sheet_is_comment(sheet, header) || first[0] != '#' || row->indent > 0)
        return;
    if (first[1] == '\0' && header + 1 < sheet->row_count && row->width > row[1].width) {
        row->first++;
        row->width--;
    } else {
        sheet->cells[row->first] += (uint32_t)strspn(first, "# ");
    }
}

static ns_status
check_width(ns_context *ctx, const struct base_sheet *sheet, size_t row, size_t least, size_t most)
{
    size_t width = sheet->rows[row].width;

    if (width < least)
        return base_sheet_fail(ctx, sheet, row, "the row has %zu of the table's %zu cells", width,
                               least);
    if (base_sheet_filled(sheet, row) > most)
        return base_sheet_fail(
            ctx, sheet, row, "the row has %zu cells, but the table has %zu%s", width, most,
            sheet->separator == ',' ? "; with decimal commas, separate cells by semicolons" : "");
    return NS_OK;
}

/* Lists the rows from `first` on, and checks that they are as wide as the table. */
static ns_status
list_rows(ns_context *ctx, const struct base_sheet *sheet, size_t first, size_t header,
          size_t *rows, size_t *count)
{
    size_t least = base_sheet_filled(sheet, header), most = sheet->rows[header].width;

    for (size_t r = first; r < sheet->row_count; r++) {
        if (r != header && ns_sheet_is_comment(sheet, r))
            continue;
        BASE_TRY(check_width(ctx, sheet, r, least, most));
        rows[(*count)++] = r;
    }
    return NS_OK;
}

struct cell_counts {
    size_t numbers, texts, missing;
};

static void
count_cell(struct cell_counts *counts, enum ns_cell_kind kind)
{
    counts->numbers += kind >= NS_CELL_WHOLE;
    counts->texts += kind == NS_CELL_TEXT;
    counts->missing += kind == NS_CELL_MISSING || kind == NS_CELL_UNDETECTED;
}

static ns_status
lay_out_columns(ns_context *ctx, struct base_sheet *sheet, struct ns_layout *layout)
{
    size_t header = layout->names;

    uncomment_header(sheet, header);
    indent_header(ctx, sheet, header);
    BASE_TRY(list_rows(ctx, sheet, header + 1, header, layout->samples, &layout->sample_count));
    for (size_t c = 0; c < sheet->rows[header].width; c++) {
        bool is_used = base_sheet_text(sheet, header, c)[0] != '\0';
        for (size_t s = 0; s < layout->sample_count && !is_used; s++)
            is_used = ns_sheet_kind(ctx, sheet, layout->samples[s], c) != NS_CELL_EMPTY;
        if (is_used)
            layout->fields[layout->field_count++] = c;
    }
    return NS_OK;
}

/* Whether a column is on the values' side of the genes' names. */
static bool
may_have_values(const struct ns_layout *layout, size_t column)
{
    return layout->names_are_last ? column < layout->names : column > layout->names;
}

static struct cell_counts
count_row(const ns_context *ctx, const struct base_sheet *sheet, const struct ns_layout *layout,
          size_t row)
{
    struct cell_counts counts = {0};

    for (size_t c = 0; c < sheet->rows[row].width; c++)
        if (may_have_values(layout, c))
            count_cell(&counts, ns_sheet_kind(ctx, sheet, row, c));
    return counts;
}

/*
 * Whether a gene's values stand above a row, and more of the table above those. Then the row is no
 * header, even if it has no name, no numbers, or the name of a label, as the mouse's gene Hr has.
 */
static bool
follows_a_gene(const ns_context *ctx, const struct base_sheet *sheet, const ns_structure *structure,
               const struct ns_layout *layout, size_t row)
{
    if (row < 2 || ns_sheet_is_comment(sheet, row - 1) ||
        ns_role_of(structure, base_sheet_text(sheet, row - 1, layout->names)) != NS_ROLE_GENE)
        return false;
    struct cell_counts gene = count_row(ctx, sheet, layout, row - 1);
    return gene.numbers > gene.texts && base_sheet_filled(sheet, row - 1) > 2 &&
           sheet->rows[row - 1].width == sheet->rows[row].width &&
           base_sheet_filled(sheet, row - 2) + 1 >= base_sheet_filled(sheet, row - 1) &&
           !ns_sheet_is_comment(sheet, row - 2);
}

/* Climbs from a known gene, through other genes and labels, to just below any title. */
static size_t
find_top(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure, size_t gene_row,
         struct ns_layout *layout)
{
    size_t top = gene_row, width = base_sheet_filled(sheet, gene_row);
    size_t span = layout->names_are_last ? layout->names : width - layout->names - 1;
    bool has_label = false;

    for (size_t r = gene_row; r-- > 0;) {
        if (base_sheet_text(sheet, r, 0)[0] == '!' && ns_sheet_is_comment(sheet, r))
            break;
        bool is_short = sheet->rows[r].width + 1 == width;
        if (is_short && !has_label && layout->names == 0 && width > 2)
            indent_header(ctx, sheet, r);
        struct cell_counts counts = count_row(ctx, sheet, layout, r);
        bool is_full = counts.numbers + counts.texts + counts.missing >= span;
        bool is_named =
            ns_role_of(structure, base_sheet_text(sheet, r, layout->names)) != NS_ROLE_GENE;
        if (is_full && (is_named || (counts.texts > 0 && counts.numbers == 0))) {
            top = r;
            has_label = !follows_a_gene(ctx, sheet, structure, layout, r);
        } else if (has_label && !(is_named && counts.numbers + counts.texts > 0)) {
            break;
        } else if (counts.numbers + counts.missing + is_named * counts.texts > 0 &&
                   sheet->rows[r].width >= width && !ns_sheet_is_comment(sheet, r)) {
            top = r;
        }
    }
    if (sheet->path == NULL)
        top = 0;
    layout->starts_with_header = top != gene_row;
    return top;
}

/* These may name samples too. */
static bool
is_boundary(const char *header)
{
    return ns_cell_is_word(header, " start end stop ");
}

/* Columns of text beside the names, and any before them, describe the genes. */
static ns_status
list_sample_columns(ns_context *ctx, const ns_structure *structure, struct ns_layout *layout)
{
    const struct base_sheet *sheet = layout->sheet;
    size_t top = layout->fields[0];
    bool has_positions = false;

    for (size_t c = 0; c < sheet->rows[top].width; c++)
        has_positions |=
            ns_cell_is_word(base_sheet_text(sheet, top, c), " chr chrom chromosome strand ");
    for (size_t c = 0; c < sheet->rows[top].width; c++) {
        struct cell_counts counts = {0};
        const char *header = layout->starts_with_header ? base_sheet_text(sheet, top, c) : "";
        if (c == layout->names)
            continue;
        for (size_t f = layout->starts_with_header; f < layout->field_count && counts.numbers == 0;
             f++)
            if (ns_role_of(structure, base_sheet_text(sheet, layout->fields[f], layout->names)) ==
                NS_ROLE_GENE)
                count_cell(&counts, ns_sheet_kind(ctx, sheet, layout->fields[f], c));
        bool describes_genes =
            ns_describes_genes(header) && (has_positions || !is_boundary(header));
        bool is_blank = counts.numbers + counts.texts + counts.missing == 0 && header[0] == '\0';
        bool is_note = !may_have_values(layout, c) || (counts.numbers == 0 && counts.texts > 0) ||
                       describes_genes;
        if (is_note && header[0] != '\0')
            BASE_TRY(base_warn(ctx, "the column \"%s\" was not taken for a sample", header));
        if (!is_note && !is_blank)
            layout->samples[layout->sample_count++] = c;
        BASE_TRY(base_poll(ctx, 0));
    }
    return NS_OK;
}

static bool
has_values_after(const ns_context *ctx, const struct base_sheet *sheet, size_t first_row,
                 size_t column)
{
    for (size_t r = first_row; r < sheet->row_count; r++)
        for (size_t c = column + 1; c < sheet->rows[r].width; c++)
            if (ns_sheet_kind(ctx, sheet, r, c) >= NS_CELL_WHOLE)
                return true;
    return false;
}

static ns_status
lay_out_rows(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
             size_t gene_row, struct ns_layout *layout)
{
    layout->names_are_last =
        layout->names > 0 && !has_values_after(ctx, sheet, gene_row, layout->names);
    size_t top = find_top(ctx, sheet, structure, gene_row, layout);

    BASE_TRY(list_rows(ctx, sheet, top, top, layout->fields, &layout->field_count));
    return list_sample_columns(ctx, structure, layout);
}

static ns_status
match_structure(struct matcher *matcher, size_t width, bool *genes_in_rows, struct match *found)
{
    ns_context *ctx = matcher->ctx;
    const struct base_sheet *sheet = matcher->sheet;
    const ns_structure *structure = matcher->structure;
    size_t rows = sheet->path != NULL ? BASE_MIN(sheet->row_count, HEADER_ROWS) : 1;
    struct match across, down;

    BASE_TRY(match_best(matcher, rows, false, &across));
    BASE_TRY(match_best(matcher, NAME_COLUMNS, true, &down));
    if (down.count == 0 && width > NAME_COLUMNS)
        down = match_line(matcher, width - 1, true);
    if (across.count == 0 && down.count == 0)
        return base_fail(
            ctx, NS_ERR_SYNTAX,
            "%s has none of the wiring's genes, such as %s, in its header or first column",
            sheet->path != NULL ? sheet->path : "the table", structure->genes.names[0]);
    *genes_in_rows = down.count > across.count;
    if (down.count == across.count && down.count == 1)
        *genes_in_rows = ns_sheet_kind(ctx, sheet, down.row, down.column + 1) >= NS_CELL_MISSING;
    else if (down.count == across.count) /* the other line lists knock-outs */
        *genes_in_rows = down.column < across.row && down.row > across.row &&
                         ns_role_of(structure, base_sheet_text(sheet, across.row, down.column)) ==
                             NS_ROLE_KNOCKOUT;
    *found = *genes_in_rows ? down : across;
    return NS_OK;
}

ns_status
ns_layout_find(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
               struct ns_layout *layout)
{
    struct match found = {0};
    size_t width = 0;

    for (size_t r = 0; r < sheet->row_count; r++)
        width = BASE_MAX(width, sheet->rows[r].width + 1); /* a header may get an indent */
    struct matcher matcher = {ctx, sheet, structure,
                              BASE_NEW(ctx, uint32_t, structure->folded.count), 0};
    if (matcher.seen == NULL)
        return NS_ERR_NO_MEMORY;
    ns_status status =
        structure->genes.count > 0
            ? match_structure(&matcher, width - 1, &layout->genes_in_rows, &found)
            : ns_layout_guess(ctx, sheet, &layout->genes_in_rows, &found.row, &found.column);
    base_free(matcher.seen);
    BASE_TRY(status);
    layout->sheet = sheet;
    layout->names = layout->genes_in_rows ? found.column : found.row;

    layout->fields = BASE_NEW(ctx, size_t, layout->genes_in_rows ? sheet->row_count : width);
    layout->samples = BASE_NEW(ctx, size_t, layout->genes_in_rows ? width : sheet->row_count);
    if (layout->fields == NULL || layout->samples == NULL)
        return NS_ERR_NO_MEMORY;
    if (layout->genes_in_rows)
        return lay_out_rows(ctx, sheet, structure, found.row, layout);
    return lay_out_columns(ctx, sheet, layout);
}
