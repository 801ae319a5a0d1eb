/**
 * @file
 * Graphs as text for other programs: Graphviz DOT for pictures, GraphML for Cytoscape, Gephi,
 * igraph and NetworkX. Names stay text in both, whatever characters they hold.
 */
#ifndef ASYNCBOOL_DIAGRAM_H
#define ASYNCBOOL_DIAGRAM_H

#include <asyncbool/operational.h>
#include <asyncbool/result.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_diagram ab_diagram;

typedef enum ab_diagram_format {
    AB_DIAGRAM_DOT = 0,
    AB_DIAGRAM_GRAPHML = 1
} ab_diagram_format;

/**
 * Draw a network's signed interactions.
 *
 * @param operational  NULL, or a result for that network, whose edges are then marked.
 */
AB_API AB_MUST_CHECK ab_status ab_diagram_of_interactions(ab_context *ctx,
                                                          const ab_network *network,
                                                          const ab_operational *operational,
                                                          ab_diagram_format format,
                                                          ab_diagram **out);

/**
 * Draw the components by level.
 *
 * @param max_nodes  With more components than this, the diagram is a summary that groups them by
 *                   the attractors that they can reach. 0 for no limit.
 */
AB_API AB_MUST_CHECK ab_status ab_diagram_of_components(ab_context *ctx, const ab_dag *dag,
                                                        size_t max_nodes, ab_diagram_format format,
                                                        ab_diagram **out);

/** Draw the states and their transitions; with more than @p max_nodes states, that summary. */
AB_API AB_MUST_CHECK ab_status ab_diagram_of_transitions(ab_context *ctx, const ab_dag *dag,
                                                         size_t max_nodes, ab_diagram_format format,
                                                         ab_diagram **out);

/**
 * Draw the nodes and edges that a result of ab_ask_succession() lists, with their probabilities if
 * it has them. If it leaves nodes out, the diagram counts as a summary.
 */
AB_API AB_MUST_CHECK ab_status ab_diagram_of_succession(ab_context *ctx,
                                                        const ab_result *succession,
                                                        ab_diagram_format format, ab_diagram **out);

/** Release a diagram. */
AB_API void ab_diagram_free(ab_diagram *diagram);

/** The document, in UTF-8 and terminated. It lives as long as the diagram. */
AB_API const char *ab_diagram_text(const ab_diagram *diagram);

/** Nonzero if the graph was too large, so that the diagram is its summary. */
AB_API int ab_diagram_is_summary(const ab_diagram *diagram);

/** Write the document to a file, whole or not at all. */
AB_API AB_MUST_CHECK ab_status ab_diagram_save(ab_context *ctx, const ab_diagram *diagram,
                                               const char *path);

#ifdef __cplusplus
}
#endif

#endif
