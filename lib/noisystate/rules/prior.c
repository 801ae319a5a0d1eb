#include "rules/prior.h"

#include "rules/shortlist.h"

#include <math.h>

/* The log-odds that an edge activates, before its sign is looked at. */
#define ACTIVATING 0.2
#define SELF_ACTIVATING 1.4
#define LEAN_WEIGHT 1.2 /* what a perfect correlation adds to the first */

#define FORM_WEIGHT 10.0     /* how many genes the usual shares of the forms count for */
#define USUAL_REGULATORS 3.0 /* of a gene with more candidates than a shortlist */

static const double usual_forms[NS_FORMS] = {0.37, 0.625, 0.005};
static const double used_shares[] = {0.98, 0.75, 0.5, 0.25};
static const double wrong_shares[] = {0.13, 0.3, 0.5};

void
ns_clues_find(const struct ns_rows *rows, const struct ns_wiring *wiring,
              const struct ns_regulators *regulators, struct ns_clues *clues)
{
    clues->regulators = regulators->count;
    clues->candidates = ns_wiring_candidates(wiring, rows->gene);
    for (size_t j = 0; j < regulators->count; j++) {
        clues->signs[j] =
            wiring->edges[ns_wiring_find(wiring, regulators->genes[j], rows->gene)].sign;
        clues->guesses[j] = regulators->genes[j] == rows->gene
                                ? SELF_ACTIVATING
                                : ACTIVATING + LEAN_WEIGHT * ns_rows_lean(rows, j);
    }
}

static bool
has_signs(const struct ns_clues *genes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < genes[i].regulators; j++)
            if (genes[i].signs[j] != 0)
                return true;
    return false;
}

static struct ns_rule_prior
even_prior(const struct ns_network_prior *network, const struct ns_clues *clues, double used)
{
    struct ns_rule_prior prior = {.regulators = clues->regulators, .used = used};

    if (clues->candidates > NS_SHORTLIST)
        prior.used = fmin(used, USUAL_REGULATORS / (double)clues->candidates);
    for (enum ns_form form = 0; form < NS_FORMS; form++)
        prior.forms[form] = network->forms[form];
    for (size_t j = 0; j < prior.regulators; j++)
        prior.activates[j] = 0.5;
    return prior;
}

struct ns_rule_prior
ns_prior_with_signs(const struct ns_network_prior *network, const struct ns_clues *clues)
{
    struct ns_rule_prior prior = even_prior(network, clues, network->used);
    double trust = log((1 - network->wrong_signs) / network->wrong_signs);

    for (size_t j = 0; j < prior.regulators; j++)
        prior.activates[j] = 1 / (1 + exp(-clues->guesses[j] - clues->signs[j] * trust));
    /* Among edges with signs, one without is either less well known or of no simple kind. */
    for (size_t j = 0; j < prior.regulators && has_signs(clues, 1); j++)
        prior.doubtful |= (unsigned)(clues->signs[j] == 0) << j;
    return prior;
}

struct ns_rule_prior
ns_prior_without_signs(const struct ns_network_prior *network, const struct ns_clues *clues)
{
    return even_prior(network, clues, 0.5);
}

struct search {
    ns_context *ctx;
    struct ns_posterior *posterior;
    const struct ns_clues *genes;
    size_t count;
    struct ns_network_prior best; /* with the shares of the forms that it gave */
    double score;
};

/* Keeps a prior if its log-likelihood, less the penalty, is the best so far. */
static ns_status
try_prior(struct search *search, struct ns_network_prior trial, double penalty)
{
    struct ns_network_prior found = trial;
    double score = -penalty, weight = 1 / (FORM_WEIGHT + (double)search->count);

    for (enum ns_form form = 0; form < NS_FORMS; form++)
        found.forms[form] = weight * FORM_WEIGHT * usual_forms[form];
    for (size_t i = 0; i < search->count; i++) {
        struct ns_rule_prior prior = ns_prior_with_signs(&trial, &search->genes[i]);
        ns_posterior_find(search->posterior, &prior, search->genes[i].evidence);
        score += search->posterior->likelihood;
        for (enum ns_form form = 0; form < NS_FORMS; form++)
            found.forms[form] += weight * search->posterior->forms[form];
        BASE_TRY(base_poll(search->ctx, 0));
    }
    if (score > search->score) {
        search->score = score;
        search->best = found;
    }
    return NS_OK;
}

ns_status
ns_prior_fit(ns_context *ctx, struct ns_posterior *posterior, const struct ns_clues *genes,
             size_t count, struct ns_wiring_trust trust, struct ns_network_prior *network)
{
    struct search search = {ctx, posterior, genes, count, .score = -INFINITY};
    struct ns_network_prior trial = {.wrong_signs = wrong_shares[0]};

    for (enum ns_form form = 0; form < NS_FORMS; form++)
        trial.forms[form] = usual_forms[form];
    for (size_t i = 0; i < BASE_LENGTH(used_shares); i++) {
        trial.used = used_shares[i];
        BASE_TRY(try_prior(&search, trial, i > 0 ? trust.edges : 0));
    }
    trial.used = search.best.used;
    double penalty = trial.used < used_shares[0] ? trust.edges : 0;
    for (size_t i = 1; i < BASE_LENGTH(wrong_shares) && has_signs(genes, count) &&
                       search.best.wrong_signs == wrong_shares[i - 1];
         i++) {
        trial.wrong_signs = wrong_shares[i];
        BASE_TRY(try_prior(&search, trial, penalty + trust.signs * (double)i));
    }
    *network = search.best;
    return NS_OK;
}
