/* A sample that is taken in stages, until its error is within a tolerance. */
#ifndef SAMPLING_STAGES_H
#define SAMPLING_STAGES_H

#include "base/library.h"
#include "base/random.h"

#include <math.h>

/* The first stage has this share of the whole, unless that would be fewer trajectories than these.
 */
#define AB_FIRST_STAGE_SHARE 0.125
#define AB_LEAST_STAGE 1024.0

/* A stage gets at least this share of the budget, for a few long trajectories cost as much as many.
 */
#define AB_LEAST_STAGE_BUDGET 0.25

/* A sample that has to grow does so this much further, to be sure. */
#define AB_GROWTH_MARGIN 1.05

/* For the next part of one sample. */
static inline uint64_t
ab_next_seed(uint64_t seed)
{
    return base_mix(seed + 1);
}

/* For another sample, which shares no trajectories with any part of this seed's. */
static inline uint64_t
ab_independent_seed(uint64_t seed)
{
    return base_mix(seed + BASE_RANDOM_STEP);
}

/* The present stage brings the sample from `taken` trajectories to `size`. */
struct ab_stages {
    double whole, taken, size;
    uint64_t seed;
};

static inline struct ab_stages
ab_first_stage(double whole, uint64_t seed)
{
    double size = ceil(AB_FIRST_STAGE_SHARE * whole);

    return (struct ab_stages){whole, 0, size >= AB_LEAST_STAGE ? size : whole, seed};
}

static inline double
ab_stage_budget_share(const struct ab_stages *stages)
{
    return BASE_MAX((stages->size - stages->taken) / stages->whole, AB_LEAST_STAGE_BUDGET);
}

/* `excess` is the error over the tolerance. False if there is no further stage. */
static inline bool
ab_next_stage(struct ab_stages *stages, double excess)
{
    if (excess <= 1 || stages->size >= stages->whole)
        return false;
    stages->taken = stages->size;
    stages->size = BASE_MIN(ceil(stages->size * AB_GROWTH_MARGIN * excess * excess), stages->whole);
    stages->seed = ab_next_seed(stages->seed);
    return true;
}

#endif
