/* What the questions about the DAG fall back on, where that is too large. */
#ifndef QUESTIONS_SUCCESSION_H
#define QUESTIONS_SUCCESSION_H

#include "questions/ask.h"

#include <math.h>

/* A level from 1, or 0 for none. */
static inline void
ab_put_level(struct ab_writer *w, uint64_t level)
{
    ab_put_number(w, level > 0 ? (double)level : NAN);
}

/* The start that then says which states count: the options', or the model's own; or NULL. */
static inline const ab_start *
ab_stand_in_start(const struct ab_request *request)
{
    return request->options.start != NULL || request->network->declared_start != NULL
               ? request->start
               : NULL;
}

/* The operational map of the succession diagram; with `by_node`, its nodes and edges too. */
ab_status ab_write_succession_map(ab_context *ctx, struct ab_answer *answer, bool by_node);

#endif
