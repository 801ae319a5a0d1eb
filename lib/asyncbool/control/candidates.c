/*
 * A search in depth. Where a clause rules out the holds chosen so far, one of its escapes must
 * follow, so the search branches on the clause that has the fewest left.
 */
#include "control/candidates.h"

#include "base/memory.h"

#include <string.h>

#define NO_HOLD UINT32_MAX

enum {
    WORDS_PER_POLL = 1 << 16
};

struct ab_candidate_node {
    uint64_t *chosen, *open; /* the holds so far, and those that may still be added */
    uint64_t *branches;      /* one of these must be */
    uint64_t *packed;        /* the escapes of some clauses that share none */
    unsigned packed_count;   /* and so need as many more holds */
    uint32_t *clauses;       /* those that may still rule out a set below this node */
    size_t count, capacity;
    size_t read; /* of all the clauses */
};

static struct ab_clause
clause_at(const struct ab_candidates *c, size_t number)
{
    uint64_t *first = c->clauses + 2 * c->words * number;
    return (struct ab_clause){first, first + c->words};
}

static inline unsigned
count_common(const uint64_t *a, const uint64_t *b, size_t words)
{
    unsigned count = 0;

    for (size_t w = 0; w < words; w++)
        for (uint64_t bits = a[w] & b[w]; bits != 0; bits &= bits - 1)
            count++;
    return count;
}

static inline uint32_t
first_common(const uint64_t *a, const uint64_t *b, size_t words)
{
    for (size_t w = 0; w < words; w++)
        if ((a[w] & b[w]) != 0)
            return (uint32_t)(64 * w) + (uint32_t)__builtin_ctzll(a[w] & b[w]);
    return NO_HOLD;
}

static void
close_hold(struct ab_candidate_node *node, size_t hold)
{
    node->open[hold / 64] &= ~((uint64_t)1 << hold % 64);
}

ab_status
ab_candidates_open(ab_context *ctx, const struct ab_menu *menu, unsigned most,
                   struct ab_candidates *c)
{
    *c = (struct ab_candidates){.ctx = ctx,
                                .menu = menu,
                                .words = menu->count / 64 + 1,
                                .most = most,
                                .holds = BASE_NEW(ctx, uint32_t, most),
                                .path = BASE_NEW(ctx, struct ab_candidate_node, most)};
    return c->holds != NULL && c->path != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_candidates_close(struct ab_candidates *c)
{
    for (unsigned depth = 0; c->path != NULL && depth < c->most; depth++) {
        base_free(c->path[depth].chosen);
        base_free(c->path[depth].open);
        base_free(c->path[depth].branches);
        base_free(c->path[depth].packed);
        base_free(c->path[depth].clauses);
    }
    base_free(c->path);
    base_free(c->holds);
    base_free(c->clauses);
}

ab_status
ab_candidates_draft(struct ab_candidates *c, struct ab_clause *clause)
{
    if (c->clause_count == UINT32_MAX)
        return base_fail(c->ctx, AB_ERR_NO_MEMORY, "there are over 4 billion counter-examples");
    BASE_TRY(BASE_RESERVE(c->ctx, c->clauses, c->clause_capacity,
                          2 * (uint64_t)c->words * (c->clause_count + 1)));
    *clause = clause_at(c, c->clause_count);
    memset(clause->required, 0, 2 * c->words * sizeof *c->clauses);
    return AB_OK;
}

/* One that requires the most holds allowed rules out only the set that it came from. */
void
ab_candidates_keep(struct ab_candidates *c)
{
    const uint64_t *required = clause_at(c, c->clause_count).required;

    c->clause_count += count_common(required, required, c->words) < c->most;
}

static inline bool
may_apply(const struct ab_candidate_node *node, struct ab_clause clause, size_t words)
{
    uint64_t against = 0;

    for (size_t w = 0; w < words; w++)
        against |= (clause.escapes[w] & node->chosen[w]) |
                   (clause.required[w] & ~(node->chosen[w] | node->open[w]));
    return against == 0;
}

/* Notes that one of these holds must follow. */
static inline void
demand(struct ab_candidate_node *node, const uint64_t *escapes, size_t words)
{
    if (count_common(escapes, node->open, words) < count_common(node->branches, node->open, words))
        memcpy(node->branches, escapes, words * sizeof *escapes);
    if (first_common(escapes, node->packed, words) != NO_HOLD)
        return;
    for (size_t w = 0; w < words; w++)
        node->packed[w] |= escapes[w] & node->open[w];
    node->packed_count++;
}

/* Narrows a node that has room for so many more holds. True if the nodes below need the clause. */
static inline bool
apply(struct ab_candidate_node *node, struct ab_clause clause, unsigned room, size_t words)
{
    unsigned missing = count_common(clause.required, node->open, words);

    if (missing == 1 && (room == 1 || first_common(clause.escapes, node->open, words) == NO_HOLD)) {
        close_hold(node, first_common(clause.required, node->open, words));
        return false;
    }
    if (missing == 0 && room == 1) {
        for (size_t w = 0; w < words; w++)
            node->open[w] &= clause.escapes[w];
    } else if (missing == 0) {
        demand(node, clause.escapes, words);
    }
    return room > 1 && missing <= room;
}

/* Applies to the last node some clauses of a list or, without one, of all. */
static ab_status
apply_all(struct ab_candidates *c, const uint32_t *list, size_t first, size_t end)
{
    struct ab_candidate_node *node = &c->path[c->depth - 1];
    unsigned room = c->size - c->depth + 1;
    size_t words = c->words;

    BASE_TRY(BASE_RESERVE(c->ctx, node->clauses, node->capacity, node->count + end - first));
    for (size_t i = first; i < end; i++) {
        uint32_t number = list != NULL ? list[i] : (uint32_t)i;
        struct ab_clause clause = clause_at(c, number);

        if (!may_apply(node, clause, words))
            continue;
        if (apply(node, clause, room, words))
            node->clauses[node->count++] = number;
        if (first_common(node->branches, node->open, words) == NO_HOLD)
            break;
        if (node->packed_count > room) {
            memset(node->branches, 0, words * sizeof *node->branches);
            c->may_grow = true;
            break;
        }
    }
    c->work += (end - first + 1) * words;
    node->read = c->clause_count;
    return AB_OK;
}

/* Makes the node below the last the new last. Its chosen and open holds must be filled. */
static ab_status
enter(struct ab_candidates *c)
{
    struct ab_candidate_node *node = &c->path[c->depth++];

    node->count = node->packed_count = 0;
    memset(node->packed, 0, c->words * sizeof *node->packed);
    memcpy(node->branches, node->open, c->words * sizeof *node->open);
    c->may_grow |= c->depth == c->size;
    return c->depth > 1 ? apply_all(c, node[-1].clauses, 0, node[-1].count)
                        : apply_all(c, NULL, 0, c->clause_count);
}

ab_status
ab_candidates_begin(struct ab_candidates *c, unsigned size)
{
    for (struct ab_candidate_node *node = c->path + c->size; c->size < size; c->size++, node++) {
        node->chosen = BASE_NEW(c->ctx, uint64_t, c->words);
        node->open = BASE_NEW(c->ctx, uint64_t, c->words);
        node->branches = BASE_NEW(c->ctx, uint64_t, c->words);
        node->packed = BASE_NEW(c->ctx, uint64_t, c->words);
        if (!node->chosen || !node->open || !node->branches || !node->packed)
            return AB_ERR_NO_MEMORY;
    }
    for (size_t hold = 0; hold < c->menu->count; hold++)
        ab_holds_add(c->path->open, hold);
    c->depth = 0;
    c->may_grow = false;
    return enter(c);
}

static ab_status
descend(struct ab_candidates *c, uint32_t hold)
{
    const struct ab_hold *holds = c->menu->holds;
    struct ab_candidate_node *node = &c->path[c->depth];

    memcpy(node->chosen, node[-1].chosen, c->words * sizeof *node->chosen);
    memcpy(node->open, node[-1].open, c->words * sizeof *node->open);
    ab_holds_add(node->chosen, hold);
    for (size_t h = hold; h > 0 && holds[h - 1].species == holds[hold].species; h--)
        close_hold(node, h - 1);
    for (size_t h = hold; h < c->menu->count && holds[h].species == holds[hold].species; h++)
        close_hold(node, h);
    return enter(c);
}

ab_status
ab_candidates_next(struct ab_candidates *c, bool *found)
{
    for (*found = false; c->depth > 0 && !*found;) {
        struct ab_candidate_node *node = &c->path[c->depth - 1];

        BASE_TRY(apply_all(c, NULL, node->read, c->clause_count));
        uint32_t hold = first_common(node->branches, node->open, c->words);
        if (hold == NO_HOLD) {
            c->depth--;
            continue;
        }
        close_hold(node, hold);
        c->holds[c->depth - 1] = hold;
        *found = c->depth == c->size;
        if (!*found)
            BASE_TRY(descend(c, hold));
        if (c->work >= WORDS_PER_POLL) {
            c->work = 0;
            BASE_TRY(base_poll(c->ctx, 0));
        }
    }
    return AB_OK;
}
