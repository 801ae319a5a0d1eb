/*
 * Where a chain ends up, and after how many steps, one block at a time.
 *
 * From a uniform start, a block with one attractor needs only the steps, which a backward pass
 * gives. Otherwise one forward pass gives every probability and the steps. Its residual acts as
 * misplaced probability: a uniform start bounds that relative to each state's own. From another
 * start, each unit of it may miscount as many steps as the longest expected from any state, so a
 * rough backward pass first bounds those.
 */
#include "base/memory.h"
#include "markov/component.h"
#include "markov/lumping.h"
#include "markov/spread.h"

enum {
    NODES_PER_POLL = 1 << 20
};

/* Within this residual a backward pass is at least half the truth. */
#define ROUGH_TOLERANCE 0.5

struct outcome {
    double steps, steps_error, probability_error;
};

struct absorption {
    const ab_chain *chain;
    const ab_start *start;
    double tolerance;
    struct ab_solver *solvers;
    struct ab_scratch *values; /* of each worker */
    struct outcome *outcomes;  /* of each block */
    double *probabilities;
};

static ab_status
solve_steps(ab_context *ctx, struct ab_pass *pass, const struct ab_block *block, double tolerance)
{
    for (uint32_t first = 0; first < block->node_count; first += NODES_PER_POLL) {
        memset(pass->values + first, 0,
               BASE_MIN(block->node_count - first, NODES_PER_POLL) * sizeof(double));
        BASE_TRY(first > 0 ? base_poll(ctx, 0) : AB_OK);
    }
    pass->direction = AB_BACKWARD;
    pass->per_step = 1;
    pass->tolerance = tolerance;
    return ab_solve_block(ctx, pass, block);
}

/* Sums short runs plainly, so that the compensation stays off the critical path. */
static ab_status
sum_values(ab_context *ctx, const double *values, uint32_t count, double *sum, double *greatest)
{
    struct ab_sum total = {0, 0};

    *greatest = 0;
    for (uint32_t first = 0; first < count; first += AB_SLICE) {
        double run = 0, high = 0;
        for (uint32_t i = first; i < BASE_MIN(first + AB_SLICE, count); i++) {
            run += values[i];
            high = BASE_MAX(high, values[i]);
        }
        ab_sum_add(&total, run);
        *greatest = BASE_MAX(*greatest, high);
        BASE_TRY(ab_poll_rows(ctx, first + AB_SLICE - 1));
    }
    *sum = ab_sum_total(total);
    return AB_OK;
}

static ab_status
absorb_backward(ab_context *ctx, const struct absorption *job, struct ab_pass *pass,
                const struct ab_block *block)
{
    const ab_dag *dag = job->chain->dag;
    double states = (double)dag->graph->state_count, steps, longest;

    BASE_TRY(solve_steps(ctx, pass, block, job->tolerance));
    BASE_TRY(sum_values(ctx, pass->values, block->node_count, &steps, &longest));
    job->probabilities[dag->first_attractor[block->number]] = block->state_count / states;
    job->outcomes[block->number] =
        (struct outcome){steps / states, pass->residual * steps / states, 0};
    return AB_OK;
}

static void
sum_arrivals(const struct absorption *job, const struct ab_block *block, const double *values)
{
    const ab_dag *dag = job->chain->dag;

    for (uint32_t a = dag->first_attractor[block->number];
         a < dag->first_attractor[block->number + 1]; a++) {
        const uint32_t *entries = dag->order + dag->attractors[a].first;
        struct ab_sum sum = {0, 0};
        for (uint32_t i = 0; i < dag->attractors[a].count; i++)
            ab_sum_add(&sum, values[entries[i] & block->node_mask]);
        job->probabilities[a] = ab_sum_total(sum);
    }
}

ab_status
ab_bound_longest(ab_context *ctx, struct ab_pass *pass, const struct ab_block *block,
                 double *longest)
{
    double sum;

    BASE_TRY(solve_steps(ctx, pass, block, ROUGH_TOLERANCE));
    BASE_TRY(sum_values(ctx, pass->values, block->node_count, &sum, longest));
    *longest = BASE_MAX(*longest, 1) / (1 - pass->residual);
    return AB_OK;
}

static ab_status
absorb_forward(ab_context *ctx, const struct absorption *job, struct ab_pass *pass,
               const struct ab_block *block)
{
    double mass = 0, greatest, longest = 1;

    BASE_TRY(ab_spread_start(ctx, block, job->start, pass->values));
    if (ab_start_is_flat(block->graph, job->start))
        pass->least = pass->values[0];
    else if (ab_chain_iterates(job->chain, block->number))
        BASE_TRY(sum_values(ctx, pass->values, block->node_count, &mass, &greatest));
    if (mass > 0) {
        BASE_TRY(ab_bound_longest(ctx, pass, block, &longest));
        BASE_TRY(ab_spread_start(ctx, block, job->start, pass->values));
    }
    pass->direction = AB_FORWARD;
    pass->tolerance = job->tolerance / longest;
    BASE_TRY(ab_solve_block(ctx, pass, block));
    sum_arrivals(job, block, pass->values);

    double relative = pass->residual * pass->visits;
    job->outcomes[block->number] = (struct outcome){
        pass->visits, relative * longest,
        pass->least > 0 ? pass->residual * pass->least * block->state_count : relative};
    return AB_OK;
}

static bool
goes_backward(const struct absorption *job, uint32_t block)
{
    const ab_dag *dag = job->chain->dag;

    return dag->first_attractor[block + 1] - dag->first_attractor[block] == 1 &&
           ab_start_is_flat(dag->graph, job->start);
}

static ab_status
absorb_block(ab_context *ctx, void *argument, const struct ab_block *block)
{
    const struct absorption *job = argument;
    struct ab_pass pass = {job->chain, job->solvers,
                           .values = ab_scratch_take(ctx, &job->values[block->worker],
                                                     block->node_count * (uint64_t)sizeof(double))};

    if (pass.values == NULL)
        return AB_ERR_NO_MEMORY;
    return goes_backward(job, block->number) ? absorb_backward(ctx, job, &pass, block)
                                             : absorb_forward(ctx, job, &pass, block);
}

static ab_status
absorb_blocks(ab_context *ctx, struct absorption *job, double *expected_steps, double *error_bound)
{
    const ab_dag *dag = job->chain->dag;
    struct ab_sum steps = {0, 0};
    double steps_error = 0, probability_error = 0;
    uint64_t passes = dag->block_count, block_states = ab_dag_block(dag, 0).state_count;

    for (uint32_t block = 0; block < dag->block_count; block++)
        passes += !ab_start_is_flat(dag->graph, job->start) && ab_chain_iterates(job->chain, block);
    base_stage(ctx, "solving for probabilities", block_states * passes);
    BASE_TRY(ab_each_block(ctx, dag, absorb_block, job));

    for (uint32_t block = 0; block < dag->block_count; block++) {
        ab_sum_add(&steps, job->outcomes[block].steps);
        steps_error += job->outcomes[block].steps_error;
        probability_error += job->outcomes[block].probability_error;
    }
    double total = ab_sum_total(steps);
    double bound =
        job->chain->rounding + BASE_MAX(probability_error, steps_error / BASE_MAX(total, 1));
    bool finite = isfinite(total);
    for (size_t a = 0; a < dag->attractor_count; a++) {
        finite &= isfinite(job->probabilities[a]) != 0;
        job->probabilities[a] = BASE_MIN(job->probabilities[a], 1);
    }
    BASE_TRY(ab_check_bound(ctx, finite ? bound : NAN));
    *expected_steps = total;
    *error_bound = bound;
    return AB_OK;
}

ab_status
ab_chain_absorb_within(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                       double tolerance, double *probabilities, double *expected_steps,
                       double *error_bound)
{
    ab_start *resolved;
    ab_status status = AB_ERR_NO_MEMORY;

    BASE_TRY(ab_start_resolve(ctx, chain->dag->graph->network, start, &resolved));
    struct absorption job = {chain,
                             resolved,
                             tolerance,
                             ab_solvers_new(ctx),
                             BASE_NEW(ctx, struct ab_scratch, ctx->threads),
                             BASE_NEW(ctx, struct outcome, chain->dag->block_count),
                             probabilities};
    if (job.solvers != NULL && job.values != NULL && job.outcomes != NULL)
        status = absorb_blocks(ctx, &job, expected_steps, error_bound);

    for (unsigned i = 0; job.values != NULL && i < ctx->threads; i++)
        base_free(job.values[i].data);
    base_free(job.values);
    base_free(job.outcomes);
    ab_solvers_free(ctx, job.solvers);
    ab_start_free(resolved);
    return status;
}

ab_status
ab_chain_absorb(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                double *probabilities, double *expected_steps, double *error_bound)
{
    BASE_REQUIRE(ctx, chain && probabilities && expected_steps && error_bound);
    if (chain->lumping != NULL)
        return ab_lumping_absorb(ctx, chain, start, probabilities, expected_steps, error_bound);
    return ab_chain_absorb_within(ctx, chain, start, AB_TOLERANCE / 2, probabilities,
                                  expected_steps, error_bound);
}
