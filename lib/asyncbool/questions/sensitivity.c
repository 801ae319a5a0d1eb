#include "dynamics/slopes.h"
#include "network/weights.h"
#include "questions/sampled.h"
#include "sampling/likelihood.h"

#include <string.h>

/* Of a time limit, for the sample. Scoring it takes several times as long. */
#define SAMPLE_TIME_SHARE 0.2

static ab_status
rank_slopes(ab_context *ctx, struct ab_answer *answer, const struct ab_slope *slopes, size_t count)
{
    BASE_TRY(ab_order_all(ctx, count, &answer->order));
    return ab_order_by_size(ctx, &slopes->value, sizeof *slopes, &answer->order);
}

static ab_status
write_variables(ab_context *ctx, struct ab_answer *answer, const struct ab_slope *slopes)
{
    const ab_options *options = &answer->request->options;
    struct ab_writer *w = &answer->writer;
    size_t count = answer->request->network->variable_count,
           listed = ab_rows_listed(options, count);

    BASE_TRY(rank_slopes(ctx, answer, slopes + 2 * count, count));
    AB_BEGIN_TABLE(w, "sensitivities", listed, AB_COLUMN("variable", VARIABLE),
                   AB_COLUMN("sensitivity", NUMBER), AB_COLUMN("up", NUMBER),
                   AB_COLUMN("down", NUMBER), AB_COLUMN("error_bound", NUMBER),
                   AB_COLUMN("derivative_up", NUMBER), AB_COLUMN("derivative_down", NUMBER));
    for (size_t i = 0; i < listed; i++) {
        size_t v = answer->order.keys[i].row;
        const struct ab_slope *both = &slopes[2 * count + v], *flips = &slopes[2 * v];
        ab_put_number(w, (double)v);
        ab_put_number(w, both->value);
        ab_put_number(w, flips[0].value);
        ab_put_number(w, flips[1].value);
        ab_put_number(w, fmax(both->error, fmax(flips[0].error, flips[1].error)));
        for (size_t value = 0; value < 2; value++)
            ab_put_number(w, flips[value].value / ab_weight(options->weights, (uint32_t)v, value));
    }
    ab_field_left_out(w, "sensitivities_left_out", (double)count, NULL, listed);
    return AB_OK;
}

static ab_status
write_slopes(ab_context *ctx, struct ab_answer *answer, const struct ab_slope *slopes)
{
    const ab_weights *weights = answer->request->options.weights;
    const struct ab_slope *classes = slopes + ab_slope_count(answer->request->network, NULL);
    size_t count = weights != NULL ? ab_weights_class_count(weights) : 0;
    struct ab_writer *w = &answer->writer;

    BASE_TRY(write_variables(ctx, answer, slopes));
    BASE_TRY(rank_slopes(ctx, answer, classes, count));
    AB_BEGIN_TABLE(w, "classes", count, AB_COLUMN("class", TEXT), AB_COLUMN("sensitivity", NUMBER),
                   AB_COLUMN("error_bound", NUMBER));
    for (size_t i = 0; i < count; i++) {
        size_t number = answer->order.keys[i].row;
        ab_put_text(w, ab_weights_class_name(weights, number));
        ab_put_number(w, classes[number].value);
        ab_put_number(w, classes[number].error);
    }
    return AB_OK;
}

static size_t
slope_count(const struct ab_answer *answer)
{
    return ab_slope_count(answer->request->network, answer->request->options.weights);
}

/* Slopes with bounds that are certain. Only those of the flips need be set. */
struct exact_slopes {
    double *values, *bounds;
};

static ab_status
make_exact_slopes(ab_context *ctx, struct ab_answer *answer, struct exact_slopes *exact)
{
    BASE_TRY(AB_SCRATCH(ctx, answer, exact->values, slope_count(answer)));
    return AB_SCRATCH(ctx, answer, exact->bounds, slope_count(answer));
}

/* Adds the slopes of an attractor's share of time. */
static void
add_share_slopes(const struct ab_answer *answer, struct exact_slopes exact, double probability,
                 double probability_error, const double *row, double error)
{
    for (size_t flip = 0; flip < 2 * (size_t)answer->request->network->variable_count; flip++) {
        exact.values[flip] += probability * row[flip];
        exact.bounds[flip] += probability * error + probability_error * fabs(row[flip]);
    }
}

static ab_status
write_exact_slopes(ab_context *ctx, struct ab_answer *answer, struct exact_slopes exact)
{
    const struct ab_request *request = answer->request;
    struct ab_slope *slopes;

    BASE_TRY(AB_SCRATCH(ctx, answer, slopes, slope_count(answer)));
    ab_sum_flips(request->network, request->options.weights, exact.values);
    ab_sum_flips(request->network, request->options.weights, exact.bounds);
    for (size_t k = 0; k < slope_count(answer); k++)
        slopes[k] = (struct ab_slope){exact.values[k], exact.bounds[k]};
    return write_slopes(ctx, answer, slopes);
}

/* What the probability is of: an attractor with the answer's pattern, or else the phenotype. */
static void
write_subject(struct ab_answer *answer, double probability)
{
    if (answer->arguments != NULL)
        ab_field_pattern(&answer->writer, "attractor", answer->pattern);
    else
        ab_field_text(&answer->writer, "phenotype", answer->request->options.phenotype_names[0]);
    ab_field_number(&answer->writer, "probability", probability);
}

static ab_status
solve_attractor(ab_context *ctx, struct ab_answer *answer, const double *probabilities,
                struct exact_slopes exact)
{
    size_t attractor;

    BASE_TRY(ab_dag_lookup_attractor(ctx, answer->dag, answer->arguments, &attractor));
    BASE_TRY(ab_dag_attractor_pattern(ctx, answer->dag, attractor, answer->pattern));
    write_subject(answer, probabilities[attractor]);
    return ab_chain_sensitivities(ctx, answer->chain, answer->request->start, attractor,
                                  exact.values, exact.bounds);
}

/* The weights decide which attractor is reached, and the phenotype's share of time in it. */
static ab_status
solve_phenotype(ab_context *ctx, struct ab_answer *answer, const double *probabilities,
                struct exact_slopes exact, double *bound)
{
    const struct ab_request *request = answer->request;
    size_t count = answer->dag->attractor_count, n = request->network->variable_count;
    double *activities, *shares, probability = 0, share_error;
    struct ab_share_slopes within;

    BASE_TRY(AB_SCRATCH(ctx, answer, activities, (uint64_t)count * (n + 1)));
    BASE_TRY(AB_SCRATCH(ctx, answer, within.rows, (uint64_t)count * 2 * n));
    BASE_TRY(AB_SCRATCH(ctx, answer, shares, count));
    BASE_TRY(ab_chain_shares(ctx, answer->chain, request->options.phenotypes, 1, activities,
                             &share_error, &within));
    for (size_t a = 0; a < count; a++) {
        shares[a] = activities[a * (n + 1) + n];
        probability += probabilities[a] * shares[a];
    }
    BASE_TRY(ab_chain_outcome_slopes(ctx, answer->chain, request->start, shares, share_error,
                                     exact.values, exact.bounds));
    for (size_t a = 0; a < count; a++)
        if (answer->dag->attractors[a].count > 1)
            add_share_slopes(answer, exact, probabilities[a], *bound, within.rows + a * 2 * n,
                             within.error);
    write_subject(answer, fmin(probability, 1));
    *bound += share_error;
    return AB_OK;
}

static ab_status
from_chain(ab_context *ctx, struct ab_answer *answer)
{
    double *probabilities, steps, bound;
    struct exact_slopes exact;

    BASE_TRY(make_exact_slopes(ctx, answer, &exact));
    BASE_TRY(AB_SCRATCH(ctx, answer, probabilities, answer->dag->attractor_count));
    BASE_TRY(
        ab_chain_absorb(ctx, answer->chain, answer->request->start, probabilities, &steps, &bound));
    BASE_TRY(answer->arguments != NULL
                 ? solve_attractor(ctx, answer, probabilities, exact)
                 : solve_phenotype(ctx, answer, probabilities, exact, &bound));
    ab_field_chain_method(answer, bound);
    ab_field_whole(&answer->writer, "trajectories", 0);
    return write_exact_slopes(ctx, answer, exact);
}

/* Whether a trap space holds a state. */
static bool
holds(const struct ab_tally *tally, uint32_t trap, const uint64_t *state)
{
    const uint64_t *cube = ab_state_set_state(&tally->cubes, trap);
    uint64_t misfits = 0;

    for (size_t w = 0; w < tally->words; w++)
        misfits |= (cube[w] ^ state[w]) & ~cube[tally->words + w];
    return misfits == 0;
}

/* An unfinished trajectory may still end either way. */
static const struct ab_outcome undecided = {.value = 0.5, .doubt = 0.5};

static ab_status
attractor_outcomes(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s,
                   struct ab_outcome **outcomes, struct ab_estimate *probability)
{
    const struct ab_tally *tally = &s->tally;
    uint32_t count = tally->cubes.count, wanted;

    BASE_TRY(ab_find_endpoint(ctx, answer, s, answer->arguments, &wanted));
    BASE_TRY(AB_SCRATCH(ctx, answer, *outcomes, tally->cubes.count));
    for (uint32_t e = 0; e < count; e++)
        if (ab_endpoint_is_trap(&tally->endpoints[e]) &&
            holds(tally, e, tally->members + wanted * tally->words))
            (*outcomes)[e] = undecided;
    (*outcomes)[wanted].value = 1;
    *probability = wanted < count ? ab_strata_estimate(&s->strata, tally, wanted)
                                  : ab_estimate_share(0, (double)tally->unfinished,
                                                      (double)tally->trajectories);
    ab_endpoint_pattern(answer, tally, wanted);
    return AB_OK;
}

static ab_status
phenotype_outcomes(ab_context *ctx, struct ab_answer *answer, const struct ab_sampled_analysis *s,
                   struct ab_outcome **outcomes)
{
    const struct ab_shares *shares = &s->shares;

    BASE_TRY(AB_SCRATCH(ctx, answer, *outcomes, s->tally.cubes.count));
    for (uint32_t e = 0; e < s->tally.cubes.count; e++) {
        struct ab_outcome *outcome = &(*outcomes)[e];
        if (!isnan(shares->values[e]))
            *outcome = (struct ab_outcome){
                shares->values[e], .slopes = shares->slopes != NULL ? shares->slopes[e] : NULL};
        else if (ab_endpoint_is_trap(&s->tally.endpoints[e]) || shares->unmixed)
            *outcome = undecided;
        else
            *outcome = (struct ab_outcome){shares->runs[e].error > 0 ? shares->runs[e].value
                                                                     : undecided.value,
                                           .by_runs = true};
    }
    return AB_OK;
}

/*
 * An unfinished trajectory, or runs that did not mix, leave open how the weights change a share of
 * time. That has a bound only if the slopes of every attractor are known.
 */
static double
unseen_share_slope(const struct ab_sampled_analysis *s, const struct ab_outcome *outcomes)
{
    const struct ab_shares *shares = &s->shares;
    size_t flips = 2 * (size_t)s->request->network->variable_count;
    double open = 0, steepest = s->all_listed ? 0 : INFINITY;

    for (uint32_t e = 0; e < s->tally.cubes.count; e++) {
        const struct ab_endpoint *endpoint = &s->tally.endpoints[e];
        double sum = isnan(shares->values[e]) && !ab_endpoint_is_trap(endpoint) ? INFINITY : 0;
        for (size_t flip = 0; outcomes[e].slopes != NULL && flip < flips; flip++)
            sum += fabs(outcomes[e].slopes[flip]);
        steepest = BASE_MAX(steepest, sum);
        open += outcomes[e].doubt > 0 ? (double)endpoint->hits : 0;
    }
    bool all_fixed = s->attractors->status == AB_OK &&
                     memchr(s->attractors->may_oscillate, true, flips / 2) == NULL;
    return open > 0 && !all_fixed ? steepest * open / (double)s->tally.trajectories : 0;
}

static ab_status
estimate_slopes(ab_context *ctx, struct ab_sampled_analysis *s, const struct ab_outcome *outcomes,
                struct ab_slope *slopes)
{
    const ab_options *options = &s->request->options;
    const ab_network *upstream = s->shares.network;
    struct ab_phenotypes phenotypes = {0};
    ab_status status = upstream != NULL
                           ? ab_phenotypes_parse(ctx, upstream, options->phenotypes, 1, &phenotypes)
                           : AB_OK;
    struct ab_process process = {upstream, options->weights, &phenotypes.circuit.logic,
                                 phenotypes.literals, 1};
    struct ab_likelihood_job job = {&s->simulator,
                                    &s->start,
                                    &s->tally,
                                    outcomes,
                                    s->strata.inputs.count,
                                    &process,
                                    s->shares.run_length,
                                    ab_budget(AB_BUDGET_TIME_AVERAGES, s->terms.sample_effort),
                                    base_mix(~options->seed),
                                    s->request};

    if (status == AB_OK)
        status = ab_estimate_slopes(ctx, &job, slopes);
    ab_phenotypes_clear(&phenotypes);
    return status;
}

/*
 * A score covers only the flips so far, and an unfinished trajectory may have its deciding race
 * still ahead. It counts as an event that the sample missed does (sampling/likelihood.c).
 */
static double
unseen_race_slope(const struct ab_tally *tally, const struct ab_outcome *outcomes)
{
    double size = (double)tally->trajectories, doubt = 0;

    for (uint32_t e = 0; e < tally->cubes.count; e++)
        doubt += outcomes[e].decided ? 0 : outcomes[e].doubt * (double)tally->endpoints[e].hits;
    return log(size) * doubt / size;
}

static ab_status
find_sampled_slopes(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s,
                    struct ab_outcome *outcomes, struct ab_slope *slopes)
{
    ab_status *partial = &s->request->findings->status;
    double unseen = answer->arguments == NULL ? unseen_share_slope(s, outcomes) : 0;

    for (uint32_t e = 0; e < s->tally.cubes.count; e++) {
        if (s->tally.endpoints[e].hits == 0)
            continue;
        outcomes[e].stratum = s->strata.of[e];
        outcomes[e].decided = ab_strata_decide(&s->strata, e);
    }
    ab_status status = estimate_slopes(ctx, s, outcomes, slopes);
    BASE_TRY(status == AB_ERR_TIME_LIMIT ? ab_keep_at_limit(ctx, s->request, status) : status);
    unseen += status == AB_OK ? unseen_race_slope(&s->tally, outcomes) : INFINITY;
    for (size_t k = 0; k < slope_count(answer); k++)
        if (slopes[k].error > 0)
            slopes[k].error =
                isinf(unseen) ? NAN : slopes[k].error + unseen + s->shares.slope_error;
    if (isfinite(unseen))
        return AB_OK;
    if (*partial == AB_OK)
        *partial = AB_ERR_TOO_LARGE;
    return base_warn(ctx,
                     "how the weights change the phenotype's share of time in some attractors is "
                     "unknown, so the sensitivities leave that out and have no bounds; %s",
                     ab_shortfall_advice(*partial));
}

/* Where the inputs decide the attractor, the weights change nothing but shares of time. */
static ab_status
write_decided_slopes(ab_context *ctx, struct ab_answer *answer, const struct ab_sampled_analysis *s,
                     const struct ab_outcome *outcomes)
{
    struct exact_slopes exact;

    BASE_TRY(make_exact_slopes(ctx, answer, &exact));
    for (uint32_t e = 0; e < s->tally.cubes.count; e++)
        if (outcomes[e].slopes != NULL)
            add_share_slopes(answer, exact, s->strata.strata[s->strata.of[e]].probability, 0,
                             outcomes[e].slopes, s->shares.slope_error);
    return write_exact_slopes(ctx, answer, exact);
}

static ab_status
from_sample(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s)
{
    const struct ab_findings *found = answer->request->findings;
    struct ab_estimate probability;
    struct ab_outcome *outcomes;
    struct ab_slope *slopes = NULL;

    if (answer->arguments != NULL) {
        BASE_TRY(attractor_outcomes(ctx, answer, s, &outcomes, &probability));
    } else {
        BASE_TRY(phenotype_outcomes(ctx, answer, s, &outcomes));
        probability = found->phenotypes[0];
    }
    write_subject(answer, probability.value);
    if (!s->determined) {
        BASE_TRY(AB_SCRATCH(ctx, answer, slopes, slope_count(answer)));
        BASE_TRY(find_sampled_slopes(ctx, answer, s, outcomes, slopes));
        ab_field_number(&answer->writer, "lower", probability.lower);
        ab_field_number(&answer->writer, "upper", probability.upper);
        ab_field_whole(&answer->writer, "unfinished", s->tally.unfinished);
    }
    ab_field_sample_method(answer, found->method, s->tally.trajectories, found->status,
                           fmax(ab_estimate_error(probability),
                                s->determined ? found->figures[AB_FIGURE_ERROR_BOUND] : 0));
    return s->determined ? write_decided_slopes(ctx, answer, s, outcomes)
                         : write_slopes(ctx, answer, slopes);
}

static ab_status
without_graph(ab_context *ctx, struct ab_answer *answer)
{
    struct ab_sampled_analysis wishes = {.without_steps = true,
                                         .keeps_paths = true,
                                         .keeps_runs = true,
                                         .shares = {.keeps_slopes = true}};

    return ab_answer_from_sample(ctx, answer, wishes, SAMPLE_TIME_SHARE, from_sample);
}

ab_status
ab_ask_sensitivity(ab_context *ctx, const ab_network *network, const ab_options *options,
                   const char *attractor, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_CHAIN, .from_chain = from_chain,
                                                 .without_graph = without_graph,
                                                 .ancestors_suffice = true};
    ab_options own = options != NULL ? *options : (ab_options){0};

    BASE_ENTER(ctx, out, network != NULL);
    if (attractor == NULL && own.phenotype_count != 1)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "a sensitivity needs an attractor, or else one phenotype; there are %zu",
                         own.phenotype_count);
    own.phenotype_count = attractor == NULL;
    own.goal = attractor == NULL ? AB_GOAL_PHENOTYPES : AB_GOAL_PROBABILITIES;
    return ab_ask(ctx, network, &own, &kind, attractor, out);
}
