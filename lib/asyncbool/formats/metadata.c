/* A network holds its file's XML as it was, and only writing SBML-qual takes that apart. */
#include "formats/metadata.h"

#include "base/memory.h"
#include "formats/catalogue.h"
#include "formats/ginml.h"

#include <stdlib.h>
#include <string.h>

/* An open element's `count` is the number of its item. */
struct collector {
    ab_context *ctx;
    const ab_network *network;
    struct ab_kept_set *set;
};

enum ginml_kind {
    GINML_OWNER = AB_TAG_BOX + 1,
    GINML_COMMENT
};

static ab_status
add_item(struct collector *collector, struct ab_kept_key key, struct ab_xml_element *element)
{
    struct ab_kept_set *set = collector->set;

    BASE_TRY(BASE_RESERVE(collector->ctx, set->items, set->capacity, set->count + 1));
    element->count = (uint32_t)set->count;
    set->items[set->count++] = (struct ab_kept){.key = key,
                                                .order = element->count,
                                                .id = BASE_NO_NAME,
                                                .compartment = BASE_NO_NAME,
                                                .initial_level = AB_SBML_ABSENT,
                                                .attributes.ctx = collector->ctx,
                                                .children.ctx = collector->ctx};
    return AB_OK;
}

static uint32_t
species_named(const struct ab_xml *xml, const char *attribute)
{
    const struct collector *collector = xml->user;
    const char *name = ab_xml_attribute(xml, attribute);
    size_t length;

    if (name == NULL)
        return BASE_NO_NAME;
    name = ab_xml_trim(name, &length);
    return base_names_find(&collector->network->species_names, name, length);
}

static ab_status
add_name(const struct ab_xml *xml, const char *attribute, struct base_names *names,
         uint32_t *number)
{
    const char *name = ab_xml_attribute(xml, attribute);

    return name != NULL ? base_names_add(xml->source->ctx, names, name, strlen(name), number)
                        : AB_OK;
}

/* Whether the attribute is qual's "required", under whatever prefix. */
static bool
requires_qual(const struct ab_xml *xml, const char *name)
{
    size_t prefix = (size_t)(ab_xml_local_name(name) - name);

    if (strcmp(name + prefix, "required") != 0)
        return false;
    for (const char **next = xml->attributes; prefix > 0 && *next != NULL; next += 2)
        if (strlen(*next) == strlen("xmlns") + prefix && strncmp(*next, "xmlns:", 6) == 0 &&
            strncmp(*next + 6, name, prefix - 1) == 0 && strstr(next[1], "/qual/") != NULL)
            return true;
    return prefix == 0 || strncmp(name, "qual:", 5) == 0;
}

static bool
is_written_anew(const struct ab_xml *xml, enum ab_sbml_tag tag, const char *name)
{
    static const char *const names[] = {
        "id",          "level",       "version",     "constant",         "maxLevel",
        "sign",        "xmlns",       "compartment", "transitionEffect", "qualitativeSpecies",
        "resultLevel", "initialLevel"};
    const char *local = ab_xml_local_name(name);

    if (strncmp(name, "xmlns:", 6) == 0)
        return strcmp(local, "qual") == 0;
    for (size_t i = 0; i < BASE_LENGTH(names); i++)
        if (strcmp(local, names[i]) == 0)
            return true;
    return (tag == AB_TAG_SPECIES && strcmp(local, "name") == 0) ||
           (tag == AB_TAG_SBML && requires_qual(xml, name));
}

static ab_status
keep_attributes(struct ab_xml *xml, struct ab_kept *item)
{
    struct ab_kept_set *set = ((struct collector *)xml->user)->set;
    enum ab_sbml_tag tag = item->key.tag;

    for (const char **next = xml->attributes; *next != NULL; next += 2)
        if (!is_written_anew(xml, tag, next[0]))
            ab_xml_put_attribute(&item->attributes, next[0], next[1]);
    item->sign = ab_xml_is(xml, "sign", "positive") - ab_xml_is(xml, "sign", "negative");
    if (tag == AB_TAG_SPECIES) {
        BASE_TRY(ab_xml_level(xml, "initialLevel", &item->initial_level));
        BASE_TRY(add_name(xml, "compartment", &set->ids, &item->compartment));
    } else {
        BASE_TRY(add_name(xml, "id", &set->ids, &item->id));
    }
    return item->attributes.status;
}

/* The parts of a transition get their species at its end, since its output comes late. */
static ab_status
open_sbml(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
          struct ab_xml_element *element)
{
    struct collector *collector = xml->user;
    struct ab_kept_set *set = collector->set;
    int tag = ab_sbml_tag(parent->kind, name), level = 0;
    uint32_t unused;

    if (tag == AB_XML_SKIPPED || tag >= AB_TAG_MATH) {
        if (tag != AB_TAG_MATH)
            ab_xml_copy(xml, &set->items[parent->count].children);
        return parent->kind == AB_TAG_COMPARTMENT_LIST
                   ? add_name(xml, "id", &set->compartments, &unused)
                   : AB_OK;
    }
    struct ab_kept_key key = {.tag = (enum ab_sbml_tag)tag};
    if (tag == AB_TAG_TERM)
        BASE_TRY(ab_xml_level(xml, "resultLevel", &level));
    key.detail = tag == AB_TAG_INPUT ? species_named(xml, "qualitativeSpecies") : (uint32_t)level;
    if (tag == AB_TAG_SPECIES || tag == AB_TAG_OUTPUT)
        key.species = species_named(xml, tag == AB_TAG_SPECIES ? "id" : "qualitativeSpecies");
    element->kind = tag;
    BASE_TRY(add_item(collector, key, element));
    return keep_attributes(xml, &set->items[element->count]);
}

/* A transition with several outputs is written once for each, and the first gets its items. */
static void
close_transition(struct ab_kept_set *set, size_t first)
{
    uint32_t species = BASE_NO_NAME;

    for (size_t i = set->count; i-- > first;)
        if (set->items[i].key.tag == AB_TAG_OUTPUT)
            species = set->items[i].key.species;
    for (size_t i = first; i < set->count; i++)
        if (set->items[i].key.tag != AB_TAG_OUTPUT)
            set->items[i].key.species = species;
}

static ab_status
add_paragraph(struct base_text *out, const char *tag, const char *text, size_t length)
{
    if (length > 0) {
        base_printf(out, "<%s>", tag);
        ab_xml_put_text(out, text, length);
        base_printf(out, "</%s>", tag);
    }
    return out->status;
}

static ab_status
open_ginml(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
           struct ab_xml_element *element)
{
    struct collector *collector = xml->user;
    struct ab_kept *owner = &collector->set->items[parent->count];
    const char *link = ab_xml_attribute(xml, "href");

    element->kind = GINML_OWNER;
    element->count = parent->count;
    if (strcmp(name, "node") == 0)
        return add_item(collector,
                        (struct ab_kept_key){AB_TAG_SPECIES, species_named(xml, "id"), 0}, element);
    if (strcmp(name, "edge") == 0)
        return add_item(collector,
                        (struct ab_kept_key){AB_TAG_INPUT, species_named(xml, "to"),
                                             species_named(xml, "from")},
                        element);
    if (strcmp(name, "link") == 0 && link != NULL)
        return add_paragraph(&owner->children, "p", link, strlen(link));
    if (strcmp(name, "graph") == 0 && ab_ginml_name(xml) != NULL && owner->attributes.length == 0)
        ab_xml_put_attribute(&owner->attributes, "name", ab_ginml_name(xml));
    if (strcmp(name, "comment") == 0) {
        element->kind = GINML_COMMENT;
        ab_xml_gather_text(xml);
    }
    return owner->attributes.status;
}

static ab_status
on_open(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
        struct ab_xml_element *element)
{
    struct collector *collector = xml->user;

    if (parent->kind == AB_XML_ROOT)
        collector->set->is_sbml = strcmp(name, "sbml") == 0;
    if (collector->set->is_sbml)
        return open_sbml(xml, parent, name, element);
    if (parent->kind != AB_XML_ROOT)
        return parent->kind == GINML_OWNER ? open_ginml(xml, parent, name, element) : AB_OK;
    element->kind = GINML_OWNER;
    return add_item(collector, (struct ab_kept_key){.tag = AB_TAG_MODEL}, element);
}

static ab_status
on_close(struct ab_xml *xml, struct ab_xml_element *element)
{
    struct ab_kept_set *set = ((struct collector *)xml->user)->set;
    size_t length;

    if (element->kind == AB_TAG_TRANSITION)
        close_transition(set, element->count);
    if (element->kind != GINML_COMMENT)
        return AB_OK;
    const char *text = ab_xml_text(xml, &length);
    return add_paragraph(&set->items[element->count].children, "pre", text, length);
}

static int
compare_keys(struct ab_kept_key a, struct ab_kept_key b)
{
    if (a.species != b.species)
        return a.species < b.species ? -1 : 1;
    if (a.tag != b.tag)
        return a.tag < b.tag ? -1 : 1;
    return (a.detail > b.detail) - (a.detail < b.detail);
}

static int
compare_items(const void *left, const void *right)
{
    const struct ab_kept *a = left, *b = right;
    int order = compare_keys(a->key, b->key);

    return order != 0 ? order : (a->order > b->order) - (a->order < b->order);
}

ab_status
ab_kept_collect(ab_context *ctx, const ab_network *network, struct ab_kept_set *set)
{
    const struct ab_metadata *metadata = &network->metadata;
    struct ab_source source = {ctx, "the model's annotations", metadata->document,
                               metadata->length};
    struct collector collector = {ctx, network, set};
    struct ab_xml xml = {.source = &source, .user = &collector, .open = on_open, .close = on_close};

    if (metadata->document == NULL)
        return AB_OK;
    BASE_TRY(ab_xml_read(&xml));
    qsort(set->items, set->count, sizeof *set->items, compare_items);
    return AB_OK;
}

void
ab_kept_clear(struct ab_kept_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        base_free(set->items[i].attributes.data);
        base_free(set->items[i].children.data);
    }
    base_free(set->items);
    base_names_clear(&set->ids);
    base_names_clear(&set->compartments);
}

size_t
ab_kept_seek(const struct ab_kept_set *set, struct ab_kept_key key)
{
    size_t low = 0;

    for (size_t high = set->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_keys(set->items[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct ab_kept *
ab_kept_find(const struct ab_kept_set *set, struct ab_kept_key key)
{
    size_t at = ab_kept_seek(set, key);

    return at < set->count && compare_keys(set->items[at].key, key) == 0 ? &set->items[at] : NULL;
}

ab_status
ab_warn_of_lost_metadata(ab_context *ctx, const ab_network *network, ab_format format)
{
    static const char *const names[] = {"name", "notes", "annotations", "layout"};
    unsigned lost = network->metadata.extras;
    bool placed = network->metadata.positions != NULL;
    char list[64] = "";

    if (placed && format != AB_FORMAT_AEON)
        lost |= AB_EXTRA_LAYOUT;
    if (lost == 0 || format == AB_FORMAT_SBML)
        return AB_OK;
    for (size_t i = 0, length = 0; i < BASE_LENGTH(names); i++)
        if (lost >> i & 1)
            length += (size_t)base_format(ctx, list + length, sizeof list - length, "%s%s",
                                          length == 0     ? ""
                                          : lost >> i > 1 ? ", "
                                                          : " and ",
                                          names[i]);
    return base_warn(ctx, "%s has no place for the model's %s%s, which SBML-qual keeps",
                     ab_format_title(format), list,
                     format == AB_FORMAT_AEON && placed && (lost & AB_EXTRA_LAYOUT)
                         ? " (other than positions)"
                         : "");
}
