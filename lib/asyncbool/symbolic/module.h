/* The attractors of one module, for all choices upstream at once. */
#ifndef SYMBOLIC_MODULE_H
#define SYMBOLIC_MODULE_H

#include "symbolic/part.h"

struct ab_turn {
    uint32_t flip;
    bool one_way, rises;
};

/* A module as a network of its own. The vars that are not in `var_set` are its parameters. */
struct ab_subnetwork {
    struct ab_dd *dd;
    uint32_t count;
    struct ab_dd_flip *flips; /* by ascending var */
    ab_set *rules;            /* whose flips are among `flips` */
    bool driven;              /* by an oscillation upstream, so that there are other flips too */
    ab_set var_set;
    ab_set care; /* the parameters that matter, and the admissible states; no flip leaves it */

    /* For random walks. */
    uint64_t seed, rounds;
    struct ab_turn *turns; /* one for each variable */
};

/* Finds the fixed points, and a small set with a state of every other attractor. */
void ab_find_candidates(struct ab_subnetwork *subnet, ab_set *fixed, ab_set *candidates);

/*
 * Walks all candidates at random. Those that meet become one, and those that reach `found` drop
 * out. Stops once they have thinned little in so many rounds, and so many steps.
 */
ab_set ab_thin_candidates(struct ab_subnetwork *subnet, ab_set candidates, ab_set found,
                          unsigned rounds, uint64_t steps);

/* Turns the pivots of a module's layers into labels, and fills its other diagrams. */
void ab_label_module(struct ab_subnetwork *subnet, struct ab_part *part, uint32_t module);

/* Appends the module's diagrams to the part's. */
void ab_solve_module(struct ab_subnetwork *subnet, struct ab_part *part, uint32_t module);

/* Appends one diagram. */
void ab_part_push(struct ab_dd *dd, struct ab_part *part, ab_set set);

#endif
