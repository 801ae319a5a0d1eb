#include "markov/pass.h"

#include "base/memory.h"

#include <string.h>

/* A small buffer grows ahead of need; a giant one takes little more than it must. */
enum {
    MOST_SPARE_BYTES = 1 << 20
};

struct ab_solver *
ab_solvers_new(ab_context *ctx)
{
    return BASE_NEW(ctx, struct ab_solver, ctx->threads);
}

void
ab_solvers_free(ab_context *ctx, struct ab_solver *solvers)
{
    for (unsigned i = 0; solvers != NULL && i < ctx->threads; i++) {
        for (int use = 0; use < AB_SCRATCH_COUNT; use++)
            base_free(solvers[i].scratch[use].data);
        base_free(solvers[i].visits.data);
    }
    base_free(solvers);
}

void *
ab_scratch_take(ab_context *ctx, struct ab_scratch *scratch, uint64_t bytes)
{
    if (scratch->data != NULL && bytes <= scratch->bytes)
        return scratch->data;
    base_free(scratch->data);
    scratch->bytes = bytes + BASE_MIN(bytes, MOST_SPARE_BYTES);
    scratch->data = base_alloc(ctx, scratch->bytes, 1);
    return scratch->data;
}

struct job {
    const struct ab_pass *pass;
    ab_substitute_fn *substitute;
    struct ab_sum *visits;
};

static ab_status
solve_slab(ab_context *ctx, void *argument, const struct ab_slab *slab, unsigned worker)
{
    const struct job *job = argument;

    return job->substitute(ctx, job->pass, slab, &job->pass->solvers[worker],
                           &job->visits[slab->fibres - slab->block->fibre_order]);
}

ab_status
ab_solve_block(ab_context *ctx, struct ab_pass *pass, const struct ab_block *block)
{
    struct ab_solver *solvers = pass->solvers + block->worker;
    size_t bytes = block->fibre_count * sizeof(struct ab_sum);
    struct job job = {pass, BASE_SIMD_PICK(ctx, ab_substitute_slab),
                      ab_scratch_take(ctx, &solvers->visits, bytes)};
    struct ab_sum visits = {0, 0};

    if (job.visits == NULL)
        return AB_ERR_NO_MEMORY;
    memset(job.visits, 0, bytes);
    BASE_TRY(ab_each_slab(ctx, block, pass->direction, solve_slab, &job));

    for (uint32_t i = 0; i < block->fibre_count; i++)
        ab_sum_add(&visits, ab_sum_total(job.visits[i]));
    pass->visits = ab_sum_total(visits);
    pass->residual = 0;
    for (unsigned i = 0; i < ctx->threads; i++) {
        pass->residual = BASE_MAX(pass->residual, solvers[i].residual);
        solvers[i].residual = 0;
    }
    return AB_OK;
}
