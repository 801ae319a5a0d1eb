/* The prior over a gene's rules, and what the genes of one network have in common. */
#ifndef NS_RULES_PRIOR_H
#define NS_RULES_PRIOR_H

#include "rules/posterior.h"
#include "rules/rows.h"

/* What is known of one gene's rule. */
struct ns_clues {
    size_t regulators, candidates;
    int signs[NS_MAX_REGULATORS];      /* as the wiring gives them */
    double guesses[NS_MAX_REGULATORS]; /* the log-odds that each activates, without those */
    double *evidence;                  /* as from ns_rows_weigh() */
};

/* How a network's rules stand to its wiring. */
struct ns_network_prior {
    double forms[NS_FORMS];
    double used;        /* the share of the edges that the rules need */
    double wrong_signs; /* the share of those whose sign is the opposite */
};

/* Fills in all but the evidence, for the gene that `rows` has counted. */
void ns_clues_find(const struct ns_rows *rows, const struct ns_wiring *wiring,
                   const struct ns_regulators *regulators, struct ns_clues *clues);

struct ns_rule_prior ns_prior_with_signs(const struct ns_network_prior *network,
                                         const struct ns_clues *clues);

/* A prior that trusts neither the edges nor their signs. */
struct ns_rule_prior ns_prior_without_signs(const struct ns_network_prior *network,
                                            const struct ns_clues *clues);

/* The log-likelihood that must be gained to doubt the edges, and by each step to more wrong signs.
 */
struct ns_wiring_trust {
    double edges, signs;
};

/* Finds the prior under which some genes' evidence is likeliest. */
ns_status ns_prior_fit(ns_context *ctx, struct ns_posterior *posterior,
                       const struct ns_clues *genes, size_t count, struct ns_wiring_trust trust,
                       struct ns_network_prior *network);

#endif
