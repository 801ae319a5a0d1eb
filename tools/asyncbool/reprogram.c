#include "commands.h"
#include "report.h"

#include <string.h>

static const struct cli_option option_change = {
    .name = "change",
    .kind = CLI_TEXT,
    .value = "A=1,B=0",
    .help = "One change to try (default: the inputs that the file stores, or else each level of "
            "each input, or else of each variable)",
    .repeatable = true,
};

static const struct cli_option option_pulse = {
    .name = "pulse",
    .kind = CLI_FLAG,
    .help = "Hold each change until the network has settled, and then withdraw it",
};

static const struct cli_option option_type = {
    .name = "phenotype",
    .kind = CLI_TEXT,
    .value = "NAME=CONDITION",
    .help = "A type of cell, such as 'dead=C3a & !IAP' or a stored state @NAME",
    .repeatable = true,
};

static const struct cli_option option_dot = {
    .name = "dot",
    .kind = CLI_FLAG,
    .help = "Print the graph for Graphviz, in place of the tables",
};

static const char *
text_at(const ab_table *table, const char *column, size_t row)
{
    return ab_table_texts(table, ab_table_find(table, column))[row];
}

static bool
leads_elsewhere(const ab_table *table, size_t row)
{
    return strcmp(text_at(table, "from", row), text_at(table, "to", row)) != 0;
}

static const struct heading headings[] = {
    FIELD("changes", "Changes", .separators = {"; "}),
    FIELD("pulse", "As pulses", .style = IF_ANY),
    FIELD("method", NULL),
    FIELD("dot", NULL, .style = JSON_ONLY),
    TITLE("types", "Changes of type, over the attractors of each", .style = ONE_SCREENFUL,
          .shows_row = leads_elsewhere),
    TITLE("transitions", "Changes of attractor", .style = ONE_SCREENFUL,
          .shows_row = leads_elsewhere),
    TITLE("attractors", "Attractors"),
    COLUMN("from", "From"),
    COLUMN("to", "To"),
    COLUMN("change", "Change"),
    COLUMN_OF("types", "probability", "Probability", .style = TO_THE_BOUND),
    COLUMN("least", "Least", .style = TO_THE_BOUND),
    COLUMN("most", "Most", .style = TO_THE_BOUND),
    COLUMN("lower", "At least", .style = WHEN_SAMPLED),
    COLUMN("upper", "At most", .style = WHEN_SAMPLED),
    COLUMN("lower", NULL),
    COLUMN("upper", NULL),
    COLUMN("name", "Name"),
    COLUMN("type", "Type"),
    COLUMN("followed", NULL),
    COLUMN_OF("attractors", "probability", "From the start, estimated",
              .style = WHEN_SAMPLED | TO_THE_BOUND),
    COLUMN_OF("attractors", "probability", "From the start"),
    {0},
};

static ab_status
run(struct cli_call *call)
{
    size_t count;
    const char **changes = model_values(call, &option_change, &count);
    struct model model;
    ab_result *result;

    if (cli_has(call, &option_dot) && out_format(call->out) != OUT_PLAIN)
        return cli_misuse(call, "--dot takes the place of --json and --csv");
    CLI_TRY(model_open(call, &model));
    /* Rows that lead back to themselves are not shown, so they must not fill the screenful. */
    if (!model_has_limit(call))
        ab_options_set_row_limit(model.options, UINT64_MAX);
    ab_status status = ab_ask_reprogramming(call->ctx, model.network, model.options, changes, count,
                                            cli_has(call, &option_pulse), &result);
    if (status != AB_OK || !cli_has(call, &option_dot))
        return report_result(call, status, &result, headings);
    own_ab_result(call, result);

    const char *dot = text_at(ab_result_table(result, 0), "dot", 0);
    out_document(call->out, dot, strlen(dot));
    return report_limits(call, result);
}

const struct cli_command command_reprogram = {
    .name = "reprogram",
    .operands = "MODEL",
    .summary = "Find where each attractor goes under each change of inputs, or pulse",
    .description =
        "Take each attractor that the start reaches, make each change in it, and find the "
        "probability of each attractor that follows. Those are followed in turn.\n\n"
        "A change sets its variables once, so an input keeps its new value and any other variable "
        "follows its rule again. With --phenotype, attractors are also summed into types of cells.",
    .options = CLI_OPTIONS(&option_change, &option_pulse, &option_type, &option_dot, MODEL_OPTIONS,
                           &option_start, WEIGHT_OPTIONS, ENGINE_OPTIONS, &option_limit,
                           CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"What does giving and withdrawing TNF do?", "apoptosis.bnet"},
                     {"Which passing treatments kill the cell?",
                      "apoptosis.bnet --pulse --change TNF=1 --change IAP=0 --phenotype dead=C3a"},
                     {"As a picture, for Graphviz", "apoptosis.bnet --dot"}),
    .run = run,
};
