/* What the answers from a sample have in common. */
#ifndef QUESTIONS_SAMPLED_H
#define QUESTIONS_SAMPLED_H

#include "analysis/sampled.h"
#include "questions/ask.h"

/* A column that only a sampled answer has. */
#define AB_COLUMN_IF(present, column_name) AB_COLUMN((present) ? (column_name) : NULL, NUMBER)

typedef ab_status ab_sampled_answer_fn(ab_context *ctx, struct ab_answer *answer,
                                       struct ab_sampled_analysis *s);

/*
 * Runs an analysis with the wishes of `s`, and has the question go on from it. Under a time limit
 * that keeps results, the analysis gets a share of the time and the question whatever it takes.
 */
ab_status ab_answer_from_sample(ab_context *ctx, struct ab_answer *answer,
                                struct ab_sampled_analysis s, double time_share,
                                ab_sampled_answer_fn *write);

/* As ab_field_chain_method(), for an answer without a graph. It is exact without trajectories. */
void ab_field_sample_method(struct ab_answer *answer, const char *method, uint64_t trajectories,
                            ab_status partial, double error_bound);

/* Puts in the answer's order the attractors that have any probability, the most probable first. */
ab_status ab_rank_endpoints(ab_context *ctx, struct ab_answer *answer,
                            const struct ab_sampled_analysis *s, size_t *listed);

/* "unfinished", and "attractors_left_out" of all that the analysis counted. */
void ab_field_unlisted(struct ab_answer *answer, const struct ab_sampled_analysis *s,
                       size_t listed);

/* Writes an endpoint's pattern to the answer's, and returns that. */
const char *ab_endpoint_pattern(struct ab_answer *answer, const struct ab_tally *tally,
                                size_t endpoint);

/*
 * As ab_dag_lookup_attractor(), among those that the analysis lists. An attractor that is named by
 * one of its states joins the tally, if no trajectory met it.
 */
ab_status ab_find_endpoint(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s,
                           const char *text, uint32_t *endpoint);

/* Marks the result as partial, with a warning, if a short sample misses its tolerance. */
ab_status ab_check_sample_error(ab_context *ctx, const struct ab_sample_terms *terms,
                                uint64_t trajectories, uint64_t unfinished, double error,
                                ab_status *partial);

static inline void
ab_put_estimate(struct ab_writer *w, struct ab_estimate estimate)
{
    ab_put_number(w, estimate.value);
    ab_put_number(w, estimate.lower);
    ab_put_number(w, estimate.upper);
}

#endif
