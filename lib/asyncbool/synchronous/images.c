/*
 * A set that holds all cycles still does so once it is cut down to the successors of its states. If
 * that takes nothing away, it is just the cycles. The variable at position p has var 2p, and its
 * next value has var 2p + 1.
 */
#include "base/memory.h"
#include "synchronous/compose.h"
#include "synchronous/engines.h"

#include <math.h>
#include <string.h>

enum {
    /* For one rule of an image: steps to begin with, and for each node of the set. */
    FIRST_STEP_LIMIT = 200,
    STEPS_PER_NODE = 2,

    FEW_STATE_BITS = 14 /* so few states are followed one by one */
};

/* The limit doubles whenever a rough image takes less than this off the logarithm of the states. */
#define LEAST_GAIN 0.5

struct images {
    const struct ab_update *update;
    struct ab_dd dd;
    uint32_t *order;         /* the update's variable at each position */
    ab_set *variables;       /* for each of the network's */
    ab_set *present, *rules; /* for each position */
    ab_set *sets;            /* the same, and one more */
    uint32_t *readers;       /* for each position: the last whose set reads it */
    ab_set *finished;        /* for each position: the vars that no later set reads */
    struct ab_composer composer;
    ab_set var_set;
    uint64_t *state;
    uint8_t *values; /* for each position */
};

static ab_status
list_regulators(ab_context *ctx, const struct ab_update *update, struct ab_digraph *graph)
{
    struct ab_cone cone = {0};
    size_t count = 0, capacity = 0;
    ab_status status = AB_OK;

    for (uint32_t i = 0; i < update->count && status == AB_OK; i++) {
        status = ab_cone_find(ctx, &update->circuit.logic, &update->rules[i], 1, &cone);
        if (status == AB_OK)
            status = BASE_RESERVE(ctx, graph->sources, capacity, count + cone.count);
        for (size_t k = 0; k < cone.count && status == AB_OK; k++)
            if (cone.gates[k] >= 1 && cone.gates[k] <= update->count)
                graph->sources[count++] = cone.gates[k] - 1;
        graph->first[i + 1] = (uint32_t)count;
    }
    ab_cone_clear(&cone);
    return status;
}

static ab_status
find_order(ab_context *ctx, const struct ab_update *update, struct ab_ordering ordering,
           uint32_t *order)
{
    struct ab_digraph graph = {.count = update->count,
                               .first = BASE_NEW(ctx, uint32_t, (uint64_t)update->count + 1)};
    struct ab_components components = {0};
    ab_status status =
        graph.first != NULL ? list_regulators(ctx, update, &graph) : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = ab_components_new(ctx, graph.count, &components);
    if (status == AB_OK) {
        ab_components_find(&graph, NULL, &components);
        memcpy(order, components.finished, graph.count * sizeof *order);
        status = ab_digraph_order(ctx, &graph, ordering, order);
    }
    ab_components_clear(&components);
    ab_digraph_clear(&graph);
    return status;
}

/* The rules, where the variable at each position is a diagram. `out` may be `values`. */
static void
apply_rules(struct images *m, const ab_set *values, ab_set *out)
{
    const struct ab_update *update = m->update;

    for (uint32_t p = 0; p < update->count; p++) {
        m->variables[update->variables[m->order[p]]] = values[p];
        out[p] = update->rules[m->order[p]];
    }
    ab_dd_from_logic(&m->dd, &update->circuit.logic, m->variables, out, update->count, out);
}

/* Returns the admissible states. */
static ab_set
set_up(struct images *m)
{
    const struct ab_update *update = m->update;
    ab_set admissible = m->var_set = AB_DD_TRUE;

    for (uint32_t p = update->count; p-- > 0;) {
        m->present[p] = ab_dd_variable(&m->dd, 2 * p);
        m->var_set = ab_dd_branch(&m->dd, 2 * p, AB_DD_FALSE, m->var_set);
    }
    apply_rules(m, m->present, m->rules);
    for (uint32_t i = 0; i < update->count; i++) {
        const ab_set *own = &m->variables[update->variables[i]];
        if (ab_update_is_upper(update, i))
            admissible = ab_dd_minus(&m->dd, admissible, ab_dd_minus(&m->dd, own[0], own[-1]));
    }
    return admissible;
}

/* Ties each next value to its rule within `states`, and notes when each var is no longer read. */
static void
plan_image(struct images *m, ab_set states)
{
    struct ab_dd *dd = &m->dd;
    uint32_t count = m->update->count;

    memset(m->readers, 0, count * sizeof *m->readers);
    for (uint32_t p = 0; p < count; p++) {
        ab_set rule = ab_dd_simplify(dd, m->rules[p], states);

        for (uint32_t i = ab_dd_size(dd, rule); i-- > 0;)
            m->readers[dd->nodes[dd->visited[i]].var / 2] = p;
        m->sets[p] = ab_dd_equal(dd, ab_dd_variable(dd, 2 * p + 1), rule);
        m->finished[p] = AB_DD_TRUE;
    }
    for (uint32_t p = count; p-- > 0;)
        m->finished[m->readers[p]] =
            ab_dd_branch(dd, 2 * p, AB_DD_FALSE, m->finished[m->readers[p]]);
}

static ab_set
as_present(struct images *m, ab_set next)
{
    return ab_compose(&m->composer, &m->dd, next, m->present);
}

/*
 * The states that have a predecessor among `states`. Whenever one more rule takes too many
 * steps, their product starts afresh, which may keep some more states, and then `exact` is false.
 */
static ab_set
cut_down(struct images *m, ab_set states, uint64_t step_limit, bool *exact)
{
    struct ab_dd *dd = &m->dd;
    ab_set kept[3] = {states, states, AB_DD_TRUE}; /* the result, the product, the vars done */

    plan_image(m, states);
    uint32_t mark = ab_dd_mark(dd);
    *exact = true;
    for (uint32_t p = 0; p < m->update->count && ab_dd_ok(dd); p++) {
        uint64_t before = dd->steps;

        kept[1] = ab_dd_and_exists(dd, kept[1], m->sets[p], m->finished[p]);
        kept[2] = ab_dd_and(dd, kept[2], m->finished[p]);
        if (dd->steps - before > step_limit && p + 1 < m->update->count) {
            kept[0] = ab_dd_and(dd, kept[0], as_present(m, ab_dd_exists(dd, kept[1], m->var_set)));
            kept[1] = ab_dd_exists(dd, kept[0], kept[2]);
            *exact = false;
        }
        ab_dd_collect(dd, mark, kept, BASE_LENGTH(kept));
    }
    return ab_dd_and(dd, kept[0], as_present(m, kept[1]));
}

static ab_set
find_periodic_states(struct images *m)
{
    ab_set states = set_up(m);
    uint32_t mark = ab_dd_mark(&m->dd), step_limit = FIRST_STEP_LIMIT;

    for (bool done = false; !done && ab_dd_ok(&m->dd);) {
        bool exact;
        ab_set fewer = cut_down(
            m, states, step_limit + STEPS_PER_NODE * (uint64_t)ab_dd_size(&m->dd, states), &exact);

        done = fewer == states && exact;
        if (!exact && ab_dd_log_share(&m->dd, states) - ab_dd_log_share(&m->dd, fewer) < LEAST_GAIN)
            step_limit = BASE_MIN(2 * step_limit, UINT32_MAX / 4);
        states = fewer;
        ab_dd_collect(&m->dd, mark, &states, 1);
    }
    return states;
}

/* Moves `values` to the first state of a set from position `from` on. */
static void
descend(struct images *m, uint32_t from, ab_set *below)
{
    const struct ab_dd_node *nodes = m->dd.nodes;

    for (uint32_t p = from; p < m->update->count; p++) {
        bool tested = ab_dd_top_var(nodes, below[p]) == 2 * p;

        m->values[p] |= tested && ab_dd_child(nodes, below[p], false) == AB_DD_FALSE;
        below[p + 1] = tested ? ab_dd_child(nodes, below[p], m->values[p]) : below[p];
    }
}

/* Moves `values` to a set's next state. False after the last. */
static bool
advance(struct images *m, ab_set *below)
{
    for (uint32_t p = m->update->count; p-- > 0; m->values[p] = 0) {
        if (m->values[p] == 0 && (ab_dd_top_var(m->dd.nodes, below[p]) != 2 * p ||
                                  ab_dd_child(m->dd.nodes, below[p], true) != AB_DD_FALSE)) {
            m->values[p] = 1;
            descend(m, p, below);
            return true;
        }
    }
    return false;
}

static ab_status
list_cycles(struct images *m, ab_set states, double most, struct ab_orbits *orbits)
{
    const struct ab_update *update = m->update;
    ab_set *below = m->finished; /* the rest of the set, before each position */

    below[0] = states;
    memset(m->values, 0, update->count);
    descend(m, 0, below);
    for (uint64_t turn = 0; (double)orbits->cycles->count < most; turn++) {
        memset(m->state, 0, update->words * sizeof *m->state);
        for (uint32_t p = 0; p < update->count; p++)
            if (m->values[p])
                ab_state_flip(m->state, update->variables[m->order[p]]);
        BASE_TRY(ab_orbits_follow(orbits, m->state));
        BASE_TRY(base_poll_loop(orbits->ctx, turn));
        if (!advance(m, below))
            break;
    }
    return AB_OK;
}

static ab_status
count_cycles(struct images *m, ab_set states, uint32_t length, struct ab_cycles *cycles)
{
    ab_set sum = ab_dd_sum(&m->dd, states, m->var_set);

    BASE_TRY(m->dd.status);
    BASE_TRY(ab_cycles_add_length(m->dd.ctx, cycles, length));
    struct ab_number *count = &cycles->counts[cycles->length_count - 1].count;
    BASE_TRY(ab_number_read(m->dd.ctx, count, m->dd.nodes, sum));
    mpn_divrem_1(count->limbs, 0, count->limbs, (mp_size_t)count->length, length);
    count->length -= count->limbs[count->length - 1] == 0;
    return AB_OK;
}

/* Follows all states at once, and takes out those that have come back after each step. */
static ab_status
split_by_length(struct images *m, ab_set states, struct ab_list_size size, struct ab_orbits *orbits)
{
    struct ab_dd *dd = &m->dd;
    uint32_t count = m->update->count, mark = ab_dd_mark(dd);
    ab_set *later = m->sets, *rest = &m->sets[count];
    double counted = 0;

    memcpy(later, m->rules, count * sizeof *later);
    *rest = states;
    for (uint32_t length = 1; *rest != AB_DD_FALSE; length++) {
        ab_set back = *rest;

        for (uint32_t p = 0; p < count; p++) {
            later[p] = ab_dd_simplify(dd, later[p], *rest);
            back = ab_dd_and(dd, back, ab_dd_equal(dd, later[p], m->present[p]));
        }
        if (back != AB_DD_FALSE) {
            BASE_TRY(count_cycles(m, back, length, orbits->cycles));
            counted +=
                ab_number_value(&orbits->cycles->counts[orbits->cycles->length_count - 1].count);
            if (fmin(counted, size.wanted) <= size.room)
                BASE_TRY(list_cycles(m, back, size.wanted, orbits));
        }
        *rest = ab_dd_minus(dd, *rest, back);
        if (*rest != AB_DD_FALSE)
            apply_rules(m, later, later);
        dd->steps += count;
        ab_dd_poll(dd);
        ab_dd_collect(dd, mark, m->sets, count + 1);
    }
    return dd->status;
}

static ab_status
search(struct images *m, struct ab_list_size size, struct ab_cycles *cycles)
{
    ab_set states = find_periodic_states(m);
    struct ab_orbits orbits;

    bool few = m->update->count + ab_dd_log_share(&m->dd, states) < FEW_STATE_BITS;
    BASE_TRY(m->dd.status);
    ab_status status = ab_orbits_open(m->dd.ctx, m->update, cycles, &orbits);
    if (status == AB_OK)
        status = few ? list_cycles(m, states, INFINITY, &orbits)
                     : split_by_length(m, states, size, &orbits);
    ab_orbits_close(&orbits);
    return status;
}

ab_status
ab_cycles_by_images(ab_context *ctx, const struct ab_update *update, struct ab_ordering ordering,
                    uint64_t steps, struct ab_list_size size, struct ab_cycles *cycles)
{
    struct images m = {.update = update};
    uint64_t count = update->count;

    ab_dd_open(ctx, 2 * update->count, &m.dd);
    m.dd.budget = steps;
    m.order = AB_DD_NEW(&m.dd, uint32_t, count);
    m.variables = AB_DD_NEW(&m.dd, ab_set, update->network->variable_count);
    m.present = AB_DD_NEW(&m.dd, ab_set, count);
    m.rules = AB_DD_NEW(&m.dd, ab_set, count);
    m.sets = AB_DD_NEW(&m.dd, ab_set, count + 1);
    m.readers = AB_DD_NEW(&m.dd, uint32_t, count);
    m.finished = AB_DD_NEW(&m.dd, ab_set, count + 1);
    m.state = AB_DD_NEW(&m.dd, uint64_t, update->words);
    m.values = AB_DD_NEW(&m.dd, uint8_t, count);
    ab_status status = ab_dd_ok(&m.dd) ? find_order(ctx, update, ordering, m.order) : m.dd.status;
    if (status == AB_OK)
        status = search(&m, size, cycles);
    base_free(m.order);
    base_free(m.variables);
    ab_composer_clear(&m.composer);
    base_free(m.present);
    base_free(m.rules);
    base_free(m.sets);
    base_free(m.readers);
    base_free(m.finished);
    base_free(m.state);
    base_free(m.values);
    ab_dd_close(&m.dd);
    return status;
}
