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

static struct ab_estimate
outcome_of(const struct ab_leaf *leaf, double chance, const uint64_t *cube, size_t words,
           uint64_t *key)
{
    for (size_t w = 0; w < words; w++) {
        key[words + w] = cube[words + w] & leaf->members[w];
        key[w] = cube[w] & leaf->members[w] & ~key[words + w];
    }
    uint32_t outcome = ab_state_set_find(&leaf->cubes, key);
    double share = outcome != AB_NO_STATE ? leaf->probabilities[outcome] : 0;
    if (leaf->trajectories == 0)
        return (struct ab_estimate){share, share, share};
    double hits = round(share * leaf->trajectories);
    struct ab_estimate estimate = ab_estimate_share(hits, leaf->unfinished, leaf->trajectories);
    estimate.lower = ab_top_lower_bound(hits, leaf->trajectories, chance);
    return estimate;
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

struct ab_estimate
ab_decomposition_attractor(struct ab_decomposition *d, const uint64_t *cube,
                           struct ab_attractor_sum *sum)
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
        struct ab_estimate share = outcome_of(&node->leaf, chance, cube, d->words, d->key);
        product = (struct ab_estimate){product.value * share.value, product.lower * share.lower,
                                       product.upper * share.upper};
        sampled |= node->leaf.trajectories > 0;
    }
    *sum = (struct ab_attractor_sum){chance * product.value, sampled ? 0 : chance * product.value};
    return settle_bounds(
        d, (struct ab_estimate){sum->value, chance * product.lower, chance * product.upper});
}

struct ab_estimate
ab_decomposition_estimate(const struct ab_decomposition *d, struct ab_attractor_sum sum,
                          bool ranked)
{
    struct ab_estimate estimate = {sum.value, sum.value, sum.value};

    if (d->trajectories > 0) {
        double hits = BASE_MAX(sum.value - sum.solved, 0) * d->density;
        struct ab_estimate share =
            ab_estimate_share(hits, d->open * d->density, d->sampled * d->density);
        if (ranked)
            share.lower = ab_top_lower_bound(hits, d->sampled * d->density, d->sampled);
        estimate.lower = sum.solved + d->sampled * share.lower;
        estimate.upper = sum.solved + d->sampled * share.upper;
    }
    return settle_bounds(d, estimate);
}
