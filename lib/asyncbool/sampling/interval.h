/* 95% confidence intervals. */
#ifndef SAMPLING_INTERVAL_H
#define SAMPLING_INTERVAL_H

#include "base/library.h"

#include <math.h>

#define AB_Z95 1.959963984540054

/* One sample in twenty misses an event that it should meet this often. */
#define AB_UNSEEN_HITS 3.0

/* A mean is as good as normal once its spread is this many times what those events could add. */
#define AB_NORMAL_SPREAD 8

/* Durations are skewed, so a normal interval for their mean holds a little too seldom without this.
 */
#define AB_SKEW_MARGIN 1.03

struct ab_estimate {
    double value, lower, upper;
};

/*
 * The lower end of Wilson's interval. That is too high for the first few hits, where the Poisson
 * bound takes its place (Brown, Cai and DasGupta 2001).
 */
static inline double
ab_lower_bound(double hits, double trials)
{
    static const double poisson[] = {0, 0.0512, 0.355, 0.817};
    double z2 = AB_Z95 * AB_Z95;

    if (hits < 1)
        return 0;
    double wilson =
        (hits + z2 / 2 - AB_Z95 * sqrt(hits * BASE_MAX(1 - hits / trials, 0) + z2 / 4)) /
        (trials + z2);
    return hits < 4 ? BASE_MIN(wilson, poisson[(int)hits] / trials) : wilson;
}

/* A share, from trials that hit, that missed, and that are `open`: they could be either. */
static inline struct ab_estimate
ab_estimate_share(double hits, double open, double trials)
{
    return (struct ab_estimate){hits / trials, ab_lower_bound(hits, trials),
                                1 - ab_lower_bound(trials - hits - open, trials)};
}

/*
 * The same for something that is listed only because a trial hit it. That hit is no evidence: among
 * a billion rare things, some are always hit.
 */
static inline struct ab_estimate
ab_estimate_found_share(double hits, double open, double trials)
{
    struct ab_estimate estimate = ab_estimate_share(hits, open, trials);

    estimate.lower = ab_lower_bound(hits - 1, trials - 1);
    return estimate;
}

/* A probability of which some is known, and the rest is a share of the `part` that trials stand
 * for. */
struct ab_evidence {
    double known, part;
    double hits, open, trials;
};

static inline struct ab_estimate
ab_estimate_from(struct ab_evidence e)
{
    struct ab_estimate share =
        e.trials > 0 ? ab_estimate_share(e.hits, e.open, e.trials) : (struct ab_estimate){0, 0, 1};

    return (struct ab_estimate){e.known + e.part * share.value, e.known + e.part * share.lower,
                                e.known + e.part * share.upper};
}

/*
 * The top rows of a long list that is sorted by probability are also the luckiest. This lowers a
 * row's bound so that it holds even so, though not past the `error` that holds for any row.
 */
struct ab_estimate ab_estimate_ranked(struct ab_estimate estimate, struct ab_evidence evidence,
                                      double error);

/* A share, for a row of such a list. */
static inline struct ab_estimate
ab_estimate_top_share(double hits, double open, double trials)
{
    struct ab_evidence evidence = {0, 1, hits, open, trials};

    return ab_estimate_ranked(ab_estimate_from(evidence), evidence, 1);
}

static inline double
ab_estimate_error(struct ab_estimate estimate)
{
    return BASE_MAX(estimate.value - estimate.lower, estimate.upper - estimate.value);
}

/* The most that one trial's variance may be, in any sum of outcomes, given the commonest one. */
static inline double
ab_largest_variance(double most_hits, double trials)
{
    double share = BASE_MAX(ab_lower_bound(most_hits, trials), 0.5);

    return share * (1 - share);
}

/* The most that any share of a sample may be off by. */
static inline double
ab_sample_error(double open, double trials)
{
    return fmin(AB_Z95 / 2 / sqrt(trials) + open / trials, 1);
}

/* The same for any sum of outcomes from these trials, whose hits are those of the commonest. */
static inline double
ab_evidence_error(struct ab_evidence e)
{
    if (e.trials == 0)
        return e.part;
    /* Wilson's interval reaches further to one side, by less than the second term. */
    double error = AB_Z95 * sqrt(ab_largest_variance(e.hits, e.trials) / e.trials) +
                   (AB_Z95 * AB_Z95 + e.open) / e.trials;
    return e.part * fmin(error, ab_sample_error(e.open, e.trials));
}

/* Of some values. Start from {0}. */
struct ab_moments {
    double count, sum, squares, largest;
};

static inline void
ab_moments_add(struct ab_moments *moments, double value)
{
    moments->count++;
    moments->sum += value;
    moments->squares += value * value;
    moments->largest = BASE_MAX(moments->largest, value);
}

/* The sum of the squared distances from the mean. */
static inline double
ab_moments_spread(struct ab_moments moments)
{
    return BASE_MAX(moments.squares - moments.sum * moments.sum / moments.count, 0);
}

/*
 * The half-width for a mean. `reach` is how far from it a rare value may lie. The sample may have
 * missed AB_UNSEEN_HITS of those, and they widen the interval by as much if nothing else varies.
 */
static inline double
ab_mean_error(struct ab_moments moments, double reach)
{
    double spread = ab_moments_spread(moments), unseen = AB_UNSEEN_HITS * reach / AB_Z95;

    spread += BASE_MAX(unseen * unseen - spread / AB_NORMAL_SPREAD, 0);
    return AB_Z95 * sqrt(spread / (moments.count - 1) / moments.count);
}

/*
 * The mean of values that are not negative, and whose tail ends at about `most`. If that is
 * infinite, so is the upper bound, and the value is only what the sample shows of the mean.
 */
static inline struct ab_estimate
ab_estimate_mean(struct ab_moments moments, double most)
{
    double mean = moments.sum / moments.count;
    double error =
        AB_SKEW_MARGIN * ab_mean_error(moments, (isinf(most) ? moments.largest : most) - mean);

    return (struct ab_estimate){mean, BASE_MAX(mean - error, 0), isinf(most) ? most : mean + error};
}

#endif
