#include "reach/diagrams.h"

#include "base/memory.h"
#include "network/draw.h"

#include <math.h>

struct ab_reach_sets
ab_reach_sets_of(struct ab_symbolic_graph *graph, const struct ab_reach_problem *problem)
{
    struct ab_dd *dd = &graph->dd;
    ab_set sets[2] = {AB_DD_FALSE, AB_DD_FALSE};

    ab_encoding_literals(dd, &graph->encoding, &problem->circuit.logic,
                         (ab_literal[]){problem->goal, ab_not(problem->avoided)}, 2, sets);
    ab_set start = ab_encoding_start(dd, graph->network, &graph->encoding, problem->start);
    return (struct ab_reach_sets){start, sets[0], sets[1]};
}

ab_status
ab_reach_run(ab_context *ctx, const struct ab_reach_problem *problem, double budget,
             ab_symbolic_graph_fn *job, void *data)
{
    return ab_symbolic_graph_run(ctx, problem->network, problem->subspace,
                                 budget / AB_COST_OF_DIAGRAM_STEP, job, data);
}

/* All that a set reaches, or that reaches it, by flips that leave states of `through`. */
static ab_set
close_through(struct ab_symbolic_graph *graph, ab_set set, ab_set through, bool backward)
{
    struct ab_dd *dd = &graph->dd;
    struct ab_dd_flip *flips = AB_DD_NEW(dd, struct ab_dd_flip, graph->encoding.count);

    if (flips == NULL)
        return AB_DD_FALSE;
    for (uint32_t position = 0; position < graph->encoding.count; position++) {
        struct ab_dd_flip flip = graph->flips[position];
        flip.guard = ab_dd_and(dd, flip.guard, through);
        flips[position] = backward ? ab_dd_reverse(dd, flip) : flip;
    }
    set = ab_dd_closure(dd, set, flips, graph->encoding.count);
    base_free(flips);
    return set;
}

struct decision {
    const struct ab_reach_problem *problem;
    bool backward, reachable;
};

static ab_status
decide_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    struct decision *d = data;
    struct ab_reach_sets sets = ab_reach_sets_of(graph, d->problem);
    ab_set closure =
        close_through(graph, d->backward ? sets.goal : sets.start, sets.allowed, d->backward);

    d->reachable =
        ab_dd_and(&graph->dd, closure, d->backward ? sets.start : sets.goal) != AB_DD_FALSE;
    return graph->dd.status;
}

ab_status
ab_reach_decide(ab_context *ctx, const struct ab_reach_problem *problem, bool backward,
                double budget, bool *reachable)
{
    struct decision decision = {problem, backward, false};
    ab_status status = ab_reach_run(ctx, problem, budget, decide_in_graph, &decision);

    *reachable = decision.reachable;
    return status;
}

struct counting {
    const struct ab_reach_problem *problem;
    struct ab_number number;
};

static ab_status
count_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    struct counting *c = data;
    struct ab_reach_sets sets = ab_reach_sets_of(graph, c->problem);
    ab_set reached = close_through(graph, sets.start, sets.allowed, false);

    return ab_symbolic_graph_count(graph, ab_dd_and(&graph->dd, reached, sets.allowed), &c->number);
}

ab_status
ab_reach_count(ab_context *ctx, const struct ab_reach_problem *problem, struct ab_count *count)
{
    struct counting counting = {.problem = problem};

    base_stage(ctx, "counting the states in reach", 0);
    ab_status status = ab_reach_run(ctx, problem, INFINITY, count_in_graph, &counting);
    if (status == AB_OK)
        status = ab_count_take(ctx, count, &counting.number);
    ab_number_clear(&counting.number);
    return status;
}

void
ab_fates_clear(struct ab_fates *fates)
{
    base_free(fates->nodes);
    base_free(fates->variables);
}

static ab_status
keep_fates(struct ab_symbolic_graph *graph, ab_set possible, ab_set certain, struct ab_fates *fates)
{
    const struct ab_encoding *encoding = &graph->encoding;
    ab_set roots[2] = {possible, certain};
    uint32_t node_count;

    BASE_TRY(graph->dd.status);
    struct ab_fates kept = {.nodes = ab_dd_export(&graph->dd, roots, 2, &node_count),
                            .variables = base_copy(graph->dd.ctx, encoding->variables,
                                                   encoding->count, sizeof *encoding->variables)};
    if (!ab_dd_ok(&graph->dd) || kept.variables == NULL) {
        ab_fates_clear(&kept);
        return ab_dd_ok(&graph->dd) ? AB_ERR_NO_MEMORY : graph->dd.status;
    }
    kept.possible = roots[0];
    kept.certain = roots[1];
    ab_fates_clear(fates);
    *fates = kept;
    return AB_OK;
}

struct fate_search {
    const struct ab_reach_problem *problem;
    struct ab_fates *fates;
};

/* A finite chain gets to the goal for certain if it cannot first lose the way there. */
static ab_status
find_fates_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    const struct fate_search *job = data;
    struct ab_reach_sets sets = ab_reach_sets_of(graph, job->problem);
    ab_set possible = close_through(graph, sets.goal, sets.allowed, true);

    BASE_TRY(keep_fates(graph, possible, sets.goal, job->fates));
    ab_set at_risk = close_through(graph, ab_dd_not(possible), ab_dd_not(sets.goal), true);
    bool start_is_certain = ab_dd_and(&graph->dd, sets.start, at_risk) == AB_DD_FALSE;
    BASE_TRY(keep_fates(graph, possible, ab_dd_not(at_risk), job->fates));
    job->fates->start_is_certain = start_is_certain;
    return AB_OK;
}

ab_status
ab_fates_find(ab_context *ctx, const struct ab_reach_problem *problem, double budget,
              struct ab_fates *fates)
{
    base_stage(ctx, "finding the states that lead to the goal", 0);
    return ab_reach_run(ctx, problem, budget, find_fates_in_graph,
                        &(struct fate_search){problem, fates});
}

static bool
has_state(const struct ab_fates *fates, ab_set set, const uint64_t *state)
{
    while (!ab_dd_is_leaf(fates->nodes, set)) {
        uint32_t variable = fates->variables[ab_dd_top_var(fates->nodes, set) / 2];
        set = ab_dd_child(fates->nodes, set, ab_state_bit(state, variable));
    }
    return set == AB_DD_TRUE;
}

enum ab_verdict
ab_fates_judge(const struct ab_fates *fates, const uint64_t *state)
{
    if (!has_state(fates, fates->possible, state))
        return AB_NEVER;
    return has_state(fates, fates->certain, state) ? AB_ALWAYS : AB_PERHAPS;
}
