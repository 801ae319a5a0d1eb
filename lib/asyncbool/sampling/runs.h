/*
 * Runs within attractors, which measure for how long each observed literal holds. Each has a
 * burn-in of random length, which keeps it out of step with any period, and weighs each state by
 * its mean waiting time.
 */
#ifndef SAMPLING_RUNS_H
#define SAMPLING_RUNS_H

#include "sampling/walker.h"

/* A run has this many stretches. The first is its burn-in. */
enum {
    AB_STRETCHES = 3
};

struct ab_runs {
    size_t columns, variables; /* a column is one of the process's observed literals */
    uint64_t *kept;            /* flags the variables that the process does not fix at 0 */
    double length;             /* of a stretch, in flips; set it before they are taken */

    /* A column that is a variable follows from the flips, so only the others are simulated. */
    uint32_t *column_of; /* each variable; `columns` if it has none */
    ab_literal *others;
    uint32_t *other_columns;
    struct ab_simulator simulator;

    /* The present runs. */
    uint32_t count;
    uint64_t seed;
    uint64_t *starts;
    uint32_t *burn_ins;
    double *times;   /* for each stretch of each run: that for which each column held, and all */
    int32_t *counts; /* NULL, or for each stretch and variable: the states that had it on */
    uint32_t *held;  /* for each run: the other literals that held in its last state */
};

/* Clear them even after a failure. */
ab_status ab_runs_init(ab_context *ctx, const struct ab_process *process, struct ab_runs *runs);
void ab_runs_clear(struct ab_runs *runs);

/* Replaces the present runs with new ones, whose starts are then to be written. */
ab_status ab_runs_make(ab_context *ctx, struct ab_runs *runs, uint32_t count, bool with_counts);
ab_status ab_runs_take(ab_context *ctx, struct ab_runs *runs, uint64_t seed);

/* The nanoseconds of one run. */
double ab_run_cost(const struct ab_runs *runs);

/* The share of time for which a column held in a run, after its burn-in. */
double ab_runs_share(const struct ab_runs *runs, size_t run, size_t column);

/* Write the mean in each stretch of each run: by time, and by the counts. */
void ab_runs_column_means(const struct ab_runs *runs, size_t column, float *means);
void ab_runs_variable_means(const struct ab_runs *runs, uint32_t variable, float *means);

#endif
