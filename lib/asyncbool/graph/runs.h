/*
 * Runs of consecutive nodes, grouped by the strong components of the flips between them. The upper
 * bits of a node are mostly those of variables that settle early, so the groups are many, and work
 * that takes them in order stays in the cache.
 */
#ifndef GRAPH_RUNS_H
#define GRAPH_RUNS_H

#include "network/network.h"

/* In place of a run's flips: it takes no part. */
#define AB_NO_RUN (1U << 31)

/* A group leads only to those before it. Start from {0}, and clear it even after a failure. */
struct ab_run_order {
    uint32_t *runs;  /* ascending within each group */
    uint32_t *first; /* of each group, and one more */
    uint32_t group_count;
};

/* `flips` has, for each run, the bits of its number that some node of it flips. */
ab_status ab_order_runs(ab_context *ctx, const uint32_t *flips, uint32_t count,
                        struct ab_run_order *order);
void ab_run_order_clear(struct ab_run_order *order);

#endif
