/* The equations of one component of several states, taken out of a pass to be solved. */
#ifndef MARKOV_COMPONENT_H
#define MARKOV_COMPONENT_H

#include "markov/pass.h"
#include "markov/rows.h"

#include <string.h>

/* The node of a row that is only padding. Its equation is 1 v = 0. */
#define AB_NO_NODE UINT32_MAX

/* Rows are handled this many at a time. */
enum {
    AB_SLICE = 8
};

struct ab_component {
    const struct ab_pass *pass;
    const struct ab_block *block;
    struct ab_solver *solver;

    uint32_t size, rows; /* without and with padding */
    /* In a large component, the even nodes come first and then, from this row, the odd ones. */
    uint32_t odd_start;
    struct ab_tiling *tiling; /* NULL unless it is solved without a matrix (markov/tiling.h) */
    uint32_t *nodes;
    double *known;    /* b, with all that comes from outside the component */
    double *outflow;  /* d */
    double *solution; /* v */

    /* What ab_read_row() last found. Room for AB_SLICE rows of `max_degree + 1` entries each. */
    uint32_t *targets;
    double *rates;
};

/* Solves a component, or part of one, from its entries in the order. Forward, adds to `visits`. */
ab_status ab_solve_component(ab_context *ctx, const struct ab_pass *pass,
                             const struct ab_block *block, struct ab_solver *solver,
                             const uint32_t *entries, uint32_t size, struct ab_sum *visits);

/*
 * While a component is being solved, its nodes' values are NaNs that carry their row. That tells
 * members from outsiders, and finds the row, in the one load that an outsider needs anyway.
 */
#define AB_ROW_TAG 0xFFFC0000U

static inline double
ab_row_value(uint32_t row)
{
    uint64_t bits = (uint64_t)AB_ROW_TAG << 32 | row;
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A value, or 0 if it is a row's. Branches here would be mispredicted half the time. */
static inline double
ab_outside_value(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    bits &= (uint64_t)(bits >> 32 == AB_ROW_TAG) - 1;
    memcpy(&value, &bits, sizeof value);
    return value;
}

struct ab_row {
    uint32_t count; /* edges within the component */
    double outflow, exit_rate;
    double known; /* what the row's `known` should be */
};

/* Lists a row's edges within the component at `targets` and `rates`, and sums up the others. */
BASE_INLINE struct ab_row
ab_read_row(const struct ab_component *component, uint32_t row, uint32_t *restrict targets,
            double *restrict rates, bool unit)
{
    const struct ab_block *block = component->block;
    const struct ab_pass *pass = component->pass;
    uint32_t node = component->nodes[row];
    struct ab_row found = {0, 1, 1, 0};

    if (node == AB_NO_NODE)
        return found;
    struct ab_edge edge = ab_inner_edges(block, node, block->flips == NULL);
    found.exit_rate = 0;
    while (ab_next_edge(&edge)) {
        double rate = unit ? 1 : ab_inner_rate(pass->chain, block, &edge);
        uint64_t bits;
        memcpy(&bits, &pass->values[edge.target], sizeof bits);
        uint64_t member = bits >> 32 == AB_ROW_TAG;
        targets[found.count] = (uint32_t)bits;
        if (!unit) {
            rates[found.count] = rate;
            found.exit_rate += member ? 0 : rate;
        }
        found.count += (uint32_t)member;
        found.known += rate * ab_outside_value(pass->values[edge.target]);
    }

    found.outflow = unit ? ab_graph_degree(block->graph, block->base + node)
                         : ab_chain_outflow(pass->chain, block->base + node);
    edge = (struct ab_edge){.source = node,
                            .left = unit ? 0 : block->leaving[node >> block->fibre_bits]};
    while (ab_next_edge(&edge))
        found.exit_rate += ab_inner_rate(pass->chain, block, &edge);
    if (unit)
        found.exit_rate = found.outflow - found.count;
    found.known = pass->direction == AB_BACKWARD ? found.known + pass->per_step * found.outflow : 0;
    found.known += component->known[row];
    return found;
}

#endif
