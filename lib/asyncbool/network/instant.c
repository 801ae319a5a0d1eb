/*
 * Rates that mean "at once", as the 1e308 of a mutant from pyMaBoSS. Wherever such a flip is
 * enabled, the rules forbid all others. So these rates compete only with each other, and can be
 * scaled into the usual range: every engine then follows the right process, and none finds it
 * stiff.
 */
#include "network/instant.h"

#include "base/memory.h"

#include <stdlib.h>

/* The scaled rates stay far above ordinary ones, so that their waiting times vanish. */
#define FASTEST 1e99
#define SLOWEST 1e20

/* A ratio past this is lost in rounding, so it need not be kept. */
#define WIDEST_GAP 1e18

static int
compare_rates(const void *left, const void *right)
{
    double a = **(double *const *)left, b = **(double *const *)right;

    return (a < b) - (a > b);
}

/* Keeps their ratios. The rates descend. */
static ab_status
scale_rates(ab_context *ctx, double *const *rates, size_t count)
{
    double factor = FASTEST / *rates[0];

    for (size_t i = 0; i < count; i++) {
        if (i > 0 && *rates[i] * factor < *rates[i - 1] / WIDEST_GAP)
            factor = *rates[i - 1] / WIDEST_GAP / *rates[i];
        if (*rates[i] * factor < SLOWEST)
            return base_fail(ctx, AB_ERR_UNSUPPORTED,
                             "the rates from 1e100 up, which mean \"at once\", have too many "
                             "different magnitudes; bring them closer together");
        *rates[i] *= factor;
    }
    return AB_OK;
}

size_t
ab_count_instant_rates(const ab_network *network)
{
    size_t count = 0;

    for (size_t i = 0; i < network->rate_case_count; i++)
        count += ab_is_instant(network->rate_cases[i].rate);
    return count;
}

ab_status
ab_scale_instant_rates(ab_context *ctx, ab_network *network)
{
    size_t count = ab_count_instant_rates(network);
    double **rates = BASE_NEW(ctx, double *, count);

    if (rates == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t i = 0, next = 0; i < network->rate_case_count; i++)
        if (ab_case_is_instant(network, i))
            rates[next++] = &network->rate_cases[i].rate;
    qsort((void *)rates, count, sizeof *rates, compare_rates);
    ab_status status = scale_rates(ctx, rates, count);
    base_free((void *)rates);
    return status;
}

ab_literal
ab_where_instant(struct ab_circuit *circuit, const ab_network *network, uint32_t variable,
                 bool value)
{
    struct ab_rate rate = network->variables[variable].rates[value];
    ab_literal instant = AB_FALSE;

    for (uint32_t i = rate.first + rate.count; i-- > rate.first;) {
        ab_literal when = network->rate_cases[i].when;
        instant = ab_case_is_instant(network, i) ? ab_or(circuit, when, instant)
                                                 : ab_and(circuit, ab_not(when), instant);
    }
    return instant;
}
