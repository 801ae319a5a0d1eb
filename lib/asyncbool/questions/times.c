/* How long it takes to enter an attractor, in flips and in time. */
#include "base/memory.h"
#include "questions/sampled.h"
#include "sampling/retrace.h"

#include <math.h>

enum {
    CLOCKS = AB_CLOCK_TIME + 1,
    RETRACED_AT_ONCE = 1 << 16
};

/* Of a time limit, for the sample. Retracing it takes no longer. */
#define SAMPLE_TIME_SHARE 0.5

/* A time and its bound on each clock, for each of some attractors or places. */
struct timings {
    double *times[CLOCKS], *bounds[CLOCKS];
};

static ab_status
make_timings(ab_context *ctx, struct ab_answer *answer, uint64_t count, struct timings *timings)
{
    for (int clock = 0; clock < CLOCKS; clock++) {
        BASE_TRY(AB_SCRATCH(ctx, answer, timings->times[clock], count));
        BASE_TRY(AB_SCRATCH(ctx, answer, timings->bounds[clock], count));
    }
    return AB_OK;
}

static void
put_timings(struct ab_writer *w, const struct timings *timings, size_t item)
{
    for (int clock = 0; clock < CLOCKS; clock++) {
        ab_put_number(w, timings->times[clock][item]);
        ab_put_number(w, timings->bounds[clock][item]);
    }
}

static ab_status
write_attractors(ab_context *ctx, struct ab_answer *answer, const double *probabilities)
{
    struct ab_writer *w = &answer->writer;
    size_t count = answer->dag->attractor_count, listed;
    struct timings timings;

    BASE_TRY(make_timings(ctx, answer, count, &timings));
    for (int clock = 0; clock < CLOCKS; clock++)
        BASE_TRY(ab_chain_arrival_times(ctx, answer->chain, answer->request->start, (ab_clock)clock,
                                        timings.times[clock], timings.bounds[clock]));
    BASE_TRY(ab_answer_rank(ctx, answer, probabilities, count, false, &listed));
    AB_BEGIN_TABLE(w, "attractors", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("probability", NUMBER), AB_COLUMN("steps", NUMBER),
                   AB_COLUMN("steps_error_bound", NUMBER), AB_COLUMN("time", NUMBER),
                   AB_COLUMN("time_error_bound", NUMBER));
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        size_t a = answer->order.keys[i].row;
        ab_put_attractor(answer, a);
        ab_put_number(w, probabilities[a]);
        put_timings(w, &timings, a);
    }
    ab_field_left_out(w, "attractors_left_out", (double)answer->order.count, NULL, listed);
    return AB_OK;
}

static ab_status
from_start(ab_context *ctx, struct ab_answer *answer)
{
    const ab_start *start = answer->request->start;
    double *probabilities, steps, time, steps_bound, time_bound;

    BASE_TRY(AB_SCRATCH(ctx, answer, probabilities, answer->dag->attractor_count));
    BASE_TRY(ab_chain_absorb(ctx, answer->chain, start, probabilities, &steps, &steps_bound));
    BASE_TRY(ab_chain_mean_time(ctx, answer->chain, start, AB_CLOCK_TIME, &time, &time_bound));
    ab_field_number(&answer->writer, "expected_steps", steps);
    ab_field_number(&answer->writer, "expected_time", time);
    ab_field_chain_method(answer, fmax(steps_bound, time_bound));
    ab_field_whole(&answer->writer, "trajectories", 0);
    return write_attractors(ctx, answer, probabilities);
}

/* What some trajectories took, on each clock. */
struct durations {
    struct ab_moments on[CLOCKS];
};

static void
add_duration(struct durations *durations, uint64_t steps, double time)
{
    ab_moments_add(&durations->on[AB_CLOCK_STEPS], (double)steps);
    ab_moments_add(&durations->on[AB_CLOCK_TIME], time);
}

/* `each` goes by endpoint. */
static ab_status
time_paths(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s,
           struct durations *all, struct durations *each)
{
    const struct ab_tally *tally = &s->tally;
    struct ab_retracing job = {&s->simulator, .start = &s->start};

    BASE_TRY(AB_SCRATCH(ctx, answer, job.times, BASE_MIN(tally->path_count, RETRACED_AT_ONCE)));
    base_stage(ctx, "timing trajectories", tally->path_count);
    for (size_t first = 0; first < tally->path_count; first += job.count) {
        job.paths = tally->paths + first;
        job.count = (uint32_t)BASE_MIN(tally->path_count - first, RETRACED_AT_ONCE);
        BASE_TRY(ab_retrace(ctx, &job));
        for (uint32_t i = 0; i < job.count; i++) {
            add_duration(all, job.paths[i].steps, job.times[i]);
            add_duration(&each[job.paths[i].endpoint], job.paths[i].steps, job.times[i]);
        }
    }
    return AB_OK;
}

/* Without an upper bound, a sample's mean says nothing, so the value and the bound are NaN. */
static struct ab_estimate
estimate_duration(struct ab_moments moments, double most)
{
    if (moments.count < 2)
        return (struct ab_estimate){NAN, 0, NAN};
    struct ab_estimate estimate = ab_estimate_mean(moments, most);
    return isfinite(estimate.upper) ? estimate : (struct ab_estimate){NAN, estimate.lower, NAN};
}

/* Any unfinished trajectory of the same inputs may belong to an attractor, with any duration. */
static void
put_durations(struct ab_writer *w, const struct ab_sampled_analysis *s, uint32_t endpoint,
              const struct durations *durations, const double most[CLOCKS])
{
    double unfinished = s->strata.strata[s->strata.of[endpoint]].unfinished;
    double hits = (double)s->tally.endpoints[endpoint].hits;
    struct ab_estimate estimates[CLOCKS];

    for (int clock = 0; clock < CLOCKS; clock++) {
        estimates[clock] = estimate_duration(durations->on[clock], most[clock]);
        ab_put_number(w, estimates[clock].value);
        ab_put_number(w, estimates[clock].upper - estimates[clock].value);
    }
    for (int clock = 0; clock < CLOCKS; clock++)
        ab_put_number(w, estimates[clock].lower * hits / BASE_MAX(hits + unfinished, 1));
}

/* Returns the greater relative error. */
static double
write_means(struct ab_writer *w, const struct ab_sampled_analysis *s, const struct durations *all,
            const double most[CLOCKS])
{
    static const char *const names[CLOCKS][3] = {
        {"expected_steps", "expected_steps_error", "expected_steps_lower"},
        {"expected_time", "expected_time_error", "expected_time_lower"}};
    bool has_lower = !isnan(s->request->findings->figures[AB_FIGURE_STEPS_LOWER]);
    double error = 0;

    for (int clock = 0; clock < CLOCKS; clock++) {
        struct ab_estimate mean = estimate_duration(all->on[clock], most[clock]);
        ab_field_number(w, names[clock][0], mean.value);
        ab_field_number(w, names[clock][1], mean.upper - mean.value);
        ab_field_number(w, names[clock][2], has_lower ? mean.lower : NAN);
        if (mean.value > 0)
            error = fmax(error, mean.upper / mean.value - 1);
    }
    return error;
}

static ab_status
from_sample(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s)
{
    const struct ab_findings *found = answer->request->findings;
    struct ab_writer *w = &answer->writer;
    struct durations all = {0}, *each;
    size_t listed;

    BASE_TRY(AB_SCRATCH(ctx, answer, each, s->tally.cubes.count));
    BASE_TRY(time_paths(ctx, answer, s, &all, each));
    double most[CLOCKS] = {s->longest.steps, fmax(s->longest.time, all.on[AB_CLOCK_TIME].largest)};
    double error = write_means(w, s, &all, most);
    ab_field_sample_method(answer, "sampling", s->tally.trajectories,
                           found->status == AB_OK && isinf(s->longest.steps) ? AB_ERR_TOO_LARGE
                                                                             : found->status,
                           fmax(error, found->figures[AB_FIGURE_ERROR_BOUND]));
    BASE_TRY(ab_rank_endpoints(ctx, answer, s, &listed));
    AB_BEGIN_TABLE(w, "attractors", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("probability", NUMBER), AB_COLUMN("lower", NUMBER),
                   AB_COLUMN("upper", NUMBER), AB_COLUMN("steps", NUMBER),
                   AB_COLUMN("steps_error_bound", NUMBER), AB_COLUMN("time", NUMBER),
                   AB_COLUMN("time_error_bound", NUMBER), AB_COLUMN("steps_lower", NUMBER),
                   AB_COLUMN("time_lower", NUMBER));
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        uint32_t e = (uint32_t)answer->order.keys[i].row;
        ab_put_text(w, ab_endpoint_pattern(answer, &s->tally, e));
        ab_put_estimate(w, ab_strata_ranked_estimate(&s->strata, &s->tally, e));
        put_durations(w, s, e, &each[e], most);
    }
    ab_field_unlisted(answer, s, listed);
    return AB_OK;
}

static ab_status
without_graph(ab_context *ctx, struct ab_answer *answer)
{
    answer->request->phenotypes.count = 0;
    return ab_answer_from_sample(ctx, answer, (struct ab_sampled_analysis){.keeps_paths = true},
                                 SAMPLE_TIME_SHARE, from_sample);
}

ab_status
ab_ask_times(ab_context *ctx, const ab_network *network, const ab_options *options, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_CHAIN, .from_chain = from_start,
                                                 .without_graph = without_graph};

    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask(ctx, network, options, &kind, NULL, out);
}

/* By place. Without a chosen attractor, `probabilities` is NULL. */
struct from_each {
    double *times[CLOCKS], *probabilities;
    struct timings given;
    double bound;
};

static ab_status
solve_towards(ab_context *ctx, struct ab_answer *answer, const char *which, struct from_each *each)
{
    uint64_t size = ab_chain_size(answer->chain);
    size_t attractor;

    BASE_TRY(ab_dag_lookup_attractor(ctx, answer->dag, which, &attractor));
    BASE_TRY(AB_SCRATCH(ctx, answer, each->probabilities, size));
    BASE_TRY(make_timings(ctx, answer, size, &each->given));
    for (int clock = 0; clock < CLOCKS; clock++)
        BASE_TRY(ab_chain_conditional_times(ctx, answer->chain, attractor, (ab_clock)clock,
                                            each->given.times[clock], each->given.bounds[clock]));
    return ab_chain_probabilities(ctx, answer->chain, attractor, each->probabilities, &each->bound);
}

static ab_status
write_places(ab_context *ctx, struct ab_answer *answer, const struct from_each *each)
{
    static const struct ab_heading headings[] = {AB_COLUMN("index", INDEX),
                                                 AB_COLUMN("pattern", PATTERN),
                                                 AB_COLUMN("steps", NUMBER),
                                                 AB_COLUMN("time", NUMBER),
                                                 AB_COLUMN("probability", NUMBER),
                                                 AB_COLUMN("steps_given", NUMBER),
                                                 AB_COLUMN("steps_given_error_bound", NUMBER),
                                                 AB_COLUMN("time_given", NUMBER),
                                                 AB_COLUMN("time_given_error_bound", NUMBER)};
    struct ab_writer *w = &answer->writer;
    size_t count = ab_place_count(answer->chain);
    size_t listed = ab_rows_listed(&answer->request->options, count);

    ab_begin_table(w, "places", listed, headings,
                   each->probabilities != NULL ? BASE_LENGTH(headings) : 2 + CLOCKS);
    for (size_t place = 0, row = 0; row < listed; place++) {
        if (isnan(each->times[0][place]))
            continue;
        row++;
        ab_put_number(w, (double)place);
        BASE_TRY(ab_put_place(ctx, answer, place));
        for (int clock = 0; clock < CLOCKS; clock++)
            ab_put_number(w, each->times[clock][place]);
        if (each->probabilities != NULL) {
            ab_put_number(w, each->probabilities[place]);
            put_timings(w, &each->given, place);
        }
    }
    ab_field_left_out(w, "places_left_out", (double)count, NULL, listed);
    return AB_OK;
}

static ab_status
from_each_place(ab_context *ctx, struct ab_answer *answer)
{
    struct from_each each = {0};
    double bound;

    if (answer->arguments != NULL)
        BASE_TRY(solve_towards(ctx, answer, answer->arguments, &each));
    for (int clock = 0; clock < CLOCKS; clock++) {
        BASE_TRY(AB_SCRATCH(ctx, answer, each.times[clock], ab_chain_size(answer->chain)));
        BASE_TRY(ab_chain_times(ctx, answer->chain, (ab_clock)clock, each.times[clock], &bound));
        each.bound = fmax(each.bound, bound);
    }
    ab_field_chain_method(answer, each.bound);
    return write_places(ctx, answer, &each);
}

ab_status
ab_ask_times_from_each(ab_context *ctx, const ab_network *network, const ab_options *options,
                       const char *attractor, ab_result **out)
{
    static const struct ab_question_kind kind = {
        AB_NEED_ALL, .from_chain = from_each_place,
        .nearest = "`times` without a list of states gives the times from the start"};

    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask(ctx, network, options, &kind, attractor, out);
}
