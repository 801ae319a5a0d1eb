/**
 * @file
 * Where the process starts: a distribution over a network's states.
 *
 * Wherever a start is taken, NULL means the one that the model's file declares, or else the
 * uniform one. A start also suits the networks that ab_network_fix() makes from its own; a
 * fixed variable always has its fixed value.
 */
#ifndef ASYNCBOOL_START_H
#define ASYNCBOOL_START_H

#include <asyncbool/network.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_start ab_start;

/**
 * Read a start as a person types it: a pattern ("1*0*"), or each variable's probability of
 * being on ("TNF=1,IAP=0.3") or its level ("p53=2", "p53=1..2"). Variables left out of such a list
 * start as they would by default, unless it gives them a value as "*=0" does. It may also name,
 * after an at sign, states that the model's file stores; typed values override those.
 */
AB_API AB_MUST_CHECK ab_status ab_start_parse(ab_context *ctx, const ab_network *network,
                                              const char *text, ab_start **out);

/**
 * Independent variables, each on with its entry of @p probabilities. The entries of a multi-level
 * variable are those of "at least 1", "at least 2" and so on, so they must not rise.
 */
AB_API AB_MUST_CHECK ab_status ab_start_from_probabilities(ab_context *ctx,
                                                           const ab_network *network,
                                                           const double *probabilities,
                                                           ab_start **out);

/** A weighted list of patterns, each uniform over its states. NULL weights are all equal. */
AB_API AB_MUST_CHECK ab_status ab_start_from_patterns(ab_context *ctx, const ab_network *network,
                                                      const char *const *patterns,
                                                      const double *weights, size_t count,
                                                      ab_start **out);

/** Release a start. */
AB_API void ab_start_free(ab_start *start);

#ifdef __cplusplus
}
#endif

#endif
