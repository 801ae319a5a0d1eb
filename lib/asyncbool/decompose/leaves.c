/* Solves the leaves, and chooses those that are sampled instead. */
#include "decompose/leaves.h"

#include "base/memory.h"
#include "decompose/cache.h"
#include "decompose/rules.h"
#include "markov/chain.h"
#include "markov/push.h"
#include "subspace/cubes.h"

#include <float.h>
#include <string.h>

/* The nanoseconds to prepare a leaf's sample, and of a trajectory for each of its variables. */
#define SAMPLE_COST 400e3
#define TRAJECTORY_COST_PER_VARIABLE 10.0

#define TOLERANCE_STEP 4

/* Pushed leaves get this much more error in all, by their states, and none more than the second. */
#define SPARE_TOLERANCE (0.4 * AB_TOLERANCE)
#define MOST_SPARE_TOLERANCE 1e-7

/* Pushing gives way to a chain once it has taken this many times as long as usual. */
#define PUSH_PATIENCE 12

#define MOST_SEARCHED_ATTRACTORS 0x1p17

void
ab_leaf_clear(struct ab_leaf *leaf)
{
    base_free(leaf->members);
    base_free(leaf->probabilities);
    ab_state_set_clear(&leaf->cubes);
}

/* Outcomes are known by their patterns, so a leaf in which two share one does not suit. */
static ab_status
add_outcome(ab_context *ctx, struct ab_leaf *leaf, size_t words, uint64_t *cube)
{
    uint32_t known = leaf->cubes.count, number;

    for (size_t w = 0; w < words; w++)
        cube[w] &= leaf->members[w] & ~cube[words + w];
    BASE_TRY(ab_state_set_add(ctx, &leaf->cubes, cube, &number));
    return number == known ? base_poll_loop(ctx, number) : AB_ERR_TOO_LARGE;
}

ab_status
ab_leaf_open(ab_context *ctx, const struct ab_decomposition *d, struct ab_subnetwork_node *node,
             ab_network **network)
{
    const ab_network *whole = d->request->network;

    node->leaf.cubes.words = 2 * d->words;
    node->leaf.members = BASE_NEW(ctx, uint64_t, d->words);
    if (node->leaf.members == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < whole->variable_count; v++)
        if (node->pattern[v] == '*')
            ab_state_flip(node->leaf.members, v);
    return ab_subnetwork_realise(ctx, whole, node->pattern, network);
}

static ab_status
list_outcomes(ab_context *ctx, const ab_dag *dag, size_t words, struct ab_leaf *leaf)
{
    char *pattern = BASE_NEW(ctx, char, (uint64_t)dag->graph->network->variable_count + 1);
    uint64_t *cube = BASE_NEW(ctx, uint64_t, 2 * words);

    leaf->probabilities = BASE_NEW(ctx, double, dag->attractor_count);
    ab_status status =
        pattern != NULL && cube != NULL && leaf->probabilities != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    for (size_t a = 0; a < dag->attractor_count && status == AB_OK; a++) {
        ab_graph_pattern(dag->graph, dag->order + dag->attractors[a].first,
                         dag->attractors[a].count, pattern);
        memset(cube, 0, 2 * words * sizeof *cube);
        ab_cube_read(cube, words, pattern);
        status = add_outcome(ctx, leaf, words, cube);
    }
    base_free(pattern);
    base_free(cube);
    return status;
}

static ab_status
absorb(ab_context *ctx, const struct ab_decomposition *d, const ab_network *network,
       double tolerance, struct ab_leaf *leaf)
{
    ab_graph *graph = NULL;
    ab_dag *dag = NULL;
    ab_chain *chain = NULL;
    double steps;
    ab_status status = ab_graph_build(ctx, network, &graph);

    if (status == AB_OK)
        status = ab_dag_build(ctx, graph, &dag);
    if (status == AB_OK)
        status = list_outcomes(ctx, dag, d->words, leaf);
    if (status == AB_OK)
        status = ab_chain_new(ctx, dag, d->request->options.weights, &chain);
    if (status == AB_OK)
        status = ab_chain_absorb_within(ctx, chain, d->request->start, tolerance,
                                        leaf->probabilities, &steps, &leaf->error);
    ab_chain_free(chain);
    ab_dag_free(dag);
    ab_graph_free(graph);
    return status == AB_ERR_NUMERIC ? AB_ERR_TOO_LARGE : status;
}

ab_status
ab_leaf_search(ab_context *ctx, struct ab_decomposition *d, double effort,
               struct ab_searched_leaf *s)
{
    struct ab_leaf *leaf = &s->node->leaf;
    double allowed = ab_budget_diagram_steps(AB_BUDGET_ATTRACTOR_SEARCH, effort), left = allowed;

    BASE_TRY(ab_start_resolve(ctx, s->network, d->request->start, &s->start));
    BASE_TRY(ab_start_states_init(ctx, s->network, s->start, &s->states));
    BASE_TRY(
        ab_attractors_search(ctx, s->network, s->start, AB_AT_LIMIT_FAIL, &left, &s->attractors));
    BASE_TRY(s->attractors->status);
    d->cost += SAMPLE_COST + (allowed - left) * AB_COST_OF_DIAGRAM_STEP;
    if (ab_attractors_total(s->attractors, AB_TOTAL_ATTRACTORS) > MOST_SEARCHED_ATTRACTORS)
        return AB_ERR_TOO_LARGE;
    BASE_TRY(ab_tally_init(ctx, s->network, &s->tally));
    BASE_TRY(ab_tally_list(ctx, &s->tally, s->attractors));
    for (uint32_t e = 0; e < s->tally.cubes.count; e++) {
        uint64_t *cube = s->tally.spare_cube;
        memcpy(cube, ab_state_set_state(&s->tally.cubes, e), 2 * d->words * sizeof *cube);
        BASE_TRY(add_outcome(ctx, leaf, d->words, cube));
    }
    leaf->probabilities = BASE_NEW(ctx, double, leaf->cubes.count);
    return leaf->probabilities != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_leaf_close_search(struct ab_searched_leaf *s)
{
    ab_tally_clear(&s->tally);
    ab_attractors_free(s->attractors);
    ab_start_states_clear(&s->states);
    ab_start_free(s->start);
    ab_network_free(s->network);
}

/* Leaves no outcomes after a failure. */
static ab_status
push(ab_context *ctx, struct ab_decomposition *d, struct ab_subnetwork_node *node,
     const ab_network *network, double tolerance)
{
    struct ab_searched_leaf s = {.node = node, .network = base_retain(network)};
    struct ab_leaf *leaf = &node->leaf;
    ab_status status = ab_leaf_search(ctx, d, d->request->options.effort, &s);
    struct ab_push_job job = {.network = network,
                              .weights = d->request->options.weights,
                              .start = s.start,
                              .members = s.tally.members,
                              .count = s.tally.cubes.count,
                              .tolerance = tolerance,
                              .budget = PUSH_PATIENCE * AB_COST_OF_STATE * node->states,
                              .probabilities = leaf->probabilities};

    if (status == AB_OK)
        status = ab_push_to_attractors(ctx, &job);
    leaf->error = job.error;
    ab_leaf_close_search(&s);
    if (status != AB_OK) {
        base_free(leaf->probabilities);
        ab_state_set_clear(&leaf->cubes);
        *leaf = (struct ab_leaf){.members = leaf->members, .cubes = {.words = 2 * d->words}};
    }
    return status;
}

static ab_status
push_or_absorb(ab_context *ctx, struct ab_decomposition *d, struct ab_subnetwork_node *node,
               const ab_network *network, double tolerance)
{
    ab_status status = node->pushed ? push(ctx, d, node, network, tolerance) : AB_ERR_TOO_LARGE;

    return status == AB_ERR_TOO_LARGE ? absorb(ctx, d, network, tolerance, &node->leaf) : status;
}

void
ab_leaf_describe(struct base_text *key, const ab_network *network, double number)
{
    base_append(key, (const char *)&number, sizeof number);
    ab_leaf_key_append(key, network);
}

static ab_status
solve_leaf(ab_context *ctx, struct ab_decomposition *d, struct ab_subnetwork_node *node,
           double tolerance)
{
    struct ab_leaf_cache *cache = d->request->leaf_cache;
    struct ab_leaf *leaf = &node->leaf;
    struct base_text key = {.ctx = ctx};
    ab_network *network = NULL;
    bool found = false;
    ab_status status = ab_leaf_open(ctx, d, node, &network);

    if (status == AB_OK && cache != NULL) {
        ab_leaf_describe(&key, network, tolerance);
        status = ab_leaf_cache_find(ctx, cache, &key, &leaf, 1, &found);
    }
    if (status == AB_OK && !found)
        status = push_or_absorb(ctx, d, node, network, tolerance);
    if (status == AB_OK && !found && cache != NULL)
        status = ab_leaf_cache_add(ctx, cache, &key, &leaf, 1);
    d->cost += AB_COST_OF_STATE * node->states;
    base_free(key.data);
    ab_network_free(network);
    return status;
}

static bool
is_leaf(const struct ab_subnetwork_node *node)
{
    return node->branch == BASE_NO_NAME;
}

static bool
is_worth_sampling(const struct ab_subnetwork_node *node, double density)
{
    double sample = node->weight * density * node->width * TRAJECTORY_COST_PER_VARIABLE;

    return is_leaf(node) && AB_COST_OF_STATE * node->states > SAMPLE_COST + sample;
}

/* At least the probability of the inputs that lead to such a leaf. */
static double
weigh_sampled(const struct ab_decomposition *d, double density)
{
    double weight = 0;

    for (size_t i = 0; i < d->node_count; i++)
        weight += is_worth_sampling(&d->nodes[i], density) ? d->nodes[i].weight : 0;
    return BASE_MIN(weight, 1);
}

/* The errors of leaves that run side by side add up, so they share the tolerance. */
static ab_status
solve_leaves(ab_context *ctx, struct ab_decomposition *d, bool all, double density)
{
    double weight = 0, tolerance = AB_TOLERANCE / 2;

    for (size_t i = 0; i < d->node_count; i++)
        weight += is_leaf(&d->nodes[i]) ? d->nodes[i].weight : 0;
    /* In a few large steps, so that analyses that share a cache mostly agree on it. */
    while (weight * tolerance > AB_TOLERANCE / 2)
        tolerance /= TOLERANCE_STEP;
    d->solved_error = DBL_EPSILON * (double)(d->start.count + d->node_count + 1);
    for (size_t i = 0; i < d->node_count; i++) {
        struct ab_subnetwork_node *node = &d->nodes[d->order[i]];
        if (!is_leaf(node) || (!all && is_worth_sampling(node, density)))
            continue;
        double spare = node->pushed ? SPARE_TOLERANCE * node->states / d->states / node->weight : 0;
        BASE_TRY(solve_leaf(ctx, d, node, tolerance + fmin(spare, MOST_SPARE_TOLERANCE)));
        d->solved_error += node->weight * node->leaf.error;
    }
    d->error = d->solved_error;
    return d->error <= AB_TOLERANCE ? AB_OK : AB_ERR_TOO_LARGE;
}

ab_status
ab_decomposition_solve(ab_context *ctx, struct ab_decomposition *d,
                       const struct ab_sample_terms *sample)
{
    if (sample == NULL)
        return solve_leaves(ctx, d, true, 0);
    double density = weigh_sampled(d, 0) * sample->size;
    size_t count = 0;

    BASE_TRY(solve_leaves(ctx, d, false, density));
    struct ab_searched_leaf *leaves = BASE_NEW(ctx, struct ab_searched_leaf, d->leaf_count);
    if (leaves == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < d->node_count; i++)
        if (is_worth_sampling(&d->nodes[i], density))
            leaves[count++].node = &d->nodes[i];
    d->sampled = weigh_sampled(d, density);
    ab_status status = count > 0 ? ab_leaves_sample(ctx, d, sample, leaves, count) : AB_OK;
    for (size_t i = 0; i < count; i++)
        ab_leaf_close_search(&leaves[i]);
    base_free(leaves);
    return status;
}
