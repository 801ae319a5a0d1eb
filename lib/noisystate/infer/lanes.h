/*
 * Arithmetic on eight samples at once, for the kernels.
 *
 * The count is the same for every instruction set, and exp and log are made of plain arithmetic,
 * so that results do not depend on the machine. Choices are made with bit masks because GCC
 * compares vectors that are wider than the machine's one element at a time.
 */
#ifndef NS_INFER_LANES_H
#define NS_INFER_LANES_H

#include "base/simd.h"

#define NS_LANES 8

typedef double ns_lanes __attribute__((vector_size(64), aligned(64), may_alias));
typedef uint64_t ns_bits __attribute__((vector_size(64)));

#define NS_SIGN_BIT ((uint64_t)1 << 63)

BASE_INLINE ns_lanes
ns_splat(double value)
{
    return (ns_lanes){value, value, value, value, value, value, value, value};
}

/* All ones in the lanes whose top bit is set. */
BASE_INLINE ns_bits
ns_top_mask(ns_bits bits)
{
    return -(bits >> 63);
}

BASE_INLINE ns_lanes
ns_select(ns_bits mask, ns_lanes chosen, ns_lanes otherwise)
{
    return (ns_lanes)(((ns_bits)chosen & mask) | ((ns_bits)otherwise & ~mask));
}

BASE_INLINE ns_lanes
ns_keep(ns_bits mask, ns_lanes value)
{
    return (ns_lanes)((ns_bits)value & mask);
}

BASE_INLINE ns_lanes
ns_abs(ns_lanes value)
{
    return (ns_lanes)((ns_bits)value & ~NS_SIGN_BIT);
}

/* All ones in the lanes that are not NaN. */
BASE_INLINE ns_bits
ns_observed(ns_lanes value)
{
    return ns_top_mask((ns_bits)ns_abs(value) - 0x7FF0000000000000U);
}

BASE_INLINE ns_lanes
ns_clip(ns_lanes value, double limit)
{
    ns_bits bound = (ns_bits)ns_splat(limit) | ((ns_bits)value & NS_SIGN_BIT);

    return ns_select(ns_top_mask((ns_bits)(limit - ns_abs(value))), (ns_lanes)bound, value);
}

BASE_INLINE ns_lanes
ns_least(ns_lanes a, ns_lanes b)
{
    return ns_select(ns_top_mask((ns_bits)(a - b)), a, b);
}

BASE_INLINE double
ns_largest(ns_lanes value)
{
    double a = BASE_MAX(value[0], value[1]), b = BASE_MAX(value[2], value[3]);
    double c = BASE_MAX(value[4], value[5]), d = BASE_MAX(value[6], value[7]);

    a = BASE_MAX(a, b);
    c = BASE_MAX(c, d);
    return BASE_MAX(a, c);
}

union ns_halves {
    ns_lanes whole;
    double __attribute__((vector_size(32))) half[2];
};

BASE_INLINE double
ns_sum(ns_lanes value)
{
    union ns_halves parts = {value};

    parts.half[0] += parts.half[1];
    return (parts.half[0][0] + parts.half[0][2]) + (parts.half[0][1] + parts.half[0][3]);
}

BASE_INLINE double
ns_product(ns_lanes value)
{
    union ns_halves parts = {value};

    parts.half[0] *= parts.half[1];
    return (parts.half[0][0] * parts.half[0][2]) * (parts.half[0][1] * parts.half[0][3]);
}

#define NS_LN2 0.693147180559945309417

/* Adding this rounds to a whole number, and leaves it in the low bits. */
#define NS_ROUNDER 0x1.8p52

/*
 * exp(x) = *numerator / *denominator within 1e-14, for |x| below 40 or so. It is a power of two
 * times the Pade approximant of degree 5; callers fold the division into one of their own.
 */
BASE_INLINE void
ns_exp_fraction(ns_lanes x, ns_lanes *numerator, ns_lanes *denominator)
{
    ns_lanes rounded = x * (1 / NS_LN2) + NS_ROUNDER;
    ns_lanes r = x - (rounded - NS_ROUNDER) * NS_LN2, square = r * r;
    ns_lanes even = 30240 + square * (3360 + square * 30);
    ns_lanes odd = r * (15120 + square * (420 + square));

    *numerator = (ns_lanes)((ns_bits)(even + odd) + ((ns_bits)rounded << 52));
    *denominator = even - odd;
}

/* Odds beyond exp(36) are certain to a double. */
BASE_INLINE ns_lanes
ns_odds(ns_lanes log_odds)
{
    ns_lanes numerator, denominator;

    ns_exp_fraction(ns_clip(log_odds, 36), &numerator, &denominator);
    return numerator / denominator;
}

BASE_INLINE ns_lanes
ns_sigmoid(ns_lanes log_odds)
{
    ns_lanes numerator, denominator;

    ns_exp_fraction(ns_clip(log_odds, 36), &numerator, &denominator);
    return numerator / (numerator + denominator);
}

/* log(a / b) within 1e-12, for positive, normal a and b. */
BASE_INLINE ns_lanes
ns_log_ratio(ns_lanes a, ns_lanes b)
{
    /* A double's bits are nearly its logarithm: scale b by the power of two that brings it close.
     */
    const uint64_t bias = (uint64_t)2048 << 52, half = (uint64_t)1 << 51;
    ns_bits power = ((ns_bits)a - (ns_bits)b + (bias + half)) >> 52;
    ns_lanes near = (ns_lanes)((ns_bits)b + (power << 52) - bias);
    ns_lanes exponent = (ns_lanes)(power | (ns_bits)ns_splat(0x1p52)) - (0x1p52 + 2048);

    /* The series of 2 atanh(s), where |s| is at most 0.2. */
    ns_lanes s = (a - near) / (a + near), s2 = s * s, s4 = s2 * s2;
    ns_lanes low = (2 + s2 * (2.0 / 3)) + s4 * (2.0 / 5 + s2 * (2.0 / 7));
    ns_lanes high = (2.0 / 9 + s2 * (2.0 / 11)) + s4 * (2.0 / 13 + s2 * (2.0 / 15));
    return exponent * NS_LN2 + s * (low + (s4 * s4) * high);
}

BASE_INLINE ns_lanes
ns_log(ns_lanes value)
{
    return ns_log_ratio(value, ns_splat(1));
}

/*
 * The distribution of `count` independent bits that are on with the probabilities `p`. That of
 * the first j bits is left at `levels + 2^j`, so `levels` needs 2^(count + 1) elements.
 */
BASE_INLINE void
ns_expand(ns_lanes *restrict levels, const ns_lanes *p, size_t count)
{
    levels[1] = ns_splat(1);
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        size_t size = (size_t)1 << j;
        ns_lanes on = p[j], off = 1 - on;
#pragma GCC unroll 4
        for (size_t c = 0; c < size; c++) {
            levels[2 * size + c] = levels[size + c] * off;
            levels[3 * size + c] = levels[size + c] * on;
        }
    }
}

/*
 * The mean of `table` under that distribution, and in `slopes` how much the mean rises when each
 * bit is forced from 0 to 1. `work` needs 2^(count - 1) elements, and may be `table`.
 */
BASE_INLINE ns_lanes
ns_contract(const ns_lanes *table, ns_lanes *work, const ns_lanes *levels, const ns_lanes *p,
            size_t count, ns_lanes *slopes)
{
#pragma GCC unroll 4
    for (size_t done = 0; done < count; done++) {
        size_t j = count - 1 - done, size = (size_t)1 << j;
        ns_lanes slope = {0}, on = p[j];
#pragma GCC unroll 4
        for (size_t c = 0; c < size; c++) {
            ns_lanes rise = table[size + c] - table[c];
            slope += levels[size + c] * rise;
            work[c] = table[c] + rise * on;
        }
        slopes[j] = slope;
        table = work;
    }
    return table[0];
}

#endif
