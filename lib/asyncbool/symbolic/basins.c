/*
 * The basins of one attractor. Inputs keep their values, and a module that has only one factor to
 * go to goes there from any state. So only the modules with a choice, and their regulators, count.
 */
#include "base/memory.h"
#include "symbolic/graph.h"

struct basin_job {
    ab_cursor *cursor;
    struct ab_number outside; /* the number of states of the variables that do not count */
};

struct ancestry {
    const ab_network *network;
    char *subspace;
    uint32_t *queue, count;
};

static void
free_variable(struct ancestry *a, uint32_t variable)
{
    const struct ab_species *species = &a->network->species[a->network->species_of[variable]];

    for (uint32_t v = species->first; v < species->first + species->max_level; v++) {
        if (a->subspace[v] != '*' && a->network->variables[v].fixed < 0 &&
            !ab_network_is_input(a->network, v)) {
            a->subspace[v] = '*';
            a->queue[a->count++] = v;
        }
    }
}

/* Frees the variables that count, in a subspace that starts as the attractor's member state. */
static ab_status
free_ancestors(ab_context *ctx, ab_cursor *cursor, struct ancestry *a)
{
    const struct ab_encoding *encoding = &cursor->part->encoding;
    struct ab_regulators regulators;

    for (uint32_t m = 0; m < encoding->module_count; m++) {
        if (cursor->part->modules[m].determined || !ab_cursor_has_rivals(cursor, m))
            continue;
        for (uint32_t i = encoding->first_member[m]; i < encoding->first_member[m + 1]; i++)
            free_variable(a, encoding->variables[encoding->members[i]]);
    }
    /*
     * A level that keeps its value still limits the others of its variable. Of a lone fixed point,
     * or an attractor in one of many subspaces, not all rivals are known.
     */
    for (uint32_t v = 0; v < a->network->variable_count; v++) {
        if (cursor->part == &cursor->lone || cursor->local != NULL ||
            cursor->attractors->deciding[v] ||
            (a->network->variables[v].threshold > 0 && ab_network_is_input(a->network, v)))
            free_variable(a, v);
    }
    if (a->count == 0)
        return AB_OK;
    BASE_TRY(ab_regulators_find(ctx, a->network, &regulators));
    for (uint32_t i = 0; i < a->count; i++) {
        for (size_t r = regulators.first[a->queue[i]]; r < regulators.first[a->queue[i] + 1]; r++)
            free_variable(a, regulators.variables[r]);
    }
    ab_regulators_clear(&regulators);
    return AB_OK;
}

static ab_status
count_outside(ab_context *ctx, const ab_network *network, const char *subspace,
              struct ab_number *count)
{
    mp_limb_t pending = 1;

    BASE_TRY(ab_number_set(ctx, count, 1));
    for (uint32_t v = 0; v < network->variable_count;) {
        uint32_t end = v + network->species[network->species_of[v]].max_level;
        mp_limb_t levels = 1, product;

        for (; v < end; v++)
            levels += subspace[v] != '*' && network->variables[v].fixed < 0 &&
                      !ab_network_is_input(network, v);
        if (__builtin_mul_overflow(pending, levels, &product)) {
            BASE_TRY(ab_number_scale(ctx, count, pending));
            product = levels;
        }
        pending = product;
    }
    return ab_number_scale(ctx, count, pending);
}

static ab_status
record(struct ab_symbolic_graph *graph, struct basin_job *job, ab_basin which, ab_set states)
{
    ab_cursor *cursor = job->cursor;

    BASE_TRY(ab_symbolic_graph_count(graph, states, &cursor->product));
    BASE_TRY(ab_number_multiply(graph->dd.ctx, &cursor->product, &job->outside));
    BASE_TRY(ab_count_take(graph->dd.ctx, &cursor->basins[which], &cursor->product));
    cursor->basin_known[which] = true;
    return AB_OK;
}

static ab_status
find_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    struct basin_job *job = data;
    struct ab_dd *dd = &graph->dd;
    uint32_t count = graph->encoding.count;

    for (uint32_t position = 0; position < count; position++)
        graph->flips[position] = ab_dd_reverse(dd, graph->flips[position]);
    ab_set weak =
        ab_dd_closure(dd, ab_symbolic_graph_attractor(graph, job->cursor), graph->flips, count);
    BASE_TRY(record(graph, job, AB_BASIN_WEAK, weak));

    ab_set beyond = ab_dd_minus(dd, graph->admissible, weak);
    return record(graph, job, AB_BASIN_STRONG,
                  ab_dd_not(ab_dd_closure(dd, beyond, graph->flips, count)));
}

ab_status
ab_cursor_find_basins(ab_context *ctx, ab_cursor *cursor, double effort)
{
    BASE_REQUIRE(ctx, cursor != NULL);
    if (cursor->part == NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "the cursor points at no attractor");
    if (!(effort > 0))
        return base_fail(ctx, AB_ERR_ARGUMENT, "the effort must be positive");

    const ab_network *network = cursor->attractors->network;
    size_t n = network->variable_count;
    struct basin_job job = {.cursor = cursor};
    struct ancestry a = {network, base_copy(ctx, cursor->state, n, 1), BASE_NEW(ctx, uint32_t, n),
                         0};
    ab_status status = a.subspace != NULL && a.queue != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    base_stage(ctx, "counting basins", 0);
    if (status == AB_OK)
        status = free_ancestors(ctx, cursor, &a);
    if (status == AB_OK)
        status = count_outside(ctx, network, a.subspace, &job.outside);
    if (status == AB_OK) {
        status = ab_symbolic_graph_run(ctx, network, a.subspace, effort * AB_STEPS_PER_EFFORT,
                                       find_in_graph, &job);
        if (status == AB_ERR_TOO_LARGE || status == AB_ERR_NO_MEMORY)
            status = AB_OK;
    }
    base_free(a.subspace);
    base_free(a.queue);
    ab_number_clear(&job.outside);
    return status;
}

static const struct ab_count *
known_basin(const ab_cursor *cursor, ab_basin basin)
{
    bool known = cursor != NULL && cursor->part != NULL && (unsigned)basin <= AB_BASIN_STRONG &&
                 cursor->basin_known[basin];

    return known ? &cursor->basins[basin] : NULL;
}

double
ab_cursor_basin(const ab_cursor *cursor, ab_basin basin)
{
    return ab_count_value(known_basin(cursor, basin));
}

size_t
ab_cursor_basin_digits(const ab_cursor *cursor, ab_basin basin, char *digits, size_t size)
{
    return ab_count_digits(known_basin(cursor, basin), digits, size);
}
