#include "result/writer.h"

#include "base/memory.h"
#include "base/text.h"
#include "network/network.h"
#include "result/order.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool
succeeds(struct ab_writer *w, ab_status status)
{
    if (w->status == AB_OK)
        w->status = status;
    return w->status == AB_OK;
}

/* Makes room in a growing array, unless the writer has failed. */
#define HAS_ROOM(w, array, capacity, needed)                                                       \
    ((w)->status == AB_OK && succeeds(w, BASE_RESERVE((w)->ctx, array, capacity, needed)))

const char *
ab_keep_text(struct ab_writer *w, const char *text)
{
    uint32_t number;
    if (w->status != AB_OK || text == NULL ||
        !succeeds(w, base_names_add(w->ctx, &w->result->texts, text, strlen(text), &number)))
        return NULL;
    return w->result->texts.names[number];
}

static bool
reserve_values(struct ab_writer *w, struct ab_table_column *column, uint64_t count)
{
    return count <= column->capacity ||
           succeeds(w, base_grow(w->ctx, &column->values, &column->capacity, count, column->size));
}

static void
add_offset(struct ab_writer *w, struct ab_offsets *offsets, size_t offset)
{
    if (HAS_ROOM(w, offsets->values, offsets->capacity, offsets->count + 1))
        offsets->values[offsets->count++] = (int64_t)offset;
}

static unsigned
depth_of(const struct ab_table_column *column)
{
    return column->heading.shape == AB_SHAPE_LISTS ? 2 : column->heading.shape == AB_SHAPE_LIST;
}

static struct ab_table_column *
add_column(struct ab_writer *w, ab_table *table, struct ab_heading heading)
{
    if (!HAS_ROOM(w, table->columns, table->column_capacity, table->column_count + 1))
        return NULL;
    struct ab_table_column *column = &table->columns[table->column_count++];
    *column = (struct ab_table_column){.heading = heading, .size = sizeof(double)};
    if (heading.type == AB_TYPE_TEXT)
        column->size = sizeof(char *);
    if (heading.type == AB_TYPE_PATTERN)
        column->size = (size_t)w->result->network->variable_count + 1;
    for (unsigned depth = 0; depth < depth_of(column); depth++)
        add_offset(w, &column->offsets[depth], 0);
    return w->status == AB_OK ? column : NULL;
}

static ab_table *
last_table(const struct ab_writer *w)
{
    return &w->result->tables[w->result->table_count - 1];
}

void
ab_begin_table(struct ab_writer *w, const char *name, size_t rows,
               const struct ab_heading *headings, size_t count)
{
    ab_result *result = w->result;
    if (!HAS_ROOM(w, result->tables, result->table_capacity, result->table_count + 1))
        return;
    result->tables[result->table_count++] = (ab_table){.name = name};
    base_stage(w->ctx, "listing the results", rows);
    w->column = 0;
    for (size_t i = 0; i < count; i++) {
        struct ab_table_column *column =
            headings[i].name != NULL ? add_column(w, last_table(w), headings[i]) : NULL;
        if (column != NULL)
            reserve_values(w, column, BASE_MAX(rows, 1));
    }
}

void
ab_begin_field(struct ab_writer *w, struct ab_heading heading)
{
    struct ab_table_column *column =
        w->status == AB_OK ? add_column(w, &w->result->tables[0], heading) : NULL;
    w->in_field = column != NULL && reserve_values(w, column, 1);
}

static struct ab_table_column *
current_column(const struct ab_writer *w)
{
    ab_table *summary = &w->result->tables[0];
    return w->in_field ? &summary->columns[summary->column_count - 1]
                       : &last_table(w)->columns[w->column];
}

static inline void
end_value(struct ab_writer *w)
{
    ab_table *table = last_table(w);
    if (w->depth > 0)
        return;
    if (w->in_field) {
        w->in_field = false;
    } else if (++w->column == table->column_count) {
        w->column = 0;
        succeeds(w, base_poll_loop(w->ctx, table->row_count++));
    }
}

/* Where the next value goes, which counts as written; NULL after a failure. */
BASE_INLINE void *
next_value(struct ab_writer *w)
{
    if (w->status != AB_OK)
        return NULL;
    struct ab_table_column *column = current_column(w);
    if (!reserve_values(w, column, column->count + 1))
        return NULL;
    void *value = column->values + column->count++ * column->size;
    end_value(w);
    return value;
}

void
ab_put_number(struct ab_writer *w, double value)
{
    double *number = next_value(w);
    if (number != NULL)
        *number = value;
}

void
ab_put_count(struct ab_writer *w, double count, const char *digits)
{
    if (count >= AB_INEXACT_COUNT && w->status == AB_OK) {
        struct ab_table_column *column = current_column(w);
        if (HAS_ROOM(w, column->digits, column->digit_capacity, column->count + 1))
            column->digits[column->count] = ab_keep_text(w, digits);
    }
    ab_put_number(w, count);
}

void
ab_put_whole(struct ab_writer *w, uint64_t count)
{
    char digits[sizeof "18446744073709551615"] = "";
    if ((double)count >= AB_INEXACT_COUNT)
        snprintf(digits, sizeof digits, "%" PRIu64, count);
    ab_put_count(w, (double)count, digits);
}

void
ab_put_digits(struct ab_writer *w, const char *digits)
{
    ab_put_count(w, base_parse_number(w->ctx, digits, NULL), digits);
}

void
ab_put_text(struct ab_writer *w, const char *text)
{
    if (w->status != AB_OK)
        return;
    const struct ab_table_column *column = current_column(w);
    bool is_pattern = column->heading.type == AB_TYPE_PATTERN;
    const char *kept = is_pattern ? NULL : ab_keep_text(w, text);
    void *value = next_value(w);

    if (value != NULL && is_pattern)
        ((char *)memcpy(value, text, column->size - 1))[column->size - 1] = '\0';
    else if (value != NULL)
        *(const char **)value = kept;
}

void
ab_begin_list(struct ab_writer *w)
{
    w->depth++;
}

void
ab_end_list(struct ab_writer *w)
{
    unsigned depth = --w->depth;
    if (w->status != AB_OK)
        return;
    struct ab_table_column *column = current_column(w);
    bool of_lists = depth + 1 < depth_of(column);
    add_offset(w, &column->offsets[depth],
               of_lists ? column->offsets[depth + 1].count - 1 : column->count);
    end_value(w);
}

/* Replaces an array of `known` items by one in the new order, in which the others are zero. */
static ab_status
reorder(ab_context *ctx, const struct ab_order *order, size_t size, char **items, size_t *known)
{
    char *moved = base_alloc(ctx, order->count, size);
    if (moved == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < order->count; i++)
        if (order->keys[i].row < *known)
            memcpy(moved + i * size, *items + order->keys[i].row * size, size);
    base_free(*items);
    *items = moved;
    *known = order->count;
    return base_poll(ctx, 0);
}

static ab_status
sort_by_patterns(ab_context *ctx, ab_table *table, const char *const names[2],
                 struct ab_order *order)
{
    BASE_TRY(ab_order_all(ctx, table->row_count, order));
    for (int i = 1; i >= 0; i--) {
        const struct ab_table_column *column = &table->columns[ab_table_find(table, names[i])];
        BASE_TRY(ab_order_by_pattern(ctx, column->values, column->size, order));
    }
    for (size_t c = 0; c < table->column_count; c++) {
        struct ab_table_column *column = &table->columns[c];
        char *digits = (char *)column->digits;

        BASE_TRY(reorder(ctx, order, column->size, &column->values, &column->capacity));
        if (digits == NULL)
            continue;
        ab_status status = reorder(ctx, order, sizeof(char *), &digits, &column->digit_capacity);
        column->digits = (const char **)digits;
        BASE_TRY(status);
    }
    return AB_OK;
}

void
ab_sort_by_patterns(struct ab_writer *w, const char *first, const char *second)
{
    struct ab_order order = {0};

    if (w->status == AB_OK && last_table(w)->row_count > 1)
        succeeds(w, sort_by_patterns(w->ctx, last_table(w), (const char *const[]){first, second},
                                     &order));
    ab_order_clear(&order);
}

static void
add_labels(struct ab_writer *w, struct ab_table_column *column, const char *const *labels)
{
    column->labels = BASE_NEW(w->ctx, const char *, column->width);
    if (succeeds(w, column->labels != NULL ? AB_OK : AB_ERR_NO_MEMORY))
        for (size_t i = 0; i < column->width; i++)
            column->labels[i] = ab_keep_text(w, labels[i]);
}

void
ab_add_vectors(struct ab_writer *w, double *matrix, size_t rows, const struct ab_vectors *parts,
               size_t count)
{
    size_t stride = 0, first = 0;
    bool taken = false;

    for (size_t i = 0; i < count; i++)
        stride += parts[i].width;
    for (size_t i = 0; i < count && w->status == AB_OK; first += parts[i++].width) {
        struct ab_table_column *column = add_column(
            w, last_table(w), (struct ab_heading){parts[i].name, AB_TYPE_NUMBER, AB_SHAPE_VECTOR});
        if (column == NULL)
            break;
        column->values = (char *)(matrix + (rows > 0 ? first : 0));
        column->count = rows > 0 ? (rows - 1) * stride + parts[i].width : 0;
        column->width = parts[i].width;
        column->stride = stride;
        column->borrowed = taken;
        taken = true;
        last_table(w)->row_count = rows;
        if (parts[i].labels != NULL)
            add_labels(w, column, parts[i].labels);
    }
    if (!taken)
        base_free(matrix);
}

void
ab_field_number(struct ab_writer *w, const char *name, double value)
{
    ab_begin_field(w, (struct ab_heading)AB_COLUMN(name, NUMBER));
    ab_put_number(w, value);
}

void
ab_field_count(struct ab_writer *w, const char *name, double count, const char *digits)
{
    ab_begin_field(w, (struct ab_heading)AB_COLUMN(name, COUNT));
    ab_put_count(w, count, digits);
}

void
ab_field_whole(struct ab_writer *w, const char *name, uint64_t count)
{
    ab_begin_field(w, (struct ab_heading)AB_COLUMN(name, COUNT));
    ab_put_whole(w, count);
}

void
ab_field_flag(struct ab_writer *w, const char *name, bool flag)
{
    ab_begin_field(w, (struct ab_heading)AB_COLUMN(name, FLAG));
    ab_put_number(w, flag);
}

void
ab_field_text(struct ab_writer *w, const char *name, const char *text)
{
    ab_begin_field(w, (struct ab_heading)AB_COLUMN(name, TEXT));
    ab_put_text(w, text);
}

void
ab_field_pattern(struct ab_writer *w, const char *name, const char *pattern)
{
    ab_begin_field(w, (struct ab_heading)AB_COLUMN(name, PATTERN));
    ab_put_text(w, pattern);
}

void
ab_field_texts(struct ab_writer *w, const char *name, const char *const *texts, size_t count)
{
    ab_begin_field(w, (struct ab_heading)AB_LIST(name, TEXT));
    ab_begin_list(w);
    for (size_t i = 0; i < count; i++)
        ab_put_text(w, texts[i]);
    ab_end_list(w);
}

/* Subtracts in place, and returns the first digit that counts. */
static const char *
subtract(char *digits, uint64_t amount)
{
    for (size_t i = strlen(digits); i-- > 0;) {
        int digit = digits[i] - '0' - (int)(amount % 10);
        amount = amount / 10 + (digit < 0);
        digits[i] = (char)('0' + (digit + 10) % 10);
    }
    while (digits[0] == '0' && digits[1] != '\0')
        digits++;
    return digits;
}

void
ab_field_left_out(struct ab_writer *w, const char *name, double total, const char *digits,
                  uint64_t listed)
{
    if (w->status != AB_OK || !(total >= AB_INEXACT_COUNT)) {
        ab_field_count(w, name, total - (double)listed, NULL);
        return;
    }
    char *copy = base_copy_text(w->ctx, digits, strlen(digits));
    if (succeeds(w, copy != NULL ? AB_OK : AB_ERR_NO_MEMORY) && copy != NULL) {
        ab_begin_field(w, (struct ab_heading)AB_COLUMN(name, COUNT));
        ab_put_digits(w, subtract(copy, listed));
    }
    base_free(copy);
}

void
ab_field_method(struct ab_writer *w, const char *method, bool exact, ab_status partial)
{
    ab_field_text(w, "method", method);
    ab_field_flag(w, "exact", exact);
    ab_field_flag(w, "partial", partial != AB_OK);
    if (w->status == AB_OK) {
        w->result->method = method;
        w->result->exact = exact;
        w->result->status = partial;
    }
}

static void
write_variables(struct ab_writer *w, const ab_network *network)
{
    bool displayed = false;

    ab_begin_field(w, (struct ab_heading)AB_LIST("variables", VARIABLE));
    ab_begin_list(w);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        ab_put_number(w, v);
        displayed |=
            strcmp(ab_network_display_name(network, v), ab_network_species_name(network, v)) != 0;
    }
    ab_end_list(w);
    if (!displayed)
        return;
    ab_begin_field(w, (struct ab_heading)AB_LIST("display_names", TEXT));
    ab_begin_list(w);
    for (uint32_t v = 0; v < network->variable_count; v++)
        ab_put_text(w, ab_network_display_name(network, v));
    ab_end_list(w);
}

void
ab_writer_open(ab_context *ctx, const ab_network *network, struct ab_writer *w)
{
    *w = (struct ab_writer){.ctx = ctx, .result = BASE_NEW(ctx, ab_result, 1)};
    if (w->result == NULL) {
        w->status = AB_ERR_NO_MEMORY;
        return;
    }
    w->result->network = base_retain(network);
    ab_begin_table(w, "summary", 1, NULL, 0);
    if (w->status == AB_OK)
        last_table(w)->row_count = 1;
    write_variables(w, network);
}

ab_status
ab_writer_finish(struct ab_writer *w, ab_status status, ab_result **out)
{
    *out = succeeds(w, status) ? w->result : NULL;
    if (*out == NULL)
        ab_result_free(w->result);
    w->result = NULL;
    return w->status;
}
