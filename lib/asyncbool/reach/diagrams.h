/* What reaches what in a problem, on decision diagrams. Budgets are in nanoseconds. */
#ifndef REACH_DIAGRAMS_H
#define REACH_DIAGRAMS_H

#include "reach/problem.h"
#include "symbolic/graph.h"

struct ab_reach_sets {
    ab_set start, goal, allowed;
};

/* A failure is recorded in the graph's diagrams. */
struct ab_reach_sets ab_reach_sets_of(struct ab_symbolic_graph *graph,
                                      const struct ab_reach_problem *problem);

/* ab_symbolic_graph_run() on the problem's network. */
ab_status ab_reach_run(ab_context *ctx, const struct ab_reach_problem *problem, double budget,
                       ab_symbolic_graph_fn *job, void *data);

/* From all that the start reaches, or all that reaches the goal. */
ab_status ab_reach_decide(ab_context *ctx, const struct ab_reach_problem *problem, bool backward,
                          double budget, bool *reachable);

/* The states that the start reaches without meeting the condition to avoid, its own included. */
ab_status ab_reach_count(ab_context *ctx, const struct ab_reach_problem *problem,
                         struct ab_count *count);

/* The states whose fate is certain. Start from {0}. */
struct ab_fates {
    struct ab_dd_node *nodes; /* NULL if nothing is known */
    uint32_t *variables;      /* at each position of the diagrams */
    ab_set possible;          /* all from which the goal can be reached */
    ab_set certain;           /* all from which it will be, or just the goal's own */
    bool start_is_certain;
};

/* If the budget runs out, it keeps what it has. Clear the fates even after a failure. */
ab_status ab_fates_find(ab_context *ctx, const struct ab_reach_problem *problem, double budget,
                        struct ab_fates *fates);
void ab_fates_clear(struct ab_fates *fates);

/* Whether a trajectory from a state will reach the goal. */
enum ab_verdict ab_fates_judge(const struct ab_fates *fates, const uint64_t *state);

#endif
