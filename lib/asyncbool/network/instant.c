/*
 * Rates that mean "at once", as the 1e308 of a mutant from pyMaBoSS. Wherever such a flip is
 * enabled, the rules forbid all others. So these rates compete only with each other, and can be
 * scaled into the usual range: every engine then follows the right process, and none finds it
 * stiff.
 */
#include "base/memory.h"
#include "network/network.h"

#include <stdlib.h>

/* The scaled rates stay far above ordinary ones, so that their waiting times vanish. */
#define FASTEST 1e99
#define SLOWEST 1e20

/* A ratio past this is lost in rounding, so it need not be kept. */
#define WIDEST_GAP 1e18

const ab_network *
ab_network_as_given(const ab_network *network, ab_network *view)
{
    if (!ab_has_instant_rates(network))
        return network;
    *view = *network;
    view->variables = network->given.variables;
    view->logic = network->given.logic;
    view->rate_cases = network->given.rate_cases;
    view->given.variables = NULL;
    view->given.logic = (struct ab_logic){0};
    view->given.rate_cases = NULL;
    view->instant = AB_FALSE;
    view->origin = network->origin != NULL ? network->origin : (ab_network *)network;
    return view;
}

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

static ab_status
scale_instant_rates(ab_context *ctx, ab_network *network, size_t count)
{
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

/* Where the rate of leaving a value means "at once". */
static ab_literal
where_instant(struct ab_circuit *circuit, const ab_network *network, uint32_t variable, bool value)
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

static ab_literal
where_any_instant(struct ab_circuit *circuit, const ab_network *network)
{
    ab_literal any = AB_FALSE;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        for (int value = 0; value < 2 && network->variables[v].fixed < 0; value++) {
            ab_literal instant = where_instant(circuit, network, v, value);
            if (instant == AB_FALSE)
                continue;
            ab_literal enabled = ab_and(circuit, ab_read_variable(circuit, v) ^ !value,
                                        network->variables[v].rule ^ value);
            any = ab_or(circuit, any, ab_and(circuit, enabled, instant));
        }
    }
    return any;
}

/* In this form the rule folds back to the given one, once constants rule out instant flips. */
static ab_literal
restrain(struct ab_circuit *circuit, ab_literal rule, ab_literal self,
         const ab_literal may_leave[2])
{
    return ab_or(circuit, ab_and(circuit, rule, ab_or(circuit, self, may_leave[0])),
                 ab_and(circuit, self, ab_not(may_leave[1])));
}

static void
restrain_rules(struct ab_circuit *circuit, ab_network *network)
{
    network->instant = where_any_instant(circuit, network);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        struct ab_variable *variable = &network->variables[v];
        ab_literal may_leave[2];

        if (variable->fixed >= 0 || ab_network_is_input(network, v))
            continue;
        for (int value = 0; value < 2; value++)
            may_leave[value] =
                ab_or(circuit, where_instant(circuit, network, v, value), ab_not(network->instant));
        ab_literal self = ab_read_variable(circuit, v);
        variable->rule = restrain(circuit, variable->rule, self, may_leave);
        variable->target = restrain(circuit, variable->target, self, may_leave);
    }
}

ab_status
ab_network_order_flips(ab_context *ctx, ab_network *network)
{
    struct ab_circuit circuit;
    size_t count = 0;

    for (size_t i = 0; i < network->rate_case_count; i++)
        count += ab_is_instant(network->rate_cases[i].rate);
    if (count == 0)
        return AB_OK;
    network->given.variables =
        base_copy(ctx, network->variables, network->variable_count, sizeof *network->variables);
    network->given.rate_cases =
        base_copy(ctx, network->rate_cases, network->rate_case_count, sizeof *network->rate_cases);
    if (network->given.variables == NULL || network->given.rate_cases == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(scale_instant_rates(ctx, network, count));

    if (ab_circuit_init(ctx, &circuit, &network->logic) == AB_OK)
        restrain_rules(&circuit, network);
    ab_status status = circuit.status;
    network->given.logic = network->logic;
    network->logic = circuit.logic;
    circuit.logic.gates = NULL;
    ab_circuit_clear(&circuit);
    return status;
}
