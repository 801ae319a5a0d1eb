/* What a branch leaves of a subproblem: propagation, followers, and independent subproblems. */
#include "base/memory.h"
#include "symbolic/trap_search.h"

#include <stdlib.h>
#include <string.h>

bool
ab_trap_load(struct ab_trap_search *s, struct ab_subproblem subproblem)
{
    struct ab_keeps *keeps = s->keeps;
    const struct ab_keep *from = s->stack.at + subproblem.first;

    /* Each variable may add a requirement. */
    if (!ab_keeps_check(keeps, BASE_RESERVE(keeps->dd.ctx, s->work.at, s->work.capacity,
                                            2 * (uint64_t)subproblem.count + 1)))
        return false;
    memcpy(s->work.at, from, subproblem.count * sizeof *from);
    s->work.count = subproblem.count;
    uint32_t count = 0;
    for (; count < subproblem.count && from[count].position != AB_NO_VERTEX; count++) {
        s->index_of[from[count].position] = count;
        keeps->values[from[count].position] = AB_VALUE_OPEN;
    }
    s->variable_count = count;
    return ab_keeps_spend(keeps, subproblem.count);
}

static inline void
assign(struct ab_trap_search *s, uint32_t position, unsigned value)
{
    s->keeps->values[position] = (uint8_t)value;
    s->term.at[s->term.count++] = ab_setting(position, value);
    if (value == AB_VALUE_FREE)
        return;
    ab_set keep = s->work.at[s->index_of[position]].at[value];
    if (keep != AB_DD_TRUE)
        s->work.at[s->work.count++] = ab_requirement(keep);
}

/* Assigns the values that requirements imply. False if one cannot be met. */
static bool
propagate_requirements(struct ab_trap_search *s)
{
    size_t kept = s->variable_count;

    for (size_t i = kept; i < s->work.count; i++) {
        ab_set condition = ab_keeps_restrict(s->keeps, s->work.at[i].at[1]);

        if (condition == AB_DD_FALSE)
            return false;
        if (condition == AB_DD_TRUE)
            continue;
        s->work.at[kept++] = ab_requirement(condition);
        for (struct ab_support r = ab_keeps_support(s->keeps, condition); r.first != r.end;
             r.first++)
            if (r.first->implied != AB_VALUE_FREE)
                assign(s, r.first->position, r.first->implied);
    }
    s->work.count = kept;
    return true;
}

/* Assigns the variables whose keeps leave them no choice. */
static void
propagate_keeps(struct ab_trap_search *s)
{
    for (uint32_t i = 0; i < s->variable_count; i++) {
        struct ab_keep *keep = &s->work.at[i];

        if (s->keeps->values[keep->position] != AB_VALUE_OPEN)
            continue;
        ab_keeps_restrict_both(s->keeps, keep);
        if (keep->at[0] != AB_DD_FALSE && keep->at[1] != AB_DD_FALSE)
            continue;
        bool value = keep->at[0] == AB_DD_FALSE;
        if (s->kind == AB_TRAP_FIXED || keep->at[value] == AB_DD_TRUE)
            assign(s, keep->position, value);
        else if (keep->at[value] == AB_DD_FALSE && s->residuals == NULL)
            assign(s, keep->position, AB_VALUE_FREE);
    }
}

static bool
propagate(struct ab_trap_search *s)
{
    for (size_t assigned = SIZE_MAX; assigned != s->term.count;) {
        assigned = s->term.count;
        if (!propagate_requirements(s) || !ab_keeps_spend(s->keeps, s->work.count / 2))
            return false;
        propagate_keeps(s);
    }
    return ab_dd_ok(&s->keeps->dd);
}

static int
compare_requirements(const void *a, const void *b)
{
    ab_set first = ((const struct ab_keep *)a)->at[1], second = ((const struct ab_keep *)b)->at[1];
    return (first > second) - (first < second);
}

/* Drops the variables that are settled and the requirements that repeat, and sorts the latter. */
static void
compact(struct ab_trap_search *s)
{
    struct ab_keep *work = s->work.at;
    uint32_t count = 0, old_count = s->variable_count;

    for (uint32_t i = 0; i < old_count; i++) {
        if (s->keeps->values[work[i].position] == AB_VALUE_OPEN) {
            s->index_of[work[i].position] = count;
            s->variables[count] = (struct ab_trap_variable){.parent = count};
            work[count++] = work[i];
        }
    }
    s->variable_count = count;
    if (s->work.count > old_count + 1)
        qsort(work + old_count, s->work.count - old_count, sizeof *work, compare_requirements);
    for (size_t i = old_count; i < s->work.count; i++)
        if (count == s->variable_count || work[count - 1].at[1] != work[i].at[1])
            work[count++] = work[i];
    s->work.count = count;
}

/*
 * Whether each answer for the other variables leaves this one exactly one value. Only a plain one
 * does so for fixed points, which residuals without followers count too.
 */
static bool
follows(struct ab_trap_search *s, const struct ab_keep *keep)
{
    return ab_keep_is_plain(keep) ||
           (s->kind != AB_TRAP_FIXED && (s->residuals == NULL || ab_trap_keeps_followers(s)) &&
            ab_dd_and(&s->keeps->dd, keep->at[0], keep->at[1]) == AB_DD_FALSE);
}

/* Marks as settled the followers that nothing reads but other such followers. */
static void
drop_followers(struct ab_trap_search *s)
{
    uint32_t count = 0;

    for (size_t i = 0; i < s->work.count; i++)
        AB_FOR_READINGS (s->keeps, &s->work.at[i], value, r)
            s->variables[s->index_of[r.first->position]].readers++;
    for (uint32_t i = 0; i < s->variable_count; i++)
        if (s->variables[i].readers == 0)
            s->queue[count++] = i;
    while (count > 0 && ab_dd_ok(&s->keeps->dd)) {
        const struct ab_keep *keep = &s->work.at[s->queue[--count]];

        if (s->variables[s->index_of[keep->position]].may_be_free || !follows(s, keep))
            continue;
        s->keeps->values[keep->position] = AB_VALUE_FREE;
        s->term.at[s->term.count++] = ab_setting(keep->position, AB_VALUE_OPEN);
        AB_FOR_READINGS (s->keeps, keep, value, r)
            if (--s->variables[s->index_of[r.first->position]].readers == 0)
                s->queue[count++] = s->index_of[r.first->position];
    }
}

static inline uint32_t
find_root(struct ab_trap_variable *variables, uint32_t i)
{
    while (variables[i].parent != i)
        i = variables[i].parent = variables[variables[i].parent].parent;
    return i;
}

/* The root of the variables that are linked with an entry of `work`. */
static inline uint32_t
root_of(struct ab_trap_search *s, size_t i)
{
    if (i >= s->variable_count)
        i = s->index_of[ab_dd_top_var(s->keeps->dd.nodes, s->work.at[i].at[1]) / 2];
    return find_root(s->variables, (uint32_t)i);
}

static inline bool
is_left(const struct ab_trap_search *s, size_t i)
{
    return i >= s->variable_count || s->keeps->values[s->work.at[i].position] == AB_VALUE_OPEN;
}

static void
link_variables(struct ab_trap_search *s)
{
    for (size_t i = 0; i < s->work.count; i++) {
        if (!is_left(s, i))
            continue;
        uint32_t root = root_of(s, i);
        AB_FOR_READINGS (s->keeps, &s->work.at[i], value, r) {
            uint32_t other = find_root(s->variables, s->index_of[r.first->position]);

            s->variables[BASE_MAX(root, other)].parent = BASE_MIN(root, other);
            root = BASE_MIN(root, other);
        }
    }
}

/* The largest goes last: the others may spare it, and a search that stops in it has answers. */
static void
put_largest_last(struct ab_subproblem *subproblems, uint32_t count)
{
    for (uint32_t i = 0; i + 1 < count; i++) {
        struct ab_subproblem subproblem = subproblems[i];
        if (subproblem.count > subproblems[count - 1].count) {
            subproblems[i] = subproblems[count - 1];
            subproblems[count - 1] = subproblem;
        }
    }
}

static void
push_subproblems(struct ab_trap_search *s)
{
    struct ab_subproblem *groups = s->subproblems + s->subproblem_count;
    uint32_t count = 0;

    for (size_t i = 0; i < s->work.count; i++) {
        if (!is_left(s, i))
            continue;
        uint32_t root = root_of(s, i);
        if (root == i) {
            s->variables[root].group = count;
            groups[count++].count = 0;
        }
        groups[s->variables[root].group].count++;
    }
    for (uint32_t g = 0; g < count; g++) {
        groups[g].first = s->stack.count;
        s->stack.count += groups[g].count;
        groups[g].count = 0;
    }
    for (size_t i = 0; i < s->work.count; i++) {
        if (is_left(s, i)) {
            struct ab_subproblem *group = &groups[s->variables[root_of(s, i)].group];
            s->stack.at[group->first + group->count++] = s->work.at[i];
        }
    }
    put_largest_last(groups, count);
    s->subproblem_count += count;
}

static ab_status
make_room(ab_context *ctx, struct ab_trap_search *s)
{
    /* Each variable gives the term at most a setting or a factor. */
    BASE_TRY(ab_words_reserve(ctx, &s->term, s->variable_count));
    BASE_TRY(BASE_RESERVE(ctx, s->stack.at, s->stack.capacity, s->stack.count + s->work.count));
    return BASE_RESERVE(ctx, s->subproblems, s->subproblem_capacity,
                        s->subproblem_count + s->variable_count + 1);
}

bool
ab_trap_simplify(struct ab_trap_search *s, const uint32_t *settings, size_t count)
{
    struct ab_dd *dd = &s->keeps->dd;

    if (!ab_keeps_check(s->keeps, make_room(dd->ctx, s)))
        return false;
    for (size_t i = 0; i < count; i++)
        assign(s, ab_setting_position(settings[i]), ab_setting_value(settings[i]));
    if (!propagate(s))
        return false;
    compact(s);
    if (ab_trap_keeps_followers(s))
        ab_trap_find_free_variables(s);
    drop_followers(s);
    link_variables(s);
    if (ab_dd_ok(dd))
        push_subproblems(s);
    return ab_dd_ok(dd);
}
