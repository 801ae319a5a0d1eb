/* The inside of the symbolic engine's results. Share an ab_attractors with base_retain(). */
#ifndef SYMBOLIC_ATTRACTORS_H
#define SYMBOLIC_ATTRACTORS_H

#include "symbolic/part.h"
#include "symbolic/traps.h"

#include <asyncbool/attractors.h>

struct ab_attractors {
    ab_network *network;
    ab_status status;
    struct ab_count totals[AB_TOTAL_COUNT];

    /* They share no attractor, and each has at least one. */
    struct ab_part *parts;
    size_t part_count, part_capacity;

    /*
     * For each variable, false if it is constant in every attractor. A state in which such a
     * variable can flip lies in none, which spares a trajectory nearly all calls to seek.
     */
    bool *may_oscillate;

    /*
     * For each variable. Two parts differ in an input, or else in one that is flagged here. No
     * module of a part shows that choice, since the variable is constant there.
     */
    bool *deciding;

    /*
     * Only in a partial result, and perhaps NULL. The fixed points that lie in no part count as
     * attractors too, and come last.
     */
    struct ab_traps *fixed_points, *minimal_traps;
    struct ab_count
        census[AB_TOTAL_COUNT]; /* likewise, and perhaps not computed: symbolic/census.h */

    /*
     * A whole result of ab_attractors_find() may have these in place of parts: disjoint trap
     * spaces, which a cursor searches as it comes to them. It then also keeps its resolved start,
     * or NULL.
     */
    struct ab_traps *subspaces;
    ab_start *start;
};

/* Adds to `sum` one of the totals of the parts. */
ab_status ab_attractors_add_parts(ab_context *ctx, const ab_attractors *attractors, int total,
                                  struct ab_number *sum);

/* The parts of a result that has `subspaces`: those in a trap space or, for NULL, all. */
ab_status ab_attractors_find_parts(ab_context *ctx, const ab_attractors *attractors,
                                   const char *within, ab_attractors **out);

/*
 * ab_attractors_find() within some steps of the diagrams, from which it takes those that it uses.
 * If they run out, the result is partial, with the status AB_ERR_TOO_LARGE.
 */
ab_status ab_attractors_search(ab_context *ctx, const ab_network *network, const ab_start *start,
                               ab_at_limit at_limit, double *steps, ab_attractors **out);

/* The same, but a partial result also has the fixed points and the minimal trap spaces. */
ab_status ab_attractors_search_with_traps(ab_context *ctx, const ab_network *network,
                                          const ab_start *start, ab_at_limit at_limit,
                                          double *steps, ab_attractors **out);

struct ab_cursor {
    ab_attractors *attractors;
    const struct ab_part *part; /* NULL at none */
    uint8_t *values;            /* the attractor's labels: a value for each var of the part */
    uint8_t *probe;             /* the same, for a state that is being tried */

    /* Which diagrams have a path under the labels upstream: twice an epoch, plus the answer. */
    uint64_t *verdicts, *epochs, clock;
    ab_set *path;

    /* A fixed point that lies in no part gets this one, which has no free variable. */
    struct ab_part lone;
    struct ab_trap_reader reader; /* of the result's fixed points, or of its subspaces */
    uint32_t next_number;
    ab_attractors *local; /* the parts in the present one of those subspaces */
    size_t verdict_capacity;

    uint64_t listed; /* by ab_cursor_result() */

    /* Filled by ab_cursor_describe(). */
    char *pattern, *state;
    struct ab_count size, basins[2];
    bool basin_known[2];
    struct ab_number product, factor;
    uint64_t *bits;
};

/*
 * Moves to the attractor that holds a state, in which variable v is bit v % 64 of word v / 64.
 * False if there is none. It allocates nothing and writes only to the cursor, so it is not for a
 * result that has `subspaces`.
 */
bool ab_cursor_seek(ab_cursor *cursor, const uint64_t *state);

/*
 * After a seek that succeeded: fills `pattern` and `state`. The latter is the same for all of an
 * attractor's states, so it can serve as the attractor's key.
 */
void ab_cursor_identify(ab_cursor *cursor);

/* The same, and `size` too. */
ab_status ab_cursor_describe(ab_context *ctx, ab_cursor *cursor);

/*
 * After a seek that succeeded: turns a state that fits the attractor's pattern into one of its
 * states. Each variable in turn keeps its value if the attractor still allows that.
 */
void ab_cursor_move_inside(ab_cursor *cursor, uint64_t *state);

/* The diagram of the states of one module's factor, in the cursor's attractor; NULL for one state.
 */
const ab_set *ab_cursor_layer(const ab_cursor *cursor, uint32_t module);

/* Writes a state's values at a module's vars, as the label of a fixed point. */
void ab_load_module(const struct ab_encoding *encoding, uint32_t module, const uint64_t *state,
                    uint8_t *values);

/* Whether a module has other factors than the attractor's, given those upstream. */
bool ab_cursor_has_rivals(ab_cursor *cursor, uint32_t module);

#endif
