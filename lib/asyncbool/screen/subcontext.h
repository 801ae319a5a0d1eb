/*
 * A context for one item of a long job. It shares the job's memory and stops when the job does,
 * but its stages, warnings and errors stay its own.
 */
#ifndef SCREEN_SUBCONTEXT_H
#define SCREEN_SUBCONTEXT_H

#include "base/context.h"

struct ab_subcontext {
    ab_context ctx;
    ab_context *job;
    ab_status stop; /* why the job stopped the item, with the message in the job's context */
};

void ab_subcontext_open(ab_context *job, struct ab_subcontext *subcontext);

/* Counts the item as done, unless it was stopped. Any status but AB_OK ends the job. */
ab_status ab_subcontext_close(struct ab_subcontext *subcontext);

#endif
