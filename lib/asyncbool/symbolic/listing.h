/* The assignments for which a diagram is not 0, in order. */
#ifndef SYMBOLIC_LISTING_H
#define SYMBOLIC_LISTING_H

#include "symbolic/dd.h"

struct ab_listing {
    bool done;       /* after the last assignment, or a failure */
    uint8_t *values; /* the present one: a value for each var of the diagrams */

    struct ab_dd *dd;
    const uint32_t *vars;
    uint32_t count;
    ab_set *path; /* what is left of the diagram at each of `vars` */
};

/* The vars ascend, and include all that the diagram reads. No collection may move it meanwhile. */
void ab_listing_begin(struct ab_dd *dd, struct ab_listing *listing, ab_set set,
                      const uint32_t *vars, uint32_t count);
void ab_listing_next(struct ab_listing *listing);
void ab_listing_end(struct ab_listing *listing);

#endif
