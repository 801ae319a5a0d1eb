/* Matrix Market files, which CHOLMOD writes. */
#include "base/file.h"
#include "base/memory.h"
#include "graph/csr.h"
#include "markov/suitesparse.h"

#include <stdio.h>

enum {
    BYTES_PER_ENTRY = 48 /* at the peak of writing */
};

/* Gathers CHOLMOD's output. A failure here is how a cancellation reaches it. */
static ssize_t
take_bytes(void *cookie, const char *bytes, size_t length)
{
    struct base_text *text = cookie;

    if (text->status == AB_OK)
        text->status = base_poll(text->ctx, 0);
    base_append(text, bytes, length);
    return text->status == AB_OK ? (ssize_t)length : 0;
}

#ifdef __APPLE__
static int
take_few_bytes(void *cookie, const char *bytes, int length)
{
    return take_bytes(cookie, bytes, (size_t)length) == length ? length : -1;
}
#define OPEN_STREAM(text) fwopen(text, take_few_bytes)
#else
#define OPEN_STREAM(text) fopencookie(text, "w", (cookie_io_functions_t){.write = take_bytes})
#endif

/* On 32-bit systems, the indices of SuiteSparse 5 are narrower than ours, and need a copy. */
static void *
as_indices(ab_context *ctx, int64_t *wide, size_t count, void **copy)
{
    if (sizeof(SuiteSparse_long) == sizeof *wide)
        return wide;
    SuiteSparse_long *narrow = *copy = base_alloc(ctx, count, sizeof *narrow);
    for (size_t i = 0; narrow != NULL && i < count; i++)
        narrow[i] = (SuiteSparse_long)wide[i];
    return narrow;
}

static bool
write_matrix(const struct ab_suitesparse *library, const ab_csr *csr, void *offsets, void *columns,
             FILE *stream)
{
    /* Compressed rows are the compressed columns of the transpose. */
    cholmod_sparse transposed = {.nrow = csr->column_count,
                                 .ncol = csr->row_count,
                                 .nzmax = (size_t)BASE_MAX(csr->offsets[csr->row_count], 1),
                                 .p = offsets,
                                 .i = columns,
                                 .x = csr->values,
                                 .itype = CHOLMOD_LONG,
                                 .xtype = csr->values != NULL ? CHOLMOD_REAL : CHOLMOD_PATTERN,
                                 .dtype = CHOLMOD_DOUBLE,
                                 .sorted = true,
                                 .packed = true};
    cholmod_common common;

    library->cholmod_l_start(&common);
    common.print = 0;
    cholmod_sparse *matrix =
        library->cholmod_l_transpose(&transposed, csr->values != NULL, &common);
    bool written =
        matrix != NULL && library->cholmod_l_write_sparse(stream, matrix, NULL, NULL, &common) > 0;
    library->cholmod_l_free_sparse(&matrix, &common);
    library->cholmod_l_finish(&common);
    return written;
}

ab_status
ab_csr_save(ab_context *ctx, const ab_csr *csr, const char *path)
{
    struct base_text text = {.ctx = ctx};
    struct ab_suitesparse library;

    BASE_REQUIRE(ctx, csr != NULL && path != NULL);
    BASE_TRY(ab_suitesparse_load(ctx, &library));
    BASE_TRY(base_check_memory(ctx, BYTES_PER_ENTRY * (double)csr->offsets[csr->row_count],
                               "writing the matrix", "fix some variables to make it smaller"));
    base_stage(ctx, "writing the matrix", 0);
    void *copies[2] = {NULL, NULL};
    void *offsets = as_indices(ctx, csr->offsets, csr->row_count + 1, &copies[0]);
    void *columns = as_indices(ctx, csr->columns, (size_t)csr->offsets[csr->row_count], &copies[1]);
    FILE *stream = OPEN_STREAM(&text);
    locale_t before = uselocale(ctx->c_locale);
    bool written =
        offsets && columns && stream && write_matrix(&library, csr, offsets, columns, stream);
    written &= stream != NULL && fclose(stream) == 0;
    uselocale(before);
    base_free(copies[0]);
    base_free(copies[1]);

    ab_status status = text.status;
    if (status == AB_OK)
        status = written ? base_write_file(ctx, path, text.data, text.length)
                         : base_fail(ctx, AB_ERR_NO_MEMORY,
                                     "the system could not provide memory to write the matrix");
    base_free(text.data);
    return status;
}
