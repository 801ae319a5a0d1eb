#include "commands.h"
#include "study.h"

#include <math.h>

enum {
    CLOCKS = 2
};

static const struct cli_option option_each = {
    .name = "each",
    .kind = CLI_FLAG,
    .help = "List the times from every state or component, or from all that --start reaches",
};

static const struct cli_option option_to = {
    .name = "to",
    .kind = CLI_TEXT,
    .value = "ATTRACTOR",
    .help = "As --each, with this attractor's probability and the times of the runs that end there",
};

/* A time and its bound on each clock, for each of some items. */
struct timings {
    double *times[CLOCKS], *bounds[CLOCKS];
};

#define TIMING_COLUMNS(key, heading)                                                               \
    {"steps" key, "Flips" heading, 0}, {"steps" key "_error_bound", "+-", 0},                      \
        {"time" key, "Time" heading, 0},                                                           \
    {                                                                                              \
        "time" key "_error_bound", "+-", 0                                                         \
    }

static struct timings
new_timings(struct cli_call *call, size_t count)
{
    struct timings timings;

    for (int clock = 0; clock < CLOCKS; clock++) {
        timings.times[clock] = cli_alloc(call, count, sizeof(double));
        timings.bounds[clock] = cli_alloc(call, count, sizeof(double));
    }
    return timings;
}

static void
write_timings(struct out *out, const struct timings *timings, size_t item)
{
    for (int clock = 0; clock < CLOCKS; clock++) {
        out_number(out, timings->times[clock][item]);
        study_error(out, timings->bounds[clock][item]);
    }
}

static ab_status
from_start(struct cli_call *call, struct study *study)
{
    static const struct out_column columns[] = {{"pattern", "Pattern", 0},
                                                {"probability", "Probability", 0},
                                                TIMING_COLUMNS("", ""),
                                                {"active", "Active", OUT_JSON}};
    struct out *out = call->out;
    size_t count = ab_dag_attractor_count(study->dag);
    struct timings timings = new_timings(call, count);
    double *probabilities = cli_alloc(call, count, sizeof(double)), steps, time, bounds[2];

    CLI_TRY(ab_chain_absorb(call->ctx, study->chain, study->start, probabilities, &steps, bounds));
    CLI_TRY(ab_chain_mean_time(call->ctx, study->chain, study->start, AB_CLOCK_TIME, &time,
                               bounds + 1));
    for (int clock = 0; clock < CLOCKS; clock++)
        CLI_TRY(ab_chain_arrival_times(call->ctx, study->chain, study->start, (ab_clock)clock,
                                       timings.times[clock], timings.bounds[clock]));

    report_variables(out, study->network);
    report_chain(call);
    out_field(out, "expected_steps", "Expected flips to an attractor");
    out_number(out, steps);
    out_field(out, "expected_time", "Expected time");
    out_number(out, time);
    study_bound(out, fmax(bounds[0], bounds[1]));
    struct ranking ranking = study_rank(call, probabilities, count, false);
    out_begin_table(out, "attractors", "The runs that end in each attractor", columns,
                    CLI_LENGTH(columns));
    for (size_t i = 0; i < ranking.listed; i++) {
        uint32_t attractor = ranking.items[i].index;
        CLI_TRY(ab_dag_attractor_pattern(call->ctx, study->dag, attractor, study->pattern));
        out_text(out, study->pattern);
        out_number(out, probabilities[attractor]);
        write_timings(out, &timings, attractor);
        report_names(out, study->network, study->pattern, '1');
    }
    out_end_table(out);
    study_left_out(call, "attractors", ranking.count, ranking.listed);
    return AB_OK;
}

static ab_status
solve_towards(struct cli_call *call, const struct study *study, double *probabilities,
              const struct timings *given, double *bound)
{
    size_t attractor;

    CLI_TRY(cli_blame(
        call, &option_to,
        ab_dag_lookup_attractor(call->ctx, study->dag, cli_text(call, &option_to), &attractor)));
    for (int clock = 0; clock < CLOCKS; clock++)
        CLI_TRY(ab_chain_conditional_times(call->ctx, study->chain, attractor, (ab_clock)clock,
                                           given->times[clock], given->bounds[clock]));
    return ab_chain_probabilities(call->ctx, study->chain, attractor, probabilities, bound);
}

static ab_status
from_each(struct cli_call *call, struct study *study)
{
    static const struct out_column columns[] = {{"index", "Index", 0},
                                                {"pattern", "Pattern", 0},
                                                {"steps", "Flips", 0},
                                                {"time", "Time", 0},
                                                {"probability", "Probability", 0},
                                                TIMING_COLUMNS("_given", " if so")};
    struct out *out = call->out;
    bool towards = cli_has(call, &option_to);
    uint64_t size = ab_chain_size(study->chain), count = 0, limit = report_limit(call);
    double *values = study_numbers(call, 3, size), bounds[3] = {0};

    if (values == NULL)
        return AB_ERR_NO_MEMORY;
    struct timings given = new_timings(call, towards ? size : 1);
    if (towards)
        CLI_TRY(solve_towards(call, study, values + 2 * size, &given, bounds + 2));
    for (int clock = 0; clock < CLOCKS; clock++)
        CLI_TRY(ab_chain_times(call->ctx, study->chain, (ab_clock)clock, values + clock * size,
                               bounds + clock));

    report_variables(out, study->network);
    report_chain(call);
    study_bound(out, fmax(fmax(bounds[0], bounds[1]), bounds[2]));
    out_begin_table(out, "places", "Expected time to an attractor, from each", columns,
                    towards ? CLI_LENGTH(columns) : 4);
    for (uint64_t place = 0; place < size; place++) {
        if (isnan(values[place]) || count++ >= limit)
            continue;
        CLI_TRY(study_place(call, study, place));
        out_count(out, place);
        out_text(out, study->pattern);
        for (int column = 0; column < CLOCKS + towards; column++)
            out_number(out, values[column * size + place]);
        if (towards)
            write_timings(out, &given, place);
    }
    out_end_table(out);
    study_left_out(call, "places", count, count < limit ? count : limit);
    return AB_OK;
}

static ab_status
run(struct cli_call *call)
{
    bool each = cli_has(call, &option_each) || cli_has(call, &option_to);
    struct study study;

    CLI_TRY(study_begin(call, each ? SCOPE_EXACTLY : SCOPE_ENOUGH, &study));
    return each ? from_each(call, &study) : from_start(call, &study);
}

const struct cli_command command_times = {
    .name = "times",
    .operands = "MODEL",
    .summary = "Find how long it takes to reach each attractor",
    .description = "Give the expected number of flips, and the expected time, before an "
                   "attractor is entered: over all runs, and over those that end in each.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_chain,
                           &option_each, &option_to, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"Is death quicker than survival?", "apoptosis.bnet --fix TNF=0"},
                             {"The chance of death, and its delay, from every state",
                              "apoptosis.bnet --to TNF=0,C3a=1 --csv"}),
    .run = run,
};
