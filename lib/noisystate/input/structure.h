/* The structure, by the names of its genes. */
#ifndef NS_INPUT_STRUCTURE_H
#define NS_INPUT_STRUCTURE_H

#include "base/names.h"
#include "input/sheet.h"

#include <noisystate/structure.h>

struct ns_regulators {
    uint32_t count;
    uint32_t genes[NS_MAX_REGULATORS];
};

/* Adds a gene unless it is there. False if there is no room. */
bool ns_regulators_add(struct ns_regulators *regulators, uint32_t gene);

struct ns_structure {
    struct base_names genes;
    struct ns_regulators *regulators; /* of each gene */
    size_t capacity, edge_count;
    struct base_names folded; /* the names in lower case */
    struct ns_source source;
};

enum {
    NS_MAX_NAME = 1024
};

/* A name in lower case, cut to NS_MAX_NAME bytes. Returns its length. */
size_t ns_fold_name(const char *name, char *folded);

/* Whether the structure has this gene, in any letter case. */
bool ns_structure_knows(const ns_structure *structure, const char *name);

/* `target` may be NULL. */
ns_status ns_structure_add(ns_context *ctx, ns_structure *structure, const char *regulator,
                           const char *target);

/* Adds the edges of an edge list or SIF sheet. */
ns_status ns_structure_read(ns_context *ctx, const struct base_sheet *sheet,
                            ns_structure *structure);

#endif
