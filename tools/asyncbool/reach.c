#include "commands.h"
#include "report.h"

static const struct cli_option option_to = {
    .name = "to",
    .kind = CLI_TEXT,
    .value = "CONDITION",
    .help = "What to reach: 'C3a & !IAP', values such as C3a=1,IAP=0, or a pattern (default: count "
            "the states in reach)",
};

static const struct cli_option option_avoid = {
    .name = "avoid",
    .kind = CLI_TEXT,
    .value = "CONDITION",
    .help = "What no state on the way may meet, the first and last included",
};

static const struct cli_option option_path_only = {
    .name = "path-only",
    .kind = CLI_FLAG,
    .help = "Leave out the probability, which usually takes longest",
};

static const struct heading headings[] = {
    FIELD("states", "States in reach"),
    FIELD("reachable", "Reachable"),
    FIELD("proof", "Proof", .style = IF_ANY),
    FIELD("trap_space", "  which no path leaves"),
    FIELD("flips", "Fewest flips"),
    FIELD("flips_lower", "Flips, at least", .style = IF_ANY, .without = "flips"),
    FIELD("flips_upper", "Flips, at most", .style = IF_ANY, .without = "flips"),
    FIELD("probability", "Probability of ever getting there", .with = "upper"),
    FIELD("lower", "  from", .style = WHEN_SAMPLED),
    FIELD("upper", "  to", .style = WHEN_SAMPLED),
    FIELD("error_bound", "Error bound, before rounding", .style = WHEN_EXACT | IF_ANY),
    TITLE("path", "Path", .style = IF_ANY | NOT_COMPARED),
    COLUMN("step", "Step"),
    COLUMN("level", "Becomes"),
    COLUMN("pattern", "State"),
    {0},
};

static ab_status
run(struct cli_call *call)
{
    const char *goal = cli_text(call, &option_to), *avoided = cli_text(call, &option_avoid);
    struct model model;
    ab_result *result;

    CLI_TRY(model_open(call, &model));
    ab_status status =
        goal != NULL
            ? ab_ask_reach(call->ctx, model.network, model.options, goal, avoided,
                           !cli_has(call, &option_path_only), &result)
            : ab_ask_reachable_states(call->ctx, model.network, model.options, avoided, &result);
    return report_path(call, status, &result, headings);
}

const struct cli_command command_reach = {
    .name = "reach",
    .operands = "MODEL",
    .summary = "Find whether a start can get to a condition, by which path, and how probably",
    .description =
        "Decide whether the network can get from the start to a state that meets a condition, be "
        "it "
        "only in passing. If so, give a shortest path and the probability of ever getting there. "
        "If not, name the proof.\n\nVariables that --start leaves out take every value, and the "
        "path begins at whichever of those states is nearest.",
    .options =
        CLI_OPTIONS(&option_to, &option_avoid, &option_path_only, MODEL_OPTIONS, &option_start,
                    WEIGHT_OPTIONS, ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"Can TNF activate caspase 3 in a resting cell?",
                      "apoptosis.bnet --start 100001010001 --to C3a"},
                     {"Even before NF-kB enters the nucleus?",
                      "apoptosis.bnet --start 100001010001 --to C3a --avoid NFkBnuc"},
                     {"How many states can it visit?", "apoptosis.bnet --start 100001010001"}),
    .run = run,
};
