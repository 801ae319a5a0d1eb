/*
 * Dense elimination without subtraction (Grassmann, Taksar and Heyman 1985). Each pivot is summed
 * from the rates that leave its state, so a rare escape is never lost in forming 1 - q.
 */
#ifndef MARKOV_ELIMINATION_H
#define MARKOV_ELIMINATION_H

#include "markov/component.h"

/* A row holds the rates to each state, and then the rate of leaving the component. */
static inline size_t
ab_elimination_stride(uint32_t rows)
{
    return ((size_t)rows / AB_SLICE + 1) * AB_SLICE;
}

/* The kernel keeps two more rows under the matrix: the scales, and the pivot row. */
static inline uint64_t
ab_elimination_bytes(uint32_t rows)
{
    return ((uint64_t)rows + 2) * ab_elimination_stride(rows) * sizeof(double);
}

/* Factorises the component, and sets its `outflow`. Writes its right-hand side unless NULL. */
typedef ab_status ab_eliminate_fn(ab_context *ctx, struct ab_component *component, double *matrix,
                                  double *right);
BASE_SIMD_DECLARE(ab_eliminate_fn, ab_eliminate);

/* Turns a right-hand side into the solution, in the direction of the pass. */
typedef ab_status ab_back_substitute_fn(ab_context *ctx, const struct ab_component *component,
                                        const double *matrix, double *vector);
BASE_SIMD_DECLARE(ab_back_substitute_fn, ab_back_substitute);

#endif
