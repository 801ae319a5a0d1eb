#include "engines/coverage.h"

#include <math.h>

ab_options *
sampling_options(ab_context *ctx, uint64_t seed, double tolerance)
{
    ab_options *options;

    CHECK_OK(ctx, ab_options_new(ctx, &options));
    ab_options_set_engine(options, AB_ENGINE_SAMPLING);
    ab_options_set_seed(options, seed);
    ab_options_set_tolerance(options, tolerance);
    return options;
}

void
cover(struct coverage *coverage, double lower, double upper, double truth)
{
    double miss = fmax(lower - truth, truth - upper);

    ck_assert_msg(miss <= upper - lower + 2e-6, "%g is far from [%g, %g]", truth, lower, upper);
    coverage->total += upper - lower > 2e-6;
    coverage->held += upper - lower > 2e-6 && miss <= 0;
}

void
cover_steps(struct coverage *coverage, const ab_analysis *analysis, double truth)
{
    double steps = ab_analysis_figure(analysis, AB_FIGURE_EXPECTED_STEPS);
    double error = ab_analysis_figure(analysis, AB_FIGURE_STEPS_ERROR);

    cover(coverage, steps - error, steps + error, truth);
}

void
cover_phenotype(struct coverage *coverage, const ab_analysis *analysis, size_t i, double truth)
{
    cover(coverage, ab_analysis_phenotype_figure(analysis, i, AB_ATTRACTOR_LOWER),
          ab_analysis_phenotype_figure(analysis, i, AB_ATTRACTOR_UPPER), truth);
}

void
check_coverage(struct coverage coverage)
{
    ck_assert_double_ge(coverage.total, 10);
    ck_assert_double_ge(coverage.held / coverage.total, 0.95 - 3 * sqrt(0.0475 / coverage.total));
}
