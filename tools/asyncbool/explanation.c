#include "explanation.h"

#include <string.h>

enum {
    LISTED_FOR_PEOPLE = 40
};

const struct cli_option option_from = {
    .name = "from",
    .kind = CLI_TEXT,
    .value = "STATES",
    .help = "The region that these states reach: a pattern such as 1*0*, or values such as A=1,B=0",
    .repeatable = true,
};
const struct cli_option option_attractor = {
    .name = "attractor",
    .kind = CLI_TEXT,
    .value = "WHICH",
    .help = "An attractor, named by its pattern, by values that it keeps, or by one of its states",
};
const struct cli_option option_component = {
    .name = "component",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "The region that this component reaches, by its number in map or decision",
};
const struct cli_option option_list_limit = {
    .name = "limit",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Cut each list of loops, sets or points at N; 0 for all, however long that takes "
            "(default: 40, or 10000 with --json or --csv)",
};
const struct cli_option option_reduced = {
    .name = "output",
    .letter = 'o',
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "Also write the rules as a model, such as reduced.bnet",
};

size_t
explain_limit(const struct cli_call *call)
{
    bool for_people = out_format(call->out) == OUT_PLAIN;
    uint64_t limit =
        cli_count(call, &option_list_limit, for_people ? LISTED_FOR_PEOPLE : LISTED_FOR_PROGRAMS);

    return limit < SIZE_MAX ? (size_t)limit : 0;
}

int
explain_region_count(const struct cli_call *call)
{
    return cli_has(call, &option_from) + cli_has(call, &option_attractor) +
           cli_has(call, &option_component);
}

ab_status
explain_region(struct cli_call *call, const struct model *model, ab_operational **result)
{
    const char *from = cli_joined(call, &option_from), *which = cli_text(call, &option_attractor);

    *result = NULL;
    if (explain_region_count(call) == 0)
        return AB_OK;
    if (explain_region_count(call) > 1)
        return cli_misuse(call, "choose one of --from, --attractor and --component");
    if (from != NULL && model->start != NULL)
        return cli_misuse(call, "choose one of --from and --start (or --within)");
    uint32_t component;
    CLI_TRY(model_component(call, &option_component, &component));
    ab_options_set_row_limit(model->options, explain_limit(call));
    ab_status status = ab_operational_find(call->ctx, model->network, model->options, from, which,
                                           component, result);
    CLI_TRY(which != NULL ? cli_blame(call, &option_attractor, status) : status);
    own_ab_operational(call, *result);
    return AB_OK;
}

/* People see only the variables for which the graph made a choice. */
static bool
is_ambiguous(const ab_table *sets, size_t row)
{
    const int64_t *offsets = ab_table_offsets(sets, ab_table_find(sets, "sets"), 0);

    return offsets[row + 1] - offsets[row] > 1 || report_numbers(sets, "sets_left_out")[row] > 0 ||
           strcmp(ab_table_texts(sets, ab_table_find(sets, "search"))[row], "complete") != 0;
}

static const struct heading headings[] = {
    FIELD("from", "From"),
    FIELD("pattern", "Region"),
    TITLE("smallest_sets", "Smallest sets of regulators, of which the graph takes the first",
          .style = IF_ANY, .shows_row = is_ambiguous),
    COLUMN("sets_left_out", "Left out"),
    COLUMN("search", "Search"),
    COLUMN("sets", "Sets", .separators = {"; ", " "}),
    TITLE("rules", "Rules"),
    COLUMN("rule", "Rule", .style = UNLESS_LONG),
    {0},
};

ab_status
explain_report(struct cli_call *call, const ab_operational *operational)
{
    const ab_network *reduced = ab_operational_network(operational);
    const char *path = cli_text(call, &option_reduced);
    ab_result *result;

    if (path != NULL)
        CLI_TRY(model_save(call, reduced, path, AB_FORMAT_AUTO));
    if (cli_is_dash(path))
        return AB_OK;
    CLI_TRY(ab_operational_result(call->ctx, operational, &result));
    own_ab_result(call, result);
    CLI_TRY(report_summary(call, result, headings));
    report_variables_with(call, result, "pattern", '1', "Always on");
    report_variables_with(call, result, "pattern", '*', "Changing");
    CLI_TRY(report_tables(call, result, headings));
    return AB_OK;
}
