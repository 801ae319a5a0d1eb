#include "symbolic/guards.h"

#include "base/memory.h"

void
ab_translator_open(struct ab_dd *dd, const struct ab_part *part, struct ab_translator *t)
{
    *t = (struct ab_translator){.dd = dd, .part = part};
    t->stamps = AB_DD_NEW(dd, uint32_t, part->encoding.count);
    t->drivers = AB_DD_NEW(dd, uint32_t, part->encoding.count);
}

void
ab_translator_close(struct ab_translator *t)
{
    base_free(t->stamps);
    base_free(t->drivers);
}

/* Lists the oscillating variables upstream that a rule reads, by module. Returns how many. */
static uint32_t
find_drivers(struct ab_translator *t, uint32_t module, ab_set rule, bool *reads_own)
{
    const uint32_t *module_of = t->part->encoding.module_of;
    uint32_t size = ab_dd_size(t->dd, rule), count = 0;

    t->stamp++;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t position = t->dd->nodes[t->dd->visited[i]].var / 2, at = count;

        *reads_own |= module_of[position] == module;
        if (!t->part->oscillates[position] || t->stamps[position] == t->stamp)
            continue;
        t->stamps[position] = t->stamp;
        for (count++; at > 0 && module_of[t->drivers[at - 1]] > module_of[position]; at--)
            t->drivers[at] = t->drivers[at - 1];
        t->drivers[at] = position;
    }
    return count;
}

/*
 * Corrects `loose`, which lets a module's oscillating variables take any values together, to
 * whether some real state of the module's factor meets the condition.
 */
static ab_set
tighten(struct ab_translator *t, uint32_t module, ab_set condition, ab_set loose)
{
    struct ab_dd *dd = t->dd;
    ab_set var_set = ab_encoding_var_set(dd, &t->part->encoding, module), wrong = AB_DD_FALSE;

    for (uint32_t l = 0; l < t->part->modules[module].layer_count; l++) {
        const ab_set *layer = ab_layer_sets(t->part, module, l);
        ab_set met = ab_dd_and_exists(dd, layer[AB_LAYER_STATES], condition, var_set);
        wrong =
            ab_dd_or(dd, wrong, ab_dd_and(dd, layer[AB_LAYER_LABEL], ab_dd_minus(dd, loose, met)));
    }
    if (wrong == AB_DD_FALSE)
        return loose;

    ab_set care = ab_dd_and(dd, ab_module_sets(t->part, module)[AB_MODULE_LABELS], loose);
    return ab_dd_minus(dd, loose, ab_dd_simplify(dd, wrong, care));
}

/* Turns a condition on states upstream into one on labels: some state of the attractor meets it. */
static ab_set
possibly(struct ab_translator *t, ab_set condition, uint32_t driver_count)
{
    struct ab_dd *dd = t->dd;

    for (uint32_t first = 0, end = 0; first < driver_count; first = end) {
        uint32_t module = t->part->encoding.module_of[t->drivers[first]];
        ab_set loose = condition;

        for (; end < driver_count && t->part->encoding.module_of[t->drivers[end]] == module;
             end++) {
            ab_set either =
                ab_dd_exists(dd, loose, ab_dd_variable(dd, ab_value_var(t->drivers[end])));
            loose = ab_dd_if(dd, ab_dd_variable(dd, ab_oscillation_var(t->drivers[end])), either,
                             loose);
        }
        condition = end - first > 1 ? tighten(t, module, condition, loose) : loose;
    }
    return condition;
}

struct ab_guards
ab_translate(struct ab_translator *t, uint32_t module, ab_set rule)
{
    struct ab_guards guards = {0};
    uint32_t driver_count = find_drivers(t, module, rule, &guards.reads_own);

    guards.driven = driver_count > 0;
    guards.rises = possibly(t, rule, driver_count);
    guards.falls = possibly(t, ab_dd_not(rule), driver_count);
    return guards;
}
