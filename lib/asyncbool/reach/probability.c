/*
 * The process is stopped at the goal, and at the states to avoid. Ever reaching the goal is then
 * the same as ending there, which the planner's engines can answer.
 */
#include "reach/probability.h"

#include "base/memory.h"
#include "markov/chain.h"
#include "plan/plan.h"
#include "reach/diagrams.h"
#include "sampling/walker.h"
#include "subspace/cubes.h"

#include <string.h>

enum {
    CHUNK = 1 << 12, /* trajectories */
    FIRST_STEPS = 16,
    MOST_STEPS = 1 << 30 /* between two looks at their fates */
};

/* Under a time limit that keeps results, the rest of the time is held back for the plan. */
#define FATES_TIME_SHARE 0.3

struct job {
    const struct ab_reach_problem *problem;
    struct ab_fates fates;
    struct ab_reach_chance *chance;
};

static void
set_exact(struct ab_reach_chance *chance, const char *method, double value, double bound)
{
    chance->method = method;
    chance->error_bound = bound;
    chance->estimate = (struct ab_estimate){value, fmax(value - bound, 0), fmin(value + bound, 1)};
}

static ab_status
sum_goal_states(ab_context *ctx, const struct ab_request *request, const ab_chain *chain,
                const struct job *job)
{
    const ab_dag *dag = ab_chain_dag(chain);
    double *probabilities = BASE_NEW(ctx, double, dag->attractor_count), steps, bound, sum = 0;
    uint32_t *is_goal = BASE_NEW(ctx, uint32_t, dag->graph->node_count);
    ab_status status = probabilities != NULL && is_goal != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = ab_graph_evaluate(ctx, dag->graph, &job->problem->circuit.logic,
                                   &job->problem->goal, 1, is_goal);
    if (status == AB_OK)
        status = ab_chain_absorb(ctx, chain, request->start, probabilities, &steps, &bound);
    for (size_t a = 0; a < dag->attractor_count && status == AB_OK; a++)
        if (is_goal[dag->order[dag->attractors[a].first] & AB_NODE_MASK])
            sum += probabilities[a];
    if (status == AB_OK)
        set_exact(job->chance, ab_graph_method(dag->graph), fmin(sum, 1),
                  bound + sum * (double)dag->attractor_count * DBL_EPSILON);
    base_free(probabilities);
    base_free(is_goal);
    return status;
}

static ab_status
from_graph(ab_context *ctx, struct ab_request *request, const ab_graph *graph, void *job)
{
    ab_chain *chain;

    BASE_TRY(ab_chain_of_graph(ctx, graph, request->options.weights, &chain));
    ab_status status = sum_goal_states(ctx, request, chain, job);
    ab_chain_free(chain);
    return status;
}

/* Trajectories run a chunk at a time, and pause now and then to see whose fate is certain. */
struct sample {
    const struct job *job;
    struct ab_simulator simulator;
    struct ab_start_states starts;
    uint64_t hits;
    double budget;  /* what is left of it */
    double needed;  /* what the last chunk had cost when it last decided any */
    uint64_t steps; /* until the next pause */

    /* Of the chunk's trajectories that are still open. */
    uint32_t open;
    uint64_t *randoms, *states;
    uint64_t *cubes; /* scratch space, like the verdicts */
    uint8_t verdicts[CHUNK];
};

static void
resume(void *argument, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct sample *s = argument;
    size_t item = walker->lanes[lane].item, words = s->simulator.words;

    walker->random[lane] = s->randoms[item];
    memcpy(state, s->states + item * words, words * sizeof *state);
    ab_walker_set_alarm(walker, lane, s->steps);
}

static void
pause_when_due(void *argument, struct ab_walker *walker)
{
    const struct sample *s = argument;

    ab_walker_list_due(walker);
    for (uint32_t i = 0; i < walker->due_count; i++) {
        uint32_t lane = walker->due[i];
        size_t item = walker->lanes[lane].item;

        s->randoms[item] = walker->random[lane];
        ab_walker_read(walker, lane, s->states + item * s->simulator.words);
        ab_walker_finish(walker, lane);
    }
}

/* Without diagrams, by the trap space around each state. */
static ab_status
judge(ab_context *ctx, struct sample *s)
{
    const struct ab_reach_problem *problem = s->job->problem;
    size_t words = s->simulator.words;

    if (s->job->fates.nodes != NULL) {
        for (size_t i = 0; i < s->open; i++)
            s->verdicts[i] = ab_fates_judge(&s->job->fates, s->states + i * words);
        return AB_OK;
    }
    memset(s->cubes, 0, 2 * words * s->open * sizeof *s->cubes);
    for (size_t i = 0; i < s->open; i++)
        memcpy(s->cubes + 2 * i * words, s->states + i * words, words * sizeof *s->cubes);
    BASE_TRY(ab_cubes_close(ctx, s->simulator.process.network, s->cubes, s->open));
    return ab_cubes_judge(ctx, problem->network, &problem->circuit.logic, &problem->goal, 1,
                          s->cubes, 2 * words, s->open, s->verdicts);
}

static void
drop_decided(struct sample *s)
{
    size_t words = s->simulator.words;
    uint32_t kept = 0;

    for (size_t i = 0; i < s->open; i++) {
        s->hits += s->verdicts[i] == AB_ALWAYS;
        if (s->verdicts[i] != AB_PERHAPS)
            continue;
        s->randoms[kept] = s->randoms[i];
        memmove(s->states + kept++ * words, s->states + i * words, words * sizeof *s->states);
    }
    s->open = kept;
}

/* A chunk may take half of what is left. */
static ab_status
follow_chunk(ab_context *ctx, struct sample *s)
{
    double spent = 0;

    for (s->steps = FIRST_STEPS; s->open > 0 && (spent == 0 || 2 * spent < s->budget / 2);
         s->steps = BASE_MIN(2 * s->steps, MOST_STEPS)) {
        uint32_t open = s->open;
        struct ab_simulation simulation = {open, (double)open * (double)s->steps, s, resume,
                                           pause_when_due};

        BASE_TRY(ab_simulate(ctx, &s->simulator, &simulation));
        BASE_TRY(judge(ctx, s));
        drop_decided(s);
        spent += (double)s->steps * (open * s->simulator.step_cost + s->simulator.round_cost);
        s->needed = s->open < open ? spent : s->needed;
    }
    s->budget -= spent;
    return AB_OK;
}

static ab_status
take_sample(ab_context *ctx, const struct ab_request *request, struct sample *s)
{
    struct ab_reach_chance *chance = s->job->chance;
    ab_status status = AB_OK;

    s->budget = ab_budget(AB_BUDGET_SAMPLE, chance->terms.sample_effort);
    base_stage(ctx, "sampling trajectories", 0);
    do {
        s->open = (uint32_t)BASE_MIN(chance->terms.size - chance->trajectories, CHUNK);
        for (size_t i = 0; i < s->open; i++) {
            s->randoms[i] = ab_stream(request->options.seed, chance->trajectories++);
            ab_start_states_draw(&s->starts, &s->randoms[i], s->states + i * s->simulator.words);
        }
        status = follow_chunk(ctx, s);
        chance->unfinished += s->open;
    } while (status == AB_OK && chance->trajectories < chance->terms.size &&
             2 * s->needed < s->budget / 2);
    chance->method = "sampling";
    chance->estimate = ab_estimate_share((double)s->hits, (double)chance->unfinished,
                                         (double)chance->trajectories);
    chance->error_bound = ab_estimate_error(chance->estimate);
    return status;
}

static ab_status
from_sample(ab_context *ctx, struct ab_request *request, void *argument)
{
    const ab_network *network = request->network;
    struct ab_process process = {network, request->options.weights, .logic = &network->logic};
    uint64_t words = ab_state_words(network);
    struct sample s = {.job = argument};

    BASE_TRY(ab_options_sample(ctx, &request->options, network, &s.job->chance->terms));
    s.randoms = BASE_NEW(ctx, uint64_t, CHUNK);
    s.states = BASE_NEW(ctx, uint64_t, CHUNK * words);
    s.cubes = BASE_NEW(ctx, uint64_t, 2 * words * CHUNK);
    ab_status status = s.randoms && s.states && s.cubes ? AB_OK : AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        status = ab_start_states_init(ctx, network, request->start, &s.starts);
    if (status == AB_OK)
        status = ab_simulator_init(ctx, &process, &s.simulator);
    if (status == AB_OK)
        status = take_sample(ctx, request, &s);
    ab_simulator_clear(&s.simulator);
    ab_start_states_clear(&s.starts);
    base_free(s.randoms);
    base_free(s.states);
    base_free(s.cubes);
    return status;
}

static ab_status
follow_plan(ab_context *ctx, struct ab_reach_problem *problem, struct job *job)
{
    static const struct ab_solver solver = {AB_NEED_COURSE, from_graph, from_sample, NULL};
    ab_options options = problem->request->options;
    struct ab_request request;
    ab_network *stopped;

    options.start = problem->start;
    options.chain = AB_CHAIN_STATES;
    options.phenotype_count = 0;
    BASE_TRY(ab_network_stop(problem->network, &problem->circuit,
                             ab_or(&problem->circuit, problem->goal, problem->avoided), &stopped));
    ab_status status = ab_request_open(ctx, stopped, &options, &request);
    if (status == AB_OK)
        status = ab_plan_run(ctx, &request, &solver, job);
    ab_request_close(ctx, &request);
    ab_network_free(stopped);
    return status;
}

ab_status
ab_reach_probability(ab_context *ctx, struct ab_reach_problem *problem,
                     struct ab_reach_chance *chance)
{
    const ab_options *options = &problem->request->options;
    struct job job = {problem, .chance = chance};
    struct ab_trial trial = ab_trial_begin(ctx, options, FATES_TIME_SHARE);
    double budget = ab_plan_fates_budget(options);
    ab_status status = budget > 0 ? ab_fates_find(ctx, problem, budget, &job.fates) : AB_OK;

    status = ab_trial_end(ctx, trial, status, NULL);
    if (job.fates.start_is_certain)
        set_exact(chance, "symbolic", 1, 0);
    else if (status == AB_OK || ab_too_costly(status))
        status = follow_plan(ctx, problem, &job);
    ab_fates_clear(&job.fates);
    return status;
}
