/*
 * The figures of one row: from coupled runs if its change is small, and else from an analysis.
 *
 * They depend on the perturbation alone, for the unperturbed network is worked out anew wherever a
 * row is run. It has a seed to itself, so that its noise is independent of any other row's.
 */
#ifndef SCREEN_ROW_H
#define SCREEN_ROW_H

#include "decompose/cache.h"
#include "screen/coupling.h"

#include <asyncbool/screen.h>

struct ab_row {
    ab_row_state state;
    bool retry;    /* it failed for lack of memory, which another run may have */
    char *message; /* or NULL */
};

/*
 * A row has two estimates for each phenotype: first the probabilities, and then the changes. The
 * bounds of a change are NaN where those of the two probabilities are all that is known.
 */
enum {
    AB_ESTIMATES_PER_PHENOTYPE = 2
};

/* What rows are compared with. Start from {0}. Threads may share it once it is found. */
struct ab_baseline {
    struct ab_row row;
    struct ab_estimate *estimates; /* NULL until it is found */
    bool normal;                   /* its errors are those of a sample alone */
    bool plan_given_up;
    double trajectories;

    bool coupling_tried;
    struct ab_coupling coupling; /* of size 0 if it does not pay */
    double *half_widths;         /* that coupled runs must reach */
};

/* The outcome of the analysis is the baseline's own. Only a lack of memory to keep it fails. */
ab_status ab_baseline_find(ab_context *ctx, const struct ab_screen_setup *setup,
                           struct ab_baseline *baseline);

/* Before any perturbation is compared with a baseline that was found. */
ab_status ab_baseline_couple(ab_context *ctx, const struct ab_screen_setup *setup,
                             struct ab_baseline *baseline);
void ab_baseline_clear(struct ab_baseline *baseline);

/* The baseline need not have been found, if it is exact. The message lives in it or the context. */
struct ab_row ab_row_find(ab_context *ctx, const struct ab_screen_setup *setup,
                          const struct ab_baseline *baseline, struct ab_leaf_cache *leaves,
                          const char *perturbation, struct ab_estimate *estimates);

#endif
