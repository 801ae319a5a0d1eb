/* A pass over one slab. Single states are solved here, by substitution. */
#include "graph/relax.h"
#include "markov/component.h"
#include "markov/relax.h"

/* Adds what flows along one upper flip to a fibre's values. */
static void
add_fibre(const struct ab_pass *pass, const struct ab_block *block, uint32_t first, size_t count,
          uint32_t bit)
{
    const ab_chain *chain = pass->chain;
    double *restrict values = pass->values + first;
    const double *other = pass->values + (first ^ bit);
    uint32_t source = block->base + (pass->direction == AB_FORWARD ? first ^ bit : first);
    uint32_t variable = block->graph->layout.variable[__builtin_ctz(bit)];

    if (chain->rates[variable].case_of != NULL) {
        for (size_t i = 0; i < count; i++)
            values[i] += ab_chain_rate(chain, source + (uint32_t)i, variable) * other[i];
        return;
    }
    double rate = chain->rates[variable].factor[(source & bit) != 0];
    for (size_t i = 0; i < count; i++)
        values[i] += rate * other[i];
}

static ab_status
add_other_slabs(ab_context *ctx, const struct ab_pass *pass, const struct ab_slab *slab)
{
    const struct ab_block *block = slab->block;
    const uint32_t *crossing = pass->direction == AB_FORWARD ? block->entering : block->leaving;

    for (struct ab_stretch at = {0}; ab_next_stretch(slab, &at);) {
        for (uint32_t left = crossing[at.first >> block->fibre_bits]; left != 0; left &= left - 1)
            add_fibre(pass, block, at.first, at.count, left & -left);
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    return AB_OK;
}

/* Written plainly, the choice would become a branch. */
BASE_INLINE double *
choose(bool first, double *a, double *b)
{
    uintptr_t mask = -(uintptr_t)first;

    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (double *)(((uintptr_t)a & mask) | ((uintptr_t)b & ~mask));
}

/* `plain`, a constant, selects the loops for unit rates on a graph of all states. */
BASE_INLINE void
push_state(const ab_chain *chain, const struct ab_block *block, double *values, uint32_t node,
           bool plain)
{
    struct ab_edge edge = ab_inner_edges(block, node, !plain && !block->flips);
    double time = values[node] / (plain ? __builtin_popcount(block->flips[node])
                                        : ab_chain_outflow(chain, block->base + node));
    double spare[4] = {0};

    while (!plain && ab_next_edge(&edge))
        values[edge.target] += (chain->unit ? 1 : ab_inner_rate(chain, block, &edge)) * time;
    if (edge.left != 0)
        AB_EACH_FLIP(bit, edge.left,
                     *choose(bit != 0, &values[node ^ bit], &spare[AB_TURN]) += time);
    values[node] = time;
}

BASE_INLINE double
pull_state(const ab_chain *chain, const struct ab_block *block, double *values, uint32_t node,
           bool plain)
{
    struct ab_edge edge = ab_inner_edges(block, node, !plain && !block->flips);
    double sum = values[node];

    if (!plain) {
        while (ab_next_edge(&edge))
            sum += (chain->unit ? 1 : ab_inner_rate(chain, block, &edge)) * values[edge.target];
        return sum / ab_chain_outflow(chain, block->base + node);
    }
    double share = 1.0 / __builtin_popcount(block->flips[node]);
    values[node] = 0;
    double sums[2] = {sum, 0};
    AB_EACH_FLIP(bit, edge.left, sums[AB_TURN % 2] += values[node ^ bit]);
    return (sums[0] + sums[1]) * share;
}

BASE_INLINE ab_status
go_forward(ab_context *ctx, const struct ab_pass *pass, const struct ab_slab *slab,
           struct ab_solver *solver, struct ab_sum *total, bool plain)
{
    const struct ab_block block = *slab->block;
    const struct ab_prospect prospect = ab_slab_prospect(slab, pass->values, sizeof(double));
    const uint32_t *end = slab->order + slab->state_count;
    double *values = pass->values;
    struct ab_sum visits = {0, 0};

    for (const uint32_t *entry = slab->order; entry < end; entry++) {
        ab_look_ahead(&prospect, entry, AB_FORWARD);
        BASE_TRY(base_poll_loop(ctx, solver->unpolled++));
        if (*entry & AB_TERMINAL)
            continue;
        if (entry[1] & AB_CONTINUES) {
            uint32_t size = ab_component_size(entry);
            for (uint32_t i = 1; i < size && size <= pass->chain->dense_limit; i++)
                ab_look_ahead(&prospect, entry + i, AB_FORWARD);
            BASE_TRY(ab_solve_component(ctx, pass, slab->block, solver, entry, size, total));
            entry += size - 1;
        } else {
            ab_sum_add(&visits, values[*entry & block.node_mask]);
            push_state(pass->chain, &block, values, *entry & block.node_mask, plain);
        }
    }
    ab_sum_add(total, ab_sum_total(visits));
    return AB_OK;
}

BASE_INLINE ab_status
go_backward(ab_context *ctx, const struct ab_pass *pass, const struct ab_slab *slab,
            struct ab_solver *solver, bool plain)
{
    const struct ab_block block = *slab->block;
    const struct ab_prospect prospect = ab_slab_prospect(slab, pass->values, sizeof(double));
    double *values = pass->values, per_step = pass->per_step;

    for (const uint32_t *entry = slab->order + slab->state_count; entry > slab->order;) {
        const uint32_t *end = entry--;
        ab_look_ahead(&prospect, entry, AB_BACKWARD);
        BASE_TRY(base_poll_loop(ctx, solver->unpolled++));
        if (*entry & AB_TERMINAL)
            continue;
        if (*entry & AB_CONTINUES) {
            for (uint32_t size = 2; *entry & AB_CONTINUES; size++) {
                entry--;
                if (size <= pass->chain->dense_limit)
                    ab_look_ahead(&prospect, entry, AB_BACKWARD);
            }
            BASE_TRY(ab_solve_component(ctx, pass, slab->block, solver, entry,
                                        (uint32_t)(end - entry), NULL));
        } else {
            uint32_t node = *entry & block.node_mask;
            values[node] = per_step + pull_state(pass->chain, &block, values, node, plain);
        }
    }
    return AB_OK;
}

ab_status
BASE_SIMD_NAME(ab_substitute_slab)(ab_context *ctx, const struct ab_pass *pass,
                                   const struct ab_slab *slab, struct ab_solver *solver,
                                   struct ab_sum *visits)
{
    bool plain = pass->chain->unit && slab->block->flips != NULL;

    BASE_TRY(add_other_slabs(ctx, pass, slab));
    if (plain && slab->fibre_count == 1 && ab_fits_sweeps(slab, AB_RELAX_BITS) &&
        !(ab_order_flags(slab->order, slab->state_count) & AB_CONTINUES)) {
        visits->high = BASE_SIMD_NAME(ab_relax_fibre)(pass, slab->block, ab_slab_fibre(slab, 0));
        return ab_poll_states(ctx, &solver->unpolled, slab->state_count);
    }
    if (pass->direction == AB_FORWARD)
        return plain ? go_forward(ctx, pass, slab, solver, visits, true)
                     : go_forward(ctx, pass, slab, solver, visits, false);
    return plain ? go_backward(ctx, pass, slab, solver, true)
                 : go_backward(ctx, pass, slab, solver, false);
}
