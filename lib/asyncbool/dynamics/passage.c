/*
 * Probabilities and times from every place, and times given the attractor that is reached.
 *
 * Such a time is a ratio: the time counted only on runs that end in the attractor, over its
 * probability. The numerator takes a second solve, whose right-hand side is the first's result.
 */
#include "base/memory.h"
#include "dynamics/places.h"

#include <asyncbool/dynamics.h>

/* The terms of a ratio get the tolerance over one of these: the coarse one past so many steps. */
#define FINE_DIVISOR 16
#define COARSE_DIVISOR 2
#define MANY_STEPS 1e6

struct passage {
    ab_clock clock;
    size_t attractor;
    double *values, *others; /* by place */
    double *errors;          /* the greatest of each worker */
    double *times, *bounds;  /* by attractor */
};

/* What a step is worth on a clock, at least and at most. Steps of no time are left out. */
struct step_range {
    double least, most;
};

static struct step_range
find_step_range(const struct ab_subchain *subchain, ab_clock clock)
{
    struct step_range range = {INFINITY, 0};

    if (clock == AB_CLOCK_STEPS || subchain->chain->lumping != NULL ||
        !ab_chain_iterates(subchain->chain, subchain->block.number))
        return (struct step_range){1, 1}; /* without iteration it scales no error */
    if (ab_chain_tick(subchain->chain) > 0)
        return (struct step_range){ab_chain_tick(subchain->chain), ab_chain_tick(subchain->chain)};
    for (uint32_t i = 0; i < subchain->places.count; i++) {
        double outflow = ab_chain_outflow(subchain->chain, subchain->places.first + i);
        if (outflow > 0 && !ab_chain_is_instant(subchain->chain, subchain->places.first + i))
            range = (struct step_range){BASE_MIN(1 / outflow, range.least),
                                        BASE_MAX(1 / outflow, range.most)};
    }
    return range.most > 0 ? range : (struct step_range){1, 1};
}

/* Makes `to` a right-hand side that counts `from`, or else 1, for each tick outside attractors. */
static void
count_ticks(const struct ab_subchain *subchain, ab_clock clock, const double *from, double *to)
{
    for (uint32_t i = 0; i < subchain->places.count; i++)
        to[i] = (from != NULL ? from[i] : 1) *
                ab_place_pace(subchain->chain, subchain->places.first + i, clock);
    ab_subchain_clear_attractors(subchain, to);
}

static void
note_error(const struct passage *job, const struct ab_subchain *subchain, double error)
{
    if (!(error <= job->errors[subchain->block.worker]))
        job->errors[subchain->block.worker] = isnan(error) ? INFINITY : error;
}

static ab_status
reach_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct passage *job = argument;
    double longest = 1;

    if (subchain->attractors.count > 1)
        BASE_TRY(ab_subchain_longest(ctx, subchain, &longest));
    return ab_subchain_reach(ctx, subchain, job->attractor, AB_TOLERANCE / 2, longest,
                             job->values + subchain->places.first, job->errors);
}

static ab_status
time_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct passage *job = argument;
    double *values = job->values + subchain->places.first, error, sum = 0;
    double least = find_step_range(subchain, job->clock).least;

    /* Steps of no time add errors too, so the shortest wait must pay for a whole run's. */
    if (job->clock == AB_CLOCK_TIME && subchain->chain->instant != NULL) {
        double longest;
        BASE_TRY(ab_subchain_longest(ctx, subchain, &longest));
        least /= longest;
    }
    count_ticks(subchain, job->clock, NULL, values);
    BASE_TRY(
        ab_subchain_solve(ctx, subchain, AB_BACKWARD, AB_TOLERANCE / 2 * least, values, &error));
    for (uint32_t i = 0; i < subchain->places.count; i++)
        sum += values[i];
    note_error(job, subchain,
               isfinite(sum) ? error / least + ab_places_rounding(subchain->chain) : sum);
    return AB_OK;
}

/* A ratio loses digits as its denominator shrinks, so its terms get more where there are more. */
static double
ratio_tolerance(double longest)
{
    return AB_TOLERANCE / (longest < MANY_STEPS ? FINE_DIVISOR : COARSE_DIVISOR);
}

/* An estimate, and a bound on its error. */
struct estimate {
    double value, error;
};

static void
divide(struct estimate time, struct estimate probability, double rounding, double *ratio,
       double *bound)
{
    *ratio = *bound = NAN;
    if (probability.value == 0)
        return;
    *ratio = time.value / probability.value;
    *bound =
        probability.value > probability.error
            ? (time.error + *ratio * probability.error) / (probability.value - probability.error) +
                  4 * rounding * *ratio
            : INFINITY;
}

static ab_status
condition_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct passage *job = argument;
    double *times = job->values + subchain->places.first,
           *reach = job->others + subchain->places.first;
    struct step_range step = find_step_range(subchain, job->clock);
    double rounding = ab_places_rounding(subchain->chain), longest, reach_error, error;

    BASE_TRY(ab_subchain_longest(ctx, subchain, &longest));
    BASE_TRY(ab_subchain_reach(ctx, subchain, job->attractor, ratio_tolerance(longest), longest,
                               reach, &reach_error));
    count_ticks(subchain, job->clock, reach, times);
    BASE_TRY(ab_subchain_solve(ctx, subchain, AB_BACKWARD, ratio_tolerance(longest) * step.least,
                               times, &error));
    error = (error + reach_error * step.most) * longest;
    for (uint32_t i = 0; i < subchain->places.count; i++)
        divide((struct estimate){times[i], error}, (struct estimate){reach[i], reach_error},
               rounding, &times[i], &reach[i]);
    return AB_OK;
}

static ab_status
arrive_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct passage *job = argument;
    double *values = job->values + subchain->places.first, longest = 1, misplaced, error;
    double *times = job->times + subchain->attractors.first;
    double *bounds = job->bounds + subchain->attractors.first;

    if (ab_subchain_has_mass(subchain, values))
        BASE_TRY(ab_subchain_longest(ctx, subchain, &longest));
    BASE_TRY(ab_subchain_solve(ctx, subchain, AB_FORWARD, ratio_tolerance(longest) / longest,
                               values, &misplaced));
    for (uint32_t a = 0; a < subchain->attractors.count; a++)
        times[a] = ab_subchain_sum(subchain, subchain->attractors.first + a, values);
    count_ticks(subchain, job->clock, values, values);
    BASE_TRY(ab_subchain_solve(ctx, subchain, AB_FORWARD, ratio_tolerance(longest) / longest,
                               values, &error));
    error += misplaced * longest * find_step_range(subchain, job->clock).most;
    for (uint32_t a = 0; a < subchain->attractors.count; a++)
        divide((struct estimate){ab_subchain_sum(subchain, subchain->attractors.first + a, values),
                                 error},
               (struct estimate){times[a], misplaced}, ab_places_rounding(subchain->chain),
               &times[a], &bounds[a]);
    return AB_OK;
}

/* Pair it with finish(), even after a failure. */
static ab_status
begin(ab_context *ctx, const ab_chain *chain, struct passage *job, bool two_arrays)
{
    if (job->clock != AB_CLOCK_STEPS && job->clock != AB_CLOCK_TIME)
        return base_fail(ctx, AB_ERR_ARGUMENT, "%d is not a clock", (int)job->clock);
    job->values = BASE_NEW(ctx, double, ab_place_count(chain));
    job->others = BASE_NEW(ctx, double, two_arrays ? ab_place_count(chain) : 0);
    job->errors = BASE_NEW(ctx, double, ctx->threads);
    base_stage(ctx, "solving the chain", 0);
    return job->values && job->others && job->errors ? AB_OK : AB_ERR_NO_MEMORY;
}

static ab_status
finish(ab_context *ctx, ab_status status, struct passage *job, double *error_bound)
{
    if (status == AB_OK && error_bound != NULL) {
        *error_bound = ab_greatest(job->errors, ctx->threads);
        status = ab_check_bound(ctx, *error_bound);
    }
    base_free(job->values);
    base_free(job->others);
    base_free(job->errors);
    return status;
}

ab_status
ab_chain_probabilities(ab_context *ctx, const ab_chain *chain, size_t attractor,
                       double *probabilities, double *error_bound)
{
    struct passage job = {.attractor = attractor};

    BASE_REQUIRE(ctx, chain && probabilities && error_bound);
    ab_status status = begin(ctx, chain, &job, false);
    if (status == AB_OK)
        status = ab_attractor_subchain(ctx, chain, attractor, reach_subchain, &job);
    if (status == AB_OK) {
        job.errors[0] += ab_places_rounding(chain);
        status = ab_places_publish(ctx, chain, job.values, probabilities);
    }
    return finish(ctx, status, &job, error_bound);
}

ab_status
ab_chain_times(ab_context *ctx, const ab_chain *chain, ab_clock clock, double *times,
               double *error_bound)
{
    struct passage job = {.clock = clock};

    BASE_REQUIRE(ctx, chain && times && error_bound);
    ab_status status = begin(ctx, chain, &job, false);
    if (status == AB_OK)
        status = ab_each_subchain(ctx, chain, time_subchain, &job);
    if (status == AB_OK)
        status = ab_places_publish(ctx, chain, job.values, times);
    return finish(ctx, status, &job, error_bound);
}

/* Leaves each place's time weighted by the start. */
static ab_status
mean_subchain(ab_context *ctx, void *argument, const struct ab_subchain *subchain)
{
    const struct passage *job = argument;
    const double *start = job->others + subchain->places.first;

    if (!ab_subchain_has_mass(subchain, start))
        return AB_OK;
    BASE_TRY(time_subchain(ctx, argument, subchain));
    for (uint32_t i = 0; i < subchain->places.count; i++)
        job->values[subchain->places.first + i] *= start[i];
    return AB_OK;
}

ab_status
ab_chain_mean_time(ab_context *ctx, const ab_chain *chain, const ab_start *start, ab_clock clock,
                   double *time, double *error_bound)
{
    struct passage job = {.clock = clock};
    struct ab_sum sum = {0, 0};

    BASE_REQUIRE(ctx, chain && time && error_bound);
    ab_status status = begin(ctx, chain, &job, true);
    if (status == AB_OK)
        status = ab_places_spread(ctx, chain, start, job.others);
    if (status == AB_OK)
        status = ab_each_subchain(ctx, chain, mean_subchain, &job);
    for (uint32_t place = 0; place < ab_place_count(chain) && status == AB_OK; place++) {
        ab_sum_add(&sum, job.values[place]);
        status = base_poll_loop(ctx, place);
    }
    *time = ab_sum_total(sum);
    return finish(ctx, status, &job, error_bound);
}

ab_status
ab_chain_conditional_times(ab_context *ctx, const ab_chain *chain, size_t attractor, ab_clock clock,
                           double *times, double *error_bounds)
{
    struct passage job = {.clock = clock, .attractor = attractor};

    BASE_REQUIRE(ctx, chain && times && error_bounds);
    ab_status status = begin(ctx, chain, &job, true);
    for (uint32_t place = 0; place < ab_place_count(chain) && status == AB_OK; place++) {
        job.values[place] = job.others[place] = NAN;
        status = base_poll_loop(ctx, place);
    }
    if (status == AB_OK)
        status = ab_attractor_subchain(ctx, chain, attractor, condition_subchain, &job);
    if (status == AB_OK)
        status = ab_places_publish(ctx, chain, job.values, times);
    if (status == AB_OK)
        status = ab_places_publish(ctx, chain, job.others, error_bounds);
    return finish(ctx, status, &job, NULL);
}

ab_status
ab_chain_arrival_times(ab_context *ctx, const ab_chain *chain, const ab_start *start,
                       ab_clock clock, double *times, double *error_bounds)
{
    struct passage job = {.clock = clock, .times = times, .bounds = error_bounds};

    BASE_REQUIRE(ctx, chain && times && error_bounds);
    ab_status status = begin(ctx, chain, &job, false);
    if (status == AB_OK)
        status = ab_places_spread(ctx, chain, start, job.values);
    if (status == AB_OK)
        status = ab_each_subchain(ctx, chain, arrive_subchain, &job);
    return finish(ctx, status, &job, NULL);
}
