/* Collecting the species, transitions and MathML of an SBML-qual file. */
#include "formats/sbml.h"

#include "base/memory.h"

#include <string.h>

static const struct {
    int parent, kind;
    char name[36];
} structure[] = {
    {AB_TAG_INPUT_LIST, AB_TAG_INPUT, "input"},
    {AB_TAG_OUTPUT_LIST, AB_TAG_OUTPUT, "output"},
    {AB_TAG_TERM_LIST, AB_TAG_TERM, "functionTerm"},
    {AB_TAG_TERM_LIST, AB_TAG_DEFAULT_TERM, "defaultTerm"},
    {AB_TAG_TERM, AB_TAG_MATH, "math"},
    {AB_TAG_TRANSITION, AB_TAG_INPUT_LIST, "listOfInputs"},
    {AB_TAG_TRANSITION, AB_TAG_OUTPUT_LIST, "listOfOutputs"},
    {AB_TAG_TRANSITION, AB_TAG_TERM_LIST, "listOfFunctionTerms"},
    {AB_TAG_TRANSITION_LIST, AB_TAG_TRANSITION, "transition"},
    {AB_TAG_SPECIES_LIST, AB_TAG_SPECIES, "qualitativeSpecies"},
    {AB_TAG_MODEL, AB_TAG_SPECIES_LIST, "listOfQualitativeSpecies"},
    {AB_TAG_MODEL, AB_TAG_TRANSITION_LIST, "listOfTransitions"},
    {AB_TAG_SBML, AB_TAG_MODEL, "model"},
    {AB_XML_ROOT, AB_TAG_SBML, "sbml"},
    {AB_TAG_MODEL, AB_TAG_COMPARTMENT_LIST, "listOfCompartments"},
    {AB_TAG_MODEL, AB_TAG_LAYOUT_LIST, "listOfLayouts"},
    {AB_TAG_LAYOUT_LIST, AB_TAG_LAYOUT, "layout"},
    {AB_TAG_LAYOUT, AB_TAG_GLYPH_LIST, "listOfAdditionalGraphicalObjects"},
    {AB_TAG_GLYPH_LIST, AB_TAG_GLYPH, "generalGlyph"},
    {AB_TAG_GLYPH, AB_TAG_BOX, "boundingBox"},
};

int
ab_sbml_tag(int parent, const char *name)
{
    for (size_t i = 0; i < BASE_LENGTH(structure); i++)
        if (structure[i].parent == parent && strcmp(structure[i].name, name) == 0)
            return structure[i].kind;
    return AB_XML_SKIPPED;
}

const char *
ab_sbml_tag_name(enum ab_sbml_tag tag)
{
    size_t i = 0;

    while (structure[i].kind != (int)tag)
        i++;
    return structure[i].name;
}

static const struct {
    char name[12];
    enum ab_operation operation;
    uint32_t fewest, most; /* operands */
} functions[] = {
    {"eq", AB_OP_EQUAL, 2, UINT32_MAX},     {"and", AB_OP_AND, 0, UINT32_MAX},
    {"or", AB_OP_OR, 0, UINT32_MAX},        {"not", AB_OP_NOT, 1, 1},
    {"geq", AB_OP_AT_LEAST, 2, UINT32_MAX}, {"leq", AB_OP_AT_MOST, 2, UINT32_MAX},
    {"lt", AB_OP_LESS, 2, UINT32_MAX},      {"gt", AB_OP_GREATER, 2, UINT32_MAX},
    {"neq", AB_OP_UNEQUAL, 2, 2},           {"xor", AB_OP_XOR, 0, UINT32_MAX},
    {"implies", AB_OP_IMPLIES, 2, 2},       {"plus", AB_OP_ADD, 1, UINT32_MAX},
    {"minus", AB_OP_SUBTRACT, 1, 2},        {"times", AB_OP_MULTIPLY, 1, UINT32_MAX},
    {"divide", AB_OP_DIVIDE, 2, 2},         {"equivalent", AB_OP_IFF, 2, 2},
};

#define NO_FUNCTION UINT32_MAX

static ab_status
find_id(struct ab_xml *xml, const char *text, size_t length, uint32_t *id)
{
    struct ab_sbml *sbml = xml->user;
    ab_context *ctx = xml->source->ctx;
    size_t count = sbml->ids.count;

    BASE_TRY(BASE_RESERVE(ctx, sbml->symbols, sbml->symbol_capacity, count + 1));
    BASE_TRY(base_names_add(ctx, &sbml->ids, text, length, id));
    if (*id == count)
        sbml->symbols[count] = (struct ab_sbml_symbol){.max_level = AB_SBML_ABSENT,
                                                       .initial_level = AB_SBML_ABSENT,
                                                       .threshold = AB_SBML_ABSENT,
                                                       .input_of = BASE_NO_NAME,
                                                       .display = BASE_NO_NAME};
    return AB_OK;
}

static ab_status
read_id(struct ab_xml *xml, const char *attribute, uint32_t *id)
{
    const char *text;
    size_t length;

    BASE_TRY(ab_xml_required(xml, attribute, &text));
    text = ab_xml_trim(text, &length);
    return find_id(xml, text, length, id);
}

static ab_status
add_part(struct ab_xml *xml, struct ab_sbml_part part)
{
    struct ab_sbml *sbml = xml->user;

    BASE_TRY(
        BASE_RESERVE(xml->source->ctx, sbml->parts, sbml->part_capacity, sbml->part_count + 1));
    sbml->parts[sbml->part_count++] = part;
    return AB_OK;
}

static ab_status
read_species(struct ab_xml *xml, uint32_t at)
{
    struct ab_sbml *sbml = xml->user;
    const char *display = ab_xml_attribute(xml, "name");
    uint32_t id;

    BASE_TRY(read_id(xml, "id", &id));
    struct ab_sbml_symbol *symbol = &sbml->symbols[id];
    if (symbol->is_species)
        return base_fail(xml->source->ctx, AB_ERR_SYNTAX,
                         "the species '%s' is declared again; it first is on line %zu",
                         sbml->ids.names[id], ab_source_locate(xml->source, symbol->at).line);
    symbol->is_species = true;
    symbol->at = at;
    symbol->constant = ab_xml_flag(xml, "constant");
    BASE_TRY(ab_xml_level(xml, "maxLevel", &symbol->max_level));
    BASE_TRY(ab_xml_level(xml, "initialLevel", &symbol->initial_level));
    if (display != NULL && strcmp(display, sbml->ids.names[id]) != 0)
        BASE_TRY(base_names_add(xml->source->ctx, &sbml->display_names, display, strlen(display),
                                &symbol->display));
    return add_part(xml, (struct ab_sbml_part){.role = AB_SBML_SPECIES, .at = at, .id = id});
}

static ab_status
read_link(struct ab_xml *xml, enum ab_sbml_role role, uint32_t at)
{
    struct ab_sbml_part part = {
        .role = role, .at = at, .own_id = BASE_NO_NAME, .level = AB_SBML_ABSENT};
    const char *petri = role == AB_SBML_INPUT ? "consumption" : "production";

    if (ab_xml_is(xml, "transitionEffect", petri))
        return base_fail(xml->source->ctx, AB_ERR_UNSUPPORTED,
                         "the transitionEffect '%s' makes this a Petri net, which is not supported",
                         petri);
    BASE_TRY(read_id(xml, "qualitativeSpecies", &part.id));
    if (role == AB_SBML_OUTPUT)
        return add_part(xml, part);
    part.sign = ab_xml_is(xml, "sign", "positive") ? 1 : -ab_xml_is(xml, "sign", "negative");
    BASE_TRY(ab_xml_level(xml, "thresholdLevel", &part.level));
    if (ab_xml_attribute(xml, "id") != NULL)
        BASE_TRY(read_id(xml, "id", &part.own_id));
    return add_part(xml, part);
}

static ab_status
read_term(struct ab_xml *xml, enum ab_sbml_role role, uint32_t at)
{
    struct ab_sbml *sbml = xml->user;
    struct ab_sbml_part part = {.role = role, .at = at, .first = sbml->terms.count};
    const char *level;

    BASE_TRY(ab_xml_required(xml, "resultLevel", &level));
    BASE_TRY(ab_xml_level(xml, "resultLevel", &part.level));
    return add_part(xml, part);
}

static ab_status
add_term(struct ab_xml *xml, struct ab_term term)
{
    return ab_terms_add(xml->source->ctx, &((struct ab_sbml *)xml->user)->terms, term);
}

static uint32_t
find_function(const char *name)
{
    for (uint32_t i = 0; i < BASE_LENGTH(functions); i++)
        if (functions[i].name[0] == name[0] && strcmp(functions[i].name, name) == 0)
            return i;
    return NO_FUNCTION;
}

/* An <apply> counts its children. The first is its function, unless it only wraps that child. */
static ab_status
open_math(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
          struct ab_xml_element *element)
{
    ab_context *ctx = xml->source->ctx;
    bool first = parent->count++ == 0;

    if (parent->kind == AB_TAG_APPLY && first) {
        parent->operation = find_function(name);
        if (parent->operation != NO_FUNCTION)
            return AB_OK;
    }
    if ((parent->kind == AB_TAG_APPLY && !first && parent->operation == NO_FUNCTION) ||
        (parent->kind == AB_TAG_APPLY && first && strcmp(name, "csymbol") == 0)) {
        return base_fail(ctx, AB_ERR_UNSUPPORTED,
                         "this <apply> has no operator or an unknown function, which is not "
                         "supported");
    } else if (parent->kind == AB_TAG_MATH && !first) {
        return base_fail(ctx, AB_ERR_SYNTAX, "a <math> element holds only one expression");
    } else if (strcmp(name, "apply") == 0) {
        element->kind = AB_TAG_APPLY;
        return AB_OK;
    } else if (name[0] == 'c' && (name[1] == 'i' || name[1] == 'n') && name[2] == '\0') {
        element->kind = name[1] == 'i' ? AB_TAG_NAME : AB_TAG_NUMBER;
        ab_xml_gather_text(xml);
        return AB_OK;
    } else if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0) {
        return add_term(xml, (struct ab_term){AB_OP_NUMBER, element->at, .number = name[0] == 't'});
    }
    return base_fail(ctx, AB_ERR_UNSUPPORTED, "the MathML element <%.200s> is not supported here",
                     name);
}

/* A glyph's `operation` is the id that it draws. The first glyph of a species counts. */
static void
note_extra(struct ab_xml *xml, const struct ab_xml_element *parent, const char *name)
{
    struct ab_sbml *sbml = xml->user;

    if (strcmp(name, "notes") == 0) {
        sbml->extras |= AB_EXTRA_NOTES;
    } else if (strcmp(name, "annotation") == 0) {
        sbml->extras |= AB_EXTRA_ANNOTATIONS;
    } else if (parent->kind == AB_TAG_BOX && strcmp(name, "position") == 0) {
        struct ab_position *position = &sbml->symbols[parent[-1].operation].position;
        if (!position->known)
            *position = ab_xml_position(xml);
    }
}

static ab_status
on_open(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
        struct ab_xml_element *element)
{
    struct ab_sbml *sbml = xml->user;

    if (parent->kind == AB_TAG_MATH || parent->kind == AB_TAG_APPLY)
        return open_math(xml, parent, name, element);
    if (parent->kind == AB_TAG_NAME || parent->kind == AB_TAG_NUMBER)
        return base_fail(xml->source->ctx, AB_ERR_UNSUPPORTED,
                         "the MathML element <%.200s> is not supported here", name);
    element->kind = ab_sbml_tag(parent->kind, name);

    switch (element->kind) {
    case AB_TAG_SBML:
    case AB_TAG_MODEL:
        sbml->model_at = element->at;
        sbml->extras |= ab_xml_attribute(xml, "name") != NULL ? AB_EXTRA_NAME : 0;
        return AB_OK;
    case AB_TAG_LAYOUT:
        sbml->extras |= AB_EXTRA_LAYOUT;
        return AB_OK;
    case AB_TAG_GLYPH:
        if (ab_xml_attribute(xml, "reference") != NULL)
            return read_id(xml, "reference", &element->operation);
        element->kind = AB_XML_SKIPPED;
        return AB_OK;
    case AB_TAG_SPECIES:
        return read_species(xml, element->at);
    case AB_TAG_INPUT:
    case AB_TAG_OUTPUT:
        return read_link(xml, element->kind == AB_TAG_INPUT ? AB_SBML_INPUT : AB_SBML_OUTPUT,
                         element->at);
    case AB_TAG_TERM:
    case AB_TAG_DEFAULT_TERM:
        return read_term(xml, element->kind == AB_TAG_TERM ? AB_SBML_TERM : AB_SBML_DEFAULT,
                         element->at);
    case AB_TAG_MATH:
        element->count = parent->count++;
        return AB_OK;
    default:
        if (parent->kind == AB_XML_ROOT)
            return base_fail(xml->source->ctx, AB_ERR_SYNTAX, "expected <sbml>, but found <%.200s>",
                             name);
        if (element->kind == AB_XML_SKIPPED)
            note_extra(xml, parent, name);
        return AB_OK;
    }
}

static ab_status
close_apply(struct ab_xml *xml, const struct ab_xml_element *element)
{
    struct ab_sbml *sbml = xml->user;
    uint32_t count = element->count - 1;

    /* CellNOpt gives a species without regulators a term of just this; sbml.c sees to that. */
    if (element->count == 0 && element[-1].kind == AB_TAG_MATH) {
        sbml->parts[sbml->part_count - 1].role = AB_SBML_EMPTY_TERM;
        return AB_OK;
    }
    if (element->count == 0)
        return base_fail(xml->source->ctx, AB_ERR_SYNTAX, "this <apply> is empty");
    if (element->operation == NO_FUNCTION)
        return AB_OK;
    if (count < functions[element->operation].fewest || count > functions[element->operation].most)
        return base_fail(xml->source->ctx, AB_ERR_SYNTAX, "<%s> cannot have %u operand%s",
                         functions[element->operation].name, count, count == 1 ? "" : "s");
    return add_term(xml, (struct ab_term){functions[element->operation].operation, element->at,
                                          .operand_count = count});
}

static ab_status
close_leaf(struct ab_xml *xml, const struct ab_xml_element *element)
{
    size_t length;
    const char *text = ab_xml_text(xml, &length);
    struct ab_term term = {.operation = element->kind == AB_TAG_NAME ? AB_OP_NAME : AB_OP_NUMBER,
                           .at = element->at};
    char *end;

    if (element->kind == AB_TAG_NAME) {
        BASE_TRY(find_id(xml, text, length, &term.index));
    } else if (length == 1 && ab_is_digit(*text)) {
        term.number = *text - '0';
    } else {
        term.number = base_parse_number(xml->source->ctx, text, &end);
        if (length == 0 || end != text + length)
            return base_fail(xml->source->ctx, AB_ERR_SYNTAX, "'%.*s' is not a number",
                             ab_shown(length), text);
    }
    return add_term(xml, term);
}

static ab_status
on_close(struct ab_xml *xml, struct ab_xml_element *element)
{
    struct ab_sbml *sbml = xml->user;

    if (element->kind == AB_TAG_APPLY)
        return close_apply(xml, element);
    if (element->kind == AB_TAG_NAME || element->kind == AB_TAG_NUMBER)
        return close_leaf(xml, element);
    if (element->kind == AB_TAG_MATH)
        ab_xml_leave_out(xml, element);
    if (element->kind == AB_TAG_TRANSITION)
        return add_part(xml, (struct ab_sbml_part){.role = AB_SBML_END, .at = element->at});
    if (element->kind == AB_TAG_TERM) {
        struct ab_sbml_part *term = &sbml->parts[sbml->part_count - 1];
        term->count = sbml->terms.count - term->first;
        if (term->count == 0 && term->role != AB_SBML_EMPTY_TERM)
            return base_fail(xml->source->ctx, AB_ERR_SYNTAX,
                             "this functionTerm has no expression");
    }
    return AB_OK;
}

ab_status
ab_sbml_collect(const struct ab_source *source, struct ab_sbml *sbml)
{
    struct ab_xml xml = {.source = source,
                         .user = sbml,
                         .open = on_open,
                         .close = on_close,
                         .remainder = &sbml->document};

    return ab_xml_read(&xml);
}
