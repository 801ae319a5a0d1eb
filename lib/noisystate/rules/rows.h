/* What the data say of each row of a gene's truth table. */
#ifndef NS_RULES_ROWS_H
#define NS_RULES_ROWS_H

#include "rules/history.h"

/* How often a row was followed by each state, by the state before. Without steps that is off. */
struct ns_outcomes {
    double counts[2][2];
};

/* The probabilities that a gene switches in one step: toward what its rule says, and away from it.
 */
struct ns_kinetics {
    double toward, away;
};

/* One worker's space for counting. */
struct ns_rows {
    const struct ns_history *history;
    float *activities, *weights; /* of each moment */
    uint16_t *numbers;           /* the likeliest row at each moment */
    size_t gene, regulators;
    size_t own_bit; /* without steps, that of the gene itself in a row's number; else 0 */
    struct ns_outcomes *outcomes; /* of each row */
};

/* For tables of up to `regulators`. Clear it after a failure too. */
ns_status ns_rows_init(ns_context *ctx, const struct ns_history *history, size_t regulators,
                       struct ns_rows *rows);
void ns_rows_clear(struct ns_rows *rows);

/* Counts a gene's outcomes. With `weighs`, a moment counts for less the less sure its states are.
 */
void ns_rows_count(struct ns_rows *rows, size_t gene, const struct ns_regulators *regulators,
                   bool weighs);

/* Fits the kinetics with each row free, from those of other genes. Returns the log-likelihood,
 * which is 0 without outcomes. */
double ns_rows_fit(const struct ns_rows *rows, struct ns_kinetics typical,
                   struct ns_kinetics *kinetics);

#define NS_USUALLY_MIXED 0.2

/* The rows that were seen often, and how many of them have outcomes that fit neither value. */
struct ns_mixed_rows {
    double seen, mixed;
};

void ns_rows_find_mixed(const struct ns_rows *rows, struct ns_kinetics kinetics,
                        struct ns_mixed_rows *tally);

/* How far the outcomes of a row can be trusted. */
struct ns_trust {
    double mixed;      /* the share of rows whose outcomes fit neither value */
    double misleading; /* the share whose outcomes fit the wrong value */
    double leak;       /* the share of a row's moments that are counted in each neighbouring row */
    double worth;      /* of a moment, in independent trials */
};

/* The correlation of the gene with one regulator, shrunk toward 0 where it may be chance. */
double ns_rows_lean(const struct ns_rows *rows, size_t regulator);

/* The log-likelihood of 1 over 0 for each row. */
void ns_rows_weigh(const struct ns_rows *rows, struct ns_kinetics kinetics, struct ns_trust trust,
                   double *evidence);

#endif
