/*
 * The posterior distribution of one gene's rule, given the evidence on each row of its table.
 *
 * The prior has three forms of rule, each over any subset of the candidates. Sums over all rules of
 * a form take one pass over the 3^k subcubes of the table, and rules are then drawn exactly.
 */
#ifndef NS_RULES_POSTERIOR_H
#define NS_RULES_POSTERIOR_H

#include "input/structure.h"

enum ns_form {
    NS_FORM_DEFAULT, /* on if any activator and no inhibitor is */
    NS_FORM_TREE,    /* a decision tree, most often a chain: a nested canalising function */
    NS_FORM_TABLE,   /* any table at all */
    NS_FORMS
};

struct ns_rule_prior {
    size_t regulators; /* at least 1 */
    double forms[NS_FORMS];
    double used;                         /* the probability that a candidate is in the rule */
    double activates[NS_MAX_REGULATORS]; /* and that it then is an activator */
    unsigned doubtful; /* a bit for each candidate that a default rule is as likely to leave out */
};

#define NS_TABLE_WORDS(regulators) ((((size_t)1 << (regulators)) + 63) / 64)

struct ns_posterior {
    struct ns_rule_prior prior;
    const double *evidence;
    double forms[NS_FORMS]; /* the posterior probability of each */
    double likelihood;      /* of the evidence, as a logarithm, but for a term of its own */

    /* Digit j of a subcube's number, in base 3, is regulator j's value, or 2 if it is free. */
    size_t powers[NS_MAX_REGULATORS + 1];
    struct ns_subcube *subcubes;
    struct ns_test *tests; /* by the number of free regulators, and then by regulator */
    double *defaults;      /* the weights of the default rules, numbered likewise */
    double default_total;
    double stops[NS_MAX_REGULATORS + 1]; /* the probability that a chain ends after so many */
};

/* For tables of up to `regulators`. Clear it after a failure too. */
ns_status ns_posterior_init(ns_context *ctx, size_t regulators, struct ns_posterior *posterior);
void ns_posterior_clear(struct ns_posterior *posterior);

/* Borrows `evidence`, the log-likelihood of 1 over 0 for each row. */
void ns_posterior_find(struct ns_posterior *posterior, const struct ns_rule_prior *prior,
                       const double *evidence);

/*
 * Draws rules, each as a bit for each row. They are drawn together, so that each comes up about as
 * often as it is due. The same posterior always gives the same draws.
 */
void ns_posterior_draw(const struct ns_posterior *posterior, size_t count, uint64_t *tables);

/* The rows of one word of a table in which a regulator is on. */
static inline uint64_t
ns_rows_with(size_t regulator, size_t word)
{
    static const uint64_t patterns[] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                        0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};

    return regulator < 6 ? patterns[regulator] : -(uint64_t)(word >> (regulator - 6) & 1);
}

#endif
