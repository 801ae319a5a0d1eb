/* What the routines of libasyncbool share. */
#ifndef R_MODEL_H
#define R_MODEL_H

#include "arguments.h"
#include "record.h"

KIND(ab_network)
KIND(ab_bytes)
KIND(ab_start)
KIND(ab_weights)
KIND(ab_options)
KIND(ab_dag)
KIND(ab_csr)
KIND(ab_result)

/* Calls a function that gives an ab_result, and makes that the routine's own result. */
#define ANSWER(...)                                                                                \
    do {                                                                                           \
        ab_result *answer_;                                                                        \
        MAKE(ab_result, answer_, __VA_ARGS__);                                                     \
        put_result(call, answer_);                                                                 \
    } while (0)
void put_result(struct call *call, const ab_result *result);

/* The arguments of these names, or NULL where they are absent. The call owns them. */
const ab_start *arg_start(struct call *call, const ab_network *network);
const ab_weights *arg_weights(struct call *call, const ab_network *network);

/* Those two, the phenotypes, and the arguments that choose and tune an engine. */
ab_options *arg_options(struct call *call, const ab_network *network);

const char *arg_text_or_null(struct call *call, const char *name);

ab_chain_kind arg_chain_kind(const struct call *call);

/* An attractor, by its number or as ab_dag_lookup_attractor() reads it. */
size_t arg_attractor(struct call *call, const char *name, const ab_dag *dag);

/* The fields `variables` and `snapshot`. */
void put_variables(SEXP record, const ab_network *network);
void put_snapshot(SEXP record, const ab_bytes *snapshot);

/* Fills the result with the slots of the transposed matrix, in compressed-column form. */
void put_csr(struct call *call, const ab_csr *csr);

static inline const ab_network *
network_of(const ab_dag *dag)
{
    return ab_graph_network(ab_dag_graph(dag));
}

#endif
