/* Data from matrices in memory, dense or sparse. */
#include "input/data.h"

#include "base/memory.h"

#include <math.h>

struct matrix {
    size_t rows, columns;
    const double *values;
    const int32_t *starts, *indices; /* NULL if it is dense */
};

static const char *
text_label(const void *texts, size_t sample, double *number)
{
    (void)number;
    return ((const char *const *)texts)[sample];
}

static const char *
number_label(const void *numbers, size_t sample, double *number)
{
    *number = ((const double *)numbers)[sample];
    return NULL;
}

static ns_status
copy_row(ns_context *ctx, const struct matrix *matrix, size_t row, ns_data *data)
{
    size_t first = row * matrix->columns, end = first + matrix->columns;

    if (matrix->starts != NULL) {
        if (matrix->starts[row] < 0 || matrix->starts[row] > matrix->starts[row + 1] ||
            matrix->starts[row + 1] > matrix->starts[matrix->rows])
            return base_fail(ctx, NS_ERR_ARGUMENT, "the sparse matrix's row %zu is out of order",
                             row + 1);
        first = (size_t)matrix->starts[row];
        end = (size_t)matrix->starts[row + 1];
    }
    for (size_t i = first; i < end; i++) {
        size_t column = matrix->starts != NULL ? (size_t)matrix->indices[i] : i - first;
        if (column >= matrix->columns)
            return base_fail(ctx, NS_ERR_ARGUMENT,
                             "the sparse matrix's row %zu has an entry outside its columns",
                             row + 1);
        size_t sample = data->genes_in_rows ? column : row;
        size_t gene = data->genes_in_rows ? row : column;
        double *value = &data->values[sample * data->genes.count + gene];
        *value = matrix->starts != NULL ? *value + matrix->values[i] : matrix->values[i];
        if (fabs(*value) > NS_MAX_VALUE)
            return base_fail(
                ctx, NS_ERR_SYNTAX,
                "sample %zu of %s is %g, which is too large; use NaN for a missing value",
                sample + 1, data->genes.names[gene], *value);
    }
    return base_poll(ctx, 1);
}

static ns_status
copy_matrix(ns_context *ctx, const struct matrix *matrix, const char *const *genes,
            const ns_structure *structure, ns_data *data)
{
    for (size_t g = 0; g < (data->genes_in_rows ? matrix->rows : matrix->columns); g++)
        BASE_TRY(ns_data_add_gene(ctx, data, structure, genes != NULL ? genes[g] : NULL));
    BASE_TRY(ns_data_allocate(ctx, data));
    base_stage(ctx, "reading the values", matrix->rows);
    for (size_t row = 0; row < matrix->rows; row++)
        BASE_TRY(copy_row(ctx, matrix, row, data));
    return NS_OK;
}

ns_status
ns_data_new(ns_context *ctx, size_t samples, size_t genes, const double *values,
            const char *const *names, const char *const *series, const double *times, ns_data **out)
{
    BASE_ENTER(ctx, out, values != NULL && names != NULL);
    BASE_TRY(ns_data_check_size(ctx, samples, genes));
    const struct matrix matrix = {.rows = samples, .columns = genes, .values = values};
    ns_data *data = BASE_NEW(ctx, ns_data, 1);
    ns_status status = NS_OK;

    if (data == NULL)
        return NS_ERR_NO_MEMORY;
    data->samples = samples;
    data->separator = ',';
    if (series != NULL)
        status = ns_data_add_label(ctx, data, NS_ROLE_SERIES, "series", text_label, series);
    if (times != NULL && status == NS_OK)
        status = ns_data_add_label(ctx, data, NS_ROLE_TIME, "time", number_label, times);
    if (status == NS_OK)
        status = copy_matrix(ctx, &matrix, names, NULL, data);
    return ns_data_finish(ctx, status, data, true, out);
}

static size_t
count_known(const ns_structure *structure, const char *const *names, size_t count)
{
    size_t known = 0;

    for (size_t i = 0; names != NULL && i < count; i++)
        known += names[i] != NULL && ns_structure_knows(structure, names[i]);
    return known;
}

/* Of a single-cell object's many annotations, only those that we can use become labels. */
static ns_status
add_annotations(ns_context *ctx, ns_data *data, size_t count, const char *const *headers,
                const char *const *const *texts)
{
    for (size_t i = 0; i < count; i++) {
        if (headers[i] == NULL || texts[i] == NULL)
            return base_fail(ctx, NS_ERR_ARGUMENT, "annotation %zu has no header or no text",
                             i + 1);
        enum ns_role role = ns_role_of(ns_structure_or_none(NULL), headers[i]);
        if (role != NS_ROLE_GENE && role != NS_ROLE_NAME && role != NS_ROLE_OTHER)
            BASE_TRY(ns_data_add_label(ctx, data, role, headers[i], text_label, texts[i]));
    }
    return NS_OK;
}

ns_status
ns_data_from_matrix(ns_context *ctx, size_t rows, size_t columns, const double *values,
                    const int32_t *starts, const int32_t *indices, const char *const *row_names,
                    const char *const *column_names, size_t annotations, const char *const *headers,
                    const char *const *const *texts, const ns_structure *structure, ns_data **out)
{
    BASE_ENTER(ctx, out,
               values != NULL && (starts == NULL || indices != NULL) &&
                   (annotations == 0 || (headers != NULL && texts != NULL)));
    BASE_TRY(ns_data_check_size(ctx, rows, columns));
    const struct matrix matrix = {rows, columns, values, starts, indices};
    ns_data *data = BASE_NEW(ctx, ns_data, 1);
    ns_status status = NS_OK;

    if (data == NULL)
        return NS_ERR_NO_MEMORY;
    structure = ns_structure_or_none(structure);
    data->genes_in_rows = annotations == 0 && count_known(structure, row_names, rows) >
                                                  count_known(structure, column_names, columns);
    data->samples = data->genes_in_rows ? columns : rows;
    data->separator = ',';
    const char *const *samples = data->genes_in_rows ? column_names : row_names;
    if (samples != NULL)
        status = ns_data_add_label(ctx, data, NS_ROLE_NAME, "", text_label, samples);
    if (status == NS_OK)
        status = add_annotations(ctx, data, annotations, headers, texts);
    if (status == NS_OK)
        status = copy_matrix(ctx, &matrix, data->genes_in_rows ? row_names : column_names,
                             structure, data);
    return ns_data_finish(ctx, status, data, false, out);
}
