/*
 * A module is a choice if some attractor of the modules upstream leaves it more than one of its
 * own. Two attractors always differ in a choice, so the choices alone tell which one is reached.
 */
#ifndef DECOMPOSE_CHOICES_H
#define DECOMPOSE_CHOICES_H

#include "symbolic/attractors.h"

/*
 * Flags the species of each choice in a finished search, except inputs that the search has set.
 * It takes the steps of the diagrams that it uses from `steps`, and fails if they run out.
 */
ab_status ab_choices_find(ab_context *ctx, const ab_attractors *attractors, double *steps,
                          bool *choices);

#endif
