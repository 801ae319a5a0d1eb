/*
 * Steps for large sparse networks. A flip changes only the literals that read its variable, so only
 * those are evaluated again, and the next flip is drawn from a tree of sums. A step then costs as
 * much as the variable has readers, and only the logarithm of the network's size.
 */
#ifndef SAMPLING_INCREMENTAL_H
#define SAMPLING_INCREMENTAL_H

#include "sampling/walker.h"

enum {
    AB_INCREMENTAL_LANES = 256 /* few enough for the cache */
};

/* In place of a lane's last flip: nothing is known of its state yet. */
#define AB_NEW_STATE (AB_NO_FLIP - 1)

/* One of the simulator's literals, as gates that count from 1. */
struct ab_formula {
    size_t first;
    uint32_t length;
    ab_literal root;
    struct ab_span owners; /* the variables whose rule or rate it is; levels share their rates */
};

struct ab_readers {
    struct ab_formula *formulas;
    struct ab_logic code;
    uint32_t longest;
    size_t *first; /* for each variable, and one more: where its readers begin */
    uint32_t *readers;
    size_t leaves; /* of a lane's tree: a power of 2, with one for each word of a state */
};

/* Gives the simulator readers, and their costs, if steps are cheaper that way. */
ab_status ab_readers_find(ab_context *ctx, struct ab_simulator *simulator);
void ab_readers_free(struct ab_readers *readers);

void ab_step_incrementally(struct ab_walker *walker);

#endif
