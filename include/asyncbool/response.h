/**
 * @file
 * The switch experiment of Tournier and Chaves: how does the outcome of a sudden change depend on
 * how far the network had got?
 *
 * Take the states of one level of the DAG that the switch would change, change them, and average
 * the probability of each attractor from there. A switch is prepared once, for any weights.
 */
#ifndef ASYNCBOOL_RESPONSE_H
#define ASYNCBOOL_RESPONSE_H

#include <asyncbool/chain.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_switch ab_switch;

/** In place of a number of steps: run until an attractor is reached. */
#define AB_IN_THE_LIMIT UINT64_MAX

/**
 * Prepare a switch. It is an error if it changes no state of the DAG.
 *
 * @param assignments  Such as "TNF=0", "A=1,B=0" or "p53=2".
 * @param hold         Nonzero to keep those values; otherwise the variables follow their rules
 *                     again.
 */
AB_API AB_MUST_CHECK ab_status ab_switch_new(ab_context *ctx, const ab_dag *dag,
                                             const char *assignments, int hold, ab_switch **out);

/** Release a switch. */
AB_API void ab_switch_free(ab_switch *change);

/**
 * The DAG of the states after the switch, which lives as long as the switch. It is the DAG given to
 * ab_switch_new(), unless values are held or that DAG had only the states that a start reaches.
 */
AB_API const ab_dag *ab_switch_dag(const ab_switch *change);

/** How many levels have a state that the switch changes. */
AB_API size_t ab_switch_level_count(const ab_switch *change);

/** Those levels, ascending. They live as long as the switch. */
AB_API const uint32_t *ab_switch_levels(const ab_switch *change);

/** How many such states each of those levels has. They live as long as the switch. */
AB_API const uint32_t *ab_switch_state_counts(const ab_switch *change);

/**
 * Find the probability of being in each attractor, some steps after the switch.
 *
 * @param chain          Either chain on ab_switch_dag().
 * @param probabilities  Receives a row for each level, with an entry for each attractor of that
 *                       DAG.
 * @param error_bound    Receives a bound, at most 1e-9, on the error of each.
 */
AB_API AB_MUST_CHECK ab_status ab_switch_respond(ab_context *ctx, const ab_switch *change,
                                                 const ab_chain *chain, uint64_t steps,
                                                 double *probabilities, double *error_bound);

#ifdef __cplusplus
}
#endif

#endif
