/* The inside of options and results, for the engines that fill them. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "base/names.h"
#include "network/phenotypes.h"
#include "sampling/interval.h"

#include <asyncbool/analysis.h>

enum {
    AB_FIGURE_COUNT = AB_FIGURE_STEPS_LOWER + 1,
    AB_ATTRACTOR_COUNTS = AB_ATTRACTOR_STRONG_BASIN + 1
};

struct ab_options {
    ab_goal goal;
    ab_start *start;
    ab_weights *weights;
    ab_chain_kind chain;
    ab_engine engine;
    double tolerance, effort;
    uint64_t seed, limit;
    ab_at_limit at_limit;
    char *grouping;
    char **phenotypes; /* one block, with the texts */
    size_t phenotype_count;
};

/* Checks the options, which may be NULL, and fills in the effort. The copy borrows from them. */
ab_status ab_options_resolve(ab_context *ctx, const ab_options *given, ab_options *options);

/* What resolved options ask of a sample. */
struct ab_sample_terms {
    double tolerance;
    uint32_t size;
    double effort;        /* raised for a network of over 100 variables */
    double sample_effort; /* and again for a sample beyond the default size */
};

ab_status ab_options_sample(ab_context *ctx, const ab_options *options, const ab_network *network,
                            struct ab_sample_terms *terms);

/* Whether a cheaper engine should be tried after this status. */
static inline bool
ab_too_costly(ab_status status)
{
    return status == AB_ERR_TOO_LARGE || status == AB_ERR_NO_MEMORY;
}

/* An attractor, or a group of them. */
struct ab_listed {
    const char *pattern;
    struct ab_estimate probability;
    double counts[AB_ATTRACTOR_COUNTS];
    char **digits; /* NULL, or those of each count from 2^53 */
};

/* Figures are NaN until an engine sets them. */
struct ab_analysis {
    const char *method;
    bool exact;
    ab_status status;
    double figures[AB_FIGURE_COUNT];
    char *digits[AB_FIGURE_COUNT]; /* of a count from 2^53 */
    size_t listed_count;
    struct ab_listed *listed;
    char *patterns;
    struct base_names group_patterns;
    struct ab_listed *groups;
    size_t group_capacity;
    size_t phenotype_count;
    struct ab_estimate *phenotypes;
};

/* One call of ab_analyze(). */
struct ab_request {
    const ab_network *network;
    ab_options options;
    ab_start *start; /* resolved */
    char *grouping;  /* a pattern: '-' for a variable outside it; NULL for none */
    struct ab_phenotypes phenotypes;
    ab_analysis *result;
};

/* Refuses a network whose states cannot all be enumerated, with the size that they need. */
ab_status ab_check_whole(ab_context *ctx, const ab_network *network, ab_goal goal);

/* Fills the result from a graph. */
ab_status ab_analyze_graph(ab_context *ctx, const struct ab_request *request,
                           const ab_graph *graph);

/* Finds the attractors symbolically and, where the inputs leave a choice of them, samples. */
ab_status ab_analyze_by_sample(ab_context *ctx, struct ab_request *request);

/* Makes room for the rows and their patterns, and leaves every figure in them NaN. */
ab_status ab_analysis_make_rows(ab_context *ctx, ab_analysis *analysis, size_t count,
                                size_t variables);

/* Puts the most probable rows first, and rows that are equally so in the order of their patterns.
 */
ab_status ab_rank_rows(ab_context *ctx, struct ab_listed *rows, size_t count);

/* Sets a count from its value and, from 2^53, its digits. */
ab_status ab_analysis_set_count(ab_context *ctx, ab_analysis *analysis, ab_figure figure,
                                double value, const char *digits);
ab_status ab_listed_set_count(ab_context *ctx, struct ab_listed *listed, ab_attractor_figure figure,
                              double value, const char *digits);

/*
 * If `status` is a limit at which the options keep a result, marks that as partial, warns with
 * the context's message, and lifts the time limit for what little remains. Otherwise returns it.
 */
ab_status ab_keep_at_limit(ab_context *ctx, const struct ab_request *request, ab_status status);

/* A probability that is certain to be within `bound` of a value. */
static inline struct ab_estimate
ab_estimate_within(double value, double bound)
{
    return (struct ab_estimate){value, value - bound < 0 ? 0 : value - bound,
                                value + bound > 1 ? 1 : value + bound};
}

/* Groups. Each of these two sets the request's grouping. */
ab_status ab_grouping_parse(ab_context *ctx, struct ab_request *request, const char *names);
ab_status ab_grouping_choose(ab_context *ctx, struct ab_request *request);

/* Groups the rows by their probabilities or, if there are `hits` for each, by those. */
ab_status ab_group_rows(ab_context *ctx, const struct ab_request *request, const double *hits);

#endif
