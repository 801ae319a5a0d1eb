/* Builds a DAG: cuts each block into slabs and waves, and searches the slabs. */
#include "base/memory.h"
#include "graph/search.h"

#include <string.h>

enum {
    STATES_PER_POLL = 1 << 22
};

/* What a worker needs to take on a block. */
struct workspace {
    struct ab_search search;
    uint32_t *heights;     /* for a block's nodes */
    uint32_t *upper_flips; /* for its fibres, like the next two */
    uint32_t *upper_order, *wave_start;
};

struct builder {
    ab_dag *dag;
    struct workspace *workspaces;
    ab_search_fn *search;
};

/* Searches the graph of the upper variables, whose nodes are the block's fibres. */
static ab_status
search_upper(ab_context *ctx, const struct builder *builder, const struct ab_block *block,
             struct workspace *workspace, uint32_t *wave_count)
{
    uint32_t count = block->node_count >> block->fibre_bits, zero = 0;
    struct ab_block upper = {.graph = block->graph,
                             .node_count = count,
                             .flips = workspace->upper_flips,
                             .fibre_bits = AB_NODE_BITS,
                             .fibre_nodes = count,
                             .leaving = &zero};
    struct ab_slab all = {&upper, &zero, 1, workspace->upper_order, block->fibre_count};
    struct ab_tally kept = workspace->search.tally;

    for (uint32_t fibre = 0; fibre < count; fibre++) {
        uint32_t flips = block->flips[fibre << block->fibre_bits];
        workspace->upper_flips[fibre] = flips == AB_HOLE ? AB_HOLE : flips >> block->fibre_bits;
    }
    workspace->search.tally = (struct ab_tally){0};
    ab_status status = builder->search(ctx, &workspace->search, &all, workspace->heights);
    *wave_count = workspace->search.tally.highest & AB_NODE_MASK;
    for (uint32_t fibre = 0; fibre < count; fibre++)
        workspace->heights[fibre] &= AB_NODE_MASK;
    workspace->search.tally = kept;
    return status;
}

/* A wave is the slabs of one height. An edge joins two slabs just when it loses height. */
static void
plan_waves(const struct ab_block *block, struct workspace *workspace, uint32_t wave_count)
{
    const uint32_t *heights = workspace->heights;
    uint32_t *next = workspace->wave_start;

    memset(next, 0, (wave_count + 1) * sizeof *next);
    for (uint32_t i = 0; i < block->fibre_count; i++)
        next[heights[workspace->upper_order[i] & AB_NODE_MASK] - 1]++;
    for (uint32_t height = wave_count; height-- > 0;)
        next[height] += next[height + 1];

    for (uint32_t i = 0; i < block->fibre_count; i++) {
        uint32_t entry = workspace->upper_order[i] & ~AB_TERMINAL, fibre = entry & AB_NODE_MASK;
        block->fibre_order[next[heights[fibre]]++] = entry;
        for (uint32_t left = workspace->upper_flips[fibre]; left != 0; left &= left - 1) {
            uint32_t bit = left & -left;
            uint32_t crossing =
                heights[fibre ^ bit] != heights[fibre] ? bit << block->fibre_bits : 0;
            block->leaving[fibre] |= crossing;
            block->entering[fibre ^ bit] |= crossing;
        }
    }
    block->fibre_order[0] |= AB_NEW_WAVE;
    for (uint32_t height = 2; height <= wave_count; height++)
        block->fibre_order[next[height]] |= AB_NEW_WAVE;
}

static ab_status
prepare(ab_context *ctx, const struct ab_block *block, struct workspace *workspace)
{
    size_t fibres = block->node_count / block->fibre_nodes;

    if (workspace->heights != NULL)
        return AB_OK;
    workspace->heights = BASE_NEW(ctx, uint32_t, block->node_count);
    workspace->upper_flips = BASE_NEW(ctx, uint32_t, fibres);
    workspace->upper_order = BASE_NEW(ctx, uint32_t, fibres);
    workspace->wave_start = BASE_NEW(ctx, uint32_t, fibres + 1);
    if (workspace->heights == NULL || workspace->upper_flips == NULL ||
        workspace->upper_order == NULL || workspace->wave_start == NULL)
        return AB_ERR_NO_MEMORY;
    return AB_OK;
}

static ab_status
search_slab(ab_context *ctx, void *job, const struct ab_slab *slab, unsigned worker)
{
    const struct builder *builder = job;

    return builder->search(ctx, &builder->workspaces[worker].search, slab,
                           builder->workspaces[slab->block->worker].heights);
}

static ab_status
search_block(ab_context *ctx, void *job, const struct ab_block *block)
{
    const struct builder *builder = job;
    struct workspace *workspace = &builder->workspaces[block->worker];

    BASE_TRY(prepare(ctx, block, workspace));
    if (block->fibre_count > 1) {
        uint32_t wave_count;
        BASE_TRY(search_upper(ctx, builder, block, workspace, &wave_count));
        plan_waves(block, workspace, wave_count);
    } else {
        block->fibre_order[0] = AB_NEW_WAVE;
    }
    BASE_TRY(ab_each_slab(ctx, block, AB_BACKWARD, search_slab, job));

    for (unsigned i = 0; i < ctx->threads; i++) {
        builder->dag->cyclic[block->number] |= workspace[i].search.tally.cyclic;
        workspace[i].search.tally.cyclic = false;
    }
    return AB_OK;
}

static ab_status
search_blocks(ab_context *ctx, ab_dag *dag)
{
    struct builder builder = {dag, BASE_NEW(ctx, struct workspace, ctx->threads),
                              BASE_SIMD_PICK(ctx, ab_search_slab)};

    if (builder.workspaces == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(ctx, "finding components", dag->graph->state_count);
    ab_status status = ab_each_block(ctx, dag, search_block, &builder);

    dag->largest_component = 1;
    for (unsigned i = 0; i < ctx->threads; i++) {
        struct ab_search *search = &builder.workspaces[i].search;
        dag->component_count += search->tally.components;
        dag->largest_component = BASE_MAX(dag->largest_component, search->tally.largest);
        dag->level_count = BASE_MAX(dag->level_count, search->tally.highest & AB_NODE_MASK);
        base_free(search->frames);
        base_free(search->seeds);
        base_free(builder.workspaces[i].heights);
        base_free(builder.workspaces[i].upper_flips);
        base_free(builder.workspaces[i].upper_order);
        base_free(builder.workspaces[i].wave_start);
    }
    base_free(builder.workspaces);
    return status;
}

/* The first entry from `at` on that is in an attractor. Every block ends with one. */
static uint32_t
next_terminal(const uint32_t *order, uint32_t at, uint32_t end)
{
    for (; at + 64 <= end && !(order[at] & AB_TERMINAL); at += 64) {
        uint32_t flags = 0;
        for (size_t i = 0; i < 64; i++)
            flags |= (order + at)[i];
        if (flags & AB_TERMINAL)
            break;
    }
    while (at < end && !(order[at] & AB_TERMINAL))
        at++;
    return at;
}

static ab_status
list_attractors(ab_context *ctx, ab_dag *dag)
{
    uint32_t states = (uint32_t)dag->graph->state_count, block_states = states / dag->block_count;
    size_t capacity = 0;

    for (uint32_t at = 0; at < states;) {
        uint32_t end = BASE_MIN(at + STATES_PER_POLL, states);
        while ((at = next_terminal(dag->order, at, end)) < end) {
            struct ab_range span = {at, ab_component_size(dag->order + at)};
            BASE_TRY(BASE_RESERVE(ctx, dag->attractors, capacity, dag->attractor_count + 1));
            dag->attractors[dag->attractor_count++] = span;
            dag->first_attractor[at / block_states + 1] = (uint32_t)dag->attractor_count;
            at += span.count;
        }
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

static uint32_t
count_blocks(const struct ab_layout *layout)
{
    return ab_layout_count(layout, layout->block_bits, layout->bits);
}

static ab_status
fill(ab_context *ctx, ab_dag *dag)
{
    const ab_graph *graph = dag->graph;
    size_t fibres = (size_t)1 << (graph->layout.bits - graph->layout.fibre_bits);

    dag->block_count = count_blocks(&graph->layout);
    dag->order = BASE_NEW(ctx, uint32_t, graph->state_count + 1);
    dag->block_base = BASE_NEW(ctx, uint32_t, dag->block_count);
    dag->first_attractor = BASE_NEW(ctx, uint32_t, dag->block_count + 1);
    dag->cyclic = BASE_NEW(ctx, bool, dag->block_count);
    dag->fibre_order = BASE_NEW(ctx, uint32_t, fibres);
    dag->leaving = BASE_NEW(ctx, uint32_t, fibres);
    dag->entering = BASE_NEW(ctx, uint32_t, fibres);
    if (!dag->order || !dag->block_base || !dag->first_attractor || !dag->cyclic ||
        !dag->fibre_order || !dag->leaving || !dag->entering)
        return AB_ERR_NO_MEMORY;

    for (uint32_t base = 0, count = 0; count < dag->block_count;
         base += 1U << graph->layout.block_bits)
        if (ab_graph_has_node(graph, base))
            dag->block_base[count++] = base;
    BASE_TRY(search_blocks(ctx, dag));
    return list_attractors(ctx, dag);
}

double
ab_dag_memory(const ab_context *ctx, const struct ab_layout *layout, double scratch)
{
    uint32_t nodes = 1U << layout->bits;
    double at_work =
        (double)ab_block_workers(ctx, count_blocks(layout), nodes) * (1U << layout->block_bits);

    return 4.0 * nodes + 4.0 * ab_layout_count(layout, 0, layout->bits) +
           12.0 * (nodes >> layout->fibre_bits) + scratch * at_work;
}

ab_status
ab_dag_build(ab_context *ctx, const ab_graph *graph, ab_dag **out)
{
    BASE_ENTER(ctx, out, graph != NULL);
    ab_dag *dag = BASE_NEW(ctx, ab_dag, 1);
    if (dag == NULL)
        return AB_ERR_NO_MEMORY;
    dag->graph = base_retain(graph);

    ab_status status = fill(ctx, dag);
    if (status == AB_OK)
        *out = dag;
    else
        ab_dag_free(dag);
    return status;
}

void
ab_dag_free(ab_dag *dag)
{
    if (!base_release(dag))
        return;
    ab_graph_free(dag->graph);
    base_free(dag->order);
    base_free(dag->attractors);
    base_free(dag->block_base);
    base_free(dag->first_attractor);
    base_free(dag->fibre_order);
    base_free(dag->leaving);
    base_free(dag->entering);
    base_free(dag->cyclic);
    base_free(dag);
}
