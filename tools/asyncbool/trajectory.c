#include "commands.h"
#include "report.h"

enum {
    DEFAULT_STEPS = 50
};

static const struct cli_option option_steps = {
    .name = "steps",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Stop after N flips, unless a fixed point comes first (default: 50)",
};

static const struct heading headings[] = {
    FIELD("steps", "Flips"),    FIELD("fixed_point", "Ends in a fixed point"),
    FIELD("method", NULL),      TITLE("trajectory", "Trajectory", .style = NOT_COMPARED),
    COLUMN("step", "Step"),     COLUMN("level", "Becomes"),
    COLUMN("pattern", "State"), {0},
};

static ab_status
run(struct cli_call *call)
{
    uint64_t steps = cli_count(call, &option_steps, DEFAULT_STEPS);
    struct model model;
    ab_result *result;

    CLI_TRY(model_open(call, &model));
    return report_path(call,
                       ab_ask_trajectory(call->ctx, model.network, model.options, steps, &result),
                       &result, headings);
}

const struct cli_command command_trajectory = {
    .name = "trajectory",
    .operands = "MODEL",
    .summary = "Follow one random run, flip by flip",
    .description = "Draw a state from the start, and then one flip after another, with the time of "
                   "each. The same seed gives the same trajectory.",
    .options = CLI_OPTIONS(&option_steps, &option_seed, MODEL_OPTIONS, &option_start,
                           WEIGHT_OPTIONS, CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"Give TNF to one resting cell", "apoptosis.bnet --start 100001010001"},
                     {"Another cell, for longer",
                      "apoptosis.bnet --start 100001010001 --seed 1 --steps 200 --csv"}),
    .run = run,
};
