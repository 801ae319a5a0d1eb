/*
 * A process as channels: each is one way for one variable to flip, with a constant rate and a
 * literal that says where it is enabled. A rate that depends on the state has one for each case, so
 * weights, rates and their cases are all the same to a simulation.
 */
#ifndef SAMPLING_CHANNELS_H
#define SAMPLING_CHANNELS_H

#include "network/network.h"

#include <asyncbool/weights.h>

/* What is simulated, and the literals to evaluate on the way. */
struct ab_process {
    const ab_network *network;
    const ab_weights *weights;    /* or NULL */
    const struct ab_logic *logic; /* the network's, or an extension of it */
    const ab_literal *observed;
    uint32_t observed_count;
};

struct ab_channel {
    double rate;
    uint32_t variable;
    ab_literal enabled;
};

/* They ascend by variable, and a variable has at most one enabled in any state. */
struct ab_channels {
    struct ab_channel *list;
    size_t count, capacity;
    bool even;             /* all rates are 1, and channel v is that of variable v */
    struct ab_logic logic; /* an extension of the process's */
};

/* Clear them even after a failure. */
ab_status ab_channels_find(ab_context *ctx, const struct ab_process *process,
                           struct ab_channels *channels);
void ab_channels_clear(struct ab_channels *channels);

/* The rate of leaving a value in one of its cases, of which there is always a first. */
double ab_case_rate(const struct ab_process *process, uint32_t variable, bool value,
                    uint32_t number);

#endif
