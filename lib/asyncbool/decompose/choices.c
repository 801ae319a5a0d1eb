#include "decompose/choices.h"

#include "base/memory.h"
#include "symbolic/factors.h"

#include <string.h>

struct rival_search {
    struct ab_dd dd;
    const struct ab_part *part;
    ab_set *labels, *factors; /* for each module */
    uint32_t *stamps;         /* likewise: the last one, plus 1, that it was found upstream of */
    bool *all_vars;
};

/* A module's labels other than its first, for each choice of those upstream. */
static ab_set
later_labels(struct rival_search *r, uint32_t module)
{
    const struct ab_encoding *encoding = &r->part->encoding;
    ab_set vars = AB_DD_TRUE;

    for (uint32_t i = encoding->first_member[module + 1]; i-- > encoding->first_member[module];) {
        uint32_t position = encoding->members[i];
        vars = ab_dd_branch(&r->dd, ab_value_var(position), AB_DD_FALSE, vars);
        if (r->part->oscillates[position])
            vars = ab_dd_branch(&r->dd, ab_oscillation_var(position), AB_DD_FALSE, vars);
    }
    return ab_dd_minus(&r->dd, r->labels[module], ab_dd_pick(&r->dd, r->labels[module], vars));
}

static bool
is_choice(struct rival_search *r, uint32_t module)
{
    struct ab_dd *dd = &r->dd;
    size_t count = 1;

    r->factors[0] = later_labels(r, module);
    r->stamps[module] = module + 1;
    for (size_t next = 0; next < count; next++) {
        for (uint32_t i = ab_dd_size(dd, r->factors[next]); i-- > 0; dd->steps++) {
            uint32_t upstream = r->part->encoding.module_of[dd->nodes[dd->visited[i]].var / 2];
            if (r->stamps[upstream] != module + 1)
                r->factors[count++] = r->labels[upstream];
            r->stamps[upstream] = module + 1;
        }
    }
    if (count == 1)
        return r->factors[0] != AB_DD_FALSE;
    return ab_factors_eliminate(dd, AB_ELIMINATE_EXISTS, r->factors, count, r->all_vars) !=
           AB_DD_FALSE;
}

static void
flag_choices(struct rival_search *r, const ab_network *network, bool *choices)
{
    const struct ab_part *part = r->part;
    const struct ab_encoding *encoding = &part->encoding;

    memset(r->all_vars, true, r->dd.var_count * sizeof *r->all_vars);
    for (uint32_t m = 0; m < encoding->module_count; m++)
        r->labels[m] = ab_module_sets(part, m)[AB_MODULE_LABELS];
    ab_dd_import(&r->dd, part->nodes, part->node_count, r->labels, encoding->module_count);
    for (uint32_t m = 0; m < encoding->module_count && ab_dd_ok(&r->dd); m++) {
        if (part->modules[m].determined || !is_choice(r, m))
            continue;
        for (uint32_t i = encoding->first_member[m]; i < encoding->first_member[m + 1]; i++)
            choices[network->species_of[encoding->variables[encoding->members[i]]]] = true;
    }
}

static ab_status
search_part(ab_context *ctx, const ab_network *network, const struct ab_part *part, double *steps,
            bool *choices)
{
    struct rival_search r = {.part = part};
    struct ab_dd *dd = &r.dd;

    ab_dd_open(ctx, 2 * part->encoding.count, dd);
    dd->budget = (uint64_t)BASE_MIN(BASE_MAX(*steps, 0), 0x1p62);
    r.labels = AB_DD_NEW(dd, ab_set, part->encoding.module_count);
    r.factors = AB_DD_NEW(dd, ab_set, part->encoding.module_count);
    r.stamps = AB_DD_NEW(dd, uint32_t, part->encoding.module_count);
    r.all_vars = AB_DD_NEW(dd, bool, dd->var_count);
    if (ab_dd_ok(dd))
        flag_choices(&r, network, choices);
    ab_status status = dd->status;
    *steps -= (double)dd->steps;
    base_free(r.labels);
    base_free(r.factors);
    base_free(r.stamps);
    base_free(r.all_vars);
    ab_dd_close(dd);
    return status;
}

ab_status
ab_choices_find(ab_context *ctx, const ab_attractors *attractors, double *steps, bool *choices)
{
    for (size_t p = 0; p < attractors->part_count; p++)
        BASE_TRY(search_part(ctx, attractors->network, &attractors->parts[p], steps, choices));
    for (uint32_t v = 0; v < attractors->network->variable_count; v++)
        choices[attractors->network->species_of[v]] |= attractors->deciding[v];
    return AB_OK;
}
