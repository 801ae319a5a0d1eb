#include "analysis/shares.h"

#include "base/memory.h"
#include "graph/reached.h"
#include "markov/chain.h"
#include "reduce/reduce.h"
#include "subspace/cubes.h"

#include <string.h>

ab_status
ab_find_activities(ab_context *ctx, const struct ab_request *request, const ab_chain *chain,
                   double **activities, double *error, struct ab_share_slopes *slopes)
{
    size_t count = request->options.phenotype_count;

    *activities = base_alloc(ctx, chain->dag->attractor_count,
                             (request->network->variable_count + count) * sizeof(double));
    if (*activities == NULL)
        return AB_ERR_NO_MEMORY;
    return ab_chain_shares(ctx, chain, request->options.phenotypes, count, *activities, error,
                           slopes);
}

/* Attractors to solve, as the variables upstream of the phenotypes see them. */
struct selection {
    uint32_t count;
    uint32_t *endpoints;
    uint64_t *members; /* a state of each */
};

static ab_status
read_shares(ab_context *ctx, const struct ab_request *request, const ab_chain *chain,
            const struct selection *chosen, struct ab_shares *shares)
{
    const ab_dag *dag = chain->dag;
    struct ab_state_set nodes = ab_list_state_set(dag->graph);
    size_t count = request->phenotypes.count;
    size_t width = request->network->variable_count + request->options.phenotype_count;
    uint32_t *attractor_of = BASE_NEW(ctx, uint32_t, nodes.count);
    double *activities = NULL, error = 0;
    size_t flips = shares->keeps_slopes ? 2 * (size_t)request->network->variable_count : 0;
    struct ab_share_slopes slopes = {BASE_NEW(ctx, double, (uint64_t)dag->attractor_count *flips),
                                     0};
    ab_status status = attractor_of != NULL && slopes.rows != NULL
                           ? ab_find_activities(ctx, request, chain, &activities, &error,
                                                flips > 0 ? &slopes : NULL)
                           : AB_ERR_NO_MEMORY;

    for (uint32_t a = 0; a < dag->attractor_count && status == AB_OK; a++)
        for (uint32_t i = 0; i < dag->attractors[a].count; i++)
            attractor_of[dag->order[dag->attractors[a].first + i] & AB_NODE_MASK] = a;
    for (uint32_t k = 0; k < chosen->count && status == AB_OK; k++) {
        size_t a = attractor_of[ab_state_set_find(&nodes, chosen->members + k * nodes.words)];
        double *values = shares->values + chosen->endpoints[k] * count;
        if (flips > 0) {
            double **row = &shares->slopes[chosen->endpoints[k]];
            *row = base_copy(ctx, slopes.rows + a * flips, flips, sizeof **row);
            status = *row != NULL ? AB_OK : AB_ERR_NO_MEMORY;
            shares->slope_error = BASE_MAX(shares->slope_error, slopes.error);
        }
        for (size_t i = 0; i < count && status == AB_OK; i++) {
            shares->unknown -= isnan(values[i]) != 0;
            values[i] = activities[(a + 1) * width - count + i];
        }
        shares->error = BASE_MAX(shares->error, error);
    }
    base_free(activities);
    base_free(attractor_of);
    base_free(slopes.rows);
    /* Shares that the solver cannot bound stay unknown, and are left to runs. */
    return status == AB_ERR_NUMERIC ? AB_OK : status;
}

static ab_status
start_in_members(ab_context *ctx, const ab_network *network, const struct selection *chosen,
                 ab_start **out)
{
    size_t n = network->variable_count, words = ab_state_words(network);
    const char **states = BASE_NEW(ctx, const char *, chosen->count);
    char *digits = base_alloc(ctx, chosen->count, n + 1);
    ab_status status = states != NULL && digits != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t i = 0; i < chosen->count && status == AB_OK; i++) {
        states[i] = digits + i * (n + 1);
        for (size_t v = 0; v < n; v++)
            digits[i * (n + 1) + v] = (char)('0' + ab_state_bit(chosen->members + i * words, v));
    }
    if (status == AB_OK)
        status = ab_start_from_patterns(ctx, network, states, NULL, chosen->count, out);
    base_free((void *)states);
    base_free(digits);
    return status;
}

static ab_status
solve_selection(ab_context *ctx, const struct ab_request *request, const struct selection *chosen,
                struct ab_shares *shares)
{
    ab_start *start = NULL;
    ab_graph *graph = NULL;
    ab_chain *chain = NULL;
    ab_status status = start_in_members(ctx, shares->network, chosen, &start);

    if (status == AB_OK)
        status = ab_graph_explore_within(ctx, shares->network, start, INFINITY, &graph);
    if (status == AB_OK)
        status = ab_chain_of_graph(ctx, graph, request->options.weights, &chain);
    if (status == AB_OK)
        status = read_shares(ctx, request, chain, chosen, shares);
    ab_chain_free(chain);
    ab_graph_free(graph);
    ab_start_free(start);
    return status;
}

/* The time limit is lifted once there is a sample to keep. Shares that it cuts off stay unknown. */
static ab_status
solve_in_time(ab_context *ctx, const struct ab_request *request, const struct selection *chosen,
              struct ab_shares *shares)
{
    struct ab_deadline outer = ab_resume_deadline(ctx, request);
    ab_status status = solve_selection(ctx, request, chosen, shares);

    ab_deadline_restore(ctx, outer);
    return status == AB_ERR_TIME_LIMIT && outer.time == 0 ? ab_keep_at_limit(ctx, request, status)
                                                          : status;
}

/* Writes a state of an attractor in the network of the shares, and returns a bound on its size. */
static double
project(const struct ab_tally *tally, uint32_t endpoint, const ab_network *network,
        uint64_t *member)
{
    const uint64_t *flags = ab_state_set_state(&tally->cubes, endpoint) + tally->words;
    int oscillating = 0;

    memcpy(member, tally->members + endpoint * tally->words, tally->words * sizeof *member);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        if (network->variables[v].fixed != 0)
            oscillating += ab_state_bit(flags, v);
        else if (ab_state_bit(member, v))
            ab_state_flip(member, v);
    }
    return BASE_MIN(ldexp(1, oscillating), tally->endpoints[endpoint].size);
}

static bool
is_worth_solving(const struct ab_tally *tally, uint32_t endpoint, const double *shares,
                 size_t count)
{
    bool unknown = false;

    for (size_t i = 0; i < count; i++)
        unknown |= isnan(shares[endpoint * count + i]) != 0;
    return unknown && !ab_endpoint_is_trap(&tally->endpoints[endpoint]) &&
           (tally->endpoints[endpoint].hits > 0 || tally->trajectories == 0);
}

ab_status
ab_shares_solve(ab_context *ctx, const struct ab_request *request, const struct ab_tally *tally,
                double states, struct ab_shares *shares)
{
    struct selection chosen = {0, BASE_NEW(ctx, uint32_t, tally->cubes.count),
                               BASE_NEW(ctx, uint64_t, tally->words * tally->cubes.count)};
    ab_status status =
        chosen.endpoints != NULL && chosen.members != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t e = 0; e < tally->cubes.count && status == AB_OK; e++) {
        if (!is_worth_solving(tally, e, shares->values, request->phenotypes.count))
            continue;
        double size =
            project(tally, e, shares->network, chosen.members + chosen.count * tally->words);
        if (size <= states) {
            states -= size;
            chosen.endpoints[chosen.count++] = e;
        } else if (tally->trajectories == 0) {
            chosen.count = 0; /* a sample must follow, and will tell which are worth it */
            break;
        }
    }
    if (chosen.count > 0)
        status = solve_in_time(ctx, request, &chosen, shares);
    base_free(chosen.endpoints);
    base_free(chosen.members);
    return status;
}

static ab_status
find_upstream(ab_context *ctx, const struct ab_request *request, struct ab_shares *shares)
{
    const struct ab_phenotypes *phenotypes = &request->phenotypes;
    size_t n = request->network->variable_count;
    bool *any = BASE_NEW(ctx, bool, n);

    shares->upstream = base_alloc(ctx, phenotypes->count, n * sizeof(bool));
    ab_status status = any != NULL && shares->upstream != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < phenotypes->count && status == AB_OK; i++) {
        status = ab_upstream_find(ctx, request->network, &phenotypes->circuit.logic,
                                  &phenotypes->literals[i], 1, shares->upstream + i * n);
        for (size_t v = 0; v < n; v++)
            any[v] |= shares->upstream[i * n + v];
    }
    if (status == AB_OK)
        status = ab_reduce_to_upstream(ctx, request->network, any, &shares->network);
    base_free(any);
    return status;
}

ab_status
ab_shares_read(ab_context *ctx, const struct ab_request *request, const struct ab_tally *tally,
               struct ab_shares *shares)
{
    const struct ab_phenotypes *phenotypes = &request->phenotypes;
    uint64_t cells = tally->cubes.count * (uint64_t)phenotypes->count;
    uint8_t *verdicts = BASE_NEW(ctx, uint8_t, cells);
    ab_status status = AB_ERR_NO_MEMORY;

    shares->values = BASE_NEW(ctx, double, cells);
    shares->count = tally->cubes.count;
    if (verdicts != NULL && shares->values != NULL)
        status = ab_cubes_judge(ctx, request->network, &phenotypes->circuit.logic,
                                phenotypes->literals, phenotypes->count, tally->cubes.states,
                                tally->cubes.words, tally->cubes.count, verdicts);
    for (uint64_t cell = 0; cell < cells && status == AB_OK; cell++) {
        shares->unknown += verdicts[cell] == AB_PERHAPS;
        shares->values[cell] =
            verdicts[cell] == AB_PERHAPS ? NAN : (double)(verdicts[cell] == AB_ALWAYS);
    }
    base_free(verdicts);
    return status;
}

ab_status
ab_shares_keep_runs(ab_context *ctx, const struct ab_request *request, const struct ab_tally *tally,
                    struct ab_shares *shares)
{
    if (shares->unknown == 0)
        return AB_OK;
    shares->runs =
        base_alloc(ctx, tally->cubes.count, request->phenotypes.count * sizeof *shares->runs);
    return shares->runs != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_shares_clear(struct ab_shares *shares)
{
    base_free(shares->values);
    base_free(shares->upstream);
    base_free(shares->runs);
    ab_network_free(shares->network);
    for (size_t e = 0; e < shares->slope_count; e++)
        base_free(shares->slopes[e]);
    base_free((void *)shares->slopes);
    *shares = (struct ab_shares){.keeps_slopes = shares->keeps_slopes};
}

ab_status
ab_shares_find(ab_context *ctx, const struct ab_request *request, const struct ab_tally *tally,
               struct ab_shares *shares)
{
    ab_shares_clear(shares);
    if (request->phenotypes.count == 0)
        return AB_OK;
    BASE_TRY(ab_shares_read(ctx, request, tally, shares));
    if (shares->unknown == 0)
        return AB_OK;
    if (shares->keeps_slopes) {
        if ((shares->slopes = BASE_NEW(ctx, double *, tally->cubes.count)) == NULL)
            return AB_ERR_NO_MEMORY;
        shares->slope_count = tally->cubes.count;
    }
    BASE_TRY(find_upstream(ctx, request, shares));
    return ab_shares_solve(ctx, request, tally,
                           ab_budget_states(AB_BUDGET_SOLVED_ATTRACTORS, request->options.effort),
                           shares);
}
