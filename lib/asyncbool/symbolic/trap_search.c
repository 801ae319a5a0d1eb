/*
 * The best variable to branch on is hard to guess, so strategies take turns with growing budgets.
 * They share the cache, and so one's work is seldom lost on the next.
 */
#include "symbolic/trap_search.h"

#include "base/memory.h"

#include <string.h>

enum {
    FIRST_BUDGET = 20000, /* steps, and the next for each variable */
    BUDGET_PER_VARIABLE = 200,
    FEWEST_ENUMERATED = 24 /* variables in a subproblem, for clause learning to pay */
};

static const struct strategy {
    enum ab_branching branching;
    uint32_t most_enumerated;
    double share; /* of a round's budget */
} strategies[] = {
    {AB_BRANCH_MOST_READ, 0, 1},
    {AB_BRANCH_MOST_READ, 16, 0.05},
    {AB_BRANCH_BEST_SEPARATOR, 0, 0.25},
    {AB_BRANCH_FIRST, 0, 0.125},
};

/* The heights of the stacks that a term uses. */
struct heights {
    size_t stack, subproblems, term;
};

/* A subproblem that is being solved. Each of its branches gives a term, or nothing. */
struct ab_trap_frame {
    struct ab_subproblem subproblem;
    uint64_t hash;
    size_t first_term;
    size_t first_branch, width; /* each branch has this many settings in `branches` */
    size_t branch_count, next_branch;

    struct heights base;
    bool in_term, is_residual;
    size_t setting_count, next_factor;
};

static inline ab_context *
context(const struct ab_trap_search *s)
{
    return s->keeps->dd.ctx;
}

static inline struct ab_trap_frame *
top(const struct ab_trap_search *s)
{
    return &s->frames[s->depth - 1];
}

static bool
push_frame(struct ab_trap_search *s, struct ab_subproblem subproblem, uint64_t hash)
{
    if (!ab_keeps_check(s->keeps,
                        BASE_RESERVE(context(s), s->frames, s->frame_capacity, s->depth + 1)))
        return false;
    s->frames[s->depth++] =
        (struct ab_trap_frame){.subproblem = subproblem,
                               .hash = hash,
                               .first_term = s->graph->open_count,
                               .first_branch = s->branches.count,
                               .base = {s->stack.count, s->subproblem_count, s->term.count}};
    return true;
}

static void
add_branch(struct ab_trap_search *s, const uint32_t *settings, size_t width)
{
    if (!ab_keeps_check(s->keeps, ab_words_reserve(context(s), &s->branches, width)))
        return;
    memcpy(s->branches.at + s->branches.count, settings, width * sizeof *settings);
    s->branches.count += width;
    top(s)->width = width;
    top(s)->branch_count++;
}

/* Makes a term of each answer to `work`. If there are over `most`, it keeps none and is false. */
static bool
enumerate_terms(struct ab_trap_search *s, size_t most)
{
    const struct ab_words *settings = &s->clauses.settings;
    size_t word_count = s->graph->words.count;

    ab_trap_clauses_begin(&s->clauses, s->kind, s->work.at, s->work.count);
    for (size_t count = 0; ab_trap_clauses_next(&s->clauses); count++) {
        if (count == most) {
            s->graph->open_count = top(s)->first_term;
            s->graph->words.count = word_count;
            return false;
        }
        ab_keeps_check(s->keeps, ab_trap_graph_add_term(context(s), s->graph, settings->at,
                                                        settings->count, 0));
    }
    return true;
}

/* Each minimal trap space of a subproblem extends one of a module that nothing else regulates. */
static void
branch_on_module(struct ab_trap_search *s)
{
    if (s->modules.count == 1) {
        enumerate_terms(s, SIZE_MAX);
        return;
    }
    ab_trap_keep_first_module(s);
    ab_trap_clauses_begin(&s->clauses, s->kind, s->work.at, s->work.count);
    while (ab_trap_clauses_next(&s->clauses))
        add_branch(s, s->clauses.settings.at, s->clauses.settings.count);
}

static void
leave_residual(struct ab_trap_search *s)
{
    for (uint32_t i = 0; i < s->variable_count; i++)
        s->queue[i] = ab_setting(s->work.at[i].position, AB_VALUE_FREE);
    top(s)->is_residual = true;
    ab_keeps_check(s->keeps,
                   ab_trap_graph_add_term(context(s), s->graph, s->queue, s->variable_count, 0));
}

static ab_status
record_residual(struct ab_trap_search *s, struct ab_subproblem subproblem, uint32_t sum)
{
    struct ab_residuals *list = s->residuals;

    BASE_TRY(BASE_RESERVE(context(s), list->at, list->capacity, list->count + 1));
    BASE_TRY(ab_words_reserve(context(s), &list->keeps, 2 * subproblem.count));
    list->at[list->count++] = (struct ab_residual){sum, list->keeps.count};
    for (size_t i = 0; i < 2 * subproblem.count; i++)
        list->keeps.at[list->keeps.count++] = s->stack.at[subproblem.first + i / 2].at[i % 2];
    return AB_OK;
}

static void
find_branches(struct ab_trap_search *s)
{
    struct ab_dd *dd = &s->keeps->dd;
    uint32_t position = ab_trap_choose_variable(s);
    uint64_t budget = dd->budget;

    if (!ab_dd_ok(dd))
        return;
    /* What the solver has learnt would be lost, so the end of a turn does not cut it short. */
    dd->budget = s->limit;
    if (position == AB_NO_VERTEX && s->residuals != NULL) {
        leave_residual(s);
    } else if (position == AB_NO_VERTEX) {
        branch_on_module(s);
    } else if (s->most_enumerated == 0 || s->variable_count < FEWEST_ENUMERATED ||
               !enumerate_terms(s, s->most_enumerated)) {
        for (unsigned value = 0; value < 2; value++)
            add_branch(s, &(uint32_t){ab_setting(position, value)}, 1);
    }
    dd->budget = budget;
}

static void
drop_term(struct ab_trap_search *s)
{
    struct ab_trap_frame *frame = top(s);

    s->stack.count = frame->base.stack;
    s->subproblem_count = frame->base.subproblems;
    s->term.count = frame->base.term;
    frame->in_term = false;
}

static void
begin_term(struct ab_trap_search *s)
{
    struct ab_trap_frame *frame = top(s);
    size_t first = frame->first_branch + frame->next_branch++ * frame->width;

    frame->in_term = ab_trap_load(s, frame->subproblem) &&
                     ab_trap_simplify(s, s->branches.at + first, frame->width);
    frame->setting_count = s->term.count - frame->base.term;
    frame->next_factor = frame->base.subproblems;
    if (!frame->in_term)
        drop_term(s);
}

static ab_status
end_term(struct ab_trap_search *s)
{
    const struct ab_trap_frame *frame = top(s);
    ab_status status =
        ab_trap_graph_add_term(context(s), s->graph, s->term.at + frame->base.term,
                               frame->setting_count, s->subproblem_count - frame->base.subproblems);

    drop_term(s);
    return status;
}

static void
take_factor(struct ab_trap_search *s, uint32_t sum)
{
    top(s)->next_factor++;
    s->term.at[s->term.count++] = sum;
    if (sum == AB_EMPTY_SUM)
        drop_term(s);
}

static void
begin_factor(struct ab_trap_search *s)
{
    struct ab_subproblem subproblem = s->subproblems[top(s)->next_factor];
    const struct ab_keep *key = s->stack.at + subproblem.first;
    uint64_t hash = ab_trap_cache_hash(key, subproblem.count);
    uint32_t sum;

    if (ab_trap_cache_find(&s->cache, key, subproblem.count, hash, &sum))
        take_factor(s, sum);
    else if (push_frame(s, subproblem, hash) && ab_trap_load(s, subproblem))
        find_branches(s);
}

/* Sums the top frame's terms so far, and hands that to the frame below. */
static uint32_t
pop_frame(struct ab_trap_search *s)
{
    const struct ab_trap_frame *frame = top(s);
    uint32_t sum;

    ab_keeps_check(s->keeps, ab_trap_graph_add_sum(context(s), s->graph, frame->first_term, &sum));
    s->graph->open_count = frame->first_term;
    s->branches.count = frame->first_branch;
    if (--s->depth == 0)
        return sum;
    if (frame->is_residual && ab_dd_ok(&s->keeps->dd))
        ab_keeps_check(s->keeps, record_residual(s, frame->subproblem, sum));
    if (ab_dd_ok(&s->keeps->dd))
        ab_keeps_check(s->keeps, ab_trap_cache_add(context(s), &s->cache,
                                                   s->stack.at + frame->subproblem.first,
                                                   frame->subproblem.count, frame->hash, sum));
    take_factor(s, sum);
    return sum;
}

/* After a failure, the frames only gather what they have. */
static uint32_t
attempt(struct ab_trap_search *s)
{
    struct ab_dd *dd = &s->keeps->dd;
    uint32_t sum = AB_EMPTY_SUM;

    if (push_frame(s, (struct ab_subproblem){0, s->keeps->count}, 0))
        add_branch(s, &(uint32_t){0}, 0);
    while (s->depth > 0) {
        const struct ab_trap_frame *frame = top(s);

        if (dd->status == AB_ERR_NO_MEMORY)
            ab_trap_cache_clear(&s->cache);
        if (frame->in_term && frame->next_factor == s->subproblem_count)
            ab_keeps_check(s->keeps, end_term(s));
        else if (frame->in_term && ab_dd_ok(dd))
            begin_factor(s);
        else if (frame->in_term)
            drop_term(s);
        else if (frame->next_branch < frame->branch_count && ab_dd_ok(dd))
            begin_term(s);
        else
            sum = pop_frame(s);
    }
    return sum;
}

static uint32_t
take_turns(struct ab_trap_search *s)
{
    struct ab_dd *dd = &s->keeps->dd;
    uint64_t limit = s->limit = dd->budget;
    uint64_t budget = FIRST_BUDGET + BUDGET_PER_VARIABLE * (uint64_t)s->keeps->position_count;
    uint32_t best = AB_EMPTY_SUM;

    for (size_t turn = 0;; turn++, budget += budget / 4) {
        struct strategy strategy = strategies[turn % BASE_LENGTH(strategies)];

        s->branching = strategy.branching;
        s->most_enumerated = s->residuals == NULL ? strategy.most_enumerated : 0;
        if (s->branching == AB_BRANCH_BEST_SEPARATOR && s->ranks == NULL)
            ab_trap_rank_variables(s);
        dd->budget = BASE_MIN(dd->steps + (uint64_t)(strategy.share * (double)budget), limit);
        uint32_t sum = attempt(s);
        if (ab_dd_ok(dd) || ab_sum_size(s->graph, sum) >= ab_sum_size(s->graph, best))
            best = sum;
        if (dd->steps > limit || !ab_dd_resume(dd, limit))
            return best;
    }
}

static bool
open_search(struct ab_trap_search *s)
{
    struct ab_keeps *keeps = s->keeps;
    struct ab_dd *dd = &keeps->dd;
    uint32_t n = keeps->position_count;

    s->index_of = AB_DD_NEW(dd, uint32_t, n);
    s->variables = AB_DD_NEW(dd, struct ab_trap_variable, n);
    s->queue = AB_DD_NEW(dd, uint32_t, n);
    if (s->kind != AB_TRAP_FIXED) {
        s->wiring.first = AB_DD_NEW(dd, uint32_t, (uint64_t)n + 1);
        ab_keeps_check(keeps, ab_components_new(dd->ctx, n, &s->modules));
    }
    s->stack.capacity = 3 * (size_t)keeps->count + 1;
    s->stack.at = AB_DD_NEW(dd, struct ab_keep, s->stack.capacity);
    if (s->stack.at == NULL)
        return false;
    memcpy(s->stack.at, keeps->all, keeps->count * sizeof *keeps->all);
    s->stack.count = keeps->count;
    return true;
}

static void
close_search(struct ab_trap_search *s)
{
    ab_trap_clauses_clear(&s->clauses);
    ab_trap_cache_clear(&s->cache);
    ab_digraph_clear(&s->wiring);
    ab_components_clear(&s->modules);
    base_free(s->ranks);
    base_free(s->frames);
    base_free(s->stack.at);
    base_free(s->subproblems);
    base_free(s->branches.at);
    base_free(s->term.at);
    base_free(s->work.at);
    base_free(s->index_of);
    base_free(s->variables);
    base_free(s->queue);
}

uint32_t
ab_trap_search_run(struct ab_keeps *keeps, ab_trap_kind kind, struct ab_trap_graph *graph,
                   struct ab_residuals *residuals)
{
    struct ab_trap_search s = {.keeps = keeps,
                               .kind = kind,
                               .graph = graph,
                               .residuals = residuals,
                               .clauses.keeps = keeps};
    uint32_t sum = open_search(&s) ? take_turns(&s) : AB_EMPTY_SUM;

    close_search(&s);
    return sum;
}
