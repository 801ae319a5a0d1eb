#include "dynamics/steps.h"

#include "base/memory.h"
#include "dynamics/product.h"

#include <asyncbool/dynamics.h>

#include <inttypes.h>

#define NEGLIGIBLE_ERROR (AB_TOLERANCE / 100)

static ab_status
step_components(ab_context *ctx, struct ab_stepper *stepper, uint64_t steps, double *values)
{
    if (stepper->series == NULL)
        stepper->series =
            BASE_NEW(ctx, double, (uint64_t)stepper->subchain->places.count *AB_SERIES);
    if (stepper->series == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint64_t done = 0; done < steps; done += AB_SERIES)
        BASE_TRY(BASE_SIMD_PICK(ctx, ab_step_series)(
            ctx, stepper, (unsigned)BASE_MIN(steps - done, AB_SERIES), values));
    return AB_OK;
}

static void
step_piece(const ab_context *ctx, void *product, uint32_t piece)
{
    BASE_SIMD_PICK(ctx, ab_multiply)(product, piece, 0);
}

static ab_status
step_states(ab_context *ctx, struct ab_stepper *stepper, uint64_t steps, double *values)
{
    const struct ab_subchain *subchain = stepper->subchain;
    bool forward = stepper->direction == AB_FORWARD;

    if (stepper->product == NULL)
        BASE_TRY(ab_product_new(ctx, subchain->chain,
                                forward ? AB_PRODUCT_FORWARD : AB_PRODUCT_BACKWARD,
                                subchain->places.first, subchain->places.count, &stepper->product));
    struct ab_product *product = stepper->product;
    for (size_t i = 0; i < product->count && forward; i++)
        values[i] *= product->scale[i];
    ab_product_load(product, values);
    for (uint64_t step = 0; step < steps; step++) {
        BASE_TRY(ab_each_piece(ctx, product, step_piece, product));
        ab_product_swap(product);
    }
    for (size_t i = 0; i < product->count; i++)
        values[i] = product->now.values[i] / (forward ? product->scale[i] : 1);
    return AB_OK;
}

ab_status
ab_take_steps(ab_context *ctx, struct ab_stepper *stepper, uint64_t steps, double *values)
{
    if (steps == 0)
        return AB_OK;
    return stepper->subchain->chain->lumping != NULL ? step_components(ctx, stepper, steps, values)
                                                     : step_states(ctx, stepper, steps, values);
}

void
ab_stepper_clear(struct ab_stepper *stepper)
{
    ab_product_free(stepper->product);
    base_free(stepper->series);
}

/*
 * A series sums a component's edges plainly, and a path meets each component once. So this bounds
 * the edges, in and out, of the components on any path.
 */
static ab_status
count_terms(ab_context *ctx, const struct ab_lumping *lumping, double *most)
{
    *most = 2 * (double)lumping->first[lumping->count];
    if (*most * AB_ROUNDOFF < NEGLIGIBLE_ERROR)
        return AB_OK;

    struct {
        double before, entering;
    } *terms = base_alloc(ctx, lumping->count, sizeof *terms);
    ab_status status = terms != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    *most = 0;
    for (uint32_t row = 0; row < lumping->count && status == AB_OK; row++) {
        double through = terms[row].before + terms[row].entering +
                         (double)(lumping->first[row + 1] - lumping->first[row]);
        for (uint64_t at = lumping->first[row]; at < lumping->first[row + 1]; at++) {
            terms[lumping->targets[at]].before =
                BASE_MAX(through, terms[lumping->targets[at]].before);
            terms[lumping->targets[at]].entering++;
        }
        *most = BASE_MAX(through, *most);
        status = base_poll_loop(ctx, row);
    }
    base_free(terms);
    return status;
}

ab_status
ab_steps_bound(ab_context *ctx, const ab_chain *chain, uint64_t steps, double *bound)
{
    double per_step = ab_product_rounding(chain), once = 2 * per_step, terms;

    if (chain->lumping != NULL) {
        BASE_TRY(count_terms(ctx, chain->lumping, &terms));
        per_step *= 3;
        once += AB_ROUNDOFF * terms;
    }
    *bound = once + (double)steps * per_step;
    if (*bound > AB_TOLERANCE)
        return base_fail(ctx, AB_ERR_NUMERIC,
                         "rounding over %" PRIu64 " steps could exceed the error bound of %g; take "
                         "at most %.0f",
                         steps, AB_TOLERANCE, floor(fmax(AB_TOLERANCE - once, 0) / per_step));
    return AB_OK;
}

struct distribution {
    uint64_t steps;
    double *values;
};

static ab_status
distribute_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct distribution *job = argument;
    struct ab_stepper stepper = {subchain, .direction = AB_FORWARD};
    double *values = job->values + subchain->places.first;
    ab_status status = ab_subchain_has_mass(subchain, values)
                           ? ab_take_steps(ctx, &stepper, job->steps, values)
                           : AB_OK;

    ab_stepper_clear(&stepper);
    return status;
}

ab_status
ab_chain_distribution(ab_context *ctx, const ab_chain *chain, const ab_start *start, uint64_t steps,
                      double *probabilities, double *error_bound)
{
    BASE_REQUIRE(ctx, chain && probabilities && error_bound);
    BASE_TRY(ab_steps_bound(ctx, chain, steps, error_bound));
    struct distribution job = {steps, BASE_NEW(ctx, double, ab_place_count(chain))};
    if (job.values == NULL)
        return AB_ERR_NO_MEMORY;

    base_stage(ctx, "taking steps", 0);
    ab_status status = ab_places_spread(ctx, chain, start, job.values);
    if (status == AB_OK)
        status = ab_each_subchain(ctx, chain, distribute_subchain, &job);
    if (status == AB_OK)
        status = ab_places_publish(ctx, chain, job.values, probabilities);
    base_free(job.values);
    return status;
}
