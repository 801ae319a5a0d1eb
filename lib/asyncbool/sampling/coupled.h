/* The step of a coupled simulator, which sampling/walker.h describes. */
#ifndef SAMPLING_COUPLED_H
#define SAMPLING_COUPLED_H

#include "sampling/walker.h"

void ab_step_coupled(struct ab_walker *walker);

/* Draws and makes the flips of even channels, of at most so many variables. */
enum {
    AB_BYTE_VARIABLES = 256
};
BASE_SIMD_DECLARE(ab_walker_fn, ab_draw_coupled_bytes);

#endif
