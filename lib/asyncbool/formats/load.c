/* Choosing a format and reading it. */
#include "base/file.h"
#include "base/memory.h"
#include "formats/catalogue.h"
#include "formats/maboss.h"

#include <string.h>

/* A file's bytes, or a copy of the caller's. Release `held` with base_free(). */
struct input {
    struct ab_source source;
    char *held;
};

static void
set_source(struct input *input, ab_context *ctx, const char *name, size_t length)
{
    size_t mark = strncmp(input->held, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;

    input->source = (struct ab_source){ctx, name, input->held + mark, length - mark};
}

static ab_status
input_from_file(ab_context *ctx, const char *path, struct input *input)
{
    struct base_text text = {.ctx = ctx};
    ab_status status = base_read_file(ctx, path, AB_MAX_SOURCE, &text);

    input->held = text.data;
    if (status == AB_OK)
        set_source(input, ctx, path, text.length);
    return status;
}

static ab_status
input_from_memory(ab_context *ctx, const void *data, size_t length, const char *name,
                  struct input *input)
{
    if (length > AB_MAX_SOURCE)
        return base_fail(ctx, AB_ERR_TOO_LARGE, "the model is larger than the limit of %d MiB",
                         AB_MAX_SOURCE >> 20);
    input->held = base_copy_text(ctx, data, length);
    if (input->held == NULL)
        return AB_ERR_NO_MEMORY;
    set_source(input, ctx, name, length);
    return AB_OK;
}

static ab_status
check_text(const struct ab_source *source)
{
    size_t length = strlen(source->text);

    if (length == source->length)
        return AB_OK;
    return ab_fail_at(source, length, AB_ERR_SYNTAX,
                      "this is UTF-16, compressed or binary; save the model as UTF-8 text");
}

static ab_status
read_as(const struct ab_source *source, struct ab_configs configs, ab_format format,
        ab_network **out)
{
    if (format == AB_FORMAT_SBML)
        return ab_read_sbml(source, out);
    if (format == AB_FORMAT_GINML)
        return ab_is_zip(source) ? ab_read_zginml(source, out)
                                 : ab_read_ginml(source, NULL, 0, out);
    if (format == AB_FORMAT_SNAPSHOT)
        return ab_read_snapshot(source, out);
    BASE_TRY(check_text(source));
    for (size_t i = 0; i < configs.count; i++)
        BASE_TRY(check_text(&configs.items[i]));
    switch (format) {
    case AB_FORMAT_AEON:
        return ab_read_aeon(source, out);
    case AB_FORMAT_SIF:
        return ab_read_sif(source, out);
    case AB_FORMAT_BOOLEANNET:
        return ab_read_booleannet(source, out);
    case AB_FORMAT_MABOSS:
        return ab_read_maboss(source, configs, out);
    case AB_FORMAT_MABOSS_CONFIG:
        return ab_fail_at(source, 0, AB_ERR_ARGUMENT,
                          "this is a MaBoSS configuration; read the .bnd file that it belongs to");
    default:
        return ab_read_bnet(source, out);
    }
}

/* Such a file is taken as written, which its user may not expect. */
static ab_status
warn_if_booleanised(ab_context *ctx, const ab_network *network)
{
    for (size_t s = 0; s < network->species_names.count; s++) {
        const char *name = network->species_names.names[s];
        size_t length = strlen(name);
        char lower[AB_MAX_NAME + 1];

        if (length < 4 || strcmp(name + length - 3, "_b2") != 0)
            continue;
        memcpy(lower, name, length + 1);
        lower[length - 1] = '1';
        if (base_names_find(&network->species_names, lower, length) != BASE_NO_NAME)
            return base_warn(ctx,
                             "%.*s and %.200s look like levels of one variable, but are read as "
                             "Boolean, so states that stand for no level count too; the model's "
                             "SBML-qual or GINML file would avoid that",
                             ab_shown(length), lower, name);
    }
    return AB_OK;
}

static ab_status
read_model(const struct ab_source *source, struct ab_configs configs, ab_format format,
           ab_network **out)
{
    ab_context *ctx = source->ctx;

    base_stage(ctx, "reading the model", 0);
    ab_status status = read_as(source, configs, format, out);
    if (status == AB_OK && format != AB_FORMAT_SNAPSHOT)
        status = warn_if_booleanised(ctx, *out);
    if (status == AB_OK)
        return AB_OK;
    ab_network_free(*out);
    *out = NULL;

    ab_format likely = status == AB_ERR_SYNTAX ? ab_format_of_content(source) : AB_FORMAT_AUTO;
    if (likely != AB_FORMAT_AUTO && likely != format)
        base_set_error(ctx, "%s; it was read as %s, but looks like %s (format '%s')", ctx->error,
                       ab_format_title(format), ab_format_title(likely), ab_format_name(likely));
    return status;
}

static ab_format
choose_format(const struct ab_source *source, ab_format format)
{
    if (format == AB_FORMAT_AUTO && source->name != NULL)
        format = ab_format_of_path(source->name);
    if (format == AB_FORMAT_AUTO)
        format = ab_format_of_content(source);
    return format != AB_FORMAT_AUTO ? format : AB_FORMAT_BNET;
}

static ab_status
read_with_configs(const struct ab_source *source, const char *const *paths, size_t count,
                  const char *parameters, ab_network **out)
{
    struct input *inputs = BASE_NEW(source->ctx, struct input, count);
    struct ab_source *configs = BASE_NEW(source->ctx, struct ab_source, count);
    ab_status status = inputs != NULL && configs != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (size_t i = 0; i < count && status == AB_OK; i++) {
        status = input_from_file(source->ctx, paths[i], &inputs[i]);
        configs[i] = inputs[i].source;
    }
    if (status == AB_OK)
        status = read_model(source, (struct ab_configs){configs, count, parameters},
                            AB_FORMAT_MABOSS, out);
    for (size_t i = 0; i < count && inputs != NULL; i++)
        base_free(inputs[i].held);
    base_free(inputs);
    base_free(configs);
    return status;
}

static ab_status
read_with_config_beside(const struct ab_source *source, const char *parameters, ab_network **out)
{
    char *path;

    BASE_TRY(ab_maboss_find_config(source->ctx, source->name, &path));
    ab_status status =
        read_with_configs(source, (const char *[]){path}, path != NULL, parameters, out);
    base_free(path);
    return status;
}

ab_status
ab_network_load(ab_context *ctx, const char *path, ab_format format, ab_network **out)
{
    struct input model = {0};

    BASE_ENTER(ctx, out, path != NULL);
    BASE_TRY(ab_format_check(ctx, format));
    ab_status status = input_from_file(ctx, path, &model);
    if (status == AB_OK) {
        format = choose_format(&model.source, format);
        status = format == AB_FORMAT_MABOSS
                     ? read_with_config_beside(&model.source, NULL, out)
                     : read_model(&model.source, (struct ab_configs){0}, format, out);
    }
    base_free(model.held);
    return status;
}

ab_status
ab_network_load_maboss_with(ab_context *ctx, const char *path, const char *const *config_paths,
                            size_t count, const char *parameters, ab_network **out)
{
    struct input model = {0};

    BASE_ENTER(ctx, out, path != NULL && (config_paths != NULL || count == 0));
    for (size_t i = 0; i < count; i++)
        BASE_REQUIRE(ctx, config_paths[i] != NULL);
    ab_status status = input_from_file(ctx, path, &model);
    if (status == AB_OK && config_paths != NULL)
        status = read_with_configs(&model.source, config_paths, count, parameters, out);
    else if (status == AB_OK && choose_format(&model.source, AB_FORMAT_AUTO) == AB_FORMAT_MABOSS)
        status = read_with_config_beside(&model.source, parameters, out);
    else if (status == AB_OK)
        status =
            base_fail(ctx, AB_ERR_ARGUMENT, "%s is no MaBoSS model, so it has no parameters", path);
    base_free(model.held);
    return status;
}

ab_status
ab_network_load_maboss_configs(ab_context *ctx, const char *path, const char *const *config_paths,
                               size_t count, ab_network **out)
{
    static const char *const none[] = {NULL};

    BASE_ENTER(ctx, out, path != NULL && (config_paths != NULL || count == 0));
    return ab_network_load_maboss_with(ctx, path, count > 0 ? config_paths : none, count, NULL,
                                       out);
}

ab_status
ab_network_load_maboss(ab_context *ctx, const char *path, const char *config_path, ab_network **out)
{
    return ab_network_load_maboss_configs(ctx, path, &config_path, config_path != NULL, out);
}

ab_status
ab_network_parse(ab_context *ctx, const void *data, size_t length, ab_format format,
                 ab_network **out)
{
    struct input model = {0};

    BASE_ENTER(ctx, out, data != NULL);
    BASE_TRY(ab_format_check(ctx, format));
    ab_status status = input_from_memory(ctx, data, length, NULL, &model);
    if (status == AB_OK)
        status = read_model(&model.source, (struct ab_configs){0},
                            choose_format(&model.source, format), out);
    base_free(model.held);
    return status;
}

ab_status
ab_network_parse_maboss_with(ab_context *ctx, const void *data, size_t length, const void *config,
                             size_t config_length, const char *parameters, ab_network **out)
{
    struct input model = {0}, settings = {0};

    BASE_ENTER(ctx, out, data != NULL);
    ab_status status = input_from_memory(ctx, data, length, NULL, &model);
    if (status == AB_OK && config != NULL)
        status = input_from_memory(ctx, config, config_length, "the configuration", &settings);
    if (status == AB_OK)
        status = read_model(&model.source,
                            (struct ab_configs){&settings.source, config != NULL, parameters},
                            AB_FORMAT_MABOSS, out);
    base_free(model.held);
    base_free(settings.held);
    return status;
}

ab_status
ab_network_parse_maboss(ab_context *ctx, const void *data, size_t length, const void *config,
                        size_t config_length, ab_network **out)
{
    return ab_network_parse_maboss_with(ctx, data, length, config, config_length, NULL, out);
}
