/*
 * The derivative of an attractor's probability by every weight, from one adjoint solve.
 *
 * With h the probability from each place, w dP/dw sums, over the edges that have the weight w,
 * how often the edge is taken times what taking it gains: h after it, less the mean of h after
 * any edge of its state. A forward solve gives how often, and the backward one gives h.
 */
#include "base/memory.h"
#include "base/parallel.h"
#include "dynamics/places.h"
#include "dynamics/slopes.h"

#include <asyncbool/dynamics.h>

#include <string.h>

#define NANOSECONDS_PER_NODE 10.0

/* Nodes are summed in at most so many groups, the same for any number of threads. */
enum {
    GROUPS = 64,
    LEAST_GROUP = 1 << 12
};

struct tally {
    double gain, flux;
};

struct sensitivity {
    const double *outcomes; /* of each attractor; NULL for 1 in this one, and 0 in the others */
    double outcome_error;
    size_t attractor, flip_count;
    double *sensitivities, *bounds;
    double *times; /* by place of the whole chain: the start, and then the time spent */
    double *reach; /* by place of the subchain */
    const struct ab_subchain *subchain;
    uint32_t group_nodes;
    struct tally *tallies; /* for each group and flip */
};

BASE_INLINE double
reach_from(const struct sensitivity *job, uint32_t node, bool lumped)
{
    return job->reach[(lumped ? ab_place_of(job->subchain->chain, node) : node) -
                      job->subchain->places.first];
}

BASE_INLINE void
tally_node(const struct sensitivity *job, uint32_t node, double time, double mean,
           struct tally *tallies, bool lumped)
{
    const ab_chain *chain = job->subchain->chain;
    const ab_graph *graph = chain->dag->graph;

    for (struct ab_edge edge = ab_edges(graph, node); ab_next_edge(&edge);) {
        uint32_t variable = ab_edge_variable(graph, &edge);
        bool down =
            edge.targets == NULL ? edge.target < node : ab_graph_value(graph, node, variable);
        struct tally *tally = &tallies[2 * variable + down];
        double flux = time * ab_edge_rate(chain, 0, &edge);
        tally->gain += flux * (reach_from(job, edge.target, lumped) - mean);
        tally->flux += flux;
    }
}

/* A component's steps are shared evenly among its states. */
static void
tally_member(const struct sensitivity *job, uint32_t node, struct tally *tallies)
{
    const ab_chain *chain = job->subchain->chain;
    const ab_graph *graph = chain->dag->graph;
    uint32_t place = ab_place_of(chain, node);

    if (place == AB_NO_COMPONENT || job->times[place] == 0)
        return;
    const uint32_t *first = chain->lumping->numbering.first + place;
    double steps = job->times[place] * ab_place_pace(chain, place, AB_CLOCK_STEPS);
    double outflow = ab_chain_outflow(chain, node), sum = 0;
    for (struct ab_edge edge = ab_edges(graph, node); ab_next_edge(&edge);)
        sum += ab_edge_rate(chain, 0, &edge) * reach_from(job, edge.target, true);
    tally_node(job, node, steps / (first[1] - first[0]) / outflow, sum / outflow, tallies, true);
}

static ab_status
tally_group(ab_context *ctx, void *argument, size_t group, unsigned worker)
{
    const struct sensitivity *job = argument;
    const struct ab_block *block = &job->subchain->block;
    struct tally *tallies = job->tallies + group * job->flip_count;
    uint32_t first = (uint32_t)group * job->group_nodes;

    (void)worker;
    for (uint32_t i = first; i < BASE_MIN(first + job->group_nodes, block->node_count); i++) {
        uint32_t node = block->base + i;
        if (job->subchain->chain->lumping != NULL)
            tally_member(job, node, tallies);
        else if (job->times[node] != 0)
            tally_node(job, node, job->times[node], job->reach[i], tallies, false);
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

/* Every gain errs by at most `gain_error`, and all the fluxes by `flux_error` together. */
static ab_status
tally_edges(ab_context *ctx, struct sensitivity *job, double gain_error, double flux_error)
{
    uint32_t nodes = job->subchain->block.node_count;

    job->group_nodes = BASE_MAX((nodes - 1) / GROUPS + 1, LEAST_GROUP);
    size_t groups = (nodes - 1) / job->group_nodes + 1;
    base_free(job->tallies);
    if ((job->tallies = BASE_NEW(ctx, struct tally, groups * job->flip_count)) == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(base_parallel(ctx, base_workers(ctx, groups, NANOSECONDS_PER_NODE * nodes), groups,
                           tally_group, job));
    gain_error += AB_ROUNDOFF * (double)(BASE_MIN(nodes, job->group_nodes) + groups);
    for (size_t flip = 0; flip < job->flip_count; flip++) {
        double flux = 0;
        for (size_t group = 0; group < groups; group++) {
            job->sensitivities[flip] += job->tallies[group * job->flip_count + flip].gain;
            flux += job->tallies[group * job->flip_count + flip].flux;
        }
        job->bounds[flip] += flux * gain_error + flux_error;
        if (!isfinite(job->bounds[flip]))
            return ab_check_bound(ctx, NAN);
    }
    return AB_OK;
}

static ab_status
differentiate(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    struct sensitivity *job = argument;
    double *times = job->times + subchain->places.first, longest, misplaced, reach_error;

    if (subchain->attractors.count == 1 || !ab_subchain_has_mass(subchain, times))
        return AB_OK;
    job->subchain = subchain;
    base_free(job->reach);
    if ((job->reach = BASE_NEW(ctx, double, subchain->places.count)) == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_subchain_longest(ctx, subchain, &longest));
    for (size_t i = 0, a = subchain->attractors.first; i < subchain->attractors.count; i++, a++)
        ab_subchain_mark(subchain, a,
                         job->outcomes != NULL ? job->outcomes[a] : a == job->attractor,
                         job->reach);
    BASE_TRY(ab_subchain_solve(ctx, subchain, AB_BACKWARD, AB_TOLERANCE / longest, job->reach,
                               &reach_error));
    reach_error = reach_error * longest + job->outcome_error;
    BASE_TRY(
        ab_subchain_solve(ctx, subchain, AB_FORWARD, AB_TOLERANCE / longest, times, &misplaced));
    ab_subchain_clear_attractors(subchain, times);
    return tally_edges(ctx, job, 2 * reach_error + 4 * ab_places_rounding(subchain->chain),
                       misplaced * longest);
}

/* The blocks in which the outcomes differ, one after another, so that the sums have one order. */
static ab_status
differentiate_blocks(ab_context *ctx, const ab_chain *chain, struct sensitivity *job)
{
    const uint32_t *first = chain->dag->first_attractor;

    for (uint32_t block = 0; block < chain->dag->block_count; block++) {
        bool differ = false;
        for (uint32_t a = first[block] + 1; a < first[block + 1]; a++)
            differ |= job->outcomes[a] != job->outcomes[a - 1] || job->outcome_error > 0;
        if (differ)
            BASE_TRY(ab_attractor_subchain(ctx, chain, first[block], differentiate, job));
    }
    return AB_OK;
}

static ab_status
find_sensitivities(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                   struct sensitivity job)
{
    job.flip_count = 2 * (size_t)chain->dag->graph->network->variable_count;
    if ((job.times = BASE_NEW(ctx, double, ab_place_count(chain))) == NULL)
        return AB_ERR_NO_MEMORY;

    memset(job.sensitivities, 0, job.flip_count * sizeof *job.sensitivities);
    memset(job.bounds, 0, job.flip_count * sizeof *job.bounds);
    base_stage(ctx, "finding sensitivities", 0);
    ab_status status = ab_places_spread(ctx, chain, start, job.times);
    if (status == AB_OK)
        status = job.outcomes != NULL
                     ? differentiate_blocks(ctx, chain, &job)
                     : ab_attractor_subchain(ctx, chain, job.attractor, differentiate, &job);
    base_free(job.times);
    base_free(job.reach);
    base_free(job.tallies);
    return status;
}

ab_status
ab_chain_sensitivities(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                       size_t attractor, double *sensitivities, double *error_bounds)
{
    BASE_REQUIRE(ctx, chain && sensitivities && error_bounds);
    return find_sensitivities(ctx, chain, start,
                              (struct sensitivity){.attractor = attractor,
                                                   .sensitivities = sensitivities,
                                                   .bounds = error_bounds});
}

ab_status
ab_chain_outcome_slopes(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                        const double *outcomes, double outcome_error, double *slopes,
                        double *error_bounds)
{
    return find_sensitivities(ctx, chain, start,
                              (struct sensitivity){outcomes, outcome_error, .sensitivities = slopes,
                                                   .bounds = error_bounds});
}
