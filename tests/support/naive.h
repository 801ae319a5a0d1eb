/*
 * Seeded random networks, and their analysis by brute force from the definitions. The analysis
 * shares nothing with the library. In a state, variable i is bit i, as in a public state index.
 */
#ifndef TESTS_SUPPORT_NAIVE_H
#define TESTS_SUPPORT_NAIVE_H

#include <asyncbool/asyncbool.h>
#include <check.h>
#include <stdbool.h>

enum {
    NAIVE_MOST_VARIABLES = 20, /* of a network alone */
    NAIVE_VARIABLES = 10,
    NAIVE_STATES = 1 << NAIVE_VARIABLES
};

/* Fails the test, with the context's message, unless the call succeeds. */
#define CHECK_OK(ctx, call)                                                                        \
    do {                                                                                           \
        if ((call) != AB_OK)                                                                       \
            ck_abort_msg("%s: %s", #call, ab_context_error(ctx));                                  \
    } while (0)

/* What a random network may have beside plain rules. */
enum naive_feature {
    NAIVE_MODULES = 1, /* inputs, and regulators that mostly come before their targets */
    NAIVE_LEVELS = 2,  /* multi-level variables */
    NAIVE_RATES = 4,   /* rates by direction, some of which depend on the state */
    NAIVE_STIFF = 8    /* with NAIVE_RATES: nine orders of magnitude apart */
};

struct naive_model {
    unsigned variables; /* Boolean ones: a variable of three levels counts twice */
    unsigned states;    /* 2^variables, of which not all need be admissible */
    ab_network *network;
    bool admissible[NAIVE_STATES];
    unsigned flips[NAIVE_STATES];
    double rate[NAIVE_STATES][NAIVE_VARIABLES];

    /* An attractor or component is known by its least state. */
    bool reaches[NAIVE_STATES][NAIVE_STATES];
    unsigned component[NAIVE_STATES], level[NAIVE_STATES];
    bool terminal[NAIVE_STATES];
};

ab_network *naive_network(ab_context *ctx, uint64_t seed, unsigned variables, unsigned features);

struct naive_model *naive_new(ab_context *ctx, uint64_t seed, unsigned variables,
                              unsigned features);
void naive_free(struct naive_model *model);

/* The pattern of the component that holds a state. */
void naive_pattern(const struct naive_model *model, unsigned state, char *pattern);

/* The least state of the one attractor that has this pattern; of several, the first from `from`. */
unsigned naive_attractor(const struct naive_model *model, const char *pattern, unsigned from);

/*
 * From `start`, a probability for each state, or NULL for uniform: the probability of each
 * attractor, at its least state in `arrival`. Returns the expected steps.
 */
double naive_absorb(const struct naive_model *model, const double *start, double *arrival);

#endif
