/**
 * @file
 * A Boolean network: named variables, each with a rule.
 *
 * A pattern is a string with one of '0', '1' and '*' for each variable, variable 0 first.
 *
 * A multi-level variable p53 with levels 0 to 2 appears as the consecutive Boolean variables
 * p53_b1 and p53_b2, which mean "at least 1" and "at least 2". Only states that stand for a
 * level exist: 00, 10 and 11.
 */
#ifndef ASYNCBOOL_NETWORK_H
#define ASYNCBOOL_NETWORK_H

#include <asyncbool/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_network ab_network;

/** How a rule responds when one of its regulators rises. */
typedef enum ab_sign {
    AB_SIGN_NONE = 0,     /**< It never changes. */
    AB_SIGN_POSITIVE = 1, /**< It may rise, and never falls. */
    AB_SIGN_NEGATIVE = 2, /**< It may fall, and never rises. */
    AB_SIGN_BOTH = 3,     /**< It rises in some states and falls in others. */
    AB_SIGN_RATE = 4,     /**< It never changes, but a rate does: only in an ab_wiring. */
    AB_SIGN_UNKNOWN = 5   /**< The rule was too intricate to decide: only in an ab_wiring. */
} ab_sign;

/** "0", "+", "-", "+-", "rate" or "unknown", as in results; NULL if there is no such sign. */
AB_API const char *ab_sign_name(ab_sign sign);

/** Release a network. */
AB_API void ab_network_free(ab_network *network);

/** The number of variables, fixed ones included. */
AB_API size_t ab_network_variable_count(const ab_network *network);

/** The name lives as long as the network. NULL if there is no such variable. */
AB_API const char *ab_network_variable_name(const ab_network *network, size_t variable);

/** The name of the multi-level variable that this one is part of; else its own name. */
AB_API const char *ab_network_species_name(const ab_network *network, size_t variable);

/** The name that the model gives for display, which need not be unique; else the species name. */
AB_API const char *ab_network_display_name(const ab_network *network, size_t variable);

/** What to show people: the display name, with the species name in brackets if it is ambiguous. */
AB_API const char *ab_network_label(const ab_network *network, size_t variable);

/** k if the variable means "at least level k" of a multi-level one; 0 if it is Boolean. */
AB_API unsigned ab_network_threshold(const ab_network *network, size_t variable);

/** The highest level of the multi-level variable that this one is part of; 1 if it is Boolean. */
AB_API unsigned ab_network_max_level(const ab_network *network, size_t variable);

/**
 * How far right the model's file draws the variable, in the file's own units; NaN if it does not
 * say. GINML, SBML-qual and .aeon have positions, which all levels of a variable share.
 */
AB_API double ab_network_position_x(const ab_network *network, size_t variable);

/** How far down the model's file draws the variable: see ab_network_position_x(). */
AB_API double ab_network_position_y(const ab_network *network, size_t variable);

/** Nonzero if the model gives any flip a rate other than 1. */
AB_API int ab_network_has_rates(const ab_network *network);

/** Nonzero if the model declares start values, which are then the default start. */
AB_API int ab_network_has_start(const ab_network *network);

/** Nonzero if the model's file names its outputs, as MaBoSS does by making the rest internal. */
AB_API int ab_network_has_outputs(const ab_network *network);

/** The time at which the model's file ends a run, MaBoSS's max_time; 0 if it gives none. */
AB_API double ab_network_max_time(const ab_network *network);

/** How long every flip takes in a model of discrete time; 0 if its time is continuous. */
AB_API double ab_network_time_tick(const ab_network *network);

/**
 * Look a variable up by its name, species name or display name; for a multi-level variable, the
 * first of its parts. The error for an unknown name lists close matches.
 */
AB_API AB_MUST_CHECK ab_status ab_network_lookup(ab_context *ctx, const ab_network *network,
                                                 const char *name, size_t *variable);

/** Nonzero if the variable's rule is the variable itself, so that it keeps its value. */
AB_API int ab_network_is_input(const ab_network *network, size_t variable);

/**
 * Find the outputs: those that the model's file names or, if it names none, the variables that are
 * neither inputs nor fixed, and that regulate no other.
 *
 * @param flags  Receives 1 or 0 for each variable.
 */
AB_API AB_MUST_CHECK ab_status ab_network_outputs(ab_context *ctx, const ab_network *network,
                                                  uint8_t *flags);

/** 0 or 1 for a fixed variable, otherwise -1. */
AB_API int ab_network_fixed_value(const ab_network *network, size_t variable);

/**
 * Make a network in which some variables are fixed: their other value leaves the state space.
 * The variables keep their numbers, and @p network does not change.
 *
 * @param assignments  Such as "TNF=1,IAP=0", or "p53=2" for a level. The list may also hold a
 *                     range, "p53=0..1"; a change that applies in some states, "A=1 if B & !C"; a
 *                     level at which one rule sees a regulator, "B:A=0"; and after an at sign, the
 *                     name of a mutant or a state that the model's file stores.
 */
AB_API AB_MUST_CHECK ab_status ab_network_fix(ab_context *ctx, const ab_network *network,
                                              const char *assignments, ab_network **out);

/**
 * Make a network in which one variable has another rule, such as "B & !C". It keeps its rates, and
 * @p network does not change. Starts and weights suit both.
 *
 * @param name  For a multi-level variable, a part such as p53_b2: the rule then says where it tends
 *              to at least that level.
 */
AB_API AB_MUST_CHECK ab_status ab_network_replace_rule(ab_context *ctx, const ab_network *network,
                                                       const char *name, const char *rule,
                                                       ab_network **out);

#ifdef __cplusplus
}
#endif

#endif
