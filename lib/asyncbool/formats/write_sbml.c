/*
 * Writing SBML-qual. Each transition is of the plainest kind, which every reader understands.
 * Each element gets back the attributes, notes and annotations that it had in the model's file.
 */
#include "formats/writer.h"

#include "base/memory.h"
#include "formats/metadata.h"

#include <string.h>

enum {
    GLYPH_WIDTH = 45, /* GINsim's usual node */
    GLYPH_HEIGHT = 25
};

struct document {
    struct ab_writer *writer;
    struct base_text *text;
    struct ab_kept_set kept;
    bool *id_taken; /* for each kept id */
    int depth;
};

/* MaBoSS knows only "eq", "geq" and, above level 0, "leq". */
static void
print_test(struct ab_writer *writer, uint32_t variable, const char *relation, uint32_t level)
{
    base_printf(&writer->text, "<apply><%s/><ci>%s</ci><cn type=\"integer\">%u</cn></apply>",
                relation, writer->names.names[writer->network->species_of[variable]], level);
}

static void
print_comparison(struct ab_writer *writer, uint32_t variable, bool negated)
{
    uint32_t threshold = writer->network->variables[variable].threshold;

    if (threshold == 0 || (negated && threshold == 1))
        print_test(writer, variable, "eq", !negated);
    else
        print_test(writer, variable, negated ? "leq" : "geq", threshold - negated);
}

static const struct ab_style mathml_style = {
    .open = {"<apply><and/>", "<apply><or/>", "<apply><xor/>"},
    .between = {"", "", ""},
    .close = {"</apply>", "</apply>", "</apply>"},
    .constants = {"<false/>", "<true/>"},
    .leaf = print_comparison,
    .avoids_xor = true,
};

/* Where `reached` holds and `passed` does not. For lack of constants, MaBoSS gets a test. */
static void
print_condition(struct ab_writer *writer, ab_literal reached, ab_literal passed, uint32_t owner,
                uint32_t tested)
{
    struct base_text *text = &writer->text;

    if (reached == passed || (reached == AB_TRUE && passed == AB_FALSE)) {
        base_puts(text, reached == passed ? "<apply><not/>" : "");
        print_test(writer, tested, "geq", 0);
        base_puts(text, reached == passed ? "</apply>" : "");
    } else if (reached == AB_TRUE || passed == AB_FALSE) {
        ab_print(writer, reached == AB_TRUE ? ab_not(passed) : reached, owner);
    } else {
        base_puts(text, mathml_style.open[AB_JOIN_AND]);
        ab_print(writer, reached, owner);
        ab_print(writer, ab_not(passed), owner);
        base_puts(text, mathml_style.close[AB_JOIN_AND]);
    }
}

static struct ab_kept *
find(const struct document *doc, enum ab_sbml_tag tag, uint32_t species, uint32_t detail)
{
    return ab_kept_find(&doc->kept, (struct ab_kept_key){tag, species, detail});
}

static bool
has_children(const struct ab_kept *item)
{
    return item != NULL && item->children.length > 0;
}

static const char *
prefix_of(enum ab_sbml_tag tag)
{
    return tag >= AB_TAG_SPECIES_LIST ? "qual:" : "";
}

static void
indent(struct document *doc)
{
    static const char spaces[] = "              ";

    base_append(doc->text, spaces, 2 * (size_t)doc->depth);
}

/* All ids share one namespace, so a new one must differ from every species' and every kept one. */
static void
print_new_id(struct document *doc, const char *attribute, const char *stem, uint32_t number)
{
    struct base_text *text = doc->text;

    base_printf(text, " %s=\"", attribute);
    size_t start = text->length;
    base_printf(text, "%s_%u", stem, number);
    while (text->status == AB_OK && (base_names_find(&doc->writer->names, text->data + start,
                                                     text->length - start) != BASE_NO_NAME ||
                                     base_names_find(&doc->kept.ids, text->data + start,
                                                     text->length - start) != BASE_NO_NAME))
        base_puts(text, "_");
    base_puts(text, "\"");
}

/* Begins a start tag. Returns whether that has the element's old id, which a file may repeat. */
static bool
begin_tag(struct document *doc, enum ab_sbml_tag tag, const struct ab_kept *item)
{
    indent(doc);
    base_puts(doc->text, "<");
    base_puts(doc->text, prefix_of(tag));
    base_puts(doc->text, ab_sbml_tag_name(tag));
    if (item == NULL || item->id == BASE_NO_NAME || doc->id_taken[item->id])
        return false;

    const char *id = doc->kept.ids.names[item->id];
    if (!ab_is_legal_name(doc->writer, id, "") ||
        base_names_find(&doc->writer->names, id, strlen(id)) != BASE_NO_NAME)
        return false;
    ab_xml_put_attribute(doc->text, tag >= AB_TAG_SPECIES_LIST ? "qual:id" : "id", id);
    return doc->id_taken[item->id] = true;
}

static void
end_tag(struct document *doc, struct ab_kept *item, bool empty)
{
    if (item != NULL) {
        item->written = true;
        if (item->attributes.length > 0)
            base_append(doc->text, item->attributes.data, item->attributes.length);
    }
    base_puts(doc->text, empty ? "/>\n" : ">\n");
    doc->depth += !empty;
    if (!has_children(item))
        return;
    indent(doc);
    base_puts(doc->text,
              doc->kept.is_sbml ? "" : "<notes><body xmlns=\"http://www.w3.org/1999/xhtml\">");
    base_append(doc->text, item->children.data, item->children.length);
    base_puts(doc->text, doc->kept.is_sbml ? "\n" : "</body></notes>\n");
}

static void
close_element(struct document *doc, enum ab_sbml_tag tag)
{
    doc->depth--;
    indent(doc);
    base_printf(doc->text, "</%s%s>\n", prefix_of(tag), ab_sbml_tag_name(tag));
}

/* Ends an element that has no children of ours. */
static void
end_leaf(struct document *doc, enum ab_sbml_tag tag, struct ab_kept *item)
{
    end_tag(doc, item, !has_children(item));
    if (has_children(item))
        close_element(doc, tag);
}

static void
open_list(struct document *doc, enum ab_sbml_tag tag, uint32_t species)
{
    struct ab_kept *item = find(doc, tag, species, 0);

    begin_tag(doc, tag, item);
    end_tag(doc, item, false);
}

/* The parts of a species' transition, among the kept items. */
static bool
has_annotated_transition(const struct document *doc, uint32_t species)
{
    const struct ab_kept_set *kept = &doc->kept;

    for (size_t i = ab_kept_seek(kept, (struct ab_kept_key){AB_TAG_TRANSITION, species, 0});
         i < kept->count && kept->items[i].key.species == species; i++)
        if (has_children(&kept->items[i]))
            return true;
    return false;
}

/* An input needs none, except to hold what was said of its old one. */
static bool
has_transition(const struct document *doc, uint32_t number)
{
    const ab_network *network = doc->writer->network;
    const struct ab_species *species = &network->species[number];

    for (uint32_t k = 0; k < species->max_level; k++)
        if (!ab_network_is_input(network, species->first + k))
            return true;
    return has_annotated_transition(doc, number);
}

/* Some exporters name a compartment that they do not declare. */
static const char *
compartment_of(const struct document *doc, const struct ab_kept *item)
{
    const struct base_names *declared = &doc->kept.compartments;

    if (item != NULL && item->compartment != BASE_NO_NAME) {
        const char *name = doc->kept.ids.names[item->compartment];
        if (base_names_find(declared, name, strlen(name)) != BASE_NO_NAME)
            return name;
    }
    return declared->count > 0 ? declared->names[0] : "sbml_compartment";
}

static void
print_species(struct document *doc, uint32_t number)
{
    const ab_network *network = doc->writer->network;
    const struct ab_species *species = &network->species[number];
    struct ab_kept *item = find(doc, AB_TAG_SPECIES, number, 0);

    begin_tag(doc, AB_TAG_SPECIES, item);
    ab_xml_put_attribute(doc->text, "qual:id", doc->writer->names.names[number]);
    ab_xml_put_attribute(doc->text, "qual:name", ab_network_display_name(network, species->first));
    ab_xml_put_attribute(doc->text, "qual:compartment", compartment_of(doc, item));
    base_printf(doc->text, " qual:constant=\"%s\" qual:maxLevel=\"%u\"",
                has_transition(doc, number) ? "false" : "true", species->max_level);
    if (item != NULL && item->initial_level != AB_SBML_ABSENT &&
        network->variables[species->first].fixed < 0)
        base_printf(doc->text, " qual:initialLevel=\"%d\"", item->initial_level);
    end_leaf(doc, AB_TAG_SPECIES, item);
}

/* A regulator without an effect keeps the sign that its file declared. */
static void
print_input(struct document *doc, uint32_t source, ab_sign effect, struct ab_kept *item)
{
    static const char signs[][9] = {"unknown", "positive", "negative",
                                    "dual",    "unknown",  "unknown"};

    if (effect == AB_SIGN_NONE && item != NULL && item->sign != 0)
        effect = item->sign > 0 ? AB_SIGN_POSITIVE : AB_SIGN_NEGATIVE;
    begin_tag(doc, AB_TAG_INPUT, item);
    base_printf(doc->text,
                " qual:qualitativeSpecies=\"%s\" qual:transitionEffect=\"none\" qual:sign=\"%s\"",
                doc->writer->names.names[source], signs[effect]);
    end_leaf(doc, AB_TAG_INPUT, item);
}

/*
 * Merges the wires and the kept inputs, both of which ascend. A regulator is listed once if it has
 * an effect or an id, to which a layout may refer, and whenever it has notes or annotations.
 */
static void
print_inputs(struct document *doc, uint32_t target, size_t wire, size_t wire_end)
{
    const struct ab_wire *wires = doc->writer->wiring->wires;
    const uint32_t *species_of = doc->writer->network->species_of;
    size_t next = ab_kept_seek(&doc->kept, (struct ab_kept_key){AB_TAG_INPUT, target, 0});
    size_t end = ab_kept_seek(&doc->kept, (struct ab_kept_key){AB_TAG_INPUT, target, BASE_NO_NAME});
    uint32_t listed = BASE_NO_NAME;
    ab_sign effect = AB_SIGN_NONE;

    for (uint32_t source = BASE_NO_NAME; wire < wire_end || next < end;) {
        uint32_t wired = wire < wire_end ? species_of[wires[wire].source] : BASE_NO_NAME;
        struct ab_kept *item = next < end && doc->kept.items[next].key.detail <= wired
                                   ? &doc->kept.items[next++]
                                   : NULL;
        uint32_t previous = source;

        source = item != NULL ? item->key.detail : wired;
        if (source != previous)
            effect = source == wired ? wires[wire++].effect : AB_SIGN_NONE;
        bool wanted = effect != AB_SIGN_NONE || (item != NULL && item->id != BASE_NO_NAME);
        if (!has_children(item) && (!wanted || source == listed))
            continue;
        if (listed == BASE_NO_NAME)
            open_list(doc, AB_TAG_INPUT_LIST, target);
        print_input(doc, listed = source, effect, item);
    }
    if (listed != BASE_NO_NAME)
        close_element(doc, AB_TAG_INPUT_LIST);
}

static void
print_output(struct document *doc, uint32_t species)
{
    struct ab_kept *item = find(doc, AB_TAG_OUTPUT, species, 0);

    open_list(doc, AB_TAG_OUTPUT_LIST, species);
    begin_tag(doc, AB_TAG_OUTPUT, item);
    base_printf(doc->text,
                " qual:qualitativeSpecies=\"%s\" qual:transitionEffect=\"assignmentLevel\"",
                doc->writer->names.names[species]);
    end_leaf(doc, AB_TAG_OUTPUT, item);
    close_element(doc, AB_TAG_OUTPUT_LIST);
}

/*
 * The terms exclude each other, as the standard asks. MaBoSS needs one for every level, and reads
 * the default only of a Boolean constant. `tested` is a variable that the terms may mention.
 */
static void
print_terms(struct document *doc, uint32_t number, uint32_t tested)
{
    const struct ab_species *species = &doc->writer->network->species[number];
    const struct ab_variable *parts = doc->writer->network->variables + species->first;
    bool constant = species->max_level == 1 && parts->target <= AB_TRUE;
    struct ab_kept *item = find(doc, AB_TAG_DEFAULT_TERM, number, 0);

    open_list(doc, AB_TAG_TERM_LIST, number);
    begin_tag(doc, AB_TAG_DEFAULT_TERM, item);
    base_printf(doc->text, " qual:resultLevel=\"%d\"", constant && parts->target == AB_TRUE);
    end_leaf(doc, AB_TAG_DEFAULT_TERM, item);
    for (uint32_t k = 0; !constant && k < species->max_level; k++) {
        item = find(doc, AB_TAG_TERM, number, k + 1);
        begin_tag(doc, AB_TAG_TERM, item);
        base_printf(doc->text, " qual:resultLevel=\"%u\"", k + 1);
        end_tag(doc, item, false);
        indent(doc);
        base_puts(doc->text, "<math xmlns=\"http://www.w3.org/1998/Math/MathML\">");
        print_condition(doc->writer, parts[k].target,
                        k + 1 < species->max_level ? parts[k + 1].target : AB_FALSE, species->first,
                        tested);
        base_puts(doc->text, "</math>\n");
        close_element(doc, AB_TAG_TERM);
    }
    close_element(doc, AB_TAG_TERM_LIST);
}

static void
print_transitions(struct document *doc)
{
    const ab_network *network = doc->writer->network;
    const ab_wiring *wiring = doc->writer->wiring;
    size_t next = 0, count = 0;

    for (uint32_t s = 0; s < network->species_names.count; s++) {
        struct ab_kept *item = find(doc, AB_TAG_TRANSITION, s, 0);
        uint32_t tested = network->species[s].first;
        size_t first = next;

        for (; next < wiring->count && wiring->wires[next].target == network->species[s].first;
             next++)
            if (wiring->wires[next].effect != AB_SIGN_NONE)
                tested = wiring->wires[next].source;
        if (!has_transition(doc, s))
            continue;
        if (count++ == 0)
            open_list(doc, AB_TAG_TRANSITION_LIST, 0);
        if (!begin_tag(doc, AB_TAG_TRANSITION, item))
            print_new_id(doc, "qual:id", "tr", s + 1);
        end_tag(doc, item, false);
        print_inputs(doc, s, first, next);
        print_output(doc, s);
        print_terms(doc, s, tested);
        close_element(doc, AB_TAG_TRANSITION);
    }
    if (count > 0)
        close_element(doc, AB_TAG_TRANSITION_LIST);
}

/* From the positions of a format other than SBML-qual. */
static void
print_layout(struct document *doc)
{
    const ab_network *network = doc->writer->network;
    const struct ab_position *positions = network->metadata.positions;
    double right = 0, bottom = 0;

    for (size_t s = 0; s < network->species_names.count; s++) {
        right = BASE_MAX(right, positions[s].x);
        bottom = BASE_MAX(bottom, positions[s].y);
    }
    base_puts(doc->text, "    <layout:listOfLayouts>\n      <layout:layout");
    print_new_id(doc, "layout:id", "layout", 1);
    base_printf(doc->text,
                ">\n        <layout:dimensions layout:width=\"%.15g\" layout:height=\"%.15g\"/>\n"
                "        <layout:listOfAdditionalGraphicalObjects>\n",
                right + GLYPH_WIDTH, bottom + GLYPH_HEIGHT);
    for (uint32_t s = 0; s < network->species_names.count; s++) {
        if (!positions[s].known)
            continue;
        base_puts(doc->text, "          <layout:generalGlyph");
        print_new_id(doc, "layout:id", "glyph", s + 1);
        base_printf(doc->text,
                    " layout:reference=\"%s\"><layout:boundingBox>"
                    "<layout:position layout:x=\"%.15g\" layout:y=\"%.15g\"/>"
                    "<layout:dimensions layout:width=\"%d\" layout:height=\"%d\"/>"
                    "</layout:boundingBox></layout:generalGlyph>\n",
                    doc->writer->names.names[s], positions[s].x, positions[s].y, GLYPH_WIDTH,
                    GLYPH_HEIGHT);
    }
    base_puts(doc->text, "        </layout:listOfAdditionalGraphicalObjects>\n"
                         "      </layout:layout>\n    </layout:listOfLayouts>\n");
}

static void
print_model(struct document *doc, bool draws)
{
    struct ab_kept *item = find(doc, AB_TAG_MODEL, 0, 0);

    if (!begin_tag(doc, AB_TAG_MODEL, item))
        base_puts(doc->text, " id=\"sbml_model\"");
    end_tag(doc, item, false);
    open_list(doc, AB_TAG_COMPARTMENT_LIST, 0);
    if (doc->kept.compartments.count == 0)
        base_puts(doc->text, "      <compartment id=\"sbml_compartment\" constant=\"true\"/>\n");
    close_element(doc, AB_TAG_COMPARTMENT_LIST);
    open_list(doc, AB_TAG_SPECIES_LIST, 0);
    for (uint32_t s = 0; s < doc->writer->network->species_names.count; s++)
        print_species(doc, s);
    close_element(doc, AB_TAG_SPECIES_LIST);
    print_transitions(doc);
    if (draws)
        print_layout(doc);
    close_element(doc, AB_TAG_MODEL);
}

static void
print_document(struct document *doc)
{
    struct ab_kept *item = find(doc, AB_TAG_SBML, 0, 0);
    bool draws = !doc->kept.is_sbml && doc->writer->network->metadata.positions != NULL;

    base_puts(doc->text,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              "<sbml xmlns=\"http://www.sbml.org/sbml/level3/version1/core\" level=\"3\" "
              "version=\"1\"\n"
              "      xmlns:qual=\"http://www.sbml.org/sbml/level3/version1/qual/version1\" "
              "qual:required=\"true\"");
    if (draws)
        base_puts(
            doc->text,
            "\n      xmlns:layout=\"http://www.sbml.org/sbml/level3/version1/layout/version1\" "
            "layout:required=\"false\"");
    end_tag(doc, item, false);
    print_model(doc, draws);
    close_element(doc, AB_TAG_SBML);
}

static ab_status
warn_of_losses(const struct document *doc)
{
    const ab_network *network = doc->writer->network;
    ab_context *ctx = doc->writer->ctx;

    if (!doc->kept.is_sbml && (network->metadata.extras & AB_EXTRA_LAYOUT) != 0)
        BASE_TRY(base_warn(ctx, "of the layout, the positions are kept, but not the colours, "
                                "shapes and routes of edges"));
    for (size_t i = 0; i < doc->kept.count; i++) {
        const struct ab_kept *item = &doc->kept.items[i];
        bool named = item->key.tag >= AB_TAG_TRANSITION && item->key.species != BASE_NO_NAME;
        if (has_children(item) && !item->written)
            return base_warn(ctx,
                             "notes or annotations are lost with elements that the written rules "
                             "do not have, such as a <%s>%s%s",
                             ab_sbml_tag_name(item->key.tag), named ? " of " : "",
                             named ? network->species_names.names[item->key.species] : "");
    }
    return AB_OK;
}

static ab_status
write_document(struct document *doc)
{
    struct ab_writer *writer = doc->writer;

    BASE_TRY(ab_rewrite_without_idle(writer, AB_WIRING_SPECIES));
    BASE_TRY(ab_writer_begin(writer, &mathml_style, &writer->network->species_names,
                             " sbml_model sbml_compartment "));
    BASE_TRY(ab_kept_collect(writer->ctx, writer->network, &doc->kept));
    doc->id_taken = BASE_NEW(writer->ctx, bool, doc->kept.ids.count);
    if (doc->id_taken == NULL)
        return AB_ERR_NO_MEMORY;
    print_document(doc);
    BASE_TRY(doc->text->status);
    return warn_of_losses(doc);
}

ab_status
ab_write_sbml(struct ab_writer *writer)
{
    struct document doc = {.writer = writer, .text = &writer->text};
    ab_status status = write_document(&doc);

    ab_kept_clear(&doc.kept);
    base_free(doc.id_taken);
    return status;
}
