/* The methods against worked values, finite differences and simulated truth. */
#include "suites.h"

#include "base/memory.h"
#include "base/random.h"
#include "infer/fit.h"

#include <math.h>
#include <string.h>

static ns_context *ctx;
static ns_structure *structure;
static ns_data *data;

/* Three genes over four steps, whose results the NumPy oracles give. */
static void
make_worked_example(void)
{
    static const double values[] = {2, -1, 0.5, -0.5, 1.5, -2, 1, 0.25, -1, -1.5, -0.75, 3};

    ctx = ns_context_new();
    MUST(ctx, ns_structure_new(ctx, (const char *[]){"c", "a", "b"},
                               (const char *[]){"a", "c", "c"}, 3, &structure));
    MUST(ctx, ns_data_new(ctx, 4, 3, values, (const char *[]){"a", "b", "c"}, NULL, NULL, &data));
}

static void
free_worked_example(void)
{
    ns_structure_free(structure);
    ns_data_free(data);
    ns_context_free(ctx);
}

static void
check_log_odds(const double *probabilities, const double *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq_tol(log(probabilities[i] / (1 - probabilities[i])), expected[i],
                                5.1e-7);
}

START_TEST(entropy_and_gradient_have_the_worked_values)
{
    static const double expected[] = {-0.001552038, 0.010177662, -0.001131505, 0.035958735,
                                      -0.012948660, 0.014466564, 0.010403285,  -0.035623699,
                                      0.006552877,  0.012752917, -0.019540887, 0.002526639};
    double entropy, gradient[12];

    make_worked_example();
    MUST(ctx, ns_entropy(ctx, structure, data, 0, &entropy, gradient));
    ck_assert_double_eq_tol(entropy, 2.043647177551, 1e-12);
    for (size_t i = 0; i < 12; i++)
        ck_assert_double_eq_tol(gradient[i], expected[i], 5.1e-10);
    MUST(ctx, ns_entropy(ctx, structure, data, 1, &entropy, NULL));
    ck_assert_double_eq_tol(entropy, 2.029817392330, 1e-12);
    free_worked_example();
}
END_TEST

/* Belief propagation's own tables and ways, from which the states come. */
static void
check_worked_tables(const ns_options *options)
{
    static const double tables[3][4] = {
        {-0.304605, -0.554406}, {0.918859}, {0.145425, -0.841164, 0.368590, 0.186754}};
    struct ns_problem problem;
    struct ns_fit fit = {0};

    MUST(ctx, ns_problem_init(ctx, structure, data, false, true, &problem));
    MUST(ctx, ns_fit_best(ctx, &problem, options, &fit));
    for (size_t g = 0; g < 3; g++)
        for (size_t c = 0; c < (size_t)1 << problem.regulators[g].count; c++)
            ck_assert_double_eq_tol(fit.tables[g][c], tables[g][c], 5.1e-7);
    ck_assert_double_eq_tol(fit.ways[0].rule, 0.757965, 5.1e-7);
    ck_assert_double_eq_tol(fit.ways[0].hold, 0.065494, 5.1e-7);
    ck_assert_double_eq_tol(fit.ways[0].coin, 0.176541, 5.1e-7);
    ns_fit_clear(&fit);
    ns_problem_clear(&problem);
}

START_TEST(three_sweeps_give_the_worked_values)
{
    static const double beliefs[] = {1.659693,  -1.110090, 0.312952,  -0.489338,
                                     0.830718,  -1.391047, -0.393058, 0.794816,
                                     -0.249583, -1.014068, 0.676129,  2.332565};
    ns_options options = NS_DEFAULT_OPTIONS;
    ns_result *result;

    make_worked_example();
    options.sequential = true;
    options.levels = NS_LEVELS_CENTRED;
    options.steps = 3;
    MUST(ctx, ns_infer(ctx, structure, data, &options, &result));
    check_log_odds(ns_result_probabilities(result), beliefs, 12);
    check_worked_tables(&options);
    ck_assert(ns_result_steps(result) == 3 && !ns_result_converged(result));
    ns_result_free(result);
    free_worked_example();
}
END_TEST

/* Covers the seams, every unrolled size, and a gene that regulates itself (9 genes, 3 places). */
START_TEST(gradient_matches_finite_differences)
{
    ctx = ns_context_new();
    struct simulation made = simulate(ctx, 9, 1 + (size_t)_i / 2, 37, 5);
    double gradient[9 * 37], entropy, above, below, step = 1e-5;

    MUST(ctx, ns_entropy(ctx, made.structure, made.data, _i % 2, &entropy, gradient));
    for (size_t i = 0; i < BASE_LENGTH(gradient); i++) {
        made.data->values[i] += step;
        MUST(ctx, ns_entropy(ctx, made.structure, made.data, _i % 2, &above, NULL));
        made.data->values[i] -= 2 * step;
        MUST(ctx, ns_entropy(ctx, made.structure, made.data, _i % 2, &below, NULL));
        made.data->values[i] += step;
        ck_assert_double_eq_tol(gradient[i], (above - below) / (2 * step), 1e-8);
    }
    simulation_clear(&made);
    ns_context_free(ctx);
}
END_TEST

static double
percent_wrong(const struct simulation *made, const ns_options *options)
{
    size_t cells = made->data->samples * made->data->genes.count, wrong = 0;
    ns_result *result;

    MUST(ctx, ns_infer(ctx, made->structure, made->data, options, &result));
    for (size_t i = 0; i < cells; i++)
        wrong += ns_result_states(result)[i] != made->truth[i];
    ns_result_free(result);
    return 100.0 * (double)wrong / (double)cells;
}

START_TEST(runs_are_as_accurate_as_one_sample_at_a_time)
{
    static const size_t shapes[][3] = {
        {40, 1, 403}, {40, 2, 97}, {130, 3, 400}, {29, 4, 400}, {29, 5, 600}};
    ns_options sequential = NS_DEFAULT_OPTIONS;

    ctx = ns_context_new();
    struct simulation made = simulate(ctx, shapes[_i][0], shapes[_i][1], shapes[_i][2], 7);
    sequential.sequential = true;
    sequential.levels = NS_LEVELS_CENTRED;
    double error = percent_wrong(&made, NULL);
    ck_assert_double_lt(error, 4);
    ck_assert_double_eq_tol(error, percent_wrong(&made, &sequential), 0.15);
    simulation_clear(&made);
    ns_context_free(ctx);
}
END_TEST

static void
check_threads_and_vectors(const struct simulation *made, const ns_options *options)
{
    ns_result *first = NULL, *other;

    for (unsigned run = 0; run < 3; run++) {
        ns_context_set_threads(ctx, 1 + run);
        ns_context_set_vector_bits(ctx, 128U << run);
        MUST(ctx, ns_infer(ctx, made->structure, made->data, options, &other));
        first = run == 0 ? other : first;
        ck_assert_mem_eq(ns_result_probabilities(first), ns_result_probabilities(other),
                         sizeof(double) * made->data->samples * made->data->genes.count);
        if (run > 0)
            ns_result_free(other);
    }
    ns_result_free(first);
}

START_TEST(results_depend_on_neither_threads_nor_vectors)
{
    ns_options options = NS_DEFAULT_OPTIONS;

    ctx = ns_context_new();
    struct simulation made = simulate(ctx, 180, 3, 390, 11);
    options.method = (ns_method)_i;
    options.steps = 6;
    check_threads_and_vectors(&made, &options);
    simulation_clear(&made);
    ns_context_free(ctx);
}
END_TEST

START_TEST(nor_do_those_of_counts_and_dropouts)
{
    ns_options options = NS_DEFAULT_OPTIONS;

    ctx = ns_context_new();
    struct simulation made = simulate(ctx, 70, 2, 520, 12);
    for (size_t i = 0; i < (size_t)70 * 520; i++) {
        double value = fmax(made.data->values[i], 0);
        made.data->values[i] = _i == 0 ? floor(2 * value) : value;
    }
    options.steps = 6;
    check_threads_and_vectors(&made, &options);
    simulation_clear(&made);
    ns_context_free(ctx);
}
END_TEST

/* One of the shapes that real columns have, or that break estimates: rare, flat, huge or absent. */
static double
awkward_value(unsigned shape, size_t sample, uint64_t *seed)
{
    double draw = base_random_unit(seed);

    switch (shape) {
    case 0:
        return floor(5 * draw * draw);
    case 1:
        return sample == 3;
    case 2:
        return sample == 5 ? 1e9 : floor(2 * draw);
    case 3:
        return sample > 1 ? NAN : (double)sample;
    case 4:
        return draw < 0.3 ? NAN : 2;
    case 5:
        return NAN;
    case 6:
        return draw < 0.5 ? 0 : 1e-30 * draw;
    case 7:
        return draw < 0.5 ? 0 : log1p(draw);
    case 8:
        return exp(100 * draw);
    case 9:
        return 1 + 1e-14 * draw;
    default:
        return (draw < 0.2 ? -1e50 : 1) * draw;
    }
}

START_TEST(awkward_columns_give_probabilities)
{
    uint64_t seed = (uint64_t)_i;
    size_t genes = 5 + base_random_below(&seed, 4), samples = 12 + base_random_below(&seed, 60);
    unsigned first = _i % 2 ? 0 : base_random_below(&seed, 9),
             shapes = 1 + base_random_below(&seed, 11 - first);
    ns_options options = NS_DEFAULT_OPTIONS;
    ns_result *result;

    ctx = ns_context_new();
    struct simulation made = simulate(ctx, genes, 2, samples, seed);
    for (size_t g = 0; g < genes; g++) {
        unsigned shape = first + base_random_below(&seed, shapes);
        for (size_t s = 0; s < samples; s++)
            made.data->values[s * genes + g] = awkward_value(shape, s, &seed);
    }
    options.steady = _i % 3 == 0;
    MUST(ctx, ns_infer(ctx, made.structure, made.data, &options, &result));
    for (size_t i = 0; i < genes * samples; i++) {
        double on = ns_result_probabilities(result)[i];
        if (!(on >= 0 && on <= 1))
            ck_abort_msg("value %zu has the probability %g", i, on);
    }
    ns_result_free(result);
    simulation_clear(&made);
    ns_context_free(ctx);
}
END_TEST

START_TEST(each_stopping_rule_stops_where_it_says)
{
    ns_options options = NS_DEFAULT_OPTIONS;
    ns_result *result;

    ctx = ns_context_new();
    struct simulation made = simulate(ctx, 30, 2, 200, 3);
    options.method = NS_METHOD_ENTROPY;
    options.stop = (ns_stop)_i;
    MUST(ctx, ns_infer(ctx, made.structure, made.data, &options, &result));
    const double *entropy = ns_result_entropies(result);
    unsigned steps = ns_result_steps(result);
    ck_assert(steps >= 2 && ns_result_converged(result));
    for (unsigned i = 1; i <= steps; i++) {
        double gain = entropy[i - 1] - entropy[i];
        bool stops[] = {[NS_STOP_PEAK] = i >= 2 && gain < entropy[i - 2] - entropy[i - 1],
                        [NS_STOP_FIXED] = i == 8,
                        [NS_STOP_TAU] = gain < 0.005 * 30};
        ck_assert(gain > 0 && stops[_i] == (i == steps));
    }
    ns_result_free(result);
    simulation_clear(&made);
    ns_context_free(ctx);
}
END_TEST

void
add_method_tests(TCase *tests)
{
    tcase_add_test(tests, entropy_and_gradient_have_the_worked_values);
    tcase_add_test(tests, three_sweeps_give_the_worked_values);
    tcase_add_loop_test(tests, gradient_matches_finite_differences, 0, 10);
    tcase_add_loop_test(tests, runs_are_as_accurate_as_one_sample_at_a_time, 0, 5);
    tcase_add_loop_test(tests, results_depend_on_neither_threads_nor_vectors, 0, 3);
    tcase_add_loop_test(tests, nor_do_those_of_counts_and_dropouts, 0, 2);
    tcase_add_loop_test(tests, awkward_columns_give_probabilities, 0, 200);
    tcase_add_loop_test(tests, each_stopping_rule_stops_where_it_says, 0, 3);
}
