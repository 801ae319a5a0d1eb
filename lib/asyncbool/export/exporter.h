/* Writes nodes and edges in either format. As with text, a failure is checked once, at the end. */
#ifndef EXPORT_EXPORTER_H
#define EXPORT_EXPORTER_H

#include "base/text.h"
#include "network/network.h"

#include <asyncbool/diagram.h>

/* What a picture stresses. In GraphML it is the property "role". */
enum ab_role {
    AB_ROLE_PLAIN,
    AB_ROLE_ATTRACTOR,
    AB_ROLE_IDLE,        /* not at work in the region */
    AB_ROLE_OPERATIONAL, /* at work, though another regulator could stand in */
    AB_ROLE_NECESSARY,
    AB_ROLE_LEAF /* of a succession diagram */
};

/* A property that is NULL or 0 is left out. */
struct ab_exporter_node {
    uint32_t id;
    enum ab_role role;
    const char *name, *pattern, *reaches;
    uint64_t states, components;
    uint32_t level;
    const double *probability;
};

struct ab_exporter_edge {
    uint32_t source, target;
    enum ab_role role;
    ab_sign sign;
    const char *variable, *motifs;
    const double *probability;
};

struct ab_exporter {
    struct base_text text;
    ab_diagram_format format;
    bool summary;
};

/* Checks the format; all that follows must then end with ab_exporter_finish(). */
ab_status ab_exporter_begin(ab_context *ctx, struct ab_exporter *exporter,
                            ab_diagram_format format);

/* The title, and after it the variables of `network` in the order of a pattern, unless NULL. */
void ab_exporter_caption(struct ab_exporter *exporter, const char *title,
                         const ab_network *network);
void ab_exporter_node(struct ab_exporter *exporter, const struct ab_exporter_node *node);
void ab_exporter_edge(struct ab_exporter *exporter, const struct ab_exporter_edge *edge);

/* In a picture, puts each node on the row of its level. Nodes are numbered from 0. */
void ab_exporter_rows(struct ab_exporter *exporter, const uint32_t *levels, uint32_t count,
                      uint32_t level_count);

/* Hands the diagram out if `status` and the writing were fine, and releases the exporter. */
ab_status ab_exporter_finish(struct ab_exporter *exporter, ab_status status, ab_diagram **out);

/* Draws the states grouped by the attractors that they can reach, in about `max_nodes` nodes. */
ab_status ab_draw_summary(struct ab_exporter *exporter, const ab_dag *dag, size_t max_nodes);

#endif
