#include "network/stored.h"

#include "base/memory.h"
#include "base/text.h"
#include "network/source.h"

#include <string.h>

enum {
    LISTED_BYTES = BASE_MESSAGE_SIZE / 2,
    LISTED_NAME_BYTES = 60
};

void
ab_stored_clear(struct ab_stored *stored)
{
    for (int kind = 0; kind < AB_STORED_KINDS; kind++) {
        struct ab_stored_list *list = &stored->lists[kind];

        for (size_t i = 0; i < list->names.count; i++)
            base_free(list->definitions[i]);
        base_free((void *)list->definitions);
        base_names_clear(&list->names);
    }
}

const char *
ab_stored_find(const struct ab_stored *stored, enum ab_stored_kind kind, const char *name,
               size_t length)
{
    uint32_t number = base_names_find(&stored->lists[kind].names, name, length);

    return number != BASE_NO_NAME ? stored->lists[kind].definitions[number] : NULL;
}

bool
ab_stored_has(const struct ab_stored *stored, const char *name, size_t length)
{
    for (enum ab_stored_kind kind = 0; kind < AB_STORED_KINDS; kind++)
        if (ab_stored_find(stored, kind, name, length) != NULL)
            return true;
    return false;
}

static ab_status
add_renamed(struct ab_stored *stored, enum ab_stored_kind kind, struct base_text *name,
            const char *definition)
{
    struct ab_stored_list *list = &stored->lists[kind];
    size_t count = list->names.count;
    uint32_t number;

    while (name->status == AB_OK && ab_stored_find(stored, kind, name->data, name->length) != NULL)
        base_printf(name, " (%zu)", count + 1);
    BASE_TRY(name->status);
    BASE_TRY(ab_check_name(name->ctx, name->data, name->length));
    BASE_TRY(ab_check_printable(name->ctx, definition, strlen(definition)));
    BASE_TRY(BASE_RESERVE(name->ctx, list->definitions, list->capacity, count + 1));
    list->definitions[count] = base_copy_text(name->ctx, definition, strlen(definition));
    if (list->definitions[count] == NULL)
        return AB_ERR_NO_MEMORY;

    ab_status status = base_names_add(name->ctx, &list->names, name->data, name->length, &number);
    if (status != AB_OK)
        base_free(list->definitions[count]);
    stored->longest_name = BASE_MAX(stored->longest_name, name->length);
    return status;
}

ab_status
ab_stored_add(ab_context *ctx, struct ab_stored *stored, enum ab_stored_kind kind, const char *name,
              const char *definition)
{
    const char *known = ab_stored_find(stored, kind, name, strlen(name));
    struct base_text unique = {.ctx = ctx};

    if (known != NULL && strcmp(known, definition) == 0)
        return AB_OK;
    base_puts(&unique, name);
    ab_status status = add_renamed(stored, kind, &unique, definition);
    base_free(unique.data);
    return status;
}

size_t
ab_stored_match(const struct ab_stored *stored, const char *list)
{
    for (size_t length = strnlen(list, stored->longest_name); length > 0; length--) {
        if (list[length - 1] == ' ')
            continue;
        char next = list[length + strspn(list + length, " \t")];
        if ((next == ',' || next == ';' || ab_ends_line(next)) &&
            ab_stored_has(stored, list, length))
            return length;
    }
    return 0;
}

/* Appends as many names as suit a message, and counts the others. */
static void
list_names(const struct base_names *names, struct base_text *out, size_t *unlisted)
{
    for (size_t i = 0; i < names->count; i++) {
        if (out->length > LISTED_BYTES || strlen(names->names[i]) > LISTED_NAME_BYTES)
            ++*unlisted;
        else
            base_printf(out, "%s'%s'", out->length > 0 ? ", " : "", names->names[i]);
    }
}

ab_status
ab_stored_refuse(ab_context *ctx, const struct ab_stored *stored, const char *name, size_t length,
                 bool mutants)
{
    struct base_text known = {.ctx = ctx};
    struct base_hint hint = {""};
    size_t unlisted = 0;

    if (!mutants && ab_stored_find(stored, AB_STORED_MUTANT, name, length) != NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "'%.*s' is a stored mutant, not a state; fix it, or screen it",
                         ab_shown(length), name);
    if (mutants) {
        list_names(&stored->lists[AB_STORED_MUTANT].names, &known, &unlisted);
        hint = base_names_suggest(ctx, &stored->lists[AB_STORED_MUTANT].names, name, length);
    }
    for (int kind = 0; kind < AB_STORED_MUTANT; kind++) {
        list_names(&stored->lists[kind].names, &known, &unlisted);
        if (hint.text[0] == '\0')
            hint = base_names_suggest(ctx, &stored->lists[kind].names, name, length);
    }
    if (unlisted > 0)
        base_printf(&known, "%s%zu that `info` lists", known.length > 0 ? " and " : "", unlisted);
    if (known.status == AB_OK)
        known.status = base_fail(
            ctx, AB_ERR_ARGUMENT, "the model's file stores no %s named '%.*s'%s It has %s",
            mutants ? "mutant or state" : "state", ab_shown(length), name,
            hint.text[0] != '\0' ? hint.text : ".", known.length > 0 ? known.data : "none");
    base_free(known.data);
    return known.status;
}
