#include "markov/factors.h"

#include "base/memory.h"
#include "markov/suitesparse.h"

enum {
    BYTES_PER_ENTRY = 24 /* of the factors, at the peak */
};

struct ab_factors {
    struct ab_suitesparse library;
    cholmod_common common;
    cholmod_triplet *entries; /* until it is assembled into `matrix` */
    cholmod_sparse *matrix;
    void *numeric;
    double control[UMFPACK_CONTROL];
};

static ab_status
fail_memory(ab_context *ctx)
{
    return base_fail(ctx, AB_ERR_NO_MEMORY,
                     "the system could not provide memory for a factorisation");
}

ab_status
ab_factors_new(ab_context *ctx, uint64_t size, uint64_t entries, ab_factors **out)
{
    struct ab_suitesparse library;

    *out = NULL;
    BASE_TRY(ab_suitesparse_load(ctx, &library));
    /* SuiteSparse allocates for itself: the triplets, and two compressed copies while sorting. */
    BASE_TRY(
        base_check_memory(ctx, 56.0 * (double)entries, "the sparse matrix", "fix some variables"));
    ab_factors *factors = BASE_NEW(ctx, ab_factors, 1);
    if (factors == NULL)
        return AB_ERR_NO_MEMORY;

    factors->library = library;
    factors->library.cholmod_l_start(&factors->common);
    factors->common.print = 0;
    factors->library.umfpack_dl_defaults(factors->control);
    factors->control[UMFPACK_IRSTEP] = 0; /* callers refine, with more precision */
    /* Our matrices are diagonally dominant, so the diagonal makes safe pivots. */
    factors->control[UMFPACK_STRATEGY] = UMFPACK_STRATEGY_SYMMETRIC;
    factors->entries = factors->library.cholmod_l_allocate_triplet(
        (size_t)size, (size_t)size, (size_t)entries, 0, CHOLMOD_REAL, &factors->common);
    if (factors->entries == NULL) {
        ab_factors_free(factors);
        return fail_memory(ctx);
    }
    *out = factors;
    return AB_OK;
}

void
ab_factors_free(ab_factors *factors)
{
    if (factors == NULL)
        return;
    factors->library.umfpack_dl_free_numeric(&factors->numeric);
    factors->library.cholmod_l_free_triplet(&factors->entries, &factors->common);
    factors->library.cholmod_l_free_sparse(&factors->matrix, &factors->common);
    factors->library.cholmod_l_finish(&factors->common);
    base_free(factors);
}

void
ab_factors_add(ab_factors *factors, uint64_t row, uint64_t column, double value)
{
    cholmod_triplet *entries = factors->entries;

    ((SuiteSparse_long *)entries->i)[entries->nnz] = (SuiteSparse_long)row;
    ((SuiteSparse_long *)entries->j)[entries->nnz] = (SuiteSparse_long)column;
    ((double *)entries->x)[entries->nnz++] = value;
}

static ab_status
check_result(ab_context *ctx, SuiteSparse_long result)
{
    if (result == UMFPACK_ERROR_out_of_memory)
        return fail_memory(ctx);
    /* A singular matrix is a positive status. */
    if (result != UMFPACK_OK)
        return base_fail(ctx, AB_ERR_NUMERIC, "the factorisation failed with UMFPACK status %ld",
                         (long)result);
    return AB_OK;
}

static ab_status
check_cost(ab_context *ctx, const ab_factors *factors, const double *info, double flops)
{
    bool triangular =
        info[UMFPACK_COL_SINGLETONS] + info[UMFPACK_ROW_SINGLETONS] >= info[UMFPACK_NROW];

    if (!triangular && !ab_blas_has_room(ctx, &factors->library))
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "the limit on address space leaves no room for OpenBLAS");
    if (info[UMFPACK_SYMMETRIC_FLOPS] > flops)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "the factorisation would take %.2g operations, over the limit of %.2g",
                         info[UMFPACK_SYMMETRIC_FLOPS], flops);
    BASE_TRY(base_check_memory(ctx, BYTES_PER_ENTRY * info[UMFPACK_SYMMETRIC_LUNZ],
                               "the factorisation", "fix some variables"));
    return base_poll(ctx, 0);
}

ab_status
ab_factorise(ab_context *ctx, ab_factors *factors, double flops)
{
    double info[UMFPACK_INFO];
    void *symbolic = NULL;

    factors->matrix =
        factors->library.cholmod_l_triplet_to_sparse(factors->entries, 0, &factors->common);
    factors->library.cholmod_l_free_triplet(&factors->entries, &factors->common);
    const cholmod_sparse *matrix = factors->matrix;
    if (matrix == NULL)
        return fail_memory(ctx);

    SuiteSparse_long size = (SuiteSparse_long)matrix->nrow;
    ab_status status = check_result(
        ctx, factors->library.umfpack_dl_symbolic(size, size, matrix->p, matrix->i, matrix->x,
                                                  &symbolic, factors->control, info));
    if (status == AB_OK)
        status = check_cost(ctx, factors, info, flops);
    if (status == AB_OK)
        status = check_result(
            ctx, factors->library.umfpack_dl_numeric(matrix->p, matrix->i, matrix->x, symbolic,
                                                     &factors->numeric, factors->control, info));
    factors->library.umfpack_dl_free_symbolic(&symbolic);
    return status;
}

ab_status
ab_factors_solve(ab_context *ctx, const ab_factors *factors, bool transposed, const double *b,
                 double *x)
{
    const cholmod_sparse *matrix = factors->matrix;

    return check_result(ctx, factors->library.umfpack_dl_solve(
                                 transposed ? UMFPACK_At : UMFPACK_A, matrix->p, matrix->i,
                                 matrix->x, x, b, factors->numeric, factors->control, NULL));
}
