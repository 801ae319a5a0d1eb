/*
 * A few states, among which every attractor of a module has one. Three facts lead there:
 * - If a variable that does not regulate itself is replaced by its rule, each attractor still
 *   holds one of the smaller network (Naldi, Remy, Thieffry and Chaouiya 2011).
 * - If every negative loop has a variable that may move one way only, each state reaches a fixed
 *   point (Richard 2010; Trinh, Akutsu and Hiraishi 2022).
 * - No walk leaves an attractor.
 */
#include "base/memory.h"
#include "symbolic/factors.h"
#include "symbolic/module.h"

#include <string.h>

enum {
    LARGEST_RULE = 500, /* in nodes, after a replacement */
    BATCH_STEPS = 100,  /* small diagrams are joined for this long before they meet a large one */
    IDLE_ROUNDS = 3,
    FEWEST_REDUCED = 6,
    MOST_REDUCED = 4096 /* variables in a module; the reduction's tables are square */
};

/* The module's variables, as some are replaced by their rules. */
struct reduction {
    struct ab_dd *dd;
    const struct ab_subnetwork *whole;
    ab_set *rules;
    uint32_t *member_at; /* for each var: 1 more than its index in the module, or 0 */
    uint32_t *replaced;  /* in that order */
    uint32_t replaced_count;
    struct member {
        uint32_t regulators, targets;
        bool replaced, costly;
    } * members;
    uint64_t *reads; /* a row of bits for each rule */
    size_t row;
};

static bool
reads(const struct reduction *r, uint32_t target, uint32_t source)
{
    return r->reads[target * r->row + source / 64] >> source % 64 & 1;
}

static void
forget_regulators(struct reduction *r, uint32_t target)
{
    uint64_t *row = r->reads + target * r->row;

    for (size_t word = 0; word < r->row; word++) {
        for (; row[word] != 0; row[word] &= row[word] - 1)
            r->members[64 * word + (size_t)__builtin_ctzll(row[word])].targets--;
    }
    r->members[target].regulators = 0;
}

static void
set_rule(struct reduction *r, uint32_t target, ab_set rule)
{
    uint32_t size = ab_dd_size(r->dd, rule);

    forget_regulators(r, target);
    r->rules[target] = rule;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t source = r->member_at[r->dd->nodes[r->dd->visited[i]].var];
        if (source-- == 0 || reads(r, target, source))
            continue;
        r->reads[target * r->row + source / 64] |= (uint64_t)1 << source % 64;
        r->members[source].targets++;
        r->members[target].regulators++;
    }
}

/* The variable whose replacement adds fewest interactions, or AB_NO_VERTEX. */
static uint32_t
next_to_replace(const struct reduction *r)
{
    uint32_t best = AB_NO_VERTEX, least = UINT32_MAX;

    for (uint32_t i = 0; i < r->whole->count; i++) {
        const struct member *member = &r->members[i];
        uint32_t cost = member->regulators * member->targets;
        if (cost < least && !member->replaced && !member->costly && !reads(r, i, i)) {
            least = cost;
            best = i;
        }
    }
    return best;
}

/* Does nothing if a rule would grow too large. */
static void
replace(struct reduction *r, uint32_t source, ab_set *changed)
{
    struct ab_dd *dd = r->dd;
    uint32_t var = r->whole->flips[source].var, count = r->whole->count;

    for (uint32_t t = 0; t < count; t++) {
        if (!reads(r, t, source))
            continue;
        changed[t] = ab_dd_if(dd, r->rules[source], ab_dd_cofactor(dd, r->rules[t], var, true),
                              ab_dd_cofactor(dd, r->rules[t], var, false));
        if (ab_dd_size(dd, changed[t]) > LARGEST_RULE) {
            r->members[source].costly = true;
            return;
        }
    }
    for (uint32_t t = 0; t < count; t++) {
        if (reads(r, t, source))
            set_rule(r, t, changed[t]);
    }
    forget_regulators(r, source);
    r->members[source].replaced = true;
    r->replaced[r->replaced_count++] = source;
}

static void
reduce(struct reduction *r, ab_set *scratch)
{
    struct ab_dd *dd = r->dd;
    uint32_t count = r->whole->count, mark = ab_dd_mark(dd);

    r->row = (count + 63) / 64;
    r->reads = AB_DD_NEW(dd, uint64_t, (uint64_t)count * r->row);
    for (uint32_t i = 0; r->reads != NULL && i < count; i++)
        set_rule(r, i, r->rules[i]);
    for (uint32_t next;
         r->reads != NULL && ab_dd_ok(dd) && (next = next_to_replace(r)) != AB_NO_VERTEX;) {
        replace(r, next, scratch);
        ab_dd_collect(dd, mark, r->rules, count);
    }
    base_free(r->reads);
}

/* Gives the replaced variables their rules' values. */
static ab_set
lift(const struct reduction *r, ab_set states)
{
    struct ab_dd *dd = r->dd;
    uint32_t mark = ab_dd_mark(dd);

    for (uint32_t left = r->replaced_count; left > 0 && states != AB_DD_FALSE;) {
        ab_set batch = AB_DD_TRUE;
        for (uint64_t start = dd->steps; left > 0 && dd->steps - start < BATCH_STEPS;) {
            uint32_t i = r->replaced[--left];
            batch =
                ab_dd_and(dd, batch,
                          ab_dd_equal(dd, ab_dd_variable(dd, r->whole->flips[i].var), r->rules[i]));
        }
        states = ab_dd_and(dd, states, batch);
        ab_dd_collect(dd, mark, &states, 1);
    }
    return states;
}

/* The signed graph of a network whose vars are numbered in `member_at`. */
static void
find_interactions(const struct ab_subnetwork *subnet, const uint32_t *member_at,
                  struct ab_digraph *graph)
{
    struct ab_dd *dd = subnet->dd;
    uint32_t *seen = AB_DD_NEW(dd, uint32_t, subnet->count);
    size_t count = 0, capacity = 0;

    graph->count = subnet->count;
    graph->first = AB_DD_NEW(dd, uint32_t, (uint64_t)subnet->count + 1);
    for (uint32_t v = 0; seen != NULL && graph->first != NULL && v < subnet->count; v++) {
        uint32_t size = ab_dd_size(dd, subnet->rules[v]);
        if (ab_dd_ok(dd))
            dd->status = BASE_RESERVE(dd->ctx, graph->sources, capacity, count + size + 32);
        for (uint32_t i = 0; i < size && ab_dd_ok(dd); i++) {
            uint32_t source = member_at[dd->nodes[dd->visited[i]].var];
            if (source-- != 0 && seen[source] != v + 1) {
                seen[source] = v + 1;
                graph->sources[count++] = source;
            }
        }
        graph->first[v + 1] = (uint32_t)count;
    }
    graph->signs = AB_DD_NEW(dd, uint8_t, count);
    for (uint32_t v = 0; graph->signs != NULL && graph->sources != NULL && graph->first != NULL &&
                         v < subnet->count;
         v++) {
        for (uint32_t e = graph->first[v]; e < graph->first[v + 1]; e++)
            graph->signs[e] = (uint8_t)ab_dd_influence(dd, subnet->rules[v],
                                                       subnet->flips[graph->sources[e]].var);
    }
    base_free(seen);
}

/* The states from which the variables that are not cut cannot move, and the others only one way. */
static ab_set
one_way_fixed_points(struct ab_subnetwork *subnet, const bool *cut, ab_set *scratch)
{
    struct ab_dd *dd = subnet->dd;
    size_t count = 0;

    for (uint32_t i = 0; i < subnet->count; i++) {
        if (!cut[i])
            scratch[count++] = ab_dd_not(subnet->flips[i].guard);
    }
    scratch[count++] = subnet->care;

    uint32_t mark = ab_dd_mark(dd);
    ab_set states = ab_factors_intersect(dd, scratch, count);
    for (uint32_t i = 0; i < subnet->count; i++) {
        if (!cut[i])
            continue;
        ab_set on = ab_dd_variable(dd, subnet->flips[i].var);
        ab_set no_rise = ab_dd_minus(dd, states, ab_dd_minus(dd, subnet->rules[i], on));
        ab_set no_fall = ab_dd_minus(dd, states, ab_dd_minus(dd, on, subnet->rules[i]));
        states = ab_dd_log_share(dd, no_rise) < ab_dd_log_share(dd, no_fall) ? no_rise : no_fall;
        ab_dd_collect(dd, mark, &states, 1);
    }
    return states;
}

/* The members of `states` that cannot flip any variable flagged in `among`, or any at all. */
static ab_set
at_rest(const struct ab_subnetwork *subnet, ab_set states, const bool *among)
{
    uint32_t mark = ab_dd_mark(subnet->dd);

    for (uint32_t i = subnet->count; i-- > 0;) {
        if (among == NULL || among[i])
            states = ab_dd_minus(subnet->dd, states, subnet->flips[i].guard);
        ab_dd_collect(subnet->dd, mark, &states, 1);
    }
    return states;
}

/* Searches a network that is not driven. */
static void
search(struct ab_subnetwork *subnet, const uint32_t *member_at, ab_set *scratch, ab_set *fixed,
       ab_set *candidates)
{
    struct ab_dd *dd = subnet->dd;
    struct ab_digraph graph = {0};
    bool *cut = AB_DD_NEW(dd, bool, subnet->count);

    find_interactions(subnet, member_at, &graph);
    if (ab_dd_ok(dd))
        dd->status = ab_digraph_cut_negative_loops(dd, &graph, cut);
    if (cut != NULL && ab_dd_ok(dd)) {
        ab_set states = one_way_fixed_points(subnet, cut, scratch);
        *fixed = at_rest(subnet, states, cut);
        *candidates = ab_dd_minus(dd, states, *fixed);
    }
    base_free(cut);
    ab_digraph_clear(&graph);
}

/* Searches the variables that are left, and lifts what it finds. */
static void
search_reduced(struct reduction *r, ab_set *scratch, ab_set *fixed, ab_set *candidates)
{
    struct ab_dd *dd = r->dd;
    struct ab_subnetwork left = *r->whole;
    ab_set gone = AB_DD_TRUE, moving = AB_DD_FALSE;

    left.count = 0;
    left.flips = AB_DD_NEW(dd, struct ab_dd_flip, r->whole->count);
    left.rules = AB_DD_NEW(dd, ab_set, r->whole->count);
    for (uint32_t i = 0; left.flips != NULL && left.rules != NULL && i < r->whole->count; i++) {
        uint32_t var = r->whole->flips[i].var;
        if (r->members[i].replaced)
            continue;
        left.rules[left.count] = r->rules[i];
        left.flips[left.count++] = (struct ab_dd_flip){
            var, ab_dd_equal(dd, ab_dd_not(ab_dd_variable(dd, var)), r->rules[i])};
        r->member_at[var] = left.count;
    }
    for (uint32_t i = r->whole->count; i-- > 0;) {
        if (r->members[i].replaced)
            gone = ab_dd_branch(dd, r->whole->flips[i].var, AB_DD_FALSE, gone);
    }
    left.care = ab_dd_exists(dd, left.care, gone);
    left.var_set = ab_dd_exists(dd, left.var_set, gone);
    if (ab_dd_ok(dd))
        search(&left, r->member_at, scratch, fixed, &moving);
    if (r->replaced_count > 0 && moving != AB_DD_FALSE)
        moving = ab_thin_candidates(&left, moving, *fixed, IDLE_ROUNDS, 0);

    ab_set care = left.care != r->whole->care ? r->whole->care : AB_DD_TRUE;
    *fixed = ab_dd_and(dd, lift(r, *fixed), care);
    *candidates = ab_dd_and(dd, lift(r, moving), care);
    base_free(left.flips);
    base_free(left.rules);
}

void
ab_find_candidates(struct ab_subnetwork *subnet, ab_set *fixed, ab_set *candidates)
{
    struct ab_dd *dd = subnet->dd;
    size_t count = subnet->count;
    struct reduction r = {.dd = dd, .whole = subnet};

    *fixed = AB_DD_FALSE;
    r.members = AB_DD_NEW(dd, struct member, count);
    r.rules = AB_DD_NEW(dd, ab_set, count);
    r.replaced = AB_DD_NEW(dd, uint32_t, count);
    r.member_at = AB_DD_NEW(dd, uint32_t, dd->var_count);
    ab_set *scratch = AB_DD_NEW(dd, ab_set, count + 1);
    if (r.members && r.rules && r.replaced && r.member_at && scratch) {
        memcpy(r.rules, subnet->rules, count * sizeof *r.rules);
        for (uint32_t i = 0; i < count; i++)
            r.member_at[subnet->flips[i].var] = i + 1;
        if (count >= FEWEST_REDUCED && count <= MOST_REDUCED)
            reduce(&r, scratch);
        search_reduced(&r, scratch, fixed, candidates);
        if (subnet->driven) {
            ab_set still = at_rest(subnet, *fixed, NULL);
            *candidates = ab_dd_or(dd, *candidates, ab_dd_minus(dd, *fixed, still));
            *fixed = still;
        }
    }
    base_free(r.members);
    base_free(r.rules);
    base_free(r.replaced);
    base_free(r.member_at);
    base_free(scratch);
}
