/*
 * The rates within a large component, in the direction of its pass.
 *
 * AB_SLICE rows are stored side by side and padded to the longest, so that a product has no
 * branch for each row and keeps that many loads in flight. Every edge joins an even and an odd
 * node, so a column counts from the start of the other half.
 */
#ifndef MARKOV_SLICES_H
#define MARKOV_SLICES_H

#include "markov/tiling.h"

struct ab_slices {
    uint64_t *first; /* each slice's first entry, and one more */
    uint32_t *columns;
    double *rates; /* NULL if all are 1 */
};

/* The rows of the even (0) or odd (1) half. Unless they are tiled, the last is padding. */
static inline struct ab_range
ab_half(const struct ab_component *component, bool odd)
{
    return odd ? (struct ab_range){component->odd_start, component->rows - component->odd_start}
               : (struct ab_range){0, component->odd_start};
}

/* The rows that a row's columns refer to. */
static inline struct ab_range
ab_other_half(const struct ab_component *component, uint32_t row)
{
    return ab_half(component, row < component->odd_start);
}

/* Lists a row's columns, as rows, in the component's `targets` and `rates`; returns how many. */
static inline uint32_t
ab_list_row(const struct ab_component *component, const struct ab_slices *slices, uint32_t row)
{
    struct ab_range other = ab_other_half(component, row);
    uint32_t count = 0, slice = row / AB_SLICE, lane = row % AB_SLICE;

    if (component->tiling != NULL)
        return ab_list_links(component, row);
    for (uint64_t at = slices->first[slice] + lane; at < slices->first[slice + 1]; at += AB_SLICE) {
        component->targets[count] = other.first + slices->columns[at];
        component->rates[count] = slices->rates != NULL ? slices->rates[at] : 1;
        count += slices->columns[at] != other.count - 1;
    }
    return count;
}

/* Builds them in scratch space, and completes the component's `known` and `outflow`. */
typedef ab_status ab_slices_fn(ab_context *ctx, struct ab_component *component,
                               struct ab_slices *slices);
BASE_SIMD_DECLARE(ab_slices_fn, ab_build_slices);

#endif
