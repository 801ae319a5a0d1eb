/* Whether a phenotype holds in every state of every attractor that a start can reach. */
#ifndef SCREEN_CERTAIN_H
#define SCREEN_CERTAIN_H

#include "screen/setup.h"

/* For the question's first phenotype. AB_ERR_TOO_LARGE if its effort does not decide. */
ab_status ab_is_certain(ab_context *ctx, const struct ab_screen_setup *setup,
                        const char *perturbation, bool *certain);

#endif
