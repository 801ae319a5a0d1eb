/*
 * Three-valued logic misses that (a & b) | (a & !b) is true wherever a is. An expression that reads
 * no variable both plainly and negated has no such gaps, and others can be rewritten to have none.
 */
#ifndef SYMBOLIC_TIGHTEN_H
#define SYMBOLIC_TIGHTEN_H

#include "network/logic.h"

/* Replaces literals with equal ones in that form, except where it would be much larger. */
ab_status ab_circuit_tighten(struct ab_circuit *circuit, ab_literal *roots, size_t count);

#endif
