#include "commands.h"
#include "report.h"

static const struct cli_option option_output = {
    .name = "output",
    .letter = 'o',
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "The Matrix Market file to write, such as chain.mtx",
    .required = true,
};

static ab_status
run(struct cli_call *call)
{
    const struct heading *headings =
        HEADINGS(FIELD("size", "Rows and columns"), FIELD("entries", "Entries"),
                 TITLE("rows", "What each row and column stands for"), COLUMN("row", "Row"));
    const char *path = cli_text(call, &option_output);
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_whole(call, &model));
    CLI_TRY(ab_ask_matrix(call->ctx, model.network, model.options,
                          cli_is_dash(path) ? "/dev/stdout" : path, &result));
    model_note_all_states(call, &model, result);
    if (!cli_is_dash(path))
        return report_result(call, AB_OK, &result, headings);
    own_ab_result(call, result);
    return AB_OK;
}

const struct cli_command command_matrix = {
    .name = "matrix",
    .operands = "MODEL",
    .summary = "Write a chain's matrix of probabilities as a Matrix Market file",
    .description = "Write the probability of each step, from the state or component of its row to "
                   "that of its column, and list what the rows stand for. With --start, only the "
                   "states that it reaches count.",
    .options = CLI_OPTIONS(&option_output, MODEL_OPTIONS, SCOPE_OPTIONS, WEIGHT_OPTIONS,
                           &option_chain, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"The component chain, with a key to its rows",
                              "apoptosis.bnet --chain components -o chain.mtx --csv"}),
    .run = run,
};
