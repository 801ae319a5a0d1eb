/*
 * All attractors in one trap space.
 *
 * Each attractor is a product of one set for each module, since a module's flips never need its
 * targets to move. A module's factor is named by a label: an assignment to its variables' vars,
 * which says for each whether it oscillates and, if not, its value. (The value var of one that
 * oscillates is 0, unless several factors would then share a label. It then holds a member state.)
 * A module's diagrams read the labels of the modules upstream, and every valid choice of those
 * leaves it at least one label of its own.
 */
#ifndef SYMBOLIC_PART_H
#define SYMBOLIC_PART_H

#include "symbolic/encoding.h"

/* A module has these diagrams, and then those of each layer. */
enum {
    AB_MODULE_LABELS,
    AB_MODULE_FIXED, /* the labels of its factors with one state, which are those states */
    AB_MODULE_SIZE,  /* a label's number of states; 0 for one that is not valid */
    AB_MODULE_SETS
};

/* Counting these diagrams gives the totals, in the order of ab_total. */
enum {
    AB_TOTAL_COUNT = AB_MODULE_SETS
};

/* A layer holds at most one oscillating factor for each choice upstream. */
enum {
    AB_LAYER_LABEL,
    AB_LAYER_STATES,
    AB_LAYER_SETS
};

struct ab_module {
    size_t first_set;
    uint32_t layer_count;
    bool determined; /* every choice upstream leaves exactly one label */
};

struct ab_part {
    struct ab_encoding encoding;
    bool empty; /* the trap space has no state that is admissible, and allowed by the start */
    /* 1 more than a variable of a module that took most steps, and failed after its candidates. */
    uint32_t stalled;
    struct ab_module *modules;
    bool *oscillates; /* for each position: if not, no diagram reads its oscillation var */
    ab_set *sets;     /* once it is solved, the first are its totals */
    size_t set_count, set_capacity;
    struct ab_dd_node *nodes; /* once it is solved: what `sets` index */
    uint32_t node_count;
    uint64_t *constants; /* for each 64 variables: which are constant, and which are 1 */
};

static inline const ab_set *
ab_module_sets(const struct ab_part *part, uint32_t module)
{
    return part->sets + part->modules[module].first_set;
}

static inline const ab_set *
ab_layer_sets(const struct ab_part *part, uint32_t module, uint32_t layer)
{
    return ab_module_sets(part, module) + AB_MODULE_SETS + (size_t)layer * AB_LAYER_SETS;
}

void ab_part_clear(struct ab_part *part);

/* Fills `constants`, which has room, from the trap space. */
void ab_part_pack_constants(struct ab_part *part);

/* Fills a part that has only its encoding, with diagrams of `dd`. */
ab_status ab_part_solve(struct ab_dd *dd, const ab_network *network, const ab_start *start,
                        struct ab_part *part);

/*
 * Counts the attractors, the fixed points and the attractors' states. The part's sets must be
 * diagrams of `dd`. `extra` factors may tie its labels to vars below its own, and the totals are
 * then functions of those.
 */
void ab_part_count(struct ab_dd *dd, const struct ab_part *part, const ab_set *extra,
                   size_t extra_count, ab_set totals[AB_TOTAL_COUNT]);

/* The first of those totals alone: the sum of the `extra` factors' product over the attractors. */
ab_set ab_part_sum(struct ab_dd *dd, const struct ab_part *part, const ab_set *extra,
                   size_t extra_count);

/* Each has two vars below those of any part, as if it were one more variable. */
struct ab_conditions {
    const struct ab_logic *logic;
    const ab_literal *literals;
    const uint32_t *vars;
    uint32_t count;
};

/*
 * Copies a solved part's sets into `dd`, and ties each condition's vars to what it does in an
 * attractor. The copy borrows all but its `sets`, which are for base_free().
 */
void ab_part_import(struct ab_dd *dd, const struct ab_part *solved,
                    const struct ab_conditions *conditions, struct ab_part *part, ab_set *ties);

#endif
