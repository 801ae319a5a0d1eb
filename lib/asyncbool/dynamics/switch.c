/* Prepares a switch: which states it changes, at which levels, and where they land. */
#include "dynamics/switch.h"

#include "base/memory.h"
#include "graph/reached.h"
#include "network/settings.h"
#include "network/start.h"
#include "network/state_set.h"

#include <math.h>

struct preparation {
    const ab_dag *before;
    bool by_level;
    double most;        /* states and edges in a list of what follows */
    char *pattern;      /* the values given, and '*' for the other variables */
    uint32_t *switched; /* the variables that have one */
    uint32_t switched_count;
    struct ab_numbering numbering;
    uint32_t *levels; /* of each component */
    uint32_t *next;   /* by level, for sorting */
    struct ab_landing *changed;
    uint32_t changed_count;
    uint64_t *state;
};

ab_status
ab_switch_parse(ab_context *ctx, const ab_network *network, const char *assignments, char *pattern)
{
    double *values;

    BASE_TRY(ab_settings_parse(ctx, network, assignments, false, &values));
    for (uint32_t v = 0; v < network->variable_count; v++)
        pattern[v] = (char)(isnan(values[v]) ? '*' : '0' + (values[v] != 0));
    base_free(values);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        if (pattern[v] != '*' && network->variables[v].fixed >= 0)
            return base_fail(ctx, AB_ERR_ARGUMENT, "%s is fixed, so it cannot be switched",
                             ab_network_species_name(network, v));
        if (pattern[v] == '1' - ab_held_value(&network->variables[v]))
            return base_fail(ctx, AB_ERR_ARGUMENT, "%s cannot be switched out of its range",
                             ab_network_species_name(network, v));
    }
    return AB_OK;
}

/* The node's level if the switch changes it, and otherwise 0. */
static uint32_t
changed_level(const struct preparation *work, uint32_t node)
{
    uint32_t component = work->numbering.component[node];

    for (uint32_t i = 0; i < work->switched_count && component != AB_NO_COMPONENT; i++)
        if (ab_graph_value(work->before->graph, node, work->switched[i]) !=
            (work->pattern[work->switched[i]] == '1'))
            return work->levels[component];
    return 0;
}

/* Lists the changed nodes, level by level. */
static ab_status
find_changed(ab_context *ctx, struct preparation *work, ab_switch *change)
{
    uint32_t nodes = work->before->graph->node_count;

    base_stage(ctx, "switching states", 2 * (uint64_t)nodes);
    for (uint32_t node = 0; node < nodes; node++) {
        work->next[changed_level(work, node)]++;
        BASE_TRY(base_poll_loop(ctx, node));
    }
    for (uint32_t level = 1; level <= work->before->level_count; level++) {
        uint32_t count = work->next[level];
        work->next[level] = work->changed_count;
        work->changed_count += count;
        change->levels[change->level_count] = level;
        change->state_counts[change->level_count] = count;
        change->level_count += count > 0;
    }
    if (work->changed_count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "the switch changes nothing: every state has those values already");
    if ((work->changed = BASE_NEW(ctx, struct ab_landing, work->changed_count)) == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t level = changed_level(work, node);
        if (level > 0)
            work->changed[work->next[level]++].node = node;
        BASE_TRY(base_poll_loop(ctx, node));
    }
    for (uint32_t row = 0, at = 0; row < change->level_count; row++)
        for (uint32_t i = 0; i < change->state_counts[row]; i++)
            work->changed[at++].row = row;
    return AB_OK;
}

static ab_status
find_levels(ab_context *ctx, struct preparation *work, ab_switch *change)
{
    const ab_dag *dag = work->before;

    work->levels = BASE_NEW(ctx, uint32_t, dag->component_count);
    work->next = BASE_NEW(ctx, uint32_t, dag->level_count + 1);
    change->levels = BASE_NEW(ctx, uint32_t, dag->level_count);
    change->state_counts = BASE_NEW(ctx, uint32_t, dag->level_count);
    if (!work->levels || !work->next || !change->levels || !change->state_counts)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_dag_levels(ctx, dag, work->levels));
    BASE_TRY(ab_dag_number(ctx, dag, &work->numbering));
    return find_changed(ctx, work, change);
}

static ab_status
take_all_states(ab_context *ctx, struct preparation *work)
{
    const ab_graph *graph = work->before->graph;

    if ((work->changed = BASE_NEW(ctx, struct ab_landing, graph->state_count)) == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(ctx, "switching states", graph->node_count);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        if (ab_graph_has_node(graph, node))
            work->changed[work->changed_count++] = (struct ab_landing){node, node};
        BASE_TRY(base_poll_loop(ctx, node));
    }
    return AB_OK;
}

static bool
value_after(const struct preparation *work, uint32_t node, uint32_t variable)
{
    return work->pattern[variable] == '*' ? ab_graph_value(work->before->graph, node, variable)
                                          : work->pattern[variable] == '1';
}

/* Lists what the switched states reach in `network`. */
static ab_status
explore_after(ab_context *ctx, const struct preparation *work, const ab_network *network,
              ab_graph **out)
{
    uint32_t width = network->variable_count;
    struct ab_start_group group = {width, work->changed_count, BASE_NEW(ctx, uint32_t, width),
                                   base_alloc(ctx, work->changed_count, width), NULL};
    ab_start *start = NULL;
    ab_status status = group.variables != NULL && group.rows != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t v = 0; v < width && status == AB_OK; v++)
        group.variables[v] = v;
    for (size_t i = 0; i < work->changed_count && status == AB_OK; i++) {
        for (uint32_t v = 0; v < width; v++)
            group.rows[i * width + v] = (char)('0' + value_after(work, work->changed[i].node, v));
        status = base_poll_loop(ctx, i);
    }
    if (status == AB_OK)
        status = ab_start_new(ctx, network, &start);
    if (status == AB_OK)
        status = ab_start_add_group(ctx, start, &group);
    base_free(group.variables);
    base_free(group.rows);
    if (status == AB_OK)
        status = isinf(work->most) ? ab_graph_explore(ctx, network, start, out)
                                   : ab_graph_explore_within(ctx, network, start, work->most, out);
    ab_start_free(start);
    return status;
}

static ab_status
build_after(ab_context *ctx, const struct preparation *work, bool hold, ab_dag **out)
{
    const ab_graph *before = work->before->graph;
    ab_network *held = NULL;
    ab_graph *graph = NULL;

    if (!hold && !ab_graph_is_list(before)) {
        *out = base_retain(work->before);
        return AB_OK;
    }
    if (hold)
        BASE_TRY(ab_network_fix_pattern(ctx, before->network, work->pattern, &held));
    ab_status status = ab_graph_is_list(before)
                           ? explore_after(ctx, work, hold ? held : before->network, &graph)
                           : ab_graph_build(ctx, held, &graph);
    if (status == AB_OK)
        status = ab_dag_build(ctx, graph, out);
    ab_graph_free(graph);
    ab_network_free(held);
    return status;
}

/* The node of `after` on which a node lands. */
static uint32_t
land(const struct preparation *work, const ab_graph *after, uint32_t node)
{
    const ab_graph *before = work->before->graph;
    uint32_t landed = 0;

    if (after == before) {
        for (uint32_t i = 0; i < work->switched_count; i++) {
            uint32_t bit = after->node_bit[work->switched[i]];
            node = work->pattern[work->switched[i]] == '1' ? node | bit : node & ~bit;
        }
        return node;
    }
    if (!ab_graph_is_list(after)) {
        for (unsigned bit = 0; bit < after->layout.bits; bit++)
            landed |= (uint32_t)value_after(work, node, after->layout.variable[bit]) << bit;
        return landed;
    }
    for (size_t word = 0; word < before->state_words; word++)
        work->state[word] = before->states[node * before->state_words + word];
    for (uint32_t i = 0; i < work->switched_count; i++) {
        uint32_t v = work->switched[i];
        work->state[v / 64] &= ~((uint64_t)1 << v % 64);
        work->state[v / 64] |= (uint64_t)(work->pattern[v] == '1') << v % 64;
    }
    struct ab_state_set table = ab_list_state_set(after);
    return ab_state_set_find(&table, work->state);
}

/* A stable sort, which keeps each block's landings in the order of their rows. */
static ab_status
sort_by_block(ab_context *ctx, const struct preparation *work, ab_switch *change)
{
    const ab_graph *after = change->dag->graph;
    uint32_t slots = ab_switch_slot(after, after->node_count - 1) + 1;

    change->first = BASE_NEW(ctx, uint32_t, slots + 2);
    change->landings = BASE_NEW(ctx, struct ab_landing, work->changed_count);
    if (change->first == NULL || change->landings == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(ctx, "switching states", 2 * (uint64_t)work->changed_count);
    for (uint32_t i = 0; i < work->changed_count; i++) {
        work->changed[i].node = land(work, after, work->changed[i].node);
        change->first[ab_switch_slot(after, work->changed[i].node) + 2]++;
        BASE_TRY(base_poll_loop(ctx, i));
    }
    for (uint32_t slot = 0; slot <= slots; slot++)
        change->first[slot + 1] += change->first[slot];
    for (uint32_t i = 0; i < work->changed_count; i++) {
        change->landings[change->first[ab_switch_slot(after, work->changed[i].node) + 1]++] =
            work->changed[i];
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

static ab_status
prepare(ab_context *ctx, struct preparation *work, const char *assignments, bool hold,
        ab_switch *change)
{
    const ab_dag *dag = work->before;
    uint32_t variables = dag->graph->network->variable_count;

    work->pattern = BASE_NEW(ctx, char, variables);
    work->switched = BASE_NEW(ctx, uint32_t, variables);
    work->state = BASE_NEW(ctx, uint64_t, dag->graph->state_words);
    if (!work->pattern || !work->switched || !work->state)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_switch_parse(ctx, dag->graph->network, assignments, work->pattern));
    for (uint32_t v = 0; v < variables; v++)
        if (work->pattern[v] != '*')
            work->switched[work->switched_count++] = v;
    BASE_TRY(work->by_level ? find_levels(ctx, work, change) : take_all_states(ctx, work));
    BASE_TRY(build_after(ctx, work, hold, &change->dag));
    return sort_by_block(ctx, work, change);
}

static ab_status
make_switch(ab_context *ctx, struct preparation work, const char *assignments, bool hold,
            ab_switch **out)
{
    ab_switch *change = BASE_NEW(ctx, ab_switch, 1);
    if (change == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = prepare(ctx, &work, assignments, hold, change);
    ab_numbering_clear(&work.numbering);
    base_free(work.pattern);
    base_free(work.switched);
    base_free(work.levels);
    base_free(work.next);
    base_free(work.changed);
    base_free(work.state);
    if (status == AB_OK)
        *out = change;
    else
        ab_switch_free(change);
    return status;
}

ab_status
ab_switch_new(ab_context *ctx, const ab_dag *dag, const char *assignments, int hold,
              ab_switch **out)
{
    BASE_ENTER(ctx, out, dag != NULL && assignments != NULL);
    return make_switch(ctx, (struct preparation){dag, true, .most = INFINITY}, assignments,
                       hold != 0, out);
}

ab_status
ab_switch_all_states(ab_context *ctx, const ab_dag *dag, const char *assignments, bool hold,
                     double most, ab_switch **out)
{
    return make_switch(ctx, (struct preparation){dag, false, .most = most}, assignments, hold, out);
}

void
ab_switch_free(ab_switch *change)
{
    if (change == NULL)
        return;
    ab_dag_free(change->dag);
    base_free(change->levels);
    base_free(change->state_counts);
    base_free(change->landings);
    base_free(change->first);
    base_free(change);
}

const ab_dag *
ab_switch_dag(const ab_switch *change)
{
    return change->dag;
}

size_t
ab_switch_level_count(const ab_switch *change)
{
    return change->level_count;
}

const uint32_t *
ab_switch_levels(const ab_switch *change)
{
    return change->levels;
}

const uint32_t *
ab_switch_state_counts(const ab_switch *change)
{
    return change->state_counts;
}
