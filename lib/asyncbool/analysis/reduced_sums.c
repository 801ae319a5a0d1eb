/* The probabilities of attractors, phenotypes and groups, as sums over a decomposition. */
#include "analysis/reduced_steps.h"
#include "base/memory.h"
#include "subspace/cubes.h"

#include <string.h>

static double
sum_budget(const struct ab_reduced_analysis *r, enum ab_budget budget)
{
    return ab_budget(budget, r->request->options.effort);
}

/* Sums for a phenotype that is never, always and sometimes true. */
static ab_status
keep_phenotype_sum(ab_context *ctx, void *job, const char *verdicts, struct ab_attractor_sum sum)
{
    struct ab_attractor_sum *sums = job;

    (void)ctx;
    sums[verdicts[0] == '*' ? 2 : verdicts[0] == '1'] = sum;
    return AB_OK;
}

static ab_status
sum_phenotype(ab_context *ctx, const struct ab_reduced_analysis *r, size_t i,
              struct ab_attractor_sum sums[3])
{
    const struct ab_phenotypes *phenotypes = &r->request->phenotypes;
    double budget = sum_budget(r, AB_BUDGET_COUNTING);

    /* Each row of a screen would spend it all anew. */
    if (r->request->leaf_cache != NULL)
        budget = BASE_MIN(budget, r->planning);
    memset(sums, 0, 3 * sizeof *sums);
    return ab_decomposition_sum(ctx, &r->decomposition, &phenotypes->circuit.logic,
                                &phenotypes->literals[i], 1, budget, keep_phenotype_sum, sums);
}

ab_status
ab_reduced_find_listed_shares(ab_context *ctx, struct ab_reduced_analysis *r, bool *known)
{
    struct ab_sampled_analysis *s = &r->sampled;

    BASE_TRY(ab_shares_find(ctx, r->request, &s->tally, &s->shares));
    *known = s->shares.unknown == 0;
    return AB_OK;
}

ab_status
ab_reduced_find_unlisted_shares(ab_context *ctx, struct ab_reduced_analysis *r, bool *known)
{
    for (size_t i = 0; i < r->request->phenotypes.count && *known; i++) {
        struct ab_attractor_sum sums[3];
        BASE_TRY(sum_phenotype(ctx, r, i, sums));
        *known = sums[2].value == 0;
    }
    return AB_OK;
}

/* The sum cannot leave the range of the shares. */
static struct ab_estimate
weigh_shares(const struct ab_reduced_analysis *r, size_t phenotype)
{
    const struct ab_shares *shares = &r->sampled.shares;
    struct ab_attractor_sum sum = {0, 0};
    double least = 1, most = 0;

    for (uint32_t e = 0; e < r->sampled.tally.cubes.count; e++) {
        double share = shares->values[e * r->request->phenotypes.count + phenotype];
        sum.value += share * r->probabilities[e].value;
        sum.solved += share * r->probabilities[e].solved;
        least = BASE_MIN(least, share);
        most = BASE_MAX(most, share);
    }
    struct ab_estimate estimate = ab_decomposition_estimate(&r->decomposition, sum, false);
    return (struct ab_estimate){fmin(fmax(estimate.value, least), fmin(most, 1)),
                                fmax(fmin(fmax(estimate.lower, least), most) - shares->error, 0),
                                fmin(fmax(fmin(estimate.upper, most), least) + shares->error, 1)};
}

ab_status
ab_reduced_find_phenotypes(ab_context *ctx, struct ab_reduced_analysis *r)
{
    struct ab_findings *result = r->request->findings;
    double *bound = &result->figures[AB_FIGURE_ERROR_BOUND];

    for (size_t i = 0; i < result->phenotype_count && !r->by_ancestors; i++) {
        struct ab_attractor_sum sums[3];
        if (r->sampled.all_listed) {
            result->phenotypes[i] = weigh_shares(r, i);
        } else {
            BASE_TRY(sum_phenotype(ctx, r, i, sums));
            result->phenotypes[i] = ab_decomposition_estimate(&r->decomposition, sums[1], false);
        }
        if (!ab_reduced_is_solved(r))
            *bound = BASE_MAX(*bound, ab_estimate_error(result->phenotypes[i]));
    }
    return AB_OK;
}

ab_status
ab_reduced_weigh_attractors(ab_context *ctx, struct ab_reduced_analysis *r)
{
    const struct ab_tally *tally = &r->sampled.tally;

    r->probabilities = BASE_NEW(ctx, struct ab_attractor_sum, tally->cubes.count);
    if (r->probabilities == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t e = 0; e < tally->cubes.count; e++) {
        r->probabilities[e] = ab_decomposition_attractor(
            &r->decomposition, ab_state_set_state(&tally->cubes, e), NULL);
        BASE_TRY(base_poll_loop(ctx, e));
    }
    return AB_OK;
}

static ab_status
add_to_group(ab_context *ctx, struct ab_reduced_analysis *r, const char *key,
             struct ab_attractor_sum sum)
{
    size_t known = r->request->findings->group_patterns.count;
    uint32_t group;

    BASE_TRY(BASE_RESERVE(ctx, r->group_sums, r->group_capacity, known + 1));
    BASE_TRY(ab_group_find(ctx, r->request, key, &group));
    if (group == known)
        r->group_sums[group] = (struct ab_attractor_sum){0, 0};
    r->group_sums[group].value += sum.value;
    r->group_sums[group].solved += sum.solved;
    return AB_OK;
}

struct grouping {
    struct ab_reduced_analysis *analysis;
    char *key; /* a pattern, with '-' for the variables outside the grouping */
};

static ab_status
group_listed(ab_context *ctx, struct grouping *g)
{
    struct ab_reduced_analysis *r = g->analysis;
    const struct ab_tally *tally = &r->sampled.tally;
    size_t n = r->request->network->variable_count;

    for (uint32_t e = 0; e < tally->cubes.count; e++) {
        ab_cube_write(ab_state_set_state(&tally->cubes, e), tally->words, n, g->key);
        for (size_t v = 0; v < n; v++)
            g->key[v] = (char)(r->request->grouping[v] == '-' ? '-' : g->key[v]);
        BASE_TRY(add_to_group(ctx, r, g->key, r->probabilities[e]));
        BASE_TRY(base_poll_loop(ctx, e));
    }
    return AB_OK;
}

static ab_status
keep_group_sum(ab_context *ctx, void *job, const char *verdicts, struct ab_attractor_sum sum)
{
    struct grouping *g = job;

    for (char *symbol = g->key; *symbol != '\0'; symbol++)
        if (*symbol != '-')
            *symbol = *verdicts++;
    return add_to_group(ctx, g->analysis, g->key, sum);
}

static ab_status
group_unlisted(ab_context *ctx, struct grouping *g, double budget)
{
    struct ab_circuit circuit;
    ab_literal *variables = NULL;
    uint32_t count;
    ab_status status = ab_circuit_init(ctx, &circuit, NULL);

    if (status == AB_OK)
        status = ab_grouping_read(g->analysis->request, &circuit, &variables, &count);
    if (status == AB_OK)
        status = ab_decomposition_sum(ctx, &g->analysis->decomposition, &circuit.logic, variables,
                                      count, budget, keep_group_sum, g);
    ab_circuit_clear(&circuit);
    base_free(variables);
    return status;
}

ab_status
ab_reduced_sum_groups(ab_context *ctx, struct ab_reduced_analysis *r, enum ab_budget budget)
{
    struct ab_findings *result = r->request->findings;
    struct grouping g = {r, base_copy(ctx, r->request->grouping,
                                      (uint64_t)r->request->network->variable_count + 1, 1)};

    if (g.key == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = r->sampled.all_listed ? group_listed(ctx, &g)
                                             : group_unlisted(ctx, &g, sum_budget(r, budget));
    base_free(g.key);
    if (status != AB_OK)
        base_names_clear(&result->group_patterns);
    for (size_t i = 0; i < result->group_patterns.count; i++)
        result->groups[i].probability =
            ab_decomposition_estimate(&r->decomposition, r->group_sums[i], true);
    return status;
}

ab_status
ab_reduced_group_unasked(ab_context *ctx, struct ab_reduced_analysis *r)
{
    BASE_TRY(ab_grouping_choose(ctx, r->request));
    ab_status status = ab_reduced_sum_groups(ctx, r, AB_BUDGET_UNASKED_GROUPS);
    if (status != AB_ERR_TOO_LARGE)
        return status;
    return base_warn(ctx,
                     "the outputs make too many groups to sum; name the variables to group by");
}
