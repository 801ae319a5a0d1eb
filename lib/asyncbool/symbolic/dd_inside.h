/* What the files of the diagram kernel share: its tables, and the loop behind every operation. */
#ifndef SYMBOLIC_DD_INSIDE_H
#define SYMBOLIC_DD_INSIDE_H

#include "symbolic/dd.h"

/* An ab_set has 29 bits, which leaves room in a memo for its operation. */
#define DD_SET_BITS 29
#define DD_SET_MASK ((1U << DD_SET_BITS) - 1)
#define DD_NONE UINT32_MAX

enum dd_operation {
    DD_AND = 1,
    DD_IF,
    DD_OR_AND,
    DD_AND_EXISTS,
    DD_SIMPLIFY,
    DD_COFACTOR,
    DD_PICK,
    DD_MOVE,
    DD_ADD,
    DD_MULTIPLY,
    DD_SUM,
    DD_SHARE,  /* its result is a plain number */
    DD_NARROW, /* in these two, `b` is a plain number */
    DD_CLOSURE
};

struct dd_task {
    ab_set a, b, c;
};

struct ab_dd_memo {
    struct dd_task key;
    ab_set result;
};

/* A task that waits for its two halves. */
struct ab_dd_frame {
    struct dd_task task, high;
    uint32_t var;
    ab_set low; /* DD_NONE until that half is done */
};

/* Doubles the tables. */
bool ab_dd_grow(struct ab_dd *dd);

BASE_INLINE bool
dd_step(struct ab_dd *dd)
{
    return ++dd->steps < dd->poll_at || ab_dd_poll(dd);
}

BASE_INLINE uint32_t
dd_hash(uint32_t a, uint32_t b, uint32_t c)
{
    return (
        uint32_t)((a * 0x9E3779B97F4A7C15U + b * 0xC2B2AE3D27D4EB4FU + c * 0xD6E8FEB86659FD93U) >>
                  32);
}

/* The one node with these fields. */
BASE_INLINE ab_set
dd_intern(struct ab_dd *dd, uint32_t var, uint32_t low, uint32_t high)
{
    if (dd->count == dd->capacity && !ab_dd_grow(dd))
        return AB_DD_FALSE;

    uint32_t hash = dd_hash(var, low, high), mask = 2 * dd->capacity - 1;
    uint32_t slot = hash & mask, tag = hash & ~mask;
    for (; dd->table[slot] != 0; slot = (slot + 1) & mask) {
        uint32_t number = dd->table[slot] ^ tag;
        if (number <= mask && dd->nodes[number].low == low && dd->nodes[number].high == high &&
            dd->nodes[number].var == var)
            return 2 * number;
    }
    dd->table[slot] = tag | dd->count;
    dd->nodes[dd->count] = (struct ab_dd_node){var, low, high};
    return 2 * dd->count++;
}

BASE_INLINE ab_set
dd_branch(struct ab_dd *dd, uint32_t var, ab_set low, ab_set high)
{
    if (low == high)
        return low;
    return dd_intern(dd, var, low & ~1U, high ^ (low & 1)) | (low & 1);
}

BASE_INLINE struct dd_task
dd_key(enum dd_operation operation, struct dd_task task)
{
    return (struct dd_task){task.a | (uint32_t)(operation & 7) << DD_SET_BITS,
                            task.b | (uint32_t)(operation >> 3) << DD_SET_BITS, task.c};
}

BASE_INLINE struct ab_dd_memo *
dd_memo(const struct ab_dd *dd, struct dd_task key)
{
    return &dd->memos[dd_hash(key.a, key.b, key.c) & dd->memo_mask];
}

BASE_INLINE ab_set
dd_recall(const struct ab_dd *dd, enum dd_operation operation, struct dd_task task)
{
    struct dd_task key = dd_key(operation, task);
    const struct ab_dd_memo *memo = dd_memo(dd, key);

    return ((memo->key.a ^ key.a) | (memo->key.b ^ key.b) | (memo->key.c ^ key.c)) == 0
               ? memo->result
               : DD_NONE;
}

BASE_INLINE void
dd_remember(struct ab_dd *dd, enum dd_operation operation, struct dd_task task, ab_set result)
{
    struct dd_task key = dd_key(operation, task);

    *dd_memo(dd, key) = (struct ab_dd_memo){key, result};
}

BASE_INLINE uint32_t
dd_top(const struct ab_dd *dd, ab_set set)
{
    return ab_dd_top_var(dd->nodes, set);
}

/* The two cofactors at a var that is not below the set's top. */
BASE_INLINE void
dd_halve(const struct ab_dd *dd, ab_set set, uint32_t var, ab_set *low, ab_set *high)
{
    const struct ab_dd_node *node = &dd->nodes[set >> 1];
    ab_set here = -(ab_set)(node->var == var);

    *low = set ^ (here & (node->low ^ (set & ~1U)));
    *high = set ^ (here & (node->high ^ (set & ~1U)));
}

/* The split of most operations: two operands, at the higher of their tops. */
BASE_INLINE ab_set
dd_split_two(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task)
{
    frame->var = BASE_MIN(dd_top(dd, task->a), dd_top(dd, task->b));
    frame->high.c = task->c;
    dd_halve(dd, task->a, frame->var, &task->a, &frame->high.a);
    dd_halve(dd, task->b, frame->var, &task->b, &frame->high.b);
    return DD_NONE;
}

BASE_INLINE ab_set
dd_join_branch(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set high)
{
    return dd_branch(dd, frame->var, frame->low, high);
}

BASE_INLINE void
dd_order(ab_set *a, ab_set *b)
{
    ab_set least = BASE_MIN(*a, *b);

    *b ^= *a ^ least;
    *a = least;
}

/*
 * An operation is three functions, which dd_run() inlines:
 * - `settle` returns the answer to a trivial task; otherwise it may normalise it, and gives
 * DD_NONE.
 * - `split` turns the task into its low half and fills the frame's `var` and `high`, or answers.
 * - `join` combines the answers to the halves.
 * Each may run another operation in the frames that are still free, on lower vars only. So one
 * frame for each var is enough.
 */
typedef ab_set dd_task_fn(struct ab_dd *dd, struct ab_dd_frame *frame, struct dd_task *task);
typedef ab_set dd_join_fn(struct ab_dd *dd, struct ab_dd_frame *frame, ab_set high);

BASE_INLINE ab_set
dd_run(struct ab_dd *dd, struct ab_dd_frame *bottom, enum dd_operation operation,
       struct dd_task task, dd_task_fn *settle, dd_task_fn *split, dd_join_fn *join)
{
    struct ab_dd_frame *frame = bottom;

    while (ab_dd_ok(dd)) {
        ab_set result = settle(dd, frame, &task);
        if (result == DD_NONE)
            result = dd_recall(dd, operation, task);
        if (result == DD_NONE) {
            frame->task = task;
            frame->low = DD_NONE;
            result = dd_step(dd) ? split(dd, frame, &task) : AB_DD_FALSE;
            if (result == DD_NONE) {
                frame++;
                continue;
            }
            if (ab_dd_ok(dd))
                dd_remember(dd, operation, frame->task, result);
        }
        while (frame > bottom && frame[-1].low != DD_NONE && ab_dd_ok(dd)) {
            result = join(dd, --frame, result);
            if (ab_dd_ok(dd))
                dd_remember(dd, operation, frame->task, result);
        }
        if (frame == bottom)
            return ab_dd_ok(dd) ? result : AB_DD_FALSE;
        frame[-1].low = result;
        task = frame[-1].high;
    }
    return AB_DD_FALSE;
}

#endif
