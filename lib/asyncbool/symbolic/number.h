/*
 * Natural numbers of any size. GMP aborts when it cannot allocate, so these use only those of its
 * calls that never do, on buffers from the context. Start from {0}, which is zero.
 */
#ifndef SYMBOLIC_NUMBER_H
#define SYMBOLIC_NUMBER_H

#include "base/context.h"

#include <gmp.h>

struct ab_number {
    mp_limb_t *limbs; /* the least significant first; the last is not 0 */
    size_t length, capacity;
};

void ab_number_clear(struct ab_number *number);

ab_status ab_number_set(ab_context *ctx, struct ab_number *number, mp_limb_t value);
ab_status ab_number_scale(ab_context *ctx, struct ab_number *product, mp_limb_t factor);

ab_status ab_number_add(ab_context *ctx, struct ab_number *sum, const struct ab_number *term);
void ab_number_subtract(struct ab_number *rest,
                        const struct ab_number *term); /* not a larger one */
ab_status ab_number_multiply(ab_context *ctx, struct ab_number *product,
                             const struct ab_number *factor);

static inline bool
ab_number_equal(const struct ab_number *a, const struct ab_number *b)
{
    return a->length == b->length && mpn_cmp(a->limbs, b->limbs, (mp_size_t)a->length) == 0;
}

/* Infinity past the range of a double. */
double ab_number_value(const struct ab_number *number);

/* A number in the two forms that the public interface hands out. NULL digits: not computed. */
struct ab_count {
    double value;
    char *digits;
    size_t capacity;
};

/* Reuses the count's memory, and leaves the number zero. */
ab_status ab_count_take(ab_context *ctx, struct ab_count *count, struct ab_number *number);
void ab_count_clear(struct ab_count *count);

/* NaN if it is NULL, or was not computed. */
double ab_count_value(const struct ab_count *count);

/* In the manner of snprintf(); 0 if it is NULL, or was not computed. */
size_t ab_count_digits(const struct ab_count *count, char *digits, size_t size);

#endif
