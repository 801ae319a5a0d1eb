/*
 * Attempts at one job, each with another order of the variables and a larger budget. Budgets count
 * steps of the diagrams, so results do not depend on a clock.
 */
#ifndef SYMBOLIC_SCHEDULE_H
#define SYMBOLIC_SCHEDULE_H

#include "symbolic/encoding.h"

enum {
    /* The first attempt's budget. */
    AB_FIRST_STEPS = 4000,
    AB_FIRST_STEPS_PER_VARIABLE = 1000,
    AB_FIRST_STEPS_PER_GATE = 4,

    AB_SMALL_ATTEMPT = 500000, /* a budget below this triples, and a larger one grows by 40% */
    AB_ORDER_TRIES = 8,        /* from the third attempt on */
    AB_ENCODING_STEPS = 25     /* what laying out the diagrams costs, for each var */
};

struct ab_schedule {
    struct ab_ordering ordering;
    uint64_t budget; /* for the next attempt */
    double left;     /* for all attempts to come */

    /* Of the last attempt. */
    uint64_t steps;
    bool overran;
};

/* Most networks are done sooner than a good order could be found, so the first is a cheap one. */
static inline struct ab_schedule
ab_schedule_start(const ab_network *network, double steps)
{
    uint64_t budget = AB_FIRST_STEPS_PER_VARIABLE * (uint64_t)network->variable_count +
                      AB_FIRST_STEPS_PER_GATE * network->logic.count;

    return (struct ab_schedule){.budget = budget + AB_FIRST_STEPS, .left = steps};
}

/* Neither way up is better for all networks, so they take turns. */
static inline void
ab_schedule_advance(struct ab_schedule *schedule)
{
    uint64_t attempt = schedule->ordering.seed + 1;

    schedule->ordering =
        (struct ab_ordering){attempt == 1 ? 1 : AB_ORDER_TRIES, attempt % 2 == 1, attempt};
    schedule->budget +=
        schedule->budget < AB_SMALL_ATTEMPT ? 2 * schedule->budget : schedule->budget / 5 * 2;
    schedule->budget = BASE_MIN(schedule->budget, UINT64_MAX / 4);
}

/* Opens the diagrams of one attempt. Close them even after a failure. */
static inline void
ab_schedule_open(ab_context *ctx, const struct ab_schedule *schedule,
                 const struct ab_encoding *encoding, struct ab_dd *dd)
{
    ab_dd_open(ctx, 2 * encoding->count, dd);
    dd->budget = (uint64_t)BASE_MIN((double)schedule->budget, BASE_MAX(schedule->left, 0));
}

static inline void
ab_schedule_close(struct ab_schedule *schedule, struct ab_dd *dd)
{
    schedule->left -= (double)dd->steps + (double)AB_ENCODING_STEPS * dd->var_count;
    schedule->steps = dd->steps;
    schedule->overran = dd->status == AB_ERR_TOO_LARGE;
    ab_dd_close(dd);
}

#endif
