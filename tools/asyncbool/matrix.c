#include "commands.h"
#include "study.h"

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
    static const struct out_column columns[] = {{"row", "Row", 0}, {"pattern", "Pattern", 0}};
    const char *path = cli_text(call, &option_output);
    struct out *out = call->out;
    uint64_t count = 0, limit = report_limit(call);
    struct study study;
    ab_csr *matrix;

    CLI_TRY(study_begin(call, SCOPE_EXACTLY, &study));
    CLI_TRY(ab_chain_matrix(call->ctx, study.chain, &matrix));
    own_ab_csr(call, matrix);
    if (cli_is_dash(path))
        return ab_csr_save(call->ctx, matrix, "/dev/stdout");
    CLI_TRY(ab_csr_save(call->ctx, matrix, path));

    const int64_t *offsets = ab_csr_offsets(matrix);
    report_variables(out, study.network);
    report_chain(call);
    out_field(out, "size", "Rows and columns");
    out_count(out, ab_csr_row_count(matrix));
    out_field(out, "entries", "Entries");
    out_count(out, (uint64_t)offsets[ab_csr_row_count(matrix)]);
    out_begin_table(out, "rows", "What each row and column stands for", columns,
                    CLI_LENGTH(columns));
    for (uint64_t row = 0; row < ab_csr_row_count(matrix); row++) {
        if (offsets[row] == offsets[row + 1] || count++ >= limit)
            continue;
        CLI_TRY(study_place(call, &study, row));
        out_count(out, row + 1);
        out_text(out, study.pattern);
    }
    out_end_table(out);
    study_left_out(call, "rows", count, count < limit ? count : limit);
    return AB_OK;
}

const struct cli_command command_matrix = {
    .name = "matrix",
    .operands = "MODEL",
    .summary = "Write a chain's matrix of probabilities as a Matrix Market file",
    .description = "Write the probability of each step, from the state or component of its row to "
                   "that of its column, and list what the rows stand for. With --start, only the "
                   "states that it reaches count.",
    .options = CLI_OPTIONS(&option_output, MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS,
                           &option_chain, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"The component chain, with a key to its rows",
                              "apoptosis.bnet --chain components -o chain.mtx --csv"}),
    .run = run,
};
