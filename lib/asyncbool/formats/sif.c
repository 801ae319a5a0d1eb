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

enum column {
    SOURCE,
    SIGN,
    TARGET,
    COLUMN_COUNT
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
    enum column columns[COLUMN_COUNT]; /* from the left */
    uint32_t skipped_at;               /* the first line without an edge, plus 1 */
    bool has_header;                   /* then later columns hold remarks, not more targets */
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
    const char *text = source->text + cell.at;
    char *end = NULL;

    if (ab_is_word(text, cell.length, "−1"))
        return -1;
    double number = cell.length > 0 ? base_parse_number(source->ctx, text, &end) : 0;
    return (number == 1 || number == -1) && end == text + cell.length ? (int)number : 0;
}

/* Takes a line's first cells, by the first separator that gives a sign. Returns what ends a cell.
 */
static const char *
take_cells(struct sif *sif, struct ab_term *cells)
{
    static const char *const choices[] = {"\t#\r\n", ";#\r\n", ",#\r\n", " \t#\r\n", " \t,;#\r\n"};
    struct ab_parser *parser = &sif->reader.parser;
    size_t at = parser->at;

    for (size_t choice = 0;; choice++, parser->at = at) {
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            cells[sif->columns[i]] = next_cell(parser, choices[choice]);
        if (sign_of(parser->source, cells[SIGN]) != 0 || choice + 1 == BASE_LENGTH(choices))
            return choices[choice];
    }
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

/* As in CellNOpt, a name alone counts for nothing. */
static ab_status
read_line(struct sif *sif)
{
    struct ab_parser *parser = &sif->reader.parser;
    struct edge edge = {.at = (uint32_t)parser->at};
    struct ab_term cells[COLUMN_COUNT];
    const char *ends = take_cells(sif, cells);
    struct ab_term target = cells[TARGET];

    if (cells[sif->columns[1]].length == 0) {
        if (cells[sif->columns[0]].length > 0 && sif->skipped_at == 0)
            sif->skipped_at = edge.at + 1;
        return AB_OK;
    }
    edge.sign = sign_of(parser->source, cells[SIGN]);
    if (edge.sign == 0)
        return ab_fail_at(parser->source, cells[SIGN].at, AB_ERR_SYNTAX,
                          "expected 1 or -1 as the sign of an edge, but found '%.*s'",
                          ab_shown(cells[SIGN].length), parser->source->text + cells[SIGN].at);
    if (cells[sif->columns[2]].length == 0)
        return ab_parser_expected(parser,
                                  target.length == 0 ? "a target's name" : "a source's name");
    BASE_TRY(find_node(sif, cells[SOURCE], &edge.source));
    BASE_TRY(add_edge(sif, edge, target));
    while ((target = next_cell(parser, ends)).length > 0) {
        const char *text = parser->source->text + target.at;
        if (sif->has_header)
            continue;
        if (sign_of(parser->source, target) != 0 ||
            (strspn(text, "0123456789+-.e") >= target.length &&
             memchr(text, '.', target.length) != NULL))
            return ab_fail_at(parser->source, target.at, AB_ERR_SYNTAX,
                              "expected another target, but found the number %.*s; to have further "
                              "columns skipped, begin with the headings source, sign and target",
                              ab_shown(target.length), text);
        BASE_TRY(add_edge(sif, edge, target));
    }
    return AB_OK;
}

/* Any other heading is taken for that of the signs. */
static enum column
column_headed(const struct ab_source *source, struct ab_term cell)
{
    static const char *const headings[][2] = {
        {"source", "target"}, {"from", "to"}, {"regulator", "gene"}, {"node1", "node2"}};

    for (size_t i = 0; i < 2 * BASE_LENGTH(headings); i++)
        if (ab_is_word(source->text + cell.at, cell.length, headings[i / 2][i % 2]))
            return i % 2 == 0 ? SOURCE : TARGET;
    return SIGN;
}

/* Passes over a row of headings that comes before any edge, and over a title above it. */
static bool
read_header(struct sif *sif)
{
    struct ab_parser *parser = &sif->reader.parser;
    struct ab_term cells[COLUMN_COUNT];
    enum column columns[COLUMN_COUNT];

    for (int line = 0; line < MAX_TITLE_LINES && ab_parser_next_line(parser); line++) {
        take_cells(sif, cells);
        if (sign_of(parser->source, cells[SIGN]) != 0)
            break;
        parser->at += strcspn(parser->source->text + parser->at, "\r\n");
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            columns[i] = column_headed(parser->source, cells[i]);
        if (columns[0] != columns[1] && columns[1] != columns[2] && columns[0] != columns[2]) {
            memcpy(sif->columns, columns, sizeof columns);
            return true;
        }
    }
    parser->at = 0;
    return false;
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
    sif->has_header = read_header(sif);
    while (ab_parser_next_line(&sif->reader.parser))
        BASE_TRY(read_line(sif));
    BASE_TRY(declare_inputs(sif));
    set_rules(sif);
    if (sif->skipped_at > 0)
        BASE_TRY(base_warn(sif->reader.ctx, "lines without an edge, such as line %zu, are skipped",
                           ab_source_locate(sif->reader.source, sif->skipped_at - 1).line));
    return ab_reader_finish(&sif->reader, out);
}

ab_status
ab_read_sif(const struct ab_source *source, ab_network **out)
{
    struct sif sif = {.columns = {SOURCE, SIGN, TARGET}};
    ab_status status = ab_reader_init(&sif.reader, source, &ab_bnet_syntax);

    if (status == AB_OK)
        status = read_model(&sif, out);
    ab_reader_clear(&sif.reader);
    base_names_clear(&sif.names);
    base_free(sif.nodes);
    base_free(sif.edges);
    return status;
}
