/*
 * A region as the analysis sees it: only through its projections onto each rule's regulators.
 * Whatever can supply those, be it a graph, a table or a decision diagram, can be explained.
 */
#ifndef OPERATIONAL_REGION_H
#define OPERATIONAL_REGION_H

#include "network/network.h"
#include "operational/rows.h"

#include <asyncbool/operational.h>

/*
 * Adds to `rows` each pattern that the region's states have on the regulators (regulator i is
 * bit i), with the value of the variable's rule as its note. The rule's other regulators are
 * constant in the region. If all are necessary, the patterns that show their signs are enough.
 */
typedef ab_status ab_project_fn(ab_context *ctx, void *data, uint32_t variable,
                                const uint32_t *regulators, struct ab_rows *rows);

struct ab_region {
    const ab_network *network;
    bool rules_unknown; /* the network gives names alone, and any variable may regulate */
    const char *origin, *pattern, *states; /* as in operational.h; the region is not empty */
    ab_project_fn *project;
    void *data;
};

ab_status ab_region_explain(ab_context *ctx, const struct ab_region *region, size_t limit,
                            ab_operational **out);

/*
 * Reads states as ab_operational_from_states() takes them, into a new, terminated pattern with
 * each fixed variable at its value. Fails if that leaves no state.
 */
ab_status ab_states_parse(ab_context *ctx, const ab_network *network, const char *text, char **out);

static inline bool
ab_pattern_encloses(const char *outer, const char *inner)
{
    for (; *outer != '\0'; outer++, inner++)
        if (*outer != '*' && *outer != *inner)
            return false;
    return true;
}

/* Explains the region that a pattern reaches, held as a decision diagram. */
ab_status ab_explain_symbolically(ab_context *ctx, const ab_network *network, const char *pattern,
                                  size_t limit, ab_operational **out);

/* Explains the region that a component reaches, given its first entry in the DAG's order. */
ab_status ab_explain_component(ab_context *ctx, const ab_dag *dag, const uint32_t *entry,
                               size_t limit, ab_operational **out);

/*
 * Explains the region that the graph's states in a pattern reach; there must be one. The graph's
 * own network may have more inputs fixed than `network`, which says who regulates whom.
 */
ab_status ab_explain_pattern(ab_context *ctx, const ab_network *network, const ab_graph *graph,
                             const char *pattern, size_t limit, ab_operational **out);

#endif
