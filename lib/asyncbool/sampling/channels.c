#include "sampling/channels.h"

#include "base/memory.h"
#include "network/weights.h"

double
ab_case_rate(const struct ab_process *process, uint32_t variable, bool value, uint32_t number)
{
    struct ab_rate cases = process->network->variables[variable].rates[value];

    return ab_weight(process->weights, variable, value) *
           (cases.count > 0 ? process->network->rate_cases[cases.first + number].rate : 1);
}

static bool
has_one_rate(const struct ab_process *process, uint32_t variable)
{
    const struct ab_rate *rates = process->network->variables[variable].rates;

    return rates[0].count <= 1 && rates[1].count <= 1 &&
           ab_case_rate(process, variable, 0, 0) == ab_case_rate(process, variable, 1, 0);
}

static bool
is_even(const struct ab_process *process)
{
    for (uint32_t v = 0; v < process->network->variable_count; v++)
        if (ab_network_can_change(process->network, v) &&
            !(has_one_rate(process, v) && ab_case_rate(process, v, 0, 0) == 1))
            return false;
    return true;
}

static ab_status
add_channel(ab_context *ctx, struct ab_channels *channels, struct ab_channel channel)
{
    if (channel.enabled == AB_FALSE && !channels->even)
        return AB_OK;
    BASE_TRY(BASE_RESERVE(ctx, channels->list, channels->capacity, channels->count + 1));
    channels->list[channels->count++] = channel;
    return AB_OK;
}

/* The first case that holds counts. */
static ab_status
add_cases(struct ab_circuit *circuit, const struct ab_process *process, uint32_t v, bool value,
          struct ab_channels *channels)
{
    const struct ab_variable *variable = &process->network->variables[v];
    struct ab_rate cases = variable->rates[value];
    ab_literal left =
        ab_and(circuit, ab_read_variable(circuit, v) ^ !value, variable->rule ^ value);

    for (uint32_t i = 0; i < BASE_MAX(cases.count, 1); i++) {
        ab_literal when =
            cases.count > 1 ? process->network->rate_cases[cases.first + i].when : AB_TRUE;
        struct ab_channel channel = {ab_case_rate(process, v, value, i), v,
                                     ab_and(circuit, left, when)};
        BASE_TRY(add_channel(circuit->ctx, channels, channel));
        left = ab_and(circuit, left, ab_not(when));
    }
    return AB_OK;
}

static ab_status
add_variable(struct ab_circuit *circuit, const struct ab_process *process, uint32_t v,
             struct ab_channels *channels)
{
    if (!ab_network_can_change(process->network, v))
        return add_channel(circuit->ctx, channels, (struct ab_channel){1, v, AB_FALSE});
    if (has_one_rate(process, v)) {
        ab_literal enabled =
            ab_xor(circuit, ab_read_variable(circuit, v), process->network->variables[v].rule);
        return add_channel(circuit->ctx, channels,
                           (struct ab_channel){ab_case_rate(process, v, 0, 0), v, enabled});
    }
    BASE_TRY(add_cases(circuit, process, v, 0, channels));
    return add_cases(circuit, process, v, 1, channels);
}

ab_status
ab_channels_find(ab_context *ctx, const struct ab_process *process, struct ab_channels *channels)
{
    struct ab_circuit circuit;

    *channels = (struct ab_channels){0};
    BASE_TRY(ab_weights_check(ctx, process->weights, process->network));
    channels->even = is_even(process);
    ab_status status = ab_circuit_init(ctx, &circuit, process->logic);
    for (uint32_t v = 0; v < process->network->variable_count && status == AB_OK; v++) {
        status = add_variable(&circuit, process, v, channels);
        status = status == AB_OK ? circuit.status : status;
    }
    channels->logic = circuit.logic;
    circuit.logic.gates = NULL;
    ab_circuit_clear(&circuit);
    return status;
}

void
ab_channels_clear(struct ab_channels *channels)
{
    base_free(channels->list);
    base_free(channels->logic.gates);
    *channels = (struct ab_channels){0};
}
