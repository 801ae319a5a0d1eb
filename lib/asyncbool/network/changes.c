#include "network/changes.h"

#include "base/memory.h"
#include "network/setting_list.h"

#include <stdlib.h>
#include <string.h>

struct reading {
    const ab_network *network;
    struct ab_changes *changes;
    struct history {
        size_t entry; /* that last changed the levels */
        size_t first; /* of the changes that are not overruled */
        bool by_part; /* such as p53_b1, which is for fixing and must leave one level */
    } * histories;    /* for each species */
};

void
ab_changes_clear(struct ab_changes *changes)
{
    base_free(changes->items);
    base_free(changes->levels);
}

static uint32_t
clamp(uint32_t level, struct ab_levels range)
{
    return BASE_MIN(BASE_MAX(level, range.low), range.high);
}

/* "p53_b2=1" is the levels of p53 from 2 up. */
static struct ab_levels
levels_of(const ab_network *network, const struct ab_setting *setting, struct ab_span span)
{
    const struct ab_species *species = &network->species[network->species_of[span.first]];
    uint32_t below = span.first - species->first;

    return (struct ab_levels){setting->low > 0 ? below + (uint32_t)setting->low : 0,
                              setting->high < span.count ? below + (uint32_t)setting->high
                                                         : species->max_level};
}

static ab_status
append(ab_context *ctx, struct ab_changes *changes, struct ab_change change)
{
    BASE_TRY(BASE_RESERVE(ctx, changes->items, changes->capacity, changes->count + 1));
    change.order = changes->count;
    changes->items[changes->count++] = change;
    return AB_OK;
}

static ab_status
take_regulation(ab_context *ctx, struct reading *r, const struct ab_setting *setting,
                struct ab_change change)
{
    BASE_TRY(ab_setting_check(ctx, r->network, setting, setting->regulator, false));
    change.regulator = r->network->species_of[setting->regulator.first];
    change.levels = levels_of(r->network, setting, setting->regulator);
    if (change.levels.low != change.levels.high || change.condition != NULL ||
        setting->span.count != r->network->species[change.species].max_level)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "give %s:%s one level, without a condition, such as 0",
                         r->network->species_names.names[change.regulator],
                         r->network->species_names.names[change.species]);
    return append(ctx, r->changes, change);
}

static ab_status
take_levels(ab_context *ctx, struct reading *r, const struct ab_setting *setting,
            struct ab_change change)
{
    struct ab_levels *levels = &r->changes->levels[change.species];
    struct history *history = &r->histories[change.species];

    BASE_TRY(ab_setting_check(ctx, r->network, setting, setting->span, false));
    change.levels = levels_of(r->network, setting, setting->span);
    if (change.levels.high - change.levels.low == r->network->species[change.species].max_level)
        return AB_OK;

    struct ab_levels moved = {clamp(levels->low, change.levels),
                              clamp(levels->high, change.levels)};
    if (change.condition != NULL)
        moved = (struct ab_levels){BASE_MIN(moved.low, levels->low),
                                   BASE_MAX(moved.high, levels->high)};
    /* Within a stored mutant, as in GINsim, the later change wins. */
    else if ((moved.low > levels->high || moved.high < levels->low) &&
             history->entry != setting->entry)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "%s is given two different values, and cannot be both",
                         r->network->species_names.names[change.species]);
    history->by_part |= setting->span.count < r->network->species[change.species].max_level &&
                        change.condition == NULL;
    *levels = moved;
    history->entry = setting->entry;
    if (moved.low == moved.high) {
        history->first = r->changes->count;
        change = (struct ab_change){change.species, BASE_NO_NAME, .levels = moved};
    }
    return append(ctx, r->changes, change);
}

static ab_status
take(ab_context *ctx, const struct ab_setting *setting, void *job)
{
    struct reading *r = job;

    if (setting->span.count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "'*' would hold every variable; it belongs in a start");
    struct ab_change change = {r->network->species_of[setting->span.first], BASE_NO_NAME,
                               .condition = setting->condition,
                               .condition_length = setting->condition_length};
    return (setting->regulator.count > 0 ? take_regulation : take_levels)(ctx, r, setting, change);
}

static int
compare_changes(const void *left, const void *right)
{
    const struct ab_change *a = left, *b = right;

    if (a->species != b->species)
        return a->species < b->species ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static ab_status
check_parts(ab_context *ctx, const struct reading *r)
{
    for (size_t i = 0; i < r->changes->count; i++) {
        const struct ab_change *change = &r->changes->items[i];
        const char *name = r->network->species_names.names[change->species];
        struct ab_levels left = r->changes->levels[change->species];

        if (r->histories[change->species].by_part && left.low < left.high)
            return base_fail(ctx, AB_ERR_ARGUMENT,
                             "fix %s at one level, such as %s=%u, or give the range %u..%u", name,
                             name, left.low, left.low, left.high);
    }
    return AB_OK;
}

static void
tidy(const struct reading *r)
{
    struct ab_changes *changes = r->changes;
    size_t kept = 0;

    for (size_t i = 0; i < changes->count; i++) {
        size_t first = r->histories[changes->items[i].species].first;
        if (ab_change_fixes(changes, &changes->items[i]) ? i == first : i >= first)
            changes->items[kept++] = changes->items[i];
    }
    changes->count = kept;
    if (kept > 1)
        qsort(changes->items, kept, sizeof *changes->items, compare_changes);
}

ab_status
ab_changes_parse(ab_context *ctx, const ab_network *network, const char *text,
                 struct ab_changes *changes)
{
    size_t count = network->species_names.count;
    struct reading r = {network, changes, BASE_NEW(ctx, struct history, count)};

    *changes = (struct ab_changes){.levels = BASE_NEW(ctx, struct ab_levels, count)};
    ab_status status = r.histories != NULL && changes->levels != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    for (size_t s = 0; s < count && status == AB_OK; s++)
        changes->levels[s].high = network->species[s].max_level;
    if (status == AB_OK)
        status =
            ab_setting_list_read(ctx, &(struct ab_setting_list){network, true, take, &r}, text);
    if (status == AB_OK)
        status = check_parts(ctx, &r);
    if (status == AB_OK)
        tidy(&r);
    base_free(r.histories);
    return status;
}

ab_status
ab_changes_check(ab_context *ctx, const ab_network *network, const struct ab_changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct ab_change *change = &changes->items[i];
        const struct ab_species *species = &network->species[change->species];
        int level = 0;

        for (uint32_t k = 0; k < species->max_level; k++)
            level += network->variables[species->first + k].fixed;
        if (level >= 0 && change->regulator == BASE_NO_NAME &&
            clamp((uint32_t)level, change->levels) != (uint32_t)level)
            return base_fail(ctx, AB_ERR_ARGUMENT, "%s is already fixed at another value",
                             network->species_names.names[change->species]);
    }
    return AB_OK;
}

void
ab_change_write(const ab_network *network, const struct ab_change *change, struct base_text *list)
{
    size_t length = change->condition_length;

    base_puts(list, list->length > 0 ? "," : "");
    if (change->regulator != BASE_NO_NAME) {
        ab_append_name(list, network->species_names.names[change->regulator]);
        base_puts(list, ":");
    }
    ab_append_name(list, network->species_names.names[change->species]);
    base_printf(list, "=%u", change->levels.low);
    if (change->levels.high != change->levels.low)
        base_printf(list, "..%u", change->levels.high);
    if (change->condition == NULL)
        return;
    while (length > 0 && (unsigned char)change->condition[length - 1] <= ' ')
        length--;
    base_puts(list, " if ");
    /* A saved screen has tabs and line breaks between its cells. */
    for (size_t i = 0; i < length; i++)
        base_append(list, (unsigned char)change->condition[i] < ' ' ? " " : change->condition + i,
                    1);
}
