/* Tries the ways of proof.h, the cheapest first. */
#include "control/certain.h"

#include "base/memory.h"
#include "control/proof.h"
#include "reduce/reduce.h"

static void
clear_claim(struct ab_claim *claim)
{
    ab_phenotypes_clear(&claim->phenotype);
    ab_start_free(claim->start);
    ab_network_free(claim->network);
}

/* For a claim that has its network. */
static ab_status
state_claim(ab_context *ctx, const ab_options *options, struct ab_claim *claim)
{
    claim->oscillating = options->oscillating;
    claim->budget = ab_budget_diagram_steps(AB_BUDGET_PROOF, options->effort);
    BASE_TRY(ab_start_resolve(ctx, claim->network, options->start, &claim->start));
    return ab_phenotypes_parse(ctx, claim->network, options->phenotypes, 1, &claim->phenotype);
}

/*
 * Fixes in `inside` the variables that never leave their start value, and decides if the constants
 * that those force settle the phenotype. Where every attractor is in reach, it fixes those too.
 */
static ab_status
decide_by_constants(ab_context *ctx, const struct ab_claim *claim, char *pattern,
                    ab_network **inside, enum ab_answer *answer)
{
    const ab_network *network = claim->network;
    enum ab_verdict verdict;

    ab_subspace_of_start(network, claim->start, pattern);
    BASE_TRY(ab_subspace_enclose(ctx, network, pattern));
    if (ab_start_limits_only_inputs(network, claim->start))
        BASE_TRY(ab_subspace_percolate(ctx, network, pattern));
    BASE_TRY(ab_reduce_around(ctx, network, pattern, inside));
    BASE_TRY(ab_subspace_percolate(ctx, network, pattern));
    BASE_TRY(ab_subspace_judge(ctx, network, &claim->phenotype.circuit.logic,
                               claim->phenotype.literals[0], pattern, &verdict));
    if (verdict != AB_PERHAPS)
        *answer = verdict == AB_ALWAYS && !claim->oscillating ? AB_ANSWER_YES : AB_ANSWER_NO;
    return AB_OK;
}

static ab_status
decide_inside(ab_context *ctx, struct ab_screen_setup setup, bool walks, struct ab_claim *claim,
              enum ab_answer *answer)
{
    BASE_TRY(ab_screen_setup_network(ctx, &setup, "", &claim->network));
    BASE_TRY(state_claim(ctx, setup.options, claim));
    if (walks)
        BASE_TRY(ab_refute_by_walks(ctx, claim, answer));
    ab_status status =
        *answer == AB_ANSWER_OPEN ? ab_decide_by_attractors(ctx, claim, answer) : AB_OK;
    if (*answer == AB_ANSWER_OPEN && (status == AB_OK || ab_too_costly(status)))
        return ab_decide_by_reach(ctx, claim, answer);
    return status;
}

ab_status
ab_is_certain(ab_context *ctx, const struct ab_screen_setup *setup, const char *perturbation,
              bool walks, bool *certain)
{
    struct ab_screen_setup narrowed = {.options = setup->options};
    struct ab_claim whole = {0}, inside = {0};
    enum ab_answer answer = AB_ANSWER_OPEN;
    char *pattern = BASE_NEW(ctx, char, setup->network->variable_count);
    ab_status status = pattern != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = ab_screen_setup_network(ctx, setup, perturbation, &whole.network);
    if (status == AB_OK)
        status = state_claim(ctx, setup->options, &whole);
    if (status == AB_OK)
        status = decide_by_constants(ctx, &whole, pattern, &narrowed.network, &answer);
    if (status == AB_OK && answer == AB_ANSWER_OPEN)
        status = decide_inside(ctx, narrowed, walks, &inside, &answer);
    *certain = answer == AB_ANSWER_YES;
    clear_claim(&whole);
    clear_claim(&inside);
    ab_network_free(narrowed.network);
    base_free(pattern);
    return status;
}
