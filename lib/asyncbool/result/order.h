/* The order of a table's rows. Each sort is stable, so the last one decides first. */
#ifndef RESULT_ORDER_H
#define RESULT_ORDER_H

#include "base/context.h"

struct ab_sort_key {
    uint64_t word;
    size_t row;
};

/* The rows are keys[0].row, keys[1].row and so on. Start from {0}. */
struct ab_order {
    struct ab_sort_key *keys;
    size_t count;
};

/* The rows from 0 to `count` - 1. It replaces what the order held. */
ab_status ab_order_all(ab_context *ctx, size_t count, struct ab_order *order);

/* Those whose value is neither 0 nor NaN. */
ab_status ab_order_nonzero(ab_context *ctx, const double *values, size_t count,
                           struct ab_order *order);

void ab_order_clear(struct ab_order *order);

/* By the words that the caller has put in the keys, the least first. */
ab_status ab_order_by_words(ab_context *ctx, struct ab_order *order);

/*
 * By size, the greatest first, where row r has its value `stride` bytes after row r - 1. Sizes that
 * differ by rounding alone count as equal, and NaN as 0.
 */
ab_status ab_order_by_size(ab_context *ctx, const double *values, size_t stride,
                           struct ab_order *order);

/* As strcmp() would, for terminated patterns of one length that lie `stride` bytes apart. */
ab_status ab_order_by_pattern(ab_context *ctx, const char *patterns, size_t stride,
                              struct ab_order *order);

/*
 * Cuts an order that is by size down to the `count` rows that would come first if equal sizes went
 * by pattern. They are then in the order of their numbers.
 */
ab_status ab_order_keep_first(ab_context *ctx, const char *patterns, size_t stride, size_t count,
                              struct ab_order *order);

#endif
