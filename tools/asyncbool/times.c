#include "commands.h"
#include "report.h"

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

static const struct heading headings[] = {
    FIELD("expected_time", "Expected time"),
    FIELD("expected_time_error", "  sampled, give or take"),
    FIELD("expected_time_lower", "Expected time, at least", .style = IF_ANY,
          .without = "expected_time"),
    COLUMN("steps_lower", NULL),
    COLUMN("time_lower", NULL),
    TITLE("attractors", "The runs that end in each attractor", .style = WITH_ACTIVE),
    TITLE("places", "Expected time to an attractor, from each"),
    COLUMN("index", "Index"),
    COLUMN("steps", "Flips"),
    COLUMN("steps_given", "Flips if so"),
    COLUMN("time_given", "Time if so"),
    COLUMN("steps_error_bound", "+-", .style = ROUNDED_UP),
    COLUMN("time_error_bound", "+-", .style = ROUNDED_UP),
    COLUMN("steps_given_error_bound", "+-", .style = ROUNDED_UP),
    COLUMN("time_given_error_bound", "+-", .style = ROUNDED_UP),
    {0},
};

static ab_status
run(struct cli_call *call)
{
    bool each = cli_has(call, &option_each) || cli_has(call, &option_to);
    struct model model;
    ab_result *result;

    CLI_TRY((each ? model_open_whole : model_open)(call, &model));
    ab_status status = each ? ab_ask_times_from_each(call->ctx, model.network, model.options,
                                                     cli_text(call, &option_to), &result)
                            : ab_ask_times(call->ctx, model.network, model.options, &result);
    if (each && status == AB_OK)
        model_note_all_states(call, &model, result);
    return report_result(call, status, &result, headings);
}

const struct cli_command command_times = {
    .name = "times",
    .operands = "MODEL",
    .summary = "Find how long it takes to reach each attractor",
    .description = "Give the expected number of flips, and the expected time, before an "
                   "attractor is entered: over all runs, and over those that end in each.\n\nWhere "
                   "the states are too many, the means come from a sample, with 95% intervals. "
                   "--each and --to need all the states.",
    .options =
        CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_chain, &option_each,
                    &option_to, ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"Is death quicker than survival?", "apoptosis.bnet --fix TNF=0"},
                             {"The chance of death, and its delay, from every state",
                              "apoptosis.bnet --to TNF=0,C3a=1 --csv"}),
    .run = run,
};
