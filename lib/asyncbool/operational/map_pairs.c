/*
 * Settles what the first pass left in doubt. A sensitive state's *context* is its pattern on the
 * rule's regulators other than the source. An interaction is necessary where one context can be
 * reached at both values of the source.
 */
#include "base/memory.h"
#include "operational/map.h"
#include "operational/rows.h"

#include <string.h>

/* Once the doubts are listed, the spare word holds those below which a node lies. */
enum {
    BELOW = AB_EVIDENCE_KINDS
};

enum {
    COUNTED_AT_ONCE = 4096
};

struct below {
    uint32_t entry, doubts;
};

struct member {
    uint32_t entry;   /* as in the DAG's order */
    uint32_t context; /* AB_NO_ROW unless it is sensitive; later, its number among the pairs */
    unsigned on;      /* an index into evidence, which clang gets wrong for a bool */
};

struct settling {
    ab_context *ctx;
    const struct ab_map_batch *batch;
    const struct ab_block *block;
    ab_evidence *reach;

    struct below *below; /* the states below any doubt, in order */
    size_t below_count, below_capacity;

    /* Of the interaction at hand. */
    struct member *members;
    size_t member_count, member_capacity;
    struct ab_rows contexts; /* noting the values of the source with which each occurs */
    uint64_t *row;
};

/* In a block of all states, each context is that of equally many nodes. */
static bool
has_one_context(const struct settling *job, unsigned bit)
{
    const struct ab_block *block = job->block;
    const struct ab_regulators *all = job->batch->regulators;
    const uint32_t *own = job->batch->own[AB_SENSITIVE_OFF] + block->base;
    uint32_t target = job->batch->entries[bit].target, each = block->node_count, sensitive = 0;

    if (ab_graph_is_list(block->graph))
        return false;
    for (size_t at = all->first[target]; at < all->first[target + 1]; at++)
        each >>= (block->graph->node_bit[all->variables[at]] & block->node_mask) != 0;
    for (size_t first = 0; first < block->node_count && sensitive <= each; first += COUNTED_AT_ONCE)
        for (size_t node = first; node < BASE_MIN(first + COUNTED_AT_ONCE, block->node_count);
             node++)
            sensitive += own[node] >> bit & 1;
    return sensitive == each;
}

/* With one context, as under AND and OR, any two sensitive states are a pair. */
static ab_status
settle_single_contexts(const struct settling *job, uint32_t *doubts)
{
    uint32_t single = 0;

    for (uint32_t left = *doubts; left != 0; left &= left - 1) {
        single |= has_one_context(job, (unsigned)__builtin_ctz(left)) ? left & -left : 0;
        BASE_TRY(base_poll(job->ctx, 0));
    }
    for (size_t node = 0; node < job->block->node_count && single != 0; node++)
        job->reach[node][AB_SENSITIVE_FLIP] |= ab_in_doubt(job->reach[node]) & single;
    *doubts &= ~single;
    return AB_OK;
}

/* A state that can reach no sensitive one has nothing to tell, and is left out. */
static ab_status
list_below(struct settling *job)
{
    const struct ab_block *block = job->block;

    for (uint32_t at = 0, size; at < block->state_count; at += size) {
        const uint32_t *entries = block->order + at;
        ab_evidence reached = job->reach[entries[0] & block->node_mask];
        uint32_t above = ab_in_doubt(reached);
        size = ab_component_size(entries);
        for (uint32_t i = 0; i < size; i++) {
            ab_evidence *own = &job->reach[entries[i] & block->node_mask];
            above |= (*own)[BELOW];
            (*own)[BELOW] = 0;
            BASE_TRY(base_poll_loop(job->ctx, at + i));
        }
        above &= reached[AB_SENSITIVE_OFF] | reached[AB_SENSITIVE_ON];
        if (above == 0)
            continue;
        BASE_TRY(BASE_RESERVE(job->ctx, job->below, job->below_capacity, job->below_count + size));
        for (uint32_t i = 0; i < size; i++) {
            job->below[job->below_count++] = (struct below){entries[i], above};
            job->reach[entries[i] & block->node_mask][BELOW] = above;
            for (struct ab_edge edge = ab_edges(block->graph, entries[i] & AB_NODE_MASK);
                 ab_next_edge(&edge);)
                job->reach[edge.target & block->node_mask][BELOW] |= above;
            BASE_TRY(base_poll_loop(job->ctx, at + i));
        }
    }
    return AB_OK;
}

static ab_status
find_context(struct settling *job, const struct ab_map_entry *interaction, struct member *member)
{
    const struct ab_regulators *all = job->batch->regulators;
    const uint32_t *regulators = all->variables + all->first[interaction->target];

    for (uint32_t i = 0; i < job->contexts.width; i++)
        ab_put_bit(
            job->row, i,
            regulators[i] != interaction->source &&
                ab_graph_value(job->block->graph, member->entry & AB_NODE_MASK, regulators[i]));
    BASE_TRY(ab_rows_add(job->ctx, &job->contexts, job->row, &member->context));
    *ab_row_note(&job->contexts, member->context) |= 1U << member->on;
    return AB_OK;
}

static ab_status
list_members(struct settling *job, unsigned bit)
{
    const struct ab_map_entry *interaction = &job->batch->entries[bit];
    const size_t *first = job->batch->regulators->first + interaction->target;

    ab_state_set_clear(&job->contexts.table);
    job->contexts = ab_rows_empty((uint32_t)(first[1] - first[0]));
    memset(job->row, 0, job->contexts.words * sizeof *job->row);
    job->member_count = 0;
    for (size_t at = 0; at < job->below_count; at++) {
        uint32_t entry = job->below[at].entry, node = entry & AB_NODE_MASK;
        BASE_TRY(base_poll_loop(job->ctx, at));
        if (!(job->below[at].doubts >> bit & 1))
            continue;
        BASE_TRY(BASE_RESERVE(job->ctx, job->members, job->member_capacity, job->member_count + 1));
        struct member *member = &job->members[job->member_count++];
        *member =
            (struct member){entry, AB_NO_ROW, job->batch->own[AB_SENSITIVE_ON][node] >> bit & 1};
        if (member->on || (job->batch->own[AB_SENSITIVE_OFF][node] >> bit & 1))
            BASE_TRY(find_context(job, interaction, member));
    }
    return AB_OK;
}

/* Numbers the contexts that occur at both values, forgets the others, and returns their count. */
static uint32_t
number_pairs(struct settling *job)
{
    uint32_t pairs = 0;

    for (uint32_t context = 0; context < job->contexts.table.count; context++) {
        uint64_t *note = ab_row_note(&job->contexts, context);
        *note = *note == 3 ? pairs++ : AB_NO_ROW;
    }
    for (size_t at = 0; at < job->member_count; at++)
        if (job->members[at].context != AB_NO_ROW)
            job->members[at].context =
                (uint32_t)*ab_row_note(&job->contexts, job->members[at].context);
    return pairs;
}

/* Spreads the 32 pairs from `first` on backwards, in the first two words of the evidence. */
static ab_status
spread_pairs(const struct settling *job, unsigned bit, uint32_t first)
{
    const struct ab_block *block = job->block;

    for (size_t at = 0; at < job->member_count; at++) {
        const struct member *member = &job->members[at];
        ab_evidence *own = &job->reach[member->entry & block->node_mask];
        (*own)[AB_SENSITIVE_OFF] = (*own)[AB_SENSITIVE_ON] = 0;
        if (member->context - first < 32)
            (*own)[member->on] = 1U << (member->context - first);
    }
    for (size_t at = job->member_count; at > 0;) {
        size_t end = at;
        ab_evidence reached = {0};
        do {
            uint32_t node = job->members[--at].entry & AB_NODE_MASK;
            reached |= job->reach[node & block->node_mask];
            for (struct ab_edge edge = ab_edges(block->graph, node); ab_next_edge(&edge);) {
                ab_evidence next = job->reach[edge.target & block->node_mask];
                reached |= next & -(next[BELOW] >> bit & 1);
            }
            BASE_TRY(base_poll_loop(job->ctx, at));
        } while (job->members[at].entry & AB_CONTINUES);
        if (reached[AB_SENSITIVE_OFF] & reached[AB_SENSITIVE_ON])
            reached[AB_SENSITIVE_FLIP] |= 1U << bit;
        while (end > at) {
            ab_evidence *own = &job->reach[job->members[--end].entry & block->node_mask];
            reached[BELOW] = (*own)[BELOW];
            *own = reached;
        }
    }
    return base_poll(job->ctx, 0);
}

static ab_status
settle(struct settling *job, uint32_t doubts)
{
    BASE_TRY(settle_single_contexts(job, &doubts));
    if (doubts != 0)
        BASE_TRY(list_below(job));
    for (; doubts != 0; doubts &= doubts - 1) {
        unsigned bit = (unsigned)__builtin_ctz(doubts);
        BASE_TRY(list_members(job, bit));
        for (uint32_t first = 0, pairs = number_pairs(job); first < pairs; first += 32)
            BASE_TRY(spread_pairs(job, bit, first));
    }
    return AB_OK;
}

ab_status
ab_map_settle(ab_context *ctx, const struct ab_map_batch *batch, const struct ab_block *block,
              uint32_t doubts, ab_evidence *reach)
{
    struct settling job = {
        .ctx = ctx,
        .batch = batch,
        .block = block,
        .reach = reach,
        .row = BASE_NEW(ctx, uint64_t, block->graph->network->variable_count / 64 + 1),
    };
    ab_status status = job.row != NULL ? settle(&job, doubts) : AB_ERR_NO_MEMORY;

    ab_state_set_clear(&job.contexts.table);
    base_free(job.row);
    base_free(job.below);
    base_free(job.members);
    return status;
}
