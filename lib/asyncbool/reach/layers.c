/*
 * A layer is all the states at one distance from the start, or to the goal. The side with the
 * smaller diagram grows, until the two meet.
 */
#include "base/memory.h"
#include "network/draw.h"
#include "reach/diagrams.h"
#include "reach/path.h"

#include <string.h>

enum side {
    FORWARD,
    BACKWARD
};

/* The diagrams that must survive a collection, in order. The layers follow them. */
enum {
    IMAGE,
    SEEN, /* for each side */
    FIRST_LAYER = SEEN + 2
};

struct layering {
    const struct ab_reach_problem *problem;
    struct ab_reach_findings *findings;
    struct ab_symbolic_graph *graph;
    struct ab_dd_flip *reverses;
    ab_set allowed;

    ab_set *sets;
    uint8_t *sides; /* of each that is a layer */
    size_t count, set_capacity, side_capacity;
    size_t last[2];
    uint32_t depths[2]; /* the layers on each side, less one */

    uint8_t *values; /* a state, by var */
};

static ab_status
add_layer(struct layering *l, enum side side, ab_set states)
{
    struct ab_dd *dd = &l->graph->dd;

    BASE_TRY(BASE_RESERVE(dd->ctx, l->sets, l->set_capacity, l->count + 1));
    BASE_TRY(BASE_RESERVE(dd->ctx, l->sides, l->side_capacity, l->count + 1));
    l->last[side] = l->count++;
    l->sides[l->last[side]] = side;
    l->sets[l->last[side]] = states;
    return dd->status;
}

static ab_status
grow(struct layering *l, enum side side, uint32_t mark)
{
    struct ab_dd *dd = &l->graph->dd;
    const struct ab_dd_flip *flips = side == FORWARD ? l->graph->flips : l->reverses;
    ab_set *sets = l->sets;

    sets[IMAGE] = AB_DD_FALSE;
    for (uint32_t position = l->graph->encoding.count; position-- > 0 && ab_dd_ok(dd);) {
        sets[IMAGE] =
            ab_dd_or(dd, sets[IMAGE], ab_dd_move(dd, sets[l->last[side]], flips[position]));
        ab_dd_collect(dd, mark, sets, l->count);
    }
    ab_set layer = ab_dd_and(dd, ab_dd_minus(dd, sets[IMAGE], sets[SEEN + side]), l->allowed);
    sets[SEEN + side] = ab_dd_or(dd, sets[SEEN + side], layer);
    l->depths[side]++;
    return add_layer(l, side, layer);
}

static void
pick_state(const struct layering *l, ab_set set)
{
    const struct ab_dd *dd = &l->graph->dd;

    memset(l->values, 0, dd->var_count);
    while (!ab_dd_is_leaf(dd->nodes, set)) {
        bool on = ab_dd_child(dd->nodes, set, false) == AB_DD_FALSE;
        l->values[ab_dd_top_var(dd->nodes, set)] = on;
        set = ab_dd_child(dd->nodes, set, on);
    }
}

/* Moves the state into a neighbouring layer, and returns the variable that flips. */
static uint32_t
step_into(const struct layering *l, const struct ab_dd_flip *flips, ab_set layer)
{
    const struct ab_dd_node *nodes = l->graph->dd.nodes;

    for (uint32_t position = 0;; position++) {
        if (ab_dd_evaluate(nodes, flips[position].guard, l->values) == AB_DD_FALSE)
            continue;
        l->values[flips[position].var] ^= 1;
        if (ab_dd_evaluate(nodes, layer, l->values) == AB_DD_TRUE)
            return l->graph->encoding.variables[position];
        l->values[flips[position].var] ^= 1;
    }
}

/* From a state where the sides meet: on to the goal, and then back to the start. */
static ab_status
keep_path(const struct layering *l, ab_set meeting)
{
    const struct ab_encoding *encoding = &l->graph->encoding;
    struct ab_reach_findings *findings = l->findings;
    uint32_t before = l->depths[FORWARD], after = before;

    BASE_TRY(
        ab_reach_new_path(l->graph->dd.ctx, l->problem, l->depths[0] + l->depths[1], findings));
    pick_state(l, meeting);
    for (size_t i = l->last[BACKWARD]; i-- > FIRST_LAYER;)
        if (l->sides[i] == BACKWARD)
            findings->variables[after++] = step_into(l, l->graph->flips, l->sets[i]);
    pick_state(l, meeting);
    for (size_t i = l->last[FORWARD]; i-- > FIRST_LAYER;)
        if (l->sides[i] == FORWARD)
            findings->variables[--before] = step_into(l, l->reverses, l->sets[i]);
    for (uint32_t position = 0; position < encoding->count; position++)
        if (l->values[ab_value_var(position)])
            ab_state_flip(findings->first_state, encoding->variables[position]);
    return AB_OK;
}

static ab_status
begin(struct layering *l)
{
    struct ab_symbolic_graph *graph = l->graph;
    struct ab_dd *dd = &graph->dd;
    struct ab_reach_sets sets = ab_reach_sets_of(graph, l->problem);
    ab_set ends[2] = {ab_dd_and(dd, sets.start, sets.allowed), sets.goal};

    l->allowed = sets.allowed;
    l->reverses = AB_DD_NEW(dd, struct ab_dd_flip, graph->encoding.count);
    l->values = AB_DD_NEW(dd, uint8_t, dd->var_count);
    BASE_TRY(dd->status);
    for (uint32_t position = 0; position < graph->encoding.count; position++)
        l->reverses[position] = ab_dd_reverse(dd, graph->flips[position]);
    l->count = FIRST_LAYER;
    for (enum side side = FORWARD; side <= BACKWARD; side++) {
        BASE_TRY(add_layer(l, side, ends[side]));
        l->sets[SEEN + side] = ends[side];
    }
    return AB_OK;
}

static ab_status
grow_until_met(struct layering *l)
{
    struct ab_reach_findings *findings = l->findings;
    struct ab_dd *dd = &l->graph->dd;
    uint32_t mark = ab_dd_mark(dd);

    for (;;) {
        ab_set forward = l->sets[l->last[FORWARD]], backward = l->sets[l->last[BACKWARD]];
        ab_set meeting = ab_dd_and(dd, forward, backward);

        BASE_TRY(dd->status);
        if (meeting != AB_DD_FALSE)
            return keep_path(l, meeting);
        if (forward == AB_DD_FALSE || backward == AB_DD_FALSE) {
            ab_reach_conclude(findings, false, "diagrams");
            return AB_OK;
        }
        findings->fewest = BASE_MAX(findings->fewest, l->depths[FORWARD] + l->depths[BACKWARD] + 1);
        if (findings->fewest == findings->length)
            return AB_OK;
        uint32_t forward_size = ab_dd_size(dd, forward);
        BASE_TRY(grow(l, forward_size < ab_dd_size(dd, backward) ? FORWARD : BACKWARD, mark));
    }
}

struct job {
    const struct ab_reach_problem *problem;
    struct ab_reach_findings *findings;
};

static ab_status
search_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    const struct job *job = data;
    struct layering l = {job->problem, job->findings, .graph = graph};
    ab_status status = begin(&l);

    if (status == AB_OK)
        status = grow_until_met(&l);
    base_free(l.reverses);
    base_free(l.sets);
    base_free(l.sides);
    base_free(l.values);
    return status;
}

ab_status
ab_reach_by_layers(ab_context *ctx, const struct ab_reach_problem *problem, double budget,
                   struct ab_reach_findings *findings)
{
    return ab_reach_run(ctx, problem, budget, search_in_graph, &(struct job){problem, findings});
}
