/* The plain states and flips of a trap space as diagrams, for questions of what reaches what. */
#ifndef SYMBOLIC_GRAPH_H
#define SYMBOLIC_GRAPH_H

#include "symbolic/attractors.h"
#include "symbolic/module.h"
#include "symbolic/schedule.h"

/* The steps of about a second. */
#define AB_STEPS_PER_EFFORT 2e7

struct ab_symbolic_graph {
    const ab_network *network;
    struct ab_encoding encoding;
    struct ab_dd dd;
    ab_set *rules;            /* for each position */
    struct ab_dd_flip *flips; /* the same */
    ab_set var_set, admissible;
};

/* Something to compute in a graph. It may fail through the graph's diagrams alone. */
typedef ab_status ab_symbolic_graph_fn(struct ab_symbolic_graph *graph, void *data);

/* Calls `job` in one graph, with the schedule's order and budget. */
ab_status ab_symbolic_graph_try(ab_context *ctx, const ab_network *network, const char *trap_space,
                                struct ab_schedule *schedule, ab_symbolic_graph_fn *job,
                                void *data);

/*
 * Calls `job` in one graph after another, until it stays within its budget. Fails with
 * AB_ERR_TOO_LARGE once it has used `steps` in all.
 */
ab_status ab_symbolic_graph_run(ab_context *ctx, const ab_network *network, const char *trap_space,
                                double steps, ab_symbolic_graph_fn *job, void *data);

/* The whole graph as one module. Free its `turns` with base_free(). */
struct ab_subnetwork ab_symbolic_graph_subnetwork(struct ab_symbolic_graph *graph);

/* The admissible states that fit a pattern on the free variables. */
ab_set ab_symbolic_graph_pattern(struct ab_symbolic_graph *graph, const char *pattern);

/* The states of an attractor. Of each module that oscillates, all that does is free or none. */
ab_set ab_symbolic_graph_attractor(struct ab_symbolic_graph *graph, ab_cursor *cursor);

/* Leaves in `number` how many admissible states a set has. */
ab_status ab_symbolic_graph_count(struct ab_symbolic_graph *graph, ab_set states,
                                  struct ab_number *number);

#endif
