/* Collecting the nodes, rules and edges of a GINML file. */
#include "formats/ginml.h"

#include "base/memory.h"

#include <string.h>

enum kind {
    GXL = AB_XML_ROOT + 1,
    GRAPH,
    NODE,
    VALUE,
    PARAMETER,
    DRAWING, /* of a node */
    REMARKS  /* an edge, an annotation or its list of links */
};

static ab_status
keep_text(struct ab_xml *xml, const char *attribute, size_t *offset)
{
    struct base_text *strings = &((struct ab_ginml *)xml->user)->strings;
    const char *text = ab_xml_attribute(xml, attribute);

    *offset = text != NULL ? strings->length : 0;
    if (text != NULL)
        base_append(strings, text, strlen(text) + 1);
    return strings->status;
}

static ab_status
find_node(struct ab_xml *xml, const char *attribute, uint32_t at, uint32_t *node)
{
    struct ab_ginml *ginml = xml->user;
    size_t count = ginml->node_ids.count, length;
    const char *id;

    BASE_TRY(ab_xml_required(xml, attribute, &id));
    id = ab_xml_trim(id, &length);
    BASE_TRY(BASE_RESERVE(xml->source->ctx, ginml->nodes, ginml->node_capacity, count + 1));
    BASE_TRY(base_names_add(xml->source->ctx, &ginml->node_ids, id, length, node));
    if (*node == count)
        ginml->nodes[count] = (struct ab_ginml_node){.at = at, .max_level = 1};
    return AB_OK;
}

static ab_status
read_node(struct ab_xml *xml, uint32_t at)
{
    struct ab_ginml *ginml = xml->user;

    BASE_TRY(find_node(xml, "id", at, &ginml->current));
    struct ab_ginml_node *node = &ginml->nodes[ginml->current];
    if (node->declared)
        return base_fail(xml->source->ctx, AB_ERR_SYNTAX,
                         "the node '%s' is declared again; it first is on line %zu",
                         ginml->node_ids.names[ginml->current],
                         ab_source_locate(xml->source, node->at).line);
    node->declared = true;
    node->at = at;
    node->input = ab_xml_flag(xml, "input");
    node->first_rule = ginml->rule_count;
    BASE_TRY(ab_xml_level(xml, "maxvalue", &node->max_level));
    BASE_TRY(ab_xml_level(xml, "basevalue", &node->base_level));
    return keep_text(xml, "name", &node->display);
}

static ab_status
read_level(struct ab_xml *xml, int *level)
{
    const char *text;

    BASE_TRY(ab_xml_required(xml, "val", &text));
    return ab_xml_level(xml, "val", level);
}

static ab_status
add_rule(struct ab_xml *xml, struct ab_ginml_rule rule)
{
    struct ab_ginml *ginml = xml->user;

    BASE_TRY(keep_text(xml, rule.is_formula ? "str" : "idActiveInteractions", &rule.text));
    BASE_TRY(
        BASE_RESERVE(xml->source->ctx, ginml->rules, ginml->rule_capacity, ginml->rule_count + 1));
    ginml->rules[ginml->rule_count++] = rule;
    ginml->nodes[ginml->current].rule_count++;
    return AB_OK;
}

/* Takes the edge's id from the end of the strings. */
static ab_status
add_edge(struct ab_xml *xml, struct ab_ginml_edge edge, size_t id)
{
    struct ab_ginml *ginml = xml->user;
    ab_context *ctx = xml->source->ctx;

    BASE_TRY(ginml->strings.status);
    BASE_TRY(base_names_add(ctx, &ginml->edge_ids, ginml->strings.data + id,
                            ginml->strings.length - id, &edge.id));
    ginml->strings.length = id;
    BASE_TRY(BASE_RESERVE(ctx, ginml->edges, ginml->edge_capacity, ginml->edge_count + 1));
    ginml->edges[ginml->edge_count++] = edge;
    return AB_OK;
}

static int
sign_of(const char *text, size_t length)
{
    return ab_is_word(text, length, "positive") - ab_is_word(text, length, "negative");
}

/* Each of "1:positive 2:negative" is an edge, whose id ends in its threshold. */
static ab_status
read_effects(struct ab_xml *xml, struct ab_ginml_edge edge, const char *id, const char *effects)
{
    struct base_text *strings = &((struct ab_ginml *)xml->user)->strings;

    for (size_t length; *(effects += strspn(effects, " ")) != '\0'; effects += length) {
        size_t digits = 0, start = strings->length;

        length = strcspn(effects, " ");
        for (edge.threshold = 0; digits < 3 && ab_is_digit(effects[digits]); digits++)
            edge.threshold = 10 * edge.threshold + (effects[digits] - '0');
        if (digits == 0 || (digits < length && effects[digits] != ':'))
            return base_fail(xml->source->ctx, AB_ERR_SYNTAX,
                             "expected an effect such as 1:positive, but found '%.*s'",
                             ab_shown(length), effects);
        edge.sign = digits < length ? sign_of(effects + digits + 1, length - digits - 1) : 0;
        base_printf(strings, "%s:%d", id, edge.threshold);
        BASE_TRY(add_edge(xml, edge, start));
    }
    return AB_OK;
}

static ab_status
read_edge(struct ab_xml *xml, uint32_t at)
{
    struct base_text *strings = &((struct ab_ginml *)xml->user)->strings;
    struct ab_ginml_edge edge = {.at = at, .threshold = 1};
    const char *id, *effects = ab_xml_attribute(xml, "effects");
    size_t start = strings->length;

    BASE_TRY(ab_xml_required(xml, "id", &id));
    BASE_TRY(find_node(xml, "from", at, &edge.source));
    BASE_TRY(find_node(xml, "to", at, &edge.target));
    if (effects != NULL)
        return read_effects(xml, edge, id, effects);
    BASE_TRY(ab_xml_level(xml, "minvalue", &edge.threshold));
    edge.sign = ab_xml_is(xml, "sign", "positive") - ab_xml_is(xml, "sign", "negative");
    base_puts(strings, id);
    return add_edge(xml, edge, start);
}

const char *
ab_ginml_name(const struct ab_xml *xml)
{
    bool unasked = ab_xml_is(xml, "id", "default") || ab_xml_is(xml, "id", "default_name");

    return unasked ? NULL : ab_xml_attribute(xml, "id");
}

/* Old files have a node's position in the element of its shape. */
static void
note_extra(struct ab_xml *xml, int parent, const char *name, struct ab_xml_element *element)
{
    struct ab_ginml *ginml = xml->user;

    if (parent == DRAWING || (parent == NODE && strcmp(name, "nodevisualsetting") == 0)) {
        struct ab_position *position = &ginml->nodes[ginml->current].position;
        if (!position->known)
            *position = ab_xml_position(xml);
        element->kind = DRAWING;
        ginml->extras |= AB_EXTRA_LAYOUT;
    } else if (strcmp(name, "annotation") == 0 || strcmp(name, "linklist") == 0) {
        element->kind = REMARKS;
    } else if (strcmp(name, "comment") == 0) {
        ginml->extras |= AB_EXTRA_NOTES;
    } else if (strcmp(name, "link") == 0) {
        ginml->extras |= AB_EXTRA_ANNOTATIONS;
    }
}

static ab_status
read_graph(struct ab_xml *xml)
{
    struct ab_ginml *ginml = xml->user;
    const char *class = ab_xml_attribute(xml, "class");

    if (class != NULL && !ab_xml_is(xml, "class", "regulatory"))
        return base_fail(xml->source->ctx, AB_ERR_UNSUPPORTED,
                         "this is a GINsim graph of class '%.200s', not a regulatory graph", class);
    ginml->extras |= ab_ginml_name(xml) != NULL ? AB_EXTRA_NAME : 0;
    return keep_text(xml, "nodeorder", &ginml->order);
}

static ab_status
on_open(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
        struct ab_xml_element *element)
{
    struct ab_ginml_rule rule = {.at = element->at};

    if (parent->kind == AB_XML_ROOT) {
        element->kind = GXL;
        if (strcmp(name, "gxl") != 0)
            return base_fail(xml->source->ctx, AB_ERR_SYNTAX, "expected <gxl>, but found <%.200s>",
                             name);
    } else if (parent->kind == GXL && strcmp(name, "graph") == 0) {
        element->kind = GRAPH;
        return read_graph(xml);
    } else if (parent->kind == GRAPH && strcmp(name, "node") == 0) {
        element->kind = NODE;
        return read_node(xml, element->at);
    } else if (parent->kind == GRAPH && strcmp(name, "edge") == 0) {
        element->kind = REMARKS;
        return read_edge(xml, element->at);
    } else if (parent->kind == NODE && strcmp(name, "parameter") == 0) {
        element->kind = PARAMETER;
        BASE_TRY(read_level(xml, &rule.level));
        return add_rule(xml, rule);
    } else if (parent->kind == NODE && strcmp(name, "value") == 0) {
        BASE_TRY(read_level(xml, &rule.level));
        element->kind = VALUE;
        element->count = (uint32_t)rule.level;
    } else if (parent->kind == VALUE && strcmp(name, "exp") == 0) {
        return add_rule(xml, (struct ab_ginml_rule){element->at, (int)parent->count, true, 0});
    } else {
        note_extra(xml, parent->kind, name, element);
    }
    return AB_OK;
}

static ab_status
on_close(struct ab_xml *xml, struct ab_xml_element *element)
{
    if (element->kind == VALUE || element->kind == PARAMETER)
        ab_xml_leave_out(xml, element);
    return AB_OK;
}

ab_status
ab_ginml_collect(const struct ab_source *source, struct ab_ginml *ginml)
{
    struct ab_xml xml = {.source = source,
                         .user = ginml,
                         .open = on_open,
                         .close = on_close,
                         .remainder = &ginml->document};

    base_append(&ginml->strings, "", 1);
    BASE_TRY(ginml->strings.status);
    return ab_xml_read(&xml);
}
