#include "symbolic/census.h"

#include "base/memory.h"
#include "symbolic/graph.h"

#include <math.h>

/*
 * The gap stays open where a trap space has several attractors, or one lies in none. So the search
 * for the attractors' states gets a share of the steps, whenever those have grown.
 */
#define SEARCH_SHARE 0.25
#define SEARCH_GROWTH 3

enum {
    FIRST_WALK = 500, /* steps; each walk is twice as long as the last */
    WALKING_BONUS =
        4 /* times the budget once there are candidates, as the order then matters less */
};

struct census {
    const ab_network *network;
    struct ab_number *totals;
    double most, spent, spent_at_search; /* steps */
};

/* Fails with AB_ERR_TOO_LARGE if its share does not suffice. */
static ab_status
search_states(ab_context *ctx, struct census *c)
{
    double steps = SEARCH_SHARE * c->spent, left = steps;
    ab_attractors *found;

    c->spent_at_search = c->spent;
    BASE_TRY(ab_attractors_search(ctx, c->network, NULL, AB_AT_LIMIT_FAIL, &left, &found));
    c->spent += steps - left;
    ab_status status = found->status;
    for (int t = AB_TOTAL_ATTRACTORS; t <= AB_TOTAL_FIXED_POINTS && status == AB_OK; t++) {
        c->totals[t].length = 0;
        status = ab_attractors_add_parts(ctx, found, t, &c->totals[t]);
    }
    ab_attractors_free(found);
    return status;
}

/* Whether there are no more candidates and fixed points than minimal trap spaces. */
static bool
gap_is_closed(struct ab_symbolic_graph *graph, struct census *c, ab_set states)
{
    struct ab_number *most = &c->totals[AB_TOTAL_ATTRACTORS];

    graph->dd.status = ab_symbolic_graph_count(graph, states, most);
    return ab_dd_ok(&graph->dd) && ab_number_equal(most, &c->totals[AB_CENSUS_TRAP_SPACES]);
}

static void
thin(struct ab_symbolic_graph *graph, struct census *c, struct ab_subnetwork *subnet)
{
    struct ab_dd *dd = &graph->dd;
    ab_set fixed, candidates = AB_DD_FALSE;

    ab_find_candidates(subnet, &fixed, &candidates);
    dd->status = ab_symbolic_graph_count(graph, fixed, &c->totals[AB_TOTAL_FIXED_POINTS]);
    dd->budget = (uint64_t)fmin(WALKING_BONUS * (double)dd->budget, fmax(c->most - c->spent, 0));
    for (uint64_t steps = FIRST_WALK;
         ab_dd_ok(dd) && !gap_is_closed(graph, c, ab_dd_or(dd, fixed, candidates)); steps *= 2)
        candidates = ab_thin_candidates(subnet, candidates, fixed, 1, steps);
}

/* One attempt, in one order of the variables. */
static ab_status
close_gap(struct ab_symbolic_graph *graph, void *data)
{
    struct census *c = data;
    struct ab_dd *dd = &graph->dd;

    if (c->spent > SEARCH_GROWTH * c->spent_at_search) {
        ab_status status = search_states(dd->ctx, c);
        if (status != AB_ERR_TOO_LARGE)
            return status;
    }
    struct ab_subnetwork subnet = ab_symbolic_graph_subnetwork(graph);
    if (subnet.turns != NULL)
        thin(graph, c, &subnet);
    base_free(subnet.turns);
    c->spent += (double)dd->steps;
    return dd->status;
}

ab_status
ab_census_take(ab_context *ctx, const ab_network *network, double *steps,
               struct ab_number totals[AB_TOTAL_COUNT])
{
    struct census c = {.network = network, .totals = totals};
    struct ab_traps *traps;

    BASE_TRY(ab_traps_find(ctx, network, (struct ab_trap_query){AB_TRAP_MINIMAL, .steps = *steps},
                           &traps));
    c.most = *steps -= traps->steps;
    ab_status status = traps->status;
    if (status == AB_OK)
        status =
            ab_trap_graph_count(ctx, &traps->graph, traps->sum, &totals[AB_CENSUS_TRAP_SPACES]);
    if (status == AB_OK)
        status =
            ab_symbolic_graph_run(ctx, network, traps->encoding.trap_space, *steps, close_gap, &c);
    *steps -= c.spent;
    ab_traps_free(traps);
    for (int t = 0; t < AB_TOTAL_COUNT && status != AB_OK; t++)
        totals[t].length = 0;
    return status;
}
