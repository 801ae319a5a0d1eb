#include "symbolic/traps.h"

#include "base/memory.h"
#include "symbolic/motifs.h"
#include "symbolic/schedule.h"

#include <math.h>

static uint32_t
find_maximal(struct ab_keeps *keeps, struct ab_trap_graph *graph)
{
    struct ab_motif_search motifs = {.keeps = keeps, .graph = graph};
    uint32_t sum;

    ab_motif_search_open(&motifs);
    ab_motifs_find(&motifs, keeps->all, keeps->position_count);
    ab_motif_search_close(&motifs);
    ab_keeps_check(keeps, ab_trap_graph_add_sum(keeps->dd.ctx, graph, 0, &sum));
    return sum;
}

static void
export_keeps(struct ab_keeps *keeps, struct ab_traps *traps)
{
    size_t count = 2 * (size_t)keeps->count;

    traps->keep_count = keeps->count;
    traps->keeps = AB_DD_NEW(&keeps->dd, ab_set, count);
    for (size_t i = 0; traps->keeps != NULL && i < count; i++)
        traps->keeps[i] = keeps->all[i / 2].at[i % 2];
    traps->nodes = ab_dd_export(&keeps->dd, traps->keeps, count, &traps->node_count);
}

static void
solve(struct ab_keeps *keeps, struct ab_trap_query query, struct ab_traps *traps)
{
    struct ab_residuals *residuals = query.leave_residuals ? &traps->residuals : NULL;

    if (query.kind == AB_TRAP_MAXIMAL) {
        traps->sum = find_maximal(keeps, &traps->graph);
        return;
    }
    traps->residuals.without_followers = query.for_counting;
    export_keeps(keeps, traps);
    if (ab_dd_ok(&keeps->dd))
        traps->sum = ab_trap_search_run(keeps, query.kind, &traps->graph, residuals);
    if (residuals != NULL)
        residuals->nodes = ab_dd_export(&keeps->dd, residuals->keeps.at, residuals->keeps.count,
                                        &residuals->node_count);
}

/* Even one rule's diagram can be vast in a poor order of the variables, so orders take turns. */
ab_status
ab_keeps_open(ab_context *ctx, const ab_network *network, struct ab_trap_query query,
              struct ab_encoding *encoding, struct ab_keeps *keeps)
{
    uint64_t spent = 0;

    for (struct ab_schedule schedule = ab_schedule_start(network, query.steps);;
         ab_schedule_advance(&schedule)) {
        ab_encoding_clear(encoding);
        BASE_TRY(ab_encoding_make(ctx, network, NULL, query.within, schedule.ordering, encoding));
        ab_schedule_open(ctx, &schedule, encoding, &keeps->dd);
        ab_status status = ab_keeps_make(keeps, network, query.start, encoding);

        spent += keeps->dd.steps;
        if (status != AB_ERR_TOO_LARGE || (double)keeps->dd.steps >= schedule.left) {
            keeps->dd.steps = spent;
            keeps->dd.budget =
                query.steps < 0x1p62 ? (uint64_t)BASE_MAX(query.steps, 0) : UINT64_MAX;
            return status;
        }
        ab_keeps_clear(keeps);
        ab_schedule_close(&schedule, &keeps->dd);
    }
}

void
ab_keeps_close(struct ab_keeps *keeps)
{
    ab_keeps_clear(keeps);
    ab_dd_close(&keeps->dd);
}

/* Frees the variables that do not keep their values. False if there was none. */
static bool
free_unkept(struct ab_keeps *keeps)
{
    bool freed = false;

    for (uint32_t position = 0; position < keeps->position_count; position++) {
        uint8_t value = keeps->values[position];

        if (value <= 1 && ab_keeps_evaluate(keeps, keeps->all[position].at[value]) != 1) {
            keeps->values[position] = AB_VALUE_FREE;
            freed = true;
        }
    }
    return freed;
}

static ab_status
widen(struct ab_keeps *keeps, const struct ab_encoding *encoding, char *pattern)
{
    for (uint32_t position = 0; position < encoding->count; position++) {
        char digit = pattern[encoding->variables[position]];
        keeps->values[position] = digit == '*' ? AB_VALUE_FREE : digit == '1';
    }
    for (bool freed = true; freed && ab_keeps_spend(keeps, encoding->count);)
        freed = free_unkept(keeps);
    for (uint32_t position = 0; position < encoding->count; position++)
        pattern[encoding->variables[position]] = "01*"[keeps->values[position]];
    return keeps->dd.status;
}

ab_status
ab_trap_space_around(ab_context *ctx, const ab_network *network, char *pattern)
{
    char *within = base_copy(ctx, pattern, network->variable_count, 1);
    struct ab_encoding encoding = {0};
    struct ab_keeps keeps = {0};
    ab_status status =
        within != NULL ? ab_subspace_enclose(ctx, network, within) : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status =
            ab_keeps_open(ctx, network, (struct ab_trap_query){.within = within, .steps = INFINITY},
                          &encoding, &keeps);
    if (status == AB_OK)
        status = widen(&keeps, &encoding, pattern);
    ab_keeps_close(&keeps);
    ab_encoding_clear(&encoding);
    base_free(within);
    return status;
}

static ab_status
search(ab_context *ctx, const ab_network *network, struct ab_trap_query query,
       struct ab_traps *traps)
{
    struct ab_keeps keeps = {0};
    ab_status status = ab_keeps_open(ctx, network, query, &traps->encoding, &keeps);

    if (status == AB_OK) {
        solve(&keeps, query, traps);
        status = keeps.dd.status;
    }
    traps->steps = (double)keeps.dd.steps;
    ab_keeps_close(&keeps);
    return status;
}

static ab_status
fill(ab_context *ctx, const ab_network *network, struct ab_trap_query query, struct ab_traps *traps)
{
    traps->sum = AB_EMPTY_SUM;
    traps->status = search(ctx, network, query, traps);
    if (traps->status != AB_OK && !ab_is_limit(traps->status))
        return traps->status;

    struct ab_number size = {0};
    ab_status status = ab_trap_graph_count(ctx, &traps->graph, traps->sum, &size);
    if (status == AB_OK)
        status = ab_count_take(ctx, &traps->count, &size);
    ab_number_clear(&size);
    return status;
}

ab_status
ab_traps_find(ab_context *ctx, const ab_network *network, struct ab_trap_query query,
              struct ab_traps **out)
{
    struct ab_traps *traps = BASE_NEW(ctx, struct ab_traps, 1);
    char *whole = BASE_NEW(ctx, char, network->variable_count);
    ab_status status = AB_ERR_NO_MEMORY;

    base_stage(ctx, "searching for trap spaces", 0);
    if (traps != NULL && whole != NULL) {
        ab_subspace_whole(network, whole);
        query.within = query.within != NULL ? query.within : whole;
        status = fill(ctx, network, query, traps);
    }
    base_free(whole);
    *out = status == AB_OK ? traps : NULL;
    if (status != AB_OK)
        ab_traps_free(traps);
    return status;
}

void
ab_traps_free(struct ab_traps *traps)
{
    if (!base_release(traps))
        return;
    ab_count_clear(&traps->count);
    ab_encoding_clear(&traps->encoding);
    ab_trap_graph_clear(&traps->graph);
    base_free(traps->residuals.at);
    base_free(traps->residuals.keeps.at);
    base_free(traps->residuals.nodes);
    base_free(traps->keeps);
    base_free(traps->nodes);
    base_free(traps);
}
