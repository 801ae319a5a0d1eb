#include "markov/krylov.h"

#include "base/random.h"

enum {
    TURNS_PER_POLL = 32
};

/* Past this the iteration's own residual no longer follows the true one. */
#define BEST_REDUCTION 1e-15

/* The same with grids, whose long stays cancel in each product. */
#define MULTIGRID_REDUCTION 1e-5

struct sweep {
    const struct ab_krylov *krylov;
    const struct ab_step *step;
};

static void
run_piece(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct sweep *sweep = job;
    const struct ab_krylov *krylov = sweep->krylov;

    krylov->partial[first / AB_PIECE_ROWS] = BASE_SIMD_PICK(ctx, ab_run_step)(
        krylov->component, &krylov->slices, sweep->step, first, end);
}

/* Adds the step's sums to `sums`, if given. */
static ab_status
run(ab_context *ctx, const struct ab_krylov *krylov, struct ab_step step, struct ab_step_sums *sums)
{
    uint32_t rows = ab_half(krylov->component, step.odd).count;
    size_t pieces = (rows - 1) / AB_PIECE_ROWS + 1;
    double cost = step.kind >= AB_STEP_ADVANCE ? 0.5 : krylov->component->tiling != NULL ? 1.5 : 4;
    bool add = ab_sums_residuals(krylov->component->pass) || step.kind == AB_STEP_APPLY;

    BASE_TRY(ab_each_rows(ctx, rows, cost, run_piece, &(struct sweep){krylov, &step}));
    for (size_t piece = 0; sums != NULL && piece < pieces; piece++)
        ab_merge_sums(sums, krylov->partial[piece], add);
    return AB_OK;
}

/* The vectors share a block, for the reason given at enum ab_scratch_use. */
ab_status
ab_krylov_prepare(ab_context *ctx, struct ab_component *component, struct ab_krylov *krylov)
{
    uint64_t rows = component->rows, odd = ab_half(component, true).count;
    uint64_t doubles = 2 * rows + 4 * odd + 3 * (rows / AB_PIECE_ROWS + 1);

    krylov->component = component;
    BASE_TRY(component->tiling != NULL
                 ? BASE_SIMD_PICK(ctx, ab_link_tiles)(ctx, component)
                 : BASE_SIMD_PICK(ctx, ab_build_slices)(ctx, component, &krylov->slices));
    krylov->residual = ab_scratch_take(ctx, &component->solver->scratch[AB_SCRATCH_WORK],
                                       doubles * sizeof(double));
    if (krylov->residual == NULL)
        return AB_ERR_NO_MEMORY;
    krylov->even = krylov->residual + rows;
    krylov->x = krylov->even + component->odd_start;
    krylov->shadow = krylov->x + odd;
    krylov->p = krylov->shadow + odd;
    krylov->v = krylov->p + odd;
    krylov->t = krylov->v + odd;
    krylov->partial = (struct ab_step_sums *)(krylov->t + odd);
    return AB_OK;
}

ab_status
ab_krylov_residual(ab_context *ctx, struct ab_krylov *krylov, struct ab_step_sums *sums)
{
    const struct ab_component *component = krylov->component;

    *sums = (struct ab_step_sums){0, 0, 0};
    for (int odd = 0; odd < 2; odd++) {
        uint32_t first = ab_half(component, odd).first;
        BASE_TRY(run(ctx, krylov,
                     (struct ab_step){AB_STEP_RESIDUAL, odd, .out = krylov->residual + first,
                                      .in = component->solution + ab_half(component, !odd).first,
                                      .own = component->solution + first,
                                      .add = component->known + first},
                     sums));
    }
    return AB_OK;
}

static ab_status
relax(ab_context *ctx, const struct ab_krylov *krylov, bool odd, double *out, const double *add,
      const double *in)
{
    return run(ctx, krylov, (struct ab_step){AB_STEP_RELAX, odd, .out = out, .in = in, .add = add},
               NULL);
}

/* Points `odd` at the preconditioner's image of it, which lasts until the next call. */
static ab_status
precondition(ab_context *ctx, const struct ab_krylov *krylov, const double **odd)
{
    const struct ab_component *component = krylov->component;
    struct ab_grid *grids = krylov->grids;
    struct ab_range half = ab_half(component, true);

    if (grids == NULL)
        return AB_OK;
    BASE_TRY(ab_copy_rows(ctx, grids->right, NULL, half.first));
    for (size_t row = 0; row < half.count; row++)
        grids->right[half.first + row] = component->outflow[half.first + row] * (*odd)[row];
    *odd = grids->solution + half.first;
    return ab_multigrid_solve(ctx, grids, component->pass->direction);
}

/* `out` becomes the reduced matrix times `in`. */
static ab_status
apply(ab_context *ctx, const struct ab_krylov *krylov, double *out, const double *in,
      const double *dot_with, struct ab_step_sums *sums)
{
    *sums = (struct ab_step_sums){0, 0, 0};
    BASE_TRY(precondition(ctx, krylov, &in));
    BASE_TRY(relax(ctx, krylov, false, krylov->even, NULL, in));
    return run(ctx, krylov,
               (struct ab_step){AB_STEP_APPLY, true, .out = out, .in = krylov->even, .own = in,
                                .add = dot_with},
               sums);
}

static ab_status
advance(ab_context *ctx, const struct ab_krylov *krylov, double *out, const double *add,
        double first, const double *own, double second)
{
    return run(ctx, krylov,
               (struct ab_step){AB_STEP_ADVANCE, true, .out = out, .in = krylov->v, .own = own,
                                .add = add, .first = first, .second = second},
               NULL);
}

static ab_status
update(ab_context *ctx, const struct ab_krylov *krylov, double *r, double alpha, double omega,
       struct ab_step_sums *sums)
{
    *sums = (struct ab_step_sums){0, 0, 0};
    return run(ctx, krylov,
               (struct ab_step){AB_STEP_UPDATE, true, .out = r, .x = krylov->x, .in = krylov->p,
                                .own = krylov->t, .add = krylov->shadow, .first = alpha,
                                .second = omega},
               sums);
}

static ab_status
iterate(ab_context *ctx, const struct ab_krylov *krylov, double *r, double target, double flow,
        unsigned iterations, bool *reached)
{
    const struct ab_pass *pass = krylov->component->pass;
    struct ab_step_sums now, product;

    BASE_TRY(update(ctx, krylov, r, 0, 0, &now));
    double floor = (krylov->grids != NULL ? MULTIGRID_REDUCTION : BEST_REDUCTION) * now.norm;
    for (unsigned turn = 0;; turn++) {
        *reached = now.norm <= BASE_MAX(floor, target * ab_residual_scale(pass, flow + now.size));
        if (*reached || turn == iterations)
            return AB_OK;

        double rho = now.dot;
        BASE_TRY(apply(ctx, krylov, krylov->v, krylov->p, krylov->shadow, &product));
        double alpha = rho / product.dot;
        if (!isfinite(alpha) || alpha == 0) /* a breakdown: the caller starts afresh */
            return AB_OK;
        BASE_TRY(advance(ctx, krylov, r, r, -alpha, krylov->v, 0));
        BASE_TRY(apply(ctx, krylov, krylov->t, r, r, &product));
        double omega = product.norm > 0 ? product.dot / product.norm : 1;
        BASE_TRY(update(ctx, krylov, r, alpha, omega, &now));
        BASE_TRY(
            advance(ctx, krylov, krylov->p, r, now.dot / rho * alpha / omega, krylov->p, -omega));
        if (turn % TURNS_PER_POLL == TURNS_PER_POLL - 1)
            BASE_TRY(base_poll(ctx, 0));
    }
}

static void
divide_even_rows(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct ab_krylov *krylov = job;

    (void)ctx;
    for (size_t row = first; row < end; row++)
        krylov->even[row] = krylov->residual[row] / krylov->component->outflow[row];
}

/* The usual shadow is the first residual. If that is sparse, later ones miss it and break down. */
static void
draw_shadow(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    double *shadow = job;
    uint64_t seed = first;

    (void)ctx;
    for (uint32_t row = first; row < end; row++)
        shadow[row] = base_random_unit(&seed);
}

ab_status
ab_krylov_correct(ab_context *ctx, struct ab_krylov *krylov, double target, double flow,
                  unsigned iterations, bool *reached)
{
    const struct ab_component *component = krylov->component;
    uint32_t rows = ab_half(component, true).count;
    double *even = krylov->residual, *odd = even + component->odd_start;

    BASE_TRY(ab_each_rows(ctx, component->odd_start, 1, divide_even_rows, krylov));
    BASE_TRY(relax(ctx, krylov, true, odd, odd, krylov->even));
    BASE_TRY(ab_copy_rows(ctx, krylov->x, NULL, rows));
    BASE_TRY(ab_each_rows(ctx, rows, 1, draw_shadow, krylov->shadow));
    BASE_TRY(ab_copy_rows(ctx, krylov->p, odd, rows));
    BASE_TRY(ab_copy_rows(ctx, krylov->t, NULL, rows));

    BASE_TRY(iterate(ctx, krylov, odd, target, flow, iterations, reached));
    const double *x = krylov->x;
    BASE_TRY(precondition(ctx, krylov, &x));
    BASE_TRY(ab_copy_rows(ctx, odd, x, rows));
    return relax(ctx, krylov, false, even, even, odd);
}
