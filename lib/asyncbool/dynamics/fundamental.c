/*
 * The diagonal of I - Q is summed from the chances of leaving, never taken from 1. Each solution
 * is checked against its equations: the matrix is triangular and its inverse is not negative, so
 * relative residuals add up along a path and no further.
 */
#include "base/memory.h"
#include "base/parallel.h"
#include "dynamics/places.h"
#include "markov/factors.h"

#include <asyncbool/fundamental.h>

#include <string.h>

/* UMFPACK cannot be interrupted, and takes a few seconds over this many entries. */
#define MOST_ENTRIES 20000000
#define MOST_FLOPS 1e9

/* Entries may underflow below this, where their error is absolute. */
#define TINY 1e-280

#define NANOSECONDS_PER_ENTRY 20.0

struct ab_fundamental {
    ab_chain *chain;
    ab_factors *factors;
};

/* What turns a row's rates into chances; 0 in an attractor. */
static double
step_time(const struct ab_lumping *lumping, uint32_t row)
{
    return lumping->outflow[row] > 0 ? 1 / (lumping->outflow[row] + lumping->staying[row]) : 0;
}

static double
diagonal(const struct ab_lumping *lumping, uint32_t row)
{
    return lumping->outflow[row] > 0 ? lumping->outflow[row] * step_time(lumping, row) : 1;
}

static ab_status
factorise(ab_context *ctx, const struct ab_lumping *lumping, ab_factors **factors)
{
    uint64_t edges = lumping->first[lumping->count];

    if (edges > MOST_ENTRIES)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "the component chain has %.0f edges, but at most %d are factorised; its "
                         "probabilities and times have no such limit",
                         (double)edges, MOST_ENTRIES);
    BASE_TRY(ab_factors_new(ctx, lumping->count, edges + lumping->count, factors));
    base_stage(ctx, "factorising the component chain", 0);
    for (uint32_t row = 0; row < lumping->count; row++) {
        ab_factors_add(*factors, row, row, diagonal(lumping, row));
        for (uint64_t at = lumping->first[row]; at < lumping->first[row + 1]; at++)
            ab_factors_add(*factors, row, lumping->targets[at],
                           -lumping->rates[at] * step_time(lumping, row));
        BASE_TRY(base_poll_loop(ctx, row));
    }
    return ab_factorise(ctx, *factors, MOST_FLOPS);
}

ab_status
ab_fundamental_new(ab_context *ctx, const ab_chain *chain, ab_fundamental **out)
{
    BASE_ENTER(ctx, out, chain != NULL);
    if (chain->lumping == NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "the fundamental matrix needs the component chain, from ab_chain_lump()");
    ab_fundamental *fundamental = BASE_NEW(ctx, ab_fundamental, 1);
    if (fundamental == NULL)
        return AB_ERR_NO_MEMORY;
    fundamental->chain = base_retain(chain);

    ab_status status = factorise(ctx, chain->lumping, &fundamental->factors);
    if (status == AB_OK)
        *out = fundamental;
    else
        ab_fundamental_free(fundamental);
    return status;
}

void
ab_fundamental_free(ab_fundamental *fundamental)
{
    if (fundamental == NULL)
        return;
    ab_factors_free(fundamental->factors);
    ab_chain_free(fundamental->chain);
    base_free(fundamental);
}

/* `sums` starts as the right-hand side. */
static ab_status
measure(ab_context *ctx, const ab_chain *chain, bool transposed, const double *solution,
        struct ab_sum *sums, double *bound)
{
    const struct ab_lumping *lumping = chain->lumping;
    double worst = 0;

    for (uint32_t row = 0; row < lumping->count; row++) {
        double wait = step_time(lumping, row), own = diagonal(lumping, row) * solution[row];
        for (uint64_t at = lumping->first[row];
             at < lumping->first[row + 1] && !(transposed && own == 0); at++)
            ab_sum_add(&sums[transposed ? lumping->targets[at] : row],
                       lumping->rates[at] * wait *
                           solution[transposed ? row : lumping->targets[at]]);
        double residual = fabs(ab_sum_total(sums[row]) - own) / fmax(own, TINY);
        worst = isnan(residual) ? INFINITY : BASE_MAX(residual, worst);
        BASE_TRY(base_poll_loop(ctx, row));
    }
    *bound = lumping->rounding + (worst + 4 * AB_ROUNDOFF) * (chain->dag->level_count + 1.0);
    return ab_check_bound(ctx, *bound);
}

/* Replaces a right-hand side by its solution. */
static ab_status
solve(ab_context *ctx, const ab_fundamental *fundamental, bool transposed, double *values,
      double *bound)
{
    uint32_t count = fundamental->chain->lumping->count;
    double *right = base_copy(ctx, values, count, sizeof *values);
    struct ab_sum *sums = BASE_NEW(ctx, struct ab_sum, count);
    ab_status status = AB_ERR_NO_MEMORY;

    if (right != NULL && sums != NULL)
        status = ab_factors_solve(ctx, fundamental->factors, transposed, right, values);
    for (uint32_t row = 0; row < count && status == AB_OK; row++)
        sums[row].high = right[row];
    if (status == AB_OK)
        status = measure(ctx, fundamental->chain, transposed, values, sums, bound);
    base_free(right);
    base_free(sums);
    return status;
}

static ab_status
solve_line(ab_context *ctx, const ab_fundamental *fundamental, bool is_row, uint32_t component,
           double *values, double *bound)
{
    uint32_t count = fundamental->chain->lumping->count;

    BASE_TRY(ab_check_component(ctx, fundamental->chain->dag, component));
    memset(values, 0, count * sizeof *values);
    values[component] = 1;
    return solve(ctx, fundamental, is_row, values, bound);
}

ab_status
ab_fundamental_row(ab_context *ctx, const ab_fundamental *fundamental, uint32_t component,
                   double *values, double *error_bound)
{
    BASE_REQUIRE(ctx, fundamental && values && error_bound);
    return solve_line(ctx, fundamental, true, component, values, error_bound);
}

ab_status
ab_fundamental_column(ab_context *ctx, const ab_fundamental *fundamental, uint32_t component,
                      double *values, double *error_bound)
{
    BASE_REQUIRE(ctx, fundamental && values && error_bound);
    return solve_line(ctx, fundamental, false, component, values, error_bound);
}

ab_status
ab_fundamental_steps(ab_context *ctx, const ab_fundamental *fundamental, double *means,
                     double *variances, double *error_bound)
{
    double first, second;

    BASE_REQUIRE(ctx, fundamental && means && variances && error_bound);
    const struct ab_lumping *lumping = fundamental->chain->lumping;
    for (uint32_t row = 0; row < lumping->count; row++)
        means[row] = lumping->outflow[row] > 0;
    BASE_TRY(solve(ctx, fundamental, false, means, &first));
    /* The mean square is (I - Q)^-1 (2 mean - 1). */
    for (uint32_t row = 0; row < lumping->count; row++)
        variances[row] = lumping->outflow[row] > 0 ? 2 * means[row] - 1 : 0;
    BASE_TRY(solve(ctx, fundamental, false, variances, &second));
    for (uint32_t row = 0; row < lumping->count; row++)
        variances[row] = fmax(variances[row] - means[row] * means[row], 0);
    *error_bound = 4 * first + second;
    return ab_check_bound(ctx, *error_bound);
}

struct inversion {
    const ab_fundamental *fundamental;
    double *values, *bounds;
};

static ab_status
invert_row(ab_context *ctx, void *argument, size_t row, unsigned worker)
{
    const struct inversion *job = argument;
    double *values = job->values + row * job->fundamental->chain->lumping->count;

    (void)worker;
    BASE_TRY(solve_line(ctx, job->fundamental, true, (uint32_t)row, values, &job->bounds[row]));
    return base_poll(ctx, 1);
}

ab_status
ab_fundamental_dense(ab_context *ctx, const ab_fundamental *fundamental, double *values,
                     double *error_bound)
{
    BASE_REQUIRE(ctx, fundamental && values && error_bound);
    uint32_t count = fundamental->chain->lumping->count;
    struct inversion job = {fundamental, values, BASE_NEW(ctx, double, count)};
    if (job.bounds == NULL)
        return AB_ERR_NO_MEMORY;

    base_stage(ctx, "inverting the component chain", count);
    ab_status status =
        base_parallel(ctx, base_workers(ctx, count, NANOSECONDS_PER_ENTRY * count * count), count,
                      invert_row, &job);
    *error_bound = ab_greatest(job.bounds, count);
    base_free(job.bounds);
    return status;
}
