/* The model inside GINsim's zip archive, and what is stored beside it. */
#include "formats/reader.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <zip.h>

enum {
    PIECE = 1 << 16
};

/* libzip reports some failed allocations as faults of the archive, so errno decides. */
static ab_status
fail_damaged(ab_context *ctx)
{
    if (errno == ENOMEM)
        return base_fail(ctx, AB_ERR_NO_MEMORY, "no memory to read the zip archive");
    return base_fail(ctx, AB_ERR_SYNTAX, "the zip archive is damaged, cut short or encrypted");
}

static ab_status
fail_too_large(ab_context *ctx)
{
    return base_fail(ctx, AB_ERR_TOO_LARGE, "the model inflates to more than the limit of %d MiB",
                     AB_MAX_SOURCE >> 20);
}

static const char *
file_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash != NULL ? slash + 1 : path;
}

enum entry {
    MODEL,
    STATES,
    MUTANTS,
    SIMULATIONS,
    ENTRIES
};

static const struct {
    char name[24], holds[24];
} entries[] = {{"regulatoryGraph.ginml", "model"},
               {"initialState", "named states"},
               {"mutant", "mutants"},
               {"reg2dyn_parameters", "priority classes"}};

/* Old versions of GINsim name the model "ginml". */
static bool
is_entry(const char *name, enum entry wanted)
{
    return strcmp(name, entries[wanted].name) == 0 ||
           (wanted == MODEL && strcmp(name, "ginml") == 0);
}

/* The size in the directory may lie, so the bytes are counted as they come. */
static ab_status
inflate_entry(zip_file_t *file, uint64_t size, struct base_text *text)
{
    ab_context *ctx = text->ctx;

    BASE_TRY(BASE_RESERVE(ctx, text->data, text->capacity, size + 2));
    for (;;) {
        errno = 0;
        zip_int64_t got =
            zip_fread(file, text->data + text->length, BASE_MIN(size + 1 - text->length, PIECE));
        if (got == 0)
            return AB_OK;
        if (got < 0 || (text->length += (size_t)got) > size)
            return fail_damaged(ctx);
        BASE_TRY(base_poll(ctx, 0));
    }
}

/* The text stays empty if no entry is wanted. */
static ab_status
extract(zip_t *archive, enum entry wanted, struct base_text *text)
{
    zip_int64_t count = zip_get_num_entries(archive, 0);
    zip_stat_t entry;

    for (zip_int64_t i = 0; i < count; i++) {
        if (zip_stat_index(archive, (zip_uint64_t)i, 0, &entry) != 0)
            return fail_damaged(text->ctx);
        if (!is_entry(file_name(entry.name), wanted))
            continue;
        if (entry.size > AB_MAX_SOURCE)
            return fail_too_large(text->ctx);
        zip_file_t *file = zip_fopen_index(archive, (zip_uint64_t)i, 0);
        if (file == NULL)
            return fail_damaged(text->ctx);
        ab_status status = inflate_entry(file, entry.size, text);
        zip_fclose(file);
        return status;
    }
    return AB_OK;
}

static ab_status
extract_all(zip_t *archive, struct base_text texts[ENTRIES])
{
    ab_context *ctx = texts->ctx;

    BASE_TRY(extract(archive, MODEL, &texts[MODEL]));
    if (texts[MODEL].data == NULL)
        return base_fail(
            ctx, AB_ERR_UNSUPPORTED,
            "this zip archive has no regulatoryGraph.ginml, so it is not a GINsim model");
    for (enum entry other = MODEL + 1; other < ENTRIES; other++) {
        ab_status status = extract(archive, other, &texts[other]);
        if (status == AB_ERR_SYNTAX || status == AB_ERR_TOO_LARGE) {
            texts[other].length = 0;
            status = base_warn(ctx, "the archive's %s cannot be read, so its %s are left out",
                               entries[other].name, entries[other].holds);
        }
        BASE_TRY(status);
    }
    return AB_OK;
}

static ab_status
unzip(const struct ab_source *source, struct base_text texts[ENTRIES])
{
    errno = 0;
    zip_source_t *buffer = zip_source_buffer_create(source->text, source->length, 0, NULL);
    if (buffer == NULL)
        return fail_damaged(source->ctx);
    zip_t *archive = zip_open_from_source(buffer, ZIP_RDONLY, NULL);
    if (archive == NULL) {
        zip_source_free(buffer);
        return fail_damaged(source->ctx);
    }
    ab_status status = extract_all(archive, texts);
    zip_discard(archive);
    return status;
}

static ab_status
read_entries(const struct ab_source *archive, struct base_text texts[ENTRIES], ab_network **out)
{
    char names[SIMULATIONS][BASE_MESSAGE_SIZE / 2];
    struct ab_source sources[SIMULATIONS];
    size_t count = 0;

    for (enum entry entry = MODEL; entry < SIMULATIONS; entry++) {
        base_format(archive->ctx, names[entry], sizeof names[entry], "%s (its %s)",
                    archive->name != NULL ? archive->name : "the archive", entries[entry].name);
        if (entry == MODEL || texts[entry].length > 0)
            sources[count++] = (struct ab_source){archive->ctx, names[entry], texts[entry].data,
                                                  texts[entry].length};
    }
    BASE_TRY(ab_read_ginml(sources, sources + 1, count - 1, out));
    if (texts[SIMULATIONS].length > 0 &&
        strstr(texts[SIMULATIONS].data, "<priorityClassList") != NULL) {
        (*out)->metadata.simulations = texts[SIMULATIONS].data;
        texts[SIMULATIONS].data = NULL;
    }
    return AB_OK;
}

ab_status
ab_read_zginml(const struct ab_source *source, ab_network **out)
{
    struct base_text texts[ENTRIES];

    for (enum entry entry = MODEL; entry < ENTRIES; entry++)
        texts[entry] = (struct base_text){.ctx = source->ctx};
    ab_status status = unzip(source, texts);
    if (status == AB_OK)
        status = read_entries(source, texts, out);
    else if (source->name != NULL && status != AB_ERR_CANCELLED)
        base_prefix_error(source->ctx, "%s: ", source->name);
    for (enum entry entry = MODEL; entry < ENTRIES; entry++)
        base_free(texts[entry].data);
    return status;
}
