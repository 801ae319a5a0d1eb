/* A random path from the start, which shows that a trap space is in reach. */
#ifndef CONTROL_PATH_H
#define CONTROL_PATH_H

#include "control/explain.h"
#include "network/draw.h"

struct ab_control_path {
    struct ab_constants *constants; /* whose holds it keeps, and whose steps it spends */
    struct ab_start_states starts;
    uint64_t *drawn;
    bool *state; /* for each literal: whether it is true at the path's end */
    uint32_t *flips, count;
    uint32_t *pending; /* gates to evaluate again */
    bool *is_pending;
};

/* Close it even after a failure. */
ab_status ab_control_path_open(ab_context *ctx, const struct ab_screen_setup *setup,
                               struct ab_constants *constants, struct ab_control_path *path);
void ab_control_path_close(struct ab_control_path *path);

void ab_control_path_walk(struct ab_control_path *path, uint64_t *random);

/* Goes back to the start, and explains the flips that gave the needed values. */
void ab_control_path_explain(struct ab_control_path *path, struct ab_explainer *e);

#endif
