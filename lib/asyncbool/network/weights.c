#include "network/weights.h"

#include "base/memory.h"
#include "base/text.h"
#include "network/source.h"

#include <math.h>
#include <string.h>

ab_status
ab_weights_new(ab_context *ctx, const ab_network *network, ab_weights **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    size_t count = 2 * (size_t)network->variable_count;
    ab_weights *weights = BASE_NEW(ctx, ab_weights, 1);

    if (weights == NULL || (weights->flips = BASE_NEW(ctx, struct ab_weight, count)) == NULL) {
        base_free(weights);
        return AB_ERR_NO_MEMORY;
    }
    weights->network = base_retain(network);
    for (size_t i = 0; i < count; i++)
        weights->flips[i] = (struct ab_weight){1, BASE_NO_NAME};
    *out = weights;
    return AB_OK;
}

void
ab_weights_free(ab_weights *weights)
{
    if (!base_release(weights))
        return;
    ab_network_free(weights->network);
    base_names_clear(&weights->classes);
    base_free(weights->flips);
    base_free(weights);
}

ab_status
ab_weights_check(ab_context *ctx, const ab_weights *weights, const ab_network *network)
{
    if (weights != NULL && weights->network->identity != network->identity)
        return base_fail(ctx, AB_ERR_ARGUMENT, "the weights were made for another network");
    return AB_OK;
}

static struct ab_weight *
find_flip(const ab_weights *weights, size_t variable, ab_flip flip)
{
    if (variable >= weights->network->variable_count ||
        (flip != AB_FLIP_UP && flip != AB_FLIP_DOWN))
        return NULL;
    return &weights->flips[2 * variable + (flip == AB_FLIP_DOWN)];
}

ab_status
ab_weight_check(ab_context *ctx, const char *name, size_t name_length, const char *typed,
                size_t typed_length, double weight)
{
    if (ab_is_factor(weight))
        return AB_OK;
    return base_fail(ctx, AB_ERR_ARGUMENT, "the weight of %.*s must be %s, not '%.*s'",
                     ab_shown(name_length), name,
                     weight > 0 && isfinite(weight) ? "between 1e-100 and 1e100"
                                                    : "a positive, finite number",
                     ab_shown(typed_length), typed);
}

ab_status
ab_weights_set(ab_context *ctx, ab_weights *weights, size_t variable, ab_flip flip, double weight)
{
    char typed[32];

    BASE_REQUIRE(ctx, weights != NULL);
    struct ab_weight *found = find_flip(weights, variable, flip);
    if (found == NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "there is no flip %d of variable %zu", (int)flip,
                         variable);
    const char *name = weights->network->names.names[variable];
    base_format(ctx, typed, sizeof typed, "%g", weight);
    BASE_TRY(ab_weight_check(ctx, name, strlen(name), typed, strlen(typed), weight));
    *found = (struct ab_weight){weight, BASE_NO_NAME};
    return AB_OK;
}

double
ab_weights_get(const ab_weights *weights, size_t variable, ab_flip flip)
{
    const struct ab_weight *found = find_flip(weights, variable, flip);

    return found != NULL ? found->value : NAN;
}

size_t
ab_weights_class_count(const ab_weights *weights)
{
    return weights->classes.count;
}

const char *
ab_weights_class_name(const ab_weights *weights, size_t number)
{
    return number < weights->classes.count ? weights->classes.names[number] : NULL;
}

size_t
ab_weights_class(const ab_weights *weights, size_t variable, ab_flip flip)
{
    const struct ab_weight *found = find_flip(weights, variable, flip);

    return found != NULL && found->class_number != BASE_NO_NAME ? found->class_number : AB_NO_CLASS;
}
