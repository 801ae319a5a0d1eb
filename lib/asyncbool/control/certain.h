/* Whether a phenotype holds in every state of every attractor that a start can reach. */
#ifndef CONTROL_CERTAIN_H
#define CONTROL_CERTAIN_H

#include "screen/setup.h"

/*
 * For the question's first phenotype. AB_ERR_TOO_LARGE if its effort does not decide. `walks` has
 * it look for a counter-example first.
 */
ab_status ab_is_certain(ab_context *ctx, const struct ab_screen_setup *setup,
                        const char *perturbation, bool walks, bool *certain);

#endif
