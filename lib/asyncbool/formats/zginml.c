/* The model inside GINsim's zip archive. */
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

/* Old versions of GINsim name the entry "ginml". */
static bool
is_model(const char *name)
{
    return strcmp(name, "regulatoryGraph.ginml") == 0 || strcmp(name, "ginml") == 0;
}

static bool
is_simulations(const char *name)
{
    return strcmp(name, "reg2dyn_parameters") == 0;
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
extract(zip_t *archive, bool (*is_wanted)(const char *name), struct base_text *text)
{
    zip_int64_t count = zip_get_num_entries(archive, 0);
    zip_stat_t entry;

    for (zip_int64_t i = 0; i < count; i++) {
        if (zip_stat_index(archive, (zip_uint64_t)i, 0, &entry) != 0)
            return fail_damaged(text->ctx);
        if (!is_wanted(file_name(entry.name)))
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
extract_both(zip_t *archive, struct base_text *model, struct base_text *simulations)
{
    ab_context *ctx = model->ctx;

    BASE_TRY(extract(archive, is_model, model));
    if (model->data == NULL)
        return base_fail(
            ctx, AB_ERR_UNSUPPORTED,
            "this zip archive has no regulatoryGraph.ginml, so it is not a GINsim model");
    ab_status status = extract(archive, is_simulations, simulations);
    if (status != AB_ERR_SYNTAX && status != AB_ERR_TOO_LARGE)
        return status;
    simulations->length = 0;
    return base_warn(ctx, "the archive's simulation settings cannot be read, so any priority "
                          "classes in them are left out");
}

static ab_status
unzip(const struct ab_source *source, struct base_text *model, struct base_text *simulations)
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
    ab_status status = extract_both(archive, model, simulations);
    zip_discard(archive);
    return status;
}

ab_status
ab_read_zginml(const struct ab_source *source, ab_network **out)
{
    struct base_text text = {.ctx = source->ctx}, simulations = {.ctx = source->ctx};
    char name[BASE_MESSAGE_SIZE / 2];
    ab_status status = unzip(source, &text, &simulations);

    if (status == AB_OK) {
        base_format(source->ctx, name, sizeof name, "%s (its regulatoryGraph.ginml)",
                    source->name != NULL ? source->name : "the archive");
        status = ab_read_ginml(&(struct ab_source){source->ctx, name, text.data, text.length}, out);
    } else if (source->name != NULL && status != AB_ERR_CANCELLED) {
        base_prefix_error(source->ctx, "%s: ", source->name);
    }
    if (status == AB_OK && simulations.length > 0 &&
        strstr(simulations.data, "<priorityClassList") != NULL) {
        (*out)->metadata.simulations = simulations.data;
        simulations.data = NULL;
    }
    base_free(text.data);
    base_free(simulations.data);
    return status;
}
