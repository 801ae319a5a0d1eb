#include "symbolic/traps.h"

#include "base/memory.h"
#include "symbolic/schedule.h"
#include "symbolic/trap_search.h"

/* A value that is always kept is a maximal trap space by itself, and so is in no other. */
static void
take_single_values(struct ab_keeps *keeps, struct ab_trap_graph *graph)
{
    for (uint32_t position = 0; position < keeps->position_count; position++) {
        for (unsigned value = 0; value < 2 && ab_dd_ok(&keeps->dd); value++) {
            if (keeps->all[position].at[value] != AB_DD_TRUE)
                continue;
            keeps->all[position].at[value] = AB_DD_FALSE;
            ab_keeps_check(keeps,
                           ab_trap_graph_add_term(keeps->dd.ctx, graph,
                                                  &(uint32_t){ab_setting(position, value)}, 1, 0));
        }
    }
}

static uint32_t
find_maximal(struct ab_keeps *keeps, struct ab_trap_graph *graph)
{
    ab_context *ctx = keeps->dd.ctx;
    struct ab_trap_clauses clauses = {.keeps = keeps};
    uint32_t sum;

    take_single_values(keeps, graph);
    ab_trap_clauses_begin(&clauses, AB_TRAP_MAXIMAL, keeps->all, keeps->position_count);
    while (ab_trap_clauses_next(&clauses))
        ab_keeps_check(keeps, ab_trap_graph_add_term(ctx, graph, clauses.settings.at,
                                                     clauses.settings.count, 0));
    ab_trap_clauses_clear(&clauses);
    ab_keeps_check(keeps, ab_trap_graph_add_sum(ctx, graph, 0, &sum));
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
solve(struct ab_keeps *keeps, struct ab_trap_query query, double steps, struct ab_traps *traps)
{
    struct ab_residuals *residuals = query.leave_residuals ? &traps->residuals : NULL;

    keeps->dd.budget = steps < 0x1p62 ? (uint64_t)BASE_MAX(steps, 0) : UINT64_MAX;
    if (query.kind == AB_TRAP_MAXIMAL) {
        traps->sum = find_maximal(keeps, &traps->graph);
        return;
    }
    export_keeps(keeps, traps);
    if (ab_dd_ok(&keeps->dd))
        traps->sum = ab_trap_search_run(keeps, query.kind, &traps->graph, residuals);
    if (residuals != NULL)
        residuals->nodes = ab_dd_export(&keeps->dd, residuals->keeps.at, residuals->keeps.count,
                                        &residuals->node_count);
}

/* Even one rule's diagram can be vast in a poor order of the variables, so orders take turns. */
static ab_status
search(ab_context *ctx, const ab_network *network, struct ab_trap_query query,
       struct ab_traps *traps)
{
    for (struct ab_schedule schedule = ab_schedule_start(network, query.steps);;
         ab_schedule_advance(&schedule)) {
        struct ab_keeps keeps = {0};

        ab_encoding_clear(&traps->encoding);
        BASE_TRY(ab_encoding_make(ctx, network, NULL, query.within, schedule.ordering,
                                  &traps->encoding));
        ab_schedule_open(ctx, &schedule, &traps->encoding, &keeps.dd);
        ab_status made = ab_keeps_make(&keeps, network, query.start, &traps->encoding);
        if (made == AB_OK)
            solve(&keeps, query, schedule.left, traps);
        ab_status status = keeps.dd.status;
        traps->steps += (double)keeps.dd.steps;
        ab_keeps_clear(&keeps);
        ab_schedule_close(&schedule, &keeps.dd);
        if (made != AB_ERR_TOO_LARGE || schedule.left <= 0)
            return status;
    }
}

static ab_status
fill(ab_context *ctx, const ab_network *network, struct ab_trap_query query, struct ab_traps *traps)
{
    traps->sum = AB_EMPTY_SUM;
    traps->status = search(ctx, network, query, traps);
    if (traps->status != AB_OK && traps->status != AB_ERR_TIME_LIMIT &&
        traps->status != AB_ERR_NO_MEMORY && traps->status != AB_ERR_TOO_LARGE)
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
