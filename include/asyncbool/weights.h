/**
 * @file
 * Weights: how readily each variable flips. A weight multiplies the model's own rate, which is 1
 * unless its file gives another.
 *
 * Weights also suit the networks that ab_network_fix() makes from their own. A chain copies
 * them, so they may be changed and used again.
 */
#ifndef ASYNCBOOL_WEIGHTS_H
#define ASYNCBOOL_WEIGHTS_H

#include <asyncbool/builder.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_weights ab_weights;

/** The class of a flip that is in none. */
#define AB_NO_CLASS SIZE_MAX

/** Make weights that are all 1. */
AB_API AB_MUST_CHECK ab_status ab_weights_new(ab_context *ctx, const ab_network *network,
                                              ab_weights **out);

/** Release weights. */
AB_API void ab_weights_free(ab_weights *weights);

/** Set one weight, from 1e-100 to 1e100. The flip leaves any class that it was in. */
AB_API AB_MUST_CHECK ab_status ab_weights_set(ab_context *ctx, ab_weights *weights, size_t variable,
                                              ab_flip flip, double weight);

/**
 * Set weights as a person types them. Entries are separated by commas, semicolons or lines. Later
 * ones override earlier ones, and those before a faulty one stay set.
 *
 *     A = 2              one variable
 *     A, B, C = 5        several
 *     A/up = 3           one direction, up or down
 *     fast: A, B = 10    a named class of weights
 *     fast = 20          all of a class that was named before
 */
AB_API AB_MUST_CHECK ab_status ab_weights_parse(ab_context *ctx, ab_weights *weights,
                                                const char *text);

/** The same from a file, which may also have # comments, or be a table of names and weights. */
AB_API AB_MUST_CHECK ab_status ab_weights_load(ab_context *ctx, ab_weights *weights,
                                               const char *path);

/** The weight of a flip; NaN if there is no such flip. */
AB_API double ab_weights_get(const ab_weights *weights, size_t variable, ab_flip flip);

/** The number of classes. They are numbered in the order in which they were named. */
AB_API size_t ab_weights_class_count(const ab_weights *weights);

/** A class's name, or NULL if there is no such class. */
AB_API const char *ab_weights_class_name(const ab_weights *weights, size_t number);

/** The number of a flip's class, or AB_NO_CLASS. */
AB_API size_t ab_weights_class(const ab_weights *weights, size_t variable, ab_flip flip);

#ifdef __cplusplus
}
#endif

#endif
