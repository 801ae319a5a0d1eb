/* Finds the regulators and the targets in an edge list or a SIF file. */
#include "input/structure.h"

#include <string.h>

#define NONE SIZE_MAX

enum {
    HEADER_ROWS = 100 /* how far down a header may be */
};

struct edge_layout {
    size_t first_row;
    size_t regulator, target; /* columns */
    bool is_sif;              /* every cell from `target` on is a target */
};

static size_t
find_word(const struct base_sheet *sheet, size_t row, size_t from, const char *words)
{
    for (size_t c = from; c < sheet->rows[row].width; c++)
        if (ns_cell_is_word(base_sheet_text(sheet, row, c), words))
            return c;
    return NONE;
}

/* Genes may well be called Gene1 or TF1, but then the rows below have such names too. */
static bool
is_header_cell(const struct base_sheet *sheet, size_t row, size_t column, const char *words)
{
    const char *text = base_sheet_text(sheet, row, column);

    if (column == NONE)
        return false;
    if (strpbrk(text, "0123456789") == NULL && !ns_cell_is_word(text, " genea geneb "))
        return true;
    for (size_t r = 0; r < sheet->row_count; r++)
        if (r != row && find_word(sheet, r, 0, words) != NONE)
            return false;
    return sheet->row_count > row + 1;
}

static bool
read_header(const struct base_sheet *sheet, size_t row, struct edge_layout *layout)
{
    static const char regulators[] = " regulator regulators source sources src from tf tfs parent"
                                     " transcriptionfactor upstream sourcegene sourcenode"
                                     " regulatorgene regulatorygene ";
    static const char targets[] = " target targets to dst child downstream destination regulated"
                                  " regulatedgene targetgene targetnode ";
    static const char either[] = " node nodea nodeb gene genes genea geneb protein ";
    size_t regulator = find_word(sheet, row, 0, regulators);
    size_t target = find_word(sheet, row, 0, targets);
    const char *regulator_words = regulator != NONE ? regulators : either;
    const char *target_words = target != NONE ? targets : either;

    if (regulator == NONE)
        regulator = find_word(sheet, row, 0, either);
    if (target == NONE)
        target = find_word(sheet, row, regulator_words == either ? regulator + 1 : 0, either);
    if (!is_header_cell(sheet, row, regulator, regulator_words) ||
        !is_header_cell(sheet, row, target, target_words))
        return false;
    /* Split at its spaces, a title such as "Edges from regulator to target" is no header. */
    if (sheet->separator == ' ' && sheet->rows[row].width > 3)
        return false;
    *layout = (struct edge_layout){.first_row = row + 1, .regulator = regulator, .target = target};
    return true;
}

static bool
is_relation(const char *text)
{
    return ns_cell_is_token(text, " + - +- +/- ? 0 1 -1 +1 1.0 -1.0 -> -| --> --| -? => ") ||
           ns_cell_is_word(text, " activates activate activation activator activating inhibits"
                                 " inhibit inhibition inhibitor inhibiting represses repress"
                                 " repression repressor regulates regulation positive negative"
                                 " pos neg up down dual unknown promotes induces stimulates pd pp"
                                 " interacts interactswith controlsexpressionof upregulates"
                                 " downregulates ");
}

static bool
has_extension(const struct base_sheet *sheet, const char *tokens)
{
    const char *dot = sheet->path != NULL ? strrchr(sheet->path, '.') : NULL;

    return dot != NULL && ns_cell_is_token(dot, tokens);
}

/* What the cells of one column look like. */
struct column_counts {
    size_t signs;      /* relations, signs and weights */
    size_t regulators; /* names that the first column has too */
};

static ns_status
count_columns(ns_context *ctx, const struct base_sheet *sheet, size_t first_row,
              struct column_counts counts[3])
{
    struct base_names regulators = {0};
    ns_status status = NS_OK;
    uint32_t number;
    double weight;

    for (size_t r = first_row; r < sheet->row_count && status == NS_OK; r++) {
        const char *name = base_sheet_text(sheet, r, 0);
        status = base_names_add(ctx, &regulators, name, strlen(name), &number);
    }
    for (size_t r = first_row; r < sheet->row_count && status == NS_OK; r++) {
        for (size_t c = 1; c <= 2 && !ns_sheet_is_comment(sheet, r); c++) {
            const char *text = base_sheet_text(sheet, r, c);
            counts[c].signs +=
                is_relation(text) || ns_cell_read(ctx, text, &weight) != NS_CELL_TEXT;
            counts[c].regulators +=
                base_names_find(&regulators, text, strlen(text)) != BASE_NO_NAME;
        }
        status = base_poll(ctx, 0);
    }
    base_names_clear(&regulators);
    return status;
}

/* Without a header, three columns are regulator, target and sign, or SIF's order. */
static ns_status
guess_columns(ns_context *ctx, const struct base_sheet *sheet, struct edge_layout *layout)
{
    struct column_counts counts[3] = {{0}};
    size_t wide_row = NONE;

    for (size_t r = sheet->row_count; r-- > layout->first_row;)
        if (base_sheet_filled(sheet, r) > 2 && !ns_sheet_is_comment(sheet, r))
            wide_row = r;
    layout->target = 1;
    if (wide_row == NONE)
        return NS_OK;
    BASE_TRY(count_columns(ctx, sheet, layout->first_row, counts));

    if (counts[1].signs != counts[2].signs)
        layout->is_sif = counts[1].signs > counts[2].signs;
    else if (has_extension(sheet, " .sif "))
        layout->is_sif = true;
    else if (counts[1].regulators != counts[2].regulators)
        layout->is_sif = counts[2].regulators > counts[1].regulators;
    else
        return base_sheet_fail(ctx, sheet, wide_row,
                               "is the target %s or %s? Add a header that names the regulator and "
                               "target columns",
                               base_sheet_text(sheet, wide_row, 1),
                               base_sheet_text(sheet, wide_row, 2));
    layout->target = layout->is_sif ? 2 : 1;
    return NS_OK;
}

static ns_status
find_layout(ns_context *ctx, const struct base_sheet *sheet, struct edge_layout *layout)
{
    size_t searched = sheet->path != NULL ? BASE_MIN(sheet->row_count, HEADER_ROWS) : 1;

    for (size_t r = 0; r < searched; r++) {
        bool is_remark = ns_sheet_is_comment(sheet, r) && sheet->separator == ' ';
        if (!is_remark && read_header(sheet, r, layout)) {
            layout->is_sif = has_extension(sheet, " .sif ") && layout->regulator == 0 &&
                             layout->target == 2 && base_sheet_filled(sheet, r) == 3;
            return NS_OK;
        }
    }
    layout->first_row = sheet->path == NULL;
    for (size_t r = layout->first_row; r < sheet->row_count; layout->first_row = ++r) {
        if (ns_sheet_is_comment(sheet, r))
            continue;
        if (base_sheet_filled(sheet, r) > 1 || sheet->path == NULL)
            break;
        BASE_TRY(base_warn(ctx, "%s:%zu: \"%s\" is no edge, and was taken for a title", sheet->path,
                           sheet->rows[r].line, base_sheet_text(sheet, r, 0)));
    }
    return guess_columns(ctx, sheet, layout);
}

static ns_status
read_row(ns_context *ctx, const struct base_sheet *sheet, size_t row,
         const struct edge_layout *layout, ns_structure *structure)
{
    const char *regulator = base_sheet_text(sheet, row, layout->regulator);
    size_t width = base_sheet_filled(sheet, row);

    if (width == 0 || ns_sheet_is_comment(sheet, row))
        return NS_OK;
    if (width == 1 && (layout->is_sif || has_extension(sheet, " .sif ")))
        return ns_structure_add(ctx, structure, regulator, NULL);
    size_t last = layout->is_sif ? BASE_MAX(width - 1, layout->target) : layout->target;
    for (size_t c = layout->target; c <= last; c++)
        BASE_TRY(ns_structure_add(ctx, structure, regulator, base_sheet_text(sheet, row, c)));
    return NS_OK;
}

ns_status
ns_structure_read(ns_context *ctx, const struct base_sheet *sheet, ns_structure *structure)
{
    struct edge_layout layout = {0};

    /* A rule such as "A, B" would pass for an edge, in the wrong direction. */
    if (has_extension(sheet, " .bnet "))
        return base_fail(ctx, NS_ERR_SYNTAX,
                         "%s is a model, not a list of edges; 'asyncbool info MODEL --csv' writes "
                         "its edges",
                         sheet->path);
    BASE_TRY(find_layout(ctx, sheet, &layout));
    base_stage(ctx, "reading", 0);
    for (size_t r = layout.first_row; r < sheet->row_count; r++) {
        ns_status status = read_row(ctx, sheet, r, &layout, structure);
        if (status == NS_ERR_SYNTAX || status == NS_ERR_TOO_LARGE)
            base_sheet_locate(ctx, sheet, r);
        BASE_TRY(status);
    }
    return NS_OK;
}
