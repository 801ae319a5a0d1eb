#include "network/settings.h"

#include "base/memory.h"
#include "network/setting_list.h"
#include "network/source.h"

#include <math.h>
#include <string.h>

static const char spaces[] = " \t\r\n";

/* Of a variable that a range leaves open. */
#define EITHER_VALUE 0.5

/* What is typed goes before what is stored, and a later stored state before an earlier one. */
struct reading {
    const ab_network *network;
    bool fractions;
    double *values;
    bool *typed;            /* for each species */
    struct ab_setting rest; /* that of '*', if it has a value */
};

static double
part_of(const struct ab_setting *setting, uint32_t k)
{
    if (setting->low != floor(setting->low))
        return setting->low;
    return k < setting->low ? 1 : k >= setting->high ? 0 : EITHER_VALUE;
}

static ab_status
take_rest(ab_context *ctx, struct reading *r, const struct ab_setting *setting)
{
    if (r->rest.value != NULL && !(r->rest.low == setting->low && r->rest.high == setting->high))
        return base_fail(ctx, AB_ERR_ARGUMENT, "* is given two different values");
    r->rest = *setting;
    return AB_OK;
}

static ab_status
take(ab_context *ctx, const struct ab_setting *setting, void *job)
{
    struct reading *r = job;
    struct ab_span span = setting->span;

    if (setting->regulator.count > 0 || setting->condition != NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "%s changes a rule, so it belongs in a mutant",
                         setting->condition != NULL ? "a value with 'if'" : "a pair such as A:B");
    if (span.count == 0)
        return take_rest(ctx, r, setting);
    BASE_TRY(ab_setting_check(ctx, r->network, setting, span, r->fractions));

    uint32_t number = r->network->species_of[span.first];
    const struct ab_species *species = &r->network->species[number];
    if (setting->stored && r->typed[number])
        return AB_OK;
    for (uint32_t k = 0; k < species->max_level && !r->typed[number]; k++)
        r->values[species->first + k] = NAN;
    r->typed[number] = !setting->stored;
    for (uint32_t k = 0; k < span.count; k++) {
        double *held = &r->values[span.first + k];
        if (!isnan(*held) && *held != part_of(setting, k))
            return base_fail(ctx, AB_ERR_ARGUMENT, "%s is given two different values",
                             span.count > 1 ? r->network->species_names.names[number]
                                            : r->network->names.names[span.first]);
        *held = part_of(setting, k);
    }
    return AB_OK;
}

/* One threshold that is given may settle others of its species. */
static ab_status
complete_levels(ab_context *ctx, const ab_network *network, uint32_t number, double *values)
{
    const struct ab_species *species = &network->species[number];
    double *parts = values + species->first;
    char row[AB_MAX_LEVEL];

    for (uint32_t k = 0; k < species->max_level; k++)
        row[k] = (char)(parts[k] == 1 ? '1' : parts[k] == 0 ? '0' : '*');
    BASE_TRY(ab_pattern_complete(ctx, network, number, row));
    for (uint32_t k = 0; k < species->max_level; k++)
        if (row[k] != '*')
            parts[k] = row[k] == '1';
    return AB_OK;
}

/* '*' passes over what is fixed or held to a range. */
static ab_status
finish_species(ab_context *ctx, struct reading *r, uint32_t number)
{
    const struct ab_species *species = &r->network->species[number];
    struct ab_span span = {species->first, species->max_level};

    if (span.count > 1)
        BASE_TRY(complete_levels(ctx, r->network, number, r->values));
    for (uint32_t k = 0; k < span.count; k++) {
        double *value = &r->values[span.first + k];

        if (r->rest.value != NULL && isnan(*value) &&
            ab_held_value(&r->network->variables[span.first + k]) < 0) {
            BASE_TRY(ab_setting_check(ctx, r->network, &r->rest, span, r->fractions));
            *value = part_of(&r->rest, k);
        }
        if (!r->fractions && *value == EITHER_VALUE)
            *value = NAN;
    }
    return AB_OK;
}

ab_status
ab_settings_parse(ab_context *ctx, const ab_network *network, const char *text, bool fractions,
                  double **out)
{
    struct reading r = {network, fractions, BASE_NEW(ctx, double, network->variable_count),
                        .typed = BASE_NEW(ctx, bool, network->species_names.count)};
    ab_status status = r.values != NULL && r.typed != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t v = 0; status == AB_OK && v < network->variable_count; v++)
        r.values[v] = NAN;
    if (status == AB_OK)
        status =
            ab_setting_list_read(ctx, &(struct ab_setting_list){network, false, take, &r}, text);
    for (uint32_t s = 0; status == AB_OK && s < network->species_names.count; s++)
        status = finish_species(ctx, &r, s);
    *out = status == AB_OK ? r.values : NULL;
    if (status != AB_OK)
        base_free(r.values);
    base_free(r.typed);
    return status;
}

bool
ab_is_pattern_text(const char *text)
{
    return strpbrk(text, "=@") == NULL;
}

ab_status
ab_pattern_complete(ab_context *ctx, const ab_network *network, uint32_t species, char *characters)
{
    uint32_t max_level = network->species[species].max_level, lowest = 0, highest = max_level;

    for (uint32_t k = 0; k < max_level; k++) {
        if (characters[k] == '1')
            lowest = k + 1;
        if (characters[k] == '0')
            highest = BASE_MIN(highest, k);
    }
    if (lowest > highest)
        return base_fail(ctx, AB_ERR_ARGUMENT, "%s cannot be at least %u and also below %u",
                         network->species_names.names[species], lowest, highest + 1);
    memset(characters, '1', lowest);
    memset(characters + highest, '0', max_level - highest);
    return AB_OK;
}

ab_status
ab_pattern_parse(ab_context *ctx, const ab_network *network, const char *text, char *row)
{
    size_t count = 0;

    for (const char *next = text; *next != '\0'; next++) {
        if (strchr(spaces, *next) != NULL)
            continue;
        if (strchr("01*-?", *next) == NULL)
            return base_fail(ctx, AB_ERR_ARGUMENT,
                             "'%.200s' is not a pattern, which has only 0, 1 and *", text);
        if (count < network->variable_count)
            row[count] = (char)(*next == '0' || *next == '1' ? *next : '*');
        count++;
    }
    if (count != network->variable_count)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "the pattern '%.200s' has %zu characters, but there are %u variables",
                         text, count, network->variable_count);
    for (uint32_t s = 0; s < network->species_names.count; s++)
        BASE_TRY(ab_pattern_complete(ctx, network, s, row + network->species[s].first));
    return AB_OK;
}

ab_status
ab_names_parse(ab_context *ctx, const ab_network *network, const char *names, char *marks)
{
    for (const char *name = names; *(name += strspn(name, ", \t")) != '\0';) {
        const char *closing = *name == '"' || *name == '\'' ? strchr(name + 1, *name) : NULL;
        size_t quotes = closing != NULL;
        size_t length = quotes ? (size_t)(closing + 1 - name) : strcspn(name, ",");
        struct ab_span span;
        while (name[length - 1] == ' ' || name[length - 1] == '\t')
            length--;
        BASE_TRY(ab_network_span(ctx, network, name + quotes, length - 2 * quotes, &span));
        const struct ab_species *species = &network->species[network->species_of[span.first]];
        memset(marks + species->first, '*', species->max_level);
        name += length;
    }
    if (strchr(marks, '*') == NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "a grouping needs at least one variable");
    return AB_OK;
}
