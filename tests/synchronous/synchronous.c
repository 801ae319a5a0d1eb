/* Synchronous attractors against brute force: the question, and each engine alone. */
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "engines/starts.h"
#include "support/main.h"
#include "support/states.h"
#include "synchronous/engines.h"
#include "synchronous/search.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SEEDS = 24 /* in one test */
};

enum engine {
    TABLE,
    SOLVER,
    DIAGRAMS,
    ENGINE_COUNT
};

/* A random network, perhaps with its first variable fixed. A cycle is known by its least index. */
struct truth {
    ab_context *ctx;
    struct naive_model *model;
    ab_network *network;
    unsigned fixed_mask, fixed_on, states, count;
    unsigned cycle_of[NAIVE_STATES], length[NAIVE_STATES], basin[NAIVE_STATES];
};

static unsigned
successor(const struct truth *t, unsigned x)
{
    return x ^ (t->model->flips[x] & ~t->fixed_mask);
}

static void
fix_first(struct truth *t, unsigned level)
{
    char text[16];

    t->fixed_mask = 1;
    for (unsigned v = 1; ab_network_threshold(t->model->network, v) == v + 1; v++)
        t->fixed_mask |= 1U << v;
    t->fixed_on = level;
    snprintf(text, sizeof text, "g0=%u", level);
    CHECK_OK(t->ctx, ab_network_fix(t->ctx, t->model->network, text, &t->network));
}

static void
truth_init(struct truth *t, uint64_t seed)
{
    *t = (struct truth){.ctx = ab_context_new()};
    t->model = naive_new(t->ctx, seed, 3 + (unsigned)(seed % 7), (unsigned)(seed / 4 % 4));
    if (seed % 5 == 0)
        fix_first(t, seed / 5 % 2);
    else
        t->network = base_retain(t->model->network);
    for (unsigned x = 0; x < t->model->states; x++) {
        unsigned y = x, least, length = 1;

        if (!t->model->admissible[x] || (x & t->fixed_mask) != t->fixed_on)
            continue;
        for (unsigned step = 0; step < t->model->states; step++)
            y = successor(t, y);
        least = y;
        for (unsigned z = successor(t, y); z != y; z = successor(t, z), length++)
            least = BASE_MIN(least, z);
        t->cycle_of[x] = least;
        t->length[least] = length;
        t->count += t->basin[least]++ == 0;
        t->states++;
    }
}

static void
truth_clear(struct truth *t)
{
    ab_network_free(t->network);
    naive_free(t->model);
    ab_context_free(t->ctx);
}

static ab_status
run_solver(ab_context *ctx, const struct ab_update *update, struct ab_cycles *cycles)
{
    struct ab_unrolling unrolling;
    ab_status status = ab_unrolling_open(ctx, update, cycles, &unrolling);

    unrolling.first_depth = 2; /* so that it has to grow */
    for (bool finished = false; status == AB_OK && !finished;)
        status = ab_unrolling_run(&unrolling, 100, &finished);
    ab_unrolling_close(&unrolling);
    return status;
}

static void
run_engine(ab_context *ctx, enum engine engine, const struct ab_update *update, double most,
           struct ab_cycles *cycles)
{
    *cycles = (struct ab_cycles){.words = update->words};
    CHECK_OK(ctx, engine == TABLE ? ab_cycles_by_table(ctx, update, cycles)
                  : engine == SOLVER
                      ? run_solver(ctx, update, cycles)
                      : ab_cycles_by_images(ctx, update, (struct ab_ordering){0}, UINT64_MAX,
                                            (struct ab_list_size){most, INFINITY}, cycles));
    CHECK_OK(ctx, ab_cycles_finish(ctx, cycles));
}

static bool
list_is_right(const struct truth *t, const struct ab_synchronous *found, bool with_basins)
{
    bool seen[NAIVE_STATES] = {false}, right = true;
    struct ab_number basin = {0};
    struct ab_cycles list;

    CHECK_OK(t->ctx, ab_synchronous_list(t->ctx, found, UINT64_MAX, &list));
    for (size_t i = 0; i < list.count; i++) {
        const uint64_t *state = ab_cycle_state(&list, &list.cycles[i]);
        unsigned x = (unsigned)*state | t->fixed_on, least = t->cycle_of[x], y = x;

        for (unsigned step = 0; step < t->length[least]; step++)
            y = successor(t, y);
        right &= x == y && !seen[least] && list.cycles[i].length == t->length[least];
        seen[least] = true;
        if (with_basins && i < 4) {
            CHECK_OK(t->ctx, ab_synchronous_basin(t->ctx, &found->whole, state,
                                                  list.cycles[i].length, 1e9, &basin));
            right &= ab_number_value(&basin) == t->basin[least];
        }
    }
    right &= list.count == t->count;
    ab_number_clear(&basin);
    ab_cycles_clear(&list);
    return right;
}

START_TEST(each_engine_matches_brute_force)
{
    static struct truth t;

    for (uint64_t seed = SEEDS * (uint64_t)_i; seed < SEEDS * ((uint64_t)_i + 1); seed++) {
        struct ab_synchronous found = {0};

        truth_init(&t, seed);
        CHECK_OK(t.ctx, ab_update_of_network(t.ctx, t.network, &found.whole));
        CHECK_OK(t.ctx, ab_update_of_core(t.ctx, t.network, &found.core));
        for (unsigned way = 0; way < 2 * ENGINE_COUNT; way++) {
            found.update = way % 2 ? &found.core : &found.whole;
            run_engine(t.ctx, (enum engine)(way / 2), found.update, INFINITY, &found.cycles);
            if (!list_is_right(&t, &found, way == 0))
                ck_abort_msg("seed %d, way %u", (int)seed, way);
            ab_cycles_clear(&found.cycles);
        }
        ab_synchronous_clear(&found);
        truth_clear(&t);
    }
}
END_TEST

static const double *
numbers(const ab_table *table, const char *column)
{
    return ab_table_numbers(table, ab_table_find(table, column));
}

/* `weights` has each cycle's probability, and loses those that are listed. */
static bool
row_is_right(const struct truth *t, const ab_table *table, size_t row, double *weights)
{
    size_t column = ab_table_find(table, "cycle"), size = t->model->variables + 1;
    const int64_t *first = ab_table_offsets(table, column, 0) + row;
    const char *states = ab_table_patterns(table, column) + (size_t)first[0] * size;
    const char *pattern = ab_table_patterns(table, ab_table_find(table, "pattern")) + row * size;
    unsigned x = state_of(states), least = t->cycle_of[x], changing = 0;
    bool right =
        first[1] - first[0] == t->length[least] &&
        numbers(table, "states")[row] == t->length[least] && weights[least] > 0 &&
        fabs(numbers(table, "probability")[row] - weights[least]) < 1e-12 &&
        (numbers(table, "basin") == NULL || numbers(table, "basin")[row] == t->basin[least]);

    for (unsigned step = 0; step < t->length[least] && right; step++, x = successor(t, x)) {
        right = state_of(states + step * size) == x && strcmp(states, states + step * size) <= 0;
        changing |= x ^ least;
    }
    for (unsigned v = 0; v < t->model->variables; v++)
        right &= pattern[v] == (changing >> v & 1 ? '*' : states[v]);
    weights[least] = 0;
    return right;
}

START_TEST(the_tables_match_brute_force)
{
    static struct truth t;

    for (uint64_t seed = SEEDS * (uint64_t)_i; seed < SEEDS * ((uint64_t)_i + 1); seed++) {
        double by_state[NAIVE_STATES], weights[NAIVE_STATES] = {0};
        ab_options *options;
        ab_result *result;
        bool right = true;

        truth_init(&t, seed);
        ab_start *start = random_start(t.ctx, t.model, seed / 3, by_state);
        for (unsigned x = 0; x < t.model->states; x++)
            weights[t.cycle_of[(x & ~t.fixed_mask) | t.fixed_on]] += by_state[x];
        CHECK_OK(t.ctx, ab_options_new(t.ctx, &options));
        ab_options_set_start(options, start);
        CHECK_OK(t.ctx, ab_ask_synchronous_attractors(t.ctx, t.network, options, &result));
        const ab_table *table = ab_result_find(result, "attractors");
        for (size_t row = 0; row < ab_table_row_count(table); row++)
            right &= row_is_right(&t, table, row, weights);
        for (unsigned x = 0; x < t.model->states; x++)
            right &= weights[x] == 0;
        right &= ab_result_number(result, "attractor_count") == (double)ab_table_row_count(table);
        if (!right)
            ck_abort_msg("seed %d", (int)seed);
        ab_result_free(result);
        ab_options_free(options);
        ab_start_free(start);
        truth_clear(&t);
    }
}
END_TEST

/* Fourteen inputs drive four variables, so diagrams have too many cycles to follow one by one. */
static ab_network *
driven_network(ab_context *ctx, uint64_t seed)
{
    struct base_text text = {.ctx = ctx};

    for (unsigned v = 0; v < 14; v++)
        base_printf(&text, "in%u, in%u\n", v, v);
    for (unsigned v = 0; v < 4; v++) {
        base_printf(&text, "x%u, 0", v);
        for (unsigned term = 0; term < 3; term++) {
            uint64_t bits = base_random(&seed);
            base_printf(&text, " | (%sx%u & %sin%u)", bits & 1 ? "!" : "",
                        (unsigned)(bits >> 8) % 4, bits & 2 ? "!" : "",
                        (unsigned)(bits >> 16) % 14);
        }
        base_puts(&text, "\n");
    }
    ab_network *network = network_from(ctx, text.data);
    base_free(text.data);
    return network;
}

START_TEST(diagrams_count_cycles_by_length_as_the_table_does)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = driven_network(ctx, (uint64_t)_i);
    struct ab_cycles listed, counted;
    struct ab_update update;

    CHECK_OK(ctx, ab_update_of_network(ctx, network, &update));
    run_engine(ctx, TABLE, &update, INFINITY, &listed);
    run_engine(ctx, DIAGRAMS, &update, 100, &counted);
    ck_assert_uint_eq(counted.count, 100);
    ck_assert_uint_eq(counted.length_count, listed.length_count);
    for (size_t i = 0; i < listed.length_count; i++) {
        ck_assert_uint_eq(counted.counts[i].length, listed.counts[i].length);
        ck_assert(ab_number_value(&counted.counts[i].count) ==
                  ab_number_value(&listed.counts[i].count));
    }
    ck_assert_uint_eq(counted.cycles[99].length, listed.cycles[99].length);
    ab_cycles_clear(&listed);
    ab_cycles_clear(&counted);
    ab_update_clear(&update);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_engine_matches_brute_force, 0, 12);
    tcase_add_loop_test(tests, the_tables_match_brute_force, 0, 6);
    tcase_add_loop_test(tests, diagrams_count_cycles_by_length_as_the_table_does, 0, 12);
}
