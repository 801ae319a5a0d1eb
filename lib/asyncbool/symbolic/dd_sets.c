/* Operations on diagrams that stand for sets. dd_inside.h explains their three-part form. */
#include "symbolic/dd_inside.h"

BASE_INLINE ab_set
settle_and(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    (void)dd, (void)frame;
    dd_order(&task->a, &task->b);
    if (task->a == AB_DD_FALSE || task->a == ab_dd_not(task->b))
        return AB_DD_FALSE;
    return task->a == AB_DD_TRUE || task->a == task->b ? task->b : DD_NONE;
}

static ab_set
run_and(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set a, ab_set b)
{
    return dd_run(dd, frame, DD_AND, (struct dd_task){a, b, 0}, settle_and, dd_split_two,
                  dd_join_branch);
}

static ab_set
run_or(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set a, ab_set b)
{
    return ab_dd_not(run_and(dd, frame, ab_dd_not(a), ab_dd_not(b))) & -(ab_set)ab_dd_ok(dd);
}

ab_set
ab_dd_and(struct ab_dd *dd, ab_set a, ab_set b)
{
    return run_and(dd, dd->frames, a, b);
}

ab_set
ab_dd_or(struct ab_dd *dd, ab_set a, ab_set b)
{
    return run_or(dd, dd->frames, a, b);
}

ab_set
ab_dd_minus(struct ab_dd *dd, ab_set a, ab_set b)
{
    return run_and(dd, dd->frames, a, ab_dd_not(b));
}

BASE_INLINE ab_set
split_three(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    uint32_t var = BASE_MIN(dd_top(dd, task->a), dd_top(dd, task->b));

    frame->var = BASE_MIN(var, dd_top(dd, task->c));
    dd_halve(dd, task->a, frame->var, &task->a, &frame->high.a);
    dd_halve(dd, task->b, frame->var, &task->b, &frame->high.b);
    dd_halve(dd, task->c, frame->var, &task->c, &frame->high.c);
    return DD_NONE;
}

BASE_INLINE ab_set
settle_if(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    if (task->a <= AB_DD_TRUE || task->b == task->c)
        return task->a == AB_DD_TRUE ? task->b : task->c;
    if (task->b <= AB_DD_TRUE)
        return run_and(dd, frame, ab_dd_not(task->a), task->c ^ task->b) ^ task->b;
    if (task->c <= AB_DD_TRUE)
        return run_and(dd, frame, task->a, task->b ^ task->c) ^ task->c;
    return DD_NONE;
}

static ab_set
run_if(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set condition, ab_set then, ab_set otherwise)
{
    return dd_run(dd, frame, DD_IF, (struct dd_task){condition, then, otherwise}, settle_if,
                  split_three, dd_join_branch);
}

ab_set
ab_dd_if(struct ab_dd *dd, ab_set condition, ab_set then, ab_set otherwise)
{
    return run_if(dd, dd->frames, condition, then, otherwise);
}

ab_set
ab_dd_equal(struct ab_dd *dd, ab_set a, ab_set b)
{
    return ab_dd_if(dd, a, b, ab_dd_not(b));
}

/* a | (b & c), without building b & c. */
BASE_INLINE ab_set
settle_or_and(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    if (task->a == AB_DD_TRUE || task->b == AB_DD_FALSE || task->c == AB_DD_FALSE ||
        task->a == task->b || task->a == task->c)
        return task->a;
    if (task->a == AB_DD_FALSE)
        return run_and(dd, frame, task->b, task->c);
    if (task->b == AB_DD_TRUE || task->c == AB_DD_TRUE)
        return run_or(dd, frame, task->a, task->b ^ task->c ^ AB_DD_TRUE);
    return DD_NONE;
}

static ab_set
run_or_and(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set a, ab_set b, ab_set c)
{
    return dd_run(dd, frame, DD_OR_AND, (struct dd_task){a, b, c}, settle_or_and, split_three,
                  dd_join_branch);
}

ab_set
ab_dd_or_and(struct ab_dd *dd, ab_set a, ab_set b, ab_set c)
{
    return run_or_and(dd, dd->frames, a, b, c);
}

BASE_INLINE ab_set
settle_and_exists(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    /* Once one half of a quantified var is everything, the other does not matter. */
    if (frame > dd->frames && frame[-1].low == AB_DD_TRUE && frame[-1].var == DD_NONE)
        return AB_DD_TRUE;
    dd_order(&task->a, &task->b);
    if (task->a == AB_DD_FALSE || task->a == ab_dd_not(task->b))
        return AB_DD_FALSE;
    if (task->b == AB_DD_TRUE)
        return AB_DD_TRUE;

    uint32_t var = BASE_MIN(dd_top(dd, task->a), dd_top(dd, task->b));
    while (dd_top(dd, task->c) < var)
        task->c = dd->nodes[task->c >> 1].high;
    return task->c == AB_DD_TRUE ? run_and(dd, frame, task->a, task->b) : DD_NONE;
}

/* A quantified var is left as DD_NONE in its frame. */
BASE_INLINE ab_set
split_and_exists(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    dd_split_two(dd, frame, task);
    if (frame->var == dd_top(dd, task->c))
        frame->var = DD_NONE;
    return DD_NONE;
}

BASE_INLINE ab_set
join_and_exists(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set high)
{
    if (frame->var == DD_NONE)
        return run_or(dd, frame + 1, frame->low, high);
    return dd_join_branch(dd, frame, high);
}

static ab_set
run_and_exists(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set a, ab_set b, ab_set var_set)
{
    return dd_run(dd, frame, DD_AND_EXISTS, (struct dd_task){a, b, var_set}, settle_and_exists,
                  split_and_exists, join_and_exists);
}

ab_set
ab_dd_and_exists(struct ab_dd *dd, ab_set a, ab_set b, ab_set var_set)
{
    return run_and_exists(dd, dd->frames, a, b, var_set);
}

ab_set
ab_dd_exists(struct ab_dd *dd, ab_set set, ab_set var_set)
{
    return run_and_exists(dd, dd->frames, set, AB_DD_TRUE, var_set);
}

/* Coudert and Madre's restriction: where one half of the care set is empty, take the other. */
BASE_INLINE ab_set
settle_simplify(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    while (task->a > AB_DD_TRUE && task->b > AB_DD_TRUE) {
        uint32_t var = dd_top(dd, task->a);
        ab_set low, high;

        if (task->a >> 1 == task->b >> 1)
            return task->a == task->b;
        dd_halve(dd, task->b, BASE_MIN(var, dd_top(dd, task->b)), &low, &high);
        if (dd_top(dd, task->b) < var) {
            task->b = run_or(dd, frame, low, high);
        } else if (low == AB_DD_FALSE || high == AB_DD_FALSE) {
            task->a = ab_dd_child(dd->nodes, task->a, low == AB_DD_FALSE);
            task->b = low | high;
        } else {
            return DD_NONE;
        }
    }
    return task->a;
}

ab_set
ab_dd_simplify(struct ab_dd *dd, ab_set set, ab_set care)
{
    return dd_run(dd, dd->frames, DD_SIMPLIFY, (struct dd_task){set, care, 0}, settle_simplify,
                  dd_split_two, dd_join_branch);
}

/* `b` is the variable, negated for the value 0. */
BASE_INLINE ab_set
settle_cofactor(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    (void)frame;
    if (dd_top(dd, task->a) == dd_top(dd, task->b))
        return ab_dd_child(dd->nodes, task->a, !(task->b & 1));
    return dd_top(dd, task->a) > dd_top(dd, task->b) ? task->a : DD_NONE;
}

ab_set
ab_dd_cofactor(struct ab_dd *dd, ab_set set, uint32_t var, bool value)
{
    struct dd_task task = {set, ab_dd_variable(dd, var) ^ !value, 0};

    return dd_run(dd, dd->frames, DD_COFACTOR, task, settle_cofactor, dd_split_two, dd_join_branch);
}

unsigned
ab_dd_influence(struct ab_dd *dd, ab_set function, uint32_t var)
{
    ab_set off = ab_dd_cofactor(dd, function, var, false);
    ab_set on = ab_dd_cofactor(dd, function, var, true);
    ab_set both = ab_dd_and(dd, off, on);

    return (both != on ? AB_DD_RAISES : 0U) | (both != off ? AB_DD_LOWERS : 0U);
}

BASE_INLINE ab_set
settle_pick(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    (void)dd, (void)frame;
    return task->a == AB_DD_FALSE || task->b == AB_DD_TRUE ? task->a : DD_NONE;
}

BASE_INLINE ab_set
split_pick(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    dd_split_two(dd, frame, task);
    if (task->b == AB_DD_FALSE) { /* a var to pick */
        task->b = frame->high.b;
        if (frame->high.a != AB_DD_FALSE) {
            ab_set served = run_and_exists(dd, frame + 1, task->a, AB_DD_TRUE, task->b);
            frame->high.a = run_and(dd, frame + 1, frame->high.a, ab_dd_not(served));
        }
    }
    return DD_NONE;
}

ab_set
ab_dd_pick(struct ab_dd *dd, ab_set set, ab_set var_set)
{
    return dd_run(dd, dd->frames, DD_PICK, (struct dd_task){set, var_set, 0}, settle_pick,
                  split_pick, dd_join_branch);
}

struct ab_dd_flip
ab_dd_reverse(struct ab_dd *dd, struct ab_dd_flip flip)
{
    ab_set off = ab_dd_cofactor(dd, flip.guard, flip.var, false);
    ab_set on = ab_dd_cofactor(dd, flip.guard, flip.var, true);

    flip.guard = ab_dd_if(dd, ab_dd_variable(dd, flip.var), off, on);
    return flip;
}

/* A flip's task is the set, the guard and the variable. */
BASE_INLINE ab_set
settle_move(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    (void)dd, (void)frame;
    return task->a == AB_DD_FALSE || task->b == AB_DD_FALSE ? task->a : DD_NONE;
}

BASE_INLINE ab_set
split_move(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    uint32_t var = dd_top(dd, task->c);
    ab_set off, on, rises, falls;

    if (BASE_MIN(dd_top(dd, task->a), dd_top(dd, task->b)) < var)
        return dd_split_two(dd, frame, task);
    dd_halve(dd, task->a, var, &off, &on);
    dd_halve(dd, task->b, var, &rises, &falls);

    ab_set low =
        run_or_and(dd, frame + 1, run_and(dd, frame + 1, off, ab_dd_not(rises)), on, falls);
    ab_set high =
        run_or_and(dd, frame + 1, run_and(dd, frame + 1, on, ab_dd_not(falls)), off, rises);
    return dd_branch(dd, var, low, high);
}

ab_set
ab_dd_move(struct ab_dd *dd, ab_set set, struct ab_dd_flip flip)
{
    struct dd_task task = {set, flip.guard, ab_dd_variable(dd, flip.var)};

    return dd_run(dd, dd->frames, DD_MOVE, task, settle_move, split_move, dd_join_branch);
}
