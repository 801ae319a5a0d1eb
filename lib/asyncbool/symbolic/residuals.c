#include "symbolic/residuals.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "network/builder.h"
#include "symbolic/census.h"
#include "symbolic/graph.h"

#include <inttypes.h>

/*
 * Most networks do better without this strategy. So it waits for the rival's first steps, and then
 * gets a share of them: a large one only if its pace says that this will finish it. That may be
 * several times the rival's, whose steps on large diagrams are slower, and whose end is not in
 * sight.
 */
#define RIVAL_HEAD_START 3e6
#define SUBSPACE_SHARE 0.2 /* after a first try, which gets as much as the head start */
#define RETRY_GROWTH 2
#define TRIAL_SHARE 0.3 /* until the pace is known */
#define SMALL_SHARE 0.1
#define LARGE_SHARE 12
#define MOST_STEPS 0x1p52       /* for one residual, so that those it uses can be subtracted */
#define STEPS_PER_VARIABLE 40.0 /* to make a residual's network */
#define BATCH_MARGIN 8.0        /* each of a batch gets at least so many times the usual steps */

enum {
    FEWEST_FOR_PACE = 8, /* residuals solved */
    LARGEST_BATCH = 64
};

void
ab_residuals_clear(struct ab_residual_search *r)
{
    for (size_t i = 0; r->totals != NULL && i < AB_TOTAL_COUNT * r->subspaces->graph.sum_count; i++)
        ab_number_clear(&r->totals[i]);
    ab_traps_free(r->subspaces);
    base_free(r->needed);
    base_free(r->totals);
    base_free(r->order);
    base_free(r->images);
    base_free(r->stamps);
    base_free(r->stack);
    base_free(r->index_of);
    *r = (struct ab_residual_search){.futile = true};
}

/* Lists the residuals that the answer uses, shuffled so that the first ones show the pace. */
static void
order_residuals(struct ab_residual_search *r)
{
    const struct ab_traps *subspaces = r->subspaces;
    const struct ab_trap_graph *graph = &subspaces->graph;
    uint64_t seed = 0;

    r->needed[subspaces->sum] = true;
    for (uint32_t sum = subspaces->sum + 1; sum-- > 0;) {
        for (size_t t = 0; r->needed[sum] && t < graph->sums[sum].term_count; t++) {
            const struct ab_trap_term *term = ab_sum_terms(graph, sum) + t;
            for (uint32_t f = 0; f < term->factor_count; f++)
                r->needed[ab_term_factor(graph, term, f)] = true;
        }
    }
    for (uint32_t i = 0; i < subspaces->residuals.count; i++) {
        if (!r->needed[subspaces->residuals.at[i].sum])
            continue;
        uint32_t place = base_random_below(&seed, (uint32_t)r->count + 1);
        r->order[r->count++] = r->order[place];
        r->order[place] = i;
    }
}

static ab_status
find_subspaces(ab_context *ctx, struct ab_residual_search *r, double steps)
{
    struct ab_trap_query query = {AB_TRAP_MINIMAL,
                                  NULL,
                                  r->start,
                                  steps,
                                  .leave_residuals = true,
                                  .for_counting = r->is_census};
    struct ab_traps *found;

    BASE_TRY(ab_traps_find(ctx, r->network, query, &found));
    r->spent = r->spent_on_subspaces = r->spent + found->steps;
    ab_status status = found->status;
    if (status != AB_OK || found->sum == AB_EMPTY_SUM) {
        ab_traps_free(found);
        return status != AB_OK ? status : AB_ERR_TOO_LARGE;
    }
    r->subspaces = found;
    r->needed = BASE_NEW(ctx, bool, found->graph.sum_count);
    r->totals = BASE_NEW(ctx, struct ab_number, AB_TOTAL_COUNT * (uint64_t)found->graph.sum_count);
    r->order = BASE_NEW(ctx, uint32_t, found->residuals.count);
    r->images = BASE_NEW(ctx, ab_literal, found->residuals.node_count);
    r->stamps = BASE_NEW(ctx, size_t, found->residuals.node_count);
    r->stack = BASE_NEW(ctx, ab_set, (uint64_t)found->encoding.count + 1);
    r->index_of = BASE_NEW(ctx, uint32_t, found->encoding.count);
    if (r->needed == NULL || r->totals == NULL || r->order == NULL || r->images == NULL ||
        r->stamps == NULL || r->stack == NULL || r->index_of == NULL)
        return AB_ERR_NO_MEMORY;
    order_residuals(r);
    return AB_OK;
}

static inline bool
has_image(const struct ab_residual_search *r, ab_set set)
{
    return set <= AB_DD_TRUE || r->stamps[set >> 1] == r->stamp;
}

/* A diagram as gates. Sets and literals are negated alike, and have the same constants. */
static ab_literal
to_logic(struct ab_residual_search *r, struct ab_circuit *circuit, ab_set root)
{
    const struct ab_dd_node *nodes = r->subspaces->residuals.nodes;
    size_t depth = 0;

    if (!has_image(r, root))
        r->stack[depth++] = root;
    while (depth > 0) {
        uint32_t number = r->stack[depth - 1] >> 1;
        const struct ab_dd_node *node = &nodes[number];

        if (!has_image(r, node->low) || !has_image(r, node->high)) {
            r->stack[depth++] = has_image(r, node->low) ? node->high : node->low;
            continue;
        }
        r->images[number] = ab_choose(
            circuit, ab_read_variable(circuit, r->index_of[node->var / 2]),
            ab_literal_image(r->images, node->high), ab_literal_image(r->images, node->low));
        r->stamps[number] = r->stamp;
        depth--;
    }
    return ab_literal_image(r->images, root);
}

static ab_status
build_network(ab_context *ctx, struct ab_residual_search *r, struct ab_residual residual,
              ab_builder *builder, ab_network **out)
{
    const struct ab_trap_graph *graph = &r->subspaces->graph;
    const struct ab_trap_term *term = ab_sum_terms(graph, residual.sum);
    const ab_set *keeps = r->subspaces->residuals.keeps.at + residual.first_keep;
    struct ab_circuit *circuit = &builder->circuit;
    char name[16];

    r->stamp++;
    for (uint32_t v = 0; v < term->setting_count; v++) {
        r->index_of[ab_setting_position(ab_term_word(graph, term, v))] = v;
        base_format(ctx, name, sizeof name, "x%" PRIu32, v);
        BASE_TRY(ab_builder_add_variable(ctx, builder, name, 1, NULL));
    }
    for (uint32_t v = 0; v < term->setting_count; v++, keeps += 2) {
        ab_literal rises = ab_not(to_logic(r, circuit, keeps[0]));
        ab_literal stays = to_logic(r, circuit, keeps[1]);

        ab_draft_add_target(builder, v, 1,
                            rises == stays
                                ? stays
                                : ab_choose(circuit, ab_read_variable(circuit, v), stays, rises));
    }
    BASE_TRY(circuit->status);
    return ab_builder_finish(ctx, builder, out);
}

static ab_status
search_network(ab_context *ctx, const ab_network *network, double *steps, struct ab_number *totals)
{
    ab_attractors *found;

    BASE_TRY(ab_attractors_search(ctx, network, NULL, AB_AT_LIMIT_FAIL, steps, &found));
    ab_status status = found->status;
    for (int t = 0; t < AB_TOTAL_COUNT && status == AB_OK; t++)
        status = ab_attractors_add_parts(ctx, found, t, &totals[t]);
    ab_attractors_free(found);
    return status;
}

/* Residuals that are solved side by side. How many does not depend on the threads. */
struct batch {
    const struct ab_residual_search *search;
    size_t count;
    double steps; /* for each */
    struct {
        ab_network *network;
        double spent;
        bool solved;
    } items[LARGEST_BATCH];
};

static struct ab_residual
next_residual(const struct ab_residual_search *r, size_t offset)
{
    return r->subspaces->residuals.at[r->order[r->solved + offset]];
}

static ab_status
prepare_batch(ab_context *ctx, struct ab_residual_search *r, struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        ab_builder *builder;

        BASE_TRY(ab_builder_new(ctx, &builder));
        ab_status status =
            build_network(ctx, r, next_residual(r, i), builder, &batch->items[i].network);
        ab_builder_free(builder);
        BASE_TRY(status);
        batch->items[i].spent = STEPS_PER_VARIABLE * batch->items[i].network->variable_count;
    }
    return AB_OK;
}

static ab_status
solve_item(ab_context *ctx, void *job, size_t item, unsigned worker)
{
    struct batch *batch = job;
    const struct ab_residual_search *r = batch->search;
    double left = batch->steps;
    ab_status status = (r->is_census ? ab_census_take : search_network)(
        ctx, batch->items[item].network, &left,
        &r->totals[AB_TOTAL_COUNT * (size_t)next_residual(r, item).sum]);

    (void)worker;
    batch->items[item].spent += batch->steps - left;
    batch->items[item].solved = status == AB_OK;
    return status == AB_ERR_TOO_LARGE ? AB_OK : status;
}

/* Moves the solved ones forward in the order, and keeps the longest overrun. */
static void
record_batch(struct ab_residual_search *r, const struct batch *batch)
{
    uint32_t *order = r->order + r->solved;

    r->overrun = 0;
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t residual = order[i];

        r->spent += batch->items[i].spent;
        if (!batch->items[i].solved) {
            r->overrun = BASE_MAX(r->overrun, batch->items[i].spent);
            continue;
        }
        r->spent_on_solved += batch->items[i].spent;
        r->needed[r->subspaces->residuals.at[residual].sum] = false;
        order[i] = r->order[r->solved];
        r->order[r->solved++] = residual;
    }
}

/* One alone gets all the steps. Fails with AB_ERR_TOO_LARGE if even those are too few. */
static ab_status
solve_next(ab_context *ctx, struct ab_residual_search *r, double steps)
{
    double pace = r->spent_on_solved / (double)BASE_MAX(r->solved, 1);
    double affordable = BASE_MIN(steps / (BATCH_MARGIN * pace + 1), LARGEST_BATCH);
    struct batch batch = {r, .count = 1};

    if (r->solved >= FEWEST_FOR_PACE && r->overrun == 0 && affordable > 1)
        batch.count = BASE_MIN((size_t)affordable, r->count - r->solved);
    batch.steps = BASE_MIN(steps / (double)batch.count, MOST_STEPS);

    unsigned workers =
        base_workers(ctx, batch.count, 1e9 * pace * (double)batch.count / AB_STEPS_PER_EFFORT);
    ab_status status = prepare_batch(ctx, r, &batch);
    if (status == AB_OK)
        status = base_parallel(ctx, workers, batch.count, solve_item, &batch);
    record_batch(r, &batch);
    for (size_t i = 0; i < batch.count; i++)
        ab_network_free(batch.items[i].network);
    return status == AB_OK && batch.count == 1 && !batch.items[0].solved ? AB_ERR_TOO_LARGE
                                                                         : status;
}

/* The steps that it may have used by the end of this turn. */
static double
allowance(const struct ab_residual_search *r, double rival_steps)
{
    if (r->solved < FEWEST_FOR_PACE)
        return TRIAL_SHARE * rival_steps + r->spent_on_subspaces;
    double pace = (r->spent_on_solved + r->overrun) / (double)r->solved;
    bool promising = r->spent + pace * (double)(r->count - r->solved) <= LARGE_SHARE * rival_steps;

    return (promising ? LARGE_SHARE : SMALL_SHARE) * rival_steps + r->spent_on_subspaces;
}

static ab_status
work(ab_context *ctx, struct ab_residual_search *r, double rival_steps)
{
    double steps = BASE_MAX(SUBSPACE_SHARE * rival_steps, RIVAL_HEAD_START);

    /* A search that overruns is lost, so it is tried again only with far more steps. */
    if (r->subspaces == NULL && steps <= RETRY_GROWTH * r->spent)
        return AB_OK;
    if (r->subspaces == NULL)
        BASE_TRY(find_subspaces(ctx, r, steps));
    if (ab_traps_numbered(r->subspaces) == 1)
        return AB_OK;
    while (r->solved < r->count) {
        steps = BASE_MIN(allowance(r, rival_steps) - r->spent, rival_steps);
        if (steps <= RETRY_GROWTH * r->overrun)
            break;
        BASE_TRY(solve_next(ctx, r, steps));
    }
    r->finished = r->solved == r->count;
    return AB_OK;
}

ab_status
ab_residuals_take_turn(ab_context *ctx, struct ab_residual_search *r, double rival_steps)
{
    if (r->futile || rival_steps < RIVAL_HEAD_START)
        return AB_OK;
    ab_status status = work(ctx, r, rival_steps);

    /* With one subspace, the rival is doing the same already. */
    if (status == AB_ERR_NO_MEMORY ||
        (r->subspaces != NULL && ab_traps_numbered(r->subspaces) == 1))
        ab_residuals_clear(r);
    base_stage(ctx, "searching for attractors", 0);
    return status == AB_ERR_NO_MEMORY || status == AB_ERR_TOO_LARGE ? AB_OK : status;
}

/* The attractors of independent subnetworks combine freely, and so do their states. */
static ab_status
total_sum(ab_context *ctx, struct ab_residual_search *r, uint32_t sum, struct ab_number *product)
{
    const struct ab_trap_graph *graph = &r->subspaces->graph;

    for (size_t i = 0; i < AB_TOTAL_COUNT * graph->sums[sum].term_count; i++) {
        const struct ab_trap_term *term = ab_sum_terms(graph, sum) + i / AB_TOTAL_COUNT;
        struct ab_number *totals = r->totals + i % AB_TOTAL_COUNT;

        BASE_TRY(ab_number_set(ctx, product, 1));
        for (uint32_t f = 0; f < term->factor_count; f++)
            BASE_TRY(ab_number_multiply(
                ctx, product, &totals[AB_TOTAL_COUNT * (size_t)ab_term_factor(graph, term, f)]));
        BASE_TRY(ab_number_add(ctx, &totals[AB_TOTAL_COUNT * (size_t)sum], product));
    }
    return AB_OK;
}

static ab_status
add_up(ab_context *ctx, struct ab_residual_search *r, struct ab_count *totals)
{
    uint32_t root = r->subspaces->sum;
    struct ab_number product = {0};
    ab_status status = AB_OK;

    for (uint32_t sum = 0; sum <= root && status == AB_OK; sum++)
        if (r->needed[sum])
            status = total_sum(ctx, r, sum, &product);
    for (int t = 0; t < AB_TOTAL_COUNT && status == AB_OK; t++)
        status = ab_count_take(ctx, &totals[t], &r->totals[AB_TOTAL_COUNT * (size_t)root + t]);
    ab_number_clear(&product);
    return status;
}

ab_status
ab_residuals_finish(ab_context *ctx, struct ab_residual_search *r, ab_attractors *attractors)
{
    attractors->subspaces = base_retain(r->subspaces);
    return add_up(ctx, r, attractors->totals);
}

ab_status
ab_residuals_take_census(ab_context *ctx, const ab_network *network, const ab_start *start,
                         double steps, struct ab_count totals[AB_TOTAL_COUNT])
{
    struct ab_residual_search r = {network, start, .is_census = true};
    ab_status status = find_subspaces(ctx, &r, steps);

    while (status == AB_OK && r.solved < r.count) {
        status = solve_next(ctx, &r, steps - r.spent);
        base_stage(ctx, "counting attractors", r.count);
        if (status == AB_OK)
            status = base_poll(ctx, r.solved);
    }
    if (status == AB_OK)
        status = add_up(ctx, &r, totals);
    for (int t = 0; t < AB_TOTAL_COUNT && status != AB_OK; t++)
        ab_count_clear(&totals[t]);
    ab_residuals_clear(&r);
    return status;
}
