/* Whole files in and out. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/text.h"

/* Asks the context's guard. The functions below that take a path do so themselves. */
base_status base_guard_file(base_context *ctx, const char *path, bool writes);

/* Appends a file or pipe to `text`, refusing one of more than `limit` bytes. */
base_status base_read_file(base_context *ctx, const char *path, size_t limit,
                           struct base_text *text);

/* The same, but a gzipped file is inflated, and the limit applies to what it then holds. */
base_status base_read_inflated(base_context *ctx, const char *path, size_t limit,
                               struct base_text *text);

/* base_read_file() for one that is no input, but is about to be extended or replaced. */
base_status base_read_output(base_context *ctx, const char *path, size_t limit,
                             struct base_text *text);

/*
 * Writes the file whole or not at all, through a temporary one beside it. An existing file keeps
 * its permissions, and a link its target. A device, pipe or /dev/stdout is written directly.
 */
base_status base_write_file(base_context *ctx, const char *path, const void *data, size_t length);

/*
 * Writes all the bytes, and returns 0 or an errno value. A closed pipe or a limit on the size of
 * files raises no signal, which would end the host.
 */
int base_write(int file, const char *data, size_t length);

#endif
