/* Learns the genes' rules from the probabilities of their states, and from the wiring's signs. */
#ifndef NS_RULES_LEARN_H
#define NS_RULES_LEARN_H

#include "input/wiring.h"

#include <noisystate/result.h>

/* How the states came about, which says what a target's state tells of its rule. */
enum ns_process {
    NS_PROCESS_BOOLEAN_STEPS,  /* series of two levels, which Boolean steps explain */
    NS_PROCESS_GRADUAL,        /* any other series */
    NS_PROCESS_BOOLEAN_STEADY, /* steady states, with the same distinction */
    NS_PROCESS_STEADY,
    NS_PROCESS_CELLS /* each sample stands alone, and is only presumed to be near a steady state */
};

struct ns_rule {
    struct ns_regulators regulators;
    size_t start; /* of its rows */
    size_t open_rows;
    double fit, hold, confidence; /* NaN where the data give none */
    bool is_input;                /* neither the data nor the signs say what it follows */
};

#define NS_EDGE_FIGURES (NS_EDGE_SUPPORT + 1)

struct ns_rules {
    size_t gene_count, edge_count;
    struct ns_rule *genes;
    double *tables;                           /* for each row, the probability of 1 */
    bool *values;                             /* and its value in the likeliest rule */
    uint32_t *edge_regulators, *edge_targets; /* as in the wiring */
    double *edge_figures;                     /* figure by figure, and within each edge by edge */
};

static inline bool
ns_row_is_open(double probability)
{
    return probability < NS_SETTLED && probability > 1 - NS_SETTLED;
}

/* `probabilities` are laid out as the data's values. Clear the rules after a failure too. */
ns_status ns_rules_learn(ns_context *ctx, const ns_data *data, const struct ns_wiring *wiring,
                         const double *probabilities, enum ns_process process,
                         struct ns_rules *rules);
void ns_rules_clear(struct ns_rules *rules);

#endif
