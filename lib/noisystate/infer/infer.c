/* Runs a method's stages, and warns of what is in doubt. */
#include "infer/states.h"

#include "base/memory.h"

#include <math.h>

enum {
    NAMED_GENES = 8 /* in one warning */
};

/* The threshold compares the values themselves, so that rounding cannot move one across. */
static void
call_states(const ns_result *result)
{
    size_t genes = result->data->genes.count;

    for (size_t s = 0; s < result->data->samples; s++) {
        for (size_t g = 0, i = s * genes; g < genes; g++, i++) {
            if (result->method == NS_METHOD_THRESHOLD && result->calls[g] == NS_CALL_MADE)
                result->states[i] =
                    result->data->values[i] > *ns_figure(result, NS_GENE_BOUNDARY, g);
            else
                result->states[i] = result->probabilities[i] > 0.5;
        }
    }
}

static ns_status
warn_of_call(ns_context *ctx, const ns_result *result, ns_call call, const char *reason)
{
    struct base_text names = {.ctx = ctx};
    size_t count = 0;

    for (size_t g = 0; g < result->data->genes.count; g++)
        if (result->calls[g] == call && count++ < NAMED_GENES)
            base_printf(&names, "%s%.60s", count > 1 ? ", " : "", result->data->genes.names[g]);
    if (count > NAMED_GENES)
        base_printf(&names, " and %zu more", count - NAMED_GENES);
    ns_status status = names.status;
    if (status == NS_OK && count > 0)
        status = base_warn(ctx, "%s cannot be called, and %s given one state throughout: %s",
                           names.data, count > 1 ? "are" : "is", reason);
    base_free(names.data);
    return status;
}

static ns_status
warn(ns_context *ctx, const struct ns_problem *problem, const ns_result *result)
{
    BASE_TRY(warn_of_call(ctx, result, NS_CALL_NO_VALUES, "all values are missing"));
    BASE_TRY(warn_of_call(ctx, result, NS_CALL_FLAT, "no variation, so no threshold exists"));
    BASE_TRY(warn_of_call(ctx, result, NS_CALL_NO_SWITCH, "the values show noise, but no switch"));
    if (result->method != NS_METHOD_RULES || problem->most_regulators == 0)
        return NS_OK;
    if (result->relation == NS_RELATION_UNRELATED)
        return base_warn(ctx,
                         "a sample says nothing of the next, as with single cells, so no rules "
                         "through time were learned: the rules take each sample to be near a "
                         "steady state; if you know that it is, choose the steady mode");
    if (!result->uses_structure && !result->shares_evidence)
        return base_warn(ctx, "the wiring does not help to predict these data, so each value "
                              "was called on its own");
    return NS_OK;
}

static ns_status
start_result(ns_context *ctx, const struct ns_problem *problem, const ns_options *options,
             ns_result *result)
{
    size_t genes = problem->genes;

    result->method = options->method;
    result->relation = problem->grid.lag > 0 ? NS_RELATION_CONSECUTIVE : NS_RELATION_STEADY;
    result->regulators = base_copy(ctx, problem->regulators, genes, sizeof *problem->regulators);
    result->calls = base_copy(ctx, problem->calls, genes, 1);
    result->figures = BASE_NEW(ctx, double, NS_GENE_FIGURES *genes);
    if (result->regulators == NULL || result->calls == NULL || result->figures == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t i = 0; i < NS_GENE_FIGURES * genes; i++)
        result->figures[i] = NAN;
    for (size_t g = 0; g < genes; g++)
        *ns_figure(result, NS_GENE_MISSING, g) =
            (double)problem->data->samples - problem->moments[g].count;
    return NS_OK;
}

static ns_status
warn_of_shortlist(ns_context *ctx, const struct ns_problem *problem)
{
    for (size_t g = 0; g < problem->genes; g++)
        if (ns_wiring_candidates(&problem->wiring, g) > problem->regulators[g].count)
            return base_warn(ctx,
                             "of a gene with more than %d regulators, such as %s, only the %d "
                             "most correlated were used",
                             NS_MAX_REGULATORS, problem->data->genes.names[g],
                             (int)problem->regulators[g].count);
    return NS_OK;
}

static ns_status
solve(ns_context *ctx, struct ns_problem *problem, const ns_options *options, struct ns_fit *fit,
      ns_result *result)
{
    BASE_TRY(start_result(ctx, problem, options, result));
    BASE_TRY(ns_find_states(ctx, problem, options, fit, result));
    BASE_TRY(ns_apply_thresholds(ctx, options, result));
    if (options->method == NS_METHOD_ENTROPY)
        BASE_TRY(warn_of_shortlist(ctx, problem));
    call_states(result);
    ns_apply_forcings(result);
    if (options->method == NS_METHOD_RULES) {
        BASE_TRY(ns_find_tables(ctx, problem, fit, result));
        BASE_TRY(ns_result_make_rules(ctx, result));
    }
    return warn(ctx, problem, result);
}

/* Without a wiring, samples that make no series can still be called, as if they were steady. */
static ns_status
review_order(ns_context *ctx, const ns_structure *structure, const ns_data *data, bool *unordered)
{
    if (*unordered || ns_structure_or_none(structure)->edge_count > 0 ||
        (data->disorder == NULL && data->series_count < data->samples))
        return NS_OK;
    *unordered = true;
    return base_warn(ctx, "the samples were called in no order, because %s",
                     data->disorder != NULL ? data->disorder : "no series has two samples");
}

ns_status
ns_infer(ns_context *ctx, const ns_structure *structure, const ns_data *data,
         const ns_options *options, ns_result **out)
{
    const ns_options chosen = options != NULL ? *options : NS_DEFAULT_OPTIONS;
    struct ns_problem problem;
    struct ns_fit fit = {0};

    BASE_ENTER(ctx, out, data != NULL);
    BASE_TRY(ns_options_check(ctx, &chosen));
    BASE_TRY(ns_check_thresholds(ctx, &chosen, data));
    /* A threshold needs no order of the samples. */
    bool unordered = chosen.steady || chosen.method == NS_METHOD_THRESHOLD;
    BASE_TRY(review_order(ctx, structure, data, &unordered));
    ns_result *result = BASE_NEW(ctx, ns_result, 1);
    if (result == NULL)
        return NS_ERR_NO_MEMORY;
    result->data = base_retain(data);
    result->structure_source = ns_structure_or_none(structure)->source;

    ns_status status =
        ns_problem_init(ctx, structure, data, unordered, chosen.sequential, &problem);
    if (status == NS_OK)
        status = solve(ctx, &problem, &chosen, &fit, result);
    ns_fit_clear(&fit);
    ns_problem_clear(&problem);
    if (status == NS_OK)
        *out = result;
    else
        ns_result_free(result);
    return status;
}
