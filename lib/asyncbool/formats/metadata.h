/* What a network's file said beside its rules, sorted by the SBML element that it belongs in. */
#ifndef FORMATS_METADATA_H
#define FORMATS_METADATA_H

#include "formats/sbml.h"

#include <asyncbool/formats.h>

struct ab_kept_key {
    enum ab_sbml_tag tag;
    uint32_t species; /* of a species, or the output of a transition and its parts; else 0 */
    uint32_t detail;  /* an input's species or a term's level; else 0 */
};

/* What one element had that its rules do not give. */
struct ab_kept {
    struct ab_kept_key key;
    uint32_t order;
    uint32_t id, compartment;              /* in the tables of that name, or BASE_NO_NAME */
    int sign, initial_level;               /* 0 and AB_SBML_ABSENT where it has none */
    struct base_text attributes, children; /* as XML */
    bool written;
};

/* Start from {0}. */
struct ab_kept_set {
    struct ab_kept *items;
    size_t count, capacity;
    struct base_names ids, compartments;
    bool is_sbml; /* else each item's children are the paragraphs of its notes */
};

ab_status ab_kept_collect(ab_context *ctx, const ab_network *network, struct ab_kept_set *set);
void ab_kept_clear(struct ab_kept_set *set);

/* The first item that is not before `key`, by species, tag and detail; or the end of the items. */
size_t ab_kept_seek(const struct ab_kept_set *set, struct ab_kept_key key);

/* The first item with this key, or NULL. */
struct ab_kept *ab_kept_find(const struct ab_kept_set *set, struct ab_kept_key key);

/* Names what a format other than SBML-qual has no place for. */
ab_status ab_warn_of_lost_metadata(ab_context *ctx, const ab_network *network, ab_format format);

#endif
