/* From a module's candidates to its attractors. */
#include "symbolic/module.h"

#include "base/memory.h"

enum {
    FIRST_IDLE_ROUNDS = 3,
    FIRST_EFFORT = 20000, /* the steps that a search takes before the candidates walk again */
    WAIT_PER_WALK = 2,    /* the steps between two walks, for each step of the first */
    SEARCH_PER_WALK = 6
};

void
ab_part_push(struct ab_dd *dd, struct ab_part *part, ab_set set)
{
    if (ab_dd_ok(dd))
        dd->status = BASE_RESERVE(dd->ctx, part->sets, part->set_capacity, part->set_count + 1);
    if (ab_dd_ok(dd))
        part->sets[part->set_count++] = set;
}

/* While the search runs, the module's own diagrams hold these, and a layer's label its pivots. */
enum {
    CANDIDATES = AB_MODULE_LABELS,
    FOUND = AB_MODULE_SIZE
};

/* The states of `within`, which no flip leaves, that can reach `target`. */
static ab_set
reach_back(struct ab_subnetwork *subnet, ab_set target, ab_set within)
{
    struct ab_dd *dd = subnet->dd;
    struct ab_dd_flip *reversed = AB_DD_NEW(dd, struct ab_dd_flip, subnet->count);
    if (reversed == NULL)
        return AB_DD_FALSE;

    /* Nothing inside leads outside, so the outside may as well be part of the target. */
    for (uint32_t i = 0; i < subnet->count; i++)
        reversed[i] = ab_dd_reverse(dd, subnet->flips[i]);
    ab_set reached =
        ab_dd_closure(dd, ab_dd_or(dd, target, ab_dd_not(within)), reversed, subnet->count);
    base_free(reversed);
    return ab_dd_and(dd, reached, within);
}

/*
 * What the pivots reach. From a transient state that can be vast, and only a long walk exposes some
 * of those. So the candidates walk on meanwhile. If that thins them, it gives up with AB_DD_FALSE.
 */
static ab_set
reach_forward(struct ab_subnetwork *subnet, ab_set *sets, ab_set pivots, uint64_t *effort)
{
    struct ab_dd *dd = subnet->dd;
    struct ab_dd_search search;
    ab_set walkers = sets[CANDIDATES];
    bool thinned = false;

    ab_dd_search_begin(dd, &search, pivots, subnet->flips, subnet->count);
    while (!thinned && !ab_dd_search_run(&search, *effort, &walkers)) {
        walkers = ab_thin_candidates(subnet, walkers, sets[FOUND], 0, *effort / SEARCH_PER_WALK);
        thinned = ab_dd_sum(dd, walkers, subnet->var_set) !=
                  ab_dd_sum(dd, sets[CANDIDATES], subnet->var_set);
        *effort *= 2;
    }
    ab_dd_search_end(&search);
    if (!thinned)
        return search.reached;
    sets[CANDIDATES] = walkers;
    return AB_DD_FALSE;
}

/* Narrows what the pivots reach, and the pivots, to the parameters where that is an attractor. */
static ab_set
settle_pivots(struct ab_subnetwork *subnet, ab_set *sets, ab_set *pivots, ab_set reached)
{
    struct ab_dd *dd = subnet->dd;
    ab_set others = ab_dd_minus(dd, sets[CANDIDATES], *pivots);
    ab_set escapes = ab_dd_and_exists(dd, reached, sets[FOUND], subnet->var_set);

    if (escapes != AB_DD_FALSE) {
        ab_set doomed = ab_dd_and(dd, reached, escapes);
        ab_set among = ab_dd_and_exists(dd, doomed, others, subnet->var_set);
        doomed = ab_dd_and(dd, doomed, among);
        if (among != AB_DD_FALSE)
            others = ab_dd_minus(dd, others, reach_back(subnet, sets[FOUND], doomed));
    }
    reached = ab_dd_minus(dd, reached, escapes);

    /* What a pivot reaches holds an attractor, and so a candidate. Often that can only be itself.
     */
    ab_set doubtful =
        ab_dd_and(dd, reached, ab_dd_and_exists(dd, reached, others, subnet->var_set));
    if (doubtful != AB_DD_FALSE) {
        ab_set returning = reach_back(subnet, *pivots, doubtful);
        others = ab_dd_minus(dd, others, returning);
        reached = ab_dd_minus(
            dd, reached, ab_dd_and_exists(dd, doubtful, ab_dd_not(returning), subnet->var_set));
    }
    sets[CANDIDATES] = others;
    if (others != AB_DD_FALSE)
        sets[FOUND] = ab_dd_or(dd, sets[FOUND], reached);
    *pivots = ab_dd_and(dd, *pivots, reached);
    return reached;
}

/* Puts each attractor in the first layer that has none for its parameters. */
static void
add_to_layers(struct ab_subnetwork *subnet, struct ab_part *part, struct ab_module *module,
              ab_set pivots, ab_set states)
{
    struct ab_dd *dd = subnet->dd;
    ab_set *layer = part->sets + module->first_set + AB_MODULE_SETS;

    for (uint32_t l = 0; l < module->layer_count && states != AB_DD_FALSE;
         l++, layer += AB_LAYER_SETS) {
        ab_set taken = ab_dd_exists(dd, layer[AB_LAYER_LABEL], subnet->var_set);

        layer[AB_LAYER_LABEL] = ab_dd_or_and(dd, layer[AB_LAYER_LABEL], pivots, ab_dd_not(taken));
        layer[AB_LAYER_STATES] = ab_dd_or_and(dd, layer[AB_LAYER_STATES], states, ab_dd_not(taken));
        pivots = ab_dd_and(dd, pivots, taken);
        states = ab_dd_and(dd, states, taken);
    }
    if (states != AB_DD_FALSE) {
        ab_part_push(dd, part, pivots);
        ab_part_push(dd, part, states);
        module->layer_count += ab_dd_ok(dd);
    }
}

static void
find_layers(struct ab_subnetwork *subnet, struct ab_part *part, struct ab_module *module)
{
    struct ab_dd *dd = subnet->dd;
    uint32_t mark = ab_dd_mark(dd);

    uint64_t effort = FIRST_EFFORT, next_walk = 0;

    for (unsigned rounds = FIRST_IDLE_ROUNDS; ab_dd_ok(dd); rounds = 1) {
        ab_set *sets = part->sets + module->first_set;
        uint64_t start = dd->steps;

        /* Walking and searching each settle what the other finds hard, so they share the time. */
        ab_dd_collect(dd, mark, sets, part->set_count - module->first_set);
        if (sets[CANDIDATES] != AB_DD_FALSE && start >= next_walk) {
            sets[CANDIDATES] = ab_thin_candidates(subnet, sets[CANDIDATES], sets[FOUND], rounds, 0);
            next_walk = dd->steps + WAIT_PER_WALK * (dd->steps - start);
            effort = BASE_MAX(effort, dd->steps - start);
        }
        if (sets[CANDIDATES] == AB_DD_FALSE)
            break;

        ab_set pivots = ab_dd_pick(dd, sets[CANDIDATES], subnet->var_set);
        ab_set states = reach_forward(subnet, sets, pivots, &effort);
        if (states != AB_DD_FALSE)
            states = settle_pivots(subnet, sets, &pivots, states);
        add_to_layers(subnet, part, module, pivots, states);
    }
}

void
ab_solve_module(struct ab_subnetwork *subnet, struct ab_part *part, uint32_t module)
{
    struct ab_dd *dd = subnet->dd;
    struct ab_module *entry = &part->modules[module];
    ab_set fixed, candidates = AB_DD_FALSE;
    uint64_t before = dd->steps;

    ab_find_candidates(subnet, &fixed, &candidates);
    ab_part_push(dd, part, candidates);
    ab_part_push(dd, part, fixed);
    ab_part_push(dd, part, fixed);
    if (!ab_dd_ok(dd))
        return;
    find_layers(subnet, part, entry);
    if (ab_dd_ok(dd) && entry->layer_count == 0)
        part->sets[entry->first_set + AB_MODULE_LABELS] = fixed;
    else if (ab_dd_ok(dd))
        ab_label_module(subnet, part, module);
    if (!ab_dd_ok(dd) && dd->steps - before >= before)
        part->stalled = part->encoding.variables[subnet->flips[0].var / 2] + 1;
}
