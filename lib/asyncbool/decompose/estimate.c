/* Probabilities and their intervals, from a decomposition that is solved. */
#include "decompose/decomposition.h"

/* Narrows an interval to the error of any sum, and widens it by that of the solved leaves. */
static struct ab_estimate
settle_bounds(const struct ab_decomposition *d, struct ab_estimate estimate)
{
    double value = BASE_MIN(estimate.value, 1);
    double lower = BASE_MAX(BASE_MIN(estimate.lower, value) - d->solved_error, value - d->error);
    double upper = BASE_MIN(BASE_MAX(estimate.upper, value) + d->solved_error, value + d->error);

    return (struct ab_estimate){value, BASE_MAX(lower, 0), BASE_MIN(upper, 1)};
}

static double
outcome_of(const struct ab_leaf *leaf, const uint64_t *cube, size_t words, uint64_t *key)
{
    for (size_t w = 0; w < words; w++) {
        key[words + w] = cube[words + w] & leaf->members[w];
        key[w] = cube[w] & leaf->members[w] & ~key[words + w];
    }
    uint32_t outcome = ab_state_set_find(&leaf->cubes, key);
    return outcome != AB_NO_STATE ? leaf->probabilities[outcome] : 0;
}

/* Of a sampled leaf, which inputs of some chance lead to. */
static struct ab_estimate
bound_outcome(const struct ab_leaf *leaf, double share, double chance)
{
    struct ab_evidence evidence = {0, chance, round(share * leaf->trajectories), leaf->unfinished,
                                   leaf->trajectories};
    struct ab_estimate bounds = ab_estimate_ranked(ab_estimate_from(evidence), evidence, 1);

    return (struct ab_estimate){share, bounds.lower / chance, bounds.upper / chance};
}

static const struct ab_factorisation *
level_of(const struct ab_decomposition *d, const struct ab_subnetwork_node *node,
         const uint64_t *cube)
{
    const struct ab_species *species = &d->request->network->species[node->branch];
    uint32_t level = 0;

    for (uint32_t k = 0; k < species->max_level; k++)
        level += ab_state_bit(cube, species->first + k);
    return &d->factorisations[node->first_level + level];
}

static size_t
push_children(struct ab_decomposition *d, const struct ab_factorisation *factorisation,
              size_t count)
{
    for (uint32_t i = 0; i < factorisation->count; i++)
        d->path[count++] = d->children[factorisation->first + i];
    return count;
}

struct ab_attractor_sum
ab_decomposition_attractor(struct ab_decomposition *d, const uint64_t *cube,
                           struct ab_estimate *estimate)
{
    double chance = ab_start_states_chance(&d->start, cube, d->input_mask);
    struct ab_estimate product = {1, 1, 1};
    bool sampled = false;

    for (size_t count = push_children(d, d->factorisations, 0); count > 0;) {
        const struct ab_subnetwork_node *node = &d->nodes[d->path[--count]];
        if (node->branch != BASE_NO_NAME) {
            const struct ab_factorisation *level = level_of(d, node, cube);
            chance *= d->inputs[node->branch] ? 1 : level->chance;
            count = push_children(d, level, count);
            continue;
        }
        double value = outcome_of(&node->leaf, cube, d->words, d->key);
        struct ab_estimate share = {value, value, value};
        if (estimate != NULL && node->leaf.trajectories > 0 && chance > 0)
            share = bound_outcome(&node->leaf, value, chance);
        product = (struct ab_estimate){product.value * share.value, product.lower * share.lower,
                                       product.upper * share.upper};
        sampled |= node->leaf.trajectories > 0;
    }
    double value = chance * product.value;
    if (estimate != NULL)
        *estimate = settle_bounds(
            d, (struct ab_estimate){value, chance * product.lower, chance * product.upper});
    return (struct ab_attractor_sum){value, sampled ? 0 : value};
}

struct ab_estimate
ab_decomposition_estimate(const struct ab_decomposition *d, struct ab_attractor_sum sum,
                          bool ranked)
{
    struct ab_estimate estimate = {sum.value, sum.value, sum.value};

    if (d->trajectories > 0) {
        struct ab_evidence evidence = {sum.solved, d->sampled,
                                       BASE_MAX(sum.value - sum.solved, 0) * d->density,
                                       d->open * d->density, d->sampled * d->density};
        estimate = ab_estimate_from(evidence);
        estimate.value = sum.value;
        if (ranked)
            estimate = ab_estimate_ranked(estimate, evidence, 1);
    }
    return settle_bounds(d, estimate);
}
