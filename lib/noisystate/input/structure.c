#include "input/structure.h"

#include "base/memory.h"

#include <string.h>

bool
ns_regulators_add(struct ns_regulators *regulators, uint32_t gene)
{
    for (uint32_t j = 0; j < regulators->count; j++)
        if (regulators->genes[j] == gene)
            return true;
    if (regulators->count == NS_MAX_REGULATORS)
        return false;
    regulators->genes[regulators->count++] = gene;
    return true;
}

size_t
ns_fold_name(const char *name, char *folded)
{
    size_t length = 0;

    for (; name[length] != '\0' && length < NS_MAX_NAME; length++)
        folded[length] = ns_lower(name[length]);
    return length;
}

bool
ns_structure_knows(const ns_structure *structure, const char *name)
{
    char folded[NS_MAX_NAME];

    return base_names_find(&structure->folded, folded, ns_fold_name(name, folded)) != BASE_NO_NAME;
}

static ns_status
add_gene(ns_context *ctx, ns_structure *structure, const char *name, uint32_t *gene)
{
    char folded[NS_MAX_NAME];
    uint32_t unused;

    if (name == NULL || name[0] == '\0')
        return base_fail(ctx, NS_ERR_SYNTAX, "an edge lacks its regulator or its target");
    BASE_TRY(base_names_add(ctx, &structure->genes, name, strlen(name), gene));
    BASE_TRY(base_names_add(ctx, &structure->folded, folded, ns_fold_name(name, folded), &unused));
    return BASE_RESERVE(ctx, structure->regulators, structure->capacity, structure->genes.count);
}

ns_status
ns_structure_add(ns_context *ctx, ns_structure *structure, const char *regulator,
                 const char *target)
{
    uint32_t from, to;

    BASE_TRY(base_poll(ctx, 1));
    BASE_TRY(add_gene(ctx, structure, regulator, &from));
    if (target == NULL)
        return NS_OK;
    BASE_TRY(add_gene(ctx, structure, target, &to));

    struct ns_regulators *known = &structure->regulators[to];
    uint32_t before = known->count;
    if (!ns_regulators_add(known, from))
        return base_fail(ctx, NS_ERR_TOO_LARGE,
                         "%s has more regulators than the limit of %d; keep its strongest", target,
                         NS_MAX_REGULATORS);
    structure->edge_count += known->count - before;
    return NS_OK;
}

/* Hands the structure over, or frees it after a failure. */
static ns_status
finish(ns_context *ctx, ns_status status, ns_structure *structure, ns_structure **out)
{
    if (status == NS_OK && structure->genes.count == 0)
        status =
            base_fail(ctx, NS_ERR_SYNTAX,
                      "the structure has no edges; give a regulator and its target in each row");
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
    BASE_ENTER(ctx, out, count == 0 || (regulators != NULL && targets != NULL));
    ns_structure *structure = BASE_NEW(ctx, ns_structure, 1);
    ns_status status = structure != NULL ? NS_OK : NS_ERR_NO_MEMORY;

    base_stage(ctx, "reading", count);
    for (size_t i = 0; i < count && status == NS_OK; i++)
        status = ns_structure_add(ctx, structure, regulators[i], targets[i]);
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
    base_free(structure->regulators);
    base_free(structure);
}

size_t
ns_structure_edge_count(const ns_structure *structure)
{
    return structure != NULL ? structure->edge_count : 0;
}
