#include "analysis/outcomes.h"

#include "base/memory.h"
#include "markov/chain.h"
#include "sampling/average_apart.h"

#include <string.h>

/* Over the root of the trajectories: the error of runs that still fits within the tolerance. */
#define TOLERATED_NOISE 0.2

typedef ab_status average_fn(ab_context *ctx, const struct ab_time_average_job *job,
                             struct ab_time_average *results);

static void
set_outcome(const struct ab_request *request, size_t phenotype, double value, double error)
{
    struct ab_findings *result = request->findings;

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
        count > 0 ? ab_find_activities(ctx, request, chain, &activities, &error, NULL) : AB_OK;

    for (size_t i = 0; i < count && status == AB_OK; i++) {
        double sum = 0;
        for (size_t a = 0; a < chain->dag->attractor_count; a++)
            sum += probabilities[a] * activities[a * (variables + count) + variables + i];
        set_outcome(request, i, sum, error);
    }
    base_free(activities);
    return status;
}

void
ab_outcomes_of_strata(const struct ab_request *request, const struct ab_strata *strata,
                      const struct ab_shares *shares)
{
    size_t count = request->phenotypes.count;

    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (uint32_t e = 0; e < shares->count; e++)
            sum += strata->strata[strata->of[e]].probability * shares->values[e * count + i];
        set_outcome(request, i, sum, shares->error);
    }
}

static double
clamp(double value, double least, double most)
{
    return BASE_MIN(BASE_MAX(value, least), most);
}

/* `shares` has one for each endpoint, `stride` apart. */
static struct ab_estimate
estimate_outcome(const struct ab_tally *tally, const double *shares, size_t stride,
                 struct ab_time_average average, bool all_listed)
{
    double hits = 0, open = 0, trials = (double)tally->trajectories;
    /* The range of the shares in all attractors, which is anything if some are missing. */
    double least = all_listed ? 1 : 0, most = all_listed ? 0 : 1;

    for (uint32_t e = 0; e < tally->cubes.count; e++) {
        const struct ab_endpoint *endpoint = &tally->endpoints[e];
        double share = shares[e * stride];
        if (!isnan(share))
            hits += share * (double)endpoint->hits;
        else if (ab_endpoint_is_trap(endpoint) || !average.mixed)
            open += (double)endpoint->hits;
        if (!ab_endpoint_is_trap(endpoint)) {
            least = isnan(share) ? 0 : BASE_MIN(least, share);
            most = isnan(share) ? 1 : BASE_MAX(most, share);
        }
    }
    double value = (hits + average.sum) / trials;
    hits += average.mixed ? average.sum : average.mixed_sum;
    open -= average.mixed_hits;
    struct ab_estimate sure = ab_estimate_share(hits, open, trials);
    if (average.mixed || average.mixed_hits > 0) {
        double error = average.error / trials, least_error = average.unvisited / trials;
        double low = hits / trials, high = (hits + open) / trials;
        sure.lower = low - BASE_MAX(hypot(low - sure.lower, error), least_error);
        sure.upper = high + BASE_MAX(hypot(sure.upper - high, error), least_error);
        value = clamp(value, low, high);
    }
    return (struct ab_estimate){clamp(value, least, most), clamp(sure.lower, least, most),
                                clamp(sure.upper, least, most)};
}

ab_status
ab_outcomes_error(ab_context *ctx, const struct ab_request *request, const struct ab_tally *tally,
                  const struct ab_shares *known, double *error)
{
    size_t count = request->phenotypes.count;
    struct ab_shares read = {0};
    bool whole = ab_shares_are_whole(known, tally);
    const struct ab_shares *shares = whole ? known : &read;
    ab_status status = whole ? AB_OK : ab_shares_read(ctx, request, tally, &read);

    *error = 0;
    for (size_t i = 0; i < count && status == AB_OK; i++) {
        struct ab_estimate estimate =
            estimate_outcome(tally, shares->values + i, count, (struct ab_time_average){0}, false);
        *error = BASE_MAX(*error, ab_estimate_error(estimate) + shares->error);
        for (uint32_t e = 0; e < tally->cubes.count; e++)
            if (tally->endpoints[e].hits > 0 && isnan(shares->values[e * count + i]))
                *error = INFINITY;
    }
    ab_shares_clear(&read);
    return status;
}

static ab_status
average_by_runs(ab_context *ctx, const struct ab_request *request, const struct ab_tally *tally,
                struct ab_shares *shares, double budget, average_fn *average,
                struct ab_time_average *averages)
{
    size_t count = request->phenotypes.count;
    struct ab_phenotypes phenotypes = {0};
    ab_status status = AB_OK;

    for (size_t i = 0; i < count && shares->unknown == 0; i++)
        averages[i] = (struct ab_time_average){.mixed = true};
    if (shares->unknown > 0)
        status = ab_phenotypes_parse(ctx, shares->network,
                                     (const char *const *)request->options.phenotypes,
                                     request->options.phenotype_count, &phenotypes);
    if (shares->unknown > 0 && status == AB_OK && phenotypes.count < count)
        status = ab_phenotypes_add_variables(ctx, shares->network, &phenotypes);
    if (shares->unknown > 0 && status == AB_OK) {
        struct ab_process process = {shares->network, request->options.weights,
                                     &phenotypes.circuit.logic, phenotypes.literals,
                                     (uint32_t)count};
        struct ab_deadline outer = ab_resume_deadline(ctx, request);
        status =
            average(ctx,
                    &(struct ab_time_average_job){&process, shares->upstream, tally, shares->values,
                                                  request->options.seed, budget, shares->runs},
                    averages);
        ab_deadline_restore(ctx, outer);
        /* The shares that runs have not shown by then stay open. */
        if (status == AB_ERR_TIME_LIMIT)
            status = ab_keep_at_limit(ctx, request, status);
    }
    ab_phenotypes_clear(&phenotypes);
    shares->unmixed = shares->noisy = false;
    for (size_t i = 0; i < count; i++) {
        shares->unmixed |= !averages[i].mixed;
        shares->noisy |= averages[i].error > TOLERATED_NOISE * sqrt((double)tally->trajectories);
        shares->run_length = BASE_MAX(shares->run_length, averages[i].length);
    }
    return status;
}

/* Where runs fall short, an exact solution is worth more time. */
static ab_status
find_other_shares(ab_context *ctx, const struct ab_request *request, const struct ab_tally *tally,
                  struct ab_shares *shares, double budget, struct ab_time_average *averages)
{
    uint64_t unknown = shares->unknown;

    BASE_TRY(average_by_runs(ctx, request, tally, shares, budget, ab_average_over_time, averages));
    if (!(shares->unmixed || shares->noisy) || request->findings->status == AB_ERR_TIME_LIMIT)
        return AB_OK;
    /* Among all the variables one is often slow, and further passes would take many times as long.
     */
    if (request->phenotypes.count > request->options.phenotype_count)
        return AB_OK;
    ab_status status = ab_shares_solve(
        ctx, request, tally, ab_budget_states(AB_BUDGET_SLOW_ATTRACTORS, request->options.effort),
        shares);
    if (shares->unknown < unknown) {
        memset(averages, 0, request->phenotypes.count * sizeof *averages);
        BASE_TRY(
            average_by_runs(ctx, request, tally, shares, budget, ab_average_over_time, averages));
    } else if (!ab_too_costly(status)) {
        BASE_TRY(status);
    }
    return shares->unmixed && request->findings->status != AB_ERR_TIME_LIMIT
               ? average_by_runs(ctx, request, tally, shares, budget, ab_average_apart, averages)
               : AB_OK;
}

ab_status
ab_outcomes_of_sample(ab_context *ctx, const struct ab_request *request,
                      const struct ab_tally *tally, struct ab_shares *shares, bool all_listed,
                      double budget)
{
    size_t count = request->phenotypes.count;
    double *bound = &request->findings->figures[AB_FIGURE_ERROR_BOUND];

    if (count == 0)
        return AB_OK;
    struct ab_time_average *averages = BASE_NEW(ctx, struct ab_time_average, count);
    ab_status status = averages != NULL
                           ? find_other_shares(ctx, request, tally, shares, budget, averages)
                           : AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < count && status == AB_OK; i++) {
        struct ab_estimate estimate =
            estimate_outcome(tally, shares->values + i, count, averages[i], all_listed);
        estimate.lower = BASE_MAX(estimate.lower - shares->error, 0);
        estimate.upper = BASE_MIN(estimate.upper + shares->error, 1);
        request->findings->phenotypes[i] = estimate;
        *bound = BASE_MAX(*bound, ab_estimate_error(estimate));
    }
    base_free(averages);
    return status;
}
