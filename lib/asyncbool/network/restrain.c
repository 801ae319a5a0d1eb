/*
 * Flips that must wait: for those that happen at once, for those of an earlier priority class, or
 * for ever where a process is stopped. The waiting is written into the rules. That gives an
 * ordinary asynchronous network, on which every engine follows the right process.
 */
#include "base/memory.h"
#include "network/instant.h"
#include "network/priority.h"

const ab_network *
ab_network_as_process(const ab_network *network, ab_network *view)
{
    *view = *network;
    view->given.variables = NULL;
    view->given.logic = (struct ab_logic){0};
    view->given.rate_cases = NULL;
    view->instant = AB_FALSE;
    view->origin = network->origin != NULL ? network->origin : (ab_network *)network;
    return view;
}

const ab_network *
ab_network_as_given(const ab_network *network, ab_network *view)
{
    if (!ab_orders_flips(network))
        return network;
    ab_network_as_process(network, view);
    view->variables = network->given.variables;
    view->logic = network->given.logic;
    if (ab_has_instant_rates(network))
        view->rate_cases = network->given.rate_cases;
    return view;
}

static ab_literal
where_enabled(struct ab_circuit *circuit, const ab_network *network, uint32_t variable, int value)
{
    return ab_and(circuit, ab_read_variable(circuit, variable) ^ !value,
                  network->variables[variable].rule ^ value);
}

/* In this form the rule folds back to the given one, once constants rule out any waiting. */
static ab_literal
restrain_rule(struct ab_circuit *circuit, ab_literal rule, ab_literal self,
              const ab_literal may_leave[2])
{
    return ab_or(circuit, ab_and(circuit, rule, ab_or(circuit, self, may_leave[0])),
                 ab_and(circuit, self, ab_not(may_leave[1])));
}

static void
restrain(struct ab_circuit *circuit, ab_network *network, uint32_t v, const ab_literal may_leave[2])
{
    struct ab_variable *variable = &network->variables[v];
    ab_literal self = ab_read_variable(circuit, v);

    variable->rule = restrain_rule(circuit, variable->rule, self, may_leave);
    variable->target = restrain_rule(circuit, variable->target, self, may_leave);
}

/* A step back into a range never waits, or an attractor could lie where no start can. */
static void
make_wait(struct ab_circuit *circuit, ab_network *network, uint32_t v, ab_literal may_leave[2])
{
    int held = ab_held_value(&network->variables[v]);

    if (held >= 0)
        may_leave[!held] = AB_TRUE;
    restrain(circuit, network, v, may_leave);
}

static ab_literal
where_any_instant(struct ab_circuit *circuit, const ab_network *network)
{
    ab_literal any = AB_FALSE;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        for (int value = 0; value < 2 && network->variables[v].fixed < 0; value++) {
            ab_literal instant = ab_where_instant(circuit, network, v, value);
            if (instant == AB_FALSE)
                continue;
            ab_literal enabled = where_enabled(circuit, network, v, value);
            any = ab_or(circuit, any, ab_and(circuit, enabled, instant));
        }
    }
    return any;
}

static ab_status
wait_for_instant_flips(struct ab_circuit *circuit, ab_network *network)
{
    network->given.rate_cases = base_copy(circuit->ctx, network->rate_cases,
                                          network->rate_case_count, sizeof *network->rate_cases);
    if (network->given.rate_cases == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_scale_instant_rates(circuit->ctx, network));
    network->instant = where_any_instant(circuit, network);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        ab_literal may_leave[2];

        if (!ab_network_can_change(network, v))
            continue;
        for (int value = 0; value < 2; value++)
            may_leave[value] = ab_or(circuit, ab_where_instant(circuit, network, v, value),
                                     ab_not(network->instant));
        make_wait(circuit, network, v, may_leave);
    }
    return circuit->status;
}

/* Writes, for each class, where no flip of an earlier one is enabled. `turns` is all AB_FALSE. */
static void
find_turns(struct ab_circuit *circuit, const ab_network *network, uint32_t class_count,
           ab_literal *turns)
{
    ab_literal idle = AB_TRUE;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        for (int value = 0; value < 2 && ab_network_can_change(network, v); value++) {
            uint32_t number = network->variables[v].classes[value];
            if (number > 0)
                turns[number] =
                    ab_or(circuit, turns[number], where_enabled(circuit, network, v, value));
        }
    }
    for (uint32_t number = 1; number <= class_count; number++) {
        ab_literal enabled = turns[number];
        turns[number] = idle;
        idle = ab_and(circuit, idle, ab_not(enabled));
    }
    turns[0] = idle;
}

static ab_status
wait_for_earlier_classes(struct ab_circuit *circuit, ab_network *network, uint32_t class_count)
{
    ab_literal *turns = BASE_NEW(circuit->ctx, ab_literal, (uint64_t)class_count + 1);

    if (turns == NULL)
        return AB_ERR_NO_MEMORY;
    find_turns(circuit, network, class_count, turns);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        uint32_t *classes = network->variables[v].classes;

        if (ab_network_can_change(network, v))
            make_wait(circuit, network, v, (ab_literal[]){turns[classes[0]], turns[classes[1]]});
        classes[0] = classes[1] = 0;
    }
    base_free(turns);
    return circuit->status;
}

ab_status
ab_network_order_flips(ab_context *ctx, ab_network *network)
{
    bool instant = ab_count_instant_rates(network) > 0;
    uint32_t class_count = ab_count_classes(network);
    struct ab_circuit circuit;

    if (!instant && class_count == 0)
        return AB_OK;
    if (instant && class_count > 0)
        return base_fail(ctx, AB_ERR_UNSUPPORTED,
                         "this model has rates that mean \"at once\", which put their flips first "
                         "already, so it cannot have priority classes too");
    network->given.variables =
        base_copy(ctx, network->variables, network->variable_count, sizeof *network->variables);
    if (network->given.variables == NULL)
        return AB_ERR_NO_MEMORY;

    ab_status status = ab_circuit_init(ctx, &circuit, &network->logic);
    if (status == AB_OK)
        status = instant ? wait_for_instant_flips(&circuit, network)
                         : wait_for_earlier_classes(&circuit, network, class_count);
    network->given.logic = network->logic;
    network->logic = circuit.logic;
    circuit.logic.gates = NULL;
    ab_circuit_clear(&circuit);
    return status;
}

ab_status
ab_network_stop(const ab_network *network, struct ab_circuit *circuit, ab_literal stop,
                ab_network **out)
{
    ab_network view;

    *out = NULL;
    ab_network_as_process(network, &view);
    view.variables =
        base_copy(circuit->ctx, view.variables, view.variable_count, sizeof *view.variables);
    if (view.variables == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < view.variable_count; v++)
        if (ab_network_can_change(network, v))
            restrain(circuit, &view, v, (ab_literal[]){ab_not(stop), ab_not(stop)});
    view.logic = circuit->logic;
    ab_status status = circuit->status;
    if (status == AB_OK)
        status = ab_network_fix_pattern(circuit->ctx, &view, NULL, out);
    base_free(view.variables);
    return status;
}
