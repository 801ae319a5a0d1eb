/* Sampled analyses and time courses, against brute force, the exact engine and closed forms. */
#include "base/memory.h"
#include "engines/coverage.h"
#include "engines/starts.h"
#include "sampling/sample.h"
#include "support/files.h"
#include "support/main.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    COUPLED_RUNS = 4000
};

/* Attractors that share a pattern are taken together. Returns the probability of those listed. */
static double
cover_attractors(struct coverage *coverage, const struct naive_model *model,
                 const ab_analysis *analysis, const double *arrival)
{
    double listed = 0;

    for (unsigned x = 0; x < model->states; x++) {
        char pattern[NAIVE_VARIABLES + 1], other[NAIVE_VARIABLES + 1];
        double truth = 0, lower = 0, upper = 0, states = 0, listed_states = 0;
        if (!model->admissible[x] || !model->terminal[x] || model->component[x] != x)
            continue;
        naive_pattern(model, x, pattern);
        for (unsigned y = 0; y < model->states; y++) {
            if (!model->admissible[y] || !model->terminal[y])
                continue;
            naive_pattern(model, y, other);
            states += strcmp(pattern, other) == 0;
            truth += strcmp(pattern, other) == 0 && model->component[y] == y ? arrival[y] : 0;
        }
        for (size_t a = 0; a < ab_analysis_listed(analysis); a++) {
            if (strcmp(ab_analysis_pattern(analysis, a), pattern) != 0)
                continue;
            lower += ab_analysis_attractor_figure(analysis, a, AB_ATTRACTOR_LOWER);
            upper += ab_analysis_attractor_figure(analysis, a, AB_ATTRACTOR_UPPER);
            listed_states += ab_analysis_attractor_figure(analysis, a, AB_ATTRACTOR_STATES);
        }
        if (listed_states == 0)
            continue;
        ck_assert_double_eq(listed_states, states);
        listed += arrival[x];
        if (truth > 0)
            cover(coverage, lower, upper, truth);
        else
            ck_assert_double_eq(lower, 0);
    }
    return listed;
}

/* Two conditions on a random network's first and last variables. */
static void
write_conditions(const ab_network *network, char conditions[2][80])
{
    const char *first = ab_network_variable_name(network, 0);
    const char *last = ab_network_variable_name(network, ab_network_variable_count(network) - 1);

    snprintf(conditions[0], sizeof conditions[0], "%s", last);
    snprintf(conditions[1], sizeof conditions[1], "%s & !%s", first, last);
}

START_TEST(random_networks_match_brute_force)
{
    struct coverage attractors = {0}, steps = {0}, phenotypes = {0};
    ab_context *ctx = ab_context_new();

    for (unsigned seed = 0; seed < 400; seed++) {
        struct naive_model *model = naive_new(ctx, seed, 4 + seed % 5, seed / 50);
        double by_state[NAIVE_STATES], arrival[NAIVE_STATES];
        char conditions[2][80];
        ab_start *start = random_start(ctx, model, seed, by_state);
        ab_options *options = sampling_options(ctx, seed, 0.015);
        ab_analysis *sampled, *exact;

        write_conditions(model->network, conditions);
        CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options,
                                                (const char *[]){conditions[0], conditions[1]}, 2));
        ab_options_set_start(options, start);
        CHECK_OK(ctx, ab_analyze(ctx, model->network, options, &sampled));
        ab_options_set_engine(options, seed % 2 ? AB_ENGINE_EXPLICIT : AB_ENGINE_REACHED);
        CHECK_OK(ctx, ab_analyze(ctx, model->network, options, &exact));

        ck_assert(ab_analysis_status(sampled) == AB_OK && !ab_analysis_is_exact(sampled));
        ck_assert_double_le(ab_analysis_figure(sampled, AB_FIGURE_ERROR_BOUND), 0.015);
        cover_steps(&steps, sampled, naive_absorb(model, by_state, arrival));
        ck_assert_double_eq_tol(cover_attractors(&attractors, model, sampled, arrival), 1, 1e-9);
        for (size_t i = 0; i < 2; i++)
            cover_phenotype(&phenotypes, sampled, i,
                            ab_analysis_phenotype_figure(exact, i, AB_ATTRACTOR_PROBABILITY));
        ab_analysis_free(sampled);
        ab_analysis_free(exact);
        ab_options_free(options);
        ab_start_free(start);
        naive_free(model);
    }
    check_coverage(attractors);
    check_coverage(steps);
    check_coverage(phenotypes);
    ab_context_free(ctx);
}
END_TEST

/* Takes the same sample after a search for attractors that had this many steps. */
static bool
take_tally(ab_context *ctx, const ab_network *network, double steps, bool coupled,
           struct ab_tally *tally)
{
    struct ab_process process = {network, NULL, &network->logic, NULL, 0};
    struct ab_simulator simulator;
    struct ab_start_states starts;
    ab_attractors *attractors;
    ab_start *start;

    CHECK_OK(ctx, ab_start_resolve(ctx, network, NULL, &start));
    CHECK_OK(ctx, ab_start_states_init(ctx, network, start, &starts));
    CHECK_OK(ctx, ab_simulator_init(ctx, &process, &simulator));
    if (coupled)
        CHECK_OK(ctx, ab_simulator_couple(ctx, &simulator));
    CHECK_OK(ctx, ab_tally_init(ctx, network, tally));
    tally->keeps_paths = true;
    CHECK_OK(ctx, ab_attractors_search(ctx, network, NULL, AB_AT_LIMIT_FAIL, &steps, &attractors));
    struct ab_sample_job job = {.simulator = &simulator,
                                .start = &starts,
                                .attractors = attractors,
                                .seed = 7,
                                .size = coupled ? COUPLED_RUNS : 1000,
                                .budget = 1e9,
                                .search_budget = 1e9};
    CHECK_OK(ctx, ab_sample_take(ctx, &job, tally));
    bool whole = ab_attractors_status(attractors) == AB_OK;
    ab_attractors_free(attractors);
    ab_simulator_clear(&simulator);
    ab_start_states_clear(&starts);
    ab_start_free(start);
    return whole;
}

START_TEST(trap_spaces_stand_in_for_a_search_that_was_given_up)
{
    ab_context *ctx = ab_context_new();
    unsigned cyclic = 0;

    for (unsigned seed = 0; seed < 80; seed++) {
        struct naive_model *model = naive_new(ctx, seed, 8, seed % 4);
        struct ab_tally tally[2];
        int64_t hits[NAIVE_STATES] = {0}, difference = 0;

        ck_assert(take_tally(ctx, model->network, INFINITY, false, &tally[0]));
        bool whole = take_tally(ctx, model->network, 0, false, &tally[1]);
        ck_assert(tally[1].unfinished == 0 && tally[1].steps.sum == tally[0].steps.sum);
        ck_assert_uint_eq(tally[1].cubes.count, tally[0].cubes.count);
        for (int i = 0; i < 2; i++) {
            for (uint32_t e = 0; e < tally[i].cubes.count; e++) {
                hits[model->component[tally[i].members[e]]] +=
                    (2 * i - 1) * (int64_t)tally[i].endpoints[e].hits;
                cyclic += i == 1 && !whole && tally[i].endpoints[e].size > 1;
            }
            ab_tally_clear(&tally[i]);
        }
        for (unsigned x = 0; x < model->states; x++)
            difference |= hits[x];
        ck_assert_int_eq(difference, 0);
        naive_free(model);
    }
    ck_assert_uint_ge(cyclic, 10);
    ab_context_free(ctx);
}
END_TEST

/* The share of coupled trajectories that end with variable 0 on, and each one's end. */
static double
sample_coupled(ab_context *ctx, const ab_network *network, bool ends[COUPLED_RUNS])
{
    struct ab_tally tally;
    double on = 0;

    take_tally(ctx, network, INFINITY, true, &tally);
    ck_assert_uint_eq(tally.path_count, COUPLED_RUNS);
    for (size_t i = 0; i < tally.path_count; i++)
        on += ends[i] = ab_state_bit(tally.members + tally.paths[i].endpoint * tally.words, 0);
    ab_tally_clear(&tally);
    return on / COUPLED_RUNS;
}

/* A race, at equal rates and at 3 to 1, beside a chain that the second network cuts. */
START_TEST(coupled_runs_keep_their_law_and_end_alike)
{
    static const char *const rules[][2] = {{"east", "!west"}, {"west", "!east"}, {"a", "0"},
                                           {"b", "!a"},       {"c", "!b"},       {"d", "b | c"}};
    ab_context *ctx = ab_context_new();
    ab_network *network, *cut;
    ab_builder *builder;
    bool ends[2][COUPLED_RUNS];

    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    for (size_t i = 0; i < BASE_LENGTH(rules); i++)
        CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, rules[i][0], rules[i][1]));
    if (_i == 1)
        CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, "east", AB_FLIP_UP, 1, 3));
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
    CHECK_OK(ctx, ab_network_fix_pattern(ctx, network, "***0**", &cut));
    ck_assert_double_eq_tol(sample_coupled(ctx, network, ends[0]), _i ? 9.0 / 16 : 0.5, 0.025);
    sample_coupled(ctx, cut, ends[1]);
    ck_assert_mem_eq(ends[0], ends[1], sizeof ends[0]);
    ab_network_free(cut);
    ab_network_free(network);
    ab_builder_free(builder);
    ab_context_free(ctx);
}
END_TEST

static ab_network *
apoptosis(ab_context *ctx)
{
    ab_network *network;

    CHECK_OK(ctx, ab_network_load(ctx, source_path("examples/apoptosis.bnet").text, AB_FORMAT_AUTO,
                                  &network));
    return network;
}

START_TEST(intervals_cover_at_their_stated_rate)
{
    struct coverage death = {0}, steps = {0}, nuclear = {0};
    ab_context *ctx = ab_context_new();
    ab_network *network = apoptosis(ctx);

    for (uint64_t seed = 0; seed < 600; seed++) {
        ab_options *options = sampling_options(ctx, seed, 0.04);
        ab_analysis *analysis;
        CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){"NFkBnuc"}, 1));
        CHECK_OK(ctx, ab_analyze(ctx, network, options, &analysis));
        ck_assert_str_eq(ab_analysis_pattern(analysis, 2), "000001000110");
        cover(&death, ab_analysis_attractor_figure(analysis, 2, AB_ATTRACTOR_LOWER),
              ab_analysis_attractor_figure(analysis, 2, AB_ATTRACTOR_UPPER), 0.076821928768);
        cover_steps(&steps, analysis, 16.678113682);
        cover_phenotype(&nuclear, analysis, 0, 4.0 / 19);
        ab_analysis_free(analysis);
        ab_options_free(options);
    }
    check_coverage(death);
    check_coverage(steps);
    check_coverage(nuclear);
    ck_assert(death.held < 0.98 * death.total && steps.held < 0.98 * steps.total);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/*
 * `flickers` variables flip without end, rising at three times the rate at which they fall. Then
 * come `constants` that fall, and a race in which `east` comes on at three times `slow`, the rate
 * of `west`.
 */
static ab_network *
race(ab_context *ctx, int flickers, int constants, double slow)
{
    ab_builder *builder;
    ab_network *network;

    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    for (int i = 0; i < flickers + constants; i++) {
        char name[16], rule[32];
        snprintf(name, sizeof name, "f%d", i);
        snprintf(rule, sizeof rule, "!f%d", i);
        CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, name, i < flickers ? rule : "0"));
        if (i < flickers)
            CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, name, AB_FLIP_UP, 1, 3));
    }
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "west", "!east"));
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "east", "!west"));
    if (slow > 0) {
        CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, "west", AB_FLIP_UP, 1, slow));
        CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, "east", AB_FLIP_UP, 1, 3 * slow));
    }
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
    ab_builder_free(builder);
    return network;
}

/* From a uniform start, east wins 1/4 + 1/8 + 3/16 of the time. */
static ab_analysis *
analyze_race(ab_context *ctx, int flickers, double slow, ab_options *options)
{
    ab_network *network = race(ctx, flickers, 30, slow);
    ab_analysis *analysis;
    /* The last term all but never holds. It keeps the other flickers from being left out. */
    char wide[512] = "f0 & f1 & east | !f2";

    for (int i = 3; i < flickers; i++)
        snprintf(wide + strlen(wide), sizeof wide - strlen(wide), " & !f%d", i);
    CHECK_OK(ctx,
             ab_options_set_phenotypes(ctx, options, (const char *[]){"east", wide, "!f65"}, 3));
    CHECK_OK(ctx, ab_analyze(ctx, network, options, &analysis));
    ab_network_free(network);
    ab_options_free(options);
    return analysis;
}

START_TEST(phenotypes_are_averaged_over_huge_attractors)
{
    struct coverage coverage = {0};
    ab_context *ctx = ab_context_new();

    for (uint64_t seed = 0; seed < 5; seed++) {
        ab_options *options = sampling_options(ctx, seed, 0.1);
        ab_options_set_engine(options, AB_ENGINE_AUTO);
        ab_analysis *analysis = analyze_race(ctx, 60, 1, options);
        char digits[32];
        ab_analysis_attractor_digits(analysis, 0, AB_ATTRACTOR_STATES, digits, sizeof digits);
        ck_assert_str_eq(digits, "1152921504606846976");
        ck_assert_int_eq(ab_analysis_status(analysis), AB_OK);
        cover_phenotype(&coverage, analysis, 0, 9.0 / 16);
        cover_phenotype(&coverage, analysis, 1, 81.0 / 256);
        ck_assert_double_eq(ab_analysis_phenotype_figure(analysis, 2, AB_ATTRACTOR_LOWER), 1);
        ab_analysis_free(analysis);
    }
    check_coverage(coverage);
    ab_context_free(ctx);
}
END_TEST

/* Twelve races end in 4,096 equally likely attractors, so luck alone decides which come first. */
START_TEST(the_luckiest_rows_hold_their_bounds)
{
    enum {
        RACES = 12,
        TOP = 10
    };
    char rules[1024] = "", zeros[2 * RACES + 1] = "";
    ab_context *ctx = ab_context_new();
    ab_network *network;
    ab_start *start;

    for (int i = 0; i < RACES; i++)
        snprintf(rules + strlen(rules), sizeof rules - strlen(rules), "a%d, !b%d\nb%d, !a%d\n", i,
                 i, i, i);
    memset(zeros, '0', sizeof zeros - 1);
    CHECK_OK(ctx, ab_network_parse(ctx, rules, strlen(rules), AB_FORMAT_AUTO, &network));
    CHECK_OK(ctx, ab_start_parse(ctx, network, zeros, &start));
    ab_options *options = sampling_options(ctx, (uint64_t)_i, 0.005);
    ab_analysis *analysis;
    ab_options_set_start(options, start);
    CHECK_OK(ctx, ab_analyze(ctx, network, options, &analysis));
    for (size_t a = 0; a < TOP; a++) {
        double lower = ab_analysis_attractor_figure(analysis, a, AB_ATTRACTOR_LOWER);
        ck_assert_double_gt(lower, 0);
        ck_assert_double_le(lower, ldexp(1, -RACES));
    }
    ab_analysis_free(analysis);
    ab_options_free(options);
    ab_start_free(start);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

START_TEST(unfinished_trajectories_widen_the_bounds)
{
    ab_context *ctx = ab_context_new();
    ab_options *options = sampling_options(ctx, 0, 0.02);

    ab_options_set_effort(options, 0.02);
    ab_analysis *analysis = analyze_race(ctx, 40, 1e-12, options);
    double unfinished = ab_analysis_figure(analysis, AB_FIGURE_UNFINISHED) /
                        ab_analysis_figure(analysis, AB_FIGURE_TRAJECTORIES);
    ck_assert_double_eq_tol(unfinished, 0.25, 0.06);
    ck_assert_int_eq(ab_analysis_status(analysis), AB_ERR_TOO_LARGE);
    ck_assert_ptr_nonnull(strstr(ab_context_warning(ctx, 0), "unfinished"));
    ck_assert(isnan(ab_analysis_figure(analysis, AB_FIGURE_EXPECTED_STEPS)));
    ck_assert_double_gt(ab_analysis_figure(analysis, AB_FIGURE_ERROR_BOUND), unfinished);
    for (size_t a = 0; a < 2; a++) {
        ck_assert_double_lt(ab_analysis_attractor_figure(analysis, a, AB_ATTRACTOR_LOWER),
                            7.0 / 16);
        ck_assert_double_gt(ab_analysis_attractor_figure(analysis, a, AB_ATTRACTOR_UPPER),
                            9.0 / 16);
    }
    ck_assert_double_gt(ab_analysis_phenotype_figure(analysis, 0, AB_ATTRACTOR_UPPER), 9.0 / 16);
    ab_analysis_free(analysis);
    ab_context_free(ctx);
}
END_TEST

/*
 * States and channels that fill their words or just pass them, first without rates and then with.
 * Each constant flips half of the time.
 */
START_TEST(wide_states_flip_at_their_rates)
{
    static const int constants[] = {30, 62, 63, 94, 190, 28, 29, 124};
    const double times[] = {1, 0, 0.25};
    ab_context *ctx = ab_context_new();
    ab_network *network = race(ctx, 0, constants[_i], _i < 5 ? 0 : 0.1);
    ab_options *options = sampling_options(ctx, 1, 0);
    struct coverage coverage = {0};
    ab_analysis *analysis;
    ab_course *course;

    CHECK_OK(ctx, ab_analyze(ctx, network, options, &analysis));
    cover_steps(&coverage, analysis, constants[_i] / 2.0 + 0.5);
    CHECK_OK(ctx, ab_course_run(ctx, network, options, times, 3, &course));
    double bound = ab_course_error_bound(course);
    for (size_t t = 0; t < 3; t++) {
        const double *row = ab_course_values(course) + t * ab_course_column_count(course);
        for (int v = 0; v < constants[_i]; v++)
            cover(&coverage, row[v] - bound, row[v] + bound, exp(-times[t]) / 2);
    }
    check_coverage(coverage);
    ab_course_free(course);
    ab_analysis_free(analysis);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

START_TEST(time_courses_match_the_exact_ones)
{
    const double times[] = {3, 0, 0.01, 0.5, 0.5, 1};
    struct coverage coverage = {0};
    ab_context *ctx = ab_context_new();

    for (unsigned seed = 0; seed < 16; seed++) {
        struct naive_model *model = naive_new(ctx, seed, 4 + seed % 4, (unsigned)_i);
        double by_state[NAIVE_STATES];
        char conditions[2][80];
        const char *texts[] = {conditions[0], conditions[1]};
        ab_start *start = random_start(ctx, model, seed, by_state);
        ab_options *options = sampling_options(ctx, seed, 0.01);
        ab_course *sampled, *exact;

        write_conditions(model->network, conditions);
        ab_options_set_start(options, start);
        CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, texts, 2));
        CHECK_OK(ctx, ab_course_run(ctx, model->network, options, times, 6, &sampled));
        ab_options_set_engine(options, AB_ENGINE_EXPLICIT);
        ab_options_set_tolerance(options, 0);
        CHECK_OK(ctx, ab_course_run(ctx, model->network, options, times, 6, &exact));
        ck_assert(ab_course_trajectories(sampled) == 10000 && ab_course_trajectories(exact) == 0);
        double bound = ab_course_error_bound(sampled);
        for (size_t i = 0; i < 6 * ab_course_column_count(exact); i++)
            cover(&coverage, ab_course_values(sampled)[i] - bound,
                  ab_course_values(sampled)[i] + bound, ab_course_values(exact)[i]);
        ab_course_free(sampled);
        ab_course_free(exact);
        ab_options_free(options);
        ab_start_free(start);
        naive_free(model);
    }
    check_coverage(coverage);
    ab_context_free(ctx);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, random_networks_match_brute_force);
    tcase_add_test(tests, trap_spaces_stand_in_for_a_search_that_was_given_up);
    tcase_add_loop_test(tests, coupled_runs_keep_their_law_and_end_alike, 0, 2);
    tcase_add_test(tests, intervals_cover_at_their_stated_rate);
    tcase_add_test(tests, phenotypes_are_averaged_over_huge_attractors);
    tcase_add_loop_test(tests, the_luckiest_rows_hold_their_bounds, 0, 3);
    tcase_add_test(tests, unfinished_trajectories_widen_the_bounds);
    tcase_add_loop_test(tests, wide_states_flip_at_their_rates, 0, 8);
    tcase_add_loop_test(tests, time_courses_match_the_exact_ones, 0, 8);
}
