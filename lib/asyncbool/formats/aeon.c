/* Reading .aeon: regulations and rules, one a line, in any order. */
#include "formats/reader.h"

#include "base/memory.h"

#include <string.h>

static const struct ab_operator operators[] = {
    {"&&", AB_OP_AND, AB_LEFT, 4},      {"&", AB_OP_AND, AB_LEFT, 4},
    {"||", AB_OP_OR, AB_LEFT, 3},       {"|", AB_OP_OR, AB_LEFT, 3},
    {"!", AB_OP_NOT, AB_PREFIX, 6},     {"^", AB_OP_XOR, AB_LEFT, 5},
    {"=>", AB_OP_IMPLIES, AB_RIGHT, 2}, {"<=>", AB_OP_IFF, AB_RIGHT, 1},
};

static const struct ab_syntax syntax = {.operators = operators,
                                        .operator_count = BASE_LENGTH(operators),
                                        .name_start = "",
                                        .name_inside = "{}"};

static ab_status
read_regulation(struct ab_reader *reader)
{
    struct ab_parser *parser = &reader->parser;
    struct ab_mention mention = {0};

    BASE_TRY(ab_reader_species(reader, ab_parser_name(parser), &mention.source));
    if (ab_parser_accept(parser, "->"))
        mention.sign = 1;
    else if (ab_parser_accept(parser, "-|"))
        mention.sign = -1;
    else if (!ab_parser_accept(parser, "-?"))
        return ab_parser_expected(parser, "'->', '-|' or '-?'");
    ab_parser_accept(parser, "?");

    struct ab_term name = ab_parser_name(parser);
    BASE_TRY(ab_reader_species(reader, name, &mention.target));
    if (!ab_ends_line(ab_parser_peek(parser)))
        return ab_parser_expected(parser, "the end of the line");

    /* Until its rule comes, this is the place to blame for lacking one. */
    struct ab_draft_species *target = &reader->builder->species[mention.target];
    if (!target->has_rule && target->rule_at == 0)
        target->rule_at = name.at;
    return ab_draft_mention(reader->builder, mention);
}

static ab_status
read_lines(struct ab_reader *reader)
{
    struct ab_parser *parser = &reader->parser;
    const ab_builder *builder = reader->builder;

    while (ab_parser_next_line(parser)) {
        uint32_t species;

        if (!ab_parser_accept(parser, "$")) {
            BASE_TRY(read_regulation(reader));
            continue;
        }
        BASE_TRY(ab_reader_define(reader, ab_parser_name(parser), &species));
        if (!ab_parser_accept(parser, ":"))
            return ab_parser_expected(parser, "':' and a rule");
        BASE_TRY(ab_reader_rule(reader, species));
        BASE_TRY(ab_parser_end_line(parser));
    }
    for (uint32_t s = 0; s < builder->names.count; s++)
        if (!builder->species[s].has_rule && builder->species[s].rule_at > 0)
            return ab_fail_at(reader->source, builder->species[s].rule_at, AB_ERR_UNSUPPORTED,
                              "'%s' has a regulator but no rule, so the file describes a family of "
                              "networks, not one",
                              builder->names.names[s]);
    return AB_OK;
}

enum {
    PLAIN = 1,
    NEGATED = 2
};

static void
mark(uint8_t *polarities, ab_literal literal, unsigned polarity)
{
    polarities[ab_literal_gate(literal)] |=
        ab_literal_negated(literal) ? (polarity >> 1 | polarity << 1) & 3 : polarity;
}

/* Marks each gate of a rule by whether the rule reads it plainly, negated, or both. */
static void
mark_polarities(const struct ab_logic *logic, ab_literal rule, const struct ab_cone *cone,
                uint8_t *polarities)
{
    mark(polarities, rule, PLAIN);
    for (size_t i = cone->count; i-- > 0;) {
        const struct ab_gate *gate = &logic->gates[cone->gates[i]];
        unsigned polarity =
            gate->kind == AB_GATE_XOR ? PLAIN | NEGATED : polarities[cone->gates[i]];
        if (ab_has_operands(gate)) {
            mark(polarities, gate->left, polarity);
            mark(polarities, gate->right, polarity);
        }
    }
}

/* `chains` has each species' last signed arrow, and then each arrow's previous one, plus 1. */
static ab_status
check_arrows(struct ab_reader *reader, size_t *chains, size_t *previous, uint8_t *polarities,
             struct ab_cone *cone)
{
    const ab_builder *builder = reader->builder;

    for (size_t i = 0; i < builder->mention_count; i++) {
        if (builder->mentions[i].sign != 0) {
            previous[i] = chains[builder->mentions[i].target];
            chains[builder->mentions[i].target] = i + 1;
        }
    }
    for (uint32_t s = 0; s < builder->names.count; s++) {
        if (chains[s] == 0)
            continue;
        BASE_TRY(ab_cone_find(reader->ctx, &builder->circuit.logic, &builder->targets[s], 1, cone));
        mark_polarities(&builder->circuit.logic, builder->targets[s], cone, polarities);
        for (size_t i = chains[s]; i > 0; i = previous[i - 1]) {
            const struct ab_mention *arrow = &builder->mentions[i - 1];
            if (polarities[ab_literal_gate(builder->species[arrow->source].active)] ==
                (arrow->sign > 0 ? NEGATED : PLAIN))
                BASE_TRY(base_warn(reader->ctx,
                                   "the arrow %s %s %s contradicts the rule, which counts",
                                   builder->names.names[arrow->source],
                                   arrow->sign > 0 ? "->" : "-|", builder->names.names[s]));
        }
        for (size_t i = 0; i < cone->count; i++)
            polarities[cone->gates[i]] = 0;
    }
    return AB_OK;
}

/* This takes linear time, so it sees only what a rule's form shows. ab_wiring_find() is exact. */
static ab_status
warn_of_wrong_arrows(struct ab_reader *reader)
{
    const ab_builder *builder = reader->builder;
    size_t *chains = BASE_NEW(reader->ctx, size_t, builder->names.count);
    size_t *previous = BASE_NEW(reader->ctx, size_t, builder->mention_count);
    uint8_t *polarities = BASE_NEW(reader->ctx, uint8_t, builder->circuit.logic.count);
    struct ab_cone cone = {0};
    ab_status status = chains != NULL && previous != NULL && polarities != NULL
                           ? check_arrows(reader, chains, previous, polarities, &cone)
                           : AB_ERR_NO_MEMORY;

    ab_cone_clear(&cone);
    base_free(polarities);
    base_free(previous);
    base_free(chains);
    return status;
}

/* From comments such as "#position:a:10,20". */
static ab_status
read_positions(const struct ab_source *source, ab_network *network)
{
    static const char mark[] = "#position:";

    for (const char *next = source->text; (next = strstr(next, mark)) != NULL;) {
        next += strlen(mark);
        size_t length = strcspn(next, ":\r\n");
        uint32_t species = base_names_find(&network->species_names, next, length);
        struct ab_position position = {0};
        char *comma, *end;

        if (species == BASE_NO_NAME || next[length] != ':')
            continue;
        position.x = base_parse_number(source->ctx, next + length + 1, &comma);
        if (*comma != ',')
            continue;
        position.y = base_parse_number(source->ctx, comma + 1, &end);
        position.known = end > comma + 1;
        BASE_TRY(ab_network_place(source->ctx, network, species, position));
    }
    return AB_OK;
}

ab_status
ab_read_aeon(const struct ab_source *source, ab_network **out)
{
    struct ab_reader reader;
    ab_status status = ab_reader_init(&reader, source, &syntax);

    if (status == AB_OK)
        status = read_lines(&reader);
    if (status == AB_OK)
        status = warn_of_wrong_arrows(&reader);
    if (status == AB_OK)
        status = ab_reader_finish(&reader, out);
    if (status == AB_OK)
        status = read_positions(source, *out);
    ab_reader_clear(&reader);
    return status;
}
