/*
 * A decision without a DAG. Minimal trap spaces stand for the attractors, and the one point is the
 * last node of the succession diagram that holds both: the smallest trap space around them.
 */
#include "base/memory.h"
#include "operational/decision.h"
#include "operational/naming.h"
#include "operational/region.h"
#include "operational/result.h"
#include "plan/budget.h"
#include "symbolic/traps.h"

#include <asyncbool/dag.h>
#include <math.h>
#include <string.h>

/* Is given each trap space of a query, terminated. */
typedef void trap_visitor(void *job, const char *pattern);

static ab_status
visit_traps(ab_context *ctx, const ab_network *network, struct ab_trap_query query,
            trap_visitor *visit, void *job)
{
    struct ab_trap_reader reader = {0};
    struct ab_traps *traps;

    query.steps = INFINITY;
    BASE_TRY(ab_traps_find(ctx, network, query, &traps));
    char *pattern = BASE_NEW(ctx, char, network->variable_count + 1);
    ab_status status = pattern != NULL ? traps->status : AB_ERR_NO_MEMORY;
    if (status == AB_OK && traps->count.value > ab_budget_states(AB_BUDGET_NAMED_ATTRACTORS, 1))
        status = base_fail(ctx, AB_ERR_TOO_LARGE,
                           "there are too many trap spaces to compare; name each attractor by "
                           "more inputs, or by a state");
    if (status == AB_OK)
        status = ab_trap_reader_open(ctx, traps, &reader);
    for (uint32_t number = 0; status == AB_OK && number < ab_traps_numbered(traps); number++) {
        ab_trap_read(&reader, number, pattern);
        visit(job, pattern);
        status = base_poll(ctx, 0);
    }
    ab_trap_reader_close(&reader);
    ab_traps_free(traps);
    base_free(pattern);
    return status;
}

struct choice {
    struct ab_naming naming;
    char *best;
};

/* An attractor's own pattern may have fewer stars than its trap space. */
static void
offer(void *job, const char *pattern)
{
    struct choice *choice = job;

    if (ab_naming_offer(&choice->naming, pattern,
                        ab_pattern_encloses(pattern, choice->naming.wanted)))
        memcpy(choice->best, pattern, strlen(pattern));
}

static ab_status
find_named(ab_context *ctx, const ab_network *network, const ab_start *start, const char *name,
           char **pattern)
{
    size_t size = network->variable_count + (size_t)1;
    char *wanted;

    BASE_TRY(ab_states_parse(ctx, network, name, &wanted));
    struct choice choice = {{.text = name, .wanted = wanted}, BASE_NEW(ctx, char, size)};
    char *within = base_copy(ctx, wanted, size, 1);
    ab_status status = choice.best != NULL && within != NULL
                           ? ab_subspace_enclose(ctx, network, within)
                           : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = visit_traps(ctx, network,
                             (struct ab_trap_query){AB_TRAP_MINIMAL, within, .start = start}, offer,
                             &choice);
    if (status == AB_OK)
        status = ab_naming_check(ctx, &choice.naming, choice.best);
    *pattern = choice.best;
    base_free(within);
    base_free(wanted);
    return status;
}

struct marking {
    const ab_decision *decision;
    const ab_operational *graph;
    bool *inside; /* for each edge: whether it lies in a motif of either attractor */
};

static void
mark_motif(void *job, const char *motif)
{
    const struct marking *m = job;

    if (!ab_pattern_encloses(motif, m->decision->patterns[0]) &&
        !ab_pattern_encloses(motif, m->decision->patterns[1]))
        return;
    for (size_t e = 0; e < m->graph->edge_count; e++)
        m->inside[e] |=
            motif[m->graph->edges[e].source] != '*' && motif[m->graph->edges[e].target] != '*';
}

/* A trap space may have millions of loops. Those of the motifs that lead to one attractor count. */
static ab_status
keep_to_motifs(ab_context *ctx, const ab_decision *decision, size_t limit, ab_operational *graph)
{
    struct marking m = {decision, graph, BASE_NEW(ctx, bool, graph->edge_count)};
    ab_operational motifs = {.variable_count = graph->variable_count,
                             .edges = BASE_NEW(ctx, struct ab_operational_edge, graph->edge_count)};
    ab_status status = m.inside != NULL && motifs.edges != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = visit_traps(ctx, decision->network,
                             (struct ab_trap_query){AB_TRAP_MAXIMAL, .within = graph->origin},
                             mark_motif, &m);
    for (size_t e = 0; status == AB_OK && e < graph->edge_count; e++)
        if (m.inside[e])
            motifs.edges[motifs.edge_count++] = graph->edges[e];
    if (status == AB_OK)
        status = ab_find_loops(ctx, &motifs, limit);
    base_free(graph->loops.list);
    base_free(graph->loops.members);
    graph->loops = motifs.loops;
    base_free(motifs.edges);
    base_free(m.inside);
    return status;
}

/* `node` is scratch space for a pattern. */
static ab_status
explain_point(ab_context *ctx, size_t limit, char *node, ab_decision *decision)
{
    const ab_network *network = decision->network;
    char *const *patterns = decision->patterns;

    if (strcmp(patterns[0], patterns[1]) == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "a decision needs two minimal trap spaces, but both are %.400s",
                         patterns[0]);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        if (patterns[0][v] != patterns[1][v] && ab_network_is_input(network, v))
            return AB_OK;
        node[v] = (char)(patterns[0][v] == patterns[1][v] ? patterns[0][v] : '*');
    }
    BASE_TRY(ab_trap_space_around(ctx, network, node));
    BASE_TRY(BASE_RESERVE(ctx, decision->points, decision->capacity, 1));
    decision->points->component = AB_NO_COMPONENT;
    /* The loops are sought anew, so one will do here. */
    BASE_TRY(ab_explain_symbolically(ctx, network, node, 1, &decision->points->operational));
    decision->count = decision->listed = 1;
    return keep_to_motifs(ctx, decision, limit, decision->points->operational);
}

ab_status
ab_decision_among_traps(ab_context *ctx, const ab_network *network, const ab_start *start,
                        const char *const names[2], size_t limit, ab_decision **out)
{
    ab_decision *decision = BASE_NEW(ctx, ab_decision, 1);
    char *node = BASE_NEW(ctx, char, network->variable_count + 1);
    ab_status status = decision != NULL && node != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (int i = 0; i < 2 && status == AB_OK; i++)
        status = find_named(ctx, network, start, names[i], &decision->patterns[i]);
    if (status == AB_OK) {
        decision->network = base_retain(network);
        decision->method = "succession";
        status = explain_point(ctx, limit, node, decision);
    }
    base_free(node);
    *out = status == AB_OK ? decision : NULL;
    if (status != AB_OK)
        ab_decision_free(decision);
    return status;
}
