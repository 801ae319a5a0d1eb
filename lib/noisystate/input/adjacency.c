/* Reads a wiring that is given as a matrix, with a row for each regulator. */
#include "input/structure.h"

#include <math.h>
#include <string.h>

enum {
    TITLE_ROWS = 20 /* how far down the header may be */
};

struct adjacency {
    const ns_context *ctx;
    const struct base_sheet *sheet;
    size_t header, width;
    size_t names; /* the column of regulators */
    size_t shift; /* 1 if the header has no cell above it */
    bool has_signs;
};

static const char *
target_of(const struct adjacency *matrix, size_t column)
{
    return base_sheet_text(matrix->sheet, matrix->header, column - matrix->shift);
}

/* A sign counts as a weight of 1 or -1. */
static bool
read_weight(const struct adjacency *matrix, size_t row, size_t column, double *weight)
{
    if (row >= matrix->sheet->row_count)
        return false;
    enum ns_cell_kind kind = ns_sheet_read(matrix->ctx, matrix->sheet, row, column, weight);
    int sign = ns_sign_of_word(base_sheet_text(matrix->sheet, row, column));

    if (kind < NS_CELL_WHOLE && sign != 0 && matrix->has_signs)
        *weight = sign;
    return kind != NS_CELL_TEXT || (sign != 0 && matrix->has_signs);
}

/* Without a "+", a "-" is a dash for no edge. */
static bool
has_plus(const struct base_sheet *sheet, size_t header)
{
    for (size_t r = header + 1; r < sheet->row_count; r++)
        for (size_t c = 0; c < sheet->rows[r].width; c++)
            if (strcmp(base_sheet_text(sheet, r, c), "+") == 0)
                return true;
    return false;
}

/* Other columns are notes. */
static bool
has_weights(const struct adjacency *matrix, size_t column)
{
    double weight;

    return column != matrix->names && target_of(matrix, column)[0] != '\0' &&
           (read_weight(matrix, matrix->header + 1, column, &weight) ||
            read_weight(matrix, matrix->header + 2, column, &weight));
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
        if (!read_weight(matrix, row, c, &weight) && has_weights(matrix, c))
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
    bool is_signed = matrix->has_signs;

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
    matrix.has_signs = has_plus(sheet, matrix.header);
    matrix.shift = base_sheet_filled(sheet, first) > sheet->rows[matrix.header].width;
    matrix.width = sheet->rows[matrix.header].width + matrix.shift;
    for (size_t c = matrix.width; c-- > 0 && matrix.shift == 0;)
        if (!read_weight(&matrix, first, c, &(double){0}))
            matrix.names = c;
    ns_status status = check_names(ctx, &matrix, &targets, is_matrix);
    base_names_clear(&targets);
    return status == NS_OK && *is_matrix ? add_edges(ctx, &matrix, structure) : status;
}
