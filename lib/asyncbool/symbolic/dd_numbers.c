/* Arithmetic on diagrams whose leaves are numbers. */
#include "base/memory.h"
#include "symbolic/dd_inside.h"

#include <float.h>
#include <math.h>
#include <string.h>

static inline mp_limb_t
limb_value(const struct ab_dd_node *nodes, ab_set leaf)
{
    return (mp_limb_t)((uint64_t)nodes[leaf >> 1].high << 32 | nodes[leaf >> 1].low | (leaf & 1));
}

ab_status
ab_number_read(ab_context *ctx, struct ab_number *number, const struct ab_dd_node *nodes,
               ab_set leaf)
{
    for (number->length = 0; leaf != AB_DD_FALSE;) {
        bool pair = ab_dd_top_var(nodes, leaf) == AB_DD_PAIR;

        BASE_TRY(BASE_RESERVE(ctx, number->limbs, number->capacity, number->length + 1));
        number->limbs[number->length++] = limb_value(nodes, pair ? nodes[leaf >> 1].low : leaf);
        leaf = pair ? nodes[leaf >> 1].high : AB_DD_FALSE;
    }
    return AB_OK;
}

double
ab_dd_leaf_value(struct ab_dd *dd, ab_set leaf)
{
    if (ab_dd_ok(dd))
        dd->status = ab_number_read(dd->ctx, &dd->operands[0], dd->nodes, leaf);
    return ab_dd_ok(dd) ? ab_number_value(&dd->operands[0]) : 0;
}

static ab_set
limb_leaf(struct ab_dd *dd, uint64_t limb)
{
    if (limb <= 1)
        return (ab_set)limb;
    return dd_intern(dd, AB_DD_LIMB, (uint32_t)limb, (uint32_t)(limb >> 32));
}

/* A leaf holds the bits of a double. Those that are too small would be taken for 0 and 1. */
ab_set
ab_dd_real(struct ab_dd *dd, double value)
{
    uint64_t bits;

    if (!ab_dd_ok(dd) || value < DBL_MIN)
        return AB_DD_FALSE;
    memcpy(&bits, &value, sizeof bits);
    return value == 1 ? AB_DD_TRUE : limb_leaf(dd, bits);
}

double
ab_dd_real_value(const struct ab_dd *dd, ab_set leaf)
{
    uint64_t bits = (uint64_t)dd->nodes[leaf >> 1].high << 32 | dd->nodes[leaf >> 1].low;
    double value;

    memcpy(&value, &bits, sizeof value);
    return leaf == AB_DD_TRUE ? 1 : value;
}

static ab_set
number_leaf(struct ab_dd *dd, const struct ab_number *number)
{
    ab_set leaf = AB_DD_FALSE;

    for (size_t i = number->length; i-- > 0;) {
        ab_set limb = limb_leaf(dd, number->limbs[i]);
        leaf = leaf == AB_DD_FALSE ? limb : dd_intern(dd, AB_DD_PAIR, limb, leaf);
    }
    return leaf;
}

static ab_set
power_of_two(struct ab_dd *dd, uint32_t exponent)
{
    if (dd->real)
        return ab_dd_real(dd, ldexp(1, (int)exponent));
    ab_set leaf = limb_leaf(dd, (uint64_t)1 << exponent % GMP_NUMB_BITS);

    for (uint32_t i = 0; i < exponent / GMP_NUMB_BITS; i++)
        leaf = dd_intern(dd, AB_DD_PAIR, AB_DD_FALSE, leaf);
    return leaf;
}

ab_set
ab_dd_power_of_two(struct ab_dd *dd, uint32_t exponent)
{
    return ab_dd_ok(dd) ? power_of_two(dd, exponent) : AB_DD_FALSE;
}

/* Splits the task, or computes it if both operands are leaves. */
BASE_INLINE ab_set
split_arithmetic(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task, bool add)
{
    mp_limb_t limb;

    if (!ab_dd_is_leaf(dd->nodes, task->a) || !ab_dd_is_leaf(dd->nodes, task->b))
        return dd_split_two(dd, frame, task);
    if (dd->real) {
        double a = ab_dd_real_value(dd, task->a), b = ab_dd_real_value(dd, task->b);
        return ab_dd_real(dd, add ? a + b : a * b);
    }
    if (dd_top(dd, task->a) == AB_DD_LIMB && dd_top(dd, task->b) == AB_DD_LIMB) {
        mp_limb_t a = limb_value(dd->nodes, task->a), b = limb_value(dd->nodes, task->b);
        if (!(add ? __builtin_add_overflow(a, b, &limb) : __builtin_mul_overflow(a, b, &limb)))
            return limb_leaf(dd, limb);
    }
    struct ab_number *numbers = dd->operands;
    dd->status = ab_number_read(dd->ctx, &numbers[0], dd->nodes, task->a);
    if (ab_dd_ok(dd))
        dd->status = ab_number_read(dd->ctx, &numbers[1], dd->nodes, task->b);
    if (ab_dd_ok(dd))
        dd->status = (add ? ab_number_add : ab_number_multiply)(dd->ctx, &numbers[0], &numbers[1]);
    return ab_dd_ok(dd) ? number_leaf(dd, &numbers[0]) : AB_DD_FALSE;
}

BASE_INLINE ab_set
settle_add(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    (void)dd, (void)frame;
    dd_order(&task->a, &task->b);
    if (task->a == AB_DD_FALSE)
        return task->b;
    return DD_NONE;
}

BASE_INLINE ab_set
split_add(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    return split_arithmetic(dd, frame, task, true);
}

static ab_set
run_add(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set a, ab_set b)
{
    return dd_run(dd, frame, DD_ADD, (struct dd_task){a, b, 0}, settle_add, split_add,
                  dd_join_branch);
}

ab_set
ab_dd_add(struct ab_dd *dd, ab_set a, ab_set b)
{
    return run_add(dd, dd->frames, a, b);
}

BASE_INLINE ab_set
settle_multiply(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    (void)dd, (void)frame;
    dd_order(&task->a, &task->b);
    if (task->a == AB_DD_FALSE)
        return AB_DD_FALSE;
    return task->a == AB_DD_TRUE ? task->b : DD_NONE;
}

BASE_INLINE ab_set
split_multiply(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    return split_arithmetic(dd, frame, task, false);
}

static ab_set
run_multiply(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set a, ab_set b)
{
    return dd_run(dd, frame, DD_MULTIPLY, (struct dd_task){a, b, 0}, settle_multiply,
                  split_multiply, dd_join_branch);
}

ab_set
ab_dd_multiply(struct ab_dd *dd, ab_set a, ab_set b)
{
    return run_multiply(dd, dd->frames, a, b);
}

/* The task is the function and the var set. */
BASE_INLINE ab_set
settle_sum(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    (void)dd, (void)frame;
    return task->a == AB_DD_FALSE || task->b == AB_DD_TRUE ? task->a : DD_NONE;
}

/* Vars that the function skips only double it. Their frame has no high half, and holds the
 * factor in place of a var. */
BASE_INLINE ab_set
split_sum(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    uint32_t skipped = 0, var = BASE_MIN(dd_top(dd, task->a), AB_DD_PAIR);

    for (; dd_top(dd, task->b) < var; skipped++)
        task->b = dd->nodes[task->b >> 1].high;
    if (skipped > 0) {
        frame->var = power_of_two(dd, skipped);
        frame->high = (struct dd_task){AB_DD_FALSE, AB_DD_FALSE, 0};
        return DD_NONE;
    }
    dd_split_two(dd, frame, task);
    task->b = frame->high.b;
    return DD_NONE;
}

BASE_INLINE ab_set
join_sum(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set high)
{
    if (frame->high.b == AB_DD_FALSE)
        return run_multiply(dd, frame + 1, frame->low, frame->var);
    if (frame->high.b != frame->task.b)
        return run_add(dd, frame + 1, frame->low, high);
    return dd_join_branch(dd, frame, high);
}

ab_set
ab_dd_sum(struct ab_dd *dd, ab_set function, ab_set var_set)
{
    return dd_run(dd, dd->frames, DD_SUM, (struct dd_task){function, var_set, 0}, settle_sum,
                  split_sum, join_sum);
}

/* A share is kept as the upper half of a double, which has all of its range. */
static inline double
widen_share(uint32_t half)
{
    uint64_t bits = (uint64_t)half << 32;
    double share;

    memcpy(&share, &bits, sizeof share);
    return share;
}

static inline uint32_t
narrow_share(double share)
{
    uint64_t bits;

    memcpy(&bits, &share, sizeof bits);
    return (uint32_t)(bits >> 32);
}

BASE_INLINE ab_set
settle_share(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    (void)dd, (void)frame;
    return task->a <= AB_DD_TRUE ? narrow_share(task->a) : DD_NONE;
}

BASE_INLINE ab_set
join_share(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set high)
{
    (void)dd;
    return narrow_share((widen_share(frame->low) + widen_share(high)) / 2);
}

double
ab_dd_log_share(struct ab_dd *dd, ab_set set)
{
    return log2(widen_share(dd_run(dd, dd->frames, DD_SHARE, (struct dd_task){set, 0, 0},
                                   settle_share, dd_split_two, join_share)));
}
