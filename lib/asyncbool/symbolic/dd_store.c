/* The nodes of the diagrams: their tables, growth and collection. */
#include "base/memory.h"
#include "symbolic/dd_inside.h"

#include <string.h>

enum {
    STEPS_PER_POLL = 1 << 10,
    ENTRIES_PER_POLL = 1 << 16,
    FIRST_CAPACITY = 1 << 9,
    SMALL_CAPACITY = 1 << 13, /* below it, the tables grow fourfold */
    MAX_CAPACITY = 1 << (DD_SET_BITS - 1),
    /* Below this many nodes the tables fit the caches, and collecting gains nothing. */
    FIRST_COLLECTION = 3 << 15,
    /* A node, its two slots, its mark and half a memo. */
    NODE_BYTES = sizeof(struct ab_dd_node) + 3 * sizeof(uint32_t) + sizeof(struct ab_dd_memo) / 2
};

static const struct ab_dd_node zero = {AB_DD_LIMB, 0, 0};

void *
ab_dd_alloc(struct ab_dd *dd, uint64_t count, size_t size)
{
    void *block = ab_dd_ok(dd) ? base_alloc(dd->ctx, count, size) : NULL;

    if (block == NULL && ab_dd_ok(dd))
        dd->status = AB_ERR_NO_MEMORY;
    return block;
}

bool
ab_dd_poll(struct ab_dd *dd)
{
    dd->poll_at = dd->steps + STEPS_PER_POLL;
    if (ab_dd_ok(dd))
        dd->status = base_poll(dd->ctx, 0);
    if (ab_dd_ok(dd) && dd->steps > dd->budget)
        dd->status = AB_ERR_TOO_LARGE;
    return ab_dd_ok(dd);
}

bool
ab_dd_resume(struct ab_dd *dd, uint64_t budget)
{
    bool spent = dd->status == AB_ERR_TOO_LARGE;

    dd->budget = budget;
    if (spent)
        dd->status = AB_OK;
    return spent;
}

/* For passes over the tables, which cannot be resumed and so ignore the budget. */
static inline bool
may_go_on(struct ab_dd *dd, uint32_t position)
{
    if (position % ENTRIES_PER_POLL == ENTRIES_PER_POLL - 1 && ab_dd_ok(dd))
        dd->status = base_poll(dd->ctx, 0);
    return ab_dd_ok(dd);
}

/*
 * All tables share one block, which begins with the memos. Every step reads them at random, and
 * together they are large enough for huge pages long before any one of them is.
 */
static bool
allocate_tables(struct ab_dd *dd, uint32_t capacity)
{
    struct ab_dd_memo *block = ab_dd_alloc(dd, capacity, NODE_BYTES);

    if (block == NULL)
        return false;
    dd->capacity = capacity;
    dd->memos = block;
    dd->memo_mask = capacity / 2 - 1;
    dd->nodes = (struct ab_dd_node *)(block + capacity / 2);
    dd->table = (uint32_t *)(dd->nodes + capacity);
    dd->marks = dd->table + 2 * (size_t)capacity;
    return true;
}

/* Collects sooner when the tables can no longer double. */
static void
schedule_collection(struct ab_dd *dd)
{
    uint64_t most = dd->capacity;

    while (2 * most * NODE_BYTES * 3 / 2 <=
           base_memory_left(dd->ctx) + (uint64_t)dd->capacity * NODE_BYTES)
        most *= 2;
    most = BASE_MIN(most, MAX_CAPACITY);
    dd->collect_at = (uint32_t)BASE_MIN(BASE_MAX(4 * (uint64_t)dd->count, FIRST_COLLECTION),
                                        (dd->count + most) / 2);
}

ab_status
ab_dd_open(ab_context *ctx, uint32_t var_count, struct ab_dd *dd)
{
    *dd = (struct ab_dd){.ctx = ctx, .var_count = var_count, .budget = UINT64_MAX, .count = 1};
    dd->frames = AB_DD_NEW(dd, struct ab_dd_frame, (uint64_t)var_count + 8);
    if (allocate_tables(dd, FIRST_CAPACITY)) {
        dd->nodes[0] = zero;
        schedule_collection(dd);
    }
    return dd->status;
}

void
ab_dd_close(struct ab_dd *dd)
{
    base_free(dd->memos);
    base_free(dd->frames);
    base_free(dd->visited);
    ab_number_clear(&dd->operands[0]);
    ab_number_clear(&dd->operands[1]);
    *dd = (struct ab_dd){0};
}

static inline void
enter_node(struct ab_dd *dd, uint32_t number)
{
    const struct ab_dd_node *node = &dd->nodes[number];
    uint32_t hash = dd_hash(node->var, node->low, node->high), mask = 2 * dd->capacity - 1;
    uint32_t slot = hash & mask;

    while (dd->table[slot] != 0)
        slot = (slot + 1) & mask;
    dd->table[slot] = (hash & ~mask) | number;
}

bool
ab_dd_grow(struct ab_dd *dd)
{
    struct ab_dd old = *dd;
    uint32_t capacity = dd->capacity * (dd->capacity < SMALL_CAPACITY ? 4 : 2);

    if (!ab_dd_ok(dd))
        return false;
    if (capacity > MAX_CAPACITY) {
        dd->status = base_fail(dd->ctx, AB_ERR_NO_MEMORY,
                               "a decision diagram has outgrown %d nodes", MAX_CAPACITY);
        return false;
    }
    if (!allocate_tables(dd, capacity))
        return false;
    dd->nodes[0] = zero;
    for (uint32_t i = 1; i < dd->count && may_go_on(dd, i); i++) {
        dd->nodes[i] = old.nodes[i];
        enter_node(dd, i);
    }
    for (uint32_t i = 0; i <= old.memo_mask && may_go_on(dd, i); i++)
        *dd_memo(dd, old.memos[i].key) = old.memos[i];
    if (!ab_dd_ok(dd)) { /* the diagrams stay readable */
        base_free(dd->memos);
        old.status = dd->status;
        *dd = old;
        return false;
    }
    base_free(old.memos);
    return true;
}

ab_set
ab_dd_branch(struct ab_dd *dd, uint32_t var, ab_set low, ab_set high)
{
    return ab_dd_ok(dd) ? dd_branch(dd, var, low, high) : AB_DD_FALSE;
}

ab_set
ab_dd_variable(struct ab_dd *dd, uint32_t var)
{
    return ab_dd_branch(dd, var, AB_DD_FALSE, AB_DD_TRUE);
}

ab_set
ab_dd_var_set(struct ab_dd *dd, const uint32_t *vars, size_t count)
{
    ab_set var_set = AB_DD_TRUE;

    while (count-- > 0)
        var_set = ab_dd_branch(dd, vars[count], AB_DD_FALSE, var_set);
    return var_set;
}

static inline uint32_t
visit(struct ab_dd *dd, ab_set set, uint32_t count)
{
    if (dd->marks[set >> 1] != 0 || ab_dd_is_leaf(dd->nodes, set))
        return count;
    dd->marks[set >> 1] = 1;
    dd->visited[count] = set >> 1;
    return count + 1;
}

uint32_t
ab_dd_size(struct ab_dd *dd, ab_set set)
{
    uint32_t count = 0;

    if (ab_dd_ok(dd))
        dd->status = BASE_RESERVE(dd->ctx, dd->visited, dd->visited_capacity, dd->count);
    if (!ab_dd_ok(dd))
        return 0;
    count = visit(dd, set, count);
    for (uint32_t i = 0; i < count && may_go_on(dd, i); i++) {
        count = visit(dd, dd->nodes[dd->visited[i]].low, count);
        count = visit(dd, dd->nodes[dd->visited[i]].high, count);
    }
    for (uint32_t i = 0; i < count; i++)
        dd->marks[dd->visited[i]] = 0;
    return count;
}

/* Follows an edge from just above `var`. `skips` sums to the number of edges that pass a var. */
static uint32_t
follow_edge(struct ab_dd *dd, uint32_t var, ab_set set, int32_t *skips, ab_set *queue,
            uint32_t count)
{
    uint32_t seen = 1U << (set & 1);

    skips[var]++;
    skips[BASE_MIN(dd_top(dd, set), dd->var_count)]--;
    if (set != AB_DD_TRUE && !(dd->marks[set >> 1] & seen)) {
        dd->marks[set >> 1] |= seen;
        queue[count++] = set;
    }
    return count;
}

void
ab_dd_values(struct ab_dd *dd, ab_set set, uint8_t *values)
{
    ab_set *queue = AB_DD_NEW(dd, ab_set, 2 * (uint64_t)ab_dd_size(dd, set));
    int32_t *skips = AB_DD_NEW(dd, int32_t, (uint64_t)dd->var_count + 1), passing = 0;
    uint32_t count = 0;

    memset(values, 0, dd->var_count);
    if (queue != NULL && skips != NULL && set != AB_DD_FALSE)
        count = follow_edge(dd, 0, set, skips, queue, count);
    for (uint32_t i = 0; i < count && may_go_on(dd, i); i++) {
        uint32_t var = dd_top(dd, queue[i]);
        for (int value = 0; value < 2; value++) {
            ab_set child = ab_dd_child(dd->nodes, queue[i], value);
            if (child == AB_DD_FALSE)
                continue;
            values[var] |= (uint8_t)(1 << value);
            count = follow_edge(dd, var + 1, child, skips, queue, count);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        dd->marks[queue[i] >> 1] = 0;
    for (uint32_t var = 0; skips != NULL && var < dd->var_count; var++)
        values[var] |= (passing += skips[var]) > 0 ? AB_DD_BOTH_VALUES : 0;
    dd->steps += count;
    base_free(queue);
    base_free(skips);
}

/* Where a set has gone, once marks from `first` on hold new numbers; DD_NONE if it died. */
static inline ab_set
moved(const struct ab_dd *dd, uint32_t first, ab_set set)
{
    if (set >> 1 < first)
        return set;
    return dd->marks[set >> 1] == 0 ? DD_NONE : 2 * dd->marks[set >> 1] | (set & 1);
}

/* Marks what the roots need from `first` on, in one sweep since children come first. */
static uint32_t
mark_live(struct ab_dd *dd, uint32_t first, const ab_set *roots, size_t count)
{
    uint32_t live = 0;

    for (size_t i = 0; i < count; i++)
        dd->marks[roots[i] >> 1] = 1;
    for (uint32_t i = dd->count; i-- > first && may_go_on(dd, i);) {
        if (dd->marks[i] != 0 && dd->nodes[i].var != AB_DD_LIMB)
            dd->marks[dd->nodes[i].low >> 1] = dd->marks[dd->nodes[i].high >> 1] = 1;
        live += dd->marks[i];
    }
    return live;
}

/* Packs the marked nodes into `target`, which may be their own array. */
static void
pack_live(struct ab_dd *dd, uint32_t first, struct ab_dd_node *target, ab_set *roots, size_t count)
{
    uint32_t next = first;

    for (uint32_t i = first; i < dd->count && may_go_on(dd, i); i++) {
        if (dd->marks[i] == 0)
            continue;
        struct ab_dd_node node = dd->nodes[i];
        if (node.var != AB_DD_LIMB) {
            node.low = moved(dd, first, node.low);
            node.high = moved(dd, first, node.high);
        }
        dd->marks[i] = next;
        target[next++] = node;
    }
    for (size_t i = 0; i < count; i++)
        roots[i] = ab_dd_ok(dd) ? moved(dd, first, roots[i]) : AB_DD_FALSE;
}

/* Keeps the memos whose diagrams all live. They wait in the table, which is rebuilt next. */
static void
move_memos(struct ab_dd *dd, uint32_t first)
{
    struct ab_dd_memo *kept = (struct ab_dd_memo *)dd->table;
    uint32_t count = 0;

    for (uint32_t i = 0; i <= dd->memo_mask && may_go_on(dd, i); i++) {
        struct dd_task key = dd->memos[i].key;
        enum dd_operation operation = key.a >> DD_SET_BITS | key.b >> DD_SET_BITS << 3;
        ab_set result = operation == DD_SHARE ? DD_NONE : moved(dd, first, dd->memos[i].result);
        struct dd_task task = {moved(dd, first, key.a & DD_SET_MASK), key.b & DD_SET_MASK, key.c};

        dd->memos[i] = (struct ab_dd_memo){{0, 0, 0}, 0};
        if (operation == 0 || task.a == DD_NONE || result == DD_NONE)
            continue;
        if (operation < DD_NARROW)
            task.b = moved(dd, first, task.b);
        task.c = moved(dd, first, task.c);
        if (task.b != DD_NONE && task.c != DD_NONE)
            kept[count++] = (struct ab_dd_memo){dd_key(operation, task), result};
    }
    for (uint32_t i = 0; i < count && may_go_on(dd, i); i++)
        *dd_memo(dd, kept[i].key) = kept[i];
}

void
ab_dd_collect(struct ab_dd *dd, uint32_t mark, ab_set *roots, size_t count)
{
    if (!ab_dd_ok(dd) || !ab_dd_crowded(dd, mark))
        return;
    uint32_t live = mark_live(dd, mark, roots, count);

    pack_live(dd, mark, dd->nodes, roots, count);
    move_memos(dd, mark);
    if (!ab_dd_ok(dd))
        return;
    memset(dd->marks, 0, dd->count * sizeof *dd->marks);
    memset(dd->table, 0, 2 * (size_t)dd->capacity * sizeof *dd->table);
    dd->count = mark + live;
    for (uint32_t i = 1; i < dd->count && may_go_on(dd, i); i++)
        enter_node(dd, i);
    schedule_collection(dd);
}

struct ab_dd_node *
ab_dd_export(struct ab_dd *dd, ab_set *roots, size_t count, uint32_t *node_count)
{
    if (!ab_dd_ok(dd))
        return NULL;
    *node_count = 1 + mark_live(dd, 1, roots, count);

    struct ab_dd_node *nodes = AB_DD_NEW(dd, struct ab_dd_node, *node_count);
    if (nodes == NULL)
        return NULL;
    nodes[0] = zero;
    pack_live(dd, 1, nodes, roots, count);
    memset(dd->marks, 0, dd->count * sizeof *dd->marks);
    if (ab_dd_ok(dd))
        return nodes;
    base_free(nodes);
    return NULL;
}

void
ab_dd_import(struct ab_dd *dd, const struct ab_dd_node *nodes, uint32_t node_count, ab_set *roots,
             size_t count)
{
    ab_set *sets = AB_DD_NEW(dd, ab_set, node_count);

    for (uint32_t i = 1; sets != NULL && i < node_count && may_go_on(dd, i); i++) {
        struct ab_dd_node node = nodes[i];
        if (node.var != AB_DD_LIMB) {
            node.low = sets[node.low >> 1] | (node.low & 1);
            node.high = sets[node.high >> 1] | (node.high & 1);
        }
        sets[i] = dd_intern(dd, node.var, node.low, node.high);
    }
    for (size_t i = 0; i < count; i++)
        roots[i] = sets != NULL && ab_dd_ok(dd) ? sets[roots[i] >> 1] | (roots[i] & 1) : 0;
    base_free(sets);
}
