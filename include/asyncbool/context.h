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
#ifndef ASYNCBOOL_CONTEXT_H
#define ASYNCBOOL_CONTEXT_H

#include <stddef.h>
#include <stdint.h>

/** The version of these headers. ab_version() gives that of the running library. */
#define AB_VERSION_MAJOR 0
#define AB_VERSION_MINOR 2
#define AB_VERSION_PATCH 0

#if defined(__GNUC__)
#define AB_API __attribute__((visibility("default")))
#define AB_MUST_CHECK __attribute__((warn_unused_result))
#else
#define AB_API
#define AB_MUST_CHECK
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_context ab_context;

typedef enum ab_status {
    AB_OK = 0,
    AB_ERR_ARGUMENT = 1,    /**< A parameter is missing, unknown or out of range. */
    AB_ERR_NO_MEMORY = 2,   /**< The job does not fit the memory limit, or the machine. */
    AB_ERR_CANCELLED = 3,   /**< The progress callback asked to stop. */
    AB_ERR_TIME_LIMIT = 4,  /**< The time limit has passed. */
    AB_ERR_IO = 5,          /**< A file could not be read or written. */
    AB_ERR_SYNTAX = 6,      /**< The input is malformed. */
    AB_ERR_UNSUPPORTED = 7, /**< The input is valid, but means something we cannot represent. */
    AB_ERR_TOO_LARGE = 8,   /**< The job is past a documented size limit. */
    AB_ERR_NUMERIC = 9      /**< A computation could not reach its tolerance. */
} ab_status;

/**
 * Told of progress about 20 times a second, always on the calling thread.
 *
 * @param stage     What is being done, in words for a person.
 * @param fraction  How much of that stage is done, from 0 to 1; negative when unknown.
 * @return Nonzero to cancel the call.
 */
typedef int (*ab_progress_fn)(void *user, const char *stage, double fraction);

/**
 * Asked before each file is read or written, also one that the caller did not name.
 *
 * @param writes  Nonzero if the file may change.
 * @return Nonzero to leave the file alone, and fail the call with AB_ERR_IO.
 */
typedef int (*ab_file_guard_fn)(void *user, const char *path, int writes);

/** The version of the running library, as "major.minor.patch". */
AB_API const char *ab_version(void);

/** A context with default settings, or NULL without memory. */
AB_API ab_context *ab_context_new(void);

/** Release a context. What was made through it lives on. */
AB_API void ab_context_free(ab_context *ctx);

/** Why the last failed call failed; "" if none has. Valid until the context's next use. */
AB_API const char *ab_context_error(const ab_context *ctx);

/** The number of warnings. They gather until they are cleared. */
AB_API size_t ab_context_warning_count(const ab_context *ctx);

/** A warning, or NULL if there is no such warning. */
AB_API const char *ab_context_warning(const ab_context *ctx, size_t index);

/** Forget the warnings so far. */
AB_API void ab_context_clear_warnings(ab_context *ctx);

/**
 * Limit the bytes held at once by all that is made through this context.
 * 0 restores the default: nine tenths of what the machine, container and ulimit allow.
 */
AB_API void ab_context_set_memory_limit(ab_context *ctx, uint64_t bytes);

/** The memory limit in force, in bytes. */
AB_API uint64_t ab_context_memory_limit(const ab_context *ctx);

/**
 * Use at most this many threads; 0 for the CPUs available. Results do not depend on it, unless
 * memory runs short.
 */
AB_API void ab_context_set_threads(ab_context *ctx, unsigned threads);

/** The most threads that a call will use. */
AB_API unsigned ab_context_threads(const ab_context *ctx);

/** Use vectors of at most this many bits; 0 for the widest. Results do not depend on it. */
AB_API void ab_context_set_vector_bits(ab_context *ctx, unsigned bits);

/** The width of the vectors in use: 128, 256 or 512 bits. */
AB_API unsigned ab_context_vector_bits(const ab_context *ctx);

/** Stop any work still running this many seconds from now; 0 for no limit. */
AB_API void ab_context_set_time_limit(ab_context *ctx, double seconds);

/** Set the progress callback; NULL for none. */
AB_API void ab_context_set_progress(ab_context *ctx, ab_progress_fn progress, void *user);

/** Set the guard of files; NULL for none. */
AB_API void ab_context_set_file_guard(ab_context *ctx, ab_file_guard_fn guard, void *user);

#ifdef __cplusplus
}
#endif

#endif
