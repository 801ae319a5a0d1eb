#include "dynamics/attractor_start.h"

#include "base/memory.h"
#include "dynamics/slopes.h"
#include "graph/reached.h"
#include "network/settings.h"
#include "operational/naming.h"
#include "operational/region.h"
#include "plan/budget.h"
#include "reduce/reduce.h"

#include <asyncbool/questions.h>
#include <math.h>
#include <string.h>

/* All of it is released together. */
struct search {
    char *wanted, *successor;
    ab_network *inside; /* the trap space around the wanted states */
    ab_cursor *cursor;
    ab_start *seed;
    ab_graph *graph;
    ab_chain *chain;
    struct ab_start_group cycle; /* of the variables that oscillate */
};

static void
clear_search(struct search *s)
{
    base_free(s->wanted);
    base_free(s->successor);
    ab_network_free(s->inside);
    ab_cursor_free(s->cursor);
    ab_start_free(s->seed);
    ab_graph_free(s->graph);
    ab_chain_free(s->chain);
    base_free(s->cycle.variables);
    base_free(s->cycle.rows);
    base_free(s->cycle.probabilities);
}

static bool
oscillates(const struct ab_species *species, const char *pattern)
{
    return memchr(pattern + species->first, '*', species->max_level) != NULL;
}

static ab_status
add_constants(ab_context *ctx, const ab_network *network, const char *pattern, ab_start *start)
{
    for (size_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        uint32_t level = 0;

        for (uint32_t k = 0; k < species->max_level; k++)
            level += pattern[species->first + k] == '1';
        if (!oscillates(species, pattern))
            BASE_TRY(ab_start_add_level(ctx, start, species, level));
    }
    return AB_OK;
}

static ab_status
list_states(ab_context *ctx, struct search *s, const char *pattern)
{
    const ab_network *network = s->inside;
    struct ab_start_group *cycle = &s->cycle;

    if ((cycle->variables = BASE_NEW(ctx, uint32_t, network->variable_count)) == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < network->variable_count; v++)
        if (oscillates(&network->species[network->species_of[v]], pattern))
            cycle->variables[cycle->width++] = v;
    cycle->row_count = s->graph->node_count;
    cycle->rows = base_alloc(ctx, cycle->row_count, cycle->width);
    cycle->probabilities = BASE_NEW(ctx, double, cycle->row_count);
    if (cycle->rows == NULL || cycle->probabilities == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t node = 0; node < cycle->row_count; node++) {
        for (uint32_t i = 0; i < cycle->width; i++)
            cycle->rows[(size_t)node * cycle->width + i] =
                (char)('0' + ab_graph_value(s->graph, node, cycle->variables[i]));
        BASE_TRY(base_poll_loop(ctx, node));
    }
    return AB_OK;
}

static ab_status
weigh_cycle(ab_context *ctx, struct search *s, const ab_options *options, double *error)
{
    const char *state = ab_cursor_state(s->cursor);
    double most = ab_budget_states(AB_BUDGET_START_ATTRACTOR, options->effort);

    if (ab_cursor_size(s->cursor) > most)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "the attractor has %.3g states, and a start may list %.3g; raise the "
                         "effort, or start from one of its states",
                         ab_cursor_size(s->cursor), most);
    BASE_TRY(ab_start_from_patterns(ctx, s->inside, &state, NULL, 1, &s->seed));
    BASE_TRY(ab_graph_explore_within(ctx, s->inside, s->seed, INFINITY, &s->graph));
    BASE_TRY(ab_chain_of_graph(ctx, s->graph, options->weights, &s->chain));
    BASE_TRY(list_states(ctx, s, ab_cursor_pattern(s->cursor)));
    return ab_chain_occupancy(ctx, s->chain, s->cycle.probabilities, error);
}

static ab_status
fill_start(ab_context *ctx, const ab_network *network, const ab_options *options,
           const char *attractor, struct search *s, ab_start *start, double *error)
{
    BASE_TRY(ab_states_parse(ctx, network, attractor, &s->wanted));
    s->successor = base_copy(ctx, s->wanted, (uint64_t)network->variable_count + 1, 1);
    if (s->successor == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_subspace_apply_rules(ctx, network, s->successor));
    if (strchr(s->wanted, '*') == NULL && strcmp(s->wanted, s->successor) == 0)
        return add_constants(ctx, network, s->wanted, start);

    BASE_TRY(ab_reduce_around(ctx, network, s->wanted, &s->inside));
    BASE_TRY(ab_find_named_attractor(ctx, s->inside, attractor, &s->cursor));
    BASE_TRY(add_constants(ctx, network, ab_cursor_pattern(s->cursor), start));
    if (ab_cursor_size(s->cursor) == 1)
        return AB_OK;
    BASE_TRY(weigh_cycle(ctx, s, options, error));
    return ab_start_add_group(ctx, start, &s->cycle);
}

ab_status
ab_attractor_start(ab_context *ctx, const ab_network *network, const ab_options *options,
                   const char *attractor, ab_start **out, double *error)
{
    struct search s = {0};

    *error = 0;
    BASE_TRY(ab_start_new(ctx, network, out));
    ab_status status = fill_start(ctx, network, options, attractor, &s, *out, error);
    clear_search(&s);
    if (status != AB_OK) {
        ab_start_free(*out);
        *out = NULL;
    }
    return status;
}

ab_status
ab_start_from_attractor(ab_context *ctx, const ab_network *network, const ab_options *options,
                        const char *attractor, const char *changes, ab_start **out)
{
    ab_options resolved;
    ab_start *start = NULL;
    double *values, error;

    BASE_ENTER(ctx, out, network != NULL && attractor != NULL);
    BASE_TRY(ab_options_resolve(ctx, options, &resolved));
    BASE_TRY(ab_settings_parse(ctx, network, changes != NULL ? changes : "", true, &values));
    ab_status status = ab_attractor_start(ctx, network, &resolved, attractor, &start, &error);
    if (status == AB_OK)
        status = ab_start_change(ctx, network, start, values, out);
    ab_start_free(start);
    base_free(values);
    return status;
}
