#include "commands.h"
#include "report.h"

enum {
    MOST_POINTS = 1000000
};

static const struct cli_option option_until = {
    .name = "until",
    .kind = CLI_NUMBER,
    .value = "TIME",
    .help = "Follow the network until this time (default: 10)",
};

static const struct cli_option option_points = {
    .name = "points",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Report at time 0 and at N evenly spaced times after it (default: 20)",
};

static const struct cli_option option_at = {
    .name = "at",
    .kind = CLI_TEXT,
    .value = "0.5,1,2",
    .help = "Report at these times instead",
    .repeatable = true,
};

static const struct cli_option option_joint = {
    .name = "group-by",
    .kind = CLI_TEXT,
    .value = "A,B",
    .help = "Also follow the joint states of these variables",
    .repeatable = true,
};

static ab_status
read_times(struct cli_call *call, struct times *times)
{
    uint64_t points = cli_count(call, &option_points, 20);
    double until = cli_number(call, &option_until, 10);

    if (cli_has(call, &option_at) &&
        (cli_has(call, &option_until) || cli_has(call, &option_points)))
        return cli_misuse(call, "--at takes the place of --until and --points");
    if (cli_has(call, &option_at))
        return model_times(call, &option_at, times);
    if (points < 1 || points > MOST_POINTS)
        return cli_misuse(call, "--points must be from 1 to %d", MOST_POINTS);
    times->count = until > 0 ? points + 1 : 1;
    times->values = cli_alloc(call, times->count, sizeof(double));
    for (size_t i = 0; i < times->count; i++)
        times->values[i] = until * (double)i / (double)points;
    return AB_OK;
}

static ab_status
run(struct cli_call *call)
{
    struct times times = {NULL, 0};
    struct model model;
    ab_result *result;

    CLI_TRY(read_times(call, &times));
    CLI_TRY(model_open(call, &model));
    return report_result(
        call,
        ab_ask_course(call->ctx, model.network, model.options, times.values, times.count, &result),
        &result,
        HEADINGS(FIELD("method", "Method"), TITLE("course", "Probability of being on"),
                 COLUMN("variables", NULL, .style = READOUTS_ONLY), FIELD("joint_states", NULL),
                 TITLE("groups", "Probability of each joint state, named by what is on"),
                 COLUMN("probabilities", NULL)));
}

const struct cli_command command_course = {
    .name = "course",
    .operands = "MODEL",
    .summary = "Follow each variable and phenotype through time",
    .description = "Give the probability that each variable is on, and that each phenotype holds, "
                   "as time passes. Unless a MaBoSS model asks for discrete time, a variable that "
                   "disagrees with its rule "
                   "flips at its rate, which is 1 unless the model or a weight says otherwise.",
    .options =
        CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_phenotype, &option_joint,
                    &option_until, &option_points, &option_at, ENGINE_OPTIONS, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Give TNF to a resting cell", "apoptosis.bnet --start 100001010001 --until 20"},
        {"Which caspases are on together?", "apoptosis.bnet --group-by C3a,C8a"},
        {"Follow a phenotype, for a spreadsheet",
         "apoptosis.bnet --phenotype 'dying=C3a & !IAP' --csv"}),
    .run = run,
};
