/*
 * No one method suits all networks: a search of states finds long paths in wide ones, and diagrams
 * prove best that there is none. So they take turns, with growing budgets.
 */
#include "reach/path.h"

#include "base/memory.h"
#include "network/draw.h"
#include "reach/diagrams.h"
#include "subspace/subspace.h"

#include <string.h>

/* In nanoseconds. */
#define FIRST_BUDGET 1e5
#define FIRST_BUDGET_PER_GATE 500.0
#define BUDGET_GROWTH 6

enum method {
    SEARCH,
    LAYERS,
    GREEDY_SEARCH,
    FORWARD_CLOSURE,
    BACKWARD_CLOSURE,
    METHOD_COUNT
};

ab_status
ab_reach_new_path(ab_context *ctx, const struct ab_reach_problem *problem, uint32_t length,
                  struct ab_reach_findings *findings)
{
    uint64_t *state = BASE_NEW(ctx, uint64_t, ab_state_words(problem->network));
    uint32_t *variables = BASE_NEW(ctx, uint32_t, length);

    if (state == NULL || variables == NULL) {
        base_free(state);
        base_free(variables);
        return AB_ERR_NO_MEMORY;
    }
    base_free(findings->first_state);
    base_free(findings->variables);
    findings->first_state = state;
    findings->variables = variables;
    findings->length = length;
    ab_reach_conclude(findings, true, "path");
    return AB_OK;
}

void
ab_reach_findings_clear(struct ab_reach_findings *findings)
{
    base_free(findings->trap_space);
    base_free(findings->first_state);
    base_free(findings->variables);
}

static bool
is_settled(const struct ab_reach_findings *findings)
{
    return findings->reachable == AB_REACHABILITY_NO || findings->fewest == findings->length;
}

/* From all of the start at once. Without a relaxed path, the values that are left are a proof. */
static ab_status
bound_flips(ab_context *ctx, struct ab_relaxation *r, struct ab_reach_findings *findings)
{
    const struct ab_reach_problem *problem = r->problem;
    size_t size = (size_t)problem->network->variable_count + 1;
    struct ab_landmarks landmarks = {BASE_NEW(ctx, ab_literal, r->literal_count), 0};
    char *pattern = BASE_NEW(ctx, char, size);
    ab_status status = landmarks.of != NULL && pattern != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK) {
        ab_subspace_of_start(problem->network, problem->start, pattern);
        ab_relaxation_set_subspace(r, pattern);
        status = ab_landmarks_extend(ctx, r, &landmarks);
    }
    if (landmarks.count == AB_NO_PATH) {
        ab_relaxation_narrow(r, memcpy(pattern, problem->trap_space, size));
        ab_reach_conclude(findings, false, "trap space");
        findings->trap_space = pattern;
    } else {
        findings->fewest = landmarks.count;
        base_free(pattern);
    }
    base_free(landmarks.of);
    return status;
}

static ab_status
decide_by_closure(ab_context *ctx, const struct ab_reach_problem *problem, bool backward,
                  double budget, struct ab_reach_findings *findings)
{
    bool reachable;

    BASE_TRY(ab_reach_decide(ctx, problem, backward, budget, &reachable));
    ab_reach_conclude(findings, reachable, "diagrams");
    return AB_OK;
}

/* A method is passed over if what it can find is known. */
static ab_status
try_method(ab_context *ctx, struct ab_relaxation *r, enum method method, double budget,
           struct ab_reach_findings *findings)
{
    findings->symbolic = method != SEARCH && method != GREEDY_SEARCH;
    if (method == SEARCH || (method == GREEDY_SEARCH && findings->length == AB_NO_PATH))
        return ab_reach_search(ctx, r, method == GREEDY_SEARCH, budget, findings);
    if (method == LAYERS)
        return ab_reach_by_layers(ctx, r->problem, budget, findings);
    if (findings->reachable == AB_REACHABILITY_UNKNOWN)
        return decide_by_closure(ctx, r->problem, method == BACKWARD_CLOSURE, budget, findings);
    return AB_OK;
}

static ab_status
take_turns(ab_context *ctx, struct ab_relaxation *r, struct ab_reach_findings *findings)
{
    double most = ab_budget(AB_BUDGET_PATH, r->problem->request->options.effort);
    double budget = FIRST_BUDGET + FIRST_BUDGET_PER_GATE * (double)r->problem->circuit.logic.count;

    for (;;) {
        bool out_of_memory = false;

        /* A last turn that is barely longer than the one before would find nothing new. */
        budget = 2 * budget < most ? budget : most;
        for (enum method method = SEARCH; method < METHOD_COUNT; method++) {
            ab_status status = try_method(ctx, r, method, budget, findings);
            if (is_settled(findings))
                return AB_OK;
            if (status != AB_ERR_TOO_LARGE && status != AB_ERR_NO_MEMORY)
                BASE_TRY(status);
            out_of_memory |= status == AB_ERR_NO_MEMORY;
        }
        if (budget >= most)
            return base_fail(ctx, out_of_memory ? AB_ERR_NO_MEMORY : AB_ERR_TOO_LARGE,
                             "the %s ran out before %s", out_of_memory ? "memory" : "effort",
                             findings->reachable == AB_REACHABILITY_YES
                                 ? "a path was shown to be the shortest"
                                 : "a path was found or ruled out");
        budget *= BUDGET_GROWTH;
    }
}

ab_status
ab_reach_find_path(ab_context *ctx, const struct ab_reach_problem *problem,
                   struct ab_reach_findings *findings)
{
    struct ab_relaxation relaxation;

    *findings =
        (struct ab_reach_findings){.reachable = AB_REACHABILITY_UNKNOWN, .length = AB_NO_PATH};
    base_stage(ctx, "searching for a path", 0);
    ab_status status = ab_relaxation_open(ctx, problem, &relaxation);
    if (status == AB_OK)
        status = bound_flips(ctx, &relaxation, findings);
    if (status == AB_OK && !is_settled(findings))
        status = take_turns(ctx, &relaxation, findings);
    ab_relaxation_close(&relaxation);
    return status;
}
