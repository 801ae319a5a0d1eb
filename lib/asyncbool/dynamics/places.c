#include "dynamics/places.h"

#include "base/memory.h"
#include "markov/spread.h"

#include <string.h>

struct spreading {
    const ab_start *start;
    double *values;
};

static ab_status
spread_block(ab_context *ctx, void *argument, const struct ab_block *block)
{
    const struct spreading *job = argument;

    return ab_spread_start(ctx, block, job->start, job->values + block->base);
}

ab_status
ab_places_spread(ab_context *ctx, const ab_chain *chain, const ab_start *start, double *values)
{
    ab_start *resolved;

    BASE_TRY(ab_start_resolve(ctx, chain->dag->graph->network, start, &resolved));
    ab_status status =
        chain->lumping != NULL
            ? ab_lumping_spread(ctx, chain, resolved, values)
            : ab_each_block(ctx, chain->dag, spread_block, &(struct spreading){resolved, values});
    ab_start_free(resolved);
    return status;
}

ab_status
ab_places_publish(ab_context *ctx, const ab_chain *chain, const double *values, double *out)
{
    base_stage(ctx, "writing the result", ab_place_count(chain));
    for (uint32_t place = 0; place < ab_place_count(chain); place++) {
        bool exists = chain->lumping != NULL || ab_graph_has_node(chain->dag->graph, place);
        out[ab_place_index(chain, place)] = exists ? values[place] : NAN;
        BASE_TRY(base_poll_loop(ctx, place));
    }
    return AB_OK;
}

double
ab_greatest(const double *values, size_t count)
{
    double greatest = 0;

    for (size_t i = 0; i < count; i++)
        greatest = BASE_MAX(values[i], greatest);
    return greatest;
}

struct subchain_pass {
    const ab_chain *chain;
    struct ab_solver *solvers;
    ab_subchain_task *task;
    void *job;
};

static ab_status
run_subchain(ab_context *ctx, void *argument, const struct ab_block *block)
{
    const struct subchain_pass *pass = argument;
    const ab_chain *chain = pass->chain;
    const uint32_t *attractors = chain->dag->first_attractor + block->number;
    struct ab_subchain subchain = {chain,
                                   *block,
                                   {block->base, block->node_count},
                                   {attractors[0], attractors[1] - attractors[0]},
                                   pass->solvers};

    if (chain->lumping != NULL) {
        subchain.places.first = ab_place_of(chain, block->order[0] & AB_NODE_MASK);
        subchain.places.count =
            ab_place_of(chain, block->order[block->state_count - 1] & AB_NODE_MASK) + 1 -
            subchain.places.first;
    }
    return pass->task(ctx, pass->job, &subchain);
}

ab_status
ab_each_subchain(ab_context *ctx, const ab_chain *chain, ab_subchain_task *task, void *job)
{
    struct subchain_pass pass = {chain, ab_solvers_new(ctx), task, job};

    if (pass.solvers == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = ab_each_block(ctx, chain->dag, run_subchain, &pass);
    ab_solvers_free(ctx, pass.solvers);
    return status;
}

ab_status
ab_attractor_subchain(ab_context *ctx, const ab_chain *chain, size_t attractor,
                      ab_subchain_task *task, void *job)
{
    const ab_dag *dag = chain->dag;

    BASE_TRY(ab_check_attractor(ctx, dag, attractor));
    struct subchain_pass pass = {chain, ab_solvers_new(ctx), task, job};
    if (pass.solvers == NULL)
        return AB_ERR_NO_MEMORY;
    uint32_t block_states = (uint32_t)(dag->graph->state_count / dag->block_count);
    struct ab_block block = ab_dag_block(dag, dag->attractors[attractor].first / block_states);
    ab_status status = run_subchain(ctx, &pass, &block);
    ab_solvers_free(ctx, pass.solvers);
    return status;
}

/* The entries of the DAG's order that stand for an attractor's places. */
static struct ab_range
attractor_entries(const ab_chain *chain, size_t attractor)
{
    struct ab_range range = chain->dag->attractors[attractor];

    return (struct ab_range){range.first, chain->lumping != NULL ? 1 : range.count};
}

static uint32_t
entry_place(const struct ab_subchain *subchain, uint32_t at)
{
    return ab_place_of(subchain->chain, subchain->chain->dag->order[at] & AB_NODE_MASK) -
           subchain->places.first;
}

bool
ab_place_is_instant(const ab_chain *chain, uint32_t place)
{
    if (chain->lumping == NULL)
        return ab_chain_is_instant(chain, place);

    const uint32_t *first = chain->lumping->numbering.first + place;
    for (uint32_t at = first[0]; at < first[1]; at++)
        if (!ab_chain_is_instant(chain, chain->dag->order[at] & AB_NODE_MASK))
            return false;
    return true;
}

void
ab_subchain_mark(const struct ab_subchain *subchain, size_t attractor, double value, double *values)
{
    struct ab_range entries = attractor_entries(subchain->chain, attractor);

    for (uint32_t i = 0; i < entries.count; i++)
        values[entry_place(subchain, entries.first + i)] = value;
}

double
ab_subchain_sum(const struct ab_subchain *subchain, size_t attractor, const double *values)
{
    struct ab_range entries = attractor_entries(subchain->chain, attractor);
    struct ab_sum sum = {0, 0};

    for (uint32_t i = 0; i < entries.count; i++)
        ab_sum_add(&sum, values[entry_place(subchain, entries.first + i)]);
    return BASE_MAX(0, ab_sum_total(sum));
}

bool
ab_subchain_has_mass(const struct ab_subchain *subchain, const double *values)
{
    for (size_t i = 0; i < subchain->places.count; i++)
        if (values[i] != 0)
            return true;
    return false;
}

void
ab_subchain_clear_attractors(const struct ab_subchain *subchain, double *values)
{
    for (uint32_t i = 0; i < subchain->attractors.count; i++)
        ab_subchain_mark(subchain, subchain->attractors.first + i, 0, values);
}

ab_status
ab_subchain_solve(ab_context *ctx, const struct ab_subchain *subchain, enum ab_direction direction,
                  double tolerance, double *values, double *error)
{
    struct ab_pass pass = {subchain->chain, subchain->solvers, direction, values,
                           .tolerance = tolerance};

    *error = 0;
    if (subchain->chain->lumping != NULL)
        return ab_lumping_solve(ctx, subchain->chain->lumping, subchain->places, direction, values);
    BASE_TRY(ab_solve_block(ctx, &pass, &subchain->block));
    *error = pass.residual * (direction == AB_FORWARD ? pass.visits : 1);
    return AB_OK;
}

ab_status
ab_subchain_longest(ab_context *ctx, const struct ab_subchain *subchain, double *longest)
{
    const ab_chain *chain = subchain->chain;

    *longest = 1;
    if (chain->lumping != NULL || !ab_chain_iterates(chain, subchain->block.number))
        return AB_OK;
    struct ab_pass pass = {chain, subchain->solvers,
                           .values = BASE_NEW(ctx, double, subchain->places.count)};
    if (pass.values == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = ab_bound_longest(ctx, &pass, &subchain->block, longest);
    base_free(pass.values);
    return status;
}

ab_status
ab_subchain_reach(ab_context *ctx, const struct ab_subchain *subchain, size_t attractor,
                  double tolerance, double longest, double *values, double *error)
{
    if (subchain->attractors.count == 1) {
        for (size_t i = 0; i < subchain->places.count; i++)
            values[i] = 1;
        *error = 0;
        return AB_OK;
    }
    memset(values, 0, subchain->places.count * sizeof *values);
    ab_subchain_mark(subchain, attractor, 1, values);
    BASE_TRY(ab_subchain_solve(ctx, subchain, AB_BACKWARD, tolerance / longest, values, error));
    *error *= longest;
    return AB_OK;
}
