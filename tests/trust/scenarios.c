#include "asyncbool.h"

/* A new feature gets a row here, or a call in one of these. */
const struct scenario scenarios[] = {
    SCENARIO(read_text_formats, 0),
    SCENARIO(read_maboss, 0),
    SCENARIO(read_sbml, 0),
    SCENARIO(read_ginml, 0),
    SCENARIO(read_zginml, UNZIPS),
    SCENARIO(take_stored_classes, UNZIPS),
    SCENARIO(follow_priorities, 0),
    SCENARIO(write_formats, 0),
    SCENARIO(save_files, 0),
    SCENARIO(refuse_models, 0),
    SCENARIO(build_in_code, 0),
    SCENARIO(parse_settings, 0),
    SCENARIO(use_stored_names, UNZIPS),
    SCENARIO(set_parameters, 0),
    SCENARIO(start_in_attractor, 0),
    SCENARIO(reprogram_cells, 0),
    SCENARIO(use_deepest_model, DEEP),
    SCENARIO(query_graphs, 0),
    SCENARIO(ask_state_chain, 0),
    SCENARIO(ask_component_chain, 0),
    SCENARIO(ask_level_chains, 0),
    SCENARIO(solve_fundamental, 0),
    SCENARIO(switch_values, 0),
    SCENARIO(explain_regions, 0),
    SCENARIO(reveal_from_file, 0),
    SCENARIO(map_interactions, 0),
    SCENARIO(draw_diagrams, 0),
    SCENARIO(solve_stiff_chains, LARGE),
    SCENARIO(use_large_graph, LARGE),
    SCENARIO(size_up_networks, 0),
    SCENARIO(analyze_explicit, 0),
    SCENARIO(analyze_reached, 0),
    SCENARIO(analyze_sampled, FLEXIBLE),
    SCENARIO(analyze_automatically, FLEXIBLE),
    SCENARIO(follow_courses, 0),
    SCENARIO(follow_instant_flips, FLEXIBLE),
    SCENARIO(find_attractors, 0),
    SCENARIO(walk_attractors, FLEXIBLE),
    SCENARIO(test_reachability, FLEXIBLE),
    SCENARIO(keep_partial_results, FLEXIBLE),
    SCENARIO(run_screen, FLEXIBLE),
    SCENARIO(screen_at_time, FLEXIBLE),
    SCENARIO(find_interventions, FLEXIBLE),
    SCENARIO(control_oscillations, FLEXIBLE),
    SCENARIO(tabulate_cycles, 0),
    SCENARIO(count_cycles, LARGE | FLEXIBLE),
    SCENARIO(ask_of_chains, 0),
    SCENARIO(ask_of_all_states, 0),
    SCENARIO(tabulate_handles, 0),
    SCENARIO(ask_of_any_size, 0),
    SCENARIO(ask_trap_spaces, 0),
    SCENARIO(keep_some_trap_spaces, FLEXIBLE),
    SCENARIO(count_attractors, 0),
    SCENARIO(count_in_batches, LARGE),
    SCENARIO(ask_succession, 0),
    SCENARIO(weigh_succession, FLEXIBLE),
    SCENARIO(stand_in_for_dag, 0),
    SCENARIO(ask_reach, FLEXIBLE),
    SCENARIO(follow_trajectories, 0),
    SCENARIO(ask_of_switch_times, 0),
    SCENARIO(ask_of_samples, 0),
    SCENARIO(sample_on_threads, LARGE | FLEXIBLE),
};
const size_t scenario_count = BASE_LENGTH(scenarios);

const size_t writer_count = 4, reader_count = 5;

ab_status
write_file(ab_context *ctx, const struct given *given, size_t way, const char *path)
{
    OWNED(ab_csr, matrix);
    OWNED(ab_diagram, diagram);

    MUST(ctx, ab_chain_matrix(ctx, given->small.chain, &matrix));
    MUST(ctx, ab_diagram_of_components(ctx, given->small.dag, 0, AB_DIAGRAM_DOT, &diagram));
    if (way < 2)
        return ab_network_save(ctx, given->small.network, path,
                               way == 0 ? AB_FORMAT_BNET : AB_FORMAT_MABOSS);
    return way == 2 ? ab_csr_save(ctx, matrix, path) : ab_diagram_save(ctx, diagram, path);
}

ab_status
read_file(ab_context *ctx, const struct given *given, size_t way, const char *path)
{
    OWNED(ab_network, network);
    OWNED(ab_weights, weights);
    OWNED(ab_screen, screen);
    OWNED(ab_operational, operational);

    if (way == 4)
        return ab_operational_from_file(ctx, path, 1, &operational);
    if (way == 0)
        return ab_network_load(ctx, path, AB_FORMAT_AUTO, &network);
    if (way == 1) {
        MUST(ctx, ab_weights_new(ctx, given->small.network, &weights));
        return ab_weights_load(ctx, weights, path);
    }
    MUST(ctx, ab_screen_new(ctx, given->small.network, given->sampling, &screen));
    return way == 2 ? ab_screen_add_file(ctx, screen, path) : ab_screen_resume(ctx, screen, path);
}
