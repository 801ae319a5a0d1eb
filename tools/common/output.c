#include "common/output.h"

#include "common/grid.h"
#include "common/number.h"

#include <cJSON.h>
#include <csv.h>
#include <err.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    PENDING_BYTES = 1 << 16,
    MAX_LIST_DEPTH = 4,
    LINE_WIDTH = 100,
    NARROWEST_LINE = 20,
    WIDEST_LINE = 100000,
    READABLE_DIGITS = 12
};

enum value_kind {
    VALUE_TEXT,
    VALUE_NUMBER,
    VALUE_NULL
};

struct list {
    const char *separator;
    size_t separator_length;
    bool started;
};

struct out {
    enum out_format format;
    struct buffer text; /* on its way to standard output */
    bool started;       /* JSON has opened its object; people have seen something */

    struct out_column field;
    const struct out_column *columns; /* NULL outside a table */
    size_t column_count, column, rows;
    bool table_shown, row_started;
    struct buffer keys; /* for JSON, each shown column's key as it is written */
    size_t *key_ends;

    bool value_shown;
    struct buffer value; /* outside JSON, a value is gathered before it is placed */
    struct list lists[MAX_LIST_DEPTH];
    size_t depth;

    size_t line_width;
    struct grid grid; /* for people: the open table, or a run of fields */

    const char *csv_table;
    bool csv_found;
    struct buffer summary, table_names;
};

/* A shell keeps COLUMNS to itself unless it is exported, so a terminal is asked too. */
static size_t
line_width(void)
{
    const char *setting = getenv("COLUMNS");
    long width = setting != NULL ? strtol(setting, NULL, 10) : 0;
    struct winsize window;

    if (width <= 0)
        width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
    return width <= 0 ? LINE_WIDTH : (size_t)fmin(fmax((double)width, NARROWEST_LINE), WIDEST_LINE);
}

struct out *
out_new(enum out_format format, const char *table)
{
    struct out *out = cli_need(calloc(1, sizeof *out));

    out->format = format;
    out->line_width = line_width();
    out->csv_table = table;
    return out;
}

void
out_free(struct out *out)
{
    free(out->text.data);
    free(out->keys.data);
    free(out->key_ends);
    free(out->value.data);
    free(out->summary.data);
    free(out->table_names.data);
    free(out);
}

enum out_format
out_format(const struct out *out)
{
    return out->format;
}

static void
flush(struct out *out)
{
    cli_write(out->text.data, out->text.length);
    out->text.length = 0;
}

static void
add_json_string(struct buffer *buffer, const char *text)
{
    cJSON string = {.type = cJSON_String, .valuestring = (char *)text};
    size_t size = 6 * strlen(text) + 8; /* a byte may become \u001f */
    char *room = buffer_room(buffer, size);

    if (cJSON_PrintPreallocated(&string, room, (int)size, false))
        buffer->length += strlen(room);
}

/* Spreadsheets run a cell that begins like a formula; after an apostrophe it is text. */
static void
add_csv_string(struct buffer *buffer, const char *text, size_t length)
{
    size_t signs = 0, size = 2 * length + 3;

    while (signs < length && (text[signs] == '+' || text[signs] == '-'))
        signs++;
    bool formula = signs < length && strchr("=+-@\t\r", text[0]) != NULL;
    char *room = buffer_room(buffer, size);
    buffer->length += formula + csv_write(room + formula, size - formula, text, length);
    if (formula) {
        room[0] = '"';
        room[1] = '\'';
    }
}

static const char *
shown_name(const struct out *out, const struct out_column *column)
{
    if (column->hidden & out->format)
        return NULL;
    return out->format == OUT_PLAIN ? column->heading : column->key;
}

bool
out_wanted(const struct out *out)
{
    if (out->columns == NULL)
        return shown_name(out, &out->field) != NULL;
    return out->table_shown && shown_name(out, &out->columns[out->column]) != NULL;
}

static void
begin_json_member(struct out *out, const char *key)
{
    buffer_puts(&out->text, out->started ? ",\n  " : "{\n  ");
    out->started = true;
    add_json_string(&out->text, key);
    buffer_puts(&out->text, ": ");
}

static void
begin_json_cell(struct out *out)
{
    const size_t *ends = out->key_ends + out->column;

    if (!out->row_started && out->rows > 0)
        buffer_puts(&out->text, ",");
    buffer_add(&out->text, out->keys.data + ends[0], ends[1] - ends[0]);
}

static void
begin_json_table(struct out *out, const char *key)
{
    begin_json_member(out, key);
    buffer_puts(&out->text, "[");
    out->keys.length = 0;
    free(out->key_ends);
    out->key_ends = cli_need(calloc(out->column_count + 1, sizeof *out->key_ends));
    for (size_t i = 0; i < out->column_count; i++) {
        if (shown_name(out, &out->columns[i]) != NULL) {
            buffer_puts(&out->keys, out->keys.length > 0 ? ", " : "\n    {");
            add_json_string(&out->keys, out->columns[i].key);
            buffer_puts(&out->keys, ": ");
        }
        out->key_ends[i + 1] = out->keys.length;
    }
}

/* Ends the block that people were reading, and leaves a line before the next. */
static void
begin_paragraph(struct out *out)
{
    grid_end(&out->grid, &out->text);
    if (out->started)
        buffer_puts(&out->text, "\n");
    out->started = true;
}

/* Where to write the value, or NULL if it is not shown. */
static struct buffer *
begin_value(struct out *out)
{
    bool json = out->format == OUT_JSON;
    struct buffer *target = json ? &out->text : &out->value;

    if (out->depth == 0)
        out->value_shown = out_wanted(out);
    if (!out->value_shown)
        return NULL;
    if (out->depth > 0) {
        struct list *list = &out->lists[out->depth - 1];
        if (list->started)
            buffer_add(target, list->separator, list->separator_length);
        list->started = true;
    } else if (!json) {
        out->value.length = 0;
    } else if (out->columns != NULL) {
        begin_json_cell(out);
    } else {
        begin_json_member(out, out->field.key);
    }
    return target;
}

static void
add_csv_value(struct buffer *buffer, const struct buffer *value, enum value_kind kind)
{
    if (kind == VALUE_TEXT)
        add_csv_string(buffer, value->data, value->length);
    else
        buffer_add(buffer, value->data, value->length);
}

static void
place_field(struct out *out, enum value_kind kind)
{
    if (out->format == OUT_CSV) {
        add_csv_string(&out->summary, out->field.key, strlen(out->field.key));
        buffer_puts(&out->summary, ",");
        add_csv_value(&out->summary, &out->value, kind);
        buffer_puts(&out->summary, "\n");
    } else if (out->format == OUT_PLAIN && kind != VALUE_NULL) {
        if (out->grid.columns == NULL) {
            begin_paragraph(out);
            grid_begin(&out->grid, 2, out->line_width, false);
        }
        grid_add(&out->grid, out->field.heading, strlen(out->field.heading), false, &out->text);
        grid_add(&out->grid, out->value.data, out->value.length, false, &out->text);
    }
}

static void
place_cell(struct out *out, enum value_kind kind)
{
    if (out->format == OUT_CSV) {
        buffer_add(&out->text, ",", out->row_started);
        add_csv_value(&out->text, &out->value, kind);
    } else if (out->format == OUT_PLAIN) {
        grid_add(&out->grid, out->value.data, out->value.length, kind == VALUE_NUMBER, &out->text);
    }
    out->row_started = true;
}

static void
end_row(struct out *out)
{
    if (out->row_started && out->format != OUT_PLAIN)
        buffer_puts(&out->text, out->format == OUT_JSON ? "}" : "\n");
    out->rows += out->row_started;
    out->row_started = false;
    out->column = 0;
}

static void
end_value(struct out *out, enum value_kind kind)
{
    if (out->text.length >= PENDING_BYTES)
        flush(out);
    if (out->depth > 0)
        return;
    if (out->value_shown)
        (out->columns != NULL ? place_cell : place_field)(out, kind);
    if (out->columns != NULL && ++out->column == out->column_count)
        end_row(out);
}

static void
write_literal(struct out *out, const char *literal, enum value_kind kind)
{
    struct buffer *target = begin_value(out);

    if (target != NULL)
        buffer_puts(target, literal);
    end_value(out, kind);
}

void
out_null(struct out *out)
{
    write_literal(out,
                  out->format == OUT_JSON  ? "null"
                  : out->format == OUT_CSV ? ""
                                           : "-",
                  VALUE_NULL);
}

void
out_text(struct out *out, const char *text)
{
    if (text == NULL) {
        out_null(out);
        return;
    }
    struct buffer *target = begin_value(out);
    if (target != NULL)
        (out->format == OUT_JSON ? add_json_string : buffer_puts)(target, text);
    end_value(out, VALUE_TEXT);
}

void
out_mark(struct out *out, const char *mark)
{
    write_literal(out, mark, VALUE_NUMBER);
}

void
out_flag(struct out *out, bool flag)
{
    if (out->format == OUT_PLAIN)
        write_literal(out, flag ? "yes" : "no", VALUE_TEXT);
    else
        write_literal(out, flag ? "true" : "false", VALUE_NUMBER);
}

/* To six digits, as other numbers are, though it may be too large for a double. */
static void
write_magnitude(struct out *out, const char *digits)
{
    char text[2 * NUMBER_SIZE];
    size_t exponent = strlen(digits) - 1;

    snprintf(text, sizeof text, "%c.%.*s", digits[0], DBL_DIG, digits + 1);
    double leading = round(strtod(text, NULL) * 1e5) / 1e5;
    bool carries = leading >= 10;
    snprintf(text, sizeof text, "%ge+%zu", carries ? 1 : leading, exponent + carries);
    write_literal(out, text, VALUE_NUMBER);
}

void
out_digits(struct out *out, const char *digits)
{
    if (digits[0] == '\0')
        out_null(out);
    else if (out->format == OUT_PLAIN && out->columns != NULL && strlen(digits) > READABLE_DIGITS)
        write_magnitude(out, digits);
    else
        write_literal(out, digits, VALUE_NUMBER);
}

void
out_count(struct out *out, uint64_t count)
{
    struct buffer *target = begin_value(out);

    if (target != NULL)
        target->length += number_write_count(buffer_room(target, NUMBER_SIZE), count);
    end_value(out, VALUE_NUMBER);
}

void
out_number(struct out *out, double number)
{
    if (!isfinite(number)) {
        out_null(out);
        return;
    }
    struct buffer *target = begin_value(out);
    if (target != NULL) {
        char *room = buffer_room(target, NUMBER_SIZE);
        target->length += out->format == OUT_PLAIN ? number_write_short(room, number)
                                                   : number_write_exact(room, number);
    }
    end_value(out, VALUE_NUMBER);
}

void
out_begin_list(struct out *out, const char *separator)
{
    if (begin_value(out) == &out->text)
        buffer_puts(&out->text, "[");
    if (out->format == OUT_JSON)
        separator = ", ";
    out->lists[out->depth++] = (struct list){separator, strlen(separator), false};
}

void
out_begin_object(struct out *out)
{
    buffer_puts(begin_value(out), "{");
    out->lists[out->depth++] = (struct list){", ", 2, false};
}

void
out_key(struct out *out, const char *key)
{
    add_json_string(begin_value(out), key);
    buffer_puts(&out->text, ": ");
    out->lists[out->depth - 1].started = false;
}

void
out_end_object(struct out *out)
{
    out->depth--;
    buffer_puts(&out->text, "}");
    end_value(out, VALUE_TEXT);
}

void
out_prefix(struct out *out, const char *text)
{
    if (out->value_shown && out->format == OUT_PLAIN)
        buffer_puts(&out->value, text);
}

void
out_end_list(struct out *out)
{
    out->depth--;
    if (out->value_shown && out->format == OUT_JSON)
        buffer_puts(&out->text, "]");
    end_value(out, VALUE_TEXT);
}

void
out_field(struct out *out, const char *key, const char *label)
{
    out->field = (struct out_column){key, label, 0};
}

static bool
is_csv_table(struct out *out, const char *key)
{
    bool chosen = !out->csv_found && (out->csv_table == NULL || strcmp(out->csv_table, key) == 0);

    buffer_puts(&out->table_names, out->table_names.length > 0 ? ", " : "");
    buffer_puts(&out->table_names, key);
    out->csv_found |= chosen;
    return chosen;
}

static void
write_sentence(struct out *out, const char *sentence)
{
    begin_paragraph(out);
    while (*sentence != '\0') {
        struct grid_line line = grid_take_line(&sentence, out->line_width);
        for (const char *byte = line.text; byte < line.text + line.length; byte++)
            buffer_add(&out->text, out_is_control(*byte) ? "?" : byte, 1);
        buffer_puts(&out->text, "\n");
    }
}

void
out_begin_table(struct out *out, const char *key, const char *title,
                const struct out_column *columns, size_t count)
{
    size_t shown = 0;

    out->columns = columns;
    out->column_count = count;
    out->column = out->rows = 0;
    out->table_shown = (out->format == OUT_PLAIN ? title : key) != NULL &&
                       (out->format != OUT_CSV || is_csv_table(out, key));
    if (!out->table_shown)
        return;
    if (out->format == OUT_JSON) {
        begin_json_table(out, key);
        return;
    }
    if (out->format == OUT_PLAIN) {
        for (size_t i = 0; i < count; i++)
            shown += shown_name(out, &columns[i]) != NULL;
        write_sentence(out, title);
        grid_begin(&out->grid, shown, out->line_width, true);
    }
    for (size_t i = 0; i < count; i++)
        out_text(out, shown_name(out, &columns[i]));
    out->rows = 0;
}

void
out_repeat_columns(struct out *out, size_t count)
{
    if (out->table_shown && out->format == OUT_PLAIN && count <= out->grid.column_count)
        out->grid.repeated_count = count;
}

void
out_end_table(struct out *out)
{
    if (out->table_shown && out->format == OUT_JSON)
        buffer_puts(&out->text, out->rows > 0 ? "\n  ]" : "]");
    if (out->table_shown && out->format == OUT_PLAIN) {
        grid_end(&out->grid, &out->text);
        buffer_puts(&out->text, out->rows == 0 ? "  none\n" : "");
    }
    out->columns = NULL;
}

void
out_remark(struct out *out, const char *format, ...)
{
    char remark[1024];
    va_list args;

    va_start(args, format);
    vsnprintf(remark, sizeof remark, format, args);
    va_end(args);
    if (out->format == OUT_PLAIN) {
        write_sentence(out, remark);
    } else if (out->format == OUT_CSV) {
        flush(out);
        warnx("%s", remark);
    }
}

void
out_document(struct out *out, const char *bytes, size_t length)
{
    flush(out);
    cli_write(bytes, length);
}

const char *
out_finish(struct out *out, bool whole)
{
    grid_end(&out->grid, &out->text);
    if (out->format == OUT_JSON && out->started && out->columns == NULL && out->depth == 0)
        buffer_puts(&out->text, "\n}\n");
    /* After a failure the fields still hold, but must not stand in for a table that is missing. */
    if (out->summary.length > 0 && (whole || out->csv_table != NULL) &&
        is_csv_table(out, "summary")) {
        buffer_puts(&out->text, "\"name\",\"value\"\n");
        buffer_add(&out->text, out->summary.data, out->summary.length);
    }
    flush(out);
    if (out->csv_table == NULL || out->csv_found || (!whole && out->table_names.length == 0))
        return NULL;
    buffer_add(&out->table_names, "", 1);
    return out->table_names.data;
}
