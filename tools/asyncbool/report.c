#include "report.h"

#include "cells.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define LEFT_OUT "_left_out"

enum {
    NAME_SIZE = 64,
    COUNT_SIZE = 24 /* the digits of a uint64_t, and one to carry */
};

static bool
ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static struct out_column
describe(const struct cells *cells, const struct heading *heading)
{
    const char *const *texts = ab_table_texts(cells->table, cells->column);
    bool idle = ((heading->style & IF_ANY) && !cells_any(cells)) ||
                (heading->unless != NULL && strcmp(texts[0], heading->unless) == 0);

    return (struct out_column){ab_table_column_name(cells->table, cells->column),
                               idle ? NULL : heading->label,
                               heading->style & HIDDEN      ? OUT_PLAIN | OUT_JSON | OUT_CSV
                               : heading->style & JSON_ONLY ? OUT_PLAIN | OUT_CSV
                                                            : 0};
}

static void
write_field(struct cli_call *call, const ab_result *result, size_t column,
            const struct heading *headings)
{
    const ab_table *summary = ab_result_table(result, 0);
    const struct heading *heading =
        heading_find(headings, result, "summary", ab_table_column_name(summary, column));
    struct cells cells = cells_open(call->out, result, summary, column, heading);
    struct out_column field = describe(&cells, heading);

    if ((heading->with != NULL && !(ab_result_number(result, heading->with) > 0)) ||
        (heading->without != NULL && !isnan(ab_result_number(result, heading->without))))
        field.heading = NULL;
    if ((field.hidden & out_format(call->out)) == 0) {
        out_field(call->out, field.key, field.heading);
        cells_write(call->out, &cells, 0);
    }
}

/* What a list leaves out is said after it. */
void
report_summary(struct cli_call *call, const ab_result *result, const struct heading *headings)
{
    const ab_table *summary = ab_result_table(result, 0);

    for (size_t column = 0; column < ab_table_column_count(summary); column++)
        if (!ends_with(ab_table_column_name(summary, column), LEFT_OUT))
            write_field(call, result, column, headings);
}

static struct cells *
open_columns(struct cli_call *call, const ab_result *result, const ab_table *table,
             const struct heading *headings)
{
    struct cells *all = cli_alloc(call, ab_table_column_count(table), sizeof *all);

    for (size_t c = 0; c < ab_table_column_count(table); c++)
        all[c] = cells_open(
            call->out, result, table, c,
            heading_find(headings, result, ab_table_name(table), ab_table_column_name(table, c)));
    return all;
}

static bool
shows_row(const struct out *out, const struct heading *title, const ab_table *table, size_t row)
{
    return out_format(out) != OUT_PLAIN || title->shows_row == NULL || title->shows_row(table, row);
}

void
report_begin_table(struct cli_call *call, const ab_result *result, const ab_table *table,
                   const struct heading *headings)
{
    const char *name = ab_table_name(table);
    const struct heading *title = heading_find(headings, result, name, NULL);
    const struct cells *all = open_columns(call, result, table, headings);
    size_t count = 0, room = 2;
    bool shown = (title->style & IF_ANY) == 0;

    for (size_t c = 0; c < ab_table_column_count(table); c++)
        room += 1 + ab_table_width(table, c);
    struct out_column *columns = cli_alloc(call, room, sizeof *columns);
    for (size_t c = 0; c < ab_table_column_count(table); c++) {
        const char *const *labels = ab_table_labels(table, c);
        if (!cells_spread(call->out, &all[c]))
            columns[count++] = describe(
                &all[c], heading_find(headings, result, name, ab_table_column_name(table, c)));
        for (size_t i = 0; cells_spread(call->out, &all[c]) && i < ab_table_width(table, c); i++)
            columns[count++] = (struct out_column){labels[i], labels[i], 0};
    }
    if (title->style & WITH_ACTIVE)
        columns[count++] = (struct out_column){"active", "Active", OUT_JSON};
    if (title->style & WITH_OSCILLATING)
        columns[count++] = (struct out_column){"oscillating", "Oscillating", OUT_JSON};
    for (size_t row = 0; row < ab_table_row_count(table) && !shown; row++)
        shown = shows_row(call->out, title, table, row);
    out_begin_table(call->out, name, shown ? title->label : NULL, columns, count);
}

void
report_rows(struct cli_call *call, const ab_result *result, const ab_table *table,
            const struct heading *headings)
{
    const struct heading *title = heading_find(headings, result, ab_table_name(table), NULL);
    const struct cells *all = open_columns(call, result, table, headings);
    const ab_network *network = ab_result_network(result);
    const char *patterns = ab_table_patterns(table, ab_table_find(table, "pattern"));
    size_t size = ab_network_variable_count(network) + 1, columns = ab_table_column_count(table);

    for (size_t row = 0; row < ab_table_row_count(table); row++) {
        if (!shows_row(call->out, title, table, row))
            continue;
        for (size_t c = 0; c < columns; c++)
            cells_write(call->out, &all[c], row);
        if (title->style & WITH_ACTIVE)
            names_in_pattern(call->out, network, patterns + row * size, '1');
        if (title->style & WITH_OSCILLATING)
            names_in_pattern(call->out, network, patterns + row * size, '*');
    }
}

/* The sum of a count in digits and another, in digits. */
static const char *
add_digits(struct cli_call *call, const char *digits, uint64_t amount)
{
    size_t length = strlen(digits);
    char *sum = (char *)cli_alloc(call, length + COUNT_SIZE, 1) + length + COUNT_SIZE - 1;

    while (length > 0 || amount > 0) {
        unsigned digit = amount % 10 + (length > 0 ? (unsigned)(digits[--length] - '0') : 0);
        amount = amount / 10 + digit / 10;
        *--sum = (char)('0' + digit % 10);
    }
    return sum;
}

void
report_end_table(struct cli_call *call, const ab_result *result, const ab_table *table,
                 const struct heading *headings, uint64_t listed)
{
    const ab_table *summary = ab_result_table(result, 0);
    const char *rows = heading_find(headings, result, ab_table_name(table), NULL)->rows_are;
    char name[NAME_SIZE], small[COUNT_SIZE];

    out_end_table(call->out);
    rows = rows != NULL ? rows : ab_table_name(table);
    snprintf(name, sizeof name, "%s" LEFT_OUT, rows);
    size_t column = ab_table_find(summary, name);
    if (column == SIZE_MAX)
        return;
    write_field(call, result, column, headings);

    double count = ab_result_number(result, name);
    const char *digits = ab_table_digits(summary, column, 0);
    if (digits == NULL)
        snprintf(small, sizeof small, "%.0f", count);
    digits = digits != NULL ? digits : small;
    snprintf(name, sizeof name, "%s_all_counted", rows);
    if (ab_result_number(result, name) == 0)
        out_remark(call->out,
                   "Left out: too many to count, but at least %s %s; raise --limit to see more.",
                   digits, rows);
    else if (count > 0)
        out_remark(call->out, "Left out: %s of %s %s%s.", digits, add_digits(call, digits, listed),
                   rows,
                   ab_result_is_exact(result) || listed >= model_limit(call)
                       ? "; raise --limit to see more"
                       : "");
}

void
report_tables(struct cli_call *call, const ab_result *result, const struct heading *headings)
{
    for (size_t i = 1; i < ab_result_table_count(result); i++) {
        const ab_table *table = ab_result_table(result, i);
        report_begin_table(call, result, table, headings);
        report_rows(call, result, table, headings);
        report_end_table(call, result, table, headings, ab_table_row_count(table));
    }
}

void
report_variables_with(struct cli_call *call, const ab_result *result, const char *pattern,
                      char digit, const char *label)
{
    const ab_table *summary = ab_result_table(result, 0);

    out_field(call->out, NULL, label);
    names_in_pattern(call->out, ab_result_network(result),
                     ab_table_patterns(summary, ab_table_find(summary, pattern)), digit);
}

void
report_scope(struct cli_call *call, const ab_result *result)
{
    if (strcmp(ab_result_method(result), "reached") == 0)
        out_remark(call->out, "The counts are of the states that the start reaches.");
}

ab_status
report_limits(struct cli_call *call, const ab_result *result)
{
    ab_status status = ab_result_status(result);

    if (status != AB_ERR_TIME_LIMIT && status != AB_ERR_NO_MEMORY)
        return AB_OK;
    return cli_fail(call, "the result is partial; raise %s, or fix some variables",
                    status == AB_ERR_TIME_LIMIT ? "--time-limit" : "--memory");
}

ab_status
report_result(struct cli_call *call, ab_status status, ab_result *const *result,
              const struct heading *headings)
{
    CLI_TRY(status);
    own_ab_result(call, *result);
    report_summary(call, *result, headings);
    report_tables(call, *result, headings);
    return report_limits(call, *result);
}

bool
report_lacks(const ab_table *table, const char *column)
{
    const double *numbers = report_numbers(table, column);

    for (size_t row = 0; numbers != NULL && row < ab_table_row_count(table); row++)
        if (isnan(numbers[row]))
            return true;
    return false;
}
