/* Collecting the parts of a network. */
#include "network/builder.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

ab_status
ab_builder_new(ab_context *ctx, ab_builder **out)
{
    BASE_ENTER(ctx, out, true);
    ab_builder *builder = BASE_NEW(ctx, ab_builder, 1);
    if (builder == NULL)
        return AB_ERR_NO_MEMORY;
    builder->reader = BASE_NO_NAME;

    ab_status status = ab_circuit_init(ctx, &builder->circuit, NULL);
    if (status == AB_OK)
        *out = builder;
    else
        ab_builder_free(builder);
    return status;
}

void
ab_builder_free(ab_builder *builder)
{
    if (builder == NULL)
        return;
    ab_circuit_clear(&builder->circuit);
    base_names_clear(&builder->names);
    base_names_clear(&builder->display_names);
    base_free(builder->species);
    base_free(builder->targets);
    base_free(builder->rates);
    base_free(builder->mentions);
    base_free(builder);
}

ab_status
ab_draft_name(ab_builder *builder, const char *name, size_t length, uint32_t max_level,
              uint32_t *species)
{
    ab_context *ctx = builder->circuit.ctx;

    *species = base_names_find(&builder->names, name, length);
    if (*species != BASE_NO_NAME)
        return AB_OK;
    BASE_TRY(ab_check_name(ctx, name, length));
    if (max_level > AB_MAX_LEVEL)
        return base_fail(ctx, AB_ERR_TOO_LARGE, "'%.*s' has levels above the limit of %d",
                         ab_shown(length), name, AB_MAX_LEVEL);
    if (builder->variable_count + max_level > AB_MAX_VARIABLES)
        return base_fail(ctx, AB_ERR_TOO_LARGE, "there are more than the limit of %d variables",
                         AB_MAX_VARIABLES);
    BASE_TRY(
        BASE_RESERVE(ctx, builder->species, builder->species_capacity, builder->names.count + 1));
    BASE_TRY(BASE_RESERVE(ctx, builder->targets, builder->target_capacity,
                          builder->variable_count + max_level));
    struct ab_span span = {(uint32_t)builder->variable_count, max_level};
    ab_literal active = ab_read_variable(&builder->circuit, span.first);
    BASE_TRY(builder->circuit.status);
    BASE_TRY(base_names_add(ctx, &builder->names, name, length, species));
    builder->species[*species] = (struct ab_draft_species){
        span, active, BASE_NO_NAME, BASE_NO_NAME, BASE_NO_NAME, 0, 0, false};
    builder->variable_count += max_level;
    return AB_OK;
}

void
ab_draft_declare(ab_builder *builder, uint32_t species)
{
    if (builder->species[species].position == BASE_NO_NAME)
        builder->species[species].position = builder->declared_count++;
}

ab_status
ab_draft_display_name(ab_builder *builder, uint32_t species, const char *name)
{
    static const char spaces[] = " \t\r\n";
    char tidy[AB_MAX_NAME + 2];
    size_t length = 0;

    for (name += strspn(name, spaces); *name != '\0' && length <= AB_MAX_NAME;) {
        size_t gap = strspn(name, spaces);
        if (gap == 0)
            tidy[length++] = *name++;
        else if (*(name += gap) != '\0')
            tidy[length++] = ' ';
    }
    tidy[length] = '\0';
    if (length == 0 || strcmp(tidy, builder->names.names[species]) == 0)
        return AB_OK;
    BASE_TRY(ab_check_name(builder->circuit.ctx, tidy, length));
    return base_names_add(builder->circuit.ctx, &builder->display_names, tidy, length,
                          &builder->species[species].display);
}

void
ab_draft_add_target(ab_builder *builder, uint32_t species, uint32_t level, ab_literal when)
{
    builder->species[species].has_rule = true;
    if (level > 0) {
        ab_literal *target = &builder->targets[builder->species[species].span.first + level - 1];
        *target = ab_or(&builder->circuit, *target, when);
    }
}

ab_status
ab_draft_add_rate(ab_builder *builder, uint32_t species, unsigned leaving, ab_literal when,
                  double rate)
{
    ab_context *ctx = builder->circuit.ctx;

    if (rate != 0 && !ab_is_factor(rate) && !ab_is_instant(rate))
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "a rate of '%s' is %g, but rates must be 0, or finite and at least 1e-100",
                         builder->names.names[species], rate);
    BASE_TRY(BASE_RESERVE(ctx, builder->rates, builder->rate_capacity, builder->rate_count + 1));
    builder->rates[builder->rate_count] = (struct ab_draft_rate){
        species, leaving, (uint32_t)builder->rate_count, .rate = {when, rate}};
    builder->rate_count++;
    return AB_OK;
}

ab_status
ab_draft_mention(ab_builder *builder, struct ab_mention mention)
{
    BASE_TRY(BASE_RESERVE(builder->circuit.ctx, builder->mentions, builder->mention_capacity,
                          builder->mention_count + 1));
    builder->mentions[builder->mention_count++] = mention;
    return base_poll_loop(builder->circuit.ctx, builder->mention_count);
}

ab_status
ab_draft_read(ab_builder *builder, uint32_t species, struct ab_value *out)
{
    struct ab_draft_species *read = &builder->species[species];

    *out = read->span.count == 1 ? ab_truth_value(read->active)
                                 : ab_level_value(&builder->circuit, read->span);
    if (builder->reader == BASE_NO_NAME || read->last_read == builder->reader)
        return AB_OK;
    read->last_read = builder->reader;
    return ab_draft_mention(builder, (struct ab_mention){species, builder->reader, 0});
}

static ab_status
resolve_species(struct ab_evaluator *evaluator, const struct ab_term *name, struct ab_value *out)
{
    ab_builder *builder = evaluator->user;
    const char *text = evaluator->source->text + name->at;
    uint32_t species = base_names_find(&builder->names, text, name->length);

    if (species == BASE_NO_NAME) {
        bool quoted = name->at > 0 && (text[-1] == '"' || text[-1] == '\'');
        if (!builder->numbered_names && !quoted && ab_is_numeral(text, name->length))
            return base_fail(builder->circuit.ctx, AB_ERR_SYNTAX,
                             "%.*s is not a truth value; the constants are 0 and 1, and a new name "
                             "of digits needs quotes",
                             ab_shown(name->length), text);
        BASE_TRY(ab_draft_name(builder, text, name->length, 1, &species));
        builder->species[species].first_use = name->at;
    }
    return ab_draft_read(builder, species, out);
}

struct ab_evaluator
ab_draft_evaluator(ab_builder *builder, const struct ab_source *source)
{
    return (struct ab_evaluator){.source = source,
                                 .circuit = &builder->circuit,
                                 .resolve = resolve_species,
                                 .user = builder,
                                 .warns_of_repeats = true};
}
