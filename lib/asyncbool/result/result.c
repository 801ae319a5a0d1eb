/* Reading a result. */
#include "result/result.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void
clear_column(struct ab_table_column *column)
{
    if (!column->borrowed)
        base_free(column->values);
    base_free((void *)column->digits);
    base_free((void *)column->labels);
    for (int depth = 0; depth < AB_MOST_DEPTH; depth++)
        base_free(column->offsets[depth].values);
}

void
ab_result_free(ab_result *result)
{
    if (result == NULL)
        return;
    for (size_t t = 0; t < result->table_count; t++) {
        for (size_t c = 0; c < result->tables[t].column_count; c++)
            clear_column(&result->tables[t].columns[c]);
        base_free(result->tables[t].columns);
    }
    base_free(result->tables);
    base_names_clear(&result->texts);
    ab_network_free(result->network);
    base_free(result);
}

const ab_network *
ab_result_network(const ab_result *result)
{
    return result->network;
}

const char *
ab_result_method(const ab_result *result)
{
    return result->method;
}

int
ab_result_is_exact(const ab_result *result)
{
    return result->exact;
}

ab_status
ab_result_status(const ab_result *result)
{
    return result->status;
}

size_t
ab_result_table_count(const ab_result *result)
{
    return result != NULL ? result->table_count : 0;
}

const ab_table *
ab_result_table(const ab_result *result, size_t table)
{
    return table < ab_result_table_count(result) ? &result->tables[table] : NULL;
}

const ab_table *
ab_result_find(const ab_result *result, const char *name)
{
    for (size_t t = 0; name != NULL && t < ab_result_table_count(result); t++)
        if (strcmp(result->tables[t].name, name) == 0)
            return &result->tables[t];
    return NULL;
}

double
ab_result_number(const ab_result *result, const char *name)
{
    return ab_table_number_at(ab_result_table(result, 0), name, 0);
}

const char *
ab_table_name(const ab_table *table)
{
    return table != NULL ? table->name : NULL;
}

size_t
ab_table_row_count(const ab_table *table)
{
    return table != NULL ? table->row_count : 0;
}

size_t
ab_table_column_count(const ab_table *table)
{
    return table != NULL ? table->column_count : 0;
}

size_t
ab_table_find(const ab_table *table, const char *name)
{
    for (size_t c = 0; name != NULL && c < ab_table_column_count(table); c++)
        if (strcmp(table->columns[c].heading.name, name) == 0)
            return c;
    return SIZE_MAX;
}

static const struct ab_table_column *
column_of(const ab_table *table, size_t column)
{
    static const struct ab_table_column none;
    return column < ab_table_column_count(table) ? &table->columns[column] : &none;
}

const char *
ab_table_column_name(const ab_table *table, size_t column)
{
    return column_of(table, column)->heading.name;
}

ab_type
ab_table_type(const ab_table *table, size_t column)
{
    return column_of(table, column)->heading.type;
}

ab_shape
ab_table_shape(const ab_table *table, size_t column)
{
    return column_of(table, column)->heading.shape;
}

size_t
ab_table_value_count(const ab_table *table, size_t column)
{
    return column_of(table, column)->count;
}

static const void *
values_if(const ab_table *table, size_t column, bool fitting)
{
    return fitting ? column_of(table, column)->values : NULL;
}

const double *
ab_table_numbers(const ab_table *table, size_t column)
{
    return values_if(table, column, ab_table_type(table, column) < AB_TYPE_TEXT);
}

const char *
ab_table_digits(const ab_table *table, size_t column, size_t value)
{
    const struct ab_table_column *counts = column_of(table, column);
    return value < counts->digit_capacity ? counts->digits[value] : NULL;
}

const char *const *
ab_table_texts(const ab_table *table, size_t column)
{
    return values_if(table, column, ab_table_type(table, column) == AB_TYPE_TEXT);
}

const char *
ab_table_patterns(const ab_table *table, size_t column)
{
    return values_if(table, column, ab_table_type(table, column) == AB_TYPE_PATTERN);
}

size_t
ab_table_width(const ab_table *table, size_t column)
{
    return column_of(table, column)->width;
}

size_t
ab_table_stride(const ab_table *table, size_t column)
{
    return column_of(table, column)->stride;
}

const char *const *
ab_table_labels(const ab_table *table, size_t column)
{
    return column_of(table, column)->labels;
}

const int64_t *
ab_table_offsets(const ab_table *table, size_t column, unsigned depth)
{
    return depth < AB_MOST_DEPTH ? column_of(table, column)->offsets[depth].values : NULL;
}

/* The column, if it has a single value in that row. */
static size_t
find_single(const ab_table *table, const char *name, size_t row)
{
    size_t column = ab_table_find(table, name);
    bool single = ab_table_shape(table, column) == AB_SHAPE_SINGLE;
    return single && row < ab_table_row_count(table) ? column : SIZE_MAX;
}

double
ab_table_number_at(const ab_table *table, const char *name, size_t row)
{
    const double *numbers = ab_table_numbers(table, find_single(table, name, row));
    return numbers != NULL ? numbers[row] : NAN;
}

const char *
ab_table_text_at(const ab_table *table, const char *name, size_t row)
{
    size_t column = find_single(table, name, row);
    if (ab_table_type(table, column) == AB_TYPE_PATTERN)
        return ab_table_patterns(table, column) + row * column_of(table, column)->size;
    const char *const *texts = ab_table_texts(table, column);
    return texts != NULL ? texts[row] : NULL;
}

size_t
ab_table_digits_at(const ab_table *table, const char *name, size_t row, char *digits, size_t size)
{
    size_t column = find_single(table, name, row);
    const char *kept = ab_table_digits(table, column, row);
    double count = ab_table_number_at(table, name, row);

    if (ab_table_type(table, column) != AB_TYPE_COUNT || isnan(count))
        kept = "";
    if (kept != NULL)
        return (size_t)snprintf(digits, size, "%s", kept);
    return (size_t)snprintf(digits, size, "%" PRIu64, (uint64_t)count);
}
