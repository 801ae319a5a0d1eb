/* Counting a part's attractors, by summing the product of its modules' diagrams. */
#include "base/memory.h"
#include "symbolic/factors.h"
#include "symbolic/part.h"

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
static ab_set
count_total(struct tally *t, int which, const ab_set *extra, size_t extra_count)
{
    const struct ab_part *part = t->part;
    const struct ab_encoding *encoding = &part->encoding;

    t->count = 0;
    memset(t->needed, 0, encoding->module_count * sizeof *t->needed);
    memset(t->summed, 0, t->dd->var_count * sizeof *t->summed);
    for (size_t i = 0; i < extra_count; i++)
        add_factor(t, extra[i]);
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
    return ab_factors_eliminate(t->dd, AB_ELIMINATE_SUM, t->factors, t->count, t->summed);
}

void
ab_part_count(struct ab_dd *dd, const struct ab_part *part, const ab_set *extra, size_t extra_count,
              ab_set totals[AB_TOTAL_COUNT])
{
    uint32_t count = part->encoding.module_count;
    struct tally t = {.dd = dd, .part = part};
    bool oscillates = false;

    t.factors = AB_DD_NEW(dd, ab_set, (uint64_t)count + extra_count);
    t.needed = AB_DD_NEW(dd, bool, count);
    t.summed = AB_DD_NEW(dd, bool, dd->var_count);
    for (uint32_t m = 0; m < count; m++)
        oscillates |= part->modules[m].layer_count > 0;
    for (int which = 0; which < AB_TOTAL_COUNT; which++) {
        if (t.factors == NULL || t.needed == NULL || t.summed == NULL || part->empty)
            totals[which] = AB_DD_FALSE;
        else if (which > 0 && !oscillates)
            totals[which] = totals[0];
        else
            totals[which] = count_total(&t, which, extra, extra_count);
    }
    base_free(t.factors);
    base_free(t.needed);
    base_free(t.summed);
}
