/* The trap spaces of some variables, one at a time, from a satisfiability solver. */
#ifndef SYMBOLIC_TRAP_CLAUSES_H
#define SYMBOLIC_TRAP_CLAUSES_H

#include "symbolic/sat.h"
#include "symbolic/trap_graph.h"

#include <asyncbool/questions.h>

/* Start from zeros and `keeps`, in which failures are recorded. */
struct ab_trap_clauses {
    struct ab_keeps *keeps;
    struct ab_sat sat;
    ab_trap_kind kind;
    struct ab_words positions; /* of the variables */
    uint32_t *index_of;        /* the reverse, for each position */
    struct ab_words sets;      /* the nodes that have a variable of the solver */
    struct ab_words clause;
    struct ab_words settings; /* the present trap space; a maximal one has no free variables here */
};

/* Begins on some variables and requirements, which read no other variables. */
void ab_trap_clauses_begin(struct ab_trap_clauses *c, ab_trap_kind kind,
                           const struct ab_keep *keeps, size_t count);

/* Finds another trap space. False after the last, or a failure. */
bool ab_trap_clauses_next(struct ab_trap_clauses *c);

void ab_trap_clauses_clear(struct ab_trap_clauses *c);

#endif
