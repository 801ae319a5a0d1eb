/* How often the intervals of samples hold the truth. */
#ifndef TESTS_ENGINES_COVERAGE_H
#define TESTS_ENGINES_COVERAGE_H

#include "support/naive.h"

struct coverage {
    double held, total;
};

ab_options *sampling_options(ab_context *ctx, uint64_t seed, double tolerance);

/* No miss may be gross. Intervals of one point do not count, or they would flatter the rate. */
void cover(struct coverage *coverage, double lower, double upper, double truth);
void cover_steps(struct coverage *coverage, const ab_analysis *analysis, double truth);
void cover_phenotype(struct coverage *coverage, const ab_analysis *analysis, size_t i,
                     double truth);

/* At least 95%, less three standard errors. */
void check_coverage(struct coverage coverage);

#endif
