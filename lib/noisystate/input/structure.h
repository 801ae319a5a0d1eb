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

struct ns_edge {
    uint32_t regulator, target;
    int sign; /* 1 or -1; 0 if it is unknown, or given both ways */
};

struct ns_structure {
    struct base_names genes;
    struct ns_edge *edges; /* once finished: distinct, and by target in the order given */
    size_t edge_count, edge_capacity;
    struct base_names folded; /* the names in lower case */
    struct ns_source source;
};

enum {
    NS_MAX_NAME = 1024
};

/* A name in lower case, cut to NS_MAX_NAME bytes. Returns its length. */
size_t ns_fold_name(const char *name, char *folded);

/* A structure without genes stands in for none. */
const ns_structure *ns_structure_or_none(const ns_structure *structure);

/* A name's number in `folded`, or BASE_NO_NAME. */
uint32_t ns_structure_find_folded(const ns_structure *structure, const char *name);

/* Whether the structure has this gene, in any letter case. */
bool ns_structure_knows(const ns_structure *structure, const char *name);

/* `target` may be NULL. */
ns_status ns_structure_add(ns_context *ctx, ns_structure *structure, const char *regulator,
                           const char *target, int sign);

/* Sorts edges among `genes` genes by target, keeping their order, and merges those that repeat. */
ns_status ns_edges_merge(ns_context *ctx, size_t genes, struct ns_edge **edges, size_t *count);

/* Adds the edges of an edge list, a SIF file or an adjacency matrix. */
ns_status ns_structure_read(ns_context *ctx, const struct base_sheet *sheet,
                            ns_structure *structure);

/* Adds the edges of a sheet if it is an adjacency matrix. */
ns_status ns_structure_read_matrix(ns_context *ctx, const struct base_sheet *sheet,
                                   ns_structure *structure, bool *is_matrix);

/* Replaces CellNOpt's nodes and1, and2 and so on by edges from their inputs to their outputs. */
ns_status ns_structure_open_gates(ns_context *ctx, ns_structure *structure);

/* The sign that a word or a mark such as "inhibits" or "+" names, or 0. */
int ns_sign_of_word(const char *text);

#endif
