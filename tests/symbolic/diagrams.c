/* The diagram kernel, against truth tables of six variables. */
#include "base/memory.h"
#include "base/random.h"
#include "symbolic/dd.h"
#include "symbolic/suites.h"

#include <pthread.h>
#include <stdio.h>

enum {
    WIDTH = 6,
    ROWS = 1 << WIDTH
};

static ab_set
from_table(struct ab_dd *dd, uint64_t table)
{
    ab_set sets[ROWS];

    for (unsigned row = 0; row < ROWS; row++)
        sets[row] = table >> row & 1;
    for (unsigned var = WIDTH; var-- > 0;) {
        for (unsigned row = 0; row < 1U << var; row++)
            sets[row] = ab_dd_branch(dd, var, sets[row], sets[row | 1U << var]);
    }
    return sets[0];
}

static ab_set
var_set_of(struct ab_dd *dd, unsigned vars)
{
    ab_set var_set = AB_DD_TRUE;

    for (unsigned var = WIDTH; var-- > 0;) {
        if (vars >> var & 1)
            var_set = ab_dd_branch(dd, var, AB_DD_FALSE, var_set);
    }
    return var_set;
}

static uint64_t
flipped(uint64_t table, unsigned var)
{
    uint64_t result = 0;

    for (unsigned row = 0; row < ROWS; row++)
        result |= (table >> row & 1) << (row ^ 1U << var);
    return result;
}

static uint64_t
projected(uint64_t table, unsigned vars)
{
    for (unsigned var = 0; var < WIDTH; var++) {
        if (vars >> var & 1)
            table |= flipped(table, var);
    }
    return table;
}

/* Sparse, even or dense. */
static uint64_t
random_table(uint64_t *seed)
{
    uint64_t table = base_random(seed);

    for (uint32_t i = base_random_below(seed, 4); i > 0; i--)
        table &= base_random(seed);
    uint64_t vars = base_random(seed);
    table = projected(table, vars & vars >> WIDTH & (ROWS - 1));
    return base_random(seed) & 1 ? table : ~table;
}

static void
check_count(struct ab_dd *dd, ab_set leaf, const char *digits)
{
    struct ab_number number = {0};
    struct ab_count count = {0};

    ck_assert_int_eq(ab_number_read(dd->ctx, &number, dd->nodes, leaf), AB_OK);
    ck_assert_int_eq(ab_count_take(dd->ctx, &count, &number), AB_OK);
    ck_assert_str_eq(count.digits, digits);
    ab_number_clear(&number);
    ab_count_clear(&count);
}

static void
check_sets(struct ab_dd *dd, uint64_t *seed)
{
    uint64_t x = random_table(seed), y = random_table(seed), z = random_table(seed);
    unsigned vars = base_random_below(seed, ROWS), var = base_random_below(seed, WIDTH);
    ab_set a = from_table(dd, x), b = from_table(dd, y), var_set = var_set_of(dd, vars);
    struct ab_dd_flip flip = {var, b};
    char digits[8];

    ck_assert(ab_dd_or(dd, a, b) == from_table(dd, x | y));
    ck_assert(ab_dd_if(dd, a, b, from_table(dd, z)) == from_table(dd, (x & y) | (~x & z)));
    ck_assert(ab_dd_and_exists(dd, a, b, var_set) == from_table(dd, projected(x & y, vars)));
    ck_assert(ab_dd_and(dd, ab_dd_simplify(dd, a, b), b) == from_table(dd, x & y));
    ck_assert(ab_dd_or_and(dd, a, b, from_table(dd, z)) == from_table(dd, x | (y & z)));
    ck_assert(ab_dd_move(dd, a, flip) == from_table(dd, (x & ~y) | flipped(x & y, var)));
    ck_assert(ab_dd_reverse(dd, flip).guard == from_table(dd, flipped(y, var)));

    ab_set picked = ab_dd_pick(dd, a, var_set);
    ck_assert(ab_dd_minus(dd, picked, a) == AB_DD_FALSE);
    ck_assert(ab_dd_sum(dd, picked, var_set) == ab_dd_exists(dd, a, var_set));

    ab_set partial = ab_dd_sum(dd, ab_dd_multiply(dd, ab_dd_add(dd, a, b), a), var_set);
    snprintf(digits, sizeof digits, "%d", __builtin_popcountll(x) + __builtin_popcountll(x & y));
    check_count(dd, ab_dd_sum(dd, partial, var_set_of(dd, ~vars)), digits);
}

static void
check_closure(struct ab_dd *dd, uint64_t *seed)
{
    uint64_t guards[WIDTH], reached = (uint64_t)1 << base_random_below(seed, ROWS);
    struct ab_dd_flip flips[WIDTH];
    ab_set start = from_table(dd, reached);

    for (unsigned var = 0; var < WIDTH; var++) {
        guards[var] = random_table(seed);
        flips[var] = (struct ab_dd_flip){var, from_table(dd, guards[var])};
    }
    for (unsigned i = 0; i < ROWS * WIDTH; i++)
        reached |= flipped(reached & guards[i % WIDTH], i % WIDTH);
    dd->collect_at = 0;

    ab_set closure = ab_dd_closure(dd, start, flips, WIDTH);
    ck_assert(closure == from_table(dd, reached));
}

START_TEST(operations_match_truth_tables)
{
    ab_context *ctx = ab_context_new();
    struct ab_dd dd;
    uint64_t seed = 1;

    ck_assert_int_eq(ab_dd_open(ctx, WIDTH, &dd), AB_OK);
    for (int round = 0; round < 1000; round++) {
        uint32_t mark = ab_dd_mark(&dd);
        uint64_t table = random_table(&seed);

        check_sets(&dd, &seed);
        ab_set kept = from_table(&dd, table);
        check_closure(&dd, &seed);
        dd.collect_at = 0;
        ab_dd_collect(&dd, round % 8 == 0 ? 1 : mark, &kept, 1);
        ck_assert(kept == from_table(&dd, table));
    }
    ck_assert_int_eq(dd.status, AB_OK);
    ck_assert_uint_lt(dd.count, 5000);
    ab_dd_close(&dd);
    ab_context_free(ctx);
}
END_TEST

static ab_set
all_vars(struct ab_dd *dd, uint32_t count)
{
    ab_set var_set = AB_DD_TRUE;

    while (count-- > 0)
        var_set = ab_dd_branch(dd, count, AB_DD_FALSE, var_set);
    return var_set;
}

START_TEST(counts_are_exact)
{
    ab_context *ctx = ab_context_new();
    struct ab_dd dd;

    ck_assert_int_eq(ab_dd_open(ctx, 130, &dd), AB_OK);
    ab_set var_set = all_vars(&dd, 130), most = ab_dd_sum(&dd, ab_dd_not(var_set), var_set);
    check_count(&dd, most, "1361129467683753853853498429727072845823");
    check_count(&dd, ab_dd_multiply(&dd, most, most),
                "1852673427797059126777135760139006525649597495714881516923614347267155928547329");
    ck_assert(ab_dd_add(&dd, most, AB_DD_TRUE) == ab_dd_power_of_two(&dd, 130));
    ab_dd_close(&dd);
    ab_context_free(ctx);
}
END_TEST

/* In a relay, each variable may rise once the one before it has. */
static void *
close_relay(void *argument)
{
    struct ab_dd *dd = argument;
    uint32_t count = dd->var_count;
    struct ab_dd_flip *flips = AB_DD_NEW(dd, struct ab_dd_flip, count);
    ab_set start = AB_DD_TRUE;

    for (uint32_t var = count; var-- > 0;) {
        ab_set off = ab_dd_not(ab_dd_variable(dd, var));
        flips[var] = (struct ab_dd_flip){var, off};
        if (var > 0)
            flips[var].guard = ab_dd_branch(dd, var - 1, AB_DD_FALSE, off);
        start = ab_dd_branch(dd, var, start, AB_DD_FALSE);
    }
    ab_set reached = ab_dd_closure(dd, start, flips, count);
    check_count(dd, ab_dd_sum(dd, reached, all_vars(dd, count)), "20001");
    base_free(flips);
    return NULL;
}

START_TEST(deep_diagrams_fit_a_small_stack)
{
    ab_context *ctx = ab_context_new();
    struct ab_dd dd;
    pthread_attr_t attributes;
    pthread_t thread;

    ck_assert_int_eq(ab_dd_open(ctx, 20000, &dd), AB_OK);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    ck_assert_int_eq(pthread_create(&thread, &attributes, close_relay, &dd), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    ab_dd_close(&dd);
    ab_context_free(ctx);
}
END_TEST

static int
cancel(void *user, const char *stage, double fraction)
{
    (void)user, (void)stage, (void)fraction;
    return 1;
}

/* Two words are equal: 2^40 nodes when one lies wholly above the other. */
START_TEST(limits_stop_a_diagram_that_explodes)
{
    static const ab_status expected[] = {AB_ERR_NO_MEMORY, AB_ERR_CANCELLED, AB_ERR_TOO_LARGE};
    ab_context *ctx = ab_context_new();
    struct ab_dd dd;
    ab_set same = AB_DD_TRUE;

    ab_context_set_memory_limit(ctx, 8 << 20);
    ab_context_set_progress(ctx, expected[_i] == AB_ERR_CANCELLED ? cancel : NULL, NULL);
    ck_assert_int_eq(ab_dd_open(ctx, 80, &dd), AB_OK);
    if (expected[_i] == AB_ERR_TOO_LARGE)
        dd.budget = 10000;
    for (uint32_t i = 0; i < 40; i++)
        same = ab_dd_and(&dd, same,
                         ab_dd_equal(&dd, ab_dd_variable(&dd, i), ab_dd_variable(&dd, 40 + i)));
    ck_assert_int_eq(dd.status, expected[_i]);
    ck_assert(ab_dd_resume(&dd, UINT64_MAX) == (expected[_i] == AB_ERR_TOO_LARGE));
    ab_dd_close(&dd);
    ab_context_free(ctx);
}
END_TEST

void
add_diagram_tests(TCase *tests)
{
    tcase_add_test(tests, operations_match_truth_tables);
    tcase_add_test(tests, counts_are_exact);
    tcase_add_test(tests, deep_diagrams_fit_a_small_stack);
    tcase_add_loop_test(tests, limits_stop_a_diagram_that_explodes, 0, 3);
}
