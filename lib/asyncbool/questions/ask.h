/* What the questions share: the way from a request to a result, and the fields that many have. */
#ifndef QUESTIONS_ASK_H
#define QUESTIONS_ASK_H

#include "markov/chain.h"
#include "plan/plan.h"
#include "result/order.h"
#include "result/writer.h"

#include <asyncbool/dynamics.h>
#include <asyncbool/questions.h>

/* One attempt at an answer. */
struct ab_answer {
    struct ab_request *request;
    const void *arguments; /* the question's own */
    struct ab_writer writer;
    const ab_dag *dag;     /* NULL without a graph */
    const ab_chain *chain; /* of the options' kind, if the question asks for one */

    /* These are released when the attempt ends. */
    void **blocks;
    size_t block_count, block_capacity;
    struct ab_order order;
    struct ab_numbering numbering;
    char *pattern;
};

typedef ab_status ab_answer_fn(ab_context *ctx, struct ab_answer *answer);

/* A question has one of `from_dag` and `from_chain`. The rest is as in struct ab_solver. */
struct ab_question_kind {
    enum ab_need need;
    ab_answer_fn *from_dag, *from_chain, *without_graph;
    const char *nearest;
    bool ancestors_suffice; /* the variables upstream of the phenotypes give the same answer */
    bool reduces;           /* `without_graph` can be exact, and heeds a request that it must be */
};

/* Checks the request, lets the planner choose, and has the question write its answer. */
ab_status ab_ask(ab_context *ctx, const ab_network *network, const ab_options *options,
                 const struct ab_question_kind *kind, const void *arguments, ab_result **out);

/* The same for a question that has what it needs: `dag`, or nothing if that is NULL. */
ab_status ab_ask_directly(ab_context *ctx, const ab_network *network, const ab_options *options,
                          const ab_dag *dag, ab_answer_fn *write, const void *arguments,
                          ab_result **out);

/* Sets the answer's chain, on its DAG. */
ab_status ab_answer_make_chain(ab_context *ctx, struct ab_answer *answer);

/* Points `*block` at zeroed memory that lasts until the attempt ends. */
ab_status ab_answer_alloc(ab_context *ctx, struct ab_answer *answer, uint64_t count, size_t size,
                          void *block);
#define AB_SCRATCH(ctx, answer, pointer, count)                                                    \
    ab_answer_alloc(ctx, answer, count, sizeof *(pointer), (void *)&(pointer))

/* A matrix for ab_add_vectors(), refused with its size if it cannot fit. */
ab_status ab_matrix_new(ab_context *ctx, uint64_t rows, uint64_t columns, double **out);

/* Puts in the answer's order the values that are not 0, or all, by size. Gives how many to list. */
ab_status ab_answer_rank(ab_context *ctx, struct ab_answer *answer, const double *values,
                         size_t count, bool zeros, size_t *listed);

/* The pattern of an attractor of the answer's DAG, or of a component or a place in its chain. */
void ab_put_attractor(struct ab_answer *answer, size_t attractor);
ab_status ab_put_component(ab_context *ctx, struct ab_answer *answer, uint32_t component);
ab_status ab_put_place(ab_context *ctx, struct ab_answer *answer, uint64_t place);

#define AB_NO_VARIABLE UINT32_MAX

/* Flips a variable in the answer's pattern, and puts its species and new level; or two nulls. */
void ab_put_flip(struct ab_answer *answer, uint32_t variable);

/* The method of an answer from a graph; and the same with "chain" and "error_bound". */
void ab_field_graph_method(struct ab_answer *answer);
void ab_field_chain_method(struct ab_answer *answer, double error_bound);

/*
 * What stands in for the attractors that a search did not find: the minimal trap spaces and, with
 * `list_fixed_points`, a table of those. Nothing if it finished, or is NULL.
 */
ab_status ab_write_known_traps(ab_context *ctx, struct ab_answer *answer,
                               const struct ab_attractors *attractors, bool list_fixed_points);

/* Fails unless the network can be followed to these times. `options` may be NULL. */
ab_status ab_check_course(ab_context *ctx, const ab_options *options, const double *times,
                          size_t count);

/* The names of the request's phenotypes. */
void ab_field_phenotypes(struct ab_answer *answer);

/* Fails if a phenotype has the name of a variable other than itself, as one column would two. */
ab_status ab_check_column_names(ab_context *ctx, const struct ab_request *request);

/* Writes a group's pattern without its '-' to `values`, and returns that. */
const char *ab_grouped_values(const char *pattern, char *values);

/* The number of states or, in the component chain, of components. */
static inline size_t
ab_place_count(const ab_chain *chain)
{
    return chain->lumping != NULL ? chain->dag->component_count
                                  : (size_t)chain->dag->graph->state_count;
}

/* Ends a table with "variables" and "phenotypes", from a matrix with a column for each of both. */
void ab_add_probabilities(struct ab_answer *answer, double *matrix, size_t rows);

#endif
