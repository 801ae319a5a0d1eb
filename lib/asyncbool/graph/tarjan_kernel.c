/*
 * Tarjan's search in Pearce's form, with one word for each node:
 *
 *     unseen      its flips, so that entering it needs no other load
 *     finished    FINISHED plus its height
 *     open        a stamp with the top bit set, larger for older nodes
 *
 * Two branch-free maxima over a node's successors then tell what there is to know: the signed one
 * gives the greatest height, and the unsigned one the oldest open node in reach.
 *
 * In a large slab the roots are taken in the order of graph/runs.h.
 *
 * When a good part of a large slab is open at once, the search is inside a giant component, and
 * takes the rest of it from graph/closure.h in one go.
 */
#include "graph/search.h"

#include "base/memory.h"
#include "graph/closure.h"
#include "graph/runs.h"

enum {
    MEMBERS_PER_POLL = 1 << 20,
    LOOK_EVERY = 256,    /* nodes opened between looks at whether to leap */
    LEAP_FROM = 1 << 14, /* states in the slab */
    GIANT_SHARE = 64,    /* a component of less than this part of its slab is not worth a leap */
    SLAB_SHARE = 256,    /* nor a slab of less than this part of its block */
    MOST_MISSES = 2,
    NEAR_BITS = 7,
    RUN_BITS = 8
};

/* A constant, for specialised loops. */
enum shape {
    LIST,
    HYPERCUBE,
    LARGE_HYPERCUBE /* beyond the cache */
};

struct walk {
    const struct ab_slab *slab;
    const ab_graph *graph;
    uint32_t base, *words;
    const uint32_t *seeds; /* the greatest word that each node reaches outside the slab */
    uint32_t seed_mask, stamp;

    /* Nodes wait for their root at the start of the slab's order; components fill it from its end.
     */
    uint32_t *first, *waiting, *end;
    struct ab_tally tally;
    uint32_t giant, misses; /* the least size worth a leap, and the leaps that found less */
};

BASE_INLINE uint32_t
distant_flips(uint32_t flips, enum shape shape)
{
    return shape == LARGE_HYPERCUBE ? flips >> NEAR_BITS << NEAR_BITS : 0;
}

BASE_INLINE void
look_at(struct ab_frame *frame, uint32_t word)
{
    frame->height = BASE_MAX(frame->height, (int32_t)word);
    frame->oldest = BASE_MAX(frame->oldest, word);
}

/* Returns the flips that lead to unseen nodes. */
BASE_INLINE uint32_t
scan_flips(const struct walk *walk, struct ab_frame *frame, uint32_t flips)
{
    uint32_t unseen = 0;

    AB_EACH_FLIP(bit, flips, {
        uint32_t word = walk->words[frame->node ^ bit];
        unseen |= bit & -(uint32_t)(word < AB_FINISHED);
        look_at(frame, word);
    });
    return unseen;
}

/* Looks at the successors that were still unseen last time. */
BASE_INLINE void
scan(const struct walk *walk, struct ab_frame *frame, enum shape shape)
{
    uint32_t left = frame->unseen;

    if (shape == LIST) {
        const uint32_t *targets = walk->graph->edge_target + walk->graph->first_edge[frame->node];
        for (; left > 0 && walk->words[targets[left - 1]] >= AB_FINISHED; left--)
            look_at(frame, walk->words[targets[left - 1]]);
        frame->unseen = left;
        return;
    }
    /* Distant successors are still on their way from memory; a near one gives work meanwhile. */
    uint32_t distant = distant_flips(left, shape);
    frame->unseen = scan_flips(walk, frame, left ^ distant);
    if (distant != 0)
        frame->unseen |= frame->unseen != 0 ? distant : scan_flips(walk, frame, distant);
}

BASE_INLINE struct ab_frame
open_node(struct walk *walk, uint32_t node, enum shape shape)
{
    struct ab_frame frame = {node, walk->words[node], (int32_t)walk->seeds[node & walk->seed_mask],
                             0};

    walk->words[node] = --walk->stamp;
    uint32_t distant = distant_flips(frame.unseen, shape);
    if (distant != 0)
        AB_EACH_FLIP(bit, distant, __builtin_prefetch(&walk->words[node ^ bit]));
    return frame;
}

/* The lowest flip comes first, which keeps the search, and so the order, within the cache. */
BASE_INLINE uint32_t
take_unseen(const struct walk *walk, struct ab_frame *frame, enum shape shape)
{
    uint32_t bit = frame->unseen & -frame->unseen;

    if (shape == LIST)
        return walk->graph->edge_target[walk->graph->first_edge[frame->node] + --frame->unseen];
    frame->unseen ^= bit;
    return frame->node ^ bit;
}

BASE_INLINE ab_status
finish_component(ab_context *ctx, struct walk *walk, uint32_t root, uint32_t word)
{
    uint32_t tag = walk->base | (word == AB_FINISHED + 1 ? AB_TERMINAL : 0);
    uint32_t stamp = walk->words[root], size = 1;

    for (; walk->waiting > walk->first && walk->words[walk->waiting[-1]] <= stamp; size++) {
        uint32_t member = *--walk->waiting;
        walk->words[member] = word;
        *--walk->end = member | tag | AB_CONTINUES;
        BASE_TRY(size % MEMBERS_PER_POLL == 0 ? base_poll(ctx, 0) : AB_OK);
    }
    walk->words[root] = word;
    *--walk->end = root | tag;
    ab_count_component(&walk->tally, size, word);
    return AB_OK;
}

static ab_status leap(ab_context *ctx, struct ab_search *search, struct walk *walk,
                      struct ab_frame *frame, size_t depth);

BASE_INLINE size_t
count_open(const struct walk *walk, size_t depth)
{
    return depth + (size_t)(walk->waiting - walk->first);
}

/* A leap explores further, but each opens a share of the slab, which bounds the nesting. */
/* NOLINTBEGIN(misc-no-recursion) */

/* Finishes the components that `root` reaches. The frames below `floor` are others'. */
BASE_INLINE ab_status
explore(ab_context *ctx, struct ab_search *search, struct walk *walk, uint32_t root, size_t floor,
        enum shape shape)
{
    size_t depth = floor, leap_at = count_open(walk, floor) + walk->giant;
    struct ab_frame frame = open_node(walk, root, shape);

    for (;;) {
        scan(walk, &frame, shape);
        if (__builtin_expect(walk->stamp % LOOK_EVERY == 0, 0)) {
            BASE_TRY(walk->stamp % BASE_POLL_STRIDE == 0 && frame.unseen != 0 ? base_poll(ctx, 0)
                                                                              : AB_OK);
            if (count_open(walk, depth) > leap_at && walk->misses < MOST_MISSES &&
                frame.oldest > walk->words[frame.node] && frame.oldest - walk->stamp > LOOK_EVERY) {
                /* Copies, so that the walk and the frame can stay in registers. */
                struct walk leaping = *walk;
                struct ab_frame top = frame;
                BASE_TRY(leap(ctx, search, &leaping, &top, depth));
                *walk = leaping;
                frame = top;
                leap_at = count_open(walk, depth) + walk->giant;
                continue;
            }
        }
        if (frame.unseen != 0) {
            uint32_t next = take_unseen(walk, &frame, shape);
            BASE_TRY(BASE_RESERVE(ctx, search->frames, search->frame_capacity, depth + 1));
            search->frames[depth++] = frame;
            frame = open_node(walk, next, shape);
            continue;
        }

        if (frame.oldest > walk->words[frame.node]) {
            walk->words[frame.node] = frame.oldest;
            *walk->waiting++ = frame.node;
        } else {
            BASE_TRY(finish_component(ctx, walk, frame.node, (uint32_t)++frame.height));
            frame.oldest = 0;
        }
        BASE_TRY(base_poll_loop(ctx, search->unpolled++));
        if (depth-- == floor)
            return AB_OK;
        const struct ab_frame *parent = &search->frames[depth];
        frame =
            (struct ab_frame){parent->node, parent->unseen, BASE_MAX(parent->height, frame.height),
                              BASE_MAX(parent->oldest, frame.oldest)};
    }
}

/* Makes a stretch's unseen members wait, as if the frame's node had found them. Counts all. */
static uint32_t
enlist(struct walk *walk, const uint32_t *members, const struct ab_stretch *at,
       struct ab_frame *frame)
{
    const struct ab_block *block = walk->slab->block;
    uint32_t *words = walk->words, *waiting = walk->waiting, stamp = words[frame->node];
    uint32_t leaving = block->leaving[at->first >> block->fibre_bits], count = 0, oldest = 0,
             height = 0;

    for (uint32_t node = at->first; node < at->first + at->count; node++) {
        uint32_t member = -(uint32_t)ab_bitmap_has(members, node), word = words[node];
        uint32_t unseen = member & -(uint32_t)(word < AB_FINISHED),
                 outside = walk->seeds[node & walk->seed_mask];
        for (uint32_t left = walk->seed_mask == 0 ? leaving : 0; left != 0; left &= left - 1)
            outside = BASE_MAX(outside, words[node ^ (left & -left)]);
        height = BASE_MAX(height, outside & member);
        oldest = BASE_MAX(oldest, word & member);
        words[node] = (stamp & unseen) | (word & ~unseen);
        *waiting = node;
        waiting += unseen & 1;
        count += member & 1;
    }
    walk->waiting = waiting;
    frame->height = BASE_MAX(frame->height, (int32_t)height);
    frame->oldest = BASE_MAX(frame->oldest, oldest);
    return count;
}

/* What the component reaches cannot lead back to any open node, so each search of it ends. */
static ab_status
take_closure(ab_context *ctx, struct ab_search *search, struct walk *walk,
             const struct ab_closure *closure, struct ab_frame *frame, size_t depth)
{
    const uint32_t *waiting = walk->waiting;
    uint32_t size = 0;

    for (struct ab_stretch at = {0}; ab_next_stretch(walk->slab, &at);) {
        size +=
            closure->touched[at.first / AB_BATCH] ? enlist(walk, closure->members, &at, frame) : 0;
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    walk->misses += size < walk->giant;
    BASE_TRY(ab_poll_states(ctx, &search->unpolled, (uint32_t)(walk->waiting - waiting)));

    for (struct ab_stretch at = {0}; ab_next_stretch(walk->slab, &at);) {
        for (uint32_t node = at.first;
             closure->touched[at.first / AB_BATCH] && node < at.first + at.count; node++) {
            uint32_t reached = -(uint32_t)ab_bitmap_has(closure->reached, node);
            if ((walk->words[node] | ~reached) < AB_FINISHED)
                BASE_TRY(explore(ctx, search, walk, node, depth, LARGE_HYPERCUBE));
            frame->height = BASE_MAX(frame->height, (int32_t)(walk->words[node] & reached));
        }
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    return AB_OK;
}

static ab_status
leap(ab_context *ctx, struct ab_search *search, struct walk *walk, struct ab_frame *frame,
     size_t depth)
{
    struct ab_closure closure = {0};
    bool found = false;
    ab_status status =
        BASE_SIMD_NAME(ab_find_closure)(ctx, walk->slab->block, frame->node, &closure, &found);

    if (status == AB_OK && found)
        status = take_closure(ctx, search, walk, &closure, frame, depth);
    else
        walk->misses = MOST_MISSES;
    ab_closure_clear(&closure);
    return status;
}

/* NOLINTEND(misc-no-recursion) */

BASE_INLINE ab_status
explore_all(ab_context *ctx, struct ab_search *search, struct walk walk, enum shape shape)
{
    for (struct ab_stretch at = {0}; ab_next_stretch(walk.slab, &at);) {
        for (uint32_t node = at.first; node < at.first + at.count; node++)
            if (walk.words[node] < AB_FINISHED)
                BASE_TRY(explore(ctx, search, &walk, node, 0, shape));
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    search->tally = walk.tally;
    return AB_OK;
}

/* The runs count from `base`. A hole's flag is no flip. */
static ab_status
order_roots(ab_context *ctx, const struct walk *walk, uint32_t base, uint32_t count,
            struct ab_run_order *order)
{
    uint32_t *flips = BASE_NEW(ctx, uint32_t, count);
    ab_status status = flips != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t run = 0; run < count && status == AB_OK; run++)
        flips[run] = AB_NO_RUN;
    for (struct ab_stretch at = {0}; status == AB_OK && ab_next_stretch(walk->slab, &at);) {
        for (size_t first = at.first; first < at.first + at.count; first += 1U << RUN_BITS) {
            uint32_t used = 0;
            for (size_t i = 0; i < 1U << RUN_BITS; i++)
                used |= walk->words[first + i];
            flips[(first - base) >> RUN_BITS] = (used & AB_NODE_MASK) >> RUN_BITS;
        }
        status = ab_poll_stretch(ctx, &at);
    }
    if (status == AB_OK)
        status = ab_order_runs(ctx, flips, count, order);
    base_free(flips);
    return status;
}

/* Takes the roots so that most of what each reaches is finished, and the rest is near. */
static ab_status
explore_by_runs(ab_context *ctx, struct ab_search *search, struct walk walk)
{
    const struct ab_block *block = walk.slab->block;
    bool alone = walk.slab->fibre_count == 1;
    uint32_t base = alone ? ab_slab_fibre(walk.slab, 0) : 0;
    uint32_t count = (alone ? block->fibre_nodes : block->node_count) >> RUN_BITS;
    struct ab_run_order order = {0};
    ab_status status = order_roots(ctx, &walk, base, count, &order);

    for (uint32_t i = 0; status == AB_OK && i < order.first[order.group_count]; i++) {
        uint32_t first = base + (order.runs[i] << RUN_BITS);
        for (uint32_t node = first; node < first + (1U << RUN_BITS) && status == AB_OK; node++)
            if (walk.words[node] < AB_FINISHED)
                status = explore(ctx, search, &walk, node, 0, LARGE_HYPERCUBE);
    }
    search->tally = walk.tally;
    ab_run_order_clear(&order);
    return status;
}

/* A hole keeps its flag, which makes it look open; no edge leads to one. */
static ab_status
mark_unseen(ab_context *ctx, const struct ab_slab *slab, uint32_t flip_mask,
            uint32_t *restrict words)
{
    const struct ab_block *block = slab->block;

    for (uint32_t node = 0; block->flips == NULL && node < block->node_count; node++)
        words[node] = ab_graph_degree(block->graph, node);
    for (struct ab_stretch at = {0}; block->flips != NULL && ab_next_stretch(slab, &at);) {
        for (size_t node = at.first; node < at.first + at.count; node++)
            words[node] = block->flips[node] & (flip_mask | AB_HOLE);
        BASE_TRY(ab_poll_stretch(ctx, &at));
    }
    return AB_OK;
}

ab_status
BASE_SIMD_NAME(ab_tarjan)(ab_context *ctx, struct ab_search *search, const struct ab_slab *slab,
                          const uint32_t *seeds, uint32_t *words)
{
    static const uint32_t no_seed = AB_FINISHED;
    const struct ab_block *block = slab->block;
    bool leaps = block->flips != NULL && slab->state_count >= LEAP_FROM &&
                 slab->state_count >= block->node_count / SLAB_SHARE;
    struct walk walk = {.slab = slab,
                        .graph = block->graph,
                        .base = block->base,
                        .words = words,
                        .seeds = seeds != NULL ? seeds : &no_seed,
                        .seed_mask = seeds != NULL ? block->fibre_nodes - 1 : 0,
                        .first = slab->order,

                        .waiting = slab->order,
                        .end = slab->order + slab->state_count,
                        .tally = search->tally,
                        .giant = slab->state_count / GIANT_SHARE,
                        .misses = leaps ? 0 : MOST_MISSES};

    BASE_TRY(mark_unseen(ctx, slab, seeds != NULL ? walk.seed_mask : AB_NODE_MASK, words));
    if (block->flips == NULL)
        return explore_all(ctx, search, walk, LIST);
    if (slab->state_count >= AB_CACHED_STATES && block->fibre_bits >= RUN_BITS &&
        (leaps || slab->fibre_count == 1))
        return explore_by_runs(ctx, search, walk);
    return slab->state_count < AB_CACHED_STATES ? explore_all(ctx, search, walk, HYPERCUBE)
                                                : explore_all(ctx, search, walk, LARGE_HYPERCUBE);
}
