/*
 * How the variables of a trap space are laid out in diagrams, and split into modules.
 *
 * A trap space is a subspace that no flip leaves. Its free variables are known by their position in
 * the diagrams' order. Each has two vars: whether it oscillates, and its value.
 */
#ifndef SYMBOLIC_ENCODING_H
#define SYMBOLIC_ENCODING_H

#include "subspace/subspace.h"
#include "symbolic/dd.h"
#include "symbolic/digraph.h"

struct ab_encoding {
    char *trap_space;    /* its pattern, not terminated */
    uint32_t width;      /* the number of all its variables */
    uint32_t count;      /* of its free variables */
    uint32_t *variables; /* the network's variable at each position */
    uint32_t *positions; /* the reverse; AB_NO_VERTEX for a constant */
    uint32_t *module_of; /* for each position */
    uint32_t module_count;
    /* Each module's positions, ascending; regulators come first. */
    uint32_t *first_member, *members;
};

static inline uint32_t
ab_oscillation_var(uint32_t position)
{
    return 2 * position;
}

static inline uint32_t
ab_value_var(uint32_t position)
{
    return 2 * position + 1;
}

/*
 * Lays out a trap space. Inputs that `start` (or NULL) draws together share a module, and so do the
 * thresholds of a multi-level variable. Clear it after a failure too.
 */
ab_status ab_encoding_make(ab_context *ctx, const ab_network *network, const ab_start *start,
                           const char *trap_space, struct ab_ordering ordering,
                           struct ab_encoding *encoding);
void ab_encoding_clear(struct ab_encoding *encoding);

/* A network variable as a diagram: its value var, or its constant. */
ab_set ab_encoding_variable(struct ab_dd *dd, const struct ab_encoding *encoding,
                            uint32_t variable);

/* The value vars of a module. */
ab_set ab_encoding_var_set(struct ab_dd *dd, const struct ab_encoding *encoding, uint32_t module);

/* Conditions on the network's variables, as diagrams. `out` may be `literals`. */
ab_status ab_encoding_literals(struct ab_dd *dd, const struct ab_encoding *encoding,
                               const struct ab_logic *logic, const ab_literal *literals,
                               size_t count, ab_set *out);

/* The rule at each position. */
ab_status ab_encoding_rules(struct ab_dd *dd, const ab_network *network,
                            const struct ab_encoding *encoding, ab_set *rules);

/* The states in which a variable's level fits the thresholds before and after it. */
ab_set ab_encoding_admissible(struct ab_dd *dd, const ab_network *network,
                              const struct ab_encoding *encoding, uint32_t variable);

/* The states that fit one of a start group's rows: on all its variables, or only on its inputs. */
ab_set ab_encoding_rows(struct ab_dd *dd, const ab_network *network,
                        const struct ab_encoding *encoding, const struct ab_start_group *group,
                        bool inputs_only);

/* The admissible states of a resolved start. */
ab_set ab_encoding_start(struct ab_dd *dd, const ab_network *network,
                         const struct ab_encoding *encoding, const ab_start *start);

#endif
