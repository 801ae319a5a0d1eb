#include "formats/catalogue.h"

#include "base/memory.h"
#include "formats/reader.h"

#include <string.h>

static const struct {
    char name[12], title[24], extensions[2][12];
} formats[] = {
    [AB_FORMAT_AUTO] = {"auto", "", {"", ""}},
    [AB_FORMAT_BNET] = {"bnet", ".bnet", {"bnet", "boolnet"}},
    [AB_FORMAT_SBML] = {"sbml", "SBML-qual", {"sbml", ""}},
    [AB_FORMAT_GINML] = {"ginml", "GINML", {"ginml", "zginml"}},
    [AB_FORMAT_AEON] = {"aeon", ".aeon", {"aeon", ""}},
    [AB_FORMAT_BOOLEANNET] = {"booleannet", "BooleanNet", {"booleannet", ""}},
    [AB_FORMAT_MABOSS] = {"maboss", "MaBoSS", {"bnd", ""}},
    [AB_FORMAT_MABOSS_CONFIG] = {"cfg", "a MaBoSS configuration", {"cfg", ""}},
    [AB_FORMAT_SNAPSHOT] = {"snapshot", "a snapshot", {"absnap", ""}},
    [AB_FORMAT_SIF] = {"sif", "SIF", {"sif", ""}},
};

const char *
ab_format_name(ab_format format)
{
    return (size_t)format < BASE_LENGTH(formats) ? formats[format].name : NULL;
}

const char *
ab_format_title(ab_format format)
{
    return formats[format].title;
}

ab_status
ab_format_check(ab_context *ctx, ab_format format)
{
    return ab_format_name(format) != NULL
               ? AB_OK
               : base_fail(ctx, AB_ERR_ARGUMENT, "%d is not a format", (int)format);
}

static ab_format
format_of_extension(const char *extension)
{
    size_t length = strlen(extension);

    for (size_t i = 0; i < BASE_LENGTH(formats) && length > 0; i++)
        if (ab_is_word(extension, length, formats[i].extensions[0]) ||
            ab_is_word(extension, length, formats[i].extensions[1]))
            return (ab_format)i;
    return AB_FORMAT_AUTO;
}

ab_status
ab_format_lookup(ab_context *ctx, const char *name, ab_format *format)
{
    BASE_ENTER(ctx, format, name != NULL);
    *format = ab_is_word(name, strlen(name), "sbml-qual")
                  ? AB_FORMAT_SBML
                  : format_of_extension(name + (name[0] == '.'));
    for (size_t i = 0; i < BASE_LENGTH(formats); i++) {
        if (ab_is_word(name, strlen(name), formats[i].name)) {
            *format = (ab_format)i;
            return AB_OK;
        }
    }
    if (*format != AB_FORMAT_AUTO)
        return AB_OK;
    return base_fail(ctx, AB_ERR_ARGUMENT,
                     "'%.200s' is not a format; the formats are bnet, sbml, ginml, aeon, "
                     "booleannet, maboss, sif and snapshot",
                     name);
}

const char *
ab_find_extension(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot != NULL && strchr(dot, '/') == NULL ? dot : path + strlen(path);
}

ab_format
ab_format_of_path(const char *path)
{
    const char *dot = ab_find_extension(path);

    return format_of_extension(dot + (*dot == '.'));
}

/* After a name: the rest of "a -1 b". In .bnet, a constant rule has at most a number after it. */
static bool
is_signed_edge(const char *rest)
{
    static const char gaps[] = " \t,;\"";

    rest += strspn(rest, gaps);
    rest += *rest == '-' || *rest == '+';
    if (rest[0] != '1' || strspn(rest + 1, gaps) == 0)
        return false;
    rest += 1 + strspn(rest + 1, gaps);
    size_t word = strcspn(rest, " \t,;\"\r\n");
    return (*rest | 0x20) >= 'a' && (*rest | 0x20) <= 'z' && !ab_is_word(rest, word, "and") &&
           !ab_is_word(rest, word, "or") && !ab_is_word(rest, word, "xor");
}

/* Without a starred rule, "x = True" is a rule too, and no start value of BooleanNet's. */
static ab_format
format_of_equations(const char *text)
{
    while (*(text += strcspn(text, "*#")) != '\0') {
        if (*text == '*' && text[1 + strspn(text + 1, " \t")] == '=')
            return AB_FORMAT_BOOLEANNET;
        text += *text == '#' ? strcspn(text, "\r\n") : 1;
    }
    return AB_FORMAT_BNET;
}

static ab_format
format_of_line(struct ab_parser *parser)
{
    const char *text = parser->source->text;

    if (ab_parser_accept(parser, "//") || ab_parser_accept(parser, "/*"))
        return AB_FORMAT_MABOSS;
    bool dollar = ab_parser_accept(parser, "$");
    struct ab_term name = ab_parser_name(parser);
    char next = ab_parser_peek(parser);
    const char *rest = text + parser->at;

    if (name.length == 0)
        return AB_FORMAT_AUTO;
    if (dollar)
        return next == '=' ? AB_FORMAT_MABOSS_CONFIG : AB_FORMAT_AEON;
    if (text[name.at + name.length - 1] == '-' && (next == '>' || next == '|' || next == '?'))
        return AB_FORMAT_AEON;
    if (next == '-' && (rest[1] == '>' || rest[1] == '|' || rest[1] == '?'))
        return AB_FORMAT_AEON;
    if (next == '=' || (next == ':' && rest[1] == '='))
        return format_of_equations(rest);
    if (is_signed_edge(rest))
        return AB_FORMAT_SIF;
    if (next == ':')
        return ab_is_digit(text[name.at]) ? AB_FORMAT_BOOLEANNET : AB_FORMAT_MABOSS;
    if (next == '*')
        return AB_FORMAT_BOOLEANNET;
    if (next == ',' || next == ';' || (next == '<' && rest[1] == '-'))
        return AB_FORMAT_BNET;
    return ab_is_word(text + name.at, name.length, "node") ? AB_FORMAT_MABOSS : AB_FORMAT_AUTO;
}

ab_format
ab_format_of_content(const struct ab_source *source)
{
    static const struct ab_syntax any_names = {.name_start = "", .name_inside = ".+-/"};
    const char *text = source->text + strspn(source->text, " \t\r\n");
    ab_format format = AB_FORMAT_AUTO;
    struct ab_parser parser;

    if (strncmp(source->text, AB_SNAPSHOT_MAGIC, strlen(AB_SNAPSHOT_MAGIC)) == 0)
        return AB_FORMAT_SNAPSHOT;
    if (ab_is_zip(source))
        return AB_FORMAT_GINML;
    if (*text == '<')
        return strstr(text, "<gxl") != NULL ? AB_FORMAT_GINML : AB_FORMAT_SBML;

    ab_parser_init(&parser, source, &any_names);
    for (int line = 0; line < 100 && format == AB_FORMAT_AUTO && ab_parser_next_line(&parser);
         line++) {
        format = format_of_line(&parser);
        parser.at += strcspn(source->text + parser.at, "\r\n");
    }
    ab_parser_clear(&parser);
    return format;
}
