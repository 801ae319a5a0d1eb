/*
 * Attractors that may behave unlike the rest: a part of some rule varies in them that is constant
 * in nearly all others. Rare inputs can switch on a latch in this way.
 */
#ifndef SAMPLING_UNUSUAL_H
#define SAMPLING_UNUSUAL_H

#include "sampling/tally.h"
#include "sampling/walker.h"

enum {
    AB_CANDIDATES = 4096,
    AB_UNUSUAL_DRAWS = 128
};

/*
 * From equally probable candidates, which are endpoints of the tally and may repeat, draws
 * AB_UNUSUAL_DRAWS unusual ones. `count` receives that number, or 0 if there are none.
 */
ab_status ab_draw_unusual(ab_context *ctx, const struct ab_process *process,
                          const struct ab_tally *tally, const uint32_t candidates[AB_CANDIDATES],
                          uint64_t *random, uint32_t *drawn, uint32_t *count);

#endif
