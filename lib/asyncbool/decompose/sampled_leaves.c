/*
 * Samples the leaves that are too wide to solve.
 *
 * Each gets trajectories in proportion to its weight. The result then varies no more than one from
 * whole trajectories at that density, so the usual intervals hold for any sum.
 */
#include "base/memory.h"
#include "decompose/cache.h"
#include "decompose/leaves.h"
#include "markov/chain.h"
#include "sampling/stages.h"

#define LEAST_TRAJECTORIES 32.0

/* Brings a leaf's sample up to the job's size, if the job's budget allows. */
static ab_status
extend_sample(ab_context *ctx, struct ab_decomposition *d, struct ab_searched_leaf *s,
              struct ab_sample_job job)
{
    struct ab_process process = {s->network, d->request->options.weights, &s->network->logic, NULL,
                                 0};
    struct ab_leaf *leaf = &s->node->leaf;
    struct ab_simulator simulator;
    double flips = s->tally.flips;

    if (job.size <= s->tally.trajectories)
        return AB_OK;
    s->tally.most_timed = 0;
    job.size -= s->tally.trajectories;
    job.simulator = &simulator;
    job.start = &s->states;
    job.attractors = s->attractors;
    ab_status status = ab_simulator_init(ctx, &process, &simulator);
    if (status == AB_OK)
        status = ab_sample_take(ctx, &job, &s->tally);
    d->cost += simulator.step_cost * (s->tally.flips - flips);
    ab_simulator_clear(&simulator);
    BASE_TRY(status);
    leaf->trajectories = (double)s->tally.trajectories;
    leaf->unfinished = (double)s->tally.unfinished;
    for (uint32_t e = 0; e < leaf->cubes.count; e++)
        leaf->probabilities[e] = (double)s->tally.endpoints[e].hits / leaf->trajectories;
    return AB_OK;
}

/* The most that one trajectory's variance may be, in any sum of a leaf's outcomes. */
static double
largest_variance(const struct ab_leaf *leaf)
{
    double most = 0;

    for (uint32_t e = 0; e < leaf->cubes.count; e++)
        most = BASE_MAX(most, leaf->probabilities[e]);
    return ab_largest_variance(round(most * leaf->trajectories), leaf->trajectories);
}

/* Returns the part of the error that is due to the samples. */
static double
measure_error(struct ab_decomposition *d, const struct ab_searched_leaf *leaves, size_t count)
{
    double variance = 0;

    d->trajectories = d->unfinished = d->open = 0;
    d->density = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const struct ab_leaf *leaf = &leaves[i].node->leaf;
        double weight = leaves[i].node->weight;
        d->trajectories += leaf->trajectories;
        d->unfinished += leaf->unfinished;
        d->open = BASE_MIN(d->open + weight * leaf->unfinished / leaf->trajectories, d->sampled);
        d->density = BASE_MIN(d->density, leaf->trajectories / weight);
        variance += weight * weight * largest_variance(leaf) / leaf->trajectories;
    }
    variance = BASE_MIN(variance, d->sampled / (4 * d->density));
    double error = AB_Z95 * sqrt(variance) + d->open;
    d->error = BASE_MIN(d->solved_error + error, 1);
    return error;
}

/* Grows the samples until the error is within the tolerance, which `enough` always ensures. */
static ab_status
sample_leaves(ab_context *ctx, struct ab_decomposition *d, const struct ab_sample_terms *terms,
              struct ab_searched_leaf *leaves, size_t count)
{
    double enough = d->sampled * terms->size, density = AB_FIRST_STAGE_SHARE * enough, weight = 0;
    double budget = ab_budget(AB_BUDGET_SAMPLE, terms->sample_effort);
    struct ab_sample_job job = {.seed = d->request->options.seed};

    for (size_t i = 0; i < count; i++) {
        BASE_TRY(ab_leaf_search(ctx, d, terms->effort, &leaves[i]));
        weight += leaves[i].node->weight;
    }
    for (double before = 0;;) {
        for (size_t i = 0; i < count; i++) {
            double share = (leaves[i].node->weight / weight + 1 / (double)count) / 2;
            job.seed = ab_next_seed(job.seed);
            job.size =
                (uint64_t)BASE_MAX(ceil(leaves[i].node->weight * density), LEAST_TRAJECTORIES);
            job.budget =
                budget * share * BASE_MAX((density - before) / enough, AB_LEAST_STAGE_BUDGET);
            BASE_TRY(extend_sample(ctx, d, &leaves[i], job));
        }
        double excess = (measure_error(d, leaves, count) + AB_TOLERANCE) / terms->tolerance;
        if (excess <= 1 || density >= enough)
            return AB_OK;
        before = density;
        density = BASE_MIN(density * AB_GROWTH_MARGIN * excess * excess, enough);
    }
}

ab_status
ab_leaves_sample(ab_context *ctx, struct ab_decomposition *d, const struct ab_sample_terms *terms,
                 struct ab_searched_leaf *samples, size_t count)
{
    struct ab_leaf_cache *cache = d->request->leaf_cache;
    struct ab_leaf **leaves = BASE_NEW(ctx, struct ab_leaf *, count);
    struct base_text key = {.ctx = ctx};
    ab_status status = leaves != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    bool found = false;

    for (size_t i = 0; i < count && status == AB_OK; i++) {
        leaves[i] = &samples[i].node->leaf;
        status = ab_leaf_open(ctx, d, samples[i].node, &samples[i].network);
        if (status == AB_OK && cache != NULL)
            ab_leaf_describe(&key, samples[i].network, -samples[i].node->weight);
    }
    if (status == AB_OK && cache != NULL)
        status = ab_leaf_cache_find(ctx, cache, &key, leaves, count, &found);
    if (status == AB_OK && !found)
        status = sample_leaves(ctx, d, terms, samples, count);
    if (status == AB_OK && !found && cache != NULL)
        status = ab_leaf_cache_add(ctx, cache, &key, leaves, count);
    if (status == AB_OK)
        measure_error(d, samples, count);
    base_free(key.data);
    base_free((void *)leaves);
    return status;
}
