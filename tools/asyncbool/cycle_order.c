#include "commands.h"
#include "report.h"

static const struct cli_option option_marker = {
    .name = "marker",
    .kind = CLI_TEXT,
    .value = "A/up",
    .help = "Begin each turn at this flip (default: the rise that recurs most regularly)",
};

static const struct heading headings[] = {
    FIELD("attractor", "Attractor"),
    FIELD("period", "Mean time of a turn"),
    FIELD("period_error", "  give or take", .style = ROUNDED_UP),
    FIELD("period_steps", "Mean flips in a turn"),
    FIELD("turns", "Turns sampled"),
    TITLE("events", "The flips of a turn, in their usual order"),
    COLUMN("level", "Becomes"),
    COLUMN("direction", "Direction"),
    COLUMN("share", "Share of turns"),
    COLUMN("count", "Per turn"),
    COLUMN("step", NULL),
    COLUMN("time_error", "+-", .style = ROUNDED_UP),
    COLUMN("in_order", "After the one above"),
    COLUMN("in_order_error", NULL),
    {0},
};

static ab_status
run(struct cli_call *call)
{
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_whole(call, &model));
    return report_result(call,
                         ab_ask_cycle_order(call->ctx, model.network, model.options,
                                            call->operands[1], cli_text(call, &option_marker),
                                            &result),
                         &result, headings);
}

const struct cli_command command_cycle_order = {
    .name = "cycle-order",
    .operands = "MODEL [ATTRACTOR]",
    .summary = "Find the usual order of events around a cyclic attractor",
    .description =
        "Follow many turns of a cyclic attractor, each from one flip of a marker to the next. List "
        "the flips in their usual order, with when they come and how often that order is kept.\n\n"
        "If several attractors are cyclic, name one by its pattern, by values that it keeps, or by "
        "one of its states.",
    .options = CLI_OPTIONS(&option_marker, MODEL_OPTIONS, WEIGHT_OPTIONS, &option_tolerance,
                           &option_seed, &option_effort, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"How does NF-kB oscillate?", "apoptosis.bnet"},
        {"From the moment that IkB is lost", "apoptosis.bnet TNF=1 --marker IkB/down"}),
    .run = run,
};
