/*
 * BiCGSTAB on a large component. The even rows depend on the odd ones alone, so they are
 * substituted out: that halves the vectors, and is a Gauss-Seidel preconditioner for free.
 */
#ifndef MARKOV_KRYLOV_H
#define MARKOV_KRYLOV_H

#include "markov/multigrid.h"
#include "markov/slices.h"

/* What one sweep over the rows of a half does. A is the rates, and D the outflows. */
enum ab_step_kind {
    AB_STEP_RELAX,    /* out = (add + A in) / D; `add` may be NULL */
    AB_STEP_APPLY,    /* out = own - A in / D; sums: out . add, out . out */
    AB_STEP_RESIDUAL, /* out = add + A in - D own; sums: none, the norm, the size of `own` */
    AB_STEP_ADVANCE,  /* out = add + first (own + second in), all within the half */
    AB_STEP_UPDATE /* x += first in + second out; out -= second own; sums: out . add, and as above
                    */
};

/* Vectors start at the first row of their half: for `in` in a product, that is the other half. */
struct ab_step {
    enum ab_step_kind kind;
    bool odd;
    double *out, *x;
    const double *in, *own, *add;
    double first, second;
};

/* Norm and size are of flows in a forward pass. They are sums or maxima: ab_sums_residuals(). */
struct ab_step_sums {
    double dot, norm, size;
};

static inline void
ab_merge_sums(struct ab_step_sums *sums, struct ab_step_sums part, bool add)
{
    sums->dot += part.dot;
    sums->norm = add || isnan(part.norm) ? sums->norm + part.norm : BASE_MAX(part.norm, sums->norm);
    sums->size = add ? sums->size + part.size : BASE_MAX(part.size, sums->size);
}

typedef struct ab_step_sums ab_step_fn(const struct ab_component *component,
                                       const struct ab_slices *slices, const struct ab_step *step,
                                       uint32_t first, uint32_t end);
BASE_SIMD_DECLARE(ab_step_fn, ab_run_step);

struct ab_krylov {
    const struct ab_component *component;
    struct ab_slices slices;
    double *residual; /* for all rows */
    double *x, *shadow, *p, *v, *t, *even;
    struct ab_step_sums *partial;
    struct ab_grid *grids; /* if not NULL, they precondition it further */
};

/* Builds the slices or the links, and makes room for the vectors. */
ab_status ab_krylov_prepare(ab_context *ctx, struct ab_component *component,
                            struct ab_krylov *krylov);

/* Sets `residual` from the component's solution. */
ab_status ab_krylov_residual(ab_context *ctx, struct ab_krylov *krylov, struct ab_step_sums *sums);

/*
 * Replaces `residual` by a correction to the solution, aiming at `target` times
 * ab_residual_scale(); the solution so far has `flow`. Sets `reached` if it got there, or
 * as near as rounding allows.
 */
ab_status ab_krylov_correct(ab_context *ctx, struct ab_krylov *krylov, double target, double flow,
                            unsigned iterations, bool *reached);

#endif
