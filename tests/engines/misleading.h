/*
 * Networks that are built to mislead a sample, with latches, rare inputs and rare long runs. They
 * are small enough to enumerate.
 */
#ifndef TESTS_ENGINES_MISLEADING_H
#define TESTS_ENGINES_MISLEADING_H

#include "support/naive.h"

enum {
    LATCH_FAMILIES = 4,
    FIRST_LONG_FAMILY = 5,
    FAMILIES = 8
};

struct model {
    uint64_t random;
    char rules[8192], start[256], weights[256];
    const char *phenotypes[2], *grouping, *perturbations[2];
    double tolerance, effort;
};

ab_network *misleading_network(ab_context *ctx, unsigned family, uint64_t seed, struct model *m);

/* For a forced sample, or else for the exact answer. */
ab_options *model_options(ab_context *ctx, const struct model *m, const ab_network *network,
                          uint64_t seed, bool exact);

#endif
