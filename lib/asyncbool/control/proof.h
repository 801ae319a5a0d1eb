/* The ways to decide whether a phenotype is certain. Each leaves the answer open where it fails. */
#ifndef CONTROL_PROOF_H
#define CONTROL_PROOF_H

#include "network/phenotypes.h"

enum ab_answer {
    AB_ANSWER_OPEN,
    AB_ANSWER_NO,
    AB_ANSWER_YES
};

/* That the one phenotype holds in every state of every attractor that the start reaches. */
struct ab_claim {
    bool oscillating; /* instead, that each has states in which it holds and in which it does not */
    ab_network *network;
    ab_start *start; /* resolved */
    struct ab_phenotypes phenotype;
    double budget; /* for each way, in steps of the diagrams */
};

/* Looks for a trajectory into a trap space whose constants contradict the claim. */
ab_status ab_refute_by_walks(ab_context *ctx, const struct ab_claim *claim, enum ab_answer *answer);

/* From all the attractors whose inputs the start allows. */
ab_status ab_decide_by_attractors(ab_context *ctx, const struct ab_claim *claim,
                                  enum ab_answer *answer);

/* From all the states in reach. */
ab_status ab_decide_by_reach(ab_context *ctx, const struct ab_claim *claim, enum ab_answer *answer);

#endif
