/*
 * The response to a switch, block by block: backward from each attractor, or forward from each
 * level if those are fewer.
 */
#include "base/memory.h"
#include "dynamics/steps.h"
#include "dynamics/switch.h"

#include <string.h>

struct response {
    const ab_switch *change;
    uint64_t steps;
    double *probabilities;
    double *errors; /* the greatest of each worker */
};

/* The work on one block. */
struct share {
    const struct response *response;
    struct ab_stepper stepper;
    const struct ab_landing *first, *end;
    double *values;
    double tolerance, error;
};

static const struct ab_landing *
end_of_row(const struct share *share, const struct ab_landing *landing)
{
    const struct ab_landing *end = landing;

    while (end < share->end && end->row == landing->row)
        end++;
    return end;
}

static double *
landing_value(const struct share *share, const struct ab_landing *landing)
{
    const struct ab_subchain *subchain = share->stepper.subchain;

    return &share->values[ab_place_of(subchain->chain, landing->node) - subchain->places.first];
}

/* The probabilities of the block's attractors, from one level. */
static double *
row_of(const struct share *share, uint32_t row)
{
    const struct ab_subchain *subchain = share->stepper.subchain;

    return share->response->probabilities + row * subchain->chain->dag->attractor_count +
           subchain->attractors.first;
}

static ab_status
move(ab_context *ctx, struct share *share, double *error)
{
    *error = 0;
    if (share->response->steps != AB_IN_THE_LIMIT)
        return ab_take_steps(ctx, &share->stepper, share->response->steps, share->values);
    return ab_subchain_solve(ctx, share->stepper.subchain, share->stepper.direction,
                             share->tolerance, share->values, error);
}

static ab_status
go_forward(ab_context *ctx, struct share *share)
{
    const struct ab_subchain *subchain = share->stepper.subchain;

    for (const struct ab_landing *at = share->first; at < share->end;) {
        uint32_t row = at->row;
        double states = share->response->change->state_counts[row], error;

        memset(share->values, 0, subchain->places.count * sizeof(double));
        for (; at < share->end && at->row == row; at++)
            ++*landing_value(share, at);
        BASE_TRY(move(ctx, share, &error));
        share->error = fmax(share->error, error / states);
        for (uint32_t a = 0; a < subchain->attractors.count; a++)
            row_of(share, row)[a] =
                ab_subchain_sum(subchain, subchain->attractors.first + a, share->values) / states;
    }
    return AB_OK;
}

static ab_status
go_backward(ab_context *ctx, struct share *share, uint32_t attractor, double longest)
{
    const struct ab_subchain *subchain = share->stepper.subchain;
    double error;

    memset(share->values, 0, subchain->places.count * sizeof(double));
    ab_subchain_mark(subchain, subchain->attractors.first + attractor, 1, share->values);
    BASE_TRY(move(ctx, share, &error));
    share->error += error * longest;
    for (const struct ab_landing *at = share->first; at < share->end;) {
        uint32_t row = at->row;
        struct ab_sum sum = {0, 0};
        for (; at < share->end && at->row == row; at++)
            ab_sum_add(&sum, *landing_value(share, at));
        row_of(share, row)[attractor] =
            ab_sum_total(sum) / share->response->change->state_counts[row];
    }
    return AB_OK;
}

/* In the limit, the block's last attractor gets what the others leave. */
static void
give_rest(const struct share *share)
{
    uint32_t last = share->stepper.subchain->attractors.count - 1;

    for (const struct ab_landing *at = share->first, *end; at < share->end; at = end) {
        end = end_of_row(share, at);
        struct ab_sum rest = {(double)(end - at) / share->response->change->state_counts[at->row],
                              0};
        for (uint32_t a = 0; a < last; a++)
            ab_sum_add(&rest, -row_of(share, at->row)[a]);
        row_of(share, at->row)[last] = fmax(ab_sum_total(rest), 0);
    }
}

static ab_status
respond_block(ab_context *ctx, struct share *share)
{
    const struct ab_subchain *subchain = share->stepper.subchain;
    bool limit = share->response->steps == AB_IN_THE_LIMIT;
    uint32_t solves = subchain->attractors.count - limit, rows = 0;
    double longest = 1;

    if (solves > 0 && (share->values = BASE_NEW(ctx, double, subchain->places.count)) == NULL)
        return AB_ERR_NO_MEMORY;
    if (solves > 0 && limit)
        BASE_TRY(ab_subchain_longest(ctx, subchain, &longest));
    share->tolerance = AB_TOLERANCE / 2 / longest;
    for (const struct ab_landing *at = share->first; at < share->end && rows < solves;
         at = end_of_row(share, at))
        rows++;
    if (rows < solves) {
        share->stepper.direction = AB_FORWARD;
        return go_forward(ctx, share);
    }
    share->tolerance /= BASE_MAX(solves, 1);
    for (uint32_t attractor = 0; attractor < solves; attractor++)
        BASE_TRY(go_backward(ctx, share, attractor, longest));
    if (limit)
        give_rest(share);
    return AB_OK;
}

static ab_status
respond_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct response *job = argument;
    const ab_switch *change = job->change;
    const uint32_t *first =
        change->first + ab_switch_slot(subchain->block.graph, subchain->block.base);
    struct share share = {job,
                          {subchain, .direction = AB_BACKWARD},
                          .first = change->landings + first[0],
                          .end = change->landings + first[1]};
    ab_status status = share.first < share.end ? respond_block(ctx, &share) : AB_OK;

    job->errors[subchain->block.worker] = fmax(job->errors[subchain->block.worker], share.error);
    ab_stepper_clear(&share.stepper);
    base_free(share.values);
    return status;
}

ab_status
ab_switch_respond(ab_context *ctx, const ab_switch *change, const ab_chain *chain, uint64_t steps,
                  double *probabilities, double *error_bound)
{
    BASE_REQUIRE(ctx, change && chain && probabilities && error_bound);
    if (chain->dag != change->dag)
        return base_fail(ctx, AB_ERR_ARGUMENT, "the chain must be made from ab_switch_dag()");
    double rounding = ab_places_rounding(chain);
    if (steps != AB_IN_THE_LIMIT)
        BASE_TRY(ab_steps_bound(ctx, chain, steps, &rounding));
    struct response job = {change, steps, probabilities, BASE_NEW(ctx, double, ctx->threads)};
    if (job.errors == NULL)
        return AB_ERR_NO_MEMORY;

    memset(probabilities, 0, change->level_count * chain->dag->attractor_count * sizeof(double));
    base_stage(ctx, "following the switched states", 0);
    ab_status status = ab_each_subchain(ctx, chain, respond_subchain, &job);
    *error_bound = rounding + ab_greatest(job.errors, ctx->threads);
    base_free(job.errors);
    BASE_TRY(status);
    return ab_check_bound(ctx, *error_bound);
}

struct absorption {
    const ab_switch *change;
    const double *distribution;
    double *values; /* by node */
    double *probabilities;
    double *errors; /* by ab_switch_slot() */
};

static ab_status
absorb_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct absorption *job = argument;
    uint32_t slot = ab_switch_slot(subchain->block.graph, subchain->block.base);
    const struct ab_landing *landings = job->change->landings;
    double *values = job->values + subchain->places.first;

    for (uint32_t i = job->change->first[slot]; i < job->change->first[slot + 1]; i++)
        job->values[landings[i].node] += job->distribution[landings[i].row];
    if (!ab_subchain_has_mass(subchain, values))
        return AB_OK;
    BASE_TRY(
        ab_subchain_solve(ctx, subchain, AB_FORWARD, AB_TOLERANCE, values, &job->errors[slot]));
    for (uint32_t a = 0; a < subchain->attractors.count; a++)
        job->probabilities[subchain->attractors.first + a] =
            fmin(ab_subchain_sum(subchain, subchain->attractors.first + a, values), 1);
    return AB_OK;
}

ab_status
ab_switch_absorb(ab_context *ctx, const ab_switch *change, const ab_chain *chain,
                 const double *distribution, double *probabilities, double *error_bound)
{
    const ab_graph *graph = chain->dag->graph;
    uint32_t slots = ab_switch_slot(graph, graph->node_count - 1) + 1;
    struct absorption job = {change, distribution, BASE_NEW(ctx, double, graph->node_count),
                             probabilities, BASE_NEW(ctx, double, slots)};
    ab_status status = AB_ERR_NO_MEMORY;

    memset(probabilities, 0, chain->dag->attractor_count * sizeof *probabilities);
    base_stage(ctx, "following the switched states", 0);
    if (job.values != NULL && job.errors != NULL)
        status = ab_each_subchain(ctx, chain, absorb_subchain, &job);
    *error_bound = ab_places_rounding(chain) + AB_ROUNDOFF * change->first[slots];
    for (uint32_t slot = 0; slot < slots && status == AB_OK; slot++)
        *error_bound += job.errors[slot];
    base_free(job.values);
    base_free(job.errors);
    return status;
}
