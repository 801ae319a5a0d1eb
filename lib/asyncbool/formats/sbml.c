/* What an SBML-qual model means. */
#include "formats/sbml.h"

#include "base/memory.h"

#include <string.h>

struct reader {
    struct ab_reader base;
    struct ab_sbml sbml;
    struct ab_outcome *outcomes;
    size_t outcome_capacity;
};

static ab_status
declare_species(struct reader *reader, uint32_t id)
{
    struct ab_sbml_symbol *symbol = &reader->sbml.symbols[id];
    ab_builder *builder = reader->base.builder;
    const char *name = reader->sbml.ids.names[id];
    int max_level = symbol->max_level != AB_SBML_ABSENT
                        ? symbol->max_level
                        : BASE_MAX(symbol->used_level, symbol->initial_level);

    BASE_TRY(ab_draft_name(builder, name, strlen(name), (uint32_t)BASE_MAX(max_level, 1),
                           &symbol->species));
    ab_draft_declare(builder, symbol->species);
    if (symbol->display == BASE_NO_NAME)
        return AB_OK;
    return ab_draft_display_name(builder, symbol->species,
                                 reader->sbml.display_names.names[symbol->display]);
}

static ab_status
fail_unknown(const struct reader *reader, uint32_t id)
{
    const char *name = reader->sbml.ids.names[id];

    return base_fail(
        reader->base.ctx, AB_ERR_SYNTAX, "'%.200s' is not a qualitative species%s", name,
        base_names_suggest(reader->base.ctx, &reader->base.builder->names, name, strlen(name))
            .text);
}

static ab_status
resolve(struct ab_evaluator *evaluator, const struct ab_term *name, struct ab_value *out)
{
    struct reader *reader = evaluator->user;
    const struct ab_sbml_symbol *symbol = &reader->sbml.symbols[name->index];
    ab_builder *builder = reader->base.builder;

    if (!symbol->is_species)
        return fail_unknown(reader, name->index);
    BASE_TRY(ab_draft_read(builder, symbol->species, out));
    if (name->length > 0)
        *out = ab_truth_value(
            ab_at_least(&builder->circuit, builder->species[symbol->species].span, name->length));
    return AB_OK;
}

static ab_status
read_inputs(struct reader *reader, struct ab_sbml_transition t, uint32_t species)
{
    struct ab_sbml_symbol *symbols = reader->sbml.symbols;

    for (const struct ab_sbml_part *part = t.begin; part < t.end; part++) {
        if (part->role != AB_SBML_INPUT)
            continue;
        if (!symbols[part->id].is_species)
            return ab_source_blame(reader->base.source, part->at, fail_unknown(reader, part->id));
        BASE_TRY(
            ab_draft_mention(reader->base.builder,
                             (struct ab_mention){symbols[part->id].species, species, part->sign}));
    }
    return AB_OK;
}

static ab_status
read_terms(struct reader *reader, struct ab_sbml_transition t, uint32_t species)
{
    ab_builder *builder = reader->base.builder;
    uint32_t max_level = builder->species[species].span.count, otherwise = 0;
    size_t count = 0;

    builder->reader = species;
    for (const struct ab_sbml_part *part = t.begin; part < t.end; part++) {
        if (part->role != AB_SBML_TERM && part->role != AB_SBML_DEFAULT)
            continue;
        if ((uint32_t)part->level > max_level)
            return ab_fail_at(reader->base.source, part->at, AB_ERR_SYNTAX,
                              "this term gives '%s' the level %d, above its maxLevel of %u",
                              builder->names.names[species], part->level, max_level);
        if (part->role == AB_SBML_DEFAULT) {
            otherwise = (uint32_t)part->level;
            continue;
        }
        BASE_TRY(
            BASE_RESERVE(reader->base.ctx, reader->outcomes, reader->outcome_capacity, count + 1));
        reader->outcomes[count].level = (uint32_t)part->level;
        BASE_TRY(ab_evaluate_truth(&reader->base.evaluator, reader->sbml.terms.items + part->first,
                                   part->count, &reader->outcomes[count++].when));
    }
    ab_reader_outcomes(&reader->base, species, reader->outcomes, count, otherwise);
    if (ab_reader_conflict(&reader->base, reader->outcomes, count) == AB_FALSE)
        return AB_OK;
    return base_warn(reader->base.ctx,
                     "terms for different levels of %s can hold at once; there the first counts",
                     builder->names.names[species]);
}

static ab_status
read_output(struct reader *reader, struct ab_sbml_transition t, const struct ab_sbml_part *output)
{
    const struct ab_source *source = reader->base.source;
    const struct ab_sbml_symbol *symbol = &reader->sbml.symbols[output->id];
    const char *name = reader->sbml.ids.names[output->id];

    if (!symbol->is_species)
        return ab_source_blame(source, output->at, fail_unknown(reader, output->id));
    if (ab_sbml_has_part(t, AB_SBML_EMPTY_TERM) && ab_sbml_has_part(t, AB_SBML_TERM))
        return ab_fail_at(source, t.end->at, AB_ERR_SYNTAX,
                          "in one of the terms of '%s', the <apply> is empty", name);
    if (!ab_sbml_gives_rule(t)) {
        if (ab_sbml_has_part(t, AB_SBML_INPUT))
            return ab_fail_at(source, t.end->at, AB_ERR_UNSUPPORTED,
                              "'%s' has a regulator but no rule, so the file describes a family of "
                              "networks, not one",
                              name);
        return AB_OK;
    }
    struct ab_draft_species *species = &reader->base.builder->species[symbol->species];
    if (species->has_rule)
        return ab_fail_at(source, t.end->at, AB_ERR_SYNTAX,
                          "'%s' has a second rule; its first is on line %zu", name,
                          ab_source_locate(source, species->rule_at).line);
    species->rule_at = t.end->at;
    if (symbol->constant)
        BASE_TRY(base_warn(reader->base.ctx,
                           "%s is marked constant but has a transition, which counts", name));
    BASE_TRY(read_inputs(reader, t, symbol->species));
    return read_terms(reader, t, symbol->species);
}

/* Tools disagree on initialLevel, and exporters write it unasked, so the user decides. */
static ab_status
warn_of_unused(const struct reader *reader)
{
    const struct ab_sbml *sbml = &reader->sbml;
    const char *initial = NULL, *idle = NULL;
    size_t idle_count = 0;

    for (size_t id = sbml->ids.count; id-- > 0;) {
        const struct ab_sbml_symbol *symbol = &sbml->symbols[id];
        if (symbol->is_species && symbol->initial_level != AB_SBML_ABSENT)
            initial = sbml->ids.names[id];
        if (symbol->is_species && !symbol->constant && !symbol->is_output) {
            idle = sbml->ids.names[id];
            idle_count++;
        }
    }
    if (initial != NULL)
        BASE_TRY(
            base_warn(reader->base.ctx,
                      "the initialLevel of species such as %s is not applied; give a start, or "
                      "fix an input, to use it",
                      initial));
    if (idle_count == 1)
        return base_warn(reader->base.ctx,
                         "%s has no transition with a rule, so it is read as an input", idle);
    if (idle_count > 1)
        return base_warn(
            reader->base.ctx,
            "%s and %zu more species have no transition with a rule, so they are read as inputs",
            idle, idle_count - 1);
    return AB_OK;
}

static ab_status
read_model(struct reader *reader, ab_network **out)
{
    const struct ab_source *source = reader->base.source;
    struct ab_sbml *sbml = &reader->sbml;

    BASE_TRY(ab_sbml_collect(source, sbml));
    if (sbml->part_count > 0)
        BASE_TRY(ab_sbml_find_levels(reader->base.ctx, sbml));
    for (size_t i = 0; i < sbml->part_count; i++)
        if (sbml->parts[i].role == AB_SBML_SPECIES)
            BASE_TRY(ab_source_blame(source, sbml->parts[i].at,
                                     declare_species(reader, sbml->parts[i].id)));
    if (reader->base.builder->names.count == 0)
        return ab_fail_at(source, sbml->model_at, AB_ERR_UNSUPPORTED,
                          "this is SBML without qualitative species, so it is not a logical model");

    reader->base.evaluator.resolve = resolve;
    reader->base.evaluator.user = reader;
    reader->base.evaluator.any_number_is_true = true;
    for (struct ab_sbml_transition t = {0}; ab_sbml_next_transition(sbml, &t);) {
        if (!ab_sbml_has_part(t, AB_SBML_OUTPUT) && ab_sbml_has_part(t, AB_SBML_TERM))
            return ab_fail_at(source, t.end->at, AB_ERR_SYNTAX, "this transition has no output");
        for (const struct ab_sbml_part *part = t.begin; part < t.end; part++)
            if (part->role == AB_SBML_OUTPUT)
                BASE_TRY(read_output(reader, t, part));
    }
    BASE_TRY(warn_of_unused(reader));
    BASE_TRY(ab_reader_finish(&reader->base, out));
    ab_reader_keep(*out, &sbml->document, sbml->extras);
    for (size_t id = 0; id < sbml->ids.count; id++)
        if (sbml->symbols[id].is_species)
            BASE_TRY(ab_network_place(source->ctx, *out, sbml->symbols[id].species,
                                      sbml->symbols[id].position));
    return AB_OK;
}

ab_status
ab_read_sbml(const struct ab_source *source, ab_network **out)
{
    struct reader reader = {.sbml.document.ctx = source->ctx};
    ab_status status = ab_reader_init(&reader.base, source, &ab_bnet_syntax);

    if (status == AB_OK)
        status = read_model(&reader, out);
    ab_reader_clear(&reader.base);
    base_names_clear(&reader.sbml.ids);
    base_names_clear(&reader.sbml.display_names);
    base_free(reader.sbml.symbols);
    base_free(reader.sbml.parts);
    base_free(reader.sbml.terms.items);
    base_free(reader.sbml.document.data);
    base_free(reader.outcomes);
    return status;
}
