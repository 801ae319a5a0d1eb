/* Whether the goal can be reached, and by how few flips. */
#ifndef REACH_PATH_H
#define REACH_PATH_H

#include "reach/landmarks.h"

#include <asyncbool/attractors.h>

/* What is known so far. Each method adds to it, even if it then fails. */
struct ab_reach_findings {
    ab_reachability reachable;
    const char *proof; /* NULL while that is unknown */
    bool symbolic;     /* diagrams had the last word */
    char *trap_space;  /* if one is the proof */
    uint32_t fewest;   /* no path is shorter */

    /* The shortest path found. */
    uint32_t length; /* AB_NO_PATH without one */
    uint64_t *first_state;
    uint32_t *variables;
};

/*
 * Fails with AB_ERR_TOO_LARGE if the effort does not suffice for a shortest path, or for a proof
 * that there is none. Clear the findings even after a failure.
 */
ab_status ab_reach_find_path(ab_context *ctx, const struct ab_reach_problem *problem,
                             struct ab_reach_findings *findings);
void ab_reach_findings_clear(struct ab_reach_findings *findings);

/* For the methods, whose budgets are in nanoseconds. */

/* Replaces the path by one of this length, for the caller to fill in. */
ab_status ab_reach_new_path(ab_context *ctx, const struct ab_reach_problem *problem,
                            uint32_t length, struct ab_reach_findings *findings);

static inline void
ab_reach_conclude(struct ab_reach_findings *findings, bool reachable, const char *proof)
{
    findings->reachable = reachable ? AB_REACHABILITY_YES : AB_REACHABILITY_NO;
    findings->proof = proof;
}

/* A* search of states. A greedy one trusts the landmarks more, and its path may not be shortest. */
ab_status ab_reach_search(ab_context *ctx, struct ab_relaxation *relaxation, bool greedy,
                          double budget, struct ab_reach_findings *findings);

/* Breadth-first search on diagrams, from both ends. */
ab_status ab_reach_by_layers(ab_context *ctx, const struct ab_reach_problem *problem, double budget,
                             struct ab_reach_findings *findings);

#endif
