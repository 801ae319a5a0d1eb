/* Whether pairs of runs in one attractor have forgotten that they began in different states. */
#ifndef SAMPLING_MIXING_H
#define SAMPLING_MIXING_H

#include "sampling/runs.h"

/*
 * Judges one quantity from 0 to 1. Its mean in stretch s of run r is
 * means[r * AB_STRETCHES + s], and runs 2i and 2i + 1 are a pair.
 */
bool ab_has_mixed(const float *means, size_t pair_count);

/* Whether it took both values within any stretch. */
bool ab_has_varied(const float *means, size_t pair_count);

/* Whether the runs of one pair differ widely, the same way, in every stretch. */
bool ab_stays_apart(const float *means, size_t pair);

#endif
