/**
 * @file
 * Every question as one call, which takes options and gives tables (result.h).
 *
 * The library chooses how to answer, unless the options force an engine. `options` may always be
 * NULL, for the defaults. doc/results.md lists the tables and columns of each question.
 *
 * An attractor is named by its pattern, by values that it keeps ("C3a=1,TNF=0"), or by one of its
 * states.
 */
#ifndef ASYNCBOOL_QUESTIONS_H
#define ASYNCBOOL_QUESTIONS_H

#include <asyncbool/decision.h>
#include <asyncbool/map.h>
#include <asyncbool/response.h>
#include <asyncbool/result.h>
#include <asyncbool/screen.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What was read from the model, who regulates whom, and how ab_ask_analysis() would answer. */
AB_API AB_MUST_CHECK ab_status ab_ask_info(ab_context *ctx, const ab_network *network,
                                           const ab_options *options, ab_result **out);

/** The attractors with their basins and probabilities, or as much as the options' goal asks. */
AB_API AB_MUST_CHECK ab_status ab_ask_analysis(ab_context *ctx, const ab_network *network,
                                               const ab_options *options, ab_result **out);

/**
 * Count, group and list all attractors. They cover all values of the inputs, unless a start in the
 * options rules some out. A partial result also has the minimal trap spaces.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_attractors(ab_context *ctx, const ab_network *network,
                                                 const ab_options *options, ab_result **out);

/**
 * Count the attractors, fixed points and minimal trap spaces exactly, without working out the
 * attractors' states. That is often far quicker. A start in the options limits the count to the
 * values of the inputs that it allows.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_attractor_count(ab_context *ctx, const ab_network *network,
                                                      const ab_options *options, ab_result **out);

/**
 * Count and list the attractors where all variables are updated at once, each with its cycle of
 * states. They cover all values of the inputs or, with a start in the options, what that reaches.
 * Basins are counted where that is quick, and otherwise if the options ask for them. Rates and
 * weights do not matter, and a network with priority classes is refused.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_synchronous_attractors(ab_context *ctx,
                                                             const ab_network *network,
                                                             const ab_options *options,
                                                             ab_result **out);

/** Which trap spaces to find. A trap space is a pattern whose states no flip leaves. */
typedef enum ab_trap_kind {
    AB_TRAP_MINIMAL = 0, /**< Those that hold no other. Each holds at least one attractor. */
    AB_TRAP_MAXIMAL = 1, /**< Those that lie in no other, except the whole state space. */
    AB_TRAP_FIXED = 2    /**< Those of one state: the fixed points. */
} ab_trap_kind;

/**
 * Count and list trap spaces, over all values of the inputs. Of the options, only the row limit and
 * what to do at a limit matter.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_trap_spaces(ab_context *ctx, const ab_network *network,
                                                  const ab_options *options, ab_trap_kind kind,
                                                  ab_result **out);

/**
 * The succession diagram: the trap spaces that stable motifs lead to, one inside another. With a
 * start in the options, the root is a trap space that holds that start. The model's own start
 * counts only if probabilities are asked for. The row limit counts nodes.
 *
 * @param probabilities  Nonzero to add how likely each node and edge is, from the start.
 * @param interactions   Nonzero to add those at work in each node.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_succession(ab_context *ctx, const ab_network *network,
                                                 const ab_options *options, int probabilities,
                                                 int interactions, ab_result **out);

/**
 * Whether some state of the start can get to a goal, even if it does not stay: a shortest path, or
 * a proof that there is none.
 *
 * @param goal     A condition such as "C3a & !IAP", a pattern, or values such as "C3a=1,IAP=0".
 * @param avoided  A condition that must be false in every state of the path, the last included,
 *                 written like the goal. May be NULL.
 * @param with_probability  Nonzero to add the probability of ever getting there.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_reach(ab_context *ctx, const ab_network *network,
                                            const ab_options *options, const char *goal,
                                            const char *avoided, int with_probability,
                                            ab_result **out);

/** Count the states that the start reaches, its own included. `avoided` is as in ab_ask_reach(). */
AB_API AB_MUST_CHECK ab_status ab_ask_reachable_states(ab_context *ctx, const ab_network *network,
                                                       const ab_options *options,
                                                       const char *avoided, ab_result **out);

/**
 * One random trajectory from the start, drawn with the options' seed. It ends after @p steps flips,
 * or at a fixed point.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_trajectory(ab_context *ctx, const ab_network *network,
                                                 const ab_options *options, uint64_t steps,
                                                 ab_result **out);

/**
 * The usual order of the flips around a cyclic attractor, from a sample of its turns.
 *
 * @param attractor  NULL if the network has only one that is cyclic.
 * @param marker     The flip that begins a turn, such as "CycD/up"; NULL for the most regular.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_cycle_order(ab_context *ctx, const ab_network *network,
                                                  const ab_options *options, const char *attractor,
                                                  const char *marker, ab_result **out);

/**
 * How likely each variable is to be on, and each phenotype to hold, at some times from 0 on. With a
 * grouping in the options, also how likely each joint state of those variables is.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_course(ab_context *ctx, const ab_network *network,
                                             const ab_options *options, const double *times,
                                             size_t time_count, ab_result **out);

/** The expected flips and time from the start to an attractor: to any, and to each. */
AB_API AB_MUST_CHECK ab_status ab_ask_times(ab_context *ctx, const ab_network *network,
                                            const ab_options *options, ab_result **out);

/**
 * The expected flips and time to an attractor, from every state or component of the graph that
 * ab_graph_find() builds.
 *
 * @param attractor  Adds its probability, and the times of the runs that end there. May be NULL.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_times_from_each(ab_context *ctx, const ab_network *network,
                                                      const ab_options *options,
                                                      const char *attractor, ab_result **out);

/** The share of time for which each variable and phenotype holds, in each attractor and overall. */
AB_API AB_MUST_CHECK ab_status ab_ask_activity(ab_context *ctx, const ab_network *network,
                                               const ab_options *options, ab_result **out);

/**
 * How a probability responds to each weight.
 *
 * @param attractor  Whose probability; or NULL, for that of the options' one phenotype.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_sensitivity(ab_context *ctx, const ab_network *network,
                                                  const ab_options *options, const char *attractor,
                                                  ab_result **out);

/** The probability of each state or component after some flips. */
AB_API AB_MUST_CHECK ab_status ab_ask_distribution(ab_context *ctx, const ab_network *network,
                                                   const ab_options *options, uint64_t steps,
                                                   ab_result **out);

/** The switch experiment of response.h, on the states that the start reaches. */
AB_API AB_MUST_CHECK ab_status ab_ask_response(ab_context *ctx, const ab_network *network,
                                               const ab_options *options, const char *assignments,
                                               int hold, uint64_t steps, ab_result **out);

/** Where the network ends up if the switch is made at each of some times from 0 on. */
AB_API AB_MUST_CHECK ab_status ab_ask_response_at(ab_context *ctx, const ab_network *network,
                                                  const ab_options *options,
                                                  const char *assignments, int hold,
                                                  const double *times, size_t time_count,
                                                  ab_result **out);

/**
 * Where each attractor leads under each change, and how likely that is: for the attractors that the
 * start reaches, and for all that those lead to. The options' phenotypes name types of cells.
 *
 * @param changes  Each such as "IL4=1,IL12=0". Without any: the inputs that the model's file
 *                 stores; or else each level of each input; or else of each variable.
 * @param pulse    Nonzero to hold the values until the network has settled, and then to release
 *                 them, with the inputs as before. Otherwise they are set once, so only inputs
 *                 keep them.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_reprogramming(ab_context *ctx, const ab_network *network,
                                                    const ab_options *options,
                                                    const char *const *changes, size_t change_count,
                                                    int pulse, ab_result **out);

/**
 * The mean and variance of the steps from each component, in the component chain (fundamental.h).
 *
 * @param row, column  Components whose row or column of the matrix to add, or AB_NO_COMPONENT.
 * @param dense        Nonzero to add the whole matrix.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_fundamental(ab_context *ctx, const ab_network *network,
                                                  const ab_options *options, uint32_t row,
                                                  uint32_t column, int dense, ab_result **out);

/** Write one step's probabilities as a Matrix Market file, and list what its rows stand for. */
AB_API AB_MUST_CHECK ab_status ab_ask_matrix(ab_context *ctx, const ab_network *network,
                                             const ab_options *options, const char *path,
                                             ab_result **out);

/**
 * The interactions, loops and rules at work in a region (operational.h). The result's network is
 * the reduced one. Name the region in one way, and give NULL or AB_NO_COMPONENT for the others.
 *
 * @param states     All that these states reach: a pattern, or values for some variables.
 * @param attractor  With a start or an engine in the options, one of ab_graph_find()'s graph.
 * @param component  All that this component of that graph reaches.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_operational(ab_context *ctx, const ab_network *network,
                                                  const ab_options *options, const char *states,
                                                  const char *attractor, uint32_t component,
                                                  ab_result **out);

/**
 * Where the choice between two attractors is made (decision.h). If the DAG is too large, the point
 * is a node of the succession diagram, and the method is "succession".
 */
AB_API AB_MUST_CHECK ab_status ab_ask_decision(ab_context *ctx, const ab_network *network,
                                               const ab_options *options, const char *first,
                                               const char *second, ab_result **out);

/**
 * Where each interaction is at work (map.h). If the DAG is too large, the succession diagram takes
 * its place, and the method is "succession".
 *
 * @param by_component  Nonzero to list the components too.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_map(ab_context *ctx, const ab_network *network,
                                          const ab_options *options, int by_component,
                                          ab_result **out);

/**
 * A short name for each of some attractors or groups, such as "Apoptosis (TNF=1)": the outputs that
 * are on and, in brackets, values that tell it from the others. It is "" if there is nothing to
 * say.
 *
 * @param patterns  Those of groups have '-' in the same places.
 */
AB_API AB_MUST_CHECK ab_status ab_ask_labels(ab_context *ctx, const ab_network *network,
                                             const char *const *patterns, size_t count,
                                             ab_result **out);

/** A state's synchronous successor, as ab_synchronous_successor() has it. */
AB_API AB_MUST_CHECK ab_status ab_ask_successor(ab_context *ctx, const ab_network *network,
                                                const char *state, ab_result **out);

/** The smallest interventions that make a phenotype certain: see ab_interventions_find(). */
AB_API AB_MUST_CHECK ab_status ab_ask_interventions(ab_context *ctx, const ab_network *network,
                                                    const ab_options *options,
                                                    const char *const *targets, size_t target_count,
                                                    ab_perturb perturb, unsigned most,
                                                    ab_result **out);

/**
 * Start in an attractor: in each of its states by its share of time, to within 1e-6 in all. The
 * start also suits the mutants of @p network. Of the options, only the weights and the effort
 * matter.
 *
 * @param changes  Values that some variables then get, as in ab_start_parse(). May be NULL.
 */
AB_API AB_MUST_CHECK ab_status ab_start_from_attractor(ab_context *ctx, const ab_network *network,
                                                       const ab_options *options,
                                                       const char *attractor, const char *changes,
                                                       ab_start **out);

/**
 * Build the graph that a question about all components works on: that of the states which the
 * options' start reaches or, without one, of all states. If those are too many and the model
 * declares a start, it is the graph of what that reaches, with a warning.
 */
AB_API AB_MUST_CHECK ab_status ab_graph_find(ab_context *ctx, const ab_network *network,
                                             const ab_options *options, ab_graph **out);

/** The operational graph of ab_ask_operational(), to draw it or to read it part by part. */
AB_API AB_MUST_CHECK ab_status ab_operational_find(ab_context *ctx, const ab_network *network,
                                                   const ab_options *options, const char *states,
                                                   const char *attractor, uint32_t component,
                                                   ab_operational **out);

/** The switch of ab_ask_response(), to repeat it with other weights at less cost. */
AB_API AB_MUST_CHECK ab_status ab_switch_find(ab_context *ctx, const ab_network *network,
                                              const ab_options *options, const char *assignments,
                                              int hold, ab_switch **out);

/**
 * The tables of ab_ask_attractors(), for up to @p most attractors after the cursor's. It moves on,
 * so that further calls read a list of any length. Only the first call gives the groups.
 */
AB_API AB_MUST_CHECK ab_status ab_cursor_result(ab_context *ctx, ab_cursor *cursor,
                                                const ab_options *options, uint64_t most,
                                                ab_result **out);

/**
 * The tables of ab_ask_attractors(), with a row for each given state that lies in an attractor. The
 * column "query" has that state's position in the list.
 */
AB_API AB_MUST_CHECK ab_status ab_attractors_locate(ab_context *ctx,
                                                    const ab_attractors *attractors,
                                                    const ab_options *options,
                                                    const char *const *states, size_t count,
                                                    ab_result **out);

/** The tables of ab_ask_response(), for a switch that is prepared already. */
AB_API AB_MUST_CHECK ab_status ab_switch_result(ab_context *ctx, const ab_switch *change,
                                                const ab_options *options, uint64_t steps,
                                                ab_result **out);

/** The tables of ab_ask_operational(), for an operational graph that is found already. */
AB_API AB_MUST_CHECK ab_status ab_operational_result(ab_context *ctx,
                                                     const ab_operational *operational,
                                                     ab_result **out);

/** The tables of ab_ask_decision(), for decision points that are found already. */
AB_API AB_MUST_CHECK ab_status ab_decision_result(ab_context *ctx, const ab_decision *decision,
                                                  ab_result **out);

/** The tables of ab_ask_map() without the components, for a map that is built already. */
AB_API AB_MUST_CHECK ab_status ab_map_result(ab_context *ctx, const ab_map *map, ab_result **out);

/**
 * A screen's rows as they are now: the unperturbed one, and then the others ranked by the first
 * phenotype. Neither cancellation nor the time limit stops this call.
 *
 * @param limit  The most perturbations to list; 0 for all.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_result(ab_context *ctx, const ab_screen *screen,
                                                ab_rank rank, uint64_t limit, ab_result **out);

/**
 * The phenotypes at each dose of a drug, or at each two doses of two. A dose is the share of cells
 * in which a perturbation acts. Nothing is run: the screen must have finished the unperturbed row,
 * that of each drug, and that of the two together.
 *
 * @param second  NULL for one drug.
 * @param doses   Up to 1,001 numbers from 0 to 1; NULL for steps of 0.2.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_doses(ab_context *ctx, const ab_screen *screen,
                                               const char *first, const char *second,
                                               const double *doses, size_t dose_count,
                                               ab_result **out);

/** Fail if ab_screen_doses() would refuse these doses, so that no rows are run in vain. */
AB_API AB_MUST_CHECK ab_status ab_screen_check_doses(ab_context *ctx, const double *doses,
                                                     size_t dose_count);

/**
 * The epistasis and the excess over Bliss independence of each row that changes two variables, and
 * whose two parts are rows too. They are ranked by the size of the first phenotype's epistasis.
 *
 * @param limit  The most pairs to list; 0 for all.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_synergy(ab_context *ctx, const ab_screen *screen,
                                                 uint64_t limit, ab_result **out);

#ifdef __cplusplus
}
#endif

#endif
