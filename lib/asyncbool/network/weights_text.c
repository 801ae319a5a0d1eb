/* Weights as people type them, and as spreadsheets save them. */
#include "network/weights.h"

#include "base/file.h"
#include "base/memory.h"
#include "network/source.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 400,
    MOST_NUMBERS_TRIED = 8 /* in a row of a table, as its weight */
};

static const char spaces[] = " \t", separators[] = " \t,;";

/* A stretch of text. */
struct piece {
    const char *text;
    size_t length;
};

static struct piece
between(const char *first, const char *end)
{
    return (struct piece){first, (size_t)(end - first)};
}

static const char *
end_of(struct piece piece)
{
    return piece.text + piece.length;
}

static struct piece
trim(struct piece piece, const char *letters)
{
    while (piece.length > 0 && strchr(letters, piece.text[0]) != NULL)
        piece = between(piece.text + 1, end_of(piece));
    while (piece.length > 0 && strchr(letters, piece.text[piece.length - 1]) != NULL)
        piece.length--;
    return piece;
}

static struct piece
unquote(struct piece piece)
{
    piece = trim(piece, spaces);
    if (piece.length >= 2 && piece.text[0] == '"' && piece.text[piece.length - 1] == '"')
        return between(piece.text + 1, end_of(piece) - 1);
    return piece;
}

/* The first of some letters outside double quotes, or else the end. */
static const char *
find_letter(struct piece piece, const char *letters)
{
    bool quoted = false;

    for (const char *at = piece.text; at < end_of(piece); at++) {
        quoted ^= *at == '"';
        if (!quoted && strchr(letters, *at) != NULL)
            return at;
    }
    return end_of(piece);
}

static size_t
count_digits(struct piece piece)
{
    size_t count = 0;

    while (count < piece.length && ab_is_digit(piece.text[count]))
        count++;
    return count;
}

/* NaN for anything else. A comma is a decimal one. */
static double
read_number(const ab_context *ctx, struct piece piece)
{
    char text[LONGEST_NUMBER + 1], *end;

    if (piece.length == 0 || piece.length > LONGEST_NUMBER)
        return NAN;
    for (size_t i = 0; i < piece.length; i++)
        text[i] = (char)(piece.text[i] == ',' ? '.' : piece.text[i]);
    text[piece.length] = '\0';

    double number = base_parse_number(ctx, text, &end);
    return *end == '\0' ? number : NAN;
}

/* The field that begins a text, with its decimals if a comma stands before them. */
static struct piece
first_number(const ab_context *ctx, struct piece text)
{
    const char *end = find_letter(text, separators);

    if (end < end_of(text) && *end == ',' && count_digits(between(end + 1, end_of(text))) > 0) {
        struct piece longer =
            between(text.text, find_letter(between(end + 1, end_of(text)), separators));
        if (!isnan(read_number(ctx, longer)))
            return longer;
    }
    return between(text.text, end);
}

/* Such as 1,500, which is a thousand times more in some countries than in others. */
static bool
may_group_thousands(struct piece number)
{
    size_t digits = count_digits(number);

    return digits > 0 && digits <= 3 && number.text[0] != '0' && number.length == digits + 4 &&
           number.text[digits] == ',' &&
           count_digits(between(number.text + digits + 1, end_of(number))) == 3;
}

static ab_status
refuse_comma(ab_context *ctx, struct piece line)
{
    return base_fail(ctx, AB_ERR_ARGUMENT,
                     "a name needs one weight, written with a decimal point, but found '%.*s'",
                     ab_shown(line.length), line.text);
}

static bool
is_variable(ab_context *ctx, const ab_weights *weights, struct piece name)
{
    struct ab_span span;

    return ab_network_span(ctx, weights->network, name.text, name.length, &span) == AB_OK;
}

static void
set_class(ab_weights *weights, uint32_t number, struct ab_weight weight)
{
    if (weight.class_number == BASE_NO_NAME)
        weight.class_number = number;
    for (size_t i = 0; i < 2 * (size_t)weights->network->variable_count; i++)
        if (weights->flips[i].class_number == number)
            weights->flips[i] = weight;
}

/* A variable, with or without a direction. */
struct item {
    struct ab_span span;
    bool leaves[2];
};

static ab_status
read_item(ab_context *ctx, const ab_network *network, struct piece text, struct item *item)
{
    const char *slash = NULL;
    bool up = false, down = false;

    for (const char *at = text.text; at < end_of(text); at++)
        slash = *at == '/' ? at : slash;
    if (slash != NULL) {
        struct piece word = trim(between(slash + 1, end_of(text)), spaces);
        up = ab_is_word(word.text, word.length, "up");
        down = ab_is_word(word.text, word.length, "down");
        text = up || down ? unquote(between(text.text, slash)) : text;
    }
    *item = (struct item){.leaves = {!down, !up}};
    return ab_network_span(ctx, network, text.text, text.length, &item->span);
}

/* Takes the first item off a list. */
static struct piece
take_item(struct piece *list)
{
    struct piece rest = trim(*list, separators);
    const char *end = find_letter(rest, ",;\t");

    *list = between(end, end_of(rest));
    return unquote(between(rest.text, end));
}

ab_status
ab_flips_parse(ab_context *ctx, const ab_network *network, const char *text, bool *flips)
{
    struct piece list = trim(between(text, text + strlen(text)), separators);
    struct item item;

    if (list.length == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT, "a class needs at least one variable");
    while (list.length > 0) {
        BASE_TRY(read_item(ctx, network, take_item(&list), &item));
        for (size_t flip = 0; flip < 2 * (size_t)item.span.count; flip++)
            flips[2 * (size_t)item.span.first + flip] |= item.leaves[flip % 2];
    }
    return AB_OK;
}

/* The text is a class, or a variable with or without a direction. */
static ab_status
set_item(ab_context *ctx, ab_weights *weights, struct piece text, struct ab_weight weight)
{
    uint32_t number = base_names_find(&weights->classes, text.text, text.length);
    struct item item;

    if (number != BASE_NO_NAME) {
        set_class(weights, number, weight);
        return AB_OK;
    }
    BASE_TRY(read_item(ctx, weights->network, text, &item));
    for (size_t flip = 0; flip < 2 * (size_t)item.span.count; flip++)
        if (item.leaves[flip % 2])
            weights->flips[2 * (size_t)item.span.first + flip] = weight;
    return AB_OK;
}

/* Takes "fast:" off the front of a list, unless that colon is part of a variable's name. */
static ab_status
read_class(ab_context *ctx, ab_weights *weights, struct piece *list, uint32_t *number)
{
    struct piece first = between(list->text, find_letter(*list, ",;/"));
    const char *colon = find_letter(first, ":");
    struct piece name = unquote(between(list->text, colon));

    *number = BASE_NO_NAME;
    if (colon == end_of(first) || name.length == 0 || is_variable(ctx, weights, unquote(first)))
        return AB_OK;
    if (is_variable(ctx, weights, name))
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "%.*s is a variable, so it cannot name a class; for one direction, "
                         "write %.*s/up or %.*s/down",
                         ab_shown(name.length), name.text, ab_shown(name.length), name.text,
                         ab_shown(name.length), name.text);
    *list = between(colon + 1, end_of(*list));
    return base_names_add(ctx, &weights->classes, name.text, name.length, number);
}

static ab_status
set_entry(ab_context *ctx, ab_weights *weights, struct piece list, struct piece typed)
{
    struct ab_weight weight = {read_number(ctx, typed), BASE_NO_NAME};

    BASE_TRY(ab_weight_check(ctx, list.text, list.length, typed.text, typed.length, weight.value));
    BASE_TRY(read_class(ctx, weights, &list, &weight.class_number));
    do {
        BASE_TRY(set_item(ctx, weights, take_item(&list), weight));
    } while (list.length > 0);
    return AB_OK;
}

static ab_status
read_entries(ab_context *ctx, ab_weights *weights, struct piece line)
{
    while ((line = trim(line, separators)).length > 0) {
        const char *equals = find_letter(line, "=");
        if (equals == end_of(line) || equals == line.text)
            return base_fail(ctx, AB_ERR_ARGUMENT, "expected NAME=WEIGHT, but found '%.*s'",
                             ab_shown(line.length), line.text);
        struct piece rest = trim(between(equals + 1, end_of(line)), spaces);
        struct piece typed = first_number(ctx, rest);
        if (may_group_thousands(typed))
            return refuse_comma(ctx, line);
        BASE_TRY(set_entry(ctx, weights, trim(between(line.text, equals), separators), typed));
        line = between(end_of(typed), end_of(line));
    }
    return AB_OK;
}

/* A row of a table. What follows the weight is a comment. */
struct row {
    struct piece names, weight, rest;
    char separator; /* before the weight */
    bool known;     /* `names` is one variable */
};

/* The first of a tab, a semicolon and a comma in the gap between two fields; else a space. */
static char
separator_in(struct piece gap)
{
    for (const char *letter = "\t;,"; *letter != '\0'; letter++)
        if (memchr(gap.text, *letter, gap.length) != NULL)
            return *letter;
    return ' ';
}

/* The weight is the first number, unless that is part of a name such as "Cyclin 2". */
static bool
split_row(ab_context *ctx, const ab_weights *weights, struct piece line, struct row *row)
{
    const char *limit = find_letter(line, "="), *end = find_letter(line, separators);
    int numbers = 0;

    while (end < limit && numbers < MOST_NUMBERS_TRIED) {
        struct piece names = between(line.text, end);
        struct piece rest = trim(between(end, end_of(line)), separators);
        char separator = separator_in(between(end, rest.text));

        end = find_letter(rest, separators);
        struct piece field = separator != ',' ? first_number(ctx, rest) : between(rest.text, end);
        if (isnan(read_number(ctx, unquote(field))))
            continue;
        bool known = is_variable(ctx, weights, unquote(names));
        if (numbers++ == 0 || known)
            *row = (struct row){names, unquote(field), between(end_of(field), end_of(line)),
                                separator, known};
        if (separator != ' ')
            break;
    }
    return numbers > 0;
}

/* A second number may be decimals, or a weight for the other direction. */
static bool
is_ambiguous(const ab_context *ctx, const struct row *row)
{
    struct piece rest = trim(row->rest, separators);
    struct piece cell = between(rest.text, find_letter(rest, (char[]){row->separator, '\0'}));

    return !isnan(read_number(ctx, unquote(cell))) ||
           (row->separator != ';' && may_group_thousands(row->weight));
}

/* Rows before the first weight may be a title or a header. */
static ab_status
read_row(ab_context *ctx, ab_weights *weights, struct piece line, bool *begun)
{
    const char *equals = find_letter(line, "=");
    struct piece first = between(line.text, find_letter(line, separators));
    struct row row = {0};

    if (!*begun && line.length <= 5 && strncmp(line.text, "sep=", 4) == 0)
        return AB_OK; /* a spreadsheet's note of its separator */
    bool found = split_row(ctx, weights, line, &row);
    if (equals < end_of(line) &&
        (!found ||
         (row.separator == ' ' && (!row.known || trim(row.rest, spaces).text == equals)))) {
        *begun = true;
        return read_entries(ctx, weights, line);
    }
    *begun |= (found && (row.known || row.separator != ' ' || row.rest.length == 0)) ||
              is_variable(ctx, weights, unquote(first)) || !isnan(read_number(ctx, line));
    if (!*begun)
        return AB_OK;
    if (found)
        return is_ambiguous(ctx, &row) ? refuse_comma(ctx, line)
                                       : set_entry(ctx, weights, row.names, row.weight);
    if (first.length == line.length)
        return read_entries(ctx, weights, line);
    return set_entry(ctx, weights, first,
                     unquote(trim(between(end_of(first), end_of(line)), separators)));
}

/* The columns of a table whose header names both. The rest are comments. */
struct header {
    char separator;
    size_t width, name, weight; /* the width is 0 without such a header */
};

/* Takes the first cell off a line, whose text is NULL after the last. */
static struct piece
take_cell(struct piece *line, char separator)
{
    const char *first = line->text, *end = find_letter(*line, (char[]){separator, '\0'});

    *line = end < end_of(*line) ? between(end + 1, end_of(*line)) : (struct piece){NULL, 0};
    return unquote(between(first, end));
}

static bool
is_title(struct piece cell, const char titles[][10], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ab_is_word(cell.text, cell.length, titles[i]))
            return true;
    return false;
}

static struct header
read_header(struct piece line)
{
    static const char names[][10] = {"name", "variable", "node", "gene", "species"};
    static const char values[][10] = {"weight", "rate"};
    struct header header = {separator_in(line), 0, SIZE_MAX, SIZE_MAX};

    for (; line.text != NULL && header.separator != ' '; header.width++) {
        struct piece cell = take_cell(&line, header.separator);
        if (header.name == SIZE_MAX && is_title(cell, names, BASE_LENGTH(names)))
            header.name = header.width;
        if (header.weight == SIZE_MAX && is_title(cell, values, BASE_LENGTH(values)))
            header.weight = header.width;
    }
    return header.name != SIZE_MAX && header.weight != SIZE_MAX ? header : (struct header){0};
}

/* False unless the line has the header's columns, and a plain weight in its place. */
static bool
fits_header(const ab_context *ctx, const struct header *header, struct piece line, struct row *row)
{
    size_t column = 0;

    *row = (struct row){0};
    for (; line.text != NULL && column < header->width; column++) {
        struct piece cell = take_cell(&line, header->separator);
        row->names = column == header->name ? cell : row->names;
        row->weight = column == header->weight ? cell : row->weight;
    }
    return line.text == NULL && row->names.length > 0 && !isnan(read_number(ctx, row->weight)) &&
           (header->separator == ';' || !may_group_thousands(row->weight));
}

static ab_status
read_line(ab_context *ctx, ab_weights *weights, struct piece line, struct header *header,
          bool *begun)
{
    struct row row;

    if (fits_header(ctx, header, line, &row)) {
        *begun = true;
        return set_entry(ctx, weights, row.names, row.weight);
    }
    struct piece bare = trim(between(line.text, find_letter(line, "#")), separators);
    if (bare.length == 0)
        return AB_OK;
    BASE_TRY(read_row(ctx, weights, bare, begun));
    if (!*begun && header->width == 0)
        *header = read_header(line);
    return AB_OK;
}

/* A whole cell in quotes may hold line breaks. Any other quote is just a letter. */
static size_t
line_length(const char *text)
{
    const char *at = text;

    for (; *(at += strcspn(at, "\"#\r\n")) == '"'; at++) {
        const char *close = at > text && strchr("\t,;", at[-1]) ? strchr(at + 1, '"') : NULL;

        while (close != NULL && close[1] == '"')
            close = strchr(close + 2, '"');
        if (close != NULL && strchr("\t,;\r\n", close[1]) != NULL)
            at = close;
    }
    return (size_t)(at - text) + strcspn(at, "\r\n");
}

ab_status
ab_weights_parse(ab_context *ctx, ab_weights *weights, const char *text)
{
    BASE_REQUIRE(ctx, weights != NULL && text != NULL);
    for (size_t length; *text != '\0'; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\r\n");
        BASE_TRY(read_entries(ctx, weights, (struct piece){text, length}));
    }
    return AB_OK;
}

static ab_status
read_file(const struct ab_source *source, ab_weights *weights)
{
    const char *text = source->text + (strncmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    struct header header = {0};
    bool begun = false;

    if (strlen(source->text) < source->length)
        return ab_fail_at(source, strlen(source->text), AB_ERR_SYNTAX,
                          "this is binary or UTF-16; save the weights as UTF-8 text");
    for (size_t length; *text != '\0'; text += length + (text[length] != '\0')) {
        struct piece line = {text, length = line_length(text)};
        ab_status status = text[strspn(text, spaces)] != '#'
                               ? read_line(source->ctx, weights, line, &header, &begun)
                               : AB_OK;
        if (status != AB_OK)
            return ab_source_blame(source, (size_t)(line.text - source->text),
                                   status == AB_ERR_ARGUMENT ? AB_ERR_SYNTAX : status);
        BASE_TRY(base_poll(source->ctx, 0));
    }
    return begun
               ? AB_OK
               : ab_fail_at(
                     source, 0, AB_ERR_SYNTAX,
                     "there is no weight here: write A = 2, or rows of a name and then its weight");
}

ab_status
ab_weights_load(ab_context *ctx, ab_weights *weights, const char *path)
{
    struct base_text text = {.ctx = ctx};

    BASE_REQUIRE(ctx, weights != NULL && path != NULL);
    ab_status status = base_read_file(ctx, path, AB_MAX_SOURCE, &text);
    if (status == AB_OK)
        status = read_file(&(struct ab_source){ctx, path, text.data, text.length}, weights);
    base_free(text.data);
    return status;
}
