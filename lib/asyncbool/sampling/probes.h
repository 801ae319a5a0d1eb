/*
 * States that ordinary trajectories rarely visit. What a sample overlooks is switched on by some
 * part of a rule, so a probe is a random state that is made to satisfy one such part. The parts
 * that chance satisfies least often get the most probes.
 */
#ifndef SAMPLING_PROBES_H
#define SAMPLING_PROBES_H

#include "sampling/walker.h"

struct ab_probes {
    const struct ab_process *process;
    size_t words, target_count;
    struct ab_probe_target *targets; /* the rarest first */

    /* Scratch space. */
    uint8_t *wanted; /* for each gate: 0, or 1 more than the value that it is to have */
    ab_literal *stack, *rules;
    uint64_t *decided; /* flags the variables that may no longer change */
};

/* Aims at the rules, the rates' conditions and the observed literals. Clear it after a failure too.
 */
ab_status ab_probes_init(ab_context *ctx, const struct ab_process *process,
                         struct ab_probes *probes);
void ab_probes_clear(struct ab_probes *probes);

/* Writes an admissible state of a cube (subspace/cubes.h). */
void ab_probes_draw(struct ab_probes *probes, const uint64_t *cube, uint64_t *random,
                    uint64_t *state);

#endif
