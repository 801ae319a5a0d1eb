/* The base is compiled once into each library, and takes that library's public names. */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#ifdef BASE_FOR_NOISYSTATE
#include <noisystate/context.h>
#define BASE_PUBLIC(name) ns_##name
#define BASE_STATUS(name) NS_##name
#else
#include <asyncbool/context.h>
#define BASE_PUBLIC(name) ab_##name
#define BASE_STATUS(name) AB_##name
#endif

#include "base/symbols.h"

typedef BASE_PUBLIC(context) base_context;
typedef BASE_PUBLIC(status) base_status;
typedef BASE_PUBLIC(progress_fn) base_progress_fn;
typedef BASE_PUBLIC(file_guard_fn) base_file_guard_fn;

#define BASE_OK BASE_STATUS(OK)
#define BASE_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define BASE_INLINE static inline __attribute__((always_inline))
#define BASE_LENGTH(array) (sizeof(array) / sizeof *(array))
#define BASE_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BASE_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Returns at once on failure: for functions that have nothing of their own to release. */
#define BASE_TRY(call)                                                                             \
    do {                                                                                           \
        base_status tried = (call);                                                                \
        if (tried != BASE_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

#endif
