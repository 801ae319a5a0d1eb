/*
 * Chooses the measurement model, and whether the rules help at all.
 *
 * A fit's merit is how well it predicts each value from all the others, less a penalty for its
 * parameters. Learning rules is costly, so the simplest plausible model is fitted first, and
 * another only if the first one's priors show that it promises more.
 */
#include "infer/fit.h"

#include <math.h>
#include <string.h>

/* Gains in log-likelihood for each value. */
#define WORTHWHILE 0.002 /* to leave a simpler model */
#define CONVINCING 0.08  /* over one level for each gene, to trust a fit's priors */
#define WITNESSED 0.04   /* the same among the genes that switch, to stop the search */
#define SWITCHING 0.02   /* the same, to call one gene */

/* And what those two must gain on top, however many values there are. */
#define LEAST_SWITCHING 3.5
#define LEAST_WITNESSED 25.0

/*
 * The probability that a gene which only just passes has no switch. It falls as the gain rises, but
 * half as fast among so few values, whose noise the rules and the levels can fit.
 */
#define MOST_DOUBT 0.15
#define FEW_VALUES 16.0

#define NEARLY_ALWAYS 0.95

/* The mean log-density of scores that are Gaussian about one level. */
#define ONE_LEVEL (-0.5 * log(2 * M_PI * M_E))

enum {
    TRIAL_ROUNDS = 2,
    SINGLE_ROUNDS = 5,
    LEAST_SHARERS = 3 /* any two genes fit shared levels, one as off and one as on */
};

typedef ns_status fit_fn(ns_context *ctx, const ns_options *options, struct ns_fit *fit);

struct search {
    const struct ns_problem *problem;
    const ns_options *options;
    fit_fn *fit;
    ns_levels simplest, richest;
    bool tried[NS_LEVELS_FIXED + 1][2];
};

/*
 * If genes share their levels and noise, they have the same mean square about the boundary,
 * however often each is on. This tests that, leniently: the fits settle close cases.
 */
static bool
could_share(const struct ns_problem *problem, double boundary)
{
    double count = problem->pooled.count, shift = problem->pooled.mean - boundary;
    double expected = problem->pooled.deviation * problem->pooled.deviation + shift * shift;
    double variance = 0, misfit = 0, genes = (double)problem->varying_genes;

    for (size_t g = 0; g < problem->genes; g++) {
        const struct ns_moments *own = &problem->moments[g];
        double s = own->deviation, d = own->mean - boundary, excess = s * s + d * d - expected;
        if (problem->calls[g] != NS_CALL_MADE)
            continue;
        variance += own->count / count * s * s *
                    (s * s * (own->kurtosis - 1) + 4 * d * s * own->skewness + 4 * d * d);
        misfit += own->count * excess * excess;
    }
    return misfit <= (3 * genes + 20) * (variance + 1e-4 * expected * expected);
}

/* The boundary about which the genes' mean squares differ least. */
static double
best_boundary(const struct ns_problem *problem)
{
    double covariance = 0, variance = 0;

    for (size_t g = 0; g < problem->genes; g++) {
        const struct ns_moments *own = &problem->moments[g];
        double d = own->mean - problem->pooled.mean;
        if (problem->calls[g] != NS_CALL_MADE)
            continue;
        covariance += own->count * d * (own->deviation * own->deviation + d * d);
        variance += own->count * d * d;
    }
    double reach = 3 * problem->pooled.deviation;
    return problem->pooled.mean +
           (variance > 0 ? fmax(-reach, fmin(covariance / variance / 2, reach)) : 0);
}

static ns_levels
simplest_plausible(const struct ns_problem *problem)
{
    if (problem->has_negatives && problem->has_positives && could_share(problem, 0))
        return NS_LEVELS_CENTRED;
    if (problem->varying_genes >= LEAST_SHARERS && could_share(problem, best_boundary(problem)))
        return NS_LEVELS_SHARED;
    return NS_LEVELS_PER_GENE;
}

/* The log-likelihood of the scores if each gene has one level, with Gaussian noise. */
static double
one_level_likelihood(const struct ns_problem *problem)
{
    return ONE_LEVEL * problem->pooled.count;
}

/* The same if all genes have one level, and this deviation from it. */
static double
common_level_likelihood(const struct ns_problem *problem, double deviation)
{
    double likelihood = one_level_likelihood(problem);

    for (size_t g = 0; g < problem->genes; g++)
        if (problem->calls[g] == NS_CALL_MADE)
            likelihood +=
                problem->moments[g].count * log(problem->moments[g].deviation / deviation);
    return likelihood;
}

static bool
switches(const struct ns_fit *fit, size_t gene)
{
    return fit->problem->calls[gene] == NS_CALL_MADE &&
           fabs(fit->sums[gene].on / fit->problem->moments[gene].count - 0.5) < NEARLY_ALWAYS - 0.5;
}

/* Whether enough genes switch, and are predicted well, to vouch for the levels of the others. */
static bool
has_witnesses(const struct ns_fit *fit)
{
    const struct ns_problem *problem = fit->problem;
    double gain = 0, count = 0;

    for (size_t g = 0; g < problem->genes; g++) {
        if (!switches(fit, g))
            continue;
        gain += fit->sums[g].likelihood - ONE_LEVEL * problem->moments[g].count;
        count += problem->moments[g].count;
    }
    return 4 * count >= problem->pooled.count && gain >= WITNESSED * count + LEAST_WITNESSED;
}

/* A wrong model can settle where hardly any gene switches, and then its priors say nothing. */
static bool
is_convincing(const struct ns_fit *fit)
{
    const struct ns_problem *problem = fit->problem;

    return fit->likelihood >= one_level_likelihood(problem) + CONVINCING * problem->pooled.count;
}

/* The same against one level for all genes, which for centred values is 0. */
static bool
stands_out(const struct ns_fit *fit)
{
    const struct ns_problem *problem = fit->problem;
    double offset = fit->model.levels == NS_LEVELS_CENTRED ? problem->pooled.mean : 0;

    /* Each gene's own levels have seen the values that they predict. */
    if (fit->model.levels == NS_LEVELS_PER_GENE)
        return fit->likelihood -
                   fmin(5 * (double)problem->varying_genes, 0.1 * problem->pooled.count) >=
               one_level_likelihood(problem) + CONVINCING * problem->pooled.count;
    return fit->likelihood >=
           common_level_likelihood(problem, hypot(problem->pooled.deviation, offset)) +
               CONVINCING * problem->pooled.count;
}

/*
 * Along feedback loops a value's own evidence returns to its prior, so rules can seem to predict
 * pure noise a little. This exceeds what they were measured to gain that way, which grows with
 * the freedom of the levels.
 */
static double
illusory_gain(const struct ns_fit *fit)
{
    double genes = (double)fit->problem->varying_genes;
    double gain = 10 + genes + fmin(0.01 * fit->problem->pooled.count, 25);

    if (fit->model.levels == NS_LEVELS_SHARED || fit->model.levels == NS_LEVELS_PER_GENE)
        gain += 20 + 0.005 * fit->problem->pooled.count;
    return fit->model.levels == NS_LEVELS_PER_GENE ? gain + 2 * genes : gain;
}

/* Schwarz's criterion, with a margin for real data, which no model fits exactly. */
static double
merit(const struct ns_fit *fit)
{
    double count = fit->problem->pooled.count, genes = (double)fit->problem->varying_genes;
    double step = log(1 + count) + WORTHWHILE * count;
    double penalty = step * (fit->model.heavy + (fit->model.levels != NS_LEVELS_CENTRED));

    if (fit->model.levels == NS_LEVELS_PER_GENE && genes > 1)
        penalty += 1.5 * (genes - 1) * log(count / genes);
    /* A gene's bias has seen the value that it predicts. And a tie goes to the rules. */
    if (fit->priors == NULL)
        penalty += genes + 5;
    else if (!stands_out(fit))
        penalty += illusory_gain(fit);
    return fit->likelihood - penalty;
}

double
ns_fit_likelihood(const struct ns_fit *fit, size_t gene)
{
    const struct ns_moments *moments = &fit->problem->moments[gene];

    return fit->sums[gene].likelihood - moments->count * log(moments->deviation);
}

double
ns_fit_merit(const struct ns_fit *fit)
{
    double sum = merit(fit) - fit->likelihood;

    for (size_t g = 0; g < fit->problem->genes; g++)
        if (fit->problem->calls[g] == NS_CALL_MADE)
            sum += ns_fit_likelihood(fit, g);
    return sum;
}

bool
ns_fit_has_switches(const struct ns_fit *fit)
{
    for (size_t g = 0; g < fit->problem->genes; g++)
        if (switches(fit, g))
            return true;
    return false;
}

/* The merit that a model reaches with another fit's priors. */
static ns_status
try_model(ns_context *ctx, const struct search *search, const struct ns_fit *best,
          struct ns_model model, double *promise)
{
    size_t genes = search->problem->genes;
    struct ns_fit trial;
    ns_status status = ns_fit_init(ctx, search->problem, search->options, model, &trial);

    if (status == NS_OK) {
        trial.priors = best->priors;
        memcpy(trial.biases, best->biases, genes * sizeof *trial.biases);
        memcpy(trial.sums, best->sums, genes * sizeof *trial.sums);
        ns_fit_update_levels(&trial);
        status = ns_fit_refine(ctx, &trial, model.heavy != best->model.heavy ? TRIAL_ROUNDS : 0);
        *promise = merit(&trial);
        trial.priors = NULL;
    }
    ns_fit_clear(&trial);
    return status;
}

/* The next model to fit: NS_LEVELS_AUTO if none is worth it. */
struct candidate {
    struct ns_model model;
    bool is_gamble; /* the best fit's priors promise it nothing, but they are not to be trusted */
};

static ns_status
pick_next(ns_context *ctx, const struct search *search, const struct ns_fit *best,
          struct candidate *next)
{
    double to_beat = merit(best);
    bool may_be_heavy = search->richest != NS_LEVELS_FIXED && !search->options->sequential;

    *next = (struct candidate){.model = {.levels = NS_LEVELS_AUTO}};
    for (ns_levels levels = search->simplest; levels <= search->richest; levels++) {
        for (int heavy = 0; heavy <= may_be_heavy; heavy++) {
            struct ns_model model = {levels, heavy, false};
            bool same_tails = model.heavy == best->model.heavy;
            double promise;
            /* One change at a time: the search goes on from whichever wins. */
            if (search->tried[levels][heavy] || (levels != best->model.levels && !same_tails))
                continue;
            /* Outliers may be all that made a richer model win before the tails were heavy. */
            if (heavy && levels < best->model.levels) {
                *next = (struct candidate){model, false};
                return NS_OK;
            }
            BASE_TRY(try_model(ctx, search, best, model, &promise));
            if (promise > to_beat) {
                to_beat = promise;
                *next = (struct candidate){model, false};
            } else if (next->model.levels == NS_LEVELS_AUTO && same_tails && !is_convincing(best) &&
                       !has_witnesses(best)) {
                *next = (struct candidate){model, true};
            }
        }
    }
    return NS_OK;
}

/*
 * Where the wiring is wrong, freer levels can predict better by turning a constant gene into a
 * hidden switch for others. So a gamble must win on the genes that `best` finds constant.
 */
static double
undue_gain(const struct ns_fit *best, const struct ns_fit *rival)
{
    const struct ns_problem *problem = best->problem;
    double gain = 0;

    if (best->priors == NULL || !stands_out(best))
        return 0;
    for (size_t g = 0; g < problem->genes; g++)
        if (switches(best, g))
            gain += rival->sums[g].likelihood - best->sums[g].likelihood;
    return fmax(gain, 0) + illusory_gain(rival);
}

/* Keeps the better of two fits in `best`, which may be empty, and clears the other. */
static void
keep_better(struct ns_fit *best, struct ns_fit *rival, bool is_gamble)
{
    if (best->problem == NULL ||
        merit(rival) - (is_gamble ? undue_gain(best, rival) : 0) > merit(best)) {
        ns_fit_clear(best);
        *best = *rival;
        *rival = (struct ns_fit){0};
    }
    ns_fit_clear(rival);
}

static ns_status
challenge(ns_context *ctx, struct search *search, struct candidate candidate, struct ns_fit *best)
{
    struct ns_fit rival;
    ns_status status = ns_fit_init(ctx, search->problem, search->options, candidate.model, &rival);

    search->tried[candidate.model.levels][candidate.model.heavy] = true;
    if (status == NS_OK)
        status = search->fit(ctx, search->options, &rival);
    if (status == NS_OK)
        keep_better(best, &rival, candidate.is_gamble);
    ns_fit_clear(&rival);
    return status;
}

static ns_status
search_models(ns_context *ctx, const struct ns_problem *problem, const ns_options *options,
              fit_fn *fit, struct ns_fit *best)
{
    struct search search = {problem, options, fit, options->levels, options->levels, {{false}}};

    if (options->levels == NS_LEVELS_AUTO) {
        search.simplest = simplest_plausible(problem);
        search.richest = NS_LEVELS_PER_GENE;
        for (int heavy = 0; heavy < 2; heavy++)
            search.tried[NS_LEVELS_SHARED][heavy] = problem->varying_genes < LEAST_SHARERS;
    }
    struct candidate next = {.model = {.levels = search.simplest}};
    do {
        BASE_TRY(challenge(ctx, &search, next, best));
        BASE_TRY(pick_next(ctx, &search, best, &next));
    } while (next.model.levels != NS_LEVELS_AUTO);
    return NS_OK;
}

ns_status
ns_fit_best(ns_context *ctx, const struct ns_problem *problem, const ns_options *options,
            struct ns_fit *fit)
{
    struct ns_fit mixture = {0};

    *fit = (struct ns_fit){0};
    if (options->method != NS_METHOD_RULES)
        return search_models(ctx, problem, options, ns_fit_mixture, fit);
    BASE_TRY(search_models(ctx, problem, options, ns_fit_rules, fit));
    if (options->sequential)
        return NS_OK;

    /* Rules that find nothing to predict can do worse than none. */
    struct search same_model = {.problem = problem, .options = options, .fit = ns_fit_mixture};
    ns_status status =
        is_convincing(fit)
            ? challenge(ctx, &same_model, (struct candidate){fit->model, false}, &mixture)
            : search_models(ctx, problem, options, ns_fit_mixture, &mixture);
    if (status == NS_OK)
        keep_better(fit, &mixture, false);
    ns_fit_clear(&mixture);
    return status;
}

/* `two` and `one` have two levels and one; the fit itself may show a switch that `two` misses. */
static void
mark_idle(const struct ns_fit *fit, const struct ns_fit *two, const struct ns_fit *one,
          uint8_t *calls, double *doubts)
{
    const struct ns_problem *problem = fit->problem;
    bool is_shared = fit->model.levels == NS_LEVELS_SHARED;

    for (size_t g = 0; g < problem->genes; g++) {
        double gain =
            fmax(fit->sums[g].likelihood, two->sums[g].likelihood) - one->sums[g].likelihood;
        double count = problem->moments[g].count;
        double excess = gain - SWITCHING * count - LEAST_SWITCHING;
        if (calls[g] == NS_CALL_MADE && (is_shared || excess < 0))
            calls[g] = NS_CALL_NO_SWITCH;
        doubts[g] = MOST_DOUBT * exp(-fmax(excess, 0) * count / (count + FEW_VALUES));
    }
}

/* Shared levels call even a constant gene, provided that the data as a whole have two. */
static bool
has_two_levels(const struct ns_fit *fit, const struct ns_fit *one)
{
    const struct ns_problem *problem = fit->problem;
    double single = common_level_likelihood(problem, problem->pooled.deviation);
    double genes = (double)problem->varying_genes;

    if (fit->model.heavy)
        single = fmax(single, one->likelihood - genes);
    return fit->likelihood - single > LEAST_SWITCHING + genes;
}

ns_status
ns_fit_find_idle(ns_context *ctx, const struct ns_fit *fit, const ns_options *options,
                 uint8_t *calls, double *doubts)
{
    struct ns_model model = {NS_LEVELS_PER_GENE, fit->model.heavy, true};
    bool is_shared = fit->model.levels == NS_LEVELS_SHARED;
    struct ns_fit one = {0}, two = {0};

    if (!is_shared && fit->model.levels != NS_LEVELS_PER_GENE)
        return NS_OK;
    ns_status status = ns_fit_init(ctx, fit->problem, options, model, &one);
    if (status == NS_OK)
        status = ns_fit_refine(ctx, &one, model.heavy ? SINGLE_ROUNDS : 0);
    if (status == NS_OK && !(is_shared && has_two_levels(fit, &one))) {
        status = ns_fit_init(ctx, fit->problem, options, fit->model, &two);
        if (status == NS_OK)
            status = ns_fit_mixture(ctx, options, &two);
        if (status == NS_OK)
            mark_idle(fit, &two, &one, calls, doubts);
    }
    ns_fit_clear(&one);
    ns_fit_clear(&two);
    return status;
}
