#include "input/structure.h"

#include "base/memory.h"

#include <string.h>

const ns_structure *
ns_structure_or_none(const ns_structure *structure)
{
    static const ns_structure none;

    return structure != NULL ? structure : &none;
}

size_t
ns_fold_name(const char *name, char *folded)
{
    size_t length = 0;

    for (; name[length] != '\0' && length < NS_MAX_NAME; length++)
        folded[length] = ns_lower(name[length]);
    return length;
}

uint32_t
ns_structure_find_folded(const ns_structure *structure, const char *name)
{
    char folded[NS_MAX_NAME];

    return base_names_find(&structure->folded, folded, ns_fold_name(name, folded));
}

bool
ns_structure_knows(const ns_structure *structure, const char *name)
{
    return ns_structure_find_folded(structure, name) != BASE_NO_NAME;
}

static ns_status
add_gene(ns_context *ctx, ns_structure *structure, const char *name, uint32_t *gene)
{
    char folded[NS_MAX_NAME];
    uint32_t unused;

    if (name == NULL || name[0] == '\0')
        return base_fail(ctx, NS_ERR_SYNTAX, "an edge lacks its regulator or its target");
    BASE_TRY(base_names_add(ctx, &structure->genes, name, strlen(name), gene));
    return base_names_add(ctx, &structure->folded, folded, ns_fold_name(name, folded), &unused);
}

ns_status
ns_structure_add(ns_context *ctx, ns_structure *structure, const char *regulator,
                 const char *target, int sign)
{
    struct ns_edge edge = {.sign = sign};

    BASE_TRY(base_poll(ctx, 1));
    BASE_TRY(add_gene(ctx, structure, regulator, &edge.regulator));
    if (target == NULL)
        return NS_OK;
    BASE_TRY(add_gene(ctx, structure, target, &edge.target));
    BASE_TRY(
        BASE_RESERVE(ctx, structure->edges, structure->edge_capacity, structure->edge_count + 1));
    structure->edges[structure->edge_count++] = edge;
    return NS_OK;
}

/* `places` has room for each gene. An edge that is given with both signs has none. */
static size_t
drop_repeats(struct ns_edge *edges, size_t count, size_t *places)
{
    const int both = 2;
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        struct ns_edge edge = edges[i], *known = &edges[BASE_MIN(places[edge.regulator], kept)];
        if (known == &edges[kept] || known->regulator != edge.regulator ||
            known->target != edge.target) {
            places[edge.regulator] = kept;
            edges[kept++] = edge;
        } else if (edge.sign != 0 && edge.sign != known->sign) {
            known->sign = known->sign == 0 ? edge.sign : both;
        }
    }
    for (size_t i = 0; i < kept; i++)
        edges[i].sign = edges[i].sign == both ? 0 : edges[i].sign;
    return kept;
}

ns_status
ns_edges_merge(ns_context *ctx, size_t genes, struct ns_edge **edges, size_t *count)
{
    struct ns_edge *sorted = BASE_NEW(ctx, struct ns_edge, *count);
    size_t *places = BASE_NEW(ctx, size_t, genes + 1);

    if (sorted == NULL || places == NULL) {
        base_free(sorted);
        base_free(places);
        return NS_ERR_NO_MEMORY;
    }
    for (size_t i = 0; i < *count; i++)
        places[(*edges)[i].target + 1]++;
    for (size_t g = 0; g < genes; g++)
        places[g + 1] += places[g];
    for (size_t i = 0; i < *count; i++)
        sorted[places[(*edges)[i].target]++] = (*edges)[i];
    *count = drop_repeats(sorted, *count, places);
    base_free(places);
    base_free(*edges);
    *edges = sorted;
    return NS_OK;
}

/* Hands the structure over, or frees it after a failure. */
static ns_status
finish(ns_context *ctx, ns_status status, ns_structure *structure, ns_structure **out)
{
    if (status == NS_OK && structure->genes.count == 0)
        status = base_fail(ctx, NS_ERR_SYNTAX,
                           "the wiring has no edges; give a regulator and its target in each row");
    if (status == NS_OK)
        status =
            ns_edges_merge(ctx, structure->genes.count, &structure->edges, &structure->edge_count);
    if (status == NS_OK)
        *out = structure;
    else
        ns_structure_free(structure);
    return status;
}

ns_status
ns_structure_new(ns_context *ctx, const char *const *regulators, const char *const *targets,
                 size_t count, ns_structure **out)
{
    return ns_structure_new_signed(ctx, regulators, targets, NULL, count, out);
}

static int
read_sign(const ns_context *ctx, const char *text)
{
    double number;

    if (text == NULL)
        return 0;
    if (ns_cell_read(ctx, text, &number) >= NS_CELL_WHOLE)
        return (number > 0) - (number < 0);
    return ns_sign_of_word(text);
}

ns_status
ns_structure_new_signed(ns_context *ctx, const char *const *regulators, const char *const *targets,
                        const char *const *signs, size_t count, ns_structure **out)
{
    BASE_ENTER(ctx, out, count == 0 || (regulators != NULL && targets != NULL));
    ns_structure *structure = BASE_NEW(ctx, ns_structure, 1);
    ns_status status = structure != NULL ? NS_OK : NS_ERR_NO_MEMORY;

    base_stage(ctx, "reading", count);
    for (size_t i = 0; i < count && status == NS_OK; i++)
        status = ns_structure_add(ctx, structure, regulators[i], targets[i],
                                  signs != NULL ? read_sign(ctx, signs[i]) : 0);
    return finish(ctx, status, structure, out);
}

/* `status` is that of making the sheet, which this clears. */
static ns_status
from_sheet(ns_context *ctx, ns_status status, struct base_sheet *sheet, ns_structure **out)
{
    ns_structure *structure = NULL;

    if (status == NS_OK) {
        structure = BASE_NEW(ctx, ns_structure, 1);
        status = structure != NULL ? ns_structure_read(ctx, sheet, structure) : NS_ERR_NO_MEMORY;
    }
    if (status == NS_OK && sheet->path != NULL)
        structure->source = ns_source_of(sheet->path);
    base_sheet_clear(sheet);
    return finish(ctx, status, structure, out);
}

ns_status
ns_structure_load(ns_context *ctx, const char *path, ns_structure **out)
{
    struct base_sheet sheet = {0};

    BASE_ENTER(ctx, out, path != NULL);
    return from_sheet(ctx, base_sheet_load(ctx, path, &sheet), &sheet, out);
}

ns_status
ns_structure_from_frame(ns_context *ctx, size_t rows, size_t columns, const char *const *headers,
                        const char *const *const *texts, ns_structure **out)
{
    struct base_sheet sheet = {0};

    BASE_ENTER(ctx, out, headers != NULL && texts != NULL);
    ns_status status = base_sheet_from_frame(ctx, rows, columns, headers, NULL, texts, &sheet);
    return from_sheet(ctx, status, &sheet, out);
}

void
ns_structure_free(ns_structure *structure)
{
    if (structure == NULL)
        return;
    base_names_clear(&structure->genes);
    base_names_clear(&structure->folded);
    base_free(structure->edges);
    base_free(structure);
}

size_t
ns_structure_edge_count(const ns_structure *structure)
{
    return structure != NULL ? structure->edge_count : 0;
}
