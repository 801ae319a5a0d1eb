/* The share of time for which each phenotype holds in each attractor, where it is known exactly. */
#ifndef ANALYSIS_SHARES_H
#define ANALYSIS_SHARES_H

#include "analysis/analysis.h"
#include "dynamics/slopes.h"
#include "sampling/time_average.h"

/* A row for each attractor, with the variables before the phenotypes; for base_free(). */
ab_status ab_find_activities(ab_context *ctx, const struct ab_request *request,
                             const ab_chain *chain, double **activities, double *error,
                             struct ab_share_slopes *slopes);

/* The phenotypes' shares in a tally. Start from {0}, and clear it even after a failure. */
struct ab_shares {
    double *values; /* a row for each endpoint, with NaN where a share is not known */
    uint32_t count; /* of those rows */
    uint64_t unknown;
    double error;
    bool *upstream;            /* a row for each phenotype: the variables that can affect it */
    ab_network *network;       /* with those fixed that affect none */
    bool unmixed;              /* runs stood in for some share, and were not shown to have mixed */
    bool noisy;                /* such runs were too few for the sample's precision */
    struct ab_run_share *runs; /* NULL, or laid out like the values */
    double run_length;         /* the flips in which runs have mixed */

    /* For one phenotype, if wanted: a row of slopes for each endpoint that was solved, else NULL.
     */
    bool keeps_slopes;
    double **slopes;
    size_t slope_count;
    double slope_error;
};

/* Whether every share in a tally has been found. */
static inline bool
ab_shares_are_whole(const struct ab_shares *shares, const struct ab_tally *tally)
{
    return shares->values != NULL && shares->count == tally->cubes.count && shares->unknown == 0;
}

/* Finds those that an endpoint's pattern settles. The shares must be clear. */
ab_status ab_shares_read(ab_context *ctx, const struct ab_request *request,
                         const struct ab_tally *tally, struct ab_shares *shares);

/*
 * Does that, and solves small attractors: all of them or none or, if the tally has a sample, those
 * that it met. Replaces what the shares held.
 */
ab_status ab_shares_find(ab_context *ctx, const struct ab_request *request,
                         const struct ab_tally *tally, struct ab_shares *shares);
void ab_shares_clear(struct ab_shares *shares);

/* After ab_shares_find(): makes room for what runs show of the shares that are not known. */
ab_status ab_shares_keep_runs(ab_context *ctx, const struct ab_request *request,
                              const struct ab_tally *tally, struct ab_shares *shares);

/* After ab_shares_find(): solves further attractors, up to so many states in all. */
ab_status ab_shares_solve(ab_context *ctx, const struct ab_request *request,
                          const struct ab_tally *tally, double states, struct ab_shares *shares);

#endif
