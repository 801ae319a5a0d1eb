#include "questions/ask.h"

#include "analysis/reduced.h"
#include "base/memory.h"
#include "base/text.h"
#include "network/start.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Under a time limit that keeps results, the rest of the time is held back for the plan. */
#define REDUCTION_TIME_SHARE 0.25

struct asking {
    const struct ab_question_kind *kind;
    const void *arguments;
    ab_result **out;
};

static void
clear_answer(struct ab_answer *answer)
{
    ab_chain_free((ab_chain *)answer->chain);
    for (size_t i = 0; i < answer->block_count; i++)
        base_free(answer->blocks[i]);
    base_free((void *)answer->blocks);
    ab_order_clear(&answer->order);
    ab_numbering_clear(&answer->numbering);
}

static ab_status
attempt(ab_context *ctx, struct ab_answer answer, ab_answer_fn *write, bool with_chain,
        ab_result **out)
{
    const ab_network *network = answer.request->network;

    ab_writer_open(ctx, network, &answer.writer);
    ab_status status = answer.writer.status;
    if (status == AB_OK)
        status = AB_SCRATCH(ctx, &answer, answer.pattern, (uint64_t)network->variable_count + 1);
    if (status == AB_OK && with_chain)
        status = ab_answer_make_chain(ctx, &answer);
    if (status == AB_OK)
        status = write(ctx, &answer);
    clear_answer(&answer);
    return ab_writer_finish(&answer.writer, status, out);
}

static ab_status
from_graph(ab_context *ctx, struct ab_request *request, const ab_graph *graph, void *job)
{
    const struct asking *asking = job;
    bool with_chain = asking->kind->from_chain != NULL;
    ab_dag *dag;

    BASE_TRY(ab_dag_build(ctx, graph, &dag));
    ab_status status = attempt(
        ctx, (struct ab_answer){.request = request, .arguments = asking->arguments, .dag = dag},
        with_chain ? asking->kind->from_chain : asking->kind->from_dag, with_chain, asking->out);
    ab_dag_free(dag);
    return status;
}

static ab_status
without_graph(ab_context *ctx, struct ab_request *request, void *job)
{
    const struct asking *asking = job;

    return attempt(ctx, (struct ab_answer){.request = request, .arguments = asking->arguments},
                   asking->kind->without_graph, false, asking->out);
}

/* The ancestors may be few enough for a graph. */
static ab_status
from_ancestors(ab_context *ctx, struct ab_request *request, void *job)
{
    const struct asking *asking = job;
    struct ab_solver solver = {AB_NEED_QUICK_CHAIN, from_graph, without_graph,
                               asking->kind->nearest};
    ab_options options = request->options;
    struct ab_request upstream;
    ab_network *ancestors = NULL;
    ab_status status = ab_plan_keeps_ancestors(request)
                           ? ab_keep_ancestors(ctx, request, &ancestors)
                           : AB_ERR_TOO_LARGE;

    if (status != AB_OK)
        return status == AB_ERR_TOO_LARGE ? without_graph(ctx, request, job) : status;
    options.start = request->start;
    status = ab_request_open(ctx, ancestors, &options, &upstream);
    if (status == AB_OK)
        status = ab_plan_run(ctx, &upstream, &solver, job);
    ab_request_close(ctx, &upstream);
    ab_network_free(ancestors);
    return status;
}

/* Where all states would be slow to list. A start may reach few of them, so it is left to the plan.
 */
static ab_status
try_reduction(ab_context *ctx, const struct ab_request *request, struct asking *asking)
{
    struct ab_reduction_terms terms;
    struct ab_request own;

    if (!asking->kind->reduces || asking->kind->without_graph == NULL ||
        request->start->group_count > 0)
        return AB_ERR_TOO_LARGE;
    BASE_TRY(ab_plan_reduction_first(ctx, request, AB_NEED_ATTRACTORS, &terms));
    if (terms.states == 0)
        return AB_ERR_TOO_LARGE;
    struct ab_trial trial = ab_trial_begin(ctx, &request->options, REDUCTION_TIME_SHARE);
    ab_status status = ab_request_open(ctx, request->network, &request->options, &own);
    own.exact_only = true;
    if (status == AB_OK)
        status = without_graph(ctx, &own, asking);
    ab_request_close(ctx, &own);
    return ab_trial_end(ctx, trial, status, NULL);
}

ab_status
ab_ask(ab_context *ctx, const ab_network *network, const ab_options *options,
       const struct ab_question_kind *kind, const void *arguments, ab_result **out)
{
    struct ab_solver solver = {kind->need, from_graph, NULL, kind->nearest};
    struct asking asking = {kind, arguments, out};
    struct ab_request request;
    ab_status status = ab_request_open(ctx, network, options, &request);

    if (kind->without_graph != NULL)
        solver.without_graph = kind->ancestors_suffice ? from_ancestors : without_graph;
    if (status == AB_OK) {
        status = try_reduction(ctx, &request, &asking);
        status = ab_too_costly(status) ? ab_plan_run(ctx, &request, &solver, &asking) : status;
    }
    ab_request_close(ctx, &request);
    return status;
}

ab_status
ab_ask_directly(ab_context *ctx, const ab_network *network, const ab_options *options,
                const ab_dag *dag, ab_answer_fn *write, const void *arguments, ab_result **out)
{
    struct ab_request request;
    ab_status status = ab_request_open(ctx, network, options, &request);

    if (status == AB_OK)
        status = attempt(
            ctx, (struct ab_answer){.request = &request, .arguments = arguments, .dag = dag}, write,
            false, out);
    ab_request_close(ctx, &request);
    return status;
}

ab_status
ab_answer_make_chain(ab_context *ctx, struct ab_answer *answer)
{
    const ab_options *options = &answer->request->options;
    ab_chain *chain;

    BASE_TRY(ab_chain_of_kind(ctx, answer->dag, options->weights, options->chain, &chain));
    answer->chain = chain;
    return AB_OK;
}

ab_status
ab_answer_alloc(ab_context *ctx, struct ab_answer *answer, uint64_t count, size_t size, void *block)
{
    BASE_TRY(BASE_RESERVE(ctx, answer->blocks, answer->block_capacity, answer->block_count + 1));
    void *memory = answer->blocks[answer->block_count++] = base_alloc(ctx, count, size);
    memcpy(block, (const void *)&memory, sizeof memory);
    return memory != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_matrix_new(ab_context *ctx, uint64_t rows, uint64_t columns, double **out)
{
    char job[80];

    *out = NULL;
    base_format(ctx, job, sizeof job, "a table of %" PRIu64 " by %" PRIu64 " numbers", rows,
                columns);
    BASE_TRY(base_check_memory(ctx, (double)rows * (double)columns * sizeof(double), job,
                               "fix some variables, or raise the memory limit"));
    *out = BASE_NEW(ctx, double, rows *columns);
    return *out != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_answer_rank(ab_context *ctx, struct ab_answer *answer, const double *values, size_t count,
               bool zeros, size_t *listed)
{
    BASE_TRY(zeros ? ab_order_all(ctx, count, &answer->order)
                   : ab_order_nonzero(ctx, values, count, &answer->order));
    *listed = ab_rows_listed(&answer->request->options, answer->order.count);
    return ab_order_by_size(ctx, values, sizeof *values, &answer->order);
}

static void
put_entries(struct ab_answer *answer, uint32_t first, uint32_t count)
{
    ab_graph_pattern(answer->dag->graph, answer->dag->order + first, count, answer->pattern);
    ab_put_text(&answer->writer, answer->pattern);
}

void
ab_put_attractor(struct ab_answer *answer, size_t attractor)
{
    struct ab_range range = answer->dag->attractors[attractor];
    put_entries(answer, range.first, range.count);
}

ab_status
ab_put_component(ab_context *ctx, struct ab_answer *answer, uint32_t component)
{
    if (answer->numbering.first == NULL)
        BASE_TRY(ab_dag_number(ctx, answer->dag, &answer->numbering));
    const uint32_t *first = answer->numbering.first + component;
    put_entries(answer, first[0], first[1] - first[0]);
    return answer->writer.status;
}

ab_status
ab_put_place(ab_context *ctx, struct ab_answer *answer, uint64_t place)
{
    if (answer->chain->lumping != NULL)
        return ab_put_component(ctx, answer, (uint32_t)place);
    BASE_TRY(ab_graph_state(ctx, answer->dag->graph, place, answer->pattern));
    ab_put_text(&answer->writer, answer->pattern);
    return answer->writer.status;
}

void
ab_put_flip(struct ab_answer *answer, uint32_t variable)
{
    const ab_network *network = answer->request->network;

    if (variable == AB_NO_VARIABLE) {
        ab_put_number(&answer->writer, NAN);
        ab_put_number(&answer->writer, NAN);
        return;
    }
    uint32_t first = network->species[network->species_of[variable]].first;
    answer->pattern[variable] = answer->pattern[variable] == '1' ? '0' : '1';
    ab_put_number(&answer->writer, first);
    ab_put_number(&answer->writer, variable - first + (answer->pattern[variable] == '1'));
}

void
ab_field_graph_method(struct ab_answer *answer)
{
    ab_field_method(&answer->writer, ab_graph_method(answer->dag->graph), true, AB_OK);
}

void
ab_field_chain_method(struct ab_answer *answer, double error_bound)
{
    ab_field_text(&answer->writer, "chain", ab_chain_kind_name(answer->request->options.chain));
    ab_field_graph_method(answer);
    ab_field_number(&answer->writer, "error_bound", error_bound);
}

void
ab_field_phenotypes(struct ab_answer *answer)
{
    const ab_options *options = &answer->request->options;
    ab_field_texts(&answer->writer, "phenotypes", options->phenotype_names,
                   options->phenotype_count);
}

ab_status
ab_check_column_names(ab_context *ctx, const struct ab_request *request)
{
    const ab_options *options = &request->options;

    for (size_t i = 0; i < options->phenotype_count; i++) {
        const char *name = options->phenotype_names[i];
        if (strcmp(name, options->phenotypes[i]) != 0 &&
            base_names_find(&request->network->names, name, strlen(name)) != BASE_NO_NAME)
            return ab_refuse_phenotype_name(ctx, name, strlen(name));
    }
    return AB_OK;
}

const char *
ab_grouped_values(const char *pattern, char *values)
{
    char *end = values;
    for (; *pattern != '\0'; pattern++)
        if (*pattern != '-')
            *end++ = *pattern;
    *end = '\0';
    return values;
}

void
ab_add_probabilities(struct ab_answer *answer, double *matrix, size_t rows)
{
    const struct ab_request *request = answer->request;
    const ab_network *network = request->network;
    const struct ab_vectors parts[] = {
        {"variables", network->variable_count, (const char *const *)network->names.names},
        {"phenotypes", request->options.phenotype_count, request->options.phenotype_names}};

    ab_add_vectors(&answer->writer, matrix, rows, parts, BASE_LENGTH(parts));
}
