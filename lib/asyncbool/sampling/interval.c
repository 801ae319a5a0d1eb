#include "sampling/interval.h"

enum {
    BISECTIONS = 20
};

/* It may fail with a chance of 5% times the row's probability, so that all rows hold together. */
static double
top_lower_bound(struct ab_evidence e)
{
    double seen = (e.hits - 0.5) / e.trials, low = 0;
    double high = e.hits > 1 ? fmin(ab_lower_bound(e.hits - 1, e.trials - 1), seen) : 0;

    /* The root of the binomial deviance is close to normal, far into the tail. */
    for (int i = 0; i < BISECTIONS && high > 0; i++) {
        double share = (low + high) / 2;
        double deviance = seen * log(seen / share) + (1 - seen) * log((1 - seen) / (1 - share));
        double chance = erfc(sqrt(e.trials * fmax(deviance, 0))) / 2;
        *(chance <= 0.05 * fmin(e.part * share, 0.5) ? &low : &high) = share;
    }
    return e.known + e.part * low;
}

struct ab_estimate
ab_estimate_ranked(struct ab_estimate estimate, struct ab_evidence evidence, double error)
{
    estimate.lower =
        BASE_MIN(estimate.lower, BASE_MAX(top_lower_bound(evidence), estimate.value - error));
    return estimate;
}
