#include "analysis/strata.h"

#include "base/memory.h"

void
ab_strata_clear(struct ab_strata *strata)
{
    ab_state_set_clear(&strata->inputs);
    base_free(strata->strata);
    base_free(strata->of);
    *strata = (struct ab_strata){0};
}

/* `mask` has room for two states. */
static ab_status
sort_endings(ab_context *ctx, const struct ab_dice *dice, const struct ab_census *census,
             uint64_t *mask, struct ab_strata *strata)
{
    uint64_t *inputs = mask + census->words;

    for (uint32_t e = 0; e < census->cubes.count; e++) {
        const struct ab_ending *ending = &census->endings[e];
        uint32_t known = strata->inputs.count;
        for (size_t w = 0; w < census->words; w++)
            inputs[w] = ab_state_set_state(&census->cubes, e)[w] & mask[w];
        BASE_TRY(ab_state_set_add(ctx, &strata->inputs, inputs, &strata->of[e]));

        struct ab_stratum *stratum = &strata->strata[strata->of[e]];
        if (strata->of[e] == known)
            stratum->probability = ab_dice_chance(dice, inputs, mask);
        stratum->trajectories += (double)ending->hits;
        stratum->unfinished += ab_ending_is_trap(ending) ? (double)ending->hits : 0;
        stratum->attractors += !ab_ending_is_trap(ending);
        BASE_TRY(e % 64 == 63 ? base_poll(ctx, 0) : AB_OK);
    }
    return AB_OK;
}

ab_status
ab_strata_find(ab_context *ctx, const ab_network *network, const struct ab_dice *dice,
               const struct ab_census *census, struct ab_strata *strata)
{
    uint64_t *mask = BASE_NEW(ctx, uint64_t, 2 * census->words);
    ab_status status = AB_ERR_NO_MEMORY;

    ab_strata_clear(strata);
    strata->inputs.words = census->words;
    strata->strata = BASE_NEW(ctx, struct ab_stratum, census->cubes.count);
    strata->of = BASE_NEW(ctx, uint32_t, census->cubes.count);
    if (mask != NULL && strata->strata != NULL && strata->of != NULL) {
        for (uint32_t v = 0; v < network->variable_count; v++)
            if (ab_network_is_input(network, v))
                ab_state_flip(mask, v);
        status = sort_endings(ctx, dice, census, mask, strata);
    }
    base_free(mask);
    return status;
}

struct ab_estimate
ab_strata_estimate(const struct ab_strata *strata, const struct ab_census *census, uint32_t ending,
                   bool whole)
{
    const struct ab_stratum *stratum = &strata->strata[strata->of[ending]];
    struct ab_estimate share = {1.0 / stratum->attractors, 0, 1};

    if (whole && stratum->attractors == 1)
        share.lower = 1;
    else if (stratum->trajectories > 0)
        share = ab_estimate_share((double)census->endings[ending].hits, stratum->unfinished,
                                  stratum->trajectories);
    return (struct ab_estimate){stratum->probability * share.value,
                                stratum->probability * share.lower,
                                stratum->probability * share.upper};
}
