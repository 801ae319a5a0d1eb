/* Looking up attractors in a DAG, and the decision points between two. */
#include "operational/decision.h"

#include "base/memory.h"
#include "graph/dag.h"
#include "operational/naming.h"
#include "operational/region.h"
#include "operational/result.h"
#include "plan/plan.h"

#include <asyncbool/decision.h>

#include <string.h>

/* `pattern` is scratch space. */
static ab_status
find_state(ab_context *ctx, const ab_dag *dag, struct ab_range attractor, const char *state,
           char *pattern, bool *found)
{
    for (uint32_t i = 0; i < attractor.count && !*found; i++) {
        ab_graph_pattern(dag->graph, dag->order + attractor.first + i, 1, pattern);
        *found = strcmp(state, pattern) == 0;
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

static ab_status
find_best_fit(ab_context *ctx, const ab_dag *dag, const char *text, const char *wanted,
              char *pattern, size_t *attractor)
{
    struct ab_naming naming = {.text = text, .wanted = wanted};
    bool wants_state = ab_naming_wants_state(&naming);

    base_stage(ctx, "looking for the attractor", dag->attractor_count);
    for (size_t each = 0; each < dag->attractor_count; each++) {
        struct ab_range states = dag->attractors[each];
        bool holds_state = false;

        /* A fixed point's pattern is its state. */
        if (wants_state && states.count > 1)
            BASE_TRY(find_state(ctx, dag, states, wanted, pattern, &holds_state));
        ab_graph_pattern(dag->graph, dag->order + states.first, states.count, pattern);
        if (ab_naming_offer(&naming, pattern, holds_state))
            *attractor = each;
        BASE_TRY(base_poll(ctx, 1));
    }
    if (naming.best != AB_FIT_NONE)
        ab_graph_pattern(dag->graph, dag->order + dag->attractors[*attractor].first, 1, pattern);
    return ab_naming_check(ctx, &naming, pattern);
}

ab_status
ab_dag_lookup_attractor(ab_context *ctx, const ab_dag *dag, const char *text, size_t *attractor)
{
    char *wanted;

    BASE_ENTER(ctx, attractor, dag != NULL && text != NULL);
    BASE_TRY(ab_states_parse(ctx, dag->graph->network, text, &wanted));
    char *pattern = BASE_NEW(ctx, char, dag->graph->network->variable_count + 1);
    ab_status status = pattern != NULL ? find_best_fit(ctx, dag, text, wanted, pattern, attractor)
                                       : AB_ERR_NO_MEMORY;
    base_free(pattern);
    base_free(wanted);
    return status;
}

void
ab_decision_free(ab_decision *decision)
{
    if (decision == NULL)
        return;
    for (size_t i = 0; i < decision->listed; i++)
        ab_operational_free(decision->points[i].operational);
    ab_network_free(decision->network);
    base_free(decision->points);
    base_free(decision->patterns[0]);
    base_free(decision->patterns[1]);
    base_free(decision);
}

/* Leaves in `both` whether each component can reach the two attractors; `one` is scratch space. */
static ab_status
find_undecided(ab_context *ctx, const ab_dag *dag, const size_t attractors[2], uint8_t *both,
               uint8_t *one)
{
    uint32_t *components = BASE_NEW(ctx, uint32_t, dag->attractor_count);
    ab_status status =
        components != NULL ? ab_dag_attractor_components(ctx, dag, components) : AB_ERR_NO_MEMORY;

    for (int i = 0; i < 2 && status == AB_OK; i++)
        status = ab_dag_attraction_set(ctx, dag, components[attractors[i]], i == 0 ? both : one);
    for (uint32_t component = 0; component < dag->component_count; component++)
        both[component] &= one[component];
    base_free(components);
    return status;
}

static ab_status
explain_points(ab_context *ctx, const ab_dag *dag, const uint8_t *undecided, const uint32_t *levels,
               size_t limit, ab_decision *decision)
{
    const uint32_t *entry = dag->order;

    for (uint32_t component = 0; component < dag->component_count; component++)
        if (undecided[component])
            decision->level = BASE_MAX(decision->level, levels[component]);
    for (uint32_t component = 0; component < dag->component_count;
         component++, entry += ab_component_size(entry)) {
        BASE_TRY(base_poll_loop(ctx, component));
        if (!undecided[component] || levels[component] != decision->level)
            continue;
        if (++decision->count > limit && limit > 0)
            continue;
        BASE_TRY(BASE_RESERVE(ctx, decision->points, decision->capacity, decision->listed + 1));
        struct ab_decision_point *point = &decision->points[decision->listed];
        point->component = component;
        BASE_TRY(ab_explain_component(ctx, dag, entry, limit, &point->operational));
        decision->listed++;
    }
    return AB_OK;
}

static ab_status
decide(ab_context *ctx, const ab_dag *dag, const size_t attractors[2], size_t limit,
       ab_decision *decision)
{
    for (int i = 0; i < 2; i++) {
        decision->patterns[i] = BASE_NEW(ctx, char, dag->graph->network->variable_count + 1);
        if (decision->patterns[i] == NULL)
            return AB_ERR_NO_MEMORY;
        BASE_TRY(ab_dag_attractor_pattern(ctx, dag, attractors[i], decision->patterns[i]));
    }
    if (attractors[0] == attractors[1])
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "a decision needs two attractors, but both are %.400s",
                         decision->patterns[0]);

    uint8_t *undecided = BASE_NEW(ctx, uint8_t, dag->component_count);
    uint8_t *scratch = BASE_NEW(ctx, uint8_t, dag->component_count);
    uint32_t *levels = BASE_NEW(ctx, uint32_t, dag->component_count);
    ab_status status = AB_ERR_NO_MEMORY;
    if (undecided != NULL && scratch != NULL && levels != NULL)
        status = find_undecided(ctx, dag, attractors, undecided, scratch);
    if (status == AB_OK)
        status = ab_dag_levels(ctx, dag, levels);
    if (status == AB_OK)
        status = explain_points(ctx, dag, undecided, levels, limit, decision);
    base_free(undecided);
    base_free(scratch);
    base_free(levels);
    return status;
}

ab_status
ab_decision_find(ab_context *ctx, const ab_dag *dag, size_t first, size_t second, size_t limit,
                 ab_decision **out)
{
    BASE_ENTER(ctx, out, dag != NULL);
    ab_decision *decision = BASE_NEW(ctx, ab_decision, 1);
    if (decision == NULL)
        return AB_ERR_NO_MEMORY;
    decision->network = base_retain(dag->graph->network);
    decision->method = ab_graph_method(dag->graph);
    ab_status status = decide(ctx, dag, (const size_t[]){first, second}, limit, decision);
    if (status == AB_OK)
        *out = decision;
    else
        ab_decision_free(decision);
    return status;
}

size_t
ab_decision_count(const ab_decision *decision)
{
    return decision->count;
}

uint32_t
ab_decision_level(const ab_decision *decision)
{
    return decision->level;
}

size_t
ab_decision_listed(const ab_decision *decision)
{
    return decision->listed;
}

uint32_t
ab_decision_component(const ab_decision *decision, size_t point)
{
    return point < decision->listed ? decision->points[point].component : AB_NO_COMPONENT;
}

const ab_operational *
ab_decision_operational(const ab_decision *decision, size_t point)
{
    return point < decision->listed ? decision->points[point].operational : NULL;
}

int
ab_decision_loop_decides(const ab_decision *decision, size_t point, size_t loop)
{
    const ab_operational *operational = ab_decision_operational(decision, point);

    if (operational == NULL || !(ab_operational_loop_sign(operational, loop) & AB_SIGN_POSITIVE))
        return false;
    const uint32_t *members = ab_operational_loop(operational, loop);
    for (size_t i = 0; i < ab_operational_loop_length(operational, loop); i++)
        if (decision->patterns[0][members[i]] != decision->patterns[1][members[i]])
            return true;
    return strcmp(decision->patterns[0], decision->patterns[1]) == 0;
}
