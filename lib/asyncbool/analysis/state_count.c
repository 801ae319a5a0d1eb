/* The number of a network's states, at any size. */
#include "analysis/analysis.h"
#include "symbolic/attractors.h"

static ab_status
multiply_levels(ab_context *ctx, const ab_network *network, struct ab_count *count)
{
    struct ab_number product = {0};
    ab_status status = ab_number_set(ctx, &product, 1);
    mp_limb_t pending = 1;

    for (size_t s = 0; s < network->species_names.count && status == AB_OK; s++) {
        if (network->variables[network->species[s].first].fixed < 0)
            pending *= network->species[s].max_level + 1;
        if (pending > GMP_NUMB_MAX / (AB_MAX_LEVEL + 1) || s + 1 == network->species_names.count) {
            status = ab_number_scale(ctx, &product, pending);
            pending = 1;
        }
    }
    if (status == AB_OK)
        status = ab_count_take(ctx, count, &product);
    ab_number_clear(&product);
    return status;
}

ab_status
ab_count_states(ab_context *ctx, const ab_network *network, char *digits, size_t size)
{
    struct ab_count count = {0};

    BASE_REQUIRE(ctx, network != NULL && digits != NULL);
    ab_status status = multiply_levels(ctx, network, &count);
    size_t length = ab_count_digits(&count, digits, size);
    ab_count_clear(&count);
    if (status == AB_OK && length >= size)
        return base_fail(ctx, AB_ERR_ARGUMENT, "the count of states needs %zu bytes, not %zu",
                         length + 1, size);
    return status;
}

ab_status
ab_findings_count_states(ab_context *ctx, const ab_network *network, struct ab_findings *findings)
{
    struct ab_count count = {0};
    ab_status status = multiply_levels(ctx, network, &count);

    if (status == AB_OK)
        status = ab_findings_set_count(ctx, findings, AB_FIGURE_STATES, count.value, count.digits);
    ab_count_clear(&count);
    return status;
}
