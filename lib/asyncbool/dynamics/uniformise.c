/*
 * Time courses by uniformisation (Jensen 1953). A clock ticks faster than any state is left, so
 * that the course at time t is the mean of the courses after k ticks, with Poisson weights.
 *
 * One series of ticks serves all the times. Its errors never grow, since a tick is a contraction,
 * and the tolerance is shared out among four: half for the Poisson tails, a quarter for tiles that
 * are dropped as negligible, an eighth for stopping once nothing moves, and an eighth for rounding.
 *
 * Flips that happen at once do not set the clock's pace: they are carried out after each tick. In
 * discrete time a tick is one flip, and each time has just one tick.
 */
#include "base/memory.h"
#include "base/parallel.h"
#include "dynamics/course.h"
#include "dynamics/places.h"
#include "dynamics/product.h"

#include <string.h>

enum {
    LARGE_RUN = 1 << 19, /* nodes */
    /* Blocks are followed to the end one at a time, in the cache; tiny ones this many bits at once.
     */
    RUN_BITS = 13,
    /* Runs are summed in at most so many groups, the same for any number of threads. */
    GROUPS = 32,
    TICKS_PER_CHECK = 8,
    PROGRESS_PER_RUN = 1 << 10,
    MOST_INSTANT_FLIPS = 1 << 16 /* in a row */
};

/* The share of the tolerance for mass that is still flipping at once, when the rest has stopped. */
#define INSTANT_SHARE 0x1p-10

#define NANOSECONDS_PER_NODE 50.0

/* By Bernstein's inequality, under 1e-18 of a Poisson distribution lies beyond either end. */
#define WINDOW_DEVIATIONS 9.2
#define WINDOW_MARGIN 29 /* on the upper end */

/* The ticks that count for one time. */
struct window {
    uint64_t first, last;
    double mean, weight; /* the weight of the next tick, scaled so that all sum to 1 */
    double rest;         /* of the ticks still to come */
};

struct following {
    const ab_chain *chain;
    const struct ab_course_job *job;
    const struct ab_course_values *course;
    double *start;
    /* The phenotypes, as planes. In a list, the variables come before them. */
    uint64_t *sets;
    size_t set_count;
    size_t column_sets; /* after these comes the set of instant nodes, if the chain has any */
    uint32_t run_nodes, runs_per_group;
    double *values, *errors; /* of each group */
};

struct run {
    const struct following *following;
    uint32_t first;
    struct ab_product *product;
    struct window *windows;
    double mass, negligible;
    bool checking;
    double *sums; /* by piece: one for each name below, and then what ab_observe() gives */
    double *row;  /* the columns of the present tick */
    double *held; /* if the chain has instant nodes: by node, the mass that has come to rest */
};

enum {
    DROPPED,
    MOVED,
    RELEASED,
    OBSERVED
};

static size_t
sums_per_piece(const struct following *following)
{
    return OBSERVED + 1 + AB_PIECE_BITS + following->set_count;
}

/* Returns the weight that is left out, which is at most `tails`, with that of rounding. */
static double
open_window(struct window *window, double mean, double tails)
{
    uint64_t low = (uint64_t)fmax(mean - WINDOW_DEVIATIONS * sqrt(mean), 0);
    uint64_t high = (uint64_t)(mean + WINDOW_DEVIATIONS * sqrt(mean) + WINDOW_MARGIN), tick;
    double total = 0, weight = 1, below = 0;

    for (tick = low; tick <= high; weight *= mean / (double)++tick)
        total += weight;
    for (tick = low, weight = 1; below + weight <= total * tails / 2;
         weight *= mean / (double)++tick)
        below += weight;
    *window = (struct window){.first = tick, .mean = mean, .weight = weight, .rest = 1};

    double kept = weight;
    while (tick < high && total - below - kept > total * tails / 2)
        kept += weight *= mean / (double)++tick;
    window->last = tick;
    window->weight /= kept;
    return fmax(1 - kept / total, 0) + 4 * AB_ROUNDOFF * (double)(high - low);
}

static void
observe_piece(const ab_context *ctx, const struct run *run, struct ab_tiles tiles, uint32_t piece)
{
    const struct following *following = run->following;
    ab_observe_fn *observe = BASE_SIMD_PICK(ctx, ab_observe);

    observe(run->product, tiles, piece,
            following->sets + run->first / AB_TILE * following->set_count, following->set_count,
            run->sums + piece * sums_per_piece(following) + OBSERVED);
}

static void
begin_piece(const ab_context *ctx, void *argument, uint32_t piece)
{
    const struct run *run = argument;

    observe_piece(ctx, run, run->product->now, piece);
}

static void
tick_piece(const ab_context *ctx, void *argument, uint32_t piece)
{
    const struct run *run = argument;
    double *sums = run->sums + piece * sums_per_piece(run->following);

    sums[DROPPED] = BASE_SIMD_PICK(ctx, ab_multiply)(run->product, piece, run->negligible);
    sums[MOVED] = run->checking ? BASE_SIMD_PICK(ctx, ab_distance)(run->product, piece) : 0;
    observe_piece(ctx, run, run->product->next, piece);
}

static void
release_piece(const ab_context *ctx, void *argument, uint32_t piece)
{
    const struct run *run = argument;

    (void)ctx;
    run->sums[piece * sums_per_piece(run->following) + RELEASED] =
        ab_product_release(run->product, piece, run->held);
}

static void
flip_piece(const ab_context *ctx, void *argument, uint32_t piece)
{
    const struct run *run = argument;

    BASE_SIMD_PICK(ctx, ab_multiply)(run->product, piece, 0);
}

static double
sum_pieces(const struct run *run, size_t which)
{
    double sum = 0;

    for (size_t piece = 0; piece < run->product->piece_count; piece++)
        sum += run->sums[piece * sums_per_piece(run->following) + which];
    return sum;
}

/* The mass of the nodes that have a bit which is the same throughout a piece. */
static double
sum_high_bit(const struct run *run, unsigned bit)
{
    double sum = 0;

    for (size_t piece = 0; piece < run->product->piece_count; piece++)
        if ((run->first + (piece << AB_PIECE_BITS)) >> bit & 1)
            sum += run->sums[piece * sums_per_piece(run->following) + OBSERVED];
    return sum;
}

/* Sharing the dropped mass out among the rest errs by no more than leaving it out. */
static void
read_row(const struct run *run)
{
    const struct following *following = run->following;
    const ab_graph *graph = following->chain->dag->graph;
    size_t first_set = following->course->column_count - following->column_sets;
    double scale = run->mass / sum_pieces(run, OBSERVED);

    for (size_t v = 0; v < first_set; v++) {
        if (graph->node_bit[v] == 0) {
            run->row[v] = graph->network->variables[v].fixed * run->mass;
            continue;
        }
        unsigned bit = (unsigned)__builtin_ctz(graph->node_bit[v]);
        run->row[v] = scale * (bit < AB_PIECE_BITS ? sum_pieces(run, OBSERVED + 1 + bit)
                                                   : sum_high_bit(run, bit));
    }
    for (size_t set = 0; set < following->column_sets; set++)
        run->row[first_set + set] = scale * sum_pieces(run, OBSERVED + 1 + AB_PIECE_BITS + set);
}

static void
add_distribution(const struct run *run, size_t row, double weight)
{
    const struct following *following = run->following;

    if (following->course->distributions == NULL)
        return;
    double *sums = following->course->distributions +
                   row * following->chain->dag->graph->node_count + run->first;
    for (uint32_t i = 0; i < run->product->count; i++)
        sums[i] += weight * run->product->now.values[i];
}

/* Adds the present tick to the times that it counts for; if `final`, in place of all to come. */
static void
add_tick(const struct run *run, uint64_t tick, bool final, double *values)
{
    const struct ab_course_values *course = run->following->course;
    bool read = false;

    for (size_t t = 0; t < course->row_count; t++) {
        struct window *window = &run->windows[t];
        if (tick > window->last || (tick < window->first && !final))
            continue;
        if (!read)
            read_row(run);
        read = true;
        double weight = final ? window->rest : window->weight;
        for (size_t column = 0; column < course->column_count; column++)
            values[t * course->column_count + column] += weight * run->row[column];
        add_distribution(run, t, weight);
        window->rest -= weight;
        window->weight *= window->mean / (double)(tick + 1);
    }
}

/* Time 0 shows the start itself, before any flip that happens at once. */
static void
add_start(const struct run *run, double *values)
{
    const struct ab_course_values *course = run->following->course;

    read_row(run);
    for (size_t t = 0; t < course->row_count; t++) {
        if (run->following->job->times[t] > 0)
            continue;
        for (size_t column = 0; column < course->column_count; column++)
            values[t * course->column_count + column] += run->row[column];
        add_distribution(run, t, 1);
        run->windows[t] = (struct window){0};
    }
}

/* Whether an attractor holds mass, though none of its states ever waits. */
static bool
is_stuck(const struct run *run)
{
    const ab_chain *chain = run->following->chain;
    const ab_dag *dag = chain->dag;

    for (size_t a = 0; a < dag->attractor_count; a++) {
        const uint32_t *entries = dag->order + dag->attractors[a].first;
        bool instant = true, occupied = false;

        for (uint32_t i = 0; i < dag->attractors[a].count && instant; i++) {
            uint32_t node = entries[i] & AB_NODE_MASK;
            instant = node - run->first < run->product->count && ab_chain_is_instant(chain, node);
            occupied |= instant && run->product->now.values[node - run->first] > 0;
        }
        if (instant && occupied)
            return true;
    }
    return false;
}

/* Carries out the flips that happen at once, and drops what is left once it is at most `leftover`.
 */
static ab_status
flip_instantly(ab_context *ctx, struct run *run, double leftover, double *error)
{
    const struct following *following = run->following;
    struct ab_product *product = run->product;

    if (run->held == NULL ||
        sum_pieces(run, OBSERVED + 1 + AB_PIECE_BITS + following->column_sets) == 0)
        return AB_OK;
    memset(run->held, 0, product->count * sizeof *run->held);
    for (uint32_t flips = 1;; flips++) {
        BASE_TRY(ab_each_piece(ctx, product, release_piece, run));
        double going = sum_pieces(run, RELEASED);
        if (going <= leftover) {
            *error += going + (flips + 1) * AB_ROUNDOFF * run->mass;
            break;
        }
        if (flips % AB_TILE == 0 && is_stuck(run))
            return base_fail(ctx, AB_ERR_UNSUPPORTED,
                             "flips that happen at once go on for ever, so no time passes; give "
                             "one of them a rate below 1e100");
        if (flips == MOST_INSTANT_FLIPS)
            return base_fail(ctx, AB_ERR_NUMERIC,
                             "over %d flips in a row happen at once; bring their rates closer "
                             "together",
                             MOST_INSTANT_FLIPS);
        BASE_TRY(ab_each_piece(ctx, product, flip_piece, run));
        ab_product_swap(product);
        *error += going * ab_product_rounding(following->chain);
    }
    ab_product_load(product, run->held);
    return ab_each_piece(ctx, product, begin_piece, run);
}

/* Gives the last tick that counts, and the error that the windows and rounding may cause. */
static ab_status
plan_ticks(ab_context *ctx, const struct run *run, uint64_t *last, double *error)
{
    const struct following *following = run->following;
    double tolerance = following->job->tolerance, tails = 0;
    double rounding = ab_product_rounding(following->chain);
    const ab_network *network = following->job->network;
    bool discrete = network->tick > 0;

    *last = 0;
    for (size_t t = 0; t < following->course->row_count; t++) {
        double time = following->job->times[t];
        double mean = discrete ? floor(time / ab_tick_time(network, 1)) : run->product->pace * time;
        if (!(mean * rounding <= tolerance / 8))
            return base_fail(ctx, AB_ERR_NUMERIC,
                             "the fastest state flips %.3g times by time %g, which is too many to "
                             "follow within %g; ask for less time or a wider tolerance",
                             mean, time, tolerance);
        run->windows[t] = (struct window){(uint64_t)mean, (uint64_t)mean, .weight = 1, .rest = 1};
        double left_out = discrete ? 0 : open_window(&run->windows[t], mean, tolerance / 2);
        tails = BASE_MAX(tails, left_out);
        *last = BASE_MAX(*last, run->windows[t].last);
        BASE_TRY(base_poll(ctx, 0));
    }
    *error = run->mass * (tails + (double)*last * rounding +
                          AB_ROUNDOFF * (4.0 * AB_TILE + 2.0 * run->product->piece_count));
    return AB_OK;
}

static ab_status
tick_through(ab_context *ctx, struct run *run, double *values, double *error)
{
    struct ab_product *product = run->product;
    double allowed = run->mass * run->following->job->tolerance, dropped = 0, planned, ahead = 0;
    double most_ticks = run->following->job->most_ticks;
    uint64_t last, reported = 0;
    bool settled = false, discrete = ab_chain_tick(run->following->chain) > 0;

    BASE_TRY(plan_ticks(ctx, run, &last, &planned));
    BASE_TRY(ab_each_piece(ctx, product, begin_piece, run));
    if (run->held != NULL)
        add_start(run, values);
    double leftover = INSTANT_SHARE * allowed / ((double)last + 1);
    BASE_TRY(flip_instantly(ctx, run, leftover, &planned));
    add_tick(run, 0, false, values);
    for (uint64_t tick = 1; tick <= last && !settled; tick++) {
        if (most_ticks > 0 && (double)tick > most_ticks)
            return base_fail(ctx, AB_ERR_TOO_LARGE, "an exact course takes over %.2g steps",
                             most_ticks);
        /* No tick can drop over half of what may still be dropped, and most drop far less. */
        run->negligible = (allowed / 4 - dropped) / (2.0 * product->tile_count);
        run->checking = tick % TICKS_PER_CHECK == 0;
        if (discrete)
            BASE_TRY(ab_each_piece(ctx, product, release_piece, run));
        BASE_TRY(ab_each_piece(ctx, product, tick_piece, run));
        ab_product_swap(product);
        double lost = sum_pieces(run, DROPPED);
        dropped += lost;
        if (run->checking) {
            /* No later tick moves more than this one did, and none moves a fixed point. */
            ahead = discrete ? sum_pieces(run, RELEASED)
                             : (sum_pieces(run, MOVED) + lost) * (double)(last - tick);
            settled = ahead <= allowed / 8;
            BASE_TRY(base_poll(ctx, tick * PROGRESS_PER_RUN / last - reported));
            reported = tick * PROGRESS_PER_RUN / last;
        }
        BASE_TRY(flip_instantly(ctx, run, leftover, &planned));
        add_tick(run, tick, settled, values);
    }
    *error += planned + dropped + (settled ? ahead : 0);
    return base_poll(ctx, PROGRESS_PER_RUN - reported);
}

static ab_status
follow_run(ab_context *ctx, const struct following *following, uint32_t first, size_t group)
{
    const struct ab_course_values *course = following->course;
    struct run run = {following, .first = first};
    struct ab_sum mass = {0, 0};

    for (uint32_t i = 0; i < following->run_nodes; i++)
        ab_sum_add(&mass, following->start[first + i]);
    if ((run.mass = ab_sum_total(mass)) == 0)
        return base_poll(ctx, PROGRESS_PER_RUN);
    BASE_TRY(ab_product_new(ctx, following->chain, AB_PRODUCT_UNIFORM, first, following->run_nodes,
                            &run.product));
    ab_product_load(run.product, following->start + first);
    run.windows = BASE_NEW(ctx, struct window, course->row_count);
    run.sums = BASE_NEW(ctx, double, run.product->piece_count *sums_per_piece(following));
    run.row = BASE_NEW(ctx, double, course->column_count);
    if (following->chain->instant != NULL)
        run.held = BASE_NEW(ctx, double, (uint64_t)run.product->tile_count *AB_TILE);

    ab_status status = AB_ERR_NO_MEMORY;
    if (run.windows && run.sums && run.row && (run.held || following->chain->instant == NULL))
        status = tick_through(ctx, &run,
                              following->values + group * course->row_count * course->column_count,
                              &following->errors[group]);
    base_free(run.windows);
    base_free(run.sums);
    base_free(run.row);
    base_free(run.held);
    ab_product_free(run.product);
    return status;
}

static ab_status
follow_group(ab_context *ctx, void *argument, size_t group, unsigned worker)
{
    const struct following *following = argument;

    (void)worker;
    for (size_t run = 0; run < following->runs_per_group; run++)
        BASE_TRY(follow_run(
            ctx, following,
            (uint32_t)(group * following->runs_per_group + run) * following->run_nodes, group));
    return AB_OK;
}

static ab_status
slice_sets(ab_context *ctx, const struct following *following, uint32_t *words)
{
    const ab_graph *graph = following->chain->dag->graph;
    const struct ab_phenotypes *phenotypes = &following->job->phenotypes;
    size_t variables = following->column_sets - phenotypes->count;

    for (uint32_t node = 0; node < graph->node_count && variables > 0; node++) {
        uint64_t *planes = following->sets + node / AB_TILE * following->set_count;
        for (uint32_t v = 0; v < variables; v++)
            planes[v] |= (uint64_t)ab_graph_value(graph, node, v) << node % AB_TILE;
        BASE_TRY(base_poll_loop(ctx, node));
    }
    for (uint32_t node = 0; node < graph->node_count && following->chain->instant != NULL; node++) {
        following->sets[node / AB_TILE * following->set_count + following->column_sets] |=
            (uint64_t)following->chain->instant[node] << node % AB_TILE;
        BASE_TRY(base_poll_loop(ctx, node));
    }
    for (size_t first = 0; first < phenotypes->count; first += 32) {
        unsigned count = (unsigned)BASE_MIN(phenotypes->count - first, 32);
        ab_slice_fn *slice = BASE_SIMD_PICK(ctx, ab_slice_tile);
        BASE_TRY(ab_graph_evaluate(ctx, graph, &phenotypes->circuit.logic,
                                   phenotypes->literals + first, count, words));
        for (size_t tile = 0; tile * AB_TILE < graph->node_count; tile++) {
            slice(words + tile * AB_TILE, count,
                  following->sets + tile * following->set_count + variables + first);
            BASE_TRY(base_poll_loop(ctx, tile));
        }
    }
    return AB_OK;
}

static ab_status
prepare(ab_context *ctx, struct following *following, size_t groups)
{
    const struct ab_course_values *course = following->course;
    uint64_t nodes = following->chain->dag->graph->node_count, tiles = (nodes - 1) / AB_TILE + 1;

    following->start = BASE_NEW(ctx, double, nodes);
    following->sets = BASE_NEW(ctx, uint64_t, tiles * following->set_count);
    following->values = BASE_NEW(ctx, double, groups * course->row_count * course->column_count);
    following->errors = BASE_NEW(ctx, double, groups);
    uint32_t *words =
        BASE_NEW(ctx, uint32_t, following->job->phenotypes.count > 0 ? tiles * AB_TILE : 0);
    ab_status status = AB_ERR_NO_MEMORY;
    if (following->start && following->sets && following->values && following->errors && words)
        status = slice_sets(ctx, following, words);
    base_free(words);
    BASE_TRY(status);
    return ab_places_spread(ctx, following->chain, following->job->start, following->start);
}

static ab_status
follow_groups(ab_context *ctx, struct following *following, struct ab_course_values *course)
{
    uint32_t nodes = following->chain->dag->graph->node_count, runs = nodes / following->run_nodes;
    size_t groups = BASE_MIN(runs, GROUPS), cells = course->row_count * course->column_count;
    /* The threads share a large run, and otherwise take one each. */
    unsigned workers = following->run_nodes >= LARGE_RUN
                           ? 1
                           : base_workers(ctx, groups, NANOSECONDS_PER_NODE * nodes);

    following->runs_per_group = runs / (uint32_t)groups;
    BASE_TRY(base_check_memory(
        ctx, 8.0 * nodes + ab_product_node_bytes(following->chain) * following->run_nodes * workers,
        "the time course", "fix some variables, or narrow the start"));
    BASE_TRY(prepare(ctx, following, groups));
    base_stage(ctx, "following the time course", (uint64_t)runs * PROGRESS_PER_RUN);
    BASE_TRY(base_parallel(ctx, workers, groups, follow_group, following));

    course->method = ab_chain_tick(following->chain) > 0 ? "steps" : "uniformisation";
    course->error_bound = AB_ROUNDOFF * (double)(following->runs_per_group + groups);
    for (size_t group = 0; group < groups; group++) {
        course->error_bound += following->errors[group];
        for (size_t cell = 0; cell < cells; cell++)
            course->values[cell] =
                fmin(course->values[cell] + following->values[group * cells + cell], 1);
    }
    if (!(course->error_bound <= following->job->tolerance))
        return base_fail(ctx, AB_ERR_NUMERIC, "rounding alone exceeds the tolerance of %g",
                         following->job->tolerance);
    return AB_OK;
}

ab_status
ab_uniformise(ab_context *ctx, const ab_chain *chain, const struct ab_course_job *job,
              struct ab_course_values *course)
{
    const ab_graph *graph = chain->dag->graph;
    struct following following = {chain, job, course, .column_sets = course->column_count,
                                  .run_nodes = graph->node_count};

    if (!ab_graph_is_list(graph)) {
        following.column_sets = job->phenotypes.count;
        following.run_nodes =
            1U << BASE_MAX(graph->layout.block_bits, BASE_MIN(graph->layout.bits, RUN_BITS));
    }
    following.set_count = following.column_sets + (chain->instant != NULL);
    ab_status status = follow_groups(ctx, &following, course);
    base_free(following.start);
    base_free(following.sets);
    base_free(following.values);
    base_free(following.errors);
    return status;
}
