/* The variables that can affect some conditions, through any chain of rules and rates. */
#ifndef NETWORK_UPSTREAM_H
#define NETWORK_UPSTREAM_H

#include "network/network.h"

/*
 * Flags them, and each multi-level variable whole, in an array that starts with none or all
 * flagged.
 * `logic` extends the network's.
 */
ab_status ab_upstream_find(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
                           const ab_literal *literals, size_t count, bool *upstream);

/* Fixes all other variables at 0, which changes the course in time of none that is flagged. */
ab_status ab_upstream_keep(ab_context *ctx, const ab_network *network, const bool *upstream,
                           ab_network **out);

#endif
