#include "symbolic/graph.h"

#include "base/memory.h"

#include <string.h>

static void
set_up(struct ab_symbolic_graph *graph)
{
    struct ab_dd *dd = &graph->dd;
    const struct ab_encoding *encoding = &graph->encoding;

    graph->rules = AB_DD_NEW(dd, ab_set, encoding->count);
    graph->flips = AB_DD_NEW(dd, struct ab_dd_flip, encoding->count);
    if (graph->rules == NULL || graph->flips == NULL ||
        ab_encoding_rules(dd, graph->network, encoding, graph->rules) != AB_OK)
        return;
    graph->var_set = graph->admissible = AB_DD_TRUE;
    for (uint32_t position = encoding->count; position-- > 0;) {
        uint32_t var = ab_value_var(position);
        ab_set guard = ab_dd_equal(dd, ab_dd_not(ab_dd_variable(dd, var)), graph->rules[position]);

        graph->flips[position] = (struct ab_dd_flip){var, guard};
        graph->var_set = ab_dd_branch(dd, var, AB_DD_FALSE, graph->var_set);
        graph->admissible = ab_dd_and(
            dd, graph->admissible,
            ab_encoding_admissible(dd, graph->network, encoding, encoding->variables[position]));
    }
}

ab_status
ab_symbolic_graph_try(ab_context *ctx, const ab_network *network, const char *trap_space,
                      struct ab_schedule *schedule, ab_symbolic_graph_fn *job, void *data)
{
    struct ab_symbolic_graph graph = {.network = network};
    ab_status status =
        ab_encoding_make(ctx, network, NULL, trap_space, schedule->ordering, &graph.encoding);

    if (status == AB_OK) {
        ab_schedule_open(ctx, schedule, &graph.encoding, &graph.dd);
        set_up(&graph);
        status = ab_dd_ok(&graph.dd) ? job(&graph, data) : graph.dd.status;
    }
    ab_schedule_close(schedule, &graph.dd);
    ab_encoding_clear(&graph.encoding);
    base_free(graph.rules);
    base_free(graph.flips);
    return status;
}

ab_status
ab_symbolic_graph_run(ab_context *ctx, const ab_network *network, const char *trap_space,
                      double steps, ab_symbolic_graph_fn *job, void *data)
{
    struct ab_schedule schedule = ab_schedule_start(network, steps);
    ab_status status = AB_ERR_TOO_LARGE;

    for (schedule.overran = true; schedule.overran && schedule.left > 0;
         ab_schedule_advance(&schedule))
        status = ab_symbolic_graph_try(ctx, network, trap_space, &schedule, job, data);
    return status;
}

struct ab_subnetwork
ab_symbolic_graph_subnetwork(struct ab_symbolic_graph *graph)
{
    return (struct ab_subnetwork){.dd = &graph->dd,
                                  .count = graph->encoding.count,
                                  .flips = graph->flips,
                                  .rules = graph->rules,
                                  .var_set = graph->var_set,
                                  .care = graph->admissible,
                                  .turns =
                                      AB_DD_NEW(&graph->dd, struct ab_turn, graph->encoding.count)};
}

ab_set
ab_symbolic_graph_pattern(struct ab_symbolic_graph *graph, const char *pattern)
{
    ab_set states = AB_DD_TRUE;

    for (uint32_t position = graph->encoding.count; position-- > 0;) {
        char value = pattern[graph->encoding.variables[position]];
        states =
            ab_dd_branch(&graph->dd, ab_value_var(position), value == '1' ? AB_DD_FALSE : states,
                         value == '0' ? AB_DD_FALSE : states);
    }
    return ab_dd_and(&graph->dd, states, graph->admissible);
}

/* The graph's diagram for a var of the cursor's part, as one module's states read it. */
static ab_set
var_image(struct ab_symbolic_graph *graph, const ab_cursor *cursor, uint32_t module, uint32_t var)
{
    const struct ab_encoding *encoding = &cursor->part->encoding;

    if (encoding->module_of[var / 2] != module)
        return cursor->values[var] ? AB_DD_TRUE : AB_DD_FALSE;
    return ab_encoding_variable(&graph->dd, &graph->encoding, encoding->variables[var / 2]);
}

/* Rebuilds a module's states in the graph's order. `images` is all zeros, before and after. */
static ab_set
import_states(struct ab_symbolic_graph *graph, const ab_cursor *cursor, uint32_t module,
              ab_set states, ab_set *images)
{
    const struct ab_dd_node *nodes = cursor->part->nodes;
    struct ab_dd *dd = &graph->dd;
    uint32_t root = states >> 1;

    /* First flag the nodes that the labels upstream leave in reach. */
    images[root] = AB_DD_TRUE;
    for (uint32_t i = root; i > 0; i--) {
        if (images[i] == AB_DD_FALSE)
            continue;
        ab_set choice = var_image(graph, cursor, module, nodes[i].var);
        images[nodes[i].low >> 1] |= choice != AB_DD_TRUE;
        images[nodes[i].high >> 1] |= choice != AB_DD_FALSE;
    }
    images[0] = AB_DD_FALSE;
    for (uint32_t i = 1; i <= root; i++) {
        if (images[i] != AB_DD_FALSE)
            images[i] = ab_dd_if(dd, var_image(graph, cursor, module, nodes[i].var),
                                 images[nodes[i].high >> 1] ^ (nodes[i].high & 1),
                                 images[nodes[i].low >> 1]);
    }
    ab_set imported = images[root] ^ (states & 1);
    memset(images, 0, (root + 1) * sizeof *images);
    return imported;
}

static bool
oscillates_in_graph(const struct ab_symbolic_graph *graph, const ab_cursor *cursor, uint32_t module)
{
    const struct ab_encoding *encoding = &cursor->part->encoding;

    for (uint32_t i = encoding->first_member[module]; i < encoding->first_member[module + 1]; i++) {
        uint32_t v = encoding->variables[encoding->members[i]];
        if (cursor->pattern[v] == '*')
            return graph->encoding.trap_space[v] == '*';
    }
    return false;
}

ab_set
ab_symbolic_graph_attractor(struct ab_symbolic_graph *graph, ab_cursor *cursor)
{
    const struct ab_part *part = cursor->part;
    const uint32_t *first = part->encoding.first_member;
    ab_set states = ab_symbolic_graph_pattern(graph, cursor->pattern), *images = NULL;

    for (uint32_t m = 0; m < part->encoding.module_count && ab_dd_ok(&graph->dd); m++) {
        if (first[m + 1] - first[m] == 1 || !oscillates_in_graph(graph, cursor, m))
            continue;
        if (images == NULL && (images = AB_DD_NEW(&graph->dd, ab_set, part->node_count)) == NULL)
            break;
        ab_set layer = ab_cursor_layer(cursor, m)[AB_LAYER_STATES];
        states = ab_dd_and(&graph->dd, states, import_states(graph, cursor, m, layer, images));
    }
    base_free(images);
    return states;
}

ab_status
ab_symbolic_graph_count(struct ab_symbolic_graph *graph, ab_set states, struct ab_number *number)
{
    struct ab_dd *dd = &graph->dd;
    ab_set count = ab_dd_sum(dd, ab_dd_and(dd, states, graph->admissible), graph->var_set);

    BASE_TRY(dd->status);
    return ab_number_read(dd->ctx, number, dd->nodes, count);
}
