/* A GINML file as it is written. ginml_xml.c collects it, and ginml.c gives it meaning. */
#ifndef FORMATS_GINML_H
#define FORMATS_GINML_H

#include "base/text.h"
#include "formats/reader.h"
#include "formats/xml.h"

/* Texts are offsets into the file's `strings`, where offset 0 is empty. */

struct ab_ginml_node {
    uint32_t at;
    size_t display;
    int max_level, base_level;
    bool declared, input;
    struct ab_position position;
    size_t first_rule, rule_count;
    size_t first_edge, edge_count; /* those that end here, once they are sorted */
};

/* A formula, or a parameter: the ids of exactly the edges that are active. */
struct ab_ginml_rule {
    uint32_t at;
    int level;
    bool is_formula;
    size_t text;
};

/* It is active from its threshold up to that of the next edge between the same nodes. */
struct ab_ginml_edge {
    uint32_t at, source, target, id;
    int threshold, sign;
    ab_literal active;
};

/* Start from {.strings.ctx = ctx, .document.ctx = ctx}. */
struct ab_ginml {
    struct base_text strings;
    size_t order;
    struct base_names node_ids, edge_ids;
    struct ab_ginml_node *nodes; /* for each id */
    struct ab_ginml_rule *rules;
    struct ab_ginml_edge *edges;
    size_t node_capacity, rule_count, rule_capacity, edge_count, edge_capacity;
    uint32_t current;          /* the node being collected */
    struct base_text document; /* all but the rules */
    unsigned extras;
};

ab_status ab_ginml_collect(const struct ab_source *source, struct ab_ginml *ginml);

/* Once the edges are sorted: the first between two nodes, and the one after another; or NULL. */
const struct ab_ginml_edge *ab_ginml_first_edge(const struct ab_ginml *ginml, uint32_t source,
                                                uint32_t target);
const struct ab_ginml_edge *ab_ginml_next_edge(const struct ab_ginml *ginml,
                                               const struct ab_ginml_edge *edge);

/* Of those from `first` on, the one that ":2" or "#2" names; or NULL. */
const struct ab_ginml_edge *ab_ginml_pick_edge(const struct ab_ginml *ginml,
                                               const struct ab_ginml_edge *first,
                                               const char *suffix, size_t length);

/* Gives the network the states or mutants of an entry in its archive. */
ab_status ab_ginml_read_stored(const struct ab_source *source, const struct ab_ginml *ginml,
                               ab_network *network);

/* For `open` of the graph: its name, unless that is one which GINsim gives unasked; or NULL. */
const char *ab_ginml_name(const struct ab_xml *xml);

#endif
