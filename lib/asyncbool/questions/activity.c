/* The share of time for which each variable and phenotype holds, in the long run. */
#include "base/memory.h"
#include "questions/sampled.h"

#include <string.h>

/* Of a time limit, for the sample. The rest is for the runs in its attractors. */
#define SAMPLE_TIME_SHARE 0.5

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
    ab_field_whole(&answer->writer, "trajectories", 0);
    BASE_TRY(write_attractors(ctx, answer, found));
    return write_overall(ctx, answer, found);
}

/* Writes an attractor's shares, with NaN for those that nothing shows. Returns the others' error.
 */
static double
read_shares(const struct ab_shares *shares, size_t endpoint, size_t width, double *row)
{
    double error = 0;

    for (size_t i = 0, cell = endpoint * width; i < width; i++, cell++) {
        row[i] = shares->values[cell];
        if (isnan(row[i]) && shares->runs != NULL && shares->runs[cell].error > 0) {
            row[i] = shares->runs[cell].value;
            error = BASE_MAX(error, shares->runs[cell].error);
        }
    }
    return BASE_MAX(error, shares->error);
}

static ab_status
write_endpoints(ab_context *ctx, struct ab_answer *answer, const struct ab_sampled_analysis *s)
{
    size_t width = answer->request->phenotypes.count, listed;
    struct ab_writer *w = &answer->writer;
    bool sampled = !s->determined;
    double *rows;

    BASE_TRY(ab_rank_endpoints(ctx, answer, s, &listed));
    BASE_TRY(ab_matrix_new(ctx, listed, width, &rows));
    AB_BEGIN_TABLE(w, "attractors", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("states", COUNT), AB_COLUMN("probability", NUMBER),
                   AB_COLUMN_IF(sampled, "lower"), AB_COLUMN_IF(sampled, "upper"),
                   AB_COLUMN_IF(sampled, "error_bound"));
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        uint32_t e = (uint32_t)answer->order.keys[i].row;
        struct ab_estimate probability = ab_strata_ranked_estimate(&s->strata, &s->tally, e);
        double error = read_shares(&s->shares, e, width, rows + i * width);
        ab_put_text(w, ab_endpoint_pattern(answer, &s->tally, e));
        ab_put_count(w, s->tally.endpoints[e].size, s->tally.endpoints[e].digits);
        if (sampled)
            ab_put_estimate(w, probability);
        ab_put_number(w, sampled ? error : probability.value);
    }
    ab_add_probabilities(answer, rows, listed);
    ab_field_unlisted(answer, s, listed);
    return AB_OK;
}

static ab_status
from_sample(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s)
{
    static const char *const tables[] = {"overall", "overall_lower", "overall_upper"};
    const struct ab_findings *found = answer->request->findings;

    ab_field_phenotypes(answer);
    ab_field_sample_method(answer, found->method, s->tally.trajectories, found->status,
                           found->figures[AB_FIGURE_ERROR_BOUND] + s->shares.error);
    BASE_TRY(write_endpoints(ctx, answer, s));
    for (size_t t = 0; t < (s->determined ? 1 : BASE_LENGTH(tables)); t++) {
        double *row;
        BASE_TRY(ab_matrix_new(ctx, 1, found->phenotype_count, &row));
        for (size_t i = 0; i < found->phenotype_count; i++) {
            struct ab_estimate share = found->phenotypes[i];
            row[i] = (double[]){share.value, share.lower, share.upper}[t];
        }
        ab_begin_table(&answer->writer, tables[t], 1, NULL, 0);
        ab_add_probabilities(answer, row, 1);
    }
    return AB_OK;
}

/* The analysis takes each variable as a phenotype. */
static ab_status
without_graph(ab_context *ctx, struct ab_answer *answer)
{
    struct ab_request *request = answer->request;

    BASE_TRY(ab_check_column_names(ctx, request));
    BASE_TRY(ab_phenotypes_add_variables(ctx, request->network, &request->phenotypes));
    return ab_answer_from_sample(
        ctx, answer,
        (struct ab_sampled_analysis){.without_steps = true, .keeps_runs = true, .may_reduce = true},
        SAMPLE_TIME_SHARE, from_sample);
}

ab_status
ab_ask_activity(ab_context *ctx, const ab_network *network, const ab_options *options,
                ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_CHAIN, .from_chain = from_chain,
                                                 .without_graph = without_graph, .reduces = true};

    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask(ctx, network, options, &kind, NULL, out);
}
