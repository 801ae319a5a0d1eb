/* A call's arguments by name. One of the wrong type is an R error that names it. */
#ifndef R_ARGUMENTS_H
#define R_ARGUMENTS_H

#include "call.h"

/* Raises the error "`name` must be `wanted`". */
_Noreturn void refuse(const char *name, const char *wanted);

/* An element of a named list; R's NULL if there is none. */
SEXP element(SEXP list, const char *name);

static inline SEXP
arg(const struct call *call, const char *name)
{
    return element(call->arguments, name);
}

static inline bool
has(const struct call *call, const char *name)
{
    return arg(call, name) != R_NilValue;
}

static inline size_t
arg_length(const struct call *call, const char *name)
{
    return (size_t)Rf_xlength(arg(call, name));
}

bool arg_flag(const struct call *call, const char *name);

/* One string in UTF-8, or a path in the system's encoding. */
const char *arg_text(const struct call *call, const char *name);
const char *arg_path(const struct call *call, const char *name);

/* Any number of paths. */
const char *const *arg_paths(const struct call *call, const char *name);

/* The position of the argument among some words, which are those of an enum in its order. */
#define CHOICE(name, ...) arg_choice(call, name, (const char *const[]){__VA_ARGS__, NULL})
int arg_choice(const struct call *call, const char *name, const char *const *words);

/* Numbers from 0 on. R's NULL gives 0, which the libraries take for their default. */
double arg_amount(const struct call *call, const char *name);
uint64_t arg_whole(const struct call *call, const char *name, uint64_t most);

/* A whole number, or UINT64_MAX for Inf. */
uint64_t arg_count(const struct call *call, const char *name);

/* A number from 1 to `count`, less 1. */
size_t arg_index(const struct call *call, const char *name, uint64_t count);

/* Vectors of a given length, without NA. Absent texts of length 0 give NULL. */
const double *arg_numbers(const struct call *call, const char *name, size_t length);
const char *const *arg_texts(const struct call *call, const char *name, size_t length);
const uint8_t *arg_bits(const struct call *call, const char *name, size_t length);

/* A character vector, with NULL for NA. */
const char *const *texts_of(SEXP vector);

#endif
