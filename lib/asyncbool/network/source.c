#include "network/source.h"

#include <string.h>

ab_status
ab_source_init(ab_context *ctx, const char *text, struct ab_source *source)
{
    *source = (struct ab_source){ctx, NULL, text, strlen(text)};
    if (source->length > AB_MAX_SOURCE)
        return base_fail(ctx, AB_ERR_TOO_LARGE, "the text is longer than the limit of %d MiB",
                         AB_MAX_SOURCE >> 20);
    return AB_OK;
}

struct ab_location
ab_source_locate(const struct ab_source *source, size_t at)
{
    struct ab_location location = {1, 1};
    const char *text = source->text;

    for (size_t i = 0; i < at && i < source->length; i++) {
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
            location = (struct ab_location){location.line + 1, 1};
        else
            location.column += (text[i] & 0xC0) != 0x80;
    }
    return location;
}

ab_status
ab_source_blame(const struct ab_source *source, size_t at, ab_status status)
{
    if (status != AB_ERR_SYNTAX && status != AB_ERR_UNSUPPORTED && status != AB_ERR_ARGUMENT &&
        status != AB_ERR_TOO_LARGE)
        return status;

    struct ab_location location = ab_source_locate(source, at);
    if (source->name != NULL)
        base_prefix_error(source->ctx, "%s: line %zu, column %zu: ", source->name, location.line,
                          location.column);
    else if (strpbrk(source->text, "\r\n") != NULL)
        base_prefix_error(source->ctx, "line %zu, column %zu: ", location.line, location.column);
    else
        base_prefix_error(source->ctx, "column %zu: ", location.column);
    return status;
}

struct ab_character
ab_character_at(const char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct ab_character invalid = {0, 0};
    const unsigned char *bytes = (const unsigned char *)text;

    if (bytes[0] < 0x80)
        return (struct ab_character){bytes[0], 1};
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return invalid;
    unsigned size = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (unsigned i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest[size] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return invalid;
    return (struct ab_character){code, size};
}

bool
ab_is_word(const char *text, size_t length, const char *word)
{
    for (size_t i = 0; i < length; i++) {
        int folded = text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i];
        if (word[i] == '\0' || folded != word[i])
            return false;
    }
    return word[length] == '\0';
}

/* Names go into JSON, XML and other languages' strings, so they must be plain UTF-8. */
ab_status
ab_check_printable(ab_context *ctx, const char *name, size_t length)
{
    for (size_t at = 0; at < length;) {
        if (name[at] >= ' ' && name[at] <= '~') {
            at++;
            continue;
        }
        struct ab_character letter = ab_character_at(name + at);
        if (letter.code < ' ' || letter.code == 0x7F || letter.code == 0xFFFE ||
            letter.code == 0xFFFF)
            return base_fail(ctx, AB_ERR_SYNTAX,
                             "a name holds the byte 0x%02X; names must be printable UTF-8",
                             (unsigned char)name[at]);
        at += letter.size;
    }
    return AB_OK;
}

ab_status
ab_check_name(ab_context *ctx, const char *name, size_t length)
{
    if (length == 0)
        return base_fail(ctx, AB_ERR_SYNTAX, "a name is empty");
    if (length > AB_MAX_NAME)
        return base_fail(ctx, AB_ERR_TOO_LARGE, "a name is longer than the limit of %d bytes",
                         AB_MAX_NAME);
    return ab_check_printable(ctx, name, length);
}
