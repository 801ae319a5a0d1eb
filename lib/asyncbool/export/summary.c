/*
 * A graph too large to read, with its states grouped by the attractors that they can reach. The
 * attractors with the largest basins are told apart, as many as fit; the rest are "others".
 */
#include "base/memory.h"
#include "export/exporter.h"
#include "graph/dag.h"
#include "operational/rows.h"

/* A fate has a bit for each named attractor that a state can reach, and these two. */
enum {
    MAX_NAMED = 30
};
#define REACHES_OTHERS (1U << MAX_NAMED)
#define HAS_ARRIVED (1U << 31)

struct summary {
    struct ab_exporter *exporter;
    ab_context *ctx;
    const ab_dag *dag;
    size_t named[MAX_NAMED]; /* attractors, the largest basin first */
    unsigned named_count;
    uint32_t *fates;      /* of each node; in the end, its part's number */
    struct ab_rows found; /* the fates that occur */
    struct ab_rows parts; /* those after merging, noting 2^32 for each component and 1 a state */
    struct ab_rows links;
    char *pattern;
};

static ab_status
name_attractors(struct summary *job)
{
    size_t count = job->dag->attractor_count;
    uint64_t *basins = BASE_NEW(job->ctx, uint64_t, count),
             *strong = BASE_NEW(job->ctx, uint64_t, count);
    ab_status status = basins != NULL && strong != NULL
                           ? ab_dag_basins(job->ctx, job->dag, basins, strong)
                           : AB_ERR_NO_MEMORY;

    while (status == AB_OK && job->named_count < BASE_MIN(count, MAX_NAMED)) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++)
            largest = basins[i] > basins[largest] ? i : largest;
        job->named[job->named_count++] = largest;
        basins[largest] = 0;
    }
    base_free(basins);
    base_free(strong);
    return status;
}

static ab_status
find_fates(struct summary *job)
{
    const ab_dag *dag = job->dag;
    uint64_t latest = 0;

    for (unsigned i = 0; i < job->named_count; i++)
        job->fates[dag->order[dag->attractors[job->named[i]].first] & AB_NODE_MASK] = 1U << i;
    base_stage(job->ctx, "grouping states", dag->graph->state_count);
    for (uint32_t at = (uint32_t)dag->graph->state_count; at > 0;) {
        uint32_t end = at, fate = 0;
        do {
            uint32_t node = dag->order[--at] & AB_NODE_MASK;
            fate |= job->fates[node];
            for (struct ab_edge edge = ab_edges(dag->graph, node); ab_next_edge(&edge);)
                fate |= job->fates[edge.target] & ~HAS_ARRIVED;
            BASE_TRY(base_poll_loop(job->ctx, at));
        } while (dag->order[at] & AB_CONTINUES);
        if (dag->order[at] & AB_TERMINAL)
            fate = HAS_ARRIVED | (fate != 0 ? fate : REACHES_OTHERS);
        while (end > at)
            job->fates[dag->order[--end] & AB_NODE_MASK] = fate;
        if (fate != latest)
            BASE_TRY(ab_rows_mark(job->ctx, &job->found, &(uint64_t){fate}, 0));
        latest = fate;
    }
    return AB_OK;
}

/* Makes the parts in which only the first `kept` attractors are told apart. */
static ab_status
merge_fates(struct summary *job, unsigned kept)
{
    uint32_t merged = (REACHES_OTHERS - 1) >> kept << kept, part;

    ab_state_set_reset(&job->parts.table);
    for (uint32_t i = 0; i < job->found.table.count; i++) {
        uint64_t fate = *ab_row(&job->found, i);
        fate = fate & merged ? (fate & ~merged) | REACHES_OTHERS : fate;
        BASE_TRY(ab_rows_add(job->ctx, &job->parts, &fate, &part));
        *ab_row_note(&job->found, i) = part;
        BASE_TRY(base_poll_loop(job->ctx, i));
    }
    return AB_OK;
}

static ab_status
measure_parts(struct summary *job)
{
    const ab_dag *dag = job->dag;

    base_stage(job->ctx, "linking groups", dag->graph->state_count);
    for (uint32_t at = 0; at < dag->graph->state_count; at++) {
        uint32_t *fate = &job->fates[dag->order[at] & AB_NODE_MASK];
        *fate = (uint32_t)*ab_row_note(&job->found, ab_rows_find(&job->found, &(uint64_t){*fate}));
        *ab_row_note(&job->parts, *fate) += 1 + ((uint64_t) !(dag->order[at] & AB_CONTINUES) << 32);
        BASE_TRY(base_poll_loop(job->ctx, at));
    }
    for (uint32_t node = 0; node < dag->graph->node_count; node++) {
        for (struct ab_edge edge = ab_edges(dag->graph, node); ab_next_edge(&edge);) {
            uint64_t link = (uint64_t)job->fates[node] << 32 | job->fates[edge.target];
            if (job->fates[node] != job->fates[edge.target])
                BASE_TRY(ab_rows_mark(job->ctx, &job->links, &link, 0));
        }
        BASE_TRY(base_poll_loop(job->ctx, node));
    }
    return AB_OK;
}

static void
draw_part(const struct summary *job, uint32_t part)
{
    uint32_t fate = (uint32_t)*ab_row(&job->parts, part);
    uint64_t sizes = *ab_row_note(&job->parts, part);
    struct ab_exporter_node node = {
        .id = part, .states = (uint32_t)sizes, .components = sizes >> 32};
    char names[6 * MAX_NAMED] = "";
    size_t used = 0;

    for (unsigned i = 0; i < MAX_NAMED; i++)
        if (fate >> i & 1)
            used += (size_t)base_format(job->ctx, names + used, sizeof names - used, "%sA%u",
                                        used > 0 ? ", " : "", i + 1);
    if (fate & REACHES_OTHERS)
        base_format(job->ctx, names + used, sizeof names - used, "%sothers", used > 0 ? ", " : "");
    if (fate & HAS_ARRIVED) {
        node.role = AB_ROLE_ATTRACTOR;
        node.name = names;
    } else {
        node.reaches = names;
    }
    if ((fate & HAS_ARRIVED) && !(fate & REACHES_OTHERS)) {
        size_t attractor = job->named[__builtin_ctz(fate)];
        ab_graph_pattern(job->dag->graph, job->dag->order + job->dag->attractors[attractor].first,
                         node.states, job->pattern);
        node.pattern = job->pattern;
    }
    ab_exporter_node(job->exporter, &node);
}

static ab_status
summarise(struct summary *job, size_t max_nodes)
{
    BASE_TRY(name_attractors(job));
    BASE_TRY(find_fates(job));
    for (unsigned kept = job->named_count; kept > 0; kept--) {
        BASE_TRY(merge_fates(job, kept));
        if (job->parts.table.count <= max_nodes)
            break;
    }
    BASE_TRY(measure_parts(job));

    job->exporter->summary = true;
    ab_exporter_caption(job->exporter,
                        "Summary: states grouped by the attractors that they can reach",
                        job->dag->graph->network);
    for (uint32_t part = 0; part < job->parts.table.count; part++) {
        draw_part(job, part);
        BASE_TRY(base_poll(job->ctx, 0));
    }
    for (uint32_t i = 0; i < job->links.table.count; i++) {
        uint64_t link = *ab_row(&job->links, i);
        ab_exporter_edge(job->exporter, &(struct ab_exporter_edge){.source = (uint32_t)(link >> 32),
                                                                   .target = (uint32_t)link});
        BASE_TRY(base_poll_loop(job->ctx, i));
    }
    return AB_OK;
}

ab_status
ab_draw_summary(struct ab_exporter *exporter, const ab_dag *dag, size_t max_nodes)
{
    ab_context *ctx = exporter->text.ctx;
    struct summary job = {
        .exporter = exporter,
        .ctx = ctx,
        .dag = dag,
        .fates = BASE_NEW(ctx, uint32_t, dag->graph->node_count),
        .found = ab_rows_empty(32),
        .parts = ab_rows_empty(32),
        .links = ab_rows_empty(32 + AB_NODE_BITS),
        .pattern = BASE_NEW(ctx, char, dag->graph->network->variable_count + 1),
    };
    ab_status status = job.fates && job.pattern ? summarise(&job, max_nodes) : AB_ERR_NO_MEMORY;

    ab_state_set_clear(&job.found.table);
    ab_state_set_clear(&job.parts.table);
    ab_state_set_clear(&job.links.table);
    base_free(job.fates);
    base_free(job.pattern);
    return status;
}
