#include "listing.h"

#include "cells.h"
#include "comparison.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    NAME_SIZE = 64,
    COUNT_SIZE = 24 /* the digits of a uint64_t, and one to carry */
};

static const char *const tally_headings[] = {"Variables on", "Off", "Free"};

struct listing {
    struct cli_call *call;
    const ab_result *result;
    const ab_table *table;
    const struct heading *headings, *title;
    struct page page;
    struct cells *columns;
    const char *patterns; /* of the column "pattern", or NULL */
    bool numbered;        /* people see the rows by number, and their patterns compared */
    size_t rows;          /* the first ones, which are written */
    bool rest_is_zero;
};

void
listing_field(struct cli_call *call, const ab_result *result, size_t column,
              const struct heading *headings)
{
    const ab_table *summary = ab_result_table(result, 0);
    const struct heading *heading =
        heading_find(headings, result, "summary", ab_table_column_name(summary, column));
    struct cells cells = cells_open(call->out, result, summary, column, heading);
    struct out_column field = cells_describe(&cells, heading);

    if ((heading->with != NULL && !(ab_result_number(result, heading->with) > 0)) ||
        (heading->without != NULL && !isnan(ab_result_number(result, heading->without))))
        field.heading = NULL;
    if ((field.hidden & out_format(call->out)) == 0) {
        out_field(call->out, field.key, field.heading);
        cells_write(call->out, &cells, 0);
    }
}

static const struct heading *
column_heading(const struct listing *l, const char *column)
{
    return heading_find(l->headings, l->result, ab_table_name(l->table), column);
}

static void
show_fractions(const struct cells *cells, size_t rows, uint8_t *shown)
{
    size_t stride = ab_table_stride(cells->table, cells->column);

    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < ab_table_width(cells->table, cells->column); i++)
            shown[i] |=
                cells->numbers[row * stride + i] != 0 && cells->numbers[row * stride + i] != 1;
}

static ab_status
choose_entries(const struct listing *l, struct cells *cells)
{
    size_t width = ab_table_width(l->table, cells->column);
    uint8_t *shown = cli_alloc(l->call, width, 1);

    cells->shown = shown;
    if (cells->style & FRACTIONS_ONLY) {
        show_fractions(cells, l->rows, shown);
    } else if (ab_table_width(l->table, ab_table_find(l->table, "phenotypes")) == 0) {
        CLI_TRY(names_outputs(l->call, cells->network, shown));
        cells->shown = memchr(shown, true, width) != NULL ? shown : NULL;
    }
    return AB_OK;
}

static ab_status
open_columns(struct listing *l)
{
    l->columns = cli_alloc(l->call, ab_table_column_count(l->table), sizeof *l->columns);
    for (size_t c = 0; c < ab_table_column_count(l->table); c++) {
        l->columns[c] = cells_open(l->call->out, l->result, l->table, c,
                                   column_heading(l, ab_table_column_name(l->table, c)));
        if (l->columns[c].style & (READOUTS_ONLY | FRACTIONS_ONLY))
            CLI_TRY(choose_entries(l, &l->columns[c]));
    }
    return AB_OK;
}

/* The rows up to the end of a screenful of those that people see. */
static size_t
rows_for_a_screenful(const struct listing *l)
{
    size_t rows = 0;

    for (size_t shown = 0; rows < l->rows; rows++)
        if (l->title->shows_row(l->table, rows) && shown++ == SCREENFUL)
            break;
    return rows;
}

/* Unless --limit says otherwise, people get no more rows than they can take in. */
static void
choose_rows(struct listing *l)
{
    const struct out *out = l->call->out;
    const double *probabilities =
        ab_table_numbers(l->table, ab_table_find(l->table, "probability"));
    size_t all = l->rows = ab_table_row_count(l->table);

    if (out_format(out) != OUT_PLAIN)
        return;
    l->numbered = l->patterns != NULL && l->title->label != NULL &&
                  (l->title->style & NOT_COMPARED) == 0 &&
                  column_heading(l, "pattern")->label != NULL &&
                  ((l->title->style & (COMPARED | WITH_ACTIVE)) ||
                   names_replace_patterns(out, ab_result_network(l->result)));
    if (model_has_limit(l->call))
        return;
    if (l->title->style & ONE_SCREENFUL)
        l->rows = rows_for_a_screenful(l);
    /* Other tables refer to rows that have their own numbers. */
    if (l->numbered && l->rows > MOST_COMPARED && (l->title->style & OWN_NUMBERS) == 0)
        l->rows = MOST_COMPARED;
    if ((l->title->style & WITHOUT_ZEROS) == 0)
        return;
    while (l->rows > 1 && probabilities[l->rows - 1] == 0)
        l->rows--;
    l->rest_is_zero = l->rows < all && probabilities[l->rows] == 0;
}

static bool
adds_numbers(const struct listing *l)
{
    return l->numbered && (l->title->style & OWN_NUMBERS) == 0;
}

/* Rows that have only a pattern, and one too long to show, would otherwise be bare numbers. */
static bool
adds_tally(const struct listing *l)
{
    return l->numbered && ab_table_column_count(l->table) == 1 &&
           names_replace_patterns(l->call->out, ab_result_network(l->result));
}

static void
write_tally(struct out *out, const ab_network *network, const char *pattern)
{
    uint64_t on = 0, off = 0, open = 0;

    for (size_t v = 0; v < ab_network_variable_count(network);
         v += ab_network_max_level(network, v)) {
        struct levels levels = names_levels(network, pattern, v);
        ++*(levels.low < levels.high ? &open : levels.high > 0 ? &on : &off);
    }
    out_count(out, on);
    out_count(out, off);
    out_count(out, open);
}

static bool
shows_row(const struct listing *l, size_t row)
{
    return out_format(l->call->out) != OUT_PLAIN || l->title->shows_row == NULL ||
           l->title->shows_row(l->table, row);
}

static bool
names_plain_column(const ab_table *table, const char *name)
{
    size_t column = ab_table_find(table, name);

    return column != SIZE_MAX && ab_table_shape(table, column) != AB_SHAPE_VECTOR;
}

static bool
names_entry(const ab_table *table, const char *name)
{
    for (size_t c = 0; c < ab_table_column_count(table); c++) {
        const char *const *labels = ab_table_labels(table, c);
        for (size_t i = 0; labels != NULL && i < ab_table_width(table, c); i++)
            if (strcmp(labels[i], name) == 0)
                return true;
    }
    return false;
}

/* A name that the table has taken gets the first number that no entry has, as in time_2. */
static const char *
entry_key(const struct listing *l, const char *name)
{
    size_t size = strlen(name) + COUNT_SIZE, copy = 2;

    if (!names_plain_column(l->table, name))
        return name;
    char *key = cli_alloc(l->call, size, 1);
    do
        snprintf(key, size, "%s_%zu", name, copy++);
    while (names_entry(l->table, key));
    return key;
}

static struct out_column
describe_entry(const struct listing *l, const struct cells *cells, size_t entry)
{
    const char *name = ab_table_labels(l->table, cells->column)[entry], *label = name;
    struct label room;

    if (cells->style & AS_NUMBERS) {
        snprintf(room.text, sizeof room.text, "No. %zu", entry + 1);
        label = room.text;
    } else if (strcmp(ab_table_column_name(l->table, cells->column), "variables") == 0) {
        label = names_label(l->call->out, cells->network, entry, &room);
    }
    if (label == room.text)
        label = memcpy(cli_alloc(l->call, strlen(label) + 1, 1), label, strlen(label));
    return (struct out_column){entry_key(l, name), label, 0};
}

static size_t
describe_column(const struct listing *l, const struct cells *cells, struct out_column *columns)
{
    const char *name = ab_table_column_name(l->table, cells->column);
    size_t count = 0;

    if (!cells_spread(l->call->out, cells)) {
        *columns = cells_describe(cells, column_heading(l, name));
        if (strcmp(name, "pattern") == 0 && names_replace_patterns(l->call->out, cells->network))
            columns->heading = NULL;
        return 1;
    }
    for (size_t i = 0; i < ab_table_width(l->table, cells->column); i++)
        if (cells->shown == NULL || cells->shown[i])
            columns[count++] = describe_entry(l, cells, i);
    return count;
}

static void
begin_table(const struct listing *l)
{
    size_t count = 0, room = 3 + CLI_LENGTH(tally_headings);
    bool shown = (l->title->style & IF_ANY) == 0;

    for (size_t c = 0; c < ab_table_column_count(l->table); c++)
        room += 1 + ab_table_width(l->table, c);
    struct out_column *columns = cli_alloc(l->call, room, sizeof *columns);
    if (adds_numbers(l))
        columns[count++] = (struct out_column){NULL, "No.", 0};
    for (size_t c = 0; c < ab_table_column_count(l->table); c++)
        count += describe_column(l, &l->columns[c], columns + count);
    for (size_t i = 0; i < CLI_LENGTH(tally_headings) && adds_tally(l); i++)
        columns[count++] = (struct out_column){NULL, tally_headings[i], 0};
    if (l->title->style & WITH_ACTIVE)
        columns[count++] = (struct out_column){"active", NULL, OUT_JSON};
    if (l->title->style & WITH_OSCILLATING)
        columns[count++] = (struct out_column){"oscillating", NULL, OUT_JSON};
    for (size_t row = 0; row < l->rows && !shown; row++)
        shown = shows_row(l, row);
    out_begin_table(l->call->out, ab_table_name(l->table), shown ? l->title->label : NULL, columns,
                    count);
    if (ab_table_find(l->table, "source") == 0 && ab_table_find(l->table, "target") == 1)
        out_repeat_columns(l->call->out, 2);
}

static void
write_rows(const struct listing *l)
{
    const ab_network *network = ab_result_network(l->result);
    size_t size = ab_network_variable_count(network) + 1, columns = ab_table_column_count(l->table);
    struct out *out = l->call->out;

    for (size_t row = 0; row < l->rows; row++) {
        if (!shows_row(l, row))
            continue;
        if (adds_numbers(l))
            out_count(out, l->page.rows_before + row + 1);
        for (size_t c = 0; c < columns; c++)
            cells_write(out, &l->columns[c], row);
        if (adds_tally(l))
            write_tally(out, network, l->patterns + row * size);
        if (l->title->style & WITH_ACTIVE)
            names_in_pattern(out, network, l->patterns + row * size, '1');
        if (l->title->style & WITH_OSCILLATING)
            names_in_pattern(out, network, l->patterns + row * size, '*');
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

/* A sample or a partial search may count attractors that it cannot list. */
static bool
could_list_more(const struct listing *l)
{
    size_t in_table = ab_table_row_count(l->table);

    return ab_result_is_exact(l->result) || l->rows < in_table ||
           l->page.rows_before + in_table >= model_limit(l->call) ||
           (ab_result_status(l->result) == AB_OK && (l->title->style & WITHOUT_ZEROS) == 0);
}

/* Such as "trap spaces" for the key "trap_spaces", or "trap space" for one. */
static void
name_rows(char *name, const char *key, bool one)
{
    size_t length = (size_t)snprintf(name, NAME_SIZE, "%s", key);

    for (char *gap = name; (gap = strchr(gap, '_')) != NULL;)
        *gap = ' ';
    if (one && length < NAME_SIZE && name[length - 1] == 's')
        name[length - 1] = '\0';
}

static void
remark_left_out(const struct listing *l, const char *key, const char *beyond_table)
{
    size_t in_table = ab_table_row_count(l->table);
    const char *count = add_digits(l->call, beyond_table, in_table - l->rows);
    struct out *out = l->call->out;
    const char *noun = l->title->rows_read_as != NULL ? l->title->rows_read_as : key;
    bool one = strcmp(count, "1") == 0;
    char name[NAME_SIZE], rows[NAME_SIZE], counted[NAME_SIZE];

    snprintf(name, sizeof name, "%s_all_counted", key);
    name_rows(rows, noun, false);
    name_rows(counted, noun, one);
    if (ab_result_number(l->result, name) == 0)
        out_remark(out,
                   "Left out: too many to count, but at least %s %s; raise --limit to see more.",
                   count, counted);
    else if (l->rest_is_zero)
        out_remark(out, "Left out: %s %s %s; give --limit to see %s.", count, counted,
                   ab_result_is_exact(l->result) ? "of probability 0"
                                                 : "that no trajectory reached",
                   one ? "it" : "them");
    else if (strcmp(count, "0") != 0)
        out_remark(out, "Left out: %s of %s %s%s.", count,
                   add_digits(l->call, beyond_table, l->page.rows_before + in_table), rows,
                   could_list_more(l) ? "; raise --limit to see more" : "");
}

static void
write_left_out(const struct listing *l)
{
    const ab_table *summary = ab_result_table(l->result, 0);
    const char *rows = l->title->rows_are != NULL ? l->title->rows_are : ab_table_name(l->table);
    char name[NAME_SIZE], small[COUNT_SIZE];

    snprintf(name, sizeof name, "%s" LEFT_OUT, rows);
    size_t column = ab_table_find(summary, name);
    const char *digits = "0";
    if (column != SIZE_MAX) {
        listing_field(l->call, l->result, column, l->headings);
        digits = ab_table_digits(summary, column, 0);
    }
    double count = column != SIZE_MAX ? ab_result_number(l->result, name) : 0;
    if (digits == NULL && !isnan(count))
        snprintf(small, sizeof small, "%.0f", count);
    if (!isnan(count))
        remark_left_out(l, rows, digits != NULL ? digits : small);
    else if (l->rows < ab_table_row_count(l->table))
        out_remark(l->call->out, "Left out: further %s; raise --limit to see more.", rows);
}

static const char *
meaning_of_asterisk(const char *table)
{
    return strcmp(table, "attractors") == 0                                   ? "oscillating"
           : strcmp(table, "trap_spaces") == 0 || strcmp(table, "nodes") == 0 ? "free"
                                                                              : "changing";
}

/* For people each page is a table of its own, since its patterns are compared after it. */
ab_status
listing_page(struct cli_call *call, const ab_result *result, const ab_table *table,
             const struct heading *headings, struct page page)
{
    bool for_people = out_format(call->out) == OUT_PLAIN;
    struct listing l = {call,
                        result,
                        table,
                        headings,
                        heading_find(headings, result, ab_table_name(table), NULL),
                        page,
                        .patterns = ab_table_patterns(table, ab_table_find(table, "pattern"))};

    choose_rows(&l);
    CLI_TRY(open_columns(&l));
    if (page.rows_before == 0 || for_people)
        begin_table(&l);
    write_rows(&l);
    if (page.is_last || for_people)
        out_end_table(call->out);
    if (page.is_last)
        write_left_out(&l);
    for (size_t c = 0; c < ab_table_column_count(table); c++)
        if ((l.columns[c].style & READOUTS_ONLY) && l.columns[c].shown != NULL)
            out_remark(call->out, "For another variable, give it as a --phenotype; --csv has all.");
    if (!l.numbered)
        return AB_OK;
    return comparison_write(call, (struct comparison){ab_result_network(result), l.patterns, l.rows,
                                                      page.rows_before + adds_numbers(&l),
                                                      meaning_of_asterisk(ab_table_name(table))});
}

ab_status
listing_table(struct cli_call *call, const ab_result *result, const ab_table *table,
              const struct heading *headings)
{
    return listing_page(call, result, table, headings, (struct page){0, true});
}
