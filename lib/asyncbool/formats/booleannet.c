/* Reading BooleanNet: rules "X* = ...", perhaps with ranks, and start values "X = True". */
#include "formats/reader.h"

#include "base/memory.h"
#include "network/start.h"

#include <string.h>

static const struct ab_operator operators[] = {
    {"and", AB_OP_AND, AB_LEFT, 2}, {"or", AB_OP_OR, AB_LEFT, 1}, {"not", AB_OP_NOT, AB_PREFIX, 3},
    {"&&", AB_OP_AND, AB_LEFT, 2},  {"||", AB_OP_OR, AB_LEFT, 1}, {"~", AB_OP_NOT, AB_PREFIX, 3},
    {"&", AB_OP_AND, AB_LEFT, 2},   {"|", AB_OP_OR, AB_LEFT, 1},  {"!", AB_OP_NOT, AB_PREFIX, 3},
};

static const struct ab_syntax syntax = {.operators = operators,
                                        .operator_count = BASE_LENGTH(operators),
                                        .name_start = "",
                                        .name_inside = "+-./"};

enum {
    RANDOM = 2,
    NO_VALUE = 3
};

struct start_value {
    uint32_t species;
    int value;
};

struct booleannet {
    struct ab_reader reader;
    struct start_value *values;
    size_t value_count, value_capacity;
    struct ab_term first_rank;
    bool ranks_differ;
};

static int
value_of(const struct ab_source *source, struct ab_term word)
{
    const char *text = source->text + word.at;

    if (ab_is_word(text, word.length, "false") || ab_is_word(text, word.length, "0"))
        return 0;
    if (ab_is_word(text, word.length, "true") || ab_is_word(text, word.length, "1"))
        return 1;
    return ab_is_word(text, word.length, "random") ? RANDOM : NO_VALUE;
}

static ab_status
refuse_triple(struct ab_parser *parser)
{
    size_t at = parser->at;

    if (ab_parser_accept(parser, "(") && ab_is_digit(ab_parser_peek(parser)) &&
        ab_parser_name(parser).length > 0 && ab_parser_peek(parser) == ',')
        return ab_fail_at(parser->source, at, AB_ERR_UNSUPPORTED,
                          "a triple of numbers belongs to BooleanNet's piecewise-linear mode, "
                          "which is not supported");
    parser->at = at;
    return AB_OK;
}

/* After "X =" of "X = Y = False". */
static ab_status
read_start(struct booleannet *file, struct ab_term name)
{
    struct ab_reader *reader = &file->reader;
    size_t first = file->value_count;

    do {
        BASE_TRY(
            BASE_RESERVE(reader->ctx, file->values, file->value_capacity, file->value_count + 1));
        BASE_TRY(ab_reader_species(reader, name, &file->values[file->value_count++].species));
        BASE_TRY(refuse_triple(&reader->parser));
        name = ab_parser_name(&reader->parser);
    } while (ab_parser_accept(&reader->parser, "="));

    int value = value_of(reader->source, name);
    if (value == NO_VALUE || !ab_ends_line(ab_parser_peek(&reader->parser)))
        return ab_fail_at(reader->source, name.at, AB_ERR_SYNTAX,
                          "a start value is True, False or Random; a rule needs a star, as in "
                          "'%s* = ...'",
                          reader->builder->names.names[file->values[first].species]);
    for (size_t i = first; i < file->value_count; i++)
        file->values[i].value = value;
    return AB_OK;
}

static ab_status
read_rule(struct ab_reader *reader, struct ab_term name)
{
    const struct ab_terms *terms = &reader->parser.terms;
    uint32_t species;

    if (!ab_parser_accept(&reader->parser, "*") || !ab_parser_accept(&reader->parser, "="))
        return ab_parser_expected(&reader->parser, "'* =' and a rule");
    BASE_TRY(ab_reader_define(reader, name, &species));
    BASE_TRY(refuse_triple(&reader->parser));
    BASE_TRY(ab_reader_rule(reader, species));
    for (size_t i = 0; i < terms->count; i++)
        if (terms->items[i].operation == AB_OP_NAME && terms->items[i].length == 6 &&
            strncmp(reader->source->text + terms->items[i].at, "Random", 6) == 0)
            return ab_fail_at(reader->source, terms->items[i].at, AB_ERR_UNSUPPORTED,
                              "Random in a rule makes it probabilistic, which is not supported");
    return ab_parser_end_line(&reader->parser);
}

static void
note_rank(struct booleannet *file, struct ab_term rank)
{
    const char *text = file->reader.source->text;

    if (file->first_rank.length == 0)
        file->first_rank = rank;
    file->ranks_differ |= rank.length != file->first_rank.length ||
                          memcmp(text + rank.at, text + file->first_rank.at, rank.length) != 0;
}

static ab_status
read_lines(struct booleannet *file)
{
    struct ab_parser *parser = &file->reader.parser;

    while (ab_parser_next_line(parser)) {
        bool digit = ab_is_digit(ab_parser_peek(parser));
        struct ab_term name = ab_parser_name(parser);

        if (digit && ab_parser_accept(parser, ":")) {
            note_rank(file, name);
            name = ab_parser_name(parser);
        }
        if (name.length == 0)
            return ab_parser_expected(parser, "a variable's name");
        BASE_TRY(ab_parser_accept(parser, "=") ? read_start(file, name)
                                               : read_rule(&file->reader, name));
    }
    BASE_TRY(ab_reader_check_inputs(&file->reader));
    if (file->ranks_differ)
        return base_warn(file->reader.ctx,
                         "the rules' ranks are ignored: any variable may update at any step");
    return AB_OK;
}

/* As in BooleanNet, a variable's last start value counts. */
static ab_status
declare_start(struct booleannet *file, ab_network *network)
{
    ab_context *ctx = file->reader.ctx;
    char *values = BASE_NEW(ctx, char, network->variable_count);
    ab_status status = AB_OK;

    if (values == NULL)
        return AB_ERR_NO_MEMORY;
    memset(values, RANDOM, network->variable_count);
    for (size_t i = 0; i < file->value_count; i++)
        values[ab_reader_placed(&file->reader, network, file->values[i].species)] =
            (char)file->values[i].value;
    for (uint32_t v = 0; status == AB_OK && v < network->variable_count; v++) {
        if (values[v] != RANDOM && network->declared_start == NULL)
            status = ab_start_new(ctx, network, &network->declared_start);
        if (values[v] != RANDOM && status == AB_OK)
            status = ab_start_add_level(ctx, network->declared_start, &network->species[v],
                                        values[v] == 1);
    }
    base_free(values);
    return status;
}

ab_status
ab_read_booleannet(const struct ab_source *source, ab_network **out)
{
    struct booleannet file = {0};
    ab_status status = ab_reader_init(&file.reader, source, &syntax);

    if (status == AB_OK)
        status = read_lines(&file);
    if (status == AB_OK)
        status = ab_reader_finish(&file.reader, out);
    if (status == AB_OK)
        status = declare_start(&file, *out);
    ab_reader_clear(&file.reader);
    base_free(file.values);
    return status;
}
