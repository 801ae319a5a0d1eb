#include "markov/lumping.h"

#include "base/memory.h"
#include "markov/spread.h"
#include "markov/sum.h"

/* What the chain takes, at most. */
#define EDGE_BYTES 12.0
#define COMPONENT_BYTES 44.0
#define NODE_BYTES 4.0

void
ab_lumping_free(struct ab_lumping *lumping)
{
    if (lumping == NULL)
        return;
    ab_numbering_clear(&lumping->numbering);
    base_free(lumping->first);
    base_free(lumping->targets);
    base_free(lumping->rates);
    base_free(lumping->outflow);
    base_free(lumping->staying);
    base_free(lumping);
}

/* Sums the chances of stepping from one component's states into each component. */
static ab_status
lump_row(ab_context *ctx, const ab_chain *chain, struct ab_lumping *lumping, uint32_t row,
         struct ab_sum *chances)
{
    const ab_graph *graph = chain->dag->graph;
    const struct ab_numbering *numbering = &lumping->numbering;
    struct ab_sum waiting = {0, 0}, outflow = {0, 0};
    uint64_t end = lumping->first[row];

    for (uint32_t at = numbering->first[row]; at < numbering->first[row + 1]; at++) {
        uint32_t entry = chain->dag->order[at], node = entry & AB_NODE_MASK;
        BASE_TRY(base_poll_loop(ctx, at));
        if (entry & AB_TERMINAL)
            continue;
        double wait = 1 / ab_chain_outflow(chain, node);
        ab_sum_add(&waiting, wait);
        for (struct ab_edge edge = ab_edges(graph, node); ab_next_edge(&edge);) {
            uint32_t target = numbering->component[edge.target];
            if (target != row && chances[target].high == 0)
                lumping->targets[end++] = target;
            ab_sum_add(&chances[target], wait * ab_edge_rate(chain, 0, &edge));
        }
    }
    double pace = waiting.high > 0 ? 1 / ab_sum_total(waiting) : 0;
    for (uint64_t at = lumping->first[row]; at < end; at++) {
        lumping->rates[at] = pace * ab_sum_total(chances[lumping->targets[at]]);
        chances[lumping->targets[at]] = (struct ab_sum){0, 0};
        ab_sum_add(&outflow, lumping->rates[at]);
    }
    lumping->outflow[row] = ab_sum_total(outflow);
    lumping->staying[row] = pace * ab_sum_total(chances[row]);
    lumping->first[row + 1] = end;
    return AB_OK;
}

static ab_status
lump(ab_context *ctx, const ab_chain *chain, struct ab_lumping *lumping)
{
    const ab_dag *dag = chain->dag;
    uint32_t count = lumping->count = dag->component_count;

    BASE_TRY(base_check_memory(ctx,
                               EDGE_BYTES * (double)dag->graph->transition_count +
                                   COMPONENT_BYTES * count + NODE_BYTES * dag->graph->node_count,
                               "the component chain",
                               "use the state chain, or fix some variables"));
    BASE_TRY(ab_dag_number(ctx, dag, &lumping->numbering));
    lumping->first = BASE_NEW(ctx, uint64_t, count + 1);
    lumping->targets = BASE_NEW(ctx, uint32_t, dag->graph->transition_count);
    lumping->rates = BASE_NEW(ctx, double, dag->graph->transition_count);
    lumping->outflow = BASE_NEW(ctx, double, count);
    lumping->staying = BASE_NEW(ctx, double, count);
    struct ab_sum *chances = BASE_NEW(ctx, struct ab_sum, count);
    ab_status status = lumping->first && lumping->targets && lumping->rates && lumping->outflow &&
                               lumping->staying && chances
                           ? AB_OK
                           : AB_ERR_NO_MEMORY;

    base_stage(ctx, "building the component chain", dag->graph->state_count);
    for (uint32_t row = 0; row < count && status == AB_OK; row++)
        status = lump_row(ctx, chain, lumping, row, chances);
    base_free(chances);
    /* Nothing subtracts, and long sums are compensated, so errors only add up along a path. */
    lumping->rounding = AB_ROUNDOFF * (dag->level_count + 1.0) * (4 * chain->max_degree + 24);
    return status;
}

ab_status
ab_chain_lump(ab_context *ctx, const ab_chain *chain, ab_chain **out)
{
    BASE_ENTER(ctx, out, chain != NULL);
    if (chain->lumping != NULL) {
        *out = base_retain(chain);
        return AB_OK;
    }
    ab_chain *lumped = base_copy(ctx, chain, 1, sizeof *chain);
    if (lumped == NULL)
        return AB_ERR_NO_MEMORY;
    lumped->origin = base_retain(chain);
    lumped->lumping = BASE_NEW(ctx, struct ab_lumping, 1);

    ab_status status =
        lumped->lumping != NULL ? lump(ctx, chain, lumped->lumping) : AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        *out = lumped;
    else
        ab_chain_free(lumped);
    return status;
}

static ab_status
solve_backward(ab_context *ctx, const struct ab_lumping *lumping, struct ab_range rows,
               double *values)
{
    const uint64_t *first = lumping->first + rows.first;
    const double *outflow = lumping->outflow + rows.first;

    for (uint32_t row = rows.count; row-- > 0;) {
        struct ab_sum sum = {values[row], 0};
        for (uint64_t at = first[row]; at < first[row + 1]; at++)
            ab_sum_add(&sum, lumping->rates[at] * values[lumping->targets[at] - rows.first]);
        if (outflow[row] > 0)
            values[row] = ab_sum_total(sum) / outflow[row];
        BASE_TRY(base_poll_loop(ctx, row));
    }
    return AB_OK;
}

static ab_status
solve_forward(ab_context *ctx, const struct ab_lumping *lumping, struct ab_range rows,
              struct ab_sum *arriving, double *values)
{
    const uint64_t *first = lumping->first + rows.first;
    const double *outflow = lumping->outflow + rows.first;

    for (uint32_t row = 0; row < rows.count; row++) {
        values[row] += ab_sum_total(arriving[row]);
        if (outflow[row] > 0)
            values[row] /= outflow[row];
        for (uint64_t at = first[row]; at < first[row + 1]; at++)
            ab_sum_add(&arriving[lumping->targets[at] - rows.first],
                       lumping->rates[at] * values[row]);
        BASE_TRY(base_poll_loop(ctx, row));
    }
    return AB_OK;
}

ab_status
ab_lumping_solve(ab_context *ctx, const struct ab_lumping *lumping, struct ab_range rows,
                 enum ab_direction direction, double *values)
{
    if (direction == AB_BACKWARD)
        return solve_backward(ctx, lumping, rows, values);

    struct ab_sum *arriving = BASE_NEW(ctx, struct ab_sum, rows.count);
    ab_status status =
        arriving != NULL ? solve_forward(ctx, lumping, rows, arriving, values) : AB_ERR_NO_MEMORY;
    base_free(arriving);
    return status;
}

ab_status
ab_lumping_spread(ab_context *ctx, const ab_chain *chain, const ab_start *start, double *values)
{
    const ab_dag *dag = chain->dag;
    const uint32_t *first = chain->lumping->numbering.first;
    double *by_node = BASE_NEW(ctx, double, ab_dag_block(dag, 0).node_count);
    ab_status status = by_node != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t number = 0, row = 0; number < dag->block_count && status == AB_OK; number++) {
        struct ab_block block = ab_dag_block(dag, number);
        status = ab_spread_start(ctx, &block, start, by_node);
        for (; status == AB_OK && first[row] < (number + 1) * block.state_count; row++) {
            struct ab_sum sum = {0, 0};
            for (uint32_t at = first[row]; at < first[row + 1]; at++)
                ab_sum_add(&sum, by_node[dag->order[at] & block.node_mask]);
            values[row] = ab_sum_total(sum);
            status = base_poll_loop(ctx, row);
        }
    }
    base_free(by_node);
    return status;
}

ab_status
ab_lumping_absorb(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                  double *probabilities, double *expected_steps, double *error_bound)
{
    const struct ab_lumping *lumping = chain->lumping;
    double *values = BASE_NEW(ctx, double, lumping->count);
    struct ab_sum steps = {0, 0};
    ab_start *resolved = NULL;
    ab_status status = values != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    base_stage(ctx, "solving for probabilities", 2 * (uint64_t)lumping->count);
    if (status == AB_OK)
        status = ab_start_resolve(ctx, chain->dag->graph->network, start, &resolved);
    if (status == AB_OK)
        status = ab_lumping_spread(ctx, chain, resolved, values);
    if (status == AB_OK)
        status = ab_lumping_solve(ctx, lumping, (struct ab_range){0, lumping->count}, AB_FORWARD,
                                  values);
    for (uint32_t row = 0; row < lumping->count && status == AB_OK; row++) {
        ab_sum_add(&steps, values[row] * (lumping->outflow[row] + lumping->staying[row]));
        if (lumping->outflow[row] == 0)
            *probabilities++ = fmin(values[row], 1);
    }
    ab_start_free(resolved);
    base_free(values);
    BASE_TRY(status);
    *expected_steps = ab_sum_total(steps);
    *error_bound = lumping->rounding;
    return ab_check_bound(ctx, isfinite(*expected_steps) ? *error_bound : NAN);
}

ab_status
ab_chain_of_kind(ab_context *ctx, const ab_dag *dag, const ab_weights *weights, ab_chain_kind kind,
                 ab_chain **out)
{
    ab_chain *states;

    if (kind != AB_CHAIN_COMPONENTS)
        return ab_chain_new(ctx, dag, weights, out);
    BASE_TRY(ab_chain_new(ctx, dag, weights, &states));
    ab_status status = ab_chain_lump(ctx, states, out);
    ab_chain_free(states);
    return status;
}
