/* The choice of an engine. */
#include "analysis/analysis.h"

#include "base/memory.h"
#include "graph/reached.h"
#include "network/draw.h"
#include "network/weights.h"

/* The most that an effort of 1 enumerates: all states, or those in reach and their edges. */
#define WHOLE_STATES 0x1p28
#define REACHED_SIZE 0x1p24

/* Phenotypes alone are asked for many times over, so they get as long as a sample takes. */
#define PHENOTYPE_STATES 0x1p20
#define PHENOTYPE_SIZE 0x1p19

ab_status
ab_keep_at_limit(ab_context *ctx, const struct ab_request *request, ab_status status)
{
    if ((status != AB_ERR_TIME_LIMIT && status != AB_ERR_NO_MEMORY) ||
        request->options.at_limit != AB_AT_LIMIT_KEEP)
        return status;
    request->result->status = status;
    if (status == AB_ERR_TIME_LIMIT)
        ctx->deadline = 0;
    return base_warn(ctx, "%s", ctx->error);
}

static ab_status
start_result(ab_context *ctx, struct ab_request *request)
{
    size_t count = request->phenotypes.count;

    ab_analysis_free(request->result);
    ab_analysis *result = request->result = BASE_NEW(ctx, ab_analysis, 1);
    if (result == NULL)
        return AB_ERR_NO_MEMORY;
    for (int figure = 0; figure < AB_FIGURE_COUNT; figure++)
        result->figures[figure] = NAN;
    result->phenotypes = BASE_NEW(ctx, struct ab_estimate, count);
    if (result->phenotypes == NULL)
        return AB_ERR_NO_MEMORY;
    while (result->phenotype_count < count)
        result->phenotypes[result->phenotype_count++] = (struct ab_estimate){NAN, NAN, NAN};
    return AB_OK;
}

/* `most` limits the states in reach and their edges; 0 takes all states instead. */
static ab_status
enumerate(ab_context *ctx, struct ab_request *request, double most)
{
    const ab_network *network = request->network;
    ab_graph *graph;

    BASE_TRY(start_result(ctx, request));
    if (most == 0)
        BASE_TRY(ab_check_whole(ctx, network, request->options.goal));
    BASE_TRY(most == 0     ? ab_graph_build(ctx, network, &graph)
             : isinf(most) ? ab_graph_explore(ctx, network, request->start, &graph)
                           : ab_graph_explore_within(ctx, network, request->start, most, &graph));
    ab_status status = ab_analyze_graph(ctx, request, graph);
    ab_graph_free(graph);
    return status;
}

static bool
few_enough(const ab_network *network, double most)
{
    uint32_t bits = ab_free_variable_count(network);

    return bits <= AB_NODE_BITS && ldexp(1, (int)bits) <= most;
}

ab_status
ab_default_engine(ab_context *ctx, const ab_network *network, ab_engine *engine)
{
    struct ab_dice dice;
    ab_start *start;
    double bytes;

    BASE_ENTER(ctx, engine, network != NULL);
    BASE_TRY(ab_explicit_memory(ctx, network, AB_GOAL_PROBABILITIES, &bytes));
    if (few_enough(network, WHOLE_STATES) && bytes <= (double)base_memory_left(ctx)) {
        *engine = AB_ENGINE_EXPLICIT;
        return AB_OK;
    }
    BASE_TRY(ab_start_resolve(ctx, network, NULL, &start));
    ab_status status = ab_dice_init(ctx, network, start, &dice);
    if (status == AB_OK) {
        bool fits = ab_list_memory(network, dice.size, 0) <= (double)base_memory_left(ctx);
        *engine = fits && dice.size <= REACHED_SIZE ? AB_ENGINE_REACHED : AB_ENGINE_SAMPLING;
        ab_dice_clear(&dice);
    }
    ab_start_free(start);
    return status;
}

static ab_status
try_exact_engines(ab_context *ctx, struct ab_request *request)
{
    double effort = request->options.effort;
    bool brief = request->options.goal == AB_GOAL_PHENOTYPES;
    ab_status status = AB_ERR_TOO_LARGE;

    if (few_enough(request->network, (brief ? PHENOTYPE_STATES : WHOLE_STATES) * effort))
        status = enumerate(ctx, request, 0);
    if (ab_too_costly(status))
        status = enumerate(ctx, request, (brief ? PHENOTYPE_SIZE : REACHED_SIZE) * effort);
    return status;
}

/* Under a time limit that keeps results, the last fifth of the time is held back for a sample. */
static ab_status
try_engines(ab_context *ctx, struct ab_request *request)
{
    double deadline = ctx->deadline;
    ab_at_limit at_limit = request->options.at_limit;
    bool reserve = deadline > 0 && at_limit == AB_AT_LIMIT_KEEP;

    if (reserve)
        ctx->deadline -= (deadline - base_now()) / 5;
    request->options.at_limit = AB_AT_LIMIT_FAIL;
    ab_status status = try_exact_engines(ctx, request);
    request->options.at_limit = at_limit;
    ctx->deadline = deadline;
    if (status == AB_ERR_TIME_LIMIT && reserve)
        BASE_TRY(base_warn(ctx, "the time limit is too short to enumerate the states"));
    else if (!ab_too_costly(status))
        return status;
    BASE_TRY(start_result(ctx, request));
    return ab_analyze_by_sample(ctx, request);
}

static ab_status
run_engine(ab_context *ctx, struct ab_request *request)
{
    const ab_options *options = &request->options;
    bool needs_dag = options->goal == AB_GOAL_COMPONENTS || options->chain != AB_CHAIN_STATES;

    if (options->engine == AB_ENGINE_SAMPLING && needs_dag)
        return base_fail(
            ctx, AB_ERR_ARGUMENT,
            "sampling knows no components, so it cannot count them or use their chain");
    if (options->engine == AB_ENGINE_REACHED ||
        (options->engine == AB_ENGINE_AUTO && needs_dag && options->start != NULL &&
         ab_free_variable_count(request->network) > AB_NODE_BITS))
        return enumerate(ctx, request, INFINITY);
    if (options->engine == AB_ENGINE_EXPLICIT || needs_dag)
        return enumerate(ctx, request, 0);
    if (options->engine == AB_ENGINE_AUTO)
        return try_engines(ctx, request);
    BASE_TRY(start_result(ctx, request));
    return ab_analyze_by_sample(ctx, request);
}

static ab_status
analyze(ab_context *ctx, struct ab_request *request, const ab_options *options)
{
    BASE_TRY(ab_options_resolve(ctx, options, &request->options));
    BASE_TRY(ab_weights_check(ctx, request->options.weights, request->network));
    BASE_TRY(ab_start_resolve(ctx, request->network, request->options.start, &request->start));
    if (request->options.grouping != NULL)
        BASE_TRY(ab_grouping_parse(ctx, request, request->options.grouping));
    if (request->options.phenotype_count > 0)
        BASE_TRY(ab_phenotypes_parse(ctx, request->network,
                                     (const char *const *)request->options.phenotypes,
                                     request->options.phenotype_count, &request->phenotypes));
    BASE_TRY(run_engine(ctx, request));
    /* What remains is too little to lose the result for. */
    ctx->deadline = 0;
    BASE_TRY(ab_rank_rows(ctx, request->result->listed, request->result->listed_count));
    return ab_rank_rows(ctx, request->result->groups, request->result->group_patterns.count);
}

ab_status
ab_analyze(ab_context *ctx, const ab_network *network, const ab_options *options, ab_analysis **out)
{
    struct ab_request request = {.network = network};

    BASE_ENTER(ctx, out, network != NULL);
    double deadline = ctx->deadline;
    ab_status status = analyze(ctx, &request, options);
    ctx->deadline = deadline;
    if (status == AB_ERR_TIME_LIMIT)
        base_set_error(ctx, "%s; allow more time, or fix some variables", ctx->error);
    if (status == AB_OK)
        *out = request.result;
    else
        ab_analysis_free(request.result);
    ab_start_free(request.start);
    base_free(request.grouping);
    ab_phenotypes_clear(&request.phenotypes);
    return status;
}
