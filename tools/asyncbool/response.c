#include "commands.h"
#include "report.h"

/* People get a column for each. */
enum {
    SHOWN_ATTRACTORS = 6
};

static const struct cli_option option_switch = {
    .name = "switch",
    .kind = CLI_TEXT,
    .value = "A=0",
    .help = "The sudden change",
    .repeatable = true,
    .required = true,
};

static const struct cli_option option_hold = {
    .name = "hold",
    .kind = CLI_FLAG,
    .help = "Keep the new values; otherwise those variables follow their rules again",
};

static const struct cli_option option_steps = {
    .name = "steps",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Look N flips after the switch (default: in the limit)",
};

static const struct cli_option option_at = {
    .name = "at",
    .kind = CLI_TEXT,
    .value = "0,1,5",
    .help = "Switch at each of these times, not at each level; this works at any size",
    .repeatable = true,
};

static ab_status
respond_by_time(struct cli_call *call, const struct model *model)
{
    const struct heading *headings =
        HEADINGS(TITLE("times", "Probability of each attractor, by the time of the switch"),
                 TITLE("attractors", "Attractors", .style = WITH_ACTIVE | WITH_OSCILLATING),
                 COLUMN("probability", "Mean of those times"),
                 COLUMN_OF("attractors", "states", NULL, .style = JSON_ONLY));
    struct times times = {NULL, 0};
    ab_result *result;

    if (cli_has(call, &option_steps))
        return cli_misuse(call,
                          "--at gives the probabilities in the limit, so it takes no --steps");
    CLI_TRY(model_times(call, &option_at, &times));
    return report_result(call,
                         ab_ask_response_at(call->ctx, model->network, model->options,
                                            cli_joined(call, &option_switch),
                                            cli_has(call, &option_hold), times.values, times.count,
                                            &result),
                         &result, headings);
}

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings =
        HEADINGS(FIELD("steps", "Flips after the switch"),
                 TITLE("levels", "Probability of each attractor, by the level at the switch"),
                 TITLE("attractors", "Attractors", .style = WITH_ACTIVE | WITH_OSCILLATING),
                 COLUMN("probability", "From all levels"),
                 COLUMN_OF("attractors", "states", NULL, .style = JSON_ONLY),
                 COLUMN("component", NULL, .style = JSON_ONLY));
    struct model model;
    ab_result *result;

    CLI_TRY(model_open(call, &model));
    if (out_format(call->out) == OUT_PLAIN && !cli_has(call, &option_limit))
        ab_options_set_row_limit(model.options, SHOWN_ATTRACTORS);
    if (cli_has(call, &option_at))
        return respond_by_time(call, &model);
    return report_result(call,
                         ab_ask_response(call->ctx, model.network, model.options,
                                         cli_joined(call, &option_switch),
                                         cli_has(call, &option_hold),
                                         cli_count(call, &option_steps, AB_IN_THE_LIMIT), &result),
                         &result, headings);
}

const struct cli_command command_response = {
    .name = "response",
    .operands = "MODEL",
    .summary = "Switch a variable at each stage, and see where the network then goes",
    .description =
        "For each level of the DAG, take the states that the switch would change, change them, and "
        "average the probability of each attractor from there. Higher levels come later, so this "
        "shows how the outcome depends on when the switch happens. With --start, or start values "
        "in the model's file, only the states "
        "that the start reaches count.\n\nWith --at, the network runs from the start until each "
        "time, and is switched then. Where the states are too many, that answer comes from a "
        "sample, with 95% intervals.",
    .options = CLI_OPTIONS(&option_switch, &option_hold, &option_at, &option_steps, MODEL_OPTIONS,
                           &option_start, ENGINE_OPTIONS, WEIGHT_OPTIONS, &option_chain,
                           &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Does the cell survive if TNF is withdrawn?", "apoptosis.bnet --switch TNF=0"},
        {"The same as Tournier and Chaves computed it",
         "apoptosis.bnet --switch TNF=0 --chain components --steps 50"},
        {"Give TNF to a resting cell for a while",
         "apoptosis.bnet --start 100001010001 --switch TNF=0 --at 1,5,20"},
        {"Inhibit a caspase from some moment on", "apoptosis.bnet --switch C3a=0 --hold"}),
    .run = run,
};
