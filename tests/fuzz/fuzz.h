/* One program for each library; FUZZ_TARGET chooses the parser. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "base/context.h"

/* `text` is followed by a zero, and may hold others. */
struct input {
    const char *text;
    size_t length;
};

struct target {
    const char *name;
    void (*run)(base_context *ctx, struct input input);
};

/* Each program defines this. It ends with an entry without a name. */
extern const struct target targets[];

enum {
    FILES = 4
};

/* The path of a file that holds the input. It lasts for FILES calls. */
const char *as_file(struct input input);

/* Cuts the input at its first form feed, and returns the rest; NULL text if there is none. */
struct input split(struct input *input);

/* Aborts unless it holds, which makes the input a finding. */
void require(const base_context *ctx, bool holds, const char *claim);

/* Whether a call succeeded. Requires that a failure says why. */
bool accepted(const base_context *ctx, base_status status);

#endif
