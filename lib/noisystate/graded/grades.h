/*
 * The measurement model. A gene's expression in a sample has one of NS_LANES grades, evenly spaced
 * from its low level to its high one, and the gene is on in the upper half. So a distribution over
 * the grades, or their likelihoods, are one vector.
 */
#ifndef NS_GRADED_GRADES_H
#define NS_GRADED_GRADES_H

#include "graded/bins.h"

#include <math.h>

#define NS_TOP (NS_LANES - 1)

/* How far each grade is from low to high. */
#define NS_HEIGHTS ((ns_lanes){0, 1, 2, 3, 4, 5, 6, 7} / NS_TOP)
#define NS_UPPER_GRADES ((ns_lanes){0, 0, 0, 0, 1, 1, 1, 1})
#define NS_MIDDLE_GRADES ((ns_lanes){0, 1, 1, 1, 1, 1, 1, 0})

/* Keeps a grade that the model rules out from giving 0 / 0. */
#define NS_TINY 1e-30

BASE_INLINE ns_lanes
ns_normalised(ns_lanes weights)
{
    return weights * (1 / ns_sum(weights));
}

struct ns_grades_model {
    bool is_shared; /* the genes have one high level, and nearly one low level */
    bool is_graded; /* else only the lowest and the highest grade occur */
};

/* Sums over a gene's values, each divided among the grades. */
struct ns_grade_sums {
    ns_lanes all, zeros;
    ns_lanes weight; /* of the other values but outliers; for counts, of their depths */
    ns_lanes first;  /* of their distances from the grade; of the counts */
    ns_lanes second; /* of the squares of these; of count * (count - 1) */
    ns_lanes depth_squares;
};

struct ns_gene_grades {
    ns_lanes shares; /* of its samples that have each grade */
    struct ns_grade_sums sums;
    double low, high;
    double variances[2], dropouts[2]; /* at the low level and at the high one */
    double dispersion;                /* of counts: their variance is mean + dispersion * mean^2 */
};

struct ns_grades {
    ns_lanes shares; /* over all genes */
    const struct ns_bins *bins;
    struct ns_grades_model model;
    struct ns_gene_grades *genes;

    /* For each bin: the grades' likelihoods, over the largest; its logarithm; is it an outlier? */
    ns_lanes *likelihoods;
    double *peaks;
    bool *outliers;
};

/* What is expected of a gene's grades in a few samples, before they are seen. */
BASE_INLINE ns_lanes
ns_grades_prior(const struct ns_grades *grades, size_t gene)
{
    return (grades->genes[gene].shares + grades->shares) / 2;
}

/* The distribution of the grades in a bin, from the gene's own values alone. */
BASE_INLINE ns_lanes
ns_bin_grades(const struct ns_grades *grades, size_t gene, size_t bin)
{
    return ns_normalised(grades->genes[gene].shares *
                         grades->likelihoods[grades->bins->starts[gene] + bin]);
}

/* Added to logarithms, it rules out the grades that the model lacks. */
BASE_INLINE ns_lanes
ns_ruled_out(const struct ns_grades *grades)
{
    return (grades->model.is_graded ? 0 : -1 / NS_TINY) * NS_MIDDLE_GRADES;
}

/* A product of many numbers, which starts as {1, 0}. */
struct ns_product {
    double factor, logs;
};

BASE_INLINE void
ns_multiply(struct ns_product *product, double factor)
{
    product->factor *= factor;
    if (product->factor < 1e-200 || product->factor > 1e200)
        *product = (struct ns_product){1, product->logs + log(product->factor)};
}

/* Fits the levels to each gene's values alone. Clear the grades after a failure too. */
ns_status ns_grades_init(ns_context *ctx, const struct ns_bins *bins, struct ns_grades_model model,
                         struct ns_grades *grades);
void ns_grades_clear(struct ns_grades *grades);

/* Estimates the levels and shares from the genes' sums. The bins must then be weighed again. */
void ns_grades_update(struct ns_grades *grades);

/* Fills in the likelihoods of all bins. */
ns_status ns_grades_weigh(ns_context *ctx, const struct ns_grades *grades);

/* The expression above which a gene is on. */
double ns_grades_boundary(const struct ns_grades *grades, size_t gene);

/* Fills in the likelihoods of a gene's bins. */
typedef void ns_weigh_bins_fn(const struct ns_grades *grades, size_t gene);
BASE_SIMD_DECLARE(ns_weigh_bins_fn, ns_weigh_bins);

/* Fills in a gene's sums from each bin's weights of the grades. If these are 0, or `weights` is
 * NULL, it goes by the gene's shares. */
typedef void ns_sum_bins_fn(const struct ns_grades *grades, size_t gene, const ns_lanes *weights);
BASE_SIMD_DECLARE(ns_sum_bins_fn, ns_sum_bins);

/* For each bin of a gene, the probability of being on given each grade. */
typedef void ns_call_bins_fn(const struct ns_grades *grades, size_t gene, ns_lanes *on);
BASE_SIMD_DECLARE(ns_call_bins_fn, ns_call_bins);

BASE_INLINE ns_lanes
ns_grade_means(const struct ns_gene_grades *own)
{
    return own->low + (own->high - own->low) * NS_HEIGHTS;
}

/* A grade in between stands for the stretch around it. */
BASE_INLINE ns_lanes
ns_grade_variances(const struct ns_gene_grades *own)
{
    double step = (own->high - own->low) / NS_TOP;

    return own->variances[0] + (own->variances[1] - own->variances[0]) * NS_HEIGHTS +
           step * step / 6 * NS_MIDDLE_GRADES;
}

#endif
