#include "analysis/strata.h"

#include "base/memory.h"

/* Strata are pooled if they expect under 1 trajectory, then under this many times more, and so on.
 */
#define POOLING_STEP 4

/* Looking up each start pays once the inputs decide this much of the probability. */
#define DECIDED_SHARE 0.15

#define POLL_ENDPOINTS 64

void
ab_strata_clear(struct ab_strata *strata)
{
    ab_state_set_clear(&strata->inputs);
    base_free(strata->strata);
    base_free(strata->of);
    *strata = (struct ab_strata){0};
}

static ab_status
sort_endpoints(ab_context *ctx, const struct ab_start_states *start, const struct ab_tally *tally,
               struct ab_strata *strata)
{
    for (uint32_t e = 0; e < tally->cubes.count; e++) {
        const struct ab_endpoint *endpoint = &tally->endpoints[e];
        uint32_t known = strata->inputs.count;
        const uint64_t *inputs = ab_tally_inputs(tally, ab_state_set_state(&tally->cubes, e));
        BASE_TRY(ab_state_set_add(ctx, &strata->inputs, inputs, &strata->of[e]));

        struct ab_stratum *stratum = &strata->strata[strata->of[e]];
        if (strata->of[e] == known)
            stratum->probability = ab_start_states_chance(start, inputs, tally->input_mask);
        stratum->trajectories += (double)endpoint->hits;
        stratum->unfinished += ab_endpoint_is_trap(endpoint) ? (double)endpoint->hits : 0;
        if (!ab_endpoint_is_trap(endpoint))
            stratum->most_hits = BASE_MAX(stratum->most_hits, (double)endpoint->hits);
        stratum->attractors += !ab_endpoint_is_trap(endpoint);
        BASE_TRY((e + 1) % POLL_ENDPOINTS == 0 ? base_poll(ctx, 0) : AB_OK);
    }
    return AB_OK;
}

ab_status
ab_strata_find(ab_context *ctx, const struct ab_start_states *start, const struct ab_tally *tally,
               struct ab_strata *strata)
{
    ab_strata_clear(strata);
    strata->inputs.words = tally->words;
    strata->strata = BASE_NEW(ctx, struct ab_stratum, tally->cubes.count);
    strata->of = BASE_NEW(ctx, uint32_t, tally->cubes.count);
    if (strata->strata == NULL || strata->of == NULL)
        return AB_ERR_NO_MEMORY;
    return sort_endpoints(ctx, start, tally, strata);
}

ab_status
ab_strata_share_decisions(ab_context *ctx, const struct ab_strata *strata, struct ab_tally *tally)
{
    double decided = 0;

    for (uint32_t i = 0; i < strata->inputs.count; i++)
        decided += strata->strata[i].attractors == 1 ? strata->strata[i].probability : 0;
    for (uint32_t e = 0; e < tally->cubes.count && decided >= DECIDED_SHARE; e++) {
        if (strata->strata[strata->of[e]].attractors == 1)
            BASE_TRY(ab_tally_decide(ctx, tally, e));
        BASE_TRY(base_poll_loop(ctx, e));
    }
    return AB_OK;
}

static bool
has_one_attractor(const struct ab_strata *strata, const struct ab_stratum *stratum)
{
    return strata->listing == AB_LISTED_MET_ALONE ||
           (strata->listing == AB_LISTED_ALL && stratum->attractors == 1);
}

bool
ab_strata_decide(const struct ab_strata *strata, uint32_t endpoint)
{
    return has_one_attractor(strata, &strata->strata[strata->of[endpoint]]);
}

struct ab_evidence
ab_strata_undecided(const struct ab_strata *strata)
{
    struct ab_evidence all = {0};

    for (uint32_t i = 0; i < strata->inputs.count; i++) {
        const struct ab_stratum *stratum = &strata->strata[i];
        if (has_one_attractor(strata, stratum))
            continue;
        all.part += stratum->probability;
        all.hits = BASE_MAX(all.hits, stratum->most_hits);
        all.open += stratum->unfinished;
        all.trials += stratum->trajectories;
    }
    return all;
}

/* What a stratum adds to the variance of a sum, times four, and to its bias. */
static void
add_error(const struct ab_stratum *stratum, double *variance, double *bias)
{
    if (stratum->trajectories == 0) {
        *bias += stratum->probability;
        return;
    }
    *variance += 4 * ab_largest_variance(stratum->most_hits, stratum->trajectories) *
                 stratum->probability * stratum->probability / stratum->trajectories;
    *bias += stratum->probability * stratum->unfinished / stratum->trajectories;
}

static void
pool_below(struct ab_strata *strata, double probability)
{
    double variance = 0, bias = 0;

    strata->pooled_below = probability;
    strata->pool = (struct ab_stratum){0};
    for (uint32_t i = 0; i < strata->inputs.count; i++) {
        const struct ab_stratum *stratum = &strata->strata[i];
        if (has_one_attractor(strata, stratum))
            continue;
        if (stratum->probability >= probability) {
            add_error(stratum, &variance, &bias);
            continue;
        }
        strata->pool.probability += stratum->probability;
        strata->pool.trajectories += stratum->trajectories;
        strata->pool.unfinished += stratum->unfinished;
        strata->pool.attractors += stratum->attractors;
    }
    add_error(&strata->pool, &variance, &bias);
    strata->error = BASE_MIN(AB_Z95 / 2 * sqrt(variance) + bias, 1);
}

static void
pool_all_listed(struct ab_strata *strata, double trajectories, double tolerance)
{
    double best = 0, least = INFINITY;

    for (double expected = 0; least > tolerance && expected <= POOLING_STEP * trajectories;
         expected = BASE_MAX(POOLING_STEP * expected, 1)) {
        pool_below(strata, expected / BASE_MAX(trajectories, 1));
        best = strata->error < least ? strata->pooled_below : best;
        least = BASE_MIN(least, strata->error);
    }
    pool_below(strata, best);
}

/*
 * The attractors that a sample met are the lucky ones. Together they are overrated by the
 * probability of those that it missed, which is about the share of those that it met once (Good
 * 1953). If that is too much, all strata are pooled and those attractors get 0. Each that was met
 * twice then adds 2 to the variance of a sum of hits.
 */
static void
pool_met(struct ab_strata *strata, const struct ab_tally *tally, double tolerance)
{
    double size = (double)tally->trajectories, once = 0, twice = 0, overrated = 0;

    for (uint32_t e = 0; e < tally->cubes.count; e++) {
        const struct ab_stratum *stratum = &strata->strata[strata->of[e]];
        uint64_t hits = ab_endpoint_is_trap(&tally->endpoints[e]) ? 0 : tally->endpoints[e].hits;
        once += hits == 1;
        twice += hits == 2;
        overrated += hits == 1 ? stratum->probability / stratum->trajectories : 0;
    }
    pool_below(strata, 0);
    strata->error = BASE_MIN(strata->error + overrated, 1);

    double kept = BASE_MIN(1 - once / size, 0.5), open = (double)tally->unfinished;
    double error = AB_Z95 * sqrt(kept * (1 - kept) * size + 2 * (twice + 1)) / size + open / size;
    if (strata->error <= BASE_MAX(tolerance, error))
        return;
    strata->pooled_below = INFINITY;
    strata->pool = (struct ab_stratum){1, size, open, 0, 0};
    strata->error = BASE_MIN(error, 1);
}

void
ab_strata_pool(struct ab_strata *strata, const struct ab_tally *tally, enum ab_listing_kind listing,
               double tolerance)
{
    strata->listing = listing;
    if (listing == AB_LISTED_MET)
        pool_met(strata, tally, tolerance);
    else
        pool_all_listed(strata, (double)tally->trajectories, tolerance);
}

struct ab_estimate
ab_strata_estimate(const struct ab_strata *strata, const struct ab_tally *tally, uint32_t endpoint)
{
    const struct ab_stratum *stratum = &strata->strata[strata->of[endpoint]], *pool = &strata->pool;
    double hits = (double)tally->endpoints[endpoint].hits, probability = stratum->probability;
    struct ab_estimate share = {1.0 / stratum->attractors, 0, 1};

    if (has_one_attractor(strata, stratum))
        return (struct ab_estimate){probability, probability, probability};
    if (strata->listing == AB_LISTED_MET)
        share = ab_estimate_found_share(hits, stratum->unfinished, stratum->trajectories);
    else if (stratum->trajectories > 0)
        share = ab_estimate_share(hits, stratum->unfinished, stratum->trajectories);

    double value = probability * share.value;
    if (probability < strata->pooled_below && pool->trajectories > 0)
        value = strata->listing == AB_LISTED_MET && hits == 1
                    ? 0
                    : pool->probability * hits / pool->trajectories;
    return (struct ab_estimate){value, BASE_MIN(probability * share.lower, value),
                                BASE_MAX(probability * share.upper, value)};
}

struct ab_estimate
ab_strata_ranked_estimate(const struct ab_strata *strata, const struct ab_tally *tally,
                          uint32_t endpoint)
{
    const struct ab_stratum *stratum = &strata->strata[strata->of[endpoint]];
    struct ab_estimate estimate = ab_strata_estimate(strata, tally, endpoint);

    if (has_one_attractor(strata, stratum))
        return estimate;
    struct ab_evidence evidence = {0, stratum->probability, (double)tally->endpoints[endpoint].hits,
                                   stratum->unfinished, stratum->trajectories};
    return ab_estimate_ranked(estimate, evidence, strata->error);
}

double
ab_strata_largest_error(const struct ab_strata *strata, const struct ab_tally *tally)
{
    double error = strata->error;

    for (uint32_t e = 0; e < tally->cubes.count; e++)
        if (!ab_endpoint_is_trap(&tally->endpoints[e]))
            error = BASE_MAX(error, ab_estimate_error(ab_strata_estimate(strata, tally, e)));
    return error;
}
