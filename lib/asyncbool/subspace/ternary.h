/*
 * Three-valued logic, in 64 subspaces at once. It is cautious: a literal may count as both 0 and 1
 * although it is constant, if no single gate shows that.
 */
#ifndef SUBSPACE_TERNARY_H
#define SUBSPACE_TERNARY_H

#include "network/network.h"

enum {
    AB_TERNARY_LANES = 64
};

/* Bit i says whether the value may be 0, and whether it may be 1, in subspace i. */
struct ab_ternary {
    uint64_t may[2];
};

enum ab_verdict {
    AB_NEVER,
    AB_ALWAYS,
    AB_PERHAPS
};

/* Set `variables`, evaluate, and read any literal below the roots. */
struct ab_ternary_logic {
    const ab_network *network;
    const struct ab_logic *logic;
    struct ab_cone cone; /* empty for all the gates */
    struct ab_ternary *variables, *gates;
};

/* Prepares to evaluate a network's rules. Close it even after a failure. */
ab_status ab_ternary_open_rules(ab_context *ctx, const ab_network *network,
                                struct ab_ternary_logic *t);

/* The same for some literals of `logic`, which extends the network's. */
ab_status ab_ternary_open(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
                          const ab_literal *roots, size_t count, struct ab_ternary_logic *t);

void ab_ternary_close(struct ab_ternary_logic *t);

/* Gives every lane the same subspace, and reads that of lane 0. Neither needs a terminator. */
void ab_ternary_read_pattern(struct ab_ternary_logic *t, const char *pattern);
void ab_ternary_write_pattern(const struct ab_ternary_logic *t, char *pattern);

void ab_ternary_evaluate(struct ab_ternary_logic *t);

static inline struct ab_ternary
ab_ternary_value(const struct ab_ternary_logic *t, ab_literal literal)
{
    const uint64_t *may = t->gates[ab_literal_gate(literal)].may;
    return (struct ab_ternary){{may[literal & 1], may[~literal & 1]}};
}

static inline enum ab_verdict
ab_ternary_verdict(struct ab_ternary value, size_t lane)
{
    return !(value.may[1] >> lane & 1)   ? AB_NEVER
           : !(value.may[0] >> lane & 1) ? AB_ALWAYS
                                         : AB_PERHAPS;
}

/*
 * With the rules open: frees variables until no flip leaves any lane's subspace. A multi-level
 * variable is freed whole.
 */
ab_status ab_ternary_enclose(ab_context *ctx, struct ab_ternary_logic *t);

/* With the rules open: narrows each lane's trap space to the values that its constants force. */
ab_status ab_ternary_percolate(ab_context *ctx, struct ab_ternary_logic *t);

#endif
