#include "screen/targets.h"

#include "base/memory.h"
#include "network/changes.h"

#include <string.h>

/* Empties the text, and leaves its data a string. */
static void
begin_text(struct base_text *text)
{
    text->length = 0;
    base_puts(text, "");
}

static void
append_hold(struct base_text *text, const ab_network *network, struct ab_hold hold)
{
    ab_change_write(
        network,
        &(struct ab_change){hold.species, BASE_NO_NAME, .levels = {hold.level, hold.level}}, text);
}

ab_status
ab_perturbation_normalise(const ab_network *network, const char *perturbation, const bool *matters,
                          struct base_text *out)
{
    struct ab_changes changes;
    ab_status status = ab_changes_parse(out->ctx, network, perturbation, &changes);

    /* A condition may read any variable. */
    for (size_t i = 0; i < changes.count; i++)
        matters = changes.items[i].condition != NULL ? NULL : matters;
    begin_text(out);
    for (size_t i = 0; i < changes.count && status == AB_OK; i++) {
        uint32_t first = network->species[changes.items[i].species].first;
        if (matters == NULL || matters[first] || network->variables[first].fixed >= 0)
            ab_change_write(network, &changes.items[i], out);
    }
    ab_changes_clear(&changes);
    return status != AB_OK ? status : out->status;
}

ab_status
ab_perturbation_fits(ab_context *ctx, const ab_network *network, const char *perturbation,
                     const char *pattern, bool *fits)
{
    struct ab_changes changes;
    ab_status status = ab_changes_parse(ctx, network, perturbation, &changes);

    *fits = status == AB_OK;
    for (size_t i = 0; i < changes.count && *fits; i++) {
        const struct ab_change *change = &changes.items[i];
        const struct ab_species *species = &network->species[change->species];

        *fits = ab_change_fixes(&changes, change);
        for (uint32_t k = 0; k < species->max_level; k++)
            *fits &= pattern[species->first + k] == (k < change->levels.low ? '1' : '0');
    }
    ab_changes_clear(&changes);
    return status;
}

ab_status
ab_holds_write(const ab_network *network, const struct ab_hold *holds, size_t count,
               struct base_text *out)
{
    begin_text(out);
    for (size_t i = 0; i < count; i++)
        append_hold(out, network, holds[i]);
    return out->status;
}

ab_status
ab_targets_find(ab_context *ctx, const ab_network *network, const char *const *names, size_t count,
                bool **out)
{
    bool *targets = *out = BASE_NEW(ctx, bool, network->species_names.count);

    if (targets == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t s = 0; names == NULL && s < network->species_names.count; s++)
        targets[s] = network->variables[network->species[s].first].fixed < 0;
    for (size_t i = 0; names != NULL && i < count; i++) {
        size_t variable;
        BASE_TRY(ab_network_lookup(ctx, network, names[i], &variable));
        if (network->variables[variable].fixed >= 0)
            return base_fail(ctx, AB_ERR_ARGUMENT, "%s is fixed, so it cannot be a target",
                             names[i]);
        targets[network->species_of[variable]] = true;
    }
    return AB_OK;
}

static bool
offers(ab_perturb perturb, uint32_t level, uint32_t max_level)
{
    if (level == 0)
        return perturb != AB_PERTURB_OVER_EXPRESS;
    return level == max_level ? perturb != AB_PERTURB_KNOCK_OUT : perturb == AB_PERTURB_EVERY_LEVEL;
}

ab_status
ab_menu_check_size(ab_context *ctx, const struct ab_menu *menu, unsigned most, const char *reason)
{
    double choices[AB_MOST_HELD + 1] = {1}, total = 0; /* of each size */

    most = BASE_MIN(most, AB_MOST_HELD);
    for (size_t first = 0, end = 0; first < menu->count; first = end) {
        while (end < menu->count && menu->holds[end].species == menu->holds[first].species)
            end++;
        for (unsigned size = most; size > 0; size--)
            choices[size] += choices[size - 1] * (double)(end - first);
    }
    for (unsigned size = 0; size <= most; size++)
        total += choices[size];
    if (total > AB_MOST_PERTURBATIONS)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "there are %.3g perturbations of up to %u targets, and the limit is "
                         "2^24%s; name fewer targets, or perturb fewer at once",
                         total, most, reason);
    return AB_OK;
}

ab_status
ab_menu_make(ab_context *ctx, const ab_network *network, const bool *targets, ab_perturb perturb,
             unsigned most, struct ab_menu *menu)
{
    if ((unsigned)perturb > AB_PERTURB_EVERY_LEVEL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "there is no kind of perturbation %d", (int)perturb);
    if (most < 1 || most > AB_MOST_HELD)
        return base_fail(ctx, AB_ERR_ARGUMENT, "perturb from 1 to %d targets at once, not %u",
                         AB_MOST_HELD, most);
    for (uint32_t s = 0; s < network->species_names.count; s++) {
        for (uint32_t level = 0; targets[s] && level <= network->species[s].max_level; level++) {
            BASE_TRY(BASE_RESERVE(ctx, menu->holds, menu->capacity, menu->count + 1));
            if (offers(perturb, level, network->species[s].max_level) &&
                ab_species_may_take(network, &network->species[s], level))
                menu->holds[menu->count++] = (struct ab_hold){s, level};
        }
    }
    return ab_menu_check_size(ctx, menu, most, "");
}

/* Gives each position after `from` its first index. False if the menu runs out. */
static bool
fill_after(const struct ab_menu *menu, struct ab_choice *choice, unsigned from)
{
    size_t index = choice->indices[from];

    for (unsigned i = from + 1; i < choice->size && index < menu->count; i++) {
        uint32_t species = menu->holds[index].species;
        while (index < menu->count && menu->holds[index].species == species)
            index++;
        choice->indices[i] = (uint32_t)index;
    }
    return index < menu->count;
}

bool
ab_choice_next(const struct ab_menu *menu, struct ab_choice *choice)
{
    if (!choice->begun) {
        choice->begun = true;
        return choice->size == 0 || fill_after(menu, choice, 0);
    }
    for (unsigned i = choice->size; i-- > 0;) {
        choice->indices[i]++;
        if (fill_after(menu, choice, i))
            return true;
    }
    return false;
}

ab_status
ab_choice_write(const ab_network *network, const struct ab_menu *menu,
                const struct ab_choice *choice, struct base_text *out)
{
    struct ab_hold holds[AB_MOST_HELD];

    for (unsigned i = 0; i < choice->size; i++)
        holds[i] = menu->holds[choice->indices[i]];
    return ab_holds_write(network, holds, choice->size, out);
}
