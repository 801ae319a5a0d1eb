/*
 * A state waits in the queue with the bound that its parent's landmarks give, and gets its own only
 * when it comes up. So where the bound is tight, the search looks at the states of one path alone.
 */
#include "base/memory.h"
#include "network/draw.h"
#include "network/state_set.h"
#include "reach/path.h"

#include <string.h>

enum {
    MOST_STARTS = 256, /* of a larger start, so many are drawn */
    GREED = 4          /* what a flip to come counts for, beside one that is done */
};

/* In nanoseconds. That of a state also keeps the memory within bounds. */
#define STEP_COST 3.0
#define STATE_COST 100.0
#define STATE_COST_PER_WORD 10.0

struct node {
    uint32_t parent; /* AB_NO_STATE for a start */
    uint32_t variable;
    uint32_t flips, flips_left; /* the latter at least; AB_NO_PATH for a dead end */
};

struct entry {
    uint64_t cost;
    uint32_t node, flips;
};

struct search {
    ab_context *ctx;
    struct ab_relaxation *relaxation;
    struct ab_reach_findings *findings;
    bool greedy, has_all_starts;

    struct ab_state_set states;
    struct node *nodes;
    struct entry *queue; /* a binary heap */
    size_t node_capacity, queue_count, queue_capacity;
    uint64_t *state;

    struct ab_landmarks landmarks, parent_landmarks;
    uint32_t parent; /* the last node that was expanded */
};

/* Among equals, the deepest and latest goes first. */
static bool
precedes(struct entry a, struct entry b)
{
    if (a.cost != b.cost)
        return a.cost < b.cost;
    return a.flips != b.flips ? a.flips > b.flips : a.node > b.node;
}

static ab_status
enqueue(struct search *s, uint32_t number)
{
    const struct node *node = &s->nodes[number];
    struct entry entry = {node->flips + (uint64_t)node->flips_left * (s->greedy ? GREED : 1),
                          number, node->flips};
    size_t at = s->queue_count;

    BASE_TRY(BASE_RESERVE(s->ctx, s->queue, s->queue_capacity, at + 1));
    for (; at > 0 && precedes(entry, s->queue[(at - 1) / 2]); at = (at - 1) / 2)
        s->queue[at] = s->queue[(at - 1) / 2];
    s->queue[at] = entry;
    s->queue_count++;
    return AB_OK;
}

static struct entry
dequeue(struct search *s)
{
    struct entry first = s->queue[0], last = s->queue[--s->queue_count];
    size_t at = 0;

    for (size_t child = 1; child < s->queue_count; at = child, child = 2 * at + 1) {
        child += child + 1 < s->queue_count && precedes(s->queue[child + 1], s->queue[child]);
        if (!precedes(s->queue[child], last))
            break;
        s->queue[at] = s->queue[child];
    }
    s->queue[at] = last;
    return first;
}

/* Queues a state if it is new, or if this way to it is shorter. */
static ab_status
visit(struct search *s, const uint64_t *state, struct node node)
{
    uint32_t known = s->states.count, number;

    BASE_TRY(BASE_RESERVE(s->ctx, s->nodes, s->node_capacity, (uint64_t)known + 1));
    BASE_TRY(ab_state_set_add(s->ctx, &s->states, state, &number));
    if (number < known) {
        const struct node *old = &s->nodes[number];
        if (s->greedy || old->flips <= node.flips || old->flips_left == AB_NO_PATH)
            return AB_OK;
        node.flips_left = BASE_MAX(node.flips_left, old->flips_left);
    }
    s->nodes[number] = node;
    return enqueue(s, number);
}

static ab_status
visit_start(ab_context *ctx, void *job, const uint64_t *state, double probability)
{
    struct search *s = job;

    (void)ctx;
    (void)probability;
    return visit(s, state, (struct node){AB_NO_STATE, .flips_left = s->findings->fewest});
}

static ab_status
visit_starts(struct search *s)
{
    const struct ab_reach_problem *problem = s->relaxation->problem;
    struct ab_start_states starts;
    ab_status status = AB_OK;
    uint64_t random = 0;

    BASE_TRY(ab_start_states_init(s->ctx, problem->network, problem->start, &starts));
    s->has_all_starts = starts.size <= MOST_STARTS;
    if (s->has_all_starts)
        status = ab_start_states_each(s->ctx, &starts, visit_start, s);
    for (int i = 0; i < MOST_STARTS && !s->has_all_starts && status == AB_OK; i++) {
        ab_start_states_draw(&starts, &random, s->state);
        status = visit_start(s->ctx, s, s->state, 0);
    }
    ab_start_states_clear(&starts);
    return status;
}

/* Of the state at hand, which is the node's. */
static ab_status
find_landmarks(struct search *s, const struct node *node)
{
    struct ab_relaxation *r = s->relaxation;

    if (node->parent != AB_NO_STATE && node->parent == s->parent) {
        ab_literal flip =
            r->problem->reads[node->variable] ^ !ab_state_bit(s->state, node->variable);
        ab_landmarks_inherit(r, &s->parent_landmarks, flip, &s->landmarks);
    } else {
        memset(s->landmarks.of, 0, r->literal_count * sizeof *s->landmarks.of);
        s->landmarks.count = 0;
    }
    return ab_landmarks_extend(s->ctx, r, &s->landmarks);
}

static ab_status
expand(struct search *s, uint32_t number)
{
    const struct ab_relaxation *r = s->relaxation;
    const struct ab_landmarks landmarks = s->landmarks;
    const struct node node = s->nodes[number];

    for (uint32_t i = 0; i < r->enabled_count; i++) {
        ab_literal flip = r->flips[i];
        uint32_t v = r->problem->circuit.logic.gates[ab_literal_gate(flip)].left;
        uint32_t left =
            BASE_MAX(landmarks.count - (landmarks.of[flip] != AB_FALSE), node.flips_left - 1);

        ab_state_flip(s->state, v);
        BASE_TRY(visit(s, s->state, (struct node){number, v, node.flips + 1, left}));
        ab_state_flip(s->state, v);
    }
    s->landmarks = s->parent_landmarks;
    s->parent_landmarks = landmarks;
    s->parent = number;
    return AB_OK;
}

static ab_status
keep_path(const struct search *s, uint32_t number)
{
    struct ab_reach_findings *findings = s->findings;
    uint32_t length = 0;

    for (uint32_t at = number; s->nodes[at].parent != AB_NO_STATE; at = s->nodes[at].parent)
        length++;
    BASE_TRY(ab_reach_new_path(s->ctx, s->relaxation->problem, length, findings));
    for (; length > 0; number = s->nodes[number].parent)
        findings->variables[--length] = s->nodes[number].variable;
    memcpy(findings->first_state, ab_state_set_state(&s->states, number),
           s->states.words * sizeof *s->state);
    return AB_OK;
}

/* A state that is no goal goes back to the queue if its own bound is higher. */
static ab_status
examine(struct search *s, uint32_t number)
{
    struct node *node = &s->nodes[number];

    if (ab_relaxation_holds(s->relaxation, s->relaxation->problem->avoided)) {
        node->flips_left = AB_NO_PATH;
        return AB_OK;
    }
    BASE_TRY(find_landmarks(s, node));
    if (s->landmarks.count <= node->flips_left)
        return expand(s, number);
    node->flips_left = s->landmarks.count;
    return node->flips_left != AB_NO_PATH ? enqueue(s, number) : AB_OK;
}

static ab_status
run(struct search *s, double budget)
{
    struct ab_relaxation *r = s->relaxation;
    struct ab_reach_findings *findings = s->findings;
    double state_cost = STATE_COST + STATE_COST_PER_WORD * (double)s->states.words;

    BASE_TRY(visit_starts(s));
    for (r->steps = 0; s->queue_count > 0;) {
        struct entry entry = dequeue(s);

        if (entry.flips != s->nodes[entry.node].flips)
            continue;
        if (!s->greedy && s->has_all_starts)
            findings->fewest =
                (uint32_t)BASE_MAX(findings->fewest, BASE_MIN(entry.cost, findings->length));
        if (entry.cost >= findings->length)
            return AB_OK;
        if (STEP_COST * (double)r->steps + state_cost * s->states.count > budget)
            return AB_ERR_TOO_LARGE;
        memcpy(s->state, ab_state_set_state(&s->states, entry.node),
               s->states.words * sizeof *s->state);
        ab_relaxation_set_state(r, s->state);
        if (ab_relaxation_holds(r, r->problem->goal))
            return keep_path(s, entry.node);
        BASE_TRY(examine(s, entry.node));
        BASE_TRY(base_poll(s->ctx, 0));
    }
    if (s->has_all_starts)
        ab_reach_conclude(findings, false, "search");
    return AB_OK;
}

ab_status
ab_reach_search(ab_context *ctx, struct ab_relaxation *relaxation, bool greedy, double budget,
                struct ab_reach_findings *findings)
{
    size_t words = ab_state_words(relaxation->problem->network);
    struct search s = {.ctx = ctx,
                       .relaxation = relaxation,
                       .findings = findings,
                       .greedy = greedy,
                       .states.words = words,
                       .state = BASE_NEW(ctx, uint64_t, words),
                       .landmarks.of = BASE_NEW(ctx, ab_literal, relaxation->literal_count),
                       .parent_landmarks.of = BASE_NEW(ctx, ab_literal, relaxation->literal_count),
                       .parent = AB_NO_STATE};
    ab_status status = AB_ERR_NO_MEMORY;

    if (s.state != NULL && s.landmarks.of != NULL && s.parent_landmarks.of != NULL)
        status = run(&s, budget);
    ab_state_set_clear(&s.states);
    base_free(s.nodes);
    base_free(s.queue);
    base_free(s.state);
    base_free(s.landmarks.of);
    base_free(s.parent_landmarks.of);
    return status;
}
