/*
 * The change that a perturbation makes, from coupled runs (sampling/walker.h).
 *
 * The unperturbed network's runs are made once. A perturbed one repeats them from the same starts
 * with the same streams, and only the pairs that end differently add noise.
 *
 * No perturbed network needs a search. Its flips are among the unperturbed one's, so it never
 * leaves one of that one's attractors. Anywhere else, the trap space around a run is judged.
 */
#ifndef SCREEN_COUPLING_H
#define SCREEN_COUPLING_H

#include "screen/setup.h"

/* Where some runs ended. */
struct ab_run_ends {
    uint64_t *cubes;   /* as in struct ab_chunk */
    bool *settled;     /* in a fixed point or a known attractor */
    uint8_t *verdicts; /* for each run and phenotype */
};

/* Start from {0}, and clear it even after a failure. Threads may share it once it is made. */
struct ab_coupling {
    const struct ab_screen_setup *setup;
    ab_network *network;
    struct ab_phenotypes phenotypes;
    ab_attractors *attractors;
    size_t words;
    uint32_t size;
    uint64_t *starts;
    struct ab_run_ends ends;
};

/* Makes so many runs. Fails with AB_ERR_TOO_LARGE if the network does not suit the method. */
ab_status ab_coupling_init(ab_context *ctx, const struct ab_screen_setup *setup, uint32_t size,
                           struct ab_coupling *coupling);
void ab_coupling_clear(struct ab_coupling *coupling);

/* The least half-width that so many runs can give a change. */
double ab_coupling_half_width(double size);

/* Called once the runs promise to suffice, before most are made. A failure ends the comparison. */
typedef ab_status (*ab_coupling_gate)(ab_context *ctx, void *job);

/*
 * Gives each phenotype's change a 95% interval within its half-width. Fails with AB_ERR_TOO_LARGE
 * if the runs are too few for that.
 */
ab_status ab_coupling_compare(ab_context *ctx, const struct ab_coupling *coupling,
                              const char *perturbation, const double *half_widths,
                              ab_coupling_gate gate, void *job, struct ab_estimate *changes);

#endif
