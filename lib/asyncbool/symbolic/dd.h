/*
 * Ordered decision diagrams. Their variables are called vars, to tell them from a network's, and
 * are numbered from 0 on top. A diagram is a set of assignments to the vars or, if it has other
 * leaves than 0 and 1, a function to natural numbers of any size.
 *
 * Failure is sticky: after one, operations return AB_DD_FALSE at once, so check `status` before
 * trusting a result. Nothing recurses, and long operations poll the context.
 *
 * There are no reference counts. Nodes die only in ab_dd_collect(), and only those made since a
 * mark, so a loop names its own live diagrams and need not know its callers'.
 */
#ifndef SYMBOLIC_DD_H
#define SYMBOLIC_DD_H

#include "network/logic.h"
#include "symbolic/number.h"

/* Twice a node's number, plus 1 if it is negated. Equal functions have equal values. */
typedef uint32_t ab_set;

#define AB_DD_FALSE ((ab_set)0)
#define AB_DD_TRUE ((ab_set)1)

/* Leaves have the last two vars: a number of one limb, and a pair of a limb and the rest. */
#define AB_DD_LIMB UINT32_MAX
#define AB_DD_PAIR (UINT32_MAX - 1)

/* A node comes after its children, and `low` is never negated. */
struct ab_dd_node {
    uint32_t var;
    ab_set low, high;
};

struct ab_dd {
    ab_context *ctx;
    ab_status status;
    uint32_t var_count;
    bool real; /* sums and products take leaves as doubles: see ab_dd_real() */

    /* Work so far. Passing the budget fails with AB_ERR_TOO_LARGE: see ab_dd_resume(). */
    uint64_t steps, budget, poll_at;

    struct ab_dd_node *nodes;
    uint32_t count, capacity, collect_at;
    uint32_t *table; /* twice `capacity` slots: a node's number under the top bits of its hash */
    uint32_t *marks; /* one for each node; 0 between calls */
    struct ab_dd_memo *memos;
    uint32_t memo_mask, next_stamp;
    struct ab_dd_frame *frames;
    uint32_t *visited;
    size_t visited_capacity;
    struct ab_number operands[2];
};

/* Close it even after a failure. */
ab_status ab_dd_open(ab_context *ctx, uint32_t var_count, struct ab_dd *dd);
void ab_dd_close(struct ab_dd *dd);

/* Sets the budget, and forgets that the old one ran out. True if it had. */
bool ab_dd_resume(struct ab_dd *dd, uint64_t budget);

/* Checks the budget, and polls the context. False after a failure. */
bool ab_dd_poll(struct ab_dd *dd);

/* Zeroed memory for base_free(), or NULL with the failure recorded in `dd`. */
void *ab_dd_alloc(struct ab_dd *dd, uint64_t count, size_t size);

#define AB_DD_NEW(dd, type, count) ((type *)ab_dd_alloc(dd, count, sizeof(type)))

static inline bool
ab_dd_ok(const struct ab_dd *dd)
{
    return dd->status == AB_OK;
}

static inline uint32_t
ab_dd_top_var(const struct ab_dd_node *nodes, ab_set set)
{
    return nodes[set >> 1].var;
}

static inline bool
ab_dd_is_leaf(const struct ab_dd_node *nodes, ab_set set)
{
    return ab_dd_top_var(nodes, set) >= AB_DD_PAIR;
}

static inline ab_set
ab_dd_child(const struct ab_dd_node *nodes, ab_set set, bool value)
{
    return (value ? nodes[set >> 1].high : nodes[set >> 1].low) ^ (set & 1);
}

/* The leaf that an assignment, a 0 or 1 for each var, leads to. */
static inline ab_set
ab_dd_evaluate(const struct ab_dd_node *nodes, ab_set set, const uint8_t *values)
{
    while (!ab_dd_is_leaf(nodes, set))
        set = ab_dd_child(nodes, set, values[ab_dd_top_var(nodes, set)]);
    return set;
}

/* Making diagrams. A var set is held as the conjunction of its vars. */

/* Both children must lie below `var`. */
ab_set ab_dd_branch(struct ab_dd *dd, uint32_t var, ab_set low, ab_set high);
ab_set ab_dd_variable(struct ab_dd *dd, uint32_t var);

/* The vars must ascend. */
ab_set ab_dd_var_set(struct ab_dd *dd, const uint32_t *vars, size_t count);

/* The diagram of each literal, where `variables` has one for each variable of the network.
 * `out` may be `literals`. */
ab_status ab_dd_from_logic(struct ab_dd *dd, const struct ab_logic *logic, const ab_set *variables,
                           const ab_literal *literals, size_t count, ab_set *out);

/* Operations on sets. */

static inline ab_set
ab_dd_not(ab_set set)
{
    return set ^ 1;
}

ab_set ab_dd_and(struct ab_dd *dd, ab_set a, ab_set b);
ab_set ab_dd_or(struct ab_dd *dd, ab_set a, ab_set b);
ab_set ab_dd_or_and(struct ab_dd *dd, ab_set a, ab_set b, ab_set c); /* a | (b & c) */
ab_set ab_dd_minus(struct ab_dd *dd, ab_set a, ab_set b);
ab_set ab_dd_equal(struct ab_dd *dd, ab_set a, ab_set b);
ab_set ab_dd_if(struct ab_dd *dd, ab_set condition, ab_set then, ab_set otherwise);
ab_set ab_dd_exists(struct ab_dd *dd, ab_set set, ab_set var_set);
ab_set ab_dd_and_exists(struct ab_dd *dd, ab_set a, ab_set b, ab_set var_set);

/* A set, usually smaller, that agrees with `set` inside `care`. */
ab_set ab_dd_simplify(struct ab_dd *dd, ab_set set, ab_set care);

/* What a diagram becomes when one var has a given value. */
ab_set ab_dd_cofactor(struct ab_dd *dd, ab_set set, uint32_t var, bool value);

/* The first assignment to the var set in `set`, for each assignment to the other vars. */
ab_set ab_dd_pick(struct ab_dd *dd, ab_set set, ab_set var_set);

enum {
    AB_DD_RAISES = 1,
    AB_DD_LOWERS = 2
};

/* What turning a var on can do to a function: neither, either or both of the above. */
unsigned ab_dd_influence(struct ab_dd *dd, ab_set function, uint32_t var);

/* Transitions, which flip one var wherever a guard holds. */

struct ab_dd_flip {
    uint32_t var;
    ab_set guard;
};

/* The flip that undoes this one. */
struct ab_dd_flip ab_dd_reverse(struct ab_dd *dd, struct ab_dd_flip flip);

/* The set after each member that can flip has done so. */
ab_set ab_dd_move(struct ab_dd *dd, ab_set set, struct ab_dd_flip flip);

/* All that the set reaches by any number of flips. Those must be in ascending order of var. */
ab_set ab_dd_closure(struct ab_dd *dd, ab_set set, const struct ab_dd_flip *flips, size_t count);

/* The same, in instalments. */
struct ab_dd_search {
    struct ab_dd *dd;
    const struct ab_dd_flip *flips;
    uint32_t stamp, mark;
    struct ab_dd_call *calls;
    struct ab_dd_progress *progress;
    ab_set *cells;
    size_t depth;
    ab_set reached; /* once it has finished */
};

void ab_dd_search_begin(struct ab_dd *dd, struct ab_dd_search *search, ab_set set,
                        const struct ab_dd_flip *flips, size_t count);

/*
 * Works for about so many steps, and returns true once it has finished or failed. Of the diagrams
 * made since it began, only `companion` survives.
 */
bool ab_dd_search_run(struct ab_dd_search *search, uint64_t steps, ab_set *companion);
void ab_dd_search_end(struct ab_dd_search *search);

/* Arithmetic, in which a set is the function that is 1 on its members. */

/* The number at a leaf of a diagram. */
ab_status ab_number_read(ab_context *ctx, struct ab_number *number, const struct ab_dd_node *nodes,
                         ab_set leaf);

/* The same, roughly. */
double ab_dd_leaf_value(struct ab_dd *dd, ab_set leaf);

/* A leaf of diagrams that are `real`, and its value. It must not be negative. */
ab_set ab_dd_real(struct ab_dd *dd, double value);
double ab_dd_real_value(const struct ab_dd *dd, ab_set leaf);

ab_set ab_dd_power_of_two(struct ab_dd *dd, uint32_t exponent);
ab_set ab_dd_add(struct ab_dd *dd, ab_set a, ab_set b);
ab_set ab_dd_multiply(struct ab_dd *dd, ab_set a, ab_set b);

/* The sum over all assignments to the var set. */
ab_set ab_dd_sum(struct ab_dd *dd, ab_set function, ab_set var_set);

/* Inspection. */

/* Puts the diagram's inner nodes in `dd->visited`, until the next such call. Returns how many. */
uint32_t ab_dd_size(struct ab_dd *dd, ab_set set);

enum {
    AB_DD_BOTH_VALUES = 3
};

/* For each var, sets bit 0 if some member of the set has it off, and bit 1 if some has it on. */
void ab_dd_values(struct ab_dd *dd, ab_set set, uint8_t *values);

/* About the logarithm to base 2 of the share of all assignments that lie in a set. */
double ab_dd_log_share(struct ab_dd *dd, ab_set set);

/* Memory. */

static inline uint32_t
ab_dd_mark(const struct ab_dd *dd)
{
    return dd->count;
}

/* True if collecting back to `mark` is worth its time. */
static inline bool
ab_dd_crowded(const struct ab_dd *dd, uint32_t mark)
{
    return dd->count >= dd->collect_at && dd->count - mark >= dd->count / 4;
}

/* If crowded, frees the nodes made since `mark` that no root needs, and rewrites the roots. */
void ab_dd_collect(struct ab_dd *dd, uint32_t mark, ab_set *roots, size_t count);

/* Copies the roots' nodes to an array for base_free(), and rewrites the roots to index it. */
struct ab_dd_node *ab_dd_export(struct ab_dd *dd, ab_set *roots, size_t count,
                                uint32_t *node_count);

/* The reverse: rewrites roots that index exported nodes to diagrams of `dd`. */
void ab_dd_import(struct ab_dd *dd, const struct ab_dd_node *nodes, uint32_t node_count,
                  ab_set *roots, size_t count);

#endif
