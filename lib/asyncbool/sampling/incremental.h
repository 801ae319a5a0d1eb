/*
 * Steps for large sparse networks. A flip changes only the literals that read its variable, so only
 * those are evaluated again, and the next flip is drawn from a tree of sums. A step then costs as
 * much as the variable has readers, and only the logarithm of the network's size.
 */
#ifndef SAMPLING_INCREMENTAL_H
#define SAMPLING_INCREMENTAL_H

#include "sampling/walker.h"

enum {
    AB_INCREMENTAL_LANES = 128, /* few enough for the cache */
    AB_TABLE_VARIABLES = 6
};

/* In place of a lane's last flip: nothing is known of its state yet. */
#define AB_NEW_STATE (AB_NO_FLIP - 1)

/* One of the simulator's literals, as gates that count from 1. */
struct ab_formula {
    size_t first;
    uint32_t length;
    ab_literal root;
};

/* The same as a truth table, unless it reads more variables than that can have. */
struct ab_truth_table {
    uint64_t values;
    uint32_t variables[AB_TABLE_VARIABLES], count;
};

struct ab_readers {
    struct ab_formula *formulas;
    struct ab_truth_table *tables;
    struct ab_logic code;
    uint32_t longest;
    size_t *first; /* for each variable, and one more: where its readers begin */
    uint32_t *readers;
    size_t leaves; /* of a lane's tree: a power of 2, with one for each word of channels */
};

/* Gives the simulator readers, and their costs, if steps are cheaper that way. */
ab_status ab_readers_find(ab_context *ctx, struct ab_simulator *simulator);
void ab_readers_free(struct ab_readers *readers);

void ab_step_incrementally(struct ab_walker *walker);

#endif
