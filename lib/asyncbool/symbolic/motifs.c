/*
 * Every value of a motif helps to sustain every other, or fewer would do. So a motif lies within
 * one module, and holds whatever the other modules do.
 */
#include "symbolic/motifs.h"

#include "base/memory.h"

#include <string.h>

void
ab_motif_search_open(struct ab_motif_search *m)
{
    struct ab_dd *dd = &m->keeps->dd;
    uint64_t n = m->keeps->position_count;

    m->clauses.keeps = m->keeps;
    m->work = AB_DD_NEW(dd, struct ab_keep, n);
    m->by_module = AB_DD_NEW(dd, struct ab_keep, n);
    m->index_of = AB_DD_NEW(dd, uint32_t, n);
    m->module_end = AB_DD_NEW(dd, uint32_t, n + 1);
    m->wiring.first = AB_DD_NEW(dd, uint32_t, n + 1);
    if (ab_dd_ok(dd))
        ab_keeps_check(m->keeps, ab_components_new(dd->ctx, (uint32_t)n, &m->modules));
}

void
ab_motif_search_close(struct ab_motif_search *m)
{
    ab_trap_clauses_clear(&m->clauses);
    ab_trap_cache_clear(&m->cache);
    ab_digraph_clear(&m->wiring);
    ab_components_clear(&m->modules);
    base_free(m->work);
    base_free(m->by_module);
    base_free(m->index_of);
    base_free(m->module_end);
}

static void
add_motif(struct ab_motif_search *m, const uint32_t *settings, size_t count)
{
    ab_keeps_check(m->keeps,
                   ab_trap_graph_add_term(m->keeps->dd.ctx, m->graph, settings, count, 0));
}

/* A value that is always kept is a motif by itself, and so is in no other. */
static void
take_single_values(struct ab_motif_search *m, struct ab_keep *keep)
{
    for (unsigned value = 0; value < 2; value++) {
        if (keep->at[value] == AB_DD_TRUE) {
            keep->at[value] = AB_DD_FALSE;
            add_motif(m, &(uint32_t){ab_setting(keep->position, value)}, 1);
        }
    }
}

static bool
find_modules(struct ab_motif_search *m, uint32_t count)
{
    struct ab_digraph *wiring = &m->wiring;
    uint32_t edges = 0;

    wiring->count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (!ab_keeps_check(m->keeps,
                            BASE_RESERVE(m->keeps->dd.ctx, wiring->sources, m->source_capacity,
                                         edges + 2 * (uint64_t)count)))
            return false;
        AB_FOR_READINGS (m->keeps, &m->work[i], value, r)
            wiring->sources[edges++] = m->index_of[r.first->position];
        wiring->first[i + 1] = edges;
    }
    if (!ab_keeps_spend(m->keeps, count))
        return false;
    ab_components_find(wiring, NULL, &m->modules);
    return true;
}

static void
sort_by_module(struct ab_motif_search *m, uint32_t count)
{
    memset(m->module_end, 0, (m->modules.count + (size_t)1) * sizeof *m->module_end);
    for (uint32_t i = 0; i < count; i++)
        m->module_end[m->modules.of[i] + 1]++;
    for (uint32_t module = 1; module < m->modules.count; module++)
        m->module_end[module] += m->module_end[module - 1];
    for (uint32_t i = 0; i < count; i++)
        m->by_module[m->module_end[m->modules.of[i]]++] = m->work[i];
}

static void
set_values(struct ab_keeps *keeps, const struct ab_keep *variables, uint32_t count, uint8_t value)
{
    for (uint32_t i = 0; i < count; i++)
        keeps->values[variables[i].position] = value;
}

static void
list_motifs(struct ab_motif_search *m, const struct ab_keep *module, uint32_t count)
{
    ab_trap_clauses_begin(&m->clauses, AB_TRAP_MAXIMAL, module, count);
    while (ab_trap_clauses_next(&m->clauses))
        add_motif(m, m->clauses.settings.at, m->clauses.settings.count);
}

static ab_status
recall_motifs(ab_context *ctx, struct ab_motif_search *m, const struct ab_keep *module,
              uint32_t count)
{
    uint64_t hash = ab_trap_cache_hash(module, count);
    size_t first = m->graph->open_count;
    uint32_t sum;

    if (!ab_trap_cache_find(&m->cache, module, count, hash, &sum)) {
        list_motifs(m, module, count);
        BASE_TRY(m->keeps->dd.status);
        BASE_TRY(ab_trap_graph_add_sum(ctx, m->graph, first, &sum));
        BASE_TRY(ab_trap_cache_add(ctx, &m->cache, module, count, hash, sum));
    }
    return ab_trap_graph_reopen(ctx, m->graph, sum);
}

/* All variables are free before and after. */
static void
search_module(struct ab_motif_search *m, struct ab_keep *module, uint32_t count)
{
    set_values(m->keeps, module, count, AB_VALUE_OPEN);
    for (uint32_t i = 0; i < count; i++)
        ab_keeps_restrict_both(m->keeps, &module[i]);
    set_values(m->keeps, module, count, AB_VALUE_FREE);
    if (!ab_dd_ok(&m->keeps->dd))
        return;
    if (m->remembers)
        ab_keeps_check(m->keeps, recall_motifs(m->keeps->dd.ctx, m, module, count));
    else
        list_motifs(m, module, count);
}

void
ab_motifs_find(struct ab_motif_search *m, const struct ab_keep *variables, uint32_t count)
{
    for (uint32_t i = 0; i < count && ab_dd_ok(&m->keeps->dd); i++) {
        m->index_of[variables[i].position] = i;
        m->work[i] = variables[i];
        take_single_values(m, &m->work[i]);
    }
    if (!ab_dd_ok(&m->keeps->dd) || !find_modules(m, count))
        return;
    sort_by_module(m, count);
    set_values(m->keeps, variables, count, AB_VALUE_FREE);
    for (uint32_t module = 0, first = 0; module < m->modules.count; first = m->module_end[module++])
        if (m->module_end[module] - first > 1) /* no keep reads its own variable */
            search_module(m, m->by_module + first, m->module_end[module] - first);
    set_values(m->keeps, variables, count, AB_VALUE_OPEN);
}
