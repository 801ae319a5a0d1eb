/*
 * The solver has a variable for each value of a network's variable, which says that the subspace
 * has that value; and one for each node of the keeps, which says that the subspace implies it.
 * Deciding for values gives a minimal trap space, and deciding against them a maximal one.
 */
#include "symbolic/trap_clauses.h"

#include "base/memory.h"

enum {
    VISITS_PER_STEP = 4, /* to clauses, in the time of one step of the diagrams */
    VISITS_PER_POLL = 1 << 14
};

/* The constants, as literals that no clause keeps. */
#define NEVER (UINT32_MAX - 1)
#define ALWAYS UINT32_MAX

static inline uint32_t
value_literal(const struct ab_trap_clauses *c, uint32_t position, unsigned value)
{
    /* The solver decides its last variables first: so regulators first, and 0 before 1. */
    return 2 * (2 * ((uint32_t)c->positions.count - 1 - c->index_of[position]) + !value);
}

static inline uint32_t
node_literal(const struct ab_trap_clauses *c, ab_set set)
{
    return set > AB_DD_TRUE ? c->keeps->notes[set].image : set == AB_DD_TRUE ? ALWAYS : NEVER;
}

/* Gives a node its literal, unless it has one. */
static inline void
number_node(struct ab_trap_clauses *c, ab_set set)
{
    struct ab_keeps *keeps = c->keeps;
    const struct ab_dd_node *nodes = keeps->dd.nodes;
    struct ab_set_note *note = &keeps->notes[set];

    if (set <= AB_DD_TRUE || note->stamp == keeps->stamp)
        return;
    note->stamp = keeps->stamp;
    ab_set low = ab_dd_child(nodes, set, false), high = ab_dd_child(nodes, set, true);
    if (low <= AB_DD_TRUE && high <= AB_DD_TRUE) {
        note->image = value_literal(c, ab_dd_top_var(nodes, set) / 2, high);
    } else if (ab_keeps_check(keeps, ab_words_reserve(keeps->dd.ctx, &c->sets, 1))) {
        note->image = (uint32_t)(2 * (2 * c->positions.count + c->sets.count));
        c->sets.at[c->sets.count++] = set;
    }
}

static void
number_nodes(struct ab_trap_clauses *c, const struct ab_keep *keeps, size_t count)
{
    c->positions.count = c->sets.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (keeps[i].position != AB_NO_VERTEX) {
            c->index_of[keeps[i].position] = (uint32_t)c->positions.count;
            c->positions.at[c->positions.count++] = keeps[i].position;
        }
    }
    for (size_t i = 0; i < count; i++)
        for (unsigned value = keeps[i].position == AB_NO_VERTEX; value < 2; value++)
            number_node(c, keeps[i].at[value]);
    for (size_t i = 0; i < c->sets.count && ab_keeps_spend(c->keeps, 1); i++)
        for (unsigned value = 0; value < 2; value++)
            number_node(c, ab_dd_child(c->keeps->dd.nodes, c->sets.at[i], value));
}

static inline void
add_clause(struct ab_trap_clauses *c, uint32_t first, uint32_t second, uint32_t third)
{
    uint32_t literals[3] = {first, second, third}, count = 0;

    for (unsigned i = 0; i < 3; i++) {
        if (literals[i] == ALWAYS)
            return;
        if (literals[i] != NEVER)
            literals[count++] = literals[i];
    }
    ab_sat_add(&c->sat, literals, count);
}

/* A node is implied only if each child is that the var's value does not rule out. */
static void
add_node(struct ab_trap_clauses *c, ab_set set)
{
    const struct ab_dd_node *nodes = c->keeps->dd.nodes;
    ab_set low = ab_dd_child(nodes, set, false), high = ab_dd_child(nodes, set, true);
    uint32_t position = ab_dd_top_var(nodes, set) / 2, node = node_literal(c, set);
    uint32_t children[2] = {node_literal(c, low), node_literal(c, high)};
    unsigned influence = ab_keeps_top_influence(c->keeps, low, high);
    bool monotone = influence != (AB_DD_RAISES | AB_DD_LOWERS);

    for (unsigned value = 0; value < 2; value++) {
        /* A child that holds wherever the other does is implied whatever the value. */
        bool wider = monotone && value == (influence == AB_DD_RAISES);

        add_clause(c, node ^ 1, children[value],
                   wider ? NEVER : value_literal(c, position, !value));
    }
    if (!monotone)
        add_clause(c, node ^ 1, children[0], children[1]);
}

static void
add_keep(struct ab_trap_clauses *c, const struct ab_keep *keep)
{
    if (keep->position == AB_NO_VERTEX) {
        add_clause(c, node_literal(c, keep->at[1]), NEVER, NEVER);
        return;
    }
    uint32_t values[2] = {value_literal(c, keep->position, 0), value_literal(c, keep->position, 1)};

    add_clause(c, values[0] ^ 1, values[1] ^ 1, NEVER);
    if (c->kind == AB_TRAP_FIXED)
        add_clause(c, values[0], values[1], NEVER);
    for (unsigned value = 0; value < 2; value++)
        add_clause(c, values[value] ^ 1, node_literal(c, keep->at[value]), NEVER);
}

static bool
make_room(struct ab_trap_clauses *c, size_t count)
{
    struct ab_keeps *keeps = c->keeps;
    ab_context *ctx = c->sat.ctx = keeps->dd.ctx;

    if (c->index_of == NULL)
        c->index_of = AB_DD_NEW(&keeps->dd, uint32_t, keeps->position_count);
    c->positions.count = c->settings.count = c->clause.count = 0;
    return ab_keeps_begin_traversal(keeps) &&
           ab_keeps_check(keeps, ab_words_reserve(ctx, &c->positions, count)) &&
           ab_keeps_check(keeps, ab_words_reserve(ctx, &c->settings, count)) &&
           ab_keeps_check(keeps, ab_words_reserve(ctx, &c->clause, 2 * count));
}

void
ab_trap_clauses_begin(struct ab_trap_clauses *c, ab_trap_kind kind, const struct ab_keep *keeps,
                      size_t count)
{
    c->kind = kind;
    if (make_room(c, count))
        number_nodes(c, keeps, count);
    if (!ab_dd_ok(&c->keeps->dd))
        return;

    uint32_t value_count = 2 * (uint32_t)c->positions.count;
    ab_sat_reset(&c->sat, value_count + (uint32_t)c->sets.count, value_count,
                 kind != AB_TRAP_MAXIMAL);
    for (size_t i = 0; i < count; i++)
        add_keep(c, &keeps[i]);
    for (size_t i = 0; i < c->sets.count && ab_keeps_spend(c->keeps, 1); i++)
        add_node(c, c->sets.at[i]);
    if (kind == AB_TRAP_MAXIMAL) { /* the whole space does not count */
        for (uint32_t v = 0; v < value_count; v++)
            c->clause.at[v] = 2 * v;
        ab_sat_add(&c->sat, c->clause.at, value_count);
    }
    ab_keeps_check(c->keeps, c->sat.status);
}

/* Another maximal trap space lacks one of these values, and another minimal one contradicts one. */
static void
take_model(struct ab_trap_clauses *c)
{
    bool maximal = c->kind == AB_TRAP_MAXIMAL;

    c->settings.count = c->clause.count = 0;
    for (size_t i = 0; i < c->positions.count; i++) {
        uint32_t position = c->positions.at[i];
        bool value = ab_sat_holds(&c->sat, value_literal(c, position, 1));

        if (ab_sat_holds(&c->sat, value_literal(c, position, value))) {
            c->settings.at[c->settings.count++] = ab_setting(position, value);
            c->clause.at[c->clause.count++] = maximal ? value_literal(c, position, value) ^ 1
                                                      : value_literal(c, position, !value);
        } else if (!maximal) {
            c->settings.at[c->settings.count++] = ab_setting(position, AB_VALUE_FREE);
        }
    }
    ab_sat_exclude(&c->sat, c->clause.at, (uint32_t)c->clause.count);
}

bool
ab_trap_clauses_next(struct ab_trap_clauses *c)
{
    enum ab_sat_outcome outcome = AB_SAT_UNFINISHED;

    while (outcome == AB_SAT_UNFINISHED && ab_keeps_check(c->keeps, c->sat.status)) {
        uint64_t before = c->sat.steps;

        outcome = ab_sat_solve(&c->sat, VISITS_PER_POLL);
        ab_keeps_spend(c->keeps, 1 + (c->sat.steps - before) / VISITS_PER_STEP);
    }
    if (outcome == AB_SAT_MODEL)
        take_model(c);
    return outcome == AB_SAT_MODEL;
}

void
ab_trap_clauses_clear(struct ab_trap_clauses *c)
{
    ab_sat_clear(&c->sat);
    base_free(c->positions.at);
    base_free(c->index_of);
    base_free(c->sets.at);
    base_free(c->clause.at);
    base_free(c->settings.at);
    *c = (struct ab_trap_clauses){.keeps = c->keeps};
}
