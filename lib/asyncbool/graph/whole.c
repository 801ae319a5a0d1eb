/* Fills a graph with all the states of a network. */
#include "base/memory.h"
#include "base/parallel.h"
#include "graph/graph.h"
#include "graph/program.h"
#include "graph/reached.h"

#include <string.h>

/* One huge page of masks, so that no two threads fault the same page in. */
#define NODES_PER_TASK (1U << 19)

struct evaluation {
    const ab_graph *graph;
    struct ab_program program;
    bool flips;
    uint32_t *masks;
    uint32_t *registers; /* `worker_words` for each worker */
    size_t worker_words;
    uint32_t *buffers; /* a batch of masks for each worker */
    _Atomic uint64_t bits_set;
};

/* A batch that has holes, or that is longer than the graph, goes through a buffer. */
static uint64_t
keep_states(const struct evaluation *job, uint32_t first, const uint32_t *batch)
{
    uint32_t count = BASE_MIN(job->graph->node_count, AB_BATCH);
    uint64_t bits_set = 0;

    for (uint32_t i = 0; i < count; i++) {
        bool state = ab_graph_has_node(job->graph, first + i);
        job->masks[first + i] = state || !job->flips ? batch[i] : AB_HOLE;
        bits_set += state ? (uint64_t)__builtin_popcount(batch[i]) : 0;
    }
    return bits_set;
}

static ab_status
evaluate_range(ab_context *ctx, void *argument, size_t item, unsigned worker)
{
    struct evaluation *job = argument;
    ab_program_masks_fn *evaluate = BASE_SIMD_PICK(ctx, ab_program_masks);
    uint32_t *registers = job->registers + worker * job->worker_words;
    uint32_t *buffer = job->buffers + (size_t)worker * AB_BATCH;
    uint32_t first = (uint32_t)item * NODES_PER_TASK;
    uint32_t end = BASE_MIN(first + NODES_PER_TASK, job->graph->node_count);
    bool direct = job->graph->layout.stacked == 0 && end >= AB_BATCH;
    uint64_t bits_set = 0;

    for (; first < end; first += AB_BATCH) {
        uint64_t set = evaluate(&job->program, registers, first, job->flips,
                                direct ? job->masks + first : buffer);
        bits_set += direct ? set : keep_states(job, first, buffer);
        BASE_TRY(base_poll(ctx, AB_BATCH));
    }
    job->bits_set += bits_set;
    return AB_OK;
}

static ab_status
evaluate_all(ab_context *ctx, struct evaluation *job, const struct ab_logic *logic,
             const ab_literal *literals, unsigned count)
{
    const ab_graph *graph = job->graph;
    size_t tasks = (graph->node_count - 1) / NODES_PER_TASK + 1;
    unsigned workers = base_workers(ctx, tasks, graph->node_count);
    ab_status status = AB_ERR_NO_MEMORY;

    BASE_TRY(ab_program_compile(ctx, graph->network, logic, graph->layout.variable,
                                graph->layout.bits, literals, count, &job->program));
    job->worker_words = (size_t)job->program.register_count * AB_REGISTER_WORDS;
    job->buffers = BASE_NEW(ctx, uint32_t, (uint64_t)workers * AB_BATCH);
    job->registers = BASE_NEW(ctx, uint32_t, (uint64_t)workers * job->worker_words);
    base_stage(ctx, "evaluating the rules", graph->node_count);
    if (job->registers != NULL && job->buffers != NULL)
        status = base_parallel(ctx, workers, tasks, evaluate_range, job);
    base_free(job->registers);
    base_free(job->buffers);
    ab_program_clear(&job->program);
    return status;
}

ab_status
ab_graph_evaluate(ab_context *ctx, const ab_graph *graph, const struct ab_logic *logic,
                  const ab_literal *literals, unsigned count, uint32_t *values)
{
    struct evaluation job = {.graph = graph, .masks = values};

    if (ab_graph_is_list(graph))
        return ab_list_evaluate(ctx, graph, logic, literals, count, values);
    return evaluate_all(ctx, &job, logic, literals, count);
}

/* Makes the table move bit `from` of a word to the bit set in `to`. */
static void
add_to_permutation(uint32_t table[4][256], unsigned from, uint32_t to)
{
    for (unsigned byte = 0; byte < 256; byte++)
        if (byte >> from % 8 & 1)
            table[from / 8][byte] |= to;
}

static ab_status
fill(ab_context *ctx, ab_graph *graph)
{
    const ab_network *network = graph->network;
    const struct ab_layout *layout = &graph->layout;
    ab_literal rules[AB_NODE_BITS];

    BASE_TRY(ab_layout_choose(ctx, network, &graph->layout));
    graph->node_count = 1U << layout->bits;
    graph->state_count = ab_layout_count(layout, 0, layout->bits);
    graph->node_bit = BASE_NEW(ctx, uint32_t, network->variable_count);
    graph->flips = BASE_NEW(ctx, uint32_t, graph->node_count);
    if (graph->node_bit == NULL || graph->flips == NULL)
        return AB_ERR_NO_MEMORY;

    for (unsigned bit = 0; bit < layout->bits; bit++) {
        graph->node_bit[layout->variable[bit]] = 1U << bit;
        rules[bit] = network->variables[layout->variable[bit]].rule;
        add_to_permutation(graph->to_index, bit, layout->index_bit[bit]);
        add_to_permutation(graph->to_node, (unsigned)__builtin_ctz(layout->index_bit[bit]),
                           1U << bit);
    }
    struct evaluation job = {.graph = graph, .flips = true, .masks = graph->flips};
    BASE_TRY(evaluate_all(ctx, &job, &network->logic, rules, layout->bits));
    graph->transition_count = job.bits_set;
    return AB_OK;
}

ab_status
ab_graph_build(ab_context *ctx, const ab_network *network, ab_graph **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    ab_graph *graph = BASE_NEW(ctx, ab_graph, 1);
    if (graph == NULL)
        return AB_ERR_NO_MEMORY;
    graph->network = base_retain(network);

    ab_status status = fill(ctx, graph);
    if (status == AB_OK)
        *out = graph;
    else
        ab_graph_free(graph);
    return status;
}
