/*
 * Where to branch. A variable can be free in a minimal trap space only at or below a negative loop,
 * or a variable that may keep neither value. One that always keeps some value is never free.
 */
#include "base/memory.h"
#include "symbolic/trap_search.h"

enum {
    READER_WEIGHT = 2, /* against 1 for each regulator */
    REQUIREMENT_WEIGHT = 2,
    MOST_RANKED = 1 << 12 /* variables; ranking takes their square in bits */
};

static inline bool
always_keeps_one(const struct ab_keep *keep)
{
    return keep->at[0] == AB_DD_TRUE || keep->at[1] == AB_DD_TRUE;
}

static ab_status
reserve_edges(ab_context *ctx, struct ab_trap_search *s, uint64_t count)
{
    BASE_TRY(BASE_RESERVE(ctx, s->wiring.sources, s->source_capacity, count));
    return BASE_RESERVE(ctx, s->wiring.signs, s->sign_capacity, count);
}

/*
 * The interactions at hand, without those into variables that always keep some value. For
 * attractors those stay, since one may meet a requirement although its subspace does not.
 */
static bool
find_wiring(struct ab_trap_search *s)
{
    struct ab_digraph *wiring = &s->wiring;
    uint32_t count = 0;

    wiring->count = s->variable_count;
    for (uint32_t i = 0; i < wiring->count; i++) {
        const struct ab_keep *keep = &s->work.at[i];

        if (!ab_keeps_check(
                s->keeps, reserve_edges(s->keeps->dd.ctx, s, count + 2 * (uint64_t)wiring->count)))
            return false;
        if (!always_keeps_one(keep) || s->residuals != NULL) {
            AB_FOR_READINGS (s->keeps, keep, value, r) {
                unsigned influence = r.first->influence;

                wiring->sources[count] = s->index_of[r.first->position];
                wiring->signs[count++] =
                    (uint8_t)(value ? influence : (influence << 1 | influence >> 1) & 3);
            }
        }
        wiring->first[i + 1] = count;
    }
    return ab_dd_ok(&s->keeps->dd);
}

/*
 * Judges the module of `root`, after those upstream. It has no negative loop exactly if it has two
 * sides with only its inhibitions between them.
 */
static void
judge_module(struct ab_trap_search *s, uint32_t root)
{
    const struct ab_digraph *wiring = &s->wiring;
    struct ab_trap_variable *variables = s->variables;
    uint32_t count = 0;
    bool may_be_free = false;

    variables[root].side = 1;
    s->queue[count++] = root;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = s->queue[i];
        const struct ab_keep *keep = &s->work.at[v];

        may_be_free =
            may_be_free || (!ab_keep_is_plain(keep) &&
                            ab_dd_or(&s->keeps->dd, keep->at[0], keep->at[1]) != AB_DD_TRUE);
        for (uint32_t e = wiring->first[v]; e < wiring->first[v + 1]; e++) {
            uint32_t u = wiring->sources[e];
            uint8_t side =
                wiring->signs[e] == AB_DD_RAISES ? variables[v].side : 3 - variables[v].side;

            if (s->modules.of[u] != s->modules.of[v]) {
                may_be_free |= variables[u].may_be_free;
                continue;
            }
            if (variables[u].side == 0) {
                variables[u].side = side;
                s->queue[count++] = u;
            }
            may_be_free |=
                variables[u].side != side || wiring->signs[e] == (AB_DD_RAISES | AB_DD_LOWERS);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        variables[s->queue[i]].may_be_free = may_be_free;
}

void
ab_trap_find_free_variables(struct ab_trap_search *s)
{
    if (!find_wiring(s))
        return;
    ab_components_find(&s->wiring, NULL, &s->modules);

    /* A module is complete when the search leaves the last of its variables. */
    for (uint32_t i = 0; i < s->variable_count; i++)
        s->variables[s->modules.of[s->modules.finished[i]]].group = s->modules.finished[i];
    for (uint32_t m = 0; m < s->modules.count; m++)
        judge_module(s, s->variables[m].group);
}

/* Leaves each variable's score in its `readers`. */
static void
score_variables(struct ab_trap_search *s)
{
    if (s->branching != AB_BRANCH_MOST_READ) {
        for (uint32_t i = 0; s->branching == AB_BRANCH_BEST_SEPARATOR && i < s->variable_count; i++)
            s->variables[i].readers = s->ranks[s->work.at[i].position];
        return;
    }
    for (size_t i = 0; i < s->work.count; i++) {
        const struct ab_keep *keep = &s->work.at[i];
        uint32_t weight = ab_keep_is_plain(keep) ? 2 : 1; /* one keep then stands for both */

        AB_FOR_READINGS (s->keeps, keep, value, r) {
            s->variables[s->index_of[r.first->position]].readers +=
                weight * (i < s->variable_count ? READER_WEIGHT : REQUIREMENT_WEIGHT);
            if (i < s->variable_count)
                s->variables[i].readers += weight;
        }
    }
}

static bool
lies_on_loop(const struct ab_trap_search *s, uint32_t i)
{
    for (uint32_t e = s->wiring.first[i]; e < s->wiring.first[i + 1]; e++)
        if (s->modules.of[s->wiring.sources[e]] == s->modules.of[i])
            return true;
    return !ab_keep_is_plain(&s->work.at[i]);
}

/*
 * A variable upstream of no loop that may oscillate only multiplies the residuals, and costs the
 * diagrams little. So it stays in the residual, unless a requirement is still open.
 */
static void
keep_to_drivers(struct ab_trap_search *s)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < s->variable_count; i++) {
        s->variables[i].drives_loop = s->variables[i].may_be_free && lies_on_loop(s, i);
        if (s->variables[i].drives_loop)
            s->queue[count++] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t e = s->wiring.first[s->queue[i]]; e < s->wiring.first[s->queue[i] + 1]; e++) {
            uint32_t u = s->wiring.sources[e];
            if (!s->variables[u].drives_loop)
                s->queue[count++] = u;
            s->variables[u].drives_loop = true;
        }
    }
    for (uint32_t i = 0; count > 0 && i < s->variable_count; i++)
        s->variables[i].may_be_free |= !s->variables[i].drives_loop;
}

uint32_t
ab_trap_choose_variable(struct ab_trap_search *s)
{
    uint32_t best = AB_NO_VERTEX;

    for (uint32_t i = 0; i < s->variable_count; i++)
        s->variables[i] = (struct ab_trap_variable){0};
    if (s->kind != AB_TRAP_FIXED)
        ab_trap_find_free_variables(s);
    if (ab_trap_keeps_followers(s) && s->work.count == s->variable_count && ab_dd_ok(&s->keeps->dd))
        keep_to_drivers(s);
    score_variables(s);
    for (uint32_t i = 0; i < s->variable_count; i++)
        if (!s->variables[i].may_be_free &&
            (best == AB_NO_VERTEX || s->variables[i].readers > s->variables[best].readers))
            best = i;
    return best != AB_NO_VERTEX ? s->work.at[best].position : AB_NO_VERTEX;
}

void
ab_trap_keep_first_module(struct ab_trap_search *s)
{
    size_t count = 0;

    for (size_t i = 0; i < s->work.count; i++) {
        bool inside = i >= s->variable_count || s->modules.of[i] == 0;

        if (i >= s->variable_count)
            AB_FOR_READINGS (s->keeps, &s->work.at[i], value, r)
                inside &= s->modules.of[s->index_of[r.first->position]] == 0;
        if (inside)
            s->work.at[count++] = s->work.at[i];
    }
    s->work.count = count;
}

/* The graph in which the variables of each rule are all neighbours, as rows of bits. */
struct neighbours {
    uint64_t *rows;
    uint32_t words;
};

static inline uint64_t *
row_of(struct neighbours graph, uint32_t position)
{
    return graph.rows + (size_t)position * graph.words;
}

/* Makes all of `members` neighbours, and counts each one's neighbours in its `readers`. */
static void
join_all(struct ab_trap_search *s, struct neighbours graph, const uint64_t *members, uint32_t gone)
{
    for (uint32_t word = 0; word < graph.words; word++) {
        for (uint64_t bits = members[word]; bits != 0; bits &= bits - 1) {
            uint32_t u = 64 * word + (uint32_t)__builtin_ctzll(bits), degree = 0;
            uint64_t *row = row_of(graph, u);

            for (uint32_t w = 0; w < graph.words; w++) {
                row[w] = (row[w] | members[w]) & ~(w == gone / 64 ? (uint64_t)1 << gone % 64 : 0);
                degree += (uint32_t)__builtin_popcountll(row[w]);
            }
            s->variables[u].readers = degree;
        }
    }
}

/* Eliminates the variable with the fewest neighbours, again and again. The last separate best. */
void
ab_trap_rank_variables(struct ab_trap_search *s)
{
    struct ab_keeps *keeps = s->keeps;
    uint32_t n = keeps->position_count;

    s->ranks = AB_DD_NEW(&keeps->dd, uint32_t, n);
    if (n > MOST_RANKED)
        return;
    struct neighbours graph = {.words = n / 64 + 1};
    graph.rows = AB_DD_NEW(&keeps->dd, uint64_t, ((uint64_t)n + 1) * graph.words);
    for (uint32_t v = 0; v < n && ab_keeps_spend(keeps, graph.words); v++) {
        uint64_t *members = row_of(graph, n);

        for (uint32_t w = 0; w < graph.words; w++)
            members[w] = w == v / 64 ? (uint64_t)1 << v % 64 : 0;
        AB_FOR_READINGS (keeps, &keeps->all[v], value, r)
            members[r.first->position / 64] |= (uint64_t)1 << r.first->position % 64;
        join_all(s, graph, members, AB_NO_VERTEX);
    }
    for (uint32_t rank = 1; rank <= n && ab_keeps_spend(keeps, graph.words); rank++) {
        uint32_t v = AB_NO_VERTEX;

        for (uint32_t u = 0; u < n; u++)
            if (s->ranks[u] == 0 &&
                (v == AB_NO_VERTEX || s->variables[u].readers < s->variables[v].readers))
                v = u;
        s->ranks[v] = rank;
        row_of(graph, v)[v / 64] &= ~((uint64_t)1 << v % 64);
        join_all(s, graph, row_of(graph, v), v);
    }
    base_free(graph.rows);
}
