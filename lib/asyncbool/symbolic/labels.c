/* The labels of a module's attractors, which symbolic/part.h explains. */
#include "base/memory.h"
#include "symbolic/module.h"

enum {
    SCANNED_PARTS = 32 /* a pass over all vars pays for a module that has one in so many */
};

/*
 * The values that the vars take in each layer, for base_free(). That answers in one pass what else
 * takes one for each variable. NULL if the module is small, or if its layers read parameters.
 */
static uint8_t *
scan_layers(struct ab_subnetwork *subnet, const struct ab_part *part, uint32_t module)
{
    struct ab_dd *dd = subnet->dd;
    uint32_t count = part->modules[module].layer_count;

    if (subnet->count < part->encoding.count / SCANNED_PARTS)
        return NULL;
    for (uint32_t l = 0; l < count; l++) {
        ab_set states = ab_layer_sets(part, module, l)[AB_LAYER_STATES];
        for (uint32_t i = ab_dd_size(dd, states); i-- > 0;)
            if (part->encoding.module_of[dd->nodes[dd->visited[i]].var / 2] != module)
                return NULL;
    }
    uint8_t *values = ab_dd_alloc(dd, count, dd->var_count);
    for (uint32_t l = 0; values != NULL && l < count; l++)
        ab_dd_values(dd, ab_layer_sets(part, module, l)[AB_LAYER_STATES],
                     values + (size_t)l * dd->var_count);
    return values;
}

/* What patterns_of() gives, from the values of a layer. */
static ab_set
pattern_of(struct ab_subnetwork *subnet, const struct ab_part *part, const uint8_t *values)
{
    struct ab_dd *dd = subnet->dd;
    ab_set pattern = AB_DD_TRUE;

    for (uint32_t i = subnet->count; i-- > 0;) {
        uint32_t var = subnet->flips[i].var;
        pattern = ab_dd_and(dd, pattern, ab_dd_variable(dd, var) ^ (values[var] & 1));
        if (part->oscillates[var / 2])
            pattern = ab_dd_and(dd, pattern,
                                ab_dd_variable(dd, ab_oscillation_var(var / 2)) ^
                                    (values[var] != AB_DD_BOTH_VALUES));
    }
    return pattern;
}

/* A layer's patterns as labels, with 0 for the value of whatever oscillates. */
static ab_set
patterns_of(struct ab_subnetwork *subnet, const struct ab_part *part, const ab_set *layer,
            ab_set *scratch)
{
    struct ab_dd *dd = subnet->dd;
    ab_set present = ab_dd_exists(dd, layer[AB_LAYER_LABEL], subnet->var_set), moving = AB_DD_TRUE;
    uint32_t mark = ab_dd_mark(dd);
    size_t count = 0;

    for (uint32_t i = subnet->count; i-- > 0;) {
        if (part->oscillates[subnet->flips[i].var / 2])
            moving = ab_dd_branch(dd, subnet->flips[i].var, AB_DD_FALSE, moving);
    }
    scratch[count++] = ab_dd_exists(dd, layer[AB_LAYER_LABEL], moving);
    for (uint32_t i = 0; i < subnet->count; i++) {
        uint32_t var = subnet->flips[i].var;
        if (!part->oscillates[var / 2])
            continue;
        ab_set value = ab_dd_variable(dd, var);
        ab_set off =
            ab_dd_and_exists(dd, layer[AB_LAYER_STATES], ab_dd_not(value), subnet->var_set);
        ab_set on = ab_dd_and_exists(dd, layer[AB_LAYER_STATES], value, subnet->var_set);
        ab_set both = ab_dd_simplify(dd, ab_dd_and(dd, off, on), present);

        scratch[count++] =
            ab_dd_and(dd, ab_dd_equal(dd, ab_dd_variable(dd, var - 1), both),
                      ab_dd_equal(dd, ab_dd_not(value), ab_dd_simplify(dd, off, present)));
        ab_dd_collect(dd, mark, scratch, count);
    }
    for (size_t i = 1; i < count; i++) {
        scratch[0] = ab_dd_and(dd, scratch[0], scratch[i]);
        ab_dd_collect(dd, mark, scratch, count);
    }
    return scratch[0];
}

/* Flags what oscillates. Returns the set of those oscillation vars, and that they are all 0. */
static ab_set
find_oscillating(struct ab_subnetwork *subnet, struct ab_part *part, uint32_t module,
                 const uint8_t *values, ab_set *calm)
{
    struct ab_dd *dd = subnet->dd;
    ab_set var_set = AB_DD_TRUE;

    *calm = AB_DD_TRUE;
    for (uint32_t i = subnet->count; i-- > 0;) {
        uint32_t position = subnet->flips[i].var / 2;
        for (uint32_t l = 0; l < part->modules[module].layer_count && !part->oscillates[position];
             l++)
            part->oscillates[position] =
                values != NULL
                    ? values[(size_t)l * dd->var_count + subnet->flips[i].var] == AB_DD_BOTH_VALUES
                    : ab_dd_and_exists(dd, ab_layer_sets(part, module, l)[AB_LAYER_STATES],
                                       subnet->flips[i].guard, subnet->var_set) != AB_DD_FALSE;
        if (part->oscillates[position]) {
            var_set = ab_dd_branch(dd, ab_oscillation_var(position), AB_DD_FALSE, var_set);
            *calm = ab_dd_branch(dd, ab_oscillation_var(position), *calm, AB_DD_FALSE);
        }
    }
    return var_set;
}

static void
label_layers(struct ab_subnetwork *subnet, struct ab_part *part, uint32_t module,
             const uint8_t *values, ab_set *patterns, ab_set *scratch)
{
    struct ab_dd *dd = subnet->dd;
    uint32_t count = part->modules[module].layer_count;
    ab_set *sets = part->sets + part->modules[module].first_set, calm;
    ab_set own =
        ab_dd_and(dd, subnet->var_set, find_oscillating(subnet, part, module, values, &calm));
    ab_set seen = AB_DD_FALSE, shared = AB_DD_FALSE;

    for (uint32_t l = 0; l < count; l++) {
        patterns[l] = values != NULL
                          ? pattern_of(subnet, part, values + (size_t)l * dd->var_count)
                          : patterns_of(subnet, part, ab_layer_sets(part, module, l), scratch);
        shared = ab_dd_or(dd, shared, ab_dd_and(dd, seen, patterns[l]));
        seen = ab_dd_or(dd, seen, patterns[l]);
    }
    sets[AB_MODULE_FIXED] = ab_dd_and(dd, sets[AB_MODULE_FIXED], calm);
    sets[AB_MODULE_LABELS] = sets[AB_MODULE_SIZE] = sets[AB_MODULE_FIXED];
    for (uint32_t l = 0; l < count; l++) {
        ab_set *layer = sets + AB_MODULE_SETS + (size_t)l * AB_LAYER_SETS, label = patterns[l];
        ab_set tied = ab_dd_and_exists(dd, label, shared, own);

        if (tied != AB_DD_FALSE)
            label = ab_dd_if(
                dd, tied,
                ab_dd_and(dd, ab_dd_exists(dd, label, subnet->var_set), layer[AB_LAYER_LABEL]),
                label);
        layer[AB_LAYER_LABEL] = label;
        sets[AB_MODULE_LABELS] = ab_dd_or(dd, sets[AB_MODULE_LABELS], label);
        sets[AB_MODULE_SIZE] = ab_dd_add(
            dd, sets[AB_MODULE_SIZE],
            ab_dd_multiply(dd, label, ab_dd_sum(dd, layer[AB_LAYER_STATES], subnet->var_set)));
    }
}

void
ab_label_module(struct ab_subnetwork *subnet, struct ab_part *part, uint32_t module)
{
    struct ab_dd *dd = subnet->dd;
    uint8_t *values = scan_layers(subnet, part, module);
    ab_set *patterns = AB_DD_NEW(dd, ab_set, part->modules[module].layer_count);
    ab_set *scratch = AB_DD_NEW(dd, ab_set, (uint64_t)subnet->count + 1);

    if (patterns != NULL && scratch != NULL)
        label_layers(subnet, part, module, values, patterns, scratch);
    base_free(values);
    base_free(patterns);
    base_free(scratch);
}
