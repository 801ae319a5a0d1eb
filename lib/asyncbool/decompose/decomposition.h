/*
 * A network cut down to the subnetworks that decide which attractor it reaches.
 *
 * Only what lies upstream of a choice (decompose/choices.h) matters. That falls into subnetworks
 * that share nothing but inputs, and so are independent once those are set. One that reads an input
 * is a branch: setting the input silences regulations, so each of its levels leads to subnetworks
 * that are smaller again. One that reads none is a leaf. Those with equal rules are one node.
 *
 * An attractor's probability is that of its inputs, times that of its outcome in each leaf that
 * they lead to. Nothing is percolated in a leaf, for transients decide where it ends.
 */
#ifndef DECOMPOSE_DECOMPOSITION_H
#define DECOMPOSE_DECOMPOSITION_H

#include "network/draw.h"
#include "network/state_set.h"
#include "plan/request.h"
#include "sampling/interval.h"
#include "symbolic/attractors.h"

/* Independent subnetworks: the whole network's, or those under one level of a branch. */
struct ab_factorisation {
    double chance;         /* of the level */
    uint32_t first, count; /* in the decomposition's `children` */
};

/* The attractors of a leaf, and how often it ends in each. */
struct ab_leaf {
    uint64_t *members;         /* flags its variables */
    struct ab_state_set cubes; /* as in subspace/cubes.h, with 0 for all other variables */
    double *probabilities;
    double error;                    /* of any sum of them, if it was solved */
    double trajectories, unfinished; /* if it was sampled */
};

void ab_leaf_clear(struct ab_leaf *leaf);

struct ab_subnetwork_node {
    char *pattern;  /* '*' for each of its variables: see struct ab_subnetwork */
    uint32_t width; /* their number, which is lower in every node below it */
    double states;  /* that a chain would solve in the time that a leaf takes */
    bool pushed;    /* if it is solved, then by markov/push.h */
    double weight;  /* the probability of the inputs that lead to it */

    uint32_t branch;      /* the species that it sets, or BASE_NO_NAME for a leaf */
    uint32_t first_level; /* in `factorisations`, where the other levels follow */
    struct ab_leaf leaf;
};

struct ab_decomposition {
    const struct ab_request *request;
    const ab_attractors *attractors;
    struct ab_start_states start;
    size_t words;

    /*
     * For each species: it never flips, and starts independently of the others. A branch may also
     * set one that stops flipping only under some inputs.
     */
    bool *inputs;
    uint64_t *input_mask;

    struct ab_subnetwork_node *nodes;
    struct ab_factorisation *factorisations; /* the first is the whole network's */
    uint32_t *children;
    size_t node_count, factorisation_count, child_count;
    size_t node_capacity, factorisation_capacity, child_capacity;
    uint32_t *order; /* the nodes, each before all that are below it */
    uint32_t *path;  /* scratch space for each node */
    uint64_t *key;   /* and for a cube */

    size_t leaf_count;
    double states; /* what solving all the leaves costs */
    double cost;   /* the nanoseconds spent so far */

    /* Set by ab_decomposition_solve(). */
    double error;                    /* of any sum of the attractors' probabilities */
    double solved_error;             /* the part of that which is certain */
    double trajectories, unfinished; /* in all leaves */
    double sampled; /* at least the probability of the inputs that lead to a sampled leaf */
    double open;    /* the share of that which is unfinished, as a probability */
    double density; /* no sampled leaf has fewer trajectories for its weight */
};

struct ab_decomposition_terms {
    double states; /* in all leaves, up to which all are to be solved */
    /* The nanoseconds allowed while they stay within that, and once they do not; 0 forbids that. */
    double exact_budget, sampled_budget;
    double node_allowance, most_allowance; /* what each node adds to the first, and all together */
};

/*
 * Needs a finished search. Fails with AB_ERR_TOO_LARGE past the budget, or if the method does not
 * suit the network. Clear it even after a failure.
 */
ab_status ab_decompose(ab_context *ctx, const struct ab_request *request,
                       const ab_attractors *attractors, struct ab_decomposition_terms terms,
                       struct ab_decomposition *decomposition);
void ab_decomposition_clear(struct ab_decomposition *decomposition);

/* The probability that a species starts at a level. */
ab_status ab_level_chance(ab_context *ctx, const struct ab_decomposition *decomposition,
                          uint32_t species, uint32_t level, double *chance);

/*
 * Solves all the leaves or, given the terms of a sample, those for which that is cheaper than
 * sampling them. Fails with AB_ERR_TOO_LARGE if the method turns out not to suit one.
 */
ab_status ab_decomposition_solve(ab_context *ctx, struct ab_decomposition *decomposition,
                                 const struct ab_sample_terms *sample);

/* Of the probabilities of some attractors: the whole, and the part that no sample entered. */
struct ab_attractor_sum {
    double value, solved;
};

/* An attractor's probability, from its cube; and its interval as a row, unless that is NULL. */
struct ab_attractor_sum ab_decomposition_attractor(struct ab_decomposition *decomposition,
                                                   const uint64_t *cube,
                                                   struct ab_estimate *estimate);

/*
 * The interval of a sum, in which each attractor may count with any share from 0 to 1. A `ranked`
 * sum is a row of a list that is sorted by probability.
 */
struct ab_estimate ab_decomposition_estimate(const struct ab_decomposition *decomposition,
                                             struct ab_attractor_sum sum, bool ranked);

/* Called with a '0', '1' or '*' for each condition: it is never, always or sometimes true. */
typedef ab_status (*ab_sum_task)(ab_context *ctx, void *job, const char *verdicts,
                                 struct ab_attractor_sum sum);

/*
 * Sums the attractors by what some conditions do in them, without listing any. Sums of 0 are left
 * out. Fails with AB_ERR_TOO_LARGE past so many nanoseconds. While the leaves are not solved,
 * each of their outcomes counts as 1, which still shows what the conditions can do.
 */
ab_status ab_decomposition_sum(ab_context *ctx, const struct ab_decomposition *decomposition,
                               const struct ab_logic *logic, const ab_literal *conditions,
                               uint32_t count, double budget, ab_sum_task task, void *job);

#endif
