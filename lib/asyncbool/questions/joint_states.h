/* The joint states of a request's grouping, followed as further phenotypes. */
#ifndef QUESTIONS_JOINT_STATES_H
#define QUESTIONS_JOINT_STATES_H

#include "questions/ask.h"

/* Puts them after the request's phenotypes, unless they are there. Nothing without a grouping. */
ab_status ab_joint_states_add(ab_context *ctx, struct ab_request *request);

/*
 * Writes the table "groups" from their columns in `matrix`, where they follow those of the
 * variables and the phenotypes. It leaves out the states that never occur.
 */
ab_status ab_joint_states_write(ab_context *ctx, struct ab_answer *answer, const double *times,
                                size_t rows, const double *matrix);

#endif
