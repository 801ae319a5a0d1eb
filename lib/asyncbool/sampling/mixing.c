/*
 * Two tests, for two kinds of memory. Where many runs keep a little of their start, the gap within
 * a pair is correlated from one stretch to the next. Where a few are caught in a corner, their
 * gap is wide in every stretch.
 */
#include "sampling/mixing.h"

#include "base/library.h"

#include <math.h>

/*
 * A memory of t flips correlates adjacent stretches of n flips by about t / 2n. Below this
 * correlation, what outlasts the burn-in shifts a mean by about a thousandth at most.
 */
#define MOST_CORRELATION 0.15

/* In standard errors: a correlation below this may be chance. */
#define SIGNIFICANT 3.5

/* Just below the gap between a variable that is stuck and one that flickers evenly. */
#define WIDE_GAP 0.45

bool
ab_stays_apart(const float *means, size_t pair)
{
    const float *one = means + 2 * pair * AB_STRETCHES, *other = one + AB_STRETCHES;
    double least = 1, most = -1;

    for (size_t s = 0; s < AB_STRETCHES; s++) {
        least = BASE_MIN(least, one[s] - other[s]);
        most = BASE_MAX(most, one[s] - other[s]);
    }
    return least > WIDE_GAP || most < -WIDE_GAP;
}

bool
ab_has_mixed(const float *means, size_t pair_count)
{
    double products = 0, squared_products = 0, squares[2] = {0, 0};

    for (size_t pair = 0; pair < pair_count; pair++) {
        const float *one = means + 2 * pair * AB_STRETCHES;
        const float *other = one + AB_STRETCHES;
        double gaps[AB_STRETCHES];

        if (ab_stays_apart(means, pair))
            return false;
        for (size_t s = 0; s < AB_STRETCHES; s++)
            gaps[s] = one[s] - other[s];
        double product = (gaps[0] + gaps[2]) * gaps[1];
        products += product;
        squared_products += product * product;
        squares[0] += gaps[0] * gaps[0] + gaps[2] * gaps[2];
        squares[1] += 2 * gaps[1] * gaps[1];
    }
    return products <= MOST_CORRELATION * sqrt(squares[0] * squares[1]) ||
           products <= SIGNIFICANT * sqrt(squared_products);
}

bool
ab_has_varied(const float *means, size_t pair_count)
{
    for (size_t i = 0; i < 2 * pair_count * AB_STRETCHES; i++)
        if (means[i] > 0 && means[i] < 1)
            return true;
    return false;
}
