/* The share of time for which each variable and phenotype holds, in the long run. */
#include "base/memory.h"
#include "questions/ask.h"

#include <string.h>

struct activities {
    size_t width; /* the variables and phenotypes */
    double *probabilities, *shares;
};

static ab_status
write_attractors(ab_context *ctx, struct ab_answer *answer, struct activities found)
{
    struct ab_writer *w = &answer->writer;
    size_t listed;
    double *rows;

    BASE_TRY(ab_answer_rank(ctx, answer, found.probabilities, answer->dag->attractor_count, false,
                            &listed));
    BASE_TRY(ab_matrix_new(ctx, listed, found.width, &rows));
    AB_BEGIN_TABLE(w, "attractors", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("states", COUNT), AB_COLUMN("probability", NUMBER));
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        size_t a = answer->order.keys[i].row;
        ab_put_attractor(answer, a);
        ab_put_number(w, answer->dag->attractors[a].count);
        ab_put_number(w, found.probabilities[a]);
        memcpy(rows + i * found.width, found.shares + a * found.width, found.width * sizeof *rows);
    }
    ab_add_probabilities(answer, rows, listed);
    ab_field_left_out(w, "attractors_left_out", (double)answer->order.count, NULL, listed);
    return AB_OK;
}

static ab_status
write_overall(ab_context *ctx, struct ab_answer *answer, struct activities found)
{
    double *overall;

    BASE_TRY(ab_matrix_new(ctx, 1, found.width, &overall));
    for (size_t a = 0; a < answer->dag->attractor_count; a++)
        for (size_t i = 0; i < found.width; i++)
            overall[i] += found.probabilities[a] * found.shares[a * found.width + i];
    ab_begin_table(&answer->writer, "overall", 1, NULL, 0);
    ab_add_probabilities(answer, overall, 1);
    return AB_OK;
}

static ab_status
from_chain(ab_context *ctx, struct ab_answer *answer)
{
    const struct ab_request *request = answer->request;
    size_t count = answer->dag->attractor_count;
    struct activities found = {.width =
                                   request->network->variable_count + request->phenotypes.count};
    double steps, share_bound, probability_bound;

    BASE_TRY(ab_check_column_names(ctx, request));
    BASE_TRY(AB_SCRATCH(ctx, answer, found.probabilities, count));
    BASE_TRY(AB_SCRATCH(ctx, answer, found.shares, (uint64_t)count * found.width));
    BASE_TRY(ab_chain_activities(ctx, answer->chain, request->options.phenotypes,
                                 request->phenotypes.count, found.shares, &share_bound));
    BASE_TRY(ab_chain_absorb(ctx, answer->chain, request->start, found.probabilities, &steps,
                             &probability_bound));
    ab_field_phenotypes(answer);
    ab_field_chain_method(answer, share_bound + probability_bound);
    BASE_TRY(write_attractors(ctx, answer, found));
    return write_overall(ctx, answer, found);
}

ab_status
ab_ask_activity(ab_context *ctx, const ab_network *network, const ab_options *options,
                ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_CHAIN, .from_chain = from_chain};

    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask(ctx, network, options, &kind, NULL, out);
}
