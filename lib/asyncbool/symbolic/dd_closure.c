/*
 * Reachability by saturation (Ciardo, Luettgen and Siminiceanu): the halves of a node are closed
 * under all flips below it before its own variable flips. The guards of those flips are narrowed
 * on the way down by the values above, so that each flip acts at its own var however high its
 * regulators lie (Molnar and Majzik's conditional locality).
 */
#include "base/memory.h"
#include "symbolic/dd_inside.h"

#include <string.h>

/*
 * The guards of the flips from some index on make a list, whose cells are nodes: the first guard,
 * the rest, and the highest var that any of those flips reads or writes. AB_DD_FALSE is the
 * list of any length in which no guard holds.
 */
BASE_INLINE ab_set
cell(struct ab_dd *dd, uint32_t flip_var, ab_set guard, ab_set rest)
{
    uint32_t top = BASE_MIN(dd_top(dd, guard), dd_top(dd, rest));

    if (guard == AB_DD_FALSE && rest == AB_DD_FALSE)
        return AB_DD_FALSE;
    return dd_intern(dd, BASE_MIN(top, flip_var), guard, rest);
}

/* The closing of one set. Its fields are all diagrams, so a stack of calls is a list of roots. */
struct ab_dd_call {
    ab_set set, guards;
    ab_set halves[2], half_guards[2];
};

struct ab_dd_progress {
    uint32_t first; /* the flip that its guards begin with */
    uint32_t var;
    uint8_t side;    /* the half that is being closed */
    bool both_known; /* the other half has been closed before */
};

/* What a list becomes when a var above all its flips has each value. */
static void
narrow(struct ab_dd_search *s, ab_set list, uint32_t first, uint32_t var, ab_set halves[2])
{
    struct ab_dd *dd = s->dd;
    uint32_t count = 0;

    for (;; list = dd->nodes[list >> 1].high) {
        halves[0] = halves[1] = list;
        if (dd_top(dd, list) != var)
            break;
        halves[0] =
            dd_recall(dd, DD_NARROW, (struct dd_task){list, s->stamp + 2 * (first + count), 0});
        halves[1] =
            dd_recall(dd, DD_NARROW, (struct dd_task){list, s->stamp + 2 * (first + count) + 1, 0});
        if (halves[0] != DD_NONE && halves[1] != DD_NONE)
            break;
        s->cells[count++] = list;
    }
    for (dd->steps += count; count-- > 0;) {
        ab_set guards[2];

        dd_halve(dd, dd->nodes[s->cells[count] >> 1].low, var, &guards[0], &guards[1]);
        for (uint32_t side = 0; side < 2; side++) {
            halves[side] = cell(dd, s->flips[first + count].var, guards[side], halves[side]);
            dd_remember(dd, DD_NARROW,
                        (struct dd_task){s->cells[count], s->stamp + 2 * (first + count) + side, 0},
                        halves[side]);
        }
    }
}

static inline bool
flips_here(const struct ab_dd_search *s, const struct ab_dd_progress *progress)
{
    return s->flips[progress->first].var == progress->var;
}

/* Opens calls until one has a known answer, and returns that. */
static ab_set
descend(struct ab_dd_search *s, ab_set set, ab_set guards, uint32_t first)
{
    struct ab_dd *dd = s->dd;

    while (set > AB_DD_TRUE && guards != AB_DD_FALSE) {
        ab_set known = dd_recall(dd, DD_CLOSURE, (struct dd_task){set, s->stamp + first, guards});
        if (known != DD_NONE)
            return known;
        if (!ab_dd_ok(dd) || !dd_step(dd))
            return AB_DD_FALSE;

        struct ab_dd_call *call = &s->calls[s->depth];
        struct ab_dd_progress *progress = &s->progress[s->depth++];
        *call = (struct ab_dd_call){.set = set, .guards = guards};
        *progress =
            (struct ab_dd_progress){first, BASE_MIN(dd_top(dd, set), dd_top(dd, guards)), 0, false};
        if (flips_here(s, progress)) {
            guards = dd->nodes[guards >> 1].high;
            first++;
        }
        dd_halve(dd, set, progress->var, &call->halves[0], &call->halves[1]);
        narrow(s, guards, first, progress->var, call->half_guards);
        set = call->halves[0];
        guards = call->half_guards[0];
    }
    return set;
}

/* Takes the answer for one half of the innermost call, and opens its other half or closes it. */
static ab_set
ascend(struct ab_dd_search *s, ab_set answer)
{
    struct ab_dd *dd = s->dd;
    struct ab_dd_call *call = &s->calls[s->depth - 1];
    struct ab_dd_progress *progress = &s->progress[s->depth - 1];
    unsigned side = progress->side, other = !side;
    bool here = flips_here(s, progress);
    ab_set grown = call->halves[other], leaving[2];

    call->halves[side] = answer;
    if (here) {
        dd_halve(dd, dd->nodes[call->guards >> 1].low, progress->var, &leaving[0], &leaving[1]);
        grown = ab_dd_or_and(dd, grown, answer, leaving[side]);
    }
    if (!progress->both_known || grown != call->halves[other]) {
        progress->both_known = true;
        progress->side = (uint8_t)other;
        return descend(s, grown, call->half_guards[other], progress->first + here);
    }
    uint32_t stamp = s->stamp + progress->first;
    ab_set closed = dd_branch(dd, progress->var, call->halves[0], call->halves[1]);

    dd_remember(dd, DD_CLOSURE, (struct dd_task){call->set, stamp, call->guards}, closed);
    dd_remember(dd, DD_CLOSURE, (struct dd_task){closed, stamp, call->guards}, closed);
    s->depth--;
    return closed;
}

void
ab_dd_search_begin(struct ab_dd *dd, struct ab_dd_search *s, ab_set set,
                   const struct ab_dd_flip *flips, size_t count)
{
    ab_set guards = AB_DD_FALSE;

    /* Stamps keep apart the memos of searches with other flips. */
    if (dd->next_stamp + 2 * (uint64_t)count > DD_SET_MASK && ab_dd_ok(dd)) {
        memset(dd->memos, 0, (dd->memo_mask + (size_t)1) * sizeof *dd->memos);
        dd->next_stamp = 0;
    }
    *s = (struct ab_dd_search){.dd = dd, .flips = flips, .stamp = dd->next_stamp};
    dd->next_stamp += 2 * (uint32_t)count;
    s->calls = AB_DD_NEW(dd, struct ab_dd_call, (uint64_t)dd->var_count + 1);
    s->progress = AB_DD_NEW(dd, struct ab_dd_progress, dd->var_count);
    s->cells = AB_DD_NEW(dd, ab_set, count);
    if (s->calls == NULL || s->progress == NULL || s->cells == NULL)
        return;
    for (size_t i = count; i-- > 0;)
        guards = cell(dd, flips[i].var, flips[i].guard, guards);
    s->mark = ab_dd_mark(dd);
    s->reached = descend(s, set, guards, 0);
}

bool
ab_dd_search_run(struct ab_dd_search *s, uint64_t steps, ab_set *companion)
{
    struct ab_dd *dd = s->dd;

    for (uint64_t start = dd->steps; s->depth > 0 && ab_dd_ok(dd);) {
        if (dd->steps - start > steps)
            return false;
        if (ab_dd_crowded(dd, s->mark)) {
            s->calls[s->depth] = (struct ab_dd_call){.halves = {s->reached, *companion}};
            ab_dd_collect(dd, s->mark, (ab_set *)s->calls,
                          (s->depth + 1) * sizeof *s->calls / sizeof(ab_set));
            s->reached = s->calls[s->depth].halves[0];
            *companion = s->calls[s->depth].halves[1];
        }
        if (ab_dd_ok(dd))
            s->reached = ascend(s, s->reached);
    }
    if (!ab_dd_ok(dd))
        s->reached = AB_DD_FALSE;
    return true;
}

void
ab_dd_search_end(struct ab_dd_search *s)
{
    base_free(s->calls);
    base_free(s->progress);
    base_free(s->cells);
}

ab_set
ab_dd_closure(struct ab_dd *dd, ab_set set, const struct ab_dd_flip *flips, size_t count)
{
    struct ab_dd_search search;

    ab_dd_search_begin(dd, &search, set, flips, count);
    ab_dd_search_run(&search, UINT64_MAX, &set);
    ab_dd_search_end(&search);
    return search.reached;
}
