#include "common/grid.h"

#include "common/output.h"

enum {
    WAITING_BYTES = 1 << 18,
    NARROWEST_TEXT = 20, /* a column that would wrap more than this goes to the next panel */
    GAP = 2
};

struct grid_column {
    size_t widest_cell, longest_word;
    bool right;
    size_t width;     /* in the panel that is being written */
    const char *rest; /* of its cell in the row that is being written */
};

/* The first `repeated` columns, and those from `first` to before `end`. */
struct panel {
    size_t repeated, first, end;
};

static size_t
next_in_panel(struct panel panel, size_t column)
{
    return column + 1 == panel.repeated ? panel.first : column + 1;
}

void
grid_begin(struct grid *grid, size_t column_count, size_t line_width, bool has_headings)
{
    *grid = (struct grid){.columns = cli_need(calloc(column_count + 1, sizeof *grid->columns)),
                          .column_count = column_count,
                          .repeated_count = 1,
                          .line_width = line_width,
                          .has_headings = has_headings};
}

static bool
begins_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

struct grid_line
grid_take_line(const char **rest, size_t width)
{
    struct grid_line line = {*rest, 0, 0}, words = line;

    for (; line.text[line.length] != '\0'; line.length++) {
        char byte = line.text[line.length];
        if (byte == ' ')
            words = line;
        if (begins_character(byte) && line.width == width) {
            line = words.length > 0 ? words : line;
            break;
        }
        line.width += begins_character(byte);
    }
    for (*rest += line.length; **rest == ' ';)
        ++*rest;
    return line;
}

static size_t
least_width(const struct grid *grid, size_t number)
{
    const struct grid_column *column = &grid->columns[number];
    size_t width = column->longest_word > NARROWEST_TEXT ? column->longest_word : NARROWEST_TEXT;
    size_t half = grid->line_width / 2 - GAP;

    width = column->right || column->widest_cell < width ? column->widest_cell : width;
    return width < half ? width : half;
}

/* Points each column at its cell, and returns the next row. */
static const char *
read_row(const struct grid *grid, const char *cell)
{
    for (size_t i = 0; i < grid->column_count; i++, cell += strlen(cell) + 1)
        grid->columns[i].rest = cell;
    return cell;
}

/* A heading that occurs again, such as "+-", belongs to the column before it. */
static bool
may_begin_panel(const struct grid *grid, size_t column)
{
    if (!grid->has_headings || column == grid->column_count)
        return true;
    read_row(grid, grid->cells.data);
    for (size_t i = 0; i < grid->column_count; i++)
        if (i != column && strcmp(grid->columns[i].rest, grid->columns[column].rest) == 0)
            return false;
    return true;
}

static size_t
width_of_first(const struct grid *grid, size_t count)
{
    size_t width = 0;

    for (size_t i = 0; i < count; i++)
        width += GAP + least_width(grid, i);
    return width;
}

/* Only the first, if the others would leave no room for some column. */
static size_t
count_repeated(const struct grid *grid)
{
    size_t count = grid->repeated_count, used = width_of_first(grid, count);

    for (size_t i = count; i < grid->column_count; i++)
        if (used + GAP + least_width(grid, i) > grid->line_width)
            return 1;
    return count;
}

static struct panel
fill_panel(const struct grid *grid, size_t repeated, size_t first)
{
    size_t end = first, used = width_of_first(grid, repeated);

    while (end < grid->column_count && (used += GAP + least_width(grid, end)) <= grid->line_width)
        end++;
    for (size_t sooner = end; sooner > first; sooner--)
        if (may_begin_panel(grid, sooner))
            return (struct panel){repeated, first, sooner};
    return (struct panel){repeated, first, end};
}

/* The room that is left over goes to the columns that wrap, in equal parts. */
static void
set_widths(const struct grid *grid, struct panel panel)
{
    size_t spare = grid->line_width;

    for (size_t i = 0; i < panel.end; i = next_in_panel(panel, i)) {
        grid->columns[i].width = least_width(grid, i);
        spare -= GAP + grid->columns[i].width;
    }
    for (size_t before = 0; spare != before;) {
        before = spare;
        for (size_t i = 0; i < panel.end && spare > 0; i = next_in_panel(panel, i)) {
            bool wraps = grid->columns[i].width < grid->columns[i].widest_cell;
            grid->columns[i].width += wraps;
            spare -= wraps;
        }
    }
}

/* Returns whether the row needs another line. */
static bool
write_line(const struct grid *grid, struct panel panel, struct buffer *text)
{
    size_t owed = GAP; /* spaces, held back so that none ends a line */
    bool more = false;

    for (size_t i = 0; i < panel.end; i = next_in_panel(panel, i)) {
        struct grid_column *column = &grid->columns[i];
        struct grid_line line = grid_take_line(&column->rest, column->width);
        size_t padding = column->width - line.width;
        owed += column->right ? padding : 0;
        if (line.length > 0) {
            memset(buffer_room(text, owed), ' ', owed);
            text->length += owed;
            buffer_add(text, line.text, line.length);
            owed = 0;
        }
        owed += GAP + (column->right ? 0 : padding);
        more |= *column->rest != '\0';
    }
    buffer_puts(text, "\n");
    return more;
}

static void
write_panel(const struct grid *grid, struct panel panel, struct buffer *text)
{
    bool is_whole = panel.first == panel.repeated && panel.end >= grid->column_count;
    const char *row = grid->cells.data + (is_whole && grid->continues ? grid->headings_length : 0);

    if (!is_whole && (panel.first > panel.repeated || grid->continues))
        buffer_puts(text, "\n");
    set_widths(grid, panel);
    while (row < grid->cells.data + grid->cells.length) {
        row = read_row(grid, row);
        while (write_line(grid, panel, text))
            ;
    }
}

static void
write_rows(struct grid *grid, struct buffer *text)
{
    size_t repeated = count_repeated(grid);
    struct panel panel = {.end = repeated};

    if (grid->cells.length == grid->headings_length)
        return;
    do {
        panel = fill_panel(grid, repeated, panel.end);
        write_panel(grid, panel, text);
    } while (panel.end < grid->column_count);
    grid->cells.length = grid->headings_length;
    grid->continues = true;
}

void
grid_add(struct grid *grid, const char *cell, size_t length, bool right, struct buffer *text)
{
    struct grid_column *column = &grid->columns[grid->next_column];
    char *copy = buffer_room(&grid->cells, length + 1);
    size_t width = 0, word = 0;

    for (size_t i = 0; i < length; i++) {
        copy[i] = (char)(out_is_control(cell[i]) ? '?' : cell[i]);
        width += begins_character(cell[i]);
        word = cell[i] == ' ' ? 0 : word + begins_character(cell[i]);
        column->longest_word = word > column->longest_word ? word : column->longest_word;
    }
    copy[length] = '\0';
    grid->cells.length += length + 1;
    column->widest_cell = width > column->widest_cell ? width : column->widest_cell;
    column->right |= right;
    if (++grid->next_column < grid->column_count)
        return;
    grid->next_column = 0;
    if (grid->has_headings && grid->headings_length == 0)
        grid->headings_length = grid->cells.length;
    if (grid->cells.length >= grid->headings_length + WAITING_BYTES)
        write_rows(grid, text);
}

void
grid_end(struct grid *grid, struct buffer *text)
{
    while (grid->next_column != 0)
        grid_add(grid, "", 0, false, text);
    write_rows(grid, text);
    free(grid->columns);
    free(grid->cells.data);
    *grid = (struct grid){0};
}
