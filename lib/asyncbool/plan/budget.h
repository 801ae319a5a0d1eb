/*
 * How much work each engine may do before it is passed over, or settles for less.
 *
 * The one unit is the nanosecond of a nominal core. Work is counted in operations and priced by
 * the costs below, never timed, so that a result does not depend on the machine.
 */
#ifndef PLAN_BUDGET_H
#define PLAN_BUDGET_H

#include "plan/options.h"

/* A state of a whole graph, or a state or edge of a list, from building to solving. */
#define AB_COST_OF_STATE 128.0
#define AB_COST_OF_DIAGRAM_STEP 32.0

enum ab_budget {
    AB_BUDGET_ALL_STATES,
    AB_BUDGET_REACHED,
    AB_BUDGET_PHENOTYPE_ALL_STATES,
    AB_BUDGET_PHENOTYPE_REACHED,
    AB_BUDGET_QUICK_ALL_STATES,
    AB_BUDGET_QUICK_PHENOTYPES,
    AB_BUDGET_FEW_STATES,
    AB_BUDGET_LEAVES,
    AB_BUDGET_PHENOTYPE_LEAVES,
    AB_BUDGET_GROUPS,
    AB_BUDGET_UNASKED_GROUPS,
    AB_BUDGET_FORECAST,
    AB_BUDGET_COURSE,
    AB_BUDGET_STATES_IN_PLAY,
    AB_BUDGET_REGION_ALL_STATES,
    AB_BUDGET_REGION_REACHED,
    AB_BUDGET_NAMED_ATTRACTORS,
    AB_BUDGET_REGION_PATTERNS,
    AB_BUDGET_START_ATTRACTOR,
    AB_BUDGET_FOLLOWED_ATTRACTORS,
    AB_BUDGET_UNCOUNTED_LIST,
    AB_BUDGET_COUNTING,
    AB_BUDGET_ATTRACTOR_SEARCH,
    AB_BUDGET_SUCCESSION,
    AB_BUDGET_PROOF,
    AB_BUDGET_UNASKED_BASINS,
    AB_BUDGET_SYNCHRONOUS_BASINS,
    AB_BUDGET_SYNCHRONOUS_START,
    AB_BUDGET_PATH,
    AB_BUDGET_FATES,
    AB_BUDGET_SAMPLE,
    AB_BUDGET_LONGEST_RUNS,
    AB_BUDGET_TIME_AVERAGES,
    AB_BUDGET_SOLVED_ATTRACTORS,
    AB_BUDGET_SLOW_ATTRACTORS,
    AB_BUDGET_COURSE_SAMPLE,
    AB_BUDGET_NO_LIMIT
};

/* In nanoseconds, at some effort. */
double ab_budget(enum ab_budget budget, double effort);

static inline double
ab_budget_states(enum ab_budget budget, double effort)
{
    return ab_budget(budget, effort) / AB_COST_OF_STATE;
}

static inline double
ab_budget_diagram_steps(enum ab_budget budget, double effort)
{
    return ab_budget(budget, effort) / AB_COST_OF_DIAGRAM_STEP;
}

#define AB_DEFAULT_TOLERANCE 0.005

/* What resolved options ask of a sample. */
struct ab_sample_terms {
    double tolerance;
    uint32_t size;
    double effort;        /* raised for a network of over 100 variables */
    double sample_effort; /* and again for a sample beyond the default size */
};

ab_status ab_options_sample(ab_context *ctx, const ab_options *options, const ab_network *network,
                            struct ab_sample_terms *terms);

/* The trajectories that keep a probability's 95% half-width within a tolerance. */
double ab_trajectories_for(double tolerance);

/*
 * A part of the work may get less time than the call has:
 *
 *     struct ab_deadline outer = ab_deadline_share(ctx, 0.5);
 *     ...
 *     ab_deadline_restore(ctx, outer);
 */
struct ab_deadline {
    double time;
};

static inline struct ab_deadline
ab_deadline_share(ab_context *ctx, double share_of_rest)
{
    struct ab_deadline outer = {ctx->deadline};
    if (outer.time > 0 && share_of_rest < 1)
        ctx->deadline -= (1 - share_of_rest) * BASE_MAX(outer.time - base_now(), 0);
    return outer;
}

static inline void
ab_deadline_restore(ab_context *ctx, struct ab_deadline outer)
{
    ctx->deadline = outer.time;
}

/* For work too small to lose a result for. It lasts until the scope around it is restored. */
static inline void
ab_deadline_lift(ab_context *ctx)
{
    ctx->deadline = 0;
}

#endif
