/* Products of many diagrams, each of which reads few vars. */
#ifndef SYMBOLIC_FACTORS_H
#define SYMBOLIC_FACTORS_H

#include "symbolic/dd.h"

/* The intersection of sets. The array is used up. */
ab_set ab_factors_intersect(struct ab_dd *dd, ab_set *sets, size_t count);

enum ab_elimination {
    AB_ELIMINATE_EXISTS,
    AB_ELIMINATE_SUM
};

/*
 * The product of the factors, with the vars flagged in `eliminated` quantified or summed out.
 * The whole product is never built, so the cost follows how the factors interlock.
 */
ab_set ab_factors_eliminate(struct ab_dd *dd, enum ab_elimination how, const ab_set *factors,
                            size_t count, const bool *eliminated);

#endif
