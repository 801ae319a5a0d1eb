/* An SBML-qual file as it is written. sbml_xml.c collects it, and sbml.c gives it meaning. */
#ifndef FORMATS_SBML_H
#define FORMATS_SBML_H

#include "formats/reader.h"
#include "formats/xml.h"

#define AB_SBML_ABSENT (-1)

/* The kinds of element. The writer makes those before AB_TAG_MATH anew, and copies a layout. */
enum ab_sbml_tag {
    AB_TAG_SBML = AB_XML_ROOT + 1,
    AB_TAG_MODEL,
    AB_TAG_COMPARTMENT_LIST,
    AB_TAG_SPECIES_LIST,
    AB_TAG_SPECIES,
    AB_TAG_TRANSITION_LIST,
    AB_TAG_TRANSITION,
    AB_TAG_INPUT_LIST,
    AB_TAG_INPUT,
    AB_TAG_OUTPUT_LIST,
    AB_TAG_OUTPUT,
    AB_TAG_TERM_LIST,
    AB_TAG_TERM,
    AB_TAG_DEFAULT_TERM,
    AB_TAG_MATH,
    AB_TAG_APPLY,
    AB_TAG_NAME,
    AB_TAG_NUMBER,
    AB_TAG_LAYOUT_LIST,
    AB_TAG_LAYOUT,
    AB_TAG_GLYPH_LIST,
    AB_TAG_GLYPH,
    AB_TAG_BOX
};

/* The kind of an element outside MathML, or AB_XML_SKIPPED. */
int ab_sbml_tag(int parent, const char *name);

/* The reverse, without a prefix. */
const char *ab_sbml_tag_name(enum ab_sbml_tag tag);

/* What an id stands for. Species and inputs may come after the terms that use them. */
struct ab_sbml_symbol {
    bool is_species, constant, is_output;
    int max_level, initial_level, threshold; /* or AB_SBML_ABSENT */
    int used_level;                          /* the highest that the transitions give or test */
    uint32_t at;
    uint32_t input_of; /* for an input's id, the id of its species; else BASE_NO_NAME */
    uint32_t display;  /* in `display_names`, or BASE_NO_NAME */
    uint32_t species;  /* in the builder */
    struct ab_position position;
};

enum ab_sbml_role {
    AB_SBML_SPECIES,
    AB_SBML_INPUT,
    AB_SBML_OUTPUT,
    AB_SBML_TERM,
    AB_SBML_EMPTY_TERM,
    AB_SBML_DEFAULT,
    AB_SBML_END /* of a transition, whose parts are those since the last end */
};

struct ab_sbml_part {
    enum ab_sbml_role role;
    uint32_t at, id;     /* the id of its species */
    uint32_t own_id;     /* an input's, or BASE_NO_NAME */
    int level, sign;     /* a term's result or an input's threshold; an input's sign */
    size_t first, count; /* a term's expression, whose names have their id as `index` */
};

/* Start from {.document.ctx = ctx}. */
struct ab_sbml {
    struct base_names ids, display_names;
    struct ab_sbml_symbol *symbols; /* for each id */
    struct ab_sbml_part *parts;
    size_t symbol_capacity, part_count, part_capacity;
    struct ab_terms terms;
    uint32_t model_at;
    struct base_text document; /* all but the MathML */
    unsigned extras;
};

ab_status ab_sbml_collect(const struct ab_source *source, struct ab_sbml *sbml);

/* One transition's parts, which end before its AB_SBML_END. Start from {0}. */
struct ab_sbml_transition {
    const struct ab_sbml_part *begin, *end;
};

bool ab_sbml_next_transition(const struct ab_sbml *sbml, struct ab_sbml_transition *transition);
bool ab_sbml_has_part(struct ab_sbml_transition transition, enum ab_sbml_role role);

/* Beside an empty term, the default term says nothing. */
bool ab_sbml_gives_rule(struct ab_sbml_transition transition);

/*
 * Replaces the ids of inputs in the terms, and sets each symbol's `is_output` and `used_level`.
 * A name then has a `length` of 0, or else holds where its species has at least that level.
 */
ab_status ab_sbml_find_levels(ab_context *ctx, struct ab_sbml *sbml);

#endif
