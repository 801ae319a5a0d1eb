/* Analyses from a decomposition, against the explicit engine and closed forms. */
#include "analysis/reduced.h"

#include "analysis/sampled.h"
#include "base/memory.h"
#include "base/random.h"
#include "decompose/cache.h"
#include "engines/coverage.h"
#include "engines/starts.h"
#include "network/weights.h"
#include "support/main.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define EXACT 1e-9

static ab_network *
parse(ab_context *ctx, const char *text)
{
    ab_network *network;

    CHECK_OK(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    return network;
}

/* What an exact analysis gives the rows, or the groups, that have a pattern. */
static double
probability_of(const ab_analysis *exact, const char *pattern)
{
    double sum = 0;

    for (size_t a = 0; a < ab_analysis_listed(exact); a++) {
        const char *row = ab_analysis_pattern(exact, a);
        bool fits = true;
        for (size_t v = 0; row[v] != '\0'; v++)
            fits &= pattern[v] == '-' || pattern[v] == row[v];
        sum += fits ? ab_analysis_attractor_figure(exact, a, AB_ATTRACTOR_PROBABILITY) : 0;
    }
    return sum;
}

static void
check_within(struct ab_estimate estimate, double truth, double tolerance)
{
    ck_assert_double_eq_tol(estimate.value, truth, tolerance);
    ck_assert_double_le(estimate.lower, truth + tolerance);
    ck_assert_double_ge(estimate.upper, truth - tolerance);
}

static void
check_findings(const struct ab_findings *found, const ab_analysis *exact)
{
    double total = 0;

    ck_assert(found->exact);
    ck_assert_double_le(found->figures[AB_FIGURE_ERROR_BOUND], EXACT);
    for (size_t a = 0; a < found->listed_count; a++) {
        double shared = 0;
        for (size_t b = 0; b < found->listed_count; b++)
            if (strcmp(found->listed[a].pattern, found->listed[b].pattern) == 0)
                shared += found->listed[b].probability.value;
        ck_assert_double_eq_tol(shared, probability_of(exact, found->listed[a].pattern), EXACT);
        total += found->listed[a].probability.value;
    }
    ck_assert_double_eq_tol(total, 1, EXACT);
    ck_assert_uint_gt(found->group_patterns.count, 0);
    for (size_t g = 0; g < found->group_patterns.count; g++)
        check_within(found->groups[g].probability, probability_of(exact, found->groups[g].pattern),
                     EXACT);
    check_within(found->phenotypes[0],
                 ab_analysis_phenotype_figure(exact, 0, AB_ATTRACTOR_PROBABILITY), 2e-6);
}

struct sum_check {
    const ab_analysis *exact;
    uint32_t variables[2];
    double total;
};

static ab_status
check_sum(ab_context *ctx, void *job, const char *verdicts, struct ab_attractor_sum sum)
{
    struct sum_check *check = job;
    char pattern[NAIVE_MOST_VARIABLES];

    (void)ctx;
    memset(pattern, '-', sizeof pattern);
    for (int i = 0; i < 2; i++)
        pattern[check->variables[i]] = verdicts[i];
    ck_assert_double_eq_tol(sum.value, probability_of(check->exact, pattern), EXACT);
    check->total += sum.value;
    return AB_OK;
}

/* The weighted count, which an analysis uses only where the attractors are too many to list. */
static void
check_weighted_count(ab_context *ctx, const struct ab_request *request, const ab_analysis *exact)
{
    uint32_t n = request->network->variable_count;
    struct sum_check check = {exact, {n / 2 - 1, n - 1}, 0};
    struct ab_decomposition d;
    struct ab_circuit circuit;
    ab_attractors *attractors;

    CHECK_OK(ctx, ab_attractors_find(ctx, request->network, request->start, AB_AT_LIMIT_FAIL,
                                     &attractors));
    CHECK_OK(ctx,
             ab_decompose(ctx, request, attractors,
                          (struct ab_decomposition_terms){.states = INFINITY, .exact_budget = 1e12},
                          &d));
    CHECK_OK(ctx, ab_decomposition_solve(ctx, &d, NULL));
    CHECK_OK(ctx, ab_circuit_init(ctx, &circuit, NULL));
    ab_literal literals[] = {ab_read_variable(&circuit, check.variables[0]),
                             ab_read_variable(&circuit, check.variables[1])};
    CHECK_OK(ctx, ab_decomposition_sum(ctx, &d, &circuit.logic, literals, 2, INFINITY, check_sum,
                                       &check));
    ck_assert_double_eq_tol(check.total, 1, EXACT);
    ab_circuit_clear(&circuit);
    ab_decomposition_clear(&d);
    ab_attractors_free(attractors);
}

static ab_weights *
random_weights(ab_context *ctx, const ab_network *network, uint64_t seed)
{
    ab_weights *weights;

    CHECK_OK(ctx, ab_weights_new(ctx, network, &weights));
    for (size_t flip = 0; flip < 2 * (size_t)network->variable_count; flip++)
        weights->flips[flip].value = 0.25 + 4 * base_random_unit(&seed);
    return weights;
}

/* False if the method stepped aside. */
static bool
compare_engines(ab_context *ctx, const ab_network *network, ab_options *options, unsigned *reduced)
{
    struct ab_reduction_terms terms = {INFINITY, INFINITY, 1e12, true, true};
    struct ab_request request;
    ab_analysis *exact;

    CHECK_OK(ctx, ab_analyze(ctx, network, options, &exact));
    ck_assert_str_eq(ab_analysis_method(exact), "explicit");
    CHECK_OK(ctx, ab_request_open(ctx, network, options, &request));
    CHECK_OK(ctx, ab_findings_begin(ctx, &request));
    ab_status status = ab_analyze_reduced(ctx, &request, terms);
    ck_assert(status == AB_OK || status == AB_ERR_TOO_LARGE);
    if (status == AB_OK)
        check_findings(request.findings, exact);
    if (status == AB_OK && strcmp(request.findings->method, "reduced") == 0) {
        check_weighted_count(ctx, &request, exact);
        ++*reduced;
    }
    ab_findings_free(request.findings);
    ab_request_close(ctx, &request);
    ab_analysis_free(exact);
    return status == AB_OK;
}

START_TEST(random_networks_match_the_explicit_engine)
{
    ab_context *ctx = ab_context_new();
    unsigned answered = 0, reduced = 0, count = 800;

    ab_context_set_threads(ctx, 1);
    for (unsigned seed = 0; seed < count; seed++) {
        unsigned features = seed / 4 % 8 | (seed % 3 > 0 ? NAIVE_MODULES : 0);
        struct naive_model *model = naive_new(ctx, seed, 4 + seed % 5, features);
        const ab_network *network = model->network;
        const char *last = ab_network_variable_name(network, model->variables - 1);
        double by_state[NAIVE_STATES];
        ab_start *start = random_start(ctx, model, seed, by_state);
        ab_weights *weights = seed % 7 < 3 ? random_weights(ctx, network, seed) : NULL;
        ab_options *options;

        CHECK_OK(ctx, ab_options_new(ctx, &options));
        ab_options_set_start(options, start);
        ab_options_set_weights(options, weights);
        ab_options_set_tolerance(options, 0.1);
        CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, &last, 1));
        CHECK_OK(ctx, ab_options_set_grouping(ctx, options, last));
        answered += compare_engines(ctx, network, options, &reduced);
        ab_options_free(options);
        ab_weights_free(weights);
        ab_start_free(start);
        naive_free(model);
    }
    ck_assert_uint_ge(answered, count * 95 / 100);
    ck_assert_uint_ge(reduced, count / 4);
    ab_context_free(ctx);
}

/* Wide enough to be pushed, unless a rate depends on the state or a cycle is too slow. */
START_TEST(wide_parts_match_the_explicit_engine)
{
    ab_context *ctx = ab_context_new();
    unsigned reduced = 0;

    ab_context_set_threads(ctx, 1);
    for (unsigned seed = 0; seed < 24; seed++) {
        ab_network *network = naive_network(ctx, seed, 16, seed % 4 * 2);
        const char *last = ab_network_variable_name(network, 15);
        ab_weights *weights = random_weights(ctx, network, seed);
        ab_options *options;

        CHECK_OK(ctx, ab_options_new(ctx, &options));
        ab_options_set_weights(options, weights);
        CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, &last, 1));
        CHECK_OK(ctx, ab_options_set_grouping(ctx, options, last));
        compare_engines(ctx, network, options, &reduced);
        ab_options_free(options);
        ab_weights_free(weights);
        ab_network_free(network);
    }
    ck_assert_uint_ge(reduced, 8);
    ab_context_free(ctx);
}

/* `count` switches, each with an input that lets `a` win, and then an output for each. */
static ab_network *
switches(ab_context *ctx, unsigned count)
{
    char text[8192] = "";

    for (unsigned i = 0; i < count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "in%u, in%u\na%u, in%u & !b%u\nb%u, !a%u\nout%u, a%u\n", i, i, i, i, i, i, i, i,
                 i);
    return parse(ctx, text);
}

START_TEST(sums_over_countless_attractors_are_exact)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = switches(ctx, 30);
    ab_options *options;
    ab_analysis *analysis;

    CHECK_OK(ctx, ab_options_new(ctx, &options));
    CHECK_OK(ctx,
             ab_options_set_phenotypes(ctx, options, (const char *[]){"out0 & out7 & !b29"}, 1));
    CHECK_OK(ctx, ab_options_set_grouping(ctx, options, "out3,out4"));
    CHECK_OK(ctx, ab_analyze(ctx, network, options, &analysis));
    ck_assert_str_eq(ab_analysis_method(analysis), "reduced");
    ck_assert(ab_analysis_is_exact(analysis));
    ck_assert_double_eq(ab_analysis_figure(analysis, AB_FIGURE_ATTRACTORS), pow(3, 30));
    ck_assert_double_eq_tol(ab_analysis_phenotype_figure(analysis, 0, AB_ATTRACTOR_PROBABILITY),
                            1.0 / 64, 1e-12);
    ck_assert_uint_eq(ab_analysis_group_count(analysis), 4);
    for (size_t g = 0; g < 4; g++)
        ck_assert_double_eq_tol(ab_analysis_group_figure(analysis, g, AB_ATTRACTOR_PROBABILITY),
                                ((double[]){9, 3, 3, 1})[g] / 16, 1e-12);
    ab_analysis_free(analysis);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}

/* Two switches behind long, random chains, of which the inputs cut off some. */
static ab_network *
chained_switches(ab_context *ctx, uint64_t seed)
{
    char text[2048] = "i, i\nj, j\nc0, i & !c13\nout, a ^ d\n"
                      "a, !b & (c12 | !i | a)\nb, !a\nd, !e & (j | !i | c5 | d)\ne, !d\n";

    for (unsigned k = 1; k < 14; k++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "c%u, %sc%u %s %sc%u\n", k,
                 base_random_below(&seed, 4) ? "" : "!", k - 1,
                 base_random_below(&seed, 2) ? "&" : "|", base_random_below(&seed, 2) ? "" : "!",
                 (unsigned)base_random_below(&seed, 14));
    return parse(ctx, text);
}

static void
cover_estimate(struct coverage *coverage, struct ab_estimate estimate, double truth)
{
    cover(coverage, estimate.lower, estimate.upper, truth);
}

struct mixed_coverage {
    struct coverage rows, groups, phenotypes, bounds;
};

static void
cover_mixed(ab_context *ctx, const ab_network *network, const ab_options *options,
            const ab_analysis *exact, struct mixed_coverage *c)
{
    struct ab_request request;
    double worst = 0;

    CHECK_OK(ctx, ab_request_open(ctx, network, options, &request));
    CHECK_OK(ctx, ab_findings_begin(ctx, &request));
    CHECK_OK(ctx, ab_analyze_reduced(ctx, &request,
                                     (struct ab_reduction_terms){1, INFINITY, 1e9, false, false}));
    const struct ab_findings *found = request.findings;
    double bound = found->figures[AB_FIGURE_ERROR_BOUND];
    ck_assert(found->status == AB_OK && bound <= options->tolerance);
    /* A sample of whole trajectories would be larger. */
    if (!found->exact && found->figures[AB_FIGURE_TRAJECTORIES] < pow(options->tolerance, -2)) {
        for (size_t a = 0; a < found->listed_count; a++)
            cover_estimate(&c->rows, found->listed[a].probability,
                           probability_of(exact, found->listed[a].pattern));
        for (size_t g = 0; g < found->group_patterns.count; g++) {
            double truth = probability_of(exact, found->groups[g].pattern);
            cover_estimate(&c->groups, found->groups[g].probability, truth);
            worst = g == 0 ? fabs(found->groups[g].probability.value - truth) : worst;
        }
        cover_estimate(&c->phenotypes, found->phenotypes[0],
                       ab_analysis_phenotype_figure(exact, 0, AB_ATTRACTOR_PROBABILITY));
        cover(&c->bounds, 0, bound, worst);
    }
    ab_findings_free(request.findings);
    ab_request_close(ctx, &request);
}

START_TEST(intervals_hold_where_exact_and_sampled_parts_mix)
{
    struct mixed_coverage coverage = {0};
    ab_context *ctx = ab_context_new();

    ab_context_set_threads(ctx, 1);
    for (unsigned model = 0; model < 12; model++) {
        ab_network *network = chained_switches(ctx, model);
        ab_weights *weights = random_weights(ctx, network, model);
        ab_options *options;
        ab_analysis *exact;

        CHECK_OK(ctx, ab_options_new(ctx, &options));
        ab_options_set_weights(options, weights);
        ab_options_set_tolerance(options, 0.01);
        CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){"out"}, 1));
        CHECK_OK(ctx, ab_options_set_grouping(ctx, options, "a,d"));
        CHECK_OK(ctx, ab_analyze(ctx, network, options, &exact));
        ck_assert_str_eq(ab_analysis_method(exact), "explicit");
        for (unsigned seed = 0; seed < 25; seed++) {
            ab_options_set_seed(options, seed);
            cover_mixed(ctx, network, options, exact, &coverage);
        }
        ab_analysis_free(exact);
        ab_options_free(options);
        ab_weights_free(weights);
        ab_network_free(network);
    }
    ck_assert_double_ge(coverage.bounds.total, 200);
    check_coverage(coverage.rows);
    check_coverage(coverage.groups);
    check_coverage(coverage.phenotypes);
    check_coverage(coverage.bounds);
    ab_context_free(ctx);
}

/* Each variable of a ring needs its two predecessors to turn on, so all of them seldom do. */
START_TEST(intervals_hold_where_a_whole_sample_stops_early)
{
    ab_context *ctx = ab_context_new();
    ab_network *network =
        parse(ctx, "i, i\na, i & e & d\nb, a & e\nc, b & a\nd, c & b\ne, d & c\n");
    struct coverage rows = {0}, groups = {0}, steps = {0};
    ab_options *options;
    ab_analysis *exact;

    ab_context_set_threads(ctx, 1);
    CHECK_OK(ctx, ab_options_new(ctx, &options));
    CHECK_OK(ctx, ab_options_set_grouping(ctx, options, "a"));
    CHECK_OK(ctx, ab_analyze(ctx, network, options, &exact));
    for (unsigned seed = 0; seed < 300; seed++) {
        struct ab_request request;
        ab_options_set_seed(options, seed);
        CHECK_OK(ctx, ab_request_open(ctx, network, options, &request));
        CHECK_OK(ctx, ab_findings_begin(ctx, &request));
        struct ab_sampled_analysis sampled = {.request = &request, .frugal = true};
        CHECK_OK(ctx, ab_sampled_analysis_run(ctx, &sampled));
        const struct ab_findings *found = request.findings;
        ck_assert(found->status == AB_OK && found->figures[AB_FIGURE_ERROR_BOUND] <= 0.005);
        ck_assert_double_lt(found->figures[AB_FIGURE_TRAJECTORIES], 20000);
        for (size_t a = 0; a < found->listed_count; a++)
            cover_estimate(&rows, found->listed[a].probability,
                           probability_of(exact, found->listed[a].pattern));
        for (size_t g = 0; g < found->group_patterns.count; g++)
            cover_estimate(&groups, found->groups[g].probability,
                           probability_of(exact, found->groups[g].pattern));
        double mean = found->figures[AB_FIGURE_EXPECTED_STEPS],
               error = found->figures[AB_FIGURE_STEPS_ERROR];
        cover(&steps, mean - error, mean + error,
              ab_analysis_figure(exact, AB_FIGURE_EXPECTED_STEPS));
        ab_sampled_analysis_clear(&sampled);
        ab_findings_free(request.findings);
        ab_request_close(ctx, &request);
    }
    check_coverage(rows);
    check_coverage(groups);
    check_coverage(steps);
    ab_options_free(options);
    ab_analysis_free(exact);
    ab_network_free(network);
    ab_context_free(ctx);
}

/* Twice, so that the second analysis finds its leaves in the cache. */
static ab_status
analyze_with_cache(ab_context *ctx, const ab_network *network, const ab_options *options)
{
    struct ab_leaf_cache cache = {.lock = PTHREAD_MUTEX_INITIALIZER};
    ab_status status = AB_OK;

    for (int turn = 0; turn < 2 && status == AB_OK; turn++) {
        struct ab_request request;
        status = ab_request_open(ctx, network, options, &request);
        request.leaf_cache = &cache;
        if (status == AB_OK)
            status = ab_analyze_request(ctx, &request);
        if (status == AB_OK) {
            struct ab_estimate found = request.findings->phenotypes[0];
            ck_assert_double_eq_tol(found.value, 0.125, 2 * (found.upper - found.lower));
        }
        ab_findings_free(request.findings);
        ab_request_close(ctx, &request);
    }
    ab_leaf_cache_clear(&cache);
    return status;
}

/* A branch, solved leaves, a sampled one, and too many attractors to list. */
START_TEST(a_failed_allocation_leaks_nothing)
{
    ab_context *ctx = ab_context_new();
    char text[1024] = "i, i\na, i & !b\nb, !a\n", phenotype[256] = "a & r0 | r1 & !r0";
    ab_options *options;

    for (unsigned k = 0; k < 20; k++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), "r%u, r%u\nj%u, j%u\n", k,
                 (k + 1) % 20, k, k);
        snprintf(phenotype + strlen(phenotype), sizeof phenotype - strlen(phenotype), " & j%u", k);
    }
    ab_network *network = parse(ctx, text);
    ab_context_set_threads(ctx, 1);
    CHECK_OK(ctx, ab_options_new(ctx, &options));
    ab_options_set_goal(options, AB_GOAL_PHENOTYPES);
    ab_options_set_tolerance(options, 0.1);
    CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){phenotype}, 1));
    for (int64_t turn = 1;; turn += 1) {
        ab_context_clear_warnings(ctx);
        uint64_t used = ctx->account->used;
        ctx->account->fail_after = turn;
        ab_status status = analyze_with_cache(ctx, network, options);
        ck_assert(status == AB_OK || status == AB_ERR_NO_MEMORY);
        ck_assert_uint_eq(ctx->account->used, used);
        if (ctx->account->fail_after > 0)
            break;
    }
    ctx->account->fail_after = 0;
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}

/*
 * One signal starts twelve races, which end in 4,096 equally likely attractors. So luck alone
 * decides which rows and groups come first, from a sampled part and from the whole network.
 */
START_TEST(the_luckiest_rows_and_groups_hold_their_bounds)
{
    enum {
        RACES = 12,
        SEEDS = 20
    };
    char rules[1024] = "go, 1\n", zeros[2 * RACES + 2] = "", winners[128] = "";
    struct ab_reduction_terms terms = {1, INFINITY, 1e9, false, false};
    ab_context *ctx = ab_context_new();
    unsigned wrong_rows = 0, wrong_groups = 0, positive = 0;
    ab_options *options;
    ab_start *start;

    for (int i = 0; i < RACES; i++) {
        snprintf(rules + strlen(rules), sizeof rules - strlen(rules),
                 "a%d, go & !b%d\nb%d, go & !a%d\n", i, i, i, i);
        snprintf(winners + strlen(winners), sizeof winners - strlen(winners), "%sa%d",
                 i > 0 ? "," : "", i);
    }
    memset(zeros, '0', sizeof zeros - 1);
    ab_network *network = parse(ctx, rules);
    CHECK_OK(ctx, ab_start_parse(ctx, network, zeros, &start));
    CHECK_OK(ctx, ab_options_new(ctx, &options));
    CHECK_OK(ctx, ab_options_set_grouping(ctx, options, winners));
    ab_options_set_start(options, start);
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct ab_request request;
        double row = 0, group = 0;
        ab_options_set_seed(options, seed);
        CHECK_OK(ctx, ab_request_open(ctx, network, options, &request));
        CHECK_OK(ctx, ab_findings_begin(ctx, &request));
        CHECK_OK(ctx, _i == 0 ? ab_analyze_reduced(ctx, &request, terms)
                              : ab_analyze_by_sample(ctx, &request));
        const struct ab_findings *found = request.findings;
        ck_assert(!found->exact && found->group_patterns.count == 1 << RACES);
        for (size_t i = 0; i < 1 << RACES; i++) {
            row = fmax(row, found->listed[i].probability.lower);
            group = fmax(group, found->groups[i].probability.lower);
        }
        wrong_rows += row > ldexp(1, -RACES);
        wrong_groups += group > ldexp(1, -RACES);
        positive += row > 0 && group > 0;
        ab_findings_free(request.findings);
        ab_request_close(ctx, &request);
    }
    /* Each list holds as a whole 19 times in 20. With plain intervals, none would. */
    ck_assert_uint_le(BASE_MAX(wrong_rows, wrong_groups), 4);
    ck_assert_uint_eq(positive, SEEDS);
    ab_options_free(options);
    ab_start_free(start);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, random_networks_match_the_explicit_engine);
    tcase_add_test(tests, wide_parts_match_the_explicit_engine);
    tcase_add_test(tests, sums_over_countless_attractors_are_exact);
    tcase_add_test(tests, intervals_hold_where_exact_and_sampled_parts_mix);
    tcase_add_test(tests, intervals_hold_where_a_whole_sample_stops_early);
    tcase_add_loop_test(tests, the_luckiest_rows_and_groups_hold_their_bounds, 0, 2);
    tcase_add_test(tests, a_failed_allocation_leaks_nothing);
}
