/*
 * How the states of a whole network are numbered.
 *
 * Each unfixed variable gets one bit of the node number, targets below their regulators. The
 * variables above any cut between feedback modules then evolve on their own, and two such cuts
 * shape all the work on the graph:
 *
 *     | inputs | upper variables | lower variables |
 *              <---------- block_bits ------------->
 *                                <-- fibre_bits --->
 *
 * No edge leaves a block. A fibre is a run of nodes that share their upper flips, so those edges
 * join whole fibres and are handled by vector loops.
 *
 * Within a module, the variables with the least influence on the others come lowest. Nodes that are
 * close in memory then behave alike, which about halves the time of a search that misses the cache.
 */
#ifndef GRAPH_LAYOUT_H
#define GRAPH_LAYOUT_H

#include "network/network.h"

enum {
    AB_NODE_BITS = 30
};

struct ab_layout {
    unsigned bits, block_bits, fibre_bits;
    uint32_t variable[AB_NODE_BITS];  /* of each bit */
    uint32_t index_bit[AB_NODE_BITS]; /* the same variable's bit in a public state index */
    uint32_t upper_regulators;        /* the bits above a fibre that the rules within it read */
    uint32_t stacked;                 /* bits that may be on only if the bit below is */
};

uint32_t ab_free_variable_count(const ab_network *network);

/* Fails if the network has more than AB_NODE_BITS unfixed variables. */
ab_status ab_layout_choose(ab_context *ctx, const ab_network *network, struct ab_layout *layout);

/* False for a number that is no state of a multi-level model. */
static inline bool
ab_layout_admits(const struct ab_layout *layout, uint32_t node)
{
    return (node & layout->stacked & ~(node << 1)) == 0;
}

/* How many values of the bits from `low` up to `high` are admissible; both must be cuts. */
uint32_t ab_layout_count(const struct ab_layout *layout, unsigned low, unsigned high);

#endif
