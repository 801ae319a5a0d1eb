/* No engine is best for all networks, so they take turns with ever more work. */
#include "synchronous/search.h"

#include "base/memory.h"
#include "plan/plan.h"
#include "synchronous/engines.h"

#include <math.h>

/* In nanoseconds. */
#define COST_OF_SUCCESSOR 4.0
#define COST_OF_SOLVER_STEP 16.0
#define FIRST_TURN 1e6
#define LONGEST_TURN 1e18

#define TABLE_BYTES 8.0 /* for each state */
#define ROW_BYTES(variables) (2.0 * (variables) + 100)

/* Diagrams pay where there are many cycles. Until the solver has met so many, they get this share.
 */
#define MANY_CYCLES 16
#define SHARE_OF_DIAGRAMS 0.25

enum {
    ORDER_TRIES = 4,
    FIRST_TURN_OF_DIAGRAMS = 3 /* without many cycles */
};

static double
table_cost(const ab_context *ctx, const struct ab_update *update)
{
    double states = ldexp(1, (int)BASE_MIN(update->count, AB_MOST_TABULATED + 1));

    return update->count > AB_MOST_TABULATED || states * TABLE_BYTES > (double)base_memory_left(ctx)
               ? INFINITY
               : states * COST_OF_SUCCESSOR;
}

/* The solver's cycles stay unless another engine finishes, since they make a partial result. */
static ab_status
replace_cycles(ab_status status, struct ab_cycles *cycles, struct ab_synchronous *found)
{
    ab_cycles_clear(status == AB_OK ? &found->cycles : cycles);
    if (status == AB_OK)
        found->cycles = *cycles;
    return status;
}

static ab_status
try_table(ab_context *ctx, struct ab_synchronous *found)
{
    struct ab_cycles cycles = {.words = found->core.words};

    BASE_TRY(replace_cycles(ab_cycles_by_table(ctx, &found->core, &cycles), &cycles, found));
    for (size_t i = 0; i < found->cycles.count; i++)
        found->cycles.cycles[i].weight = NAN; /* a core's basins are not the network's */
    found->method = "explicit";
    return AB_OK;
}

/* After a lack of memory, another order of the variables may still fit. */
static ab_status
try_diagrams(ab_context *ctx, unsigned turn, double work, struct ab_synchronous *found)
{
    struct ab_cycles cycles = {.words = found->core.words};
    struct ab_ordering ordering = {ORDER_TRIES, turn % 2 == 0, turn};
    bool many = found->cycles.count >= MANY_CYCLES;

    if (!many && turn < FIRST_TURN_OF_DIAGRAMS)
        return AB_ERR_TOO_LARGE;
    double steps = work * (many ? 1 : SHARE_OF_DIAGRAMS) / AB_COST_OF_DIAGRAM_STEP;
    ab_status status = ab_cycles_by_images(ctx, &found->core, ordering, (uint64_t)steps,
                                           found->list_size, &cycles);
    return replace_cycles(ab_too_costly(status) ? AB_ERR_TOO_LARGE : status, &cycles, found);
}

static ab_status
take_turns(ab_context *ctx, struct ab_unrolling *unrolling, struct ab_synchronous *found)
{
    ab_status status = AB_ERR_TOO_LARGE;

    for (unsigned turn = 0; status == AB_ERR_TOO_LARGE; turn++) {
        double work = fmin(ldexp(FIRST_TURN, (int)turn), LONGEST_TURN);
        bool finished;

        if (table_cost(ctx, &found->core) <= work)
            return try_table(ctx, found);
        if (turn == 0)
            BASE_TRY(ab_unrolling_open(ctx, &found->core, &found->cycles, unrolling));
        BASE_TRY(ab_unrolling_run(unrolling, (uint64_t)(work / COST_OF_SOLVER_STEP), &finished));
        status = finished ? AB_OK : try_diagrams(ctx, turn, work, found);
    }
    return status;
}

static ab_status
search_core(ab_context *ctx, struct ab_synchronous *found)
{
    struct ab_unrolling unrolling = {0};

    BASE_TRY(ab_update_of_core(ctx, found->whole.network, &found->core));
    found->update = &found->core;
    found->method = "symbolic";
    ab_status status = take_turns(ctx, &unrolling, found);
    found->has_fixed_points = ab_unrolling_has_fixed_points(&unrolling);
    ab_unrolling_close(&unrolling);
    return status;
}

static ab_status
follow(ab_context *ctx, void *job, const uint64_t *state, double probability)
{
    struct ab_orbits *orbits = job;

    (void)ctx;
    BASE_TRY(ab_orbits_follow(orbits, state));
    orbits->cycles->cycles[orbits->cycle].weight += probability;
    return AB_OK;
}

static ab_status
follow_start(ab_context *ctx, const ab_start *start, double most, struct ab_synchronous *found)
{
    struct ab_start_states starts;
    struct ab_orbits orbits = {0};

    BASE_TRY(ab_start_states_init(ctx, found->whole.network, start, &starts));
    ab_status status =
        starts.size <= most
            ? ab_orbits_open(ctx, &found->whole, &found->cycles, &orbits)
            : base_fail(ctx, AB_ERR_TOO_LARGE,
                        "synchronous update follows each state of a start, and this one has %.3g; "
                        "give more values, raise the effort, or fix the inputs in place of a start",
                        starts.size);
    orbits.first_weight = 0;
    found->method = "reached";
    if (status == AB_OK)
        status = ab_start_states_each(ctx, &starts, follow, &orbits);
    ab_orbits_close(&orbits);
    ab_start_states_clear(&starts);
    return status;
}

ab_status
ab_synchronous_find(ab_context *ctx, const ab_network *network, const ab_options *options,
                    const ab_start *start, struct ab_synchronous *found)
{
    *found = (struct ab_synchronous){.cycles.words = ab_state_words(network), .method = "explicit"};
    found->list_size = (struct ab_list_size){
        options->row_limit > 0 ? (double)options->row_limit : INFINITY,
        fmin(UINT32_MAX, (double)base_memory_left(ctx) / ROW_BYTES(network->variable_count))};
    base_stage(ctx, "finding synchronous attractors", 0);
    BASE_TRY(ab_update_of_network(ctx, network, &found->whole));
    found->update = &found->whole;
    if (start != NULL)
        return follow_start(ctx, start,
                            ab_budget_states(AB_BUDGET_SYNCHRONOUS_START, options->effort), found);
    enum ab_budget budget =
        options->basins ? AB_BUDGET_SYNCHRONOUS_BASINS : AB_BUDGET_UNASKED_BASINS;
    if (table_cost(ctx, &found->whole) <= ab_budget(budget, options->effort))
        return ab_cycles_by_table(ctx, &found->whole, &found->cycles);
    return search_core(ctx, found);
}

void
ab_synchronous_clear(struct ab_synchronous *found)
{
    ab_update_clear(&found->whole);
    ab_update_clear(&found->core);
    ab_cycles_clear(&found->cycles);
}
