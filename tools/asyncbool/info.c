#include "commands.h"
#include "report.h"

#include <math.h>
#include <string.h>

/* A variable is described only where its name does not say it all. */
static bool
is_special(const ab_table *species, size_t row)
{
    const char *name = ab_table_texts(species, ab_table_find(species, "name"))[row];
    const char *shown = ab_table_texts(species, ab_table_find(species, "display_name"))[row];

    return strcmp(name, shown) != 0 || report_numbers(species, "max_level")[row] > 1 ||
           !isnan(report_numbers(species, "fixed")[row]);
}

static const struct heading headings[] = {
    FIELD("variables", "Variables"),
    FIELD("inputs", "Inputs", .separators = {", "}),
    FIELD("has_rates", "Rates in the file"),
    FIELD("has_start", "Start values in the file"),
    FIELD("time_tick", "Discrete time, with a tick of"),
    FIELD("max_time", "The file's max_time"),
    FIELD("declared_outputs", "Outputs in the file", .style = IF_ANY, .separators = {", "}),
    FIELD("stored_priorities", "Priority classes in the file", .separators = {", "}),
    FIELD("components_bytes", "Memory to enumerate components", .style = AS_BYTES),
    FIELD("analyze_bytes", "Memory to enumerate probabilities", .style = AS_BYTES),
    FIELD("memory_limit", "Memory limit", .style = AS_BYTES),
    FIELD("fits", "Enumeration fits"),
    TITLE("interactions", "Interactions", .style = IF_ANY),
    TITLE("idle_regulators", "Regulators that are declared but have no effect", .style = IF_ANY),
    COLUMN("source", "Regulator"),
    TITLE("species", "Variables as the model has them", .style = IF_ANY, .shows_row = is_special),
    COLUMN("name", "Name"),
    COLUMN("display_name", "Display name"),
    COLUMN("max_level", "Highest level"),
    COLUMN("input", "Input"),
    COLUMN("fixed", "Fixed at"),
    TITLE("stored", "Stored in the file, for --start @NAME and --fix @NAME", .style = IF_ANY),
    COLUMN("kind", "Kind"),
    COLUMN("definition", "Definition", .style = UNLESS_LONG),
    TITLE("priorities", "Priority classes"),
    COLUMN("up", "Class to rise"),
    COLUMN("down", "Class to fall"),
    {0},
};

static ab_status
run(struct cli_call *call)
{
    static const char *const plans[][2] = {
        {"explicit", "enumerate all states"},
        {"reached", "enumerate what the start reaches, or sample if that is too much"},
        {"reduced", "solve only the parts that decide the attractor, exactly"},
        {"sampling", "find the attractors symbolically, and sample trajectories"},
    };
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_whole(call, &model));
    CLI_TRY(ab_ask_info(call->ctx, model.network, model.options, &result));
    own_ab_result(call, result);
    CLI_TRY(report_summary(call, result, headings));

    const ab_table *summary = ab_result_table(result, 0);
    const char *engine = ab_table_texts(summary, ab_table_find(summary, "engine"))[0];
    for (size_t i = 0; i < CLI_LENGTH(plans); i++) {
        if (strcmp(plans[i][0], engine) == 0) {
            out_field(call->out, NULL, "By default, analyze will");
            out_text(call->out, plans[i][1]);
        }
    }
    CLI_TRY(report_tables(call, result, headings));
    return AB_OK;
}

const struct cli_command command_info = {
    .name = "info",
    .operands = "MODEL",
    .summary = "Show the variables, inputs and signed interactions, and an analysis's cost",
    .description =
        "Show what was read from a model: its variables and inputs, who regulates whom, and how "
        "much memory it would take to enumerate its states.\n\n"
        "Signs come from the rules, not from arrows in the file: + activates, - inhibits, +- does "
        "either, depending on the state, and rate changes only a rate. Regulators that the file "
        "lists or mentions, but that never matter, are listed apart.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"Was the model read as I meant it?", "apoptosis.bnet"},
                     {"The interactions left without TNF", "apoptosis.bnet --fix TNF=0 --csv"}),
    .run = run,
};
