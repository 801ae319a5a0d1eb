/*
 * Reading .bnet: BoolNet's format, and its dialects in PyBoolNet, bioLQM, AEON and mpbn. Plain
 * equations, such as Cell Collective's, differ only in what stands between a name and its rule.
 */
#include "formats/reader.h"

#include "base/text.h"

#include <string.h>

enum {
    MAX_TITLE_LINES = 10
};

/* Beside the comma, mpbn's arrow and what spreadsheets save. */
static bool
accept_separator(struct ab_parser *parser)
{
    const char *text = parser->source->text;

    if (ab_parser_accept(parser, ",") || ab_parser_accept(parser, "<-") ||
        ab_parser_accept(parser, ";"))
        return true;
    for (size_t at = parser->at; at > 0 && strchr(" \t\"", text[at - 1]) != NULL; at--)
        if (text[at - 1] == '\t')
            return !ab_ends_line(text[parser->at]);
    return false;
}

/* Takes the name that begins a rule, and leaves the ':' of "x:= y". */
static struct ab_term
take_target(struct ab_parser *parser)
{
    struct ab_term name = ab_parser_name(parser);

    if (name.length > 1 && strncmp(parser->source->text + parser->at - 1, ":=", 2) == 0)
        name.length--;
    return name;
}

/* What follows that name: a separator, or the rest of "x =", "x :=", "x' =" or "x(t+1) =". */
static bool
accept_assignment(struct ab_parser *parser)
{
    char next = ab_parser_peek(parser);

    parser->timed =
        next == '(' && (ab_parser_accept(parser, "(t+1)") || ab_parser_accept(parser, "(t + 1)"));
    if (next == '\'')
        parser->at++;
    return (next != ',' && (ab_parser_accept(parser, "=") || ab_parser_accept(parser, ":="))) ||
           accept_separator(parser);
}

static bool
accept_word(struct ab_parser *parser, const char *word)
{
    size_t at = parser->at;
    struct ab_term name = ab_parser_name(parser);
    const char *text = parser->source->text + name.at;
    bool plural = name.length > 0 && (text[name.length - 1] | 0x20) == 's';

    if (ab_is_word(text, name.length, word) || ab_is_word(text, name.length - plural, word))
        return true;
    parser->at = at;
    return false;
}

static void
skip_empty_cells(struct ab_parser *parser)
{
    while (ab_parser_accept(parser, ",") || ab_parser_accept(parser, ";"))
        continue;
}

static bool
accept_headings(struct ab_parser *parser)
{
    bool usual = accept_word(parser, "target");

    if (!usual && !accept_word(parser, "gene") && !accept_word(parser, "node") &&
        !accept_word(parser, "variable") && !accept_word(parser, "species"))
        return false;
    /* "gene, factor" may well be a rule. */
    return accept_separator(parser) &&
           ((usual && accept_word(parser, "factor")) || accept_word(parser, "function") ||
            accept_word(parser, "rule") || accept_word(parser, "formula"));
}

static bool
accept_header(struct ab_parser *parser)
{
    size_t at = parser->at;

    if (accept_headings(parser)) {
        if (accept_separator(parser))
            accept_word(parser, "probabilities");
        skip_empty_cells(parser);
        if (ab_ends_line(ab_parser_peek(parser)))
            return true;
    }
    parser->at = at;
    return false;
}

/* BoolNet's third column. Its rules are alternatives unless each has probability 1. */
static ab_status
read_probability(struct ab_reader *reader, uint32_t species)
{
    struct ab_parser *parser = &reader->parser;

    if (!accept_separator(parser))
        return AB_OK;
    char next = ab_parser_peek(parser), *end;
    if (ab_is_digit(next) || next == '.') {
        const char *text = reader->source->text + parser->at;
        double probability = base_parse_number(reader->ctx, text, &end);
        if (end > text && probability != 1)
            return ab_fail_at(reader->source, parser->at, AB_ERR_UNSUPPORTED,
                              "this rule of '%s' has probability %g; probabilistic networks are "
                              "not supported",
                              reader->builder->names.names[species], probability);
        parser->at += (size_t)(end - text);
    }
    skip_empty_cells(parser);
    return AB_OK;
}

/* Passes over lines that stand above the header and do not begin like rules. */
static void
skip_title(struct ab_parser *parser)
{
    for (int line = 0; line < MAX_TITLE_LINES && ab_parser_next_line(parser); line++) {
        if (accept_header(parser))
            return;
        bool rule = ab_parser_name(parser).length > 0 && accept_separator(parser);
        skip_empty_cells(parser);
        if (rule && !ab_ends_line(ab_parser_peek(parser)))
            break;
        parser->at += strcspn(parser->source->text + parser->at, "\r\n");
    }
    parser->at = 0;
}

static ab_status
read_rules(struct ab_reader *reader)
{
    struct ab_parser *parser = &reader->parser;

    skip_title(parser);
    while (ab_parser_next_line(parser)) {
        size_t at = parser->at;
        uint32_t species;

        if ((reader->source->text[at] | 0x20) == 't' && accept_header(parser))
            return ab_fail_at(reader->source, at, AB_ERR_SYNTAX,
                              "the header must come once, before any rule; begin a title with '#'");
        skip_empty_cells(parser);
        if (ab_ends_line(ab_parser_peek(parser)))
            continue;
        BASE_TRY(ab_reader_define(reader, take_target(parser), &species));
        if (!accept_assignment(parser))
            return ab_parser_expected(parser, "',' or '=', and a rule");
        BASE_TRY(ab_reader_rule(reader, species));
        BASE_TRY(read_probability(reader, species));
        BASE_TRY(ab_parser_end_line(parser));
    }
    return ab_reader_check_inputs(reader);
}

ab_status
ab_read_bnet(const struct ab_source *source, ab_network **out)
{
    struct ab_reader reader;
    ab_status status = ab_reader_init(&reader, source, &ab_bnet_syntax);

    if (status == AB_OK)
        status = read_rules(&reader);
    if (status == AB_OK)
        status = ab_reader_finish(&reader, out);
    ab_reader_clear(&reader);
    return status;
}
