#include "network/priority.h"

#include "base/memory.h"
#include "network/weights.h"

#include <string.h>

unsigned
ab_network_priority(const ab_network *network, size_t variable, ab_flip direction)
{
    if (variable >= ab_network_variable_count(network) || (unsigned)direction > AB_FLIP_DOWN ||
        !ab_has_priorities(network))
        return 0;
    return network->given.variables[variable].classes[direction];
}

uint32_t
ab_count_classes(const ab_network *given)
{
    uint32_t count = 0;

    for (uint32_t v = 0; v < given->variable_count; v++)
        for (int value = 0; value < 2; value++)
            count = BASE_MAX(count, given->variables[v].classes[value]);
    return count;
}

static ab_status
add_class(ab_context *ctx, const ab_network *network, const bool *flips, uint32_t number,
          uint32_t *classes)
{
    for (size_t flip = 0; flip < 2 * (size_t)network->variable_count; flip++) {
        if (!flips[flip])
            continue;
        if (classes[flip] != 0)
            return base_fail(ctx, AB_ERR_ARGUMENT, "%s is in two priority classes: %u and %u",
                             ab_network_species_name(network, flip / 2), classes[flip], number);
        classes[flip] = number;
    }
    return base_poll(ctx, 0);
}

ab_status
ab_classes_parse(ab_context *ctx, const ab_network *network, const char *const *texts, size_t count,
                 uint32_t *classes)
{
    size_t flip_count = 2 * (size_t)network->variable_count;
    bool *flips = BASE_NEW(ctx, bool, flip_count);
    ab_status status = flips != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (size_t i = 0; i < count && status == AB_OK; i++) {
        memset(flips, 0, flip_count * sizeof *flips);
        status = ab_flips_parse(ctx, network, texts[i], flips);
        if (status == AB_OK)
            status = add_class(ctx, network, flips, (uint32_t)i + 1, classes);
    }
    base_free(flips);
    return status;
}

ab_status
ab_network_set_classes(ab_context *ctx, const ab_network *network, const uint32_t *classes,
                       ab_network **out)
{
    ab_network given, view;

    *out = NULL;
    ab_network_as_process(ab_network_as_given(network, &given), &view);
    view.variables = base_copy(ctx, view.variables, view.variable_count, sizeof *view.variables);
    if (view.variables == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t flip = 0; flip < 2 * (size_t)view.variable_count; flip++)
        view.variables[flip / 2].classes[flip % 2] = classes[flip];
    ab_status status = ab_network_fix_pattern(ctx, &view, NULL, out);
    base_free(view.variables);
    return status;
}

ab_status
ab_network_copy_classes(ab_context *ctx, const ab_network *network, const ab_network *like,
                        ab_network **out)
{
    uint32_t *classes = BASE_NEW(ctx, uint32_t, 2 * (uint64_t)network->variable_count);

    *out = NULL;
    if (classes == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t flip = 0; flip < 2 * (size_t)network->variable_count; flip++)
        classes[flip] = ab_network_priority(like, flip / 2, (ab_flip)(flip % 2));
    ab_status status = ab_network_set_classes(ctx, network, classes, out);
    base_free(classes);
    return status;
}
