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
const struct cli_option option_within = {
    .name = "within",
    .kind = CLI_TEXT,
    .value = "STATES",
    .help = "Keep to the states that these reach, which works for a network of any size",
    .repeatable = true,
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
explain_dag(struct cli_call *call, const ab_network *network, ab_dag **dag)
{
    const char *within = cli_joined(call, &option_within);
    ab_start *start;
    ab_graph *graph;

    if (within == NULL)
        return model_dag(call, network, dag);
    CLI_TRY(cli_blame(call, &option_within, ab_start_parse(call->ctx, network, within, &start)));
    own_ab_start(call, start);
    CLI_TRY(ab_graph_explore(call->ctx, network, start, &graph));
    own_ab_graph(call, graph);
    CLI_TRY(ab_dag_build(call->ctx, graph, dag));
    own_ab_dag(call, *dag);
    return AB_OK;
}

static ab_status
explain_in_dag(struct cli_call *call, const ab_network *network, ab_operational **result)
{
    const char *which = cli_text(call, &option_attractor);
    uint64_t component = cli_count(call, &option_component, 0);
    size_t attractor;
    ab_dag *dag;

    CLI_TRY(explain_dag(call, network, &dag));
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
explain_region(struct cli_call *call, const ab_network *network, ab_operational **result)
{
    const char *from = cli_joined(call, &option_from), *which = cli_text(call, &option_attractor);

    *result = NULL;
    if (explain_region_count(call) > 1)
        return cli_misuse(call, "choose one of --from, --attractor and --component");
    if (from != NULL && cli_has(call, &option_within))
        return cli_misuse(call, "choose one of --from and --within");
    if (from != NULL)
        CLI_TRY(ab_operational_from_states(call->ctx, network, from, explain_limit(call), result));
    else if (which != NULL && !cli_has(call, &option_within))
        CLI_TRY(cli_blame(call, &option_attractor,
                          ab_operational_from_named_attractor(call->ctx, network, which,
                                                              explain_limit(call), result)));
    else if (explain_region_count(call) > 0)
        CLI_TRY(explain_in_dag(call, network, result));
    own_ab_operational(call, *result);
    return AB_OK;
}

static void
write_sign(struct out *out, ab_sign sign)
{
    static const char *const signs[] = {NULL, "+", "-", "+-"};

    out_text(out, signs[sign]);
}

static void
write_name(struct out *out, const ab_operational *result, size_t variable)
{
    report_variable(out, ab_operational_network(result), variable);
}

void
explain_interaction(struct out *out, const ab_operational *result, size_t interaction)
{
    write_name(out, result, ab_operational_source(result, interaction));
    write_name(out, result, ab_operational_target(result, interaction));
    write_sign(out, ab_operational_sign(result, interaction));
    out_flag(out, ab_operational_is_necessary(result, interaction));
}

void
explain_loop(struct out *out, const ab_operational *result, size_t loop)
{
    const uint32_t *variables = ab_operational_loop(result, loop);

    out_begin_list(out, " > ");
    for (size_t i = 0; i < ab_operational_loop_length(result, loop); i++)
        write_name(out, result, variables[i]);
    if (out_format(out) == OUT_PLAIN)
        write_name(out, result, variables[0]);
    out_end_list(out);
    write_sign(out, ab_operational_loop_sign(result, loop));
}

void
explain_loops_left_out(struct out *out, uint64_t count, bool exact)
{
    out_field(out, "loops_left_out", NULL);
    out_count(out, count);
    out_field(out, "loops_all_counted", NULL);
    out_flag(out, exact);
    if (count > 0 || !exact)
        out_remark(out, "Left out: %s%" PRIu64 " loops; raise --limit to see more.",
                   exact ? "" : "too many to count, but at least ", count);
}

static void
write_graph(struct out *out, const ab_operational *result)
{
    static const struct out_column interaction_columns[] = {INTERACTION_COLUMNS};
    static const struct out_column loop_columns[] = {LOOP_COLUMNS};
    size_t listed = ab_operational_loops_listed(result);

    out_begin_table(out, "interactions", "Interactions at work", interaction_columns,
                    CLI_LENGTH(interaction_columns));
    for (size_t i = 0; i < ab_operational_interaction_count(result); i++)
        explain_interaction(out, result, i);
    out_end_table(out);

    out_begin_table(out, "loops", "Feedback loops", loop_columns, CLI_LENGTH(loop_columns));
    for (size_t i = 0; i < listed; i++)
        explain_loop(out, result, i);
    out_end_table(out);
    explain_loops_left_out(out, ab_operational_loop_count(result) - listed,
                           ab_operational_loop_extent(result) == AB_EXTENT_ALL);
}

static void
write_sets_of(struct out *out, const ab_operational *result, size_t variable)
{
    static const char *const extents[] = {"complete", "incomplete", "unproven"};
    size_t listed = ab_operational_sets_listed(result, variable);

    write_name(out, result, variable);
    out_count(out, ab_operational_set_count(result, variable) - listed);
    out_text(out, extents[ab_operational_set_extent(result, variable)]);
    out_begin_list(out, "; ");
    for (size_t set = 0; set < listed; set++) {
        out_begin_list(out, " ");
        for (size_t i = 0; i < ab_operational_set_size(result, variable); i++)
            write_name(out, result, ab_operational_set(result, variable, set)[i]);
        out_end_list(out);
    }
    out_end_list(out);
}

static bool
is_ambiguous(const ab_operational *result, size_t variable)
{
    return ab_operational_set_count(result, variable) > 1 ||
           ab_operational_set_extent(result, variable) != AB_EXTENT_ALL;
}

/* People see only the variables for which the graph made a choice. */
static void
write_sets(struct out *out, const ab_operational *result)
{
    static const struct out_column columns[] = {
        {"variable", "Variable", 0},
        {"sets_left_out", "Left out", 0},
        {"search", "Search", 0},
        {"sets", "Sets", 0},
    };
    size_t count = ab_network_variable_count(ab_operational_network(result));
    bool unique = true;

    for (size_t v = 0; v < count; v++)
        unique &= !is_ambiguous(result, v);
    out_begin_table(out, "smallest_sets",
                    unique ? NULL
                           : "Smallest sets of regulators, of which the graph takes the first",
                    columns, CLI_LENGTH(columns));
    for (size_t v = 0; v < count; v++)
        if (out_format(out) != OUT_PLAIN || is_ambiguous(result, v))
            write_sets_of(out, result, v);
    out_end_table(out);
    out_field(out, "unique", NULL);
    out_flag(out, unique);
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
write_rules(struct out *out, const ab_operational *result, char *lines)
{
    static const struct out_column columns[] = {{"variable", "Variable", 0}, {"rule", "Rule", 0}};

    out_begin_table(out, "rules", "Rules", columns, CLI_LENGTH(columns));
    for (size_t v = 0; v < ab_network_variable_count(ab_operational_network(result)); v++) {
        const char *rule = strsep(&lines, "\n");
        write_name(out, result, v);
        if (rule != NULL && out_format(out) == OUT_PLAIN && strlen(rule) > READABLE_RULE)
            rule = "(too long to read here: see --json or --output)";
        out_text(out, rule);
    }
    out_end_table(out);
}

ab_status
explain_report(struct cli_call *call, const ab_operational *result)
{
    const ab_network *reduced = ab_operational_network(result);
    const char *pattern = ab_operational_pattern(result);
    const char *path = cli_text(call, &option_reduced);
    struct out *out = call->out;
    char *rules;

    if (path != NULL)
        CLI_TRY(model_save(call, reduced, path, AB_FORMAT_AUTO));
    if (cli_is_dash(path))
        return AB_OK;
    CLI_TRY(spell_rules(call, reduced, &rules));
    report_variables(out, reduced);
    out_field(out, "from", "From");
    out_text(out, ab_operational_origin(result));
    out_field(out, "pattern", "Region");
    out_text(out, pattern);
    out_field(out, "states", "States");
    out_digits(out, ab_operational_state_digits(result));
    out_field(out, NULL, "Always on");
    report_names(out, reduced, pattern, '1');
    out_field(out, NULL, "Changing");
    report_names(out, reduced, pattern, '*');
    write_graph(out, result);
    write_sets(out, result);
    write_rules(out, result, rules);
    return AB_OK;
}
