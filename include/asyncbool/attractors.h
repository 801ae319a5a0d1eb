/**
 * @file
 * All attractors of a network of any size, found without listing its states.
 *
 * Counts are exact. Each comes as a double, which is exact below 2^53, and as decimal digits in
 * the manner of snprintf(): the function returns how many digits there are.
 *
 * A state is a pattern without '*'.
 */
#ifndef ASYNCBOOL_ATTRACTORS_H
#define ASYNCBOOL_ATTRACTORS_H

#include <asyncbool/start.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_attractors ab_attractors;
typedef struct ab_cursor ab_cursor;
typedef struct ab_groups ab_groups;
typedef struct ab_reachable ab_reachable;

/** A count over a set of attractors. */
typedef enum ab_total {
    AB_TOTAL_ATTRACTORS = 0,
    AB_TOTAL_FIXED_POINTS = 1,
    AB_TOTAL_STATES = 2 /**< The states of all the attractors together. */
} ab_total;

/** Which states count as an attractor's basin. */
typedef enum ab_basin {
    AB_BASIN_WEAK = 0,  /**< Those that can reach it. */
    AB_BASIN_STRONG = 1 /**< Those that can reach no other. */
} ab_basin;

/** What a search does when it meets the time or memory limit. */
typedef enum ab_at_limit {
    AB_AT_LIMIT_FAIL = 0,
    AB_AT_LIMIT_KEEP = 1 /**< Succeed with what was found: see ab_attractors_status(). */
} ab_at_limit;

/** Whether a start can reach a state, which may be too costly to decide. */
typedef enum ab_reachability {
    AB_REACHABILITY_NO = 0,
    AB_REACHABILITY_YES = 1,
    AB_REACHABILITY_UNKNOWN = 2
} ab_reachability;

/**
 * Find every attractor.
 *
 * @param start  Leaves out the attractors whose inputs have values that it never gives them.
 *               It need not reach the others: ab_reachable_find() tells which it does.
 *               Here alone, NULL means all values, even if the model declares a start.
 */
AB_API AB_MUST_CHECK ab_status ab_attractors_find(ab_context *ctx, const ab_network *network,
                                                  const ab_start *start, ab_at_limit at_limit,
                                                  ab_attractors **out);

/** Release the attractors. Their cursors stay valid. */
AB_API void ab_attractors_free(ab_attractors *attractors);

/**
 * AB_OK if the result is whole. Otherwise the limit that stopped the search, whose message was left
 * in its context: each attractor is then still exact, but there may be others. They include
 * every fixed point, unless the limit was too tight for those too.
 */
AB_API ab_status ab_attractors_status(const ab_attractors *attractors);

/** A count over all the attractors; NaN if there is no such total. */
AB_API double ab_attractors_total(const ab_attractors *attractors, ab_total total);

/** Write that count in decimal digits. Returns their number, or 0 if there is no such total. */
AB_API size_t ab_attractors_total_digits(const ab_attractors *attractors, ab_total total,
                                         char *digits, size_t size);

/**
 * A cursor points at one attractor, or at none, as a new one does. It serves one thread at a time;
 * any number may share the attractors.
 */
AB_API AB_MUST_CHECK ab_status ab_cursor_new(ab_context *ctx, const ab_attractors *attractors,
                                             ab_cursor **out);

/** Release a cursor. */
AB_API void ab_cursor_free(ab_cursor *cursor);

/**
 * Move to the next attractor, or from none to the first. Their order has no meaning.
 *
 * @param found  Set to 0 after the last one, when the cursor points at none.
 */
AB_API AB_MUST_CHECK ab_status ab_cursor_next(ab_context *ctx, ab_cursor *cursor, int *found);

/**
 * Move on by up to @p most attractors, and write a row for each. The call also ends at one of 2^53
 * states or more, so that the cursor can give its digits.
 *
 * @param patterns, states  Receive a byte for each variable and a terminator, row by row.
 * @param count             Receives the number of rows.
 * @param found             As for ab_cursor_next(): 0 once the cursor has passed the last.
 */
AB_API AB_MUST_CHECK ab_status ab_cursor_read(ab_context *ctx, ab_cursor *cursor, size_t most,
                                              char *patterns, char *states, double *sizes,
                                              size_t *count, int *found);

/**
 * Move to the attractor that holds a state.
 *
 * @param found  Set to 0 if the state lies in no attractor. The cursor then points at none.
 */
AB_API AB_MUST_CHECK ab_status ab_cursor_locate(ab_context *ctx, ab_cursor *cursor,
                                                const char *state, int *found);

/**
 * The attractor's pattern, valid until the cursor moves; NULL if the cursor points at no attractor.
 * Two attractors may share a pattern.
 */
AB_API const char *ab_cursor_pattern(const ab_cursor *cursor);

/**
 * One of the attractor's states, the same at each visit, and valid until the cursor moves; NULL if
 * the cursor points at no attractor.
 */
AB_API const char *ab_cursor_state(const ab_cursor *cursor);

/** The attractor's number of states; NaN if the cursor points at no attractor. */
AB_API double ab_cursor_size(const ab_cursor *cursor);

/**
 * Write the attractor's number of states in decimal digits. Returns their number, or 0 if the
 * cursor points at no attractor.
 */
AB_API size_t ab_cursor_size_digits(const ab_cursor *cursor, char *digits, size_t size);

/** Set @p contains to whether the attractor holds a state. */
AB_API AB_MUST_CHECK ab_status ab_cursor_contains(ab_context *ctx, ab_cursor *cursor,
                                                  const char *state, int *contains);

/**
 * Count the attractor's basins. One that is too costly in time or memory stays unknown.
 *
 * @param effort  How long to try; 1 is about a second. It counts operations, not time.
 */
AB_API AB_MUST_CHECK ab_status ab_cursor_find_basins(ab_context *ctx, ab_cursor *cursor,
                                                     double effort);

/** The number of states in a basin, until the cursor moves; NaN if it is unknown. */
AB_API double ab_cursor_basin(const ab_cursor *cursor, ab_basin basin);

/** Write a basin's size in decimal digits. Returns their number, or 0 if the size is unknown. */
AB_API size_t ab_cursor_basin_digits(const ab_cursor *cursor, ab_basin basin, char *digits,
                                     size_t size);

/**
 * Find the states that a start can reach. If that is too costly in effort, time or memory, the call
 * still succeeds, and some verdicts are unknown.
 *
 * @param effort  How long to try; 1 is about a second. It counts operations, not time.
 */
AB_API AB_MUST_CHECK ab_status ab_reachable_find(ab_context *ctx, const ab_network *network,
                                                 const ab_start *start, double effort,
                                                 ab_reachable **out);

/** Release the states in reach. */
AB_API void ab_reachable_free(ab_reachable *reachable);

/**
 * Tell which states the start can reach. For an attractor, ask of any one of its states.
 *
 * @param verdicts  Receives an ab_reachability for each state.
 */
AB_API AB_MUST_CHECK ab_status ab_reachable_test(ab_context *ctx, const ab_reachable *reachable,
                                                 const char *const *states, size_t count,
                                                 uint8_t *verdicts);

/**
 * Count the attractors by what some variables and phenotypes do in them, without listing them.
 * There may be up to 2^20 groups.
 * Of a partial result, the groups may lack fixed points that its totals count.
 *
 * @param names       Of variables, separated by commas; NULL for none.
 * @param phenotypes  Conditions such as "C3a & !IAP" or "p53 >= 2"; NULL if there are none.
 */
AB_API AB_MUST_CHECK ab_status ab_groups_find(ab_context *ctx, const ab_attractors *attractors,
                                              const char *names, const char *const *phenotypes,
                                              size_t phenotype_count, ab_groups **out);

/** Release the groups. */
AB_API void ab_groups_free(ab_groups *groups);

/** The number of groups. None is empty, and they are in the order of their patterns. */
AB_API size_t ab_groups_count(const ab_groups *groups);

/**
 * A pattern with '-' for each variable outside the grouping, and then a character for each
 * phenotype: '1' if it holds in all of an attractor's states, '0' if in none, and otherwise '*'.
 * It lives as long as the groups. NULL if there is no such group.
 */
AB_API const char *ab_groups_pattern(const ab_groups *groups, size_t group);

/** A count over one group's attractors; NaN if there is no such group or total. */
AB_API double ab_groups_total(const ab_groups *groups, size_t group, ab_total total);

/**
 * Write that count in decimal digits. Returns their number, or 0 if there is no such group or
 * total.
 */
AB_API size_t ab_groups_total_digits(const ab_groups *groups, size_t group, ab_total total,
                                     char *digits, size_t size);

#ifdef __cplusplus
}
#endif

#endif
