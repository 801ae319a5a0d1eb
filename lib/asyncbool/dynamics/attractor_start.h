/* An attractor as a start. */
#ifndef DYNAMICS_ATTRACTOR_START_H
#define DYNAMICS_ATTRACTOR_START_H

#include "network/start.h"
#include "plan/options.h"

/*
 * The states of a named attractor, each by its share of time under the resolved options' weights.
 * `error` bounds that of the probability of any set of them.
 */
ab_status ab_attractor_start(ab_context *ctx, const ab_network *network, const ab_options *options,
                             const char *attractor, ab_start **out, double *error);

#endif
