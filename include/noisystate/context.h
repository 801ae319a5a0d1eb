/**
 * @file
 * Statuses, and the context that every fallible call takes.
 *
 * Rules for the whole library:
 *
 * - A call that can fail returns a status and leaves its reason in the context.
 * - An `out` handle is NULL after a failure. Every `_free` function accepts NULL.
 * - A context serves one thread at a time. Finished handles never change, and threads may
 *   share them, each with its own context.
 * - Handles, contexts included, may be freed in any order.
 */
#ifndef NOISYSTATE_CONTEXT_H
#define NOISYSTATE_CONTEXT_H

#include <stddef.h>
#include <stdint.h>

/** The version of these headers. ns_version() gives that of the running library. */
#define NS_VERSION_MAJOR 0
#define NS_VERSION_MINOR 2
#define NS_VERSION_PATCH 0

#if defined(__GNUC__)
#define NS_API __attribute__((visibility("default")))
#define NS_MUST_CHECK __attribute__((warn_unused_result))
#else
#define NS_API
#define NS_MUST_CHECK
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ns_context ns_context;

typedef enum ns_status {
    NS_OK = 0,
    NS_ERR_ARGUMENT = 1,    /**< A parameter is missing, unknown or out of range. */
    NS_ERR_NO_MEMORY = 2,   /**< The job does not fit the memory limit, or the machine. */
    NS_ERR_CANCELLED = 3,   /**< The progress callback asked to stop. */
    NS_ERR_TIME_LIMIT = 4,  /**< The time limit has passed. */
    NS_ERR_IO = 5,          /**< A file could not be read or written. */
    NS_ERR_SYNTAX = 6,      /**< The input is malformed. */
    NS_ERR_UNSUPPORTED = 7, /**< The input is valid, but means something we cannot represent. */
    NS_ERR_TOO_LARGE = 8,   /**< The job is past a documented size limit. */
    NS_ERR_NUMERIC = 9      /**< A computation could not reach its tolerance. */
} ns_status;

/**
 * Told of progress about 20 times a second, always on the calling thread.
 *
 * @param stage     What is being done, in words for a person.
 * @param fraction  How much of that stage is done, from 0 to 1; negative when unknown.
 * @return Nonzero to cancel the call.
 */
typedef int (*ns_progress_fn)(void *user, const char *stage, double fraction);

/**
 * Asked before each file is read or written, also one that the caller did not name.
 *
 * @param writes  Nonzero if the file may change.
 * @return Nonzero to leave the file alone, and fail the call with NS_ERR_IO.
 */
typedef int (*ns_file_guard_fn)(void *user, const char *path, int writes);

/** The version of the running library, as "major.minor.patch". */
NS_API const char *ns_version(void);

/** A context with default settings, or NULL without memory. */
NS_API ns_context *ns_context_new(void);

/** Release a context. What was made through it lives on. */
NS_API void ns_context_free(ns_context *ctx);

/** Why the last failed call failed; "" if none has. Valid until the context's next use. */
NS_API const char *ns_context_error(const ns_context *ctx);

/** The number of warnings. They gather until they are cleared. */
NS_API size_t ns_context_warning_count(const ns_context *ctx);

/** A warning, or NULL if there is no such warning. */
NS_API const char *ns_context_warning(const ns_context *ctx, size_t index);

/** Forget the warnings so far. */
NS_API void ns_context_clear_warnings(ns_context *ctx);

/**
 * Limit the bytes held at once by all that is made through this context.
 * 0 restores the default: nine tenths of what the machine, container and ulimit allow.
 */
NS_API void ns_context_set_memory_limit(ns_context *ctx, uint64_t bytes);

/** The memory limit in force, in bytes. */
NS_API uint64_t ns_context_memory_limit(const ns_context *ctx);

/** Use at most this many threads; 0 for the CPUs available. Results do not depend on it. */
NS_API void ns_context_set_threads(ns_context *ctx, unsigned threads);

/** The most threads that a call will use. */
NS_API unsigned ns_context_threads(const ns_context *ctx);

/** Use vectors of at most this many bits; 0 for the widest. Results do not depend on it. */
NS_API void ns_context_set_vector_bits(ns_context *ctx, unsigned bits);

/** The width of the vectors in use: 128, 256 or 512 bits. */
NS_API unsigned ns_context_vector_bits(const ns_context *ctx);

/** Stop any work still running this many seconds from now; 0 for no limit. */
NS_API void ns_context_set_time_limit(ns_context *ctx, double seconds);

/** Set the progress callback; NULL for none. */
NS_API void ns_context_set_progress(ns_context *ctx, ns_progress_fn progress, void *user);

/** Set the guard of files; NULL for none. */
NS_API void ns_context_set_file_guard(ns_context *ctx, ns_file_guard_fn guard, void *user);

#ifdef __cplusplus
}
#endif

#endif
