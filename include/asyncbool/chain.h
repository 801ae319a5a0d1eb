/**
 * @file
 * The Markov chain on a transition graph: an enabled flip is taken with its weight over the sum
 * of the enabled weights.
 */
#ifndef ASYNCBOOL_CHAIN_H
#define ASYNCBOOL_CHAIN_H

#include <asyncbool/dag.h>
#include <asyncbool/start.h>
#include <asyncbool/weights.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_chain ab_chain;

typedef enum ab_chain_kind {
    AB_CHAIN_STATES = 0,    /**< The process itself: the default. */
    AB_CHAIN_COMPONENTS = 1 /**< The approximation that ab_chain_lump() makes. */
} ab_chain_kind;

/** How time is counted. */
typedef enum ab_clock {
    AB_CLOCK_STEPS = 0, /**< In flips. */
    AB_CLOCK_TIME = 1   /**< Each flip happens at its rate times its weight, or takes one tick. */
} ab_clock;

/**
 * Make the state chain.
 *
 * @param weights  NULL for the model's own rates, which are 1 unless its file gives others.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_new(ab_context *ctx, const ab_dag *dag,
                                            const ab_weights *weights, ab_chain **out);

/**
 * Make the component chain of Tournier and Chaves: the chance of stepping from one component
 * into another is the mean of that chance over its states. It only approximates the state chain,
 * and error bounds do not cover that difference.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_lump(ab_context *ctx, const ab_chain *chain,
                                             ab_chain **out);

/** Release a chain. */
AB_API void ab_chain_free(ab_chain *chain);

/** The DAG lives as long as the chain. */
AB_API const ab_dag *ab_chain_dag(const ab_chain *chain);

/** The number of state indices or, in the component chain, of components. */
AB_API uint64_t ab_chain_size(const ab_chain *chain);

/**
 * Find where the chain ends up, and how long it takes.
 *
 * @param probabilities   Receives an entry for each attractor of the DAG.
 * @param expected_steps  Receives the mean number of flips before an attractor is entered.
 * @param error_bound     Receives a bound, at most 1e-9, on the summed error of the probabilities
 *                        and on the error of the steps divided by max(1, steps).
 * @return AB_ERR_NUMERIC if that bound cannot be reached.
 */
AB_API AB_MUST_CHECK ab_status ab_chain_absorb(ab_context *ctx, const ab_chain *chain,
                                               const ab_start *start, double *probabilities,
                                               double *expected_steps, double *error_bound);

#ifdef __cplusplus
}
#endif

#endif
