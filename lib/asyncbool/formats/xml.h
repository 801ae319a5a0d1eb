/* Walking an XML file with Expat. It never fetches a DTD, and refuses to define entities. */
#ifndef FORMATS_XML_H
#define FORMATS_XML_H

#include "base/text.h"
#include "network/network.h"
#include "network/source.h"

#define AB_XML_ROOT 0       /* the parent of the root element */
#define AB_XML_SKIPPED (-1) /* an element that is passed over, with all inside it */

/* An open element. The reader chooses its kind, and may use the other fields as it likes. */
struct ab_xml_element {
    int kind;
    uint32_t at; /* in the source */
    uint32_t count, operation;
};

struct ab_xml {
    const struct ab_source *source;
    void *user;

    /* The name has no prefix. A failure is blamed on the element's place. */
    ab_status (*open)(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
                      struct ab_xml_element *element);
    ab_status (*close)(struct ab_xml *xml, struct ab_xml_element *element);

    /* May be NULL. Receives the source, less what ab_xml_leave_out() was told of. */
    struct base_text *remainder;

    /* The rest starts as zero. */
    struct XML_ParserStruct *parser;
    ab_status status;
    const char **attributes;
    struct ab_xml_element *elements;
    size_t depth, capacity, skipped_depth, opened;
    struct base_text text, *copy;
    size_t copied_tag_end, left_out_end;
};

ab_status ab_xml_read(struct ab_xml *xml);

/* For `open`: an attribute of the element, whatever its prefix; or NULL. */
const char *ab_xml_attribute(const struct ab_xml *xml, const char *name);

/* For `open`: the same, failing if it is absent. */
ab_status ab_xml_required(const struct ab_xml *xml, const char *name, const char **value);

/* For `open`: whether the attribute is this lower-case word, spaces and case aside. */
bool ab_xml_is(const struct ab_xml *xml, const char *name, const char *word);

/* For `open`: whether the attribute is "true" or "1". */
bool ab_xml_flag(const struct ab_xml *xml, const char *name);

/* For `open`: an attribute that is a level. `level` stays as it is if that is absent. */
ab_status ab_xml_level(const struct ab_xml *xml, const char *name, int *level);

/* For `open`: the position that the attributes x and y give, if both are numbers. */
struct ab_position ab_xml_position(const struct ab_xml *xml);

/* For `open`: appends an element that stays AB_XML_SKIPPED, with all inside it, as UTF-8. */
void ab_xml_copy(struct ab_xml *xml, struct base_text *out);

/* For `close`: the remainder does without this element. */
void ab_xml_leave_out(struct ab_xml *xml, const struct ab_xml_element *element);

/* For `open`: gathers the element's text, which `close` then gets, trimmed, from ab_xml_text(). */
void ab_xml_gather_text(struct ab_xml *xml);
const char *ab_xml_text(struct ab_xml *xml, size_t *length);

/* Skips leading spaces, and gives the length without trailing ones. */
const char *ab_xml_trim(const char *text, size_t *length);

/* The part of a name after its prefix. */
const char *ab_xml_local_name(const char *name);

void ab_xml_put_text(struct base_text *out, const char *text, size_t length);

/* With a space before it. */
void ab_xml_put_attribute(struct base_text *out, const char *name, const char *value);

#endif
