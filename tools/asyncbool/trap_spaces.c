#include "commands.h"
#include "report.h"

#include <string.h>

static const struct cli_option option_kind = {
    .name = "kind",
    .kind = CLI_CHOICE,
    .value = "minimal|maximal|fixed",
    .help = "The smallest trap spaces (the default), the largest, or the fixed points alone",
};
static const struct cli_option option_rows = {
    .name = "limit",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "List at most N; 0 for all (default: a screenful, or 10000 with --json or --csv)",
};

static ab_status
run(struct cli_call *call)
{
    static const char *const titles[] = {"Minimal trap spaces", "Maximal trap spaces",
                                         "Fixed points"};
    ab_trap_kind kind = (ab_trap_kind)cli_count(call, &option_kind, AB_TRAP_MINIMAL);
    const struct heading *headings = HEADINGS(
        FIELD("kind", NULL), FIELD("method", NULL), FIELD("trap_space_count", titles[kind]),
        FIELD("partial", "Partial: there may be more", .style = WHEN_SAMPLED),
        TITLE("trap_spaces", titles[kind], .style = WITH_ACTIVE | IF_ANY));
    struct model model;
    ab_result *result;

    CLI_TRY(model_open_whole(call, &model));
    if (!cli_has(call, &option_rows) && out_format(call->out) != OUT_PLAIN)
        ab_options_set_row_limit(model.options, LISTED_FOR_PROGRAMS);
    return report_result(call,
                         ab_ask_trap_spaces(call->ctx, model.network, model.options, kind, &result),
                         &result, headings);
}

const struct cli_command command_trap_spaces = {
    .name = "trap-spaces",
    .operands = "MODEL",
    .summary = "Count and list trap spaces or fixed points, for a network of any size",
    .description =
        "A trap space gives values to some variables, which then keep them whatever the others do. "
        "Each minimal one holds at least one attractor, and the maximal ones are the first "
        "commitments that the network can make. Counts are exact, over all values of the inputs."
        "\n\nA pattern has a digit for each variable, in the order listed; * marks a free one.",
    .options = CLI_OPTIONS(&option_kind, MODEL_OPTIONS, &option_rows, CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"Where can the network settle?", "apoptosis.bnet"},
                     {"Which values sustain themselves?", "apoptosis.bnet --kind maximal"},
                     {"The fixed points without TNF", "apoptosis.bnet --kind fixed --fix TNF=0"}),
    .run = run,
};
