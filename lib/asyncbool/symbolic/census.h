/*
 * Counting attractors without working out their states. There are at least as many as minimal trap
 * spaces, and at most as many as candidates (symbolic/module.h). Walks usually close that gap.
 */
#ifndef SYMBOLIC_CENSUS_H
#define SYMBOLIC_CENSUS_H

#include "symbolic/attractors.h"

/* A census has the totals of ab_total, but the minimal trap spaces in place of the states. */
enum {
    AB_CENSUS_TRAP_SPACES = AB_TOTAL_STATES
};

/*
 * Takes the census of a network as one module, and the steps that this uses from `*steps`. If those
 * run out, it fails with AB_ERR_TOO_LARGE. The totals must be 0, and a failure leaves them so.
 */
ab_status ab_census_take(ab_context *ctx, const ab_network *network, double *steps,
                         struct ab_number totals[AB_TOTAL_COUNT]);

#endif
