#include "plan/plan.h"

#include "base/memory.h"
#include "base/text.h"
#include "graph/dag.h"
#include "graph/reached.h"
#include "network/draw.h"

#include <asyncbool/questions.h>
#include <math.h>

/* Scratch bytes for each node at work. Long cycles need more, which cannot be known beforehand. */
#define SEARCH_BYTES 5.0
#define SOLVE_BYTES 9.0

/* A list is tried before a whole graph for as long as it stays this many times smaller. */
#define LIST_ADVANTAGE 16

/* Following a trajectory through time takes about as long as this many states. */
#define STATES_PER_TRAJECTORY 2

/* Under a time limit that keeps results, the rest of the time is held back for a sample. */
#define GRAPH_TIME_SHARE 0.8

/* Of what all states cost: the most for a decomposition's leaves, and for each step that finds
 * them. */
#define LEAVES_SHARE 0.5
#define PLANNING_SHARE 0.05

enum {
    SMALL_BITS = 16 /* a whole graph of this size takes no time */
};

static const struct {
    enum ab_budget all_states, reached;
    bool prefers_all_states;
} needs[] = {
    [AB_NEED_ATTRACTORS] = {AB_BUDGET_ALL_STATES, AB_BUDGET_REACHED, true},
    [AB_NEED_PHENOTYPES] = {AB_BUDGET_PHENOTYPE_ALL_STATES, AB_BUDGET_PHENOTYPE_REACHED, true},
    [AB_NEED_FEW_STATES] = {AB_BUDGET_FEW_STATES, AB_BUDGET_FEW_STATES, false},
    [AB_NEED_ONE_OF_MANY] = {AB_BUDGET_ALL_STATES, AB_BUDGET_PHENOTYPE_REACHED, false},
    [AB_NEED_CHAIN] = {AB_BUDGET_ALL_STATES, AB_BUDGET_REACHED, false},
    [AB_NEED_QUICK_CHAIN] = {AB_BUDGET_QUICK_PHENOTYPES, AB_BUDGET_QUICK_PHENOTYPES, false},
    [AB_NEED_COURSE] = {AB_BUDGET_COURSE, AB_BUDGET_COURSE, false},
    [AB_NEED_REGION] = {AB_BUDGET_REGION_ALL_STATES, AB_BUDGET_REGION_REACHED, false},
    [AB_NEED_COVER] = {AB_BUDGET_NO_LIMIT, AB_BUDGET_NO_LIMIT, false},
};

ab_status
ab_explicit_memory(ab_context *ctx, const ab_network *network, ab_goal goal, double *bytes)
{
    struct ab_layout layout;

    BASE_ENTER(ctx, bytes, network != NULL);
    *bytes = INFINITY;
    if (ab_free_variable_count(network) > AB_NODE_BITS)
        return AB_OK;
    BASE_TRY(ab_layout_choose(ctx, network, &layout));
    *bytes = ab_dag_memory(ctx, &layout, goal == AB_GOAL_COMPONENTS ? SEARCH_BYTES : SOLVE_BYTES);
    return AB_OK;
}

static void
add_attempt(struct ab_plan *plan, ab_engine engine, double most)
{
    plan->attempts[plan->count++] = (struct ab_attempt){engine, most};
}

/* The most states, or states and edges, that a budget buys. */
static double
affordable(const ab_options *options, enum ab_budget budget)
{
    /* The component chain cannot be sampled. */
    if (options->chain != AB_CHAIN_STATES)
        return INFINITY;
    if (budget == AB_BUDGET_COURSE && options->tolerance != 0)
        return STATES_PER_TRAJECTORY * ab_trajectories_for(options->tolerance) * options->effort;
    return ab_budget_states(budget, options->effort);
}

/* Adds the list of the states in reach, unless those of the start are too many already. */
static ab_status
consider_list(ab_context *ctx, const struct ab_request *request, double most, struct ab_plan *plan)
{
    struct ab_start_states starts;

    BASE_TRY(ab_start_states_init(ctx, request->network, request->start, &starts));
    double bytes = ab_list_memory(request->network, starts.size, 0);
    if (isinf(most) || (starts.size <= most && bytes <= (double)base_memory_left(ctx)))
        add_attempt(plan, AB_ENGINE_REACHED, most);
    ab_start_states_clear(&starts);
    return AB_OK;
}

static ab_status
plan_by_cost(ab_context *ctx, const struct ab_request *request, enum ab_need need,
             struct ab_plan *plan)
{
    const ab_options *options = &request->options;
    uint32_t bits = ab_free_variable_count(request->network);
    double states = ldexp(1, (int)BASE_MIN(bits, 2 * AB_NODE_BITS)), bytes = INFINITY;
    double most_listed = affordable(options, needs[need].reached);

    if (states <= affordable(options, needs[need].all_states))
        BASE_TRY(ab_explicit_memory(ctx, request->network, options->goal, &bytes));
    bool fits = bytes <= (double)base_memory_left(ctx);
    if (fits && !needs[need].prefers_all_states && bits > SMALL_BITS)
        BASE_TRY(consider_list(ctx, request, states / LIST_ADVANTAGE, plan));
    /* A list of all the states would be refused too, and less clearly. */
    fits |= isinf(most_listed) && request->start->group_count == 0;
    if (fits)
        add_attempt(plan, AB_ENGINE_EXPLICIT, 0);
    if (!fits || (needs[need].prefers_all_states && !isinf(most_listed)))
        BASE_TRY(consider_list(ctx, request, most_listed, plan));
    if (!isinf(most_listed))
        add_attempt(plan, AB_ENGINE_SAMPLING, 0);
    return AB_OK;
}

/* Here the choice decides which states count, so their cost has no say in it. */
static void
plan_by_start(const struct ab_request *request, enum ab_need need, struct ab_plan *plan)
{
    bool declared = request->network->declared_start != NULL;
    bool too_wide = ab_free_variable_count(request->network) > AB_NODE_BITS;
    bool reached =
        request->options.start != NULL || (declared && (need == AB_NEED_REACH || too_wide));

    add_attempt(plan, reached ? AB_ENGINE_REACHED : AB_ENGINE_EXPLICIT, INFINITY);
}

ab_status
ab_plan_make(ab_context *ctx, const struct ab_request *request, enum ab_need need,
             struct ab_plan *plan)
{
    const ab_options *options = &request->options;

    *plan = (struct ab_plan){0};
    if (options->engine == AB_ENGINE_SAMPLING && options->chain != AB_CHAIN_STATES)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "sampling knows no components, so it cannot use their chain");
    if (options->engine == AB_ENGINE_SAMPLING && need >= AB_NEED_COVER)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "sampling knows no components, and this question needs their graph");
    if (options->engine != AB_ENGINE_AUTO)
        add_attempt(plan, options->engine, INFINITY);
    else if (need >= AB_NEED_REACH)
        plan_by_start(request, need, plan);
    else
        return plan_by_cost(ctx, request, need, plan);
    return AB_OK;
}

bool
ab_plan_insists_on_sample(const ab_options *options)
{
    return options->engine == AB_ENGINE_SAMPLING;
}

bool
ab_plan_limits_states(const ab_options *options)
{
    return options->start != NULL || options->engine != AB_ENGINE_AUTO;
}

double
ab_plan_exact_states(const ab_options *options, enum ab_budget budget)
{
    if (options->engine == AB_ENGINE_AUTO)
        return ab_budget_states(budget, options->effort);
    return ab_plan_insists_on_sample(options) ? 0 : INFINITY;
}

double
ab_plan_fates_budget(const ab_options *options)
{
    bool may_sample = options->engine == AB_ENGINE_AUTO || ab_plan_insists_on_sample(options);

    return may_sample ? ab_budget(AB_BUDGET_FATES, options->effort) : 0;
}

static bool
may_reduce(const ab_options *options)
{
    return options->engine == AB_ENGINE_AUTO && options->chain == AB_CHAIN_STATES;
}

static double
count_states(const ab_network *network)
{
    return ldexp(1, (int)BASE_MIN(ab_free_variable_count(network), 2 * AB_NODE_BITS));
}

bool
ab_plan_keeps_ancestors(const struct ab_request *request)
{
    return request->options.goal == AB_GOAL_PHENOTYPES && may_reduce(&request->options) &&
           request->phenotypes.count > 0 && request->grouping == NULL &&
           count_states(request->network) > ab_budget_states(AB_BUDGET_QUICK_PHENOTYPES, 1);
}

bool
ab_plan_tries_few_states(const struct ab_request *request)
{
    return request->one_of_many && may_reduce(&request->options);
}

/* A decomposition gets no longer than the graph that would follow its failure. */
static struct ab_reduction_terms
terms_for_one_of_many(const struct ab_request *request)
{
    struct ab_reduction_terms terms = ab_plan_reduction_last(request, AB_NEED_ONE_OF_MANY);
    double most = LEAVES_SHARE * count_states(request->network);

    terms.states = BASE_MIN(terms.states, most);
    terms.search = BASE_MIN(AB_COST_OF_STATE * most,
                            ab_budget(AB_BUDGET_PHENOTYPE_REACHED, request->options.effort));
    terms.exact_only = true;
    return terms;
}

ab_status
ab_plan_reduction_first(ab_context *ctx, const struct ab_request *request, enum ab_need need,
                        struct ab_reduction_terms *terms)
{
    bool lists = need == AB_NEED_ATTRACTORS;
    struct ab_plan plan;

    *terms = (struct ab_reduction_terms){0};
    if (!may_reduce(&request->options))
        return AB_OK;
    if (need == AB_NEED_ONE_OF_MANY) {
        *terms = terms_for_one_of_many(request);
        return AB_OK;
    }
    BASE_TRY(ab_plan_make(ctx, request, need, &plan));
    double states = count_states(request->network);
    double planning = PLANNING_SHARE * AB_COST_OF_STATE * states;
    /* More effort must not bring a slower engine. */
    if (plan.attempts[0].engine == AB_ENGINE_EXPLICIT &&
        states >
            ab_budget_states(lists ? AB_BUDGET_QUICK_ALL_STATES : AB_BUDGET_QUICK_PHENOTYPES, 1))
        *terms =
            (struct ab_reduction_terms){LEAVES_SHARE * states, planning, planning, true, lists};
    return AB_OK;
}

struct ab_reduction_terms
ab_plan_reduction_last(const struct ab_request *request, enum ab_need need)
{
    const ab_options *options = &request->options;
    enum ab_budget budget =
        need == AB_NEED_ATTRACTORS ? AB_BUDGET_LEAVES : AB_BUDGET_PHENOTYPE_LEAVES;

    return (struct ab_reduction_terms){
        .states = may_reduce(options) ? ab_budget_states(budget, options->effort) : 0,
        .search = INFINITY,
        .exact_only = request->exact_only};
}

ab_status
ab_plan_first_steps(ab_context *ctx, const struct ab_request *request,
                    struct ab_reduction_terms *terms, ab_engine *engine)
{
    struct ab_plan plan;

    BASE_TRY(ab_plan_make(ctx, request, AB_NEED_ATTRACTORS, &plan));
    *engine = plan.attempts[0].engine;
    if (*engine != AB_ENGINE_SAMPLING)
        return ab_plan_reduction_first(ctx, request, AB_NEED_ATTRACTORS, terms);
    *terms = ab_plan_reduction_last(request, AB_NEED_ATTRACTORS);
    return AB_OK;
}

struct ab_trial
ab_trial_begin(ab_context *ctx, const ab_options *options, double time_share)
{
    bool keeps = options->at_limit == AB_AT_LIMIT_KEEP;
    return (struct ab_trial){ab_deadline_share(ctx, keeps ? time_share : 1), keeps};
}

ab_status
ab_trial_end(ab_context *ctx, struct ab_trial trial, ab_status status, const char *warning)
{
    ab_deadline_restore(ctx, trial.outer);
    if (status != AB_ERR_TIME_LIMIT || !trial.keeps)
        return status;
    if (warning != NULL)
        BASE_TRY(base_warn(ctx, "%s", warning));
    return AB_ERR_TOO_LARGE;
}

/* Refuses at once if the DAG, and not just the graph, will not fit. */
static ab_status
build_all_states(ab_context *ctx, const struct ab_request *request, ab_graph **out)
{
    double bytes;
    char job[80];

    BASE_TRY(ab_explicit_memory(ctx, request->network, request->options.goal, &bytes));
    base_format(ctx, job, sizeof job, "enumerating the 2^%u states",
                ab_free_variable_count(request->network));
    if (isfinite(bytes))
        BASE_TRY(base_check_memory(ctx, bytes, job,
                                   "fix more variables, inputs first, or raise the limit"));
    return ab_graph_build(ctx, request->network, out);
}

static ab_status
try_graph(ab_context *ctx, struct ab_request *request, struct ab_attempt attempt,
          const struct ab_solver *solver, void *job)
{
    const ab_network *network = request->network;
    ab_graph *graph;

    if (attempt.engine == AB_ENGINE_EXPLICIT)
        BASE_TRY(build_all_states(ctx, request, &graph));
    else if (isinf(attempt.most))
        BASE_TRY(ab_graph_explore(ctx, network, request->start, &graph));
    else
        BASE_TRY(ab_graph_explore_within(ctx, network, request->start, attempt.most, &graph));
    ab_status status = solver->from_graph(ctx, request, graph, job);
    ab_graph_free(graph);
    return status;
}

static ab_status
try_graphs(ab_context *ctx, struct ab_request *request, const struct ab_plan *plan,
           const struct ab_solver *solver, void *job)
{
    ab_status status = AB_ERR_TOO_LARGE;
    for (unsigned i = 0; i < plan->count && ab_too_costly(status); i++)
        if (plan->attempts[i].engine != AB_ENGINE_SAMPLING)
            status = try_graph(ctx, request, plan->attempts[i], solver, job);
    return status;
}

/* A graph that meets a limit then gives way to a whole sample, not to a partial result. */
static ab_status
try_graphs_or_sample(ab_context *ctx, struct ab_request *request, const struct ab_plan *plan,
                     const struct ab_solver *solver, void *job)
{
    ab_at_limit at_limit = request->options.at_limit;
    struct ab_trial trial = ab_trial_begin(ctx, &request->options, GRAPH_TIME_SHARE);

    request->options.at_limit = AB_AT_LIMIT_FAIL;
    ab_status status = ab_trial_end(ctx, trial, try_graphs(ctx, request, plan, solver, job),
                                    "the time limit is too short to enumerate the states");
    request->options.at_limit = at_limit;
    return ab_too_costly(status) ? solver->without_graph(ctx, request, job) : status;
}

/* A question that can do without a graph is refused only for options that insist on one. */
static const char *
find_nearest(const ab_options *options, const struct ab_solver *solver)
{
    if (solver->without_graph == NULL || solver->need == AB_NEED_ALL)
        return solver->nearest;
    if (options->engine == AB_ENGINE_AUTO)
        return "the default chain, of states, gives an answer";
    return options->chain == AB_CHAIN_STATES ? "the default engine gives an answer"
                                             : "the default engine and chain give an answer";
}

ab_status
ab_plan_run(ab_context *ctx, struct ab_request *request, const struct ab_solver *solver, void *job)
{
    bool any_cost = solver->without_graph == NULL && solver->need < AB_NEED_COVER;
    struct ab_plan plan;

    BASE_TRY(ab_plan_make(ctx, request, any_cost ? AB_NEED_COVER : solver->need, &plan));
    ab_engine last = plan.attempts[plan.count - 1].engine;
    if (last == AB_ENGINE_SAMPLING && solver->without_graph != NULL)
        return try_graphs_or_sample(ctx, request, &plan, solver, job);
    if (solver->need == AB_NEED_ALL && last == AB_ENGINE_REACHED &&
        request->options.start == NULL && request->options.engine == AB_ENGINE_AUTO)
        BASE_TRY(base_warn(
            ctx, "the states are too many, so only those that the file's start reaches count"));

    ab_status status = try_graphs(ctx, request, &plan, solver, job);
    if (ab_too_costly(status) && solver->need == AB_NEED_ALL && solver->without_graph != NULL &&
        request->options.engine == AB_ENGINE_AUTO)
        status = solver->without_graph(ctx, request, job);
    const char *nearest = find_nearest(&request->options, solver);
    if (ab_too_costly(status) && nearest != NULL)
        base_set_error(ctx, "%s. At any size, %s", ctx->error, nearest);
    return status;
}

static ab_status
keep_graph(ab_context *ctx, struct ab_request *request, const ab_graph *graph, void *out)
{
    (void)ctx;
    (void)request;
    *(ab_graph **)out = base_retain(graph);
    return AB_OK;
}

static ab_status
find_graph(ab_context *ctx, const ab_network *network, const ab_options *options, enum ab_need need,
           const char *nearest, ab_graph **out)
{
    struct ab_solver solver = {need, keep_graph, NULL, nearest};
    struct ab_request request;
    ab_status status = ab_request_open(ctx, network, options, &request);

    if (status == AB_OK)
        status = ab_plan_run(ctx, &request, &solver, (void *)out);
    ab_request_close(ctx, &request);
    return status;
}

/* The memory that a solve would need is then no reason to refuse. */
static ab_options
for_structure(const ab_options *options)
{
    ab_options structural = options != NULL ? *options : (ab_options){0};

    structural.goal = AB_GOAL_COMPONENTS;
    return structural;
}

ab_status
ab_plan_dag(ab_context *ctx, const ab_network *network, const ab_options *options,
            enum ab_need need, const char *nearest, ab_dag **out)
{
    ab_options structural = for_structure(options);
    ab_graph *graph;

    BASE_TRY(find_graph(ctx, network, &structural, need, nearest, &graph));
    ab_status status = ab_dag_build(ctx, graph, out);
    ab_graph_free(graph);
    return status;
}

ab_status
ab_graph_find(ab_context *ctx, const ab_network *network, const ab_options *options, ab_graph **out)
{
    ab_options structural = for_structure(options);

    BASE_ENTER(ctx, out, network != NULL);
    return find_graph(ctx, network, &structural, AB_NEED_ALL, AB_NEAREST_TO_GRAPH, out);
}

ab_status
ab_graph_cover(ab_context *ctx, const ab_network *network, const ab_start *start, ab_graph **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return find_graph(ctx, network, &(ab_options){.start = (ab_start *)start}, AB_NEED_COVER, NULL,
                      out);
}
