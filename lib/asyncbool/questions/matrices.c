/* A chain's matrix of one step, and the component chain's fundamental matrix. */
#include "base/memory.h"
#include "questions/ask.h"

#include <asyncbool/fundamental.h>
#include <math.h>

#define NEAREST "`times` gives the expected flips from the start"

struct wanted {
    uint32_t row, column;
    bool dense;
};

/* By component. Those that were not asked for are NULL. */
struct lines {
    double *means, *variances, *row, *column;
    double bound;
};

static ab_status
solve_lines(ab_context *ctx, struct ab_answer *answer, const ab_fundamental *matrix,
            struct lines *lines)
{
    const struct wanted *wanted = answer->arguments;
    uint64_t size = ab_chain_size(answer->chain);
    double row_bound = 0, column_bound = 0;

    BASE_TRY(AB_SCRATCH(ctx, answer, lines->means, size));
    BASE_TRY(AB_SCRATCH(ctx, answer, lines->variances, size));
    BASE_TRY(ab_fundamental_steps(ctx, matrix, lines->means, lines->variances, &lines->bound));
    if (wanted->row != AB_NO_COMPONENT) {
        BASE_TRY(AB_SCRATCH(ctx, answer, lines->row, size));
        BASE_TRY(ab_fundamental_row(ctx, matrix, wanted->row, lines->row, &row_bound));
    }
    if (wanted->column != AB_NO_COMPONENT) {
        BASE_TRY(AB_SCRATCH(ctx, answer, lines->column, size));
        BASE_TRY(ab_fundamental_column(ctx, matrix, wanted->column, lines->column, &column_bound));
    }
    lines->bound = fmax(lines->bound, fmax(row_bound, column_bound));
    return AB_OK;
}

static ab_status
write_components(ab_context *ctx, struct ab_answer *answer, const struct lines *lines,
                 size_t listed)
{
    const double *const columns[] = {lines->means, lines->variances, lines->row, lines->column};
    struct ab_writer *w = &answer->writer;

    AB_BEGIN_TABLE(w, "components", listed, AB_COLUMN("component", INDEX),
                   AB_COLUMN("pattern", PATTERN), AB_COLUMN("steps", NUMBER),
                   AB_COLUMN("variance", NUMBER),
                   AB_COLUMN(lines->row != NULL ? "row" : NULL, NUMBER),
                   AB_COLUMN(lines->column != NULL ? "column" : NULL, NUMBER));
    for (size_t component = 0; component < listed; component++) {
        ab_put_number(w, (double)component);
        BASE_TRY(ab_put_place(ctx, answer, component));
        for (size_t i = 0; i < BASE_LENGTH(columns); i++)
            if (columns[i] != NULL)
                ab_put_number(w, columns[i][component]);
    }
    return AB_OK;
}

static ab_status
read_fundamental(ab_context *ctx, struct ab_answer *answer)
{
    const struct wanted *wanted = answer->arguments;
    size_t size = (size_t)ab_chain_size(answer->chain);
    size_t listed = ab_rows_listed(&answer->request->options, size);
    ab_fundamental *matrix = NULL;
    struct lines lines = {0};
    double *dense = NULL, dense_bound = 0;
    ab_status status = wanted->dense ? ab_matrix_new(ctx, size, size, &dense) : AB_OK;

    if (status == AB_OK)
        status = ab_fundamental_new(ctx, answer->chain, &matrix);
    if (status == AB_OK)
        status = solve_lines(ctx, answer, matrix, &lines);
    if (status == AB_OK && dense != NULL)
        status = ab_fundamental_dense(ctx, matrix, dense, &dense_bound);
    ab_fundamental_free(matrix);
    if (status == AB_OK)
        status = write_components(ctx, answer, &lines, listed);
    if (status == AB_OK && dense != NULL)
        ab_add_vectors(&answer->writer, dense, listed, &(struct ab_vectors){"visits", size, NULL},
                       1);
    else
        base_free(dense);
    ab_field_chain_method(answer, fmax(lines.bound, dense_bound));
    ab_field_left_out(&answer->writer, "components_left_out", (double)size, NULL, listed);
    return status;
}

ab_status
ab_ask_fundamental(ab_context *ctx, const ab_network *network, const ab_options *options,
                   uint32_t row, uint32_t column, int dense, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_ALL, .from_chain = read_fundamental,
                                                 .nearest = NEAREST};
    ab_options lumped = options != NULL ? *options : (ab_options){0};

    BASE_ENTER(ctx, out, network != NULL);
    lumped.chain = AB_CHAIN_COMPONENTS;
    return ab_ask(ctx, network, &lumped, &kind, &(struct wanted){row, column, dense != 0}, out);
}

static ab_status
write_rows(ab_context *ctx, struct ab_answer *answer, const ab_csr *matrix)
{
    const int64_t *offsets = ab_csr_offsets(matrix);
    struct ab_writer *w = &answer->writer;
    size_t count = ab_place_count(answer->chain);
    size_t listed = ab_rows_listed(&answer->request->options, count);

    ab_field_text(w, "chain", ab_chain_kind_name(answer->request->options.chain));
    ab_field_whole(w, "size", ab_csr_row_count(matrix));
    ab_field_whole(w, "entries", (uint64_t)offsets[ab_csr_row_count(matrix)]);
    ab_field_graph_method(answer);
    AB_BEGIN_TABLE(w, "rows", listed, AB_COLUMN("row", COUNT), AB_COLUMN("pattern", PATTERN));
    for (size_t place = 0, row = 0; row < listed; place++) {
        if (offsets[place] == offsets[place + 1])
            continue;
        row++;
        ab_put_number(w, (double)place + 1);
        BASE_TRY(ab_put_place(ctx, answer, place));
    }
    ab_field_left_out(w, "rows_left_out", (double)count, NULL, listed);
    return AB_OK;
}

static ab_status
save_matrix(ab_context *ctx, struct ab_answer *answer)
{
    ab_csr *matrix;

    BASE_TRY(ab_chain_matrix(ctx, answer->chain, &matrix));
    ab_status status = write_rows(ctx, answer, matrix);
    if (status == AB_OK && answer->writer.status == AB_OK)
        status = ab_csr_save(ctx, matrix, answer->arguments);
    ab_csr_free(matrix);
    return status;
}

ab_status
ab_ask_matrix(ab_context *ctx, const ab_network *network, const ab_options *options,
              const char *path, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_ALL, .from_chain = save_matrix,
                                                 .nearest = NEAREST};

    BASE_ENTER(ctx, out, network != NULL && path != NULL);
    return ab_ask(ctx, network, options, &kind, path, out);
}
