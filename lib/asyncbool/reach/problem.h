/* A question of reachability, on the part of the network that bears on it. */
#ifndef REACH_PROBLEM_H
#define REACH_PROBLEM_H

#include "plan/request.h"

struct ab_reach_problem {
    const struct ab_request *request;
    char *trap_space; /* around the start, in the request's network */

    /*
     * An ordinary network with the same paths and probabilities. Only the variables that can move,
     * and are upstream of the conditions, are free.
     */
    ab_network *network;
    ab_start *start;
    char *subspace; /* all its states */

    struct ab_circuit circuit; /* extends its logic */
    ab_literal *reads;         /* each variable there; a constant if it is fixed */
    ab_literal goal, avoided;  /* no state meets both */
};

/*
 * Each text is a condition, a pattern, or values such as "A=1,B=0"; or NULL for one that never
 * holds. Without a goal, no variable is left out. Close the problem even after a failure.
 */
ab_status ab_reach_open(ab_context *ctx, const struct ab_request *request, const char *goal,
                        const char *avoided, struct ab_reach_problem *problem);
void ab_reach_close(struct ab_reach_problem *problem);

/* Writes a state of the request's start that agrees with this one on the problem's variables. */
void ab_reach_complete_start(const struct ab_reach_problem *problem, const uint64_t *state,
                             char *pattern);

#endif
