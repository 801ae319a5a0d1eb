/* Three ways to find all cycles of an update. */
#ifndef SYNCHRONOUS_ENGINES_H
#define SYNCHRONOUS_ENGINES_H

#include "symbolic/digraph.h"
#include "symbolic/sat.h"
#include "synchronous/orbits.h"

enum {
    AB_MOST_TABULATED = 31 /* variables */
};

/* From a table of every state's successor, which gives the basins too. */
ab_status ab_cycles_by_table(ab_context *ctx, const struct ab_update *update,
                             struct ab_cycles *cycles);

/*
 * From decision diagrams, which count any number of cycles, and give the shortest that are wanted
 * if there is room. AB_ERR_TOO_LARGE if the steps do not suffice.
 */
ab_status ab_cycles_by_images(ab_context *ctx, const struct ab_update *update,
                              struct ab_ordering ordering, uint64_t steps, struct ab_list_size size,
                              struct ab_cycles *cycles);

/* From a satisfiability solver, one at a time, so that the search can pause. */
struct ab_unrolling {
    struct ab_orbits orbits;
    struct ab_circuit circuit;  /* from a first state, whose variable i is gate 1 + i */
    ab_literal *last;           /* each variable after `depth` steps */
    uint64_t depth, next_depth; /* at depth 1, only fixed points are sought */
    uint64_t first_depth;       /* that follows those */
    struct ab_sat sat;
    uint32_t *last_in_sat, *clause;
    uint8_t *in_clause; /* for each literal of the solver */
    uint32_t excluded;  /* of the known states */
    uint32_t strays;    /* the last states at this depth that were on no cycle */
    uint64_t *state;
};

/* Close it even after a failure. */
ab_status ab_unrolling_open(ab_context *ctx, const struct ab_update *update,
                            struct ab_cycles *cycles, struct ab_unrolling *u);
void ab_unrolling_close(struct ab_unrolling *u);

static inline bool
ab_unrolling_has_fixed_points(const struct ab_unrolling *u)
{
    return u->next_depth > 1;
}

/* Goes on for about so many steps of the solver. */
ab_status ab_unrolling_run(struct ab_unrolling *u, uint64_t steps, bool *finished);

#endif
