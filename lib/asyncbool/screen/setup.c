#include "screen/setup.h"

#include "base/memory.h"
#include "network/start.h"
#include "network/weights.h"
#include "reduce/reduce.h"

#include <string.h>

/* `*out` is for base_free(), even after a failure. */
static ab_status
find_what_matters(ab_context *ctx, const ab_network *network, const ab_options *options,
                  const struct ab_phenotypes *phenotypes, bool **out)
{
    bool *matters = *out = BASE_NEW(ctx, bool, network->variable_count);

    if (matters == NULL)
        return AB_ERR_NO_MEMORY;
    /* Every variable shapes the components, and so their chain. */
    for (uint32_t v = 0; v < network->variable_count; v++)
        matters[v] = options->chain != AB_CHAIN_STATES;
    return ab_upstream_find(ctx, network, &phenotypes->circuit.logic, phenotypes->literals,
                            phenotypes->count, matters);
}

static ab_status
parse_phenotypes(ab_context *ctx, const ab_network *network, const ab_options *options,
                 struct ab_phenotypes *phenotypes)
{
    return ab_phenotypes_parse(ctx, network, options->phenotypes, options->phenotype_count,
                               phenotypes);
}

/* The caller may go on to change the weights, which the options only share. */
static ab_status
copy_weights(ab_context *ctx, const ab_network *network, const ab_weights *from, ab_weights **out)
{
    BASE_TRY(ab_weights_check(ctx, from, network));
    if (from == NULL)
        return AB_OK;
    BASE_TRY(ab_weights_new(ctx, network, out));
    for (size_t flip = 0; flip < 2 * (size_t)network->variable_count; flip++)
        (*out)->flips[flip].value = from->flips[flip].value;
    return AB_OK;
}

ab_status
ab_screen_setup_init(ab_context *ctx, const ab_network *network, const ab_options *options,
                     struct ab_screen_setup *setup)
{
    ab_options given;

    *setup = (struct ab_screen_setup){.network = base_retain(network), .time = INFINITY};
    BASE_TRY(ab_options_resolve(ctx, options, &given));
    if (given.phenotype_count == 0 && network->declared_outputs == NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "a screen needs a phenotype");
    BASE_TRY(ab_options_new(ctx, &setup->options));

    ab_options *own = setup->options;
    *own = (ab_options){.goal = AB_GOAL_PHENOTYPES,
                        .chain = given.chain,
                        .engine = given.engine,
                        .tolerance = given.tolerance,
                        .effort = given.effort,
                        .seed = given.seed};
    for (size_t i = 0; i < given.phenotype_count; i++)
        BASE_TRY(ab_options_append_phenotype(ctx, own, given.phenotype_names[i],
                                             strlen(given.phenotype_names[i]),
                                             given.phenotypes[i]));
    if (given.phenotype_count == 0)
        BASE_TRY(ab_options_add_outputs(ctx, own, network));
    BASE_TRY(copy_weights(ctx, network, given.weights, &own->weights));
    BASE_TRY(ab_start_resolve(ctx, network, given.start, &own->start));
    BASE_TRY(parse_phenotypes(ctx, network, own, &setup->phenotypes));
    return find_what_matters(ctx, network, own, &setup->phenotypes, &setup->matters);
}

/* `*out` is for base_free(), even after a failure. */
static ab_status
find_start_space(ab_context *ctx, const ab_network *network, const ab_options *options, char **out)
{
    ab_start *start;

    *out = BASE_NEW(ctx, char, (uint64_t)network->variable_count + 1);
    if (*out == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_start_resolve(ctx, network, options->start, &start));
    ab_subspace_of_start(network, start, *out);
    ab_start_free(start);
    return AB_OK;
}

ab_status
ab_screen_setup_time(ab_context *ctx, struct ab_screen_setup *setup, double time)
{
    if (!(time >= 0))
        return base_fail(ctx, AB_ERR_ARGUMENT, "a time must be at least 0, not %g", time);
    if (isinf(time))
        return AB_OK;
    if (setup->options->chain != AB_CHAIN_STATES)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "the component chain has no time, so it suits only a long-run screen");
    setup->time = fabs(time); /* -0 would have a hash of its own */
    BASE_TRY(find_start_space(ctx, setup->network, setup->options, &setup->trap));
    return ab_subspace_enclose(ctx, setup->network, setup->trap);
}

void
ab_screen_setup_clear(struct ab_screen_setup *setup)
{
    ab_network_free(setup->network);
    ab_options_free(setup->options);
    ab_phenotypes_clear(&setup->phenotypes);
    base_free(setup->matters);
    base_free(setup->trap);
}

/* Replaces the network. Constants cut regulations, so that fewer variables are upstream. */
static ab_status
fix_constants(ab_context *ctx, const ab_options *options, ab_network **network)
{
    ab_network *whole = *network;
    char *pattern;
    ab_status status = find_start_space(ctx, whole, options, &pattern);

    *network = NULL;
    if (status == AB_OK)
        status = ab_reduce_around(ctx, whole, pattern, network);
    base_free(pattern);
    ab_network_free(whole);
    return status;
}

ab_status
ab_screen_setup_network(ab_context *ctx, const struct ab_screen_setup *setup,
                        const char *perturbation, ab_network **out)
{
    struct ab_phenotypes phenotypes = {0};
    ab_network *fixed = NULL;
    bool *matters = NULL;

    *out = NULL;
    ab_status status = ab_network_fix(ctx, setup->network, perturbation, &fixed);
    if (status == AB_OK && isfinite(setup->time))
        status = fix_constants(ctx, setup->options, &fixed);
    if (status == AB_OK)
        status = parse_phenotypes(ctx, fixed, setup->options, &phenotypes);
    if (status == AB_OK)
        status = find_what_matters(ctx, fixed, setup->options, &phenotypes, &matters);
    if (status == AB_OK)
        status = ab_reduce_to_upstream(ctx, fixed, matters, out);
    ab_phenotypes_clear(&phenotypes);
    ab_network_free(fixed);
    base_free(matters);
    return status;
}
