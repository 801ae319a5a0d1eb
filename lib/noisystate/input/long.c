/* Turns a table with a row for each value into one with a row for each sample. */
#include "input/layout.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define NONE SIZE_MAX

enum {
    HEADER_ROWS = 20, /* how far down the header may be */
    MOST_COLUMNS = 64
};

struct widening {
    struct base_sheet *sheet;
    size_t header, gene, value; /* a row, and two columns */
    size_t unused;              /* a further column that may hold values, or NONE */
    size_t labels[MOST_COLUMNS], label_count;
    struct base_names genes, samples;
    uint32_t *gene_of, *sample_of; /* each row's */
    size_t *first_row;             /* of each gene */
    struct base_text key;
};

static bool
heads_cycles(const char *header)
{
    return ns_cell_is_token(header, " ct cq ") ||
           ns_cell_is_word(header, " ctmean cqmean meanct meancq ctvalue cqvalue ");
}

static bool
is_skipped(const struct widening *widening, size_t row)
{
    return row <= widening->header || ns_sheet_is_comment(widening->sheet, row);
}

/* A level may as well be a dose, and a count that of cells. */
static void
note_values(struct widening *widening, size_t column, const char *name)
{
    bool takes_over = widening->value == NONE || ns_cell_is_word(name, " value expression expr ");

    widening->unused = takes_over ? widening->value : column;
    widening->value = takes_over ? column : widening->value;
}

static bool
read_header(struct widening *widening, const ns_structure *structure, size_t row)
{
    size_t width = widening->sheet->rows[row].width, others = 0, other = NONE;
    bool has_label = false;

    widening->header = row;
    widening->gene = widening->value = widening->unused = NONE;
    for (size_t c = 0; c < width && width <= MOST_COLUMNS; c++) {
        const char *name = base_sheet_text(widening->sheet, row, c);
        if (ns_heads_genes(name) || ns_cell_is_token(name, " variable target ")) {
            /* Of an identifier and a symbol, the structure shows which it uses. */
            if (widening->gene == NONE ||
                (row + 1 < widening->sheet->row_count &&
                 ns_structure_knows(structure, base_sheet_text(widening->sheet, row + 1, c))))
                widening->gene = c;
        } else if (ns_role_of(structure, name) != NS_ROLE_GENE) {
            has_label |= name[0] != '\0';
        } else if (ns_cell_is_word(name, " value expression expr count counts tpm fpkm rpkm cpm"
                                         " level intensity abundance signal ")) {
            note_values(widening, c, name);
        } else {
            other = c;
            others++;
        }
    }
    if (widening->value == NONE && others == 1)
        widening->value = other;
    return has_label && widening->gene != NONE && widening->value != NONE;
}

static ns_status
number_genes(ns_context *ctx, struct widening *widening)
{
    const struct base_sheet *sheet = widening->sheet;

    for (size_t r = 0; r < sheet->row_count; r++) {
        if (is_skipped(widening, r))
            continue;
        const char *name = base_sheet_text(sheet, r, widening->gene);
        size_t known = widening->genes.count;
        BASE_TRY(base_names_add(ctx, &widening->genes, name, strlen(name), &widening->gene_of[r]));
        if (widening->gene_of[r] == known)
            widening->first_row[known] = r;
        BASE_TRY(base_poll_loop(ctx, r));
    }
    return NS_OK;
}

/* Such as the index that pandas or R saves with a table. */
static bool
numbers_rows(const ns_context *ctx, const struct widening *widening, size_t column)
{
    double last = -INFINITY, number;

    for (size_t r = 0; r < widening->sheet->row_count; r++) {
        if (is_skipped(widening, r))
            continue;
        ns_sheet_read(ctx, widening->sheet, r, column, &number);
        if (!(number > last))
            return false;
        last = number;
    }
    return true;
}

/* Text of unknown meaning describes the samples, unless it stays the same for each gene. */
static bool
describes_samples(const ns_context *ctx, const struct widening *widening, size_t column)
{
    const struct base_sheet *sheet = widening->sheet;
    const char *name = base_sheet_text(sheet, widening->header, column);

    if (column == widening->gene || column == widening->value || name[0] == '\0' ||
        ns_heads_genes(name))
        return false;
    enum ns_role role = ns_role_of(ns_structure_or_none(NULL), name);
    if (role != NS_ROLE_GENE)
        return role != NS_ROLE_NAME || widening->genes.count == 1 ||
               !numbers_rows(ctx, widening, column);
    for (size_t r = 0; r < sheet->row_count; r++)
        if (!is_skipped(widening, r) && ns_sheet_kind(ctx, sheet, r, column) == NS_CELL_TEXT &&
            strcmp(base_sheet_text(sheet, r, column),
                   base_sheet_text(sheet, widening->first_row[widening->gene_of[r]], column)) != 0)
            return true;
    return false;
}

/* The text of a cell, which for a frame's number has yet to be written. */
static void
append_cell(struct base_text *text, const struct base_sheet *sheet, size_t row, size_t column)
{
    if (sheet->numbers != NULL && row > 0 && sheet->numbers[column] != NULL)
        ns_append_number(text, sheet->numbers[column][row - 1]);
    else
        base_puts(text, base_sheet_text(sheet, row, column));
    base_append(text, "", 1);
}

static ns_status
number_samples(ns_context *ctx, struct widening *widening)
{
    const struct base_sheet *sheet = widening->sheet;
    struct base_text *key = &widening->key;

    for (size_t c = 0; c < sheet->rows[widening->header].width; c++)
        if (describes_samples(ctx, widening, c))
            widening->labels[widening->label_count++] = c;
    for (size_t r = 0; r < sheet->row_count; r++) {
        if (is_skipped(widening, r))
            continue;
        if (base_sheet_filled(sheet, r) > sheet->rows[widening->header].width)
            return base_sheet_fail(ctx, sheet, r, "the row has more cells than the header");
        key->length = 0;
        for (size_t i = 0; i < widening->label_count; i++) {
            append_cell(key, sheet, r, widening->labels[i]);
            BASE_TRY(key->status);
            key->data[key->length - 1] = '\t';
        }
        BASE_TRY(base_names_add(ctx, &widening->samples, key->data, key->length,
                                &widening->sample_of[r]));
        BASE_TRY(base_poll_loop(ctx, r));
    }
    return NS_OK;
}

static void
copy_cell(struct base_sheet *wide, size_t row, size_t column, const struct base_sheet *sheet,
          size_t from_row, size_t from_column)
{
    wide->cells[wide->rows[row].first + column] = (uint32_t)wide->text.length;
    append_cell(&wide->text, sheet, from_row, from_column);
}

static ns_status
fill_rows(ns_context *ctx, const struct widening *widening, struct base_sheet *wide)
{
    const struct base_sheet *sheet = widening->sheet;
    size_t labels = widening->label_count, width = labels + widening->genes.count;

    for (size_t r = widening->header; r < sheet->row_count; r++) {
        bool is_header = r == widening->header;
        if (!is_header && is_skipped(widening, r))
            continue;
        size_t row = is_header ? 0 : widening->sample_of[r] + 1;
        if (wide->rows[row].width == 0) {
            wide->rows[row] = (struct base_row){
                .first = row * width, .width = width, .line = sheet->rows[r].line};
            for (size_t i = 0; i < labels; i++)
                copy_cell(wide, row, i, sheet, r, widening->labels[i]);
        }
        if (is_header)
            continue;
        size_t column = labels + widening->gene_of[r];
        if (wide->cells[row * width + column] != 0)
            return base_sheet_fail(ctx, sheet, r,
                                   "%s has a second value for one sample; tell replicates apart in "
                                   "a column called series",
                                   base_sheet_text(sheet, r, widening->gene));
        if (wide->cells[column] == 0)
            copy_cell(wide, 0, column, sheet, r, widening->gene);
        copy_cell(wide, row, column, sheet, r, widening->value);
        if (wide->text.length > INT32_MAX)
            return base_fail(ctx, NS_ERR_TOO_LARGE, "a table may hold 2 GiB of text");
        BASE_TRY(wide->text.status);
        BASE_TRY(base_poll_loop(ctx, r));
    }
    return NS_OK;
}

static ns_status
replace_sheet(ns_context *ctx, const struct widening *widening)
{
    struct base_sheet *sheet = widening->sheet;
    struct base_sheet wide = {.path = sheet->path,
                              .separator = sheet->separator,
                              .text = {.ctx = ctx},
                              .row_count = widening->samples.count + 1};

    base_append(&wide.text, "", 1);
    wide.rows = BASE_NEW(ctx, struct base_row, wide.row_count);
    wide.cells = BASE_NEW(
        ctx, uint32_t, (uint64_t)wide.row_count * (widening->label_count + widening->genes.count));
    ns_status status = wide.rows != NULL && wide.cells != NULL && wide.text.status == NS_OK
                           ? fill_rows(ctx, widening, &wide)
                           : NS_ERR_NO_MEMORY;
    base_sheet_clear(status == NS_OK ? sheet : &wide);
    if (status == NS_OK)
        *sheet = wide;
    return status;
}

static ns_status
widen(ns_context *ctx, struct widening *widening, struct ns_layout *layout)
{
    size_t rows = widening->sheet->row_count;

    widening->gene_of = BASE_NEW(ctx, uint32_t, rows);
    widening->sample_of = BASE_NEW(ctx, uint32_t, rows);
    widening->first_row = BASE_NEW(ctx, size_t, rows);
    if (widening->gene_of == NULL || widening->sample_of == NULL || widening->first_row == NULL)
        return NS_ERR_NO_MEMORY;
    base_stage(ctx, "reading", 0);
    BASE_TRY(number_genes(ctx, widening));
    if (widening->genes.count == 0 || 3 * widening->genes.count > 2 * (rows - widening->header - 1))
        return NS_OK; /* the genes hardly repeat, so each row has a gene's values after all */
    BASE_TRY(number_samples(ctx, widening));
    const char *values = base_sheet_text(widening->sheet, widening->header, widening->value);
    if (widening->unused != NONE)
        BASE_TRY(base_warn(ctx, "\"%s\" was taken for the values, and \"%s\" was not", values,
                           base_sheet_text(widening->sheet, widening->header, widening->unused)));
    layout->holds_cycles = heads_cycles(values);
    layout->first_gene = widening->label_count;
    return replace_sheet(ctx, widening);
}

ns_status
ns_layout_widen(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
                struct ns_layout *layout)
{
    struct widening widening = {.sheet = sheet, .key = {.ctx = ctx}};
    size_t rows = sheet->path != NULL ? BASE_MIN(sheet->row_count, HEADER_ROWS) : 1, row = 0;

    while (row < rows && !read_header(&widening, structure, row))
        row++;
    ns_status status = row < rows ? widen(ctx, &widening, layout) : NS_OK;
    base_names_clear(&widening.genes);
    base_names_clear(&widening.samples);
    base_free(widening.gene_of);
    base_free(widening.sample_of);
    base_free(widening.first_row);
    base_free(widening.key.data);
    return status;
}
