/* Where each attractor leads under each of some changes, and where those attractors lead in turn.
 */
#ifndef SCREEN_REPROGRAM_H
#define SCREEN_REPROGRAM_H

#include "analysis/analysis.h"

struct ab_fate {
    struct ab_estimate probability;
    double states;      /* of its attractor */
    uint32_t attractor; /* its number in the reprogramming */
};

/* The attractors in which some runs end. */
struct ab_fates {
    struct base_names patterns; /* of the items, while those are being added */
    struct ab_fate *items;
    size_t count, capacity;
    double error; /* that widens each one's bounds */
    double rest;  /* the most probability that any may have beyond its upper bound */
    bool sampled, partial;
    bool unlisted; /* some of the attractors are missing */
};

struct ab_origin {
    double states, probability; /* the latter from the start */
    struct ab_fates *fates;     /* for each change; NULL if it was not followed */
    char *refusal;              /* why it could not be; or NULL */
    struct base_names met;      /* the patterns of its fates, until those have their numbers */
};

struct ab_reprogramming {
    struct base_names changes; /* their names */
    double **values;           /* for each change, as from ab_settings_parse() */
    size_t value_capacity;
    bool pulse;

    struct base_names patterns; /* of the attractors, as they were met */
    struct ab_origin *attractors;
    size_t attractor_capacity;
    double start_error;              /* of the probabilities from the start */
    bool sampled, partial, unlisted; /* some of the fates were */
    ab_status status;                /* AB_OK, or what left it partial */
};

/* `changes` and `pulse` are as in ab_ask_reprogramming(). Clear the result even after a failure. */
ab_status ab_reprogram(ab_context *ctx, const struct ab_request *request,
                       const char *const *changes, size_t change_count, bool pulse,
                       struct ab_reprogramming *out);
void ab_reprogramming_clear(struct ab_reprogramming *r);

/* A fate's probability, with bounds that allow for all errors on the way. */
static inline struct ab_estimate
ab_fate_estimate(const struct ab_fates *fates, size_t fate)
{
    struct ab_estimate sum = fates->items[fate].probability;

    return (struct ab_estimate){fmin(sum.value, 1), fmax(sum.lower - fates->error, 0),
                                fmin(sum.upper + fates->error + fates->rest, 1)};
}

/* Bounds the error of each fate, of one that was missed, and of a sum of several. */
double ab_fates_error(const struct ab_fates *fates);

#endif
