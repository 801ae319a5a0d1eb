/* How long it takes to enter an attractor, in flips and in time. */
#include "base/memory.h"
#include "questions/ask.h"

#include <math.h>

enum {
    CLOCKS = AB_CLOCK_TIME + 1
};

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
    return write_attractors(ctx, answer, probabilities);
}

ab_status
ab_ask_times(ab_context *ctx, const ab_network *network, const ab_options *options, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_CHAIN, .from_chain = from_start};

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
