#include "formats/reader.h"

#include <string.h>

ab_status
ab_reader_init(struct ab_reader *reader, const struct ab_source *source,
               const struct ab_syntax *syntax)
{
    *reader = (struct ab_reader){.ctx = source->ctx, .source = source};
    ab_parser_init(&reader->parser, source, syntax);
    BASE_TRY(ab_builder_new(source->ctx, &reader->builder));
    reader->builder->numbered_names = true;
    reader->evaluator = ab_draft_evaluator(reader->builder, source);
    return AB_OK;
}

void
ab_reader_clear(struct ab_reader *reader)
{
    ab_evaluator_clear(&reader->evaluator);
    ab_parser_clear(&reader->parser);
    ab_prover_clear(&reader->prover);
    ab_builder_free(reader->builder);
}

ab_status
ab_reader_species(struct ab_reader *reader, struct ab_term name, uint32_t *species)
{
    const char *text = reader->source->text + name.at;

    *species = 0;
    if (name.length == 0)
        return ab_parser_expected(&reader->parser, "a variable's name");
    if ((name.length == 1 && (*text == '0' || *text == '1')) ||
        ab_is_word(text, name.length, "true") || ab_is_word(text, name.length, "false"))
        return ab_fail_at(reader->source, name.at, AB_ERR_SYNTAX,
                          "'%.*s' is a constant, so it cannot name a variable",
                          ab_shown(name.length), text);
    return ab_source_blame(reader->source, name.at,
                           ab_draft_name(reader->builder, text, name.length, 1, species));
}

ab_status
ab_reader_define(struct ab_reader *reader, struct ab_term name, uint32_t *species)
{
    BASE_TRY(ab_reader_species(reader, name, species));

    struct ab_draft_species *defined = &reader->builder->species[*species];
    if (defined->position != BASE_NO_NAME)
        return ab_fail_at(reader->source, name.at, AB_ERR_SYNTAX,
                          "'%s' has a second rule; its first is on line %zu",
                          reader->builder->names.names[*species],
                          ab_source_locate(reader->source, defined->rule_at).line);
    defined->rule_at = name.at;
    ab_draft_declare(reader->builder, *species);
    return AB_OK;
}

ab_status
ab_reader_rule(struct ab_reader *reader, uint32_t species)
{
    struct ab_terms *terms = &reader->parser.terms;
    ab_literal rule;

    terms->count = 0;
    reader->builder->reader = species;
    BASE_TRY(ab_parse_expression(&reader->parser));
    BASE_TRY(ab_evaluate_truth(&reader->evaluator, terms->items, terms->count, &rule));
    ab_draft_add_target(reader->builder, species, 1, rule);
    return AB_OK;
}

void
ab_reader_outcomes(struct ab_reader *reader, uint32_t species, const struct ab_outcome *outcomes,
                   size_t count, uint32_t otherwise)
{
    ab_builder *builder = reader->builder;

    for (uint32_t level = 1; level <= builder->species[species].span.count; level++) {
        ab_literal reached = otherwise >= level;
        for (size_t i = count; i-- > 0;)
            reached =
                ab_choose(&builder->circuit, outcomes[i].when, outcomes[i].level >= level, reached);
        ab_draft_add_target(builder, species, level, reached);
    }
}

ab_literal
ab_reader_conflict(struct ab_reader *reader, const struct ab_outcome *outcomes, size_t count)
{
    struct ab_circuit *circuit = &reader->builder->circuit;
    ab_literal by_level[AB_MAX_LEVEL + 1] = {AB_FALSE}, lower = AB_FALSE, conflict = AB_FALSE;
    uint32_t lowest = AB_MAX_LEVEL, highest = 0;

    for (size_t i = 0; i < count; i++) {
        lowest = BASE_MIN(lowest, outcomes[i].level);
        highest = BASE_MAX(highest, outcomes[i].level);
    }
    for (size_t i = 0; i < count && lowest < highest; i++)
        by_level[outcomes[i].level] = ab_or(circuit, by_level[outcomes[i].level], outcomes[i].when);
    for (uint32_t level = lowest; level <= highest; level++) {
        conflict = ab_or(circuit, conflict, ab_and(circuit, lower, by_level[level]));
        lower = ab_or(circuit, lower, by_level[level]);
    }
    return ab_prover_simplify(&reader->prover, reader->builder, conflict);
}

/* Whether a name such as "a+b" has a variable's name between its plus signs. */
static bool
is_sum(const struct base_names *names, const char *name)
{
    const char *plus = strchr(name, '+');

    if (plus == NULL || plus[1] == '\0' || plus[1] == '+')
        return false;
    for (size_t length; *name != '\0'; name += length + (name[length] == '+')) {
        length = strcspn(name, "+");
        if (base_names_find(names, name, length) != BASE_NO_NAME)
            return true;
    }
    return false;
}

ab_status
ab_reader_check_inputs(const struct ab_reader *reader)
{
    const ab_builder *builder = reader->builder;
    char *const *names = builder->names.names;
    bool numbered = false;

    for (size_t s = 0; s < builder->names.count && !numbered; s++)
        numbered = builder->species[s].has_rule && ab_is_digit(names[s][0]) &&
                   ab_is_numeral(names[s], strlen(names[s]));
    for (size_t s = 0; s < builder->names.count; s++) {
        uint32_t at = builder->species[s].first_use;
        if (builder->species[s].has_rule || at == 0)
            continue;
        if (!numbered && ab_is_numeral(names[s], strlen(names[s])))
            return ab_fail_at(reader->source, at, AB_ERR_SYNTAX,
                              "%.200s is not a truth value; the constants are 0 and 1", names[s]);
        if (is_sum(&builder->names, names[s]))
            return ab_fail_at(reader->source, at, AB_ERR_SYNTAX,
                              "'%.200s' may be one name or a sum; write | for 'or', or give the "
                              "name a rule",
                              names[s]);
    }
    return AB_OK;
}

uint32_t
ab_reader_placed(const struct ab_reader *reader, const ab_network *network, uint32_t species)
{
    const char *name = reader->builder->names.names[species];

    return base_names_find(&network->species_names, name, strlen(name));
}

ab_status
ab_reader_finish(struct ab_reader *reader, ab_network **out)
{
    BASE_TRY(reader->builder->circuit.status);
    if (reader->builder->names.count == 0)
        return ab_fail_at(reader->source, reader->source->length, AB_ERR_SYNTAX,
                          "the model has no variables");
    return ab_builder_finish(reader->ctx, reader->builder, out);
}

void
ab_reader_keep(ab_network *network, struct base_text *document, unsigned extras)
{
    network->metadata.document = document->data;
    network->metadata.length = document->length;
    network->metadata.extras = extras;
    document->data = NULL;
}
