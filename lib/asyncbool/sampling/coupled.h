/* The step of a coupled simulator, which sampling/walker.h describes. */
#ifndef SAMPLING_COUPLED_H
#define SAMPLING_COUPLED_H

#include "sampling/walker.h"

void ab_step_coupled(struct ab_walker *walker);

#endif
