/* Basins are counted for a batch of a block's attractors at a time, one bit for each. */
#ifndef GRAPH_BASINS_H
#define GRAPH_BASINS_H

#include "base/simd.h"
#include "graph/sweep.h"

#include <stdalign.h>

enum {
    AB_BASIN_BATCH = 31
};

/* In a set of fates: some attractor outside the batch. */
#define AB_OTHER_FATE (1U << AB_BASIN_BATCH)

struct ab_basin_batch {
    const uint32_t *order; /* the DAG's */
    const struct ab_range *attractors;
    unsigned count;
    uint32_t all_fates;
    uint32_t *fates; /* of each node: the attractors that it can reach */
    bool *live;      /* of each fibre; where false, `fates` is unwritten and means AB_OTHER_FATE */
};

struct ab_basin_counts {
    alignas(64) uint32_t weak[AB_BASIN_BATCH], strong[AB_BASIN_BATCH];
    uint32_t unpolled;
};

typedef ab_status ab_basins_fn(ab_context *ctx, const struct ab_basin_batch *batch,
                               const struct ab_slab *slab, struct ab_basin_counts *counts);
BASE_SIMD_DECLARE(ab_basins_fn, ab_count_basins);

#endif
