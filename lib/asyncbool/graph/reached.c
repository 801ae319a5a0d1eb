/* Fills a graph with the states that a start reaches, breadth first. */
#include "graph/reached.h"

#include "base/memory.h"
#include "graph/batch.h"
#include "network/draw.h"
#include "network/state_set.h"

#include <string.h>

enum {
    LOOK_AHEAD = 16 /* edges whose slots are on their way from memory */
};

struct explorer {
    ab_graph *graph;
    double most;
    bool one_state; /* is all that the start has */
    struct ab_state_set table;
    struct ab_batch rules;
    size_t first_capacity, target_capacity, variable_capacity;
    uint64_t *hashes; /* of the targets of a batch's edges */
    size_t hash_capacity;
    uint64_t *state;
};

const char *
ab_reach_advice(bool one_state)
{
    return one_state ? "fix some variables" : "start from fewer states, or fix some variables";
}

ab_status
ab_too_many_in_reach(ab_context *ctx, double states, bool one_state)
{
    return base_fail(ctx, AB_ERR_TOO_LARGE,
                     "the start reaches too many states to list (at least %.3g); %s",
                     BASE_MIN(states, 1e308), ab_reach_advice(one_state));
}

double
ab_list_memory(const ab_network *network, double states, double edges)
{
    /* A state has two slots and its first edge. */
    return states * (8.0 * (double)ab_state_words(network) + 24) + 8 * edges;
}

static ab_status
add_seed(ab_context *ctx, void *job, const uint64_t *state, double probability)
{
    uint32_t node;

    (void)probability;
    return ab_state_set_add(ctx, job, state, &node);
}

static ab_status
add_seeds(ab_context *ctx, struct explorer *explorer, const ab_start *start)
{
    struct ab_start_states starts;

    BASE_TRY(ab_start_states_init(ctx, explorer->graph->network, start, &starts));
    ab_status status =
        starts.size > BASE_MIN(explorer->most, AB_NODE_MASK)
            ? ab_too_many_in_reach(ctx, starts.size, false)
            : base_check_memory(ctx, ab_list_memory(explorer->graph->network, starts.size, 0),
                                "listing the states of the start", ab_reach_advice(false));
    if (status == AB_OK)
        status = ab_start_states_each(ctx, &starts, add_seed, &explorer->table);
    explorer->one_state = starts.size <= 1;
    ab_start_states_clear(&starts);
    return status;
}

/* Turns the rules' values into flips, and makes room for their edges. */
static ab_status
find_flips(ab_context *ctx, struct explorer *explorer, uint32_t first, uint32_t count)
{
    ab_graph *graph = explorer->graph;
    const uint64_t *states = ab_state_set_state(&explorer->table, first);
    uint64_t *flips = explorer->rules.results, edges = 0;

    ab_batch_evaluate(&explorer->rules, states, count);
    for (size_t i = 0; i < count * graph->state_words; i++)
        edges += (uint64_t)__builtin_popcountll(flips[i] ^= states[i]);
    graph->transition_count += edges;
    if ((double)(graph->transition_count + explorer->table.count) > explorer->most ||
        explorer->table.count + edges > AB_NODE_MASK)
        return ab_too_many_in_reach(ctx, explorer->table.count, explorer->one_state);

    BASE_TRY(BASE_RESERVE(ctx, graph->first_edge, explorer->first_capacity, first + count + 1));
    BASE_TRY(BASE_RESERVE(ctx, graph->edge_target, explorer->target_capacity,
                          graph->transition_count + 1));
    BASE_TRY(BASE_RESERVE(ctx, graph->edge_variable, explorer->variable_capacity,
                          graph->transition_count + 1));
    BASE_TRY(BASE_RESERVE(ctx, explorer->hashes, explorer->hash_capacity, edges + LOOK_AHEAD));
    return ab_state_set_reserve(ctx, &explorer->table, edges);
}

static void
list_edges(struct explorer *explorer, uint32_t first, uint32_t count)
{
    ab_graph *graph = explorer->graph;
    const uint64_t *flips = explorer->rules.results;
    uint64_t edge = first > 0 ? graph->first_edge[first] : 0, *hashes = explorer->hashes;

    graph->first_edge[first] = edge;
    for (uint32_t node = first; node < first + count; node++) {
        const uint64_t *state = ab_state_set_state(&explorer->table, node);
        uint64_t hash = ab_hash_state(state, graph->state_words);
        for (size_t w = 0; w < graph->state_words; w++) {
            uint64_t others = hash - ab_hash_word(state[w], w);
            for (uint64_t left = *flips++; left != 0; left &= left - 1) {
                *hashes++ = others + ab_hash_word(state[w] ^ (left & -left), w);
                graph->edge_variable[edge++] = (uint32_t)(64 * w) + (uint32_t)__builtin_ctzll(left);
            }
        }
        graph->first_edge[node + 1] = edge;
    }
    memset(hashes, 0, LOOK_AHEAD * sizeof *hashes);
}

static void
find_targets(struct explorer *explorer, uint32_t first, uint32_t count)
{
    ab_graph *graph = explorer->graph;
    const uint64_t *hashes = explorer->hashes;
    uint64_t *state = explorer->state;

    for (uint32_t node = first; node < first + count; node++) {
        memcpy(state, ab_state_set_state(&explorer->table, node),
               graph->state_words * sizeof *state);
        for (uint64_t edge = graph->first_edge[node]; edge < graph->first_edge[node + 1]; edge++) {
            uint32_t v = graph->edge_variable[edge];
            __builtin_prefetch(ab_state_set_home(&explorer->table, hashes[LOOK_AHEAD]));
            state[v / 64] ^= (uint64_t)1 << v % 64;
            graph->edge_target[edge] = ab_state_set_put(&explorer->table, state, *hashes++);
            state[v / 64] ^= (uint64_t)1 << v % 64;
        }
    }
}

static ab_status
explore(ab_context *ctx, struct explorer *explorer, const ab_start *start)
{
    const ab_network *network = explorer->graph->network;
    /* Wide states have many edges each, and a batch reserves a state for every edge. */
    uint32_t stride = (uint32_t)BASE_MAX(AB_BATCH / explorer->table.words, 1);

    base_stage(ctx, "listing the states in reach", 0);
    BASE_TRY(add_seeds(ctx, explorer, start));
    BASE_TRY(ab_batch_init(ctx, network, &network->logic, NULL, 0, &explorer->rules));
    explorer->state = BASE_NEW(ctx, uint64_t, explorer->table.words);
    if (explorer->state == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t first = 0, count; first < explorer->table.count; first += count) {
        count = BASE_MIN(explorer->table.count - first, stride);
        BASE_TRY(find_flips(ctx, explorer, first, count));
        list_edges(explorer, first, count);
        find_targets(explorer, first, count);
        BASE_TRY(base_poll(ctx, count));
    }
    return AB_OK;
}

ab_status
ab_graph_explore_within(ab_context *ctx, const ab_network *network, const ab_start *start,
                        double most, ab_graph **out)
{
    ab_start *resolved;

    *out = NULL;
    BASE_TRY(ab_start_resolve(ctx, network, start, &resolved));
    ab_graph *graph = BASE_NEW(ctx, ab_graph, 1);
    struct explorer explorer = {graph, most, .table = {.words = ab_state_words(network)}};
    ab_status status = AB_ERR_NO_MEMORY;
    if (graph != NULL) {
        graph->network = base_retain(network);
        graph->state_words = explorer.table.words;
        status = explore(ctx, &explorer, resolved);
        graph->state_count = graph->node_count = explorer.table.count;
        graph->states = explorer.table.states;
        graph->slots = explorer.table.slots;
        graph->slot_bits = explorer.table.slot_bits;
    }
    if (status == AB_OK)
        *out = graph;
    else
        ab_graph_free(graph);
    ab_batch_clear(&explorer.rules);
    base_free(explorer.hashes);
    base_free(explorer.state);
    ab_start_free(resolved);
    return status;
}

ab_status
ab_list_evaluate(ab_context *ctx, const ab_graph *graph, const struct ab_logic *logic,
                 const ab_literal *literals, unsigned count, uint32_t *values)
{
    struct ab_batch batch;
    ab_status status = ab_batch_init(ctx, graph->network, logic, literals, count, &batch);

    base_stage(ctx, "evaluating the rules", graph->node_count);
    for (uint32_t first = 0; first < graph->node_count && status == AB_OK; first += AB_BATCH) {
        uint32_t nodes = BASE_MIN(graph->node_count - first, AB_BATCH);
        ab_batch_evaluate(&batch, graph->states + first * graph->state_words, nodes);
        for (uint32_t i = 0; i < nodes; i++)
            values[first + i] = (uint32_t)batch.results[i];
        status = base_poll(ctx, nodes);
    }
    ab_batch_clear(&batch);
    return status;
}

struct spreading {
    struct ab_state_set table;
    double *values;
};

static ab_status
add_share(ab_context *ctx, void *job, const uint64_t *state, double probability)
{
    const struct spreading *spreading = job;
    uint32_t node = ab_state_set_find(&spreading->table, state);

    if (node == AB_NO_STATE)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "the start has states outside the graph, which holds only those that "
                         "another start reaches");
    spreading->values[node] += probability;
    return AB_OK;
}

ab_status
ab_list_spread(ab_context *ctx, const ab_graph *graph, const ab_start *start, double *values)
{
    struct spreading spreading = {ab_list_state_set(graph), values};
    struct ab_start_states starts;

    BASE_TRY(ab_start_states_init(ctx, graph->network, start, &starts));
    memset(values, 0, graph->node_count * sizeof *values);
    ab_status status = ab_start_states_each(ctx, &starts, add_share, &spreading);
    ab_start_states_clear(&starts);
    return status;
}
