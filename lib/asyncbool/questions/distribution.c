/* Where the network is after some flips. */
#include "questions/ask.h"

static ab_status
from_chain(ab_context *ctx, struct ab_answer *answer)
{
    struct ab_writer *w = &answer->writer;
    uint64_t steps = *(const uint64_t *)answer->arguments, size = ab_chain_size(answer->chain);
    double *probabilities, bound;
    size_t listed;

    BASE_TRY(AB_SCRATCH(ctx, answer, probabilities, size));
    BASE_TRY(ab_chain_distribution(ctx, answer->chain, answer->request->start, steps, probabilities,
                                   &bound));
    BASE_TRY(ab_answer_rank(ctx, answer, probabilities, (size_t)size, false, &listed));
    ab_field_whole(w, "steps", steps);
    ab_field_chain_method(answer, bound);
    AB_BEGIN_TABLE(w, "places", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("probability", NUMBER));
    for (size_t i = 0; i < listed; i++) {
        BASE_TRY(ab_put_place(ctx, answer, answer->order.keys[i].row));
        ab_put_number(w, probabilities[answer->order.keys[i].row]);
    }
    ab_field_left_out(w, "places_left_out", (double)answer->order.count, NULL, listed);
    return AB_OK;
}

ab_status
ab_ask_distribution(ab_context *ctx, const ab_network *network, const ab_options *options,
                    uint64_t steps, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_CHAIN, .from_chain = from_chain};

    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask(ctx, network, options, &kind, &steps, out);
}
