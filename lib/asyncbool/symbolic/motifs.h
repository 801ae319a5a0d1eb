/*
 * The stable motifs of some keeps: the least sets of values that imply their own keeps, and so are
 * the maximal trap spaces.
 */
#ifndef SYMBOLIC_MOTIFS_H
#define SYMBOLIC_MOTIFS_H

#include "symbolic/trap_search.h"

struct ab_motif_search {
    struct ab_keeps *keeps; /* where failures are recorded */
    struct ab_trap_graph *graph;
    bool remembers; /* each module's motifs, for later calls */

    struct ab_trap_clauses clauses;
    struct ab_trap_cache cache;
    struct ab_keep *work, *by_module;
    uint32_t *index_of;   /* for each position */
    uint32_t *module_end; /* in `by_module` */
    struct ab_digraph wiring;
    size_t source_capacity;
    struct ab_components modules;
};

/* Completes a search that has its first three members. Close it even after a failure. */
void ab_motif_search_open(struct ab_motif_search *m);
void ab_motif_search_close(struct ab_motif_search *m);

/*
 * Adds an open term to the graph for each motif of some variables, which read no others. Their
 * `values` are AB_VALUE_OPEN afterwards. After a failure, those found until then are there.
 */
void ab_motifs_find(struct ab_motif_search *m, const struct ab_keep *variables, uint32_t count);

#endif
