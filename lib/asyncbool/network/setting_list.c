#include "network/setting_list.h"

#include "network/source.h"

#include <math.h>
#include <string.h>

static const char spaces[] = " \t\r\n", separators[] = " \t\r\n,;";

double
ab_read_value(const ab_context *ctx, const char *text, size_t length)
{
    char *end;

    if (ab_is_word(text, length, "true") || ab_is_word(text, length, "on"))
        return 1;
    if (ab_is_word(text, length, "false") || ab_is_word(text, length, "off"))
        return 0;
    double value = base_parse_number(ctx, text, &end);
    return length > 0 && end == text + length ? value : NAN;
}

bool
ab_needs_quotes(const char *name)
{
    size_t length = strlen(name);

    for (size_t i = 0; i < length; i++)
        if (name[i] != '_' && !(i > 0 && ab_is_digit(name[i])) &&
            ((name[i] | 0x20) < 'a' || (name[i] | 0x20) > 'z'))
            return true;
    return ab_is_word(name, length, "true") || ab_is_word(name, length, "false");
}

void
ab_append_name(struct base_text *text, const char *name)
{
    const char *quote = strpbrk(name, " =,;#'") != NULL ? "\"" : "";

    base_printf(text, "%s%s%s", quote, name, quote);
}

ab_status
ab_setting_check(ab_context *ctx, const ab_network *network, const struct ab_setting *setting,
                 struct ab_span span, bool fractions)
{
    int shown = ab_shown(setting->value_length);

    fractions &= network->variables[span.first].threshold == 0;
    if (setting->low >= 0 && setting->low <= setting->high && setting->high <= span.count &&
        (fractions || setting->low == floor(setting->low)))
        return AB_OK;
    if (span.count > 1)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "%s takes a level from 0 to %u, not '%.*s'; a range is written 0..1",
                         ab_network_species_name(network, span.first), span.count, shown,
                         setting->value);
    return base_fail(
        ctx, AB_ERR_ARGUMENT, "%s takes %s, not '%.*s'", network->names.names[span.first],
        fractions ? "0, 1 or a probability between them" : "0 or 1", shown, setting->value);
}

/* Where the quotation that begins the text ends; NULL if none does. */
static const char *
closing_quote(const char *text)
{
    return *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
}

/* Narrows a name to what is inside its spaces and quotes, and gives its length. */
static size_t
unwrap(const char **name, const char *end)
{
    *name += BASE_MIN(strspn(*name, spaces), (size_t)(end - *name));
    while (end > *name && strchr(spaces, end[-1]) != NULL)
        end--;
    if (end > *name && closing_quote(*name) == end - 1)
        return (size_t)(end - 1 - ++*name);
    return (size_t)(end - *name);
}

static ab_status
find_span(ab_context *ctx, const ab_network *network, const char *name, const char *end,
          struct ab_span *span)
{
    size_t length = unwrap(&name, end);

    return ab_network_span(ctx, network, name, length, span);
}

/* A variable's own name goes before "*" and "A:B", since it may look like those. */
static ab_status
find_subject(ab_context *ctx, const ab_network *network, const char *text, const char *end,
             struct ab_setting *setting)
{
    const char *name = text;
    size_t length = unwrap(&name, end);

    if (ab_network_span(ctx, network, name, length, &setting->span) == AB_OK)
        return AB_OK;
    setting->span = (struct ab_span){0, 0};
    if (length == 1 && *name == '*')
        return AB_OK;
    if (closing_quote(text) == NULL && memchr(name, ',', length) != NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "expected NAME=VALUE, but found '%.*s'",
                         ab_shown(strcspn(name, ",")), name);
    for (const char *colon = text; colon < end && length <= 2 * (size_t)AB_MAX_NAME; colon++)
        if (*colon == ':' && find_span(ctx, network, text, colon, &setting->regulator) == AB_OK &&
            find_span(ctx, network, colon + 1, end, &setting->span) == AB_OK)
            return AB_OK;
    return AB_ERR_ARGUMENT;
}

/* A name runs up to its '=', so a display name may hold spaces and commas without quotes. */
static const char *
find_equals(const char *text)
{
    return strchr(closing_quote(text) != NULL ? closing_quote(text) : text, '=');
}

static void
read_levels(const ab_context *ctx, struct ab_setting *setting)
{
    const char *value = setting->value;
    size_t digits = strspn(value, "0123456789"), length = setting->value_length;

    if (digits > 0 && length > digits + 2 && strncmp(value + digits, "..", 2) == 0 &&
        ab_is_numeral(value + digits + 2, length - digits - 2)) {
        setting->low = base_parse_number(ctx, value, NULL);
        setting->high = base_parse_number(ctx, value + digits + 2, NULL);
    } else {
        setting->low = setting->high = ab_read_value(ctx, value, length);
    }
}

/* A condition runs up to a separator outside its brackets and quotes. Gives what follows it. */
static const char *
read_condition(const char *text, struct ab_setting *setting)
{
    const char *word = text + strspn(text, " \t");
    int depth = 0;

    if (strncmp(word, "if", 2) != 0 || word[2] == '\0' || strchr(" \t(!", word[2]) == NULL)
        return text;
    const char *first = word + 2 + strspn(word + 2, " \t"), *end = first;
    if (*first == '=')
        return text;
    for (; !ab_ends_line(*end) && (depth > 0 || (*end != ',' && *end != ';')); end++) {
        depth += (*end == '(') - (*end == ')');
        const char *closing = closing_quote(end);
        end = closing != NULL ? closing : end;
    }
    setting->condition = first;
    setting->condition_length = (size_t)(end - first);
    return end;
}

static ab_status
read_setting(ab_context *ctx, const struct ab_setting_list *list, const char **cursor,
             struct ab_setting setting)
{
    const char *equals = find_equals(*cursor);

    if (equals == NULL || equals == *cursor)
        return base_fail(ctx, AB_ERR_ARGUMENT, "expected NAME=VALUE, but found '%.*s'",
                         ab_shown(strcspn(*cursor, ",")), *cursor);
    BASE_TRY(find_subject(ctx, list->network, *cursor, equals, &setting));
    setting.value = equals + 1 + (equals[1] == '=');
    setting.value += strspn(setting.value, spaces);
    setting.value_length = strcspn(setting.value, separators);
    read_levels(ctx, &setting);
    *cursor = read_condition(setting.value + setting.value_length, &setting);
    return list->take(ctx, &setting, list->job);
}

static ab_status
read_definition(ab_context *ctx, const struct ab_setting_list *list, const char *text, size_t entry)
{
    while (text != NULL && *(text += strspn(text, separators)) != '\0')
        BASE_TRY(
            read_setting(ctx, list, &text, (struct ab_setting){.entry = entry, .stored = true}));
    return base_poll(ctx, 0);
}

/* A state and the inputs of the same name count together. */
static ab_status
read_stored(ab_context *ctx, const struct ab_setting_list *list, const char **cursor, size_t entry)
{
    const struct ab_stored *stored = &list->network->stored;
    const char *closing = closing_quote(*cursor), *name = *cursor + 1 + (closing != NULL);
    size_t length = closing != NULL ? (size_t)(closing - name) : ab_stored_match(stored, name);

    if (length == 0 && closing == NULL)
        length = strcspn(name, strchr(name, '=') != NULL ? ",;" : "");
    *cursor = name + length + (closing != NULL);

    const char *mutant = ab_stored_find(stored, AB_STORED_MUTANT, name, length);
    const char *state = ab_stored_find(stored, AB_STORED_STATE, name, length);
    const char *inputs = ab_stored_find(stored, AB_STORED_INPUTS, name, length);
    if (list->mutants && mutant != NULL)
        return read_definition(ctx, list, mutant, entry);
    if (state == NULL && inputs == NULL)
        return ab_stored_refuse(ctx, stored, name, length, list->mutants);
    BASE_TRY(read_definition(ctx, list, state, entry));
    return read_definition(ctx, list, inputs, entry);
}

/* A variable's name may begin with '@' too. */
static bool
names_stored(ab_context *ctx, const ab_network *network, const char *text)
{
    struct ab_span span;

    if (text[closing_quote(text) != NULL] != '@')
        return false;
    const char *equals = find_equals(text);
    return equals == NULL || find_span(ctx, network, text, equals, &span) != AB_OK;
}

ab_status
ab_setting_list_read(ab_context *ctx, const struct ab_setting_list *list, const char *text)
{
    for (size_t entry = 1; *(text += strspn(text, separators)) != '\0'; entry++) {
        if (names_stored(ctx, list->network, text))
            BASE_TRY(read_stored(ctx, list, &text, entry));
        else
            BASE_TRY(read_setting(ctx, list, &text, (struct ab_setting){.entry = entry}));
    }
    return AB_OK;
}
