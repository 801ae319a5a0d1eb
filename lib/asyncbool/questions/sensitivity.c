/* How a probability P responds to each weight w, as w dP/dw. */
#include "network/weights.h"
#include "questions/ask.h"

/* By twice the variable plus the direction. */
struct flips {
    double *values, *bounds;
};

static ab_status
write_variables(ab_context *ctx, struct ab_answer *answer, struct flips flips)
{
    struct ab_writer *w = &answer->writer;
    size_t count = answer->request->network->variable_count, listed;
    double *sums;

    BASE_TRY(AB_SCRATCH(ctx, answer, sums, count));
    for (size_t v = 0; v < count; v++)
        sums[v] = flips.values[2 * v] + flips.values[2 * v + 1];
    BASE_TRY(ab_answer_rank(ctx, answer, sums, count, true, &listed));
    AB_BEGIN_TABLE(w, "sensitivities", listed, AB_COLUMN("variable", VARIABLE),
                   AB_COLUMN("sensitivity", NUMBER), AB_COLUMN("up", NUMBER),
                   AB_COLUMN("down", NUMBER), AB_COLUMN("error_bound", NUMBER),
                   AB_COLUMN("derivative_up", NUMBER), AB_COLUMN("derivative_down", NUMBER));
    for (size_t i = 0; i < listed; i++) {
        size_t v = answer->order.keys[i].row;
        ab_put_number(w, (double)v);
        ab_put_number(w, sums[v]);
        ab_put_number(w, flips.values[2 * v]);
        ab_put_number(w, flips.values[2 * v + 1]);
        ab_put_number(w, flips.bounds[2 * v] + flips.bounds[2 * v + 1]);
        for (size_t value = 0; value < 2; value++)
            ab_put_number(w, flips.values[2 * v + value] /
                                 ab_weight(answer->request->options.weights, (uint32_t)v, value));
    }
    ab_field_left_out(w, "sensitivities_left_out", (double)count, NULL, listed);
    return AB_OK;
}

static ab_status
write_classes(ab_context *ctx, struct ab_answer *answer, struct flips flips)
{
    const ab_weights *weights = answer->request->options.weights;
    struct ab_writer *w = &answer->writer;
    size_t count = weights != NULL ? ab_weights_class_count(weights) : 0, listed;
    double *sums, *bounds;

    BASE_TRY(AB_SCRATCH(ctx, answer, sums, count));
    BASE_TRY(AB_SCRATCH(ctx, answer, bounds, count));
    for (size_t flip = 0; count > 0 && flip < 2 * (size_t)weights->network->variable_count;
         flip++) {
        size_t number = ab_weights_class(weights, flip / 2, (ab_flip)(flip % 2));
        if (number != AB_NO_CLASS) {
            sums[number] += flips.values[flip];
            bounds[number] += flips.bounds[flip];
        }
    }
    BASE_TRY(ab_answer_rank(ctx, answer, sums, count, true, &listed));
    AB_BEGIN_TABLE(w, "classes", count, AB_COLUMN("class", TEXT), AB_COLUMN("sensitivity", NUMBER),
                   AB_COLUMN("error_bound", NUMBER));
    for (size_t i = 0; i < count; i++) {
        size_t number = answer->order.keys[i].row;
        ab_put_text(w, ab_weights_class_name(weights, number));
        ab_put_number(w, sums[number]);
        ab_put_number(w, bounds[number]);
    }
    return AB_OK;
}

static ab_status
from_chain(ab_context *ctx, struct ab_answer *answer)
{
    const struct ab_request *request = answer->request;
    uint64_t count = 2 * (uint64_t)request->network->variable_count;
    double *probabilities, steps, bound;
    struct flips flips;
    size_t attractor;

    BASE_TRY(ab_dag_lookup_attractor(ctx, answer->dag, answer->arguments, &attractor));
    BASE_TRY(AB_SCRATCH(ctx, answer, flips.values, count));
    BASE_TRY(AB_SCRATCH(ctx, answer, flips.bounds, count));
    BASE_TRY(AB_SCRATCH(ctx, answer, probabilities, answer->dag->attractor_count));
    BASE_TRY(ab_chain_absorb(ctx, answer->chain, request->start, probabilities, &steps, &bound));
    BASE_TRY(ab_chain_sensitivities(ctx, answer->chain, request->start, attractor, flips.values,
                                    flips.bounds));
    ab_begin_field(&answer->writer, (struct ab_heading)AB_COLUMN("attractor", PATTERN));
    ab_put_attractor(answer, attractor);
    ab_field_number(&answer->writer, "probability", probabilities[attractor]);
    ab_field_chain_method(answer, bound);
    BASE_TRY(write_variables(ctx, answer, flips));
    return write_classes(ctx, answer, flips);
}

ab_status
ab_ask_sensitivity(ab_context *ctx, const ab_network *network, const ab_options *options,
                   const char *attractor, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_CHAIN, .from_chain = from_chain};

    BASE_ENTER(ctx, out, network != NULL && attractor != NULL);
    return ab_ask(ctx, network, options, &kind, attractor, out);
}
