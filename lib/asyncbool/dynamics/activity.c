/*
 * Stationary activity. One state of an attractor is pinned: the time spent in each other state
 * between two visits to it is then an ordinary forward solve, and is in stationary proportion.
 *
 * Each unit of that solve's residual miscounts at most the longest expected time back to the pin.
 * So the pin is a state that the process visits often, and a rough backward solve bounds that time.
 */
#include "base/memory.h"
#include "base/random.h"
#include "dynamics/places.h"
#include "dynamics/slopes.h"
#include "markov/component.h"
#include "network/phenotypes.h"

#include <asyncbool/dynamics.h>

/* Of a solve that only bounds a time. */
#define ROUGH_TOLERANCE 0.5

#define ACTIVITY_TOLERANCE 1e-6
#define SLOPE_TOLERANCE 1e-6

/* Tighter residuals need arithmetic in twice the digits, which is several times slower. */
#define PLAIN_TOLERANCE 2e-13

enum {
    LONGEST_WALK = 1 << 18,
    FLIPS_PER_WAIT = 8 /* a guess, where some happen at once */
};

struct activity {
    struct ab_phenotypes phenotypes;
    uint32_t *holds; /* for each 32 phenotypes, a word for each node */
    size_t column_count;
    double *activities;
    double *errors;                 /* the greatest of each worker */
    struct ab_share_slopes *slopes; /* or NULL */
    double *slope_errors;
    double *times; /* for each node; or NULL */
};

/* An attractor without its pin. Nodes count from the start of the block. */
struct cycle {
    const struct ab_subchain *subchain;
    uint32_t *entries, count, pin;
    double *values;
};

static uint32_t
random_successor(const ab_chain *chain, uint32_t node, uint64_t *seed)
{
    const ab_graph *graph = chain->dag->graph;
    double left = base_random_unit(seed) * ab_chain_outflow(chain, node);
    struct ab_edge edge = ab_edges(graph, node);

    while (left >= 0 && ab_next_edge(&edge))
        left -= ab_edge_rate(chain, 0, &edge);
    return edge.target;
}

/* The node that a short walk visits most. Any other would be as right, with a looser bound. */
static ab_status
choose_pin(ab_context *ctx, struct cycle *cycle, const uint32_t *entries)
{
    const struct ab_block *block = &cycle->subchain->block;
    uint32_t node = cycle->pin = entries[0] & block->node_mask;
    uint64_t seed = 1, length = BASE_MIN(4 * (uint64_t)cycle->count, LONGEST_WALK);

    for (uint64_t step = 0; step < length; step++) {
        node = random_successor(cycle->subchain->chain, block->base + node, &seed) - block->base;
        if (++cycle->values[node] > cycle->values[cycle->pin])
            cycle->pin = node;
        BASE_TRY(base_poll_loop(ctx, step));
    }
    for (uint32_t i = 0, kept = 0; i <= cycle->count; i++)
        if ((entries[i] & block->node_mask) != cycle->pin)
            cycle->entries[kept++] = entries[i] & block->node_mask;
    return AB_OK;
}

static void
fill(const struct cycle *cycle, double value)
{
    for (uint32_t i = 0; i < cycle->count; i++)
        cycle->values[cycle->entries[i]] = value;
    cycle->values[cycle->pin] = 0;
}

/* `error` is as in ab_subchain_solve(). */
static ab_status
solve(ab_context *ctx, const struct cycle *cycle, enum ab_direction direction, double tolerance,
      double *error)
{
    const struct ab_subchain *subchain = cycle->subchain;
    struct ab_solver *solver = subchain->solvers + subchain->block.worker;
    struct ab_pass pass = {subchain->chain, subchain->solvers, direction, cycle->values,
                           .tolerance = tolerance};
    struct ab_sum visits = {0, 0};

    solver->residual = 0;
    BASE_TRY(ab_solve_component(ctx, &pass, &subchain->block, solver, cycle->entries, cycle->count,
                                &visits));
    *error = solver->residual * (direction == AB_FORWARD ? ab_sum_total(visits) : 1);
    return AB_OK;
}

/* Bounds the most flips in a unit of time, and the longest expected time back to the pin. */
static ab_status
bound_return(ab_context *ctx, const struct cycle *cycle, double *fastest, double *longest)
{
    const struct ab_subchain *subchain = cycle->subchain;
    double error;

    *fastest = *longest = 0;
    for (uint32_t i = 0; i < cycle->count; i++)
        *fastest = fmax(
            *fastest, ab_chain_outflow(subchain->chain, subchain->block.base + cycle->entries[i]));
    fill(cycle, 1);
    BASE_TRY(solve(ctx, cycle, AB_BACKWARD, ROUGH_TOLERANCE / *fastest, &error));
    for (uint32_t i = 0; i < cycle->count; i++)
        *longest = fmax(*longest, cycle->values[cycle->entries[i]]);
    *longest /= 1 - error * *fastest;
    return AB_OK;
}

/*
 * The same where time does not follow from the rates alone: it is discrete and counted in ticks, or
 * some flips take none. `fastest` is then a guess, which only steers the tolerance.
 */
static ab_status
bound_return_by_steps(ab_context *ctx, const struct cycle *cycle, double *fastest, double *longest)
{
    const ab_chain *chain = cycle->subchain->chain;
    double slowest = INFINITY, timed = 0, error;

    *longest = 0;
    for (uint32_t i = 0; i <= cycle->count; i++) {
        uint32_t node = i < cycle->count ? cycle->entries[i] : cycle->pin;
        double outflow = ab_chain_outflow(chain, cycle->subchain->block.base + node);

        cycle->values[node] = i < cycle->count ? outflow : 0;
        slowest = fmin(slowest, outflow);
        if (!ab_chain_is_instant(chain, cycle->subchain->block.base + node))
            timed = fmax(timed, outflow);
    }
    BASE_TRY(solve(ctx, cycle, AB_BACKWARD, ROUGH_TOLERANCE, &error));
    for (uint32_t i = 0; i < cycle->count; i++)
        *longest = fmax(*longest, cycle->values[cycle->entries[i]]);
    *longest /= (1 - error) * (ab_chain_tick(chain) > 0 ? 1 : slowest);
    *fastest = ab_chain_tick(chain) > 0 ? 1 : FLIPS_PER_WAIT * fmax(timed, slowest);
    return AB_OK;
}

/* Leaves the time in each state for each unit in the pin, and a bound on their summed error. */
static ab_status
find_times(ab_context *ctx, const struct cycle *cycle, double *error)
{
    const ab_chain *chain = cycle->subchain->chain;
    const ab_graph *graph = chain->dag->graph;
    uint32_t base = cycle->subchain->block.base;
    double fastest, longest;

    bool by_steps = ab_chain_tick(chain) > 0 || chain->instant != NULL;
    BASE_TRY((by_steps ? bound_return_by_steps : bound_return)(ctx, cycle, &fastest, &longest));
    fill(cycle, 0);
    for (struct ab_edge edge = ab_edges(graph, base + cycle->pin); ab_next_edge(&edge);)
        cycle->values[edge.target - base] = ab_edge_rate(chain, 0, &edge);
    double scale = fastest * longest;
    double tolerance =
        fmin(fmax(AB_TOLERANCE / scale, PLAIN_TOLERANCE), ACTIVITY_TOLERANCE / 2 / scale);
    BASE_TRY(solve(ctx, cycle, AB_FORWARD, tolerance, error));
    cycle->values[cycle->pin] = 1;
    *error *= longest;
    return AB_OK;
}

static void
add_state(const struct activity *job, const ab_graph *graph, uint32_t node, double time,
          double *row)
{
    uint32_t variables = graph->network->variable_count;

    for (uint32_t v = 0; v < variables; v++)
        row[v] += time * ab_graph_value(graph, node, v);
    for (size_t i = 0; i < job->phenotypes.count; i++)
        row[variables + i] += time * (job->holds[i / 32 * graph->node_count + node] >> i % 32 & 1);
}

/* The mean wait in a node of the block. */
static double
wait_in(const struct cycle *cycle, uint32_t node)
{
    const ab_chain *chain = cycle->subchain->chain;

    return ab_chain_tick(chain) > 0
               ? 1
               : 1 / ab_chain_outflow(chain, cycle->subchain->block.base + node);
}

/* From each state until the pin is reached, the expected... */
enum sum_kind {
    FLIPS,
    TIME_OFF, /* ...time for which the first phenotype does not hold */
    TIME_ON,
    SUM_KINDS
};

struct sums_to_pin {
    double *values[SUM_KINDS]; /* by node of the block */
    double errors[SUM_KINDS];  /* for each flip on the way */
    double largest[SUM_KINDS];
};

static ab_status
sum_to_pin(ab_context *ctx, const struct activity *job, struct cycle cycle, enum sum_kind kind,
           double tolerance, struct sums_to_pin *sums)
{
    const ab_chain *chain = cycle.subchain->chain;
    uint32_t base = cycle.subchain->block.base;

    cycle.values = sums->values[kind];
    cycle.values[cycle.pin] = 0;
    for (uint32_t i = 0; i < cycle.count; i++) {
        uint32_t node = cycle.entries[i];
        bool counts = TIME_OFF + (job->holds[base + node] & 1) == kind;
        cycle.values[node] = ab_chain_outflow(chain, base + node) *
                             (kind == FLIPS ? 1 : counts * wait_in(&cycle, node));
    }
    BASE_TRY(solve(ctx, &cycle, AB_BACKWARD, tolerance, &sums->errors[kind]));
    sums->largest[kind] = 0;
    for (uint32_t i = 0; i < cycle.count; i++)
        sums->largest[kind] = fmax(sums->largest[kind], cycle.values[cycle.entries[i]]);
    return AB_OK;
}

/* The time by which the phenotype is ahead of its share, from a node until the pin. */
static double
lead_from(const struct sums_to_pin *sums, double share, uint32_t node)
{
    return (1 - share) * sums->values[TIME_ON][node] - share * sums->values[TIME_OFF][node];
}

/* Adds the flips of one node, which are taken `scale` times as often as their rates say. */
static void
add_flips(const struct cycle *cycle, const struct sums_to_pin *sums, double share, uint32_t node,
          double scale, double *row)
{
    const ab_chain *chain = cycle->subchain->chain;
    const ab_graph *graph = chain->dag->graph;
    uint32_t base = cycle->subchain->block.base;
    double before = ab_chain_tick(chain) > 0 ? 0 : lead_from(sums, share, node);

    /* In discrete time a weight changes no wait, so a flip only takes the place of the others. */
    for (struct ab_edge edge = ab_edges(graph, base + node);
         ab_chain_tick(chain) > 0 && ab_next_edge(&edge);)
        before += ab_edge_rate(chain, 0, &edge) * lead_from(sums, share, edge.target - base) /
                  ab_chain_outflow(chain, base + node);
    for (struct ab_edge edge = ab_edges(graph, base + node); ab_next_edge(&edge);) {
        uint32_t variable = ab_edge_variable(graph, &edge);
        row[2 * variable + ab_graph_value(graph, base + node, variable)] +=
            scale * ab_edge_rate(chain, 0, &edge) *
            (lead_from(sums, share, edge.target - base) - before);
    }
}

/*
 * The slope of a share sums, over the flips with one weight, how often each is taken times the lead
 * that it gains. The cycle has its times, whose sum is `total` and whose relative error is `error`.
 */
static ab_status
find_slopes(ab_context *ctx, const struct activity *job, const struct cycle *cycle,
            struct sums_to_pin *sums, double share, double total, double error, double *row)
{
    const struct ab_block *block = &cycle->subchain->block;
    const ab_chain *chain = cycle->subchain->chain;
    double flux = 0, fastest = 0;

    for (uint32_t i = 0; i <= cycle->count; i++) {
        uint32_t node = i < cycle->count ? cycle->entries[i] : cycle->pin;
        flux += cycle->values[node] * ab_chain_outflow(chain, block->base + node) / total;
        if (!ab_chain_is_instant(chain, block->base + node))
            fastest = fmax(fastest, 1 / wait_in(cycle, node));
    }
    BASE_TRY(sum_to_pin(ctx, job, *cycle, FLIPS, 0.5, sums));
    double longest = sums->largest[FLIPS] / (1 - sums->errors[FLIPS]), lead_error = 0;
    for (enum sum_kind kind = TIME_OFF; kind <= TIME_ON; kind++) {
        BASE_TRY(sum_to_pin(ctx, job, *cycle, kind, SLOPE_TOLERANCE / (flux * longest), sums));
        lead_error +=
            sums->errors[kind] * longest + sums->largest[kind] * (error + chain->rounding);
    }
    double lead = lead_error;
    for (uint32_t i = 0; i <= cycle->count; i++) {
        uint32_t node = i < cycle->count ? cycle->entries[i] : cycle->pin;
        add_flips(cycle, sums, share, node, cycle->values[node] / total, row);
        lead = fmax(lead, fabs(lead_from(sums, share, node)) + lead_error);
        BASE_TRY(base_poll_loop(ctx, i));
    }
    double *kept = &job->slope_errors[block->worker];
    *kept = fmax(*kept, 2 * flux * lead_error + 4 * lead * error * fmax(fastest, flux));
    return AB_OK;
}

static ab_status
average_cycle(ab_context *ctx, const struct activity *job, struct cycle *cycle,
              const uint32_t *entries, size_t attractor, struct sums_to_pin *sums)
{
    const struct ab_block *block = &cycle->subchain->block;
    size_t variables = block->graph->network->variable_count;
    double *row = job->activities + attractor * job->column_count;
    double total = 0, error;

    BASE_TRY(choose_pin(ctx, cycle, entries));
    BASE_TRY(find_times(ctx, cycle, &error));
    for (uint32_t i = 0; i <= cycle->count; i++) {
        uint32_t node = entries[i] & block->node_mask;
        double time = cycle->values[node];
        if (ab_chain_tick(cycle->subchain->chain) > 0)
            time *= ab_chain_outflow(cycle->subchain->chain, block->base + node);
        add_state(job, block->graph, block->base + node, time, row);
        total += time;
        if (job->times != NULL)
            job->times[block->base + node] = fmax(time, 0);
        BASE_TRY(base_poll_loop(ctx, i));
    }
    for (size_t column = 0; column < job->column_count; column++)
        row[column] /= total;
    error = error / total + 2 * cycle->subchain->chain->rounding + 2 * AB_ROUNDOFF * cycle->count;
    if (!isfinite(total) || !(error <= ACTIVITY_TOLERANCE))
        return base_fail(ctx, AB_ERR_NUMERIC,
                         "the activity in an attractor of %u states cannot be found within %g; "
                         "bring the weights or rates closer together",
                         cycle->count + 1, ACTIVITY_TOLERANCE);
    job->errors[block->worker] = fmax(job->errors[block->worker], error);
    if (job->slopes == NULL || row[variables] == 0 || row[variables] == 1)
        return AB_OK;
    for (int kind = 0; kind < SUM_KINDS; kind++)
        if (sums->values[kind] == NULL &&
            (sums->values[kind] = BASE_NEW(ctx, double, cycle->subchain->places.count)) == NULL)
            return AB_ERR_NO_MEMORY;
    return find_slopes(ctx, job, cycle, sums, row[variables], total, error,
                       job->slopes->rows + attractor * 2 * variables);
}

static ab_status
average_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct activity *job = argument;
    const ab_dag *dag = subchain->chain->dag;
    struct cycle cycle = {.subchain = subchain};
    struct sums_to_pin sums = {0};
    ab_status status = AB_OK;

    for (uint32_t i = 0; i < subchain->attractors.count && status == AB_OK; i++) {
        size_t attractor = subchain->attractors.first + i;
        const uint32_t *entries = dag->order + dag->attractors[attractor].first;
        double *row = job->activities + attractor * job->column_count;

        memset(row, 0, job->column_count * sizeof *row);
        if ((cycle.count = dag->attractors[attractor].count - 1) == 0) {
            add_state(job, dag->graph, entries[0] & AB_NODE_MASK, 1, row);
            continue;
        }
        if (cycle.values == NULL)
            cycle.values = BASE_NEW(ctx, double, subchain->places.count);
        cycle.entries = BASE_NEW(ctx, uint32_t, cycle.count);
        status = cycle.values != NULL && cycle.entries != NULL
                     ? average_cycle(ctx, job, &cycle, entries, attractor, &sums)
                     : AB_ERR_NO_MEMORY;
        base_free(cycle.entries);
    }
    base_free(cycle.values);
    for (int kind = 0; kind < SUM_KINDS; kind++)
        base_free(sums.values[kind]);
    return status;
}

static ab_status
average_all(ab_context *ctx, const ab_chain *chain, struct activity *job, double *error_bound)
{
    const ab_graph *graph = chain->dag->graph;
    size_t count = job->phenotypes.count;

    job->holds = BASE_NEW(ctx, uint32_t, (count + 31) / 32 * (uint64_t)graph->node_count);
    job->errors = BASE_NEW(ctx, double, ctx->threads);
    job->slope_errors = BASE_NEW(ctx, double, ctx->threads);
    if (job->holds == NULL || job->slope_errors == NULL || job->errors == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t first = 0; first < count; first += 32)
        BASE_TRY(ab_graph_evaluate(
            ctx, graph, &job->phenotypes.circuit.logic, job->phenotypes.literals + first,
            (unsigned)BASE_MIN(count - first, 32), job->holds + first / 32 * graph->node_count));
    base_stage(ctx, "finding stationary activity", 0);
    BASE_TRY(ab_each_subchain(ctx, chain, average_subchain, job));
    *error_bound = ab_greatest(job->errors, ctx->threads);
    if (job->slopes != NULL)
        job->slopes->error = ab_greatest(job->slope_errors, ctx->threads);
    return AB_OK;
}

static void
clear_job(struct activity *job)
{
    ab_phenotypes_clear(&job->phenotypes);
    base_free(job->holds);
    base_free(job->errors);
    base_free(job->slope_errors);
}

ab_status
ab_chain_shares(ab_context *ctx, const ab_chain *chain, const char *const *phenotypes,
                size_t phenotype_count, double *activities, double *error_bound,
                struct ab_share_slopes *slopes)
{
    if (chain->lumping != NULL)
        return base_fail(
            ctx, AB_ERR_ARGUMENT,
            "the component chain does not look inside an attractor; use the state chain");
    const ab_network *network = chain->dag->graph->network;
    struct activity job = {.column_count = network->variable_count + phenotype_count,
                           .activities = activities,
                           .slopes = slopes};

    ab_status status =
        ab_phenotypes_parse(ctx, network, phenotypes, phenotype_count, &job.phenotypes);
    if (status == AB_OK)
        status = average_all(ctx, chain, &job, error_bound);
    clear_job(&job);
    return status;
}

ab_status
ab_chain_activities(ab_context *ctx, const ab_chain *chain, const char *const *phenotypes,
                    size_t phenotype_count, double *activities, double *error_bound)
{
    BASE_REQUIRE(ctx, chain && activities && error_bound);
    return ab_chain_shares(ctx, chain, phenotypes, phenotype_count, activities, error_bound, NULL);
}

ab_status
ab_chain_occupancy(ab_context *ctx, const ab_chain *chain, double *times, double *error_bound)
{
    size_t width = chain->dag->graph->network->variable_count;
    struct activity job = {.column_count = width,
                           .activities =
                               base_alloc(ctx, chain->dag->attractor_count, width * sizeof(double)),
                           .times = times};
    ab_status status =
        job.activities != NULL ? average_all(ctx, chain, &job, error_bound) : AB_ERR_NO_MEMORY;

    base_free(job.activities);
    clear_job(&job);
    return status;
}
