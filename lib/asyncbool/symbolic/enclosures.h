/*
 * Small trap spaces that hold all the attractors of a large one. Their constants cut the modules
 * up, and allow a better order of the variables, which can speed a search up a thousandfold.
 */
#ifndef SYMBOLIC_ENCLOSURES_H
#define SYMBOLIC_ENCLOSURES_H

#include "symbolic/schedule.h"

struct ab_enclosures {
    char *patterns; /* side by side, not terminated */
    size_t count;
    bool *deciding; /* any two differ in an input, or else in a variable that is flagged here */
};

/*
 * Finds a few disjoint trap spaces, each smaller than `trap_space`, or else none. They narrow the
 * module of a free `variable`. It makes one attempt of the schedule. Clear `out` in any case.
 */
ab_status ab_enclosures_find(ab_context *ctx, const ab_network *network, const char *trap_space,
                             uint32_t variable, struct ab_schedule *schedule,
                             struct ab_enclosures *out);
void ab_enclosures_clear(struct ab_enclosures *enclosures);

#endif
