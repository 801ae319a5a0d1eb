#include "markov/push.h"

#include "graph/runs.h"
#include "markov/spread.h"
#include "markov/sum.h"
#include "network/draw.h"
#include "network/weights.h"

enum {
    MOST_ROWS = 256, /* of a start, which is written out anew for each batch */
    VISITS_PER_POLL = 64
};

/*
 * The most roundings that probability meets when a tile is pushed, or when it is written or summed;
 * and those that it meets in each sweep for which it lies still while more arrives.
 */
#define PUSH_ROUNDINGS 128.0
#define FIXED_ROUNDINGS (512.0 + AB_NODE_BITS * MOST_ROWS)
#define SWEEP_ROUNDINGS 64.0

/* The share of the tolerance that may be left behind. The rest is for rounding. */
#define LEFT_SHARE 0.875

/* A tile is pushed if it holds this share of its part of the least load worth a visit. */
#define TILE_SHARE 0.5

/* The nanoseconds of a visit, of each tile that it pushes, and of passing over a batch. */
#define VISIT_COST 1000.0
#define TILE_COST 150.0
#define PASSING_COST 2.0

bool
ab_push_suits(const ab_network *network, const ab_start *start)
{
    bool suits = !ab_has_instant_rates(network);

    for (uint32_t v = 0; v < network->variable_count; v++) {
        const struct ab_variable *variable = &network->variables[v];
        suits &= variable->fixed >= 0 ||
                 (variable->rates[0].count <= 1 && variable->rates[1].count <= 1);
    }
    for (size_t g = 0; g < start->group_count; g++)
        suits &= start->groups[g].row_count <= MOST_ROWS;
    return suits;
}

static void
set_rates(struct ab_pusher *pusher, const ab_weights *weights)
{
    const ab_network *network = pusher->planes.network;

    pusher->unit = true;
    for (unsigned bit = 0; bit < pusher->planes.layout.bits; bit++) {
        uint32_t v = pusher->planes.layout.variable[bit];
        for (int value = 0; value < 2; value++) {
            struct ab_rate rate = network->variables[v].rates[value];
            pusher->rates[bit][value] = ab_weight(weights, v, value) *
                                        (rate.count > 0 ? network->rate_cases[rate.first].rate : 1);
            pusher->unit &= pusher->rates[bit][value] == 1;
        }
        for (unsigned offset = 0; offset < AB_TILE && bit < AB_TILE_BITS; offset++)
            pusher->tile_rates[bit][offset] = pusher->rates[bit][offset >> bit & 1];
    }
}

static ab_status
find_fates(ab_context *ctx, struct ab_push_job *job, struct ab_pusher *pusher)
{
    const struct ab_layout *layout = &pusher->planes.layout;
    size_t words = ab_state_words(job->network);
    uint32_t *nodes = BASE_NEW(ctx, uint32_t, job->count);

    if (nodes == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t a = 0; a < job->count; a++)
        for (unsigned bit = 0; bit < layout->bits; bit++)
            nodes[a] |= (uint32_t)ab_state_bit(job->members + a * words, layout->variable[bit])
                        << bit;
    base_stage(ctx, "finding strong basins", 0);
    ab_status status = BASE_SIMD_PICK(ctx, ab_find_fates)(ctx, &pusher->planes, nodes, job->count,
                                                          &job->budget, &pusher->fates);
    base_free(nodes);
    return status;
}

static uint32_t
first_fate(const struct ab_fates *fates, uint32_t batch)
{
    return ab_take_fate(ab_batch_fates(fates, batch), fates->digits, 0, &(uint64_t){1});
}

static bool
is_settled(const struct ab_fates *fates, uint32_t batch)
{
    const struct ab_plane *bitmaps = ab_batch_fates(fates, batch);
    uint32_t differ = (uint32_t)ab_undecided(bitmaps, 0);

    for (unsigned i = 0; i < 2 * fates->digits && differ == 0; i++)
        for (size_t w = 0; w < AB_REGISTER_WORDS; w++)
            differ |= bitmaps[i].words[w] ^ -(bitmaps[i].words[0] & 1);
    return differ == 0;
}

static ab_status
place_batches(ab_context *ctx, struct ab_pusher *pusher)
{
    uint32_t count = pusher->planes.batch_count, kept = 0;

    pusher->places = BASE_NEW(ctx, uint32_t, count);
    pusher->loads = BASE_NEW(ctx, double, count);
    if (pusher->places == NULL || pusher->loads == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t batch = 0; batch < count; batch++) {
        pusher->places[batch] = is_settled(&pusher->fates, batch) ? AB_SETTLED : kept++;
        BASE_TRY(base_poll_loop(ctx, batch));
    }
    pusher->values = BASE_NEW(ctx, double, (uint64_t)kept *AB_BATCH);
    return pusher->values != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

static ab_status
order_batches(ab_context *ctx, struct ab_pusher *pusher, struct ab_run_order *order)
{
    struct ab_planes *planes = &pusher->planes;
    uint32_t *flips = BASE_NEW(ctx, uint32_t, planes->batch_count);
    ab_status status = flips != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t batch = 0; batch < planes->batch_count && status == AB_OK; batch++) {
        flips[batch] = AB_NO_RUN;
        if (pusher->places[batch] != AB_SETTLED) {
            BASE_SIMD_PICK(ctx, ab_planes_load)(planes, batch);
            flips[batch] = planes->used >> AB_BATCH_BITS;
        }
        status = batch % VISITS_PER_POLL == 0 ? base_poll(ctx, 0) : AB_OK;
    }
    if (status == AB_OK)
        status = ab_order_runs(ctx, flips, planes->batch_count, order);
    base_free(flips);
    return status;
}

static double
sum_batch(const double *values)
{
    double columns[AB_TILE] = {0}, sum = 0;

    for (size_t first = 0; first < AB_BATCH; first += AB_TILE)
        for (size_t i = 0; i < AB_TILE; i++)
            columns[i] += values[first + i];
    for (size_t i = 0; i < AB_TILE; i++)
        sum += columns[i];
    return sum;
}

static ab_status
write_start(ab_context *ctx, const ab_start *start, struct ab_pusher *pusher)
{
    const struct ab_planes *planes = &pusher->planes;

    for (uint32_t batch = 0; batch < planes->batch_count; batch++) {
        struct ab_run run = {&planes->layout, planes->node_bit, batch * AB_BATCH, AB_BATCH};
        double *values =
            pusher->places[batch] != AB_SETTLED ? ab_batch_values(pusher, batch) : pusher->times;
        BASE_TRY(ab_spread_over_run(ctx, &run, start, values));
        pusher->loads[batch] = sum_batch(values);
        BASE_TRY(batch % VISITS_PER_POLL == 0 ? base_poll(ctx, 0) : AB_OK);
    }
    return AB_OK;
}

static double
sum_loads(const struct ab_pusher *pusher, const uint32_t *batches, uint32_t count)
{
    double sum = 0;

    for (uint32_t i = 0; i < count; i++)
        sum += pusher->loads[batches[i]];
    return sum;
}

/* Sweeps until the batches hold at most `least` each, on average. */
static ab_status
empty_group(ab_context *ctx, struct ab_push_job *job, struct ab_pusher *pusher,
            const uint32_t *batches, uint32_t count, double least, uint32_t *sweeps)
{
    ab_push_batch_fn *push = BASE_SIMD_PICK(ctx, ab_push_batch);
    uint32_t visits = 0;

    for (*sweeps = 0; sum_loads(pusher, batches, count) > least * count; ++*sweeps) {
        if (job->budget < 0)
            return AB_ERR_TOO_LARGE;
        job->budget -= PASSING_COST * count;
        for (uint32_t turn = 0; turn < count; turn++) {
            uint32_t batch = batches[ab_swept(count, *sweeps, turn)];
            if (pusher->loads[batch] < least)
                continue;
            uint32_t tiles = push(pusher, batch, TILE_SHARE * least / AB_BATCH_TILES);
            job->budget -= VISIT_COST + pusher->planes.load_cost + TILE_COST * tiles;
            BASE_TRY(visits++ % VISITS_PER_POLL == 0 ? base_poll(ctx, 0) : AB_OK);
        }
    }
    return base_poll(ctx, count);
}

static ab_status
empty_groups(ab_context *ctx, struct ab_push_job *job, struct ab_pusher *pusher,
             const struct ab_run_order *order)
{
    uint32_t total = order->first[order->group_count], most_sweeps = 0;
    double least = LEFT_SHARE * job->tolerance / BASE_MAX(total, 1), waited = 1;

    base_stage(ctx, "solving for probabilities", total);
    for (uint32_t c = order->group_count; c-- > 0;) {
        const uint32_t *batches = order->runs + order->first[c];
        uint32_t count = order->first[c + 1] - order->first[c], sweeps;
        waited += sum_loads(pusher, batches, count);
        BASE_TRY(empty_group(ctx, job, pusher, batches, count, least, &sweeps));
        most_sweeps = BASE_MAX(most_sweeps, sweeps);
    }
    job->error = sum_loads(pusher, order->runs, total) +
                 AB_ROUNDOFF * (FIXED_ROUNDINGS + PUSH_ROUNDINGS * pusher->moved +
                                SWEEP_ROUNDINGS * most_sweeps * waited);
    return job->error <= job->tolerance ? AB_OK : AB_ERR_TOO_LARGE;
}

/* A node that reaches none of the attractors seems to have the first one's fate, but is empty. */
static void
collect_batch(const struct ab_pusher *pusher, uint32_t batch, struct ab_sum *sums)
{
    const struct ab_plane *fates = ab_batch_fates(&pusher->fates, batch);

    if (pusher->places[batch] == AB_SETTLED) {
        ab_sum_add(&sums[first_fate(&pusher->fates, batch)], pusher->loads[batch]);
        return;
    }
    for (size_t tile = 0; tile < AB_BATCH_TILES; tile++) {
        const double *values = ab_batch_values(pusher, batch) + tile * AB_TILE;
        for (uint64_t left = ~ab_undecided(fates, tile); left != 0;) {
            uint64_t alike = left;
            uint32_t fate = ab_take_fate(fates, pusher->fates.digits, tile, &left);
            double sum = 0;
            for (alike ^= left; alike != 0; alike &= alike - 1)
                sum += values[__builtin_ctzll(alike)];
            ab_sum_add(&sums[fate], sum);
        }
    }
}

static ab_status
collect(ab_context *ctx, const struct ab_push_job *job, const struct ab_pusher *pusher)
{
    struct ab_sum *sums = BASE_NEW(ctx, struct ab_sum, job->count);
    ab_status status = sums != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t batch = 0; batch < pusher->planes.batch_count && status == AB_OK; batch++) {
        collect_batch(pusher, batch, sums);
        status = batch % VISITS_PER_POLL == 0 ? base_poll(ctx, 0) : AB_OK;
    }
    for (uint32_t a = 0; a < job->count && status == AB_OK; a++)
        job->probabilities[a] = BASE_MIN(ab_sum_total(sums[a]), 1);
    base_free(sums);
    return status;
}

static ab_status
solve(ab_context *ctx, struct ab_push_job *job, struct ab_pusher *pusher,
      struct ab_run_order *order)
{
    BASE_TRY(ab_planes_init(ctx, job->network, &pusher->planes));
    set_rates(pusher, job->weights);
    BASE_TRY(find_fates(ctx, job, pusher));
    BASE_TRY(place_batches(ctx, pusher));
    BASE_TRY(order_batches(ctx, pusher, order));
    BASE_TRY(write_start(ctx, job->start, pusher));
    BASE_TRY(empty_groups(ctx, job, pusher, order));
    return collect(ctx, job, pusher);
}

ab_status
ab_push_to_attractors(ab_context *ctx, struct ab_push_job *job)
{
    if (job->count == 1) {
        job->probabilities[0] = 1;
        job->error = 0;
        return AB_OK;
    }
    struct ab_pusher *pusher = BASE_NEW(ctx, struct ab_pusher, 1);
    if (pusher == NULL)
        return AB_ERR_NO_MEMORY;
    struct ab_run_order order = {0};
    ab_status status = solve(ctx, job, pusher, &order);
    ab_run_order_clear(&order);
    ab_planes_clear(&pusher->planes);
    ab_fates_clear(&pusher->fates);
    base_free(pusher->places);
    base_free(pusher->values);
    base_free(pusher->loads);
    base_free(pusher);
    return status;
}
