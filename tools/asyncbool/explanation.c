#include "explanation.h"

#include <inttypes.h>
#include <string.h>

enum {
    LISTED_FOR_PEOPLE = 40,
    LISTED_FOR_PROGRAMS = 10000,
    READABLE_RULE = 400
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
explain_dag(struct cli_call *call, const struct model *model, ab_dag **dag)
{
    ab_graph *graph;

    CLI_TRY(ab_graph_find(call->ctx, model->network, model->options, &graph));
    own_ab_graph(call, graph);
    CLI_TRY(ab_dag_build(call->ctx, graph, dag));
    own_ab_dag(call, *dag);
    return AB_OK;
}

static ab_status
explain_in_dag(struct cli_call *call, const struct model *model, ab_operational **result)
{
    const char *which = cli_text(call, &option_attractor);
    uint64_t component = cli_count(call, &option_component, 0);
    size_t attractor;
    ab_dag *dag;

    CLI_TRY(explain_dag(call, model, &dag));
    if (which != NULL) {
        CLI_TRY(cli_blame(call, &option_attractor,
                          ab_dag_lookup_attractor(call->ctx, dag, which, &attractor)));
        return ab_operational_from_attractor(call->ctx, dag, attractor, explain_limit(call),
                                             result);
    }
    if (component >= AB_NO_COMPONENT)
        return cli_fail(call, "there is no component %" PRIu64, component);
    return ab_operational_from_component(call->ctx, dag, (uint32_t)component, explain_limit(call),
                                         result);
}

ab_status
explain_region(struct cli_call *call, const struct model *model, ab_operational **result)
{
    const ab_network *network = model->network;
    const char *from = cli_joined(call, &option_from), *which = cli_text(call, &option_attractor);

    *result = NULL;
    if (explain_region_count(call) > 1)
        return cli_misuse(call, "choose one of --from, --attractor and --component");
    if (from != NULL && model->start != NULL)
        return cli_misuse(call, "choose one of --from and --start (or --within)");
    if (from != NULL)
        CLI_TRY(ab_operational_from_states(call->ctx, network, from, explain_limit(call), result));
    else if (which != NULL && model->start == NULL && !cli_has(call, &option_graph_engine))
        CLI_TRY(cli_blame(call, &option_attractor,
                          ab_operational_from_named_attractor(call->ctx, network, which,
                                                              explain_limit(call), result)));
    else if (explain_region_count(call) > 0)
        CLI_TRY(explain_in_dag(call, model, result));
    own_ab_operational(call, *result);
    return AB_OK;
}

/* The rules, a line each; NULL, after a note, if they are too long to write out. */
static ab_status
spell_rules(struct cli_call *call, const ab_network *reduced, char **lines)
{
    ab_bytes *bytes;
    ab_status status = ab_network_write_rules(call->ctx, reduced, &bytes);

    *lines = NULL;
    if (status == AB_ERR_TOO_LARGE) {
        cli_note(call, "the rules are not shown: %s", ab_context_error(call->ctx));
        return AB_OK;
    }
    CLI_TRY(status);
    size_t size = ab_bytes_size(bytes) + 1;
    *lines = memcpy(cli_alloc(call, size, 1), ab_bytes_data(bytes), size);
    ab_bytes_free(bytes);
    return AB_OK;
}

static void
write_rules(struct out *out, const ab_network *reduced, char *lines)
{
    static const struct out_column columns[] = {{"variable", "Variable", 0}, {"rule", "Rule", 0}};

    out_begin_table(out, "rules", "Rules", columns, CLI_LENGTH(columns));
    for (size_t v = 0; v < ab_network_variable_count(reduced); v++) {
        const char *rule = strsep(&lines, "\n");
        names_variable(out, reduced, v);
        if (rule != NULL && out_format(out) == OUT_PLAIN && strlen(rule) > READABLE_RULE)
            rule = "(too long to read here: see --json or --output)";
        out_text(out, rule);
    }
    out_end_table(out);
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
    {0},
};

ab_status
explain_report(struct cli_call *call, const ab_operational *operational)
{
    const ab_network *reduced = ab_operational_network(operational);
    const char *path = cli_text(call, &option_reduced);
    ab_result *result;
    char *rules;

    if (path != NULL)
        CLI_TRY(model_save(call, reduced, path, AB_FORMAT_AUTO));
    if (cli_is_dash(path))
        return AB_OK;
    CLI_TRY(spell_rules(call, reduced, &rules));
    CLI_TRY(ab_operational_result(call->ctx, operational, &result));
    own_ab_result(call, result);
    report_summary(call, result, headings);
    report_variables_with(call, result, "pattern", '1', "Always on");
    report_variables_with(call, result, "pattern", '*', "Changing");
    report_tables(call, result, headings);
    write_rules(call->out, reduced, rules);
    return AB_OK;
}
