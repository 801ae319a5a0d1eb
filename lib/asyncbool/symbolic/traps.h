/* The minimal or maximal trap spaces, or the fixed points, inside a trap space. */
#ifndef SYMBOLIC_TRAPS_H
#define SYMBOLIC_TRAPS_H

#include "symbolic/trap_graph.h"

#include <asyncbool/questions.h>

struct ab_trap_query {
    ab_trap_kind kind;
    const char *within;    /* a trap space, or NULL for all states; it is not its own maximal one */
    const ab_start *start; /* resolved, or NULL; leaves out other values of the inputs */
    double steps;          /* the budget, in steps of the diagrams */

    /* Find instead disjoint trap spaces that hold all attractors: see symbolic/residuals.h. */
    bool leave_residuals;
    bool for_counting; /* the residuals then lack the variables that merely follow */
};

/* Whether time, memory or steps ran out. */
static inline bool
ab_is_limit(ab_status status)
{
    return status == AB_ERR_TIME_LIMIT || status == AB_ERR_NO_MEMORY || status == AB_ERR_TOO_LARGE;
}

/*
 * Makes the keeps of a query that has `within`, with its steps as their budget. The encoding and
 * the keeps start from {0}; clear the one and close the other even after a failure.
 */
ab_status ab_keeps_open(ab_context *ctx, const ab_network *network, struct ab_trap_query query,
                        struct ab_encoding *encoding, struct ab_keeps *keeps);
void ab_keeps_close(struct ab_keeps *keeps);

/* Widens a subspace to the smallest trap space around it. */
ab_status ab_trap_space_around(ab_context *ctx, const ab_network *network, char *pattern);

/* Share it with base_retain(). */
struct ab_traps {
    ab_status status; /* AB_OK, or the limit that leaves the list and the count incomplete */
    struct ab_count count;
    struct ab_encoding encoding;
    struct ab_trap_graph graph;
    uint32_t sum;
    struct ab_residuals residuals;
    double steps; /* that it took */

    /* Unless they are maximal: two sets for each of the keeps, and the nodes that those index. */
    ab_set *keeps;
    uint32_t keep_count;
    struct ab_dd_node *nodes;
    uint32_t node_count;
};

/* A limit on time, memory or steps gives a partial result, where there is memory for that. */
ab_status ab_traps_find(ab_context *ctx, const ab_network *network, struct ab_trap_query query,
                        struct ab_traps **out);
void ab_traps_free(struct ab_traps *traps);

/* How many of them have a number. */
static inline uint32_t
ab_traps_numbered(const struct ab_traps *traps)
{
    return ab_sum_size(&traps->graph, traps->sum);
}

struct ab_trap_reader {
    const struct ab_traps *traps;
    uint8_t *values; /* for each position */
    struct ab_trap_choice *choices;
    uint32_t *followers;
    ab_set *stack;
    uint64_t *stamps, stamp; /* for each set */
};

/* Close it even after a failure. */
ab_status ab_trap_reader_open(ab_context *ctx, const struct ab_traps *traps,
                              struct ab_trap_reader *reader);
void ab_trap_reader_close(struct ab_trap_reader *reader);

/* Fills `values` with the trap space of this number, and writes its pattern, not terminated. */
void ab_trap_read(struct ab_trap_reader *reader, uint32_t number, char *pattern);

/* The same for the one that holds a state, if they are disjoint and any does; otherwise another. */
void ab_trap_read_around(struct ab_trap_reader *reader, const char *state, char *pattern);

/* Whether a state is a fixed point that the query allows. Variable v is bit v % 64 of word v / 64.
 */
bool ab_trap_is_fixed_point(struct ab_trap_reader *reader, const uint64_t *state);

#endif
