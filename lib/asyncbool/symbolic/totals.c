/* Counting a part's attractors, by summing the product of its modules' diagrams. */
#include "base/memory.h"
#include "symbolic/factors.h"
#include "symbolic/guards.h"

#include <string.h>

struct tally {
    struct ab_dd *dd;
    const struct ab_part *part;
    ab_set *factors;
    size_t count;
    bool *needed; /* for each module: some factor reads it */
    bool *summed; /* for each var */
};

static void
add_factor(struct tally *t, ab_set factor)
{
    const struct ab_encoding *encoding = &t->part->encoding;

    t->factors[t->count++] = factor;
    for (uint32_t i = ab_dd_size(t->dd, factor); i-- > 0;) {
        uint32_t position = t->dd->nodes[t->dd->visited[i]].var / 2;
        if (position < encoding->count)
            t->needed[encoding->module_of[position]] = true;
    }
}

/*
 * A determined module sums to 1, so it is left out unless a later factor reads it or its size
 * counts. Nor does it matter to the fixed points, for it is at rest whenever its regulators are.
 */
static void
add_modules(struct tally *t, int which)
{
    const struct ab_part *part = t->part;
    const struct ab_encoding *encoding = &part->encoding;

    for (uint32_t m = encoding->module_count; m-- > 0;) {
        bool sized = which == AB_MODULE_SIZE && part->modules[m].layer_count > 0;

        if (part->modules[m].determined && !t->needed[m] && !sized)
            continue;
        add_factor(t, ab_module_sets(part, m)[which]);
        for (uint32_t i = encoding->first_member[m]; i < encoding->first_member[m + 1]; i++) {
            uint32_t position = encoding->members[i];
            t->summed[ab_value_var(position)] = true;
            t->summed[ab_oscillation_var(position)] = part->oscillates[position];
        }
    }
}

static ab_set
count_total(struct ab_dd *dd, const struct ab_part *part, int which, const ab_set *extra,
            size_t extra_count)
{
    const struct ab_encoding *encoding = &part->encoding;
    struct tally t = {dd,
                      part,
                      AB_DD_NEW(dd, ab_set, (uint64_t)encoding->module_count + extra_count),
                      0,
                      AB_DD_NEW(dd, bool, encoding->module_count),
                      AB_DD_NEW(dd, bool, dd->var_count)};
    ab_set total = AB_DD_FALSE;

    if (ab_dd_ok(dd) && !part->empty) {
        for (size_t i = 0; i < extra_count; i++)
            add_factor(&t, extra[i]);
        add_modules(&t, which);
        total = ab_factors_eliminate(dd, AB_ELIMINATE_SUM, t.factors, t.count, t.summed);
    }
    base_free(t.factors);
    base_free(t.needed);
    base_free(t.summed);
    return total;
}

ab_set
ab_part_sum(struct ab_dd *dd, const struct ab_part *part, const ab_set *extra, size_t extra_count)
{
    return count_total(dd, part, AB_MODULE_LABELS, extra, extra_count);
}

void
ab_part_count(struct ab_dd *dd, const struct ab_part *part, const ab_set *extra, size_t extra_count,
              ab_set totals[AB_TOTAL_COUNT])
{
    bool oscillates = false;

    for (uint32_t m = 0; m < part->encoding.module_count; m++)
        oscillates |= part->modules[m].layer_count > 0;
    for (int which = 0; which < AB_TOTAL_COUNT; which++)
        totals[which] =
            which > 0 && !oscillates ? totals[0] : count_total(dd, part, which, extra, extra_count);
}

void
ab_part_import(struct ab_dd *dd, const struct ab_part *solved,
               const struct ab_conditions *conditions, struct ab_part *part, ab_set *ties)
{
    const uint32_t *vars = conditions->vars;
    struct ab_translator translator;

    *part = *solved;
    part->sets = AB_DD_NEW(dd, ab_set, part->set_count);
    if (part->sets == NULL)
        return;
    memcpy(part->sets, solved->sets, part->set_count * sizeof *part->sets);
    ab_dd_import(dd, part->nodes, part->node_count, part->sets, part->set_count);
    ab_encoding_literals(dd, &part->encoding, conditions->logic, conditions->literals,
                         conditions->count, ties);
    ab_translator_open(dd, part, &translator);
    for (size_t i = 0; i < conditions->count && ab_dd_ok(dd); i++) {
        struct ab_guards guards = ab_translate(&translator, AB_NO_VERTEX, ties[i]);
        ab_set both = ab_dd_and(dd, guards.rises, guards.falls);

        ties[i] = ab_dd_and(
            dd, ab_dd_equal(dd, ab_dd_variable(dd, vars[2 * i]), both),
            ab_dd_equal(dd, ab_dd_variable(dd, vars[2 * i + 1]), ab_dd_not(guards.falls)));
    }
    ab_translator_close(&translator);
}
