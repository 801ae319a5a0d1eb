/*
 * Each value as one byte: its bin among its gene's. A likelihood is then computed once for a bin
 * and looked up for a value, so that the cost of a measurement model does not grow with the cells.
 */
#ifndef NS_GRADED_BINS_H
#define NS_GRADED_BINS_H

#include "graded/survey.h"

enum {
    NS_MOST_BINS = 256,
    NS_MISSING_BIN = 0,
    NS_ZERO_BIN = 1 /* empty, unless zeros may be dropouts */
};

/* Counts are binned by count and by depth, other values in ascending order. */
struct ns_bin {
    double size, mean, variance, depth;
};

struct ns_bins {
    const struct ns_problem *problem;
    const struct ns_survey *survey;
    size_t genes, samples;
    bool log_scale; /* the bins are of log2(value + log_shift) - log_origin */
    double log_shift, log_origin;

    uint8_t *codes;     /* gene by gene, in the order of the samples */
    struct ns_bin *all; /* `room` for each gene */
    size_t room;
    size_t *starts; /* of each gene in an array with an element for each bin, and its length */
};

static inline size_t
ns_bin_count(const struct ns_bins *bins, size_t gene)
{
    return bins->starts[gene + 1] - bins->starts[gene];
}

static inline const struct ns_bin *
ns_gene_bins(const struct ns_bins *bins, size_t gene)
{
    return bins->all + gene * bins->room;
}

/* A pass over a gene's bins, in the nanoseconds a sample that ns_each_gene() wants. */
static inline double
ns_bin_cost(const struct ns_bins *bins)
{
    return 15 * (double)bins->starts[bins->genes] / ((double)bins->genes * (double)bins->samples);
}

/* Clear the bins after a failure too. */
ns_status ns_bins_init(ns_context *ctx, const struct ns_problem *problem,
                       const struct ns_survey *survey, struct ns_bins *bins);
void ns_bins_clear(struct ns_bins *bins);

/* Takes a level back to the units of the data. */
double ns_bins_unscale(const struct ns_bins *bins, double level);

/* The log-likelihood of a gene's continuous values as one Gaussian, gamma or log-normal hump. */
double ns_hump_likelihood(const struct ns_bins *bins, size_t gene);

/* The logarithm of the gamma function, within 1e-4. */
double ns_log_gamma(double x);

#endif
