/* The states of the wired genes in the order of time, and what their targets see of them. */
#ifndef NS_RULES_HISTORY_H
#define NS_RULES_HISTORY_H

#include "input/wiring.h"

/* A regulator acts by its state in the sample before, as in a synchronous Boolean network. */
#define NS_ONE_STEP (-1.0)

#define NS_NO_SLOT UINT32_MAX

/* How a regulator's activity follows from its last activity, its last state and its state now. */
struct ns_response {
    float activity, before, now;
};

/* That of first-order decay to a state that changes linearly. For 0 it is the last state. */
struct ns_response ns_response_after(double lifetimes);

/* Arrays are by moment: the samples in the data's order, or stretches of them if they are many. */
struct ns_history {
    size_t moments;
    bool has_steps;   /* else each sample stands alone */
    uint32_t *places; /* in the data's order */
    float *intervals; /* since the moment before, in units of the median; 0 at a series' start */
    struct ns_response *responses;

    uint32_t *slots; /* of each gene with an edge, in the next two */
    float *states;   /* the probabilities of being on */
    bool *is_forced; /* NULL if no gene ever is */
};

/* `probabilities` are laid out as the data's values. Clear the history after a failure too. */
ns_status ns_history_init(ns_context *ctx, const ns_data *data, const struct ns_wiring *wiring,
                          const double *probabilities, bool has_steps, struct ns_history *history);
void ns_history_clear(struct ns_history *history);

/*
 * Sets the mean lifetime of a regulator's product, in intervals: its activity is its state,
 * averaged over about that long. It may be NS_ONE_STEP.
 */
void ns_history_set_delay(struct ns_history *history, double delay);

/* A regulator's activity at each moment, from 0 to 1. That on itself ignores its present state. */
void ns_history_trace(const struct ns_history *history, size_t gene, bool on_itself,
                      float *activities);

static inline bool
ns_history_has(const struct ns_history *history, size_t gene)
{
    return history->slots[gene] != NS_NO_SLOT;
}

static inline const float *
ns_history_states(const struct ns_history *history, size_t gene)
{
    return history->states + history->slots[gene] * history->moments;
}

static inline bool
ns_history_is_forced(const struct ns_history *history, size_t gene, size_t moment)
{
    return history->is_forced != NULL &&
           history->is_forced[history->slots[gene] * history->moments + moment];
}

#endif
