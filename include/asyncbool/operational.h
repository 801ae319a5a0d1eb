/**
 * @file
 * The interactions that are still at work in a region: all the states that some start can reach.
 *
 * A set of regulators *suffices* for a variable if any two states of the region that agree on
 * them give its rule the same value. The operational graph takes, for each variable, the first of
 * its smallest sufficient sets. A regulator is *necessary* if all the others do not suffice.
 *
 * Smallest sets and loops can be astronomically many. A @p limit is the most loops, and the most
 * sets of each variable, to list, and it bounds the effort spent on counting the rest. With 0, all
 * are listed however long that takes.
 *
 * Pointers live as long as their handle. An index out of range gives 0 or NULL.
 */
#ifndef ASYNCBOOL_OPERATIONAL_H
#define ASYNCBOOL_OPERATIONAL_H

#include <asyncbool/dag.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_operational ab_operational;

/** How far a search got. */
typedef enum ab_extent {
    AB_EXTENT_ALL = 0,     /**< All were counted, and the first in order are listed. */
    AB_EXTENT_SOME = 1,    /**< Those listed are right, but the count is only a lower bound. */
    AB_EXTENT_UNPROVEN = 2 /**< The one set listed suffices, but a smaller one may exist. */
} ab_extent;

/**
 * Explain the region that some states reach.
 *
 * @param states  A pattern ("1*0*"), or values for some variables ("TNF=1,IAP=0").
 */
AB_API AB_MUST_CHECK ab_status ab_operational_from_states(ab_context *ctx,
                                                          const ab_network *network,
                                                          const char *states, size_t limit,
                                                          ab_operational **out);

/** Explain the region that a component reaches. */
AB_API AB_MUST_CHECK ab_status ab_operational_from_component(ab_context *ctx, const ab_dag *dag,
                                                             uint32_t component, size_t limit,
                                                             ab_operational **out);

/** Explain an attractor. */
AB_API AB_MUST_CHECK ab_status ab_operational_from_attractor(ab_context *ctx, const ab_dag *dag,
                                                             size_t attractor, size_t limit,
                                                             ab_operational **out);

/**
 * Explain an attractor of a network of any size, without building its graph.
 *
 * @param which  Its pattern, values that it keeps ("TNF=1,IAP=0"), or one of its states.
 */
AB_API AB_MUST_CHECK ab_status ab_operational_from_named_attractor(ab_context *ctx,
                                                                   const ab_network *network,
                                                                   const char *which, size_t limit,
                                                                   ab_operational **out);

/**
 * Infer regulators and rules from observed states and their synchronous successors (REVEAL).
 * Any variable may regulate any other. If two rows contradict each other, the error names both.
 *
 * @param states, successors  Row by row, a 0 or 1 for each variable.
 * @param row_numbers         What an error calls each row; NULL to count from 1.
 */
AB_API AB_MUST_CHECK ab_status
ab_operational_from_table(ab_context *ctx, const char *const *names, size_t variable_count,
                          const uint8_t *states, const uint8_t *successors, size_t row_count,
                          const size_t *row_numbers, size_t limit, ab_operational **out);

/**
 * The same from a CSV file: a column for each variable in the state, and then one for each in the
 * successor, as in the header `A,B,A',B'`. Errors name the file and its lines.
 */
AB_API AB_MUST_CHECK ab_status ab_operational_from_file(ab_context *ctx, const char *path,
                                                        size_t limit, ab_operational **out);

/** Release a result. */
AB_API void ab_operational_free(ab_operational *operational);

/** The pattern that encloses the states from which the region was reached. */
AB_API const char *ab_operational_origin(const ab_operational *operational);

/** The pattern that encloses the region. */
AB_API const char *ab_operational_pattern(const ab_operational *operational);

/** The number of states in the region, in decimal digits: it may exceed any integer type. */
AB_API const char *ab_operational_state_digits(const ab_operational *operational);

/**
 * The reduced network: the same variables, with rules that read only the operational graph's
 * regulators and make the same transitions in the region. It has no rates, fixed variables or
 * levels: each part of a multi-level variable is a plain variable.
 */
AB_API const ab_network *ab_operational_network(const ab_operational *operational);

/** The number of edges in the operational graph. They are ordered by target, then by source. */
AB_API size_t ab_operational_interaction_count(const ab_operational *operational);

/** The regulating variable; SIZE_MAX if there is no such interaction. */
AB_API size_t ab_operational_source(const ab_operational *operational, size_t interaction);

/** The regulated variable; SIZE_MAX if there is no such interaction. */
AB_API size_t ab_operational_target(const ab_operational *operational, size_t interaction);

/**
 * How the target's rule responds, within the region, when the source rises and the target's other
 * operational regulators keep their values.
 */
AB_API ab_sign ab_operational_sign(const ab_operational *operational, size_t interaction);

/** Nonzero if every sufficient set of the target holds the source. */
AB_API int ab_operational_is_necessary(const ab_operational *operational, size_t interaction);

/** The size of a variable's smallest sufficient sets; 0 if its rule is constant in the region. */
AB_API size_t ab_operational_set_size(const ab_operational *operational, size_t variable);

/** How many such sets were found. */
AB_API uint64_t ab_operational_set_count(const ab_operational *operational, size_t variable);

/** Whether ab_operational_set_count() counts all of the variable's smallest sets. */
AB_API ab_extent ab_operational_set_extent(const ab_operational *operational, size_t variable);

/** How many of them are listed, in the order of their variables: at least 1. */
AB_API size_t ab_operational_sets_listed(const ab_operational *operational, size_t variable);

/** The variables of a listed set, ascending. */
AB_API const uint32_t *ab_operational_set(const ab_operational *operational, size_t variable,
                                          size_t set);

/** How many feedback loops were found: cycles that visit no variable twice. */
AB_API uint64_t ab_operational_loop_count(const ab_operational *operational);

/** Whether ab_operational_loop_count() counts all the loops. */
AB_API ab_extent ab_operational_loop_extent(const ab_operational *operational);

/** How many loops are listed, the shortest first. */
AB_API size_t ab_operational_loops_listed(const ab_operational *operational);

/** The number of variables in a listed loop. */
AB_API size_t ab_operational_loop_length(const ab_operational *operational, size_t loop);

/** A loop's variables, from its lowest on. Each regulates the next, and the last the first. */
AB_API const uint32_t *ab_operational_loop(const ab_operational *operational, size_t loop);

/** The product of the signs along a loop. */
AB_API ab_sign ab_operational_loop_sign(const ab_operational *operational, size_t loop);

/**
 * Write the state in which every variable has taken its rule's value at once.
 *
 * @param state      A pattern without '*', or a value for each unfixed variable ("A=1,B=0").
 * @param successor  Receives a byte for each variable, and a terminator.
 */
AB_API AB_MUST_CHECK ab_status ab_synchronous_successor(ab_context *ctx, const ab_network *network,
                                                        const char *state, char *successor);

#ifdef __cplusplus
}
#endif

#endif
