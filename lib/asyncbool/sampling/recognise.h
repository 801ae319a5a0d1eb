/*
 * Tells which attractor holds a state. Seeking it in the diagrams costs as much as a thousand
 * flips, so the attractors that were found are remembered. A state then need only fit one's
 * pattern, and lie in those of its factors that may leave out part of that.
 */
#ifndef SAMPLING_RECOGNISE_H
#define SAMPLING_RECOGNISE_H

#include "symbolic/attractors.h"

/* For one thread. What it remembers changes only its speed. */
struct ab_recogniser;

ab_status ab_recogniser_new(ab_context *ctx, const ab_attractors *attractors,
                            struct ab_recogniser **out);
void ab_recogniser_free(struct ab_recogniser *recogniser);

ab_cursor *ab_recogniser_cursor(const struct ab_recogniser *recogniser);

/*
 * The cube, as ab_tally_attractor() takes it, of the attractor that holds a state; or NULL. It
 * lasts until the next call. Nothing is allocated.
 */
const uint64_t *ab_recognise(struct ab_recogniser *recogniser, const uint64_t *state);

/* Whether that attractor also holds another state, which must fit its pattern. */
bool ab_recognised_holds(struct ab_recogniser *recogniser, const uint64_t *state);

#endif
