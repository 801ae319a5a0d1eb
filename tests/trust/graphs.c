/* Scenarios on graphs and chains. */
#include "asyncbool.h"

#include "base/memory.h"

#include <string.h>

enum {
    PLACES = 256 /* of the largest given graph */
};

static void
note_csr(struct trial *trial, const ab_csr *csr)
{
    size_t entries = (size_t)ab_csr_offsets(csr)[ab_csr_row_count(csr)];

    note(trial, ab_csr_offsets(csr), (size_t)ab_csr_row_count(csr) * sizeof(int64_t));
    note(trial, ab_csr_columns(csr), entries * sizeof(int64_t));
    note_number(trial, (double)ab_csr_column_count(csr));
    if (ab_csr_values(csr) != NULL)
        note(trial, ab_csr_values(csr), entries * sizeof(double));
}

/* Notes all of `results`, a struct in scope that starts as zeros, after a call that succeeds. */
#define ASK(call)                                                                                  \
    do {                                                                                           \
        BASE_TRY(call);                                                                            \
        note(trial, &results, sizeof results);                                                     \
    } while (0)

static ab_status
query_dag(ab_context *ctx, struct trial *trial, const ab_graph *graph)
{
    struct {
        uint64_t counts[2][8], index;
        uint32_t numbers[PLACES];
        uint8_t flags[PLACES];
        char patterns[PLACES];
    } results = {0};
    OWNED(ab_dag, dag);
    OWNED(ab_csr, transitions);
    OWNED(ab_csr, members);
    OWNED(ab_csr, edges);

    ASK(ab_graph_state(ctx, graph, 1, results.patterns));
    ASK(ab_graph_lookup(ctx, graph, results.patterns, &results.index));
    BASE_TRY(ab_graph_edges(ctx, graph, &transitions));
    BASE_TRY(ab_dag_build(ctx, graph, &dag));
    BASE_TRY(ab_dag_members(ctx, dag, &members));
    BASE_TRY(ab_dag_edges(ctx, dag, &edges));
    note_csr(trial, transitions);
    note_csr(trial, members);
    note_csr(trial, edges);
    ASK(ab_dag_state_components(ctx, dag, results.numbers));
    ASK(ab_dag_levels(ctx, dag, results.numbers));
    ASK(ab_dag_roots(ctx, dag, results.flags));
    ASK(ab_dag_attractor_components(ctx, dag, results.numbers));
    ASK(ab_dag_attraction_set(ctx, dag, results.numbers[0], results.flags));
    ASK(ab_dag_reachability_set(ctx, dag, 0, results.flags));
    ASK(ab_dag_attractor_pattern(ctx, dag, 0, results.patterns));
    ASK(ab_dag_attractors(ctx, dag, results.patterns, results.counts[0]));
    ASK(ab_dag_basins(ctx, dag, results.counts[0], results.counts[1]));
    return AB_OK;
}

ab_status
query_graphs(ab_context *ctx, struct trial *trial)
{
    const struct given *given = trial->given;
    uint32_t results[PLACES] = {0};
    OWNED(ab_graph, whole);
    OWNED(ab_graph, reached);
    OWNED(ab_graph, cover);

    BASE_TRY(ab_graph_build(ctx, given->levels.network, &whole));
    BASE_TRY(query_dag(ctx, trial, whole));
    ASK(ab_graph_flip_masks(ctx, given->small.graph, results));
    BASE_TRY(query_dag(ctx, trial, given->small.graph));
    BASE_TRY(ab_graph_explore(ctx, given->levels.network, NULL, &reached));
    BASE_TRY(query_dag(ctx, trial, reached));
    BASE_TRY(ab_graph_cover(ctx, given->ring, given->ring_start, &cover));
    note_number(trial, (double)ab_graph_transition_count(cover));
    return AB_OK;
}

static ab_status
ask_chain(ab_context *ctx, struct trial *trial, const ab_chain *chain)
{
    double results[2][PLACES] = {{0}}, *values = results[0], *bounds = results[1];
    OWNED(ab_csr, matrix);

    ASK(ab_chain_absorb(ctx, chain, NULL, values, bounds, bounds + 1));
    ASK(ab_chain_probabilities(ctx, chain, 0, values, bounds));
    ASK(ab_chain_times(ctx, chain, AB_CLOCK_TIME, values, bounds));
    ASK(ab_chain_mean_time(ctx, chain, NULL, AB_CLOCK_TIME, values, bounds));
    ASK(ab_chain_conditional_times(ctx, chain, 0, AB_CLOCK_STEPS, values, bounds));
    ASK(ab_chain_arrival_times(ctx, chain, NULL, AB_CLOCK_STEPS, values, bounds));
    ASK(ab_chain_distribution(ctx, chain, NULL, 3, values, bounds));
    ASK(ab_chain_sensitivities(ctx, chain, NULL, 0, values, bounds));
    BASE_TRY(ab_chain_matrix(ctx, chain, &matrix));
    note_csr(trial, matrix);
    return AB_OK;
}

ab_status
ask_state_chain(ab_context *ctx, struct trial *trial)
{
    const ab_chain *chain = trial->given->small.chain;
    double results[PLACES] = {0};

    ASK(ab_chain_activities(ctx, chain, (const char *[]){"f0 & !f1"}, 1, results + 1, results));
    return ask_chain(ctx, trial, chain);
}

ab_status
ask_component_chain(ab_context *ctx, struct trial *trial)
{
    struct test_path path = trial_path(trial, "chain.mtx");
    OWNED(ab_chain, lumped);
    OWNED(ab_csr, matrix);

    BASE_TRY(ab_chain_lump(ctx, trial->given->small.chain, &lumped));
    BASE_TRY(ab_chain_matrix(ctx, lumped, &matrix));
    BASE_TRY(ab_csr_save(ctx, matrix, path.text));
    note_file(trial, path.text);
    return ask_chain(ctx, trial, lumped);
}

ab_status
ask_level_chains(ab_context *ctx, struct trial *trial)
{
    const struct stack *levels = &trial->given->levels;
    OWNED(ab_chain, chain);

    BASE_TRY(ab_chain_new(ctx, levels->dag, levels->weights, &chain));
    BASE_TRY(ask_chain(ctx, trial, chain));
    return ask_chain(ctx, trial, levels->lumped);
}

ab_status
solve_fundamental(ab_context *ctx, struct trial *trial)
{
    const ab_fundamental *shared = trial->given->fundamental;
    double results[3][PLACES * 4] = {{0}};
    OWNED(ab_fundamental, fundamental);

    BASE_TRY(ab_fundamental_new(ctx, trial->given->levels.lumped, &fundamental));
    ASK(ab_fundamental_dense(ctx, fundamental, results[0], results[2]));
    ASK(ab_fundamental_row(ctx, shared, 0, results[0], results[2]));
    ASK(ab_fundamental_column(ctx, shared, 1, results[0], results[2]));
    ASK(ab_fundamental_steps(ctx, shared, results[0], results[1], results[2]));
    return AB_OK;
}

ab_status
switch_values(ab_context *ctx, struct trial *trial)
{
    const struct given *given = trial->given;
    double results[PLACES] = {0};
    OWNED(ab_switch, held);
    OWNED(ab_chain, chain);

    ASK(ab_switch_respond(ctx, given->change, given->small.chain, 2, results + 1, results));
    ASK(ab_switch_respond(ctx, given->change, given->small.lumped, 2, results + 1, results));
    BASE_TRY(ab_switch_new(ctx, given->levels.dag, "p=2", 1, &held));
    note(trial, ab_switch_levels(held), ab_switch_level_count(held) * sizeof(uint32_t));
    note(trial, ab_switch_state_counts(held), ab_switch_level_count(held) * sizeof(uint32_t));
    BASE_TRY(ab_chain_new(ctx, ab_switch_dag(held), NULL, &chain));
    ASK(ab_switch_respond(ctx, held, chain, AB_IN_THE_LIMIT, results + 1, results));
    return AB_OK;
}

static void
note_operational(struct trial *trial, const ab_operational *found)
{
    note_text(trial, ab_operational_state_digits(found));
    note_text(trial, ab_operational_pattern(found));
    for (size_t i = 0; i < ab_operational_interaction_count(found); i++) {
        note_number(trial, (double)ab_operational_source(found, i));
        note_number(trial, ab_operational_sign(found, i));
    }
    for (size_t i = 0; i < ab_operational_loops_listed(found); i++)
        note(trial, ab_operational_loop(found, i),
             ab_operational_loop_length(found, i) * sizeof(uint32_t));
}

ab_status
explain_regions(ab_context *ctx, struct trial *trial)
{
    static const char *const names[] = {"a", "b", "c"};
    static const uint8_t states[] = {0, 0, 0, 1, 1, 1}, successors[] = {1, 0, 0, 0, 1, 0};
    const struct stack *levels = &trial->given->levels;
    char results[8] = "";
    OWNED(ab_operational, region);
    OWNED(ab_operational, component);
    OWNED(ab_operational, attractor);
    OWNED(ab_operational, table);

    BASE_TRY(ab_operational_from_states(ctx, levels->network, "west=0,east=0", 1, &region));
    BASE_TRY(ab_operational_from_component(ctx, levels->dag, 0, 0, &component));
    BASE_TRY(ab_operational_from_attractor(ctx, levels->dag, 0, 2, &attractor));
    BASE_TRY(ab_operational_from_table(ctx, names, 3, states, successors, 2, NULL, 1, &table));
    note_operational(trial, region);
    note_operational(trial, component);
    note_operational(trial, attractor);
    note_operational(trial, table);
    ASK(ab_synchronous_successor(ctx, levels->network, "10001", results));
    return AB_OK;
}

ab_status
reveal_from_file(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_operational, operational);

    BASE_TRY(ab_operational_from_file(ctx, input_path("observations.csv").text, 1, &operational));
    note_operational(trial, operational);
    return AB_OK;
}

ab_status
map_interactions(ab_context *ctx, struct trial *trial)
{
    const ab_dag *dag = trial->given->levels.dag;
    uint8_t results[PLACES] = {0};
    size_t west, east;
    OWNED(ab_map, map);
    OWNED(ab_csr, drop_outs);
    OWNED(ab_decision, decision);

    ASK(ab_map_at_work(ctx, trial->given->map, 0, 2, results));
    BASE_TRY(ab_map_build(ctx, dag, &map));
    BASE_TRY(ab_map_drop_outs(ctx, map, &drop_outs));
    note_csr(trial, drop_outs);
    BASE_TRY(ab_dag_lookup_attractor(ctx, dag, "west=1,east=0", &west));
    BASE_TRY(ab_dag_lookup_attractor(ctx, dag, "west=0,east=1", &east));
    BASE_TRY(ab_decision_find(ctx, dag, west, east, 0, &decision));
    note_operational(trial, ab_decision_operational(decision, 0));
    return AB_OK;
}

ab_status
draw_diagrams(ab_context *ctx, struct trial *trial)
{
    const struct stack *levels = &trial->given->levels;
    struct test_path path = trial_path(trial, "diagram");
    OWNED(ab_operational, region);

    BASE_TRY(ab_operational_from_attractor(ctx, levels->dag, 0, 1, &region));
    for (ab_diagram_format format = AB_DIAGRAM_DOT; format <= AB_DIAGRAM_GRAPHML; format++) {
        OWNED(ab_diagram, interactions);
        OWNED(ab_diagram, components);
        OWNED(ab_diagram, transitions);
        OWNED(ab_diagram, summary);
        BASE_TRY(ab_diagram_of_interactions(ctx, levels->network, region, format, &interactions));
        BASE_TRY(ab_diagram_of_components(ctx, levels->dag, 0, format, &components));
        BASE_TRY(ab_diagram_of_transitions(ctx, levels->dag, 0, format, &transitions));
        BASE_TRY(ab_diagram_of_transitions(ctx, levels->dag, 2, format, &summary));
        BASE_TRY(ab_diagram_save(ctx, summary, path.text));
        note_text(trial, ab_diagram_text(interactions));
        note_text(trial, ab_diagram_text(components));
        note_text(trial, ab_diagram_text(transitions));
        note_file(trial, path.text);
    }
    return AB_OK;
}

/* An escape too rare for any method, so that each is tried. */
ab_status
solve_stiff_chains(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, network);
    OWNED(ab_analysis, analysis);
    OWNED(ab_options, options);

    BASE_TRY(make_race(ctx, 6, 1e-40, &network));
    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_engine(options, AB_ENGINE_EXPLICIT);
    return note_refusal(ctx, trial, ab_analyze(ctx, network, options, &analysis));
}

static ab_status
ask_large_chain(ab_context *ctx, struct trial *trial, const ab_chain *chain, double *values)
{
    double results[2][512] = {{0}};

    ASK(ab_chain_absorb(ctx, chain, NULL, results[0], results[1], results[1] + 1));
    ASK(ab_chain_sensitivities(ctx, chain, NULL, 0, results[0], results[1]));
    ASK(ab_chain_distribution(ctx, chain, NULL, 2, values, results[0]));
    note(trial, values, 4096 * sizeof *values);
    return AB_OK;
}

/* Inputs split it into blocks, which threads share out. */
ab_status
use_large_graph(ab_context *ctx, struct trial *trial)
{
    static const char text[] = "a, !b | i\nb, !a & j\nc, a & !e\nd, c\ne, d | k\nf, e ^ l\n"
                               "g, f & m\nh, g | n\nx, h & o\ny, !x\nz, y & z\n";
    uint64_t results[2][512] = {{0}};
    OWNED(ab_network, network);
    OWNED(ab_network, fixed);
    OWNED(ab_graph, graph);
    OWNED(ab_dag, dag);
    OWNED(ab_chain, chain);

    BASE_TRY(ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    BASE_TRY(ab_network_fix(ctx, network, "o=1,n=0", &fixed));
    BASE_TRY(ab_graph_build(ctx, fixed, &graph));
    BASE_TRY(ab_dag_build(ctx, graph, &dag));
    ASK(ab_dag_basins(ctx, dag, results[0], results[1]));
    BASE_TRY(ab_chain_new(ctx, dag, NULL, &chain));

    double *values = BASE_NEW(ctx, double, ab_chain_size(chain));
    ab_status status = values ? ask_large_chain(ctx, trial, chain, values) : AB_ERR_NO_MEMORY;
    base_free(values);
    return status;
}
