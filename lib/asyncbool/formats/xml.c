#include "formats/xml.h"

#include "base/memory.h"

#include <expat.h>
#include <string.h>

enum {
    POLL_ELEMENTS = 1 << 12
};

static bool
is_space(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

const char *
ab_xml_trim(const char *text, size_t *length)
{
    while (is_space(*text))
        text++;
    for (*length = strlen(text); *length > 0 && is_space(text[*length - 1]);)
        --*length;
    return text;
}

/*
 * Readers know an element by its local name and its parent, which in these formats tells as much
 * as its namespace, and also serves for files that declare theirs wrongly.
 */
const char *
ab_xml_local_name(const char *name)
{
    for (const char *next = name; *next != '\0'; next++)
        if (*next == ':')
            return next + 1;
    return name;
}

const char *
ab_xml_attribute(const struct ab_xml *xml, const char *name)
{
    for (const char **next = xml->attributes; *next != NULL; next += 2) {
        const char *local = ab_xml_local_name(*next);
        if (*local == *name && strcmp(local, name) == 0 && strncmp(*next, "xmlns:", 6) != 0)
            return next[1];
    }
    return NULL;
}

ab_status
ab_xml_required(const struct ab_xml *xml, const char *name, const char **value)
{
    *value = ab_xml_attribute(xml, name);
    if (*value == NULL)
        return base_fail(xml->source->ctx, AB_ERR_SYNTAX, "this element lacks its attribute '%s'",
                         name);
    return AB_OK;
}

bool
ab_xml_is(const struct ab_xml *xml, const char *name, const char *word)
{
    const char *value = ab_xml_attribute(xml, name);
    size_t length;

    if (value == NULL)
        return false;
    value = ab_xml_trim(value, &length);
    return ab_is_word(value, length, word);
}

bool
ab_xml_flag(const struct ab_xml *xml, const char *name)
{
    return ab_xml_is(xml, name, "true") || ab_xml_is(xml, name, "1");
}

ab_status
ab_xml_level(const struct ab_xml *xml, const char *name, int *level)
{
    const char *value = ab_xml_attribute(xml, name);
    size_t length, at = 0;

    if (value == NULL)
        return AB_OK;
    value = ab_xml_trim(value, &length);
    for (*level = 0; ab_is_digit(value[at]); at++)
        *level = BASE_MIN(10 * *level + (value[at] - '0'), AB_MAX_LEVEL + 1);
    if (at > 0 && value[at] == '.')
        at += 1 + strspn(value + at + 1, "0");
    if (at == 0 || at < length)
        return base_fail(xml->source->ctx, AB_ERR_SYNTAX,
                         "%s must be a whole number from 0, not '%.200s'", name, value);
    if (*level > AB_MAX_LEVEL)
        return base_fail(xml->source->ctx, AB_ERR_TOO_LARGE, "%s is %.200s, above the limit of %d",
                         name, value, AB_MAX_LEVEL);
    return AB_OK;
}

struct ab_position
ab_xml_position(const struct ab_xml *xml)
{
    const char *x = ab_xml_attribute(xml, "x"), *y = ab_xml_attribute(xml, "y");
    struct ab_position position = {0};
    char *x_end, *y_end;

    if (x != NULL && y != NULL) {
        position.x = base_parse_number(xml->source->ctx, x, &x_end);
        position.y = base_parse_number(xml->source->ctx, y, &y_end);
        position.known = x_end > x && y_end > y;
    }
    return position;
}

static void
escape(struct base_text *out, const char *text, size_t length, const char *special)
{
    size_t done = 0;

    for (size_t at = 0; at < length; at++) {
        if (text[at] > '>' || strchr(special, text[at]) == NULL)
            continue;
        base_append(out, text + done, at - done);
        base_printf(out, "&#%d;", text[at]);
        done = at + 1;
    }
    base_append(out, text + done, length - done);
}

void
ab_xml_put_text(struct base_text *out, const char *text, size_t length)
{
    escape(out, text, length, "<>&\r");
}

void
ab_xml_put_attribute(struct base_text *out, const char *name, const char *value)
{
    base_printf(out, " %s=\"", name);
    escape(out, value, strlen(value), "<>&\"\t\r\n");
    base_puts(out, "\"");
}

static void
on_copied_text(void *user, const char *text, int length)
{
    ab_xml_put_text(((struct ab_xml *)user)->copy, text, (size_t)length);
}

void
ab_xml_copy(struct ab_xml *xml, struct base_text *out)
{
    xml->copy = out;
    XML_SetCharacterDataHandler(xml->parser, on_copied_text);
}

static ab_status
copy_start_tag(struct ab_xml *xml, const char *name)
{
    if (xml->copy == NULL)
        return AB_OK;
    base_printf(xml->copy, "<%s", name);
    for (const char **next = xml->attributes; *next != NULL; next += 2)
        ab_xml_put_attribute(xml->copy, next[0], next[1]);
    base_puts(xml->copy, ">");
    xml->copied_tag_end = xml->copy->length;
    return xml->copy->status;
}

static ab_status
copy_end_tag(struct ab_xml *xml, const char *name)
{
    struct base_text *copy = xml->copy;

    if (copy->status == AB_OK && copy->length == xml->copied_tag_end) {
        copy->length--;
        base_puts(copy, "/>");
    } else {
        base_printf(copy, "</%s>", name);
    }
    if (xml->skipped_depth == 0) {
        XML_SetCharacterDataHandler(xml->parser, NULL);
        xml->copy = NULL;
    }
    return copy->status;
}

static void
on_text(void *user, const char *text, int length)
{
    base_append(&((struct ab_xml *)user)->text, text, (size_t)length);
}

void
ab_xml_gather_text(struct ab_xml *xml)
{
    xml->text.length = 0;
    base_append(&xml->text, "", 0);
    XML_SetCharacterDataHandler(xml->parser, on_text);
}

const char *
ab_xml_text(struct ab_xml *xml, size_t *length)
{
    XML_SetCharacterDataHandler(xml->parser, NULL);
    return ab_xml_trim(xml->text.status == AB_OK ? xml->text.data : "", length);
}

static uint32_t
position(const struct ab_xml *xml)
{
    XML_Index index = XML_GetCurrentByteIndex(xml->parser);

    return (uint32_t)BASE_MAX(index, 0) + xml->elements[0].at;
}

static void
extend_remainder(struct ab_xml *xml, size_t end)
{
    base_append(xml->remainder, xml->source->text + xml->left_out_end, end - xml->left_out_end);
}

void
ab_xml_leave_out(struct ab_xml *xml, const struct ab_xml_element *element)
{
    extend_remainder(xml, element->at);
    xml->left_out_end = position(xml) + (size_t)XML_GetCurrentByteCount(xml->parser);
}

static void
stop_unless_ok(struct ab_xml *xml, uint32_t at, ab_status status)
{
    if (status != AB_OK) {
        xml->status = ab_source_blame(xml->source, at, status);
        XML_StopParser(xml->parser, XML_FALSE);
    }
}

static ab_status
open_element(struct ab_xml *xml, const char *name, uint32_t at)
{
    ab_context *ctx = xml->source->ctx;

    if (xml->depth + xml->skipped_depth >= AB_MAX_NESTING)
        return base_fail(ctx, AB_ERR_TOO_LARGE, "elements are nested deeper than the limit of %d",
                         AB_MAX_NESTING);
    if (++xml->opened % POLL_ELEMENTS == 0)
        BASE_TRY(base_poll(ctx, 0));
    if (xml->skipped_depth > 0) {
        xml->skipped_depth++;
        return copy_start_tag(xml, name);
    }
    BASE_TRY(BASE_RESERVE(ctx, xml->elements, xml->capacity, xml->depth + 2));
    struct ab_xml_element *element = &xml->elements[xml->depth + 1];
    *element = (struct ab_xml_element){.kind = AB_XML_SKIPPED, .at = at};
    BASE_TRY(xml->open(xml, element - 1, ab_xml_local_name(name), element));
    if (element->kind == AB_XML_SKIPPED)
        xml->skipped_depth = 1;
    else
        xml->depth++;
    BASE_TRY(xml->text.status);
    return copy_start_tag(xml, name);
}

static void
on_open(void *user, const char *name, const char **attributes)
{
    struct ab_xml *xml = user;
    uint32_t at = position(xml);

    xml->attributes = attributes;
    if (xml->status == AB_OK)
        stop_unless_ok(xml, at, open_element(xml, name, at));
}

static void
on_close(void *user, const char *name)
{
    struct ab_xml *xml = user;

    if (xml->skipped_depth > 0) {
        xml->skipped_depth--;
        if (xml->copy != NULL && xml->status == AB_OK)
            stop_unless_ok(xml, position(xml), copy_end_tag(xml, name));
    } else if (xml->status == AB_OK) {
        struct ab_xml_element *element = &xml->elements[xml->depth--];
        stop_unless_ok(xml, element->at,
                       xml->text.status != AB_OK ? xml->text.status : xml->close(xml, element));
    }
}

/* Entities and attribute defaults are declared only here, and can multiply a file's size. */
static void
on_doctype(void *user, const char *name, const char *system, const char *public, int has_subset)
{
    struct ab_xml *xml = user;

    (void)name, (void)system, (void)public;
    if (has_subset)
        stop_unless_ok(xml, position(xml),
                       base_fail(xml->source->ctx, AB_ERR_UNSUPPORTED,
                                 "a DOCTYPE that declares entities or other markup of its own is "
                                 "not supported"));
}

static ab_status
parse(struct ab_xml *xml)
{
    const struct ab_source *source = xml->source;
    size_t blank = strspn(source->text, " \t\r\n"); /* XML allows none before its declaration */

    BASE_TRY(BASE_RESERVE(source->ctx, xml->elements, xml->capacity, 64));
    xml->elements[0] = (struct ab_xml_element){.kind = AB_XML_ROOT, .at = (uint32_t)blank};
    xml->parser = XML_ParserCreate(NULL);
    if (xml->parser == NULL)
        return base_fail(source->ctx, AB_ERR_NO_MEMORY, "no memory to read XML");
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_open, on_close);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);

    /* In one piece, since Expat reads a token again for each piece that it spans. */
    if (XML_Parse(xml->parser, source->text + blank, (int)(source->length - blank), XML_TRUE) ==
            XML_STATUS_OK ||
        xml->status != AB_OK)
        return xml->status;
    enum XML_Error error = XML_GetErrorCode(xml->parser);
    if (error == XML_ERROR_NO_MEMORY)
        return base_fail(source->ctx, AB_ERR_NO_MEMORY, "no memory to read XML");
    if (error == XML_ERROR_NO_ELEMENTS && xml->opened > 0)
        return ab_fail_at(source, source->length, AB_ERR_SYNTAX,
                          "the XML ends before its elements do; the file may be cut short");
    return ab_fail_at(source, position(xml), AB_ERR_SYNTAX, "this is not valid XML: %s",
                      XML_ErrorString(error));
}

ab_status
ab_xml_read(struct ab_xml *xml)
{
    xml->text.ctx = xml->source->ctx;
    ab_status status = parse(xml);
    if (status == AB_OK && xml->remainder != NULL) {
        extend_remainder(xml, xml->source->length);
        status = xml->remainder->status;
    }
    XML_ParserFree(xml->parser);
    base_free(xml->elements);
    base_free(xml->text.data);
    return status;
}
