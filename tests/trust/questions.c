/* Scenarios of the calls that give tables. */
#include "asyncbool.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void
note_column(struct trial *trial, const ab_result *result, const ab_table *table, size_t column)
{
    size_t count = ab_table_value_count(table, column);
    size_t pattern_size = ab_network_variable_count(ab_result_network(result)) + 1;

    if (ab_table_type(table, column) == AB_TYPE_PATTERN)
        note(trial, ab_table_patterns(table, column), count * pattern_size);
    else if (ab_table_type(table, column) != AB_TYPE_TEXT)
        note(trial, ab_table_numbers(table, column), count * sizeof(double));
    for (size_t i = 0; i < count && ab_table_type(table, column) == AB_TYPE_TEXT; i++)
        note_text(trial,
                  ab_table_texts(table, column)[i] != NULL ? ab_table_texts(table, column)[i] : "");
}

static double
number_at(const ab_table *table, const char *name, size_t row, double otherwise)
{
    const double *numbers = ab_table_numbers(table, ab_table_find(table, name));

    return numbers == NULL || isnan(numbers[row]) ? otherwise : numbers[row];
}

/* The names, patterns and nodes before a row's probability say what it is of. */
static void
name_row(const ab_result *result, const ab_table *table, size_t row, char *name, size_t size)
{
    size_t pattern_size = ab_network_variable_count(ab_result_network(result)) + 1;
    bool is_summary = table == ab_result_table(result, 0);

    snprintf(name, size, "%s", ab_table_name(table));
    for (size_t c = 0; !is_summary && c < ab_table_find(table, "probability"); c++) {
        size_t used = strlen(name);
        if (ab_table_shape(table, c) != AB_SHAPE_SINGLE)
            continue;
        if (ab_table_type(table, c) == AB_TYPE_PATTERN)
            snprintf(name + used, size - used, " %s",
                     ab_table_patterns(table, c) + row * pattern_size);
        else if (ab_table_type(table, c) == AB_TYPE_TEXT && ab_table_texts(table, c)[row] != NULL)
            snprintf(name + used, size - used, " %s", ab_table_texts(table, c)[row]);
        else if (ab_table_type(table, c) == AB_TYPE_INDEX)
            snprintf(name + used, size - used, " %g", ab_table_numbers(table, c)[row]);
    }
}

static void
note_probabilities(struct trial *trial, const ab_result *result, const ab_table *table)
{
    double error = number_at(ab_result_table(result, 0), "error_bound", 0, 0);
    char name[256];

    for (size_t row = 0; row < ab_table_row_count(table); row++) {
        double probability = number_at(table, "probability", row, NAN);
        if (isnan(probability))
            continue;
        name_row(result, table, row, name, sizeof name);
        note_bounds(trial, name, number_at(table, "lower", row, probability - error),
                    number_at(table, "upper", row, probability + error),
                    ab_result_is_exact(result));
        note_if_known(trial, strncat(name, " basin", sizeof name - strlen(name) - 1),
                      number_at(table, "basin", row, NAN));
    }
}

/* A synchronous basin that is too costly stays unknown, and so does its share of the states. */
static bool
may_be_unknown(const ab_table *table, size_t column)
{
    size_t basin = ab_table_find(table, "basin");

    return basin != SIZE_MAX && (column == basin || column == ab_table_find(table, "probability"));
}

ab_status
note_result(struct trial *trial, ab_status status, ab_result **result)
{
    for (size_t t = 0; t < ab_result_table_count(*result); t++) {
        const ab_table *table = ab_result_table(*result, t);
        for (size_t c = 0; c < ab_table_column_count(table); c++)
            if (strcmp(ab_table_column_name(table, c), "memory_limit") != 0 &&
                !may_be_unknown(table, c))
                note_column(trial, *result, table, c);
        note_probabilities(trial, *result, table);
    }
    if (status == AB_OK)
        end_answer(trial, ab_result_method(*result), ab_result_status(*result) != AB_OK);
    ab_result_free(*result);
    return status;
}

ab_status
ask_of_chains(ab_context *ctx, struct trial *trial)
{
    const ab_network *network = trial->given->levels.network;
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_engine(options, AB_ENGINE_EXPLICIT);
    ab_options_set_weights(options, trial->given->levels.weights);
    BASE_TRY(ab_options_add_phenotype(ctx, options, network, NULL, "busy=f0 | east"));
    NOTE(ab_ask_analysis(ctx, network, options, &result));
    NOTE(ab_ask_course(ctx, network, options, (double[]){0.5}, 1, &result));
    NOTE(ab_ask_times(ctx, network, options, &result));
    NOTE(ab_ask_activity(ctx, network, options, &result));
    NOTE(ab_ask_sensitivity(ctx, network, options, "west=1,east=0", &result));
    NOTE(ab_ask_distribution(ctx, network, options, 3, &result));
    return AB_OK;
}

ab_status
ask_of_switch_times(ab_context *ctx, struct trial *trial)
{
    const ab_network *network = trial->given->levels.network;
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_engine(options, AB_ENGINE_EXPLICIT);
    BASE_TRY(ab_options_add_phenotype(ctx, options, network, NULL, "f0 | east"));
    NOTE(ab_ask_sensitivity(ctx, network, options, NULL, &result));
    NOTE(ab_ask_response_at(ctx, network, options, "p=2", 1, (double[]){0.5}, 1, &result));
    return AB_OK;
}

ab_status
ask_of_samples(ab_context *ctx, struct trial *trial)
{
    const ab_network *network = trial->given->levels.network;
    const ab_options *options = trial->given->sampling;
    ab_result *result;

    NOTE(ab_ask_distribution(ctx, network, options, 3, &result));
    NOTE(ab_ask_times(ctx, network, options, &result));
    NOTE(ab_ask_activity(ctx, network, options, &result));
    NOTE(ab_ask_sensitivity(ctx, network, options, NULL, &result));
    NOTE(ab_ask_response_at(ctx, network, options, "p=2", 1, (double[]){0.5}, 1, &result));
    return AB_OK;
}

ab_status
ask_of_all_states(ab_context *ctx, struct trial *trial)
{
    const ab_network *network = trial->given->levels.network;
    OWNED(ab_graph, graph);
    OWNED(ab_operational, region);
    OWNED(ab_switch, change);
    ab_result *result;

    BASE_TRY(ab_graph_find(ctx, network, NULL, &graph));
    NOTE(ab_ask_times_from_each(ctx, network, NULL, "west=1,east=0", &result));
    NOTE(ab_ask_response(ctx, network, NULL, "p=2", 1, 2, &result));
    NOTE(ab_ask_fundamental(ctx, network, NULL, 0, 1, 1, &result));
    NOTE(ab_ask_matrix(ctx, network, NULL, trial_path(trial, "chain.mtx").text, &result));

    /* Left to choose, these would do without the graph if memory failed. */
    OWNED(ab_options, options);
    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_engine(options, AB_ENGINE_EXPLICIT);
    NOTE(ab_ask_decision(ctx, network, options, "west=1,east=0", "west=0,east=1", &result));
    NOTE(ab_ask_map(ctx, network, options, 1, &result));
    NOTE(ab_ask_operational(ctx, network, NULL, NULL, NULL, 0, &result));
    BASE_TRY(
        ab_operational_find(ctx, network, NULL, NULL, "west=1,east=0", AB_NO_COMPONENT, &region));
    BASE_TRY(ab_switch_find(ctx, network, NULL, "p=2", 1, &change));
    return AB_OK;
}

ab_status
tabulate_handles(ab_context *ctx, struct trial *trial)
{
    const struct given *given = trial->given;
    OWNED(ab_decision, decision);
    size_t west, east;
    ab_result *result;

    NOTE(ab_ask_successor(ctx, given->levels.network, "10001", &result));
    NOTE(ab_ask_labels(ctx, given->levels.network, (const char *[]){"10001", "1*001", "00010"}, 3,
                       &result));
    NOTE(ab_map_result(ctx, given->map, &result));
    NOTE(ab_switch_result(ctx, given->change, NULL, 1, &result));
    BASE_TRY(ab_dag_lookup_attractor(ctx, given->levels.dag, "west=1,east=0", &west));
    BASE_TRY(ab_dag_lookup_attractor(ctx, given->levels.dag, "west=0,east=1", &east));
    BASE_TRY(ab_decision_find(ctx, given->levels.dag, west, east, 1, &decision));
    NOTE(ab_decision_result(ctx, decision, &result));
    NOTE(ab_operational_result(ctx, ab_decision_operational(decision, 0), &result));
    NOTE(ab_screen_result(ctx, given->questions[0].answers, AB_RANK_CHANGE, 3, &result));
    BASE_TRY(ab_screen_check_doses(ctx, (double[]){0, 1}, 2));
    NOTE(ab_screen_doses(ctx, given->questions[1].answers, "a=0", "b=1", NULL, 0, &result));
    NOTE(ab_screen_synergy(ctx, given->questions[1].answers, 2, &result));
    return AB_OK;
}

ab_status
ask_of_any_size(ab_context *ctx, struct trial *trial)
{
    const struct given *given = trial->given;
    OWNED(ab_cursor, cursor);
    ab_result *result;

    NOTE(ab_ask_info(ctx, given->levels.network, NULL, &result));
    NOTE(ab_ask_attractors(ctx, given->levels.network, given->sampling, &result));
    BASE_TRY(ab_cursor_new(ctx, given->attractors, &cursor));
    NOTE(ab_cursor_result(ctx, cursor, NULL, 2, &result));
    NOTE(ab_attractors_locate(ctx, given->attractors, NULL,
                              (const char *[]){ab_cursor_state(cursor)}, 1, &result));
    NOTE(ab_ask_interventions(ctx, given->questions[0].network, given->questions[0].options, NULL,
                              0, AB_PERTURB_KNOCK_OUT, 1, &result));
    return AB_OK;
}

static ab_status
ask_each_kind(ab_context *ctx, struct trial *trial, ab_at_limit at_limit)
{
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_at_limit(options, at_limit);
    for (ab_trap_kind kind = AB_TRAP_MINIMAL; kind <= AB_TRAP_FIXED; kind++)
        NOTE(ab_ask_trap_spaces(ctx, trial->given->levels.network, options, kind, &result));
    return AB_OK;
}

ab_status
ask_trap_spaces(ab_context *ctx, struct trial *trial)
{
    return ask_each_kind(ctx, trial, AB_AT_LIMIT_FAIL);
}

ab_status
keep_some_trap_spaces(ab_context *ctx, struct trial *trial)
{
    return ask_each_kind(ctx, trial, AB_AT_LIMIT_KEEP);
}

ab_status
count_attractors(ab_context *ctx, struct trial *trial)
{
    ab_result *result;

    return note_result(
        trial, ab_ask_attractor_count(ctx, trial->given->levels.network, NULL, &result), &result);
}

/* Each loop is solved on its own: eight in turn, and the others side by side. */
ab_status
count_in_batches(ab_context *ctx, struct trial *trial)
{
    static const char model[] = "a, !a\nb, !b\nc, !c\nd, !d\ne, !e\nf, !f\ng, !g\nh, !h\n"
                                "i, !i\nj, !j\nk, !k\nl, !l\n";
    OWNED(ab_network, network);
    ab_result *result;

    BASE_TRY(ab_network_parse(ctx, model, strlen(model), AB_FORMAT_BNET, &network));
    return note_result(trial, ab_ask_attractor_count(ctx, network, NULL, &result), &result);
}

ab_status
ask_succession(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_result, succession);
    OWNED(ab_diagram, diagram);

    BASE_TRY(ab_ask_succession(ctx, trial->given->levels.network, NULL, 0, 1, &succession));
    BASE_TRY(ab_diagram_of_succession(ctx, succession, AB_DIAGRAM_GRAPHML, &diagram));
    note_text(trial, ab_diagram_text(diagram));
    return AB_OK;
}

ab_status
weigh_succession(ab_context *ctx, struct trial *trial)
{
    const ab_network *network = trial->given->levels.network;
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    ab_options_set_tolerance(options, 0.3);
    NOTE(ab_ask_succession(ctx, network, options, 1, 1, &result));
    ab_options_set_engine(options, AB_ENGINE_SAMPLING);
    NOTE(ab_ask_succession(ctx, network, options, 1, 0, &result));
    return AB_OK;
}

ab_status
stand_in_for_dag(ab_context *ctx, struct trial *trial)
{
    const ab_network *network = trial->given->wide;
    ab_result *result;

    NOTE(ab_ask_map(ctx, network, NULL, 1, &result));
    NOTE(ab_ask_decision(ctx, network, NULL, "i=0,j=0,west=1", "i=0,j=0,west=0", &result));
    return AB_OK;
}

static ab_status
ask_reach_by(ab_context *ctx, struct trial *trial, ab_engine engine)
{
    const ab_network *network = trial->given->levels.network;
    OWNED(ab_options, options);
    OWNED(ab_start, start);
    ab_result *result;

    BASE_TRY(ab_options_new(ctx, &options));
    BASE_TRY(ab_start_parse(ctx, network, "00000", &start));
    ab_options_set_start(options, start);
    ab_options_set_engine(options, engine);
    ab_options_set_tolerance(options, 0.1);
    ab_options_set_at_limit(options,
                            engine == AB_ENGINE_AUTO ? AB_AT_LIMIT_KEEP : AB_AT_LIMIT_FAIL);
    NOTE(ab_ask_reach(ctx, network, options, "west=1,p=2", "east", 1, &result));
    /* The search of states runs out of effort here, so diagrams get their turn. */
    ab_options_set_effort(options, 1e-9);
    if (engine == AB_ENGINE_AUTO)
        NOTE(ab_ask_reach(ctx, network, options, "west", NULL, 0, &result));
    return AB_OK;
}

ab_status
ask_reach(ab_context *ctx, struct trial *trial)
{
    BASE_TRY(ask_reach_by(ctx, trial, AB_ENGINE_AUTO));
    return ask_reach_by(ctx, trial, AB_ENGINE_SAMPLING);
}

ab_status
follow_trajectories(ab_context *ctx, struct trial *trial)
{
    const ab_network *network = trial->given->levels.network;
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_tolerance(options, 0.1);
    NOTE(ab_ask_reachable_states(ctx, network, NULL, "east", &result));
    NOTE(ab_ask_trajectory(ctx, network, NULL, 5, &result));
    NOTE(ab_ask_cycle_order(ctx, network, options, "west=0,east=1", "f0", &result));
    return AB_OK;
}
