/* A region that is a table of observations: the REVEAL algorithm. */
#include "base/memory.h"
#include "base/text.h"
#include "operational/region.h"

#include <asyncbool/builder.h>

enum {
    ROWS_PER_POLL = 1024
};

struct table {
    const char *const *names;
    size_t width, row_count;
    const uint8_t *states, *successors;
    const size_t *row_numbers;

    struct ab_rows distinct; /* each state's varying columns, noting its first row plus 1 */
    uint64_t *row;
    char *pattern;
};

static size_t
row_number(const struct table *table, size_t row)
{
    return table->row_numbers != NULL ? table->row_numbers[row] : row + 1;
}

/* Checks a row's values, and widens the pattern to enclose its state. */
static ab_status
read_row(ab_context *ctx, struct table *table, size_t row)
{
    const uint8_t *state = table->states + row * table->width;
    const uint8_t *successor = table->successors + row * table->width;

    for (size_t v = 0; v < table->width; v++) {
        if (state[v] > 1 || successor[v] > 1)
            return base_fail(ctx, AB_ERR_ARGUMENT, "row %zu gives %s a value other than 0 or 1",
                             row_number(table, row), table->names[v]);
        table->pattern[v] =
            (char)(row == 0 || table->pattern[v] == '0' + state[v] ? '0' + state[v] : '*');
    }
    return base_poll(ctx, 1);
}

static ab_status
add_row(ab_context *ctx, struct table *table, size_t row)
{
    const uint8_t *state = table->states + row * table->width;
    const uint8_t *successor = table->successors + row * table->width;
    uint32_t number;

    for (size_t v = 0, column = 0; v < table->width; v++)
        if (table->pattern[v] == '*')
            ab_put_bit(table->row, column++, state[v]);
    BASE_TRY(ab_rows_add(ctx, &table->distinct, table->row, &number));
    uint64_t *note = ab_row_note(&table->distinct, number);
    if (*note == 0)
        *note = row + 1;
    size_t first = (size_t)*note - 1;
    for (size_t v = 0; v < table->width; v++)
        if (successor[v] != table->successors[first * table->width + v])
            return base_fail(ctx, AB_ERR_ARGUMENT,
                             "rows %zu and %zu contradict each other: from the same state, %s "
                             "becomes %d in one and %d in the other",
                             row_number(table, first), row_number(table, row), table->names[v],
                             !successor[v], successor[v]);
    return base_poll(ctx, 1);
}

/* The regulators are always the varying columns, so each variable gets the same patterns. */
static ab_status
project_table(ab_context *ctx, void *data, uint32_t variable, const uint32_t *regulators,
              struct ab_rows *rows)
{
    const struct table *table = data;

    (void)regulators;
    for (uint32_t number = 0; number < table->distinct.table.count; number++) {
        size_t at = ((size_t)*ab_row_note(&table->distinct, number) - 1) * table->width;
        BASE_TRY(ab_rows_mark(ctx, rows, ab_row(&table->distinct, number),
                              table->successors[at + variable]));
        if (number % ROWS_PER_POLL == 0)
            BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

static ab_status
name_variables(ab_context *ctx, const struct table *table, ab_network **network)
{
    ab_builder *builder;
    ab_status status = ab_builder_new(ctx, &builder);

    for (size_t v = 0; v < table->width && status == AB_OK; v++)
        status = ab_builder_add_variable(ctx, builder, table->names[v], 1, NULL);
    if (status == AB_OK)
        status = ab_builder_finish(ctx, builder, network);
    ab_builder_free(builder);
    return status;
}

static ab_status
explain_table(ab_context *ctx, struct table *table, const ab_network *network, size_t limit,
              ab_operational **out)
{
    char states[16];

    base_stage(ctx, "comparing rows", 2 * (uint64_t)table->row_count);
    for (size_t row = 0; row < table->row_count; row++)
        BASE_TRY(read_row(ctx, table, row));
    for (size_t row = 0; row < table->row_count; row++)
        BASE_TRY(add_row(ctx, table, row));
    base_format(ctx, states, sizeof states, "%u", table->distinct.table.count);
    struct ab_region region = {network, true,          table->pattern, table->pattern,
                               states,  project_table, table};
    return ab_region_explain(ctx, &region, limit, out);
}

ab_status
ab_operational_from_table(ab_context *ctx, const char *const *names, size_t variable_count,
                          const uint8_t *states, const uint8_t *successors, size_t row_count,
                          const size_t *row_numbers, size_t limit, ab_operational **out)
{
    struct table table = {.names = names,
                          .width = variable_count,
                          .row_count = row_count,
                          .states = states,
                          .successors = successors,
                          .row_numbers = row_numbers};
    ab_network *network;

    BASE_ENTER(ctx, out, true);
    if (variable_count == 0 || row_count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT, "the table has no %s",
                         variable_count == 0 ? "variables" : "rows");
    BASE_REQUIRE(ctx, names != NULL && states != NULL && successors != NULL);
    BASE_TRY(name_variables(ctx, &table, &network));

    table.distinct = ab_rows_empty(network->variable_count);
    table.row = BASE_NEW(ctx, uint64_t, table.distinct.words);
    table.pattern = BASE_NEW(ctx, char, variable_count + 1);
    ab_status status = AB_ERR_NO_MEMORY;
    if (table.row != NULL && table.pattern != NULL)
        status = explain_table(ctx, &table, network, limit, out);
    ab_state_set_clear(&table.distinct.table);
    base_free(table.row);
    base_free(table.pattern);
    ab_network_free(network);
    return status;
}
