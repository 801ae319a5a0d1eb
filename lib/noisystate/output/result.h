#ifndef NS_OUTPUT_RESULT_H
#define NS_OUTPUT_RESULT_H

#include "rules/learn.h"

#define NS_GENE_FIGURES (NS_GENE_OPEN_ROWS + 1)

struct ns_result {
    ns_data *data;
    struct ns_source structure_source;
    ns_method method;
    ns_levels levels;
    ns_measurement measurement;
    ns_relation relation;
    bool log_scale, heavy_tails, uses_structure, shares_evidence, converged;
    unsigned steps;

    uint8_t *states;
    double *probabilities;
    double *entropies;

    uint8_t *calls;
    double *figures; /* figure by figure, and within each gene by gene */
    struct ns_regulators *regulators;

    /* Only from rule learning. */
    struct ns_rules learned;
    struct base_names identifiers; /* the genes' names as a .bnet file can hold them */
    char *rules;
    size_t *rule_starts;
};

static inline bool
ns_is_counted(ns_measurement measurement)
{
    return measurement == NS_MEASUREMENT_COUNTS || measurement == NS_MEASUREMENT_NORMALISED_COUNTS;
}

static inline double *
ns_figure(const ns_result *result, ns_gene_figure figure, size_t gene)
{
    return &result->figures[figure * result->data->genes.count + gene];
}

/* Allocates the states and the probabilities. */
ns_status ns_result_allocate_cells(ns_context *ctx, ns_result *result);

/* Makes the identifiers and the rules, from the tables. */
ns_status ns_result_make_rules(ns_context *ctx, ns_result *result);

void ns_write_bnet(struct base_text *text, const ns_result *result);

#endif
