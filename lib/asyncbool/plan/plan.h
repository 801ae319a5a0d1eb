/* The one place that chooses how to answer a question. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "graph/graph.h"
#include "plan/budget.h"
#include "plan/request.h"

/* What a question needs. Those before AB_NEED_COVER can do without a graph, and so can the last. */
enum ab_need {
    AB_NEED_ATTRACTORS,  /* with their basins, for which all states beat those in reach */
    AB_NEED_PHENOTYPES,  /* the same, but quickly */
    AB_NEED_FEW_STATES,  /* a graph that costs less than a search for the attractors */
    AB_NEED_ONE_OF_MANY, /* attractors without their basins, from few states in reach at most */
    AB_NEED_CHAIN,       /* on at least the states in reach */
    AB_NEED_QUICK_CHAIN, /* the same, only if that costs no more than a sample */
    AB_NEED_COURSE,      /* a chain, to a tolerance */
    AB_NEED_REGION,      /* the states in reach, or else a diagram of them */
    AB_NEED_COVER,       /* a graph with at least the states in reach, whatever it costs */
    AB_NEED_REACH,       /* a graph of just those; of all states, if nothing gives a start */
    AB_NEED_ALL          /* the same, but the model's own start counts only as a last resort */
};

/* AB_ENGINE_SAMPLING stands for whatever the question does without a graph. */
struct ab_attempt {
    ab_engine engine;
    double most; /* states and edges in reach */
};

/* What to try, in order, until something is affordable. */
struct ab_plan {
    struct ab_attempt attempts[4];
    unsigned count;
};

ab_status ab_plan_make(ab_context *ctx, const struct ab_request *request, enum ab_need need,
                       struct ab_plan *plan);

/* Whether the options ask for a sample even where the answer could be exact. */
bool ab_plan_insists_on_sample(const ab_options *options);

/* Whether a start or an engine in the options says which states count. */
bool ab_plan_limits_states(const ab_options *options);

/* The most states for an exact step within an answer: none or any, if an engine is forced. */
double ab_plan_exact_states(const ab_options *options, enum ab_budget budget);

/* For diagrams of the states that lead to a goal, in nanoseconds: none, if a graph is forced. */
double ab_plan_fates_budget(const ab_options *options);

/* What a decomposition (decompose/decomposition.h) may cost, in place of a graph or a sample. */
struct ab_reduction_terms {
    double states;   /* in its leaves, for an exact answer; 0 if it is not to be tried */
    double search;   /* the most nanoseconds of the search for attractors, and of planning */
    double planning; /* those that planning may take, however cheap a sample is */
    bool exact_only;
    bool lists_all; /* as a graph would */
};

/* Whether only the variables upstream of the phenotypes are to be analysed. */
bool ab_plan_keeps_ancestors(const struct ab_request *request);

/* Whether AB_NEED_FEW_STATES is to be tried before anything else. */
bool ab_plan_tries_few_states(const struct ab_request *request);

/* For attractors or phenotypes: what to try before the plan, and in place of its sample. */
ab_status ab_plan_reduction_first(ab_context *ctx, const struct ab_request *request,
                                  enum ab_need need, struct ab_reduction_terms *terms);
struct ab_reduction_terms ab_plan_reduction_last(const struct ab_request *request,
                                                 enum ab_need need);

/* How an analysis begins: with a decomposition on these terms, and otherwise with this engine. */
ab_status ab_plan_first_steps(ab_context *ctx, const struct ab_request *request,
                              struct ab_reduction_terms *terms, ab_engine *engine);

/*
 * Gives a quicker way its share of the time, if the options keep partial results. Running out of
 * that is then AB_ERR_TOO_LARGE, so that the next way is tried, and `warning` is given unless NULL.
 */
struct ab_trial {
    struct ab_deadline outer;
    bool keeps;
};
struct ab_trial ab_trial_begin(ab_context *ctx, const ab_options *options, double time_share);
ab_status ab_trial_end(ab_context *ctx, struct ab_trial trial, ab_status status,
                       const char *warning);

/* How a question answers. After a call that was too costly, another may follow. */
struct ab_solver {
    enum ab_need need;
    ab_status (*from_graph)(ab_context *ctx, struct ab_request *request, const ab_graph *graph,
                            void *job);
    ab_status (*without_graph)(ab_context *ctx, struct ab_request *request, void *job);
    const char *nearest; /* what answers a like question at any size, for a refusal; or NULL */
};

#define AB_NEAREST_TO_GRAPH                                                                        \
    "`attractors` counts the attractors, and `analyze` gives their probabilities"

/* Makes the plan and follows it. A solver that lacks `without_graph` gets a graph at any cost. */
ab_status ab_plan_run(ab_context *ctx, struct ab_request *request, const struct ab_solver *solver,
                      void *job);

/* The DAG for a need from AB_NEED_COVER on. `nearest` is as in struct ab_solver. */
ab_status ab_plan_dag(ab_context *ctx, const ab_network *network, const ab_options *options,
                      enum ab_need need, const char *nearest, ab_dag **out);

/* The word for an answer from this graph. */
static inline const char *
ab_graph_method(const ab_graph *graph)
{
    return ab_graph_is_list(graph) ? "reached" : "explicit";
}

/* Whether a cheaper engine should be tried after this status. */
static inline bool
ab_too_costly(ab_status status)
{
    return status == AB_ERR_TOO_LARGE || status == AB_ERR_NO_MEMORY;
}

#endif
