#include "graph/basins.h"

#include "base/memory.h"

struct workspace {
    struct ab_basin_counts counts;
    struct ab_basin_batch batch;
};

struct counting {
    const ab_dag *dag;
    ab_basins_fn *count;
    struct workspace *workspaces;
    uint64_t *weak, *strong;
};

static ab_status
count_slab(ab_context *ctx, void *job, const struct ab_slab *slab, unsigned worker)
{
    const struct counting *counting = job;

    return counting->count(ctx, &counting->workspaces[slab->block->worker].batch, slab,
                           &counting->workspaces[worker].counts);
}

/* Moves the counts of the workers that shared a block into the result. */
static void
collect(const struct counting *counting, struct workspace *workspaces, unsigned workers,
        uint32_t first)
{
    for (unsigned i = 0; i < workspaces->batch.count; i++) {
        counting->weak[first + i] = counting->strong[first + i] = 0;
        for (unsigned w = 0; w < workers; w++) {
            counting->weak[first + i] += workspaces[w].counts.weak[i];
            counting->strong[first + i] += workspaces[w].counts.strong[i];
            workspaces[w].counts.weak[i] = workspaces[w].counts.strong[i] = 0;
        }
    }
}

static ab_status
count_block(ab_context *ctx, void *job, const struct ab_block *block)
{
    const struct counting *counting = job;
    const ab_dag *dag = counting->dag;
    struct ab_basin_batch *batch = &counting->workspaces[block->worker].batch;
    uint32_t first = dag->first_attractor[block->number];
    uint32_t end = dag->first_attractor[block->number + 1];

    if (end - first == 1) {
        counting->weak[first] = counting->strong[first] = block->state_count;
        return AB_OK;
    }
    if (batch->fates == NULL) {
        batch->order = dag->order;
        batch->fates = BASE_NEW(ctx, uint32_t, block->node_count);
        batch->live = BASE_NEW(ctx, bool, block->node_count / block->fibre_nodes);
        if (batch->fates == NULL || batch->live == NULL)
            return AB_ERR_NO_MEMORY;
    }
    uint32_t others = end - first > AB_BASIN_BATCH ? AB_OTHER_FATE : 0;
    for (; first < end; first += batch->count) {
        batch->attractors = dag->attractors + first;
        batch->count = BASE_MIN(end - first, AB_BASIN_BATCH);
        batch->all_fates = ((1U << batch->count) - 1) | others;
        BASE_TRY(ab_each_slab(ctx, block, AB_BACKWARD, count_slab, job));
        collect(counting, &counting->workspaces[block->worker], ctx->threads, first);
    }
    return AB_OK;
}

static uint64_t
count_passes(const ab_dag *dag)
{
    uint64_t passes = 0;

    for (uint32_t block = 0; block < dag->block_count; block++) {
        uint32_t attractors = dag->first_attractor[block + 1] - dag->first_attractor[block];
        passes += attractors > 1 ? (attractors - 1) / AB_BASIN_BATCH + 1 : 0;
    }
    return passes;
}

ab_status
ab_dag_basins(ab_context *ctx, const ab_dag *dag, uint64_t *weak, uint64_t *strong)
{
    BASE_REQUIRE(ctx, dag != NULL && weak != NULL && strong != NULL);
    struct counting counting = {dag, BASE_SIMD_PICK(ctx, ab_count_basins),
                                BASE_NEW(ctx, struct workspace, ctx->threads), weak, strong};
    if (counting.workspaces == NULL)
        return AB_ERR_NO_MEMORY;

    base_stage(ctx, "counting basins",
               dag->graph->state_count / dag->block_count * count_passes(dag));
    ab_status status = ab_each_block(ctx, dag, count_block, &counting);
    for (unsigned i = 0; i < ctx->threads; i++) {
        base_free(counting.workspaces[i].batch.fates);
        base_free(counting.workspaces[i].batch.live);
    }
    base_free(counting.workspaces);
    return status;
}
