#include "analysis/outcomes.h"

#include "base/memory.h"
#include "markov/chain.h"
#include "sampling/dwell.h"
#include "subspace/cubes.h"

#include <asyncbool/dynamics.h>

/* For an effort of 1: the most states, of all attractors together, to solve beside a sample. */
#define SOLVED_STATES 0x1p16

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

/* The first nodes of the chain's graph are a member of each chosen ending. */
static ab_status
read_shares(ab_context *ctx, const struct ab_request *request, const ab_chain *chain,
            const uint32_t *chosen, uint32_t chosen_count, struct ab_shares *shares)
{
    const ab_dag *dag = chain->dag;
    size_t count = request->phenotypes.count, variables = request->network->variable_count;
    double *activities;
    ab_status status = find_activities(ctx, request, chain, &activities, &shares->error);

    for (size_t a = 0; a < dag->attractor_count && status == AB_OK; a++) {
        const uint32_t *entry = dag->order + dag->attractors[a].first;
        while ((*entry & AB_NODE_MASK) >= chosen_count)
            entry++;
        for (size_t i = 0; i < count; i++)
            shares->values[chosen[*entry & AB_NODE_MASK] * count + i] =
                activities[a * (variables + count) + variables + i];
    }
    base_free(activities);
    /* Runs will stand in. */
    return status == AB_ERR_NUMERIC ? AB_OK : status;
}

static ab_status
start_in_members(ab_context *ctx, const ab_network *network, const struct ab_census *census,
                 const uint32_t *chosen, uint32_t count, ab_start **out)
{
    size_t n = network->variable_count;
    const char **states = base_alloc(ctx, count, sizeof *states + n + 1);

    if (states == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        char *state = (char *)(states + count) + i * (n + 1);
        for (size_t v = 0; v < n; v++)
            state[v] = (char)('0' + ab_state_bit(census->members + chosen[i] * census->words, v));
        states[i] = state;
    }
    ab_status status = ab_start_from_patterns(ctx, network, states, NULL, count, out);
    base_free((void *)states);
    return status;
}

static ab_status
solve_attractors(ab_context *ctx, const struct ab_request *request, const struct ab_census *census,
                 const uint32_t *chosen, uint32_t count, struct ab_shares *shares)
{
    ab_start *start = NULL;
    ab_graph *graph = NULL;
    ab_dag *dag = NULL;
    ab_chain *chain = NULL;
    ab_status status = start_in_members(ctx, request->network, census, chosen, count, &start);

    if (status == AB_OK)
        status = ab_graph_explore(ctx, request->network, start, &graph);
    if (status == AB_OK)
        status = ab_dag_build(ctx, graph, &dag);
    if (status == AB_OK)
        status = ab_chain_new(ctx, dag, request->options.weights, &chain);
    if (status == AB_OK)
        status = read_shares(ctx, request, chain, chosen, count, shares);
    ab_chain_free(chain);
    ab_dag_free(dag);
    ab_graph_free(graph);
    ab_start_free(start);
    return status;
}

/* Turns verdicts into shares, and chooses the attractors to solve. Returns how many. */
static uint32_t
read_verdicts(const struct ab_request *request, const struct ab_census *census,
              const uint8_t *verdicts, double *values, uint32_t *chosen)
{
    double states_left = SOLVED_STATES * request->options.effort;
    uint32_t count = 0;

    for (uint32_t e = 0; e < census->cubes.count; e++) {
        const struct ab_ending *ending = &census->endings[e];
        bool open = false;
        for (size_t i = 0; i < request->phenotypes.count; i++, verdicts++) {
            open |= *verdicts == AB_PERHAPS;
            *values++ = *verdicts == AB_PERHAPS ? NAN : (double)(*verdicts == AB_ALWAYS);
        }
        if (open && ending->size <= states_left &&
            (ending->hits > 0 || census->trajectories == 0)) {
            states_left -= ending->size;
            chosen[count++] = e;
        }
    }
    return count;
}

ab_status
ab_shares_find(ab_context *ctx, const struct ab_request *request, const struct ab_census *census,
               struct ab_shares *shares)
{
    const struct ab_phenotypes *phenotypes = &request->phenotypes;
    uint64_t cells = census->cubes.count * (uint64_t)phenotypes->count;

    base_free(shares->values);
    *shares = (struct ab_shares){.complete = true};
    if (phenotypes->count == 0)
        return AB_OK;
    uint8_t *verdicts = BASE_NEW(ctx, uint8_t, cells);
    uint32_t *chosen = BASE_NEW(ctx, uint32_t, census->cubes.count), count;
    ab_status status = AB_ERR_NO_MEMORY;
    shares->values = BASE_NEW(ctx, double, cells);
    if (verdicts != NULL && chosen != NULL && shares->values != NULL)
        status = ab_cubes_judge(ctx, request->network, &phenotypes->circuit.logic,
                                phenotypes->literals, phenotypes->count, census->cubes.states,
                                census->cubes.words, census->cubes.count, verdicts);
    count = status == AB_OK ? read_verdicts(request, census, verdicts, shares->values, chosen) : 0;
    if (count > 0)
        status = solve_attractors(ctx, request, census, chosen, count, shares);
    for (uint64_t cell = 0; cell < cells && status == AB_OK; cell++)
        shares->complete &= !isnan(shares->values[cell]);
    base_free(verdicts);
    base_free(chosen);
    return status;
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
    double hits = isnan(dwelt.sum) ? 0 : dwelt.sum, open = 0, trials = (double)census->trajectories;
    double least = whole, most = !whole;

    for (uint32_t e = 0; e < census->cubes.count; e++) {
        const struct ab_ending *ending = &census->endings[e];
        double share = shares[e * stride];
        if (!isnan(share))
            hits += share * (double)ending->hits;
        else if (ab_ending_is_trap(ending) || isnan(dwelt.sum))
            open += (double)ending->hits;
        if (!ab_ending_is_trap(ending)) {
            least = isnan(share) ? 0 : BASE_MIN(least, share);
            most = isnan(share) ? 1 : BASE_MAX(most, share);
        }
    }
    struct ab_estimate estimate = ab_estimate_share(hits, open, trials);
    return (struct ab_estimate){clamp(estimate.value, least, most),
                                clamp(estimate.lower - dwelt.error / trials, least, most),
                                clamp(estimate.upper + dwelt.error / trials, least, most)};
}

ab_status
ab_outcomes_of_sample(ab_context *ctx, const struct ab_request *request,
                      const struct ab_census *census, const struct ab_shares *shares, bool whole,
                      double budget)
{
    const struct ab_phenotypes *phenotypes = &request->phenotypes;
    struct ab_process process = {request->network, request->options.weights,
                                 &phenotypes->circuit.logic, phenotypes->literals,
                                 (uint32_t)phenotypes->count};
    struct ab_dwelling dwelling = {&process, census, shares->values, request->options.seed, budget};
    double *bound = &request->result->figures[AB_FIGURE_ERROR_BOUND];

    if (phenotypes->count == 0)
        return AB_OK;
    struct ab_dwelt *dwelt = BASE_NEW(ctx, struct ab_dwelt, phenotypes->count);
    ab_status status = dwelt != NULL ? ab_dwell(ctx, &dwelling, dwelt) : AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < phenotypes->count && status == AB_OK; i++) {
        struct ab_estimate estimate =
            estimate_outcome(census, shares->values + i, phenotypes->count, dwelt[i], whole);
        estimate.lower = BASE_MAX(estimate.lower - shares->error, 0);
        estimate.upper = BASE_MIN(estimate.upper + shares->error, 1);
        request->result->phenotypes[i] = estimate;
        *bound = BASE_MAX(*bound, ab_estimate_error(estimate));
    }
    base_free(dwelt);
    return status;
}
