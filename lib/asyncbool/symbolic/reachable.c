/* Which states a start reaches, without listing them. */
#include "base/memory.h"
#include "network/settings.h"
#include "symbolic/graph.h"

#include <string.h>

struct ab_reachable {
    ab_network *network;
    ab_start *start;  /* resolved */
    char *trap_space; /* a trap space around the start; NULL if no flip leaves the start itself */

    /* All the states in reach, unless `nodes` is NULL because they were too costly. */
    struct ab_dd_node *nodes;
    ab_set states;
    uint32_t *variables; /* at each position of the diagram */
};

static ab_status
close_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    ab_reachable *reachable = data;
    struct ab_dd *dd = &graph->dd;
    const struct ab_encoding *encoding = &graph->encoding;
    uint32_t node_count;

    reachable->states =
        ab_dd_closure(dd, ab_encoding_start(dd, graph->network, encoding, reachable->start),
                      graph->flips, encoding->count);
    BASE_TRY(dd->status);
    memcpy(reachable->variables, encoding->variables,
           encoding->count * sizeof *encoding->variables);
    reachable->nodes = ab_dd_export(dd, &reachable->states, 1, &node_count);
    return dd->status;
}

static ab_status
search(ab_context *ctx, ab_reachable *reachable, double effort)
{
    const ab_network *network = reachable->network;

    if (ab_start_limits_only_inputs(network, reachable->start))
        return AB_OK;
    reachable->trap_space = BASE_NEW(ctx, char, network->variable_count);
    reachable->variables = BASE_NEW(ctx, uint32_t, network->variable_count);
    if (reachable->trap_space == NULL || reachable->variables == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(ctx, "finding the states in reach", 0);
    ab_subspace_of_start(network, reachable->start, reachable->trap_space);
    ab_status status = ab_subspace_enclose(ctx, network, reachable->trap_space);
    if (status == AB_ERR_TIME_LIMIT)
        ab_subspace_whole(network, reachable->trap_space);
    else
        BASE_TRY(status);
    if (status == AB_OK)
        status = ab_symbolic_graph_run(ctx, network, reachable->trap_space,
                                       effort * AB_STEPS_PER_EFFORT, close_in_graph, reachable);
    bool costly =
        status == AB_ERR_TOO_LARGE || status == AB_ERR_NO_MEMORY || status == AB_ERR_TIME_LIMIT;
    return costly ? AB_OK : status;
}

ab_status
ab_reachable_find(ab_context *ctx, const ab_network *network, const ab_start *start, double effort,
                  ab_reachable **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    if (!(effort > 0))
        return base_fail(ctx, AB_ERR_ARGUMENT, "the effort must be positive");
    ab_reachable *reachable = BASE_NEW(ctx, ab_reachable, 1);
    if (reachable == NULL)
        return AB_ERR_NO_MEMORY;
    reachable->network = base_retain(network);

    ab_status status = ab_start_resolve(ctx, network, start, &reachable->start);
    if (status == AB_OK)
        status = search(ctx, reachable, effort);
    if (status == AB_OK)
        *out = reachable;
    else
        ab_reachable_free(reachable);
    return status;
}

void
ab_reachable_free(ab_reachable *reachable)
{
    if (reachable == NULL)
        return;
    ab_network_free(reachable->network);
    ab_start_free(reachable->start);
    base_free(reachable->trap_space);
    base_free(reachable->nodes);
    base_free(reachable->variables);
    base_free(reachable);
}

static bool
has_row(const struct ab_start_group *group, const char *state)
{
    for (uint32_t r = 0; r < group->row_count; r++) {
        const char *row = group->rows + (size_t)r * group->width;
        uint32_t i = 0;

        while (i < group->width && (row[i] == '*' || row[i] == state[group->variables[i]]))
            i++;
        if (i == group->width)
            return true;
    }
    return false;
}

static bool
is_in_start(const ab_start *start, const char *state)
{
    for (size_t g = 0; g < start->group_count; g++)
        if (!has_row(&start->groups[g], state))
            return false;
    return true;
}

static ab_reachability
judge(const ab_reachable *reachable, const char *state)
{
    const char *trap_space = reachable->trap_space;
    ab_set set = reachable->states;

    for (uint32_t v = 0; v < reachable->network->variable_count; v++)
        if (ab_network_fixed_value(reachable->network, v) == (state[v] == '0') ||
            (trap_space != NULL && trap_space[v] != '*' && trap_space[v] != state[v]))
            return AB_REACHABILITY_NO;
    if (is_in_start(reachable->start, state))
        return AB_REACHABILITY_YES;
    if (reachable->nodes == NULL)
        return trap_space != NULL ? AB_REACHABILITY_UNKNOWN : AB_REACHABILITY_NO;
    while (!ab_dd_is_leaf(reachable->nodes, set)) {
        uint32_t variable = reachable->variables[ab_dd_top_var(reachable->nodes, set) / 2];
        set = ab_dd_child(reachable->nodes, set, state[variable] == '1');
    }
    return set == AB_DD_TRUE ? AB_REACHABILITY_YES : AB_REACHABILITY_NO;
}

ab_status
ab_reachable_test(ab_context *ctx, const ab_reachable *reachable, const char *const *states,
                  size_t count, uint8_t *verdicts)
{
    BASE_REQUIRE(ctx, reachable != NULL && (count == 0 || (states != NULL && verdicts != NULL)));
    size_t width = reachable->network->variable_count;
    char *state = BASE_NEW(ctx, char, width + 1);
    ab_status status = state != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (size_t i = 0; i < count && status == AB_OK; i++) {
        status = states[i] != NULL ? ab_pattern_parse(ctx, reachable->network, states[i], state)
                                   : base_fail(ctx, AB_ERR_ARGUMENT, "a state is NULL");
        if (status == AB_OK && memchr(state, '*', width) != NULL)
            status = base_fail(ctx, AB_ERR_ARGUMENT, "a state must have 0 or 1 for each variable");
        if (status == AB_OK)
            verdicts[i] = (uint8_t)judge(reachable, state);
    }
    base_free(state);
    return status;
}
