/* Reading MaBoSS's .bnd: nodes whose attributes are numbers that may depend on the state. */
#include "formats/maboss.h"

#include "base/memory.h"
#include "network/start.h"

#include <math.h>
#include <string.h>

static const struct ab_operator operators[] = {
    {"&&", AB_OP_AND, AB_LEFT, 4},      {"&", AB_OP_AND, AB_LEFT, 4},
    {"||", AB_OP_OR, AB_LEFT, 3},       {"|", AB_OP_OR, AB_LEFT, 3},
    {"!", AB_OP_NOT, AB_PREFIX, 9},     {"?", AB_OP_CHOOSE, AB_RIGHT, 1},
    {"and", AB_OP_AND, AB_LEFT, 4},     {"or", AB_OP_OR, AB_LEFT, 3},
    {"not", AB_OP_NOT, AB_PREFIX, 9},   {"xor", AB_OP_XOR, AB_LEFT, 2},
    {"^", AB_OP_XOR, AB_LEFT, 2},       {"==", AB_OP_EQUAL, AB_LEFT, 5},
    {"!=", AB_OP_UNEQUAL, AB_LEFT, 5},  {"<=", AB_OP_AT_MOST, AB_LEFT, 6},
    {"<", AB_OP_LESS, AB_LEFT, 6},      {">=", AB_OP_AT_LEAST, AB_LEFT, 6},
    {">", AB_OP_GREATER, AB_LEFT, 6},   {"+", AB_OP_ADD, AB_LEFT, 7},
    {"-", AB_OP_SUBTRACT, AB_LEFT, 7},  {"*", AB_OP_MULTIPLY, AB_LEFT, 8},
    {"/", AB_OP_DIVIDE, AB_LEFT, 8},    {"-", AB_OP_SUBTRACT, AB_PREFIX, 9},
    {"+", AB_OP_ADD, AB_PREFIX, 9},     {"log", AB_OP_LOG, AB_FUNCTION, 1},
    {"exp", AB_OP_EXP, AB_FUNCTION, 1},
};

const struct ab_syntax ab_maboss_syntax = {.operators = operators,
                                           .operator_count = BASE_LENGTH(operators),
                                           .name_start = "$@",
                                           .name_inside = "",
                                           .free_form = true,
                                           .decimals = true};

/* The first numbers in the table of attribute names. */
enum {
    RATE_UP,
    RATE_DOWN,
    LOGIC
};

enum progress {
    WAITING,
    OPEN,
    DONE
};

struct attribute {
    uint32_t node, name, at;
    size_t first, count; /* of the parser's terms; a string has none */
    size_t scanned;      /* of those, for the attributes that they read */
    enum progress progress;
    struct attribute *reader; /* while it is open, the one that waits for it */
    struct ab_value value;
};

struct maboss {
    struct ab_reader reader;
    struct ab_configs configs;
    struct ab_maboss_config config;
    struct base_names attribute_names;
    struct attribute *attributes; /* node by node */
    size_t attribute_count, attribute_capacity;
    struct attribute **named; /* for each attribute name, that of the node at hand */
};

ab_status
ab_maboss_skip_string(struct ab_parser *parser, bool *found)
{
    const char *text = parser->source->text;

    *found = ab_parser_peek(parser) == '"';
    if (!*found)
        return AB_OK;
    for (size_t at = parser->at + 1; at < parser->source->length; at += 1 + (text[at] == '\\')) {
        if (text[at] == '"') {
            parser->at = at + 1;
            return AB_OK;
        }
    }
    return ab_fail_at(parser->source, parser->at, AB_ERR_SYNTAX, "this string is never closed");
}

static ab_status
read_attribute(struct maboss *file, uint32_t node, uint32_t name, uint32_t at)
{
    struct ab_parser *parser = &file->reader.parser;
    size_t first = parser->terms.count;
    bool string;

    BASE_TRY(ab_maboss_skip_string(parser, &string));
    if (!string)
        BASE_TRY(ab_parse_expression(parser));
    BASE_TRY(BASE_RESERVE(file->reader.ctx, file->attributes, file->attribute_capacity,
                          file->attribute_count + 1));
    file->attributes[file->attribute_count++] = (struct attribute){
        .node = node, .name = name, .at = at, .first = first, .count = parser->terms.count - first};
    return AB_OK;
}

static ab_status
read_block(struct maboss *file, uint32_t node)
{
    struct ab_reader *reader = &file->reader;
    struct ab_parser *parser = &reader->parser;

    if (!ab_parser_accept(parser, "{"))
        return ab_parser_expected(parser, "'{'");
    while (!ab_parser_accept(parser, "}")) {
        struct ab_term name = ab_parser_name(parser);
        uint32_t number;

        if (name.length == 0)
            return ab_parser_expected(parser, "an attribute, such as logic, or '}'");
        if (!ab_parser_accept(parser, "="))
            return ab_parser_expected(parser, "'='");
        BASE_TRY(base_names_add(reader->ctx, &file->attribute_names, reader->source->text + name.at,
                                name.length, &number));
        BASE_TRY(read_attribute(file, node, number, name.at));
        if (ab_parser_peek(parser) != ';' && ab_parser_peek(parser) != '}')
            return ab_parser_expected(parser, "an operator or ';'");
        while (ab_parser_accept(parser, ";"))
            continue;
    }
    return AB_OK;
}

static ab_status
read_node(struct maboss *file)
{
    struct ab_reader *reader = &file->reader;
    struct ab_parser *parser = &reader->parser;
    struct ab_term name = ab_parser_name(parser);
    const char *word = reader->source->text + name.at;
    uint32_t node;

    if (name.length > 0 && (ab_parser_accept(parser, ":") || ab_parser_accept(parser, ","))) {
        if (ab_is_word(word, name.length, "targets") && ab_parser_accept(parser, "factors"))
            return AB_OK;
        BASE_TRY(ab_reader_define(reader, name, &node));
        return read_attribute(file, node, LOGIC, name.at);
    }
    if (ab_is_word(word, name.length, "division") || ab_is_word(word, name.length, "death"))
        return ab_fail_at(reader->source, name.at, AB_ERR_UNSUPPORTED,
                          "a %.*s block belongs to PopMaBoSS, which is not supported",
                          ab_shown(name.length), word);
    if (!ab_is_word(word, name.length, "node")) {
        parser->at = name.at;
        return ab_parser_expected(parser, "'node'");
    }
    BASE_TRY(ab_reader_define(reader, ab_parser_name(parser), &node));
    return read_block(file, node);
}

static ab_status
resolve(struct ab_evaluator *evaluator, const struct ab_term *term, struct ab_value *out)
{
    struct maboss *file = evaluator->user;
    ab_context *ctx = file->reader.ctx;
    const char *name = evaluator->source->text + term->at;
    int shown = ab_shown(term->length);

    if (*name == '@') {
        *out = file->named[term->index]->value;
        return AB_OK;
    }
    const struct base_names *names =
        *name == '$' ? &file->config.parameters : &file->reader.builder->names;
    uint32_t number = *name == '$' ? ab_maboss_find_parameter(&file->config, name, term->length)
                                   : base_names_find(names, name, term->length);
    if (number != BASE_NO_NAME)
        return *name == '$' ? ab_constant_value(evaluator, file->config.values[number], out)
                            : ab_draft_read(file->reader.builder, number, out);
    if (*name == '$' && file->configs.count == 0)
        return base_fail(ctx, AB_ERR_SYNTAX,
                         "%.*s has no value, as there is no .cfg file; put the model's beside it "
                         "under the same name, or name it",
                         shown, name);
    return base_fail(ctx, AB_ERR_SYNTAX, "%.*s %s%s", shown, name,
                     *name == '$' ? "has no value in the .cfg file" : "is not defined as a node",
                     base_names_suggest(ctx, names, name, term->length).text);
}

/* Sums of conditional rates would otherwise double their cases with each term. */
static ab_literal
simplify(struct ab_evaluator *evaluator, ab_literal when)
{
    struct maboss *file = evaluator->user;

    return ab_prover_simplify(&file->reader.prover, file->reader.builder, when);
}

/* The next attribute that this one reads and that has no value yet; NULL if there is none. */
static ab_status
find_needed(struct maboss *file, struct attribute *attribute, struct attribute **needed)
{
    const struct ab_source *source = file->reader.source;

    *needed = NULL;
    if (attribute->count == 0)
        return ab_fail_at(source, attribute->at, AB_ERR_SYNTAX,
                          "%s is a string, but is used as a number",
                          file->attribute_names.names[attribute->name]);
    while (attribute->scanned < attribute->count && *needed == NULL) {
        struct ab_term *term =
            &file->reader.parser.terms.items[attribute->first + attribute->scanned++];
        const char *name = source->text + term->at;

        if (term->operation != AB_OP_NAME || *name != '@')
            continue;
        term->index = base_names_find(&file->attribute_names, name + 1, term->length - 1);
        struct attribute *read = term->index != BASE_NO_NAME ? file->named[term->index] : NULL;
        if (read == NULL || read->progress == OPEN)
            return ab_fail_at(
                source, term->at, AB_ERR_SYNTAX, "%.*s %s", ab_shown(term->length), name,
                read == NULL ? "is not an attribute of this node" : "depends on itself");
        if (read->progress == WAITING)
            *needed = read;
    }
    return AB_OK;
}

static ab_status
evaluate(struct maboss *file, struct attribute *attribute)
{
    while (attribute != NULL && attribute->progress != DONE) {
        struct attribute *needed;

        attribute->progress = OPEN;
        BASE_TRY(find_needed(file, attribute, &needed));
        if (needed != NULL) {
            needed->reader = attribute;
            attribute = needed;
            continue;
        }
        BASE_TRY(ab_evaluate(&file->reader.evaluator,
                             file->reader.parser.terms.items + attribute->first, attribute->count,
                             &attribute->value));
        attribute->progress = DONE;
        attribute = attribute->reader;
    }
    return AB_OK;
}

/* Records the rates of leaving one value, and finds where they are positive. */
static ab_status
add_rates(struct maboss *file, uint32_t node, unsigned leaving, ab_literal *enabled)
{
    struct ab_evaluator *evaluator = &file->reader.evaluator;
    ab_builder *builder = file->reader.builder;
    struct attribute *attribute =
        file->named[leaving] != NULL ? file->named[leaving] : file->named[LOGIC];

    *enabled = AB_FALSE;
    if (attribute == NULL)
        return AB_OK;
    BASE_TRY(evaluate(file, attribute));
    struct ab_value truth = attribute->value, rate = attribute->value;
    BASE_TRY(ab_value_to_truth(evaluator, &truth));
    *enabled = truth.literal ^ (attribute->name == LOGIC && leaving);
    if (attribute->name == LOGIC || rate.kind == AB_VALUE_TRUTH)
        return AB_OK;

    struct ab_rate_case last = {AB_FALSE, 0};
    for (uint32_t i = 0; i < rate.span.count; i++) {
        struct ab_case one = evaluator->cases[rate.span.first + i];
        ab_literal here =
            ab_and(evaluator->circuit, one.when, builder->species[node].active ^ !leaving);

        if (one.number == 0 ||
            (!(one.number > 0 && isfinite(one.number)) && simplify(evaluator, here) == AB_FALSE))
            continue;
        BASE_TRY(evaluator->circuit->status);
        BASE_TRY(ab_source_blame(file->reader.source, attribute->at,
                                 ab_draft_add_rate(builder, node, leaving, one.when, one.number)));
        last = (struct ab_rate_case){AB_TRUE, one.number};
    }
    /* The rule forbids what is left, so any rate will do there. */
    return last.when == AB_TRUE ? ab_draft_add_rate(builder, node, leaving, AB_TRUE, last.rate)
                                : AB_OK;
}

static ab_status
define_node(struct maboss *file, struct attribute *attributes, size_t count)
{
    ab_builder *builder = file->reader.builder;
    uint32_t node = attributes->node;
    ab_literal rises, falls;

    for (size_t i = 0; i < count; i++) {
        if (file->named[attributes[i].name] != NULL)
            return ab_fail_at(
                file->reader.source, attributes[i].at, AB_ERR_SYNTAX,
                "'%s' has a second %s; its first is on line %zu", builder->names.names[node],
                file->attribute_names.names[attributes[i].name],
                ab_source_locate(file->reader.source, file->named[attributes[i].name]->at).line);
        file->named[attributes[i].name] = &attributes[i];
    }
    builder->reader = node;
    BASE_TRY(add_rates(file, node, RATE_UP, &rises));
    BASE_TRY(add_rates(file, node, RATE_DOWN, &falls));
    ab_draft_add_target(
        builder, node, 1,
        ab_choose(&builder->circuit, builder->species[node].active, ab_not(falls), rises));

    /* A misspelt attribute would otherwise change the model in silence. */
    for (size_t i = 0; i < count; i++) {
        file->named[attributes[i].name] = NULL;
        if (attributes[i].progress != DONE && attributes[i].count > 0 &&
            attributes[i].name != LOGIC)
            BASE_TRY(base_warn(file->reader.ctx, "no rate of %s uses its attribute '%s'",
                               builder->names.names[node],
                               file->attribute_names.names[attributes[i].name]));
    }
    return AB_OK;
}

/* A file names its outputs by making the other nodes internal. */
static ab_status
keep_settings(ab_context *ctx, struct ab_maboss_config *config, ab_network *network)
{
    size_t count = network->variable_count;

    if (config->discrete_time && !ab_is_factor(config->time_tick))
        return base_fail(ctx, AB_ERR_SYNTAX,
                         "time_tick is %g, but discrete time needs one between 1e-100 and 1e100",
                         config->time_tick);
    network->tick = config->discrete_time ? config->time_tick : 0;
    network->max_time = ab_is_factor(config->max_time) ? config->max_time : 0;
    if (config->start != NULL) {
        network->declared_start = base_retain(config->start);
        network->declared_start->identity = network->identity;
    }
    if (config->internal != NULL && memchr(config->internal, true, count) != NULL &&
        memchr(config->internal, false, count) != NULL) {
        network->declared_outputs = base_copy(ctx, config->internal, count, sizeof(bool));
        if (network->declared_outputs == NULL)
            return AB_ERR_NO_MEMORY;
        for (size_t node = 0; node < count; node++)
            network->declared_outputs[node] = !config->internal[node];
    }
    return AB_OK;
}

static ab_status
read_model(struct maboss *file, ab_network **out)
{
    static const char known[][12] = {"rate_up", "rate_down", "logic"};
    struct ab_reader *reader = &file->reader;
    uint32_t number;

    for (size_t i = 0; i < BASE_LENGTH(known); i++)
        BASE_TRY(base_names_add(reader->ctx, &file->attribute_names, known[i], strlen(known[i]),
                                &number));
    while (ab_parser_peek(&reader->parser) != '\0')
        if (!ab_parser_accept(&reader->parser, ";"))
            BASE_TRY(read_node(file));
    if (file->configs.parameters != NULL)
        BASE_TRY(ab_maboss_set_parameters(reader->ctx, file->configs.parameters, &file->config));
    for (size_t i = 0; i < file->configs.count; i++)
        BASE_TRY(
            ab_maboss_read_config(&file->configs.items[i], &reader->builder->names, &file->config));

    file->named = BASE_NEW(reader->ctx, struct attribute *, file->attribute_names.count);
    if (file->named == NULL)
        return AB_ERR_NO_MEMORY;
    reader->evaluator.resolve = resolve;
    reader->evaluator.simplify = simplify;
    reader->evaluator.user = file;
    reader->evaluator.any_number_is_true = true;
    for (size_t first = 0, end = 0; first < file->attribute_count; first = end) {
        while (end < file->attribute_count &&
               file->attributes[end].node == file->attributes[first].node)
            end++;
        BASE_TRY(define_node(file, file->attributes + first, end - first));
    }
    BASE_TRY(ab_maboss_check_parameters(reader->ctx, &file->config));
    BASE_TRY(ab_reader_finish(reader, out));
    return keep_settings(reader->ctx, &file->config, *out);
}

ab_status
ab_read_maboss(const struct ab_source *source, struct ab_configs configs, ab_network **out)
{
    struct maboss file = {.configs = configs, .config.time_tick = AB_MABOSS_TICK};
    ab_status status = ab_reader_init(&file.reader, source, &ab_maboss_syntax);

    if (status == AB_OK)
        status = read_model(&file, out);
    ab_reader_clear(&file.reader);
    ab_maboss_config_clear(&file.config);
    base_names_clear(&file.attribute_names);
    base_free(file.attributes);
    base_free(file.named);
    return status;
}
