/*
 * Successive turns depend on each other, so the errors come from comparing independent runs. A
 * pilot chooses the marker. The runs are then made twice: to find the order of the events, and to
 * see how often that is kept. Each wait counts as its mean, which leaves the mean times as they
 * are.
 */
#include "dynamics/turns.h"

#include "base/memory.h"
#include "sampling/interval.h"
#include "subspace/cubes.h"

#include <stdlib.h>
#include <string.h>

enum {
    RUNS = 256,
    PILOT_RUNS = 32,
    PILOT_STEPS = 2000,
    PILOT_STEPS_PER_EVENT = 50,
    PILOT_GAPS = 8,    /* in each run, before a flip's regularity counts */
    WARM_UP_SHARE = 8, /* one turn for so many that count, and one more, is left out first */
    VOTING_TURNS = 4,  /* of each run, which decide the order where the mean steps mislead */
    SLACK = 2          /* the steps that a run may take, over those that it should need */
};

/* A flip is as good a marker as the most regular if it is within this of it. */
#define AS_REGULAR 1.1
#define ROUNDING 1e-6

/* What recording adds to a flip, in nanoseconds. */
#define RECORD_COST 10.0

/* What is summed over the turns of a run: for each event, and after them for whole turns. */
enum sum {
    TURNS,
    COUNT,
    STEP,
    TIME,
    PAIRS,
    IN_ORDER,
    SUM_COUNT
};

struct tally {
    /* In the present turn; in the pilot, the time is that of the last flip. */
    uint64_t count, step;
    double time;

    double sums[SUM_COUNT];
    struct ab_moments gaps; /* in the pilot */
};

struct sample {
    struct ab_simulator simulator;
    uint64_t seed, *state;
    uint32_t event_count;
    uint32_t *flips, *events; /* of each event, and the reverse */
    uint32_t *before;         /* the event before each in the order; at first, itself */
    uint32_t marker;          /* an event */
    uint64_t most_steps, warm_up, wanted;
    struct tally *tallies;
    uint64_t *votes; /* by event, then by voting turn: the step of its first flip, or 0 */
};

static struct tally *
tallies_of(const struct sample *s, size_t run)
{
    return s->tallies + run * (s->event_count + 1);
}

static void
begin(void *job, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct sample *s = job;
    uint32_t run = walker->lanes[lane].item;

    walker->random[lane] = ab_stream(s->seed, run);
    memcpy(state, s->state, s->simulator.words * sizeof *state);
    memset(tallies_of(s, run), 0, (s->event_count + 1) * sizeof *s->tallies);
}

static void
record_gaps(void *job, struct ab_walker *walker)
{
    const struct sample *s = job;

    ab_walker_wait_on_average(walker);
    for (uint32_t lane = 0; lane < walker->count; lane++) {
        struct tally *tally =
            tallies_of(s, walker->lanes[lane].item) + s->events[walker->flips[lane]];

        if (tally->count++ > 0)
            ab_moments_add(&tally->gaps, walker->times[lane] - tally->time);
        tally->time = walker->times[lane];
        if (ab_walker_steps(walker, lane) == s->most_steps)
            ab_walker_finish(walker, lane);
    }
}

static void
add_event(const struct sample *s, struct tally *tallies, uint32_t event)
{
    const struct tally *before = &tallies[s->before[event]], *marker = &tallies[s->marker];
    struct tally *tally = &tallies[event];

    tally->sums[TURNS]++;
    tally->sums[COUNT] += (double)tally->count;
    tally->sums[STEP] += (double)(tally->step - marker->step);
    tally->sums[TIME] += tally->time - marker->time;
    tally->sums[PAIRS] += before != tally && before->count > 0;
    tally->sums[IN_ORDER] += before->count > 0 && before->step < tally->step;
}

static uint64_t *
votes_of(const struct sample *s, uint32_t event)
{
    return s->votes + (size_t)event * RUNS * VOTING_TURNS;
}

/* The last tally counts the markers so far. */
static void
end_turn(const struct sample *s, size_t run, uint64_t step, double time)
{
    struct tally *tallies = tallies_of(s, run), *whole = &tallies[s->event_count];

    if (whole->count++ > s->warm_up) {
        size_t turn = (size_t)whole->sums[TURNS];

        for (uint32_t event = 0; event < s->event_count && turn < VOTING_TURNS; event++)
            if (tallies[event].count > 0)
                votes_of(s, event)[run * VOTING_TURNS + turn] = tallies[event].step;
        whole->sums[TURNS]++;
        whole->sums[STEP] += (double)(step - tallies[s->marker].step);
        whole->sums[TIME] += time - tallies[s->marker].time;
        for (uint32_t event = 0; event < s->event_count; event++)
            if (tallies[event].count > 0)
                add_event(s, tallies, event);
    }
    for (uint32_t event = 0; event < s->event_count; event++)
        tallies[event].count = 0;
}

static void
record_turns(void *job, struct ab_walker *walker)
{
    const struct sample *s = job;

    ab_walker_wait_on_average(walker);
    for (uint32_t lane = 0; lane < walker->count; lane++) {
        struct tally *tallies = tallies_of(s, walker->lanes[lane].item);
        uint32_t event = s->events[walker->flips[lane]];
        uint64_t step = ab_walker_steps(walker, lane);

        if (event == s->marker)
            end_turn(s, walker->lanes[lane].item, step, walker->times[lane]);
        if (tallies[event].count++ == 0) {
            tallies[event].step = step;
            tallies[event].time = walker->times[lane];
        }
        if (step >= s->most_steps || tallies[s->event_count].count > s->warm_up + s->wanted)
            ab_walker_finish(walker, lane);
    }
}

static ab_status
simulate(ab_context *ctx, struct sample *s, uint32_t count,
         void (*after_step)(void *job, struct ab_walker *walker))
{
    struct ab_simulation simulation = {count, (double)count * (double)s->most_steps, s, begin,
                                       after_step};

    return ab_simulate(ctx, &s->simulator, &simulation);
}

static struct ab_moments
pool_gaps(const struct sample *s, uint32_t event)
{
    struct ab_moments all = {0};

    for (size_t i = 0; i < PILOT_RUNS; i++) {
        const struct ab_moments *gaps = &tallies_of(s, i)[event].gaps;
        all.count += gaps->count;
        all.sum += gaps->sum;
        all.squares += gaps->squares;
    }
    return all;
}

/* The coefficient of variation of the time between an event's flips; infinite if they are few. */
static double
irregularity(const struct sample *s, uint32_t event)
{
    struct ab_moments gaps = pool_gaps(s, event);

    if (gaps.count < PILOT_RUNS * PILOT_GAPS || !(gaps.sum > 0))
        return INFINITY;
    return sqrt(ab_moments_spread(gaps) * gaps.count) / gaps.sum;
}

/* The first rise that is about as regular as any, so that chance does not choose among equals. */
static uint32_t
choose_marker(const struct sample *s)
{
    double least = INFINITY;
    uint32_t event = 0;

    for (uint32_t rise = 0; rise < s->event_count; rise += 2)
        least = fmin(least, irregularity(s, rise));
    while (irregularity(s, event) > AS_REGULAR * least + ROUNDING)
        event += 2;
    return event;
}

/* Chooses the marker, and as many turns as the tolerance asks for and the budget allows. */
static ab_status
plan(ab_context *ctx, const struct ab_request *request, uint32_t marker, struct sample *s,
     bool *cut_short)
{
    struct ab_sample_terms terms;

    BASE_TRY(ab_options_sample(ctx, &request->options, request->network, &terms));
    s->most_steps = PILOT_STEPS + PILOT_STEPS_PER_EVENT * (uint64_t)s->event_count;
    BASE_TRY(simulate(ctx, s, PILOT_RUNS, record_gaps));
    s->marker = marker != AB_NO_FLIP ? s->events[marker] : choose_marker(s);

    double turn_steps = (double)s->most_steps / (pool_gaps(s, s->marker).count / PILOT_RUNS + 1);
    double round_cost = RUNS * (s->simulator.step_cost + RECORD_COST) + s->simulator.round_cost;
    double steps = fmin(ab_budget(AB_BUDGET_SAMPLE, terms.sample_effort) / 2 / round_cost, 0x1p60);
    double wanted = ceil((double)terms.size / RUNS);
    double affordable = fmax(floor(steps / turn_steps / SLACK), 1);

    *cut_short = affordable < wanted;
    s->wanted = (uint64_t)fmin(wanted, affordable);
    s->warm_up = 1 + s->wanted / WARM_UP_SHARE;
    s->most_steps = (uint64_t)steps;
    return AB_OK;
}

/* One sum over another. The error is that of a ratio of two means over the runs. */
static struct ab_mean
ratio(const struct sample *s, uint32_t event, enum sum top, uint32_t base_event, enum sum bottom)
{
    double tops = 0, bottoms = 0, squares = 0;

    for (size_t i = 0; i < RUNS; i++) {
        tops += tallies_of(s, i)[event].sums[top];
        bottoms += tallies_of(s, i)[base_event].sums[bottom];
    }
    if (bottoms == 0)
        return (struct ab_mean){NAN, NAN};
    for (size_t i = 0; i < RUNS; i++) {
        const struct tally *tallies = tallies_of(s, i);
        double residual =
            tallies[event].sums[top] - tops / bottoms * tallies[base_event].sums[bottom];
        squares += residual * residual;
    }
    double error = AB_Z95 * sqrt(squares * RUNS / (RUNS - 1)) / bottoms;
    /* Even if all runs agree, they may have missed a few turns that are otherwise. */
    return (struct ab_mean){
        tops / bottoms, fmax(error, AB_UNSEEN_HITS * fmax(tops / bottoms, top != TIME) / bottoms)};
}

static int
compare_events(const void *left, const void *right)
{
    const struct ab_event *a = left, *b = right;

    if (a->step.value != b->step.value)
        return a->step.value < b->step.value ? -1 : 1;
    return (a->flip > b->flip) - (a->flip < b->flip);
}

/* In clearly more of the turns that have both. */
static bool
usually_precedes(const struct sample *s, uint32_t flip, uint32_t other)
{
    const uint64_t *steps = votes_of(s, s->events[flip]), *others = votes_of(s, s->events[other]);
    double lead = 0, both = 0;

    for (size_t turn = 0; turn < (size_t)RUNS * VOTING_TURNS; turn++) {
        if (steps[turn] != 0 && others[turn] != 0) {
            both++;
            lead += steps[turn] < others[turn] ? 1 : -1;
        }
    }
    return lead > AB_Z95 * sqrt(both);
}

/* A few late turns can give an event a later mean than one that it usually precedes. */
static ab_status
sort_events(ab_context *ctx, const struct sample *s, struct ab_turns *turns)
{
    struct ab_event *events = turns->events;

    qsort(events, turns->event_count, sizeof *events, compare_events);
    for (size_t i = 1; i < turns->event_count; i++) {
        struct ab_event event = events[i];
        size_t at = i;

        for (; at > 0 && usually_precedes(s, event.flip, events[at - 1].flip); at--)
            events[at] = events[at - 1];
        events[at] = event;
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

static void
list_events(const struct sample *s, struct ab_turns *turns)
{
    uint32_t whole = s->event_count;

    for (size_t i = 0; i < RUNS; i++) {
        turns->count += (uint64_t)tallies_of(s, i)[whole].sums[TURNS];
        turns->cut_short |= tallies_of(s, i)[whole].sums[TURNS] < (double)s->wanted;
    }
    turns->steps = ratio(s, whole, STEP, whole, TURNS);
    turns->time = ratio(s, whole, TIME, whole, TURNS);
    for (uint32_t e = 0; e < s->event_count; e++) {
        struct ab_event event = {.flip = s->flips[e],
                                 .share = ratio(s, e, TURNS, whole, TURNS),
                                 .count = ratio(s, e, COUNT, whole, TURNS),
                                 .step = ratio(s, e, STEP, e, TURNS),
                                 .time = ratio(s, e, TIME, e, TURNS)};
        if (event.share.value > 0)
            turns->events[turns->event_count++] = event;
    }
}

static ab_status
take(ab_context *ctx, const struct ab_request *request, uint32_t marker, struct sample *s,
     struct ab_turns *turns)
{
    base_stage(ctx, "following the cycle", 0);
    BASE_TRY(plan(ctx, request, marker, s, &turns->cut_short));
    BASE_TRY(simulate(ctx, s, RUNS, record_turns));
    list_events(s, turns);
    if (turns->count == 0)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "%s flips too rarely to mark the turns; choose another marker, or raise "
                         "the effort",
                         request->network->names.names[s->flips[s->marker] / 2]);
    BASE_TRY(sort_events(ctx, s, turns));
    for (size_t i = 1; i < turns->event_count; i++)
        s->before[s->events[turns->events[i].flip]] = s->events[turns->events[i - 1].flip];
    BASE_TRY(simulate(ctx, s, RUNS, record_turns));
    for (size_t i = 0; i < turns->event_count; i++) {
        uint32_t e = s->events[turns->events[i].flip];
        turns->events[i].in_order = ratio(s, e, IN_ORDER, e, PAIRS);
    }
    return AB_OK;
}

static ab_status
prepare(ab_context *ctx, const ab_network *network, const char *pattern, const char *state,
        struct sample *s)
{
    uint64_t flip_count = 2 * (uint64_t)network->variable_count;

    s->state = BASE_NEW(ctx, uint64_t, ab_state_words(network));
    s->flips = BASE_NEW(ctx, uint32_t, flip_count);
    s->events = BASE_NEW(ctx, uint32_t, flip_count);
    s->before = BASE_NEW(ctx, uint32_t, flip_count);
    if (s->state == NULL || s->flips == NULL || s->events == NULL || s->before == NULL)
        return AB_ERR_NO_MEMORY;
    ab_cube_read(s->state, ab_state_words(network), state);
    for (uint32_t flip = 0; flip < flip_count; flip++) {
        if (pattern[flip / 2] != '*')
            continue;
        s->events[flip] = s->before[s->event_count] = s->event_count;
        s->flips[s->event_count++] = flip;
    }
    s->tallies = BASE_NEW(ctx, struct tally, RUNS * ((uint64_t)s->event_count + 1));
    s->votes = BASE_NEW(ctx, uint64_t, (uint64_t)s->event_count * RUNS * VOTING_TURNS);
    return s->tallies != NULL && s->votes != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_turns_sample(ab_context *ctx, const struct ab_request *request, const char *pattern,
                const char *state, uint32_t marker, struct ab_turns *turns)
{
    const ab_network *network = request->network;
    struct ab_process process = {network, request->options.weights, .logic = &network->logic};
    struct sample s = {.seed = request->options.seed};
    ab_status status = prepare(ctx, network, pattern, state, &s);

    *turns = (struct ab_turns){0};
    if (status == AB_OK && (turns->events = BASE_NEW(ctx, struct ab_event, s.event_count)) == NULL)
        status = AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        status = ab_simulator_init(ctx, &process, &s.simulator);
    if (status == AB_OK)
        status = take(ctx, request, marker, &s, turns);
    ab_simulator_clear(&s.simulator);
    base_free(s.state);
    base_free(s.flips);
    base_free(s.events);
    base_free(s.before);
    base_free(s.tallies);
    base_free(s.votes);
    return status;
}
