/* What is asked of each perturbed network, and the part of it that the answer depends on. */
#ifndef SCREEN_SETUP_H
#define SCREEN_SETUP_H

#include "analysis/analysis.h"

struct ab_screen_setup {
    ab_network *network;
    ab_options *options; /* a checked copy, whose start is resolved */
    struct ab_phenotypes phenotypes;
    bool *matters; /* for each variable: whether a phenotype depends on it, however indirectly */
    double time;   /* at which the phenotypes are read; infinite for the long run */
    char *trap;    /* with a finite time: a trap space around the unperturbed network's start */
};

/* Clear it even after a failure. */
ab_status ab_screen_setup_init(ab_context *ctx, const ab_network *network,
                               const ab_options *options, struct ab_screen_setup *setup);
void ab_screen_setup_clear(struct ab_screen_setup *setup);

/* At most once, before any other use. */
ab_status ab_screen_setup_time(ab_context *ctx, struct ab_screen_setup *setup, double time);

/*
 * The network under a perturbation. Variables that then no longer matter are fixed too: in
 * continuous time, the others run just as they would beside them. At a finite time, so are those
 * that can never leave their start.
 */
ab_status ab_screen_setup_network(ab_context *ctx, const struct ab_screen_setup *setup,
                                  const char *perturbation, ab_network **out);

/* Hashes, the same on any machine, of all that an answer depends on. */
struct ab_fingerprint {
    uint64_t model, options;
};

ab_status ab_screen_setup_fingerprint(ab_context *ctx, const struct ab_screen_setup *setup,
                                      struct ab_fingerprint *out);

#endif
