/* Every interval of a forced sample is held against the exact answer, on misleading networks. */
#include "engines/coverage.h"
#include "engines/misleading.h"
#include "support/main.h"

#include <math.h>
#include <string.h>

enum {
    SEEDS = 12
};

struct coverages {
    struct coverage rows, sums, groups, phenotypes, steps, courses, screens;
    unsigned partial, one_sided;
};

static double
probability(const ab_analysis *analysis, size_t row)
{
    return ab_analysis_attractor_figure(analysis, row, AB_ATTRACTOR_PROBABILITY);
}

static void
cover_rows(struct coverages *c, const ab_analysis *sampled, const ab_analysis *exact)
{
    for (size_t a = 0; a < ab_analysis_listed(sampled); a++) {
        size_t row = 0;
        while (strcmp(ab_analysis_pattern(exact, row), ab_analysis_pattern(sampled, a)) != 0)
            row++;
        double lower = ab_analysis_attractor_figure(sampled, a, AB_ATTRACTOR_LOWER);
        double upper = ab_analysis_attractor_figure(sampled, a, AB_ATTRACTOR_UPPER);
        cover(&c->rows, lower - 1e-9, upper + 1e-9, probability(exact, row));
        ck_assert(lower <= probability(sampled, a) && probability(sampled, a) <= upper);
    }
    for (size_t g = 0; g < ab_analysis_group_count(sampled); g++)
        for (size_t h = 0; h < ab_analysis_group_count(exact); h++)
            if (!strcmp(ab_analysis_group_pattern(sampled, g), ab_analysis_group_pattern(exact, h)))
                cover(&c->groups, ab_analysis_group_figure(sampled, g, AB_ATTRACTOR_LOWER) - 1e-9,
                      ab_analysis_group_figure(sampled, g, AB_ATTRACTOR_UPPER) + 1e-9,
                      ab_analysis_group_figure(exact, h, AB_ATTRACTOR_PROBABILITY));
}

static double
sum_where_on(const ab_analysis *analysis, size_t variable)
{
    double sum = 0;

    for (size_t a = 0; a < ab_analysis_listed(analysis); a++)
        sum += ab_analysis_pattern(analysis, a)[variable] == '1' ? probability(analysis, a) : 0;
    return sum;
}

static void
cover_analysis(ab_context *ctx, const ab_network *network, ab_options *options[2],
               struct coverages *c)
{
    ab_analysis *sampled, *exact;

    CHECK_OK(ctx, ab_analyze(ctx, network, options[0], &sampled));
    CHECK_OK(ctx, ab_analyze(ctx, network, options[1], &exact));
    double bound = ab_analysis_figure(sampled, AB_FIGURE_ERROR_BOUND);
    double steps = ab_analysis_figure(exact, AB_FIGURE_EXPECTED_STEPS);

    cover_rows(c, sampled, exact);
    for (size_t v = 0; v < ab_network_variable_count(network); v++)
        cover(&c->sums, sum_where_on(sampled, v) - bound, sum_where_on(sampled, v) + bound,
              sum_where_on(exact, v));
    for (size_t i = 0; i < 2; i++)
        cover_phenotype(&c->phenotypes, sampled, i,
                        ab_analysis_phenotype_figure(exact, i, AB_ATTRACTOR_PROBABILITY));
    if (isnan(ab_analysis_figure(sampled, AB_FIGURE_EXPECTED_STEPS))) {
        cover(&c->steps, ab_analysis_figure(sampled, AB_FIGURE_STEPS_LOWER), INFINITY, steps);
        c->one_sided++;
    } else {
        cover_steps(&c->steps, sampled, steps);
    }
    c->partial += ab_analysis_status(sampled) != AB_OK;
    ab_analysis_free(sampled);
    ab_analysis_free(exact);
}

static void
cover_course(ab_context *ctx, const ab_network *network, ab_options *options[2],
             struct coverage *coverage)
{
    ab_course *courses[2];

    for (int i = 0; i < 2; i++)
        CHECK_OK(ctx, ab_course_run(ctx, network, options[i], (double[]){0.3, 2}, 2, &courses[i]));
    double bound = ab_course_error_bound(courses[0]);
    for (size_t i = 0; i < 2 * ab_course_column_count(courses[0]); i++)
        cover(coverage, ab_course_values(courses[0])[i] - bound,
              ab_course_values(courses[0])[i] + bound, ab_course_values(courses[1])[i]);
    ab_course_free(courses[0]);
    ab_course_free(courses[1]);
}

static void
cover_screen(ab_context *ctx, const struct model *m, const ab_network *network,
             ab_options *options[2], struct coverage *coverage)
{
    ab_screen *screens[2];
    double lower[3], upper[3], truth[3];
    size_t row;

    for (int i = 0; i < 2; i++) {
        CHECK_OK(ctx, ab_screen_new(ctx, network, options[i], &screens[i]));
        for (int k = 0; k < 2; k++)
            CHECK_OK(ctx, ab_screen_add(ctx, screens[i], m->perturbations[k], &row));
        CHECK_OK(ctx, ab_screen_run(ctx, screens[i], NULL, 0));
    }
    for (size_t i = 0; i < 2; i++) {
        ab_screen_column(screens[0], i, AB_COLUMN_LOWER, lower);
        ab_screen_column(screens[0], i, AB_COLUMN_UPPER, upper);
        ab_screen_column(screens[1], i, AB_COLUMN_PROBABILITY, truth);
        for (row = 0; row < 3; row++)
            cover(coverage, lower[row], upper[row], truth[row]);
    }
    ab_screen_free(screens[0]);
    ab_screen_free(screens[1]);
}

START_TEST(every_interval_holds)
{
    ab_context *ctx = ab_context_new();
    struct coverages c = {0};

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct model m;
        ab_network *network = misleading_network(ctx, (unsigned)_i, seed, &m);
        ab_options *options[] = {model_options(ctx, &m, network, seed, false),
                                 model_options(ctx, &m, network, seed, true)};
        cover_analysis(ctx, network, options, &c);
        if (seed % 3 == 0)
            cover_course(ctx, network, options, &c.courses);
        if (seed % 3 == 1)
            cover_screen(ctx, &m, network, options, &c.screens);
        ab_options_free(options[0]);
        ab_options_free(options[1]);
        ab_network_free(network);
    }
    const struct coverage kinds[] = {c.rows,  c.sums,    c.groups, c.phenotypes,
                                     c.steps, c.courses, c.screens};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
        if (kinds[k].total >= 10)
            check_coverage(kinds[k]);
    check_coverage(_i < LATCH_FAMILIES ? c.phenotypes : _i < FIRST_LONG_FAMILY ? c.rows : c.steps);

    /* Bounds that are always wide would hold too. */
    ck_assert_uint_lt(c.partial, _i == LATCH_FAMILIES ? 1 : SEEDS);
    ck_assert_uint_lt(c.one_sided, _i < FIRST_LONG_FAMILY ? 1 : SEEDS);
    ab_context_free(ctx);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_interval_holds, 0, FAMILIES);
}
