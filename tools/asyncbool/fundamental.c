#include "commands.h"
#include "report.h"

static const struct cli_option option_row = {
    .name = "row",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Add the steps spent in each component, from component N",
};

static const struct cli_option option_column = {
    .name = "column",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Add the steps spent in component N, from each; for an attractor, its probability",
};

static const struct cli_option option_dense = {
    .name = "dense",
    .kind = CLI_FLAG,
    .help = "Add each component's whole row",
};

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings = HEADINGS(
        FIELD("chain", NULL), TITLE("components", "The component chain, from each component"),
        COLUMN("steps", "Expected steps"), COLUMN("variance", "Variance"), COLUMN("row", "Row"),
        COLUMN("column", "Column"), COLUMN("visits", "Steps in each"));
    uint32_t row, column;
    struct model model;
    ab_result *result;

    CLI_TRY(model_component(call, &option_row, &row));
    CLI_TRY(model_component(call, &option_column, &column));
    CLI_TRY(model_open_whole(call, &model));
    CLI_TRY(ab_ask_fundamental(call->ctx, model.network, model.options, row, column,
                               cli_has(call, &option_dense), &result));
    model_note_all_states(call, &model, result);
    return report_result(call, AB_OK, &result, headings);
}

const struct cli_command command_fundamental = {
    .name = "fundamental",
    .operands = "MODEL",
    .summary = "Read the fundamental matrix of the component chain",
    .description =
        "In the component chain of Tournier and Chaves, which approximates the process, give the "
        "mean and the variance of the steps to an attractor from each component. Entry (c, d) of "
        "the matrix (I - Q)^-1 is the expected number of steps spent in d, from c.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, SCOPE_OPTIONS, WEIGHT_OPTIONS, &option_row,
                           &option_column, &option_dense, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Where is time spent, from the first component?", "apoptosis.bnet --row 0 --csv"}),
    .run = run,
};
