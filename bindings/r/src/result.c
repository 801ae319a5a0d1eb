/* The library's tables as R values: the one way in which any result is read. */
#include "model.h"

#include <stdio.h>
#include <string.h>

struct column {
    const ab_network *network;
    const ab_table *table;
    size_t number;
    ab_type type;
    const double *numbers;
};

static const char *
text_at(const struct column *c, size_t at)
{
    if (c->type == AB_TYPE_TEXT)
        return ab_table_texts(c->table, c->number)[at];
    if (c->type == AB_TYPE_PATTERN)
        return ab_table_patterns(c->table, c->number) +
               at * (ab_network_variable_count(c->network) + 1);
    if (isnan(c->numbers[at]))
        return NULL;
    return (c->type == AB_TYPE_VARIABLE ? ab_network_variable_name : ab_network_species_name)(
        c->network, (size_t)c->numbers[at]);
}

/* R numbers states and components from 1. */
static SEXP
values_of(const struct column *c, size_t first, size_t end)
{
    static const SEXPTYPE types[] = {REALSXP, REALSXP, INTSXP, LGLSXP};
    SEXPTYPE type = c->type <= AB_TYPE_FLAG ? types[c->type] : STRSXP;
    SEXP values = PROTECT(Rf_allocVector(type, (R_xlen_t)(end - first)));
    double *reals = type == REALSXP ? REAL(values) : NULL;

    for (size_t at = first; at < end; at++) {
        R_xlen_t i = (R_xlen_t)(at - first);
        if (type == REALSXP)
            reals[i] = or_missing(c->numbers[at]);
        else if (type == STRSXP)
            SET_STRING_ELT(values, i, make_text(text_at(c, at)));
        else
            INTEGER(values)
        [i] = isnan(c->numbers[at]) ? NA_INTEGER : (int)c->numbers[at] + (type == INTSXP);
    }
    UNPROTECT(1);
    return values;
}

/* The values in each of some lists, given their offsets. */
static SEXP
lists_of(const struct column *c, const int64_t *offsets, size_t count)
{
    SEXP lists = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));

    for (size_t i = 0; i < count; i++)
        SET_VECTOR_ELT(lists, (R_xlen_t)i,
                       values_of(c, (size_t)offsets[i], (size_t)offsets[i + 1]));
    UNPROTECT(1);
    return lists;
}

static SEXP
rows_of(const struct column *c)
{
    const int64_t *outer = ab_table_offsets(c->table, c->number, 0);
    const int64_t *inner = ab_table_offsets(c->table, c->number, 1);
    size_t count = ab_table_row_count(c->table);

    if (inner == NULL)
        return lists_of(c, outer, count);
    SEXP rows = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
    for (size_t i = 0; i < count; i++)
        SET_VECTOR_ELT(rows, (R_xlen_t)i,
                       lists_of(c, inner + outer[i], (size_t)(outer[i + 1] - outer[i])));
    UNPROTECT(1);
    return rows;
}

static void
put_vectors(SEXP record, const char *name, const struct column *c)
{
    size_t rows = ab_table_row_count(c->table), width = ab_table_width(c->table, c->number);
    size_t stride = ab_table_stride(c->table, c->number);
    const char *const *labels = ab_table_labels(c->table, c->number);
    SEXP matrix = put(record, name, Rf_allocMatrix(REALSXP, (int)rows, (int)width));
    double *cells = REAL(matrix);

    for (size_t i = 0; i < width; i++)
        for (size_t row = 0; row < rows; row++)
            *cells++ = or_missing(c->numbers[row * stride + i]);
    if (labels == NULL)
        return;
    SEXP names = PROTECT(Rf_allocVector(VECSXP, 2));
    SET_VECTOR_ELT(names, 1, Rf_allocVector(STRSXP, (R_xlen_t)width));
    for (size_t i = 0; i < width; i++)
        SET_STRING_ELT(VECTOR_ELT(names, 1), (R_xlen_t)i, make_text(labels[i]));
    Rf_setAttrib(matrix, R_DimNamesSymbol, names);
    UNPROTECT(1);
}

/* Counts that a double may not hold get their digits beside them. */
static void
put_digits(SEXP record, const char *name, const struct column *c)
{
    size_t rows = ab_table_row_count(c->table), first = 0, size = strlen(name) + sizeof "_digits";
    char *digits_name = SCRATCH(char, size), small[sizeof "9007199254740992"];

    while (first < rows && !(c->numbers[first] >= 0x1p53))
        first++;
    if (first == rows)
        return;
    snprintf(digits_name, size, "%s_digits", name);
    SEXP texts = put(record, digits_name, Rf_allocVector(STRSXP, (R_xlen_t)rows));
    for (size_t row = 0; row < rows; row++) {
        const char *digits = ab_table_digits(c->table, c->number, row);
        if (digits == NULL && !isnan(c->numbers[row]) &&
            snprintf(small, sizeof small, "%.0f", c->numbers[row]) > 0)
            digits = small;
        SET_STRING_ELT(texts, (R_xlen_t)row, make_text(digits));
    }
}

static void
put_column(SEXP record, const struct column *c, bool is_summary)
{
    const char *name = ab_table_column_name(c->table, c->number);
    ab_shape shape = ab_table_shape(c->table, c->number);
    size_t rows = ab_table_row_count(c->table), width = ab_network_variable_count(c->network);

    if (shape == AB_SHAPE_VECTOR)
        put_vectors(record, name, c);
    else if (shape != AB_SHAPE_SINGLE && is_summary)
        put(record, name, VECTOR_ELT(rows_of(c), 0));
    else if (shape != AB_SHAPE_SINGLE)
        put(record, name, rows_of(c));
    else if (c->type == AB_TYPE_PATTERN && !is_summary)
        memcpy(put_patterns(record, name, width), ab_table_patterns(c->table, c->number),
               rows * (width + 1));
    else
        put(record, name, values_of(c, 0, rows));
    if (shape == AB_SHAPE_SINGLE && c->type == AB_TYPE_COUNT)
        put_digits(record, name, c);
}

void
put_result(struct call *call, const ab_result *result)
{
    for (size_t t = 0; t < ab_result_table_count(result); t++) {
        const ab_table *table = ab_result_table(result, t);
        SEXP record = t == 0 ? call->result
                             : put_table(call->result, ab_table_name(table),
                                         (double)ab_table_row_count(table));

        for (size_t number = 0; number < ab_table_column_count(table); number++)
            put_column(record,
                       &(struct column){ab_result_network(result), table, number,
                                        ab_table_type(table, number),
                                        ab_table_numbers(table, number)},
                       t == 0);
    }
}
