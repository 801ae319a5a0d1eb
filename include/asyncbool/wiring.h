/**
 * @file
 * Who regulates whom, and with which sign, as the rules really behave.
 */
#ifndef ASYNCBOOL_WIRING_H
#define ASYNCBOOL_WIRING_H

#include <asyncbool/network.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_wiring ab_wiring;

/**
 * List every regulation, by target and then by regulator. A multi-level variable counts once, under
 * the first of its parts. Warns wherever a rule contradicts a sign that the model declares.
 */
AB_API AB_MUST_CHECK ab_status ab_wiring_find(ab_context *ctx, const ab_network *network,
                                              ab_wiring **out);

/** Release the list. */
AB_API void ab_wiring_free(ab_wiring *wiring);

/** The number of regulations. */
AB_API size_t ab_wiring_count(const ab_wiring *wiring);

/** The regulating variable; SIZE_MAX if there is no such regulation. */
AB_API size_t ab_wiring_source(const ab_wiring *wiring, size_t index);

/** The regulated variable; SIZE_MAX if there is no such regulation. */
AB_API size_t ab_wiring_target(const ab_wiring *wiring, size_t index);

/** Its sign over all states; AB_SIGN_NONE if it never matters, or there is no such regulation. */
AB_API ab_sign ab_wiring_sign(const ab_wiring *wiring, size_t index);

#ifdef __cplusplus
}
#endif

#endif
