/*
 * MaBoSS's parameters, as a caller sets them. They have their values from the first statement on,
 * so whatever a .cfg file derives from them follows.
 */
#include "formats/maboss.h"

#include "base/memory.h"
#include "network/setting_list.h"

#include <math.h>
#include <string.h>

static const char separators[] = " \t\r\n,;";

static ab_status
set_parameter(ab_context *ctx, const char **cursor, struct base_text *name,
              struct ab_maboss_config *config)
{
    const char *word = *cursor + strspn(*cursor, "\"$");
    size_t length = strcspn(word, " \t\r\n,;=\""), count = config->parameters.count;
    const char *value = word + length + strspn(word + length, " \t\"");
    uint32_t number;

    if (length == 0 || *value != '=')
        return base_fail(ctx, AB_ERR_ARGUMENT, "expected PARAMETER=VALUE, but found '%.*s'",
                         ab_shown(strcspn(*cursor, ",")), *cursor);
    value += 1 + strspn(value + 1, " \t");
    *cursor = value + strcspn(value, separators);
    name->length = 0;
    base_puts(name, "$");
    base_append(name, word, length);
    BASE_TRY(name->status);

    double given = ab_read_value(ctx, value, (size_t)(*cursor - value));
    if (!isfinite(given))
        return base_fail(ctx, AB_ERR_ARGUMENT, "%.200s takes a number, not '%.*s'", name->data,
                         ab_shown((size_t)(*cursor - value)), value);
    BASE_TRY(BASE_RESERVE(ctx, config->values, config->value_capacity, count + 1));
    BASE_TRY(base_names_add(ctx, &config->parameters, name->data, name->length, &number));
    if (number < count && config->values[number] != given)
        return base_fail(ctx, AB_ERR_ARGUMENT, "%.200s is given two different values", name->data);
    config->values[number] = given;
    return AB_OK;
}

ab_status
ab_maboss_set_parameters(ab_context *ctx, const char *text, struct ab_maboss_config *config)
{
    struct base_text name = {.ctx = ctx};
    ab_status status = AB_OK;

    while (status == AB_OK && *(text += strspn(text, separators)) != '\0')
        status = set_parameter(ctx, &text, &name, config);
    base_free(name.data);
    BASE_TRY(status);
    config->set_count = config->parameters.count;
    config->met = BASE_NEW(ctx, bool, config->set_count);
    return config->met != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

uint32_t
ab_maboss_find_parameter(struct ab_maboss_config *config, const char *name, size_t length)
{
    uint32_t number = base_names_find(&config->parameters, name, length);

    if (number < config->set_count)
        config->met[number] = true;
    return number;
}

static ab_status
refuse(ab_context *ctx, const struct ab_maboss_config *config, const char *name)
{
    struct base_names known = {0};
    ab_status status = AB_OK;
    uint32_t number;

    for (size_t i = config->set_count; i < config->parameters.count && status == AB_OK; i++)
        status = base_names_add(ctx, &known, config->parameters.names[i],
                                strlen(config->parameters.names[i]), &number);
    if (status == AB_OK)
        status = base_fail(ctx, AB_ERR_ARGUMENT, "the model has no parameter %.200s%s", name,
                           base_names_suggest(ctx, &known, name, strlen(name)).text);
    base_names_clear(&known);
    return status;
}

ab_status
ab_maboss_check_parameters(ab_context *ctx, const struct ab_maboss_config *config)
{
    for (size_t i = 0; i < config->set_count; i++)
        if (!config->met[i])
            return refuse(ctx, config, config->parameters.names[i]);
    return AB_OK;
}
