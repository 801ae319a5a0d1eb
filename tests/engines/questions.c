/*
 * The questions that go on from a sample, against their exact answers: on networks that are built
 * to mislead, and on random ones with levels, rates, discrete time and flips that happen at once.
 */
#include "base/context.h"
#include "engines/coverage.h"
#include "engines/misleading.h"
#include "support/expiry.h"
#include "support/main.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDING 1e-9

enum {
    SEEDS = 4,
    RANDOM_SEEDS = 40,
    CLOCK_SEEDS = 12
};

enum kind {
    MEANS,
    TIMES_GIVEN,
    SHARES,
    OVERALL,
    SLOPES,
    CLASSES,
    PLACES,
    RESPONSES,
    KINDS
};

/* The first options sample, and the second are exact. */
struct trial {
    ab_context *ctx;
    const ab_network *network;
    ab_options *options[2];
    ab_result *results[2];
    struct coverage kinds[KINDS];
    unsigned unbounded, asked, clock;
};

#define ASK_BOTH(t, question, ...)                                                                 \
    for (int i = 0; i < 2; i++) {                                                                  \
        ab_result_free((t)->results[i]);                                                           \
        CHECK_OK((t)->ctx, question((t)->ctx, (t)->network, (t)->options[i], __VA_ARGS__));        \
        ck_assert_int_eq(ab_result_is_exact((t)->results[i]), i);                                  \
    }

static size_t
row_count(const ab_result *result, const char *table)
{
    return ab_table_row_count(ab_result_find(result, table));
}

static const double *
cell(const ab_result *result, const char *name, const char *column, size_t row)
{
    const ab_table *table = ab_result_find(result, name);
    size_t number = ab_table_find(table, column), stride = ab_table_stride(table, number);

    return ab_table_numbers(table, number) + row * (stride > 0 ? stride : 1);
}

static const char *
pattern_of(const ab_result *result, const char *name, size_t row)
{
    const ab_table *table = ab_result_find(result, name);

    return ab_table_patterns(table, ab_table_find(table, "pattern")) +
           row * (ab_network_variable_count(ab_result_network(result)) + 1);
}

/* The exact row with a sampled one's pattern, which must exist; SIZE_MAX if several have it. */
static size_t
exact_row(const struct trial *t, const char *table, size_t sampled)
{
    size_t found = 0, count = 0;

    for (size_t row = 0; row < row_count(t->results[1], table); row++)
        if (!strcmp(pattern_of(t->results[1], table, row),
                    pattern_of(t->results[0], table, sampled))) {
            found = row;
            count++;
        }
    ck_assert_uint_gt(count, 0);
    return count == 1 ? found : SIZE_MAX;
}

static void
cover_within(struct trial *t, enum kind kind, double value, double error, double truth)
{
    t->asked++;
    if (isnan(value + error))
        t->unbounded++;
    else
        cover(&t->kinds[kind], value - error - ROUNDING, value + error + ROUNDING, truth);
}

/* The two clocks miss together, so they take turns: check_coverage() needs independent trials. */
static void
cover_times(struct trial *t)
{
    static const char *const names[2][6] = {
        {"expected_steps", "expected_steps_error", "expected_steps_lower", "steps",
         "steps_error_bound", "steps_lower"},
        {"expected_time", "expected_time_error", "expected_time_lower", "time", "time_error_bound",
         "time_lower"}};

    ASK_BOTH(t, ab_ask_times, &t->results[i])
    const ab_result *sampled = t->results[0], *exact = t->results[1];
    const char *const *name = names[t->clock ^= 1];
    double truth = ab_result_number(exact, name[0]);
    cover_within(t, MEANS, ab_result_number(sampled, name[0]), ab_result_number(sampled, name[1]),
                 truth);
    if (isnan(ab_result_number(sampled, name[0])))
        cover(&t->kinds[MEANS], ab_result_number(sampled, name[2]), INFINITY, truth);
    for (size_t a = 0; a < row_count(sampled, "attractors") && a < 8; a++) {
        size_t row = exact_row(t, "attractors", a);
        if (row == SIZE_MAX)
            continue;
        truth = *cell(exact, "attractors", name[3], row);
        double value = *cell(sampled, "attractors", name[3], a);
        if (isnan(value))
            cover(&t->kinds[TIMES_GIVEN], *cell(sampled, "attractors", name[5], a), INFINITY,
                  truth);
        else
            cover_within(t, TIMES_GIVEN, value, *cell(sampled, "attractors", name[4], a), truth);
    }
}

/* In each row, the one phenotype follows the variables. */
static void
cover_activity(struct trial *t)
{
    ASK_BOTH(t, ab_ask_activity, &t->results[i])
    const ab_result *sampled = t->results[0], *exact = t->results[1];
    for (size_t v = 0; v <= ab_network_variable_count(t->network); v++) {
        cover(&t->kinds[OVERALL], cell(sampled, "overall_lower", "variables", 0)[v] - ROUNDING,
              cell(sampled, "overall_upper", "variables", 0)[v] + ROUNDING,
              cell(exact, "overall", "variables", 0)[v]);
        for (size_t a = 0; a < row_count(sampled, "attractors") && a < 8; a++) {
            size_t row = exact_row(t, "attractors", a);
            if (row != SIZE_MAX)
                cover_within(t, SHARES, cell(sampled, "attractors", "variables", a)[v],
                             *cell(sampled, "attractors", "error_bound", a),
                             cell(exact, "attractors", "variables", row)[v]);
        }
    }
}

static void
cover_sensitivity(struct trial *t, const char *attractor)
{
    static const char *const columns[] = {"sensitivity", "up", "down"};

    ASK_BOTH(t, ab_ask_sensitivity, attractor, &t->results[i])
    const ab_result *sampled = t->results[0], *exact = t->results[1];
    for (size_t a = 0; a < row_count(sampled, "sensitivities"); a++) {
        size_t row = 0;
        while (*cell(exact, "sensitivities", "variable", row) !=
               *cell(sampled, "sensitivities", "variable", a))
            row++;
        for (int c = 0; c < 3; c++)
            cover_within(t, SLOPES, *cell(sampled, "sensitivities", columns[c], a),
                         *cell(sampled, "sensitivities", "error_bound", a),
                         *cell(exact, "sensitivities", columns[c], row));
    }
    if (row_count(sampled, "classes") == 1)
        cover_within(t, CLASSES, *cell(sampled, "classes", "sensitivity", 0),
                     *cell(sampled, "classes", "error_bound", 0),
                     *cell(exact, "classes", "sensitivity", 0));
}

static void
cover_distribution(struct trial *t)
{
    ASK_BOTH(t, ab_ask_distribution, 3, &t->results[i])
    for (size_t a = 0; a < row_count(t->results[0], "places") && a < 32; a++)
        cover(&t->kinds[PLACES], *cell(t->results[0], "places", "lower", a),
              *cell(t->results[0], "places", "upper", a) + ROUNDING,
              *cell(t->results[1], "places", "probability", exact_row(t, "places", a)));
}

static void
cover_response(struct trial *t, const char *change, int hold)
{
    static const double times[] = {1.5, 0, 0.4};

    ASK_BOTH(t, ab_ask_response_at, change, hold, times, 3, &t->results[i])
    for (size_t a = 0; a < row_count(t->results[0], "attractors") && a < 8; a++) {
        size_t row = exact_row(t, "attractors", a);
        for (size_t k = 0; k < 3 && row != SIZE_MAX; k++)
            cover(&t->kinds[RESPONSES],
                  cell(t->results[0], "times_lower", "probabilities", k)[a] - 1e-6,
                  cell(t->results[0], "times_upper", "probabilities", k)[a] + 1e-6,
                  cell(t->results[1], "times", "probabilities", k)[row]);
    }
}

static void
cover_all(struct trial *t, const char *phenotype, const char *change, int hold)
{
    char attractor[32];

    for (int i = 0; i < 2; i++)
        CHECK_OK(t->ctx, ab_options_set_phenotypes(t->ctx, t->options[i], &phenotype, 1));
    cover_times(t);
    bool is_named = exact_row(t, "attractors", 0) != SIZE_MAX;
    snprintf(attractor, sizeof attractor, "%s", pattern_of(t->results[0], "attractors", 0));
    if (is_named)
        cover_sensitivity(t, attractor);
    cover_sensitivity(t, NULL);
    cover_activity(t);
    cover_distribution(t);
    cover_response(t, change, hold);
    for (int i = 0; i < 2; i++)
        ab_options_free(t->options[i]);
}

static void
conclude(struct trial *t, double most_unbounded)
{
    for (int kind = 0; kind < KINDS; kind++)
        if (t->kinds[kind].total >= 10)
            check_coverage(t->kinds[kind]);
    check_coverage(t->kinds[PLACES]);
    /* Answers that never have a bound would pass too. */
    ck_assert_double_le(t->unbounded, most_unbounded * t->asked);
    ab_result_free(t->results[0]);
    ab_result_free(t->results[1]);
    ab_context_free(t->ctx);
}

START_TEST(intervals_hold_on_misleading_networks)
{
    struct trial t = {.ctx = ab_context_new()};

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct model m;
        ab_network *network = misleading_network(t.ctx, (unsigned)_i, seed, &m);

        t.network = network;
        m.tolerance = fmax(m.tolerance, 0.02);
        for (int i = 0; i < 2; i++)
            t.options[i] = model_options(t.ctx, &m, network, seed, i);
        cover_all(&t, m.phenotypes[seed % 2], m.perturbations[seed % 2], (int)(seed / 2 % 2));
        ab_network_free(network);
    }
    conclude(&t, 0.8);
}
END_TEST

/* One class has the first two variables. */
static ab_options *
options_with_class(ab_context *ctx, const ab_network *network, uint64_t seed, bool exact,
                   double weight)
{
    ab_options *options = sampling_options(ctx, seed, exact ? 0 : 0.02);
    ab_weights *weights;
    char text[96];

    snprintf(text, sizeof text, "some:%s,%s=%.17g", ab_network_species_name(network, 0),
             ab_network_species_name(network, ab_network_variable_count(network) - 1), weight);
    CHECK_OK(ctx, ab_weights_new(ctx, network, &weights));
    CHECK_OK(ctx, ab_weights_parse(ctx, weights, text));
    ab_options_set_weights(options, weights);
    ab_options_set_engine(options, exact ? AB_ENGINE_EXPLICIT : AB_ENGINE_SAMPLING);
    ab_weights_free(weights);
    return options;
}

/* The exact sensitivity of a phenotype is the slope between two analyses. */
static void
check_slope(ab_context *ctx, const ab_network *network, const char *phenotype)
{
    const double step = 1e-3;
    double probabilities[3], slope = 0, bound = 0;

    for (int k = 0; k < 3; k++) {
        ab_options *options = options_with_class(ctx, network, 0, true, 2 * exp(step * (k - 1)));
        ab_result *result;
        CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, &phenotype, 1));
        CHECK_OK(ctx, k == 1 ? ab_ask_sensitivity(ctx, network, options, NULL, &result)
                             : ab_ask_analysis(ctx, network, options, &result));
        probabilities[k] = *cell(result, k == 1 ? "summary" : "phenotypes", "probability", 0);
        if (k == 1) {
            slope = *cell(result, "classes", "sensitivity", 0);
            bound = *cell(result, "classes", "error_bound", 0);
        }
        ab_result_free(result);
        ab_options_free(options);
    }
    ck_assert_double_eq_tol(probabilities[1], (probabilities[0] + probabilities[2]) / 2, 1e-6);
    ck_assert_double_eq_tol(slope, (probabilities[2] - probabilities[0]) / (2 * step), 2e-6);
    ck_assert_double_le(bound, 1e-4);
}

static void
cover_network(struct trial *t, const ab_network *network, uint64_t seed)
{
    char phenotype[64], change[64];

    snprintf(phenotype, sizeof phenotype, "%s=1",
             ab_network_species_name(network, ab_network_variable_count(network) - 1));
    snprintf(change, sizeof change, "%s=0", ab_network_species_name(network, 1));
    t->network = network;
    for (int i = 0; i < 2; i++)
        t->options[i] = options_with_class(t->ctx, network, seed, i, 2);
    cover_all(t, phenotype, change, (int)(seed % 2));
    check_slope(t->ctx, network, phenotype);
}

START_TEST(intervals_hold_on_random_networks)
{
    static const unsigned features[] = {NAIVE_MODULES, NAIVE_LEVELS, NAIVE_RATES};
    struct trial t = {.ctx = ab_context_new()};

    for (uint64_t seed = 0; seed < RANDOM_SEEDS; seed++) {
        struct naive_model *model = naive_new(t.ctx, seed, 7, features[_i]);
        cover_network(&t, model->network, seed);
        naive_free(model);
    }
    check_coverage(t.kinds[MEANS]);
    check_coverage(t.kinds[SLOPES]);
    check_coverage(t.kinds[RESPONSES]);
    conclude(&t, 0);
}
END_TEST

/* A race, whose one outcome starts an oscillator. It runs in discrete time if bit 0 of _i is on. */
START_TEST(intervals_hold_on_other_clocks)
{
    struct trial t = {.ctx = ab_context_new()};
    ab_network *network;
    char rules[512];

    snprintf(rules, sizeof rules,
             "node a { rate_up = b ? 0 : 2; rate_down = 0; }\n"
             "node b { rate_up = a ? 0 : (d ? 3 : 1); rate_down = 0; }\n"
             "node c { logic = d & a; rate_up = @logic ? %s : 0; rate_down = @logic ? 0 : 1; }\n"
             "node e { rate_up = a ? 0.7 : 0; rate_down = c ? 2 : 1; }\n"
             "node d { logic = a & !c; rate_up = @logic ? (e ? 1 : 4) : 0;"
             " rate_down = @logic ? 0 : 0.5; }\n",
             _i & 2 ? "1e308" : "3");
    const char *settings = _i & 1 ? "discrete_time = 1; time_tick = 0.2;" : "discrete_time = 0;";
    CHECK_OK(t.ctx, ab_network_parse_maboss(t.ctx, rules, strlen(rules), settings, strlen(settings),
                                            &network));
    for (uint64_t seed = 0; seed < CLOCK_SEEDS; seed++)
        cover_network(&t, network, seed);
    check_coverage(t.kinds[MEANS]);
    check_coverage(t.kinds[CLASSES]);
    ab_network_free(network);
    conclude(&t, 0);
}
END_TEST

/* 2^40 states are in reach, and x flips at a rate of w up and 1 down among the blinkers. */
static ab_network *
blinkers(ab_context *ctx)
{
    char rules[2048] = "x, !x\n";
    ab_network *network;

    for (int i = 0; i < 39; i++)
        snprintf(rules + strlen(rules), sizeof rules - strlen(rules), "y%d, !y%d\n", i, i);
    CHECK_OK(ctx, ab_network_parse(ctx, rules, strlen(rules), AB_FORMAT_BNET, &network));
    return network;
}

START_TEST(few_states_in_play_are_exact_whatever_follows)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = blinkers(ctx);
    ab_options *options;
    ab_start *start;
    ab_result *result;

    CHECK_OK(ctx, ab_options_new(ctx, &options));
    CHECK_OK(ctx, ab_start_parse(ctx, network, "0000000000000000000000000000000000000000", &start));
    ab_options_set_start(options, start);
    ab_options_set_effort(options, 0.01);
    CHECK_OK(ctx, ab_ask_distribution(ctx, network, options, 2, &result));
    ck_assert(ab_result_is_exact(result));
    ck_assert_uint_eq(row_count(result, "places"), 1 + 40 * 39 / 2);
    ck_assert_double_eq_tol(*cell(result, "places", "probability", 0), 1.0 / 40, 1e-14);
    ck_assert_double_eq_tol(*cell(result, "places", "probability", 1), 2.0 / 1600, 1e-14);
    ab_result_free(result);
    CHECK_OK(ctx, ab_ask_distribution(ctx, network, options, 9, &result));
    ck_assert(!ab_result_is_exact(result));
    ab_result_free(result);
    ab_start_free(start);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/* The race is so slow beside the blinker that no trajectory sees it. Its sensitivities are 1/4. */
START_TEST(unfinished_trajectories_may_have_their_race_ahead)
{
    static const char rules[] = "x, !x\na, a | !b\nb, b | !a\n";
    ab_context *ctx = ab_context_new();
    ab_options *options = sampling_options(ctx, 0, 0.05);
    ab_network *network;
    ab_weights *weights;
    ab_start *start;
    ab_result *result;

    CHECK_OK(ctx, ab_network_parse(ctx, rules, strlen(rules), AB_FORMAT_BNET, &network));
    CHECK_OK(ctx, ab_weights_new(ctx, network, &weights));
    CHECK_OK(ctx, ab_weights_parse(ctx, weights, "a,b=1e-12"));
    CHECK_OK(ctx, ab_start_parse(ctx, network, "a=0,b=0", &start));
    CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){"a"}, 1));
    ab_options_set_weights(options, weights);
    ab_options_set_start(options, start);
    ab_options_set_effort(options, 0.01);
    CHECK_OK(ctx, ab_ask_sensitivity(ctx, network, options, _i ? "*10" : NULL, &result));
    ck_assert_int_eq(ab_result_status(result), AB_ERR_TOO_LARGE);
    for (size_t row = 0; row < 3; row++)
        ck_assert_double_ge(*cell(result, "sensitivities", "error_bound", row), 0.25);
    ab_result_free(result);
    ab_start_free(start);
    ab_weights_free(weights);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/* Nearly every trajectory has an attractor of its own, so the tally grows after the limit. */
START_TEST(a_time_limit_keeps_a_sample_of_very_many_attractors)
{
    struct expiry expiry = {.stage = "sampling trajectories", .polls = 4 << _i};
    ab_context *ctx = expiring_context(&expiry);
    ab_options *options = sampling_options(ctx, 0, 0.005);
    char rules[1024] = "";
    ab_network *network;
    ab_result *result;

    for (int i = 0; i < 20; i++)
        snprintf(rules + strlen(rules), sizeof rules - strlen(rules), "a%d, !b%d\nb%d, !a%d\n", i,
                 i, i, i);
    CHECK_OK(ctx, ab_network_parse(ctx, rules, strlen(rules), AB_FORMAT_BNET, &network));
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    CHECK_OK(ctx, ab_ask_times(ctx, network, options, &result));
    ck_assert_int_eq(ab_result_status(result), AB_ERR_TIME_LIMIT);
    ck_assert_double_le(ab_result_number(result, "expected_steps_lower"), 10);
    ck_assert_double_le(ab_result_number(result, "error_bound"), 1);
    ab_result_free(result);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/* The phenotype holds for half of the time, and reads too many blinkers to be solved. */
START_TEST(a_time_limit_stops_the_runs_in_attractors)
{
    struct expiry expiry = {.stage = _i == 0 ? "averaging over attractors"
                                             : "finding sensitivities within attractors"};
    ab_context *ctx = expiring_context(&expiry);
    ab_options *options = sampling_options(ctx, 0, 0.05);
    ab_network *network = blinkers(ctx);
    char phenotype[256] = "x";
    ab_result *result;

    for (int i = 0; i < 20; i++)
        snprintf(phenotype + strlen(phenotype), sizeof phenotype - strlen(phenotype), "^y%d", i);
    CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){phenotype}, 1));
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    CHECK_OK(ctx, ab_ask_sensitivity(ctx, network, options, NULL, &result));
    ck_assert_int_eq(ab_result_status(result), AB_ERR_TIME_LIMIT);
    ck_assert_double_le(ab_result_number(result, "lower"), 0.5);
    ck_assert_double_ge(ab_result_number(result, "upper"), 0.5);
    ck_assert_double_nan(*cell(result, "sensitivities", "error_bound", 0));
    ab_result_free(result);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/* With few blinkers the share is solved, after the sample. */
START_TEST(a_time_limit_stops_the_solving_of_attractors)
{
    struct expiry expiry = {.stage = "finding stationary activity"};
    ab_context *ctx = expiring_context(&expiry);
    ab_options *options = sampling_options(ctx, 0, 0.05);
    ab_network *network = blinkers(ctx);
    const char *phenotype = "x^y0^y1^y2^y3^y4^y5^y6^y7^y8^y9";
    ab_result *result;

    CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, &phenotype, 1));
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    CHECK_OK(ctx, ab_ask_analysis(ctx, network, options, &result));
    ck_assert_int_eq(ab_result_status(result), AB_ERR_TIME_LIMIT);
    ck_assert_double_le(*cell(result, "phenotypes", "lower", 0), 0.5);
    ck_assert_double_ge(*cell(result, "phenotypes", "upper", 0), 0.5);
    ab_result_free(result);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/*
 * So many copies of a follower that steps are incremental. Each leader decays at a rate of 1, or of
 * 2 while its follower is on if _i says so.
 */
START_TEST(a_large_sparse_network_follows_its_parts)
{
    enum {
        COPIES = 2500,
        LINE = 200
    };
    ab_context *ctx = ab_context_new();
    ab_options *options = sampling_options(ctx, 1, 0.1);
    char *rules = calloc(COPIES, LINE), *end = rules;
    ab_network *networks[2];
    ab_result *courses[2];
    double sums[2] = {0, 0};

    for (int k = 0; k < COPIES; k++) {
        end += sprintf(end,
                       "node a%d { rate_up = 0; rate_down = b%d ? %d : 1; }\n"
                       "node b%d { rate_up = a%d ? 1 : 0; rate_down = a%d ? 0 : 1; }\n",
                       k, k, 1 + _i, k, k, k);
        if (k == 0 || k == COPIES - 1)
            CHECK_OK(ctx,
                     ab_network_parse_maboss(ctx, rules, strlen(rules), "", 0, &networks[k > 0]));
    }
    for (int i = 0; i < 2; i++)
        CHECK_OK(ctx, ab_ask_course(ctx, networks[i], i == 0 ? NULL : options, (double[]){0.7}, 1,
                                    &courses[i]));
    for (int v = 0; v < 2 * COPIES; v++)
        sums[v % 2] += cell(courses[1], "course", "variables", 0)[v] / COPIES;
    for (int v = 0; v < 2; v++) {
        ck_assert_double_eq_tol(sums[v], cell(courses[0], "course", "variables", 0)[v],
                                2 / sqrt(100.0 * COPIES));
    }
    for (int i = 0; i < 2; i++) {
        ab_result_free(courses[i]);
        ab_network_free(networks[i]);
    }
    free(rules);
    ab_options_free(options);
    ab_context_free(ctx);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, intervals_hold_on_misleading_networks, 0, FAMILIES);
    tcase_add_loop_test(tests, intervals_hold_on_random_networks, 0, 3);
    tcase_add_loop_test(tests, intervals_hold_on_other_clocks, 0, 4);
    tcase_add_loop_test(tests, a_large_sparse_network_follows_its_parts, 0, 2);
    tcase_add_loop_test(tests, unfinished_trajectories_may_have_their_race_ahead, 0, 2);
    tcase_add_loop_test(tests, a_time_limit_keeps_a_sample_of_very_many_attractors, 0, 4);
    tcase_add_loop_test(tests, a_time_limit_stops_the_runs_in_attractors, 0, 2);
    tcase_add_test(tests, a_time_limit_stops_the_solving_of_attractors);
    tcase_add_test(tests, few_states_in_play_are_exact_whatever_follows);
}
