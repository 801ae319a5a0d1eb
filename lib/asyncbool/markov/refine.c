/*
 * Large components: correct the solution, measure its true residual, and repeat.
 *
 * Only the measurement is trusted, so any method may propose corrections, and a slower one takes
 * over when one stalls. Where rare escapes need more digits than a double has, the solution and
 * the residual get twice as many.
 */
#include "markov/refine.h"

#include "base/memory.h"
#include "markov/elimination.h"
#include "markov/factors.h"
#include "markov/krylov.h"

enum method {
    SHORT_ITERATION,
    MULTIGRID,
    SPARSE_FACTORS,
    SETTLED_MULTIGRID,
    LONG_ITERATION,
    ELIMINATION, /* last, since it renumbers the rows that the values carry */
    METHOD_COUNT
};

enum {
    SHORT_TURNS = 150,
    MULTIGRID_TURNS = 100,
    LONG_TURNS = 5000,
    SETTLING = 64,
    LONG_SETTLING = 512,
    ELIMINATION_STATES = 16384,
    /* With FACTOR_FLOPS, keeps UMFPACK's uninterruptible calls to about a tenth of a second. */
    FACTOR_ENTRIES = 500000
};
#define FACTOR_FLOPS 3e8

struct refinement {
    struct ab_component *component;
    struct ab_krylov krylov;
    double flow;  /* in a forward pass, of the solution so far */
    double *low;  /* the solution's further digits, once they are needed */
    double *copy; /* of the residual, for `factors` */
    ab_factors *factors;
    double *eliminated;
    struct ab_component members; /* as they were eliminated */
};

static ab_status
factorise(ab_context *ctx, struct refinement *work)
{
    const struct ab_component *component = work->component;
    const struct ab_slices *slices = &work->krylov.slices;
    uint64_t entries = component->rows;

    for (uint32_t row = 0; row < component->rows && entries <= FACTOR_ENTRIES; row++)
        entries += ab_list_row(component, slices, row);
    if (entries > FACTOR_ENTRIES)
        return AB_ERR_TOO_LARGE;
    work->copy = BASE_NEW(ctx, double, component->rows);
    if (work->copy == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_factors_new(ctx, component->rows, entries, &work->factors));
    for (uint32_t row = 0; row < component->rows; row++) {
        ab_factors_add(work->factors, row, row, component->outflow[row]);
        for (uint32_t i = ab_list_row(component, slices, row); i-- > 0;)
            ab_factors_add(work->factors, row, component->targets[i], -component->rates[i]);
    }
    return ab_factorise(ctx, work->factors, FACTOR_FLOPS);
}

static ab_status
correct_by_factors(ab_context *ctx, struct refinement *work)
{
    if (work->factors == NULL)
        BASE_TRY(factorise(ctx, work));
    memcpy(work->copy, work->krylov.residual, work->component->rows * sizeof(double));
    return ab_factors_solve(ctx, work->factors, false, work->copy, work->krylov.residual);
}

/* Padding would cost as much as states, so the members get rows of their own. */
static ab_status
eliminate_members(ab_context *ctx, struct refinement *work)
{
    const struct ab_component *component = work->component;
    struct ab_component *members = &work->members;

    if (component->size > ELIMINATION_STATES)
        return AB_ERR_TOO_LARGE;
    *members = *component;
    members->outflow = BASE_NEW(ctx, double, component->size);
    members->nodes = BASE_NEW(ctx, uint32_t, component->size);
    if (members->outflow == NULL || members->nodes == NULL)
        return AB_ERR_NO_MEMORY;
    work->eliminated = base_alloc(ctx, ab_elimination_bytes(component->size), 1);
    if (work->eliminated == NULL)
        return AB_ERR_NO_MEMORY;
    members->rows = 0;
    for (uint32_t row = 0; row < component->rows; row++) {
        if (component->nodes[row] != AB_NO_NODE) {
            component->pass->values[component->nodes[row]] = ab_row_value(members->rows);
            members->nodes[members->rows++] = component->nodes[row];
        }
    }
    return BASE_SIMD_PICK(ctx, ab_eliminate)(ctx, members, work->eliminated, NULL);
}

static ab_status
correct_by_elimination(ab_context *ctx, struct refinement *work)
{
    const struct ab_component *component = work->component;
    double *vector = work->krylov.residual;
    uint32_t member = 0;

    if (work->eliminated == NULL)
        BASE_TRY(eliminate_members(ctx, work));
    for (uint32_t row = 0; row < component->rows; row++)
        if (component->nodes[row] != AB_NO_NODE)
            vector[member++] = vector[row];
    BASE_TRY(
        BASE_SIMD_PICK(ctx, ab_back_substitute)(ctx, &work->members, work->eliminated, vector));
    for (uint32_t row = component->rows; row-- > 0;)
        vector[row] = component->nodes[row] != AB_NO_NODE ? vector[--member] : 0;
    return AB_OK;
}

/* The true solution is nowhere negative, and the allowance for rounding relies on that. */
static void
add_correction(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct refinement *work = job;
    double *solution = work->component->solution;
    const double *correction = work->krylov.residual;

    (void)ctx;
    for (uint32_t row = first; row < end; row++) {
        struct ab_sum sum = {solution[row], work->low != NULL ? work->low[row] : 0};
        ab_sum_add(&sum, correction[row]);
        double total = ab_sum_total(sum);
        solution[row] = total < 0 ? 0 : total;
        if (work->low != NULL)
            work->low[row] = total < 0 ? 0 : sum.low - (total - sum.high);
    }
}

/* `promising` is cleared if the method should not be tried again. */
static ab_status
correct(ab_context *ctx, struct refinement *work, enum method method, bool *promising)
{
    double target = work->component->pass->tolerance / 2;
    bool reached;

    *promising = true;
    if (method == SHORT_ITERATION)
        BASE_TRY(ab_krylov_correct(ctx, &work->krylov, target, work->flow, SHORT_TURNS, promising));
    else if (method == SPARSE_FACTORS)
        BASE_TRY(correct_by_factors(ctx, work));
    else if (method == ELIMINATION)
        BASE_TRY(correct_by_elimination(ctx, work));
    else
        BASE_TRY(ab_krylov_correct(ctx, &work->krylov, target, work->flow,
                                   method == LONG_ITERATION ? LONG_TURNS : MULTIGRID_TURNS,
                                   &reached));
    return ab_each_rows(ctx, work->component->rows, 1, add_correction, work);
}

/* The outflow is summed afresh: its rounding alone would open or close a rare escape. */
static double
precise_residual(const struct refinement *work, uint32_t row)
{
    const struct ab_component *component = work->component;
    const struct ab_slices *slices = &work->krylov.slices;
    const ab_graph *graph = component->block->graph;
    uint32_t node = component->block->base + component->nodes[row];
    struct ab_sum sum = {component->known[row], 0},
                  own = {component->solution[row], work->low[row]};

    if (component->nodes[row] == AB_NO_NODE)
        return 0;
    for (uint32_t i = ab_list_row(component, slices, row); i-- > 0;) {
        uint32_t column = component->targets[i];
        ab_sum_add_product(&sum, component->rates[i],
                           (struct ab_sum){component->solution[column], work->low[column]});
    }
    for (struct ab_edge edge = ab_edges(graph, node); ab_next_edge(&edge);)
        ab_sum_add_product(
            &sum, -ab_chain_rate(component->pass->chain, node, ab_edge_variable(graph, &edge)),
            own);
    return ab_sum_total(sum);
}

/* Rows up to `plain_size` keep the residual they have, with its allowance for rounding. */
static ab_status
measure_precisely(ab_context *ctx, struct refinement *work, double roundoff, double plain_size,
                  struct ab_step_sums *sums)
{
    const struct ab_component *component = work->component;
    bool forward = component->pass->direction == AB_FORWARD;
    double *residual = work->krylov.residual;

    if (work->low == NULL && (work->low = BASE_NEW(ctx, double, component->rows)) == NULL)
        return AB_ERR_NO_MEMORY;
    sums->norm = 0;
    for (uint32_t row = 0; row < component->rows; row++) {
        double size = component->solution[row] * (forward ? component->outflow[row] : 1);
        bool plain = size < plain_size;
        if (!plain)
            residual[row] = precise_residual(work, row);
        double norm = fabs(residual[row]) / (forward ? 1 : component->outflow[row]);
        ab_merge_sums(sums, (struct ab_step_sums){.norm = norm + (plain ? roundoff * size : 0)},
                      ab_sums_residuals(component->pass));
        BASE_TRY(ab_poll_rows(ctx, row));
    }
    return AB_OK;
}

/* Bounds the residual, in the terms of the pass's tolerance, the error of computing it included. */
static ab_status
measure(ab_context *ctx, struct refinement *work, double *bound)
{
    const struct ab_pass *pass = work->component->pass;
    double roundoff = 3 * (pass->chain->max_degree + 2) * AB_ROUNDOFF;
    struct ab_step_sums sums;

    BASE_TRY(ab_krylov_residual(ctx, &work->krylov, &sums));
    work->flow = sums.size;
    double scale = ab_residual_scale(pass, sums.size);
    double plain_size = pass->tolerance / 4 * scale / roundoff;
    if (sums.size > plain_size) {
        BASE_TRY(measure_precisely(ctx, work, roundoff, ab_sums_residuals(pass) ? 0 : plain_size,
                                   &sums));
        roundoff *= roundoff;
    }
    *bound = (sums.norm + roundoff * sums.size) / scale;
    return AB_OK;
}

static ab_status
start_afresh(ab_context *ctx, struct refinement *work, enum method method)
{
    uint32_t rows = work->component->rows;

    ab_multigrid_free(work->krylov.grids);
    work->krylov.grids = NULL;
    if (method == MULTIGRID || method == SETTLED_MULTIGRID)
        BASE_TRY(ab_multigrid_new(ctx, work->component,
                                  method == MULTIGRID ? SETTLING : LONG_SETTLING,
                                  &work->krylov.grids));
    work->flow = 0;
    BASE_TRY(ab_copy_rows(ctx, work->component->solution, NULL, rows));
    BASE_TRY(ab_copy_rows(ctx, work->krylov.residual, work->component->known, rows));
    return work->low != NULL ? ab_copy_rows(ctx, work->low, NULL, rows) : AB_OK;
}

/* Corrects for as long as that helps. A method that cannot take the component on just does not. */
static ab_status
try_method(ab_context *ctx, struct refinement *work, enum method method, double *bound)
{
    bool promising = true;

    BASE_TRY(start_afresh(ctx, work, method));
    *bound = INFINITY;
    while (promising && !(*bound <= work->component->pass->tolerance)) {
        double before = *bound;
        ab_status status = correct(ctx, work, method, &promising);
        if (status == AB_ERR_TOO_LARGE || status == AB_ERR_NUMERIC || status == AB_ERR_IO)
            return AB_OK;
        BASE_TRY(status);
        BASE_TRY(measure(ctx, work, bound));
        promising &= *bound < before / 2;
    }
    return AB_OK;
}

static ab_status
try_methods(ab_context *ctx, struct refinement *work)
{
    struct ab_component *component = work->component;

    BASE_TRY(ab_krylov_prepare(ctx, component, &work->krylov));
    for (enum method method = 0; method < METHOD_COUNT; method++) {
        double bound;
        BASE_TRY(try_method(ctx, work, method, &bound));
        if (bound <= component->pass->tolerance) {
            component->solver->residual = BASE_MAX(component->solver->residual, bound);
            return AB_OK;
        }
    }
    return base_fail(ctx, AB_ERR_NUMERIC,
                     "the process leaves a cycle of about %u states too rarely to solve within the "
                     "error bound; bring the weights or rates closer together",
                     component->size);
}

ab_status
ab_refine(ab_context *ctx, struct ab_component *component)
{
    struct refinement work = {.component = component};
    ab_status status = try_methods(ctx, &work);

    ab_multigrid_free(work.krylov.grids);
    base_free(work.low);
    base_free(work.copy);
    base_free(work.eliminated);
    base_free(work.members.outflow);
    base_free(work.members.nodes);
    ab_factors_free(work.factors);
    return status;
}
