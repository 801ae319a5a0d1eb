/* Rates that mean "at once". */
#ifndef NETWORK_INSTANT_H
#define NETWORK_INSTANT_H

#include "network/network.h"

/* Among rates that are not scaled yet. */
size_t ab_count_instant_rates(const ab_network *network);

/* Brings them into the usual range. The network must have some, and its given rates. */
ab_status ab_scale_instant_rates(ab_context *ctx, ab_network *network);

/* Where the rate of leaving a value means "at once". */
ab_literal ab_where_instant(struct ab_circuit *circuit, const ab_network *network,
                            uint32_t variable, bool value);

#endif
