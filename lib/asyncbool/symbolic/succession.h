/*
 * The succession diagram. Its nodes are the trap spaces in which no free variable has a constant
 * rule, and an edge leads from one to what each of its stable motifs percolates to. If the root has
 * inputs, its edges lead instead to each combination of their values.
 */
#ifndef SYMBOLIC_SUCCESSION_H
#define SYMBOLIC_SUCCESSION_H

#include "network/state_set.h"
#include "symbolic/traps.h"

#define AB_NO_BRANCH UINT32_MAX

struct ab_succession_node {
    uint32_t first_branch, branch_count;
    uint32_t level; /* from 1 */
    uint32_t rank;  /* its place in `order` */
};

struct ab_branch {
    uint32_t target;
    uint32_t first_setting, setting_count; /* in `motifs`; none for a choice of the inputs */
    uint32_t next; /* in `alternatives`: another motif with the same target, or AB_NO_BRANCH */
};

struct ab_branch_list {
    struct ab_branch *at;
    size_t count, capacity;
};

/* Nodes are numbered as they were found, breadth first. The root is 0. */
struct ab_succession {
    const ab_network *network;
    ab_status status; /* AB_OK, or the limit that left some nodes unexpanded */
    struct ab_encoding encoding;
    struct ab_keeps keeps;

    size_t words;
    struct ab_state_set cubes; /* as in subspace/cubes.h */
    struct ab_succession_node *nodes;
    size_t node_capacity;
    uint32_t expanded_count, leaf_count, level_count;
    uint32_t *order; /* the nodes by level */

    struct ab_branch_list branches, alternatives;
    struct ab_trap_graph motifs;
    struct ab_span *inputs; /* the root's branches count through their levels, the last fastest */
    uint32_t input_count;
};

/*
 * Builds the diagram inside a trap space, within some steps of the diagrams. A limit on time,
 * memory or steps leaves its top, where there is memory for that. Clear it even after a failure.
 */
ab_status ab_succession_build(ab_context *ctx, const ab_network *network, const char *within,
                              double steps, struct ab_succession *diagram);
void ab_succession_clear(struct ab_succession *diagram);

static inline const uint64_t *
ab_node_cube(const struct ab_succession *diagram, uint32_t node)
{
    return ab_state_set_state(&diagram->cubes, node);
}

static inline const struct ab_branch *
ab_node_branches(const struct ab_succession *diagram, uint32_t node)
{
    return diagram->branches.at + diagram->nodes[node].first_branch;
}

/* Gives the keeps a node's values, and AB_VALUE_OPEN for its free variables. */
void ab_succession_load(struct ab_succession *diagram, uint32_t node);

/* The branches of a node among which are all whose targets hold a cube that the node holds. */
struct ab_span ab_branches_towards(const struct ab_succession *diagram, uint32_t node,
                                   const uint64_t *cube);

/* The smallest node that holds a cube, from one that holds it. The diagram must be whole. */
uint32_t ab_succession_descend(const struct ab_succession *diagram, uint32_t node,
                               const uint64_t *cube);

/* Gives each node the sum of `own` over all the nodes that it holds, itself included. */
ab_status ab_succession_accumulate(ab_context *ctx, const struct ab_succession *diagram,
                                   const double *own, double *sums);

/*
 * Where each interaction is necessary, as in operational/map.h, with a node's states as the region.
 * Start from {0}, and clear it even after a failure.
 */
struct ab_node_interactions {
    struct ab_interaction {
        uint32_t source, target;
    } * all;
    size_t count, words;
    uint64_t *at_work; /* `words` for each node */
};

/* The diagram must be whole. */
ab_status ab_node_interactions_find(ab_context *ctx, struct ab_succession *diagram,
                                    struct ab_node_interactions *interactions);
void ab_node_interactions_clear(struct ab_node_interactions *interactions);

#endif
