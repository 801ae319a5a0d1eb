#include "base/sheet.h"

#include "base/file.h"
#include "base/memory.h"

#include <csv.h>
#include <string.h>

#define MAX_TEXT ((size_t)INT32_MAX)

enum {
    MAX_CELL = 65536,
    SAMPLED_LINES = 200,
    COUNTED_BYTES = 1 << 20 /* between two polls */
};

void
base_sheet_clear(struct base_sheet *sheet)
{
    base_free(sheet->text.data);
    base_free(sheet->cells);
    base_free(sheet->rows);
}

void
base_sheet_locate(base_context *ctx, const struct base_sheet *sheet, size_t row)
{
    if (sheet->path != NULL)
        base_prefix_error(ctx, "%s:%zu: ", sheet->path, sheet->rows[row].line);
    else if (row > 0)
        base_prefix_error(ctx, "row %zu: ", row);
}

size_t
base_sheet_filled(const struct base_sheet *sheet, size_t row)
{
    size_t width = sheet->rows[row].width;

    while (sheet->numbers == NULL && width > 0 && base_sheet_text(sheet, row, width - 1)[0] == '\0')
        width--;
    return width;
}

struct builder {
    base_context *ctx;
    struct base_sheet *sheet;
    size_t row_first, row_line;
    bool row_has_text;
    base_status status;
};

static struct builder
start_sheet(base_context *ctx, struct base_sheet *sheet)
{
    sheet->text.ctx = ctx;
    base_append(&sheet->text, "", 1); /* all empty cells share this */
    return (struct builder){.ctx = ctx, .sheet = sheet, .status = sheet->text.status};
}

/* The length of the space, plain or no-break, that starts `length` bytes; 0 if none does. */
static size_t
space_at(const char *text, size_t length)
{
    if (length >= 1 && (text[0] == ' ' || text[0] == '\t'))
        return 1;
    return length >= 2 && text[0] == '\xC2' && text[1] == '\xA0' ? 2 : 0;
}

static base_status
make_room(struct base_sheet *sheet, size_t length)
{
    struct base_text *text = &sheet->text;

    if (text->length + length > MAX_TEXT + 1)
        return base_fail(text->ctx, BASE_STATUS(ERR_TOO_LARGE), "a table may hold 2 GiB of text");
    return BASE_RESERVE(text->ctx, text->data, text->capacity, text->length + length + 1);
}

static void
keep_cell(void *text, size_t length, void *argument)
{
    struct builder *builder = argument;
    struct base_sheet *sheet = builder->sheet;

    if (builder->status != BASE_OK || (length == 0 && sheet->separator == ' '))
        return;
    builder->status =
        BASE_RESERVE(builder->ctx, sheet->cells, sheet->cell_capacity, sheet->cell_count + 1);
    if (builder->status == BASE_OK && length > 0)
        builder->status = make_room(sheet, length);
    if (builder->status != BASE_OK)
        return;
    sheet->cells[sheet->cell_count++] = length > 0 ? (uint32_t)sheet->text.length : 0;
    if (length > 0) {
        memcpy(sheet->text.data + sheet->text.length, text, length);
        sheet->text.data[sheet->text.length + length] = '\0';
        sheet->text.length += length + 1;
        builder->row_has_text = true;
    }
}

static void
add_text(struct builder *builder, const char *text, size_t length)
{
    for (size_t skip; (skip = space_at(text, length)) > 0; length -= skip)
        text += skip;
    while (length > 0) {
        if (space_at(text + length - 1, 1) == 1)
            length--;
        else if (length >= 2 && space_at(text + length - 2, 2) == 2)
            length -= 2;
        else
            break;
    }
    keep_cell((void *)text, length, builder);
}

static void
add_cell(void *text, size_t length, void *builder)
{
    add_text(builder, text, length);
}

static void
end_row(int terminator, void *argument)
{
    struct builder *builder = argument;
    struct base_sheet *sheet = builder->sheet;

    (void)terminator;
    if (!builder->row_has_text && sheet->path != NULL) {
        sheet->cell_count = builder->row_first;
    } else if (builder->status == BASE_OK) {
        builder->status =
            BASE_RESERVE(builder->ctx, sheet->rows, sheet->row_capacity, sheet->row_count + 1);
        if (builder->status == BASE_OK)
            sheet->rows[sheet->row_count++] =
                (struct base_row){.first = builder->row_first,
                                  .width = sheet->cell_count - builder->row_first,
                                  .line = builder->row_line};
    }
    builder->row_first = sheet->cell_count;
    builder->row_has_text = false;
    builder->row_line = 0;
}

static const char *
next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : line[0] != '\0');
}

/*
 * Counts lines, not characters, and lets commas yield to the others: they also occur in numbers.
 * Spaces occur in titles and names, so they separate only where hardly anything else does.
 */
static char
find_separator(const char *text)
{
    static const char candidates[] = "\t;, ";
    size_t lines[4] = {0}, sampled = 0;

    for (const char *line = text; *line != '\0' && sampled < SAMPLED_LINES;
         line = next_line(line)) {
        bool quoted = false, has[4] = {false};
        size_t length = line[0] == '#' ? 0 : strcspn(line, "\r\n");
        while (length > 0 && line[length - 1] == ' ')
            length--;
        for (size_t i = 0; i < length; i++) {
            quoted ^= line[i] == '"';
            for (size_t c = 0; c < 4; c++)
                has[c] |= !quoted && line[i] == candidates[c];
        }
        for (size_t c = 0; c < 4; c++)
            lines[c] += has[c];
        sampled += length > 0;
    }
    size_t most = BASE_MAX(lines[0], BASE_MAX(lines[1], lines[2]));
    if (4 * most < lines[3])
        return ' ';
    return candidates[2 * lines[0] > most ? 0 : 2 * lines[1] > most ? 1 : 2];
}

static void *
refuse_to_grow(void *buffer, size_t size)
{
    (void)buffer;
    (void)size;
    return NULL;
}

/* Enough for every cell, so that a large table is not copied as it grows. */
static base_status
reserve_cells(base_context *ctx, const char *text, size_t length, struct base_sheet *sheet)
{
    size_t count = 1;

    for (size_t start = 0; start < length; start += COUNTED_BYTES) {
        size_t end = BASE_MIN(length, start + COUNTED_BYTES);
        for (size_t i = start; i < end; i++)
            count += text[i] == sheet->separator || text[i] == '\n';
        BASE_TRY(base_poll(ctx, 0));
    }
    return BASE_RESERVE(ctx, sheet->cells, sheet->cell_capacity, count);
}

/* The cells overwrite the file's text, behind the parser: none is longer than it was there. */
static base_status
open_parser(base_context *ctx, struct base_sheet *sheet, size_t cell_size,
            struct csv_parser *parser)
{
    /* libcsv's allocation hook takes no context, so it gets its one buffer from us. */
    csv_init(parser, CSV_REPALL_NL);
    csv_set_realloc_func(parser, refuse_to_grow);
    csv_set_delim(parser, (unsigned char)sheet->separator);
    parser->entry_buf = BASE_NEW(ctx, unsigned char, cell_size);
    parser->entry_size = cell_size;
    sheet->text.length = 1;
    return parser->entry_buf != NULL ? BASE_OK : BASE_STATUS(ERR_NO_MEMORY);
}

static base_status
split_cells(base_context *ctx, const char *text, struct csv_parser *parser,
            struct base_sheet *sheet)
{
    struct builder builder = {.ctx = ctx, .sheet = sheet};
    size_t number = 0;

    for (const char *line = text, *end; *line != '\0'; line = end) {
        end = next_line(line);
        size_t length = (size_t)(end - line);
        number++;
        builder.row_line = builder.row_line > 0 ? builder.row_line : number;
        if (csv_parse(parser, line, length, add_cell, end_row, &builder) != length)
            return base_fail(ctx, BASE_STATUS(ERR_SYNTAX),
                             "%s:%zu: a cell is longer than %d bytes; is a quote left open?",
                             sheet->path, builder.row_line, MAX_CELL);
        BASE_TRY(builder.status);
        BASE_TRY(base_poll(ctx, length));
    }
    csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(parser, add_cell, end_row, &builder) != 0)
        return base_fail(ctx, BASE_STATUS(ERR_SYNTAX), "%s:%zu: a quote is opened and never closed",
                         sheet->path, builder.row_line);
    return builder.status;
}

static base_status
split_lines(base_context *ctx, const char *text, struct csv_parser *parser,
            struct base_sheet *sheet)
{
    struct builder builder = {.ctx = ctx, .sheet = sheet};
    size_t number = 0;

    for (const char *line = text, *next; *line != '\0'; line = next) {
        size_t length = strcspn(line, "\r\n");

        next = next_line(line + length);
        builder.row_line = ++number;
        if (strncmp(line, "# ", 2) != 0) {
            csv_parse(parser, line, length, keep_cell, end_row, &builder);
            csv_fini(parser, keep_cell, end_row, &builder);
        }
        BASE_TRY(builder.status);
        BASE_TRY(base_poll(ctx, (size_t)(next - line)));
    }
    return BASE_OK;
}

static size_t
longest_line(const char *text)
{
    size_t longest = 0;

    for (const char *next; *text != '\0'; text = next) {
        next = next_line(text);
        longest = BASE_MAX(longest, (size_t)(next - text));
    }
    return longest;
}

/* Leaves in `*out` the text after any byte order mark. */
static base_status
read_text(base_context *ctx, const char *path, base_separator_fn *choose_separator,
          struct base_sheet *sheet, const char **out)
{
    sheet->path = path;
    BASE_TRY(start_sheet(ctx, sheet).status);
    BASE_TRY(base_read_inflated(ctx, path, MAX_TEXT, &sheet->text));
    const char *text = sheet->text.data + 1;
    size_t length = sheet->text.length - 1;

    if (strlen(text) != length)
        return base_fail(ctx, BASE_STATUS(ERR_SYNTAX),
                         "%s is not UTF-8 text (it may be UTF-16, a workbook or an archive); "
                         "save it as CSV in UTF-8",
                         path);
    *out = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    sheet->separator = choose_separator(*out);
    base_stage(ctx, "reading", length);
    return reserve_cells(ctx, text, length, sheet);
}

base_status
base_sheet_load(base_context *ctx, const char *path, struct base_sheet *sheet)
{
    struct csv_parser parser;
    const char *text;

    BASE_TRY(read_text(ctx, path, find_separator, sheet, &text));
    BASE_TRY(open_parser(ctx, sheet, MAX_CELL, &parser));
    base_status status = split_cells(ctx, text, &parser, sheet);
    base_free(parser.entry_buf);
    if (status == BASE_OK && sheet->row_count == 0)
        return base_fail(ctx, BASE_STATUS(ERR_SYNTAX), "%s is empty", path);
    return status;
}

base_status
base_sheet_load_lines(base_context *ctx, const char *path, base_separator_fn *choose_separator,
                      struct base_sheet *sheet)
{
    struct csv_parser parser;
    const char *text;

    BASE_TRY(read_text(ctx, path, choose_separator, sheet, &text));
    BASE_TRY(open_parser(ctx, sheet, longest_line(text) + 1, &parser));
    base_status status = split_lines(ctx, text, &parser, sheet);
    base_free(parser.entry_buf);
    return status;
}

base_status
base_sheet_from_frame(base_context *ctx, size_t rows, size_t columns, const char *const *headers,
                      const double *const *numbers, const char *const *const *texts,
                      struct base_sheet *sheet)
{
    struct builder builder = start_sheet(ctx, sheet);

    sheet->numbers = numbers;
    sheet->separator = ',';
    for (size_t c = 0; c < columns; c++)
        if ((numbers == NULL || numbers[c] == NULL) && (texts == NULL || texts[c] == NULL) &&
            rows > 0)
            return base_fail(ctx, BASE_STATUS(ERR_ARGUMENT),
                             "column %zu has neither numbers nor text", c + 1);
    BASE_TRY(BASE_RESERVE(ctx, sheet->cells, sheet->cell_capacity, ((uint64_t)rows + 1) * columns));
    base_stage(ctx, "reading", rows + 1);
    for (size_t r = 0; r <= rows && builder.status == BASE_OK; r++) {
        for (size_t c = 0; c < columns; c++) {
            bool is_text = numbers == NULL || numbers[c] == NULL;
            const char *text = r == 0 ? headers[c] : is_text ? texts[c][r - 1] : NULL;
            add_text(&builder, text, text != NULL ? strlen(text) : 0);
        }
        end_row(0, &builder);
        BASE_TRY(base_poll(ctx, 1));
    }
    return builder.status;
}
