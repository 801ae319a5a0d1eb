/* What kind of measurement made the values. */
#ifndef NS_GRADED_SURVEY_H
#define NS_GRADED_SURVEY_H

#include "infer/problem.h"
#include "output/result.h"

/* How normalised counts were stored: log(1 + count * unit) / log_base, or for 0 without the log. */
struct ns_normalisation {
    double log_base, typical_unit;
};

enum {
    NS_DEPTH_GENES = 50 /* with fewer, a sample's total tells its states rather than its depth */
};

struct ns_survey {
    ns_measurement measurement;
    bool has_floor;    /* off is no expression, near 0, rather than a lower level */
    bool needs_logs;   /* the expressed values' noise grows with their level */
    bool may_be_logs;  /* they are small enough */
    double log_shift;  /* or 0: with `needs_logs`, what to add first if the floor is to stay one */
    bool is_censored;  /* 0 stands for any intensity under a detection limit */
    bool lacks_depths; /* too few genes for a sample's total to tell its depth */
    double *depths;    /* of each sample, for counts; 1 is typical */
    struct ns_normalisation normalisation;
};

/* Free `depths` after a failure too. */
ns_status ns_survey_values(ns_context *ctx, const struct ns_problem *problem,
                           struct ns_survey *survey);

/* Whether the values are counts over each sample's depth. If so, fills in `depths` and `how`. */
ns_status ns_recover_depths(ns_context *ctx, const ns_data *data, double *depths,
                            struct ns_normalisation *how, bool *found);

/* A normalised value as count times unit. */
double ns_unlog(const struct ns_normalisation *how, double value);

static inline bool
ns_starts_at_zero(const struct ns_survey *survey)
{
    return survey->has_floor || survey->measurement == NS_MEASUREMENT_DROPOUT;
}

/* For a loop that reads a sample at each turn: polls once in 100,000 values or so. */
static inline ns_status
ns_poll_samples(ns_context *ctx, const ns_data *data, size_t turn)
{
    return (turn + 1) % (1 + 100000 / (data->genes.count + 1)) == 0 ? base_poll(ctx, 0) : NS_OK;
}

#endif
