/* What a GINML model means. */
#include "formats/ginml.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const struct ab_operator operators[] = {
    {"&", AB_OP_AND, AB_LEFT, 2}, {"|", AB_OP_OR, AB_LEFT, 1}, {"!", AB_OP_NOT, AB_PREFIX, 3}};

static const struct ab_syntax syntax = {.operators = operators,
                                        .operator_count = BASE_LENGTH(operators),
                                        .name_start = "",
                                        .name_inside = "-:#"};

/* A node's number is also that of its species. */
struct reader {
    struct ab_reader base;
    struct ab_ginml ginml;
    struct ab_source formula;
    uint32_t node; /* whose rules are being read */
    struct ab_outcome *outcomes;
    size_t outcome_count, outcome_capacity;
    const struct ab_ginml_edge **edge_of; /* for each edge id */
    const struct ab_ginml_edge **chosen;  /* for each node, its edge in the parameter being read */
};

static ab_status
declare_nodes(struct reader *reader)
{
    const struct ab_ginml *ginml = &reader->ginml;
    ab_builder *builder = reader->base.builder;
    uint32_t species;

    for (uint32_t n = 0; n < ginml->node_ids.count; n++) {
        const struct ab_ginml_node *node = &ginml->nodes[n];
        const char *id = ginml->node_ids.names[n];

        if (!node->declared)
            return ab_fail_at(reader->base.source, node->at, AB_ERR_SYNTAX,
                              "this edge joins '%.200s', which is not a node", id);
        ab_status status = ab_draft_name(builder, id, strlen(id),
                                         (uint32_t)BASE_MAX(node->max_level, 1), &species);
        if (status == AB_OK)
            status = ab_draft_display_name(builder, species, ginml->strings.data + node->display);
        BASE_TRY(ab_source_blame(reader->base.source, node->at, status));
    }
    const char *order = ginml->strings.data + ginml->order;
    for (size_t length; *(order += strspn(order, " ")) != '\0'; order += length) {
        length = strcspn(order, " ");
        species = base_names_find(&builder->names, order, length);
        if (species != BASE_NO_NAME)
            ab_draft_declare(builder, species);
    }
    for (uint32_t n = 0; n < ginml->node_ids.count; n++)
        ab_draft_declare(builder, n);
    return AB_OK;
}

static int
compare_edges(const void *left, const void *right)
{
    const struct ab_ginml_edge *a = left, *b = right;

    if (a->target != b->target)
        return a->target < b->target ? -1 : 1;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    return a->threshold != b->threshold ? a->threshold - b->threshold
                                        : (a->at > b->at) - (a->at < b->at);
}

static ab_literal
reached(struct reader *reader, const struct ab_ginml_edge *edge)
{
    ab_builder *builder = reader->base.builder;

    return ab_at_least(&builder->circuit, builder->species[edge->source].span, edge->threshold);
}

static bool
joins_same_nodes(const struct ab_ginml_edge *a, const struct ab_ginml_edge *b)
{
    return a->source == b->source && a->target == b->target;
}

static ab_status
connect_edges(struct reader *reader)
{
    struct ab_ginml *ginml = &reader->ginml;

    if (ginml->edge_count > 0)
        qsort(ginml->edges, ginml->edge_count, sizeof *ginml->edges, compare_edges);
    for (size_t i = 0; i < ginml->edge_count; i++) {
        struct ab_ginml_edge *edge = &ginml->edges[i];
        struct ab_ginml_node *target = &ginml->nodes[edge->target];
        bool follows = i > 0 && joins_same_nodes(edge, edge - 1);
        bool followed = i + 1 < ginml->edge_count && joins_same_nodes(edge, edge + 1);

        if (reader->edge_of[edge->id] != NULL)
            return ab_fail_at(reader->base.source, edge->at, AB_ERR_SYNTAX,
                              "two edges have the id '%.200s'", ginml->edge_ids.names[edge->id]);
        reader->edge_of[edge->id] = edge;
        if (target->edge_count++ == 0)
            target->first_edge = i;
        edge->active = ab_and(&reader->base.builder->circuit, reached(reader, edge),
                              followed ? ab_not(reached(reader, edge + 1)) : AB_TRUE);
        BASE_TRY(ab_draft_mention(
            reader->base.builder,
            (struct ab_mention){edge->source, edge->target, follows || followed ? 0 : edge->sign}));
    }
    return AB_OK;
}

const struct ab_ginml_edge *
ab_ginml_first_edge(const struct ab_ginml *ginml, uint32_t source, uint32_t target)
{
    const struct ab_ginml_node *node = &ginml->nodes[target];
    size_t low = node->first_edge, end = low + node->edge_count;

    for (size_t high = end; low < high;) {
        size_t middle = (low + high) / 2;
        if (ginml->edges[middle].source < source)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && ginml->edges[low].source == source ? &ginml->edges[low] : NULL;
}

const struct ab_ginml_edge *
ab_ginml_next_edge(const struct ab_ginml *ginml, const struct ab_ginml_edge *edge)
{
    return edge + 1 < ginml->edges + ginml->edge_count && joins_same_nodes(edge, edge + 1)
               ? edge + 1
               : NULL;
}

const struct ab_ginml_edge *
ab_ginml_pick_edge(const struct ab_ginml *ginml, const struct ab_ginml_edge *first,
                   const char *suffix, size_t length)
{
    char *end;
    long number = strtol(suffix + 1, &end, 10);

    for (const struct ab_ginml_edge *edge = first; edge != NULL && end == suffix + length;
         edge = ab_ginml_next_edge(ginml, edge))
        if (number == (*suffix == ':' ? edge->threshold : edge - first + 1))
            return edge;
    return NULL;
}

/* "A" is any edge from A, "A:2" the one with threshold 2, and "A#2" the second. */
static ab_status
resolve(struct ab_evaluator *evaluator, const struct ab_term *term, struct ab_value *out)
{
    struct reader *reader = evaluator->user;
    const struct ab_ginml *ginml = &reader->ginml;
    const char *name = evaluator->source->text + term->at;
    size_t length = 0;

    while (length < term->length && name[length] != ':' && name[length] != '#')
        length++;
    const struct ab_ginml_edge *edge =
        ab_ginml_first_edge(ginml, base_names_find(&ginml->node_ids, name, length), reader->node);
    if (length < term->length)
        edge = ab_ginml_pick_edge(ginml, edge, name + length, term->length - length);
    if (edge != NULL) {
        *out = ab_truth_value(length < term->length ? edge->active : reached(reader, edge));
        return AB_OK;
    }
    return base_fail(reader->base.ctx, AB_ERR_SYNTAX,
                     "'%.*s' is not an edge that ends at this node", ab_shown(term->length), name);
}

static ab_status
read_formula(struct reader *reader, const char *text, ab_literal *when)
{
    *when = AB_FALSE;
    if (text[strspn(text, " ")] == '\0')
        return AB_OK;
    BASE_TRY(ab_source_init(reader->base.ctx, text, &reader->formula));

    ab_status status = ab_evaluate_source(&reader->base.evaluator, &syntax, when);
    if (status == AB_ERR_SYNTAX || status == AB_ERR_UNSUPPORTED)
        base_prefix_error(reader->base.ctx, "in this formula for %s, at its ",
                          reader->ginml.node_ids.names[reader->node]);
    return status;
}

static ab_status
read_parameter(struct reader *reader, const char *ids, ab_literal *when)
{
    const struct ab_ginml *ginml = &reader->ginml;
    const struct ab_ginml_node *node = &ginml->nodes[reader->node];

    *when = AB_TRUE;
    for (size_t length; *(ids += strspn(ids, " ")) != '\0'; ids += length) {
        length = strcspn(ids, " ");
        uint32_t id = base_names_find(&ginml->edge_ids, ids, length);
        const struct ab_ginml_edge *edge = id != BASE_NO_NAME ? reader->edge_of[id] : NULL;
        if (edge == NULL || edge->target != reader->node)
            return base_fail(reader->base.ctx, AB_ERR_SYNTAX,
                             "'%.*s' is not an edge that ends at %s", ab_shown(length), ids,
                             ginml->node_ids.names[reader->node]);
        if (reader->chosen[edge->source] != NULL && reader->chosen[edge->source] != edge)
            *when = AB_FALSE;
        reader->chosen[edge->source] = edge;
    }
    for (size_t i = 0; i < node->edge_count; i++) {
        const struct ab_ginml_edge *edge = &ginml->edges[node->first_edge + i];
        const struct ab_ginml_edge **chosen = &reader->chosen[edge->source];
        if (i > 0 && joins_same_nodes(edge, edge - 1))
            continue;
        *when = ab_and(&reader->base.builder->circuit, *when,
                       *chosen != NULL ? (*chosen)->active : ab_not(reached(reader, edge)));
        *chosen = NULL;
    }
    return base_poll(reader->base.ctx, 0);
}

static ab_status
read_rule(struct reader *reader, struct ab_ginml_rule rule)
{
    const char *text = reader->ginml.strings.data + rule.text;
    int max_level = reader->ginml.nodes[reader->node].max_level;

    if (rule.level > max_level)
        return base_fail(reader->base.ctx, AB_ERR_SYNTAX,
                         "this gives '%s' the level %d, above its maxvalue of %d",
                         reader->ginml.node_ids.names[reader->node], rule.level, max_level);
    BASE_TRY(BASE_RESERVE(reader->base.ctx, reader->outcomes, reader->outcome_capacity,
                          reader->outcome_count + 1));
    struct ab_outcome *outcome = &reader->outcomes[reader->outcome_count++];
    outcome->level = (uint32_t)rule.level;
    return (rule.is_formula ? read_formula : read_parameter)(reader, text, &outcome->when);
}

static ab_status
read_rules(struct reader *reader, bool formulas)
{
    const struct ab_ginml_node *node = &reader->ginml.nodes[reader->node];

    for (size_t i = node->first_rule; i < node->first_rule + node->rule_count; i++) {
        struct ab_ginml_rule rule = reader->ginml.rules[i];
        if (rule.is_formula == formulas)
            BASE_TRY(ab_source_blame(reader->base.source, rule.at, read_rule(reader, rule)));
    }
    return AB_OK;
}

/* As in GINsim, parameters come first, and formulas that contradict each other cancel. */
static ab_status
read_node(struct reader *reader)
{
    const struct ab_ginml_node *node = &reader->ginml.nodes[reader->node];
    const char *id = reader->ginml.node_ids.names[reader->node];

    if (node->input && node->rule_count > 0)
        return base_warn(reader->base.ctx, "%s is marked as an input, so its rule is ignored", id);
    if (node->input)
        return AB_OK;
    reader->outcome_count = 0;
    BASE_TRY(read_rules(reader, false));
    if (node->base_level > 0)
        BASE_TRY(
            ab_source_blame(reader->base.source, node->at,
                            read_rule(reader, (struct ab_ginml_rule){.level = node->base_level})));

    size_t first = reader->outcome_count;
    BASE_TRY(BASE_RESERVE(reader->base.ctx, reader->outcomes, reader->outcome_capacity, first + 1));
    reader->outcome_count++;
    BASE_TRY(read_rules(reader, true));
    ab_literal conflict = ab_reader_conflict(&reader->base, reader->outcomes + first + 1,
                                             reader->outcome_count - first - 1);
    reader->outcomes[first] = (struct ab_outcome){conflict, 0};
    ab_reader_outcomes(&reader->base, reader->node, reader->outcomes, reader->outcome_count, 0);
    if (conflict == AB_FALSE)
        return AB_OK;
    return base_warn(reader->base.ctx,
                     "formulas for different levels of %s can hold at once; there, as in GINsim, "
                     "neither counts",
                     id);
}

static ab_status
read_model(struct reader *reader, ab_network **out)
{
    ab_context *ctx = reader->base.ctx;
    struct ab_ginml *ginml = &reader->ginml;

    BASE_TRY(ab_ginml_collect(reader->base.source, ginml));
    reader->edge_of = BASE_NEW(ctx, const struct ab_ginml_edge *, ginml->edge_ids.count);
    reader->chosen = BASE_NEW(ctx, const struct ab_ginml_edge *, ginml->node_ids.count);
    if (reader->edge_of == NULL || reader->chosen == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(declare_nodes(reader));
    BASE_TRY(connect_edges(reader));

    reader->base.evaluator.source = &reader->formula;
    reader->base.evaluator.resolve = resolve;
    reader->base.evaluator.user = reader;
    for (; reader->node < ginml->node_ids.count; reader->node++)
        BASE_TRY(read_node(reader));
    BASE_TRY(ab_reader_finish(&reader->base, out));
    if (ginml->extras != 0)
        ab_reader_keep(*out, &ginml->document, ginml->extras);
    for (uint32_t n = 0; n < ginml->node_ids.count; n++)
        BASE_TRY(ab_network_place(ctx, *out, ab_reader_placed(&reader->base, *out, n),
                                  ginml->nodes[n].position));
    return AB_OK;
}

ab_status
ab_read_ginml(const struct ab_source *source, const struct ab_source *stored, size_t stored_count,
              ab_network **out)
{
    struct reader reader = {.ginml = {.strings.ctx = source->ctx, .document.ctx = source->ctx}};
    ab_status status = ab_reader_init(&reader.base, source, &syntax);

    if (status == AB_OK)
        status = read_model(&reader, out);
    for (size_t i = 0; i < stored_count && status == AB_OK; i++)
        status = ab_ginml_read_stored(&stored[i], &reader.ginml, *out);
    ab_reader_clear(&reader.base);
    base_free(reader.ginml.strings.data);
    base_free(reader.ginml.document.data);
    base_names_clear(&reader.ginml.node_ids);
    base_names_clear(&reader.ginml.edge_ids);
    base_free(reader.ginml.nodes);
    base_free(reader.ginml.rules);
    base_free(reader.ginml.edges);
    base_free(reader.outcomes);
    base_free(reader.edge_of);
    base_free(reader.chosen);
    return status;
}
