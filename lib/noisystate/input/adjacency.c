/* Reads a wiring that is given as a matrix, with a row for each regulator. */
#include "input/structure.h"

#include <math.h>

enum {
    TITLE_ROWS = 20 /* how far down the header may be */
};

struct adjacency {
    const ns_context *ctx;
    const struct base_sheet *sheet;
    size_t header, width;
    size_t names; /* the column of regulators */
    size_t shift; /* 1 if the header has no cell above it */
};

static const char *
target_of(const struct adjacency *matrix, size_t column)
{
    return base_sheet_text(matrix->sheet, matrix->header, column - matrix->shift);
}

/* Other columns are notes. */
static bool
has_weights(const struct adjacency *matrix, size_t column)
{
    const struct base_sheet *sheet = matrix->sheet;

    return column != matrix->names && target_of(matrix, column)[0] != '\0' &&
           (ns_sheet_kind(matrix->ctx, sheet, matrix->header + 1, column) != NS_CELL_TEXT ||
            ns_sheet_kind(matrix->ctx, sheet, matrix->header + 2, column) != NS_CELL_TEXT);
}

/* Whether the rows have the names of the columns of numbers, as far as the fewer of them go. */
static ns_status
check_names(ns_context *ctx, const struct adjacency *matrix, struct base_names *targets,
            bool *is_matrix)
{
    const struct base_sheet *sheet = matrix->sheet;
    size_t shared = 0, rows = 0;
    char name[NS_MAX_NAME];
    uint32_t number;

    for (size_t c = 0; c < matrix->width; c++)
        if (has_weights(matrix, c))
            BASE_TRY(base_names_add(ctx, targets, name, ns_fold_name(target_of(matrix, c), name),
                                    &number));
    for (size_t r = matrix->header + 1; r < sheet->row_count && targets->count > 1; r++) {
        if (ns_sheet_is_comment(sheet, r))
            continue;
        size_t length = ns_fold_name(base_sheet_text(sheet, r, matrix->names), name);
        shared += base_names_find(targets, name, length) != BASE_NO_NAME;
        rows++;
    }
    /* The first edge of a list of numbered genes is no header. */
    bool is_numbered = ns_sheet_kind(ctx, sheet, matrix->header, 1) >= NS_CELL_WHOLE &&
                       base_sheet_text(sheet, matrix->header, 0)[0] != '\0';
    /* No edge starts with an empty cell, so then regulators and targets may well be other genes. */
    bool has_corner = matrix->names == 0 && base_sheet_text(sheet, matrix->header, 0)[0] == '\0' &&
                      targets->count > 1 && targets->count + 1 == matrix->width &&
                      ns_sheet_kind(ctx, sheet, matrix->header + 1, 0) == NS_CELL_TEXT;
    *is_matrix =
        has_corner || (shared > 1 && shared == BASE_MIN(rows, targets->count) && !is_numbered);
    return NS_OK;
}

static ns_status
add_row(ns_context *ctx, const struct adjacency *matrix, size_t row, ns_structure *structure)
{
    const struct base_sheet *sheet = matrix->sheet;
    double weight;

    if (base_sheet_filled(sheet, row) > matrix->width)
        return base_fail(ctx, NS_ERR_SYNTAX, "the matrix's row has more cells than its header");
    for (size_t c = 0; c < matrix->width; c++) {
        enum ns_cell_kind kind = ns_sheet_read(ctx, sheet, row, c, &weight);
        if (kind == NS_CELL_TEXT && has_weights(matrix, c))
            return base_fail(ctx, NS_ERR_SYNTAX, "the matrix has \"%s\", which is not a number",
                             base_sheet_text(sheet, row, c));
        if (fabs(weight) > 0 && has_weights(matrix, c))
            BASE_TRY(ns_structure_add(ctx, structure, base_sheet_text(sheet, row, matrix->names),
                                      target_of(matrix, c), weight < 0 ? -1 : 1));
    }
    return base_poll(ctx, 0);
}

static ns_status
add_edges(ns_context *ctx, const struct adjacency *matrix, ns_structure *structure)
{
    bool is_signed = false;

    for (size_t r = matrix->header + 1; r < matrix->sheet->row_count; r++) {
        ns_status status =
            ns_sheet_is_comment(matrix->sheet, r) ? NS_OK : add_row(ctx, matrix, r, structure);
        if (status == NS_ERR_SYNTAX)
            base_sheet_locate(ctx, matrix->sheet, r);
        BASE_TRY(status);
    }
    for (size_t i = 0; i < structure->edge_count; i++)
        is_signed |= structure->edges[i].sign < 0;
    for (size_t i = 0; i < structure->edge_count && !is_signed; i++)
        structure->edges[i].sign = 0;
    if (structure->edge_count == 0)
        return NS_OK;
    return base_warn(ctx,
                     "the wiring is a matrix, whose rows were taken for the regulators, so that "
                     "%s regulates %s; transpose it if that is wrong",
                     structure->genes.names[structure->edges[0].regulator],
                     structure->genes.names[structure->edges[0].target]);
}

ns_status
ns_structure_read_matrix(ns_context *ctx, const struct base_sheet *sheet, ns_structure *structure,
                         bool *is_matrix)
{
    struct adjacency matrix = {.ctx = ctx, .sheet = sheet};
    struct base_names targets = {0};

    *is_matrix = false;
    while (
        matrix.header + 1 < BASE_MIN(sheet->row_count, TITLE_ROWS) &&
        (ns_sheet_is_comment(sheet, matrix.header) || base_sheet_filled(sheet, matrix.header) < 2))
        matrix.header++;
    size_t first = matrix.header + 1;
    if (first >= sheet->row_count)
        return NS_OK;
    matrix.shift = base_sheet_filled(sheet, first) > sheet->rows[matrix.header].width;
    matrix.width = sheet->rows[matrix.header].width + matrix.shift;
    for (size_t c = matrix.width; c-- > 0 && matrix.shift == 0;)
        if (ns_sheet_kind(ctx, sheet, first, c) == NS_CELL_TEXT)
            matrix.names = c;
    ns_status status = check_names(ctx, &matrix, &targets, is_matrix);
    base_names_clear(&targets);
    return status == NS_OK && *is_matrix ? add_edges(ctx, &matrix, structure) : status;
}
