/**
 * @file
 * The wiring diagram: which gene regulates which.
 */
#ifndef NOISYSTATE_STRUCTURE_H
#define NOISYSTATE_STRUCTURE_H

#include <noisystate/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ns_structure ns_structure;

/** The most regulators in one rule. A structure may give a gene any number of candidates. */
#define NS_MAX_REGULATORS 12

/** Read an edge list or a SIF file, with or without a header and signs, or an adjacency matrix. */
NS_API NS_MUST_CHECK ns_status ns_structure_load(ns_context *ctx, const char *path,
                                                 ns_structure **out);

/**
 * Make a structure from @p count edges. A repeated edge counts once.
 *
 * @param targets  A NULL element names its regulator as a gene, without an edge.
 */
NS_API NS_MUST_CHECK ns_status ns_structure_new(ns_context *ctx, const char *const *regulators,
                                                const char *const *targets, size_t count,
                                                ns_structure **out);

/**
 * The same, with each edge's sign. An edge that is given with both signs has none.
 *
 * @param signs  Such as "+", "-1" or "inhibits". Other texts, and NULL, leave the sign unknown.
 */
NS_API NS_MUST_CHECK ns_status ns_structure_new_signed(ns_context *ctx,
                                                       const char *const *regulators,
                                                       const char *const *targets,
                                                       const char *const *signs, size_t count,
                                                       ns_structure **out);

/**
 * Make a structure from a data frame of edges, whose columns are recognised as those of a file
 * are. If the headers name no regulator and target, the columns' order and content decide.
 *
 * @param texts  For each column, its @p rows cells; a NULL cell is empty.
 */
NS_API NS_MUST_CHECK ns_status ns_structure_from_frame(ns_context *ctx, size_t rows, size_t columns,
                                                       const char *const *headers,
                                                       const char *const *const *texts,
                                                       ns_structure **out);

/** Release a structure. */
NS_API void ns_structure_free(ns_structure *structure);

/** The number of distinct edges. */
NS_API size_t ns_structure_edge_count(const ns_structure *structure);

#ifdef __cplusplus
}
#endif

#endif
