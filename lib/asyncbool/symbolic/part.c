/* Solves the modules of a trap space, regulators first. */
#include "base/memory.h"
#include "symbolic/factors.h"
#include "symbolic/guards.h"
#include "symbolic/module.h"

#include <string.h>

enum {
    SPARE_SETS = 16,     /* for the first layers; the array grows past them */
    FEWEST_NARROWED = 8, /* variables in a module, for it to pay to narrow its parameters */
    MOST_ANCESTORS = 400 /* the modules upstream that narrow a module's parameters */
};

struct solver {
    struct ab_dd *dd;
    const ab_network *network;
    struct ab_part *part; /* its first sets are each position's rule, and then its constraint */
    const struct ab_encoding *encoding;
    struct ab_subnetwork subnet;
    struct ab_translator translator;
    uint32_t *stamps, stamp; /* for each module */
    uint32_t *queue;
    ab_set *factors;
    bool *flags; /* for each var */
};

void
ab_part_clear(struct ab_part *part)
{
    ab_encoding_clear(&part->encoding);
    base_free(part->modules);
    base_free(part->oscillates);
    base_free(part->sets);
    base_free(part->nodes);
    base_free(part->constants);
    *part = (struct ab_part){0};
}

void
ab_part_pack_constants(struct ab_part *part)
{
    const char *trap_space = part->encoding.trap_space;
    size_t n = part->encoding.width;

    memset(part->constants, 0, 2 * (n / 64 + 1) * sizeof *part->constants);
    for (size_t v = 0; v < n; v++) {
        part->constants[2 * (v / 64)] |= (uint64_t)(trap_space[v] != '*') << v % 64;
        part->constants[2 * (v / 64) + 1] |= (uint64_t)(trap_space[v] == '1') << v % 64;
    }
}

/* A lone variable that does not regulate itself follows its rule, or oscillates with it. */
static void
solve_follower(struct solver *s, uint32_t module, uint32_t position, ab_set rises, ab_set falls)
{
    struct ab_dd *dd = s->dd;
    ab_set value = ab_dd_variable(dd, ab_value_var(position)), both = ab_dd_and(dd, rises, falls);
    ab_set fixed = ab_dd_equal(dd, value, rises);

    s->part->modules[module].determined = true;
    if (both == AB_DD_FALSE) {
        for (int i = 0; i < AB_MODULE_SETS; i++)
            ab_part_push(dd, s->part, fixed);
        return;
    }
    ab_set moves = ab_dd_variable(dd, ab_oscillation_var(position));
    ab_set label = ab_dd_and(dd, both, ab_dd_minus(dd, moves, value));

    fixed = ab_dd_minus(dd, fixed, ab_dd_or(dd, both, moves));
    ab_set labels = ab_dd_or(dd, fixed, label);
    ab_part_push(dd, s->part, labels);
    ab_part_push(dd, s->part, fixed);
    ab_part_push(dd, s->part, ab_dd_add(dd, labels, label));
    ab_part_push(dd, s->part, label);
    ab_part_push(dd, s->part, both);
    s->part->modules[module].layer_count = 1;
    s->part->oscillates[position] = true;
}

/* Queues the modules upstream that a diagram reads. */
static uint32_t
queue_regulators(struct solver *s, ab_set set, uint32_t count, bool keep)
{
    uint32_t size = ab_dd_size(s->dd, set);

    for (uint32_t i = 0; i < size; i++) {
        uint32_t var = s->dd->nodes[s->dd->visited[i]].var;
        uint32_t module = s->encoding->module_of[var / 2];

        s->flags[var] &= !keep;
        if (s->stamps[module] != s->stamp && count < MOST_ANCESTORS) {
            s->stamps[module] = s->stamp;
            s->queue[count++] = module;
        }
    }
    return count;
}

/* The values that the module's parameters can take together, or a few more. */
static ab_set
possible_parameters(struct solver *s, uint32_t module)
{
    uint32_t count = 0;

    memset(s->flags, true, s->dd->var_count * sizeof *s->flags);
    s->stamps[module] = ++s->stamp;
    for (uint32_t i = 0; i < s->subnet.count; i++)
        count = queue_regulators(s, s->subnet.flips[i].guard, count, true);
    for (uint32_t i = 0; i < count; i++) {
        s->factors[i] = ab_module_sets(s->part, s->queue[i])[AB_MODULE_LABELS];
        count = queue_regulators(s, s->factors[i], count, false);
    }
    return count == 0
               ? AB_DD_TRUE
               : ab_factors_eliminate(s->dd, AB_ELIMINATE_EXISTS, s->factors, count, s->flags);
}

static void
solve_module(struct solver *s, uint32_t module)
{
    struct ab_dd *dd = s->dd;
    struct ab_subnetwork *subnet = &s->subnet;
    const uint32_t *members = s->encoding->members + s->encoding->first_member[module];
    bool moves = false;

    s->part->modules[module].first_set = s->part->set_count;
    subnet->count = s->encoding->first_member[module + 1] - s->encoding->first_member[module];
    subnet->care = AB_DD_TRUE;
    subnet->driven = false;
    for (uint32_t i = 0; i < subnet->count; i++) {
        struct ab_guards guards = ab_translate(&s->translator, module, s->part->sets[members[i]]);

        subnet->care = ab_dd_and(dd, subnet->care, s->part->sets[s->encoding->count + members[i]]);
        if (subnet->count == 1 && !guards.reads_own && subnet->care == AB_DD_TRUE) {
            solve_follower(s, module, members[i], guards.rises, guards.falls);
            return;
        }
        subnet->driven |= guards.driven;
        subnet->rules[i] = guards.rises;
        subnet->flips[i].var = ab_value_var(members[i]);
        subnet->flips[i].guard =
            ab_dd_if(dd, ab_dd_variable(dd, subnet->flips[i].var), guards.falls, guards.rises);
        moves |= subnet->flips[i].guard != AB_DD_FALSE;
    }
    if (!moves) {
        for (int i = 0; i < AB_MODULE_SETS; i++)
            ab_part_push(dd, s->part, subnet->care);
        return;
    }
    if (subnet->count >= FEWEST_NARROWED)
        subnet->care = ab_dd_and(dd, subnet->care, possible_parameters(s, module));
    subnet->var_set = ab_encoding_var_set(dd, s->encoding, module);
    ab_solve_module(subnet, s->part, module);
}

/* Gives each position the limits on its values. False if the constants alone break one. */
static bool
find_constraints(struct solver *s, const ab_start *start, ab_set *constraints)
{
    struct ab_dd *dd = s->dd;
    size_t n = s->network->variable_count, group_count = start != NULL ? start->group_count : 0;

    for (uint32_t position = 0; position < s->encoding->count; position++)
        constraints[position] = AB_DD_TRUE;
    for (size_t i = 0; i < n + group_count; i++) {
        ab_set set =
            i < n ? ab_encoding_admissible(dd, s->network, s->encoding, (uint32_t)i)
                  : ab_encoding_rows(dd, s->network, s->encoding, &start->groups[i - n], true);
        if (set == AB_DD_FALSE)
            return false;
        if (set != AB_DD_TRUE) {
            ab_set *constraint = &constraints[ab_dd_top_var(dd->nodes, set) / 2];
            *constraint = ab_dd_and(dd, *constraint, set);
        }
    }
    return true;
}

static void
solve_modules(struct solver *s, const ab_start *start)
{
    struct ab_dd *dd = s->dd;
    struct ab_part *part = s->part;
    uint32_t mark = ab_dd_mark(dd);

    part->set_count = 2 * (size_t)s->encoding->count + AB_TOTAL_COUNT;
    if (ab_encoding_rules(dd, s->network, s->encoding, part->sets) != AB_OK)
        return;
    part->empty = !find_constraints(s, start, part->sets + s->encoding->count);
    for (uint32_t m = 0; m < s->encoding->module_count && !part->empty && ab_dd_ok(dd); m++) {
        solve_module(s, m);
        ab_dd_collect(dd, mark, part->sets, part->set_count);
    }
    memset(part->sets, 0, 2 * (size_t)s->encoding->count * sizeof *part->sets);
}

ab_status
ab_part_solve(struct ab_dd *dd, const ab_network *network, const ab_start *start,
              struct ab_part *part)
{
    size_t count = part->encoding.count;
    struct solver s = {.dd = dd, .network = network, .part = part, .encoding = &part->encoding};

    part->modules = AB_DD_NEW(dd, struct ab_module, part->encoding.module_count);
    part->oscillates = AB_DD_NEW(dd, bool, count);
    part->set_capacity =
        2 * count + (size_t)AB_MODULE_SETS * part->encoding.module_count + SPARE_SETS;
    part->sets = AB_DD_NEW(dd, ab_set, part->set_capacity);
    s.subnet = (struct ab_subnetwork){.dd = dd, .flips = AB_DD_NEW(dd, struct ab_dd_flip, count)};
    s.subnet.rules = AB_DD_NEW(dd, ab_set, count);
    s.subnet.turns = AB_DD_NEW(dd, struct ab_turn, count);
    s.stamps = AB_DD_NEW(dd, uint32_t, count);
    s.queue = AB_DD_NEW(dd, uint32_t, count);
    s.factors = AB_DD_NEW(dd, ab_set, count);
    s.flags = AB_DD_NEW(dd, bool, dd->var_count);
    ab_translator_open(dd, part, &s.translator);
    if (ab_dd_ok(dd))
        solve_modules(&s, start);
    base_free(s.subnet.flips);
    base_free(s.subnet.rules);
    base_free(s.subnet.turns);
    base_free(s.stamps);
    base_free(s.queue);
    base_free(s.factors);
    base_free(s.flags);
    ab_translator_close(&s.translator);
    return dd->status;
}
