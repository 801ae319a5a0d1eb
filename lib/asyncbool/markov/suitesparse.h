/*
 * SuiteSparse, which is loaded when a job first needs it. It brings in the system's BLAS, and a
 * threaded one would start its threads and take its buffers in every process that links us.
 */
#ifndef MARKOV_SUITESPARSE_H
#define MARKOV_SUITESPARSE_H

#include "base/context.h"

#ifdef AB_SUITESPARSE_FOLDER
#include <suitesparse/cholmod.h>
#include <suitesparse/umfpack.h>
#else
#include <cholmod.h>
#include <umfpack.h>
#endif

/* clang-format off */
#define AB_CHOLMOD_FUNCTIONS(X)                                                                    \
    X(cholmod_l_start) X(cholmod_l_finish) X(cholmod_l_allocate_triplet) X(cholmod_l_free_triplet) \
    X(cholmod_l_triplet_to_sparse) X(cholmod_l_free_sparse) X(cholmod_l_transpose)                 \
    X(cholmod_l_write_sparse)
#define AB_UMFPACK_FUNCTIONS(X)                                                                    \
    X(umfpack_dl_defaults) X(umfpack_dl_symbolic) X(umfpack_dl_free_symbolic)                      \
    X(umfpack_dl_numeric) X(umfpack_dl_free_numeric) X(umfpack_dl_solve)
/* clang-format on */

#define AB_POINTER_TO(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */

struct ab_suitesparse {
    AB_CHOLMOD_FUNCTIONS(AB_POINTER_TO)
    AB_UMFPACK_FUNCTIONS(AB_POINTER_TO)
    bool has_openblas;
};

/* The libraries stay loaded, so there is nothing to release. */
ab_status ab_suitesparse_load(ab_context *ctx, struct ab_suitesparse *out);

/* Whether the BLAS can get its buffers. OpenBLAS would otherwise try for ever. */
bool ab_blas_has_room(const ab_context *ctx, const struct ab_suitesparse *library);

#endif
