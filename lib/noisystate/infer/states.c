/*
 * Chooses between two accounts of the data, by how well each predicts a value from all the others.
 * In one, genes have two levels and follow Boolean rules. In the other, expression is graded, and
 * similar samples, times and those rules all inform it. The first is tried first, being cheaper.
 */
#include "infer/states.h"

#include "graded/graded.h"
#include "infer/factor.h"
#include "infer/sweep.h"

#include "base/memory.h"

#include <math.h>

/* A gene has come loose from its values if another model predicts each by this much better. */
#define DETACHED 0.15
#define LEAST_DETACHED 10.0

/* Leads in log-likelihood for each value. */
#define SLIGHT_LEAD 0.008
#define CLEAR_LEAD 0.02
#define SAFE_LEAD 0.08       /* beyond it, rules have nothing to gain from the other sources */
#define SAFE_SERIES_LEAD 0.2 /* the same where the sources include a forecast */

#define OWN_LEVELS_COST 4.0 /* in log-likelihood for each gene */
#define SHARPNESS 1.5
#define LEAST_OWN_LEVELS 0.5 /* their least probability, times the number of samples */

/* See struct ns_course. */
#define FREQUENT_SWITCHING 0.2
#define BLURRING_NOISE 0.25

#define LEAST_SEPARATION 1.4 /* in standard deviations: closer levels only split the noise */
#define SKEWED 0.5
#define MOST_RULE_BYTES 0x1p31 /* for rules that the states can do without */

enum {
    MOST_UNRELATED_VALUES = 1 << 16, /* beyond them, rules are not tried on samples without times */
    MOST_SHORT_SAMPLES = 100,
    LEAST_COUNTED_SAMPLES = 12
};

struct choice {
    struct ns_graded graded;
    struct ns_problem *problem;
    const ns_options *options;
    struct ns_survey survey;
    struct ns_design design;
    struct ns_fit *fit; /* without a problem if it is not worth fitting */

    /* Where few samples leave open whether genes share their levels: the less probable answer. */
    struct ns_fit runner_up;
    double runner_up_weight;
};

static bool
is_continuous(const struct choice *choice)
{
    return choice->survey.measurement == NS_MEASUREMENT_CONTINUOUS;
}

static bool
may_be_graded(const struct choice *choice)
{
    ns_levels levels = choice->options->levels;

    return levels != NS_LEVELS_CENTRED && levels != NS_LEVELS_FIXED &&
           choice->problem->varying_genes > 0 &&
           choice->problem->data->samples >=
               (is_continuous(choice) ? NS_FEW_SAMPLES : LEAST_COUNTED_SAMPLES);
}

/* Whether the user has said that the samples follow one another. */
static bool
has_times(const struct ns_problem *problem)
{
    return problem->data->times != NULL && !problem->data->is_pseudotime;
}

static bool
is_short(const struct choice *choice)
{
    return (choice->design.relation == NS_RELATION_CONSECUTIVE ||
            (choice->design.relation == NS_RELATION_UNRELATED && has_times(choice->problem))) &&
           choice->problem->data->samples <= MOST_SHORT_SAMPLES;
}

static bool
rules_are_affordable(const struct ns_problem *problem)
{
    double messages = 0;

    for (size_t g = 0; g < problem->genes; g++)
        messages += 3 + (double)ns_gene_messages(problem->regulators[g].count, problem->grid.lag);
    return messages * (double)problem->data->samples * sizeof(double) <= MOST_RULE_BYTES;
}

static bool
wants_two_levels(const struct choice *choice)
{
    const struct ns_problem *problem = choice->problem;

    if (!may_be_graded(choice))
        return true;
    if (choice->design.relation == NS_RELATION_CONSECUTIVE)
        return is_continuous(choice) || rules_are_affordable(problem);
    if (choice->design.relation == NS_RELATION_STEADY && problem->most_regulators > 0)
        return is_continuous(choice) && rules_are_affordable(problem);
    return is_continuous(choice) &&
           (has_times(problem) ? rules_are_affordable(problem)
                               : problem->pooled.count <= MOST_UNRELATED_VALUES);
}

/* In a short series, genes with their own baselines pass for genes that are always on or off. */
static ns_status
review_sharing(ns_context *ctx, struct choice *choice)
{
    const struct ns_problem *problem = choice->problem;
    ns_options own_levels = *choice->options;

    if (own_levels.levels != NS_LEVELS_AUTO || choice->fit->model.levels != NS_LEVELS_SHARED ||
        problem->data->samples > MOST_SHORT_SAMPLES)
        return NS_OK;
    own_levels.levels = NS_LEVELS_PER_GENE;
    BASE_TRY(ns_fit_best(ctx, problem, &own_levels, &choice->runner_up));
    double genes = (double)problem->varying_genes;
    double gain = choice->runner_up.likelihood - choice->fit->likelihood - OWN_LEVELS_COST * genes;
    if (gain > 0) {
        struct ns_fit shared = *choice->fit;
        *choice->fit = choice->runner_up;
        choice->runner_up = shared;
    }
    /* The genes' gains are not independent evidence, so the odds go by their mean. */
    choice->runner_up_weight = 1 / (1 + exp(SHARPNESS * fabs(gain) / genes));
    if (gain <= 0)
        choice->runner_up_weight =
            fmax(choice->runner_up_weight, LEAST_OWN_LEVELS / (double)problem->data->samples);
    return NS_OK;
}

/* Averages the probabilities of the genes that were called with those of the runner-up. */
static ns_status
add_runner_up(ns_context *ctx, struct choice *choice, const ns_result *result)
{
    const struct ns_problem *problem = choice->problem;
    size_t genes = problem->genes, cells = problem->data->samples * genes;
    ns_result other = *result;

    other.calls = base_copy(ctx, problem->calls, genes, 1);
    other.figures = BASE_NEW(ctx, double, NS_GENE_FIGURES *genes);
    other.probabilities = BASE_NEW(ctx, double, cells);
    ns_status status = other.calls && other.figures && other.probabilities
                           ? ns_report_fit(ctx, &choice->runner_up, choice->options, &other)
                           : NS_ERR_NO_MEMORY;
    for (size_t i = 0; i < cells && status == NS_OK; i++)
        if (result->calls[i % genes] == NS_CALL_MADE)
            result->probabilities[i] +=
                choice->runner_up_weight * (other.probabilities[i] - result->probabilities[i]);
    base_free(other.calls);
    base_free(other.figures);
    base_free(other.probabilities);
    return status;
}

static bool
has_distinct_common_levels(const struct ns_fit *fit)
{
    const struct ns_level *level = &fit->levels[0];

    return fit->model.levels != NS_LEVELS_PER_GENE &&
           level->high - level->low > LEAST_SEPARATION * sqrt(level->variance);
}

/* Centred values need no levels estimated, so the rules' states are surer than a tie suggests. */
static bool
is_favoured(const struct ns_fit *fit)
{
    return fit->priors != NULL && fit->model.levels == NS_LEVELS_CENTRED &&
           has_distinct_common_levels(fit);
}

/* Without rules, two levels can beat the graded model only by being common to all, and distinct. */
static bool
is_rival(const struct choice *choice)
{
    const struct ns_fit *fit = choice->fit;

    return fit->problem != NULL && is_continuous(choice) &&
           (fit->priors != NULL || has_distinct_common_levels(fit));
}

/* By how much for each value two levels predict better than the graded model does. */
static double
lead_of_fit(const struct choice *choice)
{
    return (ns_fit_merit(choice->fit) - choice->graded.merit) / choice->problem->pooled.count;
}

static bool
has_detached_gene(const struct choice *choice)
{
    const struct ns_problem *problem = choice->problem;

    for (size_t g = 0; g < problem->genes; g++)
        if (problem->calls[g] == NS_CALL_MADE &&
            choice->graded.likelihoods[g] - ns_fit_likelihood(choice->fit, g) >
                LEAST_DETACHED + DETACHED * problem->moments[g].count)
            return true;
    return false;
}

/*
 * Among unrelated samples, rules predict only by rewriting a regulator to suit the next sample,
 * and similar samples do that better. Rules that hold their own show a relation that the test
 * missed.
 */
static ns_status
review_relation(ns_context *ctx, struct choice *choice)
{
    ns_options without_rules = *choice->options;
    struct ns_fit *fit = choice->fit, mixture = {0};
    ns_status status = NS_OK;

    if (choice->design.relation != NS_RELATION_UNRELATED || fit->priors == NULL)
        return NS_OK;
    bool is_related = lead_of_fit(choice) > -CLEAR_LEAD && !has_detached_gene(choice);
    without_rules.method = NS_METHOD_THRESHOLD;
    if (!is_related || !is_favoured(fit) || ns_fit_has_switches(fit))
        status = ns_fit_best(ctx, choice->problem, &without_rules, &mixture);
    if (status == NS_OK && mixture.problem != NULL) {
        double gain = (ns_fit_merit(fit) - ns_fit_merit(&mixture)) / choice->problem->pooled.count;
        is_related = is_related && gain > (!has_times(choice->problem) ? SAFE_LEAD
                                           : is_favoured(fit)          ? 0
                                                                       : SLIGHT_LEAD);
    }
    if (is_related) {
        choice->design.relation = NS_RELATION_CONSECUTIVE;
        ns_fit_clear(&mixture);
    } else {
        ns_fit_clear(fit);
        *fit = mixture;
    }
    return status;
}

/* Whether a first graded model, the residuals or the times speak against two levels and rules. */
static ns_status
find_doubt(ns_context *ctx, struct choice *choice, bool *has_doubt)
{
    const struct ns_fit *fit = choice->fit;
    struct ns_course course;

    BASE_TRY(
        ns_graded_try(ctx, &choice->graded,
                      (struct ns_grades_model){fit->model.levels != NS_LEVELS_PER_GENE, true}));
    BASE_TRY(review_relation(ctx, choice));
    if (fit->priors == NULL)
        return NS_OK;
    bool is_series = choice->design.relation == NS_RELATION_CONSECUTIVE;
    double needed = is_favoured(fit) ? -CLEAR_LEAD : is_series ? SAFE_SERIES_LEAD : SAFE_LEAD;
    *has_doubt = lead_of_fit(choice) < needed || choice->design.intervals != NULL ||
                 has_detached_gene(choice);
    if (*has_doubt)
        return NS_OK;
    BASE_TRY(ns_design_find_course(ctx, &choice->design, fit, &course));
    *has_doubt = course.has_trend;
    return NS_OK;
}

/*
 * Whether rules suit the values so plainly that no graded model need be fitted to tell: they are
 * centred, or switch so often and through such noise that no grades could show.
 */
static ns_status
is_plain(ns_context *ctx, struct choice *choice, bool *out)
{
    const struct ns_fit *fit = choice->fit;
    ns_relation relation = choice->design.relation;
    struct ns_course course;

    *out = false;
    if (!is_rival(choice) || fit->priors == NULL || choice->design.intervals != NULL ||
        (relation != NS_RELATION_CONSECUTIVE &&
         (relation == NS_RELATION_STEADY || !is_favoured(fit))))
        return NS_OK;
    if (relation == NS_RELATION_UNRELATED && ns_fit_has_switches(fit) && !is_short(choice))
        return NS_OK;
    BASE_TRY(ns_design_find_course(ctx, &choice->design, fit, &course));
    *out = !course.has_trend && (is_favoured(fit) || (course.switching > FREQUENT_SWITCHING &&
                                                      course.noise > BLURRING_NOISE));
    if (*out)
        choice->design.relation = NS_RELATION_CONSECUTIVE;
    return NS_OK;
}

/* By how much the graded model must predict better, to displace the simpler account. */
static double
needed_lead(const struct choice *choice)
{
    if (is_favoured(choice->fit) || is_short(choice))
        return CLEAR_LEAD;
    return choice->fit->priors == NULL ? SLIGHT_LEAD : 0;
}

static ns_status
predict_graded(ns_context *ctx, struct choice *choice, ns_result *result, bool *is_better)
{
    const struct ns_fit *fit = choice->fit;

    *is_better = true;
    BASE_TRY(
        ns_graded_init(ctx, choice->problem, &choice->survey, &choice->design, &choice->graded));
    if (is_rival(choice))
        BASE_TRY(find_doubt(ctx, choice, is_better));
    if (!*is_better)
        return NS_OK;
    /* Grades would let shared levels take up the baselines of a short series. */
    bool keeps_own =
        is_short(choice) && fit->model.levels == NS_LEVELS_PER_GENE && is_continuous(choice);
    BASE_TRY(ns_graded_try_all(ctx, &choice->graded,
                               keeps_own ? NS_LEVELS_PER_GENE : choice->options->levels));
    BASE_TRY(ns_graded_predict(ctx, &choice->graded, fit->priors != NULL ? fit : NULL,
                               result->probabilities));
    *is_better = !is_rival(choice) || lead_of_fit(choice) < -needed_lead(choice);
    return NS_OK;
}

/* Two Gaussians fit a skewed hump better than one does, but it is no switch. */
static ns_status
mark_humps(ns_context *ctx, struct choice *choice, uint8_t *calls)
{
    struct ns_bins *bins = &choice->graded.bins;

    for (size_t g = 0; g < choice->problem->genes; g++) {
        if (calls[g] != NS_CALL_MADE || choice->problem->moments[g].skewness <= SKEWED)
            continue;
        if (bins->problem == NULL)
            BASE_TRY(ns_bins_init(ctx, choice->problem, &choice->survey, bins));
        if (ns_is_one_hump(bins, g, ns_fit_likelihood(choice->fit, g)))
            calls[g] = NS_CALL_NO_SWITCH;
    }
    return NS_OK;
}

static ns_status
survey_values(ns_context *ctx, struct choice *choice)
{
    bool is_changed = false;

    BASE_TRY(ns_survey_values(ctx, choice->problem, &choice->survey));
    if (choice->options->levels == NS_LEVELS_AUTO)
        BASE_TRY(ns_remove_factor(ctx, choice->problem, &choice->survey, &is_changed));
    if (!is_changed)
        return NS_OK;
    base_free(choice->survey.depths);
    return ns_survey_values(ctx, choice->problem, &choice->survey);
}

static ns_status
choose_scale(ns_context *ctx, const struct choice *choice)
{
    struct ns_problem *problem = choice->problem;

    if (!is_continuous(choice) && !wants_two_levels(choice))
        return NS_OK;
    if (choice->survey.log_shift > 0) {
        problem->log_scale = true;
        problem->log_shift = choice->survey.log_shift;
        return ns_problem_standardise(ctx, problem);
    }
    return is_continuous(choice) && choice->survey.has_floor && may_be_graded(choice)
               ? NS_OK
               : ns_choose_scale(ctx, problem, &choice->survey, choice->options);
}

static ns_status
choose(ns_context *ctx, struct choice *choice, ns_result *result)
{
    struct ns_problem *problem = choice->problem;
    struct ns_fit *fit = choice->fit;
    bool is_graded = false, is_settled;

    BASE_TRY(survey_values(ctx, choice));
    BASE_TRY(ns_design_init(ctx, problem, &choice->design));
    if (choice->options->levels == NS_LEVELS_AUTO)
        BASE_TRY(choose_scale(ctx, choice));
    if (wants_two_levels(choice)) {
        BASE_TRY(ns_fit_best(ctx, problem, choice->options, fit));
        if (is_continuous(choice))
            BASE_TRY(review_sharing(ctx, choice));
    } else {
        base_free(problem->scores);
        problem->scores = NULL;
    }
    BASE_TRY(ns_result_allocate_cells(ctx, result));
    BASE_TRY(is_plain(ctx, choice, &is_settled));
    if (may_be_graded(choice) && !is_settled)
        BASE_TRY(predict_graded(ctx, choice, result, &is_graded));
    result->relation = choice->design.relation;
    if (!is_graded) {
        if (may_be_graded(choice) && fit->model.levels == NS_LEVELS_PER_GENE && !problem->log_scale)
            BASE_TRY(mark_humps(ctx, choice, result->calls));
        return ns_report_fit(ctx, fit, choice->options, result);
    }
    ns_graded_report(&choice->graded, result);
    result->uses_structure = fit->priors != NULL;
    result->steps = fit->steps;
    result->converged = fit->problem == NULL || fit->converged;
    ns_fit_clear(fit);
    return NS_OK;
}

ns_status
ns_find_states(ns_context *ctx, struct ns_problem *problem, const ns_options *options,
               struct ns_fit *fit, ns_result *result)
{
    if (options->method != NS_METHOD_RULES || options->sequential) {
        if (options->levels == NS_LEVELS_AUTO)
            BASE_TRY(ns_choose_scale(ctx, problem, NULL, options));
        BASE_TRY(ns_fit_best(ctx, problem, options, fit));
        BASE_TRY(ns_result_allocate_cells(ctx, result));
        return ns_report_fit(ctx, fit, options, result);
    }
    struct choice choice = {.problem = problem, .options = options, .fit = fit};
    ns_status status = choose(ctx, &choice, result);
    if (status == NS_OK && choice.runner_up.problem != NULL)
        status = add_runner_up(ctx, &choice, result);
    ns_fit_clear(&choice.runner_up);
    ns_graded_clear(&choice.graded);
    ns_design_clear(&choice.design);
    base_free(choice.survey.depths);
    return status;
}
