/* The .cfg file that goes with a .bnd file unnamed: finding it, and replacing it without loss. */
#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "formats/catalogue.h"
#include "formats/maboss.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIGNATURE "// Written by asyncbool, checksum "

enum {
    SIGNATURE_LENGTH = sizeof SIGNATURE "0123456789abcdef\n" - 1
};

/* A path that is too long to be a file's is empty. */
struct path {
    char text[PATH_MAX];
};

static struct path
join(const char *path, size_t kept, const char *ending)
{
    struct path joined = {""};

    if (kept + strlen(ending) < sizeof joined.text) {
        memcpy(joined.text, path, kept);
        stpcpy(joined.text + kept, ending);
    }
    return joined;
}

/* With another extension, in the case of its own. */
static struct path
sibling(const char *path, const char *lower, const char *upper)
{
    const char *dot = ab_find_extension(path);

    return join(path, (size_t)(dot - path), strcmp(dot, ".BND") == 0 ? upper : lower);
}

static bool
exists(const char *path)
{
    struct stat info;

    return lstat(path, &info) == 0;
}

ab_status
ab_maboss_find_config(ab_context *ctx, const char *path, char **out)
{
    struct path usual = sibling(path, ".cfg", ".CFG");
    struct path appended = join(path, strlen(path), ".cfg"); /* as bioLQM and GINsim name it */
    bool has_usual = strcmp(usual.text, path) != 0 && exists(usual.text);
    bool has_appended = strcmp(usual.text, appended.text) != 0 && exists(appended.text);
    const char *found = has_usual ? usual.text : appended.text;

    *out = NULL;
    if (!has_usual && !has_appended)
        return base_warn(ctx, "there is no %s, so the model has no start values", usual.text);
    if (has_usual && has_appended)
        BASE_TRY(base_warn(ctx, "%s is read, and not %s; name a configuration to choose",
                           usual.text, appended.text));
    *out = base_copy_text(ctx, found, strlen(found));
    return *out != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

static void
make_signature(const char *text, size_t length, char line[SIGNATURE_LENGTH + 1])
{
    uint64_t sum = 0;

    for (size_t i = 0; i < length; i++)
        sum = base_mix(sum + (unsigned char)text[i]);
    snprintf(line, SIGNATURE_LENGTH + 1, SIGNATURE "%016" PRIx64 "\n", sum);
}

void
ab_maboss_sign_config(struct base_text *text)
{
    char line[SIGNATURE_LENGTH + 1];

    make_signature(text->data, text->length, line);
    base_puts(text, line);
}

static bool
is_signed(const struct base_text *text)
{
    char line[SIGNATURE_LENGTH + 1];

    if (text->length < SIGNATURE_LENGTH)
        return false;
    make_signature(text->data, text->length - SIGNATURE_LENGTH, line);
    return strcmp(text->data + text->length - SIGNATURE_LENGTH, line) == 0;
}

/* The two files of a model that is being saved. */
struct pair {
    ab_context *ctx;
    const char *model_path, *config_path;
    const ab_bytes *model, *config;
};

static ab_status
write_bytes(ab_context *ctx, const char *path, const ab_bytes *bytes)
{
    return base_write_file(ctx, path, ab_bytes_data(bytes), ab_bytes_size(bytes));
}

/* The configuration must not be that of another model, nor become it. */
static ab_status
check_owner(const struct pair *pair)
{
    struct path other = sibling(pair->model_path, ".bnd", ".BND");

    if (ab_format_of_path(pair->model_path) != AB_FORMAT_MABOSS && exists(other.text))
        return base_fail(pair->ctx, AB_ERR_IO,
                         "%s would be written too, but belongs to %s; choose another name",
                         pair->config_path, other.text);
    if (exists(pair->config_path) && !exists(pair->model_path))
        return base_fail(pair->ctx, AB_ERR_IO,
                         "%s would be overwritten, though %s does not exist yet; move it away or "
                         "choose another name",
                         pair->config_path, pair->model_path);
    return AB_OK;
}

/* Renaming a link leaves its target alone, which other models may share. */
static ab_status
move_aside(const struct pair *pair, struct path *kept)
{
    char ending[24] = ".bak";

    for (unsigned number = 2;; number++) {
        *kept = join(pair->config_path, strlen(pair->config_path), ending);
        if (!exists(kept->text))
            break;
        snprintf(ending, sizeof ending, ".bak%u", number);
    }
    BASE_TRY(base_guard_file(pair->ctx, kept->text, true));
    if (rename(pair->config_path, kept->text) == 0)
        return AB_OK;
    return base_fail(pair->ctx, AB_ERR_IO, "cannot rename %s: %s", pair->config_path,
                     strerror_l(errno, pair->ctx->c_locale));
}

/* The configuration goes first, and is taken back if the model cannot follow. */
static ab_status
write_both(const struct pair *pair)
{
    BASE_TRY(write_bytes(pair->ctx, pair->config_path, pair->config));
    ab_status status = write_bytes(pair->ctx, pair->model_path, pair->model);
    if (status != AB_OK)
        unlink(pair->config_path);
    return status;
}

static ab_status
replace_config(const struct pair *pair, bool is_ours)
{
    struct path kept;
    ab_status status = AB_OK;

    BASE_TRY(move_aside(pair, &kept));
    if (!is_ours)
        status = base_warn(pair->ctx, "the earlier %s is kept as %s", pair->config_path, kept.text);
    if (status == AB_OK)
        status = write_both(pair);
    if (status != AB_OK)
        rename(kept.text, pair->config_path);
    else if (is_ours)
        unlink(kept.text);
    return status;
}

static ab_status
write_pair(const struct pair *pair)
{
    struct base_text old = {.ctx = pair->ctx};
    bool existed = exists(pair->config_path);

    BASE_TRY(base_guard_file(pair->ctx, pair->model_path, true));
    ab_status status = existed ? base_read_output(pair->ctx, pair->config_path, AB_MAX_SOURCE, &old)
                               : base_guard_file(pair->ctx, pair->config_path, true);
    bool is_ours = status == AB_OK && is_signed(&old);
    bool is_same = is_ours && strcmp(old.data, ab_bytes_data(pair->config)) == 0;

    base_free(old.data);
    BASE_TRY(status);
    if (is_same)
        return write_bytes(pair->ctx, pair->model_path, pair->model);
    BASE_TRY(check_owner(pair));
    return existed ? replace_config(pair, is_ours) : write_both(pair);
}

ab_status
ab_maboss_save(ab_context *ctx, const ab_network *network, const char *path, const ab_bytes *model)
{
    struct path config_path = sibling(path, ".cfg", ".CFG");
    ab_bytes *config;
    struct stat info;

    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode)) {
        BASE_TRY(write_bytes(ctx, path, model));
        return base_warn(ctx, "%s is not a file, so no .cfg file is written beside it", path);
    }
    if (ab_format_of_path(path) == AB_FORMAT_MABOSS_CONFIG)
        return base_fail(ctx, AB_ERR_ARGUMENT, "name the .bnd file; the .cfg is written beside it");
    BASE_TRY(ab_network_write(ctx, network, AB_FORMAT_MABOSS_CONFIG, &config));
    ab_status status = write_pair(&(struct pair){ctx, path, config_path.text, model, config});
    ab_bytes_free(config);
    return status;
}
