/**
 * @file
 * Perturbation screens, and the smallest interventions that make a phenotype certain.
 *
 * A perturbation holds variables at fixed levels, and is written as for ab_network_fix():
 * "IAP=0,TNF=1". A screen is a table with a row for each. Row 0 is the unperturbed network, whose
 * perturbation is "". A row depends on its own perturbation alone, so rows may be run in any
 * order, in any process, and merged. A screen changes as it runs, and serves one thread at a time.
 */
#ifndef ASYNCBOOL_SCREEN_H
#define ASYNCBOOL_SCREEN_H

#include <asyncbool/analysis.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_screen ab_screen;
typedef struct ab_interventions ab_interventions;

/** The levels at which a target is held. */
typedef enum ab_perturb {
    AB_PERTURB_BOTH = 0,         /**< Knock-out, and over-expression. */
    AB_PERTURB_KNOCK_OUT = 1,    /**< Level 0. */
    AB_PERTURB_OVER_EXPRESS = 2, /**< The highest level. */
    AB_PERTURB_EVERY_LEVEL = 3   /**< Every level, from 0 to the highest. */
} ab_perturb;

/** What is known of a row. */
typedef enum ab_row_state {
    AB_ROW_PENDING = 0, /**< It has not been run. Its figures are NaN. */
    AB_ROW_EXACT = 1,   /**< Its probabilities are certain to lie within their bounds. */
    AB_ROW_SAMPLED = 2, /**< Its bounds are 95% intervals, within the tolerance. */
    AB_ROW_PARTIAL = 3, /**< Its bounds hold, but are wider than that. The message says why. */
    AB_ROW_FAILED = 4   /**< Its figures are NaN. The message says why. */
} ab_row_state;

/** A figure of one phenotype in each row. */
typedef enum ab_column {
    AB_COLUMN_PROBABILITY = 0,
    AB_COLUMN_LOWER = 1,
    AB_COLUMN_UPPER = 2,
    AB_COLUMN_CHANGE = 3, /**< The probability minus that of row 0. */
    /** The change's own bounds: certain if both rows are exact, and else a 95% interval. */
    AB_COLUMN_CHANGE_LOWER = 4,
    AB_COLUMN_CHANGE_UPPER = 5
} ab_column;

/** Which changes rank first. */
typedef enum ab_rank {
    AB_RANK_CHANGE = 0, /**< The greatest, in either direction. */
    AB_RANK_INCREASE = 1,
    AB_RANK_DECREASE = 2
} ab_rank;

/**
 * A screen that has only row 0, and has run nothing.
 *
 * @param options  Must have a phenotype, unless the model's file names outputs to serve as those.
 *                 The screen copies their phenotypes, start, weights, chain,
 *                 engine, tolerance, seed and effort.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_new(ab_context *ctx, const ab_network *network,
                                             const ab_options *options, ab_screen **out);

/**
 * The same for the phenotypes' probabilities at a time, as in ab_ask_course(), and not in the long
 * run. Its saved rows suit no other time.
 *
 * @param time  From 0; INFINITY for the long run.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_new_at(ab_context *ctx, const ab_network *network,
                                                const ab_options *options, double time,
                                                ab_screen **out);

/** Release a screen. */
AB_API void ab_screen_free(ab_screen *screen);

/**
 * Add a row, unless the screen has that perturbation already.
 *
 * @param row  Receives its number. May be NULL.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_add(ab_context *ctx, ab_screen *screen,
                                             const char *perturbation, size_t *row);

/** Add the perturbation on each line of a file, which may have # comments and empty lines. */
AB_API AB_MUST_CHECK ab_status ab_screen_add_file(ab_context *ctx, ab_screen *screen,
                                                  const char *path);

/**
 * Add each mutant that the model's file stores. One that is at odds with a fixed variable is left
 * out, with a warning.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_add_stored(ab_context *ctx, ab_screen *screen);

/**
 * Add every perturbation of 1 to @p most targets, the smaller first. A screen has at most 2^24
 * rows.
 *
 * @param targets  Names of variables; NULL for all that are not fixed.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_add_all(ab_context *ctx, ab_screen *screen,
                                                 const char *const *targets, size_t target_count,
                                                 ab_perturb perturb, unsigned most);

/**
 * Add the two parts of each row that changes two variables, as ab_screen_synergy() needs. Fails if
 * there is no such row.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_add_parts(ab_context *ctx, ab_screen *screen);

/**
 * Run rows that are pending, or that failed for lack of memory, with threads across them. A row
 * that fails is marked, and the call goes on. If the call is cancelled or meets the time limit, it
 * fails, but the screen keeps the rows that were finished, and another call does the rest.
 *
 * @param rows  Their numbers; NULL for all.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_run(ab_context *ctx, ab_screen *screen, const size_t *rows,
                                             size_t count);

/**
 * Do ab_screen_add_parts(), and then ab_screen_run() on the parts of the pairs that have been run.
 * Other rows stay pending.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_run_parts(ab_context *ctx, ab_screen *screen);

/**
 * Write the finished rows as text, without loss, for ab_screen_restore().
 *
 * @param text  Lives until the screen is next saved, resumed or freed.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_save(ab_context *ctx, ab_screen *screen,
                                              const char **text);

/**
 * Take the finished rows of a saved screen for the perturbations that this one lists. Text from
 * another model, time or options is refused, and a last line that is cut off is passed over.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_restore(ab_context *ctx, ab_screen *screen,
                                                 const char *text);

/**
 * Restore the rows in a file, which is created if there is none, and from now on append each row
 * to it as soon as it is run or restored. Add the perturbations first. A file that is refused stays
 * as it was.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_resume(ab_context *ctx, ab_screen *screen,
                                                const char *path);

/** The number of rows, row 0 included. */
AB_API size_t ab_screen_row_count(const ab_screen *screen);

/**
 * A row's perturbation, with its variables in the network's order. It lives as long as the screen.
 * NULL if there is no such row.
 */
AB_API const char *ab_screen_perturbation(const ab_screen *screen, size_t row);

/**
 * The name under which the model's file stores a row's perturbation; several are joined by " / ".
 * It lives as long as the screen. "" if it has none, and NULL if there is no such row.
 */
AB_API const char *ab_screen_name(const ab_screen *screen, size_t row);

/** Why a row is partial or failed, until the screen changes; else "". NULL if there is no row. */
AB_API const char *ab_screen_message(const ab_screen *screen, size_t row);

/** Write each row's ab_row_state. */
AB_API void ab_screen_states(const ab_screen *screen, uint8_t *states);

/** Write a figure for each row; NaN if there is no such figure. Phenotypes count from 0. */
AB_API void ab_screen_column(const ab_screen *screen, size_t phenotype, ab_column column,
                             double *values);

/**
 * Write the numbers of all rows, ranked by a phenotype's change. Changes are rounded to 1e-9, ties
 * keep the order of the rows, and rows without a change come last.
 */
AB_API AB_MUST_CHECK ab_status ab_screen_rank(ab_context *ctx, const ab_screen *screen,
                                              size_t phenotype, ab_rank rank, size_t *rows);

/**
 * Find every minimal perturbation of up to @p most targets that makes a phenotype certain. Minimal
 * means that no subset of its changes is enough. Certain means true in every state of every
 * attractor that the start can reach. It is proved, never estimated. If the phenotype is certain
 * already, the one intervention is "".
 *
 * @param options  Must have exactly one phenotype. Their start and effort count too, and so does
 *                 ab_options_set_oscillating(). With AB_AT_LIMIT_KEEP, the time limit leaves what
 *                 was found until then.
 * @param targets  Names of variables; NULL for all that are neither fixed nor in the phenotype.
 */
AB_API AB_MUST_CHECK ab_status ab_interventions_find(ab_context *ctx, const ab_network *network,
                                                     const ab_options *options,
                                                     const char *const *targets,
                                                     size_t target_count, ab_perturb perturb,
                                                     unsigned most, ab_interventions **out);

/** Release interventions. */
AB_API void ab_interventions_free(ab_interventions *interventions);

/**
 * AB_OK if the list is whole. Otherwise a warning explains: AB_ERR_TIME_LIMIT, or AB_ERR_TOO_LARGE
 * if the effort or the memory left some perturbations undecided.
 */
AB_API ab_status ab_interventions_status(const ab_interventions *interventions);

/** The number of perturbations listed, the smaller first. Those left undecided are among them. */
AB_API size_t ab_interventions_count(const ab_interventions *interventions);

/** The text lives as long as the list. NULL if there is no such intervention. */
AB_API const char *ab_interventions_perturbation(const ab_interventions *interventions,
                                                 size_t index);

/** The number of variables that it holds; 0 if there is no such intervention. */
AB_API unsigned ab_interventions_size(const ab_interventions *interventions, size_t index);

/** Nonzero if it is proved to make the phenotype certain; 0 if that was left undecided. */
AB_API int ab_interventions_is_proved(const ab_interventions *interventions, size_t index);

#ifdef __cplusplus
}
#endif

#endif
