#include "plan/budget.h"

#include "network/network.h"

#include <math.h>

#define STATES(count) (AB_COST_OF_STATE * (count))
#define SECONDS(count) (1e9 * (count))

/* For an effort of 1. */
static const double budgets[] = {
    [AB_BUDGET_ALL_STATES] = STATES(0x1p28),
    [AB_BUDGET_REACHED] = STATES(0x1p24),
    /* Screens and reprogramming analyse many times over, so each gets as long as a sample takes. */
    [AB_BUDGET_PHENOTYPE_ALL_STATES] = STATES(0x1p20),
    [AB_BUDGET_PHENOTYPE_REACHED] = STATES(0x1p19),
    /* Up to these, all states are listed without a look at whether a decomposition is cheaper. */
    [AB_BUDGET_QUICK_ALL_STATES] = SECONDS(1),
    [AB_BUDGET_QUICK_PHENOTYPES] = STATES(0x1p16),
    [AB_BUDGET_FEW_STATES] = STATES(0x1p11), /* all or in reach, for one analysis of many */
    /* Of a decomposition, where the other choice is a sample. */
    [AB_BUDGET_LEAVES] = SECONDS(1),
    [AB_BUDGET_PHENOTYPE_LEAVES] = STATES(0x1p17),
    [AB_BUDGET_GROUPS] = SECONDS(1),
    [AB_BUDGET_UNASKED_GROUPS] = SECONDS(0.04),
    [AB_BUDGET_FORECAST] = SECONDS(0.1), /* the search that tells whether an answer will be exact */
    [AB_BUDGET_COURSE] = STATES(0x1p24),
    [AB_BUDGET_STATES_IN_PLAY] = STATES(0x1p21), /* for each word of a state */
    /* Past both of these, decision diagrams usually explain a region sooner. */
    [AB_BUDGET_REGION_ALL_STATES] = STATES(0x1p24),
    [AB_BUDGET_REGION_REACHED] = STATES(0x1p18),
    /* What diagrams may list: attractors, to find a named one, and a rule's regulators' values. */
    [AB_BUDGET_NAMED_ATTRACTORS] = STATES(0x1p22),
    [AB_BUDGET_REGION_PATTERNS] = STATES(0x1p26),
    /* The states of an attractor that is a start, and the attractors that reprogramming follows. */
    [AB_BUDGET_START_ATTRACTOR] = STATES(0x1p18),
    [AB_BUDGET_FOLLOWED_ATTRACTORS] = STATES(0x1p12),
    /* A list without a limit is counted on diagrams before it grows past this. */
    [AB_BUDGET_UNCOUNTED_LIST] = STATES(0x1p22),
    [AB_BUDGET_COUNTING] = SECONDS(0.32),
    [AB_BUDGET_ATTRACTOR_SEARCH] = SECONDS(1.92),
    [AB_BUDGET_SUCCESSION] = SECONDS(10),
    [AB_BUDGET_PROOF] = SECONDS(1.92), /* that one intervention makes a phenotype certain */
    /* Under synchronous update: a table of all states, which gives the basins; a start's states. */
    [AB_BUDGET_UNASKED_BASINS] = SECONDS(3e-4),
    [AB_BUDGET_SYNCHRONOUS_BASINS] = SECONDS(0.3),
    [AB_BUDGET_SYNCHRONOUS_START] = STATES(0x1p20),
    [AB_BUDGET_PATH] = SECONDS(1), /* for the last turn of each method */
    [AB_BUDGET_FATES] = SECONDS(0.32),
    [AB_BUDGET_SAMPLE] = SECONDS(4),
    [AB_BUDGET_LONGEST_RUNS] = SECONDS(0.5),
    [AB_BUDGET_TIME_AVERAGES] = SECONDS(1),
    /* Of all attractors together: beside a sample, and once runs have failed to mix. */
    [AB_BUDGET_SOLVED_ATTRACTORS] = STATES(0x1p16),
    [AB_BUDGET_SLOW_ATTRACTORS] = STATES(0x1p20),
    [AB_BUDGET_COURSE_SAMPLE] = SECONDS(20),
    [AB_BUDGET_NO_LIMIT] = INFINITY,
};

/* Of a sample. */
#define LEAST_TOLERANCE 1e-4
#define LEAST_SAMPLE 100

/* A sample's budget grows with the variables, from the first number to the second. */
#define NARROW_NETWORK 100.0
#define WIDE_NETWORK 400.0

double
ab_budget(enum ab_budget budget, double effort)
{
    return budgets[budget] * effort;
}

/* A 95% half-width is at most 0.98 over the root of the trajectories. */
double
ab_trajectories_for(double tolerance)
{
    return round(1 / (tolerance * tolerance));
}

ab_status
ab_options_sample(ab_context *ctx, const ab_options *options, const ab_network *network,
                  struct ab_sample_terms *terms)
{
    double tolerance = options->tolerance != 0 ? options->tolerance : AB_DEFAULT_TOLERANCE;
    double size = BASE_MAX(ab_trajectories_for(tolerance), LEAST_SAMPLE);
    double width = BASE_MIN(BASE_MAX(network->variable_count, NARROW_NETWORK), WIDE_NETWORK);

    if (tolerance < LEAST_TOLERANCE)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "this needs a sample, whose tolerance must be at least %g, not %g",
                         LEAST_TOLERANCE, tolerance);
    terms->tolerance = tolerance;
    terms->size = (uint32_t)size;
    terms->effort = options->effort * width / NARROW_NETWORK;
    terms->sample_effort =
        terms->effort * BASE_MAX(size / ab_trajectories_for(AB_DEFAULT_TOLERANCE), 1);
    return AB_OK;
}
