/* Text being read, and errors that point into it. */
#ifndef NETWORK_SOURCE_H
#define NETWORK_SOURCE_H

#include "base/context.h"

enum {
    AB_MAX_SOURCE = 1 << 29, /* bytes, after inflating too */
    AB_MAX_NESTING = 1000000,
    AB_MAX_NAME = 4096
};

struct ab_source {
    ab_context *ctx;
    const char *name; /* for messages; may be NULL */
    const char *text; /* text[length] is '\0' */
    size_t length;
};

/* For text that a caller passes. Fails if it is past the limit. */
ab_status ab_source_init(ab_context *ctx, const char *text, struct ab_source *source);

/* Both count from 1; columns count characters. */
struct ab_location {
    size_t line, column;
};

struct ab_location ab_source_locate(const struct ab_source *source, size_t at);

/* Puts the file, line and column before the recorded error, if `status` blames the text. */
ab_status ab_source_blame(const struct ab_source *source, size_t at, ab_status status);

#define ab_fail_at(source, at, status, ...)                                                        \
    (base_set_error((source)->ctx, __VA_ARGS__), ab_source_blame(source, at, status),              \
     (ab_status)(status))

/* For "%.*s": a length that leaves room for the rest of a message. */
static inline int
ab_shown(size_t length)
{
    return (int)BASE_MIN(length, 200);
}

/* The character that begins the text, and its size in bytes; a size of 0 if it is not UTF-8. */
struct ab_character {
    uint32_t code;
    unsigned size;
};

struct ab_character ab_character_at(const char *text);

/* Fail unless a name is printable UTF-8; the second also if it is empty or too long. */
ab_status ab_check_printable(ab_context *ctx, const char *name, size_t length);
ab_status ab_check_name(ab_context *ctx, const char *name, size_t length);

static inline bool
ab_is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Whether the text is nothing but digits. */
static inline bool
ab_is_numeral(const char *text, size_t length)
{
    size_t digits = 0;

    while (digits < length && ab_is_digit(text[digits]))
        digits++;
    return digits == length;
}

static inline bool
ab_ends_line(char letter)
{
    return letter == '\n' || letter == '\r' || letter == '\0';
}

/* Whether the text is the lower-case `word`, in any case and whatever the locale. */
bool ab_is_word(const char *text, size_t length, const char *word);

#endif
