/* The scenarios of libasyncbool. */
#ifndef TESTS_TRUST_ASYNCBOOL_H
#define TESTS_TRUST_ASYNCBOOL_H

#include "trust.h"

#include <asyncbool/asyncbool.h>

/* A network, and all that is built on its graph. */
struct stack {
    ab_network *network;
    ab_weights *weights;
    ab_graph *graph;
    ab_dag *dag;
    ab_chain *chain, *lumped;
};

/* A phenotype, and its probability under every perturbation of up to two targets. */
struct question {
    ab_network *network;
    ab_options *options;
    ab_screen *answers;
};

struct given {
    struct stack small;  /* a switch beside a cycle that is too large for elimination */
    struct stack levels; /* with a multi-level variable, and rates that depend on the state */
    ab_network *ring;    /* a ring of 70 variables, which leaks */
    ab_network *wide;    /* 70 variables, with inputs and complex attractors */
    ab_start *ring_start;
    ab_attractors *attractors; /* of `wide` */
    ab_fundamental *fundamental;
    ab_map *map;
    ab_switch *change;
    ab_options *sampling;
    struct question questions[2]; /* of `levels`; and from a start that misses an attractor */
};

OWNER(ab_analysis)
OWNER(ab_attractors)
OWNER(ab_builder)
OWNER(ab_bytes)
OWNER(ab_chain)
OWNER(ab_course)
OWNER(ab_csr)
OWNER(ab_cursor)
OWNER(ab_dag)
OWNER(ab_decision)
OWNER(ab_diagram)
OWNER(ab_fundamental)
OWNER(ab_graph)
OWNER(ab_groups)
OWNER(ab_reachable)
OWNER(ab_interventions)
OWNER(ab_map)
OWNER(ab_network)
OWNER(ab_operational)
OWNER(ab_options)
OWNER(ab_result)
OWNER(ab_screen)
OWNER(ab_start)
OWNER(ab_switch)
OWNER(ab_weights)
OWNER(ab_wiring)

/* `west` and `east` exclude each other, while f0, f1... flip without end. */
ab_status make_race(ab_context *ctx, int flickers, double slow, ab_network **out);

typedef ab_status scenario_fn(ab_context *ctx, struct trial *trial);

/* models.c */
scenario_fn read_text_formats, read_maboss, read_sbml, read_ginml, read_zginml, write_formats,
    save_files, refuse_models, build_in_code, parse_settings, use_deepest_model;
scenario_fn take_stored_classes, follow_priorities;

/* changes.c */
scenario_fn use_stored_names, set_parameters, start_in_attractor, reprogram_cells;

/* graphs.c */
scenario_fn query_graphs, ask_state_chain, ask_component_chain, ask_level_chains, solve_fundamental,
    switch_values, explain_regions, reveal_from_file, map_interactions, draw_diagrams,
    solve_stiff_chains, use_large_graph;

/* engines.c */
scenario_fn size_up_networks, analyze_explicit, analyze_reached, analyze_sampled,
    analyze_automatically, follow_courses, follow_instant_flips, find_attractors, walk_attractors,
    test_reachability, keep_partial_results, run_screen, screen_at_time, find_interventions,
    sample_on_threads;

/* control.c */
scenario_fn control_oscillations;

/* synchronous.c */
scenario_fn tabulate_cycles, count_cycles;

/* questions.c */
scenario_fn ask_of_chains, ask_of_all_states, tabulate_handles, ask_of_any_size;
scenario_fn count_attractors;
scenario_fn count_in_batches;
scenario_fn ask_trap_spaces, keep_some_trap_spaces, ask_succession, weigh_succession,
    stand_in_for_dag;
scenario_fn ask_reach, follow_trajectories;
scenario_fn ask_of_switch_times, ask_of_samples;

/* Notes and frees the result of a call, and passes its status on. */
ab_status note_result(struct trial *trial, ab_status status, ab_result **result);
#define NOTE(call) BASE_TRY(note_result(trial, call, &result))

#endif
