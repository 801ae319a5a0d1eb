#include "input/wiring.h"

#include "base/memory.h"

#include <string.h>

#define AMBIGUOUS (BASE_NO_NAME - 1)

struct matching {
    const ns_structure *structure;
    const ns_data *data;
    uint32_t *exact;  /* for each gene of the structure, the data's; AMBIGUOUS or above for none */
    uint32_t *folded; /* the same for each of its folded names */
};

static ns_status
match_names(ns_context *ctx, const struct matching *matching)
{
    const ns_structure *structure = matching->structure;
    const struct base_names *genes = &matching->data->genes;
    size_t recased = SIZE_MAX;

    memset(matching->folded, 0xFF, structure->folded.count * sizeof *matching->folded);
    for (uint32_t g = 0; g < genes->count; g++) {
        uint32_t folded = ns_structure_find_folded(structure, genes->names[g]);
        if (folded != BASE_NO_NAME)
            matching->folded[folded] = matching->folded[folded] == BASE_NO_NAME ? g : AMBIGUOUS;
    }
    for (size_t i = structure->genes.count; i-- > 0;) {
        const char *name = structure->genes.names[i];
        matching->exact[i] = base_names_find(genes, name, strlen(name));
        if (matching->exact[i] != BASE_NO_NAME)
            continue;
        matching->exact[i] = matching->folded[ns_structure_find_folded(structure, name)];
        recased = matching->exact[i] < AMBIGUOUS ? i : recased;
    }
    if (recased == SIZE_MAX)
        return NS_OK;
    return base_warn(ctx, "names were matched regardless of letter case, such as %s with %s",
                     structure->genes.names[recased], genes->names[matching->exact[recased]]);
}

/* `lost` edges lead from such a gene to one that was measured. */
static ns_status
report_unmeasured(ns_context *ctx, const struct matching *matching, size_t dropped, size_t lost)
{
    const struct base_names *genes = &matching->structure->genes;
    const char *name = NULL;
    size_t absent = 0;

    for (size_t i = 0; i < genes->count; i++)
        if (matching->exact[i] >= AMBIGUOUS && absent++ == 0)
            name = genes->names[i];
    if (name == NULL)
        return NS_OK;
    struct base_hint hint = {""};
    if (absent == genes->count || 2 * absent < genes->count)
        hint = base_names_suggest(ctx, &matching->data->genes, name, strlen(name));
    if (absent == genes->count)
        return base_fail(ctx, NS_ERR_ARGUMENT,
                         "the data have none of the wiring's genes, such as %s%s", name, hint.text);
    char others[64] = "";
    if (absent > 1)
        base_format(ctx, others, sizeof others, " (nor are %zu more)", absent - 1);
    return base_warn(ctx,
                     "the wiring's gene %s is not in the data%s, so %zu of %zu edges were "
                     "dropped, %zu of them into measured genes%s",
                     name, others, dropped, matching->structure->edge_count, lost, hint.text);
}

static ns_status
copy_edges(ns_context *ctx, const struct matching *matching, bool steady, struct ns_wiring *wiring)
{
    size_t genes = matching->data->genes.count, count = 0, dropped = 0, lost = 0;

    for (size_t i = 0; i < matching->structure->edge_count; i++) {
        struct ns_edge edge = matching->structure->edges[i];
        edge.regulator = matching->exact[edge.regulator];
        edge.target = matching->exact[edge.target];
        if (edge.regulator >= AMBIGUOUS || edge.target >= AMBIGUOUS) {
            dropped++;
            lost += edge.target < AMBIGUOUS;
        } else if (!steady || edge.regulator != edge.target) {
            wiring->edges[count++] = edge;
        }
    }
    BASE_TRY(ns_edges_merge(ctx, genes, &wiring->edges, &count));
    for (size_t i = 0; i < count; i++)
        wiring->starts[wiring->edges[i].target + 1]++;
    for (size_t g = 0; g < genes; g++)
        wiring->starts[g + 1] += wiring->starts[g];
    return report_unmeasured(ctx, matching, dropped, lost);
}

ns_status
ns_wiring_match(ns_context *ctx, const ns_structure *structure, const ns_data *data, bool steady,
                struct ns_wiring *wiring)
{
    struct matching matching = {structure, data, BASE_NEW(ctx, uint32_t, structure->genes.count),
                                BASE_NEW(ctx, uint32_t, structure->folded.count)};
    ns_status status = NS_ERR_NO_MEMORY;

    wiring->edges = BASE_NEW(ctx, struct ns_edge, structure->edge_count);
    wiring->starts = BASE_NEW(ctx, size_t, data->genes.count + 1);
    if (matching.exact && matching.folded && wiring->edges && wiring->starts)
        status = match_names(ctx, &matching);
    if (status == NS_OK)
        status = copy_edges(ctx, &matching, steady, wiring);
    base_free(matching.exact);
    base_free(matching.folded);
    return status;
}

void
ns_wiring_clear(struct ns_wiring *wiring)
{
    base_free(wiring->edges);
    base_free(wiring->starts);
}
