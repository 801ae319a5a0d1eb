/* Weights as people give them, stiff rates and bad arguments. */
#include "support/main.h"
#include "support/naive.h"

#include <math.h>
#include <string.h>

static ab_context *ctx;
static ab_network *network;
static ab_weights *weights;

static void
load(const char *text)
{
    ctx = ab_context_new();
    CHECK_OK(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    CHECK_OK(ctx, ab_weights_new(ctx, network, &weights));
}

static void
unload(void)
{
    ab_weights_free(weights);
    ab_network_free(network);
    ab_context_free(ctx);
}

static ab_chain *
make_chain(void)
{
    ab_graph *graph;
    ab_dag *dag;
    ab_chain *chain;

    CHECK_OK(ctx, ab_graph_build(ctx, network, &graph));
    CHECK_OK(ctx, ab_dag_build(ctx, graph, &dag));
    CHECK_OK(ctx, ab_chain_new(ctx, dag, weights, &chain));
    ab_graph_free(graph);
    ab_dag_free(dag);
    return chain;
}

static void
check_refused(ab_status status, const char *words)
{
    ck_assert_int_ne(status, AB_OK);
    ck_assert_msg(strstr(ab_context_error(ctx), words) != NULL, "%s", ab_context_error(ctx));
}

START_TEST(weights_go_by_variable_direction_and_class)
{
    static const double expected[] = {2, 7, 7, 7, 0.5, 4, 4, 4};
    static const size_t classes[] = {AB_NO_CLASS, 0, 0, 0, AB_NO_CLASS, 1, 1, 1};

    load("a, b\nb, c\nc, d\nd, !a\n");
    CHECK_OK(ctx, ab_weights_parse(ctx, weights,
                                   "a=2, fast: a/down, b = 3; slow:c,d=4\nc/UP=5e-1,fast=7"));
    for (size_t flip = 0; flip < 8; flip++) {
        ck_assert_double_eq(ab_weights_get(weights, flip / 2, flip % 2), expected[flip]);
        ck_assert_uint_eq(ab_weights_class(weights, flip / 2, flip % 2), classes[flip]);
    }
    ck_assert_uint_eq(ab_weights_class_count(weights), 2);
    ck_assert_str_eq(ab_weights_class_name(weights, 1), "slow");
    ck_assert_ptr_null(ab_weights_class_name(weights, 2));
    ck_assert_double_nan(ab_weights_get(weights, 4, AB_FLIP_UP));
    unload();
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    double values[16], bounds[16];
    ab_network *other;
    ab_weights *foreign;
    ab_fundamental *fundamental;
    ab_switch *change;
    ab_chain *refused;

    load("a, b\nb, a\n");
    check_refused(ab_weights_set(ctx, weights, 1, AB_FLIP_UP, NAN), "weight of b");
    check_refused(ab_weights_set(ctx, weights, 0, AB_FLIP_UP, -1), "weight of a");
    check_refused(ab_weights_set(ctx, weights, 2, AB_FLIP_UP, 1), "variable 2");
    ab_chain *chain = make_chain();
    CHECK_OK(ctx, ab_network_parse(ctx, "x, x\n", 5, AB_FORMAT_BNET, &other));
    CHECK_OK(ctx, ab_weights_new(ctx, other, &foreign));
    check_refused(ab_chain_new(ctx, ab_chain_dag(chain), foreign, &refused), "another network");
    check_refused(ab_chain_probabilities(ctx, chain, 2, values, bounds), "no attractor 2");
    check_refused(ab_chain_times(ctx, chain, (ab_clock)2, values, bounds), "not a clock");
    check_refused(ab_chain_distribution(ctx, chain, NULL, UINT64_MAX, values, bounds), "at most");
    check_refused(ab_fundamental_new(ctx, chain, &fundamental), "component chain");
    CHECK_OK(ctx, ab_switch_new(ctx, ab_chain_dag(chain), "a=1", true, &change));
    check_refused(ab_switch_respond(ctx, change, chain, 1, values, bounds), "ab_switch_dag");
    ab_switch_free(change);
    ab_chain_free(chain);
    ab_weights_free(foreign);
    ab_network_free(other);
    unload();
}
END_TEST

/* `flick` flips about 5e8 times before one of the others comes on. The fractions are exact. */
START_TEST(weights_nine_orders_apart_stay_within_their_bounds)
{
    double values[8], bounds[8], time, bound;
    ab_start *start;
    size_t east;

    load(
        "flick, !flick & !west & !east\nwest, west | flick & !east\neast, east | !flick & !west\n");
    CHECK_OK(ctx, ab_weights_parse(ctx, weights, "flick=1e6, west=1e-3, east=3e-3"));
    CHECK_OK(ctx, ab_start_parse(ctx, network, "000", &start));
    ab_chain *chain = make_chain();
    CHECK_OK(ctx, ab_dag_lookup_attractor(ctx, ab_chain_dag(chain), "001", &east));

    CHECK_OK(ctx, ab_chain_probabilities(ctx, chain, east, values, &bound));
    ck_assert_double_eq_tol(values[0], 3000000003.0 / 4000000003, bound);
    CHECK_OK(ctx, ab_chain_mean_time(ctx, chain, start, AB_CLOCK_TIME, &time, &bound));
    ck_assert_double_eq_tol(time, 2000000002000.0 / 4000000003, time * bound);
    CHECK_OK(ctx, ab_chain_mean_time(ctx, chain, start, AB_CLOCK_STEPS, &time, &bound));
    ck_assert_double_eq_tol(time, 2000000006000000003.0 / 4000000003, time * bound);
    CHECK_OK(ctx, ab_chain_sensitivities(ctx, chain, start, east, values, bounds));
    ck_assert_double_eq_tol(values[4], 3000000003.0 / 4000000003 * 1e9 / 4000000003, bounds[4]);
    ck_assert_double_le(bounds[4], 1e-9);
    ab_chain_free(chain);
    ab_start_free(start);
    unload();
}
END_TEST

/* After three flips, any 3 of the 14 are on. A bound from all 114,688 edges would be 2.5e-11. */
START_TEST(a_component_chain_of_many_edges_keeps_its_bound)
{
    static double values[1 << 14];
    double bound, error = 0;
    unsigned reached = 0;
    ab_chain *lumped;
    ab_start *start;

    load("a,1\nb,1\nc,1\nd,1\ne,1\nf,1\ng,1\nh,1\ni,1\nj,1\nk,1\nl,1\nm,1\nn,1");
    ab_chain *chain = make_chain();
    CHECK_OK(ctx, ab_chain_lump(ctx, chain, &lumped));
    CHECK_OK(ctx, ab_start_parse(ctx, network, "00000000000000", &start));
    CHECK_OK(ctx, ab_chain_distribution(ctx, lumped, start, 3, values, &bound));
    for (size_t i = 0; i < ab_chain_size(lumped); i++) {
        reached += values[i] != 0;
        error += values[i] != 0 ? fabs(values[i] - 1.0 / 364) : 0;
    }
    ck_assert(reached == 364 && error <= bound && bound < 1e-11);
    ab_start_free(start);
    ab_chain_free(lumped);
    ab_chain_free(chain);
    unload();
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, weights_go_by_variable_direction_and_class);
    tcase_add_test(tests, bad_arguments_are_named);
    tcase_add_test(tests, weights_nine_orders_apart_stay_within_their_bounds);
    tcase_add_test(tests, a_component_chain_of_many_edges_keeps_its_bound);
}
