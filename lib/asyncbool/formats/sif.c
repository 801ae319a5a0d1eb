/*
 * Reading CellNOpt's SIF: lines of a source, 1 or -1, and targets. A variable is on if any edge
 * into it is active. A node such as "and1" is no variable but a gate, which needs all its edges.
 */
#include "formats/reader.h"

#include "base/memory.h"

#include <string.h>

enum {
    MAX_TITLE_LINES = 10
};

struct node {
    struct ab_term name;
    bool is_gate, is_source, is_target;
    uint32_t species;
    ab_literal active;
};

struct edge {
    uint32_t source, target, at;
    int sign;
};

struct sif {
    struct ab_reader reader;
    struct base_names names;
    struct node *nodes; /* for each name */
    struct edge *edges;
    size_t node_capacity, edge_count, edge_capacity;
};

/* Takes the line's next cell, or none at its end. Spaces separate only where nothing else does. */
static struct ab_term
next_cell(struct ab_parser *parser, const char *ends)
{
    while (ab_parser_accept(parser, ",") || ab_parser_accept(parser, ";"))
        continue;

    const char *text = parser->source->text + parser->at;
    size_t length = strcspn(text, parser->at > 0 && text[-1] == '"' ? "\"\r\n" : ends);
    struct ab_term cell = {.operation = AB_OP_NAME, .at = (uint32_t)parser->at};

    parser->at += length + (parser->at > 0 && text[-1] == '"' && text[length] == '"');
    while (length > 0 && text[length - 1] == ' ')
        length--;
    cell.length = (uint32_t)length;
    return cell;
}

static int
sign_of(const struct ab_source *source, struct ab_term cell)
{
    static const char *const spellings[] = {"1", "-1", "+1", "−1", "1.0", "-1.0"};

    for (size_t i = 0; i < BASE_LENGTH(spellings); i++)
        if (ab_is_word(source->text + cell.at, cell.length, spellings[i]))
            return i % 2 == 0 ? 1 : -1;
    return 0;
}

/* What ends a cell of the line at the cursor: the first separator that makes its second a sign. */
static const char *
find_cell_ends(struct ab_parser *parser, int *sign)
{
    static const char *const choices[] = {"\t#\r\n", ";#\r\n", ",#\r\n", " \t#\r\n"};
    size_t at = parser->at, choice = 0;

    for (*sign = 0; *sign == 0 && choice < BASE_LENGTH(choices); parser->at = at) {
        next_cell(parser, choices[choice]);
        *sign = sign_of(parser->source, next_cell(parser, choices[choice++]));
    }
    return *sign != 0 ? choices[choice - 1] : " \t,;#\r\n";
}

/* "and1" in any case, or "a^b=c" as CellNOpt's Python package has it. */
static bool
is_gate(const char *name, size_t length)
{
    return (length > 3 && ab_is_word(name, 3, "and") && ab_is_numeral(name + 3, length - 3)) ||
           (memchr(name, '^', length) != NULL && memchr(name, '=', length) != NULL);
}

static ab_status
find_node(struct sif *sif, struct ab_term name, uint32_t *node)
{
    const char *text = sif->reader.source->text + name.at;
    size_t count = sif->names.count;

    BASE_TRY(BASE_RESERVE(sif->reader.ctx, sif->nodes, sif->node_capacity, count + 1));
    BASE_TRY(base_names_add(sif->reader.ctx, &sif->names, text, name.length, node));
    if (*node == count)
        sif->nodes[count] =
            (struct node){.name = name, .is_gate = is_gate(text, name.length), .active = AB_TRUE};
    return AB_OK;
}

static ab_status
add_edge(struct sif *sif, struct edge edge, struct ab_term target)
{
    BASE_TRY(find_node(sif, target, &edge.target));
    if (sif->nodes[edge.source].is_gate && (edge.sign < 0 || sif->nodes[edge.target].is_gate))
        return ab_fail_at(sif->reader.source, edge.at, AB_ERR_SYNTAX,
                          "'%.200s' is an AND gate, so it can only activate, and only a variable",
                          sif->names.names[edge.source]);
    sif->nodes[edge.source].is_source = sif->nodes[edge.target].is_target = true;
    BASE_TRY(BASE_RESERVE(sif->reader.ctx, sif->edges, sif->edge_capacity, sif->edge_count + 1));
    sif->edges[sif->edge_count++] = edge;
    return base_poll_loop(sif->reader.ctx, sif->edge_count);
}

/* A name alone is a variable without edges. */
static ab_status
read_line(struct sif *sif)
{
    struct ab_parser *parser = &sif->reader.parser;
    struct edge edge = {.at = (uint32_t)parser->at};
    const char *ends = find_cell_ends(parser, &edge.sign);
    struct ab_term source = next_cell(parser, ends), relation = next_cell(parser, ends);

    if (source.length > 0)
        BASE_TRY(find_node(sif, source, &edge.source));
    if (relation.length == 0)
        return AB_OK;
    if (edge.sign == 0)
        return ab_fail_at(parser->source, relation.at, AB_ERR_SYNTAX,
                          "expected 1 or -1 between a source and its target, but found '%.*s'",
                          ab_shown(relation.length), parser->source->text + relation.at);

    struct ab_term target = next_cell(parser, ends);
    if (target.length == 0)
        return ab_parser_expected(parser, "a target's name");
    for (; target.length > 0; target = next_cell(parser, ends))
        BASE_TRY(add_edge(sif, edge, target));
    return AB_OK;
}

/* Passes over a row of headings that comes before any edge, and over a title above it. */
static void
skip_header(struct ab_parser *parser)
{
    static const char *const headings[] = {"source", "from", "regulator", "node1"};
    int sign;

    for (int line = 0; line < MAX_TITLE_LINES && ab_parser_next_line(parser); line++) {
        const char *ends = find_cell_ends(parser, &sign);
        if (sign != 0)
            break;
        struct ab_term first = next_cell(parser, ends);
        parser->at += strcspn(parser->source->text + parser->at, "\r\n");
        for (size_t i = 0; i < BASE_LENGTH(headings); i++)
            if (ab_is_word(parser->source->text + first.at, first.length, headings[i]))
                return;
    }
    parser->at = 0;
}

static ab_status
declare_inputs(struct sif *sif)
{
    ab_builder *builder = sif->reader.builder;

    for (size_t n = 0; n < sif->names.count; n++) {
        struct node *node = &sif->nodes[n];
        if (node->is_gate && !(node->is_source && node->is_target))
            return ab_fail_at(sif->reader.source, node->name.at, AB_ERR_SYNTAX,
                              "'%.200s' is an AND gate, but no edge leads %s it",
                              sif->names.names[n], node->is_target ? "out of" : "into");
        if (node->is_gate)
            continue;
        BASE_TRY(ab_reader_species(&sif->reader, node->name, &node->species));
        node->active = builder->species[node->species].active;
        if (!node->is_target)
            ab_draft_declare(builder, node->species);
    }
    return AB_OK;
}

static ab_literal
edge_active(const struct sif *sif, const struct edge *edge)
{
    ab_literal source = sif->nodes[edge->source].active;

    return edge->sign > 0 ? source : ab_not(source);
}

static void
set_rules(struct sif *sif)
{
    ab_builder *builder = sif->reader.builder;

    for (size_t i = 0; i < sif->edge_count; i++) {
        struct node *target = &sif->nodes[sif->edges[i].target];
        if (target->is_gate)
            target->active =
                ab_and(&builder->circuit, target->active, edge_active(sif, &sif->edges[i]));
    }
    for (size_t i = 0; i < sif->edge_count; i++) {
        const struct node *target = &sif->nodes[sif->edges[i].target];
        if (target->is_gate)
            continue;
        ab_draft_declare(builder, target->species);
        ab_draft_add_target(builder, target->species, 1, edge_active(sif, &sif->edges[i]));
    }
}

static ab_status
read_model(struct sif *sif, ab_network **out)
{
    skip_header(&sif->reader.parser);
    while (ab_parser_next_line(&sif->reader.parser))
        BASE_TRY(read_line(sif));
    BASE_TRY(declare_inputs(sif));
    set_rules(sif);
    return ab_reader_finish(&sif->reader, out);
}

ab_status
ab_read_sif(const struct ab_source *source, ab_network **out)
{
    struct sif sif = {0};
    ab_status status = ab_reader_init(&sif.reader, source, &ab_bnet_syntax);

    if (status == AB_OK)
        status = read_model(&sif, out);
    ab_reader_clear(&sif.reader);
    base_names_clear(&sif.names);
    base_free(sif.nodes);
    base_free(sif.edges);
    return status;
}
