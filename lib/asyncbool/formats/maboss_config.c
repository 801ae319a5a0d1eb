/* Reading MaBoSS's .cfg: parameters, start values, outputs and time. */
#include "formats/maboss.h"

#include "base/memory.h"
#include "network/start.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* All that MaBoSS knows, in any case. Only the first three are kept. */
static const char settings[][36] = {
    "discrete_time",
    "time_tick",
    "max_time",
    "sample_count",
    "thread_count",
    "display_traj",
    "seed_pseudorandom",
    "use_physrandgen",
    "use_glibcrandgen",
    "use_mtrandgen",
    "statdist_traj_count",
    "statdist_cluster_threshold",
    "statdist_similarity_cache_max_size",
    "init_pop",
    "pop_base",
    "custom_pop_output",
};

enum {
    DISCRETE_TIME,
    TIME_TICK,
    MAX_TIME
};

struct column {
    uint32_t node, written; /* where it stands in the statement */
};

struct reader {
    ab_context *ctx;
    const struct base_names *nodes;
    struct ab_maboss_config *config;
    struct ab_parser parser;
    struct ab_circuit circuit;
    struct ab_evaluator evaluator;
    size_t *group_of; /* for each node, its start group plus 1 */
    bool *given;      /* for each node, whether this file has given it a start */

    /* The istate statement being read */
    struct column *columns;
    uint32_t *places; /* for each column as written, its place in the group */
    struct ab_start_group group;
    size_t column_capacity, place_capacity, variable_capacity, row_capacity, weight_capacity;
};

void
ab_maboss_config_clear(struct ab_maboss_config *config)
{
    base_names_clear(&config->parameters);
    base_free(config->values);
    base_free(config->met);
    base_free(config->internal);
    ab_start_free(config->start);
}

static ab_status
resolve(struct ab_evaluator *evaluator, const struct ab_term *term, struct ab_value *out)
{
    const struct reader *reader = evaluator->user;
    const struct base_names *parameters = &reader->config->parameters;
    const char *name = evaluator->source->text + term->at;
    uint32_t number = ab_maboss_find_parameter(reader->config, name, term->length);

    if (number == BASE_NO_NAME)
        return base_fail(reader->ctx, AB_ERR_SYNTAX, "%.*s has no value yet%s",
                         ab_shown(term->length), name,
                         base_names_suggest(reader->ctx, parameters, name, term->length).text);
    return ab_constant_value(evaluator, reader->config->values[number], out);
}

static ab_status
read_number(struct reader *reader, double *number)
{
    struct ab_terms *terms = &reader->parser.terms;
    struct ab_value value;

    terms->count = 0;
    BASE_TRY(ab_parse_expression(&reader->parser));
    BASE_TRY(ab_evaluate(&reader->evaluator, terms->items, terms->count, &value));
    BASE_TRY(ab_value_to_cases(&reader->evaluator, &value));
    *number = reader->evaluator.cases[value.span.first].number;
    return AB_OK;
}

static ab_status
expect(struct reader *reader, const char *symbol, const char *what)
{
    return ab_parser_accept(&reader->parser, symbol) ? AB_OK
                                                     : ab_parser_expected(&reader->parser, what);
}

static ab_status
read_parameter(struct reader *reader, struct ab_term name)
{
    struct ab_maboss_config *config = reader->config;
    const char *word = reader->parser.source->text + name.at;
    uint32_t number;
    double value;

    BASE_TRY(expect(reader, "=", "'='"));
    BASE_TRY(read_number(reader, &value));
    if (ab_maboss_find_parameter(config, word, name.length) < config->set_count)
        return AB_OK;
    BASE_TRY(base_names_add(reader->ctx, &config->parameters, word, name.length, &number));
    BASE_TRY(BASE_RESERVE(reader->ctx, config->values, config->value_capacity, (size_t)number + 1));
    config->values[number] = value;
    return AB_OK;
}

static ab_status
add_column(struct reader *reader, struct ab_term name)
{
    const char *text = reader->parser.source->text + name.at;
    uint32_t node = base_names_find(reader->nodes, text, name.length), width = reader->group.width;

    if (name.length == 0)
        return ab_parser_expected(&reader->parser, "a node's name");
    if (node == BASE_NO_NAME)
        return ab_fail_at(reader->parser.source, name.at, AB_ERR_SYNTAX,
                          "%.*s is not a node of the model%s", ab_shown(name.length), text,
                          base_names_suggest(reader->ctx, reader->nodes, text, name.length).text);
    BASE_TRY(BASE_RESERVE(reader->ctx, reader->columns, reader->column_capacity, width + 1));
    reader->columns[reader->group.width++] = (struct column){node, width};
    return AB_OK;
}

static int
compare_columns(const void *left, const void *right)
{
    const struct column *a = left, *b = right;

    return (a->node > b->node) - (a->node < b->node);
}

static ab_status
sort_columns(struct reader *reader)
{
    struct ab_start_group *group = &reader->group;

    BASE_TRY(BASE_RESERVE(reader->ctx, reader->places, reader->place_capacity, group->width));
    BASE_TRY(BASE_RESERVE(reader->ctx, group->variables, reader->variable_capacity, group->width));
    qsort(reader->columns, group->width, sizeof *reader->columns, compare_columns);
    for (uint32_t i = 0; i < group->width; i++) {
        group->variables[i] = reader->columns[i].node;
        reader->places[reader->columns[i].written] = i;
    }
    return AB_OK;
}

static ab_status
add_row(struct reader *reader, double weight, char **row)
{
    struct ab_start_group *group = &reader->group;
    uint64_t count = (uint64_t)group->row_count + 1;

    BASE_TRY(BASE_RESERVE(reader->ctx, group->rows, reader->row_capacity, count * group->width));
    BASE_TRY(BASE_RESERVE(reader->ctx, group->probabilities, reader->weight_capacity, count));
    *row = group->rows + (size_t)group->row_count * group->width;
    group->probabilities[group->row_count++] = weight;
    return AB_OK;
}

/* "[0, 1]", after its weight. */
static ab_status
read_row(struct reader *reader, double weight)
{
    char *row;

    BASE_TRY(add_row(reader, weight, &row));
    BASE_TRY(expect(reader, "[", "'[' and a value for each node"));
    for (uint32_t i = 0; i < reader->group.width; i++) {
        double value;
        if (i > 0)
            BASE_TRY(expect(reader, ",", "',' and a value for each node"));
        BASE_TRY(read_number(reader, &value));
        row[reader->places[i]] = value != 0 ? '1' : '0';
    }
    return expect(reader, "]", "']' after a value for each node");
}

/* A bare value is on or off, or random if it is negative. */
static ab_status
add_value(struct reader *reader, double value)
{
    for (int on = 0; on < 2; on++) {
        char *row;
        BASE_TRY(add_row(reader, value < 0 || (value != 0) == on, &row));
        *row = (char)('0' + on);
    }
    if (value <= 0 || value >= 1)
        return AB_OK;
    const char *name = reader->nodes->names[reader->group.variables[0]];
    return base_warn(reader->ctx,
                     "%s.istate = %g means on, as in MaBoSS; a probability is written "
                     "[%s].istate = %g [1], %g [0]",
                     name, value, name, value, 1 - value);
}

static void
index_groups(struct reader *reader)
{
    const ab_start *start = reader->config->start;

    for (size_t g = 0; start != NULL && g < start->group_count; g++)
        for (uint32_t i = 0; i < start->groups[g].width; i++)
            reader->group_of[start->groups[g].variables[i]] = g + 1;
}

/* Takes a node out of a group, whose other nodes keep their joint start. */
static void
drop_column(struct ab_start_group *group, uint32_t node)
{
    size_t cells = 0, kept = 0;

    for (size_t cell = 0; cell < (size_t)group->row_count * group->width; cell++)
        if (group->variables[cell % group->width] != node)
            group->rows[cells++] = group->rows[cell];
    for (uint32_t i = 0; i < group->width; i++)
        if (group->variables[i] != node)
            group->variables[kept++] = group->variables[i];
    group->width--;
}

/* A statement replaces those of earlier files, and within its own one for the same single node. */
static ab_status
keep_group(struct reader *reader)
{
    const struct ab_start_group *group = &reader->group;
    ab_start **start = &reader->config->start;

    if (*start == NULL) {
        ab_network shape = {.variable_count = (uint32_t)reader->nodes->count};
        BASE_TRY(ab_start_new(reader->ctx, &shape, start));
    }
    BASE_TRY(ab_start_add_group(reader->ctx, *start, group));
    for (uint32_t i = 0; i < group->width; i++) {
        uint32_t node = group->variables[i];
        size_t *held = &reader->group_of[node];
        struct ab_start_group *old = *held != 0 ? &(*start)->groups[*held - 1] : NULL;

        if (old != NULL && old->width == 1 && group->width == 1) {
            ab_start_drop_group(*start, *held - 1); /* the new group takes its place */
        } else if (reader->given[node]) {
            return base_fail(reader->ctx, AB_ERR_SYNTAX, "%s already has a start value",
                             reader->nodes->names[node]);
        } else {
            if (old != NULL)
                drop_column(old, node);
            *held = (*start)->group_count;
        }
        reader->given[node] = true;
    }
    return AB_OK;
}

static void
drop_empty_groups(ab_start *start)
{
    for (size_t g = start != NULL ? start->group_count : 0; g-- > 0;)
        if (start->groups[g].width == 0)
            ab_start_drop_group(start, g);
}

static ab_status
read_istate(struct reader *reader, size_t at)
{
    double number;

    BASE_TRY(sort_columns(reader));
    BASE_TRY(read_number(reader, &number));
    if (reader->group.width == 1 && ab_parser_peek(&reader->parser) != '[') {
        BASE_TRY(add_value(reader, number));
    } else {
        BASE_TRY(read_row(reader, number));
        while (ab_parser_accept(&reader->parser, ",")) {
            BASE_TRY(read_number(reader, &number));
            BASE_TRY(read_row(reader, number));
        }
    }
    return ab_source_blame(reader->parser.source, at, keep_group(reader));
}

static ab_status
skip_value(struct reader *reader)
{
    bool string;

    BASE_TRY(ab_maboss_skip_string(&reader->parser, &string));
    reader->parser.terms.count = 0;
    return string ? AB_OK : ab_parse_expression(&reader->parser);
}

/* For a statement on which the process does not depend: NaN if its value is no number. */
static ab_status
read_remark(struct reader *reader, double *number)
{
    size_t at = reader->parser.at;
    ab_status status = read_number(reader, number);

    if (status != AB_ERR_SYNTAX)
        return status;
    *number = NAN;
    reader->parser.at = at;
    return skip_value(reader);
}

static ab_status
read_internal(struct reader *reader)
{
    bool **internal = &reader->config->internal;
    double value;

    BASE_TRY(read_remark(reader, &value));
    if (*internal == NULL &&
        (*internal = BASE_NEW(reader->ctx, bool, reader->nodes->count)) == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < reader->group.width && !isnan(value); i++)
        (*internal)[reader->columns[i].node] = value != 0;
    return AB_OK;
}

/* After the nodes of "X.istate = ..." or "[X, Y].istate = ...". */
static ab_status
read_property(struct reader *reader, size_t at)
{
    const struct ab_source *source = reader->parser.source;

    BASE_TRY(expect(reader, ".", "'.istate'"));
    struct ab_term name = ab_parser_name(&reader->parser);
    const char *word = source->text + name.at;
    BASE_TRY(expect(reader, "=", "'='"));

    if (ab_is_word(word, name.length, "istate"))
        return read_istate(reader, at);
    if (ab_is_word(word, name.length, "is_internal"))
        return read_internal(reader);
    if (ab_is_word(word, name.length, "refstate") || ab_is_word(word, name.length, "in_graph"))
        return skip_value(reader);
    if (ab_is_word(word, name.length, "schedule") || ab_is_word(word, name.length, "pop_istate"))
        return ab_fail_at(source, name.at, AB_ERR_UNSUPPORTED, "%s not supported",
                          name.length == 8 ? "a schedule of timed flips is"
                                           : "pop_istate belongs to PopMaBoSS, which is");
    return ab_fail_at(source, name.at, AB_ERR_SYNTAX,
                      "expected istate, is_internal, refstate or in_graph, but found '%.*s'",
                      ab_shown(name.length), word);
}

/* Skipping it would leave a parameter, a start or the kind of time other than was meant. */
static ab_status
refuse_setting(struct reader *reader, struct ab_term name)
{
    const struct ab_source *source = reader->parser.source;
    const char *word = source->text + name.at;
    int shown = ab_shown(name.length);
    struct base_names known = {0};
    ab_status status = AB_OK;
    uint32_t number;

    if (base_names_find(reader->nodes, word, name.length) != BASE_NO_NAME)
        return ab_fail_at(source, name.at, AB_ERR_SYNTAX,
                          "%.*s is no setting of MaBoSS; a start value is written %.*s.istate",
                          shown, word, shown, word);
    for (size_t i = 0; i < BASE_LENGTH(settings) && status == AB_OK; i++)
        status = base_names_add(reader->ctx, &known, settings[i], strlen(settings[i]), &number);
    if (status == AB_OK)
        status = ab_fail_at(source, name.at, AB_ERR_SYNTAX,
                            "%.*s is no setting of MaBoSS, and a parameter is written $%.*s%s",
                            shown, word, shown, word,
                            base_names_suggest(reader->ctx, &known, word, name.length).text);
    base_names_clear(&known);
    return status;
}

/* After its '='. */
static ab_status
read_setting(struct reader *reader, struct ab_term name)
{
    const char *word = reader->parser.source->text + name.at;
    size_t which = 0;
    double value;

    while (which < BASE_LENGTH(settings) && !ab_is_word(word, name.length, settings[which]))
        which++;
    if (which == BASE_LENGTH(settings))
        return refuse_setting(reader, name);
    if (which == MAX_TIME)
        return read_remark(reader, &reader->config->max_time);
    if (which != DISCRETE_TIME && which != TIME_TICK)
        return skip_value(reader);
    BASE_TRY(read_number(reader, &value));
    if (which == DISCRETE_TIME)
        reader->config->discrete_time = value != 0;
    else
        reader->config->time_tick = value;
    return AB_OK;
}

static ab_status
read_statement(struct reader *reader)
{
    struct ab_parser *parser = &reader->parser;
    size_t at = parser->at;

    reader->group.width = reader->group.row_count = 0;
    if (ab_parser_accept(parser, "[")) {
        do
            BASE_TRY(add_column(reader, ab_parser_name(parser)));
        while (ab_parser_accept(parser, ","));
        BASE_TRY(expect(reader, "]", "',' or ']'"));
        return read_property(reader, at);
    }
    struct ab_term name = ab_parser_name(parser);
    if (name.length == 0)
        return ab_parser_expected(parser, "a parameter, a node or a setting");
    if (parser->source->text[name.at] == '$')
        return read_parameter(reader, name);
    if (ab_parser_accept(parser, "="))
        return read_setting(reader, name);
    if (ab_parser_peek(parser) != '.')
        return ab_parser_expected(parser, "'=' or '.istate'");
    BASE_TRY(add_column(reader, name));
    return read_property(reader, at);
}

static ab_status
read_statements(struct reader *reader)
{
    BASE_TRY(ab_circuit_init(reader->ctx, &reader->circuit, NULL));
    reader->group_of = BASE_NEW(reader->ctx, size_t, reader->nodes->count);
    reader->given = BASE_NEW(reader->ctx, bool, reader->nodes->count);
    if (reader->group_of == NULL || reader->given == NULL)
        return AB_ERR_NO_MEMORY;
    index_groups(reader);
    while (ab_parser_peek(&reader->parser) != '\0') {
        if (ab_parser_accept(&reader->parser, ";"))
            continue;
        BASE_TRY(read_statement(reader));
        if (ab_parser_peek(&reader->parser) != '\0')
            BASE_TRY(expect(reader, ";", "an operator or ';'"));
    }
    drop_empty_groups(reader->config->start);
    return AB_OK;
}

ab_status
ab_maboss_read_config(const struct ab_source *source, const struct base_names *nodes,
                      struct ab_maboss_config *config)
{
    struct reader reader = {.ctx = source->ctx, .nodes = nodes, .config = config};

    reader.evaluator = (struct ab_evaluator){.source = source,
                                             .circuit = &reader.circuit,
                                             .resolve = resolve,
                                             .user = &reader,
                                             .any_number_is_true = true};
    ab_parser_init(&reader.parser, source, &ab_maboss_syntax);
    ab_status status = read_statements(&reader);
    ab_parser_clear(&reader.parser);
    ab_evaluator_clear(&reader.evaluator);
    ab_circuit_clear(&reader.circuit);
    base_free(reader.group_of);
    base_free(reader.given);
    base_free(reader.columns);
    base_free(reader.places);
    base_free(reader.group.variables);
    base_free(reader.group.rows);
    base_free(reader.group.probabilities);
    return status;
}
