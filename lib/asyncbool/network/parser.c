#include "network/parser.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum {
    STARTS_NAME = 1,
    INSIDE_NAME = 2,
    POLL_TERMS = 1 << 14
};

/* An operator, bracket, call or '?' that waits for its operands. */
struct ab_pending {
    enum ab_operation operation;
    char opener;    /* '(' , 'f' for a call, '?', or 0 for an operator */
    int precedence; /* 0 for an opener */
    uint32_t at, operand_count;
};

static const struct ab_operator typed_operators[] = {
    {"&&", AB_OP_AND, AB_LEFT, 4},
    {"&", AB_OP_AND, AB_LEFT, 4},
    {"||", AB_OP_OR, AB_LEFT, 3},
    {"|", AB_OP_OR, AB_LEFT, 3},
    {"!", AB_OP_NOT, AB_PREFIX, 6},
    {"~", AB_OP_NOT, AB_PREFIX, 6},
    {"^", AB_OP_XOR, AB_LEFT, 5},
    {"=>", AB_OP_IMPLIES, AB_RIGHT, 2},
    {"<=>", AB_OP_IFF, AB_RIGHT, 1},
    {"and", AB_OP_AND, AB_LEFT, 4},
    {"or", AB_OP_OR, AB_LEFT, 3},
    {"not", AB_OP_NOT, AB_PREFIX, 6},
    {"xor", AB_OP_XOR, AB_LEFT, 5},
    {"∧", AB_OP_AND, AB_LEFT, 4},
    {"∨", AB_OP_OR, AB_LEFT, 3},
    {"¬", AB_OP_NOT, AB_PREFIX, 6},
    {"all", AB_OP_AND, AB_FUNCTION, 1},
    {"any", AB_OP_OR, AB_FUNCTION, 1},
    {"maj", AB_OP_MAJORITY, AB_FUNCTION, 1},
    {"sumgt", AB_OP_MORE_THAN, AB_FUNCTION, 1},
    {"sumlt", AB_OP_FEWER_THAN, AB_FUNCTION, 1},
    {"sumis", AB_OP_EXACTLY, AB_FUNCTION, 1},
    {"timeis", AB_OP_TEMPORAL, AB_FUNCTION, 1},
    {"timelt", AB_OP_TEMPORAL, AB_FUNCTION, 1},
    {"timegt", AB_OP_TEMPORAL, AB_FUNCTION, 1},

    /* The comparisons, which .bnet lacks */
    {"==", AB_OP_EQUAL, AB_LEFT, 7},
    {"=", AB_OP_EQUAL, AB_LEFT, 7},
    {"!=", AB_OP_UNEQUAL, AB_LEFT, 7},
    {"<=", AB_OP_AT_MOST, AB_LEFT, 7},
    {"<", AB_OP_LESS, AB_LEFT, 7},
    {">=", AB_OP_AT_LEAST, AB_LEFT, 7},
    {">", AB_OP_GREATER, AB_LEFT, 7},
};

enum {
    COMPARISON_COUNT = 7
};

const struct ab_syntax ab_condition_syntax = {
    .operators = typed_operators,
    .operator_count = BASE_LENGTH(typed_operators),
    .name_start = "",
    .name_inside = ".:-/+",
    .quoted_names = true,
};

const struct ab_syntax ab_bnet_syntax = {
    .operators = typed_operators,
    .operator_count = BASE_LENGTH(typed_operators) - COMPARISON_COUNT,
    .name_start = "",
    .name_inside = ".:-/+",
    .quoted_cells = true,
};

ab_status
ab_terms_add(ab_context *ctx, struct ab_terms *terms, struct ab_term term)
{
    BASE_TRY(BASE_RESERVE(ctx, terms->items, terms->capacity, terms->count + 1));
    terms->items[terms->count++] = term;
    return terms->count % POLL_TERMS == 0 ? base_poll(ctx, 0) : AB_OK;
}

void
ab_parser_init(struct ab_parser *parser, const struct ab_source *source,
               const struct ab_syntax *syntax)
{
    *parser = (struct ab_parser){.source = source, .syntax = syntax};
    memset(&parser->classes['a'], STARTS_NAME | INSIDE_NAME, 26);
    memset(&parser->classes['A'], STARTS_NAME | INSIDE_NAME, 26);
    memset(&parser->classes['0'], STARTS_NAME | INSIDE_NAME, 10);
    parser->classes['_'] = STARTS_NAME | INSIDE_NAME;
    for (const char *extra = syntax->name_start; *extra != '\0'; extra++)
        parser->classes[(unsigned char)*extra] |= STARTS_NAME;
    for (const char *extra = syntax->name_inside; *extra != '\0'; extra++)
        parser->classes[(unsigned char)*extra] |= INSIDE_NAME;
}

void
ab_parser_clear(struct ab_parser *parser)
{
    base_free(parser->terms.items);
    base_free(parser->pending);
}

/* Spaces that come with text pasted from a paper or a web page. */
static bool
is_wide_space(uint32_t code)
{
    return code == 0xA0 || (code >= 0x2000 && code <= 0x200F) || code == 0x202F || code == 0x3000 ||
           code == 0xFEFF;
}

/* Any script will do, but not its spaces, arrows and operators. U+2206 is often typed for Δ. */
static unsigned
wide_letter_size(const char *text)
{
    struct ab_character letter = ab_character_at(text);
    uint32_t code = letter.code;
    bool symbol = code == 0xAC || (code >= 0x2190 && code <= 0x22FF && code != 0x2206) ||
                  (code >= 0xFF01 && code <= 0xFF0F) || code == 0xFF5C;

    return code < 0xA0 || symbol || is_wide_space(code) ? 0 : letter.size;
}

/* The size of the space or comment that begins the text, or 0. */
static size_t
gap_size(const struct ab_syntax *syntax, const char *text)
{
    if (*text == '\t' || *text == '\f' || *text == '\v' || (*text == '"' && syntax->quoted_cells))
        return 1;
    if (*text == '#' || (syntax->free_form && text[0] == '/' && text[1] == '/'))
        return strcspn(text, "\r\n");
    if (syntax->free_form && text[0] == '/' && text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end != NULL ? (size_t)(end + 2 - text) : 0;
    }
    if ((*text & 0x80) != 0) {
        struct ab_character letter = ab_character_at(text);
        return is_wide_space(letter.code) ? letter.size : 0;
    }
    return syntax->free_form && (*text == '\n' || *text == '\r');
}

char
ab_parser_peek(struct ab_parser *parser)
{
    const char *text = parser->source->text;

    for (;;) {
        while (text[parser->at] == ' ')
            parser->at++;
        size_t size = gap_size(parser->syntax, text + parser->at);
        if (size == 0)
            return text[parser->at];
        parser->at += size;
    }
}

static size_t
symbol_length(const char *text, const char *symbol)
{
    size_t length = 0;

    for (; symbol[length] != '\0'; length++)
        if (text[length] != symbol[length])
            return 0;
    return length;
}

bool
ab_parser_accept(struct ab_parser *parser, const char *symbol)
{
    ab_parser_peek(parser);
    size_t length = symbol_length(parser->source->text + parser->at, symbol);
    parser->at += length;
    return length > 0;
}

static size_t
word_length(const struct ab_parser *parser)
{
    const char *text = parser->source->text + parser->at;
    size_t length = parser->classes[(unsigned char)*text] & STARTS_NAME ? 1
                    : (*text & 0x80) != 0                               ? wide_letter_size(text)
                                                                        : 0;

    for (size_t size = length; size > 0; length += size) {
        while (parser->classes[(unsigned char)text[length]] & INSIDE_NAME)
            length++;
        size = (text[length] & 0x80) != 0 ? wide_letter_size(text + length) : 0;
    }
    return length;
}

struct ab_term
ab_parser_name(struct ab_parser *parser)
{
    char first = ab_parser_peek(parser);
    struct ab_term name = {AB_OP_NAME, (uint32_t)parser->at, {{(uint32_t)word_length(parser), 0}}};

    if (parser->syntax->quoted_names && (first == '"' || first == '\'')) {
        const char *inside = parser->source->text + parser->at + 1;
        size_t length = strcspn(inside, first == '"' ? "\"\r\n" : "'\r\n");
        if (length > 0 && inside[length] == first) {
            name.at++;
            name.length = (uint32_t)length;
            parser->at += 2;
        }
    }
    parser->at += name.length;
    return name;
}

bool
ab_parser_next_line(struct ab_parser *parser)
{
    while (ab_ends_line(ab_parser_peek(parser)) && parser->at < parser->source->length)
        parser->at++;
    return parser->at < parser->source->length;
}

void
ab_parser_complain(struct ab_parser *parser, const char *what)
{
    const struct ab_source *source = parser->source;
    char next = ab_parser_peek(parser), found[256];
    const char *text = source->text + parser->at;
    size_t length = BASE_MAX(word_length(parser), ab_character_at(text).size);

    if (ab_ends_line(next))
        base_format(source->ctx, found, sizeof found, "the end of the %s",
                    next == '\0' && parser->syntax->free_form ? "text" : "line");
    else if (length == 0 || (unsigned char)next < ' ')
        base_format(source->ctx, found, sizeof found, "the byte 0x%02X; save the text as UTF-8",
                    (unsigned char)next);
    else if (parser->syntax->free_form && symbol_length(text, "/*") > 0)
        base_format(source->ctx, found, sizeof found, "a comment that is never closed");
    else
        base_format(source->ctx, found, sizeof found, "'%.*s'", ab_shown(length), text);
    (void)ab_fail_at(source, parser->at, AB_ERR_SYNTAX, "expected %s, but found %s", what, found);
}

ab_status
ab_parser_end_line(struct ab_parser *parser)
{
    return ab_ends_line(ab_parser_peek(parser))
               ? AB_OK
               : ab_parser_expected(parser, "an operator or the end of the line");
}

/* The operator at the cursor, where a word of `word` bytes begins, or else a symbol. */
static const struct ab_operator *
find_operator(const struct ab_parser *parser, size_t word, bool infix)
{
    const struct ab_syntax *syntax = parser->syntax;
    const char *text = parser->source->text + parser->at;

    if (word >= sizeof syntax->operators->text)
        return NULL;
    int first = word > 0 ? *text | 0x20 : *text;
    for (size_t i = 0; i < syntax->operator_count; i++) {
        const struct ab_operator *known = &syntax->operators[i];
        if (known->text[0] != first ||
            infix != (known->fixity == AB_LEFT || known->fixity == AB_RIGHT))
            continue;
        if (word > 0 ? ab_is_word(text, word, known->text) : symbol_length(text, known->text) > 0)
            return known;
    }
    return NULL;
}

static ab_status
push(struct ab_parser *parser, struct ab_pending pending)
{
    if (parser->pending_count >= AB_MAX_NESTING)
        return ab_fail_at(parser->source, pending.at, AB_ERR_TOO_LARGE,
                          "the expression is nested deeper than the limit of %d", AB_MAX_NESTING);
    BASE_TRY(BASE_RESERVE(parser->source->ctx, parser->pending, parser->pending_capacity,
                          parser->pending_count + 1));
    parser->pending[parser->pending_count++] = pending;
    return AB_OK;
}

static ab_status
pop(struct ab_parser *parser)
{
    const struct ab_pending *top = &parser->pending[--parser->pending_count];

    if (top->opener == '(')
        return AB_OK;
    return ab_terms_add(
        parser->source->ctx, &parser->terms,
        (struct ab_term){top->operation, top->at, .operand_count = top->operand_count});
}

/* Completes the waiting operators that bind at least this tightly. */
static ab_status
reduce(struct ab_parser *parser, int precedence)
{
    while (parser->pending_count > 0 &&
           parser->pending[parser->pending_count - 1].precedence >= precedence)
        BASE_TRY(pop(parser));
    return AB_OK;
}

static ab_status
add_number(struct ab_parser *parser, size_t at, double number)
{
    return ab_terms_add(parser->source->ctx, &parser->terms,
                        (struct ab_term){AB_OP_NUMBER, (uint32_t)at, .number = number});
}

static bool
compares(enum ab_operation operation)
{
    return operation >= AB_OP_EQUAL && operation <= AB_OP_AT_LEAST;
}

/* Whether the digits before the cursor are a level, as in "p >= 2" and "2 <= p", or a count. */
static bool
wants_number(const struct ab_parser *parser)
{
    const char *next = parser->source->text + parser->at;
    enum ab_operation waiting = parser->pending_count > 0
                                    ? parser->pending[parser->pending_count - 1].operation
                                    : AB_OP_NAME;
    const struct ab_operator *following = find_operator(parser, 0, true);

    if (compares(waiting) ||
        (*next == ')' && waiting >= AB_OP_MORE_THAN && waiting <= AB_OP_EXACTLY))
        return true;
    if (following == NULL || !compares(following->operation))
        return false;
    next += strlen(following->text);
    next += strspn(next, " \t");
    size_t digits = strspn(next, "0123456789");
    return digits == 0 || (parser->classes[(unsigned char)next[digits]] & INSIDE_NAME) != 0;
}

/* Elsewhere, digits other than 0 and 1 are a name, such as a gene's number in a database. */
static ab_status
add_word(struct ab_parser *parser, struct ab_term word)
{
    const char *text = parser->source->text + word.at;
    double number = 0;
    size_t digits = 0;

    for (; digits < word.length && ab_is_digit(text[digits]); digits++)
        number = 10 * number + (text[digits] - '0');
    if (digits == word.length && ((digits == 1 && number <= 1) || wants_number(parser)))
        return add_number(parser, word.at, number);
    if (word.length == 4 && ab_is_word(text, word.length, "true"))
        return add_number(parser, word.at, 1);
    if (word.length == 5 && ab_is_word(text, word.length, "false"))
        return add_number(parser, word.at, 0);
    return ab_terms_add(parser->source->ctx, &parser->terms, word);
}

/* A word is an operator only where a name could not stand, so a gene may be called NOT or ANY. */
static ab_status
read_word(struct ab_parser *parser, size_t length, bool *complete)
{
    const struct ab_source *source = parser->source;
    const struct ab_operator *known = find_operator(parser, length, false);
    uint32_t at = (uint32_t)parser->at;

    parser->at += length;
    char next = ab_parser_peek(parser);
    if (known != NULL && known->fixity == AB_PREFIX &&
        (next == '(' || next == '"' || word_length(parser) > 0 ||
         find_operator(parser, 0, false) != NULL))
        return push(parser, (struct ab_pending){known->operation, 0, known->precedence, at, 1});
    if (next == '[' && !parser->syntax->free_form)
        return ab_fail_at(source, at, AB_ERR_UNSUPPORTED,
                          "'%.*s[...]' looks back in time; temporal rules are not supported",
                          ab_shown(length), source->text + at);
    if (next != '(' || (known == NULL && parser->timed && ab_parser_accept(parser, "(t)"))) {
        *complete = true;
        return add_word(parser, (struct ab_term){AB_OP_NAME, at, {{(uint32_t)length, 0}}});
    }
    if (known == NULL || known->operation == AB_OP_TEMPORAL)
        return ab_fail_at(source, at, AB_ERR_UNSUPPORTED,
                          "'%.*s(...)' is %s, which is not supported", ab_shown(length),
                          source->text + at,
                          known == NULL ? "an unknown function" : "a temporal rule");
    return push(parser, (struct ab_pending){known->operation, 'f', 0, (uint32_t)parser->at++, 1});
}

/* Reads an operand, which sets `complete`, or something that opens one. */
static ab_status
read_operand(struct ab_parser *parser, bool *complete)
{
    char next = ab_parser_peek(parser);
    const char *text = parser->source->text + parser->at;
    uint32_t at = (uint32_t)parser->at;

    if (next == '(') {
        parser->at++;
        return push(parser, (struct ab_pending){.opener = '(', .at = at});
    }
    if (parser->syntax->decimals && (ab_is_digit(next) || (next == '.' && ab_is_digit(text[1])))) {
        char *end;
        double number = base_parse_number(parser->source->ctx, text, &end);
        parser->at += (size_t)(end - text);
        *complete = true;
        return add_number(parser, at, number);
    }
    size_t length = word_length(parser);
    if (length > 0)
        return read_word(parser, length, complete);
    const struct ab_operator *known = find_operator(parser, 0, false);
    if (known != NULL) {
        parser->at += strlen(known->text);
        return push(parser, (struct ab_pending){known->operation, 0, known->precedence, at, 1});
    }
    struct ab_term quoted = ab_parser_name(parser);
    if (quoted.length == 0)
        return ab_parser_expected(parser, "a name, a constant or '('");
    *complete = true;
    return ab_terms_add(parser->source->ctx, &parser->terms, quoted);
}

static ab_status
read_infix(struct ab_parser *parser, const struct ab_operator *known)
{
    struct ab_pending pending = {known->operation, 0, known->precedence, (uint32_t)parser->at, 2};

    if (known->operation == AB_OP_CHOOSE)
        pending = (struct ab_pending){AB_OP_CHOOSE, '?', 0, pending.at, 3};
    BASE_TRY(reduce(parser, known->precedence + (known->fixity == AB_RIGHT)));
    parser->at += strlen(known->text);
    return push(parser, pending);
}

/* Reads what may follow an operand inside the innermost opener. */
static ab_status
read_closer(struct ab_parser *parser, char next, bool *complete)
{
    struct ab_pending *top = &parser->pending[parser->pending_count - 1];

    if (top->opener == '?') {
        if (next != ':')
            return ab_parser_expected(parser, "an operator or the ':' of '? :'");
        top->opener = 0;
        top->precedence = 1;
    } else if (next == ',' && top->opener == 'f') {
        top->operand_count++;
    } else if (ab_ends_line(next) || next == ';') {
        return ab_fail_at(parser->source, top->at, AB_ERR_SYNTAX, "this '(' is never closed");
    } else if (next != ')') {
        return ab_parser_expected(parser, "an operator or ')'");
    }
    parser->at++;
    *complete = next == ')';
    return *complete ? pop(parser) : AB_OK;
}

ab_status
ab_parse_expression(struct ab_parser *parser)
{
    parser->pending_count = 0;
    for (bool complete = false;;) {
        while (!complete)
            BASE_TRY(read_operand(parser, &complete));

        char next = ab_parser_peek(parser);
        const struct ab_operator *known =
            next == ')' ? NULL : find_operator(parser, word_length(parser), true);
        if (known != NULL) {
            BASE_TRY(read_infix(parser, known));
            complete = false;
            continue;
        }
        BASE_TRY(reduce(parser, 1));
        if (parser->pending_count > 0)
            BASE_TRY(read_closer(parser, next, &complete));
        else if (next == ')')
            return ab_fail_at(parser->source, parser->at, AB_ERR_SYNTAX, "this ')' closes nothing");
        else
            return AB_OK;
    }
}
