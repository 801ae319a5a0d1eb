/* Rules drawn from a gene's posterior, and what they have in common. */
#ifndef NS_RULES_DRAWS_H
#define NS_RULES_DRAWS_H

#include "rules/learn.h"
#include "rules/posterior.h"

enum {
    NS_MOST_DRAWS = 512
};

/* Each distinct table is held once. */
struct ns_draws {
    size_t regulators, count, distinct;
    uint64_t *tables;
    uint16_t repeats[NS_MOST_DRAWS];
    uint16_t slots[2 * NS_MOST_DRAWS]; /* by hash: a table's number, from 1 */
};

/* The shares of the rules in which a regulator matters, only activates, and only inhibits. */
struct ns_effect {
    double used, activates, inhibits;
};

/* `tables` must have room. The same posterior always gives the same draws. */
void ns_draws_take(struct ns_draws *draws, const struct ns_posterior *posterior, size_t count);

struct ns_effect ns_draws_effect(const struct ns_draws *draws, size_t regulator);

/* Adds `weight` times the probability that each row gives 1. */
void ns_draws_add(const struct ns_draws *draws, double weight, double *table);

/*
 * Chooses the commonest rule that agrees with the settled rows of `table`, as a value for each row.
 * Returns the probability that those rows are all right.
 */
double ns_draws_choose(const struct ns_draws *draws, const double *table, bool *rule);

#endif
