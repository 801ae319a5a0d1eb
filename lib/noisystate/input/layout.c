#include "input/layout.h"

#include "base/memory.h"

#include <string.h>

enum {
    HEADER_ROWS = 1000, /* how far down the names may be */
    NAME_COLUMNS = 16   /* and how far to the right */
};

enum ns_role
ns_role_of(const ns_structure *structure, const char *name)
{
    if (base_names_find(&structure->genes, name, strlen(name)) != BASE_NO_NAME)
        return NS_ROLE_GENE;
    if (name[0] == '\0' || ns_cell_is_word(name, " unnamed ") || strcmp(name, "...1") == 0)
        return NS_ROLE_NAME;
    /* Such as REP1 or Gene7. */
    if (strcspn(name, "0123456789") < strcspn(name, "(["))
        return NS_ROLE_GENE;
    if (ns_cell_is_word(name, " series seriesid replicate replicates rep experiment trajectory run"
                              " condition treatment strain genotype batch group subject patient"
                              " donor cellline timecourse "))
        return NS_ROLE_SERIES;
    if (ns_cell_is_word(name, " time times t timepoint timepoints tp timestep step pseudotime"
                              " timeh timehr timehrs timehours timemin timeminutes timesec timed"
                              " timedays hour hours hr minute minutes min day days week weeks "))
        return NS_ROLE_TIME;
    if (ns_cell_is_word(name, " sample samples sampleid samplename id idref name index row rowname"
                              " rownames gene genes geneid genename symbol genesymbol probe "))
        return NS_ROLE_NAME;
    return NS_ROLE_GENE;
}

/* The row or column with the most of the structure's genes. */
struct match {
    size_t count, row, column; /* with the first of them */
};

static struct match
match_line(const ns_context *ctx, const struct base_sheet *sheet, const ns_structure *structure,
           size_t line, bool is_column)
{
    struct match match = {0};
    size_t length = is_column ? sheet->row_count : sheet->rows[line].width, numbers = 0;
    double number;

    for (size_t i = 0; i < length; i++) {
        size_t row = is_column ? i : line, column = is_column ? line : i;
        const char *text = base_sheet_text(sheet, row, column);
        if (!ns_structure_knows(structure, text) || (is_column && ns_sheet_is_comment(sheet, row)))
            continue;
        numbers += ns_cell_read(ctx, text, &number) >= NS_CELL_WHOLE;
        if (match.count++ == 0)
            match = (struct match){1, row, column};
    }
    /* Where genes are numbered, values may look like them; real names do not repeat. */
    if (numbers > structure->genes.count + 1)
        match.count = 1;
    match.count = BASE_MIN(match.count, structure->genes.count);
    return match;
}

static ns_status
match_best(ns_context *ctx, const struct base_sheet *sheet, const ns_structure *structure,
           size_t lines, bool is_column, struct match *best)
{
    *best = (struct match){0};
    for (size_t line = 0; line < lines && best->count < structure->genes.count; line++) {
        struct match match = match_line(ctx, sheet, structure, line, is_column);
        if (match.count > best->count)
            *best = match;
        BASE_TRY(base_poll(ctx, 0));
    }
    return NS_OK;
}

static enum ns_cell_kind
kind_at(const ns_context *ctx, const struct base_sheet *sheet, size_t row, size_t column)
{
    double value;

    return row < sheet->row_count ? ns_sheet_read(ctx, sheet, row, column, &value) : NS_CELL_TEXT;
}

/* R's write.table() leaves out the header's cell above the row names. */
static void
indent_header(const ns_context *ctx, struct base_sheet *sheet, size_t header)
{
    struct base_row *row = &sheet->rows[header];

    if (header + 1 < sheet->row_count && base_sheet_filled(sheet, header + 1) == row->width + 1 &&
        (sheet->separator != ',' || kind_at(ctx, sheet, header + 1, 0) == NS_CELL_TEXT)) {
        row->indent++;
        row->width++;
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
    counts->missing += kind == NS_CELL_MISSING;
}

static ns_status
lay_out_columns(ns_context *ctx, struct base_sheet *sheet, struct ns_layout *layout)
{
    size_t header = layout->names;

    indent_header(ctx, sheet, header);
    BASE_TRY(list_rows(ctx, sheet, header + 1, header, layout->samples, &layout->sample_count));
    for (size_t c = 0; c < sheet->rows[header].width; c++) {
        bool is_used = base_sheet_text(sheet, header, c)[0] != '\0';
        for (size_t s = 0; s < layout->sample_count && !is_used; s++)
            is_used = kind_at(ctx, sheet, layout->samples[s], c) != NS_CELL_EMPTY;
        if (is_used)
            layout->fields[layout->field_count++] = c;
    }
    return NS_OK;
}

/* Climbs from a known gene, through other genes and labels, to just below any title. */
static size_t
find_top(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure, size_t gene_row,
         struct ns_layout *layout)
{
    size_t top = gene_row, width = base_sheet_filled(sheet, gene_row);
    bool has_label = false;

    for (size_t r = gene_row; r-- > 0;) {
        struct cell_counts counts = {0};
        bool is_short = sheet->rows[r].width + 1 == width;
        if (is_short && !has_label && layout->names == 0 && width > 2)
            indent_header(ctx, sheet, r);
        for (size_t c = layout->names + 1; c < sheet->rows[r].width; c++)
            count_cell(&counts, kind_at(ctx, sheet, r, c));
        bool is_full = counts.numbers + counts.texts + counts.missing + layout->names + 1 >= width;
        bool is_named =
            ns_role_of(structure, base_sheet_text(sheet, r, layout->names)) != NS_ROLE_GENE;
        if (is_full && (is_named || (counts.texts > 0 && counts.numbers == 0))) {
            top = r;
            has_label = true;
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

/* Columns of text beside the names, and any before them, describe the genes. */
static ns_status
list_sample_columns(ns_context *ctx, const ns_structure *structure, struct ns_layout *layout)
{
    const struct base_sheet *sheet = layout->sheet;
    size_t top = layout->fields[0];

    for (size_t c = 0; c < sheet->rows[top].width; c++) {
        struct cell_counts counts = {0};
        const char *header = layout->starts_with_header ? base_sheet_text(sheet, top, c) : "";
        if (c == layout->names)
            continue;
        for (size_t f = layout->starts_with_header; f < layout->field_count && counts.numbers == 0;
             f++)
            if (ns_role_of(structure, base_sheet_text(sheet, layout->fields[f], layout->names)) ==
                NS_ROLE_GENE)
                count_cell(&counts, kind_at(ctx, sheet, layout->fields[f], c));
        bool is_blank = counts.numbers + counts.texts + counts.missing == 0 && header[0] == '\0';
        bool is_note = c < layout->names || (counts.numbers == 0 && counts.texts > 0);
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
            if (kind_at(ctx, sheet, r, c) >= NS_CELL_WHOLE)
                return true;
    return false;
}

static ns_status
lay_out_rows(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
             size_t gene_row, struct ns_layout *layout)
{
    if (layout->names > 0 && !has_values_after(ctx, sheet, gene_row, layout->names))
        return base_sheet_fail(ctx, sheet, gene_row,
                               "the genes' names are in column %zu, and no values follow them; "
                               "move that column before the values",
                               layout->names + 1);
    size_t top = find_top(ctx, sheet, structure, gene_row, layout);

    BASE_TRY(list_rows(ctx, sheet, top, top, layout->fields, &layout->field_count));
    return list_sample_columns(ctx, structure, layout);
}

ns_status
ns_layout_find(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
               struct ns_layout *layout)
{
    size_t rows = sheet->path != NULL ? BASE_MIN(sheet->row_count, HEADER_ROWS) : 1, width = 0;
    struct match across, down;

    for (size_t r = 0; r < sheet->row_count; r++)
        width = BASE_MAX(width, sheet->rows[r].width);
    BASE_TRY(match_best(ctx, sheet, structure, rows, false, &across));
    BASE_TRY(match_best(ctx, sheet, structure, NAME_COLUMNS, true, &down));
    if (down.count == 0 && width > NAME_COLUMNS)
        down = match_line(ctx, sheet, structure, width - 1, true);
    if (across.count == 0 && down.count == 0)
        return base_fail(
            ctx, NS_ERR_SYNTAX,
            "%s has none of the structure's genes, such as %s, in its header or first column",
            sheet->path != NULL ? sheet->path : "the table", structure->genes.names[0]);
    layout->sheet = sheet;
    layout->genes_in_rows = down.count > across.count;
    if (down.count == across.count && down.count == 1)
        layout->genes_in_rows = kind_at(ctx, sheet, down.row, down.column + 1) >= NS_CELL_MISSING;
    layout->names = layout->genes_in_rows ? down.column : across.row;

    layout->fields = BASE_NEW(ctx, size_t, layout->genes_in_rows ? sheet->row_count : width);
    layout->samples = BASE_NEW(ctx, size_t, layout->genes_in_rows ? width : sheet->row_count);
    if (layout->fields == NULL || layout->samples == NULL)
        return NS_ERR_NO_MEMORY;
    if (layout->genes_in_rows)
        return lay_out_rows(ctx, sheet, structure, down.row, layout);
    return lay_out_columns(ctx, sheet, layout);
}
