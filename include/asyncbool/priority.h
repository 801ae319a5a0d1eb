/**
 * @file
 * Strict priority classes, as in GINsim: a flip can happen only while no flip of an earlier class
 * can. Within a class, variables update one at a time. The flips in no class come last.
 *
 * The classes belong to a network, so every question follows them, and ab_network_fix() keeps them.
 * Rules, wiring and operational interactions stay those of the model. Of the formats, only a
 * snapshot holds classes; writing another fails.
 */
#ifndef ASYNCBOOL_PRIORITY_H
#define ASYNCBOOL_PRIORITY_H

#include <asyncbool/builder.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Make a network with these classes, in place of any that it had. @p network does not change, and
 * its starts and weights suit the new one. A model with rates that mean "at once" is refused.
 *
 * @param classes  The earliest first, each a list such as "A, B, C/up". Or else one name after an
 *                 at sign, for a set of classes that the model's .zginml file stores.
 */
AB_API AB_MUST_CHECK ab_status ab_network_prioritize(ab_context *ctx, const ab_network *network,
                                                     const char *const *classes, size_t count,
                                                     ab_network **out);

/** The class of a variable's flips in one direction, counted from 1; 0 if they are in none. */
AB_API unsigned ab_network_priority(const ab_network *network, size_t variable, ab_flip direction);

#ifdef __cplusplus
}
#endif

#endif
