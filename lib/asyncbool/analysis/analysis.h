/* What the engines find out about the attractors, before it is ranked and put in tables. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "base/names.h"
#include "plan/plan.h"
#include "sampling/interval.h"

#include <asyncbool/analysis.h>

enum {
    AB_MOST_UNGROUPED = 1000, /* attractors, unless groups are asked for */
    AB_FIGURE_COUNT = AB_FIGURE_STEPS_LOWER + 1,
    AB_ATTRACTOR_COUNTS = AB_ATTRACTOR_STRONG_BASIN + 1
};

/* An attractor, or a group of them. */
struct ab_listed {
    const char *pattern;
    struct ab_estimate probability;
    double counts[AB_ATTRACTOR_COUNTS];
    char **digits; /* NULL, or those of each count from 2^53 */
};

/* Figures are NaN until an engine sets them. */
struct ab_findings {
    const char *method;
    bool exact;
    bool plan_given_up; /* a decomposition ran out of its budget */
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
    struct ab_attractors *unfinished_search; /* or NULL; it has the trap spaces */
};

/* Sets the request's findings, which are for ab_findings_free() even after a failure. */
ab_status ab_analyze_request(ab_context *ctx, struct ab_request *request);

/* The engine that an analysis begins with, and whether a decomposition would be exact. */
ab_status ab_analysis_forecast(ab_context *ctx, struct ab_request *request, ab_engine *engine,
                               bool *reduced);

/* Gives the request empty findings, in place of any that it had. */
ab_status ab_findings_begin(ab_context *ctx, struct ab_request *request);
void ab_findings_free(struct ab_findings *findings);

/* Fills the findings from a graph. */
ab_status ab_analyze_graph(ab_context *ctx, const struct ab_request *request,
                           const ab_graph *graph);

/* Finds the attractors symbolically and, where the inputs leave a choice of them, samples. */
ab_status ab_analyze_by_sample(ab_context *ctx, struct ab_request *request);

/* Makes room for the rows and their patterns, and leaves every figure in them NaN. */
ab_status ab_findings_make_rows(ab_context *ctx, struct ab_findings *findings, size_t count,
                                size_t variables);

/* Sets a count from its value and, from 2^53, its digits. */
ab_status ab_findings_set_count(ab_context *ctx, struct ab_findings *findings, ab_figure figure,
                                double value, const char *digits);
ab_status ab_listed_set_count(ab_context *ctx, struct ab_listed *listed, ab_attractor_figure figure,
                              double value, const char *digits);

/* ab_keep_partial() for the request's result. */
static inline ab_status
ab_keep_at_limit(ab_context *ctx, const struct ab_request *request, ab_status status)
{
    return ab_keep_partial(ctx, &request->options, status, &request->findings->status);
}

/* A probability that is certain to be within `bound` of a value. */
static inline struct ab_estimate
ab_estimate_within(double value, double bound)
{
    return (struct ab_estimate){value, value - bound < 0 ? 0 : value - bound,
                                value + bound > 1 ? 1 : value + bound};
}

/* Gives the request a grouping by the outputs. */
ab_status ab_grouping_choose(ab_context *ctx, struct ab_request *request);

/* Lists the grouping's variables as literals, which are for base_free() even after a failure. */
ab_status ab_grouping_read(const struct ab_request *request, struct ab_circuit *circuit,
                           ab_literal **variables, uint32_t *count);

/* Groups a finished list of all attractors, unless it has groups, phenotypes or no outputs. */
ab_status ab_group_by_outputs(ab_context *ctx, struct ab_request *request);

/* Finds or adds the group that has a pattern, which need not be terminated. */
ab_status ab_group_find(ab_context *ctx, const struct ab_request *request, const char *pattern,
                        uint32_t *group);

/* What a sample says of the rows. */
struct ab_row_hits {
    const double *hits;        /* of each; NaN for one whose probability is known */
    struct ab_evidence others; /* of all the others together; its hits are not read */
};

/* Groups the rows by their probabilities or, unless `sample` is NULL, by that. */
ab_status ab_group_rows(ab_context *ctx, const struct ab_request *request,
                        const struct ab_row_hits *sample);

/* Sets the figure of all the network's states. */
ab_status ab_findings_count_states(ab_context *ctx, const ab_network *network,
                                   struct ab_findings *findings);

#endif
