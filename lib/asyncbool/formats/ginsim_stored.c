/*
 * The named states and mutants in GINsim's archive, put in the words of a list of settings.
 *
 *     <initialState name="..." value="A;0 B;1;2"/>, and <input> alike
 *     <mutant name="..."> with <change target min max condition/>
 *                         and <regulatorChange regulator target value/>
 *
 * The model does not depend on them, so one that cannot be read is left out, with a warning.
 */
#include "formats/ginml.h"

#include "base/memory.h"
#include "network/setting_list.h"

#include <stdlib.h>
#include <string.h>

enum element {
    OTHER = AB_XML_ROOT + 1,
    MUTANT
};

struct reading {
    const struct ab_ginml *ginml;
    ab_network *network;
    struct base_text name, definition; /* of the one being read */
    bool left_out;
};

static ab_status
find_node(ab_context *ctx, const struct reading *r, const char *id, size_t length, uint32_t *node)
{
    *node = base_names_find(&r->ginml->node_ids, id, length);
    if (*node == BASE_NO_NAME)
        return base_fail(ctx, AB_ERR_SYNTAX, "'%.*s' is not a node", ab_shown(length), id);
    return AB_OK;
}

static ab_status
read_node(struct ab_xml *xml, const char *attribute, uint32_t *node)
{
    const char *id;
    size_t length;

    BASE_TRY(ab_xml_required(xml, attribute, &id));
    id = ab_xml_trim(id, &length);
    return find_node(xml->source->ctx, xml->user, id, length, node);
}

static int
max_level_of(const struct reading *r, uint32_t node)
{
    return BASE_MAX(r->ginml->nodes[node].max_level, 1);
}

static void
begin_setting(struct reading *r, uint32_t node)
{
    base_puts(&r->definition, r->definition.length > 0 ? "," : "");
    ab_append_name(&r->definition, r->ginml->node_ids.names[node]);
}

static ab_status
put_levels(struct reading *r, uint32_t node, long low, long high)
{
    if (low < 0 || low > high || high > max_level_of(r, node))
        return base_fail(r->definition.ctx, AB_ERR_SYNTAX, "%s has only the levels from 0 to %d",
                         r->ginml->node_ids.names[node], max_level_of(r, node));
    base_printf(&r->definition, "=%ld", low);
    if (high > low)
        base_printf(&r->definition, "..%ld", high);
    return r->definition.status;
}

/* "A;1;2" */
static ab_status
read_values(ab_context *ctx, struct reading *r, const char *word, size_t length)
{
    size_t id_length = strcspn(word, "; ");
    long low = AB_MAX_LEVEL, high = 0, distinct = 0;
    bool listed[AB_MAX_LEVEL + 1] = {false};
    uint32_t node;

    BASE_TRY(find_node(ctx, r, word, id_length, &node));
    for (const char *next = word + id_length; next + 1 < word + length;) {
        char *end;
        long level = strtol(next + 1, &end, 10);

        if (*next != ';' || !ab_is_digit(next[1]) || level > AB_MAX_LEVEL)
            return base_fail(ctx, AB_ERR_SYNTAX, "'%.*s' is no list of levels", ab_shown(length),
                             word);
        distinct += !listed[level];
        listed[level] = true;
        low = BASE_MIN(low, level);
        high = BASE_MAX(high, level);
        next = end;
    }
    if (distinct == 0)
        return AB_OK;
    if (distinct <= high - low)
        return base_fail(ctx, AB_ERR_SYNTAX, "the levels '%.*s' are not one range",
                         ab_shown(length), word);
    begin_setting(r, node);
    return put_levels(r, node, low, high);
}

static ab_status
read_state(struct ab_xml *xml, struct reading *r)
{
    const char *word;

    BASE_TRY(ab_xml_required(xml, "value", &word));
    for (; *(word += strspn(word, " ")) != '\0'; word += strcspn(word, " "))
        BASE_TRY(read_values(xml->source->ctx, r, word, strcspn(word, " ")));
    return AB_OK;
}

/* The levels of a regulator that "A", "A:2" or "A#2" stands for, as in the target's formulas. */
static ab_status
find_range(const struct reading *r, uint32_t source, uint32_t target, const char *suffix,
           long range[2])
{
    const struct ab_ginml_edge *first = ab_ginml_first_edge(r->ginml, source, target);
    const struct ab_ginml_edge *edge =
        *suffix == ':' || *suffix == '#'
            ? ab_ginml_pick_edge(r->ginml, first, suffix, strcspn(suffix, " &|!()"))
            : first;

    if (edge == NULL)
        return base_fail(r->definition.ctx, AB_ERR_SYNTAX,
                         "a condition reads an edge from %s that %s does not have",
                         r->ginml->node_ids.names[source], r->ginml->node_ids.names[target]);
    const struct ab_ginml_edge *next = ab_ginml_next_edge(r->ginml, edge);
    range[0] = edge->threshold;
    range[1] = (*suffix == ':' || *suffix == '#') && next != NULL ? next->threshold - 1
                                                                  : max_level_of(r, source);
    return AB_OK;
}

static ab_status
put_operand(struct reading *r, uint32_t target, const char *word)
{
    size_t length = strcspn(word, ":# &|!()");
    uint32_t source;
    long range[2] = {0, 0};

    BASE_TRY(find_node(r->definition.ctx, r, word, length, &source));
    BASE_TRY(find_range(r, source, target, word + length, range));

    const char *name = r->ginml->node_ids.names[source];
    const char *quote = ab_needs_quotes(name) ? "\"" : "";
    if (range[1] < max_level_of(r, source) && range[0] < range[1])
        base_printf(&r->definition, "(%s%s%s>=%ld & %s%s%s<=%ld)", quote, name, quote, range[0],
                    quote, name, quote, range[1]);
    else if (max_level_of(r, source) > 1 || range[0] != 1)
        base_printf(&r->definition, "%s%s%s%s%ld", quote, name, quote,
                    range[0] == range[1] ? "==" : ">=", range[0]);
    else
        base_printf(&r->definition, "%s%s%s", quote, name, quote);
    return AB_OK;
}

static ab_status
put_condition(struct reading *r, uint32_t target, const char *text)
{
    if (text == NULL || text[strspn(text, " ")] == '\0')
        return AB_OK;
    base_puts(&r->definition, " if ");
    for (size_t length; *text != '\0'; text += length) {
        length = strspn(text, " &|!()");
        base_append(&r->definition, text, length);
        if (length > 0)
            continue;
        BASE_TRY(put_operand(r, target, text));
        length = strcspn(text, " &|!()");
    }
    return r->definition.status;
}

static ab_status
read_change(struct ab_xml *xml, struct reading *r)
{
    int low = -1, high = -1;
    uint32_t target;

    BASE_TRY(read_node(xml, "target", &target));
    BASE_TRY(ab_xml_level(xml, "min", &low));
    BASE_TRY(ab_xml_level(xml, "max", &high));
    begin_setting(r, target);
    BASE_TRY(put_levels(r, target, low, high));
    return put_condition(r, target, ab_xml_attribute(xml, "condition"));
}

static ab_status
read_regulator_change(struct ab_xml *xml, struct reading *r)
{
    uint32_t regulator, target;
    int level = -1;

    BASE_TRY(read_node(xml, "regulator", &regulator));
    BASE_TRY(read_node(xml, "target", &target));
    BASE_TRY(ab_xml_level(xml, "value", &level));
    begin_setting(r, regulator);
    base_puts(&r->definition, ":");
    ab_append_name(&r->definition, r->ginml->node_ids.names[target]);
    return put_levels(r, regulator, level, level);
}

static bool
blames_the_text(ab_status status)
{
    return status == AB_ERR_SYNTAX || status == AB_ERR_TOO_LARGE || status == AB_ERR_UNSUPPORTED;
}

static ab_status
leave_out_if_faulty(ab_context *ctx, struct reading *r, ab_status status)
{
    if (!blames_the_text(status))
        return status;
    r->left_out = true;
    return base_warn(ctx, "the file's '%.200s' is left out: %s", r->name.data, ctx->error);
}

static ab_status
begin_entry(struct ab_xml *xml, struct reading *r)
{
    const char *name = ab_xml_attribute(xml, "name");
    size_t length = 0;

    name = name != NULL ? ab_xml_trim(name, &length) : "";
    r->left_out = false;
    r->name.length = r->definition.length = 0;
    base_append(&r->name, name, length);
    base_puts(&r->name, length == 0 ? "unnamed" : "");
    base_puts(&r->definition, "");
    BASE_TRY(r->name.status);
    return r->definition.status;
}

static ab_status
end_entry(ab_context *ctx, struct reading *r, enum ab_stored_kind kind)
{
    BASE_TRY(r->definition.status);
    if (r->left_out)
        return AB_OK;
    return leave_out_if_faulty(
        ctx, r, ab_stored_add(ctx, &r->network->stored, kind, r->name.data, r->definition.data));
}

static ab_status
on_open(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
        struct ab_xml_element *element)
{
    ab_context *ctx = xml->source->ctx;
    struct reading *r = xml->user;

    if (parent->kind == MUTANT) {
        if (!r->left_out && strcmp(name, "change") == 0)
            return leave_out_if_faulty(ctx, r, read_change(xml, r));
        if (!r->left_out && strcmp(name, "regulatorChange") == 0)
            return leave_out_if_faulty(ctx, r, read_regulator_change(xml, r));
        return AB_OK;
    }
    element->kind = strcmp(name, "mutant") == 0 ? MUTANT : OTHER;
    if (element->kind == MUTANT)
        return begin_entry(xml, r);
    if (strcmp(name, "initialState") != 0 && strcmp(name, "input") != 0)
        return AB_OK;
    BASE_TRY(begin_entry(xml, r));
    BASE_TRY(leave_out_if_faulty(ctx, r, read_state(xml, r)));
    return end_entry(ctx, r, strcmp(name, "input") == 0 ? AB_STORED_INPUTS : AB_STORED_STATE);
}

static ab_status
on_close(struct ab_xml *xml, struct ab_xml_element *element)
{
    return element->kind == MUTANT ? end_entry(xml->source->ctx, xml->user, AB_STORED_MUTANT)
                                   : AB_OK;
}

ab_status
ab_ginml_read_stored(const struct ab_source *source, const struct ab_ginml *ginml,
                     ab_network *network)
{
    ab_context *ctx = source->ctx;
    struct reading r = {ginml, network, .name.ctx = ctx, .definition.ctx = ctx};
    ab_status status = ab_xml_read(&(struct ab_xml){source, &r, on_open, .close = on_close});

    base_free(r.name.data);
    base_free(r.definition.data);
    if (blames_the_text(status))
        return base_warn(ctx, "%s; what it stores from there on is left out", ctx->error);
    return status;
}
