/*
 * No flip leaves a node, so its probability is that of the attractors inside it. A sample needs no
 * attractors: a trajectory has made all its choices once it lies in a leaf.
 */
#include "analysis/branches.h"

#include "analysis/analysis.h"
#include "base/memory.h"
#include "sampling/absorption.h"
#include "subspace/cubes.h"

#include <string.h>

/* Under a time limit that keeps results, the rest of the time is held back for a sample. */
#define EXACT_TIME_SHARE 0.5

/* The most probability that the attractors which an exact analysis does not list may have. */
#define MOST_UNLISTED 1e-6

/* Trajectories come in chunks of growing size. The first may take this share of the budget. */
#define PILOT_SHARE 0.25

enum {
    PILOT = 256,
    LARGEST_CHUNK = 1 << 15,
    FIRST_FLIPS = 32 /* before the trajectories are looked at; that doubles each time */
};

/* `ends` has, for each node, what ends in it and in none below it. */
static ab_status
add_attractors(ab_context *ctx, const struct ab_succession *diagram,
               const struct ab_findings *findings, double *ends, double *error_bound)
{
    uint64_t *cube = BASE_NEW(ctx, uint64_t, 2 * diagram->words);
    ab_status status = cube != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    double unlisted = 1, error = 0;

    for (size_t a = 0; a < findings->listed_count && status == AB_OK; a++) {
        struct ab_estimate probability = findings->listed[a].probability;

        memset(cube, 0, 2 * diagram->words * sizeof *cube);
        ab_cube_read(cube, diagram->words, findings->listed[a].pattern);
        ends[ab_succession_descend(diagram, 0, cube)] += probability.value;
        unlisted -= probability.value;
        error += ab_estimate_error(probability);
        status = base_poll_loop(ctx, a);
    }
    base_free(cube);

    /* Only the bound from a graph is one on the sum of all errors. */
    bool from_graph = !isnan(findings->figures[AB_FIGURE_COMPONENTS]);
    *error_bound =
        from_graph ? findings->figures[AB_FIGURE_ERROR_BOUND] : 2 * error + fabs(unlisted);
    return status == AB_OK && !(findings->exact && unlisted <= MOST_UNLISTED) ? AB_ERR_TOO_LARGE
                                                                              : status;
}

static ab_status
solve(ab_context *ctx, const struct ab_request *request, const struct ab_succession *diagram,
      double *ends, struct ab_node_shares *shares)
{
    const ab_options *given = &request->options;
    ab_options options = {.start = given->start,
                          .weights = given->weights,
                          .chain = given->chain,
                          .engine = given->engine,
                          .effort = given->effort};
    size_t warning_count = ctx->warning_count;
    struct ab_request analysis;
    ab_status status = ab_request_open(ctx, request->network, &options, &analysis);

    analysis.exact_only = true;
    if (status == AB_OK)
        status = ab_analyze_request(ctx, &analysis);
    if (status == AB_OK) {
        shares->method = analysis.findings->method;
        status = add_attractors(ctx, diagram, analysis.findings, ends, &shares->error_bound);
    }
    ab_findings_free(analysis.findings);
    ab_request_close(ctx, &analysis);

    /* Those of an exact analysis are about figures that are not used here. */
    while (ctx->warning_count > warning_count)
        base_free(ctx->warnings[--ctx->warning_count]);
    return status;
}

struct sample {
    const struct ab_succession *diagram;
    struct ab_simulator simulator;
    struct ab_start_states start;
    struct ab_chunk chunk;
    uint32_t *nodes;  /* for each trajectory of the chunk: the smallest that it has entered */
    uint32_t *chosen; /* those that are in no leaf */
    uint32_t chosen_count;
    double cost;          /* in nanoseconds */
    double *ends, *stops; /* for each node: all that end there, and those that were stopped */
};

static void
descend(struct sample *s)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < s->chosen_count; i++) {
        uint32_t t = s->chosen[i];

        s->nodes[t] = ab_succession_descend(s->diagram, s->nodes[t],
                                            s->chunk.cubes + 2 * s->diagram->words * t);
        if (s->diagram->nodes[s->nodes[t]].branch_count > 0)
            s->chosen[count++] = t;
    }
    s->chosen_count = count;
}

/* Runs the chunk into the leaves, until the sample has cost `most`. */
static ab_status
run_chunk(ab_context *ctx, struct sample *s, double most)
{
    for (s->chosen_count = 0; s->chosen_count < s->chunk.count; s->chosen_count++) {
        s->chosen[s->chosen_count] = s->chosen_count;
        s->nodes[s->chosen_count] = 0;
        s->chunk.trajectories[s->chosen_count] = (struct ab_trajectory){0};
    }
    for (uint64_t flips = 0, more = FIRST_FLIPS; s->chosen_count > 0; more = flips) {
        double cost = s->chosen_count * s->simulator.step_cost + s->simulator.round_cost;

        if (flips > 0 && s->cost + (double)more * cost > most)
            break;
        flips += more;
        s->cost += (double)more * cost;
        base_stage(ctx, "sampling trajectories", s->chosen_count);
        BASE_TRY(ab_run_to_attractors(ctx, &s->simulator, &s->chunk, s->chosen, s->chosen_count,
                                      flips, NULL, NULL));
        descend(s);
    }
    return AB_OK;
}

static void
count_chunk(struct sample *s)
{
    for (uint32_t t = 0; t < s->chunk.count; t++)
        s->ends[s->nodes[t]]++;
    for (uint32_t i = 0; i < s->chosen_count; i++)
        s->stops[s->nodes[s->chosen[i]]]++;
    s->chunk.first += s->chunk.count;
}

/* A chunk that meets the time limit is dropped, unless it is the only one. */
static ab_status
run_chunks(ab_context *ctx, struct sample *s, const struct ab_sample_terms *terms)
{
    double budget = ab_budget(AB_BUDGET_SAMPLE, terms->sample_effort);

    s->chunk.count = BASE_MIN(terms->size, PILOT);
    ab_status status = run_chunk(ctx, s, PILOT_SHARE * budget);
    count_chunk(s);
    BASE_TRY(status);
    while (s->chunk.first < terms->size) {
        double done = (double)s->chunk.first, affordable = (budget / s->cost - 1) * done;

        if (affordable < PILOT)
            break;
        s->chunk.count =
            (uint32_t)fmin(fmin(affordable, terms->size - done), fmin(3 * done, LARGEST_CHUNK));
        BASE_TRY(run_chunk(ctx, s, budget));
        count_chunk(s);
    }
    return AB_OK;
}

static ab_status
take_sample(ab_context *ctx, const struct ab_request *request, struct sample *s,
            struct ab_node_shares *shares)
{
    const ab_network *network = request->network;
    struct ab_process process = {network, request->options.weights, &network->logic, NULL, 0};

    BASE_TRY(ab_options_sample(ctx, &request->options, network, &shares->terms));
    BASE_TRY(ab_start_states_init(ctx, network, request->start, &s->start));
    BASE_TRY(ab_simulator_init(ctx, &process, &s->simulator));
    uint64_t size = BASE_MIN(shares->terms.size, LARGEST_CHUNK);
    s->chunk.trajectories = BASE_NEW(ctx, struct ab_trajectory, size);
    s->chunk.cubes = BASE_NEW(ctx, uint64_t, 2 * s->diagram->words * size);
    s->nodes = BASE_NEW(ctx, uint32_t, size);
    s->chosen = BASE_NEW(ctx, uint32_t, size);
    s->stops = BASE_NEW(ctx, double, s->diagram->cubes.count);
    shares->undecided = BASE_NEW(ctx, double, s->diagram->cubes.count);
    if (s->chunk.trajectories == NULL || s->chunk.cubes == NULL || s->nodes == NULL ||
        s->chosen == NULL || s->stops == NULL || shares->undecided == NULL)
        return AB_ERR_NO_MEMORY;

    BASE_TRY(ab_keep_partial(ctx, &request->options, run_chunks(ctx, s, &shares->terms),
                             &shares->status));
    BASE_TRY(ab_succession_accumulate(ctx, s->diagram, s->stops, shares->undecided));
    shares->method = "sampling";
    shares->trajectories = s->chunk.first;
    shares->error_bound = ab_sample_error(shares->undecided[0], (double)shares->trajectories);
    return AB_OK;
}

static ab_status
sample(ab_context *ctx, const struct ab_request *request, const struct ab_succession *diagram,
       double *ends, struct ab_node_shares *shares)
{
    struct sample s = {diagram, .chunk = {.start = &s.start, .seed = request->options.seed},
                       .ends = memset(ends, 0, diagram->cubes.count * sizeof *ends)};
    ab_status status = take_sample(ctx, request, &s, shares);

    ab_simulator_clear(&s.simulator);
    ab_start_states_clear(&s.start);
    base_free(s.chunk.trajectories);
    base_free(s.chunk.cubes);
    base_free(s.nodes);
    base_free(s.chosen);
    base_free(s.stops);
    return status;
}

static ab_status
find_ends(ab_context *ctx, const struct ab_request *request, const struct ab_succession *diagram,
          double *ends, struct ab_node_shares *shares)
{
    struct ab_plan plan;

    BASE_TRY(ab_plan_make(ctx, request, AB_NEED_ATTRACTORS, &plan));
    if (plan.attempts[plan.count - 1].engine != AB_ENGINE_SAMPLING)
        return solve(ctx, request, diagram, ends, shares);
    if (ab_plan_insists_on_sample(&request->options))
        return sample(ctx, request, diagram, ends, shares);
    struct ab_trial trial = ab_trial_begin(ctx, &request->options, EXACT_TIME_SHARE);
    ab_status status = ab_trial_end(ctx, trial, solve(ctx, request, diagram, ends, shares),
                                    "the time limit is too short for exact probabilities");
    return ab_too_costly(status) ? sample(ctx, request, diagram, ends, shares) : status;
}

ab_status
ab_node_shares_find(ab_context *ctx, const struct ab_request *request,
                    const struct ab_succession *diagram, struct ab_node_shares *shares)
{
    double *ends = BASE_NEW(ctx, double, diagram->cubes.count);
    ab_status status = AB_ERR_NO_MEMORY;

    shares->entered = BASE_NEW(ctx, double, diagram->cubes.count);
    if (ends != NULL && shares->entered != NULL)
        status = find_ends(ctx, request, diagram, ends, shares);
    if (status == AB_OK)
        status = ab_succession_accumulate(ctx, diagram, ends, shares->entered);
    base_free(ends);
    return status;
}

void
ab_node_shares_clear(struct ab_node_shares *shares)
{
    base_free(shares->entered);
    base_free(shares->undecided);
    *shares = (struct ab_node_shares){0};
}

/* A trajectory that was stopped outside a node might still have entered it. */
struct ab_estimate
ab_node_share(const struct ab_node_shares *shares, uint32_t outer, uint32_t inner)
{
    const double *entered = shares->entered, *undecided = shares->undecided;

    if (entered[outer] == 0)
        return (struct ab_estimate){NAN, 0, 1};
    double value = fmin(entered[inner] / entered[outer], 1);
    if (shares->trajectories == 0 || inner == outer)
        return (struct ab_estimate){value, value, value};
    struct ab_estimate estimate =
        ab_estimate_share(entered[inner], undecided[0] - undecided[inner],
                          entered[outer] + undecided[0] - undecided[outer]);
    estimate.value = value;
    return estimate;
}
