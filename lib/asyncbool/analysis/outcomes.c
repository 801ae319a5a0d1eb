#include "analysis/outcomes.h"

#include "base/memory.h"
#include "graph/reached.h"
#include "markov/chain.h"
#include "network/upstream.h"
#include "sampling/dwell.h"
#include "subspace/cubes.h"

#include <asyncbool/dynamics.h>
#include <string.h>

/*
 * For an effort of 1: the most states, of all attractors together, to solve beside a sample; and
 * the most to solve once runs have failed to mix.
 */
#define SOLVED_STATES 0x1p16
#define SLOW_SOLVED_STATES 0x1p20

/* A row for each attractor, with the variables before the phenotypes; for base_free(). */
static ab_status
find_activities(ab_context *ctx, const struct ab_request *request, const ab_chain *chain,
                double **activities, double *error)
{
    size_t count = request->phenotypes.count;

    *activities = base_alloc(ctx, chain->dag->attractor_count,
                             (request->network->variable_count + count) * sizeof(double));
    if (*activities == NULL)
        return AB_ERR_NO_MEMORY;
    return ab_chain_activities(ctx, chain, (const char *const *)request->options.phenotypes, count,
                               *activities, error);
}

static void
set_outcome(const struct ab_request *request, size_t phenotype, double value, double error)
{
    ab_analysis *result = request->result;

    result->phenotypes[phenotype] =
        ab_estimate_within(BASE_MIN(value, 1), result->figures[AB_FIGURE_ERROR_BOUND] + error);
}

ab_status
ab_outcomes_of_chain(ab_context *ctx, const struct ab_request *request, const ab_chain *chain,
                     const double *probabilities)
{
    size_t count = request->phenotypes.count, variables = request->network->variable_count;
    double *activities = NULL, error = 0;
    ab_status status =
        count > 0 ? find_activities(ctx, request, chain, &activities, &error) : AB_OK;

    for (size_t i = 0; i < count && status == AB_OK; i++) {
        double sum = 0;
        for (size_t a = 0; a < chain->dag->attractor_count; a++)
            sum += probabilities[a] * activities[a * (variables + count) + variables + i];
        set_outcome(request, i, sum, error);
    }
    base_free(activities);
    return status;
}

/* Attractors to solve, as the variables upstream of the phenotypes see them. */
struct selection {
    uint32_t count;
    uint32_t *endings;
    uint64_t *members; /* a state of each */
};

static ab_status
read_shares(ab_context *ctx, const struct ab_request *request, const ab_chain *chain,
            const struct selection *chosen, struct ab_shares *shares)
{
    const ab_dag *dag = chain->dag;
    struct ab_state_set nodes = ab_list_state_set(dag->graph);
    size_t count = request->phenotypes.count, variables = request->network->variable_count;
    uint32_t *attractor_of = BASE_NEW(ctx, uint32_t, nodes.count);
    double *activities = NULL, error = 0;
    ab_status status = attractor_of != NULL
                           ? find_activities(ctx, request, chain, &activities, &error)
                           : AB_ERR_NO_MEMORY;

    for (uint32_t a = 0; a < dag->attractor_count && status == AB_OK; a++)
        for (uint32_t i = 0; i < dag->attractors[a].count; i++)
            attractor_of[dag->order[dag->attractors[a].first + i] & AB_NODE_MASK] = a;
    for (uint32_t k = 0; k < chosen->count && status == AB_OK; k++) {
        size_t a = attractor_of[ab_state_set_find(&nodes, chosen->members + k * nodes.words)];
        double *values = shares->values + chosen->endings[k] * count;
        for (size_t i = 0; i < count; i++) {
            shares->unknown -= isnan(values[i]) != 0;
            values[i] = activities[a * (variables + count) + variables + i];
        }
        shares->error = BASE_MAX(shares->error, error);
    }
    base_free(activities);
    base_free(attractor_of);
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
    ab_dag *dag = NULL;
    ab_chain *chain = NULL;
    ab_status status = start_in_members(ctx, shares->network, chosen, &start);

    if (status == AB_OK)
        status = ab_graph_explore_within(ctx, shares->network, start, INFINITY, &graph);
    if (status == AB_OK)
        status = ab_dag_build(ctx, graph, &dag);
    if (status == AB_OK)
        status = ab_chain_new(ctx, dag, request->options.weights, &chain);
    if (status == AB_OK)
        status = read_shares(ctx, request, chain, chosen, shares);
    ab_chain_free(chain);
    ab_dag_free(dag);
    ab_graph_free(graph);
    ab_start_free(start);
    return status;
}

/* Writes a state of an attractor in the network of the shares, and returns a bound on its size. */
static double
project(const struct ab_census *census, uint32_t ending, const ab_network *network,
        uint64_t *member)
{
    const uint64_t *flags = ab_state_set_state(&census->cubes, ending) + census->words;
    int oscillating = 0;

    memcpy(member, census->members + ending * census->words, census->words * sizeof *member);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        if (network->variables[v].fixed != 0)
            oscillating += ab_state_bit(flags, v);
        else if (ab_state_bit(member, v))
            ab_state_flip(member, v);
    }
    return BASE_MIN(ldexp(1, oscillating), census->endings[ending].size);
}

static bool
is_worth_solving(const struct ab_census *census, uint32_t ending, const double *shares,
                 size_t count)
{
    bool unknown = false;

    for (size_t i = 0; i < count; i++)
        unknown |= isnan(shares[ending * count + i]) != 0;
    return unknown && !ab_ending_is_trap(&census->endings[ending]) &&
           (census->endings[ending].hits > 0 || census->trajectories == 0);
}

/* Solves attractors with unknown shares, up to so many states in all. */
static ab_status
solve_attractors(ab_context *ctx, const struct ab_request *request, const struct ab_census *census,
                 double states, struct ab_shares *shares)
{
    struct selection chosen = {0, BASE_NEW(ctx, uint32_t, census->cubes.count),
                               BASE_NEW(ctx, uint64_t, census->words * census->cubes.count)};
    ab_status status = chosen.endings != NULL && chosen.members != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t e = 0; e < census->cubes.count && status == AB_OK; e++) {
        if (!is_worth_solving(census, e, shares->values, request->phenotypes.count))
            continue;
        double size =
            project(census, e, shares->network, chosen.members + chosen.count * census->words);
        if (size <= states) {
            states -= size;
            chosen.endings[chosen.count++] = e;
        }
    }
    if (chosen.count > 0)
        status = solve_selection(ctx, request, &chosen, shares);
    base_free(chosen.endings);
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
        status = ab_upstream_keep(ctx, request->network, any, &shares->network);
    base_free(any);
    return status;
}

static ab_status
read_patterns(ab_context *ctx, const struct ab_request *request, const struct ab_census *census,
              struct ab_shares *shares)
{
    const struct ab_phenotypes *phenotypes = &request->phenotypes;
    uint64_t cells = census->cubes.count * (uint64_t)phenotypes->count;
    uint8_t *verdicts = BASE_NEW(ctx, uint8_t, cells);
    ab_status status = AB_ERR_NO_MEMORY;

    shares->values = BASE_NEW(ctx, double, cells);
    if (verdicts != NULL && shares->values != NULL)
        status = ab_cubes_judge(ctx, request->network, &phenotypes->circuit.logic,
                                phenotypes->literals, phenotypes->count, census->cubes.states,
                                census->cubes.words, census->cubes.count, verdicts);
    for (uint64_t cell = 0; cell < cells && status == AB_OK; cell++) {
        shares->unknown += verdicts[cell] == AB_PERHAPS;
        shares->values[cell] =
            verdicts[cell] == AB_PERHAPS ? NAN : (double)(verdicts[cell] == AB_ALWAYS);
    }
    base_free(verdicts);
    return status;
}

void
ab_shares_clear(struct ab_shares *shares)
{
    base_free(shares->values);
    base_free(shares->upstream);
    ab_network_free(shares->network);
    *shares = (struct ab_shares){0};
}

ab_status
ab_shares_find(ab_context *ctx, const struct ab_request *request, const struct ab_census *census,
               struct ab_shares *shares)
{
    ab_shares_clear(shares);
    if (request->phenotypes.count == 0)
        return AB_OK;
    BASE_TRY(read_patterns(ctx, request, census, shares));
    if (shares->unknown == 0)
        return AB_OK;
    BASE_TRY(find_upstream(ctx, request, shares));
    return solve_attractors(ctx, request, census, SOLVED_STATES * request->options.effort, shares);
}

void
ab_outcomes_of_strata(const struct ab_request *request, const struct ab_strata *strata,
                      const struct ab_shares *shares)
{
    size_t count = request->phenotypes.count;

    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (uint32_t e = 0; e < strata->inputs.count; e++)
            sum += strata->strata[strata->of[e]].probability * shares->values[e * count + i];
        set_outcome(request, i, sum, shares->error);
    }
}

static double
clamp(double value, double least, double most)
{
    return BASE_MIN(BASE_MAX(value, least), most);
}

/* `shares` has one for each ending, `stride` apart. */
static struct ab_estimate
estimate_outcome(const struct ab_census *census, const double *shares, size_t stride,
                 struct ab_dwelt dwelt, bool whole)
{
    double hits = 0, open = 0, trials = (double)census->trajectories;
    /* The range of the shares in all attractors, which is anything if some are missing. */
    double least = whole ? 1 : 0, most = whole ? 0 : 1;

    for (uint32_t e = 0; e < census->cubes.count; e++) {
        const struct ab_ending *ending = &census->endings[e];
        double share = shares[e * stride];
        if (!isnan(share))
            hits += share * (double)ending->hits;
        else if (ab_ending_is_trap(ending) || !dwelt.mixed)
            open += (double)ending->hits;
        if (!ab_ending_is_trap(ending)) {
            least = isnan(share) ? 0 : BASE_MIN(least, share);
            most = isnan(share) ? 1 : BASE_MAX(most, share);
        }
    }
    double value = (hits + dwelt.sum) / trials;
    struct ab_estimate sure =
        ab_estimate_share(dwelt.mixed ? hits + dwelt.sum : hits, open, trials);
    if (dwelt.mixed) {
        double error = dwelt.error / trials, least_error = dwelt.unvisited / trials;
        sure.lower = value - BASE_MAX(hypot(value - sure.lower, error), least_error);
        sure.upper = value + BASE_MAX(hypot(sure.upper - value, error), least_error);
    }
    return (struct ab_estimate){clamp(value, least, most), clamp(sure.lower, least, most),
                                clamp(sure.upper, least, most)};
}

static ab_status
average_by_runs(ab_context *ctx, const struct ab_request *request, const struct ab_census *census,
                struct ab_shares *shares, double budget, struct ab_dwelt *dwelt)
{
    size_t count = request->phenotypes.count;
    struct ab_phenotypes phenotypes = {0};
    ab_status status = AB_OK;

    for (size_t i = 0; i < count; i++)
        dwelt[i] = (struct ab_dwelt){.mixed = true};
    if (shares->unknown > 0)
        status = ab_phenotypes_parse(ctx, shares->network,
                                     (const char *const *)request->options.phenotypes, count,
                                     &phenotypes);
    if (shares->unknown > 0 && status == AB_OK) {
        struct ab_process process = {shares->network, request->options.weights,
                                     &phenotypes.circuit.logic, phenotypes.literals,
                                     (uint32_t)count};
        status = ab_dwell(ctx,
                          &(struct ab_dwelling){&process, shares->upstream, census, shares->values,
                                                request->options.seed, budget},
                          dwelt);
    }
    ab_phenotypes_clear(&phenotypes);
    shares->unmixed = false;
    for (size_t i = 0; i < count; i++)
        shares->unmixed |= !dwelt[i].mixed;
    return status;
}

/* Where runs do not mix, an exact solution is worth more time. */
static ab_status
find_other_shares(ab_context *ctx, const struct ab_request *request, const struct ab_census *census,
                  struct ab_shares *shares, double budget, struct ab_dwelt *dwelt)
{
    uint64_t unknown = shares->unknown;

    BASE_TRY(average_by_runs(ctx, request, census, shares, budget, dwelt));
    if (!shares->unmixed || request->result->status == AB_ERR_TIME_LIMIT)
        return AB_OK;
    ab_status status = solve_attractors(ctx, request, census,
                                        SLOW_SOLVED_STATES * request->options.effort, shares);
    if (shares->unknown == unknown)
        return ab_too_costly(status) ? AB_OK : status;
    return average_by_runs(ctx, request, census, shares, budget, dwelt);
}

ab_status
ab_outcomes_of_sample(ab_context *ctx, const struct ab_request *request,
                      const struct ab_census *census, struct ab_shares *shares, bool whole,
                      double budget)
{
    size_t count = request->phenotypes.count;
    double *bound = &request->result->figures[AB_FIGURE_ERROR_BOUND];

    if (count == 0)
        return AB_OK;
    struct ab_dwelt *dwelt = BASE_NEW(ctx, struct ab_dwelt, count);
    ab_status status = dwelt != NULL
                           ? find_other_shares(ctx, request, census, shares, budget, dwelt)
                           : AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < count && status == AB_OK; i++) {
        struct ab_estimate estimate =
            estimate_outcome(census, shares->values + i, count, dwelt[i], whole);
        estimate.lower = BASE_MAX(estimate.lower - shares->error, 0);
        estimate.upper = BASE_MIN(estimate.upper + shares->error, 1);
        request->result->phenotypes[i] = estimate;
        *bound = BASE_MAX(*bound, ab_estimate_error(estimate));
    }
    base_free(dwelt);
    return status;
}
